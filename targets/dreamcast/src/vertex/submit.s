! tinpan_sh4_load_matrix(r4: a FloatProjection)
! Loads XMTRX so that FTRV gives near, x * w, y * w and w. Clobbers r4. 20 cycles.
.macro	load_column near, x, y, w
	fmov.s	@r4+, fr\x
	fmov.s	@r4+, fr\y
	fmov.s	@r4+, fr\w
	fldi0	fr\near;		add	#4, r4
.endm

	.section .text.tinpan_sh4_load_matrix, "ax"
	.globl	tinpan_sh4_load_matrix
	.balign	32
tinpan_sh4_load_matrix:
	frchg
	.irp	column, "0, 1, 2, 3", "4, 5, 6, 7", "8, 9, 10, 11", "12, 13, 14, 15"
	load_column \column
	.endr
	fmov.s	@r4, fr12
	rts
	 frchg

! tinpan_sh4_submit_plain, tinpan_sh4_submit_painted
!     (r4: positions, r5: count above 0, r6: cursor, r7: 16 bytes of paint for each vertex)
! Transforms, divides and sends vertices, and stops before the first that is not past the near
! plane. The cursor is three words: the store queue, the next
! strip's length, and the vertices left in this strip. The plain form leaves the second half of
! both queues as it is.
! Positions and paint are 8-byte aligned, and are read up to three vertices past their ends.
! Clobbers r0-r7, T and fr0-fr11. 14 cycles per vertex, 2 of which wait for the store queue.
!
! Each step has one vertex in FTRV (x), the one before in FSRRA (y), and sends the one before that
! (z). The three sets of registers take these parts in turn. Instructions that issue together
! share a line.
!
! Without paint the bus sets the pace, at two sends and a read for every two vertices. So steps go in
! pairs, of which the first sends late and only the second prefetches. No load then meets a line
! that is arriving, and the bus never waits for the loop.
!
! r0 prefetch	r1 queue	r2 lengths	r3 left in strip	r8, r9 first words

! A step's kind is 0 if it is painted, or else 1 or 2 for its place in a pair.
.macro	submit_front kind, x, y3, z0, z2
	ftrv	xmtrx, fv\x;		fmov	dr\z2, @-r1
	fmov	dr\z0, @-r1;		dt	r3
	mov.l	r8, @r1;		bt	.Lsubmit_end_strip_\kind\()_\x
.Lsubmit_send_\kind\()_\x:
.if \kind == 1
	fmov	@r4+, dr\z0;		dt	r5
	fsrra	fr\y3;			fmov	@r4+, dr\z2
	pref	@r1;			add	#48, r1
.else
	pref	@r1;			add	#64 - 8 * \kind, r1
.Lsubmit_sent_\kind\()_\x:
	fsrra	fr\y3;			fmov	@r4+, dr\z0
	fmov	@r4+, dr\z2;		dt	r5
.endif
.endm

.macro	submit_back kind, x, x3, y1, y2, y3
.if \kind == 0
	fmov	@r7+, dr12
	fmov	@r7+, dr14;		add	#16, r0
.endif
.if (\kind & 1) == 0
	pref	@r0
.endif
	fcmp/gt	fr\x, fr\x3
	fmul	fr\x3, fr\x3
.if \kind == 0
	fmov	dr14, @-r1
.elseif \kind == 2
	add	#32, r0
.endif
	fmul	fr\y3, fr\y2
.if \kind == 0
	fmov	dr12, @-r1
.endif
	fmul	fr\y3, fr\y1;		bf	.Lsubmit_near_\kind\()_\x
.Lsubmit_next_\kind\()_\x:
.endm

.macro	submit_detours kind, x
.Lsubmit_end_strip_\kind\()_\x:
	mov.l	r9, @r1
.if \kind == 1
	mov.w	@r2+, r3
	bra	.Lsubmit_send_\kind\()_\x
.else
	pref	@r1;			add	#64 - 8 * \kind, r1	! at once, or the bus would stand idle
	mov.w	@r2+, r3
	bra	.Lsubmit_sent_\kind\()_\x
.endif
	 extu.w	r3, r3
.Lsubmit_near_\kind\()_\x:
	bra	.Lsubmit_next_\kind\()_\x
	 mov	#1, r5				! only the vertex before it is left to send
.endm

! Three steps, after the end of the step of the kind \b before them.
.macro	submit_steps a, b, entry
	submit_back \b, 4, 7, 9, 10, 11
\entry:
	submit_front \a, 0, 7, 8, 10
	bt	4f
	submit_back \a, 0, 3, 5, 6, 7
	submit_front \b, 8, 3, 4, 6
	bt	4f
	submit_back \b, 8, 11, 1, 2, 3
	submit_front \a, 4, 11, 0, 2
.endm

.macro	submit_routine name, painted
	.section .text.tinpan_sh4_submit_\name, "ax"
	.globl	tinpan_sh4_submit_\name
	.balign	32
tinpan_sh4_submit_\name:
	mov.l	r8, @-r15;		mov	#-32, r8
	mov.l	r9, @-r15;		shll16	r8
.if \painted
	.irp	saved, fr12, fr13, fr14, fr15
	fmov.s	\saved, @-r15
	.endr
.endif
	fschg
	.irp	pair, dr8, dr10, dr4, dr6, dr0, dr2
	fmov	@r4+, \pair
	.endr
	ftrv	xmtrx, fv8;		shll8	r8	! a vertex
	mov.l	@r6, r1;		mov	r8, r9
	mov.l	@(4, r6), r2;		shar	r9	! the last of a strip
	mov.l	@(8, r6), r3;		mov	r4, r0
	ftrv	xmtrx, fv4;		add	#48, r0
	add	#16 + 16 * \painted, r1
	fcmp/gt	fr8, fr11
	fmul	fr11, fr11
	bf	3f
	fcmp/gt	fr4, fr7
	fsrra	fr11
	fmul	fr7, fr7
	bt	1f
	mov	#1, r5
1:	fmul	fr11, fr10
	fmul	fr11, fr9
.if \painted
	fmov	@r7+, dr12
	fmov	@r7+, dr14
	fmov	dr14, @-r1
	fmov	dr12, @-r1
.endif
	bra	2f
	 nop
3:	bra	4f
	 nop

.if \painted == 0
	.irp	detour, "1, 0", "2, 8", "2, 4"
	submit_detours \detour
	.endr
.endif

	.balign	4
.if \painted
1:	submit_steps 0, 0, 2
.else
1:	submit_steps 1, 2, 2
	bt	4f
	submit_steps 2, 1, 5
.endif
	bf	1b

4:	fschg;				add	#-16 - 16 * \painted, r1
	mov.l	r1, @r6
	mov.l	r2, @(4, r6)
	mov.l	r3, @(8, r6)
.if \painted
	.irp	saved, fr15, fr14, fr13, fr12
	fmov.s	@r15+, \saved
	.endr
.endif
	mov.l	@r15+, r9
	rts
	 mov.l	@r15+, r8

.if \painted
	.irp	detour, "0, 0", "0, 4", "0, 8"
	submit_detours \detour
	.endr
.else
	.irp	detour, "1, 4", "2, 0", "1, 8"
	submit_detours \detour
	.endr
.endif
.endm

	submit_routine plain, 0
	submit_routine painted, 1

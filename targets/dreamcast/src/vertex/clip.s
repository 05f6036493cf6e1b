! tinpan_sh4_cut(r4: positions, r5: count above 0, r6: a Cutting, r7: 16 bytes of paint for each)
! Sends what is past the near plane of each triangle, as a strip of its own. The first vertex counts
! as the start of a strip. It stops at a triangle that is wholly past the plane: it opens a strip
! with that one's first two corners, and gives how many vertices are left, the third included.
! XMTRX is as tinpan_sh4_load_matrix leaves it. Positions and paint are 8-byte aligned.
! Clobbers r0-r7, T, MACL, FPUL and fr0-fr11. About 35 cycles for each vertex, 45 for each edge that
! crosses the plane (145 if the paint has packed colours), and 14 for each packet.
!
! The last four vertices are kept in a ring. A triangle's corners are A, B and the newest, C.
! r1 queue	r3 left in strip	r9 B's slot	r13 C's slot	r14 a vertex's first word
! r8 a 1, and then a bit for each corner so far that is past the plane

! A slot is a packet, and then near, x * w, y * w and w. After the four slots, at the same pitch,
! are the packets for where each one's edges to B and to A cross the plane.
	.section .bss.tinpan_sh4_cut, "aw", @nobits
	.balign	256
.Lcut_ring:
	.space	512

! Sends the packet at r2, and takes the next one's address from the table.
.macro	cut_send word
	.irp	pair, dr0, dr2, dr4
	fmov	@r2+, \pair
	.endr
	fmov	@r2, dr6;		add	#32, r1
	mov.l	@r10+, r2
	.irp	pair, dr6, dr4, dr2, dr0
	fmov	\pair, @-r1
	.endr
	mov.l	\word, @r1
	pref	@r1;			add	#32, r1
.endm

	.section .text.tinpan_sh4_cut, "ax"
	.globl	tinpan_sh4_cut
	.balign	32
tinpan_sh4_cut:
	.irp	saved, r8, r9, r10, r11, r12, r13, r14
	mov.l	\saved, @-r15
	.endr
	.irp	saved, fr12, fr13, fr14, fr15
	fmov.s	\saved, @-r15
	.endr
	sts.l	pr, @-r15
	fschg;				mov	#-32, r14
	mov.l	@({cursor}, r6), r0;	shll16	r14
	mov.l	@({is_odd}, r6), r2;	shll8	r14
	mov.l	@r0, r1;		mov	#1, r8
	mov.l	@(8, r0), r3;		tst	r2, r2
	mov.l	.Lcut_first_slot, r13
	mov.l	.Lcut_last_slot, r9
	bt	.Lcut_vertex
	mov	r13, r9
	bra	.Lcut_vertex
	 add	#64, r13

.Lcut_done:
	mov.l	@({cursor}, r6), r0
	fschg
	mov.l	r1, @r0
	mov.l	r3, @(8, r0);		mov	r5, r0
	lds.l	@r15+, pr
	.irp	saved, fr15, fr14, fr13, fr12
	fmov.s	@r15+, \saved
	.endr
	.irp	saved, r14, r13, r12, r11, r10, r9
	mov.l	@r15+, \saved
	.endr
	rts
	 mov.l	@r15+, r8

.Lcut_end_strip:
	mov.l	@({cursor}, r6), r0;	mov	#1, r8
	mov.l	.Lcut_first_slot, r13
	mov.l	@(4, r0), r2
	mov.l	.Lcut_last_slot, r9
	mov.w	@r2+, r3
	mov.l	r2, @(4, r0)
	bra	6f
	 extu.w	r3, r3

.Lcut_next:
	mov	r9, r0;			dt	r3
	mov	r13, r9;		xor	#128, r0
	mov	r0, r13;		bt	.Lcut_end_strip
6:	dt	r5
	bt	.Lcut_done
.Lcut_vertex:
	fmov	@r4+, dr0;		mov	r13, r10
	fmov	@r4+, dr2;		add	#32, r10
	fmov	@r7+, dr4;		mov	r10, r2
	fmov	@r7+, dr6;		add	#16, r2
	ftrv	xmtrx, fv0;		mov	#1, r12
	fmov	dr6, @-r10;		shll8	r12
	fmov	dr4, @-r10;		add	r13, r12
	fcmp/gt	fr0, fr3;		fmov	dr2, @-r2
	fmul	fr3, fr3;		fmov	dr0, @-r2
	bf/s	1f
	 rotcl	r8
	fsrra	fr3
	fmul	fr3, fr2
	fmul	fr3, fr1
	fmov	dr2, @-r10
	fmov	dr0, @-r10

1:	mov	r8, r0;			mov	r9, r10
	tst	#12, r0;		add	#1, r0
	bt	.Lcut_next
	tst	#2, r0				! are B and C on one side?
	bt	2f
	bsr	.Lcut_edge
	 nop
2:	mov	r8, r0;			mov	r8, r2
	tst	#8, r0;			shlr2	r2
	bt	.Lcut_next;		xor	r2, r0
	tst	#1, r0;			mov	r13, r0	! are A and C?
	bt	3f;			xor	#128, r0
	mov	r0, r10
	bsr	.Lcut_edge
	 add	#32, r12

3:	mov.l	.Lcut_orders_at, r10;	extu.b	r13, r2
	mov	r8, r0;			add	r2, r2
	add	r2, r10
	and	#7, r0
	tst	r0, r0;			mov	r0, r11
	bt	5f;			shll2	r11
	shll2	r11;			cmp/eq	#7, r0
	add	r11, r10;		mov	r14, r12
	mov.l	@r10+, r2;		bt	.Lcut_clear
	shar	r12				! the last of a strip
	tst	r2, r2
	bf	4f
	bra	.Lcut_three
	 mov.l	@r10+, r2
4:	cut_send r14
.Lcut_three:
	cut_send r14
	cut_send r14
	cut_send r12
5:	and	#3, r0
	or	#4, r0
	bra	.Lcut_next
	 mov	r0, r8

.Lcut_clear:
	cut_send r14
	tst	r2, r2
	bf	.Lcut_clear
	bra	.Lcut_done
	 nop

! Makes the packet at r12 for where the edge from C to the slot at r10 crosses the plane. It goes
! from the inner end, so two triangles that share the edge get the same point. Clobbers r0, r2, r10
! and r11.
.Lcut_edge:
	mov	r8, r0;			mov	r13, r11
	tst	#1, r0;			add	#32, r10
	bt/s	1f
	 add	#32, r11
	mov	r10, r0;		mov	r11, r10
	mov	r0, r11
1:	fmov	@r10+, dr0;		mov	r12, r2
	fmov	@r10, dr2;		add	#-24, r10
	fmov	@r11+, dr4;		add	#32, r2
	fmov	@r11, dr6;		fsub	fr3, fr0
	mov.l	@({inverse_near}, r6), r0; add	#-24, r11
	fsub	fr3, fr7;		fmov	@r10+, dr8
	fsub	fr1, fr5;		fmov	@r10+, dr10
	fsub	fr2, fr6;		fmov	@r11+, dr12
	fdiv	fr7, fr0;		fmov	@r11+, dr14
	fsub	fr8, fr12;		lds	r0, fpul
	fsub	fr9, fr13;		mov.l	@({is_packed}, r6), r0
	fsub	fr10, fr14;		fsts	fpul, fr3
	fsub	fr11, fr15;		tst	r0, r0
	fmac	fr0, fr5, fr1
	fmac	fr0, fr6, fr2
	fmac	fr0, fr14, fr10
	fmac	fr0, fr15, fr11
	fmac	fr0, fr12, fr8
	fmac	fr0, fr13, fr9
	fmul	fr3, fr2;		fmov	dr10, @-r2
	fmul	fr3, fr1;		fmov	dr8, @-r2
	bf/s	2f
	 fmov	dr2, @-r2
	rts
	 fmov	dr0, @-r2

	! The last two words are packed colours, which are blended a byte at a time.
2:	fmov	dr0, @-r2
	mov.l	.Lcut_65536, r0;	add	#-8, r10
	mov.l	r1, @-r15;		add	#-8, r11
	lds	r0, fpul;		add	#24, r2
	fsts	fpul, fr1
	fmul	fr1, fr0;		mov.l	r3, @-r15
	ftrc	fr0, fpul
	sts	fpul, r3
3:	mov.b	@r10+, r1
	mov.b	@r11+, r0
	extu.b	r1, r1
	extu.b	r0, r0
	sub	r1, r0
	mul.l	r3, r0
	sts	macl, r0
	shlr16	r0
	add	r1, r0
	mov.b	r0, @r2;		add	#1, r2
	mov	r2, r0
	tst	#7, r0
	bf	3b
	mov.l	@r15+, r3
	rts
	 mov.l	@r15+, r1

	.balign	4
.Lcut_first_slot:	.long	.Lcut_ring
.Lcut_last_slot:	.long	.Lcut_ring + 192
.Lcut_orders_at:	.long	.Lcut_orders
.Lcut_65536:		.long	0x47800000

! The packets to send, for each of C's slots and each set of corners that are past the plane. Every
! other triangle of a strip runs the other way round.
	.balign	32
.Lcut_orders:
	.irp	slot, 0, 1, 2, 3
	.set	.LC, .Lcut_ring + 64 * \slot
	.set	.LB, .Lcut_ring + 64 * ((\slot + 3) & 3)
	.set	.LA, .Lcut_ring + 64 * ((\slot + 2) & 3)
	.set	.LAB, .LB + 256
	.set	.LBC, .LC + 256
	.set	.LAC, .LC + 288
	.long	0, 0, 0, 0
	.if	(\slot & 1) == 0
	.long	0, .LAC, .LBC, .LC
	.long	0, .LAB, .LB, .LBC
	.long	.LAC, .LAB, .LC, .LB
	.long	0, .LAC, .LA, .LAB
	.long	.LA, .LAB, .LC, .LBC
	.long	.LAC, .LA, .LBC, .LB
	.long	.LA, .LB, 0, 0
	.else
	.long	0, .LBC, .LAC, .LC
	.long	0, .LBC, .LB, .LAB
	.long	.LB, .LAB, .LC, .LAC
	.long	0, .LAB, .LA, .LAC
	.long	.LBC, .LAB, .LC, .LA
	.long	.LBC, .LB, .LAC, .LA
	.long	.LA, .LA, .LB, 0
	.endif
	.endr

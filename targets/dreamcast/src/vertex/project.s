! Instructions that issue together share a line.

! tinpan_sh4_keep_matrix, tinpan_sh4_restore_matrix(r4: 64 bytes, 8-byte aligned)
! Saves XMTRX there, or loads it. Clobbers r4. 12 cycles.
	.section .text.tinpan_sh4_keep_matrix, "ax"
	.globl	tinpan_sh4_keep_matrix
	.balign	4
tinpan_sh4_keep_matrix:
	fschg;				add	#64, r4
	.irp	pair, xd14, xd12, xd10, xd8, xd6, xd4, xd2, xd0
	fmov	\pair, @-r4
	.endr
	rts
	 fschg

	.section .text.tinpan_sh4_restore_matrix, "ax"
	.globl	tinpan_sh4_restore_matrix
	.balign	4
tinpan_sh4_restore_matrix:
	fschg
	.irp	pair, xd0, xd2, xd4, xd6, xd8, xd10, xd12, xd14
	fmov	@r4+, \pair
	.endr
	rts
	 fschg

! Adds a coordinate's flags to r0, from its bits. \size has those of the screen's.
.macro	project_flags bits, size, below, above
	cmp/hs	\size, \bits
	bf	8f
	shll	\bits
	bt	6f
	bra	7f
	 or	#\above, r0
6:	tst	\bits, \bits			! minus zero is on the screen
	bt	8f
	or	#\below, r0
	add	#-1, \bits			! the guard band includes its lower end
7:	cmp/hs	r9, \bits
	bf	8f
	or	#{guard}, r0
8:
.endm

! tinpan_sh4_project(r4: a FloatProjection, r5: positions, r6: FloatProjected, r7: count above 0)
! Transforms, divides and flags vertices. All are 8-byte aligned, and one position too many is read.
! Clobbers r0-r7, T, FPUL, fr0-fr8 and XMTRX. 29 cycles per vertex, and 15 more off the screen.
!
! fv0 this vertex	fv4 the next	fr8 just below near	r3, r8 width, height	r9 guard band
	.section .text.tinpan_sh4_project, "ax"
	.globl	tinpan_sh4_project
	.balign	32
tinpan_sh4_project:
	fschg;				mov.l	r8, @-r15
	.irp	pair, xd0, xd2, xd4, xd6, xd8, xd10, xd12, xd14
	fmov	@r4+, \pair
	.endr
	fmov	@r5+, dr4
	fmov	@r5+, dr6
	mov.l	@r4+, r0
	mov.l	@r4+, r3
	mov.l	@r4, r8;		add	#-1, r0
	ftrv	xmtrx, fv4;		lds	r0, fpul
	mov.l	r9, @-r15;		mov	r5, r4
	mov.l	.Lproject_guard, r9;	add	#48, r4
	fsts	fpul, fr8
1:	fmov	dr6, dr2;		fcmp/gt	fr8, fr6
	fmov	dr4, dr0;		fmul	fr2, fr2
	fmov	@r5+, dr4;		add	#16, r6
	fmov	@r5+, dr6;		bf	4f
	fsrra	fr2;			pref	@r4
	ftrv	xmtrx, fv4;		add	#16, r4
	fmul	fr2, fr0;		mov	#0, r0
	fmul	fr2, fr1;		fmov	dr2, @-r6
	flds	fr0, fpul
	sts	fpul, r1
	flds	fr1, fpul
	sts	fpul, r2
	fmov	dr0, @-r6;		cmp/hs	r3, r1
	bt	3f
	cmp/hs	r8, r2
	bt	3f
2:	mov.l	r0, @(12, r6);		dt	r7
	bf/s	1b
	 add	#16, r6
	fschg;				mov.l	@r15+, r9
	rts
	 mov.l	@r15+, r8

3:	project_flags r1, r3, {left}, {right}
	project_flags r2, r8, {top}, {bottom}
	bra	2b
	 nop

4:	fldi0	fr0;			add	#16, r4
	fldi0	fr1;			ftrv	xmtrx, fv4
	fmov	dr0, @-r6;		mov	#{near}, r0
	bra	2b
	 fmov	dr0, @-r6

	.balign	4
.Lproject_guard:
	.long	{guard_band} << 1

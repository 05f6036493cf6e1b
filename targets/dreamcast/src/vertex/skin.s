! tinpan_sh4_skin(r4: a Skinning)
! Moves positions and normals by their bones. The posed normals lie straight after the room for the
! posed positions, and the sources are read up to two vertices past their ends. It prefetches the
! positions and weights that follow. All but the weights are 8-byte aligned.
! Clobbers r0-r7, T, FPUL, fr0-fr11 and XMTRX. 12 cycles per vertex and 15 more where the first
! bone changes; then 6 for a vertex of one bone, or 16 and 70 more where the pair of bones changes.
!
! XMTRX holds one matrix, so there are two sweeps. The first applies each vertex's first bone. The
! second adds the difference between its bones, times its weight.
! Instructions that issue together share a line.

! Sets two columns of XMTRX to the bone at r2 less that at r9, times FPUL.
.macro	skin_difference a, b, c, d
	.irp	pair, dr0, dr2, dr4, dr6
	fmov	@r2+, \pair
	.endr
	fmov	@r9+, dr8
	fmov	@r9+, dr10
	fmov	@r9+, dr12;		fsub	fr8, fr0
	fmov	@r9+, dr14;		fsub	fr9, fr1
	fsts	fpul, fr11;		fsub	fr10, fr2
	fsub	fr12, fr4
	fsub	fr13, fr5
	fsub	fr14, fr6
	.irp	part, fr0, fr1, fr2, fr4, fr5
	fmul	fr11, \part
	.endr
	fmul	fr11, fr6;		fmov	dr0, \a
	fmov	dr2, \b
	fmov	dr4, \c
	fmov	dr6, \d
.endm

! From a bone's number in the low byte of a register to its matrix.
.macro	skin_find bone
	extu.b	\bone, \bone
	shll8	\bone
	shlr2	\bone
	add	r11, \bone
.endm

	.section .text.tinpan_sh4_skin, "ax"
	.globl	tinpan_sh4_skin
	.balign	32
tinpan_sh4_skin:
	.irp	saved, r8, r9, r10, r11, r12, r13, r14
	mov.l	\saved, @-r15
	.endr
	.irp	saved, fr12, fr13, fr14, fr15
	fmov.s	\saved, @-r15
	.endr
	fschg;				mov	r4, r14

	! r4, r5 positions, normals	r6 weights	r7, r1 posed positions, normals
	! r2, r3 the next bone, this	r8 count	r9, r10 prefetches	r11 bones
	mov.l	@({count}, r14), r8;	mov	#8, r0
	mov.l	@({weights}, r14), r6
	mov.l	@({positions}, r14), r4; mov	r8, r10
	mov.l	@({normals}, r14), r5;	shll2	r10
	mov.l	@({bones}, r14), r11;	mov	r10, r9
	mov.l	@({posed_normals}, r14), r1; shll2 r9
	mov.l	@({posed_positions}, r14), r7; add r6, r10
	mov.b	@r6, r2;		add	r4, r9
	fmov	@r4+, dr0;		add	#-16, r1
	fmov	@r4+, dr2
1:	mov	r2, r3
	skin_find r2
	.irp	pair, xd0, xd2, xd4, xd6, xd8, xd10, xd12, xd14
	fmov	@r2+, \pair
	.endr
2:	ftrv	xmtrx, fv0;		fmov	dr4, @r1
	fmov	dr6, @(r0, r1);		add	#4, r6
	fmov	@r5+, dr4;		add	#16, r1
	fmov	@r5+, dr6;		dt	r8
	mov.b	@r6, r2;		add	#4, r10
	pref	@r9;			add	#16, r9
	ftrv	xmtrx, fv4;		fmov	dr0, @r7
	fmov	dr2, @(r0, r7);		bt	3f
	fmov	@r4+, dr0;		cmp/eq	r2, r3
	fmov	@r4+, dr2;		add	#16, r7
	bt/s	2b
	 pref	@r10
	bra	1b
	 nop
3:	fmov	dr4, @r1
	fmov	dr6, @(r0, r1)

	! r0 the last vertex's offset	r1, r7, r10, r13 the halves of posed positions and normals
	! r2, r3 the next pair, this	r12 the next weight	r8 one more than are left
	! fr0 weight	fv4 position	fv8 normal	dr2, dr10 posed position	fv12 posed normal
	mov.l	@({posed_positions}, r14), r1; mov #-16, r0
	mov.l	@({posed_normals}, r14), r10; mov #0, r3
	mov.l	@({count}, r14), r8;	mov	r1, r7
	mov.l	@({weights}, r14), r6;	mov	r10, r13
	add	#8, r7
	add	#8, r13
	add	#1, r8
.Lskin_seek:
	mov.w	@r6+, r2
	mov.w	@r6+, r12
	swap.b	r2, r9
	cmp/eq	r2, r9
	bf	4f;			dt	r8
	bf/s	.Lskin_seek
	 add	#16, r0
	bra	.Lskin_done
	 nop

4:	cmp/eq	r2, r3;			mov.l	.Lskin_per_level, r4
	bt	5f
	mov	r2, r3;			lds	r4, fpul
	mov	r2, r9;			shlr8	r2
	skin_find r2
	skin_find r9
	skin_difference xd0, xd2, xd4, xd6
	skin_difference xd8, xd10, xd12, xd14
5:	mov.l	@({positions}, r14), r4; mov	r0, r2
	mov.l	@({normals}, r14), r5;	add	#16, r2
	lds	r12, fpul;		add	r2, r4
	fmov	@r4+, dr4;		add	r2, r5
	fmov	@r4+, dr6;		float	fpul, fr0
	fmov	@r5+, dr8
	fmov	@r5+, dr10
	bra	7f
	 ftrv	xmtrx, fv4

6:	fmac	fr0, fr4, fr2;		lds	r12, fpul
	fmac	fr0, fr10, fr14;	fmov	@(r0, r7), dr10
	fmac	fr0, fr5, fr3;		fmov	@r4+, dr4
	fmac	fr0, fr6, fr10;		fmov	@r4+, dr6
	fmac	fr0, fr8, fr12;		fmov	dr2, @(r0, r1)
	fmac	fr0, fr9, fr13;		fmov	dr10, @(r0, r7)
	float	fpul, fr0;		fmov	@r5+, dr8
	ftrv	xmtrx, fv4;		fmov	@r5+, dr10
	fmov	dr12, @(r0, r10);	cmp/eq	r2, r3
	fmov	dr14, @(r0, r13);	bf	8f
7:	mov.w	@r6+, r2;		add	#16, r0
	ftrv	xmtrx, fv8;		fmov	@(r0, r1), dr2
	mov.w	@r6+, r12;		dt	r8
	fmov	@(r0, r10), dr12
	bf/s	6b
	 fmov	@(r0, r13), dr14

.Lskin_done:
	fschg
	.irp	saved, fr15, fr14, fr13, fr12
	fmov.s	@r15+, \saved
	.endr
	.irp	saved, r14, r13, r12, r11, r10, r9
	mov.l	@r15+, \saved
	.endr
	rts
	 mov.l	@r15+, r8

8:	bra	.Lskin_seek
	 add	#-4, r6

	.balign	4
.Lskin_per_level:
	.long	0x3B808081

! tinpan_sh4_normalize(r4: normals, r5: count above 0)
! Brings each to length 1. They are 8-byte aligned. Clobbers r0, r4, r5, T and fr0-fr3. 22 cycles
! per vertex.
	.section .text.tinpan_sh4_normalize, "ax"
	.globl	tinpan_sh4_normalize
	.balign	32
tinpan_sh4_normalize:
	fschg;				mov	#8, r0
1:	fmov	@r4, dr0
	fmov	@(r0, r4), dr2;		dt	r5
	fipr	fv0, fv0
	fsrra	fr3
	fmul	fr3, fr0
	fmul	fr3, fr1
	fmul	fr3, fr2;		fldi0	fr3
	fmov	dr0, @r4
	fmov	dr2, @(r0, r4)
	bf/s	1b
	 add	#16, r4
	rts
	 fschg

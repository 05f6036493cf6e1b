! tinpan_sh4_send_skin(r4: a Sending, r5: count above 0, r6: cursor)
! Skins, lights, transforms and sends vertices, and stops before the first whose w is not above the
! limit. The cursor is that of tinpan_sh4_submit_painted. All but the weights are 8-byte aligned, and
! normals and weights are read one past their ends. Clobbers r0-r7, T, FPUL, fr0-fr11 and XMTRX.
! 46 cycles per vertex, and 30 more where the pair of bones changes.
!
! Each bone gives the vertex a place on the screen and a cosine, and the two are blended. XMTRX has
! the second bone's w and the first's x, y and w. The other rows go through FIPR. The next vertex's
! cosines are worked out while this one is divided. Instructions that issue together share a line.
!
! r4, r5, r6 positions, normals, weights	r7 queue	r3 left in strip	r8 count
! r2, r12 the next pair of bones, this	r13, r1 the first bone's light, the second's
! r9, r10 the prefetch, and its step to the other array	r11 first word	r14 the Sending

! Takes up the pair of bones in r2.
.macro	lit_skin_bones
	mov.l	@({bones}, r14), r0;	extu.b	r2, r13
	mov	r2, r12;		extu.w	r2, r1
	shll8	r13
	shlr	r13
	add	r0, r13
	fmov	@r13+, xd0;		shlr8	r1
	fmov	@r13+, xd2;		shll8	r1
	fmov	@r13+, xd4;		shlr	r1
	fmov	@r13+, xd6;		add	r0, r1
	fmov	@r13+, xd8;		mov	r1, r0
	fmov	@r13+, xd10;		add	#{w_row}, r0
	fmov	@r13+, xd12;		add	#{towards}, r1
	fmov	@r13+, xd14;		fschg
	frchg
	.irp	part, fr0, fr4, fr8, fr12
	fmov.s	@r0+, \part
	.endr
	frchg
	fschg
.endm

	.section .text.tinpan_sh4_send_skin, "ax"
	.globl	tinpan_sh4_send_skin
	.balign	32
tinpan_sh4_send_skin:
	.irp	saved, r8, r9, r10, r11, r12, r13, r14
	mov.l	\saved, @-r15
	.endr
	.irp	saved, fr12, fr13, fr14, fr15
	fmov.s	\saved, @-r15
	.endr
	mov.l	r6, @-r15;		mov	r4, r14
	fschg;				mov	r5, r8
	mov.l	@r6, r7;		mov	#-32, r11
	mov.l	@(8, r6), r3;		shll16	r11
	mov.l	@({weights}, r14), r6;	shll8	r11
	mov.l	@({positions}, r14), r4; add	#32, r7
	mov.l	@({normals}, r14), r5
	mov.w	@r6+, r2;		mov	r4, r9
	mov.w	@r6+, r0;		mov	r5, r10
	sub	r4, r10
	lds	r0, fpul;		add	#64, r9
	lit_skin_bones
	fmov	@r5+, dr0
	fmov	@r5+, dr2
	fmov	@r13+, dr4
	fmov	@r13, dr6;		add	#-8, r13
	fmov	@r1+, dr8
	fmov	@r1+, dr10
	fipr	fv0, fv4
	fipr	fv0, fv8
	float	fpul, fr4

	! fr7, fr11 the two cosines	fr4 the weight in 255ths
1:	fmov	@r14+, dr0
	fmov	dr6, dr2;		fsub	fr7, fr11
	fmov	@r4+, dr12;		fmul	fr4, fr0
	fmov	@r4+, dr14;		mov	r6, r0
	fmov	@r1+, dr4;		add	#32, r0
	fmov	@r1+, dr6;		fmac	fr0, fr11, fr3
	fmov	@r1+, dr8
	fmov	@r1+, dr10
	fipr	fv12, fv4;		pref	@r0
	flds	fr3, fpul;		add	#-48, r1
	fipr	fv12, fv8;		fsts	fpul, fr2
	ftrv	xmtrx, fv12;		fabs	fr3
	mov.w	@r6+, r2
	mov.w	@r6+, r0
	fmov	@r14+, dr4
	fmov	@r14+, dr8
	fadd	fr3, fr2;		lds	r0, fpul
	fsub	fr13, fr7;		pref	@r9
	fsub	fr15, fr12;		add	r10, r9
	fsub	fr14, fr11;		neg	r10, r10
	fmac	fr0, fr7, fr13;		fmov	@r14+, dr6
	fmac	fr0, fr12, fr15;	add	#32, r10
	fmac	fr0, fr11, fr14;	fmov	@r14, dr10
	fmov	dr2, dr0;		add	#-32, r14

	! fr0 twice the cosine	dr4, dr8 the shade	fr13, fr14, fr15 x, y, w	fr11 the limit
	fcmp/gt	fr11, fr15
	fmul	fr15, fr15
	fmac	fr0, fr6, fr5
	fmac	fr0, fr7, fr8;		bf	4f
	fmac	fr0, fr10, fr9;		cmp/eq	r2, r12
	fsrra	fr15;			fmov	dr8, @-r7
	fmov	dr4, @-r7;		bf	6f
2:	fmov	@r5+, dr0;		dt	r3
	fmov	@r5+, dr2
	fmov	@r13+, dr4
	fmov	@r13, dr6;		add	#-8, r13
	fmov	@r1+, dr8;		fmul	fr15, fr14
	fmov	@r1+, dr10;		fmul	fr15, fr13
	fmov	dr14, @-r7;		fipr	fv0, fv4
	fmov	dr12, @-r7
	mov.l	r11, @r7;		bt	5f
3:	fipr	fv0, fv8;		dt	r8
	pref	@r7;			add	#64, r7
	bf/s	1b
	 float	fpul, fr4

4:	mov.l	@r15+, r6;		add	#-32, r7
	fschg
	mov.l	r7, @r6
	mov.l	r3, @(8, r6)
	.irp	saved, fr15, fr14, fr13, fr12
	fmov.s	@r15+, \saved
	.endr
	.irp	saved, r14, r13, r12, r11, r10, r9
	mov.l	@r15+, \saved
	.endr
	rts
	 mov.l	@r15+, r8

	! The last vertex of a strip.
5:	mov.l	@r15, r2;		mov	r11, r0
	shar	r0
	mov.l	r0, @r7
	mov.l	@(4, r2), r0
	mov.w	@r0+, r3
	mov.l	r0, @(4, r2)
	bra	3b
	 extu.w	r3, r3

6:	lit_skin_bones
	bra	2b
	 nop

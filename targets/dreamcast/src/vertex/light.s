! Both diffuse passes use half of the light's colour, because a cosine plus its magnitude is
! twice the part above zero. A normal's fourth part is 0, which frees the direction's for red.
! Instructions that issue together share a line.

! tinpan_sh4_light_first(r4: normals, r5: shades, r6: pairs of vertices above 0, r7: lamp,
!     stack: where to prefetch from, and how many bytes for each vertex)
! Sets the shades to the ambient and one lamp's diffuse light. It writes whole lines, so MOVCA.L
! spares it reading them. Shades are 32-byte aligned, the rest 8. Normals are read up to four past
! their end. Clobbers r0-r7, T, fr0-fr11 and XMTRX. 10 cycles per vertex.
!
! One vertex is in FIPR, the one before in FTRV, and the one before that is stored.
! fv0, fv4 1 and twice the cosine, then the shade	fv8 normal	fv12 direction
.macro	first_cosine one, cosine
	fmov	@r4+, dr8
	fmov	dr10, dr\one
	fabs	fr11
	fadd	fr11, fr\cosine;	fmov	@r4+, dr10
	fldi1	fr\one
.endm

	.section .text.tinpan_sh4_light_first, "ax"
	.globl	tinpan_sh4_light_first
	.balign	32
tinpan_sh4_light_first:
	mov.l	@r15, r1
	mov.l	@(4, r15), r2
	.irp	saved, fr12, fr13, fr14, fr15
	fmov.s	\saved, @-r15
	.endr
	fschg;				mov	#8, r0
	fmov	@r4+, dr8
	fmov	@r4+, dr10
	.irp	pair, dr12, dr14, xd0, xd2, xd4, xd6
	fmov	@r7+, \pair
	.endr
	fldi0	fr2
	fldi0	fr3
	.irp	pair, dr6, xd8, xd10, xd12, xd14
	fmov	dr2, \pair
	.endr
	fipr	fv12, fv8
	first_cosine 0, 1
	fipr	fv12, fv8
	ftrv	xmtrx, fv0
	first_cosine 4, 5
1:	fipr	fv12, fv8;		movca.l	r0, @r5
	ftrv	xmtrx, fv4;		fmov	dr0, @r5
	fmov	dr2, @(r0, r5);		add	#16, r5
	first_cosine 0, 1
	pref	@r1;			add	r2, r1
	fipr	fv12, fv8;		dt	r6
	ftrv	xmtrx, fv0;		fmov	dr4, @r5
	fmov	dr6, @(r0, r5)
	first_cosine 4, 5
	pref	@r1;			add	r2, r1
	bf/s	1b
	 add	#16, r5
	fschg
	.irp	saved, fr15, fr14, fr13
	fmov.s	@r15+, \saved
	.endr
	rts
	 fmov.s	@r15+, fr12

! tinpan_sh4_light_more(r4: normals, r5: shades, r6: count above 0, r7: lamp)
! Adds a lamp's diffuse light to the shades. All are 8-byte aligned. Normals are read up to two
! past their end. Clobbers r0-r7, T and fr0-fr11. 13 cycles per vertex.
!
! One vertex's cosine is worked out while the one before is shaded.
! fr0 twice the cosine	dr2 alpha, red	fv4 normal	fv8 direction, red
! dr12 green, blue	dr14 the lamp's green, blue
	.section .text.tinpan_sh4_light_more, "ax"
	.globl	tinpan_sh4_light_more
	.balign	32
tinpan_sh4_light_more:
	.irp	saved, fr12, fr13, fr14, fr15
	fmov.s	\saved, @-r15
	.endr
	fschg
	fmov	@r4+, dr4;		mov	#8, r0
	fmov	@r4+, dr6
	fmov	@r7+, dr8
	fmov	@r7, dr10;		add	#32, r7
	fmov	@r7, dr14
	fipr	fv8, fv4
	flds	fr7, fpul
	fsts	fpul, fr0
	fabs	fr7;			fadd	fr7, fr0
	fmov	@r4+, dr4
	fmov	@r4+, dr6
1:	fipr	fv8, fv4;		fmov	@r5, dr2
	fmov	@(r0, r5), dr12;	dt	r6
	fmac	fr0, fr11, fr3
	fmac	fr0, fr14, fr12
	fmac	fr0, fr15, fr13;	flds	fr7, fpul
	fsts	fpul, fr0
	fabs	fr7;			fadd	fr7, fr0
	fmov	@r4+, dr4
	fmov	@r4+, dr6
	fmov	dr2, @r5
	fmov	dr12, @(r0, r5)
	bf/s	1b
	 add	#16, r5
	fschg
	.irp	saved, fr15, fr14, fr13
	fmov.s	@r15+, \saved
	.endr
	rts
	 fmov.s	@r15+, fr12

! tinpan_sh4_highlight(r4: normals, r5: shades, r6: count above 0, r7: specular)
! Adds one light's highlight to the shades that it would visibly change.
! All are 8-byte aligned. Normals are read up to two past their end. Clobbers r0-r7, T and
! fr0-fr11. 9 cycles per vertex, and 33 plus 3 for each squaring more where there is a highlight.
!
! fr1 the least cosine	fv4 normal	fv8 the half-way direction, and then the cosine
	.section .text.tinpan_sh4_highlight, "ax"
	.globl	tinpan_sh4_highlight
	.balign	32
tinpan_sh4_highlight:
	fschg;				add	#1, r6
	fmov	@r7+, dr8;		add	#-16, r5
	fmov	@r7+, dr10
	mov.l	@r7, r2				! squarings
	mov	r7, r3;			add	#8, r3
	fmov	@r7, dr0
	fmov	@r4+, dr4
	fmov	@r4+, dr6
1:	fipr	fv4, fv8;		dt	r6
	fmov	@r4+, dr4;		bt	4f
	fmov	@r4+, dr6
	fcmp/gt	fr1, fr11
	bf/s	1b
	 add	#16, r5

	add	#-32, r4;		mov	r3, r1	! back to this vertex's normal
	fmov	@r4+, dr4
	fmov	@r4+, dr6
	fmov	@r1+, dr0;		mov	r2, r0
	fmov	@r1+, dr2;		tst	r0, r0
	fipr	fv4, fv0;		bt	3f
2:	dt	r0;			fmul	fr11, fr11
	bf	2b
3:	fcmp/gt	fr7, fr3			! does it face the light?
	flds	fr11, fpul
	fsts	fpul, fr0;		mov	#8, r0
	fmov	@r1+, dr2
	bf	5f
	fmov	@r5, dr4
	fmov	@(r0, r5), dr6
	fmac	fr0, fr3, fr5;		fmov	@r1, dr2
	fmac	fr0, fr2, fr6
	fmac	fr0, fr3, fr7
	fmov	dr4, @r5
	fmov	dr6, @(r0, r5)
5:	fmov	@r4+, dr4
	fmov	@r4+, dr6
	bra	1b
	 fmov	@r7, dr0
4:	rts
	 fschg

! tinpan_sh4_sin_cos(r4: angle in 65536ths of a turn, r5: two floats)
! Clobbers r5, FPUL, fr0 and fr1. 13 cycles.
	.section .text.tinpan_sh4_sin_cos, "ax"
	.globl	tinpan_sh4_sin_cos
	.balign	4
tinpan_sh4_sin_cos:
	lds	r4, fpul
	fsca	fpul, dr0
	fmov.s	fr0, @r5;		add	#4, r5
	rts
	 fmov.s	fr1, @r5

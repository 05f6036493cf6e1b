! The two routines that take a small mesh from its matrix to the tile accelerator.
! Instructions that issue together share a line.

.macro	save_floats
	.irp	saved, fr12, fr13, fr14, fr15
	fmov.s	\saved, @-r15
	.endr
.endm

.macro	place_row x, y, z
	fmov.s	@r1+, \x
	fmov.s	@r1+, \y
	fmov.s	@r1+, \z;		add	#4, r1
.endm

! Sets fr\out to fr\a * fr\b - fr\c * fr\d, but for the subtraction of fr\spare.
.macro	place_minor out, spare, a, b, c, d
	fmov	fr\a, fr\out
	fmul	fr\b, fr\out;		fmov	fr\c, fr\spare
	fmul	fr\d, fr\spare
.endm

! tinpan_sh4_place(r4: a Lens, r5: the model's matrix, r6: Bounds, r7: a Placed)
! Gives 0 if the mesh's cube is out of view, or else 1, or 2 if the matrix mirrors. The first and the
! last are 8-byte aligned. Clobbers r0-r7, T, fr0-fr11, FPUL and XMTRX. About 230 cycles.
!
! Changing banks makes the four vectors just transformed the matrix for the next step.
	.section .text.tinpan_sh4_place, "ax"
	.globl	tinpan_sh4_place
	.balign	32
tinpan_sh4_place:
	save_floats
	fschg
	.irp	pair, xd0, xd2, xd4, xd6, xd8, xd10, xd12, xd14
	fmov	@r4+, \pair
	.endr
	fschg;				mov	r5, r1
	place_row fr0, fr4, fr8
	place_row fr1, fr5, fr9
	place_row fr2, fr6, fr10

	! The determinant.
	place_minor 12, 3, 5, 10, 6, 9
	place_minor 13, 7, 6, 8, 4, 10
	place_minor 14, 11, 4, 9, 5, 8
	fsub	fr3, fr12;		fldi0	fr3
	fsub	fr7, fr13;		fldi0	fr7
	fsub	fr11, fr14;		fldi0	fr11
	fldi0	fr15
	fipr	fv0, fv12
	.irp	part, fr12, fr13, fr14
	fmov.s	@r4+, \part
	.endr
	fcmp/gt	fr15, fr3;		fldi0	fr15

	! The light along each axis of the mesh, over that axis's length. The lens has a tiny fourth
	! part for each, so that no length is 0.
	fipr	fv12, fv0;		movt	r3
	fipr	fv12, fv4;		mov	r7, r1
	fipr	fv12, fv8;		add	#{towards} + 12, r1
	fmov.s	@r4+, fr15
	fmov	fr3, fr12
	fmov	fr7, fr13
	fmov	fr11, fr14
	.irp	part, fr3, fr7, fr11
	fmov	fr15, \part
	.endr
	.irp	axis, fv0, fv4, fv8
	fipr	\axis, \axis
	.endr
	.irp	part, fr3, fr7, fr11
	fsrra	\part
	.endr
	fmul	fr3, fr12;		fldi0	fr3
	fmul	fr7, fr13;		fldi0	fr7
	fmul	fr11, fr14;		fldi0	fr11
	ftrv	xmtrx, fv0
	ftrv	xmtrx, fv4
	ftrv	xmtrx, fv8
	.irp	part, fr14, fr13, fr12
	fmov.s	\part, @-r1
	.endr

	add	#12, r5;		fldi1	fr15
	fmov.s	@r5, fr12;		add	#16, r5
	fmov.s	@r5, fr13;		add	#16, r5
	fmov.s	@r5, fr14
	ftrv	xmtrx, fv12;		mov.l	@({half_edge}, r6), r0
	frchg

	! From the mesh's own space to that of its cube.
	fmov.s	@r4+, fr1
	lds	r0, fpul
	float	fpul, fr0
	.irp	part, 12, 13, 14
	mov.l	@({center} + 4 * (\part - 12), r6), r0
	lds	r0, fpul
	float	fpul, fr\part
	.endr
	.irp	part, fr12, fr13, fr14
	fsub	fr0, \part
	.endr
	fadd	fr0, fr0;		fldi1	fr15
	.irp	part, fr12, fr13, fr14, fr0
	fmul	fr1, \part
	.endr
	.irp	part, fr1, fr2, fr3, fr4, fr6, fr7, fr8, fr9, fr11
	fldi0	\part
	.endr
	ftrv	xmtrx, fv12;		fmov	fr0, fr5
	fmov	fr0, fr10
	ftrv	xmtrx, fv8;		add	#64, r7
	ftrv	xmtrx, fv4
	ftrv	xmtrx, fv0
	fschg
	.irp	pair, dr14, dr12, dr10, dr8, dr6, dr4, dr2, dr0
	fmov	\pair, @-r7
	.endr
	frchg

	! Twice the cube's middle goes to fv12, and its extent to fv0.
	fldi1	fr12;			mov	r7, r1
	fldi1	fr13
	fldi1	fr14
	fldi1	fr15
	fadd	fr15, fr15
	.irp	pair, dr0, dr2, dr4, dr6, dr8, dr10
	fmov	@r1+, \pair
	.endr
	ftrv	xmtrx, fv12
	fschg
	.irp	part, fr1, fr2, fr3, fr5, fr6, fr7, fr9, fr10, fr11
	fabs	\part
	.endr
	fadd	fr7, fr3;		fmov.s	@r4+, fr0
	fadd	fr5, fr1;		fmov.s	@r4+, fr4
	fadd	fr6, fr2;		fmov.s	@r4+, fr8
	fadd	fr11, fr3;		fmov.s	@r4+, fr12
	fadd	fr9, fr1;		fmov	fr15, fr7
	fadd	fr10, fr2;		fmov	fr13, fr5
	fadd	fr3, fr7;		fmov	fr14, fr6
	fsub	fr3, fr15;		fldi0	fr9
	fadd	fr1, fr5;		add	#{depths} + 8, r7
	fadd	fr2, fr6;		mov	#0, r0
	fsub	fr1, fr13
	fsub	fr2, fr14
	fmul	fr7, fr8;		fmov.s	fr7, @-r7
	fmul	fr7, fr12;		fmov.s	fr15, @-r7
	fcmp/gt	fr0, fr7
	bf	1f
	.irp	pair, "fr4, fr15", "fr5, fr9", "fr6, fr9", "fr8, fr13", "fr12, fr14"
	fcmp/gt	\pair
	bt	1f
	.endr
	mov	r3, r0
	add	#1, r0
1:
	.irp	saved, fr15, fr14, fr13
	fmov.s	@r15+, \saved
	.endr
	rts
	 fmov.s	@r15+, fr12

! Multiplies fr\ambient and the lamp's half colour in fr\half by the low byte of r0, the latter into
! fr\out. fr4 is 1/255.
.macro	send_tint out, ambient, half
	extu.b	r0, r12;		shlr8	r0
	lds	r12, fpul
	float	fpul, fr\out
	fmul	fr4, fr\out
	fmul	fr\out, fr\ambient
	fmul	fr\half, fr\out
.endm

! tinpan_sh4_send_lit(r4: a Sending, r5: a Placed, r6: a Lamp, r7: the store queue)
! Lights, colours, transforms and sends strips that are wholly past the near plane, and gives the
! next store queue. All but the strips' lengths and the colours are 8-byte aligned. Clobbers r0-r7,
! T, fr0-fr11, FPUL and XMTRX. About 40 cycles a vertex, and 50 more where the colour changes.
!
! A cosine c that is held between 0 and k is half of |c| + k - |k - c|.
!
! r1 positions	r2 normals	r3 colours	r5 left in strip	r8 the colour	r9 its stride
! r10 lengths	r11 first word	r13 vertices left	r14 strips left
! fv8 the light's direction and half red	dr14 half green and blue	@r4 the ambient, k, k
	.section .text.tinpan_sh4_send_lit, "ax"
	.globl	tinpan_sh4_send_lit
	.balign	32
tinpan_sh4_send_lit:
	.irp	saved, r8, r9, r10, r11, r12, r13, r14
	mov.l	\saved, @-r15
	.endr
	save_floats
	fschg;				mov	#-32, r11
	.irp	pair, xd0, xd2, xd4, xd6, xd8, xd10, xd12, xd14, dr8, dr10
	fmov	@r5+, \pair
	.endr
	shll16	r11
	.irp	word, r1, r2, r3, r9, r10, r14, r13, r8
	mov.l	@r4+, \word
	.endr
	mov.l	@(12, r6), r0;		shll8	r11
	add	#16, r6;		lds	r0, fpul
	fmov	@r6+, dr0
	fmov	@r6+, dr2;		mov	#8, r0
	fmov	@(r0, r6), dr14;	add	#-16, r6
	fsts	fpul, fr11
	fmov	dr0, @r4
	fmov	dr2, @(r0, r4)

.Lsend_strip:
	mov.w	@r10+, r5
	extu.w	r5, r5
	cmp/hi	r13, r5
	bf	1f
	mov	r13, r5
1:	tst	r5, r5
	bt/s	.Lsend_ended
	 sub	r5, r13
.Lsend_vertex:
	mov.l	@r3, r0;		add	r9, r3
	cmp/eq	r0, r8
	bf	.Lsend_tint
.Lsend_tinted:
	fmov	@r1+, dr4;		mov	#8, r0
	fmov	@r1+, dr6;		mov	r11, r12
	fmov	@r2+, dr0;		dt	r5
	ftrv	xmtrx, fv4;		fmov	@r2+, dr2
	fmov	@(r0, r4), dr12;	add	#32, r7
	fipr	fv8, fv0;		bt	.Lsend_last
.Lsend_marked:
	pref	@r1;			mov	#16, r0
	fmov	@(r0, r4), dr0
	fmul	fr7, fr7;		pref	@r2
	fsub	fr3, fr0;		fabs	fr3
	fadd	fr1, fr3;		fabs	fr0
	fneg	fr0
	fadd	fr3, fr0;		fmov	@r4, dr2
	fsrra	fr7;			tst	r5, r5
	fmac	fr0, fr14, fr12
	fmac	fr0, fr15, fr13
	fmac	fr0, fr11, fr3
	fmul	fr7, fr6;		fmov	dr12, @-r7
	fmul	fr7, fr5;		fmov	dr2, @-r7
	fmov	dr6, @-r7
	fmov	dr4, @-r7
	mov.l	r12, @r7
	pref	@r7
	bf/s	.Lsend_vertex
	 add	#32, r7
.Lsend_ended:
	dt	r14
	bf	.Lsend_strip

	fschg;				mov	r7, r0
	.irp	saved, fr15, fr14, fr13, fr12
	fmov.s	@r15+, \saved
	.endr
	.irp	saved, r14, r13, r12, r11, r10, r9
	mov.l	@r15+, \saved
	.endr
	rts
	 mov.l	@r15+, r8

.Lsend_last:
	bra	.Lsend_marked
	 shar	r12

.Lsend_tint:
	mov.l	.Lsend_per_level, r12;	mov	r0, r8
	.irp	pair, dr0, dr2, dr4, dr6
	fmov	@r6+, \pair
	.endr
	lds	r12, fpul;		add	#-32, r6
	fsts	fpul, fr4
	send_tint 15, 3, 7
	send_tint 14, 2, 6
	send_tint 11, 1, 5
	send_tint 12, 0, 4
	mov	#8, r0
	fmov	dr0, @r4
	bra	.Lsend_tinted
	 fmov	dr2, @(r0, r4)

	.balign	4
.Lsend_per_level:
	.long	0x3B808081

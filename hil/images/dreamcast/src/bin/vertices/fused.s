! fused_send(r4: positions, r5: normals, r6: count, r7: work)
! Lights, projects and sends each vertex in one loop. The light takes half of the registers, so
! one vertex's colour is worked out in the gaps of its own projection, and only the loads overlap
! with the vertex before. All are 8-byte aligned. Clobbers r0-r7, T and fr0-fr11.
!
! fv0 normal, then colour	fv4 position	fv8 direction, red	dr12 green, blue
! dr14 the light's green, blue
	.section .text.fused_send, "ax"
	.globl	fused_send
	.balign	32
fused_send:
	.irp	saved, fr12, fr13, fr14, fr15
	fmov.s	\saved, @-r15
	.endr
	.irp	saved, r8, r9, r10, r11
	mov.l	\saved, @-r15
	.endr
	fschg
	.irp	pair, xd0, xd2, xd4, xd6, xd8, xd10, xd12, xd14, dr8, dr10, dr14
	fmov	@r7+, \pair
	.endr
	mov.l	@(16, r7), r1
	mov.l	@r1, r1
	mov.l	@(20, r7), r3
	mov	#-32, r8
	shll16	r8
	shll8	r8
	mov	r8, r9;			shar	r9
	mov	r4, r10;		add	#96, r10
	mov	r5, r11;		add	#80, r11	! the two streams miss in turn
	mov	#8, r0
	add	#32, r1
	fmov	@r4+, dr4
	fmov	@r4+, dr6
	fmov	@r5+, dr0
	fmov	@r5+, dr2
1:	ftrv	xmtrx, fv4;		pref	@r10
	fmov	@(r0, r7), dr12;	add	#16, r10
	pref	@r11;			add	#16, r11
	fipr	fv8, fv0;		dt	r3
	fmul	fr7, fr7
	flds	fr3, fpul
	fsts	fpul, fr0
	fabs	fr3;			fadd	fr3, fr0
	fsrra	fr7;			fmov	@r7, dr2
	fmac	fr0, fr14, fr12
	fmac	fr0, fr15, fr13
	fmac	fr0, fr11, fr3
	fmul	fr7, fr6;		fmov	dr12, @-r1
	fmul	fr7, fr5;		fmov	dr2, @-r1
	fmov	dr6, @-r1
	fmov	dr4, @-r1
	mov.l	r8, @r1;		bt	3f
2:	fmov	@r4+, dr4
	fmov	@r4+, dr6
	fmov	@r5+, dr0
	fmov	@r5+, dr2
	pref	@r1;			dt	r6
	bf/s	1b
	 add	#64, r1

	fschg;				add	#-32, r1
	mov.l	@(16, r7), r0
	mov.l	r1, @r0
	.irp	saved, r11, r10, r9, r8
	mov.l	@r15+, \saved
	.endr
	.irp	saved, fr15, fr14, fr13
	fmov.s	@r15+, \saved
	.endr
	rts
	 fmov.s	@r15+, fr12
3:	mov.l	r9, @r1
	bra	2b
	 mov.l	@(20, r7), r3

! The passes over shades, which are alpha, red, green and blue as four floats.
! Instructions that issue together share a line.

! tinpan_sh4_tint(r4: packed colours, r5: shades, r6: count above 0)
! Multiplies each shade by its colour. Shades are 8-byte aligned, and one colour too many is read.
! Clobbers r0-r7, T, FPUL and fr0-fr11. 12 cycles per vertex, and 17 more where the colour changes.
	.section .text.tinpan_sh4_tint, "ax"
	.globl	tinpan_sh4_tint
	.balign	32
tinpan_sh4_tint:
	mov.l	.Ltint_per_level, r1;	mov	r4, r7
	mov.l	@r4+, r2;		add	#32, r7
	lds	r1, fpul;		mov	#8, r0
	fsts	fpul, fr4;		fschg
1:	mov	r2, r3
	.irp	part, fr11, fr10, fr9, fr8
	extu.b	r2, r1
	lds	r1, fpul;		shlr8	r2
	float	fpul, \part
	.endr
	.irp	part, fr11, fr10, fr9, fr8
	fmul	fr4, \part
	.endr
2:	fmov	@(r0, r5), dr2;		dt	r6
	fmov	@r5, dr0;		add	#4, r7
	fmul	fr11, fr3;		mov.l	@r4+, r2
	fmul	fr10, fr2;		pref	@r7
	fmul	fr9, fr1
	fmul	fr8, fr0;		fmov	dr2, @(r0, r5)
	fmov	dr0, @r5;		bt	3f
	cmp/eq	r2, r3
	bt/s	2b
	 add	#16, r5
	bra	1b
	 nop
3:	rts
	 fschg

	.balign	4
.Ltint_per_level:
	.long	0x3B808081

! tinpan_sh4_limit(r4: a shade, r5: shades, r6: count above 0)
! Lowers each red, green and blue to the first shade's, as half of their sum less their distance.
! All are 8-byte aligned. Clobbers r0, r4-r6, T, FPUL and fr0-fr11. 20 cycles per vertex.
	.section .text.tinpan_sh4_limit, "ax"
	.globl	tinpan_sh4_limit
	.balign	32
tinpan_sh4_limit:
	fschg;				mov	#0x3F, r0
	fmov	@r4+, dr0;		shll16	r0
	fmov	@r4, dr2;		shll8	r0
	lds	r0, fpul;		mov	#8, r0
	fsts	fpul, fr0			! a half
1:	fmov	@(r0, r5), dr10;	dt	r6
	fmov	@r5, dr8
	fsub	fr2, fr10;		fmov	@(r0, r5), dr6
	fsub	fr3, fr11;		fmov	@r5, dr4
	fsub	fr1, fr9
	fadd	fr2, fr6;		fabs	fr10
	fadd	fr3, fr7;		fabs	fr11
	fadd	fr1, fr5;		fabs	fr9
	fsub	fr10, fr6
	fsub	fr11, fr7
	fsub	fr9, fr5
	.irp	part, fr6, fr7, fr5
	fmul	fr0, \part
	.endr
	fmov	dr6, @(r0, r5)
	fmov	dr4, @r5
	bf/s	1b
	 add	#16, r5
	rts
	 fschg

! tinpan_sh4_pack(r4: shades from 0 to 255, r5: packed colours, r6: count above 0)
! tinpan_sh4_pack_textured(r4: shades from 0 to 1, r5: paints, r6: count above 0, r7: u and v)
! Clamps and packs each shade. A paint is u, v, that colour and 0, and may replace its shade. One
! shade too many is read. Clobbers r0-r7, T, FPUL and fr0-fr4. 23 cycles per vertex.
.macro	pack_scale textured, part
.if \textured
	fmul	fr4, \part
.endif
.endm

.macro	pack_routine name, textured
	.section .text.tinpan_sh4_\name, "ax"
	.globl	tinpan_sh4_\name
	.balign	32
tinpan_sh4_\name:
	mov.l	r8, @-r15
.if \textured
	mov.l	.Lpack_full, r0
	lds	r0, fpul
	fsts	fpul, fr4
.endif
	.irp	part, fr0, fr1, fr2, fr3
	fmov.s	@r4+, \part
	.endr
	.irp	part, fr0, fr1, fr2
	pack_scale \textured, \part
	.endr
1:	ftrc	fr0, fpul;		fmov.s	@r4+, fr0
	pack_scale \textured, fr3
.if \textured
	mov.l	@r7+, r2
	mov.l	@r7+, r3
.endif
	sts	fpul, r0;		ftrc	fr1, fpul
	fmov.s	@r4+, fr1
	pack_scale \textured, fr0
.if \textured
	mov.l	r2, @r5
.endif
	sts	fpul, r1;		ftrc	fr2, fpul
	fmov.s	@r4+, fr2
	pack_scale \textured, fr1
.if \textured
	mov.l	r3, @(4, r5)
.endif
	sts	fpul, r2;		ftrc	fr3, fpul
	fmov.s	@r4+, fr3
	pack_scale \textured, fr2
	mov	r0, r8;			or	r1, r8
	sts	fpul, r3;		or	r2, r8
.if \textured
	pref	@r7
.endif
	or	r3, r8
	shlr8	r8
	tst	r8, r8
	bf	3f
2:	shll8	r0
	or	r1, r0
	shll8	r2
	shll16	r0
	or	r3, r2
	or	r2, r0
.if \textured
	mov.l	r8, @(12, r5);		dt	r6
	mov.l	r0, @(8, r5)
.else
	mov.l	r0, @r5;		dt	r6
.endif
	bf/s	1b
	 add	#4 + 12 * \textured, r5
	rts
	 mov.l	@r15+, r8

3:	mov	#-1, r8
	extu.b	r8, r8
	.irp	level, r0, r1, r2, r3
	cmp/pz	\level
	bt	4f
	mov	#0, \level
4:	cmp/hi	r8, \level
	bf	5f
	mov	r8, \level
5:
	.endr
	bra	2b
	 mov	#0, r8
.endm

	pack_routine pack, 0
	pack_routine pack_textured, 1

	.balign	4
.Lpack_full:
	.long	0x437F0000

| void tinpan_st_shade(u8 *pixels, const Quad *, const u8 indices[4]): Quad::shade, with the
| registers and the frame of fill.s. About 900 cycles an edge, 600 a row and 18 a pixel. A row
| whose ends have the same index takes 280, and 8 a pixel.
|
| d5 and d7 are the left and right indices in 16.16. Each corner's own, in sixteenths, lies 32 bytes
| past it on the stack.
	.equ	LEFT_SLOPE,QUAD_BYTES+32
	.equ	RIGHT_SLOPE,LEFT_SLOPE+4
	.equ	SHADE_BYTES,RIGHT_SLOPE+4

| Side::follow. \from and \to find the corners' indices once edge_find has passed the first.
	.macro	shade_edge side, x, step, end, bias, value, slope, from, to
	edge_find \side,\x,\end,.Lupright\@
	edge_inverse
	add.w	#\bias,\x
	edge_slope \x,\step
	move.w	\from,\value
	move.w	\to,d3
	sub.w	\value,d3
	beq	.Llevel\@
	addq.w	#8,\value
	edge_slope \value,\slope(sp)
.Lfollowed\@:
	.subsection 1
.Lupright\@:
	move.w	\from,\value
	edge_upright \side,\end
	sub.l	\step,\step
	add.w	#\bias,\x
	swap	\x
	clr.w	\x
	asr.l	#4,\x
.Llevel\@:
	clr.l	\slope(sp)
	addq.w	#8,\value
	swap	\value
	clr.w	\value
	asr.l	#4,\value
	bra	.Lfollowed\@
	.subsection 0
	.endm

| Sets \out to the pixel of the index in the upper word of \value.
	.macro	shade_pixel value, out
	move.l	\value,\out
	swap	\out
	and.w	#15,\out
	lsl.w	#{pixel_shift},\out
	.endm

| Sets the lone last pixel, which is after d0 pairs. Clobbers d2 and a1.
	.macro	shade_last
	shade_pixel d7,d2
	move.l	a0,a1
	add.w	d0,a1
	move.b	d2,(a1,d0.w)
	.endm

| pair_step into d3, for the reciprocal at \inverse.
	.macro	shade_step inverse
	move.l	d7,d3
	sub.l	d5,d3
	lsl.l	#7,d3
	swap	d3
	muls.w	\inverse,d3
	asr.l	#7,d3
	.endm

	.macro	shade_next_row
	next_row
	add.l	8+LEFT_SLOPE(sp),d5
	add.l	8+RIGHT_SLOPE(sp),d7
	subq.w	#1,(sp)
	bcc	.Lshade_row
	.endm

	raster_routine shade
	movem.l	ARGUMENTS(sp),a0-a2
	bsr.s	tinpan_st_shade_quad
	raster_return

| The same for the pixels at a0, the quad at a1 and the indices at a2. Clobbers all.
tinpan_st_shade_quad:
	lea	-40(sp),sp
	.irp	corner,0,1,2,3
	moveq	#0,d0
	move.b	(a2)+,d0
	lsl.w	#4,d0
	move.w	d0,4*\corner(sp)
	move.w	d0,16+4*\corner(sp)
	.endr
	quad_open .Lshade_return
	quad_first_row
	move.w	d2,RIGHT_END(sp)
.Lshade_left:
	shade_edge left,d1,a2,LEFT_END,8-{margin},d5,LEFT_SLOPE,28(a5),32(a5)
	cmp.w	RIGHT_END(sp),d2
	bne	.Lshade_band
.Lshade_right:
	shade_edge right,d4,a3,RIGHT_END,8+{margin},d7,RIGHT_SLOPE,32(a6),28(a6)
.Lshade_band:
	quad_band
	move.l	a5,-(sp)
	move.w	d2,-(sp)
	move.w	d3,-(sp)
	lea	.Lshade_pairs(pc),a5

| d6 is the first column, and d0 the pair after the last whole one.
.Lshade_row:
	move.l	d1,d6
	swap	d6
	move.l	d4,d0
	swap	d0
| Rounding takes no index more than 0xC00 below the last.
	move.l	d7,d2
	eor.l	d5,d2
	swap	d2
	tst.w	d2
	bne	.Lshade_blend
	cmp.w	#0xC00,d7
	bcs	.Lshade_blend
	tst.w	d6
	bpl.s	1f
	moveq	#0,d6
1:	cmp.w	#{width},d0
	ble.s	1f
	move.w	#{width},d0
1:	move.l	a0,a1
	add.w	d6,a1
	sub.w	d6,d0
	ble.s	.Lshade_skipped
	shade_pixel d5,d2
	add.w	d0,d0
	neg.w	d0
	add.w	#2*{width},d0
	jmp	1f(pc,d0.w)
.Lshade_skipped:
	bra	.Lshade_filled
1:
	.rept	{width}
	move.b	d2,(a1)+
	.endr
	shade_next_row
	bra	.Lshade_banded

.Lshade_empty:
	bra	.Lshade_filled

| A span that reaches past the screen's left or right.
.Lshade_wide:
	tst.w	d0
	ble.s	.Lshade_empty
	lsr.w	#1,d0
	bcc.s	1f
	cmp.w	#{width}/2,d0
	bcc.s	1f
	shade_last
1:	move.w	d6,d2
	asr.w	#1,d2
	neg.w	d2
	add.w	d0,d2
	and.w	#2047,d2
	lsl.w	#2,d2
	lea	{height_reciprocals},a1
	shade_step "(a1,d2.w)"
	cmp.w	#{width}/2,d0
	bls.s	1f
	moveq	#{width}/2,d0
1:	move.l	d5,d2
	tst.w	d6
	bmi	.Lshade_clipped
.Lshade_span:
	lea	(a0,d6.w),a1
	lsr.w	#1,d6
	bcs	.Lshade_wide_odd
	sub.w	d0,d6
	bge	.Lshade_filled
	add.w	d6,d6
	bra.s	.Lshade_even
.Lshade_to_wide:
	bra.s	.Lshade_wide
.Lshade_to_filled:
	bra	.Lshade_filled

| From here on d6 is minus twice the pairs.
.Lshade_blend:
	cmp.w	d6,d0
	ble.s	.Lshade_to_filled
	cmp.w	#{width},d0
	bhi.s	.Lshade_to_wide
	tst.w	d6
	bmi.s	.Lshade_to_wide
	lsr.w	#1,d0
	bcc.s	1f
	shade_last
1:	move.l	a0,a1
	add.w	d6,a1
	moveq	#-2,d2
	and.w	d6,d2
	sub.w	d0,d2
	sub.w	d0,d2
	beq.s	.Lshade_to_filled
	shade_step "(a5,d2.w)"
	moveq	#1,d0
	and.w	d6,d0
	move.w	d2,d6
	move.l	d5,d2
	tst.w	d0
	beq.s	.Lshade_even
.Lshade_odd:
	shade_pixel d2,d0
	move.b	d0,(a1)+
	add.l	d3,d2
	addq.w	#2,d6
| Twice the index goes to d2 and d6, and twice its step to d3 and a4.
.Lshade_even:
	add.w	d6,d6
	move.w	d6,d0
	add.w	d6,d6
	add.w	d6,d0
	add.l	d2,d2
	move.w	d2,d6
	swap	d2
	add.l	d3,d3
	move.w	d3,a4
	swap	d3
	add.w	#.Lshade_filled-1f,d0
	jmp	1f(pc,d0.w)
1:
	.rept	{width}/2
	moveq	#30,d0
	and.w	d2,d0
	move.w	(a5,d0.w),(a1)+
	add.w	a4,d6
	addx.w	d3,d2
	.endr
.Lshade_filled:
	shade_next_row
.Lshade_banded:
	move.l	(sp)+,d2
	move.l	(sp)+,a5
	cmp.w	BOTTOM(sp),d2
	bge.s	.Lshade_return
	cmp.w	LEFT_END(sp),d2
	beq	.Lshade_left
	bra	.Lshade_right
.Lshade_return:
	lea	SHADE_BYTES(sp),sp
	rts

.Lshade_wide_odd:
	sub.w	d0,d6
	bge.s	.Lshade_filled
	add.w	d6,d6
	bra	.Lshade_odd

| Steps on by the pairs that are left of the screen.
.Lshade_clipped:
	move.w	d0,a1
	asr.w	#1,d6
	neg.w	d6
	move.w	d3,d0
	mulu.w	d6,d0
	add.l	d0,d2
	move.l	d3,d0
	swap	d0
	mulu.w	d6,d0
	swap	d0
	clr.w	d0
	add.l	d0,d2
	move.w	a1,d0
	moveq	#0,d6
	bra	.Lshade_span

| The upper words of the reciprocals, for the most pairs first.
	.set	.Lpairs,{width}/2
	.rept	{width}/2-2
	.word	0x10000/.Lpairs
	.set	.Lpairs,.Lpairs-1
	.endr
	.word	0x7FFF,0x7FFF
.Lshade_pairs:
	.set	.Link,0
	.rept	16
	.byte	.Link<<{pixel_shift},.Link<<{pixel_shift}
	.set	.Link,.Link+1
	.endr

| Quad::fill on a picture of a byte to a pixel. About 500 cycles a quad and 450 an edge. A narrow one
| of one colour then takes 96 a row and 8 a pixel, and any other 170 a row and 3 a pixel.
|
| A row is kept as 16 times its number plus 15, so that ORing 15 into a y finds it. The corners are
| on the stack twice over, y before x: the left side reads up from the highest, and the right down.
|	     x in 16.16  step  corners
| left	     d1          a2    a5
| right	     d4          a3    a6
| d2 the row, a0 its pixels, d5 its ink and d7 the next row's.

| The stack frame.
	.equ	LEFT_END,0
	.equ	RIGHT_END,2
	.equ	BOTTOM,4
	.equ	LOWEST,6
	.equ	INVERSE,8		| of an edge that is too tall for the table
	.equ	CORNERS,12
	.equ	QUAD_BYTES,44

| A quad is narrow if its corners are within so many pixels of its first.
	.equ	NARROW,22

| Stores the corners at a1, and sets d2, a5, a6 and the frame for them. Goes to \empty if no row
| is on the screen. Clobbers d0, d1, d3, d4 and d6, which has the highest y in its upper word.
	.macro	quad_open empty, height={height}
	movem.l	(a1),d0-d3
	.irp	corner,d0,d1,d2,d3
	swap	\corner
	.endr
	movem.l	d0-d3,-(sp)
	movem.l	d0-d3,-(sp)
	move.l	sp,a5
	lea	-CORNERS(sp),sp
	move.l	d0,d6
	.set	.Lcorner,CORNERS+4
	.irp	corner,d1,d2,d3
	cmp.l	d6,\corner
	bge.s	1f
	move.l	\corner,d6
	lea	.Lcorner(sp),a5
1:	cmp.l	d0,\corner
	ble.s	1f
	move.l	\corner,d0
1:
	.set	.Lcorner,.Lcorner+4
	.endr
	lea	20(a5),a6
	swap	d0
	move.w	d0,LOWEST(sp)
	cmp.w	#16*\height-7-{margin},d0
	blt.s	1f
	move.w	#16*\height-7-{margin},d0
1:	add.w	#7+{margin},d0
	or.w	#15,d0
	move.w	d0,BOTTOM(sp)
	move.l	d6,d2
	swap	d2
	addq.w	#7-{margin},d2
	bpl.s	1f
	moveq	#0,d2
1:	or.w	#15,d2
	cmp.w	d0,d2
	bge	\empty
	.endm

| Moves the pixels at a0 on to the row d2, where a row has 160 bytes times \lines. Clobbers d0.
	.macro	quad_first_row lines=1
	moveq	#-16,d0
	and.w	d2,d0
	.rept	\lines
	add.w	d0,d0
	.endr
	add.w	d0,a0
	add.w	d0,d0
	add.w	d0,d0
	add.w	d0,a0
	.endm

| The first part of Side::follow: finds the edge at this row, and sets \end. Goes to \upright if
| there is none. Leaves its first x in \x, its width in d3, its height in d0, and how far below its
| start the row is in d6. Clobbers a1.
	.macro	edge_find side, x, end, upright
.Ledge\@:
	.ifc	\side,left
	move.w	(a5)+,d6
	move.w	(a5)+,\x
	move.w	2(a5),d3
	.else
	move.w	-(a6),\x
	move.w	-(a6),d6
	move.w	-2(a6),d3
	.endif
	cmp.w	LOWEST(sp),d6
	beq	\upright
	moveq	#7-{margin},d0
	sub.w	\x,d3
	.ifc	\side,left
	ble.s	1f
	moveq	#7+{margin},d0
1:	move.w	(a5),a1
	.else
	bge.s	1f
	moveq	#7+{margin},d0
1:	move.w	-4(a6),a1
	.endif
	add.w	d0,d6
	add.w	d0,a1
	move.w	a1,d0
	or.w	#15,d0
	cmp.w	d2,d0
	ble.s	.Ledge\@
	move.w	d0,\end(sp)
	move.w	a1,d0
	sub.w	d6,d0
	sub.w	d2,d6
	bgt	\upright
	neg.w	d6
	.endm

| Points a1 at the reciprocal of the height in d0, which it clobbers.
	.macro	edge_inverse
	cmp.w	#2048,d0
	bcc	.Ltall\@
	add.w	d0,d0
	add.w	d0,d0
	lea	{height_reciprocals},a1
	add.w	d0,a1
.Lknown\@:
	.subsection 2
.Ltall\@:
	jsr	tinpan_st_tall_inverse
	bra	.Lknown\@
	.subsection 0
	.endm

| Sets \step to the change in d3 over the height that a1 has the reciprocal of. Sets \value, which
| has sixteenths in its lower word, to its 16.16 at d6 below. Both stay in sixteenths if
| \is_fine. Clobbers d0 and d3.
	.macro	edge_slope value, step, is_fine=0
	move.w	(a1),d0
	muls.w	d3,d0
	tst.w	2(a1)
	bpl.s	1f
	ext.l	d3
	add.l	d3,d0
1:	muls.w	2(a1),d3
	swap	d3
	ext.l	d3
	add.l	d3,d0
	move.l	d0,\step
	move.w	d0,d3
	mulu.w	d6,d3
	swap	d0
	mulu.w	d6,d0
	add.w	d0,\value
	swap	\value
	clr.w	\value
	add.l	d3,\value
	.if	\is_fine
	move.l	\step,d0
	lsl.l	#4,d0
	move.l	d0,\step
	.else
	asr.l	#4,\value
	.endif
	.endm

| Takes the side back to the corner that it has just passed, for one row.
	.macro	edge_upright side, end
	.ifc	\side,left
	subq.l	#4,a5
	.else
	addq.l	#4,a6
	.endif
	moveq	#16,d0
	add.w	d2,d0
	move.w	d0,\end(sp)
	.endm

| Side::follow. \bias is half a pixel and the margin.
	.macro	flat_edge side, x, step, end, bias, is_fine
	edge_find \side,\x,\end,.Lupright\@
	tst.w	d3
	beq	.Lvertical\@
	edge_inverse
	add.w	#\bias,\x
	edge_slope \x,\step,\is_fine
.Lfollowed\@:
	.subsection 1
.Lupright\@:
	edge_upright \side,\end
.Lvertical\@:
	sub.l	\step,\step
	add.w	#\bias,\x
	swap	\x
	clr.w	\x
	.if	!\is_fine
	asr.l	#4,\x
	.endif
	bra	.Lfollowed\@
	.subsection 0
	.endm

| Moves d2 to the end of the next band, and leaves its rows less one in d3. Clobbers d0.
	.macro	quad_band
	move.w	LEFT_END(sp),d0
	cmp.w	RIGHT_END(sp),d0
	ble.s	1f
	move.w	RIGHT_END(sp),d0
1:	cmp.w	BOTTOM(sp),d0
	ble.s	1f
	move.w	BOTTOM(sp),d0
1:	move.w	d0,d3
	sub.w	d2,d3
	move.w	d0,d2
	lsr.w	#4,d3
	subq.w	#1,d3
	.endm

| Follows both sides down the quad. \rows fills a band, and comes back to \name\()_filled.
	.macro	flat_walk name, rows, bytes=QUAD_BYTES, is_fine=0
.L\name\()_left:
	flat_edge left,d1,a2,LEFT_END,8-{margin},\is_fine
	cmp.w	RIGHT_END(sp),d2
	bne	.L\name\()_band
.L\name\()_right:
	flat_edge right,d4,a3,RIGHT_END,8+{margin},\is_fine
.L\name\()_band:
	quad_band
	\rows
.L\name\()_filled:
	cmp.w	BOTTOM(sp),d2
	bge.s	1f
	cmp.w	LEFT_END(sp),d2
	beq	.L\name\()_left
	bra	.L\name\()_right
1:	lea	\bytes(sp),sp
	rts
	.endm

	.macro	next_row
	add.l	a2,d1
	add.l	a3,d4
	lea	{width}(a0),a0
	.endm

| A span is a jump to so many byte moves before the end.
	.macro	narrow_rows
	bra	2f
	.rept	2*NARROW+2
	move.b	d5,(a1)+
	.endr
1:	next_row
	subq.w	#1,d3
	bcs.s	.Lnarrow_filled
2:	move.l	d1,d6
	swap	d6
	move.l	a0,a1
	add.w	d6,a1
	move.l	d4,d0
	swap	d0
	sub.w	d0,d6
	bpl.s	1b
	add.w	d6,d6
	jmp	1b(pc,d6.w)
	.endm

| A span is any odd first pixel, and then a jump into one of four runs of long moves.
	.macro	wide_rows
	bra.s	.Lwide_row
.Lwide_left_side:
	moveq	#0,d6
	bra.s	.Lwide_from
.Lwide_right_side:
	move.w	#{width},d0
	bra.s	.Lwide_to
.Lwide_empty:
	bra	.Lwide_rest0
.Lwide_row:
	move.l	d1,d6
	bmi.s	.Lwide_left_side
	swap	d6
.Lwide_from:
	move.l	d4,d0
	swap	d0
	cmp.w	#{width},d0
	bgt.s	.Lwide_right_side
.Lwide_to:
	sub.w	d6,d0
	ble.s	.Lwide_empty
	move.l	a0,a1
	add.w	d6,a1
	lsr.w	#1,d6
	bcc.s	1f
	move.b	d5,(a1)+
	subq.w	#1,d0
1:	add.w	d0,d0
	move.w	.Lwide_table(pc,d0.w),d0
	jmp	.Lwide_table(pc,d0.w)
.Lwide_table:
	.set	.Llongs,0
	.rept	{width}/4+1
	.irp	rest,0,1,2,3
	.word	.Lwide_rest\rest-2*.Llongs-.Lwide_table
	.endr
	.set	.Llongs,.Llongs+1
	.endr
	.irp	rest,3,2,1,0
	.rept	{width}/4
	move.l	d5,(a1)+
	.endr
.Lwide_rest\rest:
	.if	\rest & 2
	move.w	d5,(a1)+
	.endif
	.if	\rest & 1
	move.b	d7,(a1)
	.endif
	next_row
	exg	d5,d7
	dbra	d3,.Lwide_row
	.if	\rest
	bra	.Lwide_filled
	.endif
	.endr
	.endm

| reciprocal, for the height in d0, into the frame of its caller. Points a1 there.
	.section .text.tinpan_st_tall_inverse,"ax"
	.balign	2
tinpan_st_tall_inverse:
	move.l	d1,-(sp)
	moveq	#15,d1
	and.w	d0,d1
	lsr.w	#2,d0
	and.w	#0x1FFC,d0
	lea	{height_reciprocals},a1
	add.w	d0,a1
	move.l	(a1),d0
	sub.l	4(a1),d0
	move.l	d0,8+INVERSE(sp)
	moveq	#0,d0
	bra.s	2f
1:	add.l	8+INVERSE(sp),d0
2:	dbra	d1,1b
	asr.l	#4,d0
	neg.l	d0
	add.l	(a1),d0
	asr.l	#4,d0
	move.l	(sp)+,d1
	lea	4+INVERSE(sp),a1
	move.l	d0,(a1)
	rts

| void tinpan_st_fill(u8 *pixels, const Quad *, u32 ink), where the ink has an index in each of
| its two lowest nibbles.
	raster_routine fill
	movem.l	ARGUMENTS(sp),a0-a2
	move.w	a2,d0
	bsr.s	tinpan_st_fill_quad
	raster_return

.Lfill_nothing:
	lea	QUAD_BYTES(sp),sp
	rts

| The same for the pixels at a0, the quad at a1 and the ink in d0. Clobbers all but a4.
	.globl	tinpan_st_fill_quad
tinpan_st_fill_quad:
	add.w	d0,d0
	add.w	d0,d0
	lea	.Lfill_inks(pc),a2
	move.l	(a2,d0.w),d5
	quad_open .Lfill_nothing
	quad_first_row
	move.w	d2,RIGHT_END(sp)
	move.l	d5,d7
	ror.l	#8,d7
	cmp.w	d5,d7
	bne.s	.Lfill_dithered
| Its sides stay between its corners, if no height overflows.
	swap	d6
	sub.w	LOWEST(sp),d6
	cmp.w	#-2048,d6
	bls	.Lwide_left
	move.w	(a1),d1
	sub.w	#16*NARROW,d1
	cmp.w	#16*({width}-2*NARROW),d1
	bhi	.Lwide_left
	.irp	corner,4,8,12
	move.w	\corner(a1),d0
	sub.w	d1,d0
	cmp.w	#32*NARROW,d0
	bhi	.Lwide_left
	.endr
	bra.s	.Lnarrow_left
.Lfill_dithered:
	btst	#4,d2
	beq	.Lwide_left
	exg	d5,d7
	bra	.Lwide_left

	flat_walk narrow,narrow_rows
	flat_walk wide,wide_rows

| Four pixels of an even row, for each ink.
.Lfill_inks:
	.set	.Link,0
	.rept	256
	.rept	2
	.byte	(.Link>>4)<<{pixel_shift},(.Link&15)<<{pixel_shift}
	.endr
	.set	.Link,.Link+1
	.endr

| void tinpan_st_clear(u8 *end, u32 rows): zeroes 1 or more whole rows before `end`. 372 cycles each.
	raster_routine clear
	movem.l	ARGUMENTS(sp),d6/d7
	move.l	d6,a0
	subq.w	#1,d7
	.irp	zero,d0,d1,d2,d3,d4,d5,d6
	moveq	#0,\zero
	.endr
	move.l	d0,a1
1:
	.rept	{width}/32
	movem.l	d0-d6/a1,-(a0)
	.endr
	dbra	d7,1b
	raster_return

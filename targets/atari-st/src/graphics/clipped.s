| tinpan_st_fill_clipped: as tinpan_st_fill_facing, for a triangle that leaves the screen.
| About 2,400 cycles a triangle, 190 a row and 3 a pixel.
|
| An edge is three registers. The first has its column, plus a bias that keeps it positive, in the
| low half, and its part minus its height in the high half, so that it turns positive on a carry.
| The second is its step, and the third puts a carry right. The left edge is d0, a2 and a4, and the
| right one d1, a3 and a5.
	.equ	FILL_BIAS,0x800

| The stack frame. A corner is x << 16 | y.
	.equ	FILL_MIDDLE,0
	.equ	FILL_BOTTOM,2
	.equ	FILL_AREA,4		| positive if the long edge is on the left
	.equ	FILL_A,8
	.equ	FILL_B,12
	.equ	FILL_C,16
	.equ	FILL_BYTES,20

	.macro	fill_order upper, lower
	cmp.w	\lower,\upper
	ble.s	.Lordered\@
	exg	\upper,\lower
.Lordered\@:
	.endm

	.macro	fill_first_row corner, row
	move.w	\corner,\row
	addq.w	#7,\row
	asr.w	#4,\row
	.endm

	.macro	fill_limit keep_if, limit, value
	cmp.w	\limit,\value
	b\keep_if\().s .Lkept\@
	move.w	\limit,\value
.Lkept\@:
	.endm

	.macro	fill_swap_edges
	exg	d0,d1
	exg	a2,a3
	exg	a4,a5
	.endm

	.macro	fill_swap_if_long_is_left
	tst.l	FILL_AREA(sp)
	bmi.s	.Lright\@
	fill_swap_edges
.Lright\@:
	.endm

	.section .text.tinpan_st_fill,"ax"
	.balign	2
tinpan_st_fill_clipped:
	move.l	d2,a6
	move.l	d5,d1
	fill_order d3,d1
	fill_order d1,d4
	fill_order d3,d1
	fill_first_row d3,d7
	fill_limit ge,#0,d7
	fill_first_row d4,d2
	fill_limit le,#{height},d2
	cmp.w	d2,d7
	bge	.Lfill_return
	move.l	d4,-(sp)
	move.l	d1,-(sp)
	move.l	d3,-(sp)
	move.w	d4,d5
	sub.w	d3,d5
	move.w	d1,d6
	sub.w	d3,d6
	move.w	4(sp),d0
	sub.w	(sp),d0
	muls.w	d0,d5
	move.w	8(sp),d0
	sub.w	(sp),d0
	muls.w	d0,d6
	sub.l	d6,d5
	move.l	d5,-(sp)
	move.w	d2,-(sp)
	fill_first_row d1,d1
	fill_limit ge,d7,d1
	fill_limit le,d2,d1
	move.w	d1,-(sp)
	tst.l	d5
	beq	.Lfill_done

	move.l	a1,a0
	move.l	a6,d2
	move.w	d7,d0
	mulu.w	#{width},d0
	add.l	d0,a0
	lea	-FILL_BIAS(a0),a0
	bsr	.Lfill_edge
	fill_swap_edges
	lea	FILL_A(sp),a6
	cmp.w	FILL_MIDDLE(sp),d7
	beq	.Lfill_lower

| a6 points at the short edge's upper corner. Its rows run from d7 to the one in FILL_MIDDLE.
.Lfill_half:
	move.l	(a6)+,d3
	move.l	(a6),d4
	bsr	.Lfill_edge
	fill_swap_if_long_is_left
	not.w	d7
	add.w	FILL_MIDDLE(sp),d7
	move.w	#FILL_BIAS,d5
	move.w	#FILL_BIAS+{width},d6
.Lfill_row:
	move.w	d0,d3
	move.w	d1,d4
	cmp.w	d5,d3
	blt.s	.Lfill_past_left
1:	cmp.w	d6,d4
	bgt.s	.Lfill_past_right
2:	sub.w	d3,d4
	ble.s	.Lfill_next
	lea	(a0,d3.w),a1
	lsr.b	#1,d3
	bcc.s	3f
	move.b	d2,(a1)+
	subq.w	#1,d4
3:	lsr.w	#1,d4
	bcc.s	4f
	move.w	d4,d3
	add.w	d3,d3
	move.b	d2,(a1,d3.w)
4:	bclr	#0,d4
	beq.s	5f
	move.w	d2,(a1)+
5:	neg.w	d4
	jmp	.Lfill_next(pc,d4.w)
.Lfill_past_left:
	move.w	d5,d3
	bra.s	1b
.Lfill_past_right:
	move.w	d6,d4
	bra.s	2b
	.rept	{width}/4
	move.l	d2,(a1)+
	.endr
.Lfill_next:
	lea	{width}(a0),a0
	add.l	a2,d0
	bmi.s	6f
	add.l	a4,d0
6:	add.l	a3,d1
	bmi.s	7f
	add.l	a5,d1
7:	dbra	d7,.Lfill_row
	fill_swap_if_long_is_left

.Lfill_lower:
	move.w	FILL_MIDDLE(sp),d7
	move.w	FILL_BOTTOM(sp),d3
	move.w	d3,FILL_MIDDLE(sp)	| so that the next turn finds nothing left
	lea	FILL_B(sp),a6
	cmp.w	d3,d7
	bne	.Lfill_half
.Lfill_done:
	lea	FILL_BYTES(sp),sp
.Lfill_return:
	rts

| The edge from the corner d3 to d4, at row d7, into d0, a2 and a4. Clobbers d3-d6.
.Lfill_edge:
	moveq	#0,d6
	move.w	d4,d6
	sub.w	d3,d6			| its height
	move.w	d7,d5
	lsl.w	#4,d5
	addq.w	#8,d5
	sub.w	d3,d5
	swap	d3
	swap	d4
	sub.w	d3,d4			| how far it goes across
	move.w	d4,d0
	muls.w	d5,d0
	subq.w	#8,d3
	moveq	#15,d5
	and.w	d3,d5
	mulu.w	d6,d5
	add.l	d5,d0
	subq.l	#1,d0
	asr.l	#4,d0
	add.l	d6,d0
	divs.w	d6,d0
	ext.l	d4
	divs.w	d6,d4
	swap	d6
	neg.l	d6
	addq.l	#1,d6
	move.l	d6,a4
	asr.w	#4,d3			| a negative remainder is already less a height
	add.w	#FILL_BIAS-1,d3
	add.w	d3,d0
	tst.l	d0
	bmi.s	1f
	add.l	d6,d0
1:	move.w	d4,a2
	clr.w	d4
	add.l	d4,a2
	tst.l	d4
	bpl.s	2f
	sub.l	d6,a2
2:	rts

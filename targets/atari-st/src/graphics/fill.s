| Triangle::fill for one colour, on a picture of a byte to a pixel. A corner is x << 16 | y.
| On the screen, about 1,400 cycles a triangle, 96 a row and 8 a pixel; in a span of more than 26,
| 230 a row and 3 a pixel.
|
| An edge has the address of its column, a step to the next row's, and a slack. Each row takes a
| part from the slack, and if that borrows, adds the height and moves one column on.
|	     address  step  part  height  slack
| left	     a0       a2    a3    a4      d0
| right	     d1       d3    a5    a6      d4
	.equ	SPAN_BYTEWISE,26

| The stack frame.
	.equ	TRIANGLE_A,0
	.equ	TRIANGLE_B,4
	.equ	TRIANGLE_C,8
	.equ	TRIANGLE_ROW,12		| the address of a half's first row
	.equ	TRIANGLE_UPPER_ROWS,16
	.equ	TRIANGLE_LOWER_ROWS,18
	.equ	TRIANGLE_BYTES,20

| Prepares the edge between two corners of the frame, at its first row. Leaves its column in d5,
| and clobbers d6 and d7. Most edges are steep, so subtraction beats division.
	.macro	edge_start upper, lower, step, part, height, slack
	move.w	\upper(sp),d5
	move.w	\lower+2(sp),\height
	move.w	\upper+2(sp),\slack
	sub.w	\slack,\height
	moveq	#8,d6
	sub.w	\slack,d6
	and.w	#15,d6			| subpixels down to the row's centres
	move.w	\lower(sp),d7
	sub.w	d5,d7
	bpl.s	.Lrightwards\@
	.irp	quotient,-1,-2,-3
	sub.w	d6,d5
	move.w	#{width}+\quotient,\step
	add.w	\height,d7
	bpl.s	.Lreduced\@
	.endr
.Ldivide\@:
	move.w	\height,\slack
	ext.l	d7
	divs.w	\slack,d7
	move.w	d7,\slack
	swap	d7
	tst.w	d7
	bpl.s	.Lfloored\@
	add.w	\height,d7
	subq.w	#1,\slack
.Lfloored\@:
	add.w	\slack,\step
	muls.w	d6,\slack
	add.w	\slack,d5
	bra.s	.Lreduced\@
.Lrightwards\@:
	.irp	quotient,0,1,2
	move.w	#{width}+\quotient,\step
	cmp.w	\height,d7
	bcs.s	.Lreduced\@
	sub.w	\height,d7
	add.w	d6,d5
	.endr
	addq.w	#1,\step
	bra.s	.Ldivide\@
.Lreduced\@:
	move.w	d7,\part
	mulu.w	d6,d7
	subq.w	#8,d5
	moveq	#15,d6
	add.w	d6,d7
	and.w	d5,d6
	move.w	\height,\slack
	mulu.w	d6,\slack
	add.w	d7,\slack
	lsr.w	#4,\slack		| how far past a column, over the height: less than two
	asr.w	#4,d5
	neg.w	\slack
	beq.s	.Lstarted\@
	addq.w	#1,d5
	add.w	\height,\slack
	bpl.s	.Lstarted\@
	addq.w	#1,d5
	add.w	\height,\slack
.Lstarted\@:
	.endm

	.macro	edge_left upper, lower
	edge_start \upper,\lower,a2,a3,a4,d0
	move.l	TRIANGLE_ROW(sp),a0
	add.w	d5,a0
	.endm

	.macro	edge_right upper, lower
	edge_start \upper,\lower,d3,a5,a6,d4
	move.w	TRIANGLE_ROW+2(sp),d1
	add.w	d5,d1
	.endm

	.macro	triangle_row corner, row
	move.w	\corner,\row
	addq.w	#7,\row
	lsr.w	#4,\row
	.endm

| The triangle of the corners \a, \b and \c from the top, with its long edge on the side \long.
	.macro	triangle_sorted a, b, c, long
	move.l	\c,-(sp)
	move.l	\b,-(sp)
	move.l	\a,-(sp)
	triangle_row \a,d0
	triangle_row \b,d1
	triangle_row \c,d7
	bra	.Ltriangle_long_\long
	.endm

	.macro	triangle_halves long, short
.Ltriangle_long_\long:
	cmp.w	d0,d7
	beq	.Ltriangle_done
	sub.w	d1,d7
	sub.w	d0,d1
	move.w	d1,TRIANGLE_UPPER_ROWS(sp)
	move.w	d7,TRIANGLE_LOWER_ROWS(sp)
	move.w	#{width},d7
	mulu.w	d7,d0
	add.l	a1,d0
	move.l	d0,TRIANGLE_ROW(sp)
	edge_\long TRIANGLE_A,TRIANGLE_C
	tst.w	TRIANGLE_UPPER_ROWS(sp)
	beq	.Llower\@
	edge_\short TRIANGLE_A,TRIANGLE_B
	move.w	TRIANGLE_UPPER_ROWS(sp),d7
	bsr	.Lspans
	tst.w	TRIANGLE_LOWER_ROWS(sp)
	beq	.Ltriangle_done
	move.w	#{width},d7
	mulu.w	TRIANGLE_UPPER_ROWS(sp),d7
	add.l	d7,TRIANGLE_ROW(sp)
.Llower\@:
	edge_\short TRIANGLE_B,TRIANGLE_C
	move.w	TRIANGLE_LOWER_ROWS(sp),d7
	lea	TRIANGLE_BYTES(sp),sp
	bra	.Lspans
	.endm

	.section .text.tinpan_st_fill,"ax"
	.balign	2

| void tinpan_st_fill(const Triangle *anticlockwise, u8 *pixels, u32 ink). Follows the C convention.
	.globl	tinpan_st_fill
tinpan_st_fill:
	movem.l	d2-d7/a2-a6,-(sp)
	movem.l	48(sp),a0/a1
	move.l	56(sp),d2
	move.l	(a0),d3
	move.l	{corner}(a0),d4
	move.l	2*{corner}(a0),d5
	bsr.s	tinpan_st_fill_facing
	movem.l	(sp)+,d2-d7/a2-a6
	rts

.Ltriangle_clipped:
	bra	tinpan_st_fill_clipped

| The corners d3, d4 and d5, anticlockwise, in the ink d2 on the picture at a1. Clobbers all.
tinpan_st_fill_facing:
	move.l	#16*{width}*0x10000+16*{height},d0
	.irp	corner,d3,d4,d5
	cmp.l	d0,\corner
	bhi.s	.Ltriangle_clipped
	cmp.w	d0,\corner
	bhi.s	.Ltriangle_clipped
	.endr
	lea	TRIANGLE_ROW-TRIANGLE_BYTES(sp),sp
	cmp.w	d4,d3
	bgt.s	2f
	cmp.w	d5,d4
	bgt.s	1f
	triangle_sorted d3,d4,d5,right
1:	cmp.w	d5,d3
	bgt.s	3f
	triangle_sorted d3,d5,d4,left
2:	cmp.w	d5,d3
	bgt.s	4f
	triangle_sorted d4,d3,d5,left
3:	triangle_sorted d5,d3,d4,right
4:	cmp.w	d5,d4
	bgt.s	5f
	triangle_sorted d4,d5,d3,right
5:	triangle_sorted d5,d4,d3,left

	triangle_halves left,right
.Ltriangle_done:
	lea	TRIANGLE_BYTES(sp),sp
	rts
	triangle_halves right,left

| A span is a jump to so many instructions before .Lspan_end. Those for long ones lead on to
| .Lspan_long, by way of each other where it is out of reach.
	.set	.Llength,{width}
	.rept	{width}-SPAN_BYTEWISE
	.if	.Llength > 100
	bra.s	.+2*60
	.elseif	.Llength > 41
	bra.s	.+2*(.Llength-40)
	.else
	bra.s	.Lspan_long
	.endif
	.set	.Llength,.Llength-1
	.endr
	.rept	SPAN_BYTEWISE
	move.b	d2,(a1)+
	.endr
.Lspan_end:
	add.w	a2,a0
	sub.w	a3,d0
	bcc.s	1f
	add.w	a4,d0
	addq.w	#1,a0
1:	add.w	d3,d1
	sub.w	a5,d4
	bcc.s	.Lspans
	add.w	a6,d4
	addq.w	#1,d1
| Fills d7 rows between the edges. Clobbers a1, d5 and d6.
.Lspans:
	dbra	d7,2f
	rts
2:	move.l	a0,a1
	move.w	a0,d5
	sub.w	d1,d5
	add.w	d5,d5
	jmp	.Lspan_end(pc,d5.w)

| Three bytes at the left and one at the right, then long words back from the last even address.
.Lspan_long:
	.rept	3
	move.b	d2,(a1)+
	.endr
	asr.w	#1,d5
	move.l	a0,a1
	sub.w	d5,a1
	move.b	d2,-1(a1)
	move.l	a1,d6
	and.w	#-2,d6
	move.l	d6,a1
	moveq	#3,d5
	add.w	a0,d5
	sub.w	d6,d5
	asr.w	#1,d5
	and.w	#-2,d5
	jmp	3f(pc,d5.w)
	.rept	{width}/4
	move.l	d2,-(a1)
	.endr
3:	bra	.Lspan_end

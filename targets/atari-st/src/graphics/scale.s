| void tinpan_st_scale(const Job *): Blit::draw_scaled on a picture of a byte to a pixel, for an image
| of up to 31 colours. Follows the C convention. A pixel takes 62 cycles, or 54 if it is transparent,
| and a row 130.
|
| d0 and d1 are the whole part and the fraction of the image's column, and d4 and d3 those of its step.
	.section .text.tinpan_st_scale,"ax"
	.balign	2
	.globl	tinpan_st_scale
tinpan_st_scale:
	move.l	4(sp),a0
	movem.l	d2-d7/a2-a4,-(sp)
	move.l	a0,a4
	movem.l	(a4),a1-a3		| the first pixel, the inks and the image
	movem.w	{across}(a4),d3-d4
	exg	d3,d4
	move.l	{row}(a4),d6
	move.w	{rows}(a4),d7
1:	move.l	d6,d0
	swap	d0
	mulu.w	{stride}(a4),d0
	lea	(a3,d0.l),a0
	movem.w	{column}(a4),d0-d1
	move.w	{columns}(a4),d5
2:	moveq	#31,d2
	and.b	(a0,d0.w),d2
	beq.s	4f
	move.b	(a2,d2.w),(a1)+
	add.w	d3,d1
	addx.w	d4,d0
	dbra	d5,2b
3:	add.w	{gap}(a4),a1
	add.l	{down}(a4),d6
	dbra	d7,1b
	movem.l	(sp)+,d2-d7/a2-a4
	rts
4:	addq.w	#1,a1
	add.w	d3,d1
	addx.w	d4,d0
	dbra	d5,2b
	bra.s	3b

| u32 tinpan_st_mix_side(const Lane *, const Lane *end, const PairTables *, i8 *out, u32 blocks,
| u32 side): mixes any lanes on one side as `Side` says, in a pass for the pair and one for each
| further lane. It advances none, and leaves out those that have no routine.
| Gives the left's command for its cut, and sets the top bit if it left a lane out.
| Keeps d2-d7, a2-a6 and USP. About 2,000 cycles, and the blocks.

	.equ	SIDE_GAIN,0		| where in a lane
	.equ	SIDE_LOUDER,2		| the gain that is the chip's, or 0
	.equ	SIDE_SCALE,4		| its reciprocal, or else the sum that fills the 8 bits
	.equ	SIDE_RESULT,6
	.equ	SIDE_PAIR,10
	.equ	SIDE_LANE,18
	.equ	SIDE_LOCALS,22
	.equ	SIDE_LANES,SIDE_LOCALS+48+4
	.equ	SIDE_TABLES,SIDE_LANES+8
	.equ	SIDE_OUT,SIDE_LANES+12
	.equ	SIDE_BLOCKS,SIDE_LANES+18
	.equ	SIDE_NUMBER,SIDE_LANES+22

	.section .text.tinpan_st_pairs,"ax"
	.globl	tinpan_st_mix_side

| Gives in d3 the table of lane a0. d5 to d7 are the frame's first three words.
.Ltable:
	moveq	#0,d3
	move.w	(a0,d5.w),d3
	andi.w	#SEVEN_BIT_GAIN-1,d3
	beq.s	2f
	tst.w	d6
	beq.s	3f
	cmp.w	d6,d3
	beq.s	1f
	mulu.w	d7,d3
	addi.l	#1<<(RECIPROCAL_BITS-1),d3
	moveq	#RECIPROCAL_BITS,d0
	lsr.l	d0,d3
	cmpi.w	#WHOLE,d3
	bls.s	2f
1:	move.w	#WHOLE,d3
2:	rts
3:	mulu.w	#127,d3
	divu.w	d7,d3
	ext.l	d3
	rts

| The same for a lane of the pair, with its cursor in a1 and in d4 how ill it suits the direct
| voice: 0 if it needs no table, 1 if it is silence, and more for each frame that would be scaled.
.Lpaired:
	moveq	#0,d3
	movea.l	TABLES_VOLUMES(a2),a1
	tst.w	LANE_FLAGS(a0)
	bne.s	1f				| it has just ended, but its partner keeps step with it
	bsr.s	.Ltable
	movea.l	LANE_CURSOR(a0),a1
	moveq	#0,d4
	cmpi.w	#WHOLE,d3
	beq.s	2f
1:	move.l	LANE_STEP(a0),d4
	addq.l	#2,d4
	lea	TABLES_SILENT_LANE(a2),a6
	cmpa.l	a6,a0
	bne.s	2f
	moveq	#1,d4
2:	rts

tinpan_st_mix_side:
	move.l	usp,a1
	movem.l	d2-d7/a1-a6,-(sp)
	lea	-SIDE_LOCALS(sp),sp
	movem.l	SIDE_LANES(sp),a0-a2
	move.w	SIDE_NUMBER(sp),d5
	add.w	d5,d5
	addq.w	#LANE_GAINS,d5
	lea	TABLES_SILENT_LANE(a2),a3
	movea.l	a3,a4
	movea.l	a3,a5
	moveq	#0,d2				| the lanes that count,
	moveq	#0,d7				| the sum of their gains,
	moveq	#0,d6				| the loudest,
	moveq	#-1,d4				| and the marks that all have
.Lscan:
	move.w	(a0,d5.w),d0
	beq.s	.Lscanned
	move.w	LANE_FLAGS(a0),d1
	cmpi.w	#SIXTEEN_BIT,d1
	bls.s	1f
	moveq	#ENDED,d3
	and.w	d1,d3
	beq.s	.Lscanned
1:	addq.w	#1,d2
	and.w	d0,d4
	move.w	d0,d3
	bpl.s	2f
	andi.w	#SEVEN_BIT_GAIN-1,d0
	moveq	#1,d3
	add.w	d0,d3
	lsr.w	#1,d3
2:	add.w	d3,d7
	cmp.w	d0,d6
	bcc.s	3f
	move.w	d0,d6
3:	cmpa.l	a5,a4
	bne.s	.Lscanned
	andi.w	#SIXTEEN_BIT,d1
	bne.s	.Lscanned
	move.l	LANE_STEP(a0),d0
	cmp.l	TABLES_PAIR_STEP(a2),d0
	bcc.s	.Lscanned
	movea.l	a3,a4
	movea.l	a0,a3
.Lscanned:
	lea	LANE_BYTES(a0),a0
	cmpa.l	a1,a0
	bne.s	.Lscan

	moveq	#0,d0
	subq.w	#2,d2
	bgt.s	.Lby_sum
	tst.w	d4
	bpl.s	.Lby_sum
	tst.w	d6
	beq.s	1f				| silence, for which the table has the deepest cut
	cmpi.w	#LEAST_LOUDER,d6
	bcs.s	.Lby_sum
1:	move.w	d6,d1
	lsl.w	#2,d1
	lea	TABLES_LOUDER(a2,d1.w),a0
	move.w	(a0)+,d0
	move.w	(a0),d7
	bra.s	.Lplanned
.Lby_sum:
	cmp.w	d6,d7
	bcc.s	1f
	move.w	d6,d7
1:	moveq	#0,d6
	move.w	#OPEN_LEFT+1,d0
	lea	TABLES_FULL+2(a2),a0
2:	subq.w	#1,d0
	cmp.w	(a0)+,d7
	bls.s	2b
	cmp.w	-4(a0),d7
	bcc.s	.Lplanned
	move.w	-4(a0),d7
.Lplanned:
	movem.w	d5-d7,SIDE_GAIN(sp)
	movem.l	d0/a3-a4,SIDE_RESULT(sp)

| The direct voice is to be lane a3, with d1, d2 and a5; the scaled one a4, with d3, d4 and a1.
	movea.l	a3,a0
	bsr	.Lpaired
	move.l	d3,d1
	move.l	d4,d2
	movea.l	a1,a5
	movea.l	a4,a0
	bsr	.Lpaired
	cmp.l	d2,d4
	bcc.s	1f
	exg	a3,a4
	exg	d1,d3
	exg	d2,d4
	exg	a5,a1
1:	move.w	TABLES_BLOCK_BITS(a2),d0
	move.l	LANE_STEP(a3),d5
	move.l	LANE_STEP(a4),d7
	lsl.l	d0,d5
	lsl.l	d0,d7
	subq.l	#2,d2
	bcs	.Ldirect

| Takes all that the direct voice will read through its table, at 25 cycles a frame.
	move.w	d5,d0
	mulu.w	SIDE_BLOCKS(sp),d0
	moveq	#0,d2
	move.w	(a3),d2
	add.l	d2,d0
	swap	d0
	move.l	d5,d2
	swap	d2
	mulu.w	SIDE_BLOCKS(sp),d2
	add.w	d2,d0
	addq.w	#1,d0
	lsl.w	#8,d1
	add.l	TABLES_VOLUMES(a2),d1
	lea	TABLES_SCALED(a2),a0
	moveq	#15,d2
	and.w	d0,d2
	lsr.w	#4,d0
	mulu.w	#6,d2
	neg.w	d2
	jmp	2f(pc,d2.w)
1:	.rept	16
	move.b	(a5)+,d1
	movea.l	d1,a6
	move.b	(a6),(a0)+
	.endr
2:	dbra	d0,1b
	lea	TABLES_SCALED(a2),a5

.Ldirect:
	movea.l	a5,a0
	move.l	d5,d0
	move.l	d7,d1
	swap	d0
	swap	d1
	lsl.w	#ROW_BITS,d0
	add.w	d1,d0
	lsl.w	#2,d0
	move.w	(a3),d4
	move.w	(a4),d6
	lsl.w	#8,d3
	add.l	TABLES_VOLUMES(a2),d3
	adda.w	d0,a2
	movem.l	TABLES_PAIRS(a2),a3-a4
	movem.l	TABLES_PAIRS+(4<<ROW_BITS)(a2),a5-a6
	move.l	SIDE_LANES(sp),SIDE_LANE(sp)
.Lpass:
	movea.l	SIDE_OUT(sp),a2
	move.l	a2,usp
	move.w	SIDE_BLOCKS(sp),d2
	bsr	.Lrun_blocks

	movem.w	SIDE_GAIN(sp),d5-d7
	movem.l	SIDE_PAIR(sp),a3-a5
	movem.l	SIDE_LANES+4(sp),a1-a2
.Lfurther:
	cmpa.l	a1,a5
	beq.s	.Lside_done
	movea.l	a5,a0
	lea	LANE_BYTES(a5),a5
	tst.w	(a0,d5.w)
	beq.s	.Lfurther
	cmpa.l	a3,a0
	beq.s	.Lfurther
	cmpa.l	a4,a0
	beq.s	.Lfurther
	cmpi.w	#SIXTEEN_BIT,LANE_FLAGS(a0)
	bhi.s	.Lfurther
	beq.s	.Lleft_out
	move.w	TABLES_BLOCK_BITS(a2),d0
	move.l	LANE_STEP(a0),d1
	lsl.l	d0,d1
	move.l	d1,d2
	swap	d2
	cmpi.w	#ADD_READS,d2
	bcc.s	.Lleft_out
	bsr	.Ltable
	lsl.w	#8,d3
	beq.s	.Lfurther
	move.l	a5,SIDE_LANE(sp)
	add.l	TABLES_VOLUMES(a2),d3
	lsl.w	#2,d2
	adda.w	d2,a2
	movem.l	TABLES_ADDS(a2),a3-a4
	move.l	d1,d7
	move.w	(a0),d6
	movea.l	LANE_CURSOR(a0),a1
	moveq	#0,d5
	moveq	#-128,d0
	bra	.Lpass
.Lleft_out:
	bset	#7,SIDE_RESULT(sp)
	bra.s	.Lfurther

.Lside_done:
	move.l	SIDE_RESULT(sp),d0
	lea	SIDE_LOCALS(sp),sp
	movem.l	(sp)+,d2-d7/a1-a6
	move.l	a1,usp
	rts

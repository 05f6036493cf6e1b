| The short way for four lanes of seven bits that are panned left, right, right, left. It mixes and
| advances each side that it can, as `Side` says, and sets its command in the segment.
| In the outcome, bits 0 and 1 are the sides that it left alone; the next byte counts lanes that ended.

| The frame of `tinpan_st_mix_sides`.
	.equ	AMIGA_RESULT,0
	.equ	AMIGA_BLOCKS,2
	.equ	AMIGA_WRAPPED,4
	.equ	AMIGA_LANES,6
	.equ	AMIGA_OUT,10
	.equ	AMIGA_TABLES,14
	.equ	AMIGA_RUN,18
	.equ	AMIGA_USP,22

| Leaves the side alone, or takes the gain of a lane that does not move as 0.
	.macro	st_unusual side, gain, lane
	cmpi.w	#IDLE,LANE_FLAGS(\lane)
	beq.s	1f
	cmpi.w	#PAUSED,LANE_FLAGS(\lane)
	bne	.Lrefuse\side
1:	moveq	#0,\gain
	.endm

| Writes a position back to `lane` and takes its loop.
	.macro	st_put_back lane, fraction, pointer, result
	move.w	\fraction,(\lane)
	cmpa.l	LANE_END(\lane),\pointer
	bcs.s	2f
	move.l	LANE_REWIND(\lane),d0
	bne.s	1f
	addq.b	#1,\result
1:	suba.l	d0,\pointer
2:	move.l	\pointer,LANE_CURSOR(\lane)
	.endm

| Advances the lane in `lane`, which is not heard, and puts the silent one in its place.
	.macro	st_unheard lane
	tst.w	LANE_FLAGS(\lane)
	bne.s	3f
	move.l	LANE_STEP(\lane),d4
	lsl.l	d2,d4
	move.w	d4,d6
	swap	d4
	mulu.w	AMIGA_BLOCKS(sp),d4
	mulu.w	AMIGA_BLOCKS(sp),d6
	movea.l	LANE_CURSOR(\lane),a3
	adda.w	d4,a3
	moveq	#0,d4
	move.w	(\lane),d4
	add.l	d4,d6
	swap	d6
	adda.w	d6,a3
	swap	d6
	st_put_back \lane,d6,a3,AMIGA_RESULT(sp)
3:	lea	TABLES_SILENT_LANE(a2),\lane
	.endm

| a0 and a1 come as the side's two lanes, and a2 as the tables.
	.macro	st_amiga_side side
	move.w	LANE_GAINS+2*\side(a0),d1
	move.w	LANE_GAINS+2*\side(a1),d3
	move.w	LANE_FLAGS(a0),d0
	or.w	LANE_FLAGS(a1),d0
	bne	.Lflags\side
.Lsort\side:
	cmp.w	d3,d1
	bcc.s	1f
	exg	d1,d3
	exg	a0,a1
1:	move.w	TABLES_BLOCK_BITS(a2),d2
	move.l	LANE_STEP(a0),d5
	move.l	LANE_STEP(a1),d7
	lsl.l	d2,d5
	lsl.l	d2,d7
	move.l	d5,d4
	move.l	d7,d6
	swap	d4
	swap	d6
	moveq	#PAIR_READS,d0
	cmp.w	d0,d4
	bcc	.Lrefuse\side
	cmp.w	d0,d6
	bcc	.Lrefuse\side
	cmpi.w	#SEVEN_BIT_GAIN+LEAST_LOUDER,d3
	bcs	.Lquiet\side

| d1 and d3 are the gains, and d4 and d6 the whole reads in a block.
.Lmix\side:
	movem.l	a0-a1,-(sp)
	move.w	d1,d0
	add.w	d0,d0				| this also drops the mark
	add.w	d0,d0
	lea	TABLES_LOUDER(a2,d0.w),a3
	movea.l	8+AMIGA_RUN(sp),a4
	.if	\side
	move.w	(a3)+,d0
	subi.w	#LEFT_LESS_RIGHT,d0
	move.w	d0,2(a4)
	.else
	move.w	(a3)+,(a4)
	.endif
	cmp.w	d1,d3
	beq	.Lwhole\side
	add.w	d3,d3
	mulu.w	(a3),d3
	lsr.l	#RECIPROCAL_BITS+1-8,d3
	addi.w	#0x80,d3
	bmi	.Lwhole\side
.Lscaled\side:
	add.l	TABLES_VOLUMES(a2),d3
	lsl.w	#ROW_BITS,d4
	add.w	d6,d4
	add.w	d4,d4
	add.w	d4,d4
	lea	TABLES_PAIRS(a2),a2
	adda.w	d4,a2
	move.w	(a0),d4
	move.w	(a1),d6
	movea.l	LANE_CURSOR(a0),a0
	movea.l	LANE_CURSOR(a1),a1
	move.w	8+AMIGA_BLOCKS(sp),d2
	move.w	8+AMIGA_WRAPPED(sp),d0
	bne	.Lwrap\side
	tst.w	d5
	bmi	.Lbackwards\side
	movem.l	(a2),a3-a4
	movem.l	4<<ROW_BITS(a2),a5-a6
	bsr	.Lrun_blocks
	sub.w	d5,d4
.Lmixed\side:
	movea.l	(sp)+,a3
	movea.l	(sp)+,a4
	st_put_back a3,d4,a0,AMIGA_RESULT(sp)
	st_put_back a4,d6,a1,AMIGA_RESULT(sp)
.Ldone\side:
	.endm

	.macro	st_amiga_rare side
| No carry is the quicker way between blocks, so where most would carry, the fraction runs backwards.
.Lbackwards\side:
	movem.l	(a2),a5-a6
	movem.l	4<<ROW_BITS(a2),a3-a4
	neg.w	d5
	not.w	d4
	bsr	.Lrun_blocks
	sub.w	d5,d4
	not.w	d4
	bra	.Lmixed\side

| The last d0 blocks go to the ring's start.
.Lwrap\side:
	sub.w	d0,d2
	movem.l	(a2),a3-a4
	movem.l	4<<ROW_BITS(a2),a5-a6
	bsr	.Lrun_blocks
	sub.w	d5,d4
	movea.l	8+AMIGA_TABLES(sp),a2
	move.l	TABLES_RING_BYTES(a2),d0
	move.l	usp,a2
	suba.l	d0,a2
	move.l	a2,usp
	move.w	8+AMIGA_WRAPPED(sp),d2
	bsr	.Lrun_blocks
	sub.w	d5,d4
	bra	.Lmixed\side

.Lwhole\side:
	move.l	#WHOLE<<8,d3
	bra	.Lscaled\side

.Lflags\side:
	tst.w	LANE_FLAGS(a0)
	beq.s	2f
	st_unusual \side,d1,a0
2:	tst.w	LANE_FLAGS(a1)
	beq	.Lsort\side
	st_unusual \side,d3,a1
	bra	.Lsort\side

| The quieter lane is very quiet, silent or not of seven bits.
.Lquiet\side:
	tst.w	d1
	beq.s	.Lsilent\side
	cmpi.w	#SEVEN_BIT_GAIN+LEAST_LOUDER,d1
	bcs.s	.Lrefuse\side
	tst.w	d3
	bmi	.Lmix\side
	beq.s	.Lalone\side
.Lrefuse\side:
	ori.w	#1<<\side,AMIGA_RESULT(sp)
	bra	.Ldone\side
.Lsilent\side:
	st_unheard a0
	moveq	#0,d5
	moveq	#1,d1				| the deepest cut, and not the other's gain
.Lalone\side:
	st_unheard a1
	move.l	d5,d4
	swap	d4
	moveq	#0,d6
	moveq	#0,d7
	bra	.Lmix\side
	.endm

	.section .text.tinpan_st_pairs,"ax"
	.globl	tinpan_st_mix_amiga, tinpan_st_mix_sides

| u32 tinpan_st_mix_amiga(Lane lanes[4], i8 *out, const PairTables *, Segment *, u32 blocks, u32 wrapped):
| the outcome, for lanes that are panned in any way. Keeps d2-d7 and a2-a6.
tinpan_st_mix_amiga:
	movea.l	4(sp),a0
	move.w	LANE_GAINS+2(a0),d0
	or.w	LANE_BYTES+LANE_GAINS(a0),d0
	or.w	2*LANE_BYTES+LANE_GAINS(a0),d0
	or.w	3*LANE_BYTES+LANE_GAINS+2(a0),d0
	beq.s	1f
	moveq	#3,d0
	rts
1:	movem.l	d2-d7/a2-a6,-(sp)
	movem.l	44+8(sp),a1-a3
	move.w	44+22(sp),d1
	move.w	44+26(sp),d2
	bsr	tinpan_st_mix_sides
	movem.l	(sp)+,d2-d7/a2-a6
	ext.l	d0
	rts

	st_amiga_rare 0

| Takes a0 the lanes, a1 the output, a2 the tables, a3 the segment, d1 the blocks, and d2 how many of
| those wrap to the ring's start. Gives the outcome in d0.w, with its flags. Keeps only USP.
| About 850 cycles a side, and the blocks.
tinpan_st_mix_sides:
	move.l	usp,a4
	movem.l	a0-a4,-(sp)
	moveq	#0,d0
	movem.w	d0-d2,-(sp)
	move.l	a1,usp
	lea	3*LANE_BYTES(a0),a1
	st_amiga_side 0
	movem.l	AMIGA_LANES(sp),a0-a2
	addq.l	#1,a1
	move.l	a1,usp
	lea	2*LANE_BYTES(a0),a1
	lea	LANE_BYTES(a0),a0
	st_amiga_side 1
	move.w	(sp),d0
	lea	AMIGA_USP(sp),sp
	movea.l	(sp)+,a1
	move.l	a1,usp
	rts

	st_amiga_rare 1

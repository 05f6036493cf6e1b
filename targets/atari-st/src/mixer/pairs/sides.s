| u32 tinpan_st_mix_pairs(u32 blocks, Lane *end, Lane *lanes, Stereo *out, PairTables *): finds each
| side's pair, mixes it as `Side` says, and advances every lane. It copies the other audible lanes to
| the tables' list, for the bus. Gives the bits of an outcome, and keeps d2-d7, a2-a6 and USP.
| It takes about 2,600 cycles for four lanes, and the blocks.
|
| The tables open with a silent lane, so a2 also stands for a pair's missing lane.

	.equ	PAIRS_LANES,52+8
	.equ	PAIRS_OUT,52+12
	.equ	PAIRS_TABLES,52+16

| Writes a position back to `lane` and takes its loop.
	.macro	st_put_back lane, fraction, pointer
	move.w	\fraction,(\lane)
	cmp.l	LANE_END(\lane),\pointer
	bcs.s	2f
	move.l	LANE_REWIND(\lane),d0
	bne.s	1f
	ori.w	#HAS_ENDED,TABLES_OUTCOME(a2)
1:	sub.l	d0,\pointer
2:	move.l	\pointer,LANE_CURSOR(\lane)
	.endm

| From twice a lane's level to its table's address, with twice the cut in d0.
	.macro	st_table side, lane, level
	mulu.w	TABLES_RECIPROCALS(a2,d0.w),\level
	addi.l	#1<<RECIPROCAL_BITS,\level
	lsr.l	#RECIPROCAL_BITS+1-8,\level
	move.w	#WHOLE<<8,d2
	tst.w	LANE_GAINS+2*\side(\lane)
	bmi.s	1f
	lsr.w	#1,\level
	move.w	#(WHOLE/2-1)<<8,d2
1:	cmp.w	d2,\level
	bls.s	2f
	move.w	d2,\level
2:	add.l	TABLES_VOLUMES(a2),\level
	.endm

| Mixes lanes a0 and a1 to USP. `pushed` is the bytes on the stack since the registers.
	.macro	st_pair_side side, pushed
	move.w	LANE_GAINS+2*\side(a0),d1
	move.w	LANE_GAINS+2*\side(a1),d3
	add.w	d1,d1				| the carry is the mark of seven bits
	bcs.s	1f
	add.w	d1,d1
1:	add.w	d3,d3
	bcs.s	2f
	add.w	d3,d3
2:	cmp.w	d3,d1
	bcc.s	3f
	exg	d1,d3
	exg	a0,a1
3:	move.w	TABLES_CUTS+2*\side(a2),d2
	add.w	TABLES_FALL(a2),d2
	move.w	TABLES_NEAREST(a2,d1.w),d0
	cmp.w	d0,d2
	bcs	.Llimited\side
	cmpi.w	#DEEPEST,d0
	bhi	.Lscale_both\side
	tst.w	LANE_GAINS+2*\side(a0)
	bpl	.Lscale_both\side
	move.w	d0,TABLES_CUTS+2*\side(a2)
	add.w	d0,d0
	st_table \side,a1,d3
.Lin_place\side:
	movea.l	LANE_CURSOR(a0),a5

| Lane a0 is the direct voice, whose frames are at a5. Lane a1 is the scaled one, with table d3.
.Lrun\side:
	movem.l	a0-a1/a5,-(sp)
	move.w	TABLES_BLOCK_BITS(a2),d2
	move.l	LANE_STEP(a0),d5
	move.l	LANE_STEP(a1),d7
	lsl.l	d2,d5
	lsl.l	d2,d7
	move.l	d5,d4
	move.l	d7,d6
	swap	d4
	swap	d6
	lsl.w	#ROW_BITS,d4
	add.w	d6,d4
	add.w	d4,d4
	add.w	d4,d4
	move.w	TABLES_BLOCKS(a2),d2
	adda.w	d4,a2
	move.w	(a0),d4
	move.w	(a1),d6
	movea.l	a5,a0
	movea.l	LANE_CURSOR(a1),a1
	tst.w	d5
	bmi	.Lbackwards\side
	movem.l	TABLES_PAIRS(a2),a3-a4
	movem.l	TABLES_PAIRS+(4<<ROW_BITS)(a2),a5-a6
	bsr	.Lrun_blocks
	sub.w	d5,d4
.Lmixed\side:
	movem.l	(sp)+,a3-a5
	movea.l	\pushed+PAIRS_TABLES(sp),a2
	suba.l	a5,a0
	adda.l	LANE_CURSOR(a3),a0
	st_put_back a3,d4,a0
	st_put_back a4,d6,a1
	.endm

	.macro	st_pair_side_rare side
| No carry is the quicker way between blocks, so where most would carry, the fraction runs backwards.
.Lbackwards\side:
	movem.l	TABLES_PAIRS(a2),a5-a6
	movem.l	TABLES_PAIRS+(4<<ROW_BITS)(a2),a3-a4
	neg.w	d5
	not.w	d4
	bsr	.Lrun_blocks
	sub.w	d5,d4
	not.w	d4
	bra	.Lmixed\side

| The chip cannot give the louder lane its level. So the slower lane is scaled beforehand, and is
| then the direct voice.
.Llimited\side:
	move.w	d2,d0
.Lscale_both\side:
	cmpi.w	#DEEPEST,d0
	bls.s	3f
	moveq	#DEEPEST,d0
3:	move.w	d0,TABLES_CUTS+2*\side(a2)
	add.w	d0,d0
	st_table \side,a0,d1
	st_table \side,a1,d3
	move.l	LANE_STEP(a0),d5
	cmp.l	LANE_STEP(a1),d5
	bls.s	4f
	exg	a0,a1
	exg	d1,d3
4:	cmpa.l	a2,a0
	beq	.Lin_place\side
	bsr	.Ltravel
	move.w	d6,d0
	addq.w	#1,d0
	movea.l	LANE_CURSOR(a0),a5
	lea	TABLES_SCALED(a2),a4
	bsr	.Lscale
	lea	TABLES_SCALED(a2),a5
	bra	.Lrun\side
	.endm

| Goes on at `paired` if lane a0, whose gain d1 has no mark, can be in a pair.
	.macro	st_unmarked paired
	cmpi.w	#UNITY_GAIN/2,d1
	bhi	.Lto_bus
	move.l	d3,d0
	sub.l	PAIRS_LANES(sp),d0
	cmpi.w	#FEW_LANES*LANE_BYTES,d0
	bls	\paired
	bra	.Lto_bus
	.endm

	.section .text.tinpan_st_pairs,"ax"
	.globl	tinpan_st_mix_pairs, tinpan_st_scale_frames

| Gives lane a0's fraction after the call in d4, and the sample frames that it moves on in d6.
.Ltravel:
	move.w	TABLES_BLOCKS(a2),d5
	move.w	TABLES_BLOCK_BITS(a2),d0
	lsl.w	d0,d5
	move.w	LANE_STEP+2(a0),d4
	mulu.w	d5,d4
	moveq	#0,d6
	move.w	(a0),d6
	add.l	d6,d4
	move.w	LANE_STEP(a0),d6
	mulu.w	d5,d6
	swap	d4
	add.w	d4,d6
	swap	d4
	rts

| Takes d0 frames from a5 through table d1 to a4, at 25 cycles a frame. Clobbers d2 and a6.
.Lscale:
	moveq	#15,d2
	and.w	d0,d2
	lsr.w	#4,d0
	mulu.w	#6,d2
	neg.w	d2
	jmp	2f(pc,d2.w)
1:	.rept	16
	move.b	(a5)+,d1
	movea.l	d1,a6
	move.b	(a6),(a4)+
	.endr
2:	dbra	d0,1b
	rts

| void tinpan_st_scale_frames(u32 frames, const u8 *table, u8 *out, const u8 *from): the same, from C.
tinpan_st_scale_frames:
	movem.l	d2/a4-a6,-(sp)
	movem.l	20(sp),d0-d1/a4-a5
	bsr	.Lscale
	movem.l	(sp)+,d2/a4-a6
	rts

	st_pair_side_rare 0

.Lunmarked_left:
	st_unmarked .Lleft
.Lunmarked_right:
	st_unmarked .Lright
.Lflags:
	cmpi.w	#SIXTEEN_BIT,LANE_FLAGS(a0)
	bhi	.Lscanned
	tst.l	LANE_GAINS(a0)
	beq.s	.Ladvance
.Lto_bus:
	.rept	LANE_BYTES/4
	move.l	(a0)+,(a1)+
	.endr
	lea	-LANE_BYTES(a0),a0
	ori.w	#HAS_BUS,TABLES_OUTCOME(a2)
.Ladvance:
	bsr	.Ltravel
	move.w	LANE_FLAGS(a0),d0
	lsl.l	d0,d6
	add.l	LANE_CURSOR(a0),d6
	st_put_back a0,d4,d6
	bra	.Lscanned
.Lnot_left:
	tst.w	LANE_GAINS(a0)
	bne.s	.Lto_bus
	tst.w	d1
	bpl	.Lunmarked_right
.Lright:
	cmpa.l	a2,a6
	bne.s	.Lto_bus
	movea.l	a5,a6
	movea.l	a0,a5
	bra	.Lscanned

| The left's pair gathers in a3 and a4, and the right's in a5 and a6.
tinpan_st_mix_pairs:
	move.l	usp,a1
	movem.l	d2-d7/a1-a6,-(sp)
	movem.l	52(sp),d2-d3/a0-a2
	move.l	a1,usp
	move.l	d2,TABLES_OUTCOME(a2)		| no bits, and the blocks
	move.l	TABLES_PAIR_STEP(a2),d7

| Four sounding lanes in the Amiga's order need no scan.
	movea.l	a0,a4
	lea	LANE_BYTES(a0),a6
	lea	2*LANE_BYTES(a0),a5
	lea	3*LANE_BYTES(a0),a3
	lea	4*LANE_BYTES(a0),a1
	cmpa.l	d3,a1
	bne.s	.Lany_lanes
	move.l	LANE_GAINS(a4),d0
	move.l	LANE_GAINS(a3),d1
	move.w	d0,d2
	or.w	d1,d2
	and.l	d1,d0
	bpl.s	.Lany_lanes
	move.l	LANE_GAINS(a6),d0
	move.l	LANE_GAINS(a5),d1
	move.w	d0,d4
	and.w	d1,d4
	bpl.s	.Lany_lanes
	or.l	d1,d0
	swap	d0
	or.w	d0,d2
	.irp	lane,a3,a4,a5,a6
	or.w	LANE_FLAGS(\lane),d2
	.endr
	bne.s	.Lany_lanes
	.irp	lane,a3,a4,a5
	cmp.l	LANE_STEP(\lane),d7
	bls.s	.Lany_lanes
	.endr
	moveq	#FALL,d0
	cmp.l	LANE_STEP(a6),d7
	bhi.s	.Lsides

.Lany_lanes:
	lea	TABLES_OTHERS(a2),a1
	movea.l	a2,a3
	movea.l	a2,a4
	movea.l	a2,a5
	movea.l	a2,a6
.Lscan:
	tst.w	LANE_FLAGS(a0)
	bne	.Lflags
	move.l	LANE_GAINS(a0),d1
	beq	.Ladvance
	cmp.l	LANE_STEP(a0),d7
	bls	.Lto_bus
	tst.w	d1
	bne	.Lnot_left
	swap	d1
	tst.w	d1
	bpl	.Lunmarked_left
.Lleft:
	cmpa.l	a2,a4
	bne	.Lto_bus
	movea.l	a3,a4
	movea.l	a0,a3
.Lscanned:
	lea	LANE_BYTES(a0),a0
	cmpa.l	d3,a0
	bne.s	.Lscan

	moveq	#FALL,d0
	btst	#1,TABLES_OUTCOME+1(a2)		| HAS_BUS
	bne	.Lwith_bus
.Lsides:
	move.w	d0,TABLES_FALL(a2)
	movem.l	a5-a6,-(sp)
	movea.l	a3,a0
	movea.l	a4,a1
	st_pair_side	0,8
	movea.l	8+PAIRS_OUT(sp),a0
	addq.l	#1,a0
	move.l	a0,usp
	movea.l	(sp)+,a0
	movea.l	(sp)+,a1
	st_pair_side	1,0
.Lleave:
	moveq	#0,d0
	move.w	TABLES_OUTCOME(a2),d0
	movem.l	(sp)+,d2-d7/a1-a6
	move.l	a1,usp
	rts

| The bus needs the whole range. If there is no pair, it writes the output by itself.
.Lwith_bus:
	move.l	a1,TABLES_OTHERS_END(a2)
	moveq	#0,d0
	move.l	d0,TABLES_CUTS(a2)
	cmpa.l	a5,a3
	bne	.Lsides
	ori.w	#IS_UNWRITTEN,TABLES_OUTCOME(a2)
	bra.s	.Lleave

	st_pair_side_rare 1

| Runs the tick that is due from the command stream, and mixes it onto the ring. It stops for whatever Rust
| has to do, gives that in d0 as a `Stop`, and can be called again to go on.
| Takes a1 the driver, a2 the fast kernel's tables and a0 the four lanes, and keeps only a6.
| About 750 cycles, 250 for a volume and 450 for a pitch, and then `tinpan_st_mix_sides`.
|
| a3 is the entry's channel, a4 the command stream, and d4 the last address of an entry.

	.section .text.tinpan_st_mix_tick,"ax"
	.balign	2
	.globl	tinpan_st_mix_tick

.Lmove_on:
	subq.b	#{NEXT_ROW},d0
	bne.s	1f
	move.b	d0,{STATE_NEXT}(a1)
	addq.b	#1,{STATE_ROW}(a1)
	bra.s	.Lopen_tick
1:	moveq	#{STOP_RUN},d0
	rts
.Lgo_on:
	move.w	{STATE_FRAMES}(a1),d1
	bra	.Lmix_tick

tinpan_st_mix_tick:
	tst.w	{STATE_FRAMES}(a1)
	bne.s	.Lgo_on
	move.b	{STATE_NEXT}(a1),d0
	bne.s	.Lmove_on
.Lopen_tick:
	move.b	{STATE_NEXT}+1(a1),d7
	move.b	d7,{STATE_TICK}(a1)
	movea.l	{STATE_CURSOR}(a1),a4
	move.l	{STATE_LAST}(a1),d4
	bra.s	.Lentry

| For each channel, where its side's gain and its step are among the lanes.
.Lplaces:
	.irp	place,0,{LANE_BYTES}+2,2*{LANE_BYTES}+2,3*{LANE_BYTES}
	.word	\place+{LANE_GAINS},((\place)/{LANE_BYTES})*{LANE_BYTES}+{LANE_STEP},0,0
	.endr

.Lvolume:
	moveq	#0,d2
	move.b	(a4)+,d2
	cmpi.b	#64,d2
	bhi.s	.Lleave_entry
	move.w	d2,{CHANNEL_VOLUME}(a3)
	mulu.w	(a3),d2
	lsr.l	#6,d2
	beq.s	1f
	ori.w	#{SEVEN_BIT_GAIN},d2
1:	move.w	.Lplaces(pc,d0.w),d3
	move.w	d2,(a0,d3.w)
	andi.b	#({STREAM_PITCH}+{STREAM_START})<<1,d1
	bne.s	.Lpitch_or_start
.Lentry:
	cmpa.l	d4,a4
	bhi.s	.Lleave
	move.b	(a4)+,d1
	cmpi.b	#{STREAM_START},d1
	bcs	.Lword
	moveq	#3,d0
	and.b	d1,d0
	lsl.w	#3,d0
	lea	{STATE_CHANNELS}(a1,d0.w),a3
	add.b	d1,d1
	bcs.s	.Lvolume
	addq.l	#1,a4

| The flag of a pitch is now d1's sign, and a4 is at the operands.
.Lpitch_or_start:
	bpl.s	.Lstart
	move.w	.Lplaces+2(pc,d0.w),d5
	move.l	(a4),d0
	add.b	d1,d1
	bpl.s	1f
	move.l	4(a4),d0
1:	cmp.l	{STATE_PITCH_LIMIT}(a1),d0
	bcs.s	.Lpitch
.Lleave_entry:
	subq.l	#2,a4
.Lleave:
	moveq	#{STOP_LEAVE},d0
	move.l	a4,{STATE_CURSOR}(a1)
	rts

.Lstart:
	lea	4(a4),a5
.Lnote:
	move.b	-2(a4),{STATE_CHANNEL}(a1)
	move.l	(a4),{STATE_NOTE}(a1)
	move.l	a5,{STATE_CURSOR}(a1)
	moveq	#{STOP_NOTE},d0
	rts

| As `Tuning::step`.
.Lpitch:
	move.l	d0,{CHANNEL_PITCH}(a3)
	lsl.l	#4,d0				| sixteens of hertz above, and 256ths of one in the next byte
	lsr.w	#8,d0
	move.l	{STATE_PER_HERTZ}(a1),d6
	move.l	d6,d2
	swap	d2
	move.w	d0,d3
	mulu.w	d2,d3
	swap	d3
	clr.w	d3
	movea.l	d3,a5
	move.w	d6,d3
	mulu.w	d0,d3
	add.l	a5,d3
	lsr.l	#8,d3
	swap	d0
	mulu.w	d0,d6
	add.l	d6,d3
	mulu.w	d2,d0
	swap	d3
	add.w	d0,d3
	swap	d3
	addi.l	#1<<11,d3
	moveq	#12,d0
	lsr.l	d0,d3
	cmp.l	{STATE_STEP_LIMIT}(a1),d3
	bcc.s	.Lleave_entry
	move.l	d3,(a0,d5.w)
	lea	8(a4),a5
	tst.b	d1
	bmi.s	.Lnote
	addq.l	#4,a4
	bra	.Lentry

.Lswap:
	move.b	d1,{STATE_CHANNEL}(a1)
	move.w	(a4)+,{STATE_NOTE}(a1)
	move.l	a4,{STATE_CURSOR}(a1)
	moveq	#{STOP_SWAP},d0
	rts

| Each run opens by naming its tempo, which seldom changes.
.Lnot_end:
	cmpi.b	#{STREAM_SWAP},d0
	beq.s	.Lswap
	subq.b	#{STREAM_TEMPO},d0
	bne	.Lleave_entry
	move.b	1(a4),d0
	cmp.b	{STATE_TEMPO}(a1),d0
	bne	.Lleave_entry
	addq.l	#2,a4
	bra	.Lentry

.Lrow:
	moveq	#{STOP_ROW},d0
	rts
.Lcare:
	moveq	#{STOP_CARE},d0
	rts

.Lword:
	move.b	(a4)+,d0
	bne.s	.Lnot_end
	move.w	(a4)+,{STATE_NEXT}(a1)
	move.l	a4,{STATE_CURSOR}(a1)
	move.l	{STATE_CARRY}(a1),d0
	add.l	{STATE_LENGTH}(a1),d0
	move.l	d0,d1
	and.l	{STATE_OFF_GRID}(a1),d0
	move.l	d0,{STATE_CARRY}(a1)
	sub.l	d0,d1
	swap	d1
	move.w	d1,{STATE_FRAMES}(a1)
	tst.b	d7
	beq.s	.Lrow

| d1 is the tick's frames. The DMA's counter may move between its two bytes. That can only make it
| seem further behind, which sends the matter to Rust or lets a tick be mixed in any case.
.Lmix_tick:
	tst.b	{STATE_NEEDS_CARE}(a1)
	bne.s	.Lcare
	movem.w	{STATE_BLOCK_BITS}(a1),d2-d7	| the sizes, the ring's origin and the place to mix
	lea	{SND_COUNT}+2.w,a3
	movep.w	0(a3),d0
	add.w	d7,d6
	move.w	d6,-(sp)
	sub.w	d0,d6
	and.w	d3,d6
	cmp.w	d5,d6
	bcc.s	.Lunmixed
	add.w	d1,d6
	add.w	d1,d6
	cmp.w	d4,d6
	bcs.s	.Lunmixed
	ext.l	d1
	add.l	d1,{STATE_MIXED}(a1)
	move.l	a1,-(sp)
	move.l	a6,-(sp)
	move.w	d1,d4
	add.w	d4,d4
	lsr.w	d2,d1
	moveq	#{SEGMENT_BYTES},d0
	add.w	{RING_NEWEST}(a1),d0
	andi.w	#{SEGMENTS}*{SEGMENT_BYTES}-1,d0
	move.w	d0,{RING_NEWEST}(a1)
	lea	{RING_SEGMENTS}(a1),a3
	adda.w	d0,a3
	move.w	d7,d0
	add.w	d4,d0
	move.w	d0,{STATE_PLACE}(a1)
	move.w	d0,{SEGMENT_END}(a3)
	and.w	d3,d7
	lea	{RING_FRAMES}(a1),a1
	adda.w	d7,a1
	add.w	d4,d7
	sub.w	d3,d7
	bhi.s	.Lwraps
	moveq	#0,d2
.Lsides:
	jsr	tinpan_st_mix_sides
	movea.l	(sp)+,a6
	movea.l	(sp)+,a1
	bne.s	.Lunfinished
	lea	{SND_COUNT}+2.w,a3
	movep.w	0(a3),d1
	move.w	(sp)+,d2
	sub.w	d1,d2
	and.w	{STATE_LAST_BYTE}(a1),d2
	cmp.w	{STATE_AMPLE}(a1),d2
	bcc.s	.Lfinish
	moveq	#{STOP_DONE},d0
	move.w	d0,{STATE_FRAMES}(a1)
	rts

.Lunmixed:
	addq.l	#2,sp
	bra	.Lcare
.Lwraps:
	lsr.w	#1,d7				| it was one too many
	lsr.w	d2,d7
	move.w	d7,d2
	bra.s	.Lsides
.Lunfinished:
	addq.l	#2,sp
	move.w	d0,{STATE_OUTCOME}(a1)
.Lfinish:
	moveq	#{STOP_FINISH},d0
	rts

| u32 tinpan_st_mix_tick(Reel *, Lane lanes[4], const PairTables *): runs the tick that is due from
| the script, and mixes it onto the tape. It stops for whatever Rust has to do, gives that as a
| `Stop`, and can be called again to go on. Clobbers what C allows.
| About 800 cycles, 260 for a volume and 400 for a pitch, and then `tinpan_st_mix_amiga`.
|
| a1 is the reel, a0 the script, a2 the lanes and a3 the entry's channel.

	.section .text.tinpan_st_mix_tick,"ax"
	.balign	2
	.globl	tinpan_st_mix_tick

.Lmove_on:
	subq.b	#{NEXT_ROW},d0
	bne.s	1f
	move.b	d0,{REEL_NEXT}(a1)
	addq.b	#1,{REEL_ROW}(a1)
	bra.s	.Lopen_tick
1:	moveq	#{STOP_RUN},d0
	rts

tinpan_st_mix_tick:
	movea.l	4(sp),a1
	tst.w	{REEL_FRAMES}(a1)
	bne	.Lmix_tick
	move.b	{REEL_NEXT}(a1),d0
	bne.s	.Lmove_on
.Lopen_tick:
	move.b	{REEL_NEXT}+1(a1),{REEL_TICK}(a1)
	movem.l	d2-d3/a2-a3,-(sp)
	movea.l	{REEL_CURSOR}(a1),a0
	movea.l	16+8(sp),a2
.Lentry:
	cmpa.l	{REEL_LAST}(a1),a0
	bhi	.Lleave_entry
	move.b	(a0),d1
	moveq	#-{SCRIPT_START},d0
	and.b	d1,d0
	beq	.Lword
	moveq	#3,d0
	and.b	d1,d0
	lsl.w	#3,d0
	lea	{REEL_CHANNELS}(a1,d0.w),a3
	add.b	d1,d1
	bcc.s	2f
	moveq	#0,d2
	move.b	1(a0),d2
	cmpi.b	#64,d2
	bhi	.Lleave_entry
	move.w	d2,{CHANNEL_VOLUME}(a3)
	move.w	(a3),d3
	mulu.w	d2,d3
	lsr.l	#6,d3
	beq.s	1f
	ori.w	#{SEVEN_BIT_GAIN},d3
1:	move.w	.Lplaces(pc,d0.w),d2
	move.w	d3,(a2,d2.w)
2:	andi.b	#({SCRIPT_PITCH}+{SCRIPT_START})<<1,d1
	bne.s	.Lpitch_or_start
	addq.l	#2,a0
	bra.s	.Lentry

| For each channel, where its side's gain and its step are among the lanes.
.Lplaces:
	.irp	place,0,{LANE_BYTES}+2,2*{LANE_BYTES}+2,3*{LANE_BYTES}
	.word	\place+{LANE_GAINS},((\place)/{LANE_BYTES})*{LANE_BYTES}+{LANE_STEP},0,0
	.endr

.Lpitch_or_start:
	bpl	.Lstart
	adda.w	.Lplaces+2(pc,d0.w),a2
	move.l	2(a0),d0
	add.b	d1,d1
	bpl.s	1f
	move.l	6(a0),d0
1:	cmp.l	{REEL_PITCH_LIMIT}(a1),d0
	bcc	.Lleave_entry
	move.l	d0,{CHANNEL_PITCH}(a3)
	lsl.l	#4,d0				| sixteens of hertz above, and 256ths of one in the next byte
	lsr.w	#8,d0
	move.w	d0,d2
	mulu.w	{REEL_PER_HERTZ}(a1),d2
	swap	d2
	clr.w	d2
	move.w	{REEL_PER_HERTZ}+2(a1),d3
	mulu.w	d0,d3
	add.l	d3,d2
	lsr.l	#8,d2
	swap	d0
	move.w	{REEL_PER_HERTZ}+2(a1),d3
	mulu.w	d0,d3
	add.l	d3,d2
	mulu.w	{REEL_PER_HERTZ}(a1),d0
	swap	d2
	add.w	d0,d2
	swap	d2
	addi.l	#1<<11,d2
	moveq	#12,d0
	lsr.l	d0,d2
	cmp.l	{REEL_STEP_LIMIT}(a1),d2
	bcc.s	.Lleave_entry
	move.l	d2,(a2)
	movea.l	16+8(sp),a2
	tst.b	d1
	bmi.s	2f
	addq.l	#6,a0
	bra	.Lentry
2:	moveq	#10,d2
	bra.s	3f
.Lstart:
	moveq	#6,d2
3:	move.b	(a0),{REEL_CHANNEL}(a1)
	move.l	2(a0),{REEL_NOTE}(a1)
	adda.w	d2,a0
	moveq	#{STOP_NOTE},d0
.Lstop:
	move.l	a0,{REEL_CURSOR}(a1)
	movem.l	(sp)+,d2-d3/a2-a3
	rts

| Each run opens by naming its tempo, which seldom changes.
.Lnot_end:
	subq.b	#{SCRIPT_TEMPO},d0
	bne.s	.Lleave_entry
	move.b	3(a0),d0
	cmp.b	{REEL_TEMPO}(a1),d0
	bne.s	.Lleave_entry
	addq.l	#4,a0
	bra	.Lentry
.Lleave_entry:
	moveq	#{STOP_LEAVE},d0
	bra.s	.Lstop

.Lword:
	move.w	(a0),d0
	tst.b	d0
	bne.s	.Lnot_end
	addq.l	#2,a0
	move.w	(a0)+,{REEL_NEXT}(a1)
	move.l	a0,{REEL_CURSOR}(a1)
	movem.l	(sp)+,d2-d3/a2-a3
	move.l	{REEL_CARRY}(a1),d0
	add.l	{REEL_LENGTH}(a1),d0
	move.w	d0,{REEL_CARRY}+2(a1)
	swap	d0
	move.w	{REEL_OFF_GRID}(a1),d1
	and.w	d0,d1
	move.w	d1,{REEL_CARRY}(a1)
	sub.w	d1,d0
	move.w	d0,{REEL_FRAMES}(a1)
	tst.b	{REEL_TICK}(a1)
	bne.s	.Lmix_tick
	moveq	#{STOP_ROW},d0
	rts

| Gives in d0 the bytes that play before place `first`. Clobbers d1 and a0.
	.macro	st_ahead first
	lea	{SND_COUNT}+2.w,a0
1:	movep.w	0(a0),d0
	movep.w	0(a0),d1
	sub.w	d1,d0				| the counter may move between its bytes
	bne.s	1b
	move.w	\first,d0
	add.w	{REEL_ORIGIN}(a1),d0
	sub.w	d1,d0
	and.w	{REEL_LAST_BYTE}(a1),d0
	.endm

.Lnot_now:
	moveq	#{STOP_LEAVE},d0
	rts
.Lwraps:
	sub.w	{REEL_LAST_BYTE}(a1),d0		| one too many, which the shift drops
	lsr.w	#1,d0
	move.w	{REEL_BLOCK_BITS}(a1),d1
	lsr.w	d1,d0
	move.w	d0,22(sp)
	bra	.Lcall

| The stack holds the arguments of `tinpan_st_mix_amiga`. A spare half keeps the first place.
.Lmix_tick:
	st_ahead {REEL_PLACE}(a1)
	cmp.w	{REEL_AMPLE}(a1),d0
	bcc.s	.Lnot_now
	moveq	#0,d1
	move.w	{REEL_FRAMES}(a1),d1
	add.w	d1,d0
	add.w	d1,d0
	cmp.w	{REEL_LEAD}(a1),d0
	bcs.s	.Lnot_now
	add.l	d1,{REEL_LENT_MIXED}(a1)
	clr.w	-(sp)
	move.w	{REEL_PLACE}(a1),-(sp)
	move.w	{REEL_BLOCK_BITS}(a1),d0
	movea.w	d1,a0
	lsr.w	d0,d1
	move.l	d1,-(sp)
	move.l	8+12(sp),-(sp)
	moveq	#{RUN_BYTES},d1
	add.w	{TAPE_NEWEST}(a1),d1
	andi.w	#{RUNS}*{RUN_BYTES}-1,d1
	move.w	d1,{TAPE_NEWEST}(a1)
	move.w	{REEL_PLACE}(a1),d0
	adda.w	a0,a0
	adda.w	d0,a0
	move.w	a0,{REEL_PLACE}(a1)
	adda.w	d1,a1
	move.w	a0,{TAPE_RUNS}+{RUN_END}(a1)
	pea	{TAPE_RUNS}(a1)
	suba.w	d1,a1
	and.w	{REEL_LAST_BYTE}(a1),d0
	lea	{TAPE_FRAMES}(a1),a0
	pea	(a0,d0.w)
	move.l	20+8(sp),-(sp)
	add.w	{REEL_FRAMES}(a1),d0
	add.w	{REEL_FRAMES}(a1),d0
	cmp.w	{REEL_LAST_BYTE}(a1),d0
	bhi	.Lwraps
.Lcall:
	jsr	tinpan_st_mix_amiga
	movea.l	24+4(sp),a1
	tst.l	d0
	bne.s	2f
	st_ahead 20(sp)
	lea	24(sp),sp
	cmp.w	{REEL_AMPLE}(a1),d0
	bcc.s	3f
	moveq	#{STOP_DONE},d0
	move.w	d0,{REEL_FRAMES}(a1)
	rts
2:	lea	24(sp),sp
	move.l	d0,{REEL_OUTCOME}(a1)
3:	moveq	#{STOP_FINISH},d0
	rts

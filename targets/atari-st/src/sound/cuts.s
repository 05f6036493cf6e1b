	.section .text.tinpan_st_on_run,"ax"
	.balign	2
	.globl	tinpan_st_on_run

| Timer A's handler, as a run of the tape starts to play: gives the LMC1992 its two commands, and
| sets the timer for the run's end from where the DMA is. About 420 cycles with entry and exit.
tinpan_st_on_run:
	movem.l	d0-d1/a0-a1,-(sp)
	lea	{cuts},a1
	movea.l	(a1),a0
	move.w	(a0)+,{MW_DATA}.w		| sending takes 128 cycles, which the rest covers
	clr.b	{TACR}.w
	lea	{SND_COUNT}+2.w,a1
1:	movep.w	0(a1),d0
	movep.w	0(a1),d1
	cmp.w	d0,d1				| the counter may move between its bytes
	bne.s	1b
	lea	{cuts}+4,a1
	move.w	2(a0),d0
	sub.w	d1,d0
	mulu.w	(a1)+,d0			| to the top of a word, where the ring wraps
	tst.w	d0
	bmi.s	3f				| the run is over already
	mulu.w	(a1),d0
	swap	d0
	addq.b	#1,d0
2:	move.b	d0,{TADR}.w
	move.b	#{BY_200},{TACR}.w
	move.w	(a0),{MW_DATA}.w
	adda.w	4(a0),a0
	subq.l	#2,a0
	move.l	a0,-6(a1)
	movem.l	(sp)+,d0-d1/a0-a1
	rte
3:	moveq	#1,d0
	bra.s	2b

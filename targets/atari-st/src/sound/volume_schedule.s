	.section .text.tinpan_st_on_segment,"ax"
	.balign	2
	.globl	tinpan_st_on_segment

| Timer A's handler, as a segment of the ring starts to play: gives the LMC1992 its two commands, and
| sets the timer for the segment's end from where the DMA is. About 500 cycles with entry and exit.
| a1 goes through the fields of `Schedule` in turn.
tinpan_st_on_segment:
	movem.l	d0-d1/a0-a1,-(sp)
	lea	{SND_COUNT}+2.w,a0
1:	movep.w	0(a0),d0
	movep.w	0(a0),d1
	cmp.w	d0,d1				| the counter may move between its bytes
	bne.s	1b
	lea	{schedule},a1
	movea.l	(a1)+,a0
	adda.w	(a1),a0
	move.w	#{OPEN_LEFT},d0
	sub.w	(a0)+,d0
	move.w	d0,{MW_DATA}.w
	moveq	#{SEGMENT_BYTES},d0
	add.w	(a1),d0
	andi.w	#{SEGMENTS}*{SEGMENT_BYTES}-1,d0
	move.w	d0,(a1)+
	move.w	2(a0),d0
	add.w	(a1)+,d0
	sub.w	d1,d0
	and.w	(a1)+,d0
	mulu.w	(a1),d0
	swap	d0
	cmpi.w	#255,d0
	bcc.s	3f				| the segment is over already
	addq.w	#1,d0
2:	sf	{TACR}.w
	move.b	d0,{TADR}.w
	move.b	#{BY_200},{TACR}.w
	move.w	#{OPEN_RIGHT},d0
	sub.w	(a0),d0
4:	cmpi.w	#{MW_IDLE},{MW_MASK}.w		| a command is lost if the last is still being sent,
	bne.s	4b				| as it is here at 16 MHz
	move.w	d0,{MW_DATA}.w
	move.b	#~0x20,{ISRA}.w			| under TOS the MFP waits for this
	movem.l	(sp)+,d0-d1/a0-a1
	rte
3:	moveq	#1,d0
	bra.s	2b

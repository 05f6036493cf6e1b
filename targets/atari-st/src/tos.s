| Calls to TOS, which may change d0 to d2 and a0 to a2.
	.section .text.tinpan_st_tos,"ax"
	.balign	2
	.globl	tinpan_st_key_activity, tinpan_st_key_rates

| u32 tinpan_st_key_activity(void): takes a character that was typed. Not 0 if there was one, or if
| Shift, Control or Alternate is down. Clobbers what C allows.
tinpan_st_key_activity:
	movem.l	d2-d3/a2,-(sp)
	move.l	#0x000bffff,-(sp)	| Kbshift(-1)
	trap	#13
	moveq	#0x0f,d3
	and.w	d0,d3
	move.l	#0x000600ff,(sp)	| Crawio(0xff)
	trap	#1
	addq.l	#4,sp
	or.l	d3,d0
	movem.l	(sp)+,d2-d3/a2
	rts

| u32 tinpan_st_key_rates(void): the delay before a key repeats in bits 8 to 15, and the interval
| below them. Clobbers what C allows.
tinpan_st_key_rates:
	movem.l	d2/a2,-(sp)
	move.l	#-1,-(sp)
	move.w	#35,-(sp)		| Kbrate(-1, -1)
	trap	#14
	addq.l	#6,sp
	movem.l	(sp)+,d2/a2
	rts

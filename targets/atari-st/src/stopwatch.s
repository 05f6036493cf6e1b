	.section .text.tinpan_st_read_clock,"ax"
	.balign	2
	.globl	tinpan_st_on_lap, tinpan_st_read_clock, tinpan_st_spin

| Timer C's handler, 48 times a second: 110 cycles with entry and exit.
tinpan_st_on_lap:
	move.w	#0x2500,sr		| the raster and a sample timer cannot wait
	addq.w	#1,{laps}
	rte

| u32 tinpan_st_read_clock(void): laps << 16 | C's steps << 8 | D's steps. It masks nothing, and
| starts again if the time moved on meanwhile. Clobbers d1 and a0. About 150 cycles.
tinpan_st_read_clock:
1:	move.w	{laps},a0
	move.b	{TCDR}.w,d1
	move.b	{TDDR}.w,d0
	swap	d0
	move.b	{IPRB}.w,d0
	cmp.b	{TCDR}.w,d1
	bne.s	1b
	cmp.w	{laps},a0
	bne.s	1b
	neg.b	d1			| the timers count down
	bmi.s	2f
	btst	#5,d0			| a lap that has ended but is not counted yet
	beq.s	2f
	addq.w	#1,a0
2:	move.w	a0,d0
	swap	d0
	neg.b	d0
	move.b	d1,-(sp)		| a byte is pushed as the upper half of a word
	move.w	(sp)+,d1
	move.b	d0,d1
	move.w	d1,d0
	rts

| void tinpan_st_spin(u32 turns): 20 cycles a turn on the ST's bus. Clobbers d0.
tinpan_st_spin:
	move.l	4(sp),d0
1:	subq.l	#1,d0
	bne.s	1b
	rts

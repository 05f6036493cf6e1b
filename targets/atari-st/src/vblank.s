	.section .text.tinpan_st_on_vblank,"ax"
	.balign	2
	.globl	tinpan_st_on_vblank, tinpan_st_on_raster, tinpan_st_ignore, tinpan_st_sleep

| The vertical blank's handler: about 280 cycles, and 100 more to arm the raster interrupt.
| The shifter took this frame's address a few lines ago, so its counter tells which page is shown.
tinpan_st_on_vblank:
	.if	{has_rt}
	cmpi.w	#0xcccc,__stack_limit		| the start-up code's paint
	beq.s	9f
	jmp	tinpan_st_on_stack_overflow
9:
	.endif
	tst.b	{VCOUNTMID}.w
	bmi.s	1f
	clr.b	{video}+{shown}
	tst.b	{video}+{is_rastered}
	bra.s	2f
1:	move.b	#1,{video}+{shown}
	tst.b	{video}+{is_rastered}+1
2:	bne.s	3f
	bclr	#0,{video}+{was_rastered}	| a plain ST has no LINEWID to clear
	beq.s	4f
	clr.b	{TBCR}.w
	clr.b	{LINEWID}.w
	bra.s	4f
3:	move.b	#1,{video}+{was_rastered}
	move.b	#{raster_gap},{LINEWID}.w
	clr.b	{TBCR}.w			| armed afresh, so that no slip outlasts its frame
	move.b	#1,{TBDR}.w			| after the first line,
	move.b	#8,{TBCR}.w			| counting lines,
	move.b	#2,{TBDR}.w			| then after every second one
4:	addq.l	#1,{frames}
	tst.b	{video}+{colours_page}
	bne.s	6f
5:	tst.l	{hook}
	beq.s	8f
	movem.l	d0-d1/a0-a1,-(sp)
	move.l	{hook},a0
	jsr	(a0)
	movem.l	(sp)+,d0-d1/a0-a1
tinpan_st_ignore:
8:	rte
6:	movem.l	d0/a0-a1,-(sp)		| colours are waiting: is their page the one shown?
	lea	{video}+{colours},a0
	moveq	#1,d0
	add.b	{shown}-{colours}(a0),d0
	cmp.b	{colours_page}-{colours}(a0),d0
	bne.s	7f
	clr.b	{colours_page}-{colours}(a0)
	lea	{COLOR0}.w,a1
	.rept	8
	move.l	(a0)+,(a1)+
	.endr
7:	movem.l	(sp)+,d0/a0-a1
	bra.s	5b

| Timer B's handler, in the border after a row's first showing: 92 cycles with entry and exit.
| Rows are 256 bytes apart, so one step back of the counter's middle byte shows the row again.
| The step is relative: if it comes late, the lines below are still right.
tinpan_st_on_raster:
	subq.b	#1,{VCOUNTMID}.w
	rte

| void tinpan_st_sleep(void): lets interrupts in, and waits for one. Clobbers nothing.
tinpan_st_sleep:
	stop	#0x2300
	rts

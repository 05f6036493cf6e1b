| The handler for the keyboard and MIDI, which share a line. About 350 cycles a byte, and the watcher.
	.section .text.tinpan_st_on_key,"ax"
	.balign	2
	.globl	tinpan_st_on_key, tinpan_st_clear_bits
tinpan_st_on_key:
	move.w	#0x2500,sr		| the raster and a sample timer cannot wait
	movem.l	d0-d1/a0-a1,-(sp)
1:	tst.b	{MIDI}.w
	btst	#0,{KEYCTL}.w
	beq.s	3f
	move.b	{KEYBD}.w,d0
	move.b	{packet},d1		| a joystick's state follows 0xfe or 0xff
	beq.s	4f
	clr.b	{packet}
	addq.b	#1,d1			| port 0 has the mouse
	bne.s	3f
	move.b	d0,{joystick}
	bra.s	6f
4:	cmp.b	#0xfe,d0
	bcs.s	5f
	move.b	d0,{packet}
	bra.s	3f
5:	tst.b	d0
	beq.s	3f
	cmp.b	{exit_key},d0
	bne.s	2f
	jmp	tinpan_st_exit
2:	move.b	#0x0f,{unsettled}
	moveq	#0x7f,d1
	and.w	d0,d1
	lsr.w	#3,d1			| the bit within the byte is d0 modulo 8
	lea	{down},a0
	bclr	d0,(a0,d1.w)
	tst.b	d0
	bmi.s	6f			| a release
	bset	d0,(a0,d1.w)
	lea	{struck},a0
	bset	d0,(a0,d1.w)
6:	move.l	{watcher},d0
	beq.s	3f
	move.l	d0,a0
	jsr	(a0)
3:	btst	#4,{GPIP}.w		| low while either ACIA has more
	beq	1b
	movem.l	(sp)+,d0-d1/a0-a1
	rte

| void tinpan_st_clear_bits(u8 *byte, u32 bits): in one instruction, which the handler cannot
| split. Clobbers d0 and a0. 52 cycles.
tinpan_st_clear_bits:
	move.l	4(sp),a0
	move.b	11(sp),d0
	not.b	d0
	and.b	d0,(a0)
	rts

| A stand-in desktop's handlers, which count, and its answers about the keyboard.
	.section .text.tinpan_desktop,"ax"
	.balign	2
	.globl	tinpan_desktop_vblank, tinpan_desktop_tick, tinpan_desktop_gemdos, tinpan_desktop_bios
	.globl	tinpan_desktop_xbios
tinpan_desktop_vblank:
	addq.l	#1,{frames}
	rte

tinpan_desktop_tick:
	addq.l	#1,{ticks}
	addq.l	#1,0x4ba.w
	move.b	#0xdf,0xfffffa11.w	| ISRB: as under TOS, the handler ends the interrupt
	rte

| Crawio: a key repeats until the count of ticks reaches `release`.
tinpan_desktop_gemdos:
	moveq	#13,d0
	move.l	{ticks},d1
	cmp.l	{release},d1
	bcs.s	1f
| Kbshift: no modifier is down.
tinpan_desktop_bios:
	moveq	#0,d0
1:	rte

| Kbrate: TOS's own rates.
tinpan_desktop_xbios:
	move.w	#0x0f02,d0
	rte

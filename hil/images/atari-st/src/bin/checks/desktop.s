| A stand-in desktop's handlers, which count.
	.section .text.tinpan_desktop,"ax"
	.balign	2
	.globl	tinpan_desktop_vblank, tinpan_desktop_tick
tinpan_desktop_vblank:
	addq.l	#1,{frames}
	rte

tinpan_desktop_tick:
	addq.l	#1,{ticks}
	move.b	#0xdf,0xfffffa11.w	| ISRB: as under TOS, the handler ends the interrupt
	rte

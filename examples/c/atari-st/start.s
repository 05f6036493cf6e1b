| From TOS to main, and back.
	.section .start,"ax"
	.globl	_start
_start:	lea	stack_top,%sp
	jsr	main
	clr.w	-(%sp)			| Pterm0
	trap	#1

| void write_to_host(const char *text), by Hatari's native features. Clobbers d0.
	.globl	write_to_host
write_to_host:
	move.l	4(%sp),-(%sp)
	pea	nf_stderr(%pc)
	subq.l	#4,%sp			| they skip a return address
	.word	0x7300			| name to number
	move.l	%d0,4(%sp)
	.word	0x7301			| call
	lea	12(%sp),%sp
	rts
nf_stderr:
	.asciz	"NF_STDERR"
	.even

| void record_on_host(void): has Hatari record the sound, if it runs with `--bios-intercept on`.
	.globl	record_on_host
record_on_host:
	movem.l	%d2/%a2,-(%sp)
	pea	shortcut(%pc)
	move.w	#255,-(%sp)
	trap	#14
	addq.l	#6,%sp
	movem.l	(%sp)+,%d2/%a2
	rts
shortcut:
	.asciz	"hatari-shortcut recsound"
	.even

| void supervise(void (*work)(void)): calls `work` in supervisor mode, and meanwhile counts
| vertical_blanks ahead of TOS's own handler.
	.globl	supervise, vertical_blanks
supervise:
	movem.l	%d2/%a2,-(%sp)
	clr.l	-(%sp)
	move.w	#0x20,-(%sp)		| Super
	trap	#1
	addq.l	#6,%sp
	move.l	%d0,tos_stack
	move.l	0x70.w,tos_handler
	move.l	#on_vertical_blank,0x70.w
	move.l	12(%sp),%a0
	move.w	%sr,-(%sp)
	move.w	#0x2300,%sr
	jsr	(%a0)
	move.w	(%sp)+,%sr
	move.l	tos_handler,0x70.w
	move.l	tos_stack,-(%sp)
	move.w	#0x20,-(%sp)
	trap	#1
	addq.l	#6,%sp
	movem.l	(%sp)+,%d2/%a2
	rts
on_vertical_blank:
	addq.l	#1,vertical_blanks
	tst.l	0x4f2.w			| _sysbase: Hatari without a ROM has none, and no handler
	beq.s	1f
	move.l	tos_handler,-(%sp)
	rts
1:	rte

	.bss
	.even
vertical_blanks:
	.space	4
tos_handler:
	.space	4
tos_stack:
	.space	4

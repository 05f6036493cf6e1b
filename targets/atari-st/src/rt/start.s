| Start-up and exit. A GEMDOS call may change d0 to d2 and a0 to a2.
	.equ	Cnecin, 0x08
	.equ	Cconws, 0x09
	.equ	Super, 0x20
	.equ	Pterm, 0x4c
	.equ	p_hitpa, 4

	.macro	gemdos call, argument_bytes
	move.w	#\call,-(sp)
	trap	#1
	lea	2+\argument_bytes(sp),sp
	.endm

	.section .text.start,"ax"
	.balign	2
	.globl	_start, tinpan_st_terminate, tinpan_st_print, tinpan_st_wait_for_key

| TOS comes here in user mode, with the base page at 4(sp) and all free memory given to us.
| What the program does not fill is its heap.
_start:
	move.l	4(sp),a0
	lea	__stack_limit,a1	| paint, which shows how deep the stack has been
	lea	__stack_top,sp
	move.l	#0xcccccccc,d0
1:	move.l	d0,(a1)+
	cmpa.l	sp,a1
	bcs.s	1b
	move.l	p_hitpa(a0),tinpan_st_memory_end
	clr.l	-(sp)
	gemdos	Super,4
	move.l	d0,.Ltos_stack
	jmp	tinpan_st_run

| void tinpan_st_terminate(u32 status): back to user mode, and to the parent. TOS's Super only
| returns properly with the stack pointer that it was first called with.
tinpan_st_terminate:
	move.l	4(sp),d3
	lea	__stack_top,sp
	move.l	.Ltos_stack,-(sp)
	gemdos	Super,4
	move.w	d3,-(sp)
	gemdos	Pterm,2

| void tinpan_st_print(const char *text), on TOS's console. Clobbers what C allows.
tinpan_st_print:
	movem.l	d2/a2,-(sp)
	move.l	12(sp),-(sp)
	gemdos	Cconws,4
	movem.l	(sp)+,d2/a2
	rts

| void tinpan_st_wait_for_key(void). Clobbers what C allows.
tinpan_st_wait_for_key:
	movem.l	d2/a2,-(sp)
	gemdos	Cnecin,0
	movem.l	(sp)+,d2/a2
	rts

| A fault's handler. The program counter is \place bytes into the exception's frame, and at least
| \ahead bytes past the start of the instruction.
	.macro	fault name, vector, place, ahead
	.globl	tinpan_st_on_\name
tinpan_st_on_\name:
	moveq	#\vector,d0
	moveq	#-\ahead,d1
	add.l	\place(sp),d1
	bra	.Lcrash
	.endm

	fault	stack_overflow,0,2,0		| found by the vertical blank
	fault	bus_error,2,10,2
	fault	address_error,3,10,2
	fault	illegal_instruction,4,2,0
	fault	division_by_zero,5,2,2
.Lcrash:
	move.w	#0x2700,sr
	lea	__stack_top,sp
	sub.l	#__program_start,d1
	movem.l	d0-d1,-(sp)
	jsr	tinpan_st_crash

	.section .bss.tinpan_st_start,"aw",@nobits
	.balign	2
	.globl	tinpan_st_memory_end
tinpan_st_memory_end:
	.space	4
.Ltos_stack:
	.space	4

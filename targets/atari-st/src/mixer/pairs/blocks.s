| Runs the routines that routines.rs writes. Each puts out one block of one side, and jumps to the
| routine for the next.
|
|               value  pointer  fraction  a block's fraction  table
| direct voice  d0     a0       d4        d5
| scaled voice  d1     a1       d6        d7                  d3
|
| d2 counts blocks, a2 is scratch, and a3 to a6 are the routines for no carry, a carry of the scaled
| voice, one of the direct voice, and both. The output is sp, the one register that steps by two for
| a byte, so routines run in user mode, where interrupts have a stack of their own.
|
| A frame costs 8 cycles, a direct read 8, a scaled one 20, a sum up to 4, and a block about 38.

	.equ	SUPERVISOR,0x2000

| Ends by `trap #0`, with d5 added to d4 once too often.
	.macro	st_next_block
	add.w	d5,d4
	dbcs	d2,1f
	dbcc	d2,2f
	trap	#0
1:	add.w	d7,d6
	bcs.s	3f
	jmp	(a3)
3:	jmp	(a4)
2:	add.w	d7,d6
	bcs.s	4f
	jmp	(a5)
4:	jmp	(a6)
	.endm

	.section .text.tinpan_st_pairs,"ax"
	.balign	2
	.globl	tinpan_st_end_pass

| Runs d2 blocks to USP, and returns to its caller through the trap.
.Lrun_blocks:
	andi.w	#~SUPERVISOR,sr
	st_next_block

| The handler of trap 0.
tinpan_st_end_pass:
	addq.l	#6,sp
	rts

	.section .text.tinpan_st_on_sample,"ax"
	.balign	2
	.globl	tinpan_st_on_sample

| Timer A's handler: plays the sample that USP points at, which a program in supervisor mode has no
| other use for. 250 cycles with entry and exit.
tinpan_st_on_sample:
	move.w	d0,-(sp)
	move.l	a0,-(sp)
	move.l	usp,a0
1:	clr.w	d0
	move.b	(a0)+,d0
	subq.b	#1,d0			| only the end mark overflows
	bvs.s	2f
	move.l	a0,usp
	lsl.w	#4,d0
	lea	.Lym_levels(pc,d0.w),a0
	move.l	(a0)+,{YM_SELECT}.w	| a register's number, then its value
	move.l	(a0)+,{YM_SELECT}.w
	move.l	(a0),{YM_SELECT}.w
	move.l	(sp)+,a0
	move.w	(sp)+,d0
	rte
2:	movea.l	{ring},a0
	bra.s	1b

| From build.rs: for each sample less one, the three volumes that come nearest, in 16 bytes.
.Lym_levels:

| u32 tinpan_watch(routine, argument): calls the routine with a known value in each register that
| it must keep, and gives 0 if they all came back. Clobbers d1, a0 and a1.
	.section .text.tinpan_watch,"ax"
	.balign	2
	.globl	tinpan_watch
tinpan_watch:
	movem.l	d2-d7/a2-a6,-(sp)
	move.l	48(sp),a0
	move.l	52(sp),-(sp)
	movem.l	.Lknown(pc),d2-d7/a2-a6
	jsr	(a0)
	addq.l	#4,sp
	lea	.Lknown(pc),a0
	moveq	#1,d0
	.irp	kept,d2,d3,d4,d5,d6,d7,a2,a3,a4,a5,a6
	cmp.l	(a0)+,\kept
	bne.s	1f
	.endr
	moveq	#0,d0
1:	movem.l	(sp)+,d2-d7/a2-a6
	rts
.Lknown:
	.irp	count,1,2,3,4,5,6,7,8,9,10,11
	.long	0x01234567*\count
	.endr

| void tinpan_st_restore(u8 *to, const u8 *from, u32 longs, u32 rows): copies a rectangle between two
| pictures. The addresses are even, and neither count is 0. Follows the C convention.
| 20 cycles for 4 pixels, and 40 for a row.
	.section .text.tinpan_st_restore,"ax"
	.balign	2
	.globl	tinpan_st_restore
tinpan_st_restore:
	movem.l	4(sp),d0-d1/a0-a1
	exg	d0,a0
	exg	d1,a1
	move.l	a2,-(sp)
	lea	1f(pc),a2
	add.w	d0,d0
	sub.w	d0,a2
	add.w	d0,d0
	neg.w	d0
	add.w	#{width},d0
	jmp	(a2)
	.rept	{width}/4
	move.l	(a1)+,(a0)+
	.endr
1:	add.w	d0,a0
	add.w	d0,a1
	subq.w	#1,d1
	beq.s	2f
	jmp	(a2)
2:	move.l	(sp)+,a2
	rts

| void tinpan_st_brightness(const Normal *, u8 *out, u32 count, const BrightnessTerms *), for a count
| from 1 to 65536. Follows the C convention. About 120 cycles a normal and 210 for each light.
	.section .text.tinpan_st_brightness,"ax"
	.balign	2
	.globl	tinpan_st_brightness
tinpan_st_brightness:
	movem.l	d2-d7/a2-a4,-(sp)
	movem.l	40(sp),a0-a3
	move.w	a2,d7
	subq.w	#1,d7
	move.l	(a3)+,a4		| the ambient light
1:	.irp	part,d0,d1,d2
	move.b	(a0)+,\part
	ext.w	\part
	.endr
	addq.l	#1,a0
	move.l	a3,a2
	move.l	(a2)+,d6
	moveq	#0,d5
2:	move.l	(a2)+,d3
	muls.w	d0,d3
	.irp	part,d1,d2
	move.l	(a2)+,d4
	muls.w	\part,d4
	add.l	d4,d3
	.endr
	bmi.s	3f
	add.l	d3,d5
3:	dbra	d6,2b
	lsl.l	#3,d5
	swap	d5
	add.w	a4,d5
	cmp.w	#255,d5
	bls.s	4f
	st	d5
4:	move.b	d5,(a1)+
	dbra	d7,1b
	movem.l	(sp)+,d2-d7/a2-a4
	rts

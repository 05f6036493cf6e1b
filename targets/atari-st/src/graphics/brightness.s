| void tinpan_st_brightness(const Normal *, u8 *out, u32 count, const BrightnessTerms *), for a count
| from 1 to 65536. Follows the C convention. About 270 cycles a normal under one light, and 260 for
| each further one.
|
| The first light is in d4-d6, and the ambient in a4.
	.macro	brightness_share sum, x, y, z
	move.b	(a0)+,\sum
	ext.w	\sum
	muls.w	\x,\sum
	.irp	factor,\y,\z
	move.b	(a0)+,d1
	ext.w	d1
	muls.w	\factor,d1
	add.l	d1,\sum
	.endr
	.endm

	.section .text.tinpan_st_brightness,"ax"
	.balign	2
	.globl	tinpan_st_brightness
tinpan_st_brightness:
	movem.l	d2-d7/a2-a4,-(sp)
	movem.l	40(sp),a0-a3
	move.w	a2,d7
	subq.w	#1,d7
	move.l	(a3)+,a4
	movem.l	(a3)+,d3-d6		| how many lights follow, then the first
1:	brightness_share d0,d4,d5,d6
	bpl.s	2f
	moveq	#0,d0
2:	tst.w	d3
	bne.s	5f
3:	addq.l	#1,a0
	lsl.l	#3,d0
	swap	d0
	add.w	a4,d0
	cmp.w	#255,d0
	bls.s	4f
	st	d0
4:	move.b	d0,(a1)+
	dbra	d7,1b
	movem.l	(sp)+,d2-d7/a2-a4
	rts

5:	move.w	d3,-(sp)
	move.l	a3,a2
6:	subq.l	#3,a0
	brightness_share d2,2(a2),6(a2),10(a2)
	bmi.s	7f
	add.l	d2,d0
7:	lea	12(a2),a2
	subq.w	#1,d3
	bne.s	6b
	move.w	(sp)+,d3
	bra.s	3b

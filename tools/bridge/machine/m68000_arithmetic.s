| The integer routines that gcc calls on the 68000. Each takes its arguments on the stack, returns
| in d0 (d0:d1 for 64 bits) and clobbers d0, d1, a0 and a1. Cycle counts are from the manual, leave
| out the call, and take a MULU as 54 and a DIVU as 130.

	.macro	routine name
	.section .text.\name,"ax"
	.balign	2
	.weak	\name
	.type	\name,@function
\name:
	.endm

| u32 (u32 a, u32 b). About 260 cycles.
	routine	__mulsi3
	move.w	4(sp),d0
	mulu.w	10(sp),d0
	move.w	6(sp),d1
	mulu.w	8(sp),d1
	add.w	d0,d1
	move.w	6(sp),d0
	mulu.w	10(sp),d0
	swap	d0
	add.w	d1,d0
	swap	d0
	rts

| u64 (u32 a, u32 b). About 390 cycles.
	routine	__umulsidi3
	move.l	d2,a0
	move.w	4(sp),d0
	move.w	d0,d2
	mulu.w	8(sp),d0		| high x high
	mulu.w	10(sp),d2
	move.w	6(sp),d1
	mulu.w	8(sp),d1
	add.l	d1,d2			| the middle products, with a 33rd bit
	bcc.s	1f
	add.l	#0x10000,d0
1:	move.w	6(sp),d1
	mulu.w	10(sp),d1		| low x low
	swap	d1
	add.w	d2,d1
	swap	d1			| SWAP and CLR leave X alone
	clr.w	d2
	swap	d2
	addx.l	d2,d0
	move.l	a0,d2
	rts

| s64 (s32 a, s32 b). About 200 cycles, and 100 to 140 more for each factor above 16 bits: 16.16
| numbers are mostly small. It multiplies the sizes, so that small negative ones are quick too.
	routine	__mulsidi3
	move.l	d2,a0
	move.l	4(sp),d0
	move.l	d0,d2
	bpl.s	1f
	neg.l	d0
1:	move.l	8(sp),d1
	bpl.s	2f
	neg.l	d1
	not.l	d2
2:	move.l	d2,a1			| the product's sign
	cmp.l	d0,d1
	bcc.s	3f
	exg	d0,d1			| d0 is the smaller
3:	move.l	d1,d2
	swap	d2
	tst.w	d2
	bne.s	5f
	mulu.w	d0,d1
	moveq	#0,d0
4:	move.l	a1,d2
	bpl.s	8f
	neg.l	d1
	negx.l	d0
8:	move.l	a0,d2
	rts
5:	cmp.l	#0x10000,d0
	bcc.s	6f
	mulu.w	d0,d1
	mulu.w	d2,d0
	swap	d1
	moveq	#0,d2
	move.w	d1,d2
	add.l	d2,d0			| the product without its lowest word
	move.w	d0,d1
	swap	d1
	clr.w	d0
	swap	d0
	bra.s	4b
6:	move.l	a0,d2
	move.l	d1,-(sp)
	move.l	d0,-(sp)
	jsr	__umulsidi3		| which leaves a1 alone, and d2 in a0
	addq.l	#8,sp
	bra.s	4b

| Adds the product of the longs at \high(sp) and \low(sp) to d2, unless the first is zero.
	.macro	cross_product high, low
	move.l	\high(sp),d0
	beq.s	1f
	move.l	\low(sp),-(sp)
	move.l	d0,-(sp)
	jsr	__mulsi3
	addq.l	#8,sp
	add.l	d0,d2
1:
	.endm

| u64 (u64 a, u64 b). About 560 cycles, and 340 more for each factor above 32 bits.
	routine	__muldi3
	move.l	d2,-(sp)
	moveq	#0,d2
	cross_product 8, 20
	cross_product 16, 12
	move.l	20(sp),-(sp)
	move.l	16(sp),-(sp)
	jsr	__umulsidi3
	addq.l	#8,sp
	add.l	d2,d0
	move.l	(sp)+,d2
	rts

| Divides d0 by d1, unsigned: quotient in d0, remainder in d1. Clobbers a0 and a1. About 200
| cycles if the divisor and the quotient fit 16 bits, 380 if only the divisor does, else 500 to 750.
	.section .text.divide,"ax"
	.balign	2
divide:	cmp.l	#0x10000,d1
	bcc.s	2f
	divu.w	d1,d0
	bvs.s	1f
	swap	d0
	move.w	d0,d1
	clr.w	d0
	swap	d0
	rts
1:	move.w	d0,a0			| long division in two digits of 16 bits
	clr.w	d0
	swap	d0
	divu.w	d1,d0
	move.w	d0,a1
	move.w	a0,d0
	divu.w	d1,d0
	swap	d0
	move.w	d0,d1
	move.w	a1,d0
	swap	d0
	rts
2:	move.l	d0,a0			| scale both down until DIVU can estimate the quotient
	move.l	d1,a1
3:	cmp.l	#0x100000,d1
	bcs.s	4f
	lsr.l	#4,d0
	lsr.l	#4,d1
	bra.s	3b
4:	lsr.l	#1,d0
	lsr.l	#1,d1
	cmp.l	#0x10000,d1
	bcc.s	4b
	divu.w	d1,d0			| exact, or one too large
	and.l	#0xffff,d0
	beq.s	5f
	subq.w	#1,d0
	move.l	a1,d1
	mulu.w	d0,d1
	sub.l	d1,a0
	move.l	a1,d1
	swap	d1
	mulu.w	d0,d1
	swap	d1
	clr.w	d1
	sub.l	d1,a0
5:	move.l	a0,d1
	cmp.l	a1,d1
	bcs.s	6f
	sub.l	a1,d1
	addq.l	#1,d0
6:	rts

| u32 (u32 a, u32 b), for a / b and a % b.
	routine	__udivsi3
	movem.l	4(sp),d0-d1
	jmp	divide

	routine	__umodsi3
	movem.l	4(sp),d0-d1
	jsr	divide
	move.l	d1,d0
	rts

	.macro	divide_magnitudes
	move.l	4(sp),d0
	bpl.s	1f
	neg.l	d0
1:	move.l	8(sp),d1
	bpl.s	2f
	neg.l	d1
2:	jsr	divide
	.endm

| s32 (s32 a, s32 b), for a / b and a % b.
	routine	__divsi3
	divide_magnitudes
	move.w	4(sp),d1
	eor.w	d1,8(sp)		| the arguments are the callee's to change
	bpl.s	1f
	neg.l	d0
1:	rts

	routine	__modsi3
	divide_magnitudes
	move.l	d1,d0
	tst.w	4(sp)
	bpl.s	1f
	neg.l	d0
1:	rts

| u64 (u64 x, u32 count), for a count below 64. About 220 cycles plus 2 a bit.
| \lead is the half that takes in the bits which leave \trail; \back shifts the other way.
	.macro	long_shift lead, trail, lead_shift, trail_shift, back
	move.l	d2,a0
	movem.l	4(sp),d0-d2
	cmp.w	#32,d2
	bcc.s	1f
	move.l	d3,a1
	move.l	\trail,d3
	\lead_shift d2,\lead
	\trail_shift d2,\trail
	neg.w	d2
	add.w	#32,d2
	\back	d2,d3
	or.l	d3,\lead
	move.l	a1,d3
	move.l	a0,d2
	rts
1:	sub.w	#32,d2
	move.l	\trail,\lead
	\trail_shift d2,\lead
	.ifc	\trail_shift,asr.l
	add.l	\trail,\trail
	subx.l	\trail,\trail
	.else
	moveq	#0,\trail
	.endif
	move.l	a0,d2
	rts
	.endm

	routine	__ashldi3
	long_shift d0, d1, lsl.l, lsl.l, lsr.l

	routine	__lshrdi3
	long_shift d1, d0, lsr.l, lsr.l, lsl.l

	routine	__ashrdi3
	long_shift d1, d0, lsr.l, asr.l, lsl.l


| What the renderer's routines share. Each follows the C convention, takes even addresses, and equals
| the portable function that it names bit for bit. Cycles count a multiply as 54.

	.macro	raster_routine name
	.section .text.tinpan_st_\name,"ax"
	.balign	2
	.globl	tinpan_st_\name
tinpan_st_\name:
	movem.l	d2-d7/a2-a6,-(sp)
	.endm

| Where the first argument is, after that.
	.equ	ARGUMENTS,48

	.macro	raster_return
	movem.l	(sp)+,d2-d7/a2-a6
	rts
	.endm

	.macro	magnitude value
	tst.l	\value
	bpl.s	.Lpositive\@
	neg.l	\value
.Lpositive\@:
	.endm

| Gives the pixels of a column at a1 the index \colour, and moves a1 on. They are the set bits of
| \mask if \sense is 1, or else the clear ones. Clobbers \mask. 48 cycles, and 4 for each not.
	.macro	paint_column colour, mask, sense
	.set	.Lsense,\sense
	.irp	plane,0,1,2,3
	.if	(\colour>>\plane&1) != .Lsense
	not.w	\mask
	.set	.Lsense,1-.Lsense
	.endif
	.if	.Lsense
	or.w	\mask,(a1)+
	.else
	and.w	\mask,(a1)+
	.endif
	.endr
	.endm

| Widens the range from \least to \most, which is not empty, to hold the word in \value.
	.macro	widen value, least, most, not_less=bge, not_more=ble
	cmp.w	\least,\value
	\not_less\().s	.Lnot_least\@
	move.w	\value,\least
.Lnot_least\@:
	cmp.w	\most,\value
	\not_more\().s	.Lnot_most\@
	move.w	\value,\most
.Lnot_most\@:
	.endm

| Sets \sum to the product of the three words at \offset(\base) with d0, d1 and d2. Clobbers \spare.
	.macro	dot offset, base, sum, spare
	move.w	\offset(\base),\sum
	muls.w	d0,\sum
	move.w	\offset+2(\base),\spare
	muls.w	d1,\spare
	add.l	\spare,\sum
	move.w	\offset+4(\base),\spare
	muls.w	d2,\spare
	add.l	\spare,\sum
	.endm

| Lamps::brightness into d3, for the lamps at \lamps(\base) and the three bytes at \normal(a0).
| Clobbers d0-d2, d4 and d5. 350 cycles with one light.
	.macro	brightness lamps, base, normal
	move.b	\normal(a0),d0
	move.b	\normal+1(a0),d1
	move.b	\normal+2(a0),d2
	ext.w	d0
	ext.w	d1
	ext.w	d2
	dot	\lamps+{towards},\base,d3,d4
	bpl.s	.Llit\@
	moveq	#0,d3
.Llit\@:
	cmp.b	#1,\lamps+{lamp_count}(\base)
	bhi	.Lmore\@
.Lsummed\@:
	lsl.l	#3,d3
	swap	d3
	moveq	#0,d4
	move.b	\lamps+{ambient}(\base),d4
	add.w	d4,d3
	cmp.w	#255,d3
	bls.s	.Lclamped\@
	st	d3
.Lclamped\@:
	.subsection 1
.Lmore\@:
	dot	\lamps+{towards}+6,\base,d5,d4
	bmi.s	.Lthird\@
	add.l	d5,d3
.Lthird\@:
	cmp.b	#2,\lamps+{lamp_count}(\base)
	beq	.Lsummed\@
	dot	\lamps+{towards}+12,\base,d5,d4
	bmi	.Lsummed\@
	add.l	d5,d3
	bra	.Lsummed\@
	.subsection 0
	.endm

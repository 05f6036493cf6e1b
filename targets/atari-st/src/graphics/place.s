| bool tinpan_st_place(Placement *, const View *, const Matrix *model, const ShapeSize *):
| Placement::place. About 3,000 cycles for a mesh that is only moved, and 8,000 for a turned one.
|
| a0 placement, a1 view, a2 model, a3 the shape's exponent and reach, d7 the exponent.
| The stack holds the model's columns in 16 bits, and whether it turns.
	.equ	PLACE_TURNS,18
	.equ	PLACE_BYTES,20

| Multiplies d0 by 2 to the power in \by, and saturates. Clobbers d1.
	.macro	shifted by
	move.w	\by,d1
	bgt.s	.Lup\@
	neg.w	d1
	asr.l	d1,d0
	bra.s	.Lshifted\@
.Lup\@:
	move.l	d0,a6
	asl.l	d1,d0
	bvc.s	.Lshifted\@
	move.l	a6,d0
	add.l	d0,d0
	subx.l	d0,d0
	eor.l	#0x7FFFFFFF,d0
.Lshifted\@:
	.endm

| Placement::spread into d0, for the reach in d6. Clobbers d1 and d2.
	.macro	spread row
	movem.w	{rows}+6*\row(a0),d0-d2
	magnitude d0
	magnitude d1
	magnitude d2
	add.l	d1,d0
	add.l	d2,d0
	lsr.l	#2,d0
	addq.w	#1,d0
	muls.w	d6,d0
	add.l	d0,d0
	.endm

| Sets \out to the word of (\a * \b - \c * \d) >> 15, for words of the stack. Clobbers d3.
	.macro	minor out, a, b, c, d
	move.w	\a(sp),\out
	muls.w	\b(sp),\out
	move.w	\c(sp),d3
	muls.w	\d(sp),d3
	sub.l	d3,\out
	add.l	\out,\out
	swap	\out
	.endm

	raster_routine place
	movem.l	ARGUMENTS(sp),a0-a3
	lea	-PLACE_BYTES(sp),sp
	move.w	(a3)+,d7
	moveq	#1,d1
	swap	d1
	.irp	cell,0,20,40
	cmp.l	\cell(a2),d1
	bne	.Lplace_turned
	.endr
	move.l	4(a2),d0
	.irp	cell,8,16,24,32,36
	or.l	\cell(a2),d0
	.endr
	bne	.Lplace_turned
	sf	PLACE_TURNS(sp)
	movem.l	{view_rows}(a1),d0-d3
	movem.l	d0-d3,{rows}(a0)
	move.w	{view_rows}+16(a1),{rows}+16(a0)

| Placement::locate. d4 is the unit less one.
.Lplace_locate:
	move.l	{residue_bits}(a1),d5
	lsr.l	#1,d5
	.irp	axis,0,1,2
	move.l	12+16*\axis(a2),d\axis
	asr.l	#1,d\axis
	move.l	{anchor}+4*\axis(a1),d3
	asr.l	#1,d3
	sub.l	d3,d\axis
	move.l	d\axis,d3
	bpl.s	1f
	neg.l	d3
1:	or.l	d3,d5
	.endr
	moveq	#0,d4
	tst.w	d7
	ble.s	1f
	moveq	#30,d4
	cmp.w	d4,d7
	bgt.s	1f
	move.w	d7,d4
	subq.w	#1,d4
1:	lsr.l	d4,d5
	move.l	#0x4000,d3
	bra.s	2f
1:	addq.w	#1,d4
	lsr.l	#1,d5
2:	cmp.l	d3,d5
	bcc.s	1b
	move.w	d4,d6
	addq.w	#1,d6
	sub.w	d7,d6			| the bits that the rows lose
	cmp.w	#14,d6
	bhi	.Lplace_hidden
	asr.l	d4,d0
	asr.l	d4,d1
	asr.l	d4,d2
	moveq	#13,d5
	sub.w	d4,d5
	move.w	d5,a4			| the shift
	move.l	a4,{shift}(a0)
	.irp	row,0,1,2
	dot	{view_rows}+6*\row,a1,d3,d4
	move.l	{residue}+4*\row(a1),d4
	move.w	a4,d5
	bpl.s	1f
	neg.w	d5
	asr.l	d5,d4
	moveq	#0,d5
1:	lsl.l	d5,d4
	add.l	d4,d3
	move.l	d3,{origin}+4*\row(a0)
	.endr
| The last bit that is shifted out rounds.
	tst.w	d6
	beq	1f
	lea	{rows}(a0),a5
	moveq	#0,d1
	.rept	9
	move.w	(a5),d0
	asr.w	d6,d0
	addx.w	d1,d0
	move.w	d0,(a5)+
	.endr
1:	move.l	{view_near}(a1),d0
	shifted	a4
	cmp.l	#{least_w},d0
	bge.s	1f
	move.l	#{least_w},d0
1:	move.l	d0,{near}(a0)
	asr.l	#1,d0
	move.l	d0,a5

| Placement::sees.
	move.w	(a3),d6
	spread	2
	move.l	{origin}+8(a0),d4
	asr.l	#1,d4
	move.l	d4,d5
	add.l	d0,d5			| the farthest
	cmp.l	a5,d5
	blt	.Lplace_hidden
	sub.l	d0,d4
	move.l	{view_far}(a1),d0
	shifted	a4
	asr.l	#1,d0
	cmp.l	d0,d4
	bgt	.Lplace_hidden
	swap	d5
	addq.w	#1,d5
| The spread is needed only if the middle is off the screen.
	.irp	row,0,1
	move.l	{origin}+4*\row(a0),d4
	bpl.s	1f
	neg.l	d4
1:	asr.l	#1,d4
	move.w	d5,d3
	muls.w	{view_half}+2*\row(a1),d3
	move.l	d4,d0
	asr.l	#4,d0
	cmp.l	d3,d0
	ble.s	2f
	spread	\row
	sub.l	d0,d4
	asr.l	#4,d4
	cmp.l	d3,d4
	bgt	.Lplace_hidden
2:
	.endr

	move.l	{view_exponent}(a1),d0
	sub.l	a4,d0
	addq.l	#4,d0
	moveq	#11,d1
	lsl.l	d1,d0
	move.l	d0,{depth_bias}(a0)
	move.l	{view_half}(a1),{half}(a0)
	cmp.w	#{scenery_exponent},d7
	sge	d0
	and.b	#{wall},d0
	move.b	d0,{style}(a0)
	movem.l	{view_lamps}(a1),d0-d4
	movem.l	d0-d4,{lamps}(a0)
	move.b	{view_is_mirrored}(a1),{is_mirrored}(a0)
	tst.b	PLACE_TURNS(sp)
	bne.s	.Lplace_lamps
.Lplace_seen:
	moveq	#1,d0
.Lplace_return:
	lea	PLACE_BYTES(sp),sp
	raster_return
.Lplace_hidden:
	moveq	#0,d0
	bra.s	.Lplace_return

| Placement::turn_lamps. a2 the column, a3 its part of the first lamp, d7 the lamps.
.Lplace_lamps:
	move.l	sp,a2
	lea	{lamps}+{towards}(a0),a3
	lea	{root_reciprocals},a4
	moveq	#0,d7
	move.b	{view_lamps}+{lamp_count}(a1),d7
	cmp.w	#3,d7
	bls.s	1f
	moveq	#3,d7
1:
	.rept	3
	movem.w	(a2)+,d0-d2
	move.w	d0,d5
	muls.w	d5,d5
	.irp	part,d1,d2
	move.w	\part,d3
	muls.w	d3,d3
	add.l	d3,d5
	.endr
	beq.s	3f
	bra.s	2f
1:	lsl.l	#2,d5
	add.w	d0,d0
	add.w	d1,d1
	add.w	d2,d2
	movem.w	d0-d2,-6(a2)
2:	cmp.l	#1<<26,d5
	bcs.s	1b
3:	swap	d5
	lsr.w	#3,d5
	and.w	#0x7FE,d5
	move.w	(a4,d5.w),d5
	lea	{view_lamps}+{towards}(a1),a5
	move.l	a3,a6
	move.w	d7,d6
	bra.s	2f
1:	dot	0,a5,d3,d4
	lsl.l	#2,d3
	swap	d3
	muls.w	d5,d3
	lsl.l	#2,d3
	swap	d3
	move.w	d3,(a6)
	addq.l	#6,a5
	addq.l	#6,a6
2:	dbra	d6,1b
	addq.l	#2,a3
	.endr

| determinant_is_negative.
	minor	d0,8,16,10,14
	minor	d1,10,12,6,16
	minor	d2,6,14,8,12
	dot	0,sp,d3,d4
	cmp.l	#-0x10000,d3
	bge	.Lplace_seen
	eor.b	#1,{is_mirrored}(a0)
	bra	.Lplace_seen

| narrow, with the shifts up in d5 and down in d6. The largest cell has the top bit of them all.
.Lplace_turned:
	st	PLACE_TURNS(sp)
	moveq	#1,d4
	.irp	cell,0,4,8,16,20,24,32,36,40
	move.l	\cell(a2),d0
	bpl.s	1f
	not.l	d0
1:	cmp.l	d4,d0
	ble.s	1f
	move.l	d0,d4
1:
	.endr
	move.l	d4,d0
	moveq	#10,d1
	lsr.l	d1,d0
	sub.l	d0,d4
	moveq	#0,d5
	moveq	#2,d6
	bra.s	2f
1:	lsr.l	#1,d4
	addq.w	#1,d6
2:	cmp.l	#0x10000,d4
	bcc.s	1b
	tst.w	d4
	bmi.s	2f
1:	addq.w	#1,d5
	add.w	d4,d4
	bpl.s	1b
2:	sub.w	d5,d7
	add.w	d6,d7
	subq.w	#2,d7

| Each column in turn, through the view's rows. A turn round one axis is mostly zeros.
	move.l	sp,a4
	move.w	#0x2000,a5
	.irp	column,0,1,2
	move.l	a5,d2
	move.l	a5,d3
	move.l	a5,d4
	.irp	part,0,1,2
	move.l	16*\part+4*\column(a2),d0
	lsl.l	d5,d0
	asr.l	d6,d0
	move.w	d0,(a4)+
	beq.s	1f
	move.w	d0,d1
	muls.w	{view_rows}+2*\part(a1),d1
	add.l	d1,d2
	move.w	d0,d1
	muls.w	{view_rows}+6+2*\part(a1),d1
	add.l	d1,d3
	muls.w	{view_rows}+12+2*\part(a1),d0
	add.l	d0,d4
1:
	.endr
	.irp	sum,d2,d3,d4
	lsl.l	#2,\sum
	swap	\sum
	.endr
	move.w	d2,{rows}+2*\column(a0)
	move.w	d3,{rows}+6+2*\column(a0)
	move.w	d4,{rows}+12+2*\column(a0)
	.endr
	bra	.Lplace_locate

| void tinpan_st_vertices(const Placement *, Point *, const Offset *, u32 count): Placement::project,
| for 1 to 64 vertices. About 480 cycles a vertex, and 220 for each coordinate that differs from
| the vertex before: the sums are kept, and only differences are multiplied.
|
| a0 offsets, a6 the offset before, a1 points, a2 reciprocals, a3 placement, a4 the near plane.
| d3, d4 and d5 are x, y and w. Shifted left by d6, w has 30 bits, and a5 is the depth of that.
| The stack holds the screen's width and height.

	.macro	vertex_axis axis
	move.w	(a0)+,d0
	sub.w	(a6)+,d0
	beq.s	.Lsame\@
	bvs.s	.Lvertex_wrapped\axis
.Lvertex_multiply\axis:
	move.w	{rows}+2*\axis(a3),d1
	.if	\axis == 1
	beq.s	1f			| as it is for an upright mesh and camera
	.endif
	muls.w	d0,d1
	add.l	d1,d3
1:	move.w	{rows}+6+2*\axis(a3),d1
	muls.w	d0,d1
	add.l	d1,d4
	move.w	{rows}+12+2*\axis(a3),d1
	muls.w	d0,d1
	add.l	d1,d5
.Lsame\@:
	.endm

| The difference has 17 bits, so it is off by 65536.
	.macro	vertex_wrapped axis
.Lvertex_overflowed\axis:
	.set	.Lcell,{rows}+2*\axis
	.irp	sum,d3,d4,d5
	move.w	.Lcell(a3),d1
	tst.w	d0
	bmi.s	1f
	neg.w	d1
1:	swap	d1
	clr.w	d1
	add.l	d1,\sum
	.set	.Lcell,.Lcell+6
	.endr
	bra	.Lvertex_multiply\axis
	.endm

| Writes the point whose x and y are the upper words of d0 and d1. d2 is the 13 bits of w that
| follow its first.
	.macro	vertex_divide
	move.w	d2,a6
	and.w	#-2,d2
	move.w	(a2,d2.w),d2
	swap	d0
	muls.w	d2,d0
	swap	d1
	muls.w	d2,d1
	swap	d1
	swap	d0
	add.w	{half}(a3),d0
	add.w	{half}+2(a3),d1
	move.w	d0,(a1)+
	move.w	d1,(a1)+
	cmp.w	(sp),d0
	bcc	.Lbeside\@
	moveq	#0,d2
.Lacross\@:
	cmp.w	2(sp),d1
	bcc	.Lbeyond\@
.Lflagged\@:
	move.w	d2,(a1)+
	move.w	a6,d2
	lsr.w	#2,d2
	add.w	a5,d2
	move.w	d2,(a1)+
	.subsection 1
.Lbeside\@:
	moveq	#{right},d2
	tst.w	d0
	bpl	.Lacross\@
	moveq	#{left},d2
	bra	.Lacross\@
.Lbeyond\@:
	addq.w	#{above},d2
	tst.w	d1
	bmi	.Lflagged\@
	addq.w	#{below}-{above},d2
	bra	.Lflagged\@
	.subsection 0
	.endm

| Adds \before or \after to the flags in d2 if \value is surely past that side, for d0 ahead.
	.macro	vertex_side value, half, before, after
	move.w	d0,d1
	muls.w	\half(a3),d1
	move.l	d1,a6
	move.l	\value,d1
	magnitude d1
	asr.l	#5,d1
	cmp.l	a6,d1
	ble.s	1f
	addq.w	#\before,d2
	tst.l	\value
	bmi.s	1f
	addq.w	#\after-\before,d2
1:
	.endm

	raster_routine vertices
	movem.l	ARGUMENTS(sp),d0/a1/a2/a4
	move.l	d0,a3
	move.l	a2,a0
	move.w	a4,d7
	subq.w	#1,d7
	move.l	{half}(a3),d0
	add.l	d0,d0
	move.l	d0,-(sp)
	lea	{distance_reciprocals},a2
	movem.l	{origin}(a3),d3-d5
	move.l	{near}(a3),a4
	cmp.w	#{least_w},a4
	bge.s	1f
	move.w	#{least_w},a4
1:	moveq	#2,d6
	move.w	{depth_bias}+2(a3),a5
	add.w	#-0x8000,a5		| 16 doublings
	lea	.Lvertex_origin(pc),a6
	bra.s	.Lvertex
	.irp	axis,0,1,2
.Lvertex_wrapped\axis:
	bra	.Lvertex_overflowed\axis
	.endr
.Lvertex:
	vertex_axis 0
	vertex_axis 1
	vertex_axis 2
	cmp.l	a4,d5
	blt.s	.Lvertex_to_near
.Lvertex_scale:
	move.l	d5,d2
	asl.l	d6,d2
	bvs.s	.Lvertex_farther
	swap	d2
	eor.w	#0x2000,d2
	cmp.w	#0x2000,d2
	bcc.s	.Lvertex_rescale
	move.l	d3,d0
	asl.l	d6,d0
	bvs.s	.Lvertex_to_aside
	move.l	d4,d1
	asl.l	d6,d1
	bvs.s	.Lvertex_to_aside
	vertex_divide
.Lvertex_next:
	lea	-6(a0),a6
	addq.l	#2,a0
	dbra	d7,.Lvertex
	bra	.Lvertex_return
.Lvertex_to_near:
	bra	.Lvertex_near
.Lvertex_to_aside:
	bra	.Lvertex_aside

.Lvertex_rescale:
	cmp.w	#0x4000,d2
	bcc.s	.Lvertex_farther
	addq.w	#1,d6
	lea	-2048(a5),a5
	bra	.Lvertex_scale
.Lvertex_farther:
	lea	2048(a5),a5
	subq.w	#1,d6
	bcc	.Lvertex_scale
| w has 31 bits.
	move.l	d3,d0
	move.l	d4,d1
	move.l	d5,d2
	.irp	value,d0,d1,d2
	asr.l	#1,\value
	.endr
	swap	d2
	eor.w	#0x2000,d2
	vertex_divide
	moveq	#0,d6
	lea	-2048(a5),a5
	bra	.Lvertex_next

.Lvertex_return:
	addq.l	#4,sp
	raster_return

| Placement::undivided.
.Lvertex_aside:
	moveq	#{clip},d2
	bra.s	1f
.Lvertex_near:
	moveq	#{clip}+{too_near},d2
1:	move.l	d5,d0
	bpl.s	1f
	moveq	#0,d0
1:	swap	d0
	lsr.w	#1,d0
	addq.w	#1,d0
	vertex_side d3,{half},{left},{right}
	vertex_side d4,{half}+2,{above},{below}
	moveq	#0,d0
	move.l	d0,(a1)+
	move.w	d2,(a1)+
	move.w	d0,(a1)+
	bra	.Lvertex_next

	.irp	axis,0,1,2
	vertex_wrapped \axis
	.endr

.Lvertex_origin:
	.word	0,0,0

| void tinpan_st_transform(const Placement *, const Offset *, i32 out[3]): Placement::transform.
| Follows the C convention. About 780 cycles.
	.section .text.tinpan_st_transform,"ax"
	.balign	2
	.globl	tinpan_st_transform
tinpan_st_transform:
	movem.l	d2-d4,-(sp)
	movem.l	16(sp),a0/a1
	movem.w	(a1),d0-d2
	move.l	24(sp),a1
	.irp	row,0,1,2
	dot	{rows}+6*\row,a0,d3,d4
	add.l	{origin}+4*\row(a0),d3
	move.l	d3,(a1)+
	.endr
	movem.l	(sp)+,d2-d4
	rts

| bool tinpan_st_divide(const Placement *, const i32 corner[3], Point *): Placement::divide_clipped,
| unless w has 31 bits or the corner is too far aside. Follows the C convention. About 750 cycles.
	.section .text.tinpan_st_divide,"ax"
	.balign	2
	.globl	tinpan_st_divide
tinpan_st_divide:
	movem.l	d2-d3/a2-a3/a5-a6,-(sp)
	move.l	28(sp),a3
	movem.l	32(sp),a0/a1
	move.l	{half}(a3),d0
	add.l	d0,d0
	move.l	d0,-(sp)
	move.l	8(a0),d2
	move.w	#{least_w},a2
	cmp.l	a2,d2
	bge.s	1f
	move.l	a2,d2
1:	move.w	{depth_bias}+2(a3),a5
	add.w	#-0x8000+4096,a5	| 18 doublings
	moveq	#0,d3
	move.l	#1<<29,d0
	move.l	#1<<25,d1
	bra.s	2f
1:	lsl.l	#4,d2
	addq.w	#4,d3
	lea	-4*2048(a5),a5
2:	cmp.l	d1,d2
	bcs.s	1b
	bra.s	2f
1:	add.l	d2,d2
	addq.w	#1,d3
	lea	-2048(a5),a5
2:	cmp.l	d0,d2
	bcs.s	1b
	swap	d2
	eor.w	#0x2000,d2
	cmp.w	#0x2000,d2
	bcc.s	.Ldivide_refused
	move.l	(a0)+,d0
	asl.l	d3,d0
	bvs.s	.Ldivide_refused
	move.l	(a0),d1
	asl.l	d3,d1
	bvs.s	.Ldivide_refused
	lea	{distance_reciprocals},a2
	vertex_divide
	moveq	#1,d0
1:	addq.l	#4,sp
	movem.l	(sp)+,d2-d3/a2-a3/a5-a6
	rts
.Ldivide_refused:
	moveq	#0,d0
	bra.s	1b

| void tinpan_st_light(const Lamps *, Point *, const Normal *, u32 count): Placement::light, for 1
| to 64 vertices. 280 cycles a vertex under one light.
	raster_routine light
	movem.l	ARGUMENTS(sp),a1-a4
	move.l	a3,a0
	move.w	a4,d7
	subq.w	#1,d7
	cmp.b	#1,{lamp_count}(a1)
	bhi.s	.Llight
	movem.w	{towards}(a1),a3-a5
	moveq	#0,d4
	move.b	{ambient}(a1),d4
	move.w	#255,d5
	addq.l	#{light},a2
.Llight_once:
	move.w	a3,d3
	move.b	(a0)+,d0
	ext.w	d0
	muls.w	d0,d3
	.irp	part,a4,a5
	move.w	\part,d1
	move.b	(a0)+,d0
	ext.w	d0
	muls.w	d0,d1
	add.l	d1,d3
	.endr
	bmi.s	2f
	lsl.l	#3,d3
	swap	d3
	add.w	d4,d3
	cmp.w	d5,d3
	bls.s	1f
	st	d3
1:	move.b	d3,(a2)
3:	addq.l	#1,a0
	addq.l	#8,a2
	dbra	d7,.Llight_once
	raster_return
2:	move.b	d4,(a2)
	bra.s	3b
.Llight:
	brightness 0,a1,0
	move.b	d3,{light}(a2)
	addq.l	#4,a0
	addq.l	#8,a2
	dbra	d7,.Llight
	raster_return

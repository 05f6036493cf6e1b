| The filler of 2D polygons, which equals polygon::Outline::fill of the reference crate, for a zoom
| of 1 and of 2. A row within one column of 16 pixels takes 125 cycles and a longer one 185, and each
| whole column between its ends 24. An edge takes 330, and 85 each time that it enters another column.
|
| A side's place within its column is a signed word, which is the offset of its mask in a table of
| 64 KB, and overflows when the side leaves the column. Until then the same loop runs: there is one
| for each colour and each number of columns.
|	      column's offset and place  step  next corner
| left	      d1                         a2    at a5
| right	      d2                         a3    before a6
| a0 the tables below, a1 the span's first column, a4 the masks, d3 the offset of the loop's entry,
| d4 the rows by which the right edge outlasts the left, d5 and d6 the ink, d7 the band's rows less one.

	.equ	OWN_LOOPS,8		| wider spans share a loop
	.equ	LOOP_ENTRIES,4*321	| after the table of places
	.equ	COLOUR_ENTRIES,8*41	| for -20 to 20 columns between the sides

| Finds the step of an edge that goes -d0 across and -d7 down. Clobbers \place.
	.macro	polygon_step place, step, shallow
	move.w	d7,\place
	add.w	\place,\place
	add.w	\place,\place
	move.l	(a0,\place\().w),\place
	muls.w	\place,d0
	swap	\place
	asr.l	\place,d0
	add.l	d0,d0
	move.w	d0,\step
	cmp.l	\step,d0
	bne	\shallow
	.endm

| Sets \place to the place of \x, with its column's offset in the lower word.
	.macro	polygon_place x, place
	move.w	\x,\place
	add.w	\place,\place
	add.w	\place,\place
	move.l	(a0,\place\().w),\place
	.endm

| Moves the corner at \at(\corners) a row along its edge, and \corners back by \back, unless the edge
| ends there. Sets \place to that of the corner as it was.
	.macro	polygon_shallow place, step, corners, at, back
	sub.l	\step,\step
	polygon_place \at+2(\corners),\place
	cmp.w	#-1,d7
	beq.s	.Lends\@
	moveq	#-1,d7
	add.l	#0x800*.Lzoom,d0
	lsl.l	#5-.Lzoom,d0
	swap	d0
	addq.w	#1,\at(\corners)
	add.w	d0,\at+2(\corners)
	lea	\back(\corners),\corners
.Lends\@:
	.endm

| Ends a row.
	.macro	polygon_next zoom, loop
	add.w	a2,d1
	bvs.s	.Lleft\@
	add.w	a3,d2
	dbvs	d7,\loop
	bvc	.Lpolygon\zoom\()_banded
	bra	.Lpolygon\zoom\()_right_crossed
.Lleft\@:
	bra	.Lpolygon\zoom\()_left_crossed
	.endm

	.macro	polygon_loop zoom, colour, columns
.Lpolygon\zoom\()_\colour\()_\columns:
	move.w	(a4,d1.w),d0
	.if	\columns == 0
	sub.w	(a4,d2.w),d0
	bls.s	2f
1:	paint_column \colour,d0,1
3:	lea	160*\zoom-8(a1),a1
	polygon_next \zoom,.Lpolygon\zoom\()_\colour\()_0
2:	neg.w	d0
	bne.s	1b
	addq.l	#8,a1
	bra.s	3b
	.else
	paint_column \colour,d0,1
	.if	\columns == OWN_LOOPS
	jmp	4(a0,d3.w)
	.endif
	.rept	\columns-1+(\columns/OWN_LOOPS)*(20-OWN_LOOPS)
	move.l	d5,(a1)+
	move.l	d6,(a1)+
	.endr
.Lpolygon\zoom\()_\colour\()_\columns\()_last:
	move.w	(a4,d2.w),d0
	paint_column \colour,d0,0
	.if	\columns == OWN_LOOPS
	sub.w	d3,a1
	lea	160*\zoom-8+LOOP_ENTRIES+\colour*COLOUR_ENTRIES+160(a1),a1
	.else
	lea	160*\zoom-8-8*\columns(a1),a1
	.endif
	polygon_next \zoom,.Lpolygon\zoom\()_\colour\()_\columns
	.endif
	.endm

	.macro	polygon_entries zoom, colour
	.rept	20
	bra.w	.Lpolygon\zoom\()_exchange
	.long	0
	.endr
	.irp	columns,0,1,2,3,4,5,6,7
	bra.w	.Lpolygon\zoom\()_\colour\()_\columns
	.long	0
	.endr
	.set	.Lwholes,OWN_LOOPS-1
	.rept	21-OWN_LOOPS
	bra.w	.Lpolygon\zoom\()_\colour\()_8
	bra.w	.Lpolygon\zoom\()_\colour\()_8_last-4*.Lwholes
	.set	.Lwholes,.Lwholes+1
	.endr
	.endm

| Moves a side to the next column, after its place has overflowed.
	.macro	polygon_cross place, is_left, then
	bpl.s	.Lleftwards\@
	add.l	#8<<16,\place
	.if	\is_left
	addq.l	#8,a1
	subq.w	#8,d3
	.else
	addq.w	#8,d3
	.endif
	\then
.Lleftwards\@:
	sub.l	#8<<16,\place
	.if	\is_left
	subq.l	#8,a1
	addq.w	#8,d3
	.else
	subq.w	#8,d3
	.endif
	\then
	.endm

	.macro	polygon_resume
	subq.w	#1,d7
	bcs.s	8f
	jmp	(a0,d3.w)
	.endm

	.macro	polygon_step_right
	add.w	a3,d2
	bvs.s	7f
	polygon_resume
	.endm

| void tinpan_st_polygon_N(const u16 *masks, u16 *page, Corner *first, Corner *end, u32 index) fills
| an outline whose corners, y before x, are all on the screen. It changes them.
	.macro	polygon_filler zoom
	.set	.Lzoom,\zoom
	raster_routine polygon_\zoom
	movem.l	ARGUMENTS(sp),d0/a1/a5/a6
	move.l	d0,a4
	move.w	ARGUMENTS+18(sp),d3
	lsl.w	#4,d3
	lea	.Lpolygon\zoom\()_places(pc),a0
	bsr	.Lpolygon\zoom\()_fill
	raster_return

.Lpolygon\zoom\()_left_crossed:
	polygon_cross d1,1,polygon_step_right
7:
.Lpolygon\zoom\()_right_crossed:
	polygon_cross d2,0,polygon_resume
8:
.Lpolygon\zoom\()_banded:
	tst.w	d4
	bmi.s	.Lpolygon\zoom\()_right
.Lpolygon\zoom\()_left:
	move.w	(a5)+,d7
	move.w	(a5)+,d0
	sub.w	(a5),d7
	bge	.Lpolygon\zoom\()_left_level
	sub.w	2(a5),d0
	swap	d1
	sub.w	d1,a1
	add.w	d1,d3
	polygon_step d1,a2,.Lpolygon\zoom\()_left_shallow
	polygon_place -2(a5),d1
.Lpolygon\zoom\()_left_placed:
	add.w	d1,a1
	sub.w	d1,d3
	swap	d1
	add.w	d7,d4
	bmi.s	1f
	not.w	d7
	jmp	(a0,d3.w)
1:	not.w	d7
	add.w	d4,d7
	bmi.s	.Lpolygon\zoom\()_right
	jmp	(a0,d3.w)

.Lpolygon\zoom\()_right:
	move.w	-(a6),d0
	move.w	-(a6),d7
	sub.w	-4(a6),d7
	bge.s	.Lpolygon\zoom\()_right_level
	sub.w	-2(a6),d0
	swap	d2
	sub.w	d2,d3
	polygon_step d2,a3,.Lpolygon\zoom\()_right_shallow
	polygon_place 2(a6),d2
.Lpolygon\zoom\()_right_placed:
	add.w	d2,d3
	swap	d2
	sub.w	d7,d4
	bgt.s	1f
	not.w	d7
	jmp	(a0,d3.w)
1:	not.w	d7
	sub.w	d4,d7
	jmp	(a0,d3.w)

| The polygon ends where a side turns up, or where the sides meet.
.Lpolygon\zoom\()_right_level:
	bgt.s	1f
	lea	4(a5),a3
	cmp.l	a6,a3
	bcs.s	.Lpolygon\zoom\()_right
1:	rts
.Lpolygon\zoom\()_left_level:
	bgt.s	1f
	lea	4(a5),a2
	cmp.l	a6,a2
	bcs	.Lpolygon\zoom\()_left
1:	rts

.Lpolygon\zoom\()_left_shallow:
	polygon_shallow d1,a2,a5,-4,-4
	bra	.Lpolygon\zoom\()_left_placed
.Lpolygon\zoom\()_right_shallow:
	polygon_shallow d2,a3,a6,0,4
	bra	.Lpolygon\zoom\()_right_placed

| The left side is right of the other: they change places, and the corners between them their order.
.Lpolygon\zoom\()_exchange:
	move.l	d2,d0
	clr.w	d0
	sub.l	d1,d0
	add.l	#0xFFFF,d0
	swap	d0
	add.w	d0,a1
	sub.w	d0,d3
	sub.w	d0,d3
	exg	d1,d2
	exg	a2,a3
	neg.w	d4
	movem.l	a5-a6,-(sp)
1:	move.l	-(a6),d0
	move.l	(a5),(a6)
	move.l	d0,(a5)+
	cmp.l	a6,a5
	bcs.s	1b
	movem.l	(sp)+,a5-a6
	jmp	(a0,d3.w)

| For the page at a1, the corners from a5 to a6, and 16 times the index in d3. Keeps only a0 and a4.
.Lpolygon\zoom\()_fill:
	move.w	(a5),d0
	mulu.w	#160*\zoom,d0
	add.w	d0,a1
	movem.l	1f(pc,d3.w),d3/d5/d6
	moveq	#0,d1
	moveq	#0,d2
	moveq	#0,d4
	bra	.Lpolygon\zoom\()_left
1:
	.irp	colour,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.long	LOOP_ENTRIES+\colour*COLOUR_ENTRIES+160
	.word	-(\colour&1),-(\colour>>1&1),-(\colour>>2&1),-(\colour>>3),0,0
	.endr

| For each height, from the greatest: a shift, and minus the reciprocal that it applies to.
	.set	.Lheight,200
	.set	.Lbits,7
	.rept	200
	.if	.Lheight < 1<<.Lbits
	.set	.Lbits,.Lbits-1
	.endif
	.word	.Lbits+2-\zoom,-((0x1000<<.Lbits)/.Lheight)
	.set	.Lheight,.Lheight-1
	.endr
.Lpolygon\zoom\()_places:
	.set	.Lx,0
	.rept	321
	.word	(.Lx&15)*0x1000+0x800*\zoom-0x8000,.Lx/16*8
	.set	.Lx,.Lx+\zoom
	.endr
	.irp	colour,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	polygon_entries \zoom,\colour
	.endr
	.irp	colour,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.irp	columns,0,1,2,3,4,5,6,7,8
	polygon_loop \zoom,\colour,\columns
	.endr
	.endr
	.endm

	polygon_filler 2
	polygon_filler 1

| const u8 *tinpan_st_polygon_stream(const u16 *masks, u16 *page, const u8 *polygons, const u8 *limit,
| const u8 *vertices, u32 vertex_bytes) fills a frame's polygons at a zoom of 1, with corners by index
| unless `vertices` is null. It stops at the frame's end, at a polygon that does not start before
| `limit`, or at one with a wrong index or a corner below the screen, and gives that address. `page`
| has room for 256 pixels across. 250 cycles a polygon and 125 a corner, besides filling.
|
| The corners go to the stack twice over, at a1 and a6, so that an outline can start at any of them.
	.equ	STREAM_BYTES,2*4*15
	.equ	STREAM_MASKS,STREAM_BYTES+ARGUMENTS
	.equ	STREAM_PAGE,STREAM_MASKS+4
	.equ	STREAM_NEXT,STREAM_MASKS+8
	.equ	STREAM_VERTICES,STREAM_MASKS+16

| The loop over the polygons. d2 is the least y so far, and a5 its corner.
	.macro	stream_corners is_indexed
.Lstream\@:
	move.l	STREAM_NEXT(sp),a2
	cmp.l	STREAM_NEXT+4(sp),a2
	bcc.s	.Lstream_stop
	move.b	(a2)+,d3
	cmp.b	#0xFD,d3
	bcc.s	.Lstream_stop
	moveq	#15,d7
	and.w	d3,d7
	and.w	#0xF0,d3
	move.w	d7,d6
	add.w	d6,d6
	add.w	d6,d6
	subq.w	#1,d7
	bcs.s	.Lstream_stop
	move.l	sp,a1
	lea	(a1,d6.w),a6
	.if	\is_indexed
	movem.l	STREAM_VERTICES(sp),d0/d4
	move.l	d0,a3
	.endif
	moveq	#0,d1
	moveq	#201-256,d5
	moveq	#-1,d2
1:
	.if	\is_indexed
	moveq	#0,d0
	move.b	(a2)+,d0
	add.w	d0,d0
	cmp.w	d4,d0
	bcc.s	.Lstream_stop
	move.b	1(a3,d0.w),d1
	.else
	move.b	(a2)+,d0
	move.b	(a2)+,d1
	.endif
	cmp.b	d5,d1
	bcc.s	.Lstream_stop
	cmp.b	d2,d1
	bcc.s	2f
	move.b	d1,d2
	move.l	a1,a5
2:	swap	d1
	.if	\is_indexed
	move.b	(a3,d0.w),d1
	.else
	move.b	d0,d1
	.endif
	move.l	d1,(a1)+
	move.l	d1,(a6)+
	dbra	d7,1b
	move.l	a2,STREAM_NEXT(sp)
	lea	4(a5,d6.w),a6
	move.l	STREAM_PAGE(sp),a1
	bsr	.Lpolygon1_fill
	bra.s	.Lstream\@
	.endm

	.globl	tinpan_st_polygon_stream
tinpan_st_polygon_stream:
	movem.l	d2-d7/a2-a6,-(sp)
	lea	-STREAM_BYTES(sp),sp
	move.l	STREAM_MASKS(sp),a4
	lea	.Lpolygon1_places(pc),a0
	tst.l	STREAM_VERTICES(sp)
	bne	.Lstream_indexed
	stream_corners 0
.Lstream_stop:
	move.l	STREAM_NEXT(sp),d0
	lea	STREAM_BYTES(sp),sp
	raster_return
.Lstream_indexed:
	stream_corners 1

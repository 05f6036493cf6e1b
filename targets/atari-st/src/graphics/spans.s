| Quad::fill on a page of bit planes, with the walk of fill.s, for a zoom of 1 and of 2. A column is
| 16 pixels of the screen. A row within one column takes 220 cycles and a longer one 270, or 330 and
| 430 if it is dithered; each whole column between its ends adds 24.
|
| The sides' x, in d1 and d4, are in sixteenths, so that they are offsets into a table of ends.
| a4 that table, d5 and d7 the ink of a column, d2 the rows left of a band.

| The stack frame goes on.
	.equ	ROW_LOOP,QUAD_BYTES
	.equ	ODD_BITS,ROW_LOOP+4	| those in which the ink of the next row differs
	.equ	PLANES_BYTES,ODD_BITS+8

| An entry of the table, for a span that starts at its x and for one that ends before it.
	.equ	START_MASK,0		| twice
	.equ	START_CODE,4		| 4 times its column, which is what a whole one takes in code
	.equ	START_OFFSET,6
	.equ	END_MASK,8		| twice
	.equ	END_CODE,12		| negated

| Sets d0 and d6 to the offsets of the sides' entries. If \is_clipped, goes to \gone once the span is off
| the screen and moves away from it.
	.macro	planes_entries is_clipped, gone
	move.l	d1,d0
	swap	d0
	move.l	d4,d6
	swap	d6
	.if	\is_clipped
	move.w	#16*.Lwidth,d3
	cmp.w	d3,d0
	bls.s	2f
	blt.s	1f
	move.l	a2,d0
	bpl	\gone
	move.w	d3,d0
	bra.s	2f
1:	moveq	#0,d0
2:	cmp.w	d3,d6
	bls.s	2f
	bgt.s	1f
	move.l	a3,d6
	ble	\gone
	moveq	#0,d3
1:	move.w	d3,d6
2:
	.endif
	moveq	#-16,d3
	and.w	d3,d0
	and.w	d3,d6
	.endm

| Gives the pixels of the mask in d0 the ink, and moves a1 on. Clobbers d3.
	.macro	planes_blend
	.irp	ink,d5,d7
	move.l	(a1),d3
	eor.l	\ink,d3
	and.l	d0,d3
	eor.l	d3,(a1)+
	.endr
	.endm

| Jumps to as many whole columns as lie between two that are -d6/4 apart.
	.macro	planes_wholes
	jmp	.Lwholes\@+4(pc,d6.w)
	.rept	18
	move.l	d5,(a1)+
	move.l	d7,(a1)+
	.endr
.Lwholes\@:
	.endm

	.macro	planes_odd_row
	movem.l	ODD_BITS(sp),d0/d3
	eor.l	d0,d5
	eor.l	d3,d7
	.endm

	.macro	planes_next row, is_dithered
	.if	\is_dithered
	planes_odd_row
	.endif
	add.l	a2,d1
	add.l	a3,d4
	lea	160*.Lzoom(a0),a0
	dbra	d2,\row
	swap	d2
	.endm

| The rows of a band in one colour, whose planes are each set or cleared by one instruction.
	.macro	planes_solid zoom, colour, is_clipped
.Lshort\@:
	bgt.s	1f
	swap	d6
	and.w	d6,d0
	beq.s	1f
	paint_column \colour,d0,1
1:	planes_next .Lsolid_\zoom\()_\colour\()_\is_clipped,0
	bra	.Lplanes\zoom\()_filled
.Lsolid_\zoom\()_\colour\()_\is_clipped:
	planes_entries \is_clipped,.Lplanes\zoom\()_gone
	movem.w	START_MASK+2(a4,d0.w),d0/d3/a1
	add.l	a0,a1
	move.l	END_MASK+2(a4,d6.w),d6
	add.w	d3,d6
	bge.s	.Lshort\@
	paint_column \colour,d0,1
	planes_wholes
	swap	d6
	paint_column \colour,d6,1
	planes_next .Lsolid_\zoom\()_\colour\()_\is_clipped,0
	bra	.Lplanes\zoom\()_filled
	.endm

	.macro	planes_dithered zoom, is_clipped
.Lshort\@:
	bgt.s	1f
	and.l	END_MASK(a4,d6.w),d0
	beq.s	1f
	planes_blend
1:	planes_next .Ldithered_\zoom\()_\is_clipped,1
	bra	.Lplanes\zoom\()_filled
.Ldithered_\zoom\()_\is_clipped:
	planes_entries \is_clipped,.Lplanes\zoom\()_gone
	movem.w	START_CODE(a4,d0.w),d3/a1
	move.l	START_MASK(a4,d0.w),d0
	add.l	a0,a1
	add.w	END_CODE(a4,d6.w),d3
	bge.s	.Lshort\@
	swap	d6
	move.w	d3,d6
	planes_blend
	planes_wholes
	swap	d6
	move.l	END_MASK(a4,d6.w),d0
	planes_blend
	planes_next .Ldithered_\zoom\()_\is_clipped,1
	bra	.Lplanes\zoom\()_filled
	.endm

	.macro	planes_rows
	swap	d2
	move.w	d3,d2
	move.l	ROW_LOOP(sp),a1
	jmp	(a1)
	.endm

| void tinpan_st_fill_planes_N(u16 *page, const Quad *, u32 ink), as tinpan_st_fill.
	.macro	planes_filler zoom, even_pixels
	.set	.Lzoom,\zoom
	.set	.Lwidth,320/\zoom
	raster_routine fill_planes_\zoom
	movem.l	ARGUMENTS(sp),a0-a2
	move.w	a2,d0
	bsr.s	tinpan_st_fill_planes_quad_\zoom
	raster_return

.Lplanes\zoom\()_nothing:
	lea	PLANES_BYTES(sp),sp
	rts

| The same for the page at a0, the quad at a1 and the ink in d0. Clobbers all.
	.globl	tinpan_st_fill_planes_quad_\zoom
tinpan_st_fill_planes_quad_\zoom:
	lsl.w	#5,d0
	lea	.Lplanes\zoom\()_inks(pc),a2
	add.w	d0,a2
	lea	QUAD_BYTES-PLANES_BYTES(sp),sp
	quad_open .Lplanes\zoom\()_nothing,200/\zoom
	quad_first_row \zoom
	move.w	d2,RIGHT_END(sp)
	movem.l	(a2)+,d0/d3/d5/d7
	movem.l	d0/d3,ODD_BITS(sp)
	btst	#4,d2
	beq.s	1f
	eor.l	d0,d5
	eor.l	d3,d7
| Its sides stay between its corners, if no height overflows.
1:	tst.l	d6
	bmi.s	1f
	move.w	#16*.Lwidth,d0
	cmp.w	LOWEST(sp),d0
	bcs.s	1f
	.irp	corner,0,4,8
	cmp.w	\corner(a1),d0
	bcs.s	1f
	.endr
	cmp.w	12(a1),d0
	bcc.s	2f
1:	addq.l	#4,a2
2:	move.l	(a2),ROW_LOOP(sp)
	lea	.Lplanes\zoom\()_ends(pc),a4
	flat_walk planes\zoom,planes_rows,PLANES_BYTES,1

| The rest of the band is empty.
.Lplanes\zoom\()_gone:
	move.l	d2,d0
	swap	d0
	cmp.w	BOTTOM(sp),d0
	bge	.Lplanes\zoom\()_nothing
	btst	#0,d2
	bne.s	1f
	planes_odd_row
1:	planes_next 1b,0
	bra	.Lplanes\zoom\()_filled

	.irp	is_clipped,0,1
	planes_dithered \zoom,\is_clipped
	.irp	colour,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	planes_solid \zoom,\colour,\is_clipped
	.endr
	.endr

.Lplanes\zoom\()_ends:
	.set	.Lx,0
	.rept	.Lwidth+1
	.word	0xFFFF>>(.Lx&15),0xFFFF>>(.Lx&15),.Lx/16*4,.Lx/16*8
	.set	.Lmask,0xFFFF<<(-.Lx&15)&0xFFFF
	.word	.Lmask,.Lmask,4-(.Lx+15)/16*4,0
	.set	.Lx,.Lx+\zoom
	.endr

| For each ink: its odd bits, its column on an even row, and its two loops.
.Lplanes\zoom\()_inks:
	.irp	even,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.irp	odd,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.irp	plane,0,1,2,3
	.word	((\even^\odd)>>\plane&1)*0xFFFF
	.endr
	.irp	plane,0,1,2,3
	.word	(\even>>\plane&1)*\even_pixels+(\odd>>\plane&1)*(0xFFFF-\even_pixels)
	.endr
	planes_loops \zoom,\even,\odd
	.endr
	.endr
	.endm

	.macro	planes_loops zoom, even, odd
	.if	\even == \odd
	.long	.Lsolid_\zoom\()_\even\()_0,.Lsolid_\zoom\()_\even\()_1,0,0
	.else
	.long	.Ldithered_\zoom\()_0,.Ldithered_\zoom\()_1,0,0
	.endif
	.endm

	planes_filler 1,0xAAAA
	planes_filler 2,0xCCCC

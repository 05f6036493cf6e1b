| Drawing the sprites that sprite_cache.rs has prepared, for a zoom N of 1 or 2. An opaque cell takes
| 36 cycles, a masked one 80, a run 44, a strip 70, and finding and clipping a sprite 450.
|
| A run is the row after its last and its number of cells as bytes, the offset of its code below, the
| offset of that row, and its cells.
| a0 the runs, a1 that row, a2 the strip's top, d1 the strips left, d2 the step to the next.
| a4 the cache's buckets, a5 the page, d3 to d5 a key's shape, pixels and inks, d6 x and d7 y.
	.equ	MASKED_CODE,12
	.equ	OPAQUE_CODE,6

	.macro	sprite_cells zoom, is_masked
	.set	.Lcell_row,-{longest_run}
	.rept	{longest_run}
	.if	\is_masked
	movep.l	160*\zoom*.Lcell_row(a1),d0
	and.l	(a0)+,d0
	or.l	(a0)+,d0
	.else
	move.l	(a0)+,d0
	.endif
	movep.l	d0,160*\zoom*.Lcell_row(a1)
	.set	.Lcell_row,.Lcell_row+1
	.endr
	.endm

	.macro	sprite_run
	move.l	(a0)+,d0
	move.w	(a0)+,a1
	add.l	a2,a1
	jmp	(a3,d0.w)
	.endm

| Draws the cells of a run that are on the page. d5 counts them, and d4 those below.
	.macro	sprite_clipped_run zoom, is_masked, code, next
	swap	d0
	moveq	#0,d5
	move.b	d0,d5
	lsr.w	#8,d0
	add.w	d7,d0
	moveq	#0,d4
	cmp.w	#200/\zoom,d0
	ble.s	4f
	move.w	d0,d4
	move.w	#200/\zoom,d0
	sub.w	d0,d4
	sub.w	d4,d5
	ble.s	6f
	move.w	d4,d6
	mulu.w	#160*\zoom,d6
	sub.l	d6,a1
4:	sub.w	d5,d0
	bpl.s	7f
	add.w	d0,d5
	ble.s	5f
	lsl.w	#2+\is_masked,d0
	sub.w	d0,a0
	bra.s	7f
5:	sub.w	d0,d5
6:	add.w	d5,d4
	bra	9f
7:	mulu.w	#\code,d5
	move.w	#\code*{longest_run},d0
	sub.w	d5,d0
	jmp	8f(pc,d0.w)
8:	sprite_cells \zoom,\is_masked
9:	lsl.w	#2+\is_masked,d4
	add.w	d4,a0
	bra	\next
	.endm

| Lowers the job's edge at \edge to \value, or raises it.
	.macro	sprite_cover edge, value, unless
	cmp.w	\edge(a2),\value
	\unless\().s	.Lcovered\@
	move.w	\value,\edge(a2)
.Lcovered\@:
	.endm

| Widens the area of the job at a2 by the sprite, which is d0 wide. Its sheet's sizes are at a1.
	.macro	sprite_area
	sprite_cover {job_area},d6,bge
	sprite_cover {job_area}+2,d7,bge
	add.w	d6,d0
	sprite_cover {job_area}+4,d0,ble
	moveq	#0,d0
	move.b	-2(a1),d0
	add.w	d7,d0
	sprite_cover {job_area}+6,d0,ble
	.endm

	.macro	sprite_drawer zoom
| bool tinpan_st_sprite_N(u16 *page, Entry **buckets, const Key *, i32 x, i32 y) draws one, if it is in
| the cache. The key lacks the place within a cell.
	.section .text.tinpan_st_sprite_\zoom,"ax"
	.balign	2
	.globl	tinpan_st_sprite_\zoom, tinpan_st_sprites_\zoom
tinpan_st_sprite_\zoom:
	movem.l	d2-d7/a2-a5,-(sp)
	move.l	44(sp),a5
	move.l	48(sp),a4
	move.l	52(sp),a0
	movem.l	(a0),d3-d5
	movem.l	56(sp),d6-d7
	bsr.s	.Lsprite\zoom
	movem.l	(sp)+,d2-d7/a2-a5
	rts

| The same with registers. Sets d0 and the flags. Clobbers d1, d2 and a0-a3.
.Lsprite\zoom:
	moveq	#8/\zoom-1,d2
	and.w	d6,d2
	or.l	d3,d2
	move.w	d4,d0
	lsr.w	#4,d0
	add.b	d2,d0
	add.w	d0,d0
	add.w	d0,d0
	and.w	#4*{buckets}-4,d0
	move.l	(a4,d0.w),d0
	bne.s	2f
1:	tst.l	d0
	bne.s	2f
	rts
2:	move.l	d0,a0
	move.l	(a0)+,d0
	cmp.l	(a0)+,d2
	bne.s	1b
	cmp.l	(a0)+,d4
	bne.s	1b
	cmp.l	(a0)+,d5
	bne.s	1b
	move.w	(a0)+,a3		| the lowest y at which it is whole
	move.w	d6,d2
	asr.w	#4-\zoom,d2
	move.w	(a0)+,d1
	add.w	d2,d1
	moveq	#40,d0
	cmp.w	d0,d1
	ble.s	1f
	move.w	d0,d1
1:	moveq	#0,d0
	tst.w	d2
	bpl.s	1f
	sub.w	d2,d0
	add.w	d0,d0
	moveq	#0,d2
1:	sub.w	d2,d1
	ble.s	.Lsprite\zoom\()_drawn
	subq.w	#1,d1
	move.w	(a0,d0.w),d0
	add.l	d0,a0
	move.w	#160*\zoom,d0
	muls.w	d7,d0
	move.l	a5,a2
	add.l	d0,a2
	moveq	#1,d0
	and.w	d2,d0
	sub.w	d0,d2
	lsl.w	#2,d2
	add.w	d0,d2
	add.w	d2,a2
	moveq	#1,d2
	tst.w	d0
	beq.s	1f
	moveq	#7,d2
1:	cmp.w	a3,d7
	bhi	.Lsprite\zoom\()_clipped
	lea	.Lsprite\zoom\()_strip(pc),a3
1:	sprite_run
.Lsprite\zoom\()_strip:
	add.w	d2,a2
	eor.w	#6,d2
	dbra	d1,1b
.Lsprite\zoom\()_drawn:
	moveq	#1,d0
	rts
	.org	.Lsprite\zoom\()_strip+{masked_end}-MASKED_CODE*{longest_run}
	sprite_cells \zoom,1
	sprite_run
	.org	.Lsprite\zoom\()_strip+{opaque_end}-OPAQUE_CODE*{longest_run}
	sprite_cells \zoom,0
	sprite_run

.Lsprite\zoom\()_clipped:
	movem.l	d4-d6,-(sp)
.Lsprite\zoom\()_run:
	move.l	(a0)+,d0
	move.w	(a0)+,a1
	add.l	a2,a1
	tst.w	d0
	bne.s	1f
	add.w	d2,a2
	eor.w	#6,d2
	dbra	d1,.Lsprite\zoom\()_run
	movem.l	(sp)+,d4-d6
	moveq	#1,d0
	rts
1:	cmp.w	#{masked_end},d0
	bhi	2f
	sprite_clipped_run \zoom,1,MASKED_CODE,.Lsprite\zoom\()_run
2:	sprite_clipped_run \zoom,0,OPAQUE_CODE,.Lsprite\zoom\()_run

| const Record *tinpan_st_sprites_N(ListJob *, const Record *end) draws the wanted records before `end`
| from the last to the first, for as long as they are sprites or rows in the cache. It gives the end of
| those that are left. 400 cycles a record and 170 a letter, besides drawing. a6 is the record.
tinpan_st_sprites_\zoom:
	movem.l	d2-d7/a2-a6,-(sp)
	movem.l	48(sp),a2/a6
	move.l	{job_page}(a2),a5
	move.l	{job_buckets}(a2),a4
.Lsprites\zoom:
	move.l	48(sp),a2
	cmp.l	{job_first}(a2),a6
	beq	.Lsprites\zoom\()_end
	lea	-{record}(a6),a6
	move.b	{kind}(a6),d2
	bmi.s	.Lsprites\zoom
	move.b	{record_flags}(a6),d1
	move.b	{job_mask}(a2),d0
	and.b	d1,d0
	cmp.b	{job_wanted}(a2),d0
	bne.s	.Lsprites\zoom
	moveq	#127,d0
	and.b	{image}(a6),d0
	lsl.w	#2,d0
	move.l	{job_versions}(a2),a0
	move.l	(a0,d0.w),d5
	lsl.w	#2,d0
	lea	4*{buckets}(a4),a1	| the sheets
	add.w	d0,a1
	cmp.l	(a1)+,d5
	bne.s	.Lsprites\zoom\()_stop
	move.l	(a1)+,d4
	move.l	(a1)+,d3
	and.b	#7,d1
	lsl.b	#3,d1
	move.b	d1,d3
	btst	#5,d1
	beq.s	1f
	moveq	#127,d5
	and.b	{color}(a6),d5
	move.l	{job_inks}(a2),a0
	move.b	(a0,d5.w),d5
1:	movem.w	{x}(a6),d6/d7
	move.w	{frame}(a6),d1
	subq.b	#{sprite},d2
	bne.s	.Lsprites\zoom\()_row
	cmp.w	2(a1),d1
	bcs.s	1f
.Lsprites\zoom\()_stop:
	lea	{record}(a6),a6
.Lsprites\zoom\()_end:
	move.l	a6,d0
	movem.l	(sp)+,d2-d7/a2-a6
	rts
1:	mulu.w	(a1),d1
	add.l	d1,d4
	move.w	-4(a1),d0
	sprite_area
	bsr	.Lsprite\zoom
	bne	.Lsprites\zoom
	bra.s	.Lsprites\zoom\()_stop

| The stack holds the end of the row's frames, the sheet's frame bytes, frames and pixels, and the record.
.Lsprites\zoom\()_row:
	subq.b	#{row}-{sprite},d2
	bne.s	.Lsprites\zoom\()_stop
	cmp.w	#{row_frames},d1
	bhi	.Lsprites\zoom\()_stop
	move.w	-4(a1),d0
	mulu.w	d1,d0
	sprite_area
	move.l	a6,-(sp)
	move.l	d4,-(sp)
	move.l	(a1),-(sp)
	pea	(a6,d1.w)
	moveq	#1,d0
1:	cmp.l	(sp),a6
	beq.s	3f
	cmp.w	#320/\zoom,d6
	bge.s	3f
	moveq	#0,d4
	move.b	(a6)+,d4
	move.l	d3,d1
	swap	d1
	add.w	d6,d1
	ble.s	2f
	cmp.w	6(sp),d4
	bcc.s	2f
	mulu.w	4(sp),d4
	add.l	8(sp),d4
	move.w	d1,-(sp)
	bsr	.Lsprite\zoom
	move.w	(sp)+,d1
	tst.w	d0
	beq.s	3f
2:	move.w	d1,d6
	bra.s	1b
3:	lea	12(sp),sp
	move.l	(sp)+,a6
	tst.w	d0
	bne	.Lsprites\zoom
	bra	.Lsprites\zoom\()_stop
	.endm

	sprite_drawer 1
	sprite_drawer 2

| void tinpan_st_sprite_N(const u16 *runs, u8 *cell, u32 count, i32 y) draws `count` strips of a
| sprite that sprites.rs has prepared, for a zoom N of 1 or 2. `cell` is the first strip's at the
| sprite's top, and `y` the row of that. Follows the C convention.
| 36 cycles an opaque cell, 80 a masked one, 40 a run and 70 a strip.
| tinpan_st_clipped_sprite_N is the same, but leaves out the rows that are off the page. It takes 45
| cycles more for each cell.
|
| A run is the offset of its code below, the offset of the row after its last, and its cells.
| a0 the runs, a1 that row, a2 the strip's top, d2 and d3 the steps to the next two strips.
	.equ	MASKED_CODE,12*{longest_run}
	.equ	OPAQUE_CODE,6*{longest_run}

	.macro	sprite_masked at
	movep.l	\at(a1),d0
	and.l	(a0)+,d0
	or.l	(a0)+,d0
	movep.l	d0,\at(a1)
	.endm

	.macro	sprite_opaque at
	move.l	(a0)+,d0
	movep.l	d0,\at(a1)
	.endm

	.macro	sprite_open name, saved, bytes
	.section .text.tinpan_st_\name,"ax"
	.balign	2
	.globl	tinpan_st_\name
tinpan_st_\name:
	movem.l	\saved,-(sp)
	move.l	\bytes+4(sp),a0
	move.l	\bytes+8(sp),d0
	move.l	d0,a2
	move.w	\bytes+14(sp),d1
	moveq	#1,d2
	moveq	#7,d3
	and.w	d2,d0
	beq.s	1f
	exg	d2,d3
1:
	.endm

	.macro	sprite_run
	move.w	(a0)+,d0
	move.w	(a0)+,a1
	add.l	a2,a1
	jmp	(a3,d0.w)
	.endm

	.macro	sprite_drawer zoom
	sprite_open sprite_\zoom,d2-d3/a2-a3,16
	lea	.Lsprite\zoom\()_strip(pc),a3
	dbra	d1,1f
	bra.s	2f
.Lsprite\zoom\()_strip:
	add.w	d2,a2
	exg	d2,d3
	dbra	d1,1f
2:	movem.l	(sp)+,d2-d3/a2-a3
	rts
1:	sprite_run
	.org	.Lsprite\zoom\()_strip+{masked_end}-MASKED_CODE
	.set	.Lrow,-{longest_run}
	.rept	{longest_run}
	sprite_masked 160*\zoom*.Lrow
	.set	.Lrow,.Lrow+1
	.endr
	sprite_run
	.org	.Lsprite\zoom\()_strip+{opaque_end}-OPAQUE_CODE
	.set	.Lrow,-{longest_run}
	.rept	{longest_run}
	sprite_opaque 160*\zoom*.Lrow
	.set	.Lrow,.Lrow+1
	.endr
	sprite_run

| d4 is a cell's row as an offset in the page, d5 the run's end likewise, and d6 the sprite's top.
	sprite_open clipped_sprite_\zoom,d2-d6/a2,24
	move.w	24+18(sp),d6
	muls.w	#160*\zoom,d6
	sub.l	d6,a2
	bra.s	2f
1:	add.w	d2,a2
	exg	d2,d3
2:	dbra	d1,3f
	movem.l	(sp)+,d2-d6/a2
	rts
3:	move.w	(a0)+,d0
	move.w	(a0)+,d5
	tst.w	d0
	beq.s	1b
	add.w	d6,d5
	move.w	d5,d4
	sub.w	#{masked_end},d0
	bpl.s	6f
	sprite_clipped_run \zoom,12,masked
6:	sub.w	#{opaque_end}-{masked_end},d0
	sprite_clipped_run \zoom,6,opaque
	.endm

| Of a run whose code is -d0 bytes, with \bytes for each cell.
	.macro	sprite_clipped_run zoom, bytes, kind
	muls.w	#(160*\zoom*64+\bytes/2)/\bytes,d0
	add.l	#16*64,d0
	asr.l	#6,d0
	and.w	#-32,d0
	add.w	d0,d4
4:	cmp.w	#32000,d4
	bcc.s	5f
	lea	(a2,d4.w),a1
	sprite_\kind 0
	add.w	#160*\zoom,d4
	cmp.w	d5,d4
	bne.s	4b
	bra	3b
5:	addq.l	#\bytes*2/3,a0
	add.w	#160*\zoom,d4
	cmp.w	d5,d4
	bne.s	4b
	bra	3b
	.endm

	sprite_drawer 1
	sprite_drawer 2

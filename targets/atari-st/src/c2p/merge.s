| Converting all but the transparent pixels of a rectangle, and leaving it transparent. The job's
| source is pre-shifted bytes, and is written. A cell is the pixels of one movep.
| With doubled pixels a cell takes 124 cycles, or 80 if it is transparent, or 270 if some of it is.
|
| a0 pixels, a1 the table, a6 the screen, d7 four transparent pixels.

| Sets \planes to the cell whose pixels are in \left, and also in \right if they are not doubled.
| Clobbers those.
	.macro	merge_look_up planes, left, right
	move.l	(a1,\left\().w),\planes
	swap	\left
	or.l	64(a1,\left\().w),\planes
	.ifnb	\right
	or.l	-128(a1,\right\().w),\planes
	swap	\right
	or.l	-64(a1,\right\().w),\planes
	.endif
	.endm

| Turns the transparent ones of \pixels into index 0, and gives \mask index 15 where they were.
	.macro	merge_split pixels, mask
	move.l	\pixels,\mask
	and.l	d7,\mask
	eor.l	\mask,\pixels
	move.l	\mask,d4
	lsr.l	#4,d4
	sub.l	d4,\mask
	.endm

	.macro	merge_cell half, right, right_mask
	move.l	(a0),d0
	move.l	d7,(a0)+
	move.l	d0,d2
	.ifnb	\right
	move.l	(a0),\right
	move.l	d7,(a0)+
	or.l	\right,d2
	.endif
	and.l	d7,d2
	bne.s	.Lmerge_some\half\right
	merge_look_up d2,d0,\right
	movep.l	d2,\half(a6)
.Lmerge_done\half\right:
	.endm

	.macro	merge_some half, right, right_mask
.Lmerge_some\half\right:
	cmp.l	d7,d0
	.ifnb	\right
	bne.s	.Lmerge_mixed\@
	cmp.l	d7,\right
	.endif
	beq.s	.Lmerge_done\half\right
.Lmerge_mixed\@:
	.subsection 1
.Lmerge_masked\@:
	merge_split d0,d2
	.ifnb	\right
	merge_split \right,\right_mask
	.endif
	merge_look_up d4,d2,\right_mask
	movep.l	\half(a6),d2
	and.l	d2,d4
	merge_look_up d2,d0,\right
	or.l	d4,d2
	movep.l	d2,\half(a6)
	bra	.Lmerge_done\half\right
	.subsection 0
	bra	.Lmerge_masked\@
	.endm

	.macro	c2p_merge format, bytes, registers:vararg
	c2p_routine merge_\format
	c2p_enter
	move.l	#{transparent}*0x01010101,d7
	move.w	{columns}(a2),d0
	move.w	{source_stride}(a2),a3
	move.w	{screen_stride}(a2),a4
	lsl.w	#3,d0
	sub.w	d0,a4
	.rept	\bytes/8
	sub.w	d0,a3
	.endr
	move.w	{rows}(a2),d6
	subq.w	#1,d6
	bra.s	.Lmerge_row_\format
	merge_some 0,\registers
.Lmerge_row_\format:
	move.w	{columns}(a2),d5
	subq.w	#1,d5
.Lmerge_column_\format:
	merge_cell 0,\registers
	merge_cell 1,\registers
	addq.l	#8,a6
	dbra	d5,.Lmerge_column_\format
	add.w	a3,a0
	add.w	a4,a6
	dbra	d6,.Lmerge_row_\format
	c2p_leave
	merge_some 1,\registers
	.endm

	c2p_merge pairs,8
	c2p_merge fine,16,d1,d3

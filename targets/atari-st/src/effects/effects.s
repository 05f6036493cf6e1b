| Texels straight into the planes. A cell is four pixels of 160x100, and takes 96 cycles: three
| texels make the address of their planes in a table, and the fourth is stored as planes. Each
| instruction holds its texel's offset from a0.
	.section .text.tinpan_st_rotozoom,"ax"
	.balign	2
	.globl	tinpan_st_rotozoom, tinpan_st_texel_row

| Sets the lower word of \to to the offset of the texel whose v is d5, and whose u has its upper byte
| in d6 and its lower in d7. Then steps on by d2, d3 and d4.
	.macro	effect_offset to
	move.w	d5,\to
	move.b	d6,\to
	and.w	#0xFCFC,\to
	add.w	d2,d5
	add.b	d4,d7
	addx.b	d3,d6
	.endm

| Loads the step at \at(a3).
	.macro	effect_step at
	move.b	\at(a3),d3
	move.b	\at+1(a3),d4
	move.w	\at+2(a3),d2
	.endm

| void tinpan_st_rotozoom(const Rotozoom *, u16 *page, const u8 *middle, const u32 *table): writes the
| offsets of one row into the code below, and runs that for each row. Follows the C convention.
| 398,000 cycles.
tinpan_st_rotozoom:
	movem.l	d2-d7/a2-a5,-(sp)
	move.l	44(sp),a3
	effect_step {across}
	move.w	#512,d5
	moveq	#2,d6
	moveq	#0,d7
	lea	tinpan_st_texel_row(pc),a0
	moveq	#39,d1
1:	effect_offset d0
	move.w	d0,{place_0}(a0)
	effect_offset d0
	addq.w	#{offset_1},d0
	move.w	d0,{place_1}(a0)
	effect_offset d0
	addq.w	#{offset_2},d0
	move.w	d0,{place_2}(a0)
	effect_offset d0
	add.w	#{offset_3},d0
	move.w	d0,{place_3}(a0)
	lea	{cell_bytes}(a0),a0
	dbra	d1,1b

	effect_step {down}
	move.b	{corner}(a3),d6
	move.b	{corner}+1(a3),d7
	move.w	{corner}+2(a3),d5
	movem.l	48(sp),a2/a4/a5
	move.l	a5,d0
	lea	32000(a2),a5
2:	effect_offset d1
	move.l	a4,a0
	add.w	d1,a0
tinpan_st_texel_row:
	.set	.Lcell,0
	.rept	40
	move.w	1(a0),d0
	move.b	1(a0),d0
	or.w	1(a0),d0
	move.l	d0,a1
	move.l	1(a0),d1
	or.l	(a1),d1
	movep.l	d1,(.Lcell/2*8+.Lcell%2)(a2)
	.set	.Lcell,.Lcell+1
	.endr
	lea	320(a2),a2
	cmp.l	a5,a2
	bne	2b
	movem.l	(sp)+,d2-d7/a2-a5
	rts

| void tinpan_st_warp(const u16 *code, u16 *page, const u8 *first, const u32 *table): calls 100 copies
| of that row and its `lea`, which end in an rts. Follows the C convention. 385,000 cycles.
	.section .text.tinpan_st_warp,"ax"
	.balign	2
	.globl	tinpan_st_warp
tinpan_st_warp:
	move.l	a2,-(sp)
	move.l	8(sp),a1
	move.l	12(sp),a2
	move.l	16(sp),a0
	move.l	20(sp),d0
	jsr	(a1)
	move.l	(sp)+,a2
	rts

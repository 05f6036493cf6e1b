| void tinpan_st_texture(const Job *): the runs of Brush::fill, as bytes in the c2p's form. It follows
| the C convention. 64 cycles a pixel, or 92 with holes, and about 330 a run, or 440 if its step is new.
|
| The 68000 shifts slowly, so a spot is spread over two registers that each have a whole part in
| their low word, and the other's fraction in their high word. `addx` passes the carries round.
|
|   d2, in steps of d4: the spot's low 18 bits, 7 zeros, and the texel's column
|   d3, in steps of d5: the 9 bits of that column's fraction, 9 zeros, and the spot's high 14 bits
|
| d6 and d7 are their masks, a0 the pixel, a1 the texels, a2 and a3 the inks of alternate pixels,
| a4 the run's end, a5 the next run, and a6 the step that d4 and d5 were made from.

| Spreads the spot in \first over that and \second. Clobbers d0.
	.macro	spread_spot first, second
	swap	\first
	move.l	\first,\second
	ror.l	#2,\first
	rol.l	#7,\second
	move.w	\first,d0
	and.w	#0x3FFF,d0
	eor.w	d0,\first
	and.b	d6,\second
	or.b	\second,\first
	and.l	#0xFF800000,\second
	move.w	d0,\second
	.endm

| d1 = the texel, and the spot goes on.
	.macro	next_texel
	move.w	d3,d0
	and.w	d7,d0
	and.w	d6,d2
	or.b	d2,d0
	addx.l	d4,d2
	addx.l	d5,d3
	move.b	(a1,d0.w),d1
	.endm

	.section .text.tinpan_st_texture,"ax"
	.balign	2
	.globl	tinpan_st_texture
tinpan_st_texture:
	movem.l	d2-d7/a2-a6,-(sp)
	move.l	48(sp),a0
	move.l	{texels}(a0),a1
	move.w	{column_mask}(a0),d6
	or.w	#0xC000,d6
	move.w	{row_mask}(a0),d7
	lea	{runs}(a0),a5
	moveq	#0,d4
	moveq	#0,d5
	move.l	d4,a6
	move.w	{has_holes}(a0),-(sp)
	bra	.Ltexture_next
.Ltexture_run:
	move.l	(a5)+,a0
	lea	(a0,d1.w),a4
	movem.l	(a5)+,d0/d2/a2/a3
	cmp.l	d0,a6
	beq.s	1f
	move.l	d0,a6
	move.l	d0,d4
	spread_spot	d4,d5
1:	spread_spot	d2,d3
	move.l	d5,d0
	clr.w	d0
	tst.w	(sp)
	bne	.Ltexture_holes
	neg.w	d1
	and.w	#7,d1			| the pixels to leave out of the first eight
	add.w	d1,d1
	add.w	d1,d1
	move.w	d1,-(sp)
	add.w	d1,d1
	add.w	d1,d1
	add.w	(sp)+,d1
	add.l	d0,d3			| the column's fraction is a step ahead, so that its carry is in time
	move.w	d1,d0
	moveq	#0,d1
	jmp	2f(pc,d0.w)
2:
	.rept	4
	next_texel
	move.b	(a2,d1.w),(a0)+
	next_texel
	move.b	(a3,d1.w),(a0)+
	.endr
	cmp.l	a4,a0
	bne	2b
.Ltexture_next:
	move.w	(a5)+,d1
	bne	.Ltexture_run
	addq.l	#2,sp
	movem.l	(sp)+,d2-d7/a2-a6
	rts

.Ltexture_holes:
	lsr.b	#1,d1
	bcc.s	1f
	exg	a2,a3
1:	moveq	#0,d1
	add.l	d0,d3
2:	next_texel
	beq.s	3f
	move.b	(a2,d1.w),(a0)
3:	addq.l	#1,a0
	exg	a2,a3
	cmp.l	a4,a0
	bne.s	2b
	bra.s	.Ltexture_next

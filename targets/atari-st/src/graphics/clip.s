| bool tinpan_st_clip(const Outline *, const Plane *, Outline *inside): Outline::clip. About 250 cycles
| and 130 a corner to find that nothing is outside; otherwise 170 more a corner and 1,400 a crossing.
|
| a0 the corner, a3 the one before, a2 the next that is kept, a5 the end of the room for those.
| The stack holds each corner's distance, which a1 reads. d5 is this one's, and d6 the one's before.
	.equ	CLIP_BYTES,4*{most_corners}

	raster_routine clip
	movem.l	ARGUMENTS(sp),a0-a2
	lea	-CLIP_BYTES(sp),sp
	move.l	(a0)+,d7
	beq	.Lclip_inside
	cmp.l	#{most_corners},d7
	bls.s	1f
	moveq	#{most_corners},d7
1:	subq.w	#1,d7
	movem.l	(a1),d1-d4		| axis, flip, slope, offset
	and.w	#3,d1
	lsl.w	#2,d1
	and.w	#31,d3
	move.w	d7,a4
	move.l	sp,a1
	lea	-16(a0),a3
	moveq	#0,d5
.Lclip_measure:
	lea	16(a3),a3
	move.l	8(a3),d6
	move.l	d6,d0
	asr.l	#3,d0
	sub.l	d0,d6
	cmp.w	#31,d3
	beq.s	1f
	asr.l	d3,d6
	bra.s	2f
1:	add.l	d6,d6
	subx.l	d6,d6
2:	move.l	(a3,d1.w),d0
	asr.l	#1,d0
	eor.l	d2,d0
	sub.l	d0,d6
	sub.l	d4,d6
	move.l	d6,(a1)+
	or.l	d6,d5
	dbra	d7,.Lclip_measure
	bmi.s	1f
.Lclip_inside:
	moveq	#0,d0
	lea	CLIP_BYTES(sp),sp
	raster_return

1:	move.w	a4,d7
	move.l	sp,a1
	addq.l	#4,a2
	lea	16*{most_corners}(a2),a5
.Lclip_corner:
	move.l	(a1)+,d5
	move.l	d5,d0
	eor.l	d6,d0
	bmi.s	.Lclip_cross
.Lclip_crossed:
	move.l	d5,d6
	bmi.s	1f
	cmp.l	a5,a2
	beq.s	1f
	movem.l	(a0),d0-d3
	movem.l	d0-d3,(a2)
	lea	16(a2),a2
1:	move.l	a0,a3
	lea	16(a0),a0
	dbra	d7,.Lclip_corner
	move.l	CLIP_BYTES+ARGUMENTS+8(sp),a0
	sub.l	a0,a2
	move.l	a2,d0
	lsr.w	#4,d0
	move.l	d0,(a0)
	moveq	#1,d0
	lea	CLIP_BYTES(sp),sp
	raster_return

| From the corner inside, a4, towards the one outside, a6.
.Lclip_cross:
	cmp.l	a5,a2
	beq.s	.Lclip_crossed
	move.l	a3,a4
	move.l	a0,a6
	move.l	d5,d0
	bmi.s	1f
	exg	a4,a6
	exg	d0,d6
1:	move.l	d6,d1
	sub.l	d0,d1
	lsr.l	#1,d1
	addq.l	#1,d1
	lsr.l	#1,d6
	moveq	#-1,d2
| The bits of the share come out inverted.
	.rept	15
	add.l	d6,d6
	sub.l	d1,d6
	bcc.s	1f
	add.l	d1,d6
1:	addx.w	d2,d2
	.endr
	not.w	d2
	.rept	4
	move.l	(a4)+,d3
	move.l	(a6)+,d0
	sub.l	d3,d0
	move.w	d0,d1
	mulu.w	d2,d1
	clr.w	d1
	swap	d1
	swap	d0
	muls.w	d2,d0
	add.l	d1,d0
	add.l	d0,d0
	add.l	d3,d0
	move.l	d0,(a2)+
	.endr
	bra	.Lclip_crossed

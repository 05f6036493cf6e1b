| u32 tinpan_st_sort(Face *, u32 count, u16 buckets[256], i32 layer): sort, for 1 to 65535 faces, a
| layer of 8 bits and buckets of zeros. It gives the next layer in the upper word, and the buckets
| that it used in the lower. About 260 cycles a face.
|
| a0 the faces less one, a2 buckets, d2 the layer, d3 the nearest, d4 the farthest, d5 the next layer.
	raster_routine sort
	movem.l	ARGUMENTS(sp),a1/a3/a4/a5
	lea	-{face}(a1),a0
	move.l	a4,a2
	move.w	a5,d2
	moveq	#-1,d3
	moveq	#0,d4
	move.w	#{no_layer},d5
	move.w	a3,d7
	subq.w	#1,d7
	moveq	#{face},d6
1:	cmp.b	{layer}(a1),d2
	bne	.Lsort_other
	move.w	{depth}(a1),d0
	widen	d0,d3,d4,bcc,bls
.Lsort_measured:
	add.l	d6,a1
	dbra	d7,1b
	moveq	#0,d0
	move.w	d4,d0
	sub.w	d3,d0
	bcs	.Lsort_empty
	move.l	a3,d1
	add.l	d1,d1
	cmp.l	#256,d1
	bls.s	1f
	move.l	#256,d1
1:	moveq	#0,d3			| the shift
	bra.s	2f
1:	addq.w	#1,d3
	lsr.w	#1,d0
2:	cmp.w	d1,d0
	bcc.s	1b
	addq.w	#1,d0
	move.w	d0,a5
| From the last face, whose link is d7. a3 is the link that is to lead to it.
	move.w	a3,d7
.Lsort_face:
	sub.l	d6,a1
	cmp.b	{layer}(a1),d2
	bne.s	3f
	move.w	{depth}(a1),d1
	move.w	d4,d0
	sub.w	d1,d0
	lsr.w	d3,d0
	add.w	d0,d0
	lea	(a2,d0.w),a3
1:	move.w	(a3),d0
	beq.s	2f
	cmp.w	ARGUMENTS+6(sp),d0
	bhi.s	2f
	mulu.w	d6,d0
	lea	(a0,d0.l),a4
	cmp.w	{depth}(a4),d1
	bcc.s	2f
	lea	{next}(a4),a3
	bra.s	1b
2:	move.w	(a3),{next}(a1)
	move.w	d7,(a3)
3:	subq.w	#1,d7
	bne.s	.Lsort_face
.Lsort_return:
	move.w	d5,d0
	swap	d0
	move.w	a5,d0
	raster_return
.Lsort_empty:
	sub.l	a5,a5
	bra.s	.Lsort_return
.Lsort_other:
	bgt	.Lsort_measured
	move.b	{layer}(a1),d0
	ext.w	d0
	cmp.w	d5,d0
	bge	.Lsort_measured
	move.w	d0,d5
	bra	.Lsort_measured

| void tinpan_st_bound(const Face *, u32 count, i16 out[4]): the least x and y of the corners of 1
| to 65535 faces, and then the greatest. About 330 cycles a face. It may stop once those span the
| screen.
	raster_routine bound
	movem.l	ARGUMENTS(sp),d6/d7/a1
	move.l	d6,a0
	subq.w	#1,d7
	movem.w	(a0),d2-d3
	move.w	d2,d4
	move.w	d3,d5
.Lbound_face:
	.rept	4
	move.w	(a0)+,d0
	cmp.w	d2,d0
	blt	1f
	cmp.w	d4,d0
	bgt	2f
3:	move.w	(a0)+,d0
	cmp.w	d3,d0
	blt	4f
	cmp.w	d5,d0
	bgt	5f
6:
	.subsection 1
1:	move.w	d0,d2
	bra	3b
2:	move.w	d0,d4
	bra	3b
4:	move.w	d0,d3
	bra	6b
5:	move.w	d0,d5
	bra	6b
	.subsection 0
	.endr
	lea	{face}-16(a0),a0
	move.w	d2,d0
	and.w	d3,d0
	dbmi	d7,.Lbound_face
	bpl.s	1f
	cmp.w	#16*{width},d4
	blt.s	2f
	cmp.w	#16*{height},d5
2:	dbge	d7,.Lbound_face
1:	movem.w	d2-d5,(a1)
	raster_return

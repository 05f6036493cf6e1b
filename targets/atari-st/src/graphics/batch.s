| void tinpan_st_fill_batch(const BatchJob *): Batch::fill. A face whose ink is not in the table
| goes to the job's function. About 330 cycles a face besides filling it, and 28 an empty bucket.
|
| a1 the face. The stack holds the next bucket, the buckets left and the link to the next face.
	.equ	BATCH_JOB,8+ARGUMENTS

	raster_routine fill_batch
	move.l	ARGUMENTS(sp),a3
	move.l	{job_buckets}(a3),a0
	move.w	{job_bucket_count}(a3),d1
	subq.l	#8,sp
	bra.s	2f
.Lbatch_next:
	move.l	BATCH_JOB(sp),a3
	move.w	6(sp),d0
	bne.s	.Lbatch_face
.Lbatch_bucket:
	move.l	(sp),a0
	move.w	4(sp),d1
2:	moveq	#0,d0
	bra.s	2f
1:	move.w	(a0)+,d0
2:	dbne	d1,1b
	bne.s	1f
	addq.l	#8,sp
	raster_return
1:	clr.w	-2(a0)
	move.l	a0,(sp)
	move.w	d1,4(sp)
.Lbatch_face:
	subq.w	#1,d0
	cmp.w	{job_face_count}(a3),d0
	bcc.s	.Lbatch_bucket
	mulu.w	#{face},d0
	move.l	{job_faces}(a3),a1
	add.l	d0,a1
	move.w	{next}(a1),6(sp)
	moveq	#0,d2
	move.b	{slot}(a1),d2
	cmp.w	{job_slots}(a3),d2
	bcc.s	.Lbatch_other
	move.w	{lights}(a1),d0
	cmp.w	{lights}+2(a1),d0
	bne.s	.Lbatch_smooth
	cmp.b	{lights}(a1),d0
	bne.s	.Lbatch_smooth
	lsr.b	#4,d0
	and.w	#15,d0
	move.b	{fog}(a1),d1
	bne.s	.Lbatch_foggy
1:	lsl.w	#6,d2
	add.w	d0,d2
	move.l	{job_inks}(a3),a0
	move.b	(a0,d2.w),d0
	cmp.b	#{unknown_ink},d0
	beq.s	.Lbatch_other
	move.l	{job_pixels}(a3),a0
	move.l	{job_flat}(a3),a2
	jsr	(a2)
	bra	.Lbatch_next
.Lbatch_foggy:
	and.w	#7,d1
	lsl.w	#4,d1
	add.w	d0,d1
	lea	{ink_places},a0
	move.b	(a0,d1.w),d0
	bra.s	1b
.Lbatch_other:
	move.l	a1,-(sp)
	move.l	a3,-(sp)
	move.l	{job_other}(a3),a0
	jsr	(a0)
	addq.l	#8,sp
	bra	.Lbatch_next

| Palette::level for each corner, if the palette has ramps.
.Lbatch_smooth:
	movem.w	{job_ramps}(a3),d1-d3	| the first index, the indices of a slot, and its levels
	tst.w	d3
	beq.s	.Lbatch_other
	tst.b	{fog}(a1)
	bne.s	.Lbatch_other
	move.b	{slot}(a1),d0
	mulu.w	d0,d2
	add.w	d2,d1
	lsl.w	#8,d1
	move.w	#128,d2
	subq.l	#4,sp
	lea	{lights}(a1),a0
	move.l	sp,a2
	.rept	4
	moveq	#0,d0
	move.b	(a0)+,d0
	mulu.w	d3,d0
	sub.w	d2,d0
	bcc.s	1f
	moveq	#0,d0
1:	add.w	d1,d0
	move.w	d0,-(sp)
	move.b	(sp)+,(a2)+		| its upper byte
	.endr
	move.l	{job_pixels}(a3),a0
	move.l	sp,a2
	jsr	tinpan_st_shade_quad
	addq.l	#4,sp
	bra	.Lbatch_next

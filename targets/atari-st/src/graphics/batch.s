| void tinpan_st_fill_batch(const BatchWords *, u8 *pixels): flat faces, at most 2730 on at most
| 4096 points. Follows the C convention. About 750 cycles a face besides filling it.
|
| A link is a face's offset from 12 bytes before the first.
	.equ	FACE_BYTES,12
	.equ	FACE_CORNERS,4
	.equ	FACE_NEXT,10

| The stack frame while faces are filled.
	.equ	BATCH_LINK,0
	.equ	BATCH_BUCKETS_LEFT,2
	.equ	BATCH_BUCKET,4
	.equ	BATCH_BASE,8
	.equ	BATCH_THIRDS,20		| the levels over 3, in 256ths
	.equ	BATCH_LEVELS,22
	.equ	BATCH_FIRST_INDEX,24
	.equ	BATCH_BYTES,26
	.equ	BATCH_ARGUMENTS,BATCH_BYTES+48

| Puts the face at a0, whose link is d3, first in the bucket at \buckets + d0.
	.macro	batch_file buckets
	lea	(\buckets,d0.w),a4
	move.w	(a4),FACE_NEXT(a0)
	move.w	d3,(a4)
	.endm

	.section .text.tinpan_st_fill,"ax"
	.balign	2
	.globl	tinpan_st_fill_batch
tinpan_st_fill_batch:
	movem.l	d2-d7/a2-a6,-(sp)
	move.l	48(sp),a6
	move.l	{faces}(a6),a0
	lea	-FACE_BYTES(a0),a1
	move.l	{buckets}(a6),a2
	lea	512(a2),a3
	move.l	{nearest}(a6),d6
	move.l	{low_shift}(a6),d5
	move.l	{digit_bits}(a6),d2
	moveq	#1,d4
	lsl.w	d2,d4
	subq.w	#1,d4			| the last bucket
	moveq	#FACE_BYTES,d1
	moveq	#0,d3
	move.l	{face_count}(a6),d7
	subq.w	#1,d7
1:	move.l	(a0),d0
	sub.l	d6,d0
	lsr.l	d5,d0
	move.w	d0,(a0)
	and.w	d4,d0
	add.w	d0,d0
	add.w	d1,d3
	batch_file a2
	add.w	d1,a0
	dbra	d7,1b

	move.w	d4,d7
2:	move.w	(a2)+,d3
	dbne	d7,2b
	beq.s	4f
	clr.w	-2(a2)
3:	lea	(a1,d3.w),a0
	move.w	(a0),d0
	lsr.w	d2,d0
	add.w	d0,d0
	move.w	FACE_NEXT(a0),d1
	batch_file a3
	move.w	d1,d3
	bne.s	3b
	dbra	d7,2b

4:	addq.w	#1,d4
	add.w	d4,a3
	add.w	d4,a3
	move.w	{first_index}+2(a6),-(sp)
	move.w	{levels}+2(a6),d0
	move.w	d0,-(sp)
	mulu.w	#85,d0
	move.w	d0,-(sp)
	move.l	{paints}(a6),-(sp)
	move.l	{points}(a6),-(sp)
	move.l	a1,-(sp)
	move.l	a3,-(sp)
	move.w	d4,-(sp)
	subq.l	#2,sp
.Lbatch_bucket:
	move.l	BATCH_BUCKET(sp),a3
	move.w	BATCH_BUCKETS_LEFT(sp),d7
	moveq	#0,d3
	bra.s	6f
5:	move.w	-(a3),d3
6:	dbne	d7,5b
	beq	.Lbatch_done
	clr.w	(a3)
	move.l	a3,BATCH_BUCKET(sp)
	move.w	d7,BATCH_BUCKETS_LEFT(sp)
.Lbatch_face:
	movem.l	BATCH_BASE(sp),a2-a4	| and the points and paints
	lea	FACE_CORNERS(a2,d3.w),a2
	move.w	(a2)+,d3
	move.w	(a2)+,d4
	move.w	(a2)+,d5
	move.w	(a2),(sp)
	moveq	#0,d2
	moveq	#0,d7
	add.w	d3,d3
	move.b	(a4,d3.w),d2
	.irp	corner,d4,d5
	add.w	\corner,\corner
	move.b	(a4,\corner\().w),d7
	add.w	d7,d2
	.endr
	mulu.w	BATCH_THIRDS(sp),d2
	swap	d2
	move.b	1(a4,d3.w),d7
	beq.s	7f
	mulu.w	BATCH_LEVELS(sp),d7
	add.w	d7,d2
7:	add.w	BATCH_FIRST_INDEX(sp),d2
	and.w	#15,d2
	add.w	d2,d2
	add.w	d2,d2
	move.l	.Lbatch_inks(pc,d2.w),d2
	.irp	corner,d3,d4,d5
	add.w	\corner,\corner
	add.w	\corner,\corner
	move.l	(a3,\corner\().w),\corner
	.endr
	move.l	BATCH_ARGUMENTS+4(sp),a1
	bsr	tinpan_st_fill_facing
	move.w	(sp),d3
	bne	.Lbatch_face
	bra	.Lbatch_bucket
.Lbatch_inks:
	.set	.Lindex,0
	.rept	16
	.long	.Lindex*0x04040404
	.set	.Lindex,.Lindex+1
	.endr
.Lbatch_done:
	lea	BATCH_BYTES(sp),sp
	movem.l	(sp)+,d2-d7/a2-a6
	rts

| void tinpan_st_cull(CullingWords *), for at most 4096 points. Follows the C convention.
| About 240 cycles a triangle, and 220 more for one that faces the viewer.
|
| a0 indices, a1 points, a2-a4 the last three of them from the newest, a5 out, a6 the words,
| d6 the flags, d7 the corners left in the strip.

| Points a2 at the next corner.
	.macro	cull_corner
	move.w	(a0)+,d4
	cmp.w	{point_count}+2(a6),d4
	bcc	.Lcull_strip
	lsl.w	#3,d4
	lea	(a1,d4.w),a2
	or.w	6(a2),d6
	.endm

	.macro	cull_edge across, down
	move.l	a2,a3
	cull_corner
	move.w	(a2),\across
	sub.w	(a3),\across
	move.w	2(a2),\down
	sub.w	2(a3),\down
	.endm

| The triangle between the edge that is in the first two registers and the next, which it leaves in
| the other two. Its corners are the indices at \a(a0), \b(a0) and -2(a0).
	.macro	cull_triangle last_across, last_down, across, down, hidden_if, a, b
	move.l	a3,a4
	cull_edge \across,\down
	muls.w	\across,\last_down
	muls.w	\down,\last_across
	cmp.l	\last_across,\last_down
	b\hidden_if\().s .Lhidden\@
	tst.w	d6
	bne.s	.Lflagged\@
.Lkept\@:
	cmp.l	{out_end}(a6),a5
	beq.s	.Lfull\@
	moveq	#0,d4
	moveq	#0,d5
	move.w	4(a2),d4
	move.w	4(a3),d5
	add.l	d5,d4
	move.w	4(a4),d5
	add.l	d5,d4
	move.l	d4,(a5)+
	move.w	{first_vertex}+2(a6),d5
	.irp	at,\a,\b,-2
	move.w	\at(a0),d4
	add.w	d5,d4
	move.w	d4,(a5)+
	.endr
	addq.l	#2,a5
	bra.s	.Lhidden\@
.Lflagged\@:
	bsr	.Lcull_is_kept
	beq.s	.Lkept\@
	bra.s	.Lhidden\@
.Lfull\@:
	addq.l	#1,{dropped}(a6)
.Lhidden\@:
	.endm

	.section .text.tinpan_st_cull,"ax"
	.balign	2
	.globl	tinpan_st_cull
tinpan_st_cull:
	movem.l	d2-d7/a2-a6,-(sp)
	move.l	48(sp),a6
	move.l	{points}(a6),a1
	move.l	{out}(a6),a5
	moveq	#0,d6
.Lcull_strip:
	move.l	{lengths}(a6),a0
	cmp.l	{lengths_end}(a6),a0
	beq	.Lcull_done
	moveq	#0,d7
	move.w	(a0)+,d7
	move.l	a0,{lengths}(a6)
	move.l	{indices}(a6),a0
	move.l	a0,d0
	add.l	d7,d0
	add.l	d7,d0
	cmp.l	{indices_end}(a6),d0
	bhi	.Lcull_done
	move.l	d0,{indices}(a6)
	subq.w	#3,d7
	bcs.s	.Lcull_strip
	cull_corner
	cull_edge d0,d1
1:	cull_triangle d0,d1,d2,d3,le,-6,-4
	subq.w	#1,d7
	bcs	.Lcull_strip
	cull_triangle d2,d3,d0,d1,ge,-4,-6
	dbra	d7,1b
	bra	.Lcull_strip
.Lcull_done:
	move.l	a5,{out}(a6)
	move.l	d6,{flags}(a6)
	movem.l	(sp)+,d2-d7/a2-a6
	rts

| Sets Z unless the triangle needs cutting or is off one side. Clobbers d4 and d5.
.Lcull_is_kept:
	move.w	6(a2),d4
	move.w	d4,d5
	.irp	point,a3,a4
	or.w	6(\point),d4
	and.w	6(\point),d5
	.endr
	and.w	#{cut},d4
	or.w	d5,d4
	rts

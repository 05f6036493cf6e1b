| u32 tinpan_st_assemble(const Assembly *, const Polygon *, u32 count, Face *, u32 room):
| Assembly::assemble, for 1 to 32767 polygons and as much room. It gives the polygons that it dealt
| with in the upper word, and the faces in the lower. About 420 cycles for a triangle that faces
| away and 570 for a quad, and 800 more for one that is kept.
|
| a0 polygons, a1 faces, a2 the assembly's points, a3 to a6 the corners, d7 the polygons left.
| The stack holds the room, less one for each face so far.
	.equ	PLACEMENT,{placement}-{points}

	.macro	assemble_corner to
	moveq	#63,d0
	and.b	(a0)+,d0
	lsl.w	#3,d0
	move.l	a2,\to
	add.w	d0,\to
	.endm

| Sets \x and \y to the way from the first corner, which is in d0 and d1, to \corner.
	.macro	assemble_side corner, x, y
	move.w	(\corner),\x
	sub.w	d0,\x
	move.w	2(\corner),\y
	sub.w	d1,\y
	.endm

| Gives corner \number of the face at \face(a1) the place and the light of its third.
	.macro	assemble_fold face, number
	move.l	(a5),\face+{quad}+4*\number(a1)
	move.b	\face+{lights}+2(a1),\face+{lights}+\number(a1)
	.endm

	raster_routine assemble
	movem.l	ARGUMENTS(sp),d0/d1/d7/a1/a3
	move.w	a3,-(sp)
	move.l	d0,a2
	lea	{points}(a2),a2
	move.l	d1,a0
	subq.w	#1,d7
.Lassemble:
	assemble_corner a3
	assemble_corner a4
	assemble_corner a5
	assemble_corner a6
	move.b	PLACEMENT+{is_mirrored}(a2),d0
	or.b	{flags}(a3),d0
	or.b	{flags}(a4),d0
	or.b	{flags}(a5),d0
	or.b	{flags}(a6),d0
	bne	.Lassemble_flagged
| The areas of its two triangles go to d4 and d6.
.Lassemble_areas:
	movem.w	(a3),d0-d1
	assemble_side a5,d2,d3
	assemble_side a4,d5,d4
	muls.w	d2,d4
	muls.w	d3,d5
	sub.l	d5,d4
	moveq	#0,d6
	cmp.l	a5,a6
	beq.s	1f
	assemble_side a6,d6,d5
	muls.w	d3,d6
	muls.w	d2,d5
	sub.l	d5,d6
	tst.l	d6
	bgt.s	.Lassemble_second
1:	tst.l	d4
	bgt	.Lassemble_first
.Lassemble_next:
	addq.l	#4,a0
	dbra	d7,.Lassemble
.Lassemble_stop:
	move.w	2+ARGUMENTS+10(sp),d0
	sub.w	d7,d0
	subq.w	#1,d0
	swap	d0
	move.w	2+ARGUMENTS+18(sp),d0
	sub.w	(sp)+,d0
	raster_return

| d6 becomes 0 for the whole polygon, 1 for its first triangle, 2 for its second and 3 for both.
.Lassemble_second:
	tst.l	d4
	ble	.Lassemble_only_second
	add.l	d4,d6
	assemble_side a4,d2,d3
	assemble_side a6,d4,d5
	muls.w	d4,d3
	muls.w	d5,d2
	sub.l	d2,d3
	cmp.l	d6,d3
	bhi	.Lassemble_both
	moveq	#0,d6
.Lassemble_kept:
	move.w	{point_depth}(a3),d1
	move.w	d1,d2
	.irp	corner,a4,a5,a6
	move.w	{point_depth}(\corner),d0
	widen	d0,d1,d2,bcc,bls
	.endr
	moveq	#0,d0
	move.w	d2,d0
	cmp.l	{fog_depth}-{points}(a2),d0
	bgt	.Lassemble_foggy
.Lassemble_shallow:
	cmp.w	#1,(sp)
	bls	.Lassemble_stop
	move.b	3(a0),d4
	or.b	PLACEMENT+{style}(a2),d4
	move.w	d2,d0
	sub.w	d1,d0
	move.w	d0,d5
	lsr.w	#1,d5
	add.w	d1,d5
	btst	#{wall_bit},d4
	beq.s	1f
	move.w	d2,d1
1:	btst	#{ground_bit},d4
	beq.s	2f
	cmp.w	#{ground_depth},d0
	bls.s	1f
	move.w	#{ground_depth},d0
1:	add.w	d0,d1
2:	move.l	(a3),(a1)+
	move.l	(a4),(a1)+
	move.l	(a5),(a1)+
	move.l	(a6),(a1)+
	addq.l	#4,a1
	moveq	#{color_bits},d0
	and.w	d4,d0
	add.w	#{slots}-{points},d0
	move.b	(a2,d0.w),(a1)+
	moveq	#0,d0
	move.b	d0,(a1)+
	move.b	{assembly_layer}-{points}(a2),(a1)+
	move.b	d0,(a1)+
	move.w	d1,(a1)+
	move.w	d5,(a1)+
	and.b	{smooth}-{points}(a2),d4
	bne	.Lassemble_smooth
	brightness PLACEMENT+{lamps},a2,0
	.irp	number,0,1,2,3
	move.b	d3,{lights}+\number-{face}(a1)
	.endr
.Lassemble_lit:
	subq.w	#1,(sp)
	tst.w	d6
	beq	.Lassemble_next
	subq.w	#2,d6
	beq.s	2f
	bpl.s	1f
	assemble_fold -{face},3
	bra	.Lassemble_next
1:	lea	-{face}(a1),a3
	.rept	{face}/4
	move.l	(a3)+,(a1)+
	.endr
	subq.w	#1,(sp)
	assemble_fold -2*{face},3
2:	assemble_fold -{face},1
	bra	.Lassemble_next

| A triangle's last corner is its third already.
.Lassemble_first:
	moveq	#0,d6
	cmp.l	a5,a6
	beq	.Lassemble_kept
	moveq	#1,d6
	bra	.Lassemble_kept
.Lassemble_only_second:
	moveq	#2,d6
	bra	.Lassemble_kept
.Lassemble_both:
	moveq	#3,d6
	bra	.Lassemble_kept

.Lassemble_smooth:
	move.b	{light}(a3),{lights}-{face}(a1)
	move.b	{light}(a4),{lights}+1-{face}(a1)
	move.b	{light}(a5),{lights}+2-{face}(a1)
	move.b	{light}(a6),{lights}+3-{face}(a1)
	bra	.Lassemble_lit

.Lassemble_foggy:
	sub.w	d1,d0
	cmp.l	{fog_span}-{points}(a2),d0
	ble	.Lassemble_shallow
	bra	.Lassemble_stop

| It is mirrored, or has a corner off the screen.
.Lassemble_flagged:
	tst.b	PLACEMENT+{is_mirrored}(a2)
	beq.s	1f
	exg	a4,a6
	move.b	{flags}(a3),d0
	.irp	corner,a4,a5,a6
	or.b	{flags}(\corner),d0
	.endr
1:
	moveq	#~{clip},d1
	.irp	corner,a3,a4,a5,a6
	and.b	{flags}(\corner),d1
	.endr
	bne	.Lassemble_next
	and.b	#{clip},d0
	beq	.Lassemble_areas
	bra	.Lassemble_stop

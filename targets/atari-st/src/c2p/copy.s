| Copying and clearing planes. A long movem would hold up the raster interrupt, with which these are
| never used.

| Copies each of up to 100 whole lines, 320 bytes apart, to the one below: 720 cycles each.
	c2p_routine copy_rows
	c2p_enter
	move.w	{rows}(a2),d0
	mulu.w	#(2f-1f)/100,d0
	lea	2f(pc),a0
	sub.w	d0,a0
	jmp	(a0)
1:	.rept	100
	movem.l	(a6)+,d0-d7/a0-a5
	movem.l	d0-d7/a0-a5,160-56(a6)
	movem.l	(a6)+,d0-d7/a0-a5
	movem.l	d0-d7/a0-a5,160-56(a6)
	movem.l	(a6)+,d0-d7/a0-a3
	movem.l	d0-d7/a0-a3,160-48(a6)
	lea	160(a6),a6
	.endr
2:	c2p_leave

| Copies any rectangle of planes from the job's source: 40 cycles a column, and 36 a row.
	c2p_routine copy_columns
	movem.l	d2/a2,-(sp)
	move.l	12(sp),a2
	move.l	{source}(a2),a0
	move.l	{screen}(a2),a1
	move.w	{source_stride}(a2),d1
	move.w	{screen_stride}(a2),d2
	move.w	{columns}(a2),d0
	lsl.w	#3,d0
	sub.w	d0,d1
	sub.w	d0,d2
	lsr.w	#1,d0
	swap	d0
	move.w	{rows}(a2),d0
	swap	d0
	lea	1f(pc),a2
	sub.w	d0,a2
	swap	d0
	jmp	(a2)
	.rept	2*20
	move.l	(a0)+,(a1)+
	.endr
1:	add.w	d1,a0
	add.w	d2,a1
	subq.w	#1,d0
	beq.s	2f
	jmp	(a2)
2:	movem.l	(sp)+,d2/a2
	rts

| movem.l of the first \count of d0-d7 and a0-a5 to -(a6), or as many of those as that takes.
	.macro	clear_longs count
	.rept	(\count)/14
	.word	0x48E6,0xFFFC
	.endr
	.if	(\count)%14
	.word	0x48E6,0xFFFF<<(16-(\count)%14)&0xFFFF
	.endif
	.endm

| Zeroes any rectangle of up to 200 rows, from its end: 16 cycles a column, and 36 to 52 a row. A
| loop for each width has 32 bytes, and the step to the row above is written into it.
	c2p_routine clear_columns
	c2p_enter
	move.w	{columns}(a2),d0
	move.w	{screen_stride}(a2),d1
	move.w	{rows}(a2),d2
	move.w	d2,-(sp)
	subq.w	#1,d2
	mulu.w	d1,d2
	add.l	d2,a6
	lsl.w	#3,d0
	add.w	d0,a6
	sub.w	d0,d1
	neg.w	d1
	lsl.w	#2,d0
	lea	1f-32(pc),a0
	add.w	d0,a0
	move.w	d1,2(a0)
	sub.w	d1,a6
	move.l	a0,-(sp)
	movem.l	3f(pc),d0-d7/a0-a5
	rts
1:
	.set	.Lcolumns,1
	.rept	20
2:	lea	1(a6),a6
	clear_longs 2*.Lcolumns
	subq.w	#1,(sp)
	bne.s	2b
	bra.w	4f
	.org	2b+32
	.set	.Lcolumns,.Lcolumns+1
	.endr
3:	.fill	14,4,0
4:	addq.l	#2,sp
	c2p_leave

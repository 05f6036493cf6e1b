| u32 tinpan_st_mix_quads(u32 blocks, Lane *end, Lane *lanes, u16 *out, Quads *): mixes up to four
| lanes by `Strided` to the slots whose first target is at `out`, and advances them. Gives 1 if one
| has ended, or -1 with nothing done if they are not for this routine. Keeps d2-d7 and a2-a6.
| It takes 26 cycles a voice and frame, 33 more a frame, about 1,500 a call, and 550 for a new pitch.
|
| There is a loop for each number of voices. A voice's distances and its travel in a block are part
| of the instructions, so the kernel has its own copy of the loops, and writes them in.
|
| Voice n has its pointer in an, its table in dn, and its fraction on top of d(4+n). Below those, d4
| is the sum, d5 the handlers' base, and d7 counts blocks. a4 is scratch, a5 the output, a6 the kernel.

	.equ	QUAD_TAIL_BYTES,14

| The stack holds the audible lanes, then the registers.
	.equ	QUAD_LIST,16
	.equ	QUAD_BLOCKS,QUAD_LIST+48+2
	.equ	QUAD_OUT,QUAD_LIST+48+12

| Does `action` for each of the first `voices`.
	.macro	st_each_voice voices, action
	\action	\voices,0,d4
	.if	\voices > 1
	\action	\voices,1,d5
	.endif
	.if	\voices > 2
	\action	\voices,2,d6
	.endif
	.if	\voices > 3
	\action	\voices,3,d7
	.endif
	.endm

	.macro	st_quad_read voices, n, fraction
	.word	0x1028+0x201*\n,0		| move.b distance(an),dn
	movea.l	d\n,a4
	add.b	(a4),d4
	.endm

	.macro	st_quad_travel voices, n, fraction
	addi.l	#0x10000,\fraction
	bcc.s	1f
	addq.l	#1,a\n
1:	.word	0x41E8+0x201*\n,0		| lea frames(an),an
	.endm

| Puts a block's sums in their slots, as handlers' addresses. With no voices it takes them from a0.
	.macro	st_quad_block voices
	.set	.Lslot,0
	.rept	16
	move.w	d5,d4
	.if	\voices
	st_each_voice \voices,st_quad_read
	.else
	move.b	(a0)+,d4
	.endif
	lsl.w	#HANDLER_BITS,d4
	.word	0x3B44,.Lslot			| move.w d4,slot(a5)
	.set	.Lslot,.Lslot+SLOT_BYTES
	.endr
	.endm

| It opens with the steps that are written in.
	.macro	st_quad_loop voices
.Lsteps\voices:
	.fill	\voices,4,-1
.Lloop\voices:
	st_quad_block \voices
	st_each_voice \voices,st_quad_travel
	lea	16*SLOT_BYTES(a5),a5
	dbra	d7,.Lloop\voices
	rts
	.endm

	.section .rodata.tinpan_st_quad_loops,"a"
	.balign	2
	.globl	tinpan_st_quad_loops
tinpan_st_quad_loops:
	.irp	voices,1,2,3,4
	st_quad_loop \voices
	.endr
	.org	tinpan_st_quad_loops+LOOPS_BYTES	| an error if they are longer

	.macro	st_quad_load voices, n, fraction
	movea.l	4*\n(sp),a4
	move.l	LANE_STEP(a4),d\n
	cmp.l	QUADS_LOOPS+.Lsteps\voices-tinpan_st_quad_loops+4*\n(a6),d\n
	beq.s	1f
	move.l	d\n,QUADS_LOOPS+.Lsteps\voices-tinpan_st_quad_loops+4*\n(a6)
	lea	QUADS_LOOPS+.Lloop\voices-tinpan_st_quad_loops+8*\n+4(a6),a5
	moveq	#8*\voices+8,\fraction
	move.w	\fraction,-(sp)
	move.w	#8*\voices+8+(QUAD_TAIL_BYTES-8)*\n-2,-(sp)
	bsr	.Lwrite_step
	addq.l	#4,sp
1:	moveq	#0,d\n
	move.w	LANE_GAINS(a4),d\n
	lsl.w	#8-GAIN_SHIFT,d\n
	add.l	QUADS_TABLES(a6),d\n
	move.l	(a4),\fraction
	movea.l	LANE_CURSOR(a4),a\n
	.endm

	.macro	st_quad_store voices, n, fraction
	movea.l	(sp)+,a4
	swap	\fraction
	st_quad_put_back a4,\fraction,a\n
	.endm

| Writes a position back to `lane` and takes its loop.
	.macro	st_quad_put_back lane, fraction, pointer
	move.w	\fraction,(\lane)
	cmp.l	LANE_END(\lane),\pointer
	bcs.s	2f
	move.l	LANE_REWIND(\lane),d1
	bne.s	1f
	moveq	#1,d0
1:	sub.l	d1,\pointer
2:	move.l	\pointer,LANE_CURSOR(\lane)
	.endm

	.section .text.tinpan_st_mix_quads,"ax"
	.balign	2
	.globl	tinpan_st_mix_quads, tinpan_st_fill_slots

| Writes lane a4's step into a loop, whose distance for the first frame is at a5. On the stack are
| the bytes from the last distance to the travel, and those from one distance to the next.
.Lwrite_step:
	movem.l	d0-d4,-(sp)
	movem.w	LANE_STEP(a4),d0-d1
	move.w	20+6(sp),d2
	move.w	#0x8000,d3
	moveq	#0,d4
	.rept	15
	adda.w	d2,a5
	add.w	d1,d3
	addx.w	d0,d4
	move.w	d4,(a5)
	.endr
	adda.w	20+4(sp),a5
	move.l	LANE_STEP(a4),d0
	lsl.l	#4,d0
	move.w	d0,(a5)
	swap	d0
	move.w	d0,10(a5)
	movem.l	(sp)+,d0-d4
	rts

.Lnot_for_quads:
	moveq	#-1,d0
	movem.l	(sp)+,d2-d7/a2-a6
	rts

.Lquad_unheard:
	move.w	d2,d6
	lsl.w	#4,d6
	move.w	LANE_STEP+2(a0),d4
	mulu.w	d6,d4
	moveq	#0,d5
	move.w	(a0),d5
	add.l	d5,d4
	mulu.w	LANE_STEP(a0),d6
	swap	d4
	add.w	d4,d6
	swap	d4
	add.l	LANE_CURSOR(a0),d6
	st_quad_put_back a0,d4,d6
	bra.s	.Lquad_scanned

tinpan_st_mix_quads:
	movem.l	d2-d7/a2-a6,-(sp)
	movem.l	48(sp),d2-d3/a0-a1/a6
	movea.l	a0,a1
	moveq	#0,d0
1:	add.w	LANE_GAINS(a1),d0
	cmpi.w	#SIXTEEN_BIT,LANE_FLAGS(a1)
	beq.s	.Lnot_for_quads
	lea	LANE_BYTES(a1),a1
	cmpa.l	d3,a1
	bne.s	1b
	cmpi.w	#UNITY_GAIN,d0
	bhi.s	.Lnot_for_quads

	lea	-QUAD_LIST(sp),sp
	movea.l	sp,a1
	moveq	#0,d0
	moveq	#1<<GAIN_SHIFT,d7
.Lquad_scan:
	tst.w	LANE_FLAGS(a0)
	bne.s	.Lquad_scanned
	cmp.w	LANE_GAINS(a0),d7
	bhi	.Lquad_unheard
	move.l	a0,(a1)+
.Lquad_scanned:
	lea	LANE_BYTES(a0),a0
	cmpa.l	d3,a0
	bne.s	.Lquad_scan
	move.w	d0,QUADS_HAS_ENDED(a6)
	suba.l	sp,a1
	jmp	1f(pc,a1.w)
1:	.irp	voices,0,1,2,3,4
	bra.w	.Lquads\voices
	.endr

.Lquads0:
	movea.l	QUAD_OUT(sp),a5
	move.w	QUADS_BASE(a6),d4
	lsl.w	#HANDLER_BITS,d4
	lsl.w	#4,d2
	subq.w	#1,d2
1:	move.w	d4,(a5)
	addq.l	#SLOT_BYTES,a5
	dbra	d2,1b
	lea	QUAD_LIST(sp),sp
	movem.l	(sp)+,d2-d7/a2-a6
	rts

	.irp	voices,1,2,3,4
.Lquads\voices:
	st_each_voice \voices,st_quad_load
	movea.l	QUAD_OUT(sp),a5
	move.w	QUADS_BASE(a6),d5
	move.w	QUAD_BLOCKS(sp),d7
	subq.w	#1,d7
	jsr	QUADS_LOOPS+.Lloop\voices-tinpan_st_quad_loops(a6)
	moveq	#0,d0
	move.w	QUADS_HAS_ENDED(a6),d0
	st_each_voice \voices,st_quad_store
	lea	QUAD_LIST-4*\voices(sp),sp
	movem.l	(sp)+,d2-d7/a2-a6
	rts
	.endr

| void tinpan_st_fill_slots(u32 base, u32 blocks, const i8 *frames, u16 *out): makes the slots play
| these frames, at 41 cycles each. Keeps d2-d7 and a2-a6.
tinpan_st_fill_slots:
	movem.l	d4-d6/a5,-(sp)
	movem.l	20(sp),d5-d6/a0/a5
	subq.w	#1,d6
1:	st_quad_block 0
	lea	16*SLOT_BYTES(a5),a5
	dbra	d6,1b
	movem.l	(sp)+,d4-d6/a5
	rts

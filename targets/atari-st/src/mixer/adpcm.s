| tinpan_decode_adpcm_8(state, headers, codes, out, blocks), all on the stack
|
| Decodes recorded music to bytes. `out` is even, and `blocks` is at least 1. It follows the C
| convention. It takes about 70 cycles a frame, and 300 a call.
|
| d2 level + 0x8080, whose high byte is the frame	d3 slope	d4 damping	d5 0x0F
| d6 0xF0	d7 blocks left	a0 headers	a1 out	a2 codes	a3, a4 the scale's steps

| Moves the level on by the step at d0 of a table.
	.macro	st_adpcm_frame steps
	move.w	d3,d1
	asr.w	d4,d1
	sub.w	d1,d3
	add.w	(\steps,d0.w),d3
	add.w	d3,d2
	.endm

	.macro	st_adpcm_step code, scale
	.word	(((\code ^ 8) - 8) << \scale) & 0xFFFF
	.endm

	.section .text.tinpan_decode_adpcm_8,"ax"
	.even
	.globl	tinpan_decode_adpcm_8
	.type	tinpan_decode_adpcm_8,@function
tinpan_decode_adpcm_8:
	movem.l	d2-d7/a2-a4,-(sp)
	movea.l	40(sp),a0
	movem.w	(a0),d2-d3
	addi.w	#0x8080,d2
	movea.l	44(sp),a0
	movea.l	48(sp),a2
	movea.l	52(sp),a1
	move.l	56(sp),d7
	moveq	#0x0F,d5
	move.w	#0xF0,d6
1:	move.b	(a0)+,d0
	moveq	#7,d4
	and.w	d0,d4
	and.w	d6,d0
	add.w	d0,d0
	lea	.Llow_steps(pc),a3
	adda.w	d0,a3
	lsr.w	#4,d0			| twice the scale
	bclr	#4,d0
	lea	.Lhigh_steps(pc),a4
	beq.s	2f
	lea	256(a4),a4
2:	adda.w	d0,a4
	.irp	pair,0,1,2,3,4,5,6,7
	move.b	(a2),d0
	and.w	d5,d0
	add.w	d0,d0
	st_adpcm_frame a3
	move.w	d2,(a1)+		| the next frame replaces its low byte
	move.b	(a2)+,d0
	and.w	d6,d0
	st_adpcm_frame a4
	.if	\pair < 7
	movep.w	d2,-1(a1)		| and the frame after next replaces this one's
	.else
	move.w	d2,-(sp)
	move.b	(sp)+,-1(a1)
	.endif
	.endr
	subq.l	#1,d7
	bne	1b

	movea.l	40(sp),a0
	subi.w	#0x8080,d2
	movem.w	d2-d3,(a0)
	movem.l	(sp)+,d2-d7/a2-a4
	rts

| For each scale, the step of each code.
.Llow_steps:
	.irp	scale,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.irp	code,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	st_adpcm_step \code,\scale
	.endr
	.endr

| The same in rows of 16 bytes, so that a high code needs no shift: scales 0 to 7, then 8 to 15.
.Lhigh_steps:
	.irp	first,0,8
	.irp	code,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.irp	scale,0,1,2,3,4,5,6,7
	st_adpcm_step \code,(\first+\scale)
	.endr
	.endr
	.endr
	.size	tinpan_decode_adpcm_8,.-tinpan_decode_adpcm_8

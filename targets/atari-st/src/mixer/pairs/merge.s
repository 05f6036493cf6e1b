| void tinpan_st_merge_N(u32 way, u32 eights, u32 bias, Stereo *out, const u8 *left, const u8 *right):
| `BusRoutines::merge` for blocks of N frames, of so many times eight frames. `out` is even. The way
| is twice the number of the `Source`'s variant, and one more to add. Keeps d2-d7 and a2-a6.
| An output frame takes 8 or 16 cycles to write and 40 to add, and a side that clips 44 more.
| A source frame takes 8 to 24.
|
| d0 counts, d1 and d2 are the source's sides, d3 is its bias, and d4 a sample's.

	.macro	st_read source
	.ifc	\source,stereo
	move.b	(a1)+,d1
	move.b	(a1)+,d2
	.else
	move.b	(a1)+,d1
	eor.b	d3,d1
	.endif
	.ifc	\source,planar
	move.b	(a2)+,d2
	eor.b	d3,d2
	.endif
	.endm

	.macro	st_write name, source, right, hold
\name:
	.rept	8/\hold
	.ifc	\source,stereo
	move.w	(a1)+,d1
	.rept	\hold
	move.w	d1,(a0)+
	.endr
	.else
	st_read	\source
	.rept	\hold
	move.b	d1,(a0)+
	move.b	\right,(a0)+
	.endr
	.endif
	.endr
	dbra	d0,\name
	rts
	.endm

| A sum that overflowed has the wrong sign, which tells the limit. These lie on both sides of their
| loop, within reach of short branches.
	.macro	st_clip name, byte
\name\()_clip\byte:
	smi	d5
	eor.b	d4,d5
	move.b	d5,-1(a0)
	bra.s	\name\()_on\byte
	.endm

	.macro	st_add name, source, right, hold
	.irp	byte,0,1,2,3,4,5,6,7
	st_clip	\name,\byte
	.endr
\name:
	.irp	byte,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.if	\byte % (2*\hold) == 0
	st_read	\source
	.endif
	.if	\byte & 1
	add.b	\right,(a0)+
	.else
	add.b	d1,(a0)+
	.endif
	bvs.s	\name\()_clip\byte
\name\()_on\byte:
	.endr
	dbra	d0,\name
	rts
	.irp	byte,8,9,10,11,12,13,14,15
	st_clip	\name,\byte
	.endr
	.endm

	.macro	st_merge block
	.section .text.tinpan_st_merge_\block,"ax"
	.balign	2
	.globl	tinpan_st_merge_\block
tinpan_st_merge_\block:
	movem.l	d2-d5/a2,-(sp)
	movem.l	24(sp),d1-d3/a0-a2
	move.w	d2,d0
	subq.w	#1,d0
	moveq	#-128,d4
	add.w	d1,d1
	move.w	1f(pc,d1.w),d1
	jsr	1f(pc,d1.w)
	movem.l	(sp)+,d2-d5/a2
	rts
1:	.irp	source,mono,planar,stereo
	.word	.Lwrite\block\source-1b,.Ladd\block\source-1b
	.endr
	st_write .Lwrite\block\()mono,mono,d1,(\block/8)
	st_write .Lwrite\block\()planar,planar,d2,(\block/8)
	st_write .Lwrite\block\()stereo,stereo,d2,(\block/8)
	st_add	.Ladd\block\()mono,mono,d1,(\block/8)
	st_add	.Ladd\block\()planar,planar,d2,(\block/8)
	st_add	.Ladd\block\()stereo,stereo,d2,(\block/8)
	.endm

	st_merge 8
	st_merge 16
	st_merge 32

! tinpan_decode_adpcm_16(r4 state, r5 headers, r6 codes, r7 out, @r15 blocks)
!
! Decodes recorded music. `out` is 2-byte aligned, and `blocks` is at least 1. It follows the C
! convention. It takes about 7 cycles a frame, and 25 a call.
!
! r0 level	r1 slope	r2, r3 a pair of codes, scaled	r4 scratch	r8 -damping
! r9 scale - 28	r10 scale - 4	r11 28	r12 a mask	r13 blocks left

.macro	adpcm_frame code, place, loads=0
	shad	r8, r4
	add	\code, r1
	.if	\loads
	mov.b	@r6+, r3
	.endif
	sub	r4, r1
	add	r1, r0;		mov	r1, r4
	mov.w	r0, @(\place, r7)
.endm

	.section .text.tinpan_decode_adpcm_16, "ax"
	.balign	32
	.global	tinpan_decode_adpcm_16
	.type	tinpan_decode_adpcm_16, @function
tinpan_decode_adpcm_16:
	mov.l	@r15, r2
	.irp	register, r8, r9, r10, r11, r12, r13, r4
	mov.l	\register, @-r15
	.endr
	mov	r2, r13
	mov.w	@r4+, r0
	mov.w	@r4, r1
	mov	#28, r11
	mov	#-16, r12
1:	mov.b	@r5+, r8;	mov	#7, r2
	mov.b	@r6+, r3;	mov	#-4, r4
	extu.b	r8, r9
	and	r2, r8
	neg	r8, r8
	shld	r4, r9
	add	#-4, r9;	mov	r1, r4
	mov	r9, r10
	add	#-24, r9
	.irp	place, 0, 4, 8, 12, 16, 20, 24, 28
	mov	r3, r2;		and	r12, r3
	shld	r11, r2
	shad	r9, r2
	shad	r10, r3
	adpcm_frame r2, \place
	adpcm_frame r3, \place+2, \place<28
	.endr
	dt	r13
	bt	2f
	bra	1b
	 add	#32, r7

2:	mov.l	@r15+, r4
	mov.w	r0, @r4
	add	#2, r4
	mov.w	r1, @r4
	.irp	register, r13, r12, r11, r10, r9
	mov.l	@r15+, \register
	.endr
	rts
	 mov.l	@r15+, r8
	.size	tinpan_decode_adpcm_16, . - tinpan_decode_adpcm_16

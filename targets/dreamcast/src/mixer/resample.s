! The first half of the mixer: filling a column of the table with a stream's 16-bit values.
! chunks.s has the entry points. Cycles per value:
!			nearest	linear
!	16-bit frames	3.5	11.4
!	8-bit frames	5.5	13.4
!
! r0 index	r1 fraction	r2 whole step	r3 fraction step
! r4 weight	r5 row bytes	r6 cell		r7 turns of 16 rows
! r8 address	r9 value	r10 from	r11 slope	r12 next from, or -128
! r13, r14 shifts
!
! ADDC takes T as a carry. It is clear throughout: the index never overflows, and DT clears it
! until the last turn. Instructions that issue together share a line.

.macro	nearest_16
	mov.w	@(r0, r0), r9;	addc	r3, r1
	addc	r2, r0
	mov.w	r9, @r6;	add	r5, r6
.endm

.macro	nearest_8
	mov.b	@r0, r9;	addc	r3, r1
	addc	r2, r0
	add	#-128, r9
	shll8	r9
	mov.w	r9, @r6;	add	r5, r6
.endm

! The linear loops fetch the next value's frames while the multiplier works.
.macro	linear_16_start
	mov	r0, r8;		add	r0, r8
	mov.w	@r8+, r10
	mov.w	@r8, r11
	mov	r1, r4;		addc	r3, r1
	addc	r2, r0
	shld	r13, r4
	sub	r10, r11
	mov	#-14, r14
.endm

.macro	linear_16
	mul.l	r4, r11
	mov	r0, r8;		add	r0, r8
	mov	r1, r4;		addc	r3, r1
	sts	macl, r9
	addc	r2, r0
	shld	r13, r4;	mov.w	@r8+, r12
	shad	r14, r9;	mov.w	@r8, r11
	add	r10, r9;	mov	r12, r10
	sub	r10, r11;	mov.w	r9, @r6
	add	r5, r6
.endm

! Flipping a loaded byte's sign, and all the bits above it, takes 128 from its unsigned value.
.macro	linear_8_start
	mov	r0, r8;		mov	#-128, r12
	mov.b	@r8+, r10;	sub	r5, r6
	mov.b	@r8, r11;	mov	#-6, r14
	mov	r1, r4;		addc	r3, r1
	addc	r2, r0
	shld	r13, r4
	xor	r12, r10
	xor	r12, r11
	sub	r10, r11
.endm

.macro	linear_8
	mul.l	r4, r11
	mov	r0, r8;		shll8	r10
	mov	r1, r4;		addc	r3, r1
	sts	macl, r9
	addc	r2, r0
	shld	r13, r4
	shad	r14, r9
	add	r10, r9;	mov.b	@r8+, r10
	add	r5, r6;		mov.b	@r8, r11
	xor	r12, r10;	mov.w	r9, @r6
	xor	r12, r11
	sub	r10, r11
.endm

! Leaves the address of the current frame in r8.
.macro	resample_eight value, linear, bytes
	.rept	8
	\value
	.endr
.if \linear == 0
	mov	r0, r8
.if \bytes == 2
	add	r0, r8
.endif
.endif
.endm

.macro	resample_column value, linear, bytes
.if \linear
	\value\()_start
.endif
1:	resample_eight \value, \linear, \bytes
	add	#32, r8
	pref	@r8
	resample_eight \value, \linear, \bytes
	dt	r7
	add	#32, r8;	bt	7f
	bra	1b
	 pref	@r8
7:
.if \linear
	clrt				! the loop ran one value ahead
	subc	r3, r1
	subc	r2, r0
.endif
.endm

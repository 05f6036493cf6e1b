! The second half of the mixer: multiplying each row of the table by one side's gains, and writing
! the saturated sum to every other halfword of the output. 2 cycles per value and 9 per row.
!
! r4 table	r5 gains	r7 out - 4	r10 rows - 1	r12 row bytes, for 1 to 66 columns
! All are 2-byte aligned, and SR.S is clear. Clobbers r0-r4, r6-r11, T, MACH and MACL.
!
! r0 is the level of the row before, which is stored while the multiplier finishes this one. So the
! first row and the last take a way of their own, when r6 runs out.

.macro	saturate
	shll	r0				! T: it is negative
	movt	r0
	add	r11, r0
.endm

.macro	weigh
	mova	4f, r0
	mov	r0, r9;		mov	#-1, r11
	mova	1f, r0
	mov	r0, r8;		extu.w	r11, r11
	sub	r12, r8				! where the run of MAC.W is as long as a row
	mov	r5, r1;		shlr	r11
	mov	#-10, r2
	clrmac
	jmp	@r8
	 mov	#1, r6
	.balign	4
	.rept	66
	mac.w	@r4+, @r1+
	.endr
1:	dt	r6;		mov	r5, r1
	bt	5f
2:	exts.w	r0, r3
	cmp/eq	r0, r3;		add	#4, r7
	bf	6f;		mov.w	r0, @r7
3:	sts	macl, r0
	clrmac
	jmp	@r8
	 shad	r2, r0

6:	saturate
	bra	3b
	 mov.w	r0, @r7

5:	cmp/pl	r10
	bf	7f
	mov	r10, r6				! the first row of several
	bra	3b
	 mov	#-1, r10
7:	tst	r10, r10;	mov	r9, r8
	bt	3b				! the only row
	bra	2b				! the last
	 nop

	.balign	4
4:	exts.w	r0, r3
	cmp/eq	r0, r3;		add	#4, r7
	bt	8f
	saturate
8:	mov.w	r0, @r7
.endm

! C's memory routines for the SH-4, under Rust's names and, with an underscore, under gcc's. They
! take any alignment, get their arguments in r4 to r6, return in r0 and clobber r0 to r7 and T.

	.macro	routine name
	.section .text.\name,"ax"
	.balign	4
	.weak	\name, _\name
	.type	\name,@function
\name:
_\name:
	.endm

! void *(void *to, const void *from, u32 length). 1.25 instructions a byte if both addresses are
! multiples of 4, else 5.
	routine	memcpy
.Lforwards:
	mov	r4,r7
	mov	r4,r0
	or	r5,r0
	tst	#3,r0
	bf	2f
	mov	r6,r2
	shlr2	r2
	tst	r2,r2
	bt	2f
1:	mov.l	@r5+,r1
	dt	r2
	mov.l	r1,@r7
	bf/s	1b
	 add	#4,r7
	mov	#3,r0
	and	r0,r6
2:	tst	r6,r6
	bt	4f
3:	mov.b	@r5+,r1
	dt	r6
	mov.b	r1,@r7
	bf/s	3b
	 add	#1,r7
4:	rts
	 mov	r4,r0

! As memcpy, with the length needing to be a multiple of 4 too when it has to run backwards.
	.weak	memmove, _memmove
	.type	memmove,@function
memmove:
_memmove:
	mov	r4,r0
	sub	r5,r0
	cmp/hs	r6,r0
	bt	.Lforwards
	mov	r4,r0
	or	r5,r0
	or	r6,r0
	tst	#3,r0
	bf/s	2f
	 mov	r6,r0
1:	add	#-4,r0
	mov.l	@(r0,r5),r1
	tst	r0,r0
	bf/s	1b
	 mov.l	r1,@(r0,r4)
	rts
	 mov	r4,r0
2:	dt	r0
	mov.b	@(r0,r5),r1
	bf/s	2b
	 mov.b	r1,@(r0,r4)
	rts
	 mov	r4,r0

! void *(void *to, int byte, u32 length). 0.75 instructions a byte. It fills from the end down.
	routine	memset
	mov	r4,r0
	add	r6,r0
1:	tst	#3,r0
	bt	2f
	tst	r6,r6
	bt	6f
	mov.b	r5,@-r0
	bra	1b
	 add	#-1,r6
2:	mov	r6,r2
	shlr2	r2
	tst	r2,r2
	bt	4f
	extu.b	r5,r5
	swap.b	r5,r1
	or	r1,r5
	swap.w	r5,r1
	or	r1,r5
3:	dt	r2
	bf/s	3b
	 mov.l	r5,@-r0
4:	cmp/eq	r4,r0
	bt	6f
	bra	4b
	 mov.b	r5,@-r0
6:	rts
	 nop

! int (const void *a, const void *b, u32 length). 6 instructions a byte.
	routine	memcmp
	.weak	bcmp
bcmp:	tst	r6,r6
	bt	2f
1:	mov.b	@r4+,r0
	mov.b	@r5+,r1
	cmp/eq	r0,r1
	bf	3f
	dt	r6
	bf	1b
2:	rts
	 mov	#0,r0
3:	extu.b	r0,r0
	extu.b	r1,r1
	rts
	 sub	r1,r0

! u32 (const char *text). 4 instructions a byte.
	routine	strlen
	mov	#-1,r0
1:	mov.b	@r4+,r1
	tst	r1,r1
	bf/s	1b
	 add	#1,r0
	rts
	 nop

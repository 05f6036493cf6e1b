| C's memory routines. They take any alignment, and clobber d0, d1, a0 and a1.

| Moves d0 items, sixteen to a turn of the loop. Each move is two bytes long. Clobbers d0 and the
| high word of d1.
	.macro	repeat size, from, to
	move.w	d0,-(sp)
	and.w	#15,(sp)
	sub.w	(sp),d0			| a multiple of 16 is left
	swap	d1
	move.w	(sp)+,d1
	add.w	d1,d1
	neg.w	d1
	jmp	8f(pc,d1.w)
7:	.rept	16
	move.\size \from,\to
	.endr
8:	sub.l	#16,d0
	bcc.s	7b
	swap	d1
	.endm

| Copies d0 bytes between the places that \from and \to step through. d0 is at least 16.
	.macro	copy from, to
	move.w	a0,d1
	sub.w	a1,d1
	lsr.w	#1,d1
	bcc.s	1f
	repeat	b, \from, \to	| one address is odd whenever the other is even
	bra.s	4f
1:	move.w	a0,d1
	lsr.w	#1,d1
	bcc.s	2f
	move.b	\from,\to
	subq.l	#1,d0
2:	moveq	#3,d1
	and.w	d0,d1
	lsr.l	#2,d0
	repeat	l, \from, \to
	bra.s	9f
3:	move.b	\from,\to
9:	dbra	d1,3b
4:	move.l	4(sp),d0
	rts
	.endm

| void *(void *to, const void *from, u32 length). 5.4 cycles a byte, or 13.6 if only one of the
| addresses is odd, or 22 below 16 bytes.
	routine	memcpy
	move.l	4(sp),a1
	move.l	8(sp),a0
	move.l	12(sp),d0
	moveq	#16,d1
	cmp.l	d1,d0
	bcc.s	6f
	bra.s	9f
5:	move.b	(a0)+,(a1)+
9:	dbra	d0,5b
	move.l	4(sp),d0
	rts
6:	copy	(a0)+, (a1)+

| As memcpy, or 5.9 cycles a byte when it has to run backwards.
	routine	memmove
	move.l	4(sp),a1
	move.l	8(sp),a0
	cmp.l	a0,a1
	bhi.s	5f
	jmp	memcpy
5:	move.l	12(sp),d0
	add.l	d0,a0
	add.l	d0,a1
	moveq	#16,d1
	cmp.l	d1,d0
	bcc.s	6f
	bra.s	9f
5:	move.b	-(a0),-(a1)
9:	dbra	d0,5b
	move.l	4(sp),d0
	rts
6:	copy	-(a0), -(a1)

| void *(void *to, int byte, u32 length). 3.4 cycles a byte, or 18 below 16 bytes.
	routine	memset
	move.l	4(sp),a0
	move.l	12(sp),d0
	moveq	#16,d1
	cmp.l	d1,d0
	bcs.s	2f
	move.w	a0,d1
	lsr.w	#1,d1
	bcc.s	1f
	move.b	11(sp),(a0)+
	subq.l	#1,d0
1:	move.b	11(sp),10(sp)		| the arguments are the callee's to change
	move.w	10(sp),8(sp)
	move.l	8(sp),a1
	moveq	#3,d1
	and.w	d0,d1
	lsr.l	#2,d0
	repeat	l, a1, (a0)+
	move.w	d1,d0
2:	move.b	11(sp),d1
	bra.s	4f
3:	move.b	d1,(a0)+
4:	dbra	d0,3b
	move.l	4(sp),d0
	rts

| int (const void *a, const void *b, u32 length). 22 cycles a byte.
	routine	memcmp
	.weak	bcmp
bcmp:	move.l	4(sp),a0
	move.l	8(sp),a1
	move.l	12(sp),d1
	moveq	#0,d0
	subq.l	#1,d1
	bcs.s	2f
1:	cmpm.b	(a1)+,(a0)+
	dbne	d1,1b
	bne.s	3f
	sub.l	#0x10000,d1		| DBNE counts only the low word
	bcc.s	1b
2:	rts
3:	moveq	#0,d1
	move.b	-(a0),d0
	move.b	-(a1),d1
	sub.l	d1,d0
	rts

| u32 (const char *text). 18 cycles a byte.
	routine	strlen
	move.l	4(sp),a0
1:	tst.b	(a0)+
	bne.s	1b
	move.l	a0,d0
	sub.l	4(sp),d0
	subq.l	#1,d0
	rts

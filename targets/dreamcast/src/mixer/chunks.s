! tinpan_sh4_mix_nearest, tinpan_sh4_mix_linear (r4: a Run, which its streams follow)
! Fills the run's output a table at a time, and moves the streams on.
! Clobbers r0-r7, T, MACH, MACL and FPUL. About 25 cycles per stream and 130 more, for each table.
!
! Both caches are direct-mapped. So that the linker cannot make the loops evict one another or
! their data, each mixer is one stretch of code that loads no literal, and what outlives a register
! is not on the stack: PR has the run, MACH the stream, and FPUL the turns.

.set	ROWS, 80

.set	RUN_OUT, 0
.set	RUN_FRAMES, 4
.set	RUN_ROW_BYTES, 8
.set	RUN_TABLE, 12
.set	RUN_GAINS, 16
.set	RUN_ROWS, 24
.set	RUN_BYTES, 28

.set	STREAM_KIND, 16
.set	STREAM_COLUMN, 20
.set	STREAM_BYTES, 24

.macro	mixer name, linear
	.section .text.tinpan_sh4_mix_\name, "ax"
	.globl	tinpan_sh4_mix_\name
	.balign	32
tinpan_sh4_mix_\name:
	.irp	saved, r8, r9, r10, r11, r12, r13, r14
	mov.l	\saved, @-r15
	.endr
	sts.l	pr, @-r15
	lds	r4, pr
	mov.l	@(RUN_FRAMES, r4), r1
.L\name\()_table:				! r4: the run; r1: its frames
	mov	#ROWS, r0
	cmp/hs	r0, r1;		mov.l	@(RUN_ROW_BYTES, r4), r5
	bt	1f
	mov	r1, r0
1:	sub	r0, r1;		mov.l	r0, @(RUN_ROWS, r4)
	add	#15, r0;	mov.l	r1, @(RUN_FRAMES, r4)
	shlr2	r0
	shlr2	r0
	lds	r0, fpul;	mov	#-18, r13
	bra	.L\name\()_stream
	 add	#RUN_BYTES, r4

.L\name\()_16:
	resample_column \name\()_16, \linear, 2
.L\name\()_next:
	sts	mach, r4
	mov.l	r0, @r4
	mov.l	r1, @(4, r4);	add	#STREAM_BYTES, r4
.L\name\()_stream:
	lds	r4, mach
	mov.l	@(STREAM_KIND, r4), r9
	mov.l	@(STREAM_COLUMN, r4), r6
	mov.l	@r4+, r0;	cmp/pl	r9
	mov.l	@r4+, r1
	mov.l	@r4+, r2
	mov.l	@r4, r3
	sts	fpul, r7
	bf	1f
	bra	.L\name\()_16
	 clrt
1:	tst	r9, r9
	bt	1f
	bra	.L\name\()_weigh
	 mov	r5, r12
1:	clrt
	resample_column \name\()_8, \linear, 1
	bra	.L\name\()_next
	 nop

.L\name\()_weigh:
	sts	pr, r14
	mov	#0, r13				! the side, times 2
.L\name\()_side:
	mov	r13, r0;	add	r13, r0
	add	r14, r0;	mov.l	@(RUN_OUT, r14), r7
	mov.l	@(RUN_GAINS, r0), r5
	mov.l	@(RUN_ROWS, r14), r10;	add	r13, r7
	mov.l	@(RUN_TABLE, r14), r4;	add	#-4, r7
	add	#-1, r10
	weigh
	tst	r13, r13
	bf	1f
	bra	.L\name\()_side
	 mov	#2, r13
1:	add	#2, r7;		mov.l	@(RUN_FRAMES, r14), r1
	mov.l	r7, @(RUN_OUT, r14)
	tst	r1, r1
	bt	1f
	bra	.L\name\()_table
	 mov	r14, r4
1:	lds.l	@r15+, pr
	.irp	saved, r14, r13, r12, r11, r10, r9
	mov.l	@r15+, \saved
	.endr
	rts
	 mov.l	@r15+, r8
.endm

	mixer	nearest, 0
	mixer	linear, 1

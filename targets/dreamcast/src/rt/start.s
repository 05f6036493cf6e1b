! The first code of an image, and its exception vectors. A loader has set up the clocks and RAM.
	.section .text.tinpan_start, "ax"
	.globl	tinpan_start
tinpan_start:
	mov.l	.Lstart_masked, r0
	ldc	r0, sr
	mov.l	.Lstart_stack, r15
	mov.l	.Lstart_vectors, r0
	ldc	r0, vbr
	mov.l	.Lstart_fpscr, r0
	lds	r0, fpscr
	mov.l	.Lstart_mmucr, r1
	mov	#0, r4
	mov.l	.Lstart_set_ccr, r0
	jsr	@r0
	 mov.l	r4, @r1

	mov.l	.Lstart_bss, r1
	mov.l	.Lstart_bss_end, r2
	mov	#0, r0
	bra	2f
	 nop
1:	mov.l	r0, @-r2
2:	cmp/hi	r1, r2
	bt	1b

	! At first only the sound's timers get through, TMU1 and TMU2, at level 15.
	mov.l	.Lstart_tcr1, r1
	mov.w	r0, @r1
	mov.w	r0, @(12, r1)
	mov.l	.Lstart_ipra, r1
	mov.w	r0, @(4, r1)
	mov.w	r0, @(8, r1)
	or	#0xFF, r0
	shll2	r0
	shll2	r0
	mov.w	r0, @r1
	mov.l	.Lstart_running, r0
	ldc	r0, sr
	mov.l	.Lstart_open_log, r0
	jsr	@r0
	 nop
	mov.l	.Lstart_main, r0
	jmp	@r0
	 nop

	.org	0x100			! general exceptions
	mov.l	.Lstart_expevt, r0
	mov.l	@r0, r8			! r0-r7 change bank with SR
	stc	spc, r9
	mov.l	.Lstart_running, r0
	ldc	r0, sr
	mov.l	.Lstart_fpscr, r0
	lds	r0, fpscr
	mov.l	.Lstart_stack, r15
	mov	r8, r4
	mov.l	.Lstart_exception, r0
	jmp	@r0
	 mov	r9, r5

	.balign	4
.Lstart_masked:		.long	0x400000F0	! privileged, bank 0, every interrupt masked
.Lstart_running:	.long	0x400000E0
.Lstart_fpscr:		.long	0x00040000	! single precision, to nearest, denormals are zero
.Lstart_stack:		.long	__stack_top
.Lstart_vectors:	.long	tinpan_start
.Lstart_bss:		.long	__bss_start
.Lstart_bss_end:	.long	__bss_end
.Lstart_mmucr:		.long	0xFF000010
.Lstart_expevt:		.long	0xFF000024
.Lstart_ipra:		.long	0xFFD00004
.Lstart_tcr1:		.long	0xFFD8001C
.Lstart_set_ccr:	.long	tinpan_sh4_set_ccr
.Lstart_open_log:	.long	tinpan_open_log
.Lstart_main:		.long	tinpan_main
.Lstart_exception:	.long	tinpan_exception

	.org	0x600			! interrupts, in register bank 1
	mov.l	3f, r0
	mov.l	@r0, r0
	shlr2	r0
	shlr2	r0
	cmp/eq	#0x42, r0		! TMU1
	bt	5f
	cmp/eq	#0x44, r0		! TMU2
	mov.l	4f, r0
	jmp	@r0
	 movt	r4
! The stream has run dry: mute the AICA. TCR1 keeps its underflow flag, for the driver to find.
5:	mov.l	1f, r1
	mov	#1, r0
	shll8	r0
	mov.w	r0, @r1
	mov.w	@r1, r0			! the write has landed before RTE unmasks it
	mov.l	2f, r1
	mov	#0, r0
	mov.l	r0, @r1
	rte
	 nop
	.balign	4
1:	.long	0xFFD8001C		! TCR1
2:	.long	0xA0702800		! MVOL
3:	.long	0xFF000028		! INTEVT
4:	.long	tinpan_dreamcast_on_interrupt

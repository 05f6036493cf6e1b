! tinpan_dreamcast_on_interrupt(r4: 0 for the vertical blank, 1 for TMU2): the interrupt vector jumps
! here, in register bank 1 with exceptions blocked. It acknowledges a blank, and calls the source's
! handler with interrupts masked. The handler stays in bank 1, so the program's r0-r7 need no saving.
! Clobbers nothing. About 150 cycles.
	.section .text.tinpan_dreamcast_on_interrupt, "ax"
	.globl	tinpan_dreamcast_on_interrupt
	.balign	4
tinpan_dreamcast_on_interrupt:
	stc.l	spc, @-r15
	stc.l	ssr, @-r15
	.irp	saved, pr, mach, macl, fpul, fpscr
	sts.l	\saved, @-r15
	.endr
	mov.l	.Linterrupt_fpscr, r0	! a kernel may have swapped the banks, or be moving pairs
	lds	r0, fpscr
	.irp	saved, fr0, fr1, fr2, fr3, fr4, fr5, fr6, fr7, fr8, fr9, fr10, fr11
	fmov.s	\saved, @-r15
	.endr
	tst	r4, r4
	bf	1f
	mov.l	.Linterrupt_istnrm, r1
	mov	#8, r0
	mov.l	r0, @r1
1:	shll2	r4
	mov.l	.Linterrupt_masked, r0
	ldc	r0, sr
	mov.l	.Linterrupt_handler, r0
	mov.l	@(r0, r4), r0
	jsr	@r0
	 nop
	mov.l	.Linterrupt_blocked, r0
	ldc	r0, sr
	.irp	saved, fr11, fr10, fr9, fr8, fr7, fr6, fr5, fr4, fr3, fr2, fr1, fr0
	fmov.s	@r15+, \saved
	.endr
	.irp	saved, fpscr, fpul, macl, mach, pr
	lds.l	@r15+, \saved
	.endr
	ldc.l	@r15+, ssr
	ldc.l	@r15+, spc
	rte
	 nop
	.balign	4
.Linterrupt_fpscr:		.long	0x00040000
.Linterrupt_istnrm:	.long	0xA05F6900
.Linterrupt_masked:	.long	0x600000F0	! privileged, bank 1, every interrupt masked
.Linterrupt_blocked:	.long	0x700000F0
.Linterrupt_handler:	.long	TINPAN_HANDLERS

! u32 tinpan_sh4_set_mask(r4: the new IMASK, in place): gives the old one. Clobbers r0-r1. 12 cycles.
	.section .text.tinpan_sh4_set_mask, "ax"
	.globl	tinpan_sh4_set_mask
	.balign	2
tinpan_sh4_set_mask:
	stc	sr, r0
	mov	r0, r1
	and	#0xF0, r0
	xor	r0, r1
	or	r4, r1
	ldc	r1, sr
	rts
	 nop

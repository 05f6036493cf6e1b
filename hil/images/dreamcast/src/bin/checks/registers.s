! changes_registers(r4: routine, r5: its four arguments)
! Calls the routine with known values in r8-r14 and fr12-fr15. Gives 1 if it changed any of them,
! or a mode bit of FPSCR.
	.section .text.changes_registers, "ax"
	.globl	changes_registers, WATCHED
	.balign	4
changes_registers:
	.irp	n, 12, 13, 14, 15
	fmov.s	fr\n, @-r15
	mov	#\n, r0
	lds	r0, fpul
	fsts	fpul, fr\n
	.endr
	.irp	n, 8, 9, 10, 11, 12, 13, 14
	mov.l	r\n, @-r15
	mov	#\n, r\n
	.endr
	sts.l	pr, @-r15
	mov	#0, r0				! two more: somewhere to prefetch from, and no stride
	mov.l	r0, @-r15
	mov.l	r5, @-r15
	mov	r4, r0
	mov.l	@(12, r5), r7
	mov.l	@(8, r5), r6
	mov.l	@r5, r4
	jsr	@r0
	 mov.l	@(4, r5), r5
	add	#8, r15
	lds.l	@r15+, pr
	sts	fpscr, r1
	mov	#-19, r0
	shld	r0, r1				! PR, SZ and FR
	.irp	n, 14, 13, 12, 11, 10, 9, 8
	add	#-\n, r\n
	or	r\n, r1
	mov.l	@r15+, r\n
	.endr
	.irp	n, 15, 14, 13, 12
	flds	fr\n, fpul
	sts	fpul, r0
	add	#-\n, r0
	or	r0, r1
	fmov.s	@r15+, fr\n
	.endr
	tst	r1, r1
	movt	r0
	rts
	 xor	#1, r0

! Shows that the check can fail.
spoil_fr13:
	rts
	 fldi0	fr13

	.balign	4
WATCHED:
	.long	spoil_fr13
	.irp	name, mix_nearest, mix_linear, load_matrix, submit_plain
	.long	tinpan_sh4_\name
	.endr
	.irp	name, submit_painted, light_first, light_more, highlight, place, send_lit
	.long	tinpan_sh4_\name
	.endr
	.irp	name, tint, limit, pack, pack_textured, normalize, skin, project, cut
	.long	tinpan_sh4_\name
	.endr

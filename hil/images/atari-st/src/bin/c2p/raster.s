	.section .text.tinpan_judge_raster,"ax"
	.balign	2
	.globl	tinpan_judge_raster, tinpan_return

| The raster interrupt, which then looks whether the next line has begun: between lines the video
| counter's low byte is 0. It looks 12 cycles after its write, so it errs towards late.
tinpan_judge_raster:
	subq.b	#1,0xffff8207.w		| VCOUNTMID
	tst.b	0xffff8209.w		| VCOUNTLO
	bne.s	1f
	addq.l	#1,{on_time}
tinpan_return:
	rte
1:	addq.l	#1,{late}
	rte

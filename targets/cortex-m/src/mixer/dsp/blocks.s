@ The mono mixer without interpolation, for ARMv7E-M. blocks.rs writes the chain of stages that
@ these routines pass along.
@
@ Between routines:
@   r0-r7   a block's sums
@   r8-r11  the stage's four arguments
@   r12     scratch
@   lr      the next stage
@ Cycles are the Cortex-M4 manual's upper figures. Going on to a stage takes 9.

.syntax unified
.thumb
.arch armv7e-m
.section .text.tinpan_blocks, "ax", %progbits

.macro next_stage
    ldm     lr!, {{r8-r11, pc}}
.endm

@ Calls a macro with each of the first `frames` sums.
.macro for_sums frames, action
    .irp sum, 0, 1, 2, 3, 4, 5, 6, 7
    .if \sum < \frames
    \action r\sum
    .endif
    .endr
.endm

.macro clear sum
    movs    \sum, #0
.endm

@ Runs a chain until its last stage has filled the output.
@ r0: the first stage, word-aligned. Follows the C convention.
.global tinpan_blocks_run
.thumb_func
tinpan_blocks_run:
    push    {{r4-r11, lr}}
    mov     lr, r0
    for_sums {BLOCK}, clear
    next_stage

.macro add_frame sum, load:vararg
    \load
    umlal   r8, r9, r10, r11        @ the whole 64-bit position moves in one cycle
    smlabb  \sum, r12, r8, \sum     @ last, so that the next load does not wait for its address
.endm

.macro add_8 sum
    add_frame \sum, ldrb r12, [r9]
.endm

.macro add_16 sum
    add_frame \sum, ldrsh r12, [r9, r9]
.endm

@ Adds one voice to the sums, and writes its position back to its stage.
@   r8   fraction << 16 | gain
@   r9   the frame's address, divided by its size
@   r10  step, 16.16
@   r11  65536
@ 4 cycles a frame, and 12 a block.
.macro voice frames, action
    for_sums \frames, \action
    strd    r8, r9, [lr, #-{STAGE_BYTES}]
    next_stage
.endm

.macro widen_sum sum
    rsb     \sum, r8, \sum, lsl #8
.endm

@ Moves sums of unsigned bytes to the signed 16-bit scale. r8: the bias. 1 cycle a sum.
.macro widen frames, unused
    for_sums \frames, widen_sum
    next_stage
.endm

.macro store_two first, second
    ssat    \first, #16, \first, asr #{GAIN_BITS}
    ssat    \second, #16, \second, asr #{GAIN_BITS}
    pkhbt   \first, \first, \second, lsl #16
    str     \first, [r8], #4
.endm

@ Saturates and stores the sums, then starts the next block or returns from tinpan_blocks_run.
@ r8: where they go, halfword-aligned. r9: the output's end. r10: the first stage.
@ 3.5 cycles a sum, and 15 a block.
.macro store frames, unused
    .if \frames == 1
    ssat    r0, #16, r0, asr #{GAIN_BITS}
    strh    r0, [r8], #2
    .else
    store_two r0, r1
    store_two r2, r3
    store_two r4, r5
    store_two r6, r7
    .endif
    cmp     r8, r9
    beq     9f
    str     r8, [lr, #-{STAGE_BYTES}]
    mov     lr, r10
    for_sums \frames, clear
    next_stage
9:  pop     {{r4-r11, pc}}
.endm

@ A routine for a whole block. Four bytes before it is the way to its twin for a single frame.
.macro routine name, body, argument
1:  \body   1, \argument
    b.w     1b
.global \name
.thumb_func
\name:
    \body   {BLOCK}, \argument
.endm

routine tinpan_blocks_8, voice, add_8
routine tinpan_blocks_16, voice, add_16
routine tinpan_blocks_widen, widen
routine tinpan_blocks_store, store

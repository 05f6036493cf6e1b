@ The mixer for ARMv6-M. armv6m.rs writes the chain of stages that these routines pass along.
@
@ Between routines:
@   r0          the routine; then scratch
@   r1-r5       the stage's five arguments
@   r6          scratch
@   r7          the next stage
@   r8-r12, lr  a block's six sums
@ Cycles are those of a Cortex-M0+ with the fast multiplier. Going on to a stage takes 9.

.syntax unified
.thumb

.macro next_stage
    ldm     r7!, {{r0-r5}}
    bx      r0
.endm

@ Calls a macro with each of the first 1, 2 or 6 sums, and that sum's place in the block.
.macro for_sums sums, action, argument
    \action r8, 0, \argument
    .if \sums > 1
    \action r9, 1, \argument
    .endif
    .if \sums == {BLOCK}
    \action r10, 2, \argument
    \action r11, 3, \argument
    \action r12, 4, \argument
    \action lr, 5, \argument
    .endif
.endm

.macro reset sum, place, unused
    .if \place % 2 == 0
    mov     \sum, r1
    .else
    mov     \sum, r5
    .endif
.endm

@ r1, r5: what even and odd sums start from. r2: the first stage.
.macro start_block sums
    for_sums \sums, reset, 0
    movs    r7, r2
    next_stage
.endm

@ Runs a chain until its last stage has filled the output.
@ r0: that last stage, word-aligned. Follows the C convention.
.section .text.tinpan_run_chain, "ax", %progbits
.global tinpan_run_chain
.thumb_func
tinpan_run_chain:
    push    {{r4-r7, lr}}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    push    {{r4-r7}}
    ldm     r0, {{r0-r5}}
    start_block {BLOCK}

@ Each of these leaves the voice's value in r0. The linear ones take r7 as scratch.
.macro nearest_8
    ldrb    r0, [r5]
.endm

.macro nearest_8_wide
    nearest_8
    lsls    r0, r0, #8
.endm

.macro nearest_16
    ldrsh   r0, [r5, r5]
.endm

.macro blend shift
    subs    r0, r0, r7
    lsrs    r6, r4, #18
    muls    r0, r6, r0
    asrs    r0, r0, #\shift
.endm

.macro linear_8
    ldrb    r0, [r5, #1]
    ldrb    r7, [r5]
    blend   6
    lsls    r7, r7, #8
    adds    r0, r0, r7
.endm

.macro linear_16
    adds    r0, r5, #1
    ldrsh   r0, [r0, r0]
    ldrsh   r7, [r5, r5]
    blend   14
    adds    r0, r0, r7
.endm

.macro one_speaker sum, place, fetch
    \fetch
    muls    r0, r1, r0
    add     \sum, r0
    adds    r4, r4, r2
    adcs    r5, r3
.endm

.macro two_speakers sum, place, fetch
    .if \place % 2 == 0
    \fetch
    uxth    r6, r4
    muls    r6, r0, r6
    add     \sum, r6
    .else
    one_speaker \sum
    .endif
.endm

@ Adds one voice to the sums, and writes its position back to its stage.
@   r1      the gain, times 256 for nearest_8; for two speakers, the right one
@   r2, r3  the step's fraction << 16, and its whole part
@   r4      the position's fraction << 16; for two speakers, over the left gain
@   r5      the frame's address, divided by its size
@ Cycles a frame: nearest 6, linear 14. Two speakers take 3 more, or 4 for nearest 8-bit frames.
@ A block takes 13 more, or 17 if linear.
.macro voice sums, speakers, fetch, linear
    .if \linear
    push    {{r7}}
    .endif
    for_sums \sums, \speakers, \fetch
    .if \linear
    pop     {{r7}}
    .endif
    subs    r7, #8
    stm     r7!, {{r4, r5}}
    next_stage
.endm

.macro store_sum sum, place, stride
    mov     r0, \sum
    asrs    r0, r0, #{GAIN_BITS}
    sxth    r6, r0
    cmp     r6, r0
    bne     2\place\()f
1\place:
    strh    r0, [r4, #\place * \stride]
.endm

.macro saturate sum, place, unused
2\place:
    asrs    r0, r0, #31
    movs    r6, #1
    lsls    r6, r6, #15
    subs    r6, #1
    eors    r0, r6
    b       1\place\()b
.endm

@ Saturates and stores the sums, then starts the next block or returns from tinpan_run_chain.
@ r1, r5: what sums start from. r2: the first stage. r3: the output's end. r4: where the sums go,
@ halfword-aligned. 8 cycles a sum, or 16 if it saturates, and 16 a block.
.macro store sums, stride
    for_sums \sums, store_sum, \stride
    adds    r4, #\sums * \stride
    cmp     r4, r3
    beq     9f
    subs    r7, #8
    str     r4, [r7]
    start_block \sums
    for_sums \sums, saturate, 0
9:  pop     {{r4-r7}}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {{r4-r7, pc}}
.endm

@ A routine for a whole block. Two bytes before it is the way to its twin for a single frame, which
@ has `width` sums.
.macro routine name, width, body, arguments:vararg
.section .text.\name, "ax", %progbits
1:  \body   \width, \arguments
    b.n     1b
.global \name
.thumb_func
\name:
    \body   {BLOCK}, \arguments
.endm

routine tinpan_nearest_8, 1, voice, one_speaker, nearest_8, 0
routine tinpan_nearest_16, 1, voice, one_speaker, nearest_16, 0
routine tinpan_linear_8, 1, voice, one_speaker, linear_8, 1
routine tinpan_linear_16, 1, voice, one_speaker, linear_16, 1
routine tinpan_store_mono, 1, store, 2
routine tinpan_store_side, 1, store, 4

routine tinpan_nearest_8_both, 2, voice, two_speakers, nearest_8_wide, 0
routine tinpan_nearest_16_both, 2, voice, two_speakers, nearest_16, 0
routine tinpan_linear_8_both, 2, voice, two_speakers, linear_8, 1
routine tinpan_linear_16_both, 2, voice, two_speakers, linear_16, 1
routine tinpan_store_both, 2, store, 2

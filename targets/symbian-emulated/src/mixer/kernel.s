@ The mixer's routines, for ARMv5TE (DSP = 1) or ARMv4T (DSP = 0). See chain.rs for the stages.
@
@ Only `enter` follows the C convention: it takes the head of a chain in r0, and keeps r4-r11.
@ Every other routine starts with its stage in the registers below and the sums of one block in the
@ rest, up to r12, and ends by loading the next stage. Samples and output are aligned to their size.
@
@ Cycles for each frame of each voice on the ARM926, mono; stereo takes one more:
@                    any step    step 1    step 1/2
@   nearest          4           2         1.5
@   linear, 16-bit   9           2         2.5
@   linear, 8-bit    11          4         4
@ A stage adds 10 to its block, or 6 within a run, and storing takes 5 for each sum.

.syntax unified
.arm

value       .req r0     @ On entry, the routine's own address
place       .req r1     @ The position's fraction, over the left gain
cursor      .req r2
stride      .req r3     @ The step's whole frames, in bytes
pitch       .req r4     @ The right gain, over the step's fraction
chain       .req lr
.if DSP
  next      .req r5     @ Sums, unless the kernel is linear
  blend     .req r6
.else
  left      .req r5     @ The gains again, since MLA takes whole registers
  right     .req r6
  next      .req r7
  blend     .req r8
.endif

.macro next_stage when
  .if DSP
    ldmia\when  chain!, {{r0-r4}}
  .else
    ldmia\when  chain!, {{r0-r6}}
  .endif
    bx\when     value
.endm

@ Calls the macro `action` with each sum's register, frame and side.
.macro for_each_sum action, arguments:vararg
  .irp number, 5, 6, 7, 8, 9, 10, 11, 12
    .if \number >= FIRST_SUM
      .set FRAME, (\number - FIRST_SUM) / CHANNELS
      .set SIDE, (\number - FIRST_SUM) % CHANNELS
      \action r\number, \arguments
    .endif
  .endr
.endm

.macro load target, address:vararg
  .if BYTES == 1
    ldrb    \target, \address
  .else
    ldrsh   \target, \address
  .endif
.endm

.macro accumulate sum, source
  .if DSP && SIDE == 0
    smlabb  \sum, \source, place, \sum
  .elseif DSP
    smlabt  \sum, \source, pitch, \sum
  .elseif SIDE == 0
    mla     \sum, \source, left, \sum
  .else
    mla     \sum, \source, right, \sum
  .endif
.endm

@ ---- Any step. No frame overlaps the next, so a short block enters part of the way in. ----

@ The position moves on in the two cycles that a byte or halfword takes to arrive.
.macro fetch_nearest
    load    value, [cursor], stride
    adds    place, place, pitch, lsl #16
    addcs   cursor, cursor, #BYTES
.endm

.macro fetch_linear
    load    next, [cursor, #BYTES]
    load    value, [cursor], stride
    mov     blend, place, lsr #18
    adds    place, place, pitch, lsl #16
    sub     next, next, value
  .if BYTES == 1
    sub     value, value, #SILENCE_8
    mov     value, value, lsl #8
  .endif
    .set SCALE, 8 * (2 - BYTES)
  .if DSP
    mov     next, next, lsl #2 + SCALE
    smlawb  value, next, blend, value
    addcs   cursor, cursor, #BYTES          @ Hides the product's interlock
  .else
    mul     blend, next, blend
    addcs   cursor, cursor, #BYTES
    add     value, value, blend, asr #14 - SCALE
  .endif
.endm

.macro any_step_sum sum, unused:vararg
  .if SIDE == 0 && LINEAR
    fetch_linear
  .elseif SIDE == 0
    fetch_nearest
  .endif
    accumulate \sum, value
.endm

.macro keep_position
    str     place, [chain, #PLACE - STAGE_BYTES]
    str     cursor, [chain, #CURSOR - STAGE_BYTES]
.endm

@ Copies of the routine come before it, so that a run of voices falls from one into the next. Only
@ the run's first stage has a routine's address.
.macro any_step name
\name\()_run:
  .rept LONGEST_RUN - 1
    for_each_sum any_step_sum
    keep_position
    .if DSP
      ldmia chain!, {{r1-r4}}
    .else
      ldmia chain!, {{r1-r6}}
    .endif
  .endr
\name:
    for_each_sum any_step_sum
.L\name\()_end:
    keep_position
    next_stage
.endm

@ ---- Steps of 1 and 1/2. Even sample frames go through `value` and odd ones through `stride`,
@ each loaded as soon as the one two before it is done with. ----

.macro load_ahead target, index
  .if (\index) <= LAST
    load    \target, [cursor, #((\index) - ADVANCE) * BYTES]
  .endif
.endm

@ A linear kernel works on the 16-bit scale.
.macro widen_once source, index
  .if LINEAR && BYTES == 1 && (\index) > WIDENED
    sub     \source, \source, #SILENCE_8
    mov     \source, \source, lsl #8
    .set WIDENED, \index
  .endif
.endm

.macro fixed_step_sum_from sum, own, other
    widen_once \own, INDEX
  .if LINEAR && (HALF & 1)
    .if SIDE == 0
      widen_once \other, (INDEX + 1)
      add   next, \own, \other
      load_ahead \own, (INDEX + 2)
      mov   next, next, asr #1
    .endif
    accumulate \sum, next
  .else
    accumulate \sum, \own
    .if SIDE == CHANNELS - 1 && (HALF + HALVES) / 2 > INDEX
      load_ahead \own, (INDEX + 2)
    .endif
  .endif
.endm

.macro fixed_step_sum sum, unused:vararg
    .set HALF, PHASE + FRAME * HALVES
    .set INDEX, HALF / 2
  .if INDEX & 1
    fixed_step_sum_from \sum, stride, value
  .else
    fixed_step_sum_from \sum, value, stride
  .endif
.endm

@ The step is `halves` halves of a frame, from `phase` halves on. After an odd number of halves the
@ stage's routine becomes `other_phase`.
.macro fixed_step name, halves, phase, other_phase
    .set HALVES, \halves
    .set PHASE, \phase
    .set ADVANCE, (PHASE + FRAMES * HALVES) / 2
    .set LAST, (PHASE + (FRAMES - 1) * HALVES + LINEAR) / 2
    .set WIDENED, -1
\name:
  .if (FRAMES * HALVES) & 1
    adr     value, .L\other_phase
    str     value, [chain, #-STAGE_BYTES]
  .endif
    add     cursor, cursor, #ADVANCE * BYTES
    load_ahead value, 0
    load_ahead stride, 1
    str     cursor, [chain, #CURSOR - STAGE_BYTES]
    for_each_sum fixed_step_sum
    next_stage
.endm

.macro voice_routines name, bytes
    .set BYTES, \bytes
    any_step \name\()_any
    fixed_step \name\()_unit, 2, 0
.L\name\()_even:
    fixed_step \name\()_half_even, 1, 0, \name\()_odd
.L\name\()_odd:
    fixed_step \name\()_half_odd, 1, 1, \name\()_even
.endm

.macro voice_table name
    .word   \name\()_any, (.L\name\()_any_end - \name\()_any) / FRAMES
    .word   (\name\()_any - \name\()_any_run) / (LONGEST_RUN - 1)
    .word   \name\()_unit, \name\()_half_even, \name\()_half_odd
.endm

@ ---- Between and after the voices. `place` and `pitch` hold what the sums start from. ----

.macro widen_sum sum, unused:vararg
    mov     \sum, \sum, lsl #8
.endm

.macro reset_sum sum, unused:vararg
  .if SIDE == 0
    mov     \sum, place
  .else
    mov     \sum, pitch
  .endif
.endm

@ Sums start at half of full scale, so one shift tests both limits. `stride` holds 0x8000.
.macro store_sum sum, shift
    movs    value, \sum, lsr #16 + \shift
    mvnne   \sum, \sum, asr #31
    eor     value, stride, \sum, lsr #\shift
    strh    value, [cursor], #2
    reset_sum \sum
.endm

.macro store name, shift
\name:
    for_each_sum store_sum, \shift
    str     cursor, [chain, #CURSOR - STAGE_BYTES]
    ldmia   sp, {{value, chain}}
    cmp     cursor, value
    next_stage ne
    pop     {{r0, r1, r4-r11, pc}}
.endm

.macro kernel name, channels, linear, sums
    .set CHANNELS, \channels
    .set LINEAR, \linear
    .set FIRST_SUM, 13 - \sums
    .set FRAMES, \sums / CHANNELS
.section .text.\name, "ax", %progbits
.balign 4
\name\()_enter:
    add     r1, r0, #STAGE_BYTES
    ldr     r0, [r0, #CURSOR]
    push    {{r0, r1, r4-r11, lr}}          @ The end of the output, and the first stage
    mov     chain, r1
    ldr     place, [chain, #PLACE - STAGE_BYTES]
    ldr     pitch, [chain, #PITCH - STAGE_BYTES]
    for_each_sum reset_sum
    next_stage
    voice_routines \name\()_8, 1
    voice_routines \name\()_16, 2
\name\()_widen:
    for_each_sum widen_sum
    next_stage
    store \name\()_store_narrow, (GAIN_BITS - 8)
    store \name\()_store, GAIN_BITS

.section .rodata.\name, "a", %progbits
.balign 4
.global \name
\name:
    .word   \name\()_enter, \name\()_widen, \name\()_store_narrow, \name\()_store
    voice_table \name\()_8
    voice_table \name\()_16
.endm

kernel tinpan_mix_mono, 1, 0, NEAREST_SUMS
kernel tinpan_mix_mono_linear, 1, 1, LINEAR_SUMS
kernel tinpan_mix_stereo, 2, 0, NEAREST_SUMS
kernel tinpan_mix_stereo_linear, 2, 1, LINEAR_SUMS

.irp alias, value, place, cursor, pitch, stride, chain, next, blend
    .unreq \alias
.endr
.text

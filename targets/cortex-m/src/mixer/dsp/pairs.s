@ The mixers for ARMv7E-M that add two voices with each SMLAD. pairs.rs writes the chain of stages
@ that these routines pass along, once for each chunk of the output.
@
@ A chunk's sums lie on the stack with its last frame at sp, so loops need no register to end on.
@ A routine starts with its stage's four arguments in r0-r3 and the next stage in r12.
@ Cycles are the Cortex-M4 manual's upper figures.

.syntax unified
.thumb
.arch armv7e-m

.set UNROLL, 8
.set SUMS_BYTES, 512
.set FIRST_SUM, SUMS_BYTES              @ The address of the chunk's first frame
.set SKIPPED, SUMS_BYTES + 4            @ Frames by which it falls short of whole turns
.set NEXT_STAGE, SUMS_BYTES + 8
.set FIRST_STAGE, SUMS_BYTES + 12
.set STACK_BYTES, SUMS_BYTES + 20

@ ---- Fetching. Each leaves signed 16-bit values in r10: the first voice's in the low half, and
@ the second's in the high. r11 and r12 are scratch, and r9 holds what fetch_constant gave. ----

.macro fetch_constant bits
    .if !LINEAR
    mov     r9, #0x80008000             @ Both signs
    .elseif \bits == 8
    movw    r9, #0xFC00                 @ The fraction's 14 bits, once shifted right by 8
    movt    r9, #0x00FF
    .else
    movw    r9, #0xFFFC                 @ -4 and 4
    movt    r9, #4
    .endif
.endm

.macro nearest_8 voices
    ldrb    r10, [r1]
    .if \voices == 2
    ldrb    r11, [r5]
    orr     r10, r10, r11, lsl #16
    .endif
    eor     r10, r9, r10, lsl #8
.endm

.macro nearest_16 voices
    ldrh    r10, [r1, r1]
    .if \voices == 2
    ldrh    r11, [r5, r5]
    pkhbt   r10, r10, r11, lsl #16
    .endif
.endm

@ Values stay unsigned until the end, so the low half never borrows from the high.
.macro linear_8 voices
    ldrh    r10, [r1]                   @ This frame and the next; unaligned every other time
    .if \voices == 2
    ldrh    r11, [r5]
    pkhbt   r10, r10, r11, lsl #16
    uxtb16  r11, r10
    uxtb16  r10, r10, ror #8
    ssub16  r10, r10, r11
    .else
    uxtb    r11, r10
    rsb     r10, r11, r10, lsr #8
    .endif
    lsl     r11, r11, #8
    and     r12, r9, r0, lsr #8
    smlawb  r11, r12, r10, r11
    .if \voices == 2
    and     r12, r9, r4, lsr #8
    smulwt  r12, r12, r10
    add     r11, r11, r12, lsl #16
    .endif
    eor     r10, r11, #0x80008000
.endm

@ SMLAWB adds to a word whose low half is the frame, and only that half counts afterwards.
.macro blend_16 value, fraction, address, slope, weight
    ldr     \value, [\address, \address]    @ This frame and the next, as above
    smuad   \slope, \value, r9
    lsr     \weight, \fraction, #18
    smlawb  \value, \slope, \weight, \value
.endm

.macro linear_16 voices
    blend_16 r10, r0, r1, r11, r12
    .if \voices == 2 && WIDTH == 1
    blend_16 r11, r4, r5, r12, r7
    pkhbt   r10, r10, r11, lsl #16
    .elseif \voices == 2
    ldr     r11, [r5, r5]               @ r7 has gains, so this takes a cycle more
    pkhbt   r10, r10, r11, lsl #16
    smuad   r11, r11, r9
    lsr     r12, r4, #18
    smulwb  r11, r11, r12
    add     r10, r10, r11, lsl #16
    .endif
.endm

@ ---- Voices ----

@ Weighs r10 into `sum`, by the gains of a pair or by one half of r3.
.macro weigh sum, voices, starts, gains, half
    .if \voices == 2 && \starts
    smuad   \sum, r10, \gains
    .elseif \voices == 2
    smlad   \sum, r10, \gains, \sum
    .elseif \starts
    smulb\half \sum, r10, r3
    .else
    smlab\half \sum, r10, r3, \sum
    .endif
.endm

.macro put_sums
    .if WIDTH == 1
    str     r11, [lr], #-FRAME_BYTES
    .else
    strd    r11, r12, [lr], #-FRAME_BYTES
    .endif
.endm

.macro voice_frame fetch, voices, starts
    \fetch  \voices
    umlal   r0, r1, r2, r8              @ The whole 64-bit position moves in one cycle
    .if \voices == 2
    umlal   r4, r5, r6, r8
    .endif
    .if !\starts && WIDTH == 1
    ldr     r11, [lr]
    .elseif !\starts
    ldrd    r11, r12, [lr]
    .endif
    weigh   r11, \voices, \starts, r3, b
    .if WIDTH == 2
    weigh   r12, \voices, \starts, r7, t
    .endif
    put_sums
.endm

@ Repeats a macro for each frame of the chunk, entering the first turn part of the way in.
@ Takes r10 and lr, and keeps r11 and r12 for the macro.
.macro for_frames action:vararg
    ldr     r10, [sp, #SKIPPED]
    mov.w   lr, #(2f - 1f) / UNROLL
    mul     r10, r10, lr
    ldr     lr, [sp, #FIRST_SUM]
    uxtah   lr, lr, r0
    add     pc, r10
    nop                                 @ pc reads as the address after this
1:  .rept UNROLL
    \action
    .endr
2:  cmp     sp, lr
    bls     1b
.endm

@ Adds one or two voices to the sums, or starts the sums from them, and writes the positions back.
@   r0  fraction << 16 | the offset of the first speaker's sum
@   r1  the frame's address, divided by its size
@   r2  step, 16.16
@   r3  for one voice, its gains; for two, both gains on the first speaker
@ A second voice has the next stage, for r4-r7; r7 is both gains on the second speaker.
@ Cycles a frame:       one speaker     both
@                       1 voice  2      1 voice  2
@   nearest, 16-bit     8        12     11       15
@   nearest, 8-bit      9        13     12       16
@   linear, 16-bit      11.5     19     14.5     23
@   linear, 8-bit       14.5     23     17.5     26
@ Starting the sums saves 2 or 3 of those. A turn takes 5 more, and a chunk 31 or 40.
.macro voices fetch, bits, voices, starts
    .if \voices == 2
    ldm     r12!, {{r4-r8}}
    .endif
    str     r12, [sp, #NEXT_STAGE]
    mov     r8, #0x10000
    fetch_constant \bits
    for_frames voice_frame \fetch\()_\bits, \voices, \starts
    ldr     r12, [sp, #NEXT_STAGE]
    strd    r0, r1, [r12, #-\voices * {STAGE_BYTES}]
    .if \voices == 2
    strd    r4, r5, [r12, #-{STAGE_BYTES}]
    .endif
    ldm     r12!, {{r0-r3, pc}}
.endm

@ Zeroes the sums. r0: the offset of the first speaker's. 2 or 3 cycles a frame.
.macro clear_sums
    mov     r1, r12
    mov     r11, #0
    mov     r12, #0
    for_frames put_sums
    mov     r12, r1
    ldm     r12!, {{r0-r3, pc}}
.endm

@ ---- Chunks ----

@ Frames of the next chunk, when `left` remain.
.macro chunk_frames frames, left
    mov     \frames, #SUMS_BYTES / FRAME_BYTES
    cmp     \left, \frames
    it      lo
    movlo   \frames, \left
.endm

@ Saturates two sums, and stores them below r8.
.macro store_sums lower, upper
    ssat    \lower, #16, \lower, asr #{GAIN_BITS}
    ssat    \upper, #16, \upper, asr #{GAIN_BITS}
    .if CHANNELS == 1
    pkhbt   \lower, \upper, \lower, lsl #16
    .else
    pkhbt   \lower, \lower, \upper, lsl #16
    .endif
    str     \lower, [r8, #-4]!
.endm

@ name_run runs a chain until the output is full. It follows the C convention, and r0 points to the
@ first stage's address and the number of frames, which is not 0.
@
@ name_store is the last stage: it stores a chunk, and starts the next or returns from name_run.
@ r0: where it goes, halfword-aligned. r1: the frames left. 4.25 cycles a sum, and 50 a chunk.
.macro chunks name
    listed  \name, \name\()_run
    push    {{r4-r11, lr}}
    sub     sp, #STACK_BYTES
    ldrd    r12, r11, [r0]
    str     r12, [sp, #FIRST_STAGE]
1:  chunk_frames r0, r11
    negs    r1, r0
    and     r1, r1, #UNROLL - 1
    subs    r0, #1
    add     r0, sp, r0, lsl #CHANNELS + 1
    strd    r0, r1, [sp, #FIRST_SUM]
    ldr     r12, [sp, #FIRST_STAGE]
    ldm     r12!, {{r0-r3, pc}}

    listed  \name, \name\()_store
    chunk_frames r9, r1
    add     r8, r0, r9, lsl #CHANNELS
    sub     r11, r1, r9
    strd    r8, r11, [r12, #-{STAGE_BYTES}]
    mov     lr, sp
    subs    r9, #8 / CHANNELS
    blo     3f
2:  ldm     lr!, {{r0-r7}}
    store_sums r0, r1
    store_sums r2, r3
    store_sums r4, r5
    store_sums r6, r7
    subs    r9, #8 / CHANNELS
    bhs     2b
3:  adds    r9, #8 / CHANNELS
    beq     5f
4:  .if CHANNELS == 1
    ldr     r0, [lr], #4
    ssat    r0, #16, r0, asr #{GAIN_BITS}
    strh    r0, [r8, #-2]!
    .else
    ldm     lr!, {{r0, r1}}
    store_sums r0, r1
    .endif
    subs    r9, #1
    bne     4b
5:  cmp     r11, #0
    bne     1b
    add     sp, #STACK_BYTES
    pop     {{r4-r11, pc}}
.endm

@ ---- Tables, as `Routines` in pairs.rs. The linker keeps only the layouts in use. ----

@ Adds a routine to the layout's table, and opens it.
.macro listed table, name
.pushsection .rodata.\table, "a", %progbits
    .word   \name
.popsection
.thumb_func
\name:
.endm

.macro voice_routines table, name, fetch, bits
    listed  \table, \name\()_add_one
    voices  \fetch, \bits, 1, 0
    listed  \table, \name\()_start_one
    voices  \fetch, \bits, 1, 1
    listed  \table, \name\()_add_two
    voices  \fetch, \bits, 2, 0
    listed  \table, \name\()_start_two
    voices  \fetch, \bits, 2, 1
.endm

.macro width_routines table, name, fetch, width
    .set WIDTH, \width
    listed  \table, \name\()_clear
    clear_sums
    voice_routines \table, \name\()_8, \fetch, 8
    voice_routines \table, \name\()_16, \fetch, 16
.endm

.macro layout name, channels, linear, fetch
    .set CHANNELS, \channels
    .set FRAME_BYTES, 4 * CHANNELS
    .set LINEAR, \linear
.section .rodata.\name, "a", %progbits
.balign 4
.global \name
\name:
.section .text.\name, "ax", %progbits
    chunks  \name
    width_routines \name, \name\()_side, \fetch, 1
    .if CHANNELS == 2
    width_routines \name, \name\()_both, \fetch, 2
    .else
    .pushsection .rodata.\name, "a", %progbits
    .space  4 * 9
    .popsection
    .endif
.endm

layout tinpan_pairs_mono_linear, 1, 1, linear
layout tinpan_pairs_stereo, 2, 0, nearest
layout tinpan_pairs_stereo_linear, 2, 1, linear

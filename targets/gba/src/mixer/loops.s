@ The mixer's inner loops.
@
@ r0-r7 hold one block of output, two 16-bit sums each, while every voice is added: there is no
@ mix buffer. The loops are threaded code. lr walks a table of five-word entries, and each routine
@ ends by loading the next entry's three arguments into r8-r10 and its routine into pc.
@
@ A voice's entry is (position, step, gain). The position is 16.16 and counts from the entry itself,
@ so lr is also the base of the staged samples. The fifth word is the driver's. Cycle counts are for
@ IWRAM, and for ROM at WAITCNT 0x4317.

.equ TINPAN_ENTRY_BYTES, 20

.macro tinpan_next_entry
    ldm     lr, {{r8-r10, pc}}              @ 8
.endm

@ `count` copies of `voice`. Those after the first are spared the jump.
.macro tinpan_voices voice, count
    .rept \count - 1
    \voice
    ldm     lr, {{r8-r10}}                  @ 5
    .endr
    \voice
    tinpan_next_entry
.endm

@ Two frames of one voice, two apart, added to `from`. Then `turn` goes a frame back or on.
.macro tinpan_nearest_two sum, from, turn, position, step, gain
    ldrb    r11, [lr, \position, asr #16]   @ 3
    add     \position, \position, \step, lsl #1
    ldrb    r12, [lr, \position, asr #16]   @ 3
    \turn   \position, \position, \step     @ 1
    orr     r11, r11, r12, lsl #16          @ 1
    mla     \sum, r11, \gain, \from         @ 3: an 8-bit multiplier ends early
.endm

@ Four frames of one voice. Frames 0 and 2 share `even`, 1 and 3 `odd`, as `tinpan_weave` wants.
.macro tinpan_nearest_quad even, odd, position=r8, step=r9, gain=r10
    tinpan_nearest_two \even, \even, sub, \position, \step, \gain
    tinpan_nearest_two \odd, \odd, add, \position, \step, \gain
.endm

@ A side with just two voices, as a four-channel song has, fits the registers and needs no table:
@ 13.75 cycles a frame against 16. r0-r2 and r4-r6 are the voices, r3 the bias. lr is the end of the
@ output, which the positions count from, and sp its next word.
.macro tinpan_nearest_duet
1:  .rept 4
    tinpan_nearest_two r7, r3, sub, r0, r1, r2
    tinpan_nearest_two r8, r3, add, r0, r1, r2
    tinpan_nearest_quad r7, r8, r4, r5, r6
    tinpan_weave r7, r7, r8
    str     r7, [sp], #4
    .endr
    cmp     sp, lr
    bne     1b
.endm

@ 16 frames on one side: 6 cycles each, and 2 for the voice.
.macro tinpan_nearest_mono
    tinpan_nearest_quad r0, r1
    tinpan_nearest_quad r2, r3
    tinpan_nearest_quad r4, r5
    tinpan_nearest_quad r6, r7
    str     r8, [lr], #TINPAN_ENTRY_BYTES
.endm

@ 8 frames at any panning: 7 cycles each, and 2 for the voice. The gain is left | right << 16.
.macro tinpan_nearest_stereo
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    ldrb    r11, [lr, r8, lsr #16]          @ 3
    add     r8, r8, r9                      @ 1
    mla     \sum, r10, r11, \sum            @ 3: here the sample is the multiplier
    .endr
    str     r8, [lr], #TINPAN_ENTRY_BYTES
.endm

@ Four frames that lie in `word`, on one side. r9 is 0x00FF00FF.
.macro tinpan_unit_quad even, odd, word, scratch
    and     \scratch, r9, \word             @ 1
    mla     \even, \scratch, r10, \even     @ 3
    and     \scratch, r9, \word, lsr #8     @ 1
    mla     \odd, \scratch, r10, \odd       @ 3
.endm

@ Entry (word-aligned address, 0x00FF00FF, gain): 16 frames on one side at a step of 1, read in
@ place a word at a time. 59 cycles from ROM.
.macro tinpan_unit_mono
    ldm     r8!, {{r11, r12}}               @ 12
    @ No register is free, so the whole word goes to r0, and what r1 gains is taken out again.
    add     r0, r0, r1, lsl #8
    mla     r0, r11, r10, r0
    and     r11, r9, r11, lsr #8
    mla     r1, r11, r10, r1
    sub     r0, r0, r1, lsl #8
    tinpan_unit_quad r2, r3, r12, r11
    ldm     r8!, {{r11, r12}}               @ 12
    str     r8, [lr], #TINPAN_ENTRY_BYTES
    tinpan_unit_quad r4, r5, r11, r8
    tinpan_unit_quad r6, r7, r12, r8
.endm

.macro tinpan_unit_stereo_quad word, a, b, c, d
    and     r8, r9, \word                   @ 1
    mla     \a, r10, r8, \a                 @ 3
    and     r8, r9, \word, lsr #8
    mla     \b, r10, r8, \b
    and     r8, r9, \word, lsr #16
    mla     \c, r10, r8, \c
    mov     r8, \word, lsr #24
    mla     \d, r10, r8, \d
.endm

@ Entry (word-aligned address, 0xFF, gains): the same for 8 frames at any panning, in 46 cycles.
.macro tinpan_unit_stereo
    ldm     r8!, {{r11, r12}}               @ 12
    str     r8, [lr], #TINPAN_ENTRY_BYTES
    tinpan_unit_stereo_quad r11, r0, r1, r2, r3
    tinpan_unit_stereo_quad r12, r4, r5, r6, r7
.endm

@ One interpolated value in 11 cycles. sp walks the samples, and r8 keeps only the fraction.
.macro tinpan_linear_value to, first=0
    .if \first
    ldrb    r11, [sp]
    .else
    ldrb    r11, [sp, r8, lsr #16]!         @ 3
    bic     r8, r8, #0xFF0000               @ 1
    .endif
    ldrb    r12, [sp, #1]                   @ 3
    sub     r12, r12, r11                   @ 1
    mul     r12, r8, r12                    @ 2: a small negative multiplier ends early too
    add     \to, r11, r12, asr #16          @ 1
.endm

@ Moves the whole part of the position in r8, which counts from `base`, to sp.
.macro tinpan_linear_split base
    add     sp, \base, r8, asr #16
    mov     r8, r8, lsl #16
    mov     r8, r8, lsr #16
.endm

@ Stores the position after 1 << `log2_frames` frames, and splits the present one.
.macro tinpan_linear_start log2_frames
    add     r11, r8, r9, lsl #\log2_frames
    tinpan_linear_split lr
    str     r11, [lr], #TINPAN_ENTRY_BYTES
.endm

@ 8 frames at any panning: 15 cycles each.
.macro tinpan_linear_stereo
    tinpan_linear_start 3
    tinpan_linear_value r11, first=1
    mla     r0, r10, r11, r0
    .irp sum, r1, r2, r3, r4, r5, r6, r7
    add     r8, r8, r9                      @ 1
    tinpan_linear_value r11
    mla     \sum, r10, r11, \sum            @ 3
    .endr
.endm

@ For steps below 1, where two samples serve several frames: 11 cycles a frame and 2 a new sample.
@ r8 is fraction << 16 | step, so adding its own low half carries at each new sample; r11 is the
@ sample and r12 the slope. That takes every register, so lr waits in `parked`.
.macro tinpan_linear_stereo_gentle parked
    add     r11, r8, r9, lsl #3
    add     sp, lr, r8, lsr #16
    str     r11, [lr], #TINPAN_ENTRY_BYTES
    str     lr, \parked
    orr     r8, r9, r8, lsl #16
    ldrb    r11, [sp]
    ldrb    r12, [sp, #1]!
    sub     r12, r12, r11
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    mov     r9, r8, lsr #16                 @ 1
    mul     lr, r9, r12                     @ 2
    add     lr, r11, lr, asr #16            @ 1
    mla     \sum, r10, lr, \sum             @ 3
    .ifnc \sum, r7
    adds    r8, r8, r8, lsl #16             @ 1
    addcs   r11, r11, r12                   @ 1
    ldrbcs  r12, [sp, #1]!                  @ 1 or 3
    subcs   r12, r12, r11                   @ 1
    .endif
    .endr
    ldr     lr, \parked
.endm

@ Two frames, two apart, in one MLA: 14 cycles each.
.macro tinpan_linear_two sum, first=0
    .if !\first
    add     r8, r8, r9, lsl #1
    .endif
    tinpan_linear_value lr, \first
    add     r8, r8, r9, lsl #1
    tinpan_linear_value r11
    orr     r11, lr, r11, lsl #16
    mla     \sum, r11, r10, \sum
.endm

.macro tinpan_linear_eight a, b, c, d
    tinpan_linear_two \a, first=1
    tinpan_linear_two \b
    tinpan_linear_two \c
    tinpan_linear_two \d
.endm

@ The even frames, then the odd ones. lr waits in `parked`.
.macro tinpan_linear_mono parked
    tinpan_linear_start 4
    str     lr, \parked
    tinpan_linear_eight r0, r2, r4, r6
    sub     r8, r8, r9, lsl #3              @ from frame 14 back to frame 1
    sub     r8, r8, r9, lsl #2
    sub     r8, r8, r9
    tinpan_linear_split sp
    tinpan_linear_eight r1, r3, r5, r7
    ldr     lr, \parked
.endm

@ Shifts two sums, whose silence is 0x8000, up by the headroom in r10, and saturates them without a
@ branch. `ones` is 0x00010001, and r9 the limit, 0x8000 >> headroom, in each half. 9 cycles.
.macro tinpan_saturate sum, ones, fits
    and     r11, \ones, \sum, lsr #15
    rsb     r11, r11, r11, lsl #16          @ ones where the level is positive
    eor     \sum, \sum, r11                 @ the distance from that side's end of the scale
    add     \sum, \sum, r9                  @ bit 15: it will still fit
    and     \fits, \ones, \sum, lsr #15
    rsb     \fits, \fits, \fits, lsl #15
    and     \sum, \sum, \fits               @ the distance from the limit, or 0 if past it
    eor     \sum, r11, \sum, lsl r10
.endm

@ Moves each register's value to the one before it.
.macro tinpan_move_up to, from, rest:vararg
    mov     \to, \from
    .ifnb \rest
    tinpan_move_up \from, \rest
    .endif
.endm

@ Takes the first sum of a queue, moves the others up, and puts it saturated in `last`. r8 is
@ 0x00010001, and r9 and r10 are as above.
.macro tinpan_clip_first last, first, rest:vararg
    add     r11, \first, r8, lsl #15
    tinpan_move_up \first, \rest
    sub     \last, r11, r9
    tinpan_saturate \last, r8, r12
.endm

@ The high bytes of two pairs of sums, interleaved and made signed. `mask` is 0x00FF00FF and `signs`
@ 0x80808080.
.macro tinpan_weave to, even, odd, mask=r9, signs=r10
    and     \even, \mask, \even, lsr #8
    bic     \odd, \odd, \mask
    orr     \to, \even, \odd
    eor     \to, \to, \signs
.endm

@ Four stereo frames, to a word of left in `a` and a word of right in `c`.
.macro tinpan_unzip a, b, c, d
    tinpan_weave \a, \a, \b
    tinpan_weave \c, \c, \d
    eor     \b, \c, \a, lsr #16
    mov     \b, \b, lsl #16
    eor     \a, \a, \b
    eor     \c, \c, \b, lsr #16
.endm

@ Writes a block of one side at sp, and with `twice` also r11 further on unless that is 0.
.macro tinpan_store_mono twice
    tinpan_weave r0, r0, r1
    tinpan_weave r1, r2, r3
    tinpan_weave r2, r4, r5
    tinpan_weave r3, r6, r7
    .if \twice
    cmp     r11, #0
    addne   r11, r11, sp
    stmne   r11, {{r0-r3}}
    .endif
    stm     sp!, {{r0-r3}}
.endm

@ Writes a block's left side at sp, and its right r11 further on.
.macro tinpan_store_stereo
    tinpan_unzip r0, r1, r2, r3
    tinpan_unzip r4, r5, r6, r7
    add     r11, r11, sp
    stm     r11, {{r2, r6}}
    stm     sp!, {{r0, r4}}
.endm

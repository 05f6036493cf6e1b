@ name(r0 kernel, r1 lanes, r2 frames << 8 | count, r3 out) -> r0, not 0 if a lane has ended
@
@ Mixes `frames` frames, a multiple of 16, of `count` lanes to `out`, which is word aligned, and
@ advances the lanes. It keeps r4-r11, uses the FIQ mode's r8-r14, and is not re-entrant.
@ Beside the routines, it takes about 110 cycles a call, 50 a lane and 45 to store each block.
@
@ Each side is threaded code, as in loops.s, with 16 frames of sums in r0-r7. An entry is five words
@ for r8-r11 and pc, and a voice's is {position, step, gain, cursor, routine}. A routine is entered
@ with lr at its entry and 0x00FF00FF in r12. routines.rs has those for the step patterns.

.equ TINPAN_FAST_ENTRY_BYTES, 20

.macro tinpan_fast_next
    ldm     lr, {r8-r11, pc}                @ 9
.endm

.macro tinpan_fetch_8_bits to
    ldrb    \to, [r11, r8, lsr #16]
.endm

@ The cursor is at the high byte of a frame.
.macro tinpan_fetch_16_bits to
    mov     \to, r8, lsr #16
    ldrb    \to, [r11, \to, lsl #1]
    eor     \to, \to, #0x80
.endm

.macro tinpan_stepped_two fetch, sum, turn
    \fetch  r12
    add     r8, r8, r9, lsl #1
    \fetch  sp
    \turn   r8, r8, r9
    orr     r12, r12, sp, lsl #16
    mla     \sum, r12, r10, \sum
.endm

@ The routine for a voice that has no pattern: 9 cycles a frame for 8 bits from ROM.
.macro tinpan_stepped fetch
    .irp sum, 0, 1, 2, 3, 4, 5, 6, 7
    .if \sum % 2 == 0
    tinpan_stepped_two \fetch, r\sum, sub
    .else
    tinpan_stepped_two \fetch, r\sum, add
    .endif
    .endr
    str     r8, [lr], #TINPAN_FAST_ENTRY_BYTES
    ldr     r12, =0x00FF00FF
    tinpan_fast_next
.endm

@ Ends the table at `entry` with the store, and with saturation unless Z is set. r8 is the side's
@ output, r11 its table and `gains` their sum. Leaves its bias in r10.
.macro tinpan_fast_close entry, gains
    stmne   \entry!, {r0, r1, r6, r7, lr}
    add     r9, r8, r2
    orr     r10, \gains, \gains, lsl #16
    sub     r10, sp, r10, lsl #7
    stm     \entry, {r8-r12}
.endm

.macro tinpan_fast_mixer name, stereo
.section .iwram.\name, "ax", %progbits
.arm
.balign 4
.global \name
.type \name, %function
\name:
    push    {r4-r7}
    mrs     r5, cpsr
    bic     r4, r5, #TINPAN_MODE_BITS
    orr     r4, r4, #TINPAN_MODE_FIQ
    msr     cpsr_c, r4
    ldm     r0!, {r6-r8}                    @ a table's size, routines, right - left
    mov     r4, #0
    add     r9, r0, r6
    adr     r12, .Lended\name
    stm     r12, {r4, r5, r8, r9}
    stmdb   r12, {r0, r3}
    mov     r3, r0

    and     r6, r2, #0xFF
    sub     r12, r6, #1
    add     r8, r1, #8
1:  ldr     r10, [r8], #TINPAN_LANE_BYTES
    add     r4, r4, r10
    subs    r6, r6, #1
    bne     1b
    mov     r0, r1
    .if \stereo
    mov     sp, r9
    .endif
    tinpan_gain_shift \stereo
    mov     r2, r2, lsr #8
    mov     r1, #0x10000
    sub     r1, r1, #1
    mov     r1, r1, lsr r6
    .if \stereo
    orr     r1, r1, r1, lsl #16
    .endif
    mov     r5, #0

    @ r0: lane; r1: mask for shifted gains; r2: frames; r3 and sp: the sides' next entries;
    @ r5: sum of shifted gains; r6: lanes left << 8 | shift; r7: routines.
.Llane\name:
    ldm     r0, {r8-r12}                    @ fraction and flags, step, gains, cursor, end
    cmp     r8, #1 << 16
    bhs     .Lunusual\name
    mla     lr, r9, r2, r8
    strh    lr, [r0], #TINPAN_LANE_BYTES
    add     r4, r11, lr, lsr #16
    cmp     r4, r12
    bhs     .Lrewind\name
.Lrewound\name:
    str     r4, [r0, #TINPAN_LANE_CURSOR - TINPAN_LANE_BYTES]
    sub     r4, r9, #1 << (TINPAN_PATTERN_SHIFT - 1)
    cmp     r4, #TINPAN_PATTERNS << TINPAN_PATTERN_SHIFT
    bhs     .Lno_pattern\name
    mov     lr, r4, lsr #TINPAN_PATTERN_SHIFT
    ldr     r12, [r7, lr, lsl #2]
    add     r12, r12, r7
    mov     r4, r4, lsl #32 - TINPAN_PATTERN_SHIFT
    add     r8, r8, r4, lsr #29 - TINPAN_PATTERN_SHIFT @ the lead that `Patterned` gives it
.Lenter\name:
    .if \stereo
    and     lr, r1, r10, lsr r6
    add     r5, r5, lr
    movs    r10, lr, lsr #16
    stmne   sp!, {r8-r12}
    subs    r10, lr, r10, lsl #16
    .else
    ands    r10, r1, r10, lsr r6
    add     r5, r5, r10
    .endif
    stmne   r3!, {r8-r12}
    subs    r6, r6, #1 << 8
    bpl     .Llane\name

    @ r0, r1, r6: the arguments of saturation. sp: 0x8000 and half an output step, in each half.
.Lall_entered\name:
    .if \stereo
    mov     r4, sp
    .endif
    mov     r0, #1
    orr     r0, r0, r0, lsl #16
    and     r6, r6, #15
    subs    r6, r6, #TINPAN_GAIN_SHIFT      @ the headroom
    mov     sp, r0, lsl #15
    mov     r1, sp, lsr r6
    add     sp, sp, r1, lsr #8
    adr     lr, .Lsaturate\name
    adr     r12, .Lstore\name
    .if \stereo
    ldr     r7, .Lout\name
    ldr     r8, .Lright\name
    ldr     r11, .Lright_table\name
    add     r8, r8, r7
    mov     r7, r5, lsr #16
    sub     r5, r5, r7, lsl #16
    tinpan_fast_close r4, r7
    str     r10, .Lright\name
    .endif
    ldr     r8, .Lout\name
    ldr     r11, .Ltable\name
    tinpan_fast_close r3, r5
    rsb     r12, r0, r0, lsl #8
    b       .Lstart\name

    @ Entry {output, its end, bias, table}: writes a block and starts the next.
.Lstore\name:
    bic     sp, r12, r12, lsr #1
    orr     sp, sp, sp, lsl #8
    tinpan_weave r0, r0, r1, r12, sp
    tinpan_weave r1, r2, r3, r12, sp
    tinpan_weave r2, r4, r5, r12, sp
    tinpan_weave r3, r6, r7, r12, sp
    stm     r8!, {r0-r3}
    str     r8, [lr]
    cmp     r8, r9
    beq     .Lside_done\name
.Lstart\name:
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    mov     \sum, r10
    .endr
    mov     lr, r11
    tinpan_fast_next

.Lside_done\name:
    adr     r8, .Lended\name
    .if \stereo
    ldm     r8, {r0, r1, r10, r11}
    cmp     r11, lr                         @ the right side's table follows the left's
    bhi     .Lstart\name
    .else
    ldm     r8, {r0, r1}
    .endif
    msr     cpsr_c, r1
    pop     {r4-r7}
    bx      lr

.Ltable\name:
    .word   0
.Lout\name:
    .word   0
.Lended\name:
    .word   0
    .word   0                               @ the caller's cpsr
.Lright\name:
    .word   0                               @ right - left, and later the right side's bias
.Lright_table\name:
    .word   0

.Lrewind\name:
    tinpan_rewind
    streq   r0, .Lended\name
    b       .Lrewound\name

.Lno_pattern\name:
    adr     r12, .Lstepped\name
    b       .Lenter\name

    @ Idle and paused lanes are passed over.
.Lunusual\name:
    cmp     r8, #(TINPAN_SIXTEEN_BIT + 1) << 16
    ldrlo   pc, =.Lsixteen_bit\name
    add     r0, r0, #TINPAN_LANE_BYTES
    subs    r6, r6, #1 << 8
    bpl     .Llane\name
    b       .Lall_entered\name

.Lsaturate\name:
    tinpan_saturate sp
    add     lr, lr, #TINPAN_FAST_ENTRY_BYTES
    tinpan_fast_next
.Lstepped\name:
    tinpan_stepped tinpan_fetch_8_bits
.pool
.size \name, . - \name

@ Sounds for the GBA have 8 bits, so this stays in ROM.
.section .text.\name\()_sixteen_bit, "ax", %progbits
.balign 4
.Lsixteen_bit\name:
    tinpan_advance_sixteen_bit .Lended\name
    add     r11, r11, #1
    adr     r12, 2f
    ldr     pc, =.Lenter\name
2:  tinpan_stepped tinpan_fetch_16_bits
.pool
.endm

tinpan_fast_mixer tinpan_mix_fast_mono, stereo=0
tinpan_fast_mixer tinpan_mix_fast_stereo, stereo=1

@ name(r0 kernel, r1 lanes, r2 frames << 8 | count, r3 out) -> r0, not 0 if a lane has ended
@
@ Mixes `frames` frames, a multiple of 16, of `count` lanes to `out`, which is word aligned, and
@ advances the lanes. It keeps r4-r11, and uses the FIQ mode's r8-r14 as driver.s does.
@ Beside the routines, it takes about 110 cycles a call, 50 a lane and 45 to store each block.
@
@ Each side is threaded code, as in loops.s, with 16 frames of sums in r0-r7. An entry is five words
@ for r8-r11 and pc, and a voice's is (position, step, gain, cursor, routine). A routine is entered
@ with lr at its entry and 0x00FF00FF in r12. routines.rs has those for the step patterns.
@
@ In stereo, voices with equal gains are mixed once, and both sides start from their sums, for 47
@ cycles a block. Their entries grow down from the end of the left side's table:
@
@   left voices, saturate, store, ..., centre voices, share | recall, right voices, saturate, store

.equ TINPAN_FAST_ENTRY_BYTES, 20

.macro tinpan_fast_next
    ldm     lr, {{r8-r11, pc}}              @ 9
.endm

@ With r4 at or past the lane's end, takes the loop. Sets Z if there is none.
.macro tinpan_rewind
    ldr     r12, [r0, #TINPAN_LANE_REWIND - TINPAN_LANE_BYTES]
    sub     r4, r4, r12
    cmp     r12, #0
.endm

@ Moves the 16-bit lane at r0, which is in r8-r12, on by r2 frames. lr is its travel in frames.
.macro tinpan_advance_sixteen_bit ended
    bic     r8, r8, #TINPAN_SIXTEEN_BIT << 16
    mla     lr, r9, r2, r8
    strh    lr, [r0], #TINPAN_LANE_BYTES
    mov     lr, lr, lsr #16
    add     r4, r11, lr, lsl #1
    cmp     r4, r12
    blo     1f
    tinpan_rewind
    ldreq   r12, =\ended
    streq   r0, [r12]
1:  str     r4, [r0, #TINPAN_LANE_CURSOR - TINPAN_LANE_BYTES]
.endm

@ r6: the shift that brings r4, the gains' sum, down to 256, under r12, the lane count less one.
.macro tinpan_fast_gain_shift stereo
    .if \stereo
    cmp     r4, r4, lsl #16
    movlo   r4, r4, lsl #16
    mov     r4, r4, lsr #16
    .endif
    mov     r6, #TINPAN_GAIN_SHIFT
    mov     r9, #256 << TINPAN_GAIN_SHIFT
2:  cmp     r4, r9
    movhi   r9, r9, lsl #1
    addhi   r6, r6, #1
    bhi     2b
    orr     r6, r6, r12, lsl #8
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

@ Turns a side's sum of gains into where its sums start: sp, less the samples' own bias.
.macro tinpan_fast_bias gains
    orr     \gains, \gains, \gains, lsl #16
    sub     \gains, sp, \gains, lsl #7
.endm

.macro tinpan_fast_mixer name, stereo
    tinpan_routine \name, .Ltable\name, .Lstate_end\name
    push    {{r4-r7}}
    mrs     r5, cpsr
    bic     r4, r5, #TINPAN_MODE_BITS
    orr     r4, r4, #TINPAN_MODE_FIQ
    msr     cpsr_c, r4
    ldm     r0!, {{r6-r8}}                  @ a table's size, routines, right - left
    mov     r4, #0
    adr     r12, .Ltable\name
    .if \stereo
    add     r9, r0, r6
    add     sp, r9, #TINPAN_FAST_ENTRY_BYTES
    sub     r9, r9, #TINPAN_FAST_ENTRY_BYTES
    stm     r12, {{r0, r3-r5, r8, r9, sp}}
    .else
    stm     r12, {{r0, r3-r5}}
    .endif
    mov     r3, r0

    and     r6, r2, #0xFF
    sub     r12, r6, #1
    add     r8, r1, #8
1:  ldr     r10, [r8], #TINPAN_LANE_BYTES
    add     r4, r4, r10
    subs    r6, r6, #1
    bne     1b
    mov     r0, r1
    tinpan_fast_gain_shift \stereo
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
    ldm     r0, {{r8-r12}}                  @ fraction and flags, step, gains, cursor, end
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
    cmp     lr, lr, ror #16
    beq     .Lcentred\name
    movs    r10, lr, lsr #16
    stmne   sp!, {{r8-r12}}
    subs    r10, lr, r10, lsl #16
    .else
    ands    r10, r1, r10, lsr r6
    add     r5, r5, r10
    .endif
    stmne   r3!, {{r8-r12}}
.Lnext\name:
    subs    r6, r6, #1 << 8
    bpl     .Llane\name

    @ r0, r1, r6: the arguments of saturation. sp: 0x8000 and half an output step, in each half.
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
    stmne   r3!, {{r0, r1, r6, r7, lr}}
    .if \stereo
    stmne   r4!, {{r0, r1, r6, r7, lr}}
    mov     r7, r5, lsr #16
    sub     r5, r5, r7, lsl #16
    tinpan_fast_bias r7
    .endif
    tinpan_fast_bias r5

    @ r1: a block's first entry. r6: the right side's first.
    ldr     r1, .Ltable\name
    .if \stereo
    ldr     r9, .Lcentre\name
    ldr     r6, .Lright_voices\name
    sub     sp, r6, #2 * TINPAN_FAST_ENTRY_BYTES
    cmp     r9, sp
    beq     3f
    adr     r8, .Lshared\name
    sub     r10, r7, r5
    mov     r11, r1
    adr     r12, .Lshare\name
    stm     sp!, {{r8-r12}}
    adr     r12, .Lrecall\name
    stm     sp, {{r8-r12}}
    mov     r1, r9
    mov     r6, sp
3:  ldr     r8, .Lout\name
    mov     r9, #0
    mov     r10, r7
    mov     r11, r6
    adr     r12, .Lstore\name
    stm     r3, {{r8-r12}}
    ldr     r9, .Lright\name
    add     r8, r8, r9
    mov     r3, r4
    .else
    ldr     r8, .Lout\name
    adr     r12, .Lstore\name
    .endif
    add     r9, r8, r2
    mov     r10, r5
    mov     r11, r1
    stm     r3, {{r8-r12}}
    rsb     r12, r0, r0, lsl #8
    b       .Lstart\name

    @ Entry (output, its end or 0, next bias, next entry): writes a block of one side, and starts
    @ the other side or the next block.
.Lstore\name:
    bic     sp, r12, r12, lsr #1
    orr     sp, sp, sp, lsl #8
    tinpan_weave r0, r0, r1, r12, sp
    tinpan_weave r1, r2, r3, r12, sp
    tinpan_weave r2, r4, r5, r12, sp
    tinpan_weave r3, r6, r7, r12, sp
    stm     r8!, {{r0-r3}}
    str     r8, [lr]
    cmp     r8, r9
    beq     .Lreturn\name
.Lstart\name:
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    mov     \sum, r10
    .endr
    mov     lr, r11
    tinpan_fast_next

.Lreturn\name:
    adr     r0, .Lended\name
    ldm     r0, {{r0, r1}}
    msr     cpsr_c, r1
    pop     {{r4-r7}}
    bx      lr

.Ltable\name:
    .word   0
.Lout\name:
    .word   0
.Lended\name:
    .word   0
    .word   0                               @ the caller's cpsr
    .if \stereo
.Lright\name:
    .word   0                               @ right - left
.Lcentre\name:
    .word   0                               @ the first entry of the centre
.Lright_voices\name:
    .word   0
.Lshared\name:
    .space  32                              @ the centre's sums
    .endif
.Lstate_end\name:

    .if \stereo
.Lcentred\name:
    movs    r10, lr, lsr #16
    ldrne   r4, .Lcentre\name
    stmdbne r4!, {{r8-r12}}
    strne   r4, .Lcentre\name
    b       .Lnext\name

    @ Entry (.Lshared, unused, right bias - left bias, the left side's first entry), for both.
.Lshare\name:
    stm     r8, {{r0-r7}}
    mov     lr, r11
    tinpan_fast_next
.Lrecall\name:
    ldm     r8, {{r0-r7}}
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    add     \sum, \sum, r10
    .endr
    add     lr, lr, #TINPAN_FAST_ENTRY_BYTES
    tinpan_fast_next
    .endif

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
    b       .Lnext\name

    @ Entry (0x00010001, limit, headroom).
.Lsaturate\name:
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    tinpan_saturate \sum, r8, sp
    .endr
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

@ Quad::fill and Quad::shade for a picture of one byte to a pixel, and filling a run of bytes.
@ One source serves the ARM9 in ARM state and the Cortex-M4 in Thumb-2. All follow the C convention
@ and stay within the picture, whatever the corners.
@
@ A picture is three words: its even address, its even width of up to 2048, and its height of up to
@ 2048. r4 and r5 are the left side's x and step, r6 and r7 the right's, and r8 the row's address.
@ r9 is the row's number while the sides are set.
.syntax unified
.if {THUMB}
@ An M33's DSP extension is not passed on to global asm.
.arch armv7e-m
.endif

@ The stack frame. Each side has the address of its next corner, and then its last row.
.equ TINPAN_LEFT, 0
.equ TINPAN_RIGHT, 8
.equ TINPAN_WIDTH, 16
.equ TINPAN_BAND_END, 20                    @ the address of the row after this band
.equ TINPAN_ROW, 24                         @ and its number
.equ TINPAN_BOTTOM, 28
.equ TINPAN_LOWEST, 32
.equ TINPAN_TABLE, 36
.equ TINPAN_CORNERS, 40                     @ twice over, so that neither side wraps round
.equ TINPAN_VALUES, 32                      @ from a corner to its index, in the top 12 bits

@ \value, whose low half is zero, becomes \value * \by >> 32.
.macro tinpan_scale value, by, spare
    .if {DSP}
    smulwt  \value, \by, \value
    .else
    smull   \spare, \value, \by, \value
    .endif
.endm

@ \value, which has 16 bits, is multiplied by the high half of \by, which may change.
.macro tinpan_by_top value, by
    .if {DSP}
    smulbt  \value, \value, \by
    .else
    asr     \by, \by, #16
    mul     \value, \by, \value
    .endif
.endm

@ From the corners in r4-r7, which are on the stack twice, and the picture at r1.
.macro tinpan_start done
    mov     r0, sp
    mov     r2, r4
    mov     r12, r4
    .set tinpan_corner, 0
    .irp corner, r5, r6, r7
    .set tinpan_corner, tinpan_corner + 4
    cmp     \corner, r2
    itt     lt
    movlt   r2, \corner
    addlt   r0, sp, #tinpan_corner
    cmp     \corner, r12
    it      gt
    movgt   r12, \corner
    .endr
    ldm     r1, {{r3-r5}}
    asr     r2, r2, #16
    asr     r12, r12, #16
    add     r9, r2, #7 - {MARGIN}
    bic     r9, r9, r9, asr #31
    lsr     r9, r9, #4
    add     r7, r12, #7 + {MARGIN}
    asr     r7, r7, #4
    cmp     r7, r5
    it      gt
    movgt   r7, r5
    mla     r8, r4, r9, r3
    add     r2, r0, #16
    mov     r1, r9
    mov     r3, r9
    ldr     lr, =({RECIPROCALS})
    push    {{r0-r7, r12, lr}}
    cmp     r9, r7
    bge     \done
.endm

@ Sets a side to the edge at row r9, from the corner at r0. Leaves its last row in r3.
@ \turn is 4 for the left side and -4 for the right. Changes r0-r2 and \spare.
.macro tinpan_follow name, turn, leans_in, state, x, step, spare, value, value_step
.L\name\()_edge:
    ldr     r1, [r0]
    ldr     r2, [r0, #\turn]
    lsl     \x, r1, #16
    rsbs    \step, \x, r2, lsl #16
    asr     r1, r1, #16
    asr     r2, r2, #16
    add     r3, r2, #7 - {MARGIN}
    rsb     \spare, r1, r9, lsl #4
    itt     \leans_in
    add\leans_in r3, r3, #2 * {MARGIN}
    sub\leans_in \spare, \spare, #2 * {MARGIN}
    asr     r3, r3, #4
    asr     \x, \x, #4
    add     \x, \x, #0x8000 - (\turn / 4) * ({MARGIN} << 12)
    cmp     r3, r9
    ble     .L\name\()_past
    adds    \spare, \spare, #8 + {MARGIN}   @ from the edge's top down to the row's centres
    bmi     .L\name\()_upright
    sub     r2, r2, r1                      @ the edge's height
    ldr     r1, [sp, #TINPAN_TABLE]
    cmp     r2, #2048
    bhs     .L\name\()_tall
    ldr     r2, [r1, r2, lsl #2]
.L\name\()_inverse:
    tinpan_scale \step, r2, r1
    .ifnb \value
    ldr     \value, [r0, #TINPAN_VALUES]
    ldr     \value_step, [r0, #TINPAN_VALUES + \turn]
    sub     \value_step, \value_step, \value
    tinpan_scale \value_step, r2, r1
    .endif
    mul     r1, \step, \spare
    .ifnb \value
    lsr     \value, \value, #4
    mul     r2, \value_step, \spare
    add     \value, \value, #0x8000
    add     \value, \value, r2, asr #4
    .endif
    add     \x, \x, r1, asr #4
    add     r0, r0, #\turn
.L\name\()_set:
    str     r0, [sp, #\state]
    str     r3, [sp, #\state + 4]
.endm

@ The rare ways of tinpan_follow.
.macro tinpan_follow_rarely name, turn, step, value
.L\name\()_past:
    ldr     r3, [sp, #TINPAN_LOWEST]
    cmp     r1, r3
    itt     ne
    addne   r0, r0, #\turn
    bne     .L\name\()_edge
.L\name\()_upright:
    mov     \step, #0
    add     r3, r9, #1
    .ifnb \value
    ldr     \value, [r0, #TINPAN_VALUES]
    lsr     \value, \value, #4
    add     \value, \value, #0x8000
    .endif
    b       .L\name\()_set
.L\name\()_tall:
    push    {{r0, r3}}
    lsl     r0, r2, #17
    lsr     r0, r0, #21
    add     r1, r1, r0, lsl #2
    ldm     r1, {{r0, r3}}
    and     r2, r2, #15
    sub     r3, r0, r3
    mul     r1, r3, r2
    sub     r2, r0, r1, asr #4
    asr     r2, r2, #4
    pop     {{r0, r3}}
    b       .L\name\()_inverse
.endm

@ From the sides' last rows in r1 and r3, to the band's end, whose address it leaves in r9. The
@ width is left in r2.
.macro tinpan_band
    ldr     r0, [sp, #TINPAN_BOTTOM]
    ldr     r2, [sp, #TINPAN_WIDTH]
    cmp     r1, r3
    it      gt
    movgt   r1, r3
    cmp     r1, r0
    it      gt
    movgt   r1, r0
    sub     r0, r1, r9
    mla     r9, r0, r2, r8
    str     r1, [sp, #TINPAN_ROW]
.endm

@ The span's ends in r0 and r1. It branches unless the span is within r2 pixels and not empty.
.macro tinpan_span outside
    asr     r0, r4, #16
    asr     r1, r6, #16
    cmp     r1, r2
    it      ls
    cmpls   r0, r1
    bhs     \outside
.endm

@ Fills from r0 up to r1, which is higher, with r10-r12 and lr. Changes r3.
.macro tinpan_run done
    strb    r10, [r0], #1
    strb    r10, [r1, #-1]
    bic     r0, r0, #1
    bic     r1, r1, #1
    cmp     r0, r1
    bhs     \done
    strh    r10, [r0], #2
    strh    r10, [r1, #-2]
    bic     r0, r0, #3
    bic     r1, r1, #3
    subs    r3, r1, r0
    ble     \done
    lsls    r1, r3, #29
    it      cs
    stmcs   r0!, {{r10, r11}}
    it      mi
    strmi   r10, [r0], #4
    lsrs    r3, r3, #4
    beq     \done
1:  .rept 3
    stm     r0!, {{r10-r12, lr}}
    subs    r3, r3, #1
    beq     \done
    .endr
    stm     r0!, {{r10-r12, lr}}
    subs    r3, r3, #1
    bne     1b
.endm

.macro tinpan_ink
    orr     r10, r2, r2, lsl #8
    orr     r10, r10, r10, lsl #16
    mov     r11, r10
.endm

.macro tinpan_routine name
.section .text.\name, "ax", %progbits
.balign 4
.global \name
.type \name, %function
\name:
.endm

@ tinpan_fill_bytes(r0 start, r1 a higher end, r2 index): about 0.33 cycles a byte.
tinpan_routine tinpan_fill_bytes
    push    {{r4-r11, lr}}
    tinpan_ink
    .irp register, r4, r5, r6, r7, r8, r9, r12, lr
    mov     \register, r10
    .endr
    tst     r0, #3
    bne     4f
    b       3f
2:  .rept 4
    stm     r0!, {{r4-r12, lr}}
    .endr
3:  sub     r2, r1, r0
    cmp     r2, #160
    bhi     2b
4:  tinpan_run 5f
5:  pop     {{r4-r11, pc}}
.size tinpan_fill_bytes, . - tinpan_fill_bytes

@ tinpan_fill_quad(r0 quad, r1 picture, r2 index)
@ About 300 cycles a quad, 50 a row and half a cycle a pixel.
tinpan_routine tinpan_fill_quad
    push    {{r3-r11, lr}}
    ldm     r0, {{r4-r7}}
    push    {{r4-r7}}
    push    {{r4-r7}}
    tinpan_ink
    tinpan_start .Lflat_done
    mov     r12, r10
.Lflat_left:
    tinpan_follow flat_left, 4, gt, TINPAN_LEFT, r4, r5, lr
    ldr     r3, [sp, #TINPAN_RIGHT + 4]
    cmp     r3, r9
    bne     1f
.Lflat_right:
    ldr     r0, [sp, #TINPAN_RIGHT]
    tinpan_follow flat_right, -4, lt, TINPAN_RIGHT, r6, r7, lr
1:  ldr     r1, [sp, #TINPAN_LEFT + 4]
    tinpan_band
    mov     lr, r10
.Lflat_row:
    tinpan_span .Lflat_outside
.Lflat_span:
    add     r0, r0, r8
    add     r1, r1, r8
    tinpan_run .Lflat_next
.Lflat_next:
    add     r4, r4, r5
    add     r6, r6, r7
    add     r8, r8, r2
    cmp     r8, r9
    bne     .Lflat_row
    ldr     r9, [sp, #TINPAN_ROW]
    ldr     r2, [sp, #TINPAN_BOTTOM]
    ldm     sp, {{r0, r1}}
    cmp     r9, r2
    beq     .Lflat_done
    cmp     r9, r1
    beq     .Lflat_left
    b       .Lflat_right
.Lflat_done:
    add     sp, sp, #TINPAN_CORNERS + 32
    pop     {{r3-r11, pc}}

.Lflat_outside:
    bic     r0, r0, r0, asr #31
    cmp     r1, r2
    it      gt
    movgt   r1, r2
    cmp     r0, r1
    blt     .Lflat_span
    b       .Lflat_next

    tinpan_follow_rarely flat_left, 4, r5
    tinpan_follow_rarely flat_right, -4, r7
.ltorg
.size tinpan_fill_quad, . - tinpan_fill_quad

@ tinpan_shade_quad(r0 quad, r1 picture, r2 the corners' indices, from the low byte up)
@ About 380 cycles a quad, 45 a row and 3.5 a pixel. r10 and r11 are the left side's index and
@ step, and lr and r12 the right's.
tinpan_routine tinpan_shade_quad
    push    {{r3-r11, lr}}
    mov     r3, #0xFF << 20
    and     r8, r3, r2, lsl #20
    and     r9, r3, r2, lsl #12
    and     r10, r3, r2, lsl #4
    and     r11, r3, r2, lsr #4
    ldm     r0, {{r4-r7}}
    push    {{r8-r11}}
    push    {{r4-r11}}
    push    {{r4-r7}}
    tinpan_start .Lshade_done
    str     r8, [sp, #TINPAN_BAND_END]      @ which leaves r8 spare
.Lshade_left:
    tinpan_follow shade_left, 4, gt, TINPAN_LEFT, r4, r5, r8, r10, r11
    ldr     r3, [sp, #TINPAN_RIGHT + 4]
    cmp     r3, r9
    bne     1f
.Lshade_right:
    ldr     r0, [sp, #TINPAN_RIGHT]
    tinpan_follow shade_right, -4, lt, TINPAN_RIGHT, r6, r7, r8, lr, r12
1:  ldr     r1, [sp, #TINPAN_LEFT + 4]
    ldr     r8, [sp, #TINPAN_BAND_END]
    tinpan_band
    str     r9, [sp, #TINPAN_BAND_END]
.Lshade_row:
    tinpan_span .Lshade_outside
    add     r9, r1, r8
    lsr     r2, lr, #16
    strb    r2, [r9, #-1]                   @ which its pair replaces, unless it is alone
    ldr     r2, [sp, #TINPAN_TABLE]
    lsr     r1, r1, #1
    subs    r1, r1, r0, lsr #1              @ pairs
    beq     .Lshade_next
    ldr     r2, [r2, r1, lsl #2]
    sub     r3, lr, r10
    asr     r3, r3, #9
    tinpan_by_top r3, r2
    mov     r2, r10
.Lshade_pairs:                              @ r1 of them from column r0, from r2 in steps of r3 >> 7
    lsr     r9, r2, #16
    strb    r9, [r8, r0]
    orr     r0, r0, #1
    add     r0, r0, r8
    strb    r9, [r0], #1
1:  .rept 4
    subs    r1, r1, #1
    beq     .Lshade_next
    add     r2, r2, r3, asr #7
    lsr     r9, r2, #16
    orr     r9, r9, r9, lsl #8
    strh    r9, [r0], #2
    .endr
    b       1b
.Lshade_next:
    .if {DSP}
    ldrd    r2, r3, [sp, #TINPAN_WIDTH]
    .else
    ldr     r2, [sp, #TINPAN_WIDTH]
    ldr     r3, [sp, #TINPAN_BAND_END]
    .endif
    add     r4, r4, r5
    add     r6, r6, r7
    add     r10, r10, r11
    add     lr, lr, r12
    add     r8, r8, r2
    cmp     r8, r3
    bne     .Lshade_row
    ldr     r9, [sp, #TINPAN_ROW]
    ldr     r2, [sp, #TINPAN_BOTTOM]
    ldm     sp, {{r0, r1}}
    cmp     r9, r2
    beq     .Lshade_done
    cmp     r9, r1
    beq     .Lshade_left
    b       .Lshade_right
.Lshade_done:
    add     sp, sp, #TINPAN_CORNERS + 64
    pop     {{r3-r11, pc}}

.Lshade_outside:
    cmp     r0, r1
    it      lt
    cmplt   r0, r2
    bge     .Lshade_next
    cmp     r1, #0
    ble     .Lshade_next
    asr     r3, r1, #1
    sub     r3, r3, r0, asr #1
    lsl     r3, r3, #21
    ldr     r9, [sp, #TINPAN_TABLE]
    add     r9, r9, r3, lsr #19
    ldr     r9, [r9]
    sub     r3, lr, r10
    asr     r3, r3, #9
    tinpan_by_top r3, r9
    cmp     r1, r2
    it      gt
    movgt   r1, r2
    add     r9, r1, r8
    lsr     r2, lr, #16
    strb    r2, [r9, #-1]
    mov     r2, r10
    asrs    r9, r0, #1
    bpl     1f
    asr     r0, r3, #7                      @ the index moves on over the hidden pairs
    mul     r2, r0, r9
    sub     r2, r10, r2
    mov     r0, #0
1:  lsr     r1, r1, #1
    subs    r1, r1, r0, lsr #1
    bne     .Lshade_pairs
    b       .Lshade_next

    tinpan_follow_rarely shade_left, 4, r5, r10
    tinpan_follow_rarely shade_right, -4, r7, lr
.ltorg
.size tinpan_shade_quad, . - tinpan_shade_quad

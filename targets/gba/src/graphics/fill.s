@ Quad::fill and Quad::shade for a mode 4 page, and clearing one. All follow the C convention and
@ stay within the page, whatever the corners.
@
@ r4 and r5 are the left side's x and step, and r6 and r7 the right's. r8 is the row's address.
@ r9 is its number while the sides are set, and then the address at which the band of rows ends.
.equ TINPAN_WIDTH, 240
.equ TINPAN_HEIGHT, 160
.equ TINPAN_INVERSES, 240                   @ from the code that reads a table to the table

@ The stack frame. Each side has the address of its next corner, and then its last row.
.equ TINPAN_LEFT, 0
.equ TINPAN_RIGHT, 8
.equ TINPAN_ROW, 16                         @ the row after this band
.equ TINPAN_BOTTOM, 20
.equ TINPAN_LOWEST, 24
.equ TINPAN_CORNERS, 28                     @ twice over, so that neither side wraps round
.equ TINPAN_VALUES, 32                      @ from a corner to its index, in the top 12 bits

@ From the corners in r4-r7, which are on the stack twice, and the page in r1.
.macro tinpan_start done
    mov     r0, sp
    mov     r2, r4
    mov     r12, r4
    .set tinpan_corner, 0
    .irp corner, r5, r6, r7
    .set tinpan_corner, tinpan_corner + 4
    cmp     \corner, r2
    movlt   r2, \corner
    addlt   r0, sp, #tinpan_corner
    cmp     \corner, r12
    movgt   r12, \corner
    .endr
    mov     r2, r2, asr #16
    mov     r12, r12, asr #16
    adds    r9, r2, #7 - {MARGIN}
    movmi   r9, #0
    mov     r9, r9, lsr #4
    add     r7, r12, #7 + {MARGIN}
    mov     r7, r7, asr #4
    cmp     r7, #TINPAN_HEIGHT
    movgt   r7, #TINPAN_HEIGHT
    rsb     r8, r9, r9, lsl #4
    add     r8, r1, r8, lsl #4
    add     r2, r0, #16
    mov     r1, r9
    mov     r3, r9
    push    {{r0-r3, r6, r7, r12}}
    cmp     r9, r7
    bge     \done
.endm

@ Sets a side to the edge at row r9, from the corner at r0. Leaves its last row in r3.
@ \turn is 4 for the left side and -4 for the right. Changes r0-r2 and \spare.
.macro tinpan_follow name, turn, state, x, step, spare, value, value_step
.L\name\()_edge:
    .if \turn > 0
    ldmia   r0, {{r1, r2}}
    tinpan_follow_from \name, \turn, r1, r2, gt, \x, \step, \spare, \value, \value_step
    .else
    ldmda   r0, {{r1, r2}}
    tinpan_follow_from \name, \turn, r2, r1, lt, \x, \step, \spare, \value, \value_step
    .endif
.L\name\()_set:
    str     r0, [sp, #\state]
    str     r3, [sp, #\state + 4]
.endm

.macro tinpan_follow_from name, turn, from, to, leans_in, x, step, spare, value, value_step
    mov     \x, \from, lsl #16
    rsbs    \step, \x, \to, lsl #16
    mov     \to, \to, asr #16
    add     r3, \to, #7 - {MARGIN}
    sub     \to, \to, \from, asr #16        @ the edge's height
    mov     \from, \from, asr #16
    add\leans_in r3, r3, #2 * {MARGIN}
    rsb     \spare, \from, r9, lsl #4
    sub\leans_in \spare, \spare, #2 * {MARGIN}
    mov     r3, r3, asr #4
    mov     \x, \x, asr #4
    add     \x, \x, #0x8000 - (\turn / 4) * ({MARGIN} << 12)
    cmp     r3, r9
    ble     .L\name\()_past
    adds    \spare, \spare, #8 + {MARGIN}   @ from the edge's top down to the row's centres
    bmi     .L\name\()_upright
    cmp     \to, #2048
    bhs     .L\name\()_tall
    ldr     \from, .L\name\()_table
    ldr     \to, [\from, \to, lsl #2]
.L\name\()_inverse:
    smull   \from, \step, \to, \step
    mul     \from, \step, \spare
    add     \x, \x, \from, asr #4
    .ifnb \value
    ldr     \value, [r0, #TINPAN_VALUES]
    ldr     \value_step, [r0, #TINPAN_VALUES + \turn]
    sub     \value_step, \value_step, \value
    smull   \from, \value_step, \to, \value_step
    mul     \from, \value_step, \spare
    mov     \value, \value, lsr #4
    add     \value, \value, \from, asr #4
    add     \value, \value, #0x8000
    .endif
    add     r0, r0, #\turn
.endm

@ The rare ways of tinpan_follow.
.macro tinpan_follow_rarely name, turn, from, to, step, value
.L\name\()_past:
    ldr     r3, [sp, #TINPAN_LOWEST]
    cmp     \from, r3
    addne   r0, r0, #\turn
    bne     .L\name\()_edge
.L\name\()_upright:
    mov     \step, #0
    add     r3, r9, #1
    .ifnb \value
    ldr     \value, [r0, #TINPAN_VALUES]
    mov     \value, \value, lsr #4
    add     \value, \value, #0x8000
    .endif
    b       .L\name\()_set
.L\name\()_tall:
    push    {{r0, r3}}
    ldr     \from, .L\name\()_table
    mov     r0, \to, lsl #17
    mov     r0, r0, lsr #21
    add     \from, \from, r0, lsl #2
    ldmia   \from, {{r0, r3}}
    and     \to, \to, #15
    sub     r3, r0, r3
    mul     \from, r3, \to
    sub     \to, r0, \from, asr #4
    mov     \to, \to, asr #4
    pop     {{r0, r3}}
    b       .L\name\()_inverse
.L\name\()_table:
    .word   {RECIPROCALS}
.endm

@ From the sides' last rows in r1 and r3, to the address of the band's end in r9.
.macro tinpan_band
    ldr     r0, [sp, #TINPAN_BOTTOM]
    cmp     r1, r3
    movgt   r1, r3
    cmp     r1, r0
    movgt   r1, r0
    str     r1, [sp, #TINPAN_ROW]
    sub     r1, r1, r9
    rsb     r1, r1, r1, lsl #4
    add     r9, r8, r1, lsl #4
.endm

@ The span's ends in r0 and r1. It branches unless the span is on the page and not empty.
.macro tinpan_span outside
    mov     r0, r4, asr #16
    mov     r1, r6, asr #16
    cmp     r1, #TINPAN_WIDTH
    cmpls   r0, r1
    bhs     \outside
.endm

@ tinpan_gba_fill(r0 quad, r1 page, r2 index)
@ About 330 cycles a quad, 33 a row and 1 a pixel. A row past 16 pixels takes 50, and 0.56 a pixel.
.section .iwram.tinpan_gba_fill, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_fill
.type tinpan_gba_fill, %function
tinpan_gba_fill:
    push    {{r4-r11, lr}}
    ldmia   r0, {{r4-r7}}
    push    {{r4-r7}}
    push    {{r4-r7}}
    orr     r10, r2, r2, lsl #8
    orr     r10, r10, r10, lsl #16
    mov     r11, r10
    mov     lr, r10
    tinpan_start .Lflat_done
.Lflat_left:
    tinpan_follow flat_left, 4, TINPAN_LEFT, r4, r5, r12
    ldr     r3, [sp, #TINPAN_RIGHT + 4]
    cmp     r3, r9
    bne     1f
.Lflat_right:
    ldr     r0, [sp, #TINPAN_RIGHT]
    tinpan_follow flat_right, -4, TINPAN_RIGHT, r6, r7, r12
1:  ldr     r1, [sp, #TINPAN_LEFT + 4]
    tinpan_band
    mov     r12, r10
    mov     r3, r10, lsr #24
.Lflat_row:
    tinpan_span .Lflat_outside
.Lflat_span:
    add     r0, r8, r0
    add     r1, r8, r1
    tst     r0, #1                          @ video memory takes no single bytes
    ldrbne  r2, [r0, #-1]!
    orrne   r2, r2, r3, lsl #8
    strhne  r2, [r0], #2
    tst     r1, #1
    ldrbne  r2, [r1], #-1
    orrne   r2, r3, r2, lsl #8
    strhne  r2, [r1]
    sub     r2, r1, r0
    rsbs    r2, r2, #16
    addpl   pc, pc, r2, lsl #1
    b       .Lflat_wide
    .rept 8
    strh    r10, [r0], #2
    .endr
.Lflat_next:
    add     r4, r4, r5
    add     r6, r6, r7
    add     r8, r8, #TINPAN_WIDTH
    cmp     r8, r9
    bne     .Lflat_row
.Lflat_band_done:
    ldmia   sp, {{r0-r3, r9, r12}}
    cmp     r9, r12
    beq     .Lflat_done
    cmp     r9, r1
    beq     .Lflat_left
    b       .Lflat_right
.Lflat_done:
    add     sp, sp, #TINPAN_CORNERS + 32
    pop     {{r4-r11, lr}}
    bx      lr

.Lflat_outside:
    bic     r0, r0, r0, asr #31
    cmp     r1, #TINPAN_WIDTH
    movgt   r1, #TINPAN_WIDTH
    cmp     r0, r1
    blt     .Lflat_span
    cmp     r1, #0                          @ a span that is off one side may be moving away
    cmple   r7, #0
    ble     1f
    cmp     r0, #TINPAN_WIDTH
    cmpge   r5, #0
    blt     .Lflat_next
1:  sub     r0, r9, r8
    add     r0, r0, #TINPAN_WIDTH / 2
    add     r1, r0, r0, lsl #4
    add     r0, r0, r1, lsl #4
    mov     r0, r0, lsr #16                 @ the rows that are left, as 273 / 65536 is 1 / 240
    mla     r4, r5, r0, r4
    mla     r6, r7, r0, r6
    mov     r8, r9
    b       .Lflat_band_done

.Lflat_wide:
    tst     r0, #2
    strhne  r10, [r0], #2
    sub     r2, r1, r0
    strh    r10, [r1, #-2]
    movs    r1, r2, lsl #29
    stmiacs r0!, {{r10, r11}}
    strmi   r10, [r0], #4
    mov     r2, r2, lsr #4
    rsb     r2, r2, #TINPAN_WIDTH / 16
    add     pc, pc, r2, lsl #2
    nop
    .rept TINPAN_WIDTH / 16
    stmia   r0!, {{r10-r12, lr}}
    .endr
    add     r4, r4, r5
    add     r6, r6, r7
    add     r8, r8, #TINPAN_WIDTH
    cmp     r8, r9
    bne     .Lflat_row
    b       .Lflat_band_done

    tinpan_follow_rarely flat_left, 4, r1, r2, r5
    tinpan_follow_rarely flat_right, -4, r2, r1, r7
.size tinpan_gba_fill, . - tinpan_gba_fill

@ tinpan_gba_shade(r0 quad, r1 page, r2 the corners' indices, from the low byte up)
@ About 440 cycles a quad, 45 a row and 2 a pixel: a byte that is stored to video memory sets both
@ pixels of its pair. r10 and r11 are the left side's index and step, and lr and r12 the right's.
.section .iwram.tinpan_gba_shade, "ax", %progbits
.balign 4
.global tinpan_gba_shade
.type tinpan_gba_shade, %function
tinpan_gba_shade:
    push    {{r4-r11, lr}}
    mov     r3, #0xFF << 20
    and     r8, r3, r2, lsl #20
    and     r9, r3, r2, lsl #12
    and     r10, r3, r2, lsl #4
    and     r11, r3, r2, lsr #4
    ldmia   r0, {{r4-r7}}
    push    {{r8-r11}}
    push    {{r4-r11}}
    push    {{r4-r7}}
    tinpan_start .Lshade_done
.Lshade_left:
    str     r8, [sp, #TINPAN_ROW]           @ which leaves r8 spare
    tinpan_follow shade_left, 4, TINPAN_LEFT, r4, r5, r8, r10, r11
    ldr     r3, [sp, #TINPAN_RIGHT + 4]
    cmp     r3, r9
    bne     1f
.Lshade_right:
    ldr     r0, [sp, #TINPAN_RIGHT]
    tinpan_follow shade_right, -4, TINPAN_RIGHT, r6, r7, r8, lr, r12
1:  ldr     r1, [sp, #TINPAN_LEFT + 4]
    ldr     r8, [sp, #TINPAN_ROW]
    tinpan_band
.Lshade_row:
    tinpan_span .Lshade_outside
    add     r0, r8, r0
    add     r1, r8, r1
    movs    r3, r1, lsr #1
    ldrbcs  r2, [r1], #-1
    movcs   r2, r2, lsl #8
    orrcs   r2, r2, lr, lsr #16
    strhcs  r2, [r1]
    sub     r1, r3, r0, lsr #1              @ pairs
    add     r2, pc, r1, lsl #1
.Lshade_look_up:
    ldrh    r2, [r2, #TINPAN_INVERSES]
    sub     r3, lr, r10
    mov     r3, r3, asr #9
    mul     r3, r2, r3
.Lshade_first:
    tst     r0, #1
    moveq   r2, r10
    beq     .Lshade_pairs
    ldrb    r2, [r0, #-1]!
    eor     r2, r2, r10, lsr #8
    and     r2, r2, #255
    eor     r2, r2, r10, lsr #8
    strh    r2, [r0], #2
    add     r2, r10, r3, asr #7
    sub     r1, r1, #1
.Lshade_pairs:                              @ r1 of them at r0, from r2 in steps of r3 >> 7
    rsbs    r1, r1, #8
    add     r1, r1, r1, lsl #1
.Lshade_last:
    addpl   pc, pc, r1, lsl #2
    b       .Lshade_wide
    .rept 8
    mov     r1, r2, lsr #16
    strb    r1, [r0], #2
    add     r2, r2, r3, asr #7
    .endr
.Lshade_next:
    add     r4, r4, r5
    add     r6, r6, r7
    add     r10, r10, r11
    add     lr, lr, r12
    add     r8, r8, #TINPAN_WIDTH
    cmp     r8, r9
    bne     .Lshade_row
    ldr     r9, [sp, #TINPAN_ROW]
    ldr     r2, [sp, #TINPAN_BOTTOM]
    cmp     r9, r2
    beq     .Lshade_done
    ldmia   sp, {{r0, r1}}
    cmp     r9, r1
    beq     .Lshade_left
    str     r8, [sp, #TINPAN_ROW]
    b       .Lshade_right
.Lshade_done:
    add     sp, sp, #TINPAN_CORNERS + 64
    pop     {{r4-r11, lr}}
    bx      lr

    .org .Lshade_look_up + 4 + TINPAN_INVERSES  @ the high halves of the reciprocals
    .hword  0x7FFF, 0x7FFF, 0x7FFF
    .set tinpan_pairs, 3
    .rept TINPAN_WIDTH / 2 - 1
    .hword  0x10000 / tinpan_pairs
    .set tinpan_pairs, tinpan_pairs + 1
    .endr

.Lshade_wide:                               @ r1 is three times 8 less the pairs
    push    {{r4}}
1:  .rept 8
    mov     r4, r2, lsr #16
    strb    r4, [r0], #2
    add     r2, r2, r3, asr #7
    .endr
    adds    r1, r1, #3 * 8
    bmi     1b
    pop     {{r4}}
    b       .Lshade_last

.Lshade_outside:
    cmp     r0, r1
    cmplt   r0, #TINPAN_WIDTH
    bge     .Lshade_next
    cmp     r1, #0
    ble     .Lshade_next
    cmp     r1, #TINPAN_WIDTH
    bge     1f
    tst     r1, #1
    addne   r3, r8, r1
    ldrbne  r2, [r3], #-1
    movne   r2, r2, lsl #8
    orrne   r2, r2, lr, lsr #16
    strhne  r2, [r3]
1:  mov     r1, r1, asr #1
    sub     r3, r1, r0, asr #1
    ldr     r2, .Lshade_left_table
    mov     r3, r3, lsl #21
    add     r2, r2, r3, lsr #19
    ldrh    r2, [r2, #2]
    sub     r3, lr, r10
    mov     r3, r3, asr #9
    mul     r3, r2, r3
    cmp     r1, #TINPAN_WIDTH / 2
    movgt   r1, #TINPAN_WIDTH / 2
    movs    r2, r0, asr #1
    subpl   r1, r1, r2
    addpl   r0, r8, r0
    bpl     .Lshade_first
    mov     r0, r3, asr #7                  @ the index moves on over the hidden pairs
    mul     r2, r0, r2
    sub     r2, r10, r2
    mov     r0, r8
    b       .Lshade_pairs

    tinpan_follow_rarely shade_left, 4, r1, r2, r5, r10
    tinpan_follow_rarely shade_right, -4, r2, r1, r7, lr
.size tinpan_gba_shade, . - tinpan_gba_shade

@ tinpan_gba_clear(r0 page): 0.53 cycles a pixel.
.section .iwram.tinpan_gba_clear, "ax", %progbits
.balign 4
.global tinpan_gba_clear
.type tinpan_gba_clear, %function
tinpan_gba_clear:
    push    {{r4-r11, lr}}
    add     r1, r0, #TINPAN_WIDTH * TINPAN_HEIGHT
    .irp register, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr
    mov     \register, #0
    .endr
1:  .rept 10
    stmia   r0!, {{r2-r12, lr}}
    .endr
    cmp     r0, r1
    bne     1b
    pop     {{r4-r11, lr}}
    bx      lr
.size tinpan_gba_clear, . - tinpan_gba_clear

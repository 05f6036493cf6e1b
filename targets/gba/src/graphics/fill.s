@ Quad::fill and Quad::shade for a mode 4 page, and clearing one. All follow the C convention and
@ stay within the page, whatever the corners.
@
@ r4 and r5 are the left side's x and step, and r6 and r7 the right's. r8 is the row's address.
@ r9 is its number while the sides are set. In a band of rows, r9 is the number of the row after
@ the band, and its top byte counts up to zero.
.equ TINPAN_WIDTH, 240
.equ TINPAN_HEIGHT, 160
.equ TINPAN_INVERSES, 398                   @ from the code that reads a table to the table

@ The stack frame. Each side has the address of its next corner, and the row at which it turns.
.equ TINPAN_LEFT, 0
.equ TINPAN_LEFT_END, 4
.equ TINPAN_RIGHT_END, 12                   @ after the quad's own end
.equ TINPAN_RIGHT, 16
.equ TINPAN_LOWEST, 20
.equ TINPAN_CORNERS, 24                     @ twice over, so that neither side wraps round

@ From the page in r1 and the corners in r4 and \others, which are on the stack \stride bytes apart.
.macro tinpan_start done, stride, others:vararg
    mov     r0, sp
    mov     r12, r4
    .set tinpan_corner, 0
    .irp corner, \others
    .set tinpan_corner, tinpan_corner + \stride
    cmp     \corner, r4
    movlt   r4, \corner
    addlt   r0, sp, #tinpan_corner
    cmp     \corner, r12
    movgt   r12, \corner
    .endr
    mov     r4, r4, asr #16
    mov     r12, r12, asr #16
    adds    r9, r4, #7 - {MARGIN}
    movmi   r9, #0
    mov     r9, r9, lsr #4
    add     r7, r12, #7 + {MARGIN}
    mov     r7, r7, asr #4
    cmp     r7, #TINPAN_HEIGHT
    movgt   r7, #TINPAN_HEIGHT
    rsb     r8, r9, r9, lsl #4
    add     r8, r1, r8, lsl #4
    cmp     r9, r7
    add     r1, r0, #5 * \stride - 4
    push    {{r1, r12}}
    push    {{r0, r1, r7, r9}}
    bge     \done
.endm

@ Sets a side to the edge at row r9, from the corner at r0, and leaves its end in r3. Changes r0-r2.
@ \turn is the bytes to the next corner: positive for the left side, and negative for the right.
@ With a \value, each corner is followed by its index, in the top 12 bits, which it
@ loads as \first and \last.
.macro tinpan_follow name, turn, x, step, from, to, height, value, value_step, first, last, spare
.L\name\()_edge:
    .if \turn == 4
    ldmia   r0, {{\from, \to}}
    .elseif \turn == -4
    ldmda   r0, {{\to, \from}}
    .elseif \turn > 0
    ldmia   r0, {{\from, \first, \to, \last}}
    .else
    ldmda   r0, {{\to, \last, \from, \first}}
    .endif
    mov     \x, \from, lsl #16
    rsbs    \step, \x, \to, lsl #16
    mov     r3, \from, asr #16
    rsb     \height, r3, \to, asr #16
    rsb     r1, r3, r9, lsl #4
    add     r1, r1, #8 + {MARGIN}           @ from the edge's top down to the row's centres
    .if \turn > 0
    subgt   r1, r1, #2 * {MARGIN}
    .else
    sublt   r1, r1, #2 * {MARGIN}
    .endif
    cmp     \height, #2048
    bhs     .L\name\()_rarely
    sbcs    r3, \height, r1
    bcc     .L\name\()_rarely
    adc     r3, r9, r3, lsr #4
    add     r0, r0, #\turn
    tinpan_keep_side \turn
    ldr     r0, .L\name\()_table
    ldr     r0, [r0, \height, lsl #2]
.L\name\()_inverse:
    smull   \height, \step, r0, \step
    mla     \x, \step, r1, \x
    .ifnb \value
    sub     \last, \last, \first
    smull   \spare, \value_step, r0, \last
    mla     r0, \value_step, r1, \first
    .endif
.L\name\()_set:
    .ifnb \value
    mov     \value, r0, asr #4
    add     \value, \value, #0x8000
    .endif
    mov     \x, \x, asr #4
    .if \turn > 0
    add     \x, \x, #0x8000 - ({MARGIN} << 12)
    .else
    add     \x, \x, #0x8000 + ({MARGIN} << 12)
    .endif
.endm

.macro tinpan_keep_side turn
    .if \turn > 0
    stmia   sp, {{r0, r3}}
    .else
    str     r0, [sp, #TINPAN_RIGHT]
    str     r3, [sp, #TINPAN_RIGHT_END]
    .endif
.endm

@ The rare ways of tinpan_follow: an edge that ends above the row, starts below it, or is tall.
.macro tinpan_follow_rarely name, turn, step, height, first
.L\name\()_rarely:
    cmp     \height, r1
    bgt     1f
    .if \turn == -8
    ldrsh   r3, [r0, #-2]
    .else
    ldrsh   r3, [r0, #2]
    .endif
    ldr     r1, [sp, #TINPAN_LOWEST]
    cmp     r1, r3
    addne   r0, r0, #\turn
    bne     .L\name\()_edge
    mvn     r1, #0
1:  cmp     r1, #0
    bge     2f
    mov     \step, #0                       @ the side is upright for a row
    add     r3, r9, #1
    tinpan_keep_side \turn
    .ifnb \first
    mov     r0, \first
    .endif
    b       .L\name\()_set
2:  sub     r3, \height, r1
    add     r3, r3, #15
    add     r3, r9, r3, lsr #4
    add     r0, r0, #\turn
    tinpan_keep_side \turn
    push    {{r1, r3}}
    ldr     r1, .L\name\()_table
    mov     r0, \height, lsl #17
    mov     r0, r0, lsr #21
    add     r1, r1, r0, lsl #2
    ldmia   r1, {{r0, r3}}
    and     \height, \height, #15
    sub     r3, r0, r3
    mul     r1, r3, \height
    sub     r0, r0, r1, asr #4
    mov     r0, r0, asr #4
    pop     {{r1, r3}}
    b       .L\name\()_inverse
.L\name\()_table:
    .word   {RECIPROCALS}
.endm

@ Starts a band, from the sides' ends in r1 and r3.
.macro tinpan_band
    cmp     r1, r3
    movgt   r1, r3
    cmp     r1, #TINPAN_HEIGHT
    movgt   r1, #TINPAN_HEIGHT
    sub     r9, r9, r1
    add     r9, r1, r9, lsl #24
.endm

@ Goes down a row, and to \row unless that ends the band.
.macro tinpan_next_row row, is_shaded=0
    add     r4, r4, r5
    add     r6, r6, r7
    .if \is_shaded
    add     r10, r10, r11
    add     lr, lr, r12
    .endif
    add     r8, r8, #TINPAN_WIDTH
    adds    r9, r9, #1 << 24
    bcc     \row
.endm

@ After a band, goes to a side that turns, unless the quad is done.
.macro tinpan_turn left, right
    ldmia   sp, {{r0-r2}}
    cmp     r9, r2
    cmpne   r9, r1
    bne     \right
    cmp     r9, r2
    bne     \left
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
@ About 300 cycles a quad, 33 a row and 1 a pixel. A row past 16 pixels takes 50, and 0.56 a pixel.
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
    tinpan_start .Lflat_done, 4, r5, r6, r7
    mov     r12, r10
.Lflat_left:
    tinpan_follow flat_left, 4, r4, r5, r1, r2, r2
    ldr     r1, [sp, #TINPAN_RIGHT_END]
    cmp     r1, r9
    bne     1f
.Lflat_right:
    ldr     r0, [sp, #TINPAN_RIGHT]
    tinpan_follow flat_right, -4, r6, r7, r2, r1, r2
    ldr     r1, [sp, #TINPAN_LEFT_END]
1:  tinpan_band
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
    tinpan_next_row .Lflat_row
.Lflat_band_done:
    tinpan_turn .Lflat_left, .Lflat_right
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
1:  mov     r0, r9, lsr #24
    rsb     r0, r0, #256                    @ the rows that are left
    mla     r4, r5, r0, r4
    mla     r6, r7, r0, r6
    rsb     r0, r0, r0, lsl #4
    add     r8, r8, r0, lsl #4
    and     r9, r9, #255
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
    tinpan_next_row .Lflat_row
    b       .Lflat_band_done

    tinpan_follow_rarely flat_left, 4, r5, r2
    tinpan_follow_rarely flat_right, -4, r7, r2
.size tinpan_gba_fill, . - tinpan_gba_fill

@ Starts the code for a span of so many pairs, with the change of its index in r3.
.macro tinpan_span_of pairs
    .org .Lshade_choose + 8 + 32 * \pairs
    sub     r3, lr, r10
    mov     r3, r3, asr #9
.endm

@ Ends it, once r3 has been multiplied by the reciprocal's high half.
.macro tinpan_rest_of pairs
    add     r2, r10, r3, asr #7
    b       .Lshade_next - 12 * (\pairs - 1) + 4
.endm

.macro tinpan_next_pair spare
    add     r2, r2, r3, asr #7
    mov     \spare, r2, lsr #16
    strb    \spare, [r0, #2]!
.endm

@ tinpan_gba_shade(r0 quad, r1 page, r2 the corners' indices, from the low byte up)
@ About 430 cycles a quad, 37 a row and 2 a pixel: a byte that is stored to video memory sets both
@ pixels of its pair. r10 and r11 are the left side's index and step, and lr and r12 the right's.
@ A span of up to 8 pairs has code of its own, and a wider one takes 17 cycles more.
.section .iwram.tinpan_gba_shade, "ax", %progbits
.balign 4
.global tinpan_gba_shade
.type tinpan_gba_shade, %function
tinpan_gba_shade:
    push    {{r4-r11, lr}}
    mov     r3, #0xFF << 20
    and     r5, r3, r2, lsl #20
    and     r7, r3, r2, lsl #12
    and     r9, r3, r2, lsl #4
    and     r11, r3, r2, lsr #4
    ldmia   r0, {{r4, r6, r8, r10}}
    push    {{r4-r11}}
    push    {{r4-r11}}
    tinpan_start .Lshade_done, 8, r6, r8, r10
.Lshade_left:
    tinpan_follow shade_left, 8, r4, r5, r1, r10, r10, r10, r11, r2, r11, r10
    ldr     r1, [sp, #TINPAN_RIGHT_END]
    cmp     r1, r9
    bne     1f
.Lshade_right:
    ldr     r0, [sp, #TINPAN_RIGHT]
    tinpan_follow shade_right, -8, r6, r7, r12, r1, r12, lr, r12, lr, r2, r2
    ldr     r1, [sp, #TINPAN_LEFT_END]
1:  tinpan_band
.Lshade_row:
    tinpan_span .Lshade_outside
    movs    r3, r1, lsr #1
    ldrbcs  r2, [r1, r8]!                   @ a lone last pixel
    movcs   r2, r2, lsl #8
    orrcs   r2, r2, lr, lsr #16
    strhcs  r2, [r1, #-1]
    subs    r1, r3, r0, lsr #1              @ pairs
    beq     .Lshade_next
    mov     r2, r10, lsr #16
    tst     r0, #1
    strbeq  r2, [r0, r8]!                   @ the first pair, or its second pixel
    addne   r0, r0, r8
    ldrbne  r3, [r0, #-1]!
    orrne   r3, r3, r2, lsl #8
    strhne  r3, [r0]
    cmp     r1, #8
.Lshade_choose:
    addls   pc, pc, r1, lsl #5              @ eight instructions for each count
    add     r2, pc, r1, lsl #1
.Lshade_look_up:
    add     r2, r2, #TINPAN_INVERSES & ~255
    ldrh    r2, [r2, #TINPAN_INVERSES & 255]
    sub     r3, lr, r10
    mov     r3, r3, asr #9
    mul     r3, r2, r3
    mov     r2, r10
    rsb     r1, r1, #8
    b       .Lshade_wide

    .org .Lshade_choose + 8 + 32            @ one pair
    tinpan_next_row .Lshade_row, 1
    b       .Lshade_band_done
    tinpan_span_of 2
    rsb     r3, r3, r3, lsl #15             @ 0x7FFF
    tinpan_rest_of 2
    tinpan_span_of 3
    add     r3, r3, r3, lsl #2              @ 0x5555
    add     r3, r3, r3, lsl #4
    add     r3, r3, r3, lsl #8
    tinpan_rest_of 3
    tinpan_span_of 4
    mov     r3, r3, lsl #14
    tinpan_rest_of 4
    tinpan_span_of 5
    add     r3, r3, r3, lsl #1              @ 0x3333
    add     r3, r3, r3, lsl #4
    add     r3, r3, r3, lsl #8
    tinpan_rest_of 5
    tinpan_span_of 6
    mov     r2, #0x2A00
    orr     r2, r2, #0xAA
    mul     r3, r2, r3
    tinpan_rest_of 6
    tinpan_span_of 7
    add     r2, r3, r3, lsl #3              @ 0x2492
    add     r2, r2, r2, lsl #6
    add     r3, r3, r2, lsl #3
    mov     r3, r3, lsl #1
    tinpan_rest_of 7
    tinpan_span_of 8
    mov     r3, r3, lsl #13
    mov     r2, r10
.Lshade_pairs:                              @ those after r0, from r2 in steps of r3 >> 7
    .rept 7
    tinpan_next_pair r1
    .endr
.Lshade_next:
    tinpan_next_row .Lshade_row, 1
.Lshade_band_done:
    tinpan_turn .Lshade_left, .Lshade_right
.Lshade_done:
    add     sp, sp, #TINPAN_CORNERS + 64
    pop     {{r4-r11, lr}}
    bx      lr

    .org .Lshade_look_up + 4 + TINPAN_INVERSES + 2 * 9  @ the high halves of the reciprocals
    .set tinpan_pairs, 9
    .rept TINPAN_WIDTH / 2 - 8
    .hword  0x10000 / tinpan_pairs
    .set tinpan_pairs, tinpan_pairs + 1
    .endr
    .balign 4

.Lshade_wide:                               @ r1 is 7 less the pairs that are left, and negative
    push    {{r4}}
1:  .rept 8
    tinpan_next_pair r4
    .endr
    adds    r1, r1, #8
    bmi     1b
    pop     {{r4}}
.Lshade_last:
    add     r1, r1, r1, lsl #1
    sub     r1, r1, #(1f + 8 - .Lshade_pairs) / 4
1:  add     pc, pc, r1, lsl #2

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
    bmi     2f
    sub     r1, r1, r2
    add     r0, r8, r0
    tst     r0, #1
    subeq   r0, r0, #2
    subeq   r2, r10, r3, asr #7
    beq     3f
    ldrb    r2, [r0, #-1]!
    eor     r2, r2, r10, lsr #8
    and     r2, r2, #255
    eor     r2, r2, r10, lsr #8
    strh    r2, [r0]
    mov     r2, r10
    rsbs    r1, r1, #8
    bmi     .Lshade_wide
    b       .Lshade_last
2:  mov     r0, r3, asr #7                  @ the index moves on over the hidden pairs
    mla     r2, r0, r2, r0
    sub     r2, r10, r2
    sub     r0, r8, #2
3:  rsbs    r1, r1, #7
    bmi     .Lshade_wide
    b       .Lshade_last

    tinpan_follow_rarely shade_left, 8, r5, r10, r2
    tinpan_follow_rarely shade_right, -8, r7, r12, lr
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

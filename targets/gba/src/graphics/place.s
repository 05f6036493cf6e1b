@ tinpan_gba_place(r0 placement, r1 view, r2 model, r3 reach << 16 | the exponent's byte) -> bool
@ Placement::place. Follows the C convention. About 380 cycles for a model that only moves, and 710
@ for one that turns, under one light. It takes about 120 more if the origin is out of view.

@ The stack frame: nine words of the model's columns, then what was pushed. Until they are rounded,
@ nine words of the rows lie below it.
.equ TINPAN_MATRIX_BYTES, 36
.equ TINPAN_PLACEMENT, 36
.equ TINPAN_SHAPE, 48
.equ TINPAN_IS_TURNED, 49
.equ TINPAN_SAVED, 52

@ \out = \value << r2, saturated.
.macro tinpan_shifted out, value
    mov     \out, \value, lsl r2
    cmp     \value, \out, asr r2
    mvnne   \out, #0x80000000
    eorne   \out, \out, \value, asr #31
.endm

@ \out = a column times the view's row in r3, r7 and r11. Those are the multipliers, since each
@ that is zero then takes a cycle less.
.macro tinpan_row_product out, x, y, z
    mul     \out, \x, r3
    mla     \out, \y, r7, \out
    mla     \out, \z, r11, \out
.endm

@ Takes the next cells of the rows off the stack, and stores them rounded by r9 / 2 and r7 bits.
.macro tinpan_round cells:vararg
    pop     {{\cells}}
    .irp cell, \cells
    add     \cell, \cell, r9, lsr #1
    mov     \cell, \cell, asr r7
    strh    \cell, [r0, #{ROWS} + 2 * tinpan_cell]
    .set tinpan_cell, tinpan_cell + 1
    .endr
.endm

@ \out = (\a * \b - \c * \d) >> 15
.macro tinpan_minor out, a, b, c, d
    mul     \out, \a, \b
    mul     r12, \c, \d
    sub     \out, \out, r12
    mov     \out, \out, asr #15
.endm

.section .iwram.tinpan_gba_place, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_place
.type tinpan_gba_place, %function
tinpan_gba_place:
    push    {{r0-r11, lr}}
    add     lr, r1, #{VIEW_ROWS} + 18
    ldmia   r2, {{r0-r10}}
    cmp     r0, #0x10000
    cmpeq   r5, #0x10000
    cmpeq   r10, #0x10000
    beq     .Lplace_diagonal
.Lplace_turned:
    eor     r12, r0, r0, asr #31
    sub     r12, r12, r12, lsr #10
    .irp cell, r1, r2, r4, r5, r6, r8, r9, r10
    eor     r3, \cell, \cell, asr #31
    sub     r3, r3, r3, lsr #10
    orr     r12, r12, r3
    .endr
    mov     r3, r12, lsr #15
    cmp     r3, #1
    bne     .Lplace_scaled
.Lplace_narrow:
    .irp cell, r0, r1, r2, r4, r5, r6, r8, r9, r10
    mov     \cell, \cell, asr #2
    .endr
    push    {{r2, r6, r10}}
    push    {{r1, r5, r9}}
    push    {{r0, r4, r8}}
    .rept 3
    ldrsh   r11, [lr, #-2]!
    ldrsh   r7, [lr, #-2]!
    ldrsh   r3, [lr, #-2]!
    tinpan_row_product r12, r2, r6, r10
    str     r12, [sp, #-4]!
    tinpan_row_product r12, r1, r5, r9
    tinpan_row_product r3, r0, r4, r8
    push    {{r3, r12}}
    .endr
    mov     r10, #14

.Lplace_locate:                             @ r10 is the bits that the rows have too many
    add     r0, sp, #TINPAN_MATRIX_BYTES + TINPAN_PLACEMENT
    ldmia   r0, {{r0-r3}}
    strb    r10, [sp, #TINPAN_MATRIX_BYTES + TINPAN_IS_TURNED]
    ldr     r11, [r2, #12]
    ldr     r12, [r2, #28]
    ldr     lr, [r2, #44]
    ldmia   r1, {{r4-r6}}                   @ the anchor
    ldr     r7, [r1, #{VIEW_RESIDUE_BITS}]
    mov     r11, r11, asr #1
    mov     r12, r12, asr #1
    mov     lr, lr, asr #1
    subs    r11, r11, r4, asr #1
    rsbmi   r4, r11, #0
    movpl   r4, r11
    subs    r12, r12, r5, asr #1
    rsbmi   r5, r12, #0
    movpl   r5, r12
    subs    lr, lr, r6, asr #1
    rsbmi   r6, lr, #0
    movpl   r6, lr
    orr     r7, r4, r7, lsr #1
    orr     r7, r7, r5
    orr     r7, r7, r6
    mov     r3, r3, lsl #24
    mov     r3, r3, asr #24
    sub     r3, r3, #1                      @ the exponent, less 1
    bic     r8, r3, r3, asr #31             @ the unit, less 1
    cmp     r8, #30
    movgt   r8, #30
    mov     r7, r7, lsr r8
1:  cmp     r7, #16 << 14                   @ it grows by the bits past 14
    movhs   r7, r7, lsr #4
    addhs   r8, r8, #4
    bhs     1b
    cmp     r7, #4 << 14
    movhs   r7, r7, lsr #2
    addhs   r8, r8, #2
    cmp     r7, #2 << 14
    movhs   r7, #2 << 14
    add     r8, r8, r7, lsr #14
    sub     r7, r8, r3                      @ the bits that the rows lose
    cmp     r7, #14
    bhi     .Lplace_speck
    mov     r11, r11, asr r8
    mov     r12, r12, asr r8
    mov     lr, lr, asr r8
    rsb     r2, r8, #13                     @ the shift
    ldr     r4, [r1, #{VIEW_HALF} + 2]      @ with the mirroring, and a byte for the style
    bic     r4, r4, #0xFF << 24
    cmp     r3, #{SCENERY_EXPONENT} - 1
    orrge   r4, r4, #{WALL} << 24
    str     r4, [r0, #{HALF} + 2]

    movs    r9, r7                          @ one sum and one shift make both roundings
    movne   r9, #1
    add     r7, r7, r10
    mov     r9, r9, lsl r7
    and     r10, r10, #2
    add     r9, r9, r10, lsl #13
    .set tinpan_cell, 0
    tinpan_round r3, r4, r5, r6, r8
    tinpan_round r3, r4, r5, r6

    add     r3, r1, #{VIEW_RESIDUE}
    ldmia   r3, {{r3-r9}}                   @ up to the near plane, the far plane and the exponent
    cmp     r2, #0
    blt     .Lplace_large
    .irp part, r3, r4, r5
    mov     \part, \part, lsl r2
    .endr
    tinpan_shifted r6, r7
    tinpan_shifted r10, r8
.Lplace_origin:
    .set tinpan_cell, 0
    .irp sum, r3, r4, r5
    .irp part, r11, r12, lr
    ldrsh   r8, [r1, #{VIEW_ROWS} + 2 * tinpan_cell]
    mla     \sum, \part, r8, \sum
    .set tinpan_cell, tinpan_cell + 1
    .endr
    .endr
    cmp     r6, #{LEAST_W}
    movlt   r6, #{LEAST_W}
    mov     r7, r2
    sub     r9, r9, r2
    add     r9, r9, #4
    mov     r9, r9, lsl #11
    stmia   r0, {{r3-r7, r9}}
    ldrsh   r8, [r1, #{VIEW_HALF}]
    ldrsh   r9, [r1, #{VIEW_HALF} + 2]
    strh    r8, [r0, #{HALF}]

    @ If the origin is in view, the mesh's size does not matter.
    cmp     r3, #0
    rsbmi   r3, r3, #0
    cmp     r4, #0
    rsbmi   r4, r4, #0
    mov     r5, r5, asr #1
    mov     r10, r10, asr #1
    mov     r2, r5, asr #16
    add     r2, r2, #1
    mul     r7, r8, r2
    mul     r2, r9, r2
    cmp     r10, r5
    cmpge   r5, r6, asr #1
    cmpge   r7, r3, asr #5
    cmpge   r2, r4, asr #5
    blt     .Lplace_aside
.Lplace_lamps:
    add     r1, r1, #{VIEW_LAMPS}
    add     r0, r0, #{LAMPS}
    ldmia   r1, {{r2-r6}}
    stmia   r0, {{r2-r6}}
    ldrb    r4, [sp, #TINPAN_IS_TURNED]
    cmp     r4, #0
    beq     .Lplace_seen

    mov     r7, r2, lsl #16                 @ the first light, which is zero if none shines
    mov     r7, r7, asr #16
    mov     r8, r2, asr #16
    mov     r9, r3, lsl #16
    mov     r9, r9, asr #16
    mov     r10, sp
    ldr     r11, .Lplace_roots
.Lplace_column:
    ldmia   r10!, {{r2-r4}}
    mul     r5, r2, r2
    mla     r5, r3, r3, r5
    mla     r5, r4, r4, r5
    cmp     r5, #1 << 26
    blo     .Lplace_short
.Lplace_long:
    mov     r5, r5, lsr #20
    add     r5, r5, r5
    ldrh    r5, [r11, r5]
    mul     r12, r7, r2
    mla     r12, r8, r3, r12
    mla     r12, r9, r4, r12
    mov     r12, r12, asr #14
    mul     r12, r5, r12
    mov     r12, r12, asr #14
    strh    r12, [r0], #2
    tst     r6, #2 << 24                    @ the count
    bne     .Lplace_further_lamps
.Lplace_lit:
    adds    r6, r6, #0x60000000             @ which carries the third time
    bcc     .Lplace_column

    ldmdb   r10, {{r1-r9}}
    tinpan_minor r10, r5, r9, r6, r8
    mul     lr, r1, r10
    tinpan_minor r10, r6, r7, r4, r9
    mla     lr, r2, r10, lr
    tinpan_minor r10, r4, r8, r5, r7
    mla     lr, r3, r10, lr
    cmn     lr, #0x10000
    blt     .Lplace_mirrored
.Lplace_seen:
    mov     r0, #1
.Lplace_done:
    add     sp, sp, #TINPAN_SAVED
    pop     {{r4-r11, lr}}
    bx      lr

.Lplace_mirrored:
    ldrb    r2, [r0, #{IS_MIRRORED} - {LAMPS} - 6]!
    eor     r2, r2, #1
    strb    r2, [r0]
    b       .Lplace_seen

.Lplace_aside:                              @ Placement::sees
    add     r2, r0, #{ROWS} + 12
    bl      .Lplace_spread
    sub     r2, r5, r7, lsl #1
    add     r5, r5, r7, lsl #1
    cmp     r10, r2
    cmpge   r5, r6, asr #1
    blt     .Lplace_hidden
    mov     r5, r5, asr #16
    add     r5, r5, #1
    add     r2, r0, #{ROWS}
    bl      .Lplace_spread
    mul     r6, r8, r5
    mov     r7, r7, lsl #1
    rsb     r3, r7, r3, asr #1
    cmp     r6, r3, asr #4
    blt     .Lplace_hidden
    bl      .Lplace_spread
    mul     r6, r9, r5
    mov     r7, r7, lsl #1
    rsb     r4, r7, r4, asr #1
    cmp     r6, r4, asr #4
    bge     .Lplace_lamps
.Lplace_hidden:
    mov     r0, #0
    b       .Lplace_done
.Lplace_speck:
    add     sp, sp, #TINPAN_MATRIX_BYTES
    b       .Lplace_hidden

.Lplace_spread:                             @ r7 = half the spread of the row at r2, which moves on
    ldrsh   r7, [r2], #2
    cmp     r7, #0
    rsbmi   r7, r7, #0
    .rept 2
    ldrsh   r12, [r2], #2
    eors    r12, r12, r12, asr #32          @ the carry is the sign
    adc     r7, r7, r12
    .endr
    mov     r7, r7, lsr #2
    ldrsh   r12, [sp, #TINPAN_SHAPE + 2]
    mla     r7, r12, r7, r12
    bx      lr

.Lplace_diagonal:
    orr     r12, r1, r2
    .irp cell, r4, r6, r8
    orr     r12, r12, \cell
    .endr
    orrs    r12, r12, r9
    bne     .Lplace_turned
    sub     sp, sp, #TINPAN_MATRIX_BYTES
    .irp cell, r8, r7, r6, r5, r4, r3, r2, r1, r0
    ldrsh   \cell, [lr, #-2]!
    .endr
    push    {{r0-r8}}
    mov     r10, #0
    b       .Lplace_locate

.Lplace_large:                              @ the shift is to the right
    rsb     r10, r2, #0
    .irp part, r3, r4, r5
    mov     \part, \part, asr r10
    .endr
    mov     r6, r7, asr r10
    mov     r10, r8, asr r10
    b       .Lplace_origin

.Lplace_further_lamps:
    tst     r6, #1 << 24
    moveq   lr, #6                          @ from the first light to the last
    movne   lr, #12
    str     r6, [sp, #-4]!
1:  ldrsh   r12, [r1, lr]!
    mul     r6, r12, r2
    ldrsh   r12, [r1, #2]
    mla     r6, r12, r3, r6
    ldrsh   r12, [r1, #4]
    mla     r6, r12, r4, r6
    sub     r1, r1, lr
    mov     r6, r6, asr #14
    mul     r12, r6, r5
    mov     r12, r12, asr #14
    sub     r6, r0, #2
    strh    r12, [r6, lr]
    subs    lr, lr, #6
    bne     1b
    ldr     r6, [sp], #4
    b       .Lplace_lit

.Lplace_scaled:                             @ brings the largest cell to between 1/2 and 1
    ldrb    r3, [sp, #TINPAN_SHAPE - TINPAN_MATRIX_BYTES]
    orr     r12, r12, #1
    mov     r7, #0
    mov     r11, #0
1:  cmp     r12, #0x10000
    movhs   r12, r12, lsr #1
    addhs   r7, r7, #1
    bhs     1b
2:  cmp     r12, #0x8000
    movlo   r12, r12, lsl #1
    addlo   r11, r11, #1
    blo     2b
    add     r3, r3, r7
    sub     r3, r3, r11
    strb    r3, [sp, #TINPAN_SHAPE - TINPAN_MATRIX_BYTES]
    .irp cell, r0, r1, r2, r4, r5, r6, r8, r9, r10
    mov     \cell, \cell, lsl r11
    mov     \cell, \cell, asr r7
    .endr
    b       .Lplace_narrow

.Lplace_short:
    cmp     r5, #0
    beq     .Lplace_long
1:  mov     r5, r5, lsl #2
    mov     r2, r2, lsl #1
    mov     r3, r3, lsl #1
    mov     r4, r4, lsl #1
    cmp     r5, #1 << 26
    blo     1b
    stmdb   r10, {{r2-r4}}
    b       .Lplace_long
.Lplace_roots:
    .word   {ROOT_RECIPROCALS}
.size tinpan_gba_place, . - tinpan_gba_place

@ tinpan_gba_place(r0 placement, r1 view, r2 model, r3 reach << 16 | the exponent's byte) -> bool
@ Placement::place. Follows the C convention. About 480 cycles for a model that only moves, and 900
@ for one that turns, under one light.

@ The stack frame: nine words of the rows, nine of the model's columns, then what was pushed.
.equ TINPAN_COLUMNS, 36
.equ TINPAN_IS_TURNED, 72
.equ TINPAN_PLACEMENT, 76
.equ TINPAN_VIEW, 80
.equ TINPAN_SHAPE, 88
.equ TINPAN_SAVED, 92

@ \value = \value times 2 to the power \by, saturated. Changes r12 and lr.
.macro tinpan_shifted value, by
    rsbs    r12, \by, #0
    movpl   \value, \value, asr r12
    bpl     1f
    mov     lr, \value, lsl \by
    cmp     \value, lr, asr \by
    mvnne   lr, #0x80000000
    eorne   lr, lr, \value, asr #31
    mov     \value, lr
1:
.endm

.macro tinpan_push_product x, y, z
    mov     r12, #0x2000
    mla     r12, r3, \x, r12
    mla     r12, r7, \y, r12
    mla     r12, r11, \z, r12
    mov     r12, r12, asr #14
    str     r12, [sp, #-4]!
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
    eor     r12, r0, #0x10000
    eor     r3, r5, #0x10000
    eor     r7, r10, #0x10000
    .irp cell, r3, r7, r1, r2, r4, r6, r8
    orr     r12, r12, \cell
    .endr
    orrs    r12, r12, r9
    str     r12, [sp, #-4]!
    beq     .Lplace_unturned
    mov     r12, #1
    .irp cell, r0, r1, r2, r4, r5, r6, r8, r9, r10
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
    tinpan_push_product r2, r6, r10
    tinpan_push_product r1, r5, r9
    tinpan_push_product r0, r4, r8
    .endr

.Lplace_locate:
    add     r0, sp, #TINPAN_PLACEMENT
    ldmia   r0, {{r0-r3}}
    ldr     r4, [r2, #12]
    ldr     r5, [r2, #28]
    ldr     r6, [r2, #44]
    ldmia   r1, {{r7-r9}}                   @ the anchor
    mov     r4, r4, asr #1
    mov     r5, r5, asr #1
    mov     r6, r6, asr #1
    ldr     r12, [r1, #{VIEW_RESIDUE_BITS}]
    subs    r4, r4, r7, asr #1
    rsbmi   r7, r4, #0
    movpl   r7, r4
    subs    r5, r5, r8, asr #1
    rsbmi   r8, r5, #0
    movpl   r8, r5
    subs    r6, r6, r9, asr #1
    rsbmi   r9, r6, #0
    movpl   r9, r6
    orr     r7, r7, r8
    orr     r7, r7, r9
    orr     r7, r7, r12, lsr #1
    mov     r3, r3, lsl #24
    mov     r3, r3, asr #24                 @ the exponent
    subs    r8, r3, #1                      @ the unit, less 1
    movmi   r8, #0
    cmp     r8, #30
    movgt   r8, #30
    mov     r7, r7, lsr r8
    movs    r7, r7, lsr #14
    beq     2f
1:  add     r8, r8, #1
    movs    r7, r7, lsr #1
    bne     1b
2:  add     r7, r8, #1
    sub     r7, r7, r3                      @ the bits that the rows lose
    cmp     r7, #14
    bhi     .Lplace_hidden
    mov     r4, r4, asr r8
    mov     r5, r5, asr r8
    mov     r6, r6, asr r8
    rsb     r8, r8, #13                     @ the shift
    str     r8, [r0, #{SHIFT}]

    @ Each turn writes a row and its origin, and leaves its spread in the row's place on the stack.
    mov     r2, sp
    add     r3, r0, #{ROWS}
    add     r9, r1, #{VIEW_ROWS}
    add     r1, r1, #{VIEW_RESIDUE}
1:  ldr     r10, [r1], #4
    rsbs    r12, r8, #0
    movpl   r10, r10, asr r12
    movmi   r10, r10, lsl r8
    .irp part, r4, r5, r6
    ldrsh   r12, [r9], #2
    mla     r10, r12, \part, r10
    .endr
    str     r10, [r0], #4
    ldmia   r2, {{r10-r12}}
    mov     lr, #1
    mov     lr, lr, lsl r7
    .irp cell, r10, r11, r12
    add     \cell, \cell, lr, lsr #1
    movs    \cell, \cell, asr r7
    strh    \cell, [r3], #2
    rsbmi   \cell, \cell, #0
    .endr
    add     r10, r10, r11
    add     r10, r10, r12
    mov     r10, r10, lsr #2
    add     r10, r10, #1
    ldrsh   r12, [sp, #TINPAN_SHAPE + 2]
    mul     r10, r12, r10
    str     r10, [r2], #12
    sub     r12, r2, sp
    cmp     r12, #36
    bne     1b

    ldmdb   r0!, {{r4-r6}}                  @ the origin
    ldr     r1, [sp, #TINPAN_VIEW]
    ldr     r2, [r1, #{VIEW_NEAR}]
    ldr     r3, [r1, #{VIEW_FAR}]
    tinpan_shifted r2, r8
    tinpan_shifted r3, r8
    cmp     r2, #{LEAST_W}
    movlt   r2, #{LEAST_W}
    str     r2, [r0, #{NEAR}]
    ldr     r7, [sp, #24]
    mov     r6, r6, asr #1
    sub     r9, r6, r7, lsl #1
    add     r6, r6, r7, lsl #1
    cmp     r9, r3, asr #1
    bgt     .Lplace_hidden
    cmp     r6, r2, asr #1
    blt     .Lplace_hidden
    mov     r6, r6, asr #16
    add     r6, r6, #1
    .set tinpan_axis, 0
    .irp part, r4, r5
    ldrsh   r2, [r1, #{VIEW_HALF} + 2 * tinpan_axis]
    strh    r2, [r0, #{HALF} + 2 * tinpan_axis]
    mul     r3, r6, r2
    ldr     r7, [sp, #12 * tinpan_axis]
    cmp     \part, #0
    rsbmi   \part, \part, #0
    mov     \part, \part, asr #1
    sub     \part, \part, r7, lsl #1
    cmp     r3, \part, asr #4
    blt     .Lplace_hidden
    .set tinpan_axis, 1
    .endr

    ldr     r2, [r1, #{VIEW_EXPONENT}]
    sub     r2, r2, r8
    add     r2, r2, #4
    mov     r2, r2, lsl #11
    str     r2, [r0, #{DEPTH_BIAS}]
    ldrsb   r3, [sp, #TINPAN_SHAPE]
    cmp     r3, #{SCENERY_EXPONENT}
    movge   r3, #{WALL}
    movlt   r3, #0
    strb    r3, [r0, #{STYLE}]
    ldrb    r11, [r1, #{VIEW_IS_MIRRORED}]
    add     r1, r1, #{VIEW_LAMPS}
    add     r0, r0, #{LAMPS}
    ldmia   r1, {{r2-r6}}
    stmia   r0, {{r2-r6}}
    ldr     r2, [sp, #TINPAN_IS_TURNED]
    cmp     r2, #0
    beq     .Lplace_seen

    mov     r6, r6, lsr #24
    and     r6, r6, #3
    add     r6, r6, r6, lsl #1
    mov     r6, r6, lsl #1                  @ the bytes of the lights that shine
    add     r10, sp, #TINPAN_COLUMNS
    ldr     r9, .Lplace_roots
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
    ldrh    r5, [r9, r5]
    subs    r7, r6, #6
    bmi     2f
1:  add     lr, r1, r7
    ldrsh   r12, [lr]
    mul     r8, r12, r2
    ldrsh   r12, [lr, #2]
    mla     r8, r12, r3, r8
    ldrsh   r12, [lr, #4]
    mla     r8, r12, r4, r8
    mov     r8, r8, asr #14
    mul     r12, r8, r5
    mov     r12, r12, asr #14
    strh    r12, [r0, r7]
    subs    r7, r7, #6
    bpl     1b
2:  add     r0, r0, #2
    sub     r12, r10, sp
    cmp     r12, #TINPAN_COLUMNS + 36
    bne     .Lplace_column
    sub     r0, r0, #6

    ldmdb   r10, {{r1-r9}}
    tinpan_minor r10, r5, r9, r6, r8
    mul     lr, r1, r10
    tinpan_minor r10, r6, r7, r4, r9
    mla     lr, r2, r10, lr
    tinpan_minor r10, r4, r8, r5, r7
    mla     lr, r3, r10, lr
    cmn     lr, #0x10000
    eorlt   r11, r11, #1
.Lplace_seen:
    strb    r11, [r0, #{IS_MIRRORED} - {LAMPS}]
    mov     r0, #1
1:  add     sp, sp, #TINPAN_SAVED
    pop     {{r4-r11, lr}}
    bx      lr
.Lplace_hidden:
    mov     r0, #0
    b       1b

.Lplace_unturned:
    sub     sp, sp, #36
    .irp cell, r8, r7, r6, r5, r4, r3, r2, r1, r0
    ldrsh   \cell, [lr, #-2]!
    .endr
    push    {{r0-r8}}
    b       .Lplace_locate

.Lplace_scaled:                             @ brings the largest cell to between 1/2 and 1
    ldrb    r3, [sp, #TINPAN_SHAPE - TINPAN_IS_TURNED]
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
    strb    r3, [sp, #TINPAN_SHAPE - TINPAN_IS_TURNED]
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

@ tinpan_gba_fit(r0 face, r1 uvs, r2 a fitting's three bytes, r3 out) -> r0 whether it wrote a slope:
@ Fitting::slope. It follows the C convention. With uvs in ROM it takes about 310 cycles, or 90 for
@ a face that is too deep.
.equ TINPAN_IS_MIRRORED, 1 << 16
.equ TINPAN_IS_TRIANGLE, 1 << 24

@ Fails if the slope misses the \twist of its values, for the corners' twist in r5 and r2.
.macro tinpan_check_twist twist, across, down
    mov     \twist, \twist, lsl r3
    rsb     \twist, \twist, #0
    mov     lr, \across, asr #4
    mla     \twist, lr, r5, \twist
    mov     lr, \down, asr #4
    mlas    \twist, lr, r2, \twist
    rsbmi   \twist, \twist, #0
    sub     \twist, \twist, #1 << {FRACTION}
    movs    lr, \across
    rsbmi   lr, lr, #0
    cmp     \down, #0
    addpl   lr, lr, \down
    submi   lr, lr, \down
    cmp     lr, \twist, asr #2
    blt     .Lfit_fail
.endm

@ The \sum of the corners' values becomes the value r2 and r5 64ths of a pixel before their middle.
.macro tinpan_origin sum, across, down
    mul     lr, \across, r2
    mla     lr, \down, r5, lr
    mov     \sum, \sum, lsl r3
    mov     \sum, \sum, asr #2
    sub     \sum, \sum, lr, asr #6
.endm

.section .iwram.tinpan_gba_fit, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_fit
.type tinpan_gba_fit, %function
tinpan_gba_fit:
    push    {{r3-r11, lr}}
    ldmia   r0, {{r4-r7}}
    ldmia   r1, {{r8-r11}}
    tst     r2, #TINPAN_IS_MIRRORED
    movne   r1, r9
    movne   r9, r11
    movne   r11, r1
    cmp     r5, r6
    moveq   r9, r10
    orreq   r2, r2, #TINPAN_IS_TRIANGLE
    cmp     r7, r6
    moveq   r11, r10
    orreq   r2, r2, #TINPAN_IS_TRIANGLE

    mov     r1, r4, asr #16                 @ the diagonals, the twist and the middle: first y
    mov     r3, r5, asr #16
    rsb     r12, r1, r6, asr #16            @ the first diagonal's
    sub     lr, r3, r7, asr #16             @ minus the second's
    add     r1, r12, r1, lsl #1
    rsb     r3, lr, r3, lsl #1
    sub     r1, r1, r3
    add     r3, r1, r3, lsl #1
    sub     r3, r3, #32
    .irp corner, r4, r5, r6, r7             @ and then x
    mov     \corner, \corner, lsl #16
    .endr
    mov     r4, r4, asr #16
    mov     r5, r5, asr #16
    sub     r6, r4, r6, asr #16             @ minus the first's
    rsb     r7, r5, r7, asr #16             @ the second's
    rsb     r4, r6, r4, lsl #1
    add     r5, r7, r5, lsl #1
    sub     r4, r4, r5
    add     r5, r4, r5, lsl #1
    sub     r5, r5, #32
    push    {{r1-r5}}

    movs    r1, r6
    rsbmi   r1, r1, #0
    .irp part, r7, r12, lr
    cmp     r1, \part
    movlt   r1, \part
    cmn     r1, \part
    rsblt   r1, \part, #0
    .endr
    ldrh    r3, [r0, #TINPAN_FACE_DEPTH]
    ldrh    r0, [r0, #TINPAN_FACE_NEXT]
    subs    r0, r3, r0
    rsbmi   r0, r0, #0
    mov     r0, r0, lsr #1
    mul     r3, r1, r0
    cmp     r3, #{SHALLOW} / 4
    bgt     .Lfit_deep

    mul     r0, r12, r7
    mul     r1, r6, lr
    subs    r0, r0, r1                      @ the area
    movle   r0, #1
    and     r5, r2, #255
    rsb     r5, r5, #19 + 7
    .irp bits, 16, 8, 4, 2, 1
    cmp     r0, #1 << (32 - \bits)
    movlo   r0, r0, lsl #\bits
    sublo   r5, r5, #\bits
    .endr
    ldr     r4, .Lfit_table
    mov     r0, r0, lsr #19
    add     r0, r0, r0
    ldrh    r4, [r4, r0]
    mov     r4, r4, lsl #16

    mov     r2, r10, asr #16                @ v's steps across and down, in r0 and r1
    sub     r2, r2, r8, asr #16
    mov     r3, r11, asr #16
    sub     r3, r3, r9, asr #16
    mul     r0, r3, r12
    mla     r0, r2, lr, r0
    mul     r1, r2, r7
    mla     r1, r3, r6, r1
    sub     r2, r10, r8                     @ u's, in r12 and r7
    sub     r3, r11, r9
    .irp rise, r2, r3
    mov     \rise, \rise, lsl #16
    mov     \rise, \rise, asr #16
    .endr
    mul     r12, r3, r12
    mla     r12, r2, lr, r12
    mul     r7, r2, r7
    mla     r7, r3, r6, r7
    .irp step, r0, r1, r12, r7
    smull   r2, \step, r4, \step
    .endr
    cmp     r5, #0
    ble     .Lfit_tiny
    .irp step, r0, r1, r12, r7
    movs    \step, \step, asr r5
    adc     \step, \step, #0
    .endr
.Lfit_scaled:
    pop     {{r2-r6}}                       @ y's twist, the fitting, y's middle, x's twist and middle
    mov     lr, r8, asr #16
    add     lr, lr, r10, asr #16
    add     r8, r8, r10
    mov     r10, r9, asr #16
    add     r10, r10, r11, asr #16
    add     r9, r9, r11
    add     r11, lr, r10                    @ v's sum and twist
    sub     r10, lr, r10
    mov     lr, r8, lsl #16
    mov     lr, lr, asr #16
    mov     r9, r9, lsl #16
    sub     r8, lr, r9, asr #16             @ u's twist and sum
    add     r9, lr, r9, asr #16
    tst     r3, #TINPAN_IS_TRIANGLE
    bne     1f
    tinpan_check_twist r8, r12, r7
    tinpan_check_twist r10, r0, r1
1:  and     r2, r6, #63
    and     r5, r4, #63
    tinpan_origin r9, r12, r7
    tinpan_origin r11, r0, r1
    mov     r3, r3, lsr #8
    add     r9, r9, r11, lsl r3
    add     r10, r12, r0, lsl r3
    add     r11, r7, r1, lsl r3
    mov     r6, r6, asr #6
    mov     r4, r4, asr #6
    mul     lr, r10, r6
    mla     lr, r11, r4, lr
    sub     r9, r9, lr
    ldr     r3, [sp]
    stmia   r3, {{r9-r11}}
    mov     r0, #1
    pop     {{r3-r11, lr}}
    bx      lr

.Lfit_tiny:
    rsb     r5, r5, #0
    .irp step, r0, r1, r12, r7
    mov     \step, \step, lsl r5
    .endr
    b       .Lfit_scaled
.Lfit_deep:
    add     sp, sp, #20
.Lfit_fail:
    mov     r0, #0
    pop     {{r3-r11, lr}}
    bx      lr
.Lfit_table:
    .word   {DISTANCE_RECIPROCALS} - 2 * 4096   @ the leading bit is still in the index
.size tinpan_gba_fit, . - tinpan_gba_fit

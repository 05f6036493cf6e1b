@ tinpan_gba_project_part(r0 assembly, r1 offsets, r2 count from 1 to 64): Placement::project, for a
@ screen of 240x160. Follows the C convention. With offsets in ROM, a vertex on the screen takes
@ about 125 cycles.
@
@ r7-r11 keep five of the factors. The other constants come from the stack.
.equ TINPAN_HALF_WIDTH, 240 * 8
.equ TINPAN_HALF_HEIGHT, 160 * 8
.equ TINPAN_LAST_FACTOR, 24
.equ TINPAN_DIVISION, 28                    @ the near plane, the state, the table and the end
.equ TINPAN_STATE, 32                       @ a depth in the high half, and the shift less 1

@ Adds the flag of the side that \part is surely past, for r5 steps ahead, to r3.
.macro tinpan_past_side part, half, below, above
    mov     r2, #\half
    mul     r6, r5, r2
    movs    r2, \part
    rsbmi   r2, r2, #0
    cmp     r6, r2, asr #5
    bge     1f
    cmp     \part, #0
    orrlt   r12, r12, #\below << 8
    orrge   r12, r12, #\above << 8
1:
.endm

.section .iwram.tinpan_gba_project_part, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_project_part
.type tinpan_gba_project_part, %function
tinpan_gba_project_part:
    push    {{r4-r11, lr}}
    ldr     r4, [r0, #{NEAR}]
    ldr     r5, [r0, #{DEPTH_BIAS}]
    mov     r5, r5, lsl #16
    add     r5, r5, #(15 + 1) << 27
    orr     r5, r5, #15 - 1
    ldr     r6, .Lpart_table
    add     r7, r1, r2, lsl #3
    ldrsh   r3, [r0, #{ROWS} + 16]
    push    {{r3-r7}}
    ldmia   r0, {{r3-r5}}
    ldrsh   r6, [r0, #{ROWS}]
    ldrsh   r7, [r0, #{ROWS} + 6]
    ldrsh   r8, [r0, #{ROWS} + 12]
    push    {{r3-r8}}
    ldrsh   r7, [r0, #{ROWS} + 2]
    ldrsh   r8, [r0, #{ROWS} + 8]
    ldrsh   r9, [r0, #{ROWS} + 14]
    ldrsh   r10, [r0, #{ROWS} + 4]
    ldrsh   r11, [r0, #{ROWS} + 10]
    add     r0, r0, #{POINTS}
.Lpart_vertex:
    ldmia   sp, {{r3-r6, r12, lr}}          @ 8   the origin, and the factors of x
    ldrsh   r2, [r1], #2                    @ 18 an axis
    mla     r3, r6, r2, r3
    mla     r4, r12, r2, r4
    mla     r5, lr, r2, r5
    ldrsh   r2, [r1], #2
    mla     r3, r7, r2, r3
    mla     r4, r8, r2, r4
    mla     r5, r9, r2, r5
    ldrsh   r2, [r1], #4
    ldr     r6, [sp, #TINPAN_LAST_FACTOR]   @ 3
    mla     r3, r10, r2, r3
    mla     r4, r11, r2, r4
    mla     r5, r6, r2, r5
    add     r2, sp, #TINPAN_DIVISION        @ 6
    ldmia   r2, {{r2, r6, r12}}
    cmp     r5, r2                          @ 2
    blt     .Lpart_near
.Lpart_divide:
    mov     r2, r5, lsr r6                  @ 5   the leading 14 bits
    sub     r2, r2, #0x2000
    cmp     r2, #0x2000
    bhs     .Lpart_shift
    bic     lr, r2, #1                      @ 9
    ldrh    r12, [r12, lr]
    mov     r2, r2, lsr #2
    add     r2, r6, r2, lsl #16
    mov     lr, r3, asr r6                  @ 9
    mov     r6, r4, asr r6
    add     lr, lr, #0x8000
    add     r6, r6, #0x8000
    cmp     lr, #0x10000
    cmplo   r6, #0x10000
    bhs     .Lpart_far_off
    sub     lr, lr, #0x8000                 @ 12
    sub     r6, r6, #0x8000
    mul     r3, r12, lr
    mul     r4, r12, r6
    mov     r3, r3, asr #16
    mov     r4, r4, asr #16
    add     r3, r3, #TINPAN_HALF_WIDTH
    add     r4, r4, #TINPAN_HALF_HEIGHT
    bic     r5, r2, #0xFF                   @ 4
    cmp     r3, #2 * TINPAN_HALF_WIDTH
    cmplo   r4, #2 * TINPAN_HALF_HEIGHT
    bhs     .Lpart_off
.Lpart_store:
    orr     r3, r3, r4, lsl #16             @ 11
    stmia   r0!, {{r3, r5}}
    ldr     r2, [sp, #TINPAN_DIVISION + 12]
    cmp     r1, r2
    bne     .Lpart_vertex
    add     sp, sp, #TINPAN_DIVISION + 16
    pop     {{r4-r11, lr}}
    bx      lr

.Lpart_shift:                               @ r2 is negative if the shift is too large
    cmp     r2, #0
    sublt   r6, r6, #1 << 27
    sublt   r6, r6, #1
    addge   r6, r6, #1 << 27
    addge   r6, r6, #1
    str     r6, [sp, #TINPAN_STATE]
    b       .Lpart_divide

.Lpart_off:
    cmp     r3, #2 * TINPAN_HALF_WIDTH
    orrge   r5, r5, #{RIGHT} << 8
    cmp     r4, #2 * TINPAN_HALF_HEIGHT
    orrge   r5, r5, #{BELOW} << 8
    cmp     r4, #0
    orrlt   r5, r5, #{ABOVE} << 8
    movs    r3, r3, lsl #16
    orrmi   r5, r5, #{LEFT} << 8
    mov     r3, r3, lsr #16
    b       .Lpart_store

.Lpart_near:
    mov     r12, #({NEAR_FLAG} | {CLIP}) << 8
    bics    r5, r5, r5, asr #31
    b       1f
.Lpart_far_off:
    mov     r12, #{CLIP} << 8
1:  mov     r5, r5, lsr #17
    add     r5, r5, #1
    tinpan_past_side r3, TINPAN_HALF_WIDTH, {LEFT}, {RIGHT}
    tinpan_past_side r4, TINPAN_HALF_HEIGHT, {ABOVE}, {BELOW}
    mov     r3, #0
    mov     r4, #0
    mov     r5, r12
    b       .Lpart_store
.Lpart_table:
    .word   {DISTANCE_RECIPROCALS}
.size tinpan_gba_project_part, . - tinpan_gba_project_part

@ The light on the normal in r2's low three bytes, as r2, from the ambient in r12 and the first
@ light in \x, \y and \z. It calls \further if \count is above 1. Changes r3 and \spare.
.macro tinpan_brightness x, y, z, spare, count, further
    mov     \spare, r2, lsl #24
    mov     \spare, \spare, asr #24
    mul     r3, \x, \spare
    mov     \spare, r2, lsl #16
    mov     \spare, \spare, asr #24
    mla     r3, \y, \spare, r3
    mov     \spare, r2, lsl #8
    mov     \spare, \spare, asr #24
    mla     r3, \z, \spare, r3
    bic     r3, r3, r3, asr #31
    cmp     \count, #1
    blhi    \further
    add     r2, r12, r3, lsr #13
    cmp     r2, #255
    movhi   r2, #255
.endm

@ tinpan_gba_light_part(r0 assembly, r1 normals, r2 count from 1 to 64): Placement::light.
@ Follows the C convention. With normals in ROM, a vertex takes 34 cycles under one light.
.section .iwram.tinpan_gba_light_part, "ax", %progbits
.balign 4
.global tinpan_gba_light_part
.type tinpan_gba_light_part, %function
tinpan_gba_light_part:
    push    {{r4-r10, lr}}
    add     r9, r1, r2, lsl #2
    add     r10, r0, #{POINTS} + 4
    ldrsh   r4, [r0, #{LAMPS}]
    ldrsh   r5, [r0, #{LAMPS} + 2]
    ldrsh   r6, [r0, #{LAMPS} + 4]
    ldrb    r12, [r0, #{AMBIENT}]
    ldrb    r8, [r0, #{LAMP_COUNT}]
1:  ldr     r2, [r1], #4
    tinpan_brightness r4, r5, r6, r7, r8, .Lfurther_lamps
    strb    r2, [r10], #8
    cmp     r1, r9
    bne     1b
    pop     {{r4-r10, lr}}
    bx      lr

@ Adds to r3 the further lights of the assembly at r0, on the normal in r2. About 70 cycles for two.
.Lfurther_lamps:
    push    {{r0, r4-r8}}
    mov     r4, r2, lsl #24
    mov     r4, r4, asr #24
    mov     r5, r2, lsl #16
    mov     r5, r5, asr #24
    mov     r6, r2, lsl #8
    mov     r6, r6, asr #24
    ldrb    r7, [r0, #{LAMP_COUNT}]
    cmp     r7, #2
    movhi   r7, #2
    movls   r7, #1
1:  ldrsh   r2, [r0, #{LAMPS} + 6]
    mul     r8, r2, r4
    ldrsh   r2, [r0, #{LAMPS} + 8]
    mla     r8, r2, r5, r8
    ldrsh   r2, [r0, #{LAMPS} + 10]
    mlas    r8, r2, r6, r8
    addpl   r3, r3, r8
    add     r0, r0, #6
    subs    r7, r7, #1
    bne     1b
    pop     {{r0, r4-r8}}
    bx      lr
.size tinpan_gba_light_part, . - tinpan_gba_light_part

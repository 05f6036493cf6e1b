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

@ tinpan_gba_divide(r0 placement, r1 x, y and w, r2 out): Placement::divide_clipped, for a screen of
@ 240x160, by way of the routine above. Follows the C convention. About 130 cycles.
.global tinpan_gba_divide
.type tinpan_gba_divide, %function
tinpan_gba_divide:
    push    {{r4-r11, lr}}
    ldr     r6, [r0, #{DEPTH_BIAS}]
    mov     r6, r6, lsl #16
    add     r6, r6, #(13 + 1) << 27
    orr     r6, r6, #13 - 1
    ldr     r12, .Lpart_table
    push    {{r1}}
    sub     sp, sp, #TINPAN_DIVISION + 12
    mov     r0, r2
    ldmia   r1, {{r3-r5}}
    cmp     r5, #{LEAST_W}
    movlt   r5, #{LEAST_W}
    b       .Lpart_divide
.size tinpan_gba_divide, . - tinpan_gba_divide

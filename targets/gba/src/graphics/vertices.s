@ tinpan_gba_project_part(r0 assembly, r1 offsets, r2 count from 1 to 64): Placement::project, for a
@ screen of 240x160. Follows the C convention. With offsets in ROM, a vertex on the screen takes
@ about 113 cycles.
@
@ r7-r10 keep four of the factors. The other constants come from the stack. An offset's first word
@ is multiplied whole, once x has been made positive: the origin and the factors of y allow for it.
.equ TINPAN_HALF_WIDTH, 240 * 8
.equ TINPAN_HALF_HEIGHT, 160 * 8
.equ TINPAN_DIVISION, 32                    @ the near plane, the state, a factor and the table
.equ TINPAN_STATE, 36                       @ a depth in the high half, and the shift less 1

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

.macro tinpan_part_row row, origin, x, y
    ldrsh   \x, [r0, #{ROWS} + 6 * \row]
    ldrsh   \y, [r0, #{ROWS} + 6 * \row + 2]
    sub     \origin, \origin, \x, lsl #15
    sub     \y, \y, \x, lsl #16
.endm

.section .iwram.tinpan_gba_project_part, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_project_part
.type tinpan_gba_project_part, %function
tinpan_gba_project_part:
    push    {{r4-r11, lr}}
    ldmia   r0, {{r3-r8}}                   @ from the origin to the depth bias
    mov     r8, r8, lsl #16
    add     r8, r8, #((15 + 1) << 27) + 15 - 1
    ldrsh   r9, [r0, #{ROWS} + 16]
    ldr     r10, .Lpart_table
    push    {{r6, r8-r10}}
    add     r2, r1, r2, lsl #3
    tinpan_part_row 0, r3, r6, lr
    tinpan_part_row 1, r4, r11, r7
    tinpan_part_row 2, r5, r12, r8
    ldrsh   r9, [r0, #{ROWS} + 4]
    ldrsh   r10, [r0, #{ROWS} + 10]
    push    {{r2-r6, r11, r12, lr}}
    add     r0, r0, #{POINTS}
.Lpart_vertex:
    ldr     r2, [r1], #4                    @ 21
    eor     r2, r2, #0x8000
    mla     r3, r2, r6, r3
    mla     r4, r2, r11, r4
    mla     r5, r2, r12, r5
    mov     r2, r2, asr #16                 @ 13
    mla     r3, lr, r2, r3
    mla     r4, r7, r2, r4
    mla     r5, r8, r2, r5
    add     r2, sp, #TINPAN_DIVISION        @ 7
    ldmia   r2, {{r6, r11, r12, lr}}
    ldrsh   r2, [r1], #4                    @ 18
    mla     r3, r9, r2, r3
    mla     r4, r10, r2, r4
    mla     r5, r12, r2, r5
    cmp     r5, r6                          @ 2
    blt     .Lpart_near
.Lpart_divide:
    mov     r2, r5, lsr r11                 @ 5   the leading 14 bits
    sub     r2, r2, #0x2000
    cmp     r2, #0x2000
    bhs     .Lpart_shift
    bic     r6, r2, #1                      @ 10
    ldrh    lr, [lr, r6]
    mov     lr, lr, lsl #16
    mov     r2, r2, lsr #2
    add     r2, r11, r2, lsl #16
    mov     r6, r3, asr r11                 @ 14  long products, so that none wraps onto the screen
    mov     r11, r4, asr r11
    smull   r12, r6, lr, r6
    smull   r12, r11, lr, r11
    add     r6, r6, #TINPAN_HALF_WIDTH
    add     r11, r11, #TINPAN_HALF_HEIGHT
    bic     r12, r2, #0xFF                  @ 4
    cmp     r6, #2 * TINPAN_HALF_WIDTH
    cmplo   r11, #2 * TINPAN_HALF_HEIGHT
    bhs     .Lpart_off
.Lpart_store:
    orr     r6, r6, r11, lsl #16            @ 4
    stmia   r0!, {{r6, r12}}
    ldmia   sp, {{r2-r6, r11, r12, lr}}     @ 14  the end, the origin and four factors
    cmp     r1, r2
    bne     .Lpart_vertex
    add     sp, sp, #TINPAN_DIVISION + 16
    pop     {{r4-r11, lr}}
    bx      lr

.Lpart_shift:                               @ r2 is negative if the shift is too large
    cmp     r2, #0
    sublt   r11, r11, #1 << 27
    sublt   r11, r11, #1
    addge   r11, r11, #1 << 27
    addge   r11, r11, #1
    str     r11, [sp, #TINPAN_STATE]
    b       .Lpart_divide

.Lpart_off:
    mov     lr, #0x8000
    add     lr, lr, r3, asr r2
    cmp     lr, #0x10000
    movlo   lr, #0x8000
    addlo   lr, lr, r4, asr r2
    cmplo   lr, #0x10000
    bhs     .Lpart_far_off
    cmp     r6, #2 * TINPAN_HALF_WIDTH
    orrge   r12, r12, #{RIGHT} << 8
    cmp     r11, #2 * TINPAN_HALF_HEIGHT
    orrge   r12, r12, #{BELOW} << 8
    cmp     r11, #0
    orrlt   r12, r12, #{ABOVE} << 8
    movs    r6, r6, lsl #16
    orrmi   r12, r12, #{LEFT} << 8
    mov     r6, r6, lsr #16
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
    mov     r6, #0
    mov     r11, #0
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
    ldr     r11, [r0, #{DEPTH_BIAS}]
    mov     r11, r11, lsl #16
    add     r11, r11, #(13 + 1) << 27
    orr     r11, r11, #13 - 1
    ldr     lr, .Lpart_table
    str     r1, [sp, #-TINPAN_DIVISION - 16]!
    mov     r0, r2
    ldmia   r1, {{r3-r5}}
    cmp     r5, #{LEAST_W}
    movlt   r5, #{LEAST_W}
    b       .Lpart_divide
.size tinpan_gba_divide, . - tinpan_gba_divide

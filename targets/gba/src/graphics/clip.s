@ The general way of a polygon. All follow the C convention. An outline is a count and then ten
@ corners of four words: x, y, w and brightness.
.equ TINPAN_MOST_CORNERS, 10

@ tinpan_gba_transform(r0 placement, r1 offset, r2 out): Placement::transform, in 115 cycles.
.section .iwram.tinpan_gba_clip, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_transform
.type tinpan_gba_transform, %function
tinpan_gba_transform:
    push    {{r4-r6}}
    ldrsh   r4, [r1]
    ldrsh   r5, [r1, #2]
    ldrsh   r6, [r1, #4]
    add     r1, r0, #{ROWS}
    .rept 3
    ldr     r3, [r0], #4
    .irp part, r4, r5, r6
    ldrsh   r12, [r1], #2
    mla     r3, r12, \part, r3
    .endr
    str     r3, [r2], #4
    .endr
    pop     {{r4-r6}}
    bx      lr
.size tinpan_gba_transform, . - tinpan_gba_transform

@ \out = the distance of the corner at \corner from the plane in r4-r7. It sets the flags.
.macro tinpan_distance out, corner
    ldr     \out, [\corner, #8]
    ldr     r12, [\corner, r4]
    sub     \out, \out, \out, asr #3
    eor     r12, r5, r12, asr #1
    rsb     \out, r12, \out, asr r6
    subs    \out, \out, r7
.endm

@ tinpan_gba_clip(r0 outline, r1 plane, r2 inside) -> bool: Outline::clip.
@ About 110 cycles if it has nothing to do. Otherwise 40 more a corner, and 150 for a new one.
.global tinpan_gba_clip
.type tinpan_gba_clip, %function
tinpan_gba_clip:
    push    {{r2, r4-r11, lr}}
    ldmia   r1, {{r4-r7}}
    mov     r4, r4, lsl #2
    ldr     r1, [r0], #4
    movs    r1, r1, lsl #4
    add     r1, r0, r1                      @ the end of the corners
    mov     r3, r0
    beq     2f
1:  tinpan_distance r8, r3
    bmi     .Lclip_crossed
    add     r3, r3, #16
    cmp     r3, r1
    bne     1b
2:  mov     r0, #0
    pop     {{r2, r4-r11, lr}}
    bx      lr

.Lclip_crossed:                             @ r3 is the corner before r0, and r8 its distance
    add     r2, r2, #4
    add     r3, r2, #16 * TINPAN_MOST_CORNERS
    push    {{r1, r3}}
    sub     r3, r1, #16
    tinpan_distance r8, r3
.Lclip_corner:
    tinpan_distance r9, r0
    ldr     r1, [sp, #4]
    cmp     r2, r1
    beq     .Lclip_done
    teq     r8, r9
    bpl     .Lclip_keep
    cmp     r9, #0                          @ from the corner inside, r10, to that outside, r3
    movlt   r10, r3
    movlt   r3, r0
    movge   r10, r0
    sublt   r11, r8, r9
    subge   r11, r9, r8
    movge   r8, r9
    mov     r8, r8, lsr #1
    mov     r11, r11, lsr #1
    add     r11, r11, #1
    mov     lr, #1 << 17
1:  .rept 5
    rsbs    r12, r11, r8, lsl #1
    movhs   r8, r12
    movlo   r8, r8, lsl #1
    adcs    lr, lr, lr
    .endr
    bcc     1b
    mov     lr, lr, lsl #16
    .rept 4
    ldr     r8, [r10], #4
    ldr     r12, [r3], #4
    sub     r12, r12, r8
    smull   r11, r12, lr, r12
    add     r8, r8, r12, lsl #1
    str     r8, [r2], #4
    .endr
.Lclip_keep:
    movs    r8, r9
    bmi     1f
    cmp     r2, r1
    ldmiane r0, {{r9-r12}}
    stmiane r2!, {{r9-r12}}
1:  mov     r3, r0
    add     r0, r0, #16
    ldr     r1, [sp]
    cmp     r0, r1
    bne     .Lclip_corner
.Lclip_done:
    add     sp, sp, #8
    pop     {{r1, r4-r11, lr}}
    sub     r2, r2, r1
    mov     r2, r2, lsr #4
    str     r2, [r1]
    mov     r0, #1
    bx      lr
.size tinpan_gba_clip, . - tinpan_gba_clip

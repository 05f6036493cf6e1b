@ tinpan_gba_cull(r0 CullingWords). Follows the C convention. From a mesh in ROM, about 45 cycles a
@ triangle, and 45 more for one that faces the viewer.
@
@ A corner is two registers: y << 16 | x, then its flags << 16 | its depth. The last three are r4-r5,
@ r6-r7 and r8-r9. r1 is the indices, r2 the points, r3 the corners left in the strip, and r10 the
@ flags << 16, with its top bit set while the winding is reversed.
.macro tinpan_cull_corner place, rest
    ldrh    r11, [r1], #2
    ldr     r12, [r0, #{point_count}]
    cmp     r11, r12
    bhs     .Lcull_strip
    add     r11, r2, r11, lsl #3
    ldmia   r11, {{\place, \rest}}
    orr     r10, r10, \rest
.endm

.section .iwram.tinpan_gba_cull, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_cull
.type tinpan_gba_cull, %function
tinpan_gba_cull:
    push    {{r4-r11, lr}}
    ldr     r2, [r0, #{points}]
    mov     r10, #0
.Lcull_strip:
    add     r12, r0, #{indices}
    ldmia   r12, {{r1, r4-r6}}               @ and their end, the lengths, and theirs
    cmp     r5, r6
    beq     .Lcull_done
    ldrh    r3, [r5], #2
    add     r11, r1, r3, lsl #1
    cmp     r11, r4
    bhi     .Lcull_done
    str     r11, [r0, #{indices}]
    str     r5, [r0, #{lengths}]
    subs    r3, r3, #2
    ble     .Lcull_strip
    orr     r10, r10, #1 << 31
    tinpan_cull_corner r6, r7
    tinpan_cull_corner r8, r9
1:  mov     r4, r6
    mov     r5, r7
    mov     r6, r8
    mov     r7, r9
    tinpan_cull_corner r8, r9
    mov     r11, r6, asr #16
    sub     r11, r11, r4, asr #16
    sub     r12, r8, r4
    mov     r12, r12, lsl #16
    mov     r12, r12, asr #16
    mul     lr, r11, r12
    mov     r11, r4, asr #16
    sub     r11, r11, r8, asr #16
    sub     r12, r6, r4
    mov     r12, r12, lsl #16
    mov     r12, r12, asr #16
    mla     lr, r11, r12, lr
    eors    r10, r10, #1 << 31
    rsbmi   lr, lr, #0
    cmp     lr, #0
    bgt     3f
2:  subs    r3, r3, #1
    bne     1b
    b       .Lcull_strip

3:  orr     r11, r5, r7
    orr     r11, r11, r9
    ands    r11, r11, #{cut} << 16
    and     r11, r5, r7
    and     r11, r11, r9
    movseq  r11, r11, lsr #16
    bne     2b
    add     r12, r0, #{out}
    ldmia   r12, {{r4, r11, lr}}             @ and its end, and the count of those dropped
    cmp     r4, r11
    addeq   lr, lr, #1
    streq   lr, [r0, #{dropped}]
    beq     2b
    mov     r5, r5, lsl #16
    mov     r11, r7, lsl #16
    mov     r12, r9, lsl #16
    mov     r5, r5, lsr #16
    add     r5, r5, r11, lsr #16
    add     r5, r5, r12, lsr #16
    ldrh    r11, [r1, #-6]
    ldrh    r12, [r1, #-4]
    tst     r10, #1 << 31
    orreq   r11, r11, r12, lsl #16
    orrne   r11, r12, r11, lsl #16
    ldrh    r12, [r1, #-2]
    ldr     lr, [r0, #{first_vertex}]
    add     r11, r11, lr
    add     r11, r11, lr, lsl #16
    add     r12, r12, lr
    stmia   r4!, {{r5, r11, r12}}
    str     r4, [r0, #{out}]
    b       2b

.Lcull_done:
    bic     r10, r10, #1 << 31
    mov     r10, r10, lsr #16
    str     r10, [r0, #{flags}]
    pop     {{r4-r11, lr}}
    bx      lr
.size tinpan_gba_cull, . - tinpan_gba_cull

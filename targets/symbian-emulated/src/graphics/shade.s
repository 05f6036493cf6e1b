@ tinpan_arm9_shade_rows(r0 ShadedRows, r1 the first row less the edges' bias, r2 stride).
@ Follows the C convention. About 50 cycles a call, 22 a row and 5 a pixel.
@
@ r3-r5 are the left edge, r6-r8 the right, r9 the index, and r10 its change across.
.section .text.tinpan_arm9_shade_rows, "ax", %progbits
.arm
.balign 4
.global tinpan_arm9_shade_rows
.type tinpan_arm9_shade_rows, %function
tinpan_arm9_shade_rows:
    push    {r0, r2, r4-r11, lr}
    ldmia   r0, {r3-r12}                    @ up to the change down, and the count of rows
    mla     r0, r12, r2, r1
    push    {r0}
1:  mov     r0, r3, lsl #16
    rsb     lr, r0, r6, lsl #16
    movs    lr, lr, asr #16                 @ the span's length
    ble     3f
    add     r0, r1, r0, lsr #16
    mov     r2, r9
2:  mov     r12, r2, lsr #16
    strb    r12, [r0], #1
    add     r2, r2, r10
    subs    lr, lr, #2
    mov     r12, r2, lsr #16
    strbge  r12, [r0], #1
    add     r2, r2, r10
    bgt     2b
3:  ldr     r2, [sp, #8]
    ldr     r0, [sp]
    adds    r3, r3, r4
    addpl   r3, r3, r5
    adds    r6, r6, r7
    addpl   r6, r6, r8
    add     r9, r9, r11
    add     r1, r1, r2
    cmp     r1, r0
    bne     1b
    pop     {r0-r2}
    str     r3, [r1]
    str     r6, [r1, #12]
    pop     {r4-r11, lr}
    bx      lr
.size tinpan_arm9_shade_rows, . - tinpan_arm9_shade_rows

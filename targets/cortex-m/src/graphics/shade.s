@ tinpan_shade_rows(r0 ShadedRows, r1 the first row less the edges' bias, r2 stride).
@ Follows the C convention. About 60 cycles a call, 22 a row and 5.5 a pixel.
@
@ r3-r5 are the left edge, r6-r8 the right, r9 the index, and r10 its change across.
.syntax unified
.section .text.tinpan_shade_rows, "ax", %progbits
.thumb
.balign 4
.global tinpan_shade_rows
.type tinpan_shade_rows, %function
.thumb_func
tinpan_shade_rows:
    push    {r0, r2, r4-r11, lr}
    ldmia   r0, {r3-r12}                    @ up to the change down, and the count of rows
    mla     r12, r12, r2, r1
    push    {r12}
1:  uxtah   r0, r1, r3
    uxtah   lr, r1, r6
    mov     r2, r9
    cmp     r0, lr
    bhs     3f
2:  lsrs    r12, r2, #16
    strb    r12, [r0], #1
    cmp     r0, lr
    beq     3f
    add     r2, r10
    lsrs    r12, r2, #16
    strb    r12, [r0], #1
    add     r2, r10
    cmp     r0, lr
    bne     2b
3:  ldr     r0, [sp]
    ldr     r2, [sp, #8]
    adds    r3, r3, r4
    it      pl
    addpl   r3, r5
    adds    r6, r6, r7
    it      pl
    addpl   r6, r8
    add     r9, r11
    add     r1, r2
    cmp     r1, r0
    bne     1b
    pop     {r0-r2}
    str     r3, [r1]
    str     r6, [r1, #12]
    pop     {r4-r11, pc}
.size tinpan_shade_rows, . - tinpan_shade_rows

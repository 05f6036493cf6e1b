@ tinpan_gba_restore(r0 to, r1 from, r2 bytes, r3 rows, then a byte for each row): copies a rectangle
@ between two pictures of 240 bytes a row. The addresses are multiples of 4, `bytes` is one of 16, and
@ neither count is 0. A row whose byte is set has one index, so only its first word is read.
@ Follows the C convention. From EWRAM to VRAM, 16 pixels take 39 cycles, or 13 in such a row.
.section .iwram.tinpan_gba_restore, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_restore
.type tinpan_gba_restore, %function
tinpan_gba_restore:
    push    {r4-r9}
    ldr     r9, [sp, #24]
    rsb     r8, r2, #240
1:  mov     r12, r2
    ldrb    r4, [r9], #1
    cmp     r4, #0
    bne     4f
2:  ldmia   r1!, {r4-r7}
    stmia   r0!, {r4-r7}
    subs    r12, r12, #16
    bne     2b
3:  add     r0, r0, r8
    add     r1, r1, r8
    subs    r3, r3, #1
    bne     1b
    pop     {r4-r9}
    bx      lr
4:  ldr     r4, [r1], r2
    mov     r5, r4
    mov     r6, r4
    mov     r7, r4
5:  stmia   r0!, {r4-r7}
    subs    r12, r12, #16
    bne     5b
    b       3b
.size tinpan_gba_restore, . - tinpan_gba_restore

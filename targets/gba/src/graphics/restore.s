@ tinpan_gba_restore(r0 to, r1 from, r2 bytes, r3 rows): copies a rectangle between two pictures of
@ 240 bytes a row. The addresses are multiples of 4, `bytes` is one of 16, and neither count is 0.
@ Follows the C convention. From EWRAM to VRAM, 39 cycles for 16 pixels and 5 for a row.
.section .iwram.tinpan_gba_restore, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_restore
.type tinpan_gba_restore, %function
tinpan_gba_restore:
    push    {r4-r8}
    rsb     r8, r2, #240
1:  mov     r12, r2
2:  ldmia   r1!, {r4-r7}
    stmia   r0!, {r4-r7}
    subs    r12, r12, #16
    bne     2b
    add     r0, r0, r8
    add     r1, r1, r8
    subs    r3, r3, #1
    bne     1b
    pop     {r4-r8}
    bx      lr
.size tinpan_gba_restore, . - tinpan_gba_restore

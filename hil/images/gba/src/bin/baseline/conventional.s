@ The usual way to mix on the GBA, for comparison. Both routines keep r4-r11.
.section .iwram.conventional, "ax", %progbits
.arm
.balign 4

@ conventional_add(r0 sums, r1 frames, r2 {cursor, fraction, step, gain}): adds one voice, read from
@ ROM, to 16-bit sums. Frames are a multiple of 16. 10.4 cycles a frame.
.global conventional_add
.type conventional_add, %function
conventional_add:
    push    {r4-r11, lr}
    ldm     r2, {r2, r3, r12, lr}
1:  .rept 2
    ldm     r0, {r4-r7}
    .irp sum, r4, r5, r6, r7
    ldrb    r8, [r2, r3, lsr #16]
    add     r3, r3, r12
    ldrb    r9, [r2, r3, lsr #16]
    add     r3, r3, r12
    orr     r8, r8, r9, lsl #16
    mla     \sum, r8, lr, \sum
    .endr
    stm     r0!, {r4-r7}
    .endr
    subs    r1, r1, #16
    bne     1b
    pop     {r4-r11, lr}
    bx      lr
.size conventional_add, . - conventional_add

@ conventional_finish(r0 sums, r1 frames, r2 out, r3 bias): writes the high byte of each biased sum,
@ made signed, and clears the sums. 5 cycles a frame.
.global conventional_finish
.type conventional_finish, %function
conventional_finish:
    push    {r4-r9}
    mov     r6, #0
    mov     r7, #0
    ldr     r8, =0x00FF00FF
    ldr     r9, =0x80808080
1:  ldm     r0, {r4, r5}
    stm     r0!, {r6, r7}
    .irp sums, r4, r5
    add     \sums, \sums, r3
    and     \sums, r8, \sums, lsr #8
    orr     \sums, \sums, \sums, lsr #8
    .endr
    bic     r4, r4, #0xFF0000
    orr     r4, r4, r5, lsl #16
    eor     r4, r4, r9
    str     r4, [r2], #4
    subs    r1, r1, #4
    bne     1b
    pop     {r4-r9}
    bx      lr
.pool
.size conventional_finish, . - conventional_finish

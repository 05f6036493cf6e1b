@ The copies and divisions that the compiler calls for, under their names in the ARM EABI. Rust's own
@ are unrolled and take 2.5 KB more, and nothing here does either for each sample.
@ All are Thumb, and clobber r0-r3. Cycles are for ROM at WAITCNT 0x4317.

.macro tinpan_mm_function names:vararg
    .irp name, \names
    .global \name
    .type \name, %function
    .thumb_func
\name:
    .endr
.endm

.section .text.tinpan_mm_runtime, "ax", %progbits
.syntax unified
.thumb
.balign 2

@ (r0 to, r1 from, r2 bytes), which may overlap. About 16 cycles a byte downwards, else as below.
tinpan_mm_function __aeabi_memmove, __aeabi_memmove4, __aeabi_memmove8
    cmp     r0, r1
    bhs     .Ltinpan_mm_copy
    adds    r0, r2
    adds    r1, r2
    negs    r2, r2
    beq     9f
1:  ldrb    r3, [r1, r2]
    strb    r3, [r0, r2]
    adds    r2, #1
    bne     1b
9:  bx      lr

@ (r0 to, r1 from, r2 bytes), from the end. About 20 cycles a word if all three are aligned, or a byte.
tinpan_mm_function __aeabi_memcpy, __aeabi_memcpy4, __aeabi_memcpy8
.Ltinpan_mm_copy:
    movs    r3, r0
    orrs    r3, r1
    orrs    r3, r2
    lsls    r3, r3, #30
    beq     2f
    b       4f
1:  ldr     r3, [r1, r2]
    str     r3, [r0, r2]
2:  subs    r2, #4
    bhs     1b
    bx      lr
3:  ldrb    r3, [r1, r2]
    strb    r3, [r0, r2]
4:  subs    r2, #1
    bhs     3b
    bx      lr

@ (r0 numerator, r1 divisor, not 0) -> r0 quotient, r1 remainder. About 35 cycles a bit of quotient.
tinpan_mm_function __aeabi_uidiv, __aeabi_uidivmod
    movs    r2, #1                          @ the quotient's bit that r1 stands for
    lsrs    r3, r0, #1
    b       2f
1:  lsls    r1, r1, #1
    lsls    r2, r2, #1
2:  cmp     r1, r3
    bls     1b
    movs    r3, #0
3:  cmp     r0, r1
    blo     4f
    subs    r0, r1
    orrs    r3, r2
4:  lsrs    r1, r1, #1
    lsrs    r2, r2, #1
    bne     3b
    movs    r1, r0
    movs    r0, r3
    bx      lr

@ (r1:r0 numerator, r3:r2 divisor, not 0) -> r1:r0 quotient, r3:r2 remainder. About 55 cycles a bit.
tinpan_mm_function __aeabi_uldivmod
    push    {r4-r7}
    movs    r4, #0                          @ r5:r4: the quotient
    movs    r5, #0
    movs    r6, #0                          @ how far the divisor is shifted
    lsrs    r7, r1, #1
    b       2f
1:  adds    r2, r2
    adcs    r3, r3
    adds    r6, #1
2:  cmp     r3, r7
    bls     1b
3:  cmp     r1, r3
    bne     4f
    cmp     r0, r2
4:  blo     5f
    subs    r0, r2
    sbcs    r1, r3
5:  adcs    r4, r4                          @ the carry is set if it went in
    adcs    r5, r5
    lsls    r7, r3, #31
    lsrs    r3, r3, #1
    lsrs    r2, r2, #1
    orrs    r2, r7
    subs    r6, #1
    bhs     3b
    movs    r2, r0
    movs    r3, r1
    movs    r0, r4
    movs    r1, r5
    pop     {r4-r7}
    bx      lr

@ tinpan_to_levels(r0 frames, r1 their end): turns each sample into its PWM level, in place.
@ The frames are word-aligned, and a multiple of 16 in number. Follows the C convention.
@ 11.2 cycles a frame on a Cortex-M0+.
.syntax unified
.thumb

@ Both samples of a word. A left level below the middle borrows from the right one, and adding the
@ middle pays that back.
.macro tinpan_two_levels frame
    sxth    r7, \frame
    muls    r7, r4, r7
    asrs    r7, r7, #16
    asrs    \frame, \frame, #16
    muls    \frame, r4, \frame
    ands    \frame, r5
    adds    \frame, \frame, r7
    adds    \frame, \frame, r6
.endm

.section .text.tinpan_to_levels, "ax", %progbits
.balign 4
.global tinpan_to_levels
.thumb_func
tinpan_to_levels:
    push    {{r4-r7, lr}}
    mov     r12, r1
    movs    r1, r0
    ldr     r4, ={PERIOD}
    ldr     r5, =0xFFFF0000
    ldr     r6, ={PERIOD} / 2 * 0x10001
1:  .rept 8
    ldm     r0!, {{r2, r3}}
    tinpan_two_levels r2
    tinpan_two_levels r3
    stm     r1!, {{r2, r3}}
    .endr
    cmp     r0, r12
    beq     2f
    b       1b
2:  pop     {{r4-r7, pc}}
.ltorg

@ Loops of known length. r0: turns, at least 1. r1: eight words of scratch. Each follows the C
@ convention. The margin has the cycles on a Cortex-M0+, then the upper figure on a Cortex-M4.
.syntax unified
.thumb
.section .text.loops, "ax", %progbits

.macro begin name
.global \name
.thumb_func
\name:
1:
.endm

.macro again
    subs    r0, #1                  @ 1  1
    bne     1b                      @ 2  4
    bx      lr
.endm

begin loop_empty
    again

begin loop_arithmetic
    adds    r2, r2, r0              @ 1  1
    muls    r2, r0, r2              @ 1  1
    mov     r12, r2                 @ 1  1
    cmp     r0, #0                  @ 1  1
    beq     1b                      @ 1  1  never taken
    again

begin loop_memory
    ldr     r2, [r1]                @ 2  2
    ldrb    r2, [r1, #1]            @ 2  2
    strh    r2, [r1, #2]            @ 2  2
    stm     r1!, {{r2, r3}}         @ 3  3
    subs    r1, #8                  @ 1  1
    ldm     r1!, {{r2, r3}}         @ 3  3
    subs    r1, #8                  @ 1  1
    push    {{r2, r3}}              @ 3  3
    pop     {{r2, r3}}              @ 3  3
    nop                             @ 1  1
    again

.thumb_func
callee:
    push    {{r4, lr}}              @ 3  3
    pop     {{r4, pc}}              @ 5  6

begin loop_calls
    mov     r12, lr                 @ 1  1
    bl      callee                  @ 3  4
    mov     lr, r12                 @ 1  1
    b       2f                      @ 2  4  to the very next instruction
2:  adr     r2, 3f                  @ 1  1
    adds    r2, #1                  @ 1  1
    bx      r2                      @ 2  4
    .balign 4
3:  nop                             @ 1  1
    .if {IS_M4}
    it      eq                      @    1
    nopeq                           @    1
    .endif
    again

.if {IS_M4}
.arch armv7e-m
.fpu fpv4-sp-d16

begin loop_dsp
    smlad   r2, r3, r3, r2          @ 1
    umlal   r2, r3, r0, r0          @ 1
    ssat    r2, #16, r2             @ 1
    mla     r2, r0, r0, r2          @ 1
    udiv    r2, r2, r0              @ 12
    ldrd    r2, r3, [r1]            @ 3
    stm     r1, {{r2, r3, r12}}     @ 4
    ldrsh   r12, [r1, #2]           @ 2
    again

begin loop_unaligned
    ldr     r2, [r1, #2]            @ 3
    ldr     r2, [r1, #1]            @ 4
    strh    r2, [r1, #1]            @ 3
    ldrb    r2, [r1, #3]            @ 2
    again

begin loop_float
    vldr    s0, [r1]                @ 2
    vldm    r1, {{s1-s3}}           @ 4
    vadd.f32 s4, s0, s1             @ 1
    vfma.f32 s5, s0, s1             @ 3
    vmla.f32 s6, s0, s1             @ 3
    vdiv.f32 s7, s0, s1             @ 14
    vsqrt.f32 s8, s0                @ 14
    vmov    r2, r3, s0, s1          @ 2
    vmov    r2, s0                  @ 1
    again
.endif

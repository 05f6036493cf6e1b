@ Loops whose cycles are added up in the margin, from the ARM9EJ-S manual; "+" marks an interlock.
@ Each takes its turns in r0 and eight words of scratch in r1, and follows the C convention.
.syntax unified
.arm
.section .text.loops, "ax", %progbits
.balign 4

.macro begin name
.global \name
.type \name, %function
\name:
    push    {{r4, r5, r6, lr}}
1:
.endm

.macro end_loop
    subs    r0, r0, #1              @ 1
    bne     1b                      @ 3
    pop     {{r4, r5, r6, pc}}
.endm

begin loop_empty
end_loop

begin loop_arithmetic               @ 11
    add     r2, r2, r3              @ 1
    add     r2, r2, r2, lsl #3      @ 1
    mov     r3, r2, lsl r3          @ 2
    mrs     r3, cpsr                @ 2
    msr     cpsr_f, r3              @ 1
    msr     cpsr_c, r3              @ 3
    eors    r2, r2, #1              @ 1
end_loop

begin loop_loads                    @ 20
    ldr     r2, [r1]                @ 1
    add     r3, r2, r2              @ 1 + 1
    ldrb    r2, [r1]                @ 1
    add     r3, r2, r2              @ 1 + 2
    ldrsh   r2, [r1]                @ 1
    mov     r4, #0                  @ 1
    add     r3, r2, r2              @ 1 + 1
    ldr     r2, [r1, r4, lsl #2]    @ 2
    str     r2, [r1]                @ 1 + 1
    ldrh    r2, [r1, r4]            @ 1
    mov     r3, r4, lsl r4          @ 2
    strh    r2, [r1]                @ 1
    mov     r3, r2                  @ 1
end_loop

begin loop_multiple                 @ 17
    ldmia   r1, {{r2-r5}}           @ 4
    add     r6, r2, r3              @ 1
    ldmia   r1, {{r2-r4}}           @ 3
    add     r6, r4, r4              @ 1 + 1
    stmia   r1, {{r2-r5}}           @ 4
    ldmia   r1, {{r2}}              @ 2
    add     r6, r2, r2              @ 1
end_loop

begin loop_calls                    @ 32
    bl      2f                      @ 3, and 3 there
    bl      3f                      @ 3, and 2 + 6 there
    bl      4f                      @ 3, and 1 + 5 there
    cmp     r0, #0                  @ 1
    beq     1b                      @ 1
    b       5f                      @ 3
5:  nop                             @ 1
end_loop
2:  bx      lr
3:  push    {{r4, lr}}
    pop     {{r4, pc}}
4:  str     lr, [sp, #-8]!
    ldr     pc, [sp], #8

begin loop_multiplies               @ 16, or 30 with the ARM9TDMI's upper figures
    mul     r2, r3, r4              @ 2      6
    mla     r2, r3, r4, r2          @ 2      6
    add     r5, r2, r2              @ 1 + 1  1 + 1
    muls    r2, r3, r4              @ 4      6
    smull   r2, r5, r3, r4          @ 3      7
    add     r6, r5, r5              @ 1 + 1  1 + 1
    nop                             @ 1      1
end_loop

.if {DSP}
begin loop_dsp                      @ 16
    smulbb  r2, r3, r4              @ 1
    smlabt  r2, r3, r4, r2          @ 1
    smlawb  r5, r2, r4, r5          @ 1 + 1
    qadd    r6, r5, r5              @ 1 + 1
    clz     r6, r6                  @ 1 + 1
    ldrd    r2, r3, [sp]            @ 2
    smlalbb r4, r5, r3, r3          @ 2 + 1
    ldr     r6, [r1]                @ 1
    smlabb  r2, r3, r3, r6          @ 1 + 1
end_loop
.endif
.text

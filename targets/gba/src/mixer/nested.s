@ tinpan_mix_nested(r0 kernel, r1 lanes, r2 job, r3 out, [sp] routine) -> the routine's r0
@
@ Calls a mixer's routine while another call is under way, from an interrupt. It keeps on the stack
@ what the two would share: the FIQ mode's r8-r14, and the routine's own state. Keeps r4-r11.
@ About 1,500 cycles and 180 bytes of stack beside the routine.
.section .text.tinpan_mix_nested, "ax", %progbits
.arm
.balign 4
.global tinpan_mix_nested
.type tinpan_mix_nested, %function
tinpan_mix_nested:
    ldr     r12, [sp]
    push    {{r4-r7, lr}}
    sub     sp, sp, #7 * 4
    mov     r4, sp
    mrs     r7, cpsr
    bic     r5, r7, #TINPAN_MODE_BITS
    orr     r5, r5, #TINPAN_MODE_FIQ
    msr     cpsr_c, r5
    stm     r4, {{r8-r14}}
    msr     cpsr_c, r7
    ldmdb   r12, {{r5, r6}}                 @ where its state starts and ends
    mov     r4, r6
1:  ldr     lr, [r4, #-4]!
    push    {{lr}}
    cmp     r4, r5
    bne     1b

    mov     lr, pc
    bx      r12

2:  pop     {{r1}}
    str     r1, [r5], #4
    cmp     r5, r6
    bne     2b
    mov     r4, sp
    bic     r5, r7, #TINPAN_MODE_BITS
    orr     r5, r5, #TINPAN_MODE_FIQ
    msr     cpsr_c, r5
    ldm     r4, {{r8-r14}}
    msr     cpsr_c, r7
    add     sp, sp, #7 * 4
    pop     {{r4-r7, lr}}
    bx      lr
.size tinpan_mix_nested, . - tinpan_mix_nested

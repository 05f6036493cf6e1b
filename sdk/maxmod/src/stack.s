@ tinpan_mm_on_program_stack(r0 function): calls a function that has no arguments or result.
@
@ Mixing takes about 600 bytes of stack, and IRQ mode has 160. The dispatchers of libgba and libtonc
@ leave that mode before they call a handler, but a game's own may not, so then this does. Interrupts
@ stay masked. Clobbers r0-r3 and r12. About 40 cycles.
.equ TINPAN_MM_MODE_BITS, 0x1F              @ all of them are system mode
.equ TINPAN_MM_MODE_IRQ, 0x12

.section .text.tinpan_mm_on_program_stack, "ax", %progbits
.arm
.balign 4
.global tinpan_mm_on_program_stack
.type tinpan_mm_on_program_stack, %function
tinpan_mm_on_program_stack:
    mrs     r1, cpsr
    and     r2, r1, #TINPAN_MM_MODE_BITS
    cmp     r2, #TINPAN_MM_MODE_IRQ
    bxne    r0
    orr     r2, r1, #TINPAN_MM_MODE_BITS
    msr     cpsr_c, r2
    push    {r1, lr}
    mov     lr, pc
    bx      r0
    pop     {r1, lr}
    msr     cpsr_c, r1
    bx      lr
.size tinpan_mm_on_program_stack, . - tinpan_mm_on_program_stack

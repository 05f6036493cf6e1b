@ hil_nested_interrupt(r0 the I/O registers): for the BIOS to call. It runs the handler that was there
@ before, then `hook` on a stack of its own. Clobbers r0-r3 and r12, which the BIOS has saved.
.section .text.hil_nested_interrupt, "ax", %progbits
.arm
.balign 4
.global hil_nested_interrupt
.type hil_nested_interrupt, %function
hil_nested_interrupt:
    push    {{r4, lr}}
    ldr     r1, ={previous}
    ldr     r1, [r1]
    mov     lr, pc
    bx      r1
    mov     r4, sp
    ldr     sp, ={stack} + {stack_bytes}
    ldr     r1, ={hook}
    ldr     r1, [r1]
    mov     lr, pc
    bx      r1
    mov     sp, r4
    pop     {{r4, lr}}
    bx      lr
.pool
.size hil_nested_interrupt, . - hil_nested_interrupt

@ The exception vectors, start-up, and the way into the interrupt handler. Threads run in System
@ mode. An interrupt keeps its context on the stack of the thread that it broke into, so its handler
@ can switch threads.
.syntax unified
.arm

.set SYSTEM_MASKED, 0xDF
.set IRQ_MASKED, 0xD2

.section .vectors, "ax", %progbits
.global tinpan_vectors
tinpan_vectors:
    b       reset
    .rept 3
    b       fault
    .endr
    b       data_abort
    b       fault
    b       interrupt
    b       fault

reset:
    msr     cpsr_c, #SYSTEM_MASKED
    ldr     sp, =__stack_top
    @ From now on, a jump to address 0 is a fault.
    mov     r0, #0
    ldr     r1, [r0, #4]
    add     r1, r1, #1
    str     r1, [r0]
    ldr     r1, =__bss_start
    ldr     r2, =__bss_end
1:  cmp     r1, r2
    strlo   r0, [r1], #4
    blo     1b
    b       tinpan_main

@ A data abort's return address is one instruction further on than that of other faults.
data_abort:
    sub     lr, lr, #4

@ Passes on the mode, which tells the cause, the instruction's address, and its return address.
fault:
    mrs     r0, cpsr
    sub     r1, lr, #4
    msr     cpsr_c, #SYSTEM_MASKED
    mov     r2, lr
    ldr     sp, =__stack_top
    b       tinpan_fault

@ Keeps every register. 58 cycles, with the exception itself.
interrupt:
    msr     cpsr_c, #SYSTEM_MASKED
    push    {r0-r4, r12, lr}
    msr     cpsr_c, #IRQ_MASKED
    mov     r0, lr
    mrs     r1, spsr
    msr     cpsr_c, #SYSTEM_MASKED
    push    {r0, r1}
    mov     r4, sp
    bic     sp, sp, #7
    bl      tinpan_interrupt
    mov     sp, r4
    pop     {r0, r1}
    msr     cpsr_c, #IRQ_MASKED
    mov     lr, r0
    msr     spsr_fsxc, r1
    msr     cpsr_c, #SYSTEM_MASKED
    pop     {r0-r4, r12, lr}
    msr     cpsr_c, #IRQ_MASKED
    subs    pc, lr, #4
.ltorg

@ What the compiler calls for a fence. One core sees its own accesses in order.
.global __sync_synchronize
.type __sync_synchronize, %function
__sync_synchronize:
    bx      lr
.text

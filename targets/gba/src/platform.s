@ tinpan_gba_frame_interrupt(r0 = the I/O registers): for the BIOS to call. It runs the handler that was
@ there before, then `hook` on a stack of its own, since the BIOS's holds only 160 bytes.
@ Clobbers r0-r3 and r12, which the BIOS has saved. About 90 cycles besides the two calls.
.section .text.tinpan_gba_frame_interrupt, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_frame_interrupt
.type tinpan_gba_frame_interrupt, %function
tinpan_gba_frame_interrupt:
    push    {{r4, lr}}
    ldr     r1, ={previous}
    ldr     r1, [r1]
    mov     lr, pc
    bx      r1
    mov     r4, sp
    ldr     sp, ={stack} + {stack_bytes}
    ldr     r1, ={hook}
    mov     lr, pc
    bx      r1
    mov     sp, r4
    pop     {{r4, lr}}
    bx      lr
.pool
.size tinpan_gba_frame_interrupt, . - tinpan_gba_frame_interrupt

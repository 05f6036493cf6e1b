@ Calls r1 with r0, while each of r4-r11 holds its own number, and stores what they hold afterwards
@ in the eight words at r2. Follows the C convention, on any Cortex-M.
.syntax unified
.thumb
.section .text.watch_call, "ax", %progbits
.global watch_call
.thumb_func
watch_call:
    push    {r4-r7, lr}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    push    {r2, r4-r7}
    .irp number, 4, 5, 6, 7, 8, 9, 10, 11
    movs    r3, #\number
    mov     r\number, r3
    .endr
    blx     r1
    pop     {r2}
    .irp number, 4, 5, 6, 7, 8, 9, 10, 11
    mov     r3, r\number
    stm     r2!, {r3}
    .endr
    pop     {r4-r7}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {r4-r7, pc}

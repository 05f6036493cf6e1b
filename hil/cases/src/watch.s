@ watch_call(r0 routine, r1 four arguments, r2 where to put r4-r11 afterwards) -> the routine's r0
@ Calls the routine with r4-r11 holding 4 to 11.
.section .text.watch_call, "ax", %progbits
.arm
.balign 4
.global watch_call
.type watch_call, %function
watch_call:
    push    {r2, r4-r11, lr}
    mov     r12, r0
    ldm     r1, {r0-r3}
    .irp number, 4, 5, 6, 7, 8, 9, 10, 11
    mov     r\number, #\number
    .endr
    mov     lr, pc
    bx      r12
    pop     {r2}
    stm     r2, {r4-r11}
    pop     {r4-r11, lr}
    bx      lr
.size watch_call, . - watch_call

@ tinpan_decode_adpcm_8(r0 state, r1 headers, r2 codes, r3 out, [sp] blocks)
@
@ Decodes recorded music to bytes. `codes` and `out` are word aligned, and `blocks` is at least 1.
@ It follows the C convention. From ROM it takes 9.5 cycles a frame, and about 50 a call.
@
@ r0 where the headers end    r4 level + 0x8080, whose high byte is the frame    r5 slope
@ r6, r7 masks                r8 damping    r9 28 - scale    r10 eight codes

@ Moves the slope on by code `index` of r10: 5 cycles.
.macro tinpan_adpcm_slope index
    and     r11, r6, r10, lsl #28 - 4 * \index
    sub     r5, r5, r5, asr r8
    add     r5, r5, r11, asr r9
.endm

@ Four frames: 31 cycles. Levels are put two to a register, and their high bytes masked out.
.macro tinpan_adpcm_word first
    tinpan_adpcm_slope \first
    add     r12, r4, r5
    tinpan_adpcm_slope (\first + 1)
    add     lr, r12, r5
    tinpan_adpcm_slope (\first + 2)
    add     r4, lr, r5
    orr     r12, r12, r4, lsl #16
    tinpan_adpcm_slope (\first + 3)
    add     r4, r4, r5
    orr     lr, lr, r4, lsl #16
    and     r12, r7, r12, lsr #8
    bic     lr, lr, r7
    orr     r12, r12, lr
    str     r12, [r3], #4
.endm

.section .iwram.tinpan_decode_adpcm_8, "ax", %progbits
.arm
.balign 4
.global tinpan_decode_adpcm_8
.type tinpan_decode_adpcm_8, %function
tinpan_decode_adpcm_8:
    ldr     r12, [sp]
    push    {r0, r4-r11, lr}
    ldrsh   r4, [r0]
    ldrsh   r5, [r0, #2]
    add     r4, r4, #0x8000
    add     r4, r4, #0x80
    add     r0, r1, r12
    mov     r6, #0xF0000000
    mov     r7, #0xFF
    orr     r7, r7, r7, lsl #16
1:  ldrb    r9, [r1], #1
    and     r8, r9, #7
    mov     r9, r9, lsr #4
    rsb     r9, r9, #28
    .rept 2
    ldr     r10, [r2], #4
    tinpan_adpcm_word 0
    tinpan_adpcm_word 4
    .endr
    cmp     r1, r0
    bne     1b

    ldr     r0, [sp], #4
    sub     r4, r4, #0x8000
    sub     r4, r4, #0x80
    strh    r4, [r0]
    strh    r5, [r0, #2]
    pop     {r4-r11, lr}
    bx      lr
.size tinpan_decode_adpcm_8, . - tinpan_decode_adpcm_8

@ tinpan_realign(r0 words, r1 bytes, r2 shift)
@
@ Moves the `bytes` bytes that start `shift` bytes past r0 down to r0, which is word aligned. `shift`
@ is 1 to 3, and `bytes` is at least 1 and is rounded up to 16. It reads one word more than it writes.
@ It follows the C convention, and takes 1.9 cycles a byte.
.section .iwram.tinpan_realign, "ax", %progbits
.balign 4
.global tinpan_realign
.type tinpan_realign, %function
tinpan_realign:
    push    {r4-r8}
    mov     r2, r2, lsl #3
    rsb     r3, r2, #32
    ldr     r12, [r0]
1:  mov     r4, r12, lsr r2
    ldmib   r0, {r6-r8, r12}
    orr     r4, r4, r6, lsl r3
    mov     r5, r6, lsr r2
    orr     r5, r5, r7, lsl r3
    mov     r6, r7, lsr r2
    orr     r6, r6, r8, lsl r3
    mov     r7, r8, lsr r2
    orr     r7, r7, r12, lsl r3
    stmia   r0!, {r4-r7}
    subs    r1, r1, #16
    bgt     1b
    pop     {r4-r8}
    bx      lr
.size tinpan_realign, . - tinpan_realign

@ tinpan_decode_adpcm_16(r0 state, r1 headers, r2 codes, r3 out, [sp] blocks)
@
@ Decodes recorded music. `codes` is word aligned, and `blocks` is at least 1. It follows the C
@ convention, and needs only ARMv4T. It takes 7.7 cycles a frame, and about 25 a call.
@
@ r4 level    r5 slope    r6 mask    r7 damping    r8 28 - scale    r9, r10 codes    r12 blocks left

.macro tinpan_adpcm_codes word
    .irp shift, 28, 24, 20, 16, 12, 8, 4, 0
    and     lr, r6, \word, lsl #\shift
    sub     r5, r5, r5, asr r7
    add     r5, r5, lr, asr r8
    add     r4, r4, r5
    strh    r4, [r3], #2
    .endr
.endm

.section .text.tinpan_decode_adpcm_16, "ax", %progbits
.arm
.balign 4
.global tinpan_decode_adpcm_16
.type tinpan_decode_adpcm_16, %function
tinpan_decode_adpcm_16:
    ldr     r12, [sp]
    push    {r4-r10, lr}
    ldrsh   r4, [r0]
    ldrsh   r5, [r0, #2]
    mov     r6, #0xF0000000
1:  ldrb    r8, [r1], #1
    ldmia   r2!, {r9, r10}
    and     r7, r8, #7
    mov     r8, r8, lsr #4
    rsb     r8, r8, #28
    tinpan_adpcm_codes r9
    tinpan_adpcm_codes r10
    subs    r12, r12, #1
    bne     1b

    strh    r4, [r0]
    strh    r5, [r0, #2]
    pop     {r4-r10, lr}
    bx      lr
.size tinpan_decode_adpcm_16, . - tinpan_decode_adpcm_16

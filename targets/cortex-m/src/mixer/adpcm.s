@ tinpan_decode_adpcm_16(r0 state, r1 headers, r2 codes, r3 out, [sp] blocks)
@
@ Decodes recorded music. `codes` is word aligned, and `blocks` is at least 1. It follows the C
@ convention. A frame takes 11 cycles on a Cortex-M0+, and 7 with the DSP instructions.
@
@ r0 eight codes    r4 level    r5 slope    r6 damping    r7 scale, or with DSP its step
@ r12 where the headers end    lr the next header

.syntax unified
.thumb
.if {DSP}
.arch armv7e-m
.endif

.macro tinpan_adpcm_codes first
    ldm     r2!, {{r0}}
    .irp index, 0, 1, 2, 3, 4, 5, 6, 7
    .if {DSP}
    asr     r1, r5, r6
    subs    r5, r5, r1
    sbfx    r1, r0, #4 * \index, #4
    smlabb  r5, r1, r7, r5
    .else
    movs    r1, r5
    asrs    r1, r6
    subs    r5, r5, r1
    lsls    r1, r0, #28 - 4 * \index
    asrs    r1, r1, #28
    lsls    r1, r7
    adds    r5, r5, r1
    .endif
    adds    r4, r4, r5
    strh    r4, [r3, #2 * (\first + \index)]
    .endr
.endm

.section .text.tinpan_decode_adpcm_16, "ax", %progbits
.balign 4
.global tinpan_decode_adpcm_16
.type tinpan_decode_adpcm_16, %function
.thumb_func
tinpan_decode_adpcm_16:
    push    {{r0, r4-r7, lr}}
    ldr     r4, [sp, #24]
    adds    r4, r4, r1
    mov     r12, r4
    ldr     r5, [r0]
    sxth    r4, r5
    asrs    r5, r5, #16
1:  ldrb    r7, [r1]
    adds    r1, #1
    mov     lr, r1
    movs    r6, #7
    ands    r6, r7
    lsrs    r7, r7, #4
    .if {DSP}
    movs    r1, #1
    lsl     r7, r1, r7
    .endif
    tinpan_adpcm_codes 0
    tinpan_adpcm_codes 8
    adds    r3, #32
    mov     r1, lr
    cmp     r1, r12
    beq     2f
    b       1b

2:  ldr     r0, [sp]
    strh    r4, [r0]
    strh    r5, [r0, #2]
    pop     {{r0, r4-r7, pc}}
.size tinpan_decode_adpcm_16, . - tinpan_decode_adpcm_16

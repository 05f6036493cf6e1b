@ tinpan_project_part(r0 placement, r1 offsets, r2 their end, r3 points) -> the first offset that it
@ left. Placement::project, which stops before a vertex that has to be clipped. One source serves
@ the ARM9 in ARM state and the Cortex-M4 in Thumb-2. There is at least one offset.
@ Follows the C convention. About 60 cycles a vertex.
@
@ r4-r8 keep the nine factors, two to a register, and then half the screen's width.
.syntax unified
.if {THUMB}
@ An M33's DSP extension is not passed on to global asm.
.arch armv7e-m
.endif
.section .text.tinpan_project_part, "ax", %progbits
.balign 4
.global tinpan_project_part
.type tinpan_project_part, %function
tinpan_project_part:
    push    {{r4-r11, lr}}
    add     r4, r0, #{ROWS}
    ldm     r4, {{r4-r8}}
1:  ldm     r1!, {{r12, lr}}
    ldm     r0, {{r9-r11}}
    smlabb  r11, r7, r12, r11
    smlabb  r9, r4, r12, r9
    smlatb  r10, r5, r12, r10
    smlatt  r11, r7, r12, r11
    smlatt  r9, r4, r12, r9
    smlabt  r10, r6, r12, r10
    smlabb  r11, r8, lr, r11
    ldr     r12, [r0, #{NEAR}]
    smlabb  r9, r5, lr, r9
    smlatb  r10, r6, lr, r10
    cmp     r11, r12
    blt     3f
    clz     r12, r11
    rsb     r12, r12, #18                   @ what leaves 14 bits of w
    asr     r9, r9, r12
    asr     r10, r10, r12
    lsr     r11, r11, r12
    add     lr, r9, #0x8000
    cmp     lr, #0x10000
    itt     lo
    addlo   lr, r10, #0x8000
    cmplo   lr, #0x10000
    bhs     3f
    ldr     lr, =({RECIPROCALS} - 0x2000)
    bic     r11, r11, #1
    add     r12, r12, #1
    ldrh    lr, [lr, r11]
    add     r12, r11, r12, lsl #13
    ldr     r11, [r0, #{DEPTH_BIAS}]
    smulbb  r9, r9, lr
    smulbb  r10, r10, lr
    ldrh    lr, [r0, #{HALF} + 2]
    add     r11, r11, r12, lsr #2
    lsl     r11, r11, #16
    lsr     r12, r8, #16
    add     r9, r12, r9, asr #16
    add     r10, lr, r10, asr #16
    cmp     r9, r12, lsl #1
    it      lo
    cmplo   r10, lr, lsl #1
    bhs     4f
2:  orr     r9, r9, r10, lsl #16
    stm     r3!, {{r9, r11}}
    cmp     r1, r2
    bne     1b
    mov     r0, r1
    pop     {{r4-r11, pc}}
3:  sub     r0, r1, #8
    pop     {{r4-r11, pc}}

4:  cmp     r9, r12, lsl #1
    it      ge
    orrge   r11, r11, #{RIGHT} << 8
    cmp     r10, lr, lsl #1
    it      ge
    orrge   r11, r11, #{BELOW} << 8
    cmp     r10, #0
    it      lt
    orrlt   r11, r11, #{ABOVE} << 8
    lsls    r9, r9, #16
    it      mi
    orrmi   r11, r11, #{LEFT} << 8
    lsr     r9, r9, #16
    b       2b
.ltorg
.size tinpan_project_part, . - tinpan_project_part

@ tinpan_project_dsp(r0 Job), for a count above 0 and word-aligned arrays. Follows the C convention.
@ About 48 cycles a vertex on the screen, and 25 more for one off it.
@
@ Twelve factors and the tables do not fit the registers, so there are two passes that each keep
@ theirs. The first leaves 1 / w where x and y will go.
.syntax unified
.thumb
.arch armv7e-m

@ r0 positions, r1 out, r4-r7 the row, r8 the near plane, r9 the table less its leading bit.
.macro tinpan_depth_vertex
    ldrd    r2, r3, [r0], #8
    smlawb  r12, r4, r2, r7
    smlawt  r12, r5, r2, r12
    smlawb  r12, r6, r3, r12
    asrs    r3, r12, #{DEPTH_SHIFT}
    bmi     .Lnear\@
    add     r12, r12, r8
    clz     lr, r12
    lsl     r12, r12, lr
    lsr     r12, r12, #31 - {INDEX_BITS}
    ldrh    r2, [r9, r12, lsl #1]
    lsl     r2, r2, lr
    adds    r2, r2, r2                      @ so that the high word of a product is in subpixels
.Ldepth\@:
    strd    r2, r3, [r1], #8
    .subsection 1
.Lnear\@:
    movs    r2, #0                          @ which makes x and y 0
    mov     r3, #{NEAR} << 16
    b       .Ldepth\@
    .subsection 0
.endm

@ r0 positions, r1 out, r4-r11 the rows; the screen's size is on the stack.
.macro tinpan_screen_vertex
    ldrd    r2, r3, [r0], #8
    smlawb  r12, r4, r2, r7
    smlawt  r12, r5, r2, r12
    smlawb  r12, r6, r3, r12
    smlawb  lr, r8, r2, r11
    smlawt  lr, r9, r2, lr
    smlawb  lr, r10, r3, lr
    ldr     r2, [r1]
    smmul   r12, r12, r2
    smmul   lr, lr, r2
    ldrd    r2, r3, [sp]
    cmp     r12, r2
    it      lo
    cmplo   lr, r3
    bhs     .Loutside\@
.Lstore\@:
    pkhbt   r2, r12, lr, lsl #16
    str     r2, [r1], #8
    .subsection 1
.Loutside\@:
    cmp     r12, r2
    ite     ge
    movge   r2, #{RIGHT}
    lsrlt   r2, r12, #31
    cmp     lr, r3
    ite     ge
    movge   r3, #{BOTTOM} / {TOP}
    lsrlt   r3, lr, #31
    orr     r2, r2, r3, lsl #2
    add     r3, r12, #{GUARD_EDGE}
    cmp     r3, #2 * {GUARD_EDGE}
    itt     lo
    addlo   r3, lr, #{GUARD_EDGE}
    cmplo   r3, #2 * {GUARD_EDGE}
    it      hs
    orrhs   r2, r2, #{GUARD}
    strh    r2, [r1, #{CLIP}]
    b       .Lstore\@
    .subsection 0
.endm
.if {LEFT} != 1 || {TOP} != 4
.error "a sign bit is shifted into these flags"
.endif

.section .text.tinpan_project_dsp, "ax", %progbits
.balign 4
.global tinpan_project_dsp
.type tinpan_project_dsp, %function
.thumb_func
tinpan_project_dsp:
    push    {{r4-r11, lr}}
    ldm     r0, {{r0-r3, r9}}
    add     r10, r1, r2, lsl #3
    ldrd    r4, r5, [r3, #{SIZE}]
    push    {{r0-r3}}
    push    {{r4, r5, r10}}
    add     r4, r3, #{ROWS} + 32
    ldm     r4, {{r4-r7}}
    ldr     r8, [r3, #{NEAR_W}]
    sub     r9, r9, #2 << {INDEX_BITS}
    lsrs    r2, r2, #1
    bcs     2f
1:  tinpan_depth_vertex
2:  tinpan_depth_vertex
    cmp     r1, r10
    bne     1b

    add     r0, sp, #12
    ldm     r0, {{r0-r3}}
    add     r4, r3, #{ROWS}
    ldm     r4, {{r4-r11}}
    lsrs    r2, r2, #1
    bcs     4f
3:  tinpan_screen_vertex
4:  tinpan_screen_vertex
    ldr     r2, [sp, #8]
    cmp     r1, r2
    bne     3b
    add     sp, sp, #28
    pop     {{r4-r11, pc}}
.subsection 1
.size tinpan_project_dsp, . - tinpan_project_dsp
.subsection 0

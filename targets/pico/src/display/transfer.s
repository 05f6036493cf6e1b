@ tinpan_to_colors(r0 indices, r1 colours, r2 palette, r3 the indices' end): looks up each pixel's
@ 16-bit colour. Both are word-aligned, and the pixels are a multiple of 48 in number. Follows the
@ C convention. On a Cortex-M0+, four pixels take 8 cycles if they are like the four before, as in a
@ flat face, a sky or a dither, and otherwise 30.
@
@ r4 is the last word of indices, and r5 and r6 are its colours.
.syntax unified
.thumb

@ \to becomes the colour of the index in \from.
.macro tinpan_look_up to, from
    adds    \to, \from, \from
    ldrh    \to, [r2, \to]
.endm

.section .text.tinpan_to_colors, "ax", %progbits
.balign 4
.global tinpan_to_colors
.thumb_func
tinpan_to_colors:
    push    {{r4-r7, lr}}
    mov     r12, r3
    ldr     r4, [r0]
    mvns    r4, r4
1:  .rept 12
    ldm     r0!, {{r3}}
    cmp     r3, r4
    beq     2f
    movs    r4, r3
    uxtb    r5, r4
    tinpan_look_up r5, r5
    lsrs    r7, r4, #8
    uxtb    r7, r7
    tinpan_look_up r7, r7
    lsls    r7, r7, #16
    orrs    r5, r7
    lsrs    r6, r4, #16
    uxtb    r6, r6
    tinpan_look_up r6, r6
    lsrs    r7, r4, #24
    tinpan_look_up r7, r7
    lsls    r7, r7, #16
    orrs    r6, r7
2:  stm     r1!, {{r5, r6}}
    .endr
    cmp     r0, r12
    beq     3f
    b       1b
3:  pop     {{r4-r7, pc}}

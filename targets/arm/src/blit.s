@ Blit::draw_scaled for a picture of one byte to a pixel, in four routines that take a `Job` of blit.rs
@ in r0. One source serves the ARM9 in ARM state and the Cortex-M4 in Thumb-2. All follow the C
@ convention, and need no alignment. A pixel takes about 9 cycles, or 11 if it is stepped.
@
@ r1 is the picture's pixel and r2 the image's row. r3 and r4 are the column and its step, r5 the
@ inks or the one index, r6 and r7 the columns and rows that are left, and r8 the row's number.
.syntax unified

.macro tinpan_blit_load pixel, is_stepped
    .if \is_stepped
    asr     \pixel, r3, #16
    add     r3, r3, r4
    ldrb    \pixel, [r2, \pixel]
    .else
    ldrb    \pixel, [r2], #1
    .endif
.endm

.macro tinpan_blit_store pixel, place, is_solid
    cmp     \pixel, #0
    .if \is_solid
    it      ne
    strbne  r5, [r1, #\place]
    .else
    itt     ne
    ldrbne  \pixel, [r5, \pixel]
    strbne  \pixel, [r1, #\place]
    .endif
.endm

@ A routine that is not stepped takes the image's columns one by one from the left.
.macro tinpan_blit name, is_stepped, is_solid
.section .text.\name, "ax", %progbits
.balign 4
.global \name
.type \name, %function
\name:
    push    {{r4-r11}}
    ldmia   r0!, {{r1, r4, r5, r7, r8}}
1:  ldmia   r0, {{r2, r3, r6, r9}}          @ the pixels, the first column, the columns, the stride
    lsr     r10, r8, #16
    mla     r2, r9, r10, r2
    .if !\is_stepped
    add     r2, r2, r3, lsr #16
    .endif
    subs    r6, r6, #4
    blo     3f
2:  tinpan_blit_load r9, \is_stepped
    tinpan_blit_load r10, \is_stepped
    tinpan_blit_load r11, \is_stepped
    tinpan_blit_load r12, \is_stepped
    tinpan_blit_store r9, 0, \is_solid
    tinpan_blit_store r10, 1, \is_solid
    tinpan_blit_store r11, 2, \is_solid
    tinpan_blit_store r12, 3, \is_solid
    add     r1, r1, #4
    subs    r6, r6, #4
    bhs     2b
3:  adds    r6, r6, #4
    beq     5f
4:  tinpan_blit_load r9, \is_stepped
    tinpan_blit_store r9, 0, \is_solid
    add     r1, r1, #1
    subs    r6, r6, #1
    bne     4b
5:  ldr     r9, [r0, #16]                   @ the gap between rows
    ldr     r10, [r0, #20]                  @ the step down
    add     r1, r1, r9
    add     r8, r8, r10
    subs    r7, r7, #1
    bne     1b
    pop     {{r4-r11}}
    bx      lr
.size \name, . - \name
.endm

tinpan_blit tinpan_blit_plain, 0, 0
tinpan_blit tinpan_blit_plain_solid, 0, 1
tinpan_blit tinpan_blit_stepped, 1, 0
tinpan_blit tinpan_blit_stepped_solid, 1, 1

@ tinpan_gba_blit(r0 job): Blit::draw_in, for rows that are 240 bytes apart. Follows the C convention.
@ The job's words are those of r2-r12: the address of the top left pixel, which may be odd; the
@ columns and the rows, neither 0; the image's pixels; their stride; 256 inks; the Sampling's
@ first column, step across, first row and step down; and the highest value of a pixel.
@ From ROM, a pair of pixels takes 34 cycles, or 25 if it is transparent. A row takes 25 more.
.section .iwram.tinpan_gba_blit, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_blit
.type tinpan_gba_blit, %function
tinpan_gba_blit:
    push    {r4-r11, lr}
    ldmia   r0, {r2-r11}
    push    {r2-r6, r8}                     @ r2-r6 and r8 are kept here, and serve for each row
.Lblit_row:
    mov     r0, r10, lsr #16
    mla     r5, r6, r0, r5                  @ the image's row
    add     r3, r2, r3                      @ the end of the page's
    bic     r12, r3, #1
    tst     r2, #1
    beq     .Lblit_test
    ldrb    r1, [r5, r8, lsr #16]           @ a first pixel that is the right one of its pair
    add     r8, r8, r9
    sub     r2, r2, #1
    mov     r0, #0
.Lblit_partial:
    orrs    lr, r0, r1
    bne     .Lblit_merge
    add     r2, r2, #2
.Lblit_test:
    cmp     r2, r12
    bhs     .Lblit_last
.Lblit_pair:
    ldrb    r0, [r5, r8, lsr #16]
    add     r8, r8, r9
    ldrb    r1, [r5, r8, lsr #16]
    add     r8, r8, r9
    cmp     r0, #0
    cmpne   r1, #0
    beq     .Lblit_partial
    ldrb    r0, [r7, r0]
    ldrb    r1, [r7, r1]
.Lblit_store:
    orr     r0, r0, r1, lsl #8
    strh    r0, [r2], #2
    cmp     r2, r12
    blo     .Lblit_pair
.Lblit_last:
    cmp     r2, r3
    bhs     .Lblit_next
    ldrb    r0, [r5, r8, lsr #16]           @ a last pixel that is the left one of its pair
    cmp     r0, #0
    ldrbne  r0, [r7, r0]
    ldrbne  r1, [r2, #1]
    orrne   r0, r0, r1, lsl #8
    strhne  r0, [r2]
.Lblit_next:
    add     r10, r10, r11
    ldmia   sp, {r2-r6, r8}
    add     r2, r2, #240
    subs    r4, r4, #1
    stmia   sp, {r2-r4}
    bne     .Lblit_row
    add     sp, sp, #24
    pop     {r4-r11, lr}
    bx      lr
.Lblit_merge:                               @ one of the two is transparent
    cmp     r0, #0
    ldrbeq  r0, [r2]
    ldrbeq  r1, [r7, r1]
    ldrbne  r0, [r7, r0]
    ldrbne  r1, [r2, #1]
    b       .Lblit_store
.size tinpan_gba_blit, . - tinpan_gba_blit

@ tinpan_gba_magnify(r0 job): as tinpan_gba_blit, for inks that are not 0 and rows that start on
@ multiples of 4. It is faster where an image is magnified.
@
@ A row of the image becomes a line of inks on the stack, which then goes to each row that shows it.
@ The line is whole words, so up to three pixels beyond each end are read, and masked out.
@ From ROM, a pixel takes 12 cycles to reach the line and 3.5 to reach the picture.
.equ TINPAN_MAGNIFY_LINE, 256               @ after the inks
.equ TINPAN_MAGNIFY_SAVED, 496              @ the pixels, the stride, the first column, and two masks
.equ TINPAN_MAGNIFY_FRAME, 520

.section .iwram.tinpan_gba_magnify, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_magnify
.type tinpan_gba_magnify, %function
tinpan_gba_magnify:
    push    {r4-r11, lr}
    sub     sp, sp, #TINPAN_MAGNIFY_FRAME
    ldmia   r0, {r2-r12}
    mov     r0, #0
    mov     lr, sp
1:  strb    r0, [lr], #1
    subs    r12, r12, #1
    ldrbhs  r0, [r7, #1]!
    bhs     1b
    and     r0, r2, #3                      @ the pixels of the first word that are left of the area
    bic     r2, r2, #3
    add     r3, r3, r0
    mul     r1, r9, r0
    sub     r8, r8, r1
    mvn     lr, #0
    mov     r0, r0, lsl #3
    mov     r12, lr, lsl r0
    rsb     r0, r3, #0
    and     r0, r0, #3                      @ those of the last word that are right of it
    add     r3, r3, r0
    mov     r0, r0, lsl #3
    mov     lr, lr, lsr r0
    add     r0, sp, #TINPAN_MAGNIFY_SAVED
    stmia   r0, {r5, r6, r8, r12, lr}
.Lmagnify_sample:
    add     r0, sp, #TINPAN_MAGNIFY_SAVED
    ldmia   r0, {r5, r6, r8}
    mov     r0, r10, lsr #16
    mla     r5, r6, r0, r5
    add     r6, sp, #TINPAN_MAGNIFY_LINE
    add     r7, r6, r3
2:
    .irp pixel, r0, r1, r12, lr
    ldrb    \pixel, [r5, r8, asr #16]
    add     r8, r8, r9
    ldrb    \pixel, [sp, \pixel]
    .endr
    orr     r0, r0, r1, lsl #8
    orr     r0, r0, r12, lsl #16
    orr     r0, r0, lr, lsl #24
    str     r0, [r6], #4
    cmp     r6, r7
    blo     2b
    ldr     r1, [sp, #TINPAN_MAGNIFY_SAVED + 16]
    and     r0, r0, r1
    str     r0, [r6, #-4]
    add     r8, sp, #TINPAN_MAGNIFY_LINE
    ldr     r0, [r8]
    ldr     r1, [sp, #TINPAN_MAGNIFY_SAVED + 12]
    and     r0, r0, r1
    str     r0, [r8]
    ldr     r5, .Lmagnify_ones
    mvn     r7, r5, lsl #7
.Lmagnify_row:
    sub     r6, r3, #4
.Lmagnify_word:
    ldr     r0, [r8, r6]
    sub     r12, r0, r5                     @ only a byte of 0 gains a top bit by this
    bic     r12, r12, r0
    bics    r12, r12, r7
    bne     .Lmagnify_partial
.Lmagnify_store:
    str     r0, [r2, r6]
    subs    r6, r6, #4
    bge     .Lmagnify_word
.Lmagnify_next:
    subs    r4, r4, #1
    beq     .Lmagnify_end
    add     r2, r2, #240
    mov     r0, r10, lsr #16
    add     r10, r10, r11
    cmp     r0, r10, lsr #16
    beq     .Lmagnify_row
    b       .Lmagnify_sample
.Lmagnify_partial:
    cmp     r0, #0
    bne     3f
    subs    r6, r6, #4
    bge     .Lmagnify_word
    b       .Lmagnify_next
3:  and     r12, r0, r7                     @ a mask of the bytes that are not 0
    add     r12, r12, r7
    orr     r12, r12, r0
    and     r12, r5, r12, lsr #7
    rsb     r12, r12, r12, lsl #8
    ldr     lr, [r2, r6]
    bic     lr, lr, r12
    orr     r0, r0, lr
    b       .Lmagnify_store
.Lmagnify_end:
    add     sp, sp, #TINPAN_MAGNIFY_FRAME
    pop     {r4-r11, lr}
    bx      lr
.Lmagnify_ones:
    .word   0x01010101
.size tinpan_gba_magnify, . - tinpan_gba_magnify

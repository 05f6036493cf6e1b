@ tinpan_gba_blit(r0 job): Blit::draw_scaled for a mode 4 page. Follows the C convention.
@ The job's words are those of r2-r11: the address of the top left pixel, which may be odd; the
@ columns and the rows, neither 0; the image's pixels; their stride; 256 inks; and the Sampling's
@ first column, step across, first row and step down.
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

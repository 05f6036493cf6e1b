@ tinpan_gba_texture(r0 quad, r1 page, r2 the first spot, r3 the texture's mask, a Job): Brush::fill
@ for a mode 4 page, with the macros and registers of fill.s. It follows the C convention, and stays
@ within the page and the texture, whatever the numbers. The mask's low bits, which select no
@ texel, are the flags below and, in perspective, the texture's v shift.
@
@ With texels in ROM it takes about 360 cycles a quad, 27 a row, 18 a lone pixel at either end of a
@ row and 14 a pair. In perspective it takes 110 more for a row, and 170 for each run.
@
@ r10 is the spot at the start of the row and r11 its step, r12 the mask, lr the texels, r3 the inks.
.equ TINPAN_HOLES, 1
.equ TINPAN_PERSPECTIVE, 2
.equ TINPAN_V_SHIFT, 2                      @ the bit at which it starts

@ After the corners on the stack come four words, the saved registers and the job. That starts with
@ the inks, from which the rest are counted.
.equ TINPAN_TEXTURE_FRAME, TINPAN_CORNERS + 32 + 16
.equ TINPAN_INKS, TINPAN_TEXTURE_FRAME + 36
.equ TINPAN_DOWN, 16
.equ TINPAN_MAPPING, TINPAN_DOWN            @ in perspective
.equ TINPAN_SHIFT, -52                      @ what leaves 13 bits of the nearness
.equ TINPAN_REST, -48                       @ the pixels of the span that no run has had
.equ TINPAN_FROM, -44                       @ u and v at the start of the next run
.equ TINPAN_PAIR_BYTES, 24                  @ the code for one pair

@ r2 = the texel at the spot in r1.
.macro tinpan_texel
    and     r2, r1, r12
    orr     r2, r2, r2, lsl #{FRACTION}
    ldrb    r2, [lr, r2, lsr #2 * {FRACTION}]
.endm

@ A byte that is stored to video memory sets both pixels of its pair.
.macro tinpan_eight_pairs
    .rept 8
    tinpan_texel
    ldrb    r2, [r3, r2]
    strb    r2, [r0], #2
    add     r1, r1, r11, lsl #1
    .endr
.endm

@ The pixel at r0, which is odd, takes the ink of the texel in r2. r0 goes back to its pair.
.macro tinpan_lone_first spare, if
    ldrb\if r2, [r3, r2]
    ldrb    \spare, [r0, #-1]!
    orr\if  r2, \spare, r2, lsl #8
.endm

@ Likewise where it is even.
.macro tinpan_lone_last spare, if
    ldrb\if r2, [r3, r2]
    ldrb\if \spare, [r0, #1]
    orr\if  r2, r2, \spare, lsl #8
    strh\if r2, [r0]
.endm

.macro tinpan_next_textured_row row
    ldr     r2, [r3, #TINPAN_DOWN]
    add     r10, r10, r2
    tinpan_next_row \row
.endm

@ r1 and r2 = u and v, for the nearness in r7, r8 and r9 scaled by it, and the mapping at r10.
@ Changes r4-r6.
.macro tinpan_divide
    ldr     r5, [r3, #TINPAN_SHIFT]
1:  mov     r6, r7, asr r5
    sub     r6, r6, #4096
    cmp     r6, #4096
    adrhs   r4, 2f
    bhs     .Ltexture_shift
2:  ldr     r4, .Ltexture_table
    add     r6, r6, r6
    ldrh    r6, [r4, r6]
    mov     r6, r6, lsl #16
    smull   r4, r1, r6, r8
    smull   r4, r2, r6, r9
    ldrb    r4, [r10, #{EXPONENT}]
    and     r4, r4, #15
    sub     r4, r5, r4
    subs    r4, r4, #5
    movpl   r1, r1, asr r4
    movpl   r2, r2, asr r4
    rsbmi   r4, r4, #0
    movmi   r1, r1, lsl r4
    movmi   r2, r2, lsl r4
.endm

.section .iwram.tinpan_gba_texture, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_texture
.type tinpan_gba_texture, %function
tinpan_gba_texture:
    push    {{r4-r11, lr}}
    add     r10, sp, #36 + TINPAN_DOWN
    ldmia   r10, {{r10, r11, lr}}
    mov     r4, #14
    str     r4, [sp, #-16]!
    ldmia   r0, {{r4-r7}}
    push    {{r4-r7}}
    push    {{r4-r7}}
    tinpan_start .Ltexture_done, 4, r5, r6, r7
    mla     r2, r10, r9, r2
    mov     r10, r2
    mov     r12, r3
.Ltexture_left:
    tinpan_follow texture_left, 4, r4, r5, r1, r2, r2
    ldr     r1, [sp, #TINPAN_RIGHT_END]
    cmp     r1, r9
    bne     1f
.Ltexture_right:
    ldr     r0, [sp, #TINPAN_RIGHT]
    tinpan_follow texture_right, -4, r6, r7, r2, r1, r2
    ldr     r1, [sp, #TINPAN_LEFT_END]
1:  tinpan_band
    add     r3, sp, #TINPAN_INKS
.Ltexture_choose:
    tst     r12, #TINPAN_HOLES | TINPAN_PERSPECTIVE
    bne     .Ltexture_any_row
.Ltexture_row:
    mov     r0, r4, asr #16
    rsbs    r2, r0, r6, asr #16             @ the span has pixels,
    rsbshi  r1, r6, #(TINPAN_WIDTH + 1) << 16   @ is on the page,
    rsbshi  r1, r2, #18                     @ and is in the table
    bls     .Ltexture_any_span
    mla     r1, r11, r0, r10
    add     r0, r8, r0
    tst     r0, #1
    addeq   r2, r2, #(.Ltexture_lengths - 1f - 8) / 4
1:  ldreq   pc, [pc, r2, lsl #2]
    tinpan_texel
    tinpan_lone_first r3
    strh    r2, [r0], #2
    add     r3, sp, #TINPAN_INKS
    add     r1, r1, r11
    add     r2, r8, r6, asr #16
    sub     r2, r2, r0
    ldr     pc, [pc, r2, lsl #2]
    nop
.Ltexture_lengths:
    .irp pairs, 0, 1, 2, 3, 4, 5, 6, 7, 8
    .word   .Ltexture_even_end - \pairs * TINPAN_PAIR_BYTES
    .word   .Ltexture_odd_end - \pairs * TINPAN_PAIR_BYTES
    .endr
    tinpan_eight_pairs
.Ltexture_even_end:
    tinpan_next_textured_row .Ltexture_row
.Ltexture_band_done:
    tinpan_turn .Ltexture_left, .Ltexture_right
.Ltexture_done:
    add     sp, sp, #TINPAN_TEXTURE_FRAME
    pop     {{r4-r11, lr}}
    bx      lr

    tinpan_eight_pairs
.Ltexture_odd_end:
    tinpan_texel
    tinpan_lone_last r1
    tinpan_next_textured_row .Ltexture_row
    tinpan_turn .Ltexture_left, .Ltexture_right
    b       .Ltexture_done

.Ltexture_any_row:
    mov     r0, r4, asr #16
.Ltexture_any_span:
    mov     r1, r6, asr #16
    bic     r0, r0, r0, asr #31
    cmp     r1, #TINPAN_WIDTH
    movgt   r1, #TINPAN_WIDTH
    cmp     r0, r1
    bge     .Ltexture_next
    push    {{r4-r6}}
    tst     r12, #TINPAN_PERSPECTIVE
    bne     .Ltexture_perspective
    sub     r5, r1, r0
    mla     r1, r11, r0, r10
    add     r0, r8, r0
    adr     r4, .Ltexture_span_done

@ Fills r5 pixels from r0, and goes to r4. If they end on an even address, r0 is left there.
.Ltexture_run:
    tst     r12, #TINPAN_HOLES
    bne     .Ltexture_holes
    tst     r0, #1
    beq     1f
    tinpan_texel
    tinpan_lone_first r6
    strh    r2, [r0], #2
    add     r1, r1, r11
    sub     r5, r5, #1
1:  and     r6, r5, #14
    rsb     r6, r6, #16
    add     r6, r6, r6, lsl #1
    add     pc, pc, r6, lsl #2
    nop
2:  tinpan_eight_pairs
    subs    r5, r5, #16
    bpl     2b
    tst     r5, #1
    moveq   pc, r4
    tinpan_texel
    tinpan_lone_last r6
    mov     pc, r4

.Ltexture_holes:
    tst     r0, #1
    beq     2f
    tinpan_texel
    cmp     r2, #0
    tinpan_lone_first r6, ne
    strhne  r2, [r0]
    add     r0, r0, #2
    add     r1, r1, r11
    sub     r5, r5, #1
    b       2f
1:  tinpan_texel
    cmp     r2, #0
    ldrbne  r2, [r3, r2]
    strbne  r2, [r0]
    add     r0, r0, #2
    add     r1, r1, r11, lsl #1
2:  subs    r5, r5, #2
    bpl     1b
    tst     r5, #1
    moveq   pc, r4
    tinpan_texel
    cmp     r2, #0
    tinpan_lone_last r6, ne
    mov     pc, r4

.Ltexture_runs_done:
    pop     {{r7-r9}}
.Ltexture_span_done:
    pop     {{r4-r6}}
.Ltexture_next:
    tinpan_next_textured_row .Ltexture_choose
    b       .Ltexture_band_done

@ Perspective::runs, from column r0 up to r1. Between runs, r7-r9 are the values of the three slopes.
.Ltexture_perspective:
    push    {{r7-r9}}
    add     r2, r9, r9, lsr #24
    and     r2, r2, #255                    @ the row's number
    bic     r4, r0, #1
    add     r0, r8, r0
    sub     r1, r1, r4
    str     r1, [r3, #TINPAN_REST]
    ldr     r10, [r3, #TINPAN_MAPPING]
    mov     r1, r10
    .irp value, r7, r8, r9
    ldmia   r1!, {{r5, r6, r11}}
    mla     r5, r6, r4, r5
    mla     \value, r11, r2, r5
    .endr
    tinpan_divide
    str     r1, [r3, #TINPAN_FROM]
    str     r2, [r3, #TINPAN_FROM + 4]
.Ltexture_next_run:
    ldr     r6, [r3, #TINPAN_REST]
    cmp     r6, #64
    movgt   r6, #64
    ldr     r4, [r10, #4]
    movs    r5, r4
    rsbmi   r5, r5, #0
    mov     r1, r7, asr #4
    mov     r11, #2                         @ the run is 2 to this power long
    sub     r6, r6, #1
    movs    r6, r6, lsr #2
    beq     4f
3:  cmp     r5, r1
    bgt     4f
    add     r11, r11, #1
    mov     r1, r1, asr #2
    movs    r6, r6, lsr #1
    bne     3b
4:  add     r7, r7, r4, lsl r11
    ldr     r4, [r10, #16]
    add     r8, r8, r4, lsl r11
    ldr     r4, [r10, #28]
    add     r9, r9, r4, lsl r11
    tinpan_divide
    sub     r6, r3, #-TINPAN_FROM
    ldmia   r6, {{r4, r5}}
    stmia   r6, {{r1, r2}}
    mov     r6, #1
    mov     r6, r6, lsl r11
    sub     r1, r1, r4
    sub     r2, r2, r5
    add     r1, r1, r6, lsr #1
    add     r2, r2, r6, lsr #1
    mov     r1, r1, asr r11
    mov     r2, r2, asr r11
    mov     r11, r12, lsr #TINPAN_V_SHIFT
    and     r11, r11, #31
    add     r4, r4, r5, lsl r11
    add     r11, r1, r2, lsl r11
    ldr     r1, [r10, #{BASE}]
    add     r1, r1, r4
    ldr     r5, [r3, #TINPAN_REST]
    subs    r2, r5, r6
    str     r2, [r3, #TINPAN_REST]
    movgt   r5, r6
    adrgt   r4, .Ltexture_next_run
    adrle   r4, .Ltexture_runs_done
    tst     r0, #1
    addne   r1, r1, r11
    subne   r5, r5, #1
    b       .Ltexture_run

@ Finds the shift in r5 anew, and the leading bits less 4096 in r6. Goes to r4.
.Ltexture_shift:
    cmp     r7, #{LEAST_NEARNESS}
    movlt   r5, #0
    movlt   r6, #0
    blt     2f
1:  cmp     r6, #0
    sublt   r5, r5, #1
    addge   r5, r5, #1
    mov     r6, r7, asr r5
    sub     r6, r6, #4096
    cmp     r6, #4096
    bhs     1b
2:  str     r5, [r3, #TINPAN_SHIFT]
    mov     pc, r4
.Ltexture_table:
    .word   {DISTANCE_RECIPROCALS}

    tinpan_follow_rarely texture_left, 4, r5, r2
    tinpan_follow_rarely texture_right, -4, r7, r2
.size tinpan_gba_texture, . - tinpan_gba_texture

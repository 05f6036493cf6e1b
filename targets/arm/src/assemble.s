@ The light on a part's vertices, and its polygons made into faces. One source serves the ARM7 and
@ the ARM9 in ARM state, and the Cortex-M4 in Thumb-2. Cycles are those of the GBA, where it runs
@ from IWRAM.
.syntax unified
.if {IWRAM}
.section .iwram.tinpan_assemble, "ax", %progbits
.arm
.else
.section .text.tinpan_assemble, "ax", %progbits
.endif

@ \out = the signed byte \index of r2.
.macro tinpan_byte out, index
    .if {THUMB}
    sbfx    \out, r2, #8 * \index, #8
    .else
    mov     \out, r2, lsl #24 - 8 * \index
    mov     \out, \out, asr #24
    .endif
.endm

@ The light on the normal in r2's low three bytes, as r2, from the ambient in r12 and the first
@ light in \x, \y and \z. It calls \further if \count is above 1. Changes r3 and \spare.
.macro tinpan_brightness x, y, z, spare, count, further
    tinpan_byte \spare, 0
    mul     r3, \x, \spare
    tinpan_byte \spare, 1
    mla     r3, \y, \spare, r3
    tinpan_byte \spare, 2
    mla     r3, \z, \spare, r3
    bic     r3, r3, r3, asr #31
    cmp     \count, #1
    it      hi
    blhi    \further
    add     r2, r12, r3, lsr #13
    cmp     r2, #255
    it      hi
    movhi   r2, #255
.endm

@ tinpan_light_part(r0 assembly, r1 normals, r2 count from 1 to 64): Placement::light.
@ Follows the C convention. With normals in ROM, a vertex takes 34 cycles under one light.
.balign 4
.global tinpan_light_part
.type tinpan_light_part, %function
tinpan_light_part:
    push    {{r4-r10, lr}}
    add     r9, r1, r2, lsl #2
    add     r10, r0, #{POINTS} + 4
    ldrsh   r4, [r0, #{LAMPS}]
    ldrsh   r5, [r0, #{LAMPS} + 2]
    ldrsh   r6, [r0, #{LAMPS} + 4]
    ldrb    r12, [r0, #{AMBIENT}]
    ldrb    r8, [r0, #{LAMP_COUNT}]
1:  ldr     r2, [r1], #4
    tinpan_brightness r4, r5, r6, r7, r8, .Lfurther_lamps
    strb    r2, [r10], #8
    cmp     r1, r9
    bne     1b
    pop     {{r4-r10, lr}}
    bx      lr

@ Adds to r3 the further lights of the assembly at r0, on the normal in r2. About 70 cycles for two.
.Lfurther_lamps:
    push    {{r0, r4-r8}}
    tinpan_byte r4, 0
    tinpan_byte r5, 1
    tinpan_byte r6, 2
    ldrb    r7, [r0, #{LAMP_COUNT}]
    cmp     r7, #2
    ite     hi
    movhi   r7, #2
    movls   r7, #1
1:  ldrsh   r2, [r0, #{LAMPS} + 6]
    mul     r8, r2, r4
    ldrsh   r2, [r0, #{LAMPS} + 8]
    mla     r8, r2, r5, r8
    ldrsh   r2, [r0, #{LAMPS} + 10]
    mla     r8, r2, r6, r8
    bic     r8, r8, r8, asr #31
    add     r3, r3, r8
    add     r0, r0, #6
    subs    r7, r7, #1
    bne     1b
    pop     {{r0, r4-r8}}
    bx      lr
.size tinpan_light_part, . - tinpan_light_part

@ tinpan_assemble(r0 assembly, r1 polygons, r2 their end, r3 [next face, end of the room])
@ -> the first polygon that it left. Assembly::assemble; it moves the next face on.
@ Follows the C convention. With polygons in ROM and faces in EWRAM, a polygon that faces away takes
@ about 75 cycles, a smooth face 200, and a flat one 230.
@
@ r4-r11 are the four corners' points, of two words each.

@ The stack frame.
.equ TINPAN_POLYGON, 4                      @ before it, the points; the lowest bit is set if mirrored
.equ TINPAN_POLYGONS_END, 8
.equ TINPAN_FACE, 12
.equ TINPAN_LAST_ROOM, 16                   @ the last address at which two faces fit
.equ TINPAN_CURSOR, 20

@ \out = \a * \b, for the parts of sides.
.macro tinpan_product out, a, b
    .if {DSP}
    smulbb  \out, \a, \b
    .else
    mul     \out, \a, \b
    .endif
.endm

@ From the first corner, whose y is in lr, to \corner. With DSP, only the low half of \x is right.
.macro tinpan_side x, y, corner
    sub     \x, \corner, r4
    .if !{DSP}
    mov     \x, \x, lsl #16
    mov     \x, \x, asr #16
    .endif
    rsb     \y, lr, \corner, asr #16
.endm

.balign 4
.global tinpan_assemble
.type tinpan_assemble, %function
tinpan_assemble:
    push    {{r3-r11, lr}}
    ldmia   r3, {{r3, r4}}
    sub     r4, r4, #2 * {FACE_BYTES}
    ldrb    r5, [r0, #{IS_MIRRORED}]
    add     r0, r0, #{POINTS}
    orr     r0, r0, r5
    push    {{r0-r4}}
.Lassemble_next:
    ldmia   sp, {{r0-r2}}
    cmp     r1, r2
    beq     .Lassemble_done
    ldr     r2, [r1], #8
    str     r1, [sp, #TINPAN_POLYGON]
    mov     lr, #63 << 3
    and     r4, lr, r2, lsl #3
    and     r6, lr, r2, lsr #5
    and     r8, lr, r2, lsr #13
    and     r10, lr, r2, lsr #21
    tst     r0, #1
    bne     .Lassemble_mirrored
.Lassemble_corners:
    add     r4, r4, r0
    add     r6, r6, r0
    add     r8, r8, r0
    add     r10, r10, r0
    ldmia   r4, {{r4, r5}}
    ldmia   r6, {{r6, r7}}
    ldmia   r8, {{r8, r9}}
    ldmia   r10, {{r10, r11}}
    orr     r2, r5, r7
    orr     r2, r2, r9
    orr     r2, r2, r11
    tst     r2, #0xFF00
    bne     .Lassemble_flagged
.Lassemble_area:
    mov     lr, r4, asr #16
    tinpan_side r2, r3, r8
    tinpan_side r0, r1, r6
    tinpan_product r12, r1, r2
    tinpan_product r0, r3, r0
    sub     r12, r12, r0                    @ the first triangle's area
    tinpan_side r0, r1, r10
    tinpan_product r3, r0, r3
    tinpan_product r2, r1, r2
    subs    r3, r3, r2                      @ the second's
    it      le
    cmple   r12, #0
    ble     .Lassemble_next

    @ r3 becomes 0 to keep the quad, 1 for its first triangle, 2 for its second, or 3 for both.
    cmp     r3, #0
    it      le
    movle   r3, #1
    ble     1f
    cmp     r12, #0
    it      le
    movle   r3, #2
    ble     1f
    add     r12, r12, r3
    tinpan_side r2, r3, r6
    tinpan_product r0, r3, r0
    tinpan_product r1, r2, r1
    sub     r0, r0, r1
    cmp     r0, r12
    ite     ls
    movls   r3, #0
    movhi   r3, #3
1:  cmp     r5, r7                          @ depths are the high halves
    ittee   lo
    movlo   r1, r5
    movlo   r2, r7
    movhs   r1, r7
    movhs   r2, r5
    .irp word, r9, r11
    cmp     \word, r1
    it      lo
    movlo   r1, \word
    cmp     \word, r2
    it      hi
    movhi   r2, \word
    .endr
    mov     r1, r1, lsr #16                 @ the nearest
    mov     r2, r2, lsr #16                 @ the farthest
    ldr     r0, [sp]
    bic     r0, r0, #1
    sub     r0, r0, #{POINTS}
    ldr     r12, [r0, #{FOG_DEPTH}]
    cmp     r2, r12
    bgt     .Lassemble_foggy
.Lassemble_clear:
    and     r5, r5, #255
    and     r7, r7, #255
    and     r9, r9, #255
    orr     r5, r5, r7, lsl #8
    orr     r5, r5, r9, lsl #16
    orr     r11, r5, r11, lsl #24           @ the corners' lights
    mov     r7, r3
    ldr     r5, [sp, #TINPAN_POLYGON]
    ldr     r5, [r5, #-4]                   @ the normal and the style
    ldrb    r3, [r0, #{STYLE}]
    orr     r5, r5, r3, lsl #24
    add     r9, r1, r2
    mov     r9, r9, lsr #1
    sub     r3, r2, r1
    tst     r5, #{WALL} << 24
    it      ne
    movne   r1, r2
    tst     r5, #{GROUND} << 24
    bne     .Lassemble_ground
.Lassemble_keyed:
    orr     r9, r1, r9, lsl #16             @ both depths
    ldrb    r3, [r0, #{SMOOTH}]
    tst     r3, r5, lsr #24
    bne     .Lassemble_lit
    push    {{r4, r6, r8}}
    ldrsh   r4, [r0, #{LAMPS}]
    ldrsh   r6, [r0, #{LAMPS} + 2]
    ldrsh   r8, [r0, #{LAMPS} + 4]
    ldrb    r12, [r0, #{AMBIENT}]
    ldrb    r11, [r0, #{LAMP_COUNT}]
    mov     r2, r5
    tinpan_brightness r4, r6, r8, r1, r11, .Lfurther_lamps
    pop     {{r4, r6, r8}}
    orr     r2, r2, r2, lsl #8
    orr     r11, r2, r2, lsl #16
.Lassemble_lit:
    and     r5, r5, #{COLOR} << 24
    add     r5, r0, r5, lsr #24
    ldrb    r12, [r5, #{SLOTS}]
    ldrb    r5, [r0, #{LAYER}]
    orr     r12, r12, r5, lsl #16
    mov     lr, r9
    ldr     r0, [sp, #TINPAN_FACE]
    ldr     r1, [sp, #TINPAN_LAST_ROOM]
    cmp     r0, r1
    bhi     .Lassemble_stop
    cmp     r7, #0
    bne     .Lassemble_triangles
.Lassemble_write:
    stmia   r0!, {{r4, r6, r8, r10-r12, lr}}
    str     r0, [sp, #TINPAN_FACE]
    b       .Lassemble_next

.Lassemble_triangles:                       @ each repeats the third corner
    and     r2, r11, #255 << 16
    movs    r7, r7, lsr #1
    itt     ne
    bicne   r3, r11, #255 << 8
    orrne   r3, r3, r2, lsr #8
    it      cc
    movcc   r11, r3
    bcc     1f
    mov     r9, r8
    bic     r11, r11, #255 << 24
    orr     r11, r11, r2, lsl #8
    it      eq
    moveq   r10, r8
    beq     .Lassemble_write
    stmia   r0!, {{r4, r6, r8, r9, r11, r12, lr}}
    mov     r11, r3
1:  mov     r6, r8
    b       .Lassemble_write

.Lassemble_ground:
    cmp     r3, #{GROUND_DEPTH}
    it      gt
    movgt   r3, #{GROUND_DEPTH}
    add     r1, r1, r3
    bic     r1, r1, #0x10000
    b       .Lassemble_keyed

.Lassemble_mirrored:
    sub     r0, r0, #1
    mov     r2, r6
    mov     r6, r10
    mov     r10, r2
    b       .Lassemble_corners

.Lassemble_flagged:
    and     r3, r5, r7
    and     r3, r3, r9
    and     r3, r3, r11
    tst     r3, #(255 - {CLIP}) << 8
    bne     .Lassemble_next
    tst     r2, #{CLIP} << 8
    beq     .Lassemble_area
    b       .Lassemble_stop

.Lassemble_foggy:
    ldr     r12, [r0, #{FOG_SPAN}]
    sub     lr, r2, r1
    cmp     lr, r12
    ble     .Lassemble_clear
.Lassemble_stop:
    ldr     r1, [sp, #TINPAN_POLYGON]
    sub     r1, r1, #8
.Lassemble_done:
    ldr     r2, [sp, #TINPAN_FACE]
    add     sp, sp, #TINPAN_CURSOR
    pop     {{r3-r11, lr}}
    str     r2, [r3]
    mov     r0, r1
    bx      lr
.size tinpan_assemble, . - tinpan_assemble

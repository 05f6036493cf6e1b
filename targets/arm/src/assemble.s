@ The light on a part's vertices, and its polygons made into faces. One source serves the ARM7 and
@ the ARM9 in ARM state, and the Cortex-M4 in Thumb-2. Cycles are those of the GBA, where it runs
@ from IWRAM. The offsets of the assembly's fields count from its points.
.syntax unified
.if {THUMB}
@ An M33's DSP extension is not passed on to global asm.
.arch armv7e-m
.endif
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

@ \out = the level of the light in r11, over the \ambient.
.macro tinpan_level out, ambient
    add     \out, \ambient, r11, lsr #13
    cmp     \out, #255
    it      hi
    movhi   \out, #255
.endm

@ tinpan_light_part(r0 assembly, r1 normals, r2 count from 1 to 64): Placement::light.
@ Follows the C convention. With normals in ROM, a vertex takes 34 cycles under one light.
.balign 4
.global tinpan_light_part
.type tinpan_light_part, %function
tinpan_light_part:
    push    {{r4-r11, lr}}
    add     r9, r1, r2, lsl #2
    add     r0, r0, #{POINTS}
    add     r10, r0, #4
    ldrsh   r4, [r0, #{LAMPS}]
    ldrsh   r5, [r0, #{LAMPS} + 2]
    ldrsh   r6, [r0, #{LAMPS} + 4]
    ldrb    r12, [r0, #{AMBIENT}]
    ldrb    r8, [r0, #{LAMP_COUNT}]
1:  ldr     r2, [r1], #4
    tinpan_byte r7, 0
    mul     r11, r4, r7
    tinpan_byte r7, 1
    mla     r11, r5, r7, r11
    tinpan_byte r7, 2
    mla     r11, r6, r7, r11
    bic     r11, r11, r11, asr #31
    cmp     r8, #1
    it      hi
    blhi    .Lfurther_lamps
    tinpan_level r2, r12
    strb    r2, [r10], #8
    cmp     r1, r9
    bne     1b
    pop     {{r4-r11, lr}}
    bx      lr

@ Adds to r11 the further lights, on the normal in r2, for the points at r0. Two take 70 cycles.
.Lfurther_lamps:
    push    {{r0, r3-r8}}
    tinpan_byte r4, 0
    tinpan_byte r5, 1
    tinpan_byte r6, 2
    ldrb    r7, [r0, #{LAMP_COUNT}]
    cmp     r7, #2
    ite     hi
    movhi   r7, #2
    movls   r7, #1
1:  ldrsh   r3, [r0, #{LAMPS} + 6]
    mul     r8, r3, r4
    ldrsh   r3, [r0, #{LAMPS} + 8]
    mla     r8, r3, r5, r8
    ldrsh   r3, [r0, #{LAMPS} + 10]
    mla     r8, r3, r6, r8
    bic     r8, r8, r8, asr #31
    add     r11, r11, r8
    add     r0, r0, #6
    subs    r7, r7, #1
    bne     1b
    pop     {{r0, r3-r8}}
    bx      lr
.size tinpan_light_part, . - tinpan_light_part

@ tinpan_assemble(r0 assembly, r1 polygons, r2 their end, r3 faces, the end of their room)
@ -> r0 the next face, r1 the first polygon that it left. Assembly::assemble.
@ Follows the C convention. With polygons in ROM and faces in EWRAM, a polygon that faces away takes
@ about 66 cycles, a smooth face 195, and a flat one 230.
@
@ r1 is the next polygon, and r4-r11 are the four corners' points, of two words each.

@ The stack frame, which starts with the points.
.equ TINPAN_PLAIN_END, 4                    @ the polygons' end, or zero if they are mirrored
.equ TINPAN_FACE, 8                         @ after it, the last address at which two faces fit
.equ TINPAN_POLYGONS_END, 16
.equ TINPAN_SAVED, 20

@ \out = \x * \y, plus any \sum, for the parts of two sides. \x is a difference of whole corners.
@ DSP multiplies its low half. Elsewhere the high halves cancel in an area, if no x is negative.
.macro tinpan_product out, x, y, sum
    .ifb \sum
    .if {DSP}
    smulbb  \out, \x, \y
    .else
    mul     \out, \x, \y
    .endif
    .elseif {DSP}
    smlabb  \out, \x, \y, \sum
    .else
    mla     \out, \x, \y, \sum
    .endif
.endm

@ Reads a polygon, and finds its corners among the points. \b and \d take the second and the fourth.
.macro tinpan_polygon b, d
    ldr     r2, [r1], #8
    mov     lr, #63 << 3
    and     r4, lr, r2, lsl #3
    and     \b, lr, r2, lsr #5
    and     r8, lr, r2, lsr #13
    and     \d, lr, r2, lsr #21
.endm

@ Makes a triangle: a corner takes the third's place and light, and keeps its own depth.
.macro tinpan_drop_corner at, word
    mov     \at, r8
    and     r2, r9, #255
    bic     \word, \word, #255
    orr     \word, \word, r2
    mov     r3, #0
    b       .Lassemble_shaped
.endm

.balign 4
.global tinpan_assemble
.type tinpan_assemble, %function
tinpan_assemble:
    push    {{r2, r4-r11, lr}}
    ldr     r4, [sp, #40]
    subs    r4, r4, #2 * {FACE_BYTES}
    it      cc
    movcc   r4, #0                          @ an empty slice may have so low an address
    add     r0, r0, #{POINTS}
    ldrb    r5, [r0, #{IS_MIRRORED}]
    sub     r5, r5, #1
    and     r2, r2, r5
    push    {{r0, r2-r4}}
.Lassemble_next:
    ldmia   sp, {{r0, r2}}
    cmp     r1, r2
    bhs     .Lassemble_mirrored_or_done
.Lassemble_polygon:
    tinpan_polygon r6, r10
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
    sub     r2, r8, r4
    rsb     r3, lr, r8, asr #16
    rsb     r12, lr, r6, asr #16
    sub     r0, r4, r6
    sub     lr, lr, r10, asr #16
    tinpan_product r12, r2, r12
    tinpan_product r12, r0, r3, r12         @ the first triangle's area
    sub     r0, r10, r4
    tinpan_product r3, r0, r3
    tinpan_product r3, r2, lr, r3           @ the second's
    cmp     r12, #0
    it      le
    cmple   r3, #0
    ble     .Lassemble_next
    cmp     r3, #0
    ble     .Lassemble_first_triangle
    cmp     r12, #0
    ble     .Lassemble_second_triangle
    add     r12, r12, r3
    sub     r2, r6, r4
    mov     r3, r4, asr #16
    rsb     r3, r3, r6, asr #16
    tinpan_product lr, r2, lr
    tinpan_product r3, r0, r3, lr
    cmp     r12, r3
    sbc     r3, r3, r3                      @ not zero if the quad has to be split
.Lassemble_shaped:
    .if !{DSP}
    tst     r5, #0x8000
    blne    .Lassemble_shift
    .endif
    and     r0, r5, #255
    and     r2, r7, #255
    orr     r0, r0, r2, lsl #8
    and     r2, r9, #255
    orr     r0, r0, r2, lsl #16
    subs    r2, r5, r7                      @ depths are the high halves
    itt     hi
    subhi   r5, r5, r2
    addhi   r7, r7, r2
    cmp     r9, r11
    itte    hi
    movhi   r2, r9
    movhi   r9, r11
    movls   r2, r11
    orr     r11, r0, r11, lsl #24           @ the corners' lights
    cmp     r9, r5
    it      lo
    movlo   r5, r9
    cmp     r2, r7
    it      hi
    movhi   r7, r2
    mov     r5, r5, lsr #16                 @ the nearest
    mov     r7, r7, lsr #16                 @ the farthest
    ldmia   sp, {{r0, r2, r9, r12}}
    cmp     r9, r12
    bhi     .Lassemble_stop
    ldr     r12, [r0, #{FOG_DEPTH}]
    ldr     r2, [r1, #-4]                   @ the normal and the style
    cmp     r7, r12
    bgt     .Lassemble_foggy
.Lassemble_clear:
    ldrb    lr, [r0, #{STYLE}]
    add     r12, r5, r7
    orr     r2, r2, lr, lsl #24
    tst     r2, #({WALL} | {GROUND}) << 24
    bne     .Lassemble_farther
.Lassemble_keyed:
    ldrb    lr, [r0, #{SMOOTH}]
    mov     r7, r12, lsr #1
    tst     lr, r2, lsr #24
    bne     .Lassemble_lit
    ldrsh   lr, [r0, #{LAMPS}]
    tinpan_byte r12, 0
    mul     r11, lr, r12
    ldrsh   lr, [r0, #{LAMPS} + 2]
    tinpan_byte r12, 1
    mla     r11, lr, r12, r11
    ldrsh   lr, [r0, #{LAMPS} + 4]
    tinpan_byte r12, 2
    mla     r11, lr, r12, r11
    ldrh    r12, [r0, #{AMBIENT}]           @ with the count of lights above it
    bic     r11, r11, r11, asr #31
    cmp     r12, #2 << 8
    it      hs
    blhs    .Lfurther_lamps
    and     r12, r12, #255
    tinpan_level r11, r12
    orr     r11, r11, r11, lsl #8
    orr     r11, r11, r11, lsl #16
.Lassemble_lit:
    and     r2, r2, #{COLOR} << 24
    add     r2, r0, r2, lsr #24
    ldrb    r12, [r2, #{SLOTS}]
    ldrb    r2, [r0, #{LAYER}]
    orr     lr, r5, r7, lsl #16             @ both depths
    cmp     r3, #0
    orr     r12, r12, r2, lsl #16
    bne     .Lassemble_split
.Lassemble_write:
    stmia   r9!, {{r4, r6, r8, r10-r12, lr}}
    str     r9, [sp, #TINPAN_FACE]
    ldr     r2, [sp, #TINPAN_PLAIN_END]
    cmp     r1, r2
    blo     .Lassemble_polygon
    b       .Lassemble_mirrored_or_done

.Lassemble_first_triangle:
    tinpan_drop_corner r10, r11
.Lassemble_second_triangle:
    tinpan_drop_corner r6, r7

.Lassemble_split:                           @ each triangle repeats the third corner
    and     r2, r11, #255 << 16
    bic     r3, r11, #255 << 8
    bic     r11, r11, #255 << 24
    orr     r11, r11, r2, lsl #8
    mov     r7, r8
    stmia   r9!, {{r4, r6-r8, r11, r12, lr}}
    orr     r11, r3, r2, lsr #8
    mov     r6, r8
    b       .Lassemble_write

.Lassemble_farther:
    sub     lr, r7, r5
    tst     r2, #{WALL} << 24
    it      ne
    movne   r5, r7
    tst     r2, #{GROUND} << 24
    beq     .Lassemble_keyed
    cmp     lr, #{GROUND_DEPTH}
    it      gt
    movgt   lr, #{GROUND_DEPTH}
    add     r5, r5, lr
    bic     r5, r5, #0x10000
    b       .Lassemble_keyed

.Lassemble_flagged:
    and     r3, r5, r7
    and     r3, r3, r9
    and     r3, r3, r11
    tst     r3, #(255 - {CLIP}) << 8
    bne     .Lassemble_next
    .if {DSP}
    tst     r2, #{CLIP} << 8
    beq     .Lassemble_area
    b       .Lassemble_stop
    .else
    tst     r2, #({CLIP} | {LEFT}) << 8
    beq     .Lassemble_area
    tst     r2, #{CLIP} << 8
    bne     .Lassemble_stop
    orr     r5, r5, #0x8000                 @ a spare flag says that the corners are shifted
    adr     lr, .Lassemble_area
.Lassemble_shift:                           @ by 32768 to the right, or back
    .irp corner, r4, r6, r8, r10
    eor     \corner, \corner, #0x8000
    .endr
    bx      lr
    .endif

.Lassemble_foggy:
    ldr     r12, [r0, #{FOG_SPAN}]
    sub     lr, r7, r5
    cmp     lr, r12
    ble     .Lassemble_clear
.Lassemble_stop:
    sub     r1, r1, #8
    b       .Lassemble_done

.Lassemble_mirrored_or_done:
    itt     ne
    ldrne   r2, [sp, #TINPAN_POLYGONS_END]
    cmpne   r1, r2
    bne     .Lassemble_mirrored
.Lassemble_done:
    ldr     r0, [sp, #TINPAN_FACE]
    add     sp, sp, #TINPAN_SAVED
    pop     {{r4-r11, lr}}
    bx      lr

.Lassemble_mirrored:
    tinpan_polygon r10, r6
    b       .Lassemble_corners
.size tinpan_assemble, . - tinpan_assemble

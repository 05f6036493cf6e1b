@ tinpan_gba_assemble(r0 assembly, r1 polygons, r2 their end, r3 [next face, end of the room])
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

@ From the first corner, whose y is in lr, to \corner.
.macro tinpan_side x, y, corner
    sub     \x, \corner, r4
    mov     \x, \x, lsl #16
    mov     \x, \x, asr #16
    rsb     \y, lr, \corner, asr #16
.endm

@ It shares a section with the routine whose lights it uses.
.section .iwram.tinpan_gba_light_part, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_assemble
.type tinpan_gba_assemble, %function
tinpan_gba_assemble:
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
    mul     r12, r1, r2
    mul     r0, r3, r0
    sub     r12, r12, r0                    @ the first triangle's area
    tinpan_side r0, r1, r10
    mul     r3, r0, r3
    mul     r2, r1, r2
    subs    r3, r3, r2                      @ the second's
    cmple   r12, #0
    ble     .Lassemble_next

    @ r3 becomes 0 to keep the quad, 1 for its first triangle, 2 for its second, or 3 for both.
    cmp     r3, #0
    movle   r3, #1
    ble     1f
    cmp     r12, #0
    movle   r3, #2
    ble     1f
    add     r12, r12, r3
    tinpan_side r2, r3, r6
    mul     r0, r3, r0
    mul     r1, r2, r1
    sub     r0, r0, r1
    cmp     r0, r12
    movls   r3, #0
    movhi   r3, #3
1:  cmp     r5, r7                          @ depths are the high halves
    movlo   r1, r5
    movlo   r2, r7
    movhs   r1, r7
    movhs   r2, r5
    .irp word, r9, r11
    cmp     \word, r1
    movlo   r1, \word
    cmp     \word, r2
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
    bicne   r3, r11, #255 << 8
    orrne   r3, r3, r2, lsr #8
    movcc   r11, r3
    bcc     1f
    mov     r9, r8
    bic     r11, r11, #255 << 24
    orr     r11, r11, r2, lsl #8
    moveq   r10, r8
    beq     .Lassemble_write
    stmia   r0!, {{r4, r6, r8, r9, r11, r12, lr}}
    mov     r11, r3
1:  mov     r6, r8
    b       .Lassemble_write

.Lassemble_ground:
    cmp     r3, #{GROUND_DEPTH}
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
.size tinpan_gba_assemble, . - tinpan_gba_assemble

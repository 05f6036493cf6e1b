@ tinpan_gba_add_objects(r0 job) -> the first record that it could not take, or the end: writes the
@ attributes of an object for each sprite and each letter in front of the meshes. Follows the C
@ convention. The job is a `Job` of objects.rs, whose `next` and `bands` it brings up to date. It takes
@ all of a record or none. An object takes about 80 cycles, and a record 75 more.
@
@ r0 is the job, r4 the record and r5 the next attributes. r6 is the ink and the image, r7 the image's
@ version, r8 the record's flags, and r9 x in the top half and y in the bottom. r10 and r11 are the
@ row's next frame and its end.
.equ TINPAN_JOB_NEXT, 4
.equ TINPAN_JOB_END, 8
.equ TINPAN_JOB_VERSIONS, 12
.equ TINPAN_JOB_INKS, 16
.equ TINPAN_JOB_TABLE, 20
.equ TINPAN_JOB_FULL, 24
.equ TINPAN_JOB_BANDS, 28

.section .iwram.tinpan_gba_add_objects, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_add_objects
.type tinpan_gba_add_objects, %function
tinpan_gba_add_objects:
    push    {{r3-r11, lr}}                  @ the first word keeps r5 as it was before the record
    ldmia   r0, {{r4, r5}}
    mov     r6, #255
    b       .Lobjects_test
.Lobjects_record:
    ldr     r8, [r4, #{IMAGE}]              @ the image, the colour, the flags and the kind
    cmp     r8, #({LAST_KIND} + 1) << 24
    bhs     .Lobjects_next                  @ it belongs to a textured face
    tst     r8, #{NOT_IN_FRONT} << 16
    bne     .Lobjects_next
    str     r5, [sp]
    ldr     r9, [r4, #{X}]
    mov     r9, r9, ror #16
    and     r1, r6, #255                    @ the last record's image, whose version is at hand
    and     r6, r8, #127
    cmp     r1, r6
    ldrne   r7, [r0, #TINPAN_JOB_VERSIONS]
    ldrne   r7, [r7, r6, lsl #2]
    tst     r8, #{SOLID} << 16
    ldrne   r2, [r0, #TINPAN_JOB_INKS]
    andne   r1, r8, #127 << 8
    ldrbne  r1, [r2, r1, lsr #8]
    orrne   r6, r6, r1, lsl #8
    ldrh    r1, [r4, #{FRAME}]
    mov     r10, r4                         @ a row's frames open its record
    mov     r11, r4
    mov     r2, r8, lsr #24
    cmp     r2, #{SPRITE}
    beq     .Lobjects_frame
    cmp     r2, #{ROW}
    bne     .Lobjects_stop
    add     r11, r4, r1
.Lobjects_letter:
    ldrb    r1, [r10], #1
.Lobjects_frame:
    orr     r6, r1, r6, lsl #16             @ the key
    add     r1, r6, r6, lsr #11             @ as `place` does it
    add     r1, r1, r6, lsr #21
    add     r1, r1, r7, lsl #6
    add     r1, r1, r1, lsl #1
    mov     r1, r1, lsl #23
.Lobjects_probe:
    ldr     r2, [r0, #TINPAN_JOB_TABLE]
    add     r2, r2, r1, lsr #19
    ldmia   r2, {{r2, r3, r12, lr}}         @ its key, version, attributes and sizes
    cmp     r2, r6
    cmpeq   r3, r7
    bne     .Lobjects_other
    mov     r6, r6, lsr #16
    mov     r2, r9, asr #16                 @ x
    mov     r3, r9, lsl #16
    mov     r3, r3, asr #16                 @ y
    and     r1, lr, #255                    @ the image's width
    add     r9, r9, r1, lsl #16
    tst     r8, #({FLIP_X} | {FLIP_Y}) << 16
    tsteq   r12, #{BLANK} | {TOO_LARGE}
    bne     .Lobjects_rare
.Lobjects_place:
    add     r1, r2, #64
    cmp     r1, #240 + 64
    bhs     .Lobjects_done
    ldr     r1, [r0, #TINPAN_JOB_FULL]
    cmp     r5, r1
    bhs     .Lobjects_refuse
    and     r1, r12, #255                   @ the tile, which gives way to y
    eor     r12, r12, r1
    add     r1, r1, #256                    @ the hardware counts half tiles, and ours start at 512
    mov     r1, r1, lsl #1
    strh    r1, [r5, #4]
    mov     r2, r2, lsl #23
    orr     r12, r12, r2, lsr #7
    and     r1, r3, #255
    orr     r12, r12, r1
    str     r12, [r5], #8
.Lobjects_done:
    cmp     r10, r11
    blo     .Lobjects_letter
    add     r3, r3, #64                     @ the record's first line, from 64 above the screen
    cmp     r3, #160 + 64
    bhs     .Lobjects_refuse
    add     r12, r3, lr, lsr #24            @ the line after its last
    and     r1, lr, #255 << 16              @ an object's width
    ldr     r2, [sp]
    sub     r2, r5, r2
    mul     lr, r1, r2                      @ the record's pixels, shifted left by 19
    bic     r3, r3, #31
    add     r2, r0, #TINPAN_JOB_BANDS
1:  ldr     r1, [r2, r3, lsr #3]
    subs    r1, r1, lr, lsr #19
    blo     .Lobjects_refuse
    str     r1, [r2, r3, lsr #3]
    add     r3, r3, #32
    cmp     r3, r12
    blo     1b
.Lobjects_next:
    add     r4, r4, #{RECORD_BYTES}
.Lobjects_test:
    ldr     r1, [r0, #TINPAN_JOB_END]
    cmp     r4, r1
    blo     .Lobjects_record
.Lobjects_stop:
    str     r5, [r0, #TINPAN_JOB_NEXT]
    mov     r0, r4
    pop     {{r3-r11, lr}}
    bx      lr
.Lobjects_other:
    add     r1, r1, #1 << 23
    cmp     r3, #0
    bne     .Lobjects_probe
.Lobjects_refuse:
    ldr     r5, [sp]
    b       .Lobjects_stop
.Lobjects_rare:
    tst     r12, #{TOO_LARGE}
    bne     .Lobjects_refuse
    tst     r8, #{FLIP_X} << 16             @ a flip turns the whole object, with its empty part
    addne   r2, r2, r1
    andne   r1, lr, #255 << 16
    subne   r2, r2, r1, lsr #16
    orrne   r12, r12, #1 << 28
    tst     r8, #{FLIP_Y} << 16
    andne   r1, lr, #255 << 8
    subne   r3, r3, r1, lsr #8
    orrne   r12, r12, #1 << 29
    tst     r12, #{BLANK}
    beq     .Lobjects_place
    b       .Lobjects_done
.size tinpan_gba_add_objects, . - tinpan_gba_add_objects

@ tinpan_gba_copy_objects(r0 from, r1 count): copies the attributes of `count` objects, which is even
@ and from 2 to 128, to the start of OAM. Follows the C convention. An object takes 8 cycles.
.section .iwram.tinpan_gba_copy_objects, "ax", %progbits
.balign 4
.global tinpan_gba_copy_objects
.type tinpan_gba_copy_objects, %function
tinpan_gba_copy_objects:
    push    {{r4-r5}}
    mov     r12, #0x07000000
1:  ldmia   r0!, {{r2-r5}}
    stmia   r12!, {{r2-r5}}
    subs    r1, r1, #2
    bgt     1b
    pop     {{r4-r5}}
    bx      lr
.size tinpan_gba_copy_objects, . - tinpan_gba_copy_objects

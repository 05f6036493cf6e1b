@ tinpan_gba_fill_batch(r0 BatchWords, r1 page). Follows the C convention. About 130 cycles a face
@ besides filling it. A link is a face's number, from 1.
.equ TINPAN_FACE_NEXT, 10
.equ TINPAN_TRIANGLE_BYTES, 24

@ r2 = the face of \link, with r4 at the face before the first.
.macro tinpan_face link
    add     r2, \link, \link, lsl #1
    add     r2, r4, r2, lsl #2
.endm

@ Puts the face r2 of link r3 first in the bucket at \buckets + r12.
.macro tinpan_file buckets
    ldrh    lr, [\buckets, r12]
    strh    r3, [\buckets, r12]
    strh    lr, [r2, #TINPAN_FACE_NEXT]
.endm

@ Stores the point of the face's corner \number in the triangle, and loads its brightness.
.macro tinpan_corner number, brightness
    ldrh    r12, [r2, #4 + 2 * \number]
    ldr     lr, [r6, r12, lsl #3]
    str     lr, [sp, #8 * \number]
    ldrb    \brightness, [r8, r12, lsl #1]
.endm

.section .iwram.tinpan_gba_fill_batch, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_fill_batch
.type tinpan_gba_fill_batch, %function
tinpan_gba_fill_batch:
    push    {{r1, r4-r11, lr}}
    ldmia   r0!, {{r4-r9}}                   @ from the faces to the digit's bits
    sub     r4, r4, #12
    mov     r10, #2
    rsb     r10, r10, r10, lsl r9           @ the last bucket's offset
    mov     r3, #0
1:  add     r3, r3, #1
    tinpan_face r3
    ldr     r12, [r2]
    sub     r12, r12, r7
    mov     r12, r12, lsr r8
    strh    r12, [r2, #2]                   @ the key's low half still says whether it is flat
    and     r12, r10, r12, lsl #1
    tinpan_file r6
    cmp     r3, r5
    bne     1b

    add     r5, r6, #512
    add     r7, r6, r10
    mov     r11, #0
2:  ldrh    r3, [r6]
    strh    r11, [r6], #2
    b       4f
3:  tinpan_face r3
    ldrh    r12, [r2, #2]
    ldrh    r1, [r2, #TINPAN_FACE_NEXT]
    mov     r12, r12, lsr r9
    mov     r12, r12, lsl #1
    tinpan_file r5
    mov     r3, r1
4:  cmp     r3, #0
    bne     3b
    cmp     r6, r7
    bls     2b

    mov     r7, r10
    ldmia   r0, {{r6, r8-r10}}               @ from the points to the levels
    sub     sp, sp, #TINPAN_TRIANGLE_BYTES
5:  ldrh    r11, [r5, r7]
    mov     r0, #0
    strh    r0, [r5, r7]
    b       7f
6:  tinpan_face r11
    ldrh    r11, [r2, #TINPAN_FACE_NEXT]
    tinpan_corner 2, r3
    tinpan_corner 1, r1
    tinpan_corner 0, r0
    add     r12, r8, r12, lsl #1
    ldrb    r12, [r12, #1]
    mla     lr, r12, r10, r9                @ where its ramp starts
    ldrb    r2, [r2]
    tst     r2, #1
    beq     8f
    add     r0, r0, r1
    add     r0, r0, r3
    add     r0, r0, r0, lsl #2
    add     r0, r0, r0, lsl #4              @ 85 times the sum
    mul     r12, r0, r10
    add     r0, lr, r12, lsr #16
    mov     r1, r0
    mov     r3, r0
    b       9f
8:  .irp    brightness, r0, r1, r3
    mul     r12, \brightness, r10
    add     \brightness, lr, r12, lsr #8
    .endr
9:  str     r0, [sp, #4]
    str     r1, [sp, #12]
    str     r3, [sp, #20]
    mov     r0, sp
    ldr     r1, [sp, #TINPAN_TRIANGLE_BYTES]
    bl      tinpan_gba_fill
7:  cmp     r11, #0
    bne     6b
    subs    r7, r7, #2
    bpl     5b
    add     sp, sp, #TINPAN_TRIANGLE_BYTES
    pop     {{r1, r4-r11, lr}}
    bx      lr
.size tinpan_gba_fill_batch, . - tinpan_gba_fill_batch

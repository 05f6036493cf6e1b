@ A frame's faces: their box, their order, and the walk that fills them. All follow the C
@ convention, and their cycles are for faces in EWRAM.
.equ TINPAN_FACE_LIGHTS, 16
.equ TINPAN_FACE_LAYER, 22
.equ TINPAN_FACE_DEPTH, 24
.equ TINPAN_FACE_NEXT, 26

@ \out = the address of face \link, for links from 1 and a \base one face before the first.
.macro tinpan_face out, base, link
    rsb     \out, \link, \link, lsl #3
    add     \out, \base, \out, lsl #2
.endm

@ tinpan_gba_bound(r0 faces, r1 their end, r2 out): writes four words, whose high halves are the
@ least and the most x, and then y. There is at least one face. 63 cycles a face.
.section .iwram.tinpan_gba_bound, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_bound
.type tinpan_gba_bound, %function
tinpan_gba_bound:
    push    {{r4-r10}}
    mvn     r7, #0x80000000
    mov     r8, #0x80000000
    mov     r9, r7
    mov     r10, r8
1:  ldmia   r0, {{r3-r6}}
    .irp corner, r3, r4, r5, r6
    cmp     r7, \corner, lsl #16
    movgt   r7, \corner, lsl #16
    cmp     r8, \corner, lsl #16
    movlt   r8, \corner, lsl #16
    cmp     r9, \corner
    movgt   r9, \corner
    cmp     r10, \corner
    movlt   r10, \corner
    .endr
    add     r0, r0, #{FACE_BYTES}
    cmp     r0, r1
    bne     1b
    stmia   r2, {{r7-r10}}
    pop     {{r4-r10}}
    bx      lr
.size tinpan_gba_bound, . - tinpan_gba_bound

@ tinpan_gba_sort(r0 faces, r1 count from 1 to 65535, r2 layer, r3 buckets)
@ -> r0 buckets used, r1 the next layer. The portable `sort`. About 55 cycles a face.
.section .iwram.tinpan_gba_sort, "ax", %progbits
.balign 4
.global tinpan_gba_sort
.type tinpan_gba_sort, %function
tinpan_gba_sort:
    push    {{r1, r4-r11, lr}}
    sub     r0, r0, #{FACE_BYTES}
    tinpan_face r4, r0, r1
    mov     r5, r4
    mov     r6, #0x10000                    @ the nearest
    mov     r7, #0                          @ the farthest
    mov     lr, #{NO_LAYER}
1:  ldrsb   r8, [r5, #TINPAN_FACE_LAYER]
    cmp     r8, r2
    bne     .Lsort_other_layer
    ldrh    r8, [r5, #TINPAN_FACE_DEPTH]
    cmp     r8, r6
    movlo   r6, r8
    cmp     r8, r7
    movhi   r7, r8
.Lsort_seen:
    sub     r5, r5, #{FACE_BYTES}
    cmp     r5, r0
    bne     1b
    subs    r6, r7, r6
    mvnmi   r6, #0
    bmi     .Lsort_done
    mov     r8, r1, lsl #1
    cmp     r8, #256
    movhi   r8, #256
    mov     r5, #0                          @ the shift
1:  cmp     r6, r8
    movhs   r6, r6, lsr #1
    addhs   r5, r5, #1
    bhs     1b
.Lsort_face:
    ldrsb   r8, [r4, #TINPAN_FACE_LAYER]
    cmp     r8, r2
    bne     3f
    ldrh    r8, [r4, #TINPAN_FACE_DEPTH]
    sub     r9, r7, r8
    mov     r9, r9, lsr r5
    add     r9, r3, r9, lsl #1              @ where the link to it goes
    ldrh    r10, [r9]
    cmp     r10, #0
    bne     .Lsort_insert
2:  strh    r10, [r4, #TINPAN_FACE_NEXT]
    strh    r1, [r9]
3:  sub     r4, r4, #{FACE_BYTES}
    subs    r1, r1, #1
    bne     .Lsort_face
.Lsort_done:
    add     r0, r6, #1
    mov     r1, lr
    pop     {{r3-r11, lr}}
    bx      lr

.Lsort_insert:
    ldr     r12, [sp]
    cmp     r10, r12
    bhi     2b
    tinpan_face r11, r0, r10
    ldr     r12, [r11, #TINPAN_FACE_DEPTH]
    mov     r12, r12, ror #16
    cmp     r8, r12, lsr #16
    bhs     2b
    add     r9, r11, #TINPAN_FACE_NEXT
    mov     r10, r12, lsl #16
    movs    r10, r10, lsr #16
    bne     .Lsort_insert
    b       2b

.Lsort_other_layer:
    cmpgt   lr, r8
    movgt   lr, r8
    b       .Lsort_seen
.size tinpan_gba_sort, . - tinpan_gba_sort

@ tinpan_gba_fill_batch(r0 job): Batch::fill for a page. About 70 cycles a face, and its filling.
@ The job's words are those of r4-r11: the faces, their count, the buckets, their end, the page, the
@ first ramp's start with the ramps' spacing above it, the levels of a ramp, and the address of a
@ callback, which is also its argument.
@ Faces in fog or with a texture, and all if there are no levels, go to that callback.
.section .iwram.tinpan_gba_fill_batch, "ax", %progbits
.balign 4
.global tinpan_gba_fill_batch
.type tinpan_gba_fill_batch, %function
tinpan_gba_fill_batch:
    push    {{r3-r11, lr}}
    ldmia   r0, {{r4-r11}}
    str     r11, [sp]
    sub     r4, r4, #{FACE_BYTES}
.Lbatch_bucket:
    cmp     r6, r7
    beq     .Lbatch_done
    ldrh    r11, [r6], #2
    cmp     r11, #0
    beq     .Lbatch_bucket
    mov     r0, #0
    strh    r0, [r6, #-2]
.Lbatch_link:
    sub     r0, r11, #1
    cmp     r0, r5
    bhs     .Lbatch_bucket
    tinpan_face r0, r4, r11
    ldr     r2, [r0, #TINPAN_FACE_LIGHTS]
    ldrh    r1, [r0, #TINPAN_FACE_LIGHTS + 4]   @ the slot, and the fog above it
    ldrh    r11, [r0, #TINPAN_FACE_NEXT]
    cmp     r1, #64
    rsbslo  r3, r10, #0                     @ the carry stays clear if there are levels
    bhs     .Lbatch_other
    mov     r3, r9, lsr #8
    mla     r12, r1, r3, r9
    and     r12, r12, #255
    ldr     lr, .Lbatch_ones
    mov     r3, r2, lsr #8                  @ the four levels, two at a time
    bic     r3, r3, #0xFF00
    bic     r2, r2, r3, lsl #8
    mul     r1, r3, r10
    mul     r3, r2, r10
    ldr     r2, .Lbatch_halves
    add     r1, r1, r2
    add     r3, r3, r2
    bic     r1, r1, #0xFF
    bic     r1, r1, #0xFF0000
    bic     r3, r3, #0xFF0000
    orr     r2, r1, r3, lsr #8
    rsb     r1, lr, lr, lsl #7              @ each loses 1, unless it is 0
    add     r1, r1, r2
    and     r1, lr, r1, lsr #7
    sub     r2, r2, r1
    mla     r2, lr, r12, r2
    mov     r1, r8
    adr     lr, .Lbatch_link
    teq     r2, r2, ror #8
    bne     tinpan_gba_shade
    and     r2, r2, #255
    b       tinpan_gba_fill
.Lbatch_other:
    ldr     r1, [sp]
    ldr     r2, [r1]
    adr     lr, .Lbatch_link
    bx      r2
.Lbatch_done:
    pop     {{r3-r11, lr}}
    bx      lr
.Lbatch_ones:
    .word   0x01010101
.Lbatch_halves:
    .word   0x00800080
.size tinpan_gba_fill_batch, . - tinpan_gba_fill_batch

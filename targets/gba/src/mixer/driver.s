@ name(r0 kernel, r1 lanes, r2 frames << 8 | count, r3 out) -> r0, not 0 if a lane has ended
@
@ Mixes `frames` frames, a multiple of 16, of `count` lanes to `out`, which is word aligned, and
@ advances the lanes. It keeps r4-r11, and uses DMA 3 and the FIQ mode's r8-r14: that mode's spare
@ sp is a 15th register which no interrupt handler will push to. It is not re-entrant.
@
@ A read from ROM takes twice as long as one from IWRAM, so DMA first copies what each voice will
@ play to the stage, at 1.25 cycles a byte. If the stage is too small the work is cut into chunks.
@ Beside the loops, it takes about 150 cycles a call, 80 a chunk and 65 a lane in each chunk.
@
@ With `split`, when every lane is on one side only, each side is mixed by itself as mono.

.equ TINPAN_DMA3SAD, 0x040000D4
.equ TINPAN_DMA_ENABLE_32BIT, 0x84000000
.equ TINPAN_MODE_BITS, 0x1F
.equ TINPAN_MODE_FIQ, 0x11

@ Added to a lane's right gain, these come out negative for a lane of the other side.
.equ TINPAN_ONLY_LEFT, 0x7FFF
.equ TINPAN_ONLY_RIGHT, 0xFFFF

@ A duet's positions reach 32 KB either way from the end of the output; half is for the stage.
.equ TINPAN_DUET_REACH, 0x4000

@ With r4 at or past the lane's end, takes the loop. Sets Z if there is none.
.macro tinpan_rewind
    ldr     r12, [r0, #TINPAN_LANE_REWIND - TINPAN_LANE_BYTES]
    sub     r4, r4, r12
    cmp     r12, #0
.endm

@ Moves the 16-bit lane at r0, which is in r8-r12, on by r2 frames. lr is its travel in frames.
.macro tinpan_advance_sixteen_bit ended
    bic     r8, r8, #TINPAN_SIXTEEN_BIT << 16
    mla     lr, r9, r2, r8
    strh    lr, [r0], #TINPAN_LANE_BYTES
    mov     lr, lr, lsr #16
    add     r4, r11, lr, lsl #1
    cmp     r4, r12
    blo     1f
    tinpan_rewind
    ldreq   r12, =\ended
    streq   r0, [r12]
1:  str     r4, [r0, #TINPAN_LANE_CURSOR - TINPAN_LANE_BYTES]
.endm

@ r6: the shift that brings r4, the gains' sum, down to 256, under r12, the lane count less one.
.macro tinpan_gain_shift stereo
    .if \stereo
    cmp     r4, r4, lsl #16
    movlo   r4, r4, lsl #16
    mov     r4, r4, lsr #16
    .endif
    mov     r6, #TINPAN_GAIN_SHIFT
    mov     r9, #256 << TINPAN_GAIN_SHIFT
2:  cmp     r4, r9
    movhi   r9, r9, lsl #1
    addhi   r6, r6, #1
    bhi     2b
    orr     r6, r6, r12, lsl #8
.endm

.macro tinpan_mixer name, unroll, stereo, linear, split
.section .iwram.\name, "ax", %progbits
.arm
.balign 4
.global \name
.type \name, %function
\name:
    push    {{r4-r7}}
    mrs     r4, cpsr
    str     r4, .Lcpsr\name
    bic     r4, r4, #TINPAN_MODE_BITS
    orr     r4, r4, #TINPAN_MODE_FIQ
    msr     cpsr_c, r4

    @ Survey the lanes. r4: sum of gains; r5: sum of steps; r11: gains of lanes heard on the left.
    and     r6, r2, #0xFF
    sub     r12, r6, #1
    mov     r7, r1
    mov     r4, #0
    mov     r5, #0
    mov     r11, #0
    str     r11, .Lended\name
1:  ldmib   r7, {{r9, r10}}
    add     r7, r7, #TINPAN_LANE_BYTES
    add     r4, r4, r10
    add     r5, r5, r9
    .if \split
    movs    r8, r10, lsl #16
    orrne   r11, r11, r10
    .endif
    subs    r6, r6, #1
    bne     1b

    tinpan_gain_shift \stereo

    @ r2: the most frames whose samples fit the stage.
    ldm     r0!, {{r4, r8, r10}}            @ stage offset, capacity, right - left
    mov     r2, r2, lsr #8
    add     r9, r3, r2
    mul     r12, r5, r2
    cmp     r12, r8
    bls     4f
    mvn     r2, #15
3:  add     r2, r2, #16
    subs    r8, r8, r5, lsl #4
    bhs     3b

4:  mov     sp, r3
    mov     r3, r0
    add     r4, r4, r0
    mov     r0, r1
    mov     r1, #0x10000
    sub     r1, r1, #1
    mov     r1, r1, lsr r6
    mov     r5, #0
    .if \split
    cmp     r11, #0x10000
    ldrlo   r7, =((.Lside\name - .Lstaged\name - 8) << 16) + TINPAN_ONLY_LEFT
    ldrhs   r7, =(.Lvoices\name - .Lstaged\name - 8) << 16
    orrhs   r1, r1, r1, lsl #16
    add     r11, sp, r10
    .elseif \stereo
    orr     r1, r1, r1, lsl #16
    .endif
    adr     r12, .Lpass\name
    stm     r12, {{r0-r11}}
    sub     r9, r9, sp
    b       .Lchunk\name

    @ What a pass over the output starts each chunk with.
.Lpass\name:
    .word   0                               @ r0: lane
    .word   0                               @ r1: mask for shifted gains
    .word   0                               @ r2: frames in a chunk
.Ltable\name:
    .word   0                               @ r3: table
    .word   0                               @ r4: stage
    .word   0                               @ r5: sum of shifted gains
    .word   0                               @ r6: lanes left << 8 | shift
    .word   0                               @ r7: with `split`, routine's offset << 16 | side or 0
    .word   0                               @ r8: unused
    .word   0                               @ r9: end of output
.Lright\name:
    .word   0                               @ r10: right - left
    .word   0                               @ r11: start of the right side's output
.Lout\name:
    .word   0
.Lended\name:
    .word   0
.Lcpsr\name:
    .word   0
    .if \linear
.Lentry\name:
    .word   0
    .endif

.Lchunk_done\name:
    adr     r12, .Lpass\name
    ldm     r12, {{r0-r9}}
    subs    r9, r9, sp
    bne     .Lchunk\name
    .if \split
    movs    r10, r7, lsl #16
    ble     .Lreturn\name
    ldr     r10, .Lright\name
    add     r9, sp, r10
    ldr     sp, .Lright\name + 4
    add     r6, r6, #16
    orr     r7, r7, #TINPAN_ONLY_RIGHT - TINPAN_ONLY_LEFT
    add     r12, r12, #6 * 4
    stm     r12, {{r6-r9}}
    sub     r9, r9, sp
    b       .Lchunk\name
    .endif
.Lreturn\name:
    ldr     r0, .Lended\name
    ldr     r1, .Lcpsr\name
    msr     cpsr_c, r1
    pop     {{r4-r7}}
    bx      lr

.Lrewind\name:
    tinpan_rewind
    streq   r0, .Lended\name
    b       .Lrewound\name

    @ Idle and paused lanes are passed over.
.Lunusual\name:
    cmp     r8, #(TINPAN_SIXTEEN_BIT + 1) << 16
    ldrlo   pc, =.Lsixteen_bit\name
.Lskip\name:
    add     r0, r0, #TINPAN_LANE_BYTES
    subs    r6, r6, #1 << 8
    bpl     .Llane\name
    b       .Lall_staged\name
.pool

    @ r9: frames left in this pass. In the loop sp is the stage, and r4 scratch.
.Lchunk\name:
    cmp     r2, r9
    movhi   r2, r9
    str     sp, .Lout\name
    mov     sp, r4
.Llane\name:
    ldm     r0, {{r8-r12}}                  @ fraction and flags, step, gains, cursor, end
    .if \split
    cmn     r10, r7, lsl #16
    bmi     .Lskip\name
    .endif
    cmp     r8, #1 << 16
    bhs     .Lunusual\name
    and     r4, r11, #3                     @ DMA copies whole words
    sub     r11, r11, r4
    add     r8, r8, r4, lsl #16
    mla     lr, r9, r2, r8
    strh    lr, [r0], #TINPAN_LANE_BYTES
    add     r4, r11, lr, lsr #16
    cmp     r4, r12
    bhs     .Lrewind\name
.Lrewound\name:
    str     r4, [r0, #TINPAN_LANE_CURSOR - TINPAN_LANE_BYTES]
    ands    r10, r1, r10, lsr r6
    beq     .Lnext\name
    .if \linear
    add     lr, lr, #1 << 16
    .endif
    mov     r12, #TINPAN_DMA_ENABLE_32BIT + 1
    add     lr, r12, lr, lsr #18
    mov     r4, #TINPAN_DMA3SAD & 0xFF000000
    orr     r4, r4, #TINPAN_DMA3SAD & 0xFF
    stm     r4, {{r11, sp, lr}}
    sub     r4, sp, r3
    add     r8, r8, r4, lsl #16
    add     sp, sp, lr, lsl #2              @ the control bits land above DMA's 28 address bits
.Lstaged\name:
    .if \split
    add     r11, pc, r7, lsr #16
    .else
    adr     r11, .Lvoices\name
    .endif
    .if \stereo && \linear
    cmp     r9, #1 << 16
    addlo   r11, r11, #.Lgentle\name - .Lvoices\name
    .endif
    stm     r3!, {{r8-r11}}
    add     r5, r5, r10
.Lnext\name:
    subs    r6, r6, #1 << 8
    bpl     .Llane\name

    @ r12: where sums start. That is 0x8000 and half an output step, less the samples' own bias.
.Lall_staged\name:
    mov     r0, #1
    orr     r0, r0, r0, lsl #16
    .if \split
    tst     r7, #1
    orrne   r5, r5, r5, lsl #16
    .elseif !\stereo
    orr     r5, r5, r5, lsl #16
    .endif
    mov     r1, r0, lsl #15
    sub     r12, r1, r5, lsl #7
    and     r4, r6, #15
    subs    r4, r4, #TINPAN_GAIN_SHIFT      @ the headroom
    mov     r1, r1, lsr r4
    add     r12, r12, r1, lsr #8
    rsb     r9, r0, r0, lsl #8
    mov     r10, r0, lsl #7
    orr     r10, r10, r10, lsl #8
    ldr     lr, .Ltable\name
    ldr     sp, .Lout\name
    add     r8, sp, r2
    sub     r6, lr, r3                      @ the voices' entries, as a negative size
    ldrne   r5, =.Lsaturate\name
    stmne   r3!, {{r0, r1, r4, r5}}

    .if \split
    cmneq   r6, #2 * TINPAN_ENTRY_BYTES
    bne     7f
    tst     r7, #1
    beq     7f
    sub     r11, lr, r8
    add     r0, r11, #TINPAN_DUET_REACH
    cmp     r0, #2 * TINPAN_DUET_REACH
    bhs     7f
    rsb     sp, r2, #0
    ldm     lr, {{r0-r6}}
    add     r0, r0, r11, lsl #16
    add     r11, r11, #TINPAN_ENTRY_BYTES
    add     r4, r4, r11, lsl #16
    mov     r3, r12
    mov     lr, r8
    tinpan_nearest_duet
    mov     sp, lr
    b       .Lchunk_done\name
7:  tst     r7, #1
    adrne   r11, .Lstore_side\name
    adrne   r7, .Lstart_side\name
    bne     8f
    .endif

    @ The first voice enters the unrolled loops so that the last one ends them.
    .if \unroll > 1
    ands    r6, r6, #(\unroll - 1) * TINPAN_ENTRY_BYTES
    movne   r1, #(.Lstore\name - .Lvoices\name) / \unroll
    mulne   r0, r1, r6
    adrne   r4, .Lvoices\name
    addne   r4, r4, r0, lsr #4
    strne   r4, [lr, #12]
    .endif
    adr     r11, .Lstore\name
    add     r7, r11, #.Lstart\name - .Lstore\name
8:  stm     r3!, {{r8-r11}}
    ldr     r11, .Lright\name
    stm     r3, {{r11, r12, lr}}
    mov     pc, r7
.pool

    .if \split
.Lstore_side\name:
    tinpan_store 0, 0, .Lstart_side\name, .Lchunk_done\name
.Lside\name:
    tinpan_voices tinpan_nearest_mono, 1
    .endif
.Lvoices\name:
    .if \stereo && \linear
    tinpan_linear_stereo
    tinpan_next_entry
.Lgentle\name:
    tinpan_linear_stereo_gentle .Lentry\name
    tinpan_next_entry
    .elseif \linear
    tinpan_linear_mono .Lentry\name
    tinpan_next_entry
    .elseif \stereo
    tinpan_voices tinpan_nearest_stereo, \unroll
    .else
    tinpan_voices tinpan_nearest_mono, \unroll
    .endif
.Lstore\name:
    tinpan_store \stereo, \linear, .Lstart\name, .Lchunk_done\name, .Lout\name
.Lsaturate\name:
    tinpan_saturate
    add     lr, lr, #TINPAN_ENTRY_BYTES
    tinpan_next_entry
.size \name, . - \name

@ Stages the high bytes of a 16-bit lane. Sounds for the GBA have 8 bits, so this stays in ROM.
.section .text.\name\()_sixteen_bit, "ax", %progbits
.balign 4
.Lsixteen_bit\name:
    tinpan_advance_sixteen_bit .Lended\name
    ands    r10, r1, r10, lsr r6
    ldreq   pc, =.Lnext\name
    bic     sp, sp, #0xF0000000
    sub     r4, sp, r3
    add     r8, r8, r4, lsl #16
    add     lr, lr, #\linear
    add     r11, r11, #1
2:  ldrb    r4, [r11], #2
    eor     r4, r4, #0x80
    strb    r4, [sp], #1
    subs    lr, lr, #1
    bpl     2b
    add     sp, sp, #3
    bic     sp, sp, #3
    ldr     pc, =.Lstaged\name
.pool
.endm

tinpan_mixer tinpan_mix_mono, unroll=2, stereo=0, linear=0, split=0
tinpan_mixer tinpan_mix_stereo, unroll=4, stereo=1, linear=0, split=1
tinpan_mixer tinpan_mix_mono_linear, unroll=1, stereo=0, linear=1, split=0
tinpan_mixer tinpan_mix_stereo_linear, unroll=1, stereo=1, linear=1, split=0

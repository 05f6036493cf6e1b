@ name(r0 kernel, r1 lanes, r2 frames << 8 | count, r3 out) -> r0, not 0 if a lane has ended
@
@ Mixes `frames` frames, a multiple of 16, of `count` lanes to `out`, which is word aligned, and
@ advances the lanes. It keeps r4-r11, and uses the FIQ mode's r8-r14: that mode's spare sp is a 15th
@ register which no interrupt handler will push to. To interrupt one, go through nested.s.
@
@ Each audible lane gets an entry in a table for loops.s. A lane with a step of 1 and a word-aligned
@ cursor is read in place. A byte from ROM takes twice as long as one from IWRAM, so what the other
@ lanes will play is first copied to the stage, at 1.4 cycles a byte. If the stage is too small the
@ work is cut into chunks. Beside the loops, it takes about 200 cycles a call, 60 a lane, and in each
@ chunk 90 more and 50 for each staged lane.
@
@ The table has two lists, each of which ends with room for a saturation and a store:
@
@   first list ->       <- second list | stage
@
@ Only a kernel with `modes` uses the first. It picks the cheapest way to mix each call's lanes.
@ With neither mode they all go in the second list, and left and right are mixed at once.

.equ TINPAN_SPLIT, 0x100                    @ each is on one side: the left first, the right second
.equ TINPAN_CENTRED, 0x200                  @ all in the first list, mixed once for both sides
.equ TINPAN_RIGHT_PASS, 0x400               @ with a split: the left side has been written

@ A duet's positions reach 32 KB either way from the end of the output; half is for the stage.
.equ TINPAN_DUET_REACH, 0x4000

@ In an entry's fifth word, which is otherwise 0 or the address that its position counts from before
@ staging: this is a lane, for the slow way to stage. The low bit keeps it from looking aligned.
.equ TINPAN_SLOW_LANE, 0x80000001

.equ TINPAN_MODE_BITS, 0x1F
.equ TINPAN_MODE_FIQ, 0x11

@ Opens a routine. The two words before it tell nested.s where it keeps its state.
.macro tinpan_routine name, state, state_end
.section .iwram.\name, "ax", %progbits
.arm
.balign 4
    .word   \state, \state_end
.global \name
.type \name, %function
\name:
.endm

@ Moves `lane`, of either depth, on by `frames`. The other registers, in rising order, are scratch.
.macro tinpan_advance lane, frames, ended, fraction, step, depth, cursor, end
    ldm     \lane, {{\fraction, \step, \depth, \cursor, \end}}
    mov     \depth, \fraction, lsr #16
    bic     \fraction, \fraction, #TINPAN_SIXTEEN_BIT << 16
    mla     \fraction, \step, \frames, \fraction
    strh    \fraction, [\lane]
    mov     \fraction, \fraction, lsr #16
    add     \cursor, \cursor, \fraction, lsl \depth
    cmp     \cursor, \end
    blo     1f
    ldr     \end, [\lane, #TINPAN_LANE_REWIND]
    sub     \cursor, \cursor, \end
    cmp     \end, #0
    ldreq   \end, =\ended
    streq   \lane, [\end]
1:  str     \cursor, [\lane, #TINPAN_LANE_CURSOR]
.endm

@ Sets Z if the lane with the fraction r8, the step r9 and the cursor r12 can be read in place.
.macro tinpan_test_unit linear
    tst     r12, #3
    cmpeq   r9, #1 << 16
    .if \linear
    cmpeq   r8, #0
    .endif
.endm

.macro tinpan_mixer name, unroll, clipped, stereo, linear, modes, duet=1
    tinpan_routine \name, .Lended\name, .Lstate_end\name
    push    {{r4-r7}}
    mrs     r5, cpsr
    bic     r4, r5, #TINPAN_MODE_BITS
    orr     r4, r4, #TINPAN_MODE_FIQ
    msr     cpsr_c, r4
    ldm     r0!, {{r6, r7, r9, r10}}        @ the lists' bytes, the stage's capacity, right - left
    mov     r4, #0
    add     sp, r0, r6
    mov     r8, r0
    mov     r10, r3
    adr     r12, .Lended\name
    stm     r12, {{r4, r5, r7-r10, sp}}
    mov     r3, r0
    mov     r0, r1
    mov     r6, r2, lsl #24
    sub     r6, r6, #1 << 24
    mov     r2, r2, lsr #8

    @ Survey the lanes. r4: sum of gains; r5: that of the right ones; r11: gains of lanes heard on
    @ the left; lr: 0 if all are centred.
    mov     r12, r6
    mov     r5, #0
    .if \modes
    mov     r11, #0
    mov     lr, #0
1:  ldm     r1, {{r8-r10}}
    add     r1, r1, #TINPAN_LANE_BYTES
    .else
    add     r1, r1, #8
1:  ldr     r10, [r1], #TINPAN_LANE_BYTES
    .endif
    add     r4, r4, r10
    .if \stereo
    add     r5, r5, r10, lsr #16
    .endif
    .if \modes
    cmp     r8, #(TINPAN_SIXTEEN_BIT + 1) << 16
    movhs   r10, #0
    teq     r10, r10, ror #16
    movne   lr, #1
    movs    r8, r10, lsl #16
    orrne   r11, r11, r10
    .endif
    subs    r12, r12, #1 << 24
    bhs     1b
    .if \modes
    cmp     r11, #1 << 16
    orrlo   r6, r6, #TINPAN_SPLIT
    cmp     lr, #0
    biceq   r6, r6, #TINPAN_SPLIT
    orreq   r6, r6, #TINPAN_CENTRED
    .endif

    @ The shift that brings the louder side's gains down to 256.
    .if \stereo
    sub     r4, r4, r5, lsl #16
    cmp     r4, r5
    movlo   r4, r5
    .endif
    orr     r6, r6, #TINPAN_GAIN_SHIFT
    mov     r9, #256 << TINPAN_GAIN_SHIFT
2:  cmp     r4, r9
    movhi   r9, r9, lsl #1
    addhi   r6, r6, #1
    bhi     2b
    mov     r1, #0x10000
    sub     r1, r1, #1
    mov     r1, r1, lsr r6
    .if \stereo
    orr     r1, r1, r1, lsl #16
    .endif
    mov     r4, #0
    mov     r5, #0
    ldr     r7, =.Llast_voice\name

    @ r0: lane; r1: mask for shifted gains; r2: frames; r3 and sp: the lists' ends; r4: sum of staged
    @ steps; r5: sum of shifted gains; r6: lanes left << 24 | mode | shift; r7: the next staged
    @ voice's routine, which is the copy that runs into the last one's.
.Llane\name:
    ldm     r0, {{r8-r12}}                  @ fraction and flags, step, gains, cursor, end
    cmp     r8, #1 << 16
    .if \stereo
    cmplo   r9, #TINPAN_STEREO_STEP_LIMIT
    .endif
    bhs     .Lunusual\name
    mla     lr, r9, r2, r8
    strh    lr, [r0], #TINPAN_LANE_BYTES
    add     lr, r11, lr, lsr #16
    cmp     lr, r12
    bhs     .Lrewind\name
.Lrewound\name:
    str     lr, [r0, #TINPAN_LANE_CURSOR - TINPAN_LANE_BYTES]
    ands    r10, r1, r10, lsr r6
    beq     .Lnext\name
    mov     r12, r11
.Laudible\name:
    add     r5, r5, r10
    .if \modes
    tst     r6, #TINPAN_SPLIT | TINPAN_CENTRED
    bne     .Lsort\name
    .endif
    tinpan_test_unit \linear
    beq     .Lunit\name
    add     r4, r4, r9
    mov     r11, r7
    .if \unroll > 1
    ldr     lr, =.Lvoices\name
    cmp     r7, lr
    addeq   r7, r7, #.Lvoice_bytes\name * \unroll
    sub     r7, r7, #.Lvoice_bytes\name
    .elseif \stereo
    cmp     r9, #1 << 16
    addlo   r11, r11, #.Lgentle\name - .Lvoices\name
    .endif
    stmdb   sp!, {{r8-r12}}
.Lnext\name:
    subs    r6, r6, #1 << 24
    bhs     .Llane\name

    @ r2: the most frames whose samples fit the stage.
.Lsorted\name:
    mov     r9, r2
    ldr     r8, .Lcapacity\name
    mul     r12, r4, r2
    cmp     r12, r8
    bls     4f
    mvn     r2, #15
3:  add     r2, r2, #16
    subs    r8, r8, r4, lsl #4
    bhs     3b
4:  sub     r9, r9, r2
    adr     r12, .Lframes\name
    stm     r12, {{r2, r3, r5, r6, r9, sp}}
    b       .Lchunk\name

.Lrewind\name:
    ldr     r12, [r0, #TINPAN_LANE_REWIND - TINPAN_LANE_BYTES]
    sub     lr, lr, r12
    cmp     r12, #0
    streq   r0, .Lended\name
    b       .Lrewound\name

    @ Idle and paused lanes are passed over.
.Lunusual\name:
    cmp     r8, #(TINPAN_SIXTEEN_BIT + 1) << 16
    ldrlo   pc, =.Lslow_lane\name
    add     r0, r0, #TINPAN_LANE_BYTES
    b       .Lnext\name

.Lunit\name:
    mov     r8, r12
    .if \stereo
    mov     r9, #0xFF
    ldr     r11, =.Lunit_stereo\name
    .else
    ldr     r9, =0x00FF00FF
    ldr     r11, =.Lunit_mono\name
    .endif
    mov     r12, #0
    stmdb   sp!, {{r8-r12}}
    ldr     r7, =.Llast_voice\name
    b       .Lnext\name

    .if \modes
.Lsort\name:
    tst     r6, #TINPAN_SPLIT
    moveq   r10, r10, lsr #16
    tinpan_test_unit \linear
    addne   r4, r4, r9
    ldrne   r11, =.Lmono\name
    moveq   r8, r12
    ldreq   r9, =0x00FF00FF
    ldreq   r11, =.Lunit_mono\name
    moveq   r12, #0
    movs    lr, r10, lsr #16
    stmeq   r3!, {{r8-r12}}
    movne   r10, lr
    stmdbne sp!, {{r8-r12}}
    subs    r6, r6, #1 << 24
    bhs     .Llane\name
    b       .Lsorted\name
    .endif
.pool

.Lended\name:
    .word   0
    .word   0                               @ the caller's cpsr
.Lcapacity\name:
    .word   0
.Lfirst\name:
    .word   0                               @ r0 in a pass: the first list
    .word   0                               @ r1: right - left
.Lout\name:
    .word   0                               @ r2
.Lsecond_end\name:
    .word   0                               @ r3
.Lframes\name:
    .word   0                               @ r4: of this chunk
.Lfirst_end\name:
    .word   0                               @ r5
    .word   0                               @ r6: sum of shifted gains
.Lmode\name:
    .word   0                               @ r7: and the shift
.Lleft\name:
    .word   0                               @ r8: frames after this chunk
.Lsecond\name:
    .word   0                               @ r9
.Lblock\name:
    .word   0, 0, 0                         @ for the store: right - left, bias, first entry
    .if \linear
.Lparked_out\name:
    .word   0
.Lparked_entry\name:
    .word   0
    .endif
.Lstate_end\name:

.Lpass_done\name:
    .if \modes
    ldr     r7, .Lmode\name
    tst     r7, #TINPAN_SPLIT
    eorne   r7, r7, #TINPAN_RIGHT_PASS
    strne   r7, .Lmode\name
    tstne   r7, #TINPAN_RIGHT_PASS
    bne     .Lpass\name
    .endif
    ldr     r9, .Lleft\name
    cmp     r9, #0
    bne     5f
    adr     r0, .Lended\name
    ldm     r0, {{r0, r1}}
    msr     cpsr_c, r1
    pop     {{r4-r7}}
    bx      lr
5:  adr     r12, .Lout\name
    ldm     r12, {{r0-r2}}
    add     r0, r0, r2
    cmp     r9, r2
    movlo   r2, r9
    stm     r12, {{r0-r2}}
    sub     r9, r9, r2
    str     r9, .Lleft\name

    @ Stages r2 frames of each entry that has an address. lr: entry; r0: its list's end; r1: the
    @ second's; sp: stage.
.Lchunk\name:
    ldr     r1, .Lsecond_end\name
    add     sp, r1, #2 * TINPAN_ENTRY_BYTES
    .if \modes
    ldr     lr, .Lfirst\name
    ldr     r0, .Lfirst_end\name
    .else
    ldr     lr, .Lsecond\name
    mov     r0, r1
    .endif
    b       .Lstaged\name
.Lnot_copied\name:
    add     lr, lr, #TINPAN_ENTRY_BYTES
    ldrmi   pc, =.Lslow_stage\name
    b       .Lstaged\name
.Lstage\name:
    ldr     r12, [lr, #16]
    cmp     r12, #0
    ble     .Lnot_copied\name
    ldm     lr, {{r4, r5}}                  @ position, step
    add     r12, r12, r4, lsr #16
    and     r6, r12, #3                     @ whole words are copied
    sub     r12, r12, r6
    orr     r4, r6, r4, lsl #16
    mov     r4, r4, ror #16
    mla     r3, r5, r2, r4
    sub     r7, sp, lr
    add     r4, r4, r7, lsl #16
    str     r4, [lr], #TINPAN_ENTRY_BYTES
    sub     r7, r12, r7
    str     r7, [lr, #-4]
    subs    r3, r3, #(15 << 18) - (\linear << 16) @ bits 18 up: the words to copy, less 16
6:  ldmhs   r12!, {{r4-r11}}
    stmhs   sp!, {{r4-r11}}
    ldmhs   r12!, {{r4-r11}}
    stmhs   sp!, {{r4-r11}}
    subshs  r3, r3, #16 << 18
    bhs     6b
    movs    r3, r3, lsl #11
    ldmcs   r12!, {{r4-r11}}
    stmcs   sp!, {{r4-r11}}
    ldmmi   r12!, {{r4-r7}}
    stmmi   sp!, {{r4-r7}}
    movs    r3, r3, lsl #2
    ldmcs   r12!, {{r4, r5}}
    stmcs   sp!, {{r4, r5}}
    ldrmi   r4, [r12]
    strmi   r4, [sp], #4
.Lstaged\name:
    cmp     lr, r0
    bne     .Lstage\name
    .if \modes
    cmp     lr, r1
    mov     r0, r1
    ldrne   lr, .Lsecond\name
    bne     .Lstaged\name
    .endif

    @ A pass runs the list from r9 to r3 over the chunk. r6: its gains for each half of a register.
.Lpass\name:
    adr     r12, .Lfirst\name
    ldm     r12, {{r0-r9}}
    adr     r11, .Lstore\name
    .if \modes
    tst     r7, #TINPAN_SPLIT | TINPAN_CENTRED
    beq     9f
    tst     r7, #TINPAN_RIGHT_PASS
    moveq   r9, r0
    moveq   r3, r5
    moveq   r6, r6, lsl #16
    mov     r6, r6, lsr #16
    orr     r6, r6, r6, lsl #16
    addne   r2, r2, r1
    tst     r7, #TINPAN_SPLIT
    movne   r1, #0
    adr     r11, .Lstore_mono\name
9:
    .elseif !\stereo
    orr     r6, r6, r6, lsl #16
    .endif
    mov     sp, r2
    add     r8, r2, r4
    mov     lr, r9

    @ r12: where sums start. That is the limit of what fits and half an output step, less the
    @ samples' own bias, so a sum that fits has its top `headroom` bits clear.
    mov     r0, #1
    orr     r0, r0, r0, lsl #16
    rsb     r9, r0, r0, lsl #8
    mov     r10, r0, lsl #7
    orr     r10, r10, r10, lsl #8
    and     r5, r7, #15
    subs    r5, r5, #TINPAN_GAIN_SHIFT      @ the headroom
    mov     r2, r0, lsl #15
    mov     r2, r2, lsr r5
    add     r12, r2, r2, lsr #8
    sub     r12, r12, r6, lsl #7
    .if \modes || !\stereo
    sub     r6, r3, lr
    cmp     r6, #TINPAN_ENTRY_BYTES
    ldreq   pc, =.Lsolo\name
    .endif
    .if \modes
    orrs    r7, r5, r1
    cmpeq   r6, #2 * TINPAN_ENTRY_BYTES
    bne     .Lblocks\name

    @ One side has two entries and no headroom. Both have to be staged, and near the output.
    .if \duet
    sub     r7, lr, r8
    add     r6, r7, #TINPAN_DUET_REACH
    cmp     r6, #2 * TINPAN_DUET_REACH
    ldrlo   r6, [lr, #16]
    rsbslo  r6, r6, #0
    ldrlo   r6, [lr, #16 + TINPAN_ENTRY_BYTES]
    rsbslo  r6, r6, #0
    blo     .Lduet\name
    .endif
    .endif

.Lblocks\name:
    adr     r6, .Lblock\name
    stm     r6, {{r1, r12, lr}}
    cmp     r5, #0
    movne   r7, r0
    movne   r0, r0, lsl #16
    subne   r0, r0, r2, lsl #1
    ldrne   r6, =.Lsaturate\name
    stmne   r3!, {{r0, r2, r5-r7}}
    stm     r3, {{r8-r11}}
    b       .Lstart\name
.pool

    @ Entry (end of output, 0x00FF00FF, 0x80808080): writes the block at sp, and starts the next.
    @ Mono 44 cycles, stereo 55, with the entry.
.Lstore\name:
    .if \linear
    ldr     sp, .Lparked_out\name
    .endif
    adr     r11, .Lblock\name
    .if \stereo
    ldm     r11, {{r11, r12, lr}}
    tinpan_store_stereo
    .else
    ldmib   r11, {{r12, lr}}
    tinpan_store_mono 0
    .endif
    cmp     sp, r8
    beq     .Lpass_done\name
.Lstart\name:
    .if \linear
    str     sp, .Lparked_out\name
    .endif
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    mov     \sum, r12
    .endr
    tinpan_next_entry

    .if \modes
.Lstore_mono\name:
    adr     r11, .Lblock\name
    ldm     r11, {{r11, r12, lr}}
    tinpan_store_mono 1
    cmp     sp, r8
    bne     .Lstart\name
    b       .Lpass_done\name
    .endif

    .if \modes && \duet
    @ r7: from the end of the output to the first entry.
.Lduet\name:
    str     lr, .Lblock\name
    ldm     lr!, {{r0-r4}}
    ldm     lr, {{r4-r6}}
    add     r0, r0, r7, lsl #16
    sub     r7, lr, r8
    add     r4, r4, r7, lsl #16
    mov     r3, r12
    mov     lr, r8
    tinpan_nearest_duet
    ldr     r11, .Lleft\name                @ only another chunk needs the positions
    cmp     r11, #0
    beq     .Lpass_done\name
    ldr     pc, =.Lduet_goes_on\name
    .endif

    @ Entry (the top bits, limit, headroom), with 0x00010001 in its fifth word: shifts the sums up by
    @ the headroom, in 34 cycles unless one of them clips.
.Lsaturate\name:
    orr     r11, r0, r1
    .irp sum, r2, r3, r4, r5, r6, r7
    orr     r11, r11, \sum
    .endr
    add     lr, lr, #TINPAN_ENTRY_BYTES
    tst     r11, r8
    bne     1f
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    mov     \sum, \sum, lsl r10
    .endr
    tinpan_next_entry

    @ It saturates `clipped` sums in each turn of a loop, which the top bits of r10 count. More
    @ take more IWRAM and less time: about 175 cycles for one, 130 for two and 105 for four.
1:  ldr     r8, [lr, #-4]
2:  .if \clipped == 1
    tinpan_clip_first r7, r0, r1, r2, r3, r4, r5, r6, r7
    .elseif \clipped == 2
    tinpan_clip_first r6, r0, r2, r4, r6
    tinpan_clip_first r7, r1, r3, r5, r7
    .else
    tinpan_clip_first r4, r0, r4
    tinpan_clip_first r5, r1, r5
    tinpan_clip_first r6, r2, r6
    tinpan_clip_first r7, r3, r7
    .endif
    adds    r10, r10, #\clipped << 29
    bcc     2b
    tinpan_next_entry
.pool

.Lvoices\name:
    .if \stereo && \linear
    tinpan_linear_stereo
    tinpan_next_entry
    .elseif \linear
    tinpan_linear_mono .Lparked_entry\name
    tinpan_next_entry
    .elseif \stereo
    tinpan_voices tinpan_nearest_stereo, \unroll
    .else
    tinpan_voices tinpan_nearest_mono, \unroll
    .endif
.equ .Lvoice_bytes\name, (. - .Lvoices\name) / \unroll
.equ .Llast_voice\name, . - .Lvoice_bytes\name
    .if \stereo && \linear
.Lgentle\name:
    tinpan_linear_stereo_gentle .Lparked_entry\name
    tinpan_next_entry
    .endif
    .if \modes
.Lmono\name:
    tinpan_voices tinpan_nearest_mono, 1
    .endif
    .if \stereo
.Lunit_stereo\name:
    tinpan_voices tinpan_unit_stereo, 1
    .endif
    .if \modes || !\stereo
.Lunit_mono\name:
    tinpan_voices tinpan_unit_mono, 1
    .endif
.size \name, . - \name

@ The slow way, for a lane that has 16 bits or is too steep for the stage: it is resampled to the
@ stage, and mixed from there at a step of 1. Prepared songs and sounds have none, so it stays in ROM.
.section .text.\name\()_slow, "ax", %progbits
.balign 4
.Lslow_lane\name:
    ands    r10, r1, r10, lsr r6
    beq     2f
    orr     r12, r0, #TINPAN_SLOW_LANE
    add     r0, r0, #TINPAN_LANE_BYTES
    mov     r9, #1 << 16
    ldr     pc, =.Laudible\name
2:  tinpan_advance r0, r2, .Lended\name, r8, r9, r10, r11, r12
    add     r0, r0, #TINPAN_LANE_BYTES
    ldr     pc, =.Lnext\name

.Lslow_stage\name:
    sub     r4, sp, lr
    add     r4, r4, #TINPAN_ENTRY_BYTES
    mov     r4, r4, lsl #16
    str     r4, [lr, #-TINPAN_ENTRY_BYTES]
    bic     r12, r12, #TINPAN_SLOW_LANE
    ldm     r12, {{r4-r7}}
    mov     r6, r4, lsr #16                 @ 1 for 16 bits, whose high bytes are read
    bic     r4, r4, #TINPAN_SIXTEEN_BIT << 16
    add     r7, r7, r6
    add     r3, sp, r2
3:  mov     r10, r4, lsr #16
    add     r8, r7, r10, lsl r6
    ldrb    r11, [r8], r6
    eor     r11, r11, r6, lsl #7
    .if \linear
    ldrb    r8, [r8, #1]
    eor     r8, r8, r6, lsl #7
    sub     r8, r8, r11
    sub     r10, r4, r10, lsl #16
    mul     r8, r10, r8
    add     r11, r11, r8, asr #16
    .endif
    strb    r11, [sp], #1
    add     r4, r4, r5
    cmp     sp, r3
    bne     3b
    tinpan_advance r12, r2, .Lended\name, r4, r5, r6, r7, r8
    ldr     pc, =.Lstaged\name
.pool

@ Stores a duet's positions in its entries for the next chunk.
    .if \modes && \duet
.Lduet_goes_on\name:
    ldr     r11, =.Lblock\name
    ldr     r11, [r11]
    sub     lr, lr, r11
    add     r0, r0, lr, lsl #16
    str     r0, [r11], #TINPAN_ENTRY_BYTES
    add     r4, r4, lr, lsl #16
    sub     r4, r4, #TINPAN_ENTRY_BYTES << 16
    str     r4, [r11]
    ldr     pc, =.Lpass_done\name
    .endif

@ A pass of one voice that is read in place at full volume, as recorded music is, only has to copy it
@ and turn its sign bits: 2.7 cycles a frame as Thumb code in ROM, against 7 through the table.
    .if \modes || !\stereo
.Lsolo\name:
    ldm     lr, {{r4, r6, r7}}
    cmp     r6, r9                          @ no step is as large as this mask
    cmpeq   r7, #256
    ldrne   pc, =.Lblocks\name
    mov     r6, sp
    add     r1, r1, sp
    mov     r7, r10
    add     r0, pc, #1
    bx      r0
.thumb
1:  ldmia   r4!, {{r0, r2, r3, r5}}
    .irp word, r0, r2, r3, r5
    eors    \word, r7
    .endr
    .if \stereo
    stmia   r1!, {{r0, r2, r3, r5}}
    .endif
    stmia   r6!, {{r0, r2, r3, r5}}
    cmp     r6, r8
    bne     1b
    mov     r0, lr
    str     r4, [r0]
    ldr     r0, =.Lpass_done\name
    bx      r0
.balign 4
.arm
.pool
    .endif
.endm

tinpan_mixer tinpan_mix_mono, unroll=3, clipped=4, stereo=0, linear=0, modes=0
tinpan_mixer tinpan_mix_stereo, unroll=3, clipped=2, stereo=1, linear=0, modes=1
tinpan_mixer tinpan_mix_mono_linear, unroll=1, clipped=2, stereo=0, linear=1, modes=0
tinpan_mixer tinpan_mix_stereo_linear, unroll=1, clipped=2, stereo=1, linear=1, modes=0
tinpan_mixer tinpan_mix_crowded, unroll=3, clipped=2, stereo=1, linear=0, modes=1, duet=0

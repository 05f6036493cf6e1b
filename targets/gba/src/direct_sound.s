@ tinpan_gba_sound_vblank(): points DMA 1 and 2 at the buffer that is ready, or at silence.
@ Clobbers r0-r3 and r12. About 50 cycles.
.equ TINPAN_DMA1SAD, 0x040000BC
.equ TINPAN_DMA_CNT, 8                      @ from a channel's SAD
.equ TINPAN_DMA_CHANNEL, 12
.equ TINPAN_DMA_FEED_FIFO, 0xB6400004       @ on, at FIFO requests, words, repeat, fixed destination
.equ TINPAN_DMA_ON_REQUEST, 0x3200           @ in the upper half: at FIFO requests, repeat
.equ TINPAN_DMA_FIXED_SOURCE, 0x01000000

.section .iwram.tinpan_gba_sound_vblank, "ax", %progbits
.arm
.balign 4
.global tinpan_gba_sound_vblank
.type tinpan_gba_sound_vblank, %function
tinpan_gba_sound_vblank:
    ldr     r12, =tinpan_gba_stream
    ldm     r12, {{r0-r2}}                  @ channels, ready, right - left
    cmp     r0, #0
    bxeq    lr
    ldr     r3, =TINPAN_DMA_FEED_FIFO
    cmp     r1, #0
    add     r2, r1, r2
    ldreq   pc, =.Ltinpan_no_buffer
    str     r0, [r12, #TINPAN_STREAM_BEGUN]
.Ltinpan_play:
    cmp     r0, #2
    mov     r0, #0
    str     r0, [r12, #TINPAN_STREAM_READY]
    mov     r12, #TINPAN_DMA1SAD & 0xFF000000
    orr     r12, r12, #TINPAN_DMA1SAD & 0xFF
    @ A channel takes a new source only as it is turned on. Turning it off just as a FIFO asks would
    @ lock it up, so it first stops listening.
    ldrh    r0, [r12, #TINPAN_DMA_CNT + 2]
    bic     r0, r0, #TINPAN_DMA_ON_REQUEST
    strh    r0, [r12, #TINPAN_DMA_CNT + 2]
    strheq  r0, [r12, #TINPAN_DMA_CHANNEL + TINPAN_DMA_CNT + 2]
    mov     r0, #0
    str     r0, [r12, #TINPAN_DMA_CNT]
    str     r1, [r12]
    str     r3, [r12, #TINPAN_DMA_CNT]
    streq   r0, [r12, #TINPAN_DMA_CHANNEL + TINPAN_DMA_CNT]
    streq   r2, [r12, #TINPAN_DMA_CHANNEL]
    streq   r3, [r12, #TINPAN_DMA_CHANNEL + TINPAN_DMA_CNT]
    bx      lr
.pool
.size tinpan_gba_sound_vblank, . - tinpan_gba_sound_vblank

.section .text.tinpan_gba_sound_missed, "ax", %progbits
.balign 4
.Ltinpan_no_buffer:
    ldr     r1, [r12, #TINPAN_STREAM_MISSED]
    ldr     r2, [r12, #TINPAN_STREAM_BEGUN]
    cmp     r2, #0
    addne   r1, r1, #1
    str     r1, [r12, #TINPAN_STREAM_MISSED]
    add     r1, r12, #TINPAN_STREAM_SILENCE
    mov     r2, r1
    orr     r3, r3, #TINPAN_DMA_FIXED_SOURCE
    ldr     pc, =.Ltinpan_play
.pool

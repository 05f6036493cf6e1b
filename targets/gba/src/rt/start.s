@ From power-on to `tinpan_main`, and the interrupt handler.
.equ TINPAN_IO, 0x04000000
.equ TINPAN_DISPSTAT, 0x004
.equ TINPAN_IE, 0x200                       @ IF is the halfword after
.equ TINPAN_WAITCNT, 0x204
.equ TINPAN_IME, 0x208
.equ TINPAN_BIOS_IF, -8                     @ IWRAM's last words, mirrored below the registers
.equ TINPAN_BIOS_HANDLER, -4
.equ TINPAN_IRQ_VBLANK, 1
.equ TINPAN_IRQ_MODE_MASKED, 0xD2
.equ TINPAN_SYSTEM_MODE, 0x1F
.equ TINPAN_SYSTEM_MODE_MASKED, 0xDF
.equ TINPAN_IRQ_STACK, 0x03007FA0

@ Copies words from r0 to r1 up to r2.
.macro tinpan_copy
1:  cmp     r1, r2
    ldrlo   r3, [r0], #4
    strlo   r3, [r1], #4
    blo     1b
.endm

.section .header, "ax", %progbits
.arm
.global _start
.type _start, %function
_start:
    b       2f
    .space  188                             @ the build fills in the cartridge header
2:  mov     r4, #TINPAN_IO
    ldr     r0, =0x4317                     @ ROM at 3 and 1 wait states, with prefetch
    str     r0, [r4, #TINPAN_WAITCNT]
    @ The BIOS leaves this state, but a loader or an emulator that skips it may not.
    msr     cpsr_c, #TINPAN_IRQ_MODE_MASKED
    ldr     sp, =TINPAN_IRQ_STACK
    strb    r4, [r4, #TINPAN_IME]
    msr     cpsr_c, #TINPAN_SYSTEM_MODE
    ldr     sp, =__stack_top

    ldr     r0, =__iwram_load
    ldr     r1, =__iwram_start
    ldr     r2, =__iwram_end
    tinpan_copy
    ldr     r0, =__ewram_load
    ldr     r1, =__ewram_start
    ldr     r2, =__ewram_end
    tinpan_copy
    ldr     r1, =__bss_start
    ldr     r2, =__bss_end
    mov     r3, #0
3:  cmp     r1, r2
    strlo   r3, [r1], #4
    blo     3b

    ldr     r0, =__stack_limit              @ the stack's last word holds its own address
    str     r0, [r0]

    ldr     r0, =tinpan_gba_interrupt
    str     r0, [r4, #TINPAN_BIOS_HANDLER]
    mov     r0, #8                          @ interrupt at the vertical blank
    strh    r0, [r4, #TINPAN_DISPSTAT]
    mov     r0, #TINPAN_IRQ_VBLANK
    str     r0, [r4, #TINPAN_IE]
    str     r0, [r4, #TINPAN_IME]
    ldr     r0, =tinpan_main
    bx      r0
.pool
.size _start, . - _start

@ Called by the BIOS with r0 at the registers; it has saved r0-r3 and r12.
.section .text.tinpan_gba_interrupt, "ax", %progbits
.balign 4
.type tinpan_gba_interrupt, %function
tinpan_gba_interrupt:
    ldr     r1, =__stack_limit
    ldr     r2, [r1]
    cmp     r1, r2
    bne     4f
    mov     r3, r0
    ldr     r1, [r3, #TINPAN_IE]!
    and     r1, r1, r1, lsr #16
    strh    r1, [r3, #2]
    ldrh    r2, [r0, #TINPAN_BIOS_IF]
    orr     r2, r2, r1
    strh    r2, [r0, #TINPAN_BIOS_IF]
    tst     r1, #TINPAN_IRQ_VBLANK
    bne     tinpan_gba_sound_vblank
    bx      lr
4:  msr     cpsr_c, #TINPAN_SYSTEM_MODE_MASKED
    ldr     sp, =__stack_top
    ldr     r0, =tinpan_gba_stack_overflow
    bx      r0
.pool
.size tinpan_gba_interrupt, . - tinpan_gba_interrupt

@ What the compiler calls for a fence. One core sees its own accesses in order.
.pushsection .text.__sync_synchronize, "ax"
.thumb
.global __sync_synchronize
.type __sync_synchronize, %function
__sync_synchronize:
    bx      lr
.popsection

@ From power-on to main, on the stacks that the BIOS has set up.
    .section .start, "ax"
    .arm
    .global _start
_start:
    b       1f
    .space  188                 @ the cartridge header
1:  msr     cpsr_c, #0x1f       @ without a BIOS, interrupts may be masked
    ldr     r0, =data_load
    ldr     r1, =data_start
    ldr     r2, =data_end
    ldr     r4, =bss_end
2:  cmp     r1, r2              @ code and data, then zeros
    ldrlo   r3, [r0], #4
    movhs   r3, #0
    cmp     r1, r4
    strlo   r3, [r1], #4
    blo     2b
    ldr     r0, =main
    mov     lr, pc
    bx      r0
    b       .

/* A TOS program: linked at 0, and relocated when it is loaded. */
ENTRY(_start)

SECTIONS {
    . = 0;
    .text : {
        __program_start = .;
        KEEP(*(.text.start))
        *(.text .text.*)
        *(.rodata .rodata.*)
    }
    .data : { *(.data .data.*) }
    .bss (NOLOAD) : {
        /* Far from the stack, so that its overflow can still be reported and TOS restored. */
        *(.bss.*tinpan_atari_st* .bss.tinpan_st*)
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        __stack_limit = .;
        . += 32K;
        __stack_top = .;
        *(.heap)
    }
    /DISCARD/ : { *(.eh_frame*) *(.note*) *(.comment) }
}

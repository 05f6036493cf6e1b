/* The Versatile PB's RAM starts at 0, where the exception vectors are. */
ENTRY(tinpan_vectors)

MEMORY {
  RAM : ORIGIN = 0, LENGTH = 127M /* the last megabyte is for the stack */
}

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text .text.*) } > RAM
  .rodata : { *(.rodata .rodata.*) } > RAM
  /* Off the pages of code, which QEMU would translate again after each store. */
  .data : ALIGN(4096) { *(.data .data.*) } > RAM
  .bss (NOLOAD) : ALIGN(4096) {
    __bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(4);
    __bss_end = .;
    *(.heap)
    __heap_start = .;
  } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.*) }
}

__stack_top = 128M;
/* A program that allocates leaves its stack 1 MB. */
__heap_end = __heap_start == __bss_end ? ABSOLUTE(__heap_start) : __stack_top - 1M;
__stack_limit = __heap_end;

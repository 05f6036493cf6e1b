/* One image at the address where the BIOS and dcload put it. The stack is at the top of RAM. */
ENTRY(tinpan_start)

SECTIONS {
  . = 0x8C010000;
  .text : {
    KEEP(*(.text.tinpan_start))
    /* What draws a mesh lies together, so that its parts cannot evict each other from the cache. */
    *(.text.tinpan_mesh_* .text.tinpan_sh4_place .text.tinpan_sh4_send_lit)
    *(.text.tinpan_sh4_load_matrix .text.tinpan_sh4_submit_* .text.tinpan_sh4_light_first)
    *(.text.tinpan_sh4_skin .text.tinpan_sh4_cut)
    *(.text .text.*)
    . = ALIGN(32);
    __text_end = .;
  }
  .rodata : { *(.rodata .rodata.*) }
  .data : { *(.data .data.*) *(.got .got.*) . = ALIGN(32); }
  .bss (NOLOAD) : ALIGN(32) {
    __bss_start = .;
    *(.bss .bss.*) *(COMMON)
    . = ALIGN(32);
    __bss_end = .;
    *(.heap)
    __heap_start = .;
  }
  __stack_top = 0x8D000000;
  /* A program that allocates leaves its stack 256 KB. */
  __heap_end = __heap_start == __bss_end ? ABSOLUTE(__heap_start) : __stack_top - 256K;
  __stack_limit = __heap_end;
  /DISCARD/ : { *(.eh_frame*) *(.note*) *(.comment) }
}

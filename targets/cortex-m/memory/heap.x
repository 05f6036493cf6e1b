
/* A program that allocates gives the lower half of its free RAM to the heap. */
SECTIONS {
  .heap (NOLOAD) : ALIGN(4) { *(.heap) } > RAM
} INSERT AFTER .uninit;
__heap_start = ADDR(.uninit) + SIZEOF(.uninit) + SIZEOF(.heap);
__heap_end = __heap_start + (SIZEOF(.heap) ? ((ORIGIN(RAM) + LENGTH(RAM) - __heap_start) / 2) & ~7 : 0);
/* Where the stack's room begins. */
__sheap = __heap_end;

/* The sections that devkitARM's script has. */
MEMORY {
  ROM   : ORIGIN = 0x08000000, LENGTH = 32M
  EWRAM : ORIGIN = 0x02000000, LENGTH = 256K
  IWRAM : ORIGIN = 0x03000000, LENGTH = 28K
}
SECTIONS {
  .text : { KEEP(*(.start)) *(.text* .rodata*) . = ALIGN(4); } > ROM
  .data : { data_start = .; *(.iwram .data*) . = ALIGN(4); data_end = .; } > IWRAM AT > ROM
  .bss (NOLOAD) : { *(.bss* COMMON) . = ALIGN(4); bss_end = .; } > IWRAM AT > IWRAM
  .sbss (NOLOAD) : { *(.sbss) } > EWRAM AT > EWRAM
  data_load = LOADADDR(.data);
}

/* Code and constants stay in ROM. Statics and sections named .iwram* go to IWRAM, and
   sections named .ewram* to EWRAM; all are initialised. Those named .noinit* go to EWRAM, and
   take no ROM. The rest of EWRAM is the heap. */
ENTRY(_start)

MEMORY {
  EWRAM : ORIGIN = 0x02000000, LENGTH = 256K
  IWRAM : ORIGIN = 0x03000000, LENGTH = 28K /* the rest is the stacks and the BIOS's variables */
  ROM   : ORIGIN = 0x08000000, LENGTH = 32M
}

__stack_top = 0x03007F00;

SECTIONS {
  .text : {
    KEEP(*(.header))
    *(.text .text.*)
    *(.rodata .rodata.*)
    . = ALIGN(4);
  } > ROM

  .iwram : ALIGN(4) {
    __iwram_start = .;
    *(.iwram.tinpan_data.*)
    __iwram_code_start = .;
    *(.iwram .iwram.*)
    . = ALIGN(4);
    __iwram_code_end = .;
    *(.data .data.*)
    . = ALIGN(4);
    __iwram_end = .;
  } > IWRAM AT > ROM
  __iwram_load = LOADADDR(.iwram);

  .ewram : ALIGN(4) {
    __ewram_start = .;
    *(.ewram .ewram.*)
    . = ALIGN(4);
    __ewram_end = .;
  } > EWRAM AT > ROM
  __ewram_load = LOADADDR(.ewram);

  .noinit (NOLOAD) : ALIGN(4) { *(.noinit .noinit.*) *(.heap) } > EWRAM AT > EWRAM
  __heap_end = ORIGIN(EWRAM) + LENGTH(EWRAM);

  .bss (NOLOAD) : ALIGN(4) {
    __bss_start = .;
    /* Far from the stack, so that the interrupt handler outlives an overflow and reports it. */
    *(.bss.*tinpan_gba*)
    *(.bss .bss.* COMMON)
    . = ALIGN(4);
    __bss_end = .;
  } > IWRAM

  __stack_limit = __bss_end;

  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}

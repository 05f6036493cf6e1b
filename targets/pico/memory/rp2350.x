/* The Pico 2. Its boot ROM looks for a block that describes the image in the first 4 KB of flash. */
MEMORY {
  FLASH   : ORIGIN = 0x10000000, LENGTH = 4M
  RAM     : ORIGIN = 0x20000000, LENGTH = 512K
  SCRATCH : ORIGIN = 0x20080000, LENGTH = 8K
}

SECTIONS {
  .start_block : ALIGN(4) { KEEP(*(.start_block)) } > FLASH
} INSERT AFTER .vector_table;
_stext = ALIGN(ADDR(.start_block) + SIZEOF(.start_block), 16);

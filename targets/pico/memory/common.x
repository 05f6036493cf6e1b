
/* Flash is read through a cache of 16 KB, which a song's samples keep emptying. So the code that
   runs for every sample, vertex and pixel goes to RAM, where cortex-m-rt copies it with `.data`. */
SECTIONS {
  .ram_code : ALIGN(4) {
    *(.text.tinpan_*_* .text.DMA_IRQ_*)
    *(.text.*tinpan_arm* .text.*CortexPasses* .text.*raster*Pipeline*)
    . = ALIGN(4);
  } > RAM AT> FLASH
} INSERT AFTER .data;

/* What DMA reads is in two banks of its own, so that the CPU never waits for it. */
SECTIONS {
  .dma (NOLOAD) : { *(.dma.sound) *(.dma.strips) } > SCRATCH
} INSERT BEFORE .data;

/* A program that has no `wiring!` gets the default. */
EXTERN(TINPAN_DEFAULT_WIRING);
PROVIDE(TINPAN_WIRING = TINPAN_DEFAULT_WIRING);

INCLUDE tinpan-heap.x

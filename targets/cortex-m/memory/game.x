/* A game's two pictures take 40 KB, so it gets the RAM of the micro:bit v2's nRF52833. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 128K
}

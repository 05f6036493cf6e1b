// A 240x240 IPS display with an ST7789, as far as its picture follows from the bytes that it gets.

const SIDE = 240;
const ROWS = 320;
const [SWRESET, SLPOUT, INVON, DISPON] = [0x01, 0x11, 0x21, 0x29];
const [CASET, RASET, RAMWR, MADCTL, COLMOD] = [0x2a, 0x2b, 0x2c, 0x36, 0x3a];
// Bits of MADCTL: rows count from the far end, and rows and columns are exchanged.
const [MY, MV] = [0x80, 0x20];

export class St7789 {
  /** The pixels by the addresses that they were written at, so the picture is always upright. */
  memory = new Uint16Array(ROWS * ROWS);

  constructor() {
    this.reset();
  }

  reset() {
    /** The arguments that each command was last given. */
    this.settings = new Map([[CASET, [0, 0, 0, SIDE - 1]], [RASET, [0, 0, 1, (ROWS - 1) & 0xff]]]);
    this.command = 0;
    this.pixelsLeft = 0;
  }

  takeCommand(code) {
    if (code === SWRESET) this.reset();
    this.command = code;
    this.settings.set(code, []);
    this.pixelsLeft = 0;
    if (code === RAMWR) {
      const range = ([a, b, c, d]) => [(a << 8) | b, (c << 8) | d];
      [this.left, this.right] = range(this.settings.get(CASET));
      const [top, bottom] = range(this.settings.get(RASET));
      Object.assign(this, { x: this.left, y: top, high: -1 });
      this.pixelsLeft = (this.right + 1 - this.left) * (bottom + 1 - top);
    }
  }

  takeData(byte) {
    if (this.command !== RAMWR) {
      this.settings.get(this.command)?.push(byte);
    } else if (this.high < 0) {
      this.high = byte;
    } else if (this.pixelsLeft > 0) {
      this.memory[this.y * ROWS + this.x] = (this.high << 8) | byte;
      this.high = -1;
      this.pixelsLeft--;
      if (this.x++ === this.right) [this.x, this.y] = [this.left, this.y + 1];
    }
  }

  /** Red, green and blue bytes. A display that was not set up, or has no light, is black. */
  picture(isLit) {
    const rgb = new Uint8Array(SIDE * SIDE * 3);
    const has = (code) => this.settings.has(code);
    const argument = (code) => this.settings.get(code)?.[0] ?? 0;
    if (!isLit || !has(SLPOUT) || !has(DISPON) || (argument(COLMOD) & 7) !== 5) return rgb;
    const hidden = argument(MADCTL) & MY ? ROWS - SIDE : 0;
    const first = argument(MADCTL) & MV ? hidden : hidden * ROWS;
    for (let at = 0; at < SIDE * SIDE; at++) {
      const stored = this.memory[first + Math.floor(at / SIDE) * ROWS + (at % SIDE)];
      const color = has(INVON) ? stored : stored ^ 0xffff;
      const shares = [(color >> 11) / 31, ((color >> 5) & 63) / 63, (color & 31) / 31];
      rgb.set(shares.map((share) => Math.round(255 * share)), 3 * at);
    }
    return rgb;
  }
}

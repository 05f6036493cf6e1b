// Boots rp2040js's core and runs it, with what the emulator leaves out: the boot ROM's hand-over,
// faults, and a sleep that any interrupt ends.

const FLASH = 0x10000000;
const RAM = 0x20000000;
const LOADER = 0x20041f00;
const NANOS_IN_A_CYCLE = 8;

const hex = (number) => `0x${(number >>> 0).toString(16).padStart(8, '0')}`;

export class Cpu {
  /** What would have been a HardFault, once there has been one. */
  fault = null;
  /** The lowest stack pointer so far, and the program counter and link register then. */
  deepest = [0xffffffff, 0, 0];
  /** The cycles and runs of each instruction, by address, if a profile was asked for. */
  costs = null;
  haltedCycles = 0;
  isAsleep = false;
  address = 0;

  constructor(chip, { stackLimit, profile }) {
    Object.assign(this, { chip, stackLimit, costs: profile ? new Map() : null });
    const fail = (cause) => {
      const place = `${hex(this.address)}, called from ${hex(chip.core.LR)}`;
      this.fault ??= `HardFault at ${place}: ${cause}`;
    };
    // The chip and the core complain of what would fault. Peripherals only of what they lack.
    const complain = (part, message) => /^(RP2040|CortexM0Core)$/.test(part) && fail(message);
    chip.logger = { debug() {}, info() {}, warn: complain, error: complain };
    chip.onBreak = () => fail('an undefined instruction or a breakpoint');
    const { core, sramView } = chip;
    const check = (address, size) => {
      if (address & (size - 1)) fail(`${hex(address)} is not a multiple of ${size}`);
      if (address >>> 0 < FLASH) fail(`${hex(address)} is in the boot ROM, which is not emulated`);
      return address;
    };
    core.readUint16 = (address) => chip.readUint16(check(address, 2));
    core.readUint32 = (address) => chip.readUint32(check(address, 4));
    core.writeUint16 = (address, value) => chip.writeUint16(check(address, 2), value);
    core.writeUint32 = (address, value) => {
      // The chip would look for a peripheral first, which is slow.
      const offset = check(address, 4) - RAM;
      if (offset >= 0 && offset + 4 <= sramView.byteLength) sramView.setUint32(offset, value, true);
      else chip.writeUint32(address, value);
    };
  }

  /** Flashes a UF2 file, and starts its second-stage loader as the boot ROM does. */
  boot(uf2) {
    const { chip } = this;
    for (let block = 0; block < uf2.length; block += 512) {
      const [address, size] = [12, 16].map((field) => uf2.readUint32LE(block + field));
      chip.flash.set(uf2.subarray(block + 32, block + 32 + size), address - FLASH);
    }
    let crc = -1;
    for (const byte of chip.flash.subarray(0, 252)) {
      crc ^= byte << 24;
      for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
    }
    if (crc !== chip.flashView.getInt32(252, true)) {
      this.fault = 'the image does not start with a second-stage loader, so a Pico would not boot it';
    }
    chip.sram.set(chip.flash.subarray(0, 256), LOADER - RAM);
    Object.assign(chip.core, { SP: LOADER, LR: 0, PC: LOADER });
  }

  /** Runs for some hundreds of instructions, or sleeps, but not far past `end` nanoseconds. */
  run(end) {
    const { core, clock } = this.chip;
    const { registers } = core;
    while (this.isAsleep && clock.nanos < end) {
      const interrupts = core.pendingInterrupts & core.enabledInterrupts;
      if (interrupts || core.pendingSystick || core.pendingPendSV) {
        this.isAsleep = false;
      } else {
        const nanos = Math.min(clock.nextAlarm ? clock.nanosToNextAlarm : Infinity, end - clock.nanos);
        this.haltedCycles += nanos / NANOS_IN_A_CYCLE;
        clock.tick(nanos);
      }
    }
    for (let count = 0; count < 256 && !this.isAsleep && !this.isStopped; count++) {
      // Taken here, so that the address is that of the instruction that runs.
      if (core.interruptsUpdated) core.checkForInterrupts();
      this.address = registers[15] & ~1;
      const cycles = core.executeInstruction();
      if (this.costs) this.count(cycles);
      if (registers[13] < this.deepest[0]) this.deepest = [registers[13], this.address, core.LR];
      if (core.waiting) {
        // Left to itself, the emulator would take an interrupt even while they are masked.
        core.waiting = false;
        this.isAsleep = true;
      }
      clock.tick(cycles * NANOS_IN_A_CYCLE);
    }
  }

  get isStopped() {
    return this.fault !== null || this.deepest[0] < this.stackLimit;
  }

  count(cycles) {
    let cost = this.costs.get(this.address);
    if (!cost) this.costs.set(this.address, (cost = [this.address, 0, 0]));
    cost[1] += cycles;
    cost[2]++;
  }
}

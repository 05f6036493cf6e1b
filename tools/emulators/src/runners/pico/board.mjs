// A Pico with a display, speakers, buttons and a debug probe. Its one argument is the settings as
// JSON. It answers each line of JSON on standard input with one on standard output.

import { readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

import { Cpu } from './cpu.mjs';
import { St7789 } from './st7789.mjs';

const STEP_NANOS = 1e6;
const NO_PIN = 0xff;
const [FUNCTION_SPI, FUNCTION_PWM, FUNCTION_SIO] = [1, 4, 5];
const DREQ_PWM_WRAP0 = 24;

const settings = JSON.parse(process.argv[2]);
const { RP2040, GPIOPinState } = await import(pathToFileURL(`${settings.package}/dist/esm/index.js`));
const chip = new RP2040();
const { clock, gpio } = chip;
const cpu = new Cpu(chip, settings);
cpu.boot(readFileSync(settings.image));

// The fields of tinpan-pico's `Wiring`. A program that has none finds a Pico-LCD-1.3.
const PICO_LCD = [10, 11, 8, 9, 12, 13, 0, 0, 15, 17, 3, 2, 18, 16, 20, NO_PIN, NO_PIN, NO_PIN, 19, 21];
const wiring = PICO_LCD.map((pin, at) => (settings.wiring ? chip.readUint8(settings.wiring + at) : pin));
const [clockPin, dataPin, dataCommandPin, chipSelectPin, resetPin, backlightPin, soundPin] = wiring;
const keyPins = wiring.slice(8);

/** Follows an output. One that is not connected has the level `otherwise`. */
function watch(pin, otherwise) {
  const wire = { isHigh: pin === NO_PIN && otherwise };
  gpio[pin]?.addListener((state) => (wire.isHigh = state === GPIOPinState.High));
  return wire;
}

function connectDisplay() {
  const display = new St7789();
  const spi = chip.spi[(clockPin >> 3) & 1];
  const [dataCommand, chipSelect, reset] =
    [watch(dataCommandPin), watch(chipSelectPin, false), watch(resetPin, true)];
  const take = (byte) => (dataCommand.isHigh ? display.takeData(byte) : display.takeCommand(byte));
  let word = 0;
  // The emulator leaves the time that a word takes to whatever is on the bus.
  const sent = clock.createAlarm(() => {
    const isWired =
      gpio[clockPin]?.functionSelect === FUNCTION_SPI && gpio[dataPin].functionSelect === FUNCTION_SPI;
    if (!reset.isHigh) {
      display.reset();
    } else if (isWired && spi.enabled && !chipSelect.isHigh) {
      if (spi.dataBits > 8) take(word >> 8);
      take(word & 0xff);
    }
    spi.completeTransmit(0);
  });
  spi.onTransmit = (value) => {
    word = value;
    sent.schedule((spi.dataBits * 1e9) / spi.clockFrequency);
  };
  return display;
}

/** Gives the left and right levels of each PWM period since DMA or the CPU began to feed it. */
function connectSpeakers() {
  const levels = [];
  const { pwm, dma } = chip;
  const slice = (soundPin >> 1) & 7;
  const onWrap = pwm.channelInterrupt.bind(pwm);
  let [isFed, firstLevels] = [false, 0];
  pwm.channelInterrupt = (index) => {
    const request = DREQ_PWM_WRAP0 + index;
    if (index === slice) {
      const { cc } = pwm.channels[slice];
      const heard = (side) =>
        gpio[soundPin + side]?.functionSelect === FUNCTION_PWM ? (cc >>> (16 * side)) & 0xffff : 0;
      if (isFed) levels.push(heard(0), heard(1));
      firstLevels ||= cc;
      isFed ||= cc !== firstLevels;
      isFed ||= dma.channels.some((channel) => channel.active && channel.treq === request);
    }
    onWrap(index);
    // The chip pulses the request, where the emulator would hold it high.
    dma.clearDREQ(request);
  };
  return levels;
}

/** Moves what the image has written to its first RTT channel to `bytes`. */
function readLog(bytes) {
  if (!settings.rtt) return;
  const [buffer, size, written, read] = [28, 32, 36, 40];
  const field = (offset) => chip.readUint32(settings.rtt + offset);
  if (field(read) === field(written) || field(size) === 0) return;
  for (let at = field(read); at !== field(written); at = (at + 1) % field(size)) {
    bytes.push(chip.readUint8(field(buffer) + at));
  }
  chip.writeUint32(settings.rtt + read, field(written));
}

const [display, backlight, levels] = [connectDisplay(), watch(backlightPin, true), connectSpeakers()];

const answers = {
  keys: () => ({ keys: keyPins.map((pin) => pin !== NO_PIN) }),

  step({ held }) {
    // A button joins its pin to ground, and otherwise only the pin's own pull-up holds it high.
    // A pin that is not yet an input may become one within this step.
    const isPulledUp = ({ pullupEnabled, functionSelect }) => pullupEnabled || functionSelect !== FUNCTION_SIO;
    keyPins.forEach((pin, key) => gpio[pin]?.setInputValue(isPulledUp(gpio[pin]) && !((held >> key) & 1)));
    const log = [];
    for (const end = clock.nanos + STEP_NANOS; clock.nanos < end && !cpu.isStopped; ) {
      cpu.run(end);
      readLog(log);
    }
    const { address: pc, deepest, fault } = cpu;
    return { seconds: clock.nanos / 1e9, pc, log: Buffer.from(log).toString('hex'), deepest, fault };
  },

  save() {
    // The last picture may still be on its way.
    for (const end = clock.nanos + 20e6; display.pixelsLeft > 0 && clock.nanos < end && !cpu.isStopped; ) {
      cpu.run(clock.nanos + 1000);
    }
    writeFileSync('sound', Uint16Array.from(levels));
    writeFileSync('screen', display.picture(backlight.isHigh));
    return { instructions: [...(cpu.costs?.values() ?? [])], halted: Math.round(cpu.haltedCycles) };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(answers[request.ask](request)));
}

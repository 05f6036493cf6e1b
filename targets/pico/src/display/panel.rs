//! The ST7789's commands, and the SPI that carries them.

use tinpan::chunky::Area;
use tinpan_cortex_m::rt::Timer;

use crate::Rotation;
use crate::chip::{self, TICK_HZ, wiring};
use crate::hal::gpio::{DynFunction, DynSioConfig};
use crate::hal::pac;

const SWRESET: u8 = 0x01;
const SLPOUT: u8 = 0x11;
const INVON: u8 = 0x21;
const DISPON: u8 = 0x29;
const CASET: u8 = 0x2A;
const RASET: u8 = 0x2B;
const RAMWR: u8 = 0x2C;
const MADCTL: u8 = 0x36;
const COLMOD: u8 = 0x3A;

/// COLMOD's argument for 16 bits a pixel.
const RGB565: u16 = 0x55;

/// The controller has 320 rows, of which the glass shows the first 240.
const HIDDEN_ROWS: u16 = 80;

/// The display, before it has been started.
#[derive(Debug)]
pub struct Panel(pub(crate) &'static Timer);

impl Panel {
    /// Resets the controller and wakes it, which takes 0.16 s. The backlight stays off.
    pub(super) fn start(self) {
        let pins = wiring();
        for pin in [pins.chip_select, pins.data_command, pins.reset, pins.backlight] {
            chip::drive(pin, pin == pins.chip_select);
            chip::connect(pin, DynFunction::Sio(DynSioConfig::Output));
        }
        set_word_size(8);
        [pins.clock, pins.data].into_iter().for_each(|pin| chip::connect(pin, DynFunction::Spi));
        self.sleep(1);
        chip::drive(pins.reset, true);
        self.sleep(5);
        command(SWRESET, &[]);
        self.sleep(120);
        command(SLPOUT, &[]);
        self.sleep(5);
        command(COLMOD, &[RGB565]);
        command(MADCTL, &[pins.rotation as u16]);
        // The IPS glass of these displays shows true colours when the controller inverts them.
        command(INVON, &[]);
        command(DISPON, &[]);
        // From here on a word is a pixel, or a command after a 0, which is the command NOP.
        set_word_size(16);
    }

    /// Sleeps for `milliseconds` or more.
    fn sleep(&self, milliseconds: u32) {
        for _ in 0..=(milliseconds * TICK_HZ).div_ceil(1000) {
            self.0.sleep_during(self.0.ticks());
        }
    }
}

pub(super) fn spi() -> &'static pac::spi0::RegisterBlock {
    // SAFETY: the registers are always there, and only this module's parent uses them.
    unsafe { if wiring().spi() == 0 { &*pac::SPI0::PTR } else { &*pac::SPI1::PTR } }
}

/// Runs the SPI at half the system clock in mode 3, the one that leaves no gap between words.
fn set_word_size(bits: u8) {
    drain();
    chip::drive(wiring().chip_select, true);
    spi().sspcr1().reset();
    // SAFETY: both numbers are within their fields' ranges.
    unsafe {
        spi().sspcpsr().write(|it| it.cpsdvsr().bits(2));
        spi().sspcr0().write(|it| it.dss().bits(bits - 1).spo().set_bit().sph().set_bit());
    }
    spi().sspdmacr().write(|it| it.txdmae().set_bit());
    spi().sspcr1().write(|it| it.sse().set_bit());
    chip::drive(wiring().chip_select, false);
}

/// Has the words that follow fill `area`, which is on the screen and not empty, row by row.
pub(super) fn open(area: Area) {
    let [x, y] = match wiring().rotation {
        Rotation::Deg0 | Rotation::Deg90 => [0, 0],
        Rotation::Deg180 => [0, HIDDEN_ROWS],
        Rotation::Deg270 => [HIDDEN_ROWS, 0],
    };
    command(CASET, &[x + area.left, x + area.right - 1]);
    command(RASET, &[y + area.top, y + area.bottom - 1]);
    command(RAMWR, &[]);
}

/// Turns the backlight on, once the controller's memory holds a picture.
pub(super) fn light() {
    chip::drive(wiring().backlight, true);
}

#[inline(never)]
fn command(code: u8, arguments: &[u16]) {
    drain();
    chip::drive(wiring().data_command, false);
    send(code.into());
    drain();
    chip::drive(wiring().data_command, true);
    arguments.iter().for_each(|&word| send(word));
}

#[inline]
pub(super) fn send(word: u16) {
    let spi = spi();
    while spi.sspsr().read().tnf().bit_is_clear() {}
    // SAFETY: any word can be sent.
    spi.sspdr().write(|it| unsafe { it.data().bits(word) });
}

/// Waits until the last word has left.
fn drain() {
    while spi().sspsr().read().bsy().bit_is_set() {}
}

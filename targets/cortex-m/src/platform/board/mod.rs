//! A board whose display, sound output and keys the program brings.

mod display;
mod sound;

use core::mem::transmute;

use cortex_m::interrupt;
use embedded_graphics_core::draw_target::DrawTarget;
use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_hal::digital::{InputPin, PinState};
use tinpan::Hertz;
use tinpan_platform::Key;

use super::{FRAMES, KEYS, Pace, RATE_HZ, tell_missing};
use crate::graphics::Picture;
use display::Display;
pub use sound::{Driver, Speaker, fill_signed, fill_unsigned};

/// The parts of a board. The program's own `main` starts the chip with its HAL, connects what the
/// board has, and runs the game, whose source stays as it is.
///
/// ```text
/// Board::new(64_000_000)
///     .display(&mut display)
///     .speaker(&mut Pwm(channel))
///     .key(Key::A, &mut button, PinState::Low)
///     .run()
/// ```
pub struct Board<'a> {
    pace: Pace,
    display: Option<&'a mut dyn Display>,
    speaker: Option<&'a mut dyn Speaker>,
    /// That of the sound, if it goes anywhere.
    rate: Option<Hertz>,
    keys: [Option<(&'a mut dyn Button, PinState)>; Key::ALL.len()],
}

/// An [`InputPin`] with any error.
trait Button: Send {
    fn is_at(&mut self, state: PinState) -> bool;
}

impl<P: InputPin + Send> Button for P {
    fn is_at(&mut self, state: PinState) -> bool {
        self.is_high().is_ok_and(|is_high| PinState::from(is_high) == state)
    }
}

/// Only `run` writes it, before the timer starts. Then the program has the display, the timer's
/// interrupt the speaker, and PendSV the keys.
static mut BOARD: Board<'static> = Board::new(Board::SLOWEST_HZ);

impl<'a> Board<'a> {
    const SLOWEST_HZ: u32 = 8_000_000;

    /// A board with nothing connected, whose CPU runs at `clock_hz`.
    ///
    /// # Panics
    /// If that is not from 8 MHz to 1 GHz.
    pub const fn new(clock_hz: u32) -> Self {
        assert!(matches!(clock_hz, Self::SLOWEST_HZ..=1_000_000_000), "8 MHz to 1 GHz");
        let keys = [const { None }; _];
        Self { pace: Pace::of(clock_hz), display: None, speaker: None, rate: None, keys }
    }

    /// Shows the picture of 160x128 in the middle of `display`, such as one of `mipidsi`. A frame
    /// waits while its picture is sent.
    #[must_use]
    pub fn display<D: DrawTarget<Color: From<Rgb888>>>(mut self, display: &'a mut D) -> Self {
        self.display = Some(display);
        self
    }

    /// Gives each frame of sound to `speaker` from the timer's interrupt: about 32,000 times a second
    /// on a CPU with the DSP instructions, and 16,000 on any other.
    #[must_use]
    pub fn speaker(mut self, speaker: &'a mut impl Speaker) -> Self {
        let clock_hz = self.pace.clock_hz;
        let tick_cycles = clock_hz / RATE_HZ;
        self.pace = Pace { clock_hz, tick_cycles, ticks_in_a_frame: FRAMES as u32 };
        self.speaker = Some(speaker);
        self.rate = Some(Hertz::from_clock(clock_hz, tick_cycles));
        self
    }

    /// In place of a speaker: the program's own DMA plays `rate` frames a second, and its interrupt
    /// calls [`fill_signed`] or [`fill_unsigned`] for each half that comes free.
    ///
    /// # Panics
    /// If `rate` is over 48 kHz.
    #[must_use]
    pub fn dma(mut self, rate: Hertz) -> Self {
        assert!(rate.round() <= sound::MOST_HZ, "the rate is over 48 kHz");
        (self.pace, self.speaker, self.rate) = (Pace::of(self.pace.clock_hz), None, Some(rate));
        self
    }

    /// Has `key` be down while `pin` is at `pressed`. It is read every 16 ms, which is too seldom to
    /// see a button bounce.
    #[must_use]
    pub fn key(mut self, key: Key, pin: &'a mut (impl InputPin + Send), pressed: PinState) -> Self {
        self.keys[key as usize] = Some((pin, pressed));
        self
    }

    /// Runs the game. Tinpan takes over SysTick and PendSV.
    ///
    /// # Panics
    /// If the game is running already.
    pub fn run(mut self) -> ! {
        assert!(cortex_m::singleton!(: () = ()).is_some(), "the game is running already");
        for (is_missing, part) in [
            (self.display.is_none(), "display"),
            (self.rate.is_none(), "sound output"),
            (self.keys.iter().all(Option::is_none), "keys"),
        ] {
            if is_missing {
                tell_missing(part);
            }
        }
        self.display.iter_mut().for_each(|display| display.blank());
        // SAFETY: this runs once and never returns, and a panic halts, so the parts last for ever.
        // Nothing reads the static before the game starts the timer.
        unsafe {
            (&raw mut BOARD).write(transmute::<Self, Board<'static>>(self));
            interrupt::enable();
            super::tinpan_main()
        }
    }
}

pub(super) fn pace() -> Pace {
    // SAFETY: nothing writes it once the game runs.
    unsafe { BOARD.pace }
}

fn rate() -> Option<Hertz> {
    // SAFETY: as in `pace`.
    unsafe { BOARD.rate }
}

/// Is given to the only frame buffer, which calls it through `&mut self`.
pub(super) fn show(picture: Picture) {
    // SAFETY: nothing else uses the display once the game runs.
    if let Some(Some(display)) = unsafe { (&raw mut BOARD.display).as_mut() } {
        display.show(picture);
    }
}

/// # Safety
/// Only the timer's interrupt calls it.
#[inline]
pub(super) unsafe fn on_tick() {
    // SAFETY: nothing else uses the speaker once the game runs.
    if let Some(Some(speaker)) = unsafe { (&raw mut BOARD.speaker).as_mut() } {
        sound::play_frame(*speaker);
    }
}

/// # Safety
/// Only PendSV calls it.
pub(super) unsafe fn read_keys() {
    // SAFETY: nothing else uses the pins once the game runs.
    let keys = unsafe { (&raw mut BOARD.keys).as_mut() };
    KEYS.set_held(keys.into_iter().flatten().rfold(0, |held, key| {
        held << 1 | u16::from(key.as_mut().is_some_and(|(pin, pressed)| pin.is_at(*pressed)))
    }));
}

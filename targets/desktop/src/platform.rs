//! The desktop as `tinpan-game` sees it.

use std::mem::MaybeUninit;
use std::time::{Duration, Instant};

use tinpan_platform::{self as api, KeyLatch, Machine, Platform};

use crate::{Audio, HEIGHT, Renderer, Screen, Speakers, Stage, WIDTH, host};
pub use crate::{graphics, include_image, include_mesh, include_song, include_sound};

/// The cycles that a second is counted as. Every frame rate divides it.
const CLOCK_HZ: u32 = 120_000_000;

/// The machine.
#[derive(Debug)]
pub struct Native;

impl Platform for Native {
    type Clock = Clock;
    type Stopwatch = Stopwatch;
    type Input = &'static KeyLatch;
    type Speakers = Speakers;
    type Audio<const VOICES: usize> = Audio<VOICES>;
    type Screen = Screen;
    type Renderer = Renderer;
    type Stage = Stage;

    unsafe fn take() -> Machine<Self> {
        host::open();
        Machine::new(Speakers(()), Screen::new(), Clock { ended: Duration::ZERO }, &host::KEYS)
    }

    unsafe fn stage(renderer: Renderer) -> Stage {
        Stage::new(renderer, vec![MaybeUninit::uninit(); WIDTH * HEIGHT / 4].leak())
    }
}

/// Real time in a window. Without one, every frame takes just its share of a second.
#[derive(Debug)]
pub struct Clock {
    /// When the last frame ended.
    ended: Duration,
}

impl api::Clock for Clock {
    #[inline(always)]
    fn hz(&self) -> u32 {
        CLOCK_HZ
    }

    fn start(&mut self) {
        self.ended = host::now();
    }

    fn wait(&mut self) {
        host::next_frame();
    }

    fn end_frame(&mut self) -> u32 {
        /// Time at a breakpoint is not to pass in the game.
        const LONGEST_FRAME: Duration = Duration::from_secs(1);
        let before = std::mem::replace(&mut self.ended, host::now());
        cycles((self.ended - before).min(LONGEST_FRAME)).max(1)
    }
}

/// Counts real time, so it tells nothing of what the work would cost on another machine.
#[derive(Debug)]
pub struct Stopwatch;

impl api::Stopwatch for Stopwatch {
    type Started = Instant;

    fn start() -> Instant {
        Instant::now()
    }

    fn stop(started: Instant) -> u32 {
        cycles(started.elapsed())
    }
}

fn cycles(time: Duration) -> u32 {
    (time.as_secs_f64() * f64::from(CLOCK_HZ)).round() as u32
}

//! The emulated phone as `tinpan-game` sees it. The mixer runs in a thread of its own.

use core::mem::MaybeUninit;

use embedded_graphics_core::pixelcolor::Rgb888;
use tinpan::mixer::Linear;
use tinpan::{Event, LockedAudio};
use tinpan_platform::{self as api, IS_MEASURED, KeyLatch, Machine, Platform};
use tinpan_platform::{SoundDriver, SoundSetup, SoundStatus};

use crate::graphics::{Renderer, Stage};
use crate::mixer::{Arm9, Stereo};
use crate::phone::{
    Bitmap, CLOCK_HZ, HEIGHT, Rate, Screen, Speaker, Stopwatch, VBlank, WIDTH, micros,
};
use crate::player::BUFFER_FRAMES;
use crate::{Audio, AudioMemory, Key, Phone, Scheduling};
pub use crate::{graphics, include_image, include_mesh, include_song, include_sound};

const RATE: Rate = Rate::Hz16000;

const KEY_MAP: [(api::Key, Key); 12] = [
    (api::Key::A, Key::Select),
    (api::Key::B, Key::RightSoft),
    (api::Key::Start, Key::LeftSoft),
    (api::Key::Up, Key::Up),
    (api::Key::Down, Key::Down),
    (api::Key::Left, Key::Left),
    (api::Key::Right, Key::Right),
    (api::Key::Select, Key::Star),
    (api::Key::L, Key::Num7),
    (api::Key::R, Key::Num9),
    (api::Key::X, Key::Num1),
    (api::Key::Y, Key::Num3),
];

type Kernel = Arm9<Stereo, Linear>;

/// The machine.
#[derive(Debug)]
pub struct Native;

impl Platform for Native {
    type Clock = Clock;
    type Stopwatch = Stopwatch;
    type Input = &'static KeyLatch;
    type Speakers = Speaker;
    type Audio<const VOICES: usize> = Audio<Kernel, VOICES>;
    type Screen = Screen;
    type Renderer = Renderer;
    type Stage = Stage;

    unsafe fn take() -> Machine<Self> {
        // SAFETY: the caller's promise.
        let Phone { sound, vblank, screen, .. } = unsafe { Phone::steal() };
        Machine::new(sound, screen, Clock { vblank, micros: 0 }, &KEYS)
    }

    unsafe fn stage(renderer: Renderer) -> Stage {
        static mut BACKDROP: [MaybeUninit<u32>; WIDTH * HEIGHT / 4] = [MaybeUninit::uninit(); _];
        let backdrop = &raw mut BACKDROP;
        // SAFETY: the caller's promise.
        Stage::new(renderer, unsafe { &mut *backdrop })
    }
}

static KEYS: KeyLatch = KeyLatch::new();

/// Takes a bit for each [`Key`] that is down, from the keypad's interrupt.
pub(crate) fn on_keys(held: u32) {
    KEYS.set_held(api::Key::set_of(&KEY_MAP, |key| held >> key as u8 & 1 != 0));
}

/// Paces by the frame timer, and tells the time by the microsecond counter.
#[derive(Debug)]
pub struct Clock {
    vblank: VBlank,
    /// When the last frame ended.
    micros: u32,
}

impl api::Clock for Clock {
    #[inline(always)]
    fn hz(&self) -> u32 {
        CLOCK_HZ
    }

    fn start(&mut self) {
        self.micros = micros();
    }

    fn wait(&mut self) {
        self.vblank.wait();
    }

    fn end_frame(&mut self) -> u32 {
        let before = core::mem::replace(&mut self.micros, micros());
        self.micros.wrapping_sub(before).max(1).wrapping_mul(CLOCK_HZ / 1_000_000)
    }
}

impl api::Stopwatch for Stopwatch {
    type Started = u32;

    fn start() -> u32 {
        Self::now()
    }

    fn stop(started: u32) -> u32 {
        Self::now().wrapping_sub(started)
    }
}

impl api::Screen for Screen {
    type Bitmap = Bitmap;

    fn into_bitmap<const N: usize>(self, colors: [Rgb888; N]) -> Option<(Bitmap, [Rgb888; N])> {
        Some((self.into_bitmap(), colors))
    }
}

impl<const VOICES: usize> SoundSetup<VOICES> for Audio<Kernel, VOICES> {
    type Speakers = Speaker;
    type Memory = AudioMemory<Kernel, VOICES>;
    #[allow(clippy::declare_interior_mutable_const, reason = "it is only a static's first value")]
    const MEMORY: Self::Memory = AudioMemory::new(RATE, BUFFER_FRAMES);

    fn new(speaker: Speaker, memory: &'static mut Self::Memory) -> Self {
        Self::new(speaker, memory, Kernel::new(), Scheduling::Thread)
    }
}

// All 48 voices take a fraction of this CPU, so there is no overload to watch for.
impl<const VOICES: usize> SoundDriver for Audio<Kernel, VOICES> {
    fn start(&mut self) -> u32 {
        self.rate().round()
    }

    fn next_event(&mut self) -> Option<Event> {
        self.send(|session| Some(session.player.source().events.pop()?.0))
    }

    fn mixing_cycles(&mut self) -> u32 {
        if IS_MEASURED { Stopwatch::background_total() } else { 0 }
    }

    fn status(&mut self) -> SoundStatus {
        self.send(|session| SoundStatus {
            underruns: session.player.underruns(),
            dropped_voices: 0,
            lost_events: session.player.source().events.lost(),
        })
    }
}

//! The Atari ST, with sound on the YM2149, and the STE, with DMA sound.

use core::mem::MaybeUninit;

pub use native::SoundHardware as Speakers;
pub use native::graphics::{Renderer, Stage};
#[cfg(not(feature = "atari-ste"))]
pub use native::sound::Hz8084 as Device;
#[cfg(all(feature = "atari-ste", not(feature = "fast-mixer")))]
pub use native::sound::Hz12517 as Device;
#[cfg(all(feature = "atari-ste", feature = "fast-mixer"))]
pub use native::sound::Hz50066 as Device;
use native::{Atari, FRAME_CYCLES, Instant, Key, Palette, VBlank};
pub(crate) use native::{CLOCK_HZ, Keys};
use tinpan::Event;
pub use tinpan_atari_st as native;

use crate::frames::Spent;
use crate::{Frames, IS_MEASURED, Machine};

pub(crate) const KEYS: [Key; 7] =
    [Key::Space, Key::Alternate, Key::Return, Key::Up, Key::Down, Key::Left, Key::Right];

#[doc(hidden)]
#[macro_export]
macro_rules! __audio {
    ($sound:expr, $voices:expr) => {
        $crate::native::audio!(@ $sound, $voices, $crate::adapter::Device)
    };
}

/// Prepares a song at build time, for the fast mixer.
#[cfg(all(feature = "atari-ste", feature = "fast-mixer"))]
#[macro_export]
macro_rules! include_song {
    ($($arguments:tt)*) => {
        $crate::native::__macros::song!($crate::tinpan, Fast, $($arguments)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __graphics {
    ($screen:expr, $vertices:expr, $triangles:expr) => {{
        let $crate::Screen(screen, palette) = $screen;
        $crate::native::graphics!(screen, palette, vertices: $vertices, triangles: $triangles)
    }};
}

/// Music and effects. [`LockedAudio`](tinpan::LockedAudio) has the calls.
pub type Audio<const VOICES: usize> = native::sound::Audio<Device, VOICES>;

/// The right to draw.
pub struct Screen(pub native::Screen, pub Palette);

/// # Safety
/// It is called once.
pub unsafe fn stage(renderer: Renderer) -> Stage {
    static mut BACKDROP: [MaybeUninit<u32>; 160 * 100 / 4] = [MaybeUninit::uninit(); _];
    let backdrop = &raw mut BACKDROP;
    // SAFETY: the caller's promise.
    Stage::new(renderer, unsafe { &mut *backdrop })
}

/// A time, and the count of mixing cycles then.
#[derive(Clone, Copy)]
struct Mark(Instant, u32);

impl Mark {
    #[inline(never)]
    fn now<const VOICES: usize>(audio: &mut Audio<VOICES>) -> Self {
        loop {
            let (mixed, now) = (audio.mixing_cycles(), Instant::now());
            if mixed == audio.mixing_cycles() {
                return Self(now, mixed);
            }
        }
    }
}

pub(crate) struct Pacer {
    vblank: VBlank,
    /// When the last frame ended.
    ended: Mark,
    #[cfg(feature = "meter")]
    lap: Mark,
    /// The 4096ths of the time outside mixing that the sound hardware's interrupts take.
    background: u16,
}

impl Pacer {
    pub fn start<const VOICES: usize>(&mut self, audio: &mut Audio<VOICES>) {
        if IS_MEASURED {
            self.background = (audio.frame_cycles(0) * 256 / (FRAME_CYCLES / 16)) as u16;
        }
        self.ended = Mark::now(audio);
    }

    pub fn wait(&mut self) {
        self.vblank.wait();
    }

    pub fn end_frame<const VOICES: usize>(
        &mut self,
        audio: &mut Audio<VOICES>,
        on_event: &mut dyn FnMut(Event),
    ) -> Spent {
        let before = core::mem::replace(&mut self.ended, Mark::now(audio));
        audio.update_with(|event, _| on_event(event));
        let (cycles, own) = self.between(before, self.ended);
        Spent { cycles, sound_cycles: cycles - own, underruns: audio.underruns() }
    }

    /// All the cycles, and those that were not the sound's.
    #[inline(never)]
    fn between(&self, from: Mark, to: Mark) -> (u32, u32) {
        let cycles = to.0.cycles_since(from.0);
        let rest = cycles.saturating_sub(to.1.wrapping_sub(from.1));
        (cycles, rest - rest / 256 * u32::from(self.background) / 16)
    }
}

#[cfg(feature = "meter")]
impl Pacer {
    pub fn start_lap<const VOICES: usize>(&mut self, audio: &mut Audio<VOICES>) {
        self.lap = Mark::now(audio);
    }

    pub fn end_lap<const VOICES: usize>(&mut self, audio: &mut Audio<VOICES>) -> u32 {
        self.between(self.lap, Mark::now(audio)).1
    }

    pub fn wait_until_shown(&mut self) {
        self.vblank.wait_until_shown();
    }
}

#[cfg(feature = "meter")]
pub(crate) fn time(work: &mut dyn FnMut()) -> u32 {
    let start = Instant::now();
    work();
    Instant::now().cycles_since(start)
}

pub(crate) unsafe fn steal() -> Machine {
    // SAFETY: the caller's promise.
    let Atari { sound, keys, vblank, screen, palette, .. } = unsafe { Atari::steal() };
    let ended = Mark(Instant::now(), 0);
    let frames = Frames::new(Pacer {
        vblank,
        ended,
        #[cfg(feature = "meter")]
        lap: ended,
        background: 0,
    });
    Machine { sound, screen: Screen(screen, palette), keys: crate::Keys(keys), frames }
}

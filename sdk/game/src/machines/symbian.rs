//! The emulated phone. The mixer runs in a thread of its own.

use core::mem::MaybeUninit;

pub use native::graphics::{Renderer, Stage};
use native::mixer::{Arm9, Stereo};
pub(crate) use native::phone::{CLOCK_HZ, Keys};
pub use native::phone::{Screen, Speaker as Speakers};
use native::phone::{Stopwatch, VBlank, micros};
use native::{Key, Phone};
use tinpan::Event;
use tinpan::mixer::Linear;
pub use tinpan_symbian as native;

use crate::frames::Spent;
use crate::{Frames, IS_MEASURED, Machine};

pub(crate) const KEYS: [Key; 7] =
    [Key::Select, Key::RightSoft, Key::LeftSoft, Key::Up, Key::Down, Key::Left, Key::Right];

#[doc(hidden)]
#[macro_export]
macro_rules! __audio {
    ($sound:expr, $voices:expr) => {
        $crate::native::audio!($sound, voices: $voices)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __graphics {
    ($screen:expr, $vertices:expr, $triangles:expr) => {
        $crate::native::graphics!($screen, vertices: $vertices, triangles: $triangles)
    };
}

/// Music and effects. [`LockedAudio`](tinpan::LockedAudio) has the calls.
pub type Audio<const VOICES: usize> = native::Audio<Arm9<Stereo, Linear>, VOICES>;

/// # Safety
/// It is called once.
pub unsafe fn stage(renderer: Renderer) -> Stage {
    static mut BACKDROP: [MaybeUninit<u32>; native::phone::WIDTH * native::phone::HEIGHT / 4] =
        [MaybeUninit::uninit(); _];
    let backdrop = &raw mut BACKDROP;
    // SAFETY: the caller's promise.
    Stage::new(renderer, unsafe { &mut *backdrop })
}

pub(crate) struct Pacer {
    vblank: VBlank,
    stopwatch: Stopwatch,
    /// When the last frame ended.
    micros: u32,
    /// So far in this frame.
    sound_cycles: u32,
    /// When the lap started.
    #[cfg(feature = "meter")]
    lap: u32,
}

impl Pacer {
    pub fn start<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) {
        self.micros = micros();
    }

    pub fn wait(&mut self) {
        self.vblank.wait();
    }

    pub fn end_frame<const VOICES: usize>(
        &mut self,
        audio: &mut Audio<VOICES>,
        on_event: &mut dyn FnMut(Event),
    ) -> Spent {
        let before = core::mem::replace(&mut self.micros, micros());
        audio.update_with(|event, _| on_event(event));
        self.count_sound();
        Spent {
            cycles: self.micros.wrapping_sub(before).max(1).wrapping_mul(CLOCK_HZ / 1_000_000),
            sound_cycles: core::mem::take(&mut self.sound_cycles),
            underruns: audio.underruns(),
        }
    }

    /// Gives the sound's cycles since the last call.
    fn count_sound(&mut self) -> u32 {
        let cycles = if IS_MEASURED { self.stopwatch.background_cycles() } else { 0 };
        self.sound_cycles = self.sound_cycles.wrapping_add(cycles);
        cycles
    }
}

#[cfg(feature = "meter")]
impl Pacer {
    pub fn start_lap<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) {
        self.count_sound();
        self.lap = Stopwatch::now();
    }

    pub fn end_lap<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) -> u32 {
        Stopwatch::now().wrapping_sub(self.lap).saturating_sub(self.count_sound())
    }
}

#[cfg(feature = "meter")]
pub(crate) fn time(work: &mut dyn FnMut()) -> u32 {
    let start = Stopwatch::now();
    work();
    Stopwatch::now().wrapping_sub(start)
}

pub(crate) unsafe fn steal() -> Machine {
    // SAFETY: the caller's promise.
    let Phone { sound, keys, vblank, screen, stopwatch, .. } = unsafe { Phone::steal() };
    let frames = Frames::new(Pacer {
        vblank,
        stopwatch,
        micros: 0,
        sound_cycles: 0,
        #[cfg(feature = "meter")]
        lap: 0,
    });
    Machine { sound, screen, keys: crate::Keys(keys), frames }
}

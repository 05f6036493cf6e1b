//! The Dreamcast. The end of each frame mixes what is due.

use core::mem::MaybeUninit;

pub use native::{Aica as Speakers, PowerVr as Renderer, Screen, Stage};
pub(crate) use native::{CLOCK_HZ, Keys};
use native::{DefaultKernel, Dreamcast, Key, Stopwatch, VBlank};
use tinpan::{Event, Graphics, LockedAudio};
pub use tinpan_dreamcast as native;

use crate::frames::Spent;
use crate::{Frames, Machine, Present};

pub(crate) const KEYS: [Key; 7] =
    [Key::A, Key::B, Key::Start, Key::Up, Key::Down, Key::Left, Key::Right];

#[doc(hidden)]
#[macro_export]
macro_rules! __audio {
    ($sound:expr, $voices:expr) => {
        $crate::Audio($crate::native::audio!($sound, voices: $voices))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __graphics {
    ($screen:expr, $vertices:expr, $triangles:expr) => {{
        // The PowerVR has room of its own.
        let _: [usize; 2] = [$vertices, $triangles];
        $crate::native::graphics!($screen)
    }};
}

/// Music and effects. [`LockedAudio`] has the calls.
pub struct Audio<const VOICES: usize>(
    #[doc(hidden)] pub native::Audio<DefaultKernel<VOICES>, VOICES>,
);

impl<const VOICES: usize> LockedAudio<'static, VOICES> for Audio<VOICES> {
    type Kernel = DefaultKernel<VOICES>;

    fn lock<R>(
        &mut self,
        calls: impl FnOnce(&mut tinpan::Audio<'static, Self::Kernel, VOICES>) -> R,
    ) -> R {
        calls(&mut self.0)
    }
}

/// # Safety
/// It is called once.
pub unsafe fn stage(renderer: Renderer) -> Stage {
    static mut BACKDROP: [MaybeUninit<u32>; native::WIDTH * native::HEIGHT / 4] =
        [MaybeUninit::uninit(); _];
    let backdrop = &raw mut BACKDROP;
    // SAFETY: the caller's promise.
    Stage::new(renderer, unsafe { &mut *backdrop }).expect("a new renderer has no textures")
}

impl Present for Renderer {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        on_drawn();
        self.present();
    }
}

impl Present for Stage {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        self.present_after(on_drawn);
    }
}

pub(crate) struct Pacer {
    vblank: VBlank,
    stopwatch: Stopwatch,
    /// When the last frame ended.
    ended: u32,
}

impl Pacer {
    pub fn start<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) {
        self.ended = self.stopwatch.now();
    }

    pub fn wait(&mut self) {
        self.vblank.wait();
    }

    pub fn end_frame<const VOICES: usize>(
        &mut self,
        audio: &mut Audio<VOICES>,
        on_event: &mut dyn FnMut(Event),
    ) -> Spent {
        let before = core::mem::replace(&mut self.ended, self.stopwatch.now());
        // The first may start at any point of a video frame.
        let cycles = self.ended.wrapping_sub(before);
        let cycles = if cycles < native::FRAME_CYCLES / 2 { native::FRAME_CYCLES } else { cycles };
        let sound_cycles =
            self.stopwatch.time(|| _ = audio.0.update_with(|event, _| on_event(event)));
        Spent { cycles, sound_cycles, underruns: audio.0.underruns() }
    }
}

#[cfg(feature = "meter")]
impl Pacer {
    #[inline(always)]
    pub fn start_lap<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) {
        self.stopwatch.restart();
    }

    #[inline(always)]
    pub fn end_lap<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) -> u32 {
        self.stopwatch.stop()
    }

    /// The timing model cannot count within a count. So `timed` cycles of the timer, just after
    /// [`Pacer::end_frame`], become the same share of the sound's cycles.
    pub fn as_modelled(&self, timed: u32, sound_cycles: u32) -> u32 {
        let whole = self.stopwatch.now().wrapping_sub(self.ended).max(1);
        (timed as f32 / whole as f32 * sound_cycles as f32) as u32
    }
}

#[cfg(feature = "meter")]
pub(crate) fn time(work: &mut dyn FnMut()) -> u32 {
    let start = Stopwatch::timer_cycles();
    work();
    Stopwatch::timer_cycles().wrapping_sub(start)
}

pub(crate) unsafe fn steal() -> Machine {
    // SAFETY: the caller's promise.
    let Dreamcast { sound, keys, vblank, screen, stopwatch, .. } = unsafe { Dreamcast::steal() };
    let frames = Frames::new(Pacer { vblank, stopwatch, ended: 0 });
    Machine { sound, screen, keys: crate::Keys(keys), frames }
}

//! A chip with nothing connected. Under the QEMU runner its sound and picture go to files.

use core::mem::MaybeUninit;

use tinpan::{Event, Hertz};
use tinpan_platform::interrupt::Output;

use super::{FRAMES, Interpolation, Mixer, Pace, RATE_HZ, Speakers, Stopwatch};
use crate::mixer::{CortexM, Stereo};
use crate::rt::Stream;
#[cfg(kernel = "dsp")]
pub(super) use crate::rt::show;

pub(super) const fn pace() -> Pace {
    Pace::of(if cfg!(kernel = "dsp") { 64_000_000 } else { 16_000_000 })
}

pub(super) unsafe fn on_tick() {}

pub(super) unsafe fn read_keys() {}

#[crate::rt::entry]
fn main() -> ! {
    if !crate::rt::is_modelled() {
        super::tell_missing("display, sound output or keys");
    }
    // SAFETY: this is the start-up code.
    unsafe { super::tinpan_main() }
}

/// The mixer, and the stream that it fills.
pub struct Driver<const VOICES: usize> {
    audio: &'static mut Mixer<VOICES>,
    stream: &'static mut Stream<'static, Stereo, FRAMES>,
}

// SAFETY: only `take` makes `Speakers`.
unsafe impl<const VOICES: usize> Output<VOICES> for Driver<VOICES> {
    type Kernel = CortexM<Stereo, Interpolation, VOICES>;
    type Stopwatch = Stopwatch;
    type Speakers = Speakers;
    type Memory = (Mixer<VOICES>, MaybeUninit<Stream<'static, Stereo, FRAMES>>);
    const MEMORY: Self::Memory = (crate::audio(Hertz::new(RATE_HZ)), MaybeUninit::uninit());

    fn period(&self) -> u32 {
        pace().frame_cycles()
    }

    fn new(Speakers(timer): Speakers, (audio, stream): &'static mut Self::Memory) -> (Self, u16) {
        (Self { audio, stream: stream.write(Stream::new(timer)) }, 0)
    }

    fn audio(&mut self) -> &mut Mixer<VOICES> {
        self.audio
    }

    fn update(&mut self, on_event: impl FnMut(Event, usize)) {
        self.stream.refill(|half| _ = self.audio.render_with(half, on_event));
    }

    fn underruns(&self) -> u32 {
        self.stream.underruns()
    }
}

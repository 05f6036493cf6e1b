//! A Pico as `tinpan-game` sees it. A frame lasts a sixtieth of a second, or as much longer as its
//! work takes. The sound is mixed in the DMA's interrupt, 16 ms at a time.

use core::mem::MaybeUninit;

use cortex_m::peripheral::NVIC;
use embedded_graphics_core::pixelcolor::{Rgb565, Rgb888};
use tinpan::Event;
use tinpan::fixed::Fixed;
use tinpan::mixer::Nearest;
use tinpan_cortex_m::graphics::CortexPasses;
pub use tinpan_cortex_m::include_mesh;
use tinpan_cortex_m::mixer::{CortexM, Stereo};
use tinpan_cortex_m::rt::Timer;
use tinpan_pico_reference::{CLOCK_HZ, HALF_FRAMES, PERIOD, RATE};
use tinpan_platform::interrupt::Output;
use tinpan_platform::{self as api, InterruptAudio, KeyLatch, Machine, Platform};

use crate::chip::{self, Parts, TICK_HZ};
use crate::display::{self, Bitmap, PIXELS, Pages, Panel};
use crate::hal::pac::Interrupt;
use crate::sound::{Speakers, Stream};
pub use crate::{
    __graphics as graphics, __include_image as include_image, __include_song as include_song,
    __include_sound as include_sound,
};

const TICKS_IN_A_FRAME: u32 = TICK_HZ / 60;

/// It draws 240x240 pixels.
pub type Renderer = tinpan::raster::Renderer<'static, Pages, Fixed, CortexPasses>;

/// A [`Renderer`] with a backdrop.
pub type Stage = tinpan::raster::Stage<'static, Pages, Fixed, CortexPasses>;

/// The machine.
#[derive(Debug)]
pub struct Native;

impl Platform for Native {
    type Clock = Clock;
    type Stopwatch = Stopwatch;
    type Input = &'static KeyLatch;
    type Speakers = Speakers;
    type Audio<const VOICES: usize> = InterruptAudio<Driver<VOICES>, VOICES>;
    type Screen = Panel;
    type Renderer = Renderer;
    type Stage = Stage;

    unsafe fn take() -> Machine<Self> {
        let Parts { timer, speakers, panel, keys } = chip::start();
        Machine::new(speakers, panel, Clock { timer, ticks: 0, cycles: 0 }, keys)
    }

    unsafe fn stage(renderer: Renderer) -> Stage {
        static mut BACKDROP: [MaybeUninit<u32>; PIXELS / 4] = [MaybeUninit::uninit(); _];
        let backdrop = &raw mut BACKDROP;
        // SAFETY: the caller's promise.
        Stage::new(renderer, unsafe { &mut *backdrop })
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    unsafe extern "C" {
        fn tinpan_main() -> !;
    }
    // SAFETY: `#[entry]` defines it for the start-up code, which this is.
    unsafe { tinpan_main() }
}

/// Paces frames by the timer, as these displays have no pin that tells of their refresh.
#[derive(Debug)]
pub struct Clock {
    timer: &'static Timer,
    /// When the last frame ended.
    ticks: u32,
    cycles: u32,
}

impl api::Clock for Clock {
    #[inline(always)]
    fn hz(&self) -> u32 {
        CLOCK_HZ
    }

    fn start(&mut self) {
        (self.ticks, self.cycles) = (self.timer.ticks(), self.timer.timer_cycles());
        // The first halves are mixed now, and each later one when the DMA asks for it.
        NVIC::pend(Interrupt::DMA_IRQ_0);
    }

    /// The end of the frame is what waits.
    fn wait(&mut self) {}

    fn end_frame(&mut self) -> u32 {
        chip::sleep_until(|| self.timer.ticks().wrapping_sub(self.ticks) >= TICKS_IN_A_FRAME);
        self.ticks = self.timer.ticks();
        let before = core::mem::replace(&mut self.cycles, self.timer.timer_cycles());
        self.cycles.wrapping_sub(before)
    }

    fn wait_to_convert(&mut self) -> bool {
        display::wait();
        true
    }
}

/// Counts by [`Timer::cycles`]. What the display's interrupt takes is counted when the next picture
/// is shown, and not in the work that it interrupts.
#[derive(Debug)]
pub struct Stopwatch;

impl api::Stopwatch for Stopwatch {
    type Started = u32;

    #[inline(never)]
    fn start() -> u32 {
        loop {
            let unbooked = display::unbooked_cycles();
            // SAFETY: with this module a program starts in `#[entry]`, which calls `take` first.
            let cycles = unsafe { chip::timer() }.cycles();
            if unbooked == display::unbooked_cycles() {
                return cycles.wrapping_sub(unbooked);
            }
        }
    }

    fn stop(started: u32) -> u32 {
        Self::start().wrapping_sub(started)
    }
}

impl api::Screen for Panel {
    type Bitmap = Bitmap;

    fn into_bitmap<const N: usize>(self, colors: [Rgb888; N]) -> Option<(Bitmap, [Rgb565; N])> {
        Some((Bitmap::new(self), colors.map(Rgb565::from)))
    }
}

type Mixer<const VOICES: usize> = tinpan_cortex_m::Audio<VOICES, Stereo, Nearest>;

/// The mixer, and the stream that it fills.
pub struct Driver<const VOICES: usize> {
    audio: &'static mut Mixer<VOICES>,
    stream: Stream,
}

// SAFETY: only `chip::start` makes `Speakers`, and it runs once.
unsafe impl<const VOICES: usize> Output<VOICES> for Driver<VOICES> {
    type Kernel = CortexM<Stereo, Nearest, VOICES>;
    type Stopwatch = Stopwatch;
    type Speakers = Speakers;
    type Memory = Mixer<VOICES>;
    const MEMORY: Self::Memory = tinpan_cortex_m::audio(RATE);

    #[inline(always)]
    fn period(&self) -> u32 {
        PERIOD * HALF_FRAMES as u32
    }

    fn new(speakers: Speakers, audio: &'static mut Self::Memory) -> (Self, u16) {
        (Self { audio, stream: Stream::new(speakers) }, 0)
    }

    fn audio(&mut self) -> &mut Mixer<VOICES> {
        self.audio
    }

    fn update(&mut self, mut on_event: impl FnMut(Event, usize)) {
        for _ in 0..if self.stream.is_playing() { 1 } else { 2 } {
            self.stream.refill(|half| _ = self.audio.render_with(half, &mut on_event));
        }
    }

    fn underruns(&self) -> u32 {
        self.stream.underruns()
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __graphics {
    ($screen:expr $(, vertices: $vertices:expr)? $(, triangles: $triangles:expr)? $(,)?) => {{
        type Memory = $crate::tinpan::raster::Workspace<
            { [$($vertices,)? 0][0] },
            { [$($triangles,)? 512][0] },
        >;
        static mut WORKSPACE: Memory = Memory::new();
        let (pages, workspace) = ($crate::display::Pages::new($screen), &raw mut WORKSPACE);
        // SAFETY: that took the only screen, so this runs once.
        $crate::platform::Renderer::new(pages, unsafe { &mut *workspace })
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __include_song {
    ($($arguments:tt)*) => {
        $crate::__macros::song!($crate::tinpan, output(stereo, 32002, 48000), $($arguments)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __include_sound {
    ($($arguments:tt)*) => {
        $crate::__macros::sound!($crate::tinpan, output(stereo, 32002, 48000), 16, $($arguments)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __include_image {
    ($($arguments:tt)*) => {
        $crate::__macros::image!($crate::tinpan, screen(240, 240, 256, 8), $($arguments)*)
    };
}

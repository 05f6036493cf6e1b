//! A bare Cortex-M as `tinpan-game` sees it. A frame is one buffer of sound, 16 ms, which PendSV
//! mixes at the lowest priority after each tick of the timer. There are no keys, and an M0 has no
//! screen.

use core::mem::MaybeUninit;

use cortex_m_rt::exception;
use embedded_graphics_core::pixelcolor::Rgb888;
use tinpan::{Event, Hertz};
use tinpan_platform::interrupt::{self, Output};
use tinpan_platform::{self as api, InterruptAudio, Machine, NoBitmap, NoKeys, Platform};

use crate::mixer::{CortexM, Stereo};
use crate::rt::{Stream, Timer};
pub use crate::{
    __platform_graphics as graphics, include_image, include_mesh, include_song, include_sound,
};
pub use cpu::*;

const FRAMES: usize = RATE_HZ as usize * 16 / 1000;
const PERIOD: u32 = CLOCK_HZ / RATE_HZ * FRAMES as u32;

#[cfg(kernel = "dsp")]
mod cpu {
    use core::mem::MaybeUninit;

    use crate::graphics::{self, FrameBuffer, Picture};

    pub(super) const CLOCK_HZ: u32 = 64_000_000;
    pub(super) const RATE_HZ: u32 = 32_000;
    pub(super) type Interpolation = tinpan::mixer::Linear;

    /// That of the common ST7735 panels.
    const SIZE: [u16; 2] = [160, 128];
    const PIXELS: usize = SIZE[0] as usize * SIZE[1] as usize;

    /// It draws 160x128 pixels.
    pub type Renderer = graphics::Renderer<'static, fn(Picture)>;
    /// A [`Renderer`] with a backdrop.
    pub type Stage = graphics::Stage<'static, fn(Picture)>;

    /// # Safety
    /// It is called once.
    pub(super) unsafe fn stage(renderer: Renderer) -> Stage {
        static mut BACKDROP: [MaybeUninit<u32>; PIXELS / 4] = [MaybeUninit::uninit(); _];
        let backdrop = &raw mut BACKDROP;
        // SAFETY: the caller's promise.
        Stage::new(renderer, unsafe { &mut *backdrop })
    }

    impl super::Screen {
        /// A picture in RAM, which becomes the QEMU runner's screenshot.
        pub fn into_frame_buffer(self) -> FrameBuffer<'static, fn(Picture)> {
            static mut MEMORY: [u16; PIXELS / 2] = [0; _];
            let memory = &raw mut MEMORY;
            // SAFETY: this takes the only `Screen`, so it runs once.
            FrameBuffer::new(unsafe { &mut *memory }, SIZE[0], SIZE[1], crate::rt::show)
        }
    }
}

#[cfg(kernel = "dsp")]
#[doc(hidden)]
#[macro_export]
macro_rules! __platform_graphics {
    ($screen:expr $(, vertices: $vertices:expr)? $(, triangles: $triangles:expr)? $(,)?) => {{
        // The default leaves a machine of 64 KB room for a backdrop and sound.
        type Memory = $crate::tinpan::raster::Workspace<
            { [$($vertices,)? 0][0] },
            { [$($triangles,)? 192][0] },
        >;
        static mut WORKSPACE: Memory = Memory::new();
        let (screen, workspace): ($crate::platform::Screen, _) = ($screen, &raw mut WORKSPACE);
        // SAFETY: this takes the only `Screen`, so it runs once.
        $crate::platform::Renderer::new(screen.into_frame_buffer(), unsafe { &mut *workspace })
    }};
}

#[cfg(not(kernel = "dsp"))]
mod cpu {
    pub use tinpan_platform::{NoRenderer as Renderer, NoRenderer as Stage};

    pub(super) const CLOCK_HZ: u32 = 16_000_000;
    pub(super) const RATE_HZ: u32 = 16_000;
    pub(super) type Interpolation = tinpan::mixer::Nearest;

    pub(super) unsafe fn stage(renderer: Renderer) -> Stage {
        renderer
    }
}

#[cfg(not(kernel = "dsp"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __platform_graphics {
    ($screen:expr $(, $name:ident: $size:expr)* $(,)?) => {{
        let _: ($crate::platform::Screen, &[usize]) = ($screen, &[$($size),*]);
        $crate::platform::Renderer::default()
    }};
}

/// The machine.
#[derive(Debug)]
pub struct Native;

static mut TIMER: MaybeUninit<Timer> = MaybeUninit::uninit();

/// # Safety
/// `take` has been called.
unsafe fn timer() -> &'static Timer {
    let timer = &raw const TIMER;
    // SAFETY: the caller's promise, and nothing writes it after that.
    unsafe { (*timer).assume_init_ref() }
}

impl Platform for Native {
    type Clock = Clock;
    type Stopwatch = Stopwatch;
    type Input = NoKeys;
    type Speakers = Speakers;
    type Audio<const VOICES: usize> = InterruptAudio<Driver<VOICES>, VOICES>;
    type Screen = Screen;
    type Renderer = Renderer;
    type Stage = Stage;

    unsafe fn take() -> Machine<Self> {
        /// Its bits 16 to 23 are PendSV's priority. An M0 reaches it only as a whole word.
        const SHPR3: *mut u32 = 0xE000_ED20_usize as _;
        // SAFETY: no critical section relies on priorities, and the caller's promise.
        let timer = unsafe {
            SHPR3.write_volatile(SHPR3.read_volatile() | 0xFF << 16);
            (&raw mut TIMER).write(MaybeUninit::new(Timer::start(PERIOD)));
            timer()
        };
        Machine::new(Speakers(timer), Screen(()), Clock { timer, ticks: 0 }, NoKeys)
    }

    unsafe fn stage(renderer: Renderer) -> Stage {
        // SAFETY: the caller's promise.
        unsafe { stage(renderer) }
    }
}

#[cfg(target_os = "none")]
#[crate::rt::entry]
fn main() -> ! {
    unsafe extern "C" {
        fn tinpan_main() -> !;
    }
    // SAFETY: `#[entry]` defines it for the start-up code, which this is.
    unsafe { tinpan_main() }
}

#[exception]
fn PendSV() {
    // SAFETY: an exception cannot interrupt itself.
    unsafe { interrupt::mix() }
}

/// Counts time in ticks of the timer.
#[derive(Debug)]
pub struct Clock {
    timer: &'static Timer,
    /// When the last frame ended.
    ticks: u32,
}

impl api::Clock for Clock {
    const HZ: u32 = CLOCK_HZ;

    fn start(&mut self) {
        self.ticks = self.timer.ticks();
    }

    /// The end of the frame is what waits.
    fn wait(&mut self) {}

    fn end_frame(&mut self) -> u32 {
        self.timer.sleep_during(self.ticks);
        let before = core::mem::replace(&mut self.ticks, self.timer.ticks());
        self.ticks.wrapping_sub(before).wrapping_mul(PERIOD)
    }
}

/// Counts by [`Timer::cycles`].
#[derive(Debug)]
pub struct Stopwatch;

impl api::Stopwatch for Stopwatch {
    type Started = u32;

    fn start() -> u32 {
        // SAFETY: with this module a program starts in `#[entry]`, which calls `take` first.
        unsafe { timer() }.cycles()
    }

    fn stop(started: u32) -> u32 {
        Self::start().wrapping_sub(started)
    }
}

/// The right to draw.
#[derive(Debug)]
pub struct Screen(());

impl api::Screen for Screen {
    type Bitmap = NoBitmap;

    fn into_bitmap<const N: usize>(self, _: [Rgb888; N]) -> Option<(NoBitmap, [Rgb888; N])> {
        None
    }
}

/// The right to make sound.
#[derive(Debug)]
pub struct Speakers(&'static Timer);

type Mixer<const VOICES: usize> = crate::Audio<VOICES, Stereo, Interpolation>;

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
    const PERIOD: u32 = PERIOD;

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

//! A Cortex-M as `tinpan-game` sees it. A frame lasts 16 ms, and after each PendSV mixes as much
//! sound, at the lowest priority.
//!
//! With the feature `board`, the program's own `main` connects a display, a speaker and keys
//! through a `Board`. Without it, they are the QEMU runner's: it has no keys, and on an M0 no screen.

#[cfg_attr(feature = "board", path = "board/mod.rs")]
#[cfg_attr(not(feature = "board"), path = "bare.rs")]
mod parts;

use core::mem::MaybeUninit;

use cortex_m::peripheral::SCB;
use cortex_m_rt::exception;
use embedded_graphics_core::pixelcolor::Rgb888;
use tinpan_platform::{self as api, InterruptAudio, KeyLatch, Machine, NoBitmap, Platform};

use crate::mixer::Stereo;
use crate::rt::Timer;
pub use crate::{
    __platform_graphics as graphics, include_image, include_mesh, include_song, include_sound,
};
pub use parts::*;
pub use screen::*;

core::cfg_select! {
    kernel = "dsp" => {
        const RATE_HZ: u32 = 32_000;
        type Interpolation = tinpan::mixer::Linear;
    }
    _ => {
        const RATE_HZ: u32 = 16_000;
        type Interpolation = tinpan::mixer::Nearest;
    }
}

/// Frames of sound in 16 ms.
const FRAMES: usize = RATE_HZ as usize * 16 / 1000;

type Mixer<const VOICES: usize> = crate::Audio<VOICES, Stereo, Interpolation>;

#[cfg(any(kernel = "dsp", feature = "board"))]
mod screen {
    use core::mem::MaybeUninit;

    use crate::graphics::{self, FrameBuffer, Picture};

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
        /// A picture in RAM, which goes to the display or becomes the QEMU runner's screenshot.
        pub fn into_frame_buffer(self) -> FrameBuffer<'static, fn(Picture)> {
            static mut MEMORY: [u16; PIXELS / 2] = [0; _];
            let memory = &raw mut MEMORY;
            // SAFETY: this takes the only `Screen`, so it runs once.
            FrameBuffer::new(unsafe { &mut *memory }, SIZE[0], SIZE[1], super::parts::show)
        }
    }
}

#[cfg(any(kernel = "dsp", feature = "board"))]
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

#[cfg(not(any(kernel = "dsp", feature = "board")))]
mod screen {
    pub use tinpan_platform::{NoRenderer as Renderer, NoRenderer as Stage};

    pub(super) unsafe fn stage(renderer: Renderer) -> Stage {
        renderer
    }
}

#[cfg(not(any(kernel = "dsp", feature = "board")))]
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

static KEYS: KeyLatch = KeyLatch::new();

impl Platform for Native {
    type Clock = Clock;
    type Stopwatch = Stopwatch;
    type Input = &'static KeyLatch;
    type Speakers = Speakers;
    type Audio<const VOICES: usize> = InterruptAudio<Driver<VOICES>, VOICES>;
    type Screen = Screen;
    type Renderer = Renderer;
    type Stage = Stage;

    unsafe fn take() -> Machine<Self> {
        /// Its bits 16 to 23 are PendSV's priority. An M0 reaches it only as a whole word.
        const SHPR3: *mut u32 = 0xE000_ED20_usize as _;
        let pace = parts::pace();
        // SAFETY: no critical section relies on priorities, and the caller's promise.
        let timer = unsafe {
            SHPR3.write_volatile(SHPR3.read_volatile() | 0xFF << 16);
            let timer = Timer::start_with(cortex_m::Peripherals::steal(), pace.tick_cycles);
            (&raw mut TIMER).write(MaybeUninit::new(timer));
            self::timer()
        };
        Machine::new(Speakers(timer), Screen(()), Clock { timer, ticks: 0 }, &KEYS)
    }

    unsafe fn stage(renderer: Renderer) -> Stage {
        // SAFETY: the caller's promise.
        unsafe { stage(renderer) }
    }
}

/// The CPU's clock, and how the timer divides it.
#[derive(Clone, Copy)]
struct Pace {
    clock_hz: u32,
    tick_cycles: u32,
    /// A power of two.
    ticks_in_a_frame: u32,
}

impl Pace {
    /// With one tick in each frame.
    const fn of(clock_hz: u32) -> Self {
        Self { clock_hz, tick_cycles: clock_hz / RATE_HZ * FRAMES as u32, ticks_in_a_frame: 1 }
    }

    const fn frame_cycles(self) -> u32 {
        self.tick_cycles * self.ticks_in_a_frame
    }

    /// The tick at which the frame of this one began.
    const fn frame_start(self, tick: u32) -> u32 {
        tick & !(self.ticks_in_a_frame - 1)
    }
}

unsafe extern "C" {
    /// The game's `main`, which `#[entry]` defines for the start-up code to call once.
    fn tinpan_main() -> !;
}

/// Tells the developer what the game cannot use, as it would otherwise run without a sign.
fn tell_missing(parts: &str) {
    defmt::println!(
        "warning: the game has no {=str} on this board; docs/cortex-m.md shows how to connect them",
        parts
    );
}

/// The timer's interrupt calls this.
#[inline]
pub(crate) fn on_tick(tick: u32) {
    // SAFETY: an exception cannot interrupt itself.
    unsafe { parts::on_tick() };
    if parts::pace().frame_start(tick) == tick {
        SCB::set_pendsv();
    }
}

#[exception]
fn PendSV() {
    // SAFETY: an exception cannot interrupt itself.
    unsafe {
        parts::read_keys();
        api::interrupt::mix();
    }
}

/// Counts time in ticks of the timer.
#[derive(Debug)]
pub struct Clock {
    timer: &'static Timer,
    /// When the last frame ended.
    ticks: u32,
}

impl api::Clock for Clock {
    #[inline]
    fn hz(&self) -> u32 {
        parts::pace().clock_hz
    }

    fn start(&mut self) {
        self.ticks = parts::pace().frame_start(self.timer.ticks());
    }

    /// The end of the frame is what waits.
    fn wait(&mut self) {}

    fn end_frame(&mut self) -> u32 {
        let (pace, before) = (parts::pace(), self.ticks);
        loop {
            let now = self.timer.ticks();
            self.ticks = pace.frame_start(now);
            if self.ticks != before {
                return self.ticks.wrapping_sub(before).wrapping_mul(pace.tick_cycles);
            }
            self.timer.sleep_during(now);
        }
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
#[cfg_attr(feature = "board", expect(dead_code, reason = "its output keeps its own time"))]
pub struct Speakers(&'static Timer);

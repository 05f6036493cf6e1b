//! The Dreamcast as `tinpan-game` sees it. The vertical blank's interrupt reads the controller and
//! mixes.

use core::mem::MaybeUninit;

use embedded_graphics_core::pixelcolor::{Rgb565, Rgb888};
use tinpan::Event;
use tinpan_platform::interrupt::{self, Output};
use tinpan_platform::{self as api, InterruptAudio, KeyLatch, Machine, Platform, Present};

pub use crate::{__platform_graphics as graphics, include_image, include_mesh};
use crate::{Aica, Audio, AudioMemory, BackdropMemory, Bitmap, Dreamcast, Key};
use crate::{CLOCK_HZ, FRAME_CYCLES, PowerVr, Screen, Stage, Stopwatch, VBlank};
use crate::{keys, stopwatch, vblank};

const KEY_MAP: [(api::Key, Key); 11] = [
    (api::Key::A, Key::A),
    (api::Key::B, Key::B),
    (api::Key::Start, Key::Start),
    (api::Key::Up, Key::Up),
    (api::Key::Down, Key::Down),
    (api::Key::Left, Key::Left),
    (api::Key::Right, Key::Right),
    (api::Key::L, Key::L),
    (api::Key::R, Key::R),
    (api::Key::X, Key::X),
    (api::Key::Y, Key::Y),
];

#[doc(hidden)]
#[macro_export]
macro_rules! __platform_graphics {
    // The PowerVR has room of its own.
    ($screen:expr $(, $name:ident: $size:expr)* $(,)?) => {{
        $(let _: usize = $size;)*
        $crate::graphics!($screen)
    }};
}

/// Recorded music is in the sound chip's codec by default.
#[doc(hidden)]
#[macro_export]
macro_rules! __platform_aica_song {
    ($($arguments:tt)*) => {
        $crate::__macros::song!($crate::tinpan, output(stereo, 44100, yamaha), $($arguments)*)
    };
}

/// It ignores `bits = 4`, which the software mixer cannot play.
#[doc(hidden)]
#[macro_export]
macro_rules! __platform_exact_sound {
    ($($arguments:tt)*) => {
        $crate::__macros::sound!($crate::tinpan, output(stereo, 44100), 16, $($arguments)*)
    };
}

core::cfg_select! {
    feature = "exact-mixer" => {
        pub use crate::{__platform_exact_sound as include_sound, include_song};
        type Kernel<const VOICES: usize> = crate::DefaultKernel<VOICES>;
    }
    _ => {
        pub use crate::{__platform_aica_song as include_song, include_sound};
        type Kernel<const VOICES: usize> = crate::voices::AicaVoices<VOICES>;
    }
}

/// The machine.
#[derive(Debug)]
pub struct Native;

impl Platform for Native {
    type Clock = Clock;
    type Stopwatch = Stopwatch;
    type Input = &'static KeyLatch;
    type Speakers = Aica;
    type Audio<const VOICES: usize> = InterruptAudio<Audio<Kernel<VOICES>, VOICES>, VOICES>;
    type Screen = Screen;
    type Renderer = PowerVr;
    type Stage = Stage;

    unsafe fn take() -> Machine<Self> {
        // SAFETY: the caller's promise.
        let Dreamcast { sound, vblank, screen, .. } = unsafe { Dreamcast::steal() };
        Machine::new(sound, screen, Clock { vblank, ended: 0 }, &KEYS)
    }

    unsafe fn stage(renderer: PowerVr) -> Stage {
        static mut BACKDROP: BackdropMemory = [MaybeUninit::uninit(); _];
        let backdrop = &raw mut BACKDROP;
        // SAFETY: the caller's promise.
        Stage::new(renderer, unsafe { &mut *backdrop }).expect("a new renderer has no textures")
    }
}

static KEYS: KeyLatch = KeyLatch::new();

unsafe extern "C" fn on_vblank() {
    let (held, stick) = keys::poll();
    KEYS.set_held(api::Key::set_of(&KEY_MAP, |key| held >> key as u8 & 1 != 0));
    KEYS.set_stick(stick);
    // SAFETY: this is the interrupt, which stays masked meanwhile.
    stopwatch::in_interrupt(|| unsafe { interrupt::mix() });
}

/// Paces by the vertical blank, and tells the time by the TMU.
#[derive(Debug)]
pub struct Clock {
    vblank: VBlank,
    /// When the last frame ended.
    ended: u32,
}

impl api::Clock for Clock {
    #[inline(always)]
    fn hz(&self) -> u32 {
        CLOCK_HZ
    }

    fn start(&mut self) {
        self.ended = Stopwatch::timer_cycles();
        // SAFETY: it touches only what is made to be shared with an interrupt.
        unsafe { vblank::handle(on_vblank) };
    }

    fn wait(&mut self) {
        self.vblank.wait();
    }

    fn end_frame(&mut self) -> u32 {
        let before = core::mem::replace(&mut self.ended, Stopwatch::timer_cycles());
        // The first may start at any point of a video frame.
        let cycles = self.ended.wrapping_sub(before);
        if cycles < FRAME_CYCLES / 2 { FRAME_CYCLES } else { cycles }
    }
}

impl api::Stopwatch for Stopwatch {
    type Started = u32;

    #[inline(always)]
    fn start() -> u32 {
        stopwatch::start_count()
    }

    #[inline(always)]
    fn stop(started: u32) -> u32 {
        stopwatch::stop_count(started)
    }
}

impl api::Screen for Screen {
    type Bitmap = Bitmap;

    fn into_bitmap<const N: usize>(self, colors: [Rgb888; N]) -> Option<(Bitmap, [Rgb565; N])> {
        Some((self.into_bitmap(), colors.map(Into::into)))
    }
}

impl Present for PowerVr {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        self.present_after(on_drawn);
    }
}

impl Present for Stage {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        self.present_after(on_drawn);
    }
}

// SAFETY: only `Dreamcast::steal` makes an `Aica`.
unsafe impl<const VOICES: usize> Output<VOICES> for Audio<Kernel<VOICES>, VOICES> {
    type Kernel = Kernel<VOICES>;
    type Stopwatch = Stopwatch;
    type Speakers = Aica;
    type Memory = AudioMemory<Self::Kernel, VOICES>;
    const MEMORY: Self::Memory = AudioMemory::new(Kernel::new());

    #[inline(always)]
    fn period(&self) -> u32 {
        FRAME_CYCLES
    }

    fn new(sound: Aica, memory: &'static mut Self::Memory) -> (Self, u16) {
        (Self::new(sound, memory), 0)
    }

    fn audio(&mut self) -> &mut tinpan::Audio<'static, Self::Kernel, VOICES> {
        self
    }

    fn update(&mut self, on_event: impl FnMut(Event, usize)) {
        self.update_with(on_event);
    }

    fn underruns(&self) -> u32 {
        self.underruns()
    }

    fn interrupt_cycles(&self) -> u32 {
        self.interrupt_cycles()
    }
}

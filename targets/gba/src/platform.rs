//! The GBA as `tinpan-game` sees it. The vertical blank's interrupt reads the keys and mixes.

use core::mem::MaybeUninit;

use embedded_graphics_core::pixelcolor::{Bgr555, Rgb888};
use tinpan::Event;
use tinpan_platform::interrupt::{self, Output};
use tinpan_platform::{self as api, IS_MEASURED, InterruptAudio, KeyLatch, Machine, Platform};

use crate::cell::SharedWord;
use crate::graphics::{Renderer, Stage};
use crate::registers::KEYINPUT;
use crate::{Audio, AudioMemory, Bitmap, CLOCK_HZ, FRAME_CYCLES, Gba, Key, Rate};
use crate::{DirectSound, Screen, Stopwatch, VBlank};
pub use crate::{graphics, include_image, include_mesh, include_song, include_sound};

const RATE: Rate = Rate::Hz18157;

const KEY_MAP: [(api::Key, Key); 10] = [
    (api::Key::A, Key::A),
    (api::Key::B, Key::B),
    (api::Key::Start, Key::Start),
    (api::Key::Up, Key::Up),
    (api::Key::Down, Key::Down),
    (api::Key::Left, Key::Left),
    (api::Key::Right, Key::Right),
    (api::Key::Select, Key::Select),
    (api::Key::L, Key::L),
    (api::Key::R, Key::R),
];

#[cfg(not(feature = "fast-mixer"))]
type Kernel<const VOICES: usize> = crate::DefaultKernel<VOICES>;
#[cfg(feature = "fast-mixer")]
type Kernel<const VOICES: usize> = crate::mixer::Arm7Fast<crate::mixer::Stereo, VOICES>;

type Driver<const VOICES: usize> = Audio<Kernel<VOICES>, VOICES, { RATE.frames() }>;

/// The machine.
#[derive(Debug)]
pub struct Native;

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
        // SAFETY: the caller's promise.
        let Gba { sound, vblank, screen, stopwatch, .. } = unsafe { Gba::steal() };
        Stopwatch(()).run_freely();
        Machine::new(Speakers(sound, stopwatch), screen, Clock { vblank, vblanks: 0 }, &KEYS)
    }

    unsafe fn stage(renderer: Renderer) -> Stage {
        #[cfg_attr(target_arch = "arm", unsafe(link_section = ".noinit.backdrop"))]
        static mut BACKDROP: [MaybeUninit<u32>; 240 * 160 / 4] = [MaybeUninit::uninit(); _];
        let backdrop = &raw mut BACKDROP;
        // SAFETY: the caller's promise.
        Stage::new(renderer, unsafe { &mut *backdrop })
    }
}

static KEYS: KeyLatch = KeyLatch::new();
static VBLANKS: SharedWord = SharedWord::new(0);
/// The handler that the start-up code set.
static PREVIOUS: SharedWord = SharedWord::new(0);

#[cfg(target_arch = "arm")]
const STACK_BYTES: usize = 1536;
#[cfg(target_arch = "arm")]
static mut STACK: [u64; STACK_BYTES / 8] = [0; _];

#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    include_str!("platform.s"),
    previous = sym PREVIOUS,
    hook = sym on_vblank,
    stack = sym STACK,
    stack_bytes = const STACK_BYTES,
);

unsafe extern "C" {
    fn tinpan_gba_frame_interrupt();
}

#[cfg_attr(not(target_arch = "arm"), expect(dead_code, reason = "only the asm calls it"))]
unsafe extern "C" fn on_vblank() {
    crate::graphics::flip::on_vblank();
    VBLANKS.set(VBLANKS.get().wrapping_add(1));
    let down = !KEYINPUT.read();
    KEYS.set_held(api::Key::set_of(&KEY_MAP, |key| down >> key as u8 & 1 != 0));
    // SAFETY: this is the interrupt, which stays masked meanwhile.
    unsafe { interrupt::mix() }
}

/// Counts time in video frames.
#[derive(Debug)]
pub struct Clock {
    vblank: VBlank,
    /// The count when the last frame ended.
    vblanks: usize,
}

impl api::Clock for Clock {
    #[inline(always)]
    fn hz(&self) -> u32 {
        CLOCK_HZ
    }

    fn start(&mut self) {
        /// Where the BIOS looks for the interrupt handler.
        const BIOS_HANDLER: *mut usize = 0x0300_7FFC as _;
        if PREVIOUS.get() == 0 {
            // SAFETY: the new handler does all that the old one did.
            unsafe {
                PREVIOUS.set(BIOS_HANDLER.read_volatile());
                BIOS_HANDLER.write_volatile(tinpan_gba_frame_interrupt as *const () as usize);
            }
        }
    }

    fn wait(&mut self) {
        self.vblank.wait();
    }

    fn end_frame(&mut self) -> u32 {
        // A picture that is left for the handler to show has not waited.
        if VBLANKS.get() == self.vblanks {
            self.vblank.wait();
        }
        let before = core::mem::replace(&mut self.vblanks, VBLANKS.get());
        (self.vblanks.wrapping_sub(before) as u32).wrapping_mul(FRAME_CYCLES)
    }
}

impl api::Stopwatch for Stopwatch {
    type Started = u32;

    #[inline(always)]
    fn start() -> u32 {
        Self::now()
    }

    #[inline(always)]
    fn stop(started: u32) -> u32 {
        Self::now().wrapping_sub(started)
    }
}

impl api::Screen for Screen {
    type Bitmap = Bitmap;

    fn into_bitmap<const N: usize>(self, colors: [Rgb888; N]) -> Option<(Bitmap, [Bgr555; N])> {
        Some((self.into_bitmap(), colors.map(Into::into)))
    }
}

/// The right to make sound.
#[derive(Debug)]
pub struct Speakers(DirectSound, Stopwatch);

// SAFETY: only `take` makes `Speakers`.
unsafe impl<const VOICES: usize> Output<VOICES> for Driver<VOICES> {
    type Kernel = Kernel<VOICES>;
    type Stopwatch = Stopwatch;
    type Speakers = Speakers;
    type Memory = AudioMemory<Kernel<VOICES>, VOICES, { RATE.frames() }>;
    const MEMORY: Self::Memory = AudioMemory::new(Kernel::new(), RATE);

    #[inline(always)]
    fn period(&self) -> u32 {
        FRAME_CYCLES
    }

    fn new(
        Speakers(sound, mut stopwatch): Speakers,
        memory: &'static mut Self::Memory,
    ) -> (Self, u16) {
        let driver = Self::new(sound, memory);
        let background_cycles = if IS_MEASURED { stopwatch.background_cycles() } else { 0 };
        stopwatch.run_freely();
        (driver, ((background_cycles << 12) / (FRAME_CYCLES >> 4)) as u16)
    }

    fn audio(&mut self) -> &mut tinpan::Audio<'static, Self::Kernel, VOICES> {
        self
    }

    #[inline]
    fn update(&mut self, on_event: impl FnMut(Event, usize)) {
        self.update_with(on_event);
    }

    fn underruns(&self) -> u32 {
        self.underruns()
    }
}

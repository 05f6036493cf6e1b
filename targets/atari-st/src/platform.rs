//! The Atari as `tinpan-game` sees it: an ST with sound on the YM2149 or, with the feature `ste`, an
//! STE with DMA sound.

use core::mem::MaybeUninit;

use embedded_graphics_core::pixelcolor::Rgb888;
use tinpan::chunky::Indexed;
use tinpan::vertex::Short;
use tinpan_platform::{self as api, KeyLatch, Machine, Platform};

#[cfg(feature = "320x200")]
pub use crate::__platform_fine_image as include_image;
use crate::graphics::M68kPasses;
#[cfg(not(feature = "320x200"))]
pub use crate::include_image;
use crate::planes::Planes;
use crate::sound::{self, Audio};
pub use crate::{__platform_graphics as graphics, include_mesh};
use crate::{
    Atari, Bitmap, CLOCK_HZ, Instant, Key, Palette, SoundHardware, Stopwatch, VBlank, keys,
};

core::cfg_select! {
    not(feature = "ste") => {
        pub use crate::{__platform_ym_song as include_song, __platform_ym_sound as include_sound};
        type Device = sound::Hz8084;
    }
    feature = "exact-mixer" => {
        pub use crate::{include_song, include_sound};
        type Device = sound::Hz12517;
    }
    feature = "fast-mixer" => {
        pub use crate::{__platform_fast_song as include_song, include_sound};
        type Device = sound::Hz50066;
    }
    _ => {
        pub use crate::{__platform_fast_song as include_song, include_sound};
        type Device = sound::Fast<sound::Hz25033>;
    }
}

/// The side of a game's pixel on the screen.
pub const ZOOM: u16 = if cfg!(feature = "320x200") { 1 } else { 2 };

type Renderer = tinpan::raster::Renderer<'static, Planes<ZOOM>, Short, M68kPasses>;
type Stage = tinpan::raster::Stage<'static, Planes<ZOOM>, Short, M68kPasses>;

const KEY_MAP: [(api::Key, Key); 12] = [
    (api::Key::A, Key::Space),
    (api::Key::B, Key::Alternate),
    (api::Key::Start, Key::Return),
    (api::Key::Up, Key::Up),
    (api::Key::Down, Key::Down),
    (api::Key::Left, Key::Left),
    (api::Key::Right, Key::Right),
    (api::Key::Select, Key::Tab),
    (api::Key::L, Key::L),
    (api::Key::R, Key::R),
    (api::Key::X, Key::X),
    (api::Key::Y, Key::Y),
];

/// The bits of a joystick's state.
const JOYSTICK_MAP: [(api::Key, u8); 5] = [
    (api::Key::Up, 1),
    (api::Key::Down, 2),
    (api::Key::Left, 4),
    (api::Key::Right, 8),
    (api::Key::A, 0x80),
];

#[doc(hidden)]
#[macro_export]
macro_rules! __platform_graphics {
    ($screen:expr $(, $($sizes:tt)*)?) => {{
        let $crate::platform::Screen(screen, palette) = $screen;
        let planes = $crate::planes!(screen, palette, zoom: $crate::platform::ZOOM);
        $crate::graphics!(on: planes $(, $($sizes)*)?)
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __platform_fine_image {
    ($($arguments:tt)*) => {
        $crate::__macros::image!($crate::tinpan, screen(320, 200, 16, 4), $($arguments)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __platform_fast_song {
    ($($arguments:tt)*) => {
        $crate::__macros::song!($crate::tinpan, output(mono, 12517), Fast, $($arguments)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __platform_ym_song {
    ($($arguments:tt)*) => {
        $crate::__macros::song!($crate::tinpan, output(mono, 8084), 8, $($arguments)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __platform_ym_sound {
    ($($arguments:tt)*) => {
        $crate::__macros::sound!($crate::tinpan, output(mono, 8084), 8, $($arguments)*)
    };
}

/// The machine.
#[derive(Debug)]
pub struct Native;

impl Platform for Native {
    type Clock = Clock;
    type Stopwatch = Stopwatch;
    type Input = &'static KeyLatch;
    type Speakers = SoundHardware;
    type Audio<const VOICES: usize> = Audio<Device, VOICES>;
    type Screen = Screen;
    type Renderer = Renderer;
    type Stage = Stage;

    unsafe fn take() -> Machine<Self> {
        // SAFETY: the caller's promise.
        let Atari { sound, vblank, screen, palette, .. } = unsafe { Atari::steal() };
        keys::watch(on_change);
        Machine::new(
            sound,
            Screen(screen, palette),
            Clock { vblank, ended: Instant::now(), vblanks: None, has_waited: false },
            &KEYS,
        )
    }

    unsafe fn stage(renderer: Renderer) -> Stage {
        static mut BACKDROP: [MaybeUninit<u32>; 8000 / ZOOM as usize] = [MaybeUninit::uninit(); _];
        let backdrop = &raw mut BACKDROP;
        // SAFETY: the caller's promise.
        Stage::new(renderer, unsafe { &mut *backdrop })
    }
}

static KEYS: KeyLatch = KeyLatch::new();

extern "C" fn on_change() {
    let joystick = keys::joystick();
    let by_joystick = api::Key::set_of(&JOYSTICK_MAP, |bit| joystick & bit != 0);
    KEYS.set_held(api::Key::set_of(&KEY_MAP, keys::is_down) | by_joystick);
}

/// Paces by the vertical blank, and tells the time by the stopwatch.
#[derive(Debug)]
pub struct Clock {
    vblank: VBlank,
    /// When the last frame ended.
    ended: Instant,
    /// The count of blanks then, if it ended by waiting for one.
    vblanks: Option<u32>,
    has_waited: bool,
}

impl api::Clock for Clock {
    const RUNS_FREELY: bool = true;

    #[inline(always)]
    fn hz(&self) -> u32 {
        CLOCK_HZ
    }

    fn start(&mut self) {
        self.vblanks = Some(VBlank::count());
    }

    fn wait(&mut self) {
        self.vblank.wait();
        self.has_waited = true;
    }

    fn end_frame(&mut self) -> u32 {
        let before = core::mem::replace(&mut self.ended, Instant::now());
        let vblanks = core::mem::take(&mut self.has_waited).then(VBlank::count);
        // A wait ends after the mixing, whose length varies, so the blanks are the better measure.
        match core::mem::replace(&mut self.vblanks, vblanks).zip(vblanks) {
            Some((from, to)) => to.wrapping_sub(from).wrapping_mul(VBlank::frame_cycles()),
            None => self.ended.cycles_since(before),
        }
    }

    fn wait_to_convert(&mut self) -> bool {
        self.vblank.wait_until_shown();
        true
    }
}

impl api::Stopwatch for Stopwatch {
    type Started = Instant;

    #[inline(always)]
    fn start() -> Instant {
        Instant::now()
    }

    #[inline(never)]
    fn stop(started: Instant) -> u32 {
        Instant::now().cycles_since(started)
    }
}

/// The right to draw.
#[derive(Debug)]
pub struct Screen(pub crate::Screen, pub Palette);

impl api::Screen for Screen {
    type Bitmap = Bitmap;

    fn into_bitmap<const N: usize>(self, colors: [Rgb888; N]) -> Option<(Bitmap, [Indexed; N])> {
        let Self(screen, mut palette) = self;
        (0..16).zip(colors).for_each(|(index, color)| palette.set(index, color.into()));
        Some((crate::bitmap!(screen), core::array::from_fn(|index| Indexed(index as u8))))
    }
}

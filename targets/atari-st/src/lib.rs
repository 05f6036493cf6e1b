//! Tinpan on the Atari ST and STE: asm c2p, the asm mixer with its drivers, and enough of the rest of the machine for a whole
//! program. `examples/bounce.rs` is one.
//!
//! The `rt` feature adds start-up code that takes the machine over from TOS and gives it back,
//! defmt logs and a panic handler.
#![no_std]
#![cfg_attr(target_arch = "m68k", feature(asm_experimental_arch))]

pub mod c2p;
pub mod effects;
pub mod graphics;
pub mod hatari;
pub mod interrupts;
pub mod mixer;
pub mod planes;
pub mod platform;
pub mod registers;
pub mod sound;
pub mod system;

mod bitmap;
mod display;
mod doubling;
mod hardware;
mod keys;
mod pages;
mod palette;
#[cfg(all(feature = "rt", target_arch = "m68k"))]
mod rt;
mod screen;
mod stopwatch;
mod tos;
mod tos_state;
mod vblank;

pub use bitmap::{Bitmap, BitmapMemory};
pub use display::{ComparingDisplay, Display, DisplayMemory, History};
pub use doubling::Doubling;
pub use hardware::Hardware;
pub use keys::{Key, Keys};
pub use palette::{Colour, Palette};
pub use screen::Screen;
pub use sound::SoundHardware;
pub use stopwatch::{Instant, Stopwatch};
pub use tinpan;
pub use vblank::VBlank;

/// What most programs need.
pub mod prelude {
    pub use tinpan::chunky::{Area, Canvas, Indexed};
    pub use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
    pub use tinpan::tracker::Repeat;
    pub use tinpan::{At, Image, Sprite, Sprites};
    pub use tinpan::{Clip, Pose, Socket};
    pub use tinpan::{Color, Graphics, Shading};
    pub use tinpan::{Deck, Effect, Event, Handle, LockedAudio, Pan, Ratio, Song, Sound, Volume};
    pub use tinpan_macros::entry;

    pub use crate::{
        Atari, Colour, Key, audio, bitmap, display, graphics, include_image, include_mesh,
        include_song, include_sound, planes,
    };

    /// What [`include_mesh!`] gives.
    pub type Mesh = tinpan::Mesh<'static, tinpan::vertex::Short>;
}

#[doc(hidden)]
pub use tinpan_macros as __macros;

/// CPU cycles in a second, on a PAL machine.
pub const CLOCK_HZ: u32 = 8_021_247;

/// CPU cycles in a video frame at 50 Hz. [`VBlank::frame_cycles`] is right at 60 Hz too.
pub const FRAME_CYCLES: u32 = 160_256;

/// The machine, as `#[entry]` hands it to `main`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Atari {
    /// What this machine has.
    pub hardware: Hardware,
    /// For [`audio!`].
    pub sound: SoundHardware,
    /// The keyboard.
    pub keys: Keys,
    /// The frame clock.
    pub vblank: VBlank,
    /// For [`display!`] or [`bitmap!`].
    pub screen: Screen,
    /// The 16 colours.
    pub palette: Palette,
    /// A cycle counter.
    pub stopwatch: Stopwatch,
}

impl Atari {
    /// What `#[entry]` calls.
    ///
    /// # Safety
    /// It is called once, after [`system::take_over`].
    pub unsafe fn steal() -> Self {
        Self {
            hardware: Hardware::found(),
            sound: SoundHardware(()),
            keys: Keys(()),
            vblank: VBlank(()),
            screen: Screen(()),
            palette: Palette(()),
            stopwatch: Stopwatch(()),
        }
    }
}

/// A `&'static mut MaybeUninit<_>` that takes no room in the program's file.
///
/// # Safety
/// Each use runs at most once.
#[doc(hidden)]
#[macro_export]
macro_rules! __memory {
    ($type:ty) => {{
        static mut MEMORY: ::core::mem::MaybeUninit<$type> = ::core::mem::MaybeUninit::uninit();
        let memory = &raw mut MEMORY;
        &mut *memory
    }};
}

/// Prepares a song file at build time, as a [`Song`](tinpan::Song). The path starts at the
/// folder of the crate's `Cargo.toml`. Add `mixer = Fast` if the STE's fast mixer is to play it.
#[macro_export]
macro_rules! include_song {
    ($($arguments:tt)*) => {
        $crate::__macros::song!($crate::tinpan, output(mono, 12517, 25033), 8, $($arguments)*)
    };
}

/// Prepares a WAV file at build time, as a [`Sound`](tinpan::Sound). It is stored with 8
/// bits, which is all that the ST's mixer reads.
#[macro_export]
macro_rules! include_sound {
    ($($arguments:tt)*) => {
        $crate::__macros::sound!($crate::tinpan, output(mono, 12517, 25033), 8, $($arguments)*)
    };
}

//! Tinpan on the Game Boy Advance: the asm mixer, Direct Sound, and enough of the rest of the
//! machine for a whole program. `examples/hello.rs` is one.
//!
//! The `rt` feature adds start-up code, the interrupt handler, defmt logs and a panic handler.
#![no_std]

pub mod graphics;
pub mod mixer;
pub mod platform;

mod audio;
mod direct_sound;
mod keys;
mod registers;
#[cfg(all(feature = "rt", target_arch = "arm"))]
mod rt;
mod screen;
mod stopwatch;
mod vblank;

pub use audio::{Audio, AudioMemory, DefaultKernel};
pub use direct_sound::{DirectSound, Rate, on_vblank};
pub use keys::{Key, Keys};
pub use screen::{Bitmap, Screen};
pub use stopwatch::Stopwatch;
pub use tinpan;
use tinpan_platform::cell;
pub use vblank::VBlank;

/// What most programs need.
pub mod prelude {
    pub use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
    pub use tinpan::tracker::Repeat;
    pub use tinpan::{At, Image, Sprite, Sprites};
    pub use tinpan::{Clip, Pose, Socket};
    pub use tinpan::{Color, Graphics, Shading};
    pub use tinpan::{Deck, Effect, Event, Handle, Pan, Ratio, Song, Sound, Volume};
    pub use tinpan_macros::entry;

    pub use crate::{
        Gba, Key, audio, graphics, include_image, include_mesh, include_song, include_sound,
    };

    /// What [`include_mesh!`] gives.
    pub type Mesh = tinpan::Mesh<'static, tinpan::vertex::Short>;
}

#[doc(hidden)]
pub use tinpan_macros as __macros;

/// CPU cycles in a second.
pub const CLOCK_HZ: u32 = 1 << 24;

/// CPU cycles in a video frame.
pub const FRAME_CYCLES: u32 = 280_896;

/// The machine, as `#[entry]` hands it to `main`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Gba {
    /// For [`audio!`].
    pub sound: DirectSound,
    /// The buttons.
    pub keys: Keys,
    /// The frame clock.
    pub vblank: VBlank,
    /// The display.
    pub screen: Screen,
    /// A cycle counter.
    pub stopwatch: Stopwatch,
}

impl Gba {
    /// What `#[entry]` calls.
    ///
    /// # Safety
    /// It is called once, and the vertical blank's interrupt is handled as the `rt` feature does.
    pub const unsafe fn steal() -> Self {
        Self {
            // SAFETY: the caller's promise.
            sound: unsafe { DirectSound::steal() },
            keys: Keys(()),
            vblank: VBlank(()),
            screen: Screen(()),
            stopwatch: Stopwatch(()),
        }
    }
}

/// Prepares a song file at build time, as a [`Song`](tinpan::Song) in ROM. The path starts at the
/// folder of the crate's `Cargo.toml`.
///
/// It is quickest to mix at the rate that the crate gives [`audio!`], or 18157 Hz if it gives several,
/// unless `rate = HZ` names another. `rate = any` takes less ROM.
#[macro_export]
macro_rules! include_song {
    ($($arguments:tt)*) => {
        $crate::__macros::song!($crate::tinpan, output(mono, 18157, 31536), 8 at 18157, $($arguments)*)
    };
}

/// Prepares a WAV file at build time, as a [`Sound`](tinpan::Sound) in ROM. It is stored with 8
/// bits, which is all that the GBA's mixer reads.
#[macro_export]
macro_rules! include_sound {
    ($($arguments:tt)*) => {
        $crate::__macros::sound!($crate::tinpan, output(mono, 18157, 31536), 8, $($arguments)*)
    };
}

//! Tinpan on Cortex-M: asm mixers for the M0 and the M4, and ways out to any HAL.
//!
//! Without features it owns no interrupt, timer or linker script, so it fits into an existing
//! cortex-m-rt or Embassy program:
//!
//! ```
//! use tinpan_cortex_m::prelude::*;
//!
//! static SONG: Song = include_song!("../../assets/4ch.mod");
//!
//! let mut audio: Audio<4, Stereo, Linear> = audio(Hertz::new(32_000));
//! audio.play_song(&SONG);
//! let mut half = [[0; 2]; 256];
//! audio.render(&mut half);
//! assert_ne!(half, [[0; 2]; 256]);
//! ```
//!
//! The `rt` feature is for programs that the `tinpan` command builds and runs. It adds
//! cortex-m-rt, a memory map, defmt logs, fault handlers, a timer and a cycle counter.
#![no_std]

pub mod graphics;
pub mod mixer;
pub mod output;
#[cfg(feature = "platform")]
pub mod platform;
#[cfg(feature = "rt")]
pub mod rt;

pub use tinpan;
use tinpan::Hertz;
use tinpan::mixer::{Interpolation, Nearest};
#[doc(hidden)]
pub use tinpan_macros as __macros;

use mixer::{CortexM, Mono, Speakers};

/// What most programs need.
pub mod prelude {
    pub use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
    pub use tinpan::mixer::{Linear, Nearest};
    pub use tinpan::queue::{Queue, Receiver, Remote};
    pub use tinpan::tracker::Repeat;
    pub use tinpan::{At, Image, Sprite, Sprites};
    pub use tinpan::{Clip, Pose, Socket};
    pub use tinpan::{Color, Graphics, Shading};
    pub use tinpan::{Effect, Handle, Hertz, Pan, Ratio, Song, Sound, Volume};

    pub use crate::mixer::{Mono, Stereo};
    pub use crate::{Audio, audio, include_image, include_mesh, include_song, include_sound};

    /// What [`include_mesh!`] gives.
    pub type Mesh = tinpan::Mesh<'static, Fixed>;
}

/// One song and any number of effects on `VOICES` voices, through this CPU's kernel.
pub type Audio<const VOICES: usize, S = Mono, I = Nearest> =
    tinpan::Audio<'static, CortexM<S, I, VOICES>, VOICES>;

/// A silent [`Audio`] that puts out `rate` frames a second. It can initialise a `static`.
pub const fn audio<const VOICES: usize, S: Speakers, I: Interpolation>(
    rate: Hertz,
) -> Audio<VOICES, S, I> {
    tinpan::Audio::new(CortexM::new(), rate)
}

#[cfg(kernel = "armv6m")]
#[doc(hidden)]
#[macro_export]
macro_rules! __prepare {
    ($kind:ident, $($arguments:tt)*) => {
        $crate::__macros::$kind!($crate::tinpan, output(mono, 16000, 48000), $($arguments)*)
    };
}

#[cfg(not(kernel = "armv6m"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __prepare {
    ($kind:ident, $($arguments:tt)*) => {
        $crate::__macros::$kind!($crate::tinpan, output(stereo, 32000, 48000), $($arguments)*)
    };
}

/// Prepares a song file at build time, as a [`Song`](tinpan::Song) in flash. The path starts at
/// the folder of the crate's `Cargo.toml`.
#[macro_export]
macro_rules! include_song {
    ($($arguments:tt)*) => {
        $crate::__prepare!(song, $($arguments)*)
    };
}

/// Prepares a WAV file at build time, as a [`Sound`](tinpan::Sound) in flash. It keeps up to 16
/// bits, unless `bits = 8` follows the path.
#[macro_export]
macro_rules! include_sound {
    ($($arguments:tt)*) => {
        $crate::__prepare!(sound, 16, $($arguments)*)
    };
}

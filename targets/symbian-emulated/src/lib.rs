//! Tinpan on an ARM9 phone, with its sound going through the contract of Symbian's
//! `CMdaAudioOutputStream`. This is that contract on bare metal under QEMU, not Symbian OS.
//!
//! [`stream`], [`player`] and [`mixer`] touch no hardware. The rest is the emulated phone, and
//! `examples/hello.rs` is a whole program for it. The `rt` feature adds start-up code, the
//! interrupt handler, defmt logs and a panic handler.
#![no_std]

pub mod graphics;
pub mod mixer;
pub mod phone;
pub mod platform;
pub mod player;
pub mod stream;

mod audio;
#[cfg(all(feature = "rt", arm9))]
mod rt;
mod server;

pub use audio::{Audio, AudioMemory, Scheduling};
pub use phone::{Key, Phone};
pub use tinpan;
#[doc(hidden)]
pub use tinpan_macros as __macros;

/// What most programs need.
pub mod prelude {
    pub use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
    pub use tinpan::tracker::Repeat;
    pub use tinpan::{At, Image, Sprite, Sprites};
    pub use tinpan::{Clip, Pose, Socket};
    pub use tinpan::{Color, Graphics, Shading};
    pub use tinpan::{Deck, Effect, Event, Handle, LockedAudio, Pan, Ratio, Song, Sound, Volume};
    pub use tinpan_macros::entry;

    pub use crate::{
        Key, Phone, audio, graphics, include_image, include_mesh, include_song, include_sound,
    };

    /// What [`include_mesh!`] gives.
    pub type Mesh = tinpan::Mesh<'static, Fixed>;
}

/// Prepares a song file at build time, as a [`Song`](tinpan::Song). The path starts at the folder
/// of the crate's `Cargo.toml`.
#[macro_export]
macro_rules! include_song {
    ($($arguments:tt)*) => {
        $crate::__macros::song!($crate::tinpan, output(stereo, 16000, 48000), $($arguments)*)
    };
}

/// Prepares a WAV file at build time, as a [`Sound`](tinpan::Sound). It keeps up to 16 bits,
/// unless `bits = 8` follows the path.
#[macro_export]
macro_rules! include_sound {
    ($($arguments:tt)*) => {
        $crate::__macros::sound!($crate::tinpan, output(stereo, 16000, 48000), 16, $($arguments)*)
    };
}

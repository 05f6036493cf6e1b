//! This computer as a Tinpan machine, to develop games on.
//!
//! `tinpan-game` picks it whenever it is not built for another machine, so `cargo run` in a project
//! opens a window. It draws and mixes with the portable code that specifies the machines' asm. A
//! feature with a machine's name makes it take on that machine's screen, palette and mixer.

pub mod platform;

mod audio;
mod host;
mod log;
mod model;
mod screen;
mod speaker;

pub use audio::{Audio, Speakers};
pub use model::{HEIGHT, WIDTH};
pub use screen::{Bitmap, Pictures, Renderer, Screen, Stage};
pub use tinpan;
#[doc(hidden)]
pub use tinpan_macros as __macros;

/// Gives the screen's [`Graphics`](tinpan::Graphics). `triangles: N` may follow, for room for so
/// many visible faces in a frame in place of 8192.
#[macro_export]
macro_rules! graphics {
    ($screen:expr $(, vertices: $vertices:expr)? $(, triangles: $triangles:expr)? $(,)?) => {
        $crate::Screen::into_renderer::<{ [$($vertices,)? 0][0] }, { [$($triangles,)? 8192][0] }>($screen)
    };
}

/// Prepares a song at build time, as a [`Song`](tinpan::Song).
#[macro_export]
macro_rules! include_song {
    ($($arguments:tt)*) => {
        $crate::__prepare!(song, $($arguments)*)
    };
}

/// Prepares a sound at build time, as a [`Sound`](tinpan::Sound).
#[macro_export]
macro_rules! include_sound {
    ($($arguments:tt)*) => {
        $crate::__prepare!(sound, $($arguments)*)
    };
}

/// Prepares a mesh at build time, as a [`Mesh`](tinpan::Mesh).
#[macro_export]
macro_rules! include_mesh {
    ($($arguments:tt)*) => {
        $crate::__prepare!(mesh, $($arguments)*)
    };
}

#[cfg(any(feature = "gba", feature = "atari-st", feature = "atari-ste"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __prepare {
    (mesh, $($arguments:tt)*) => {
        $crate::__macros::mesh!($crate::tinpan, Short, 6144, 12288, $($arguments)*)
    };
    ($kind:ident, $($arguments:tt)*) => {
        $crate::__macros::$kind!($crate::tinpan, 8, $($arguments)*)
    };
}

#[cfg(not(any(feature = "gba", feature = "atari-st", feature = "atari-ste")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __prepare {
    (mesh, $($arguments:tt)*) => {
        $crate::__macros::mesh!($crate::tinpan, Fixed, 65535, 65535, $($arguments)*)
    };
    ($kind:ident, $($arguments:tt)*) => {
        $crate::__macros::$kind!($crate::tinpan, 16, $($arguments)*)
    };
}

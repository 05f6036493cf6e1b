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
    ($screen:expr $(, vertices: $vertices:expr)? $(, triangles: $triangles:expr)? $(,)?) => {{
        type Memory = $crate::tinpan::raster::Workspace<
            { [$($vertices,)? 0][0] },
            { [$($triangles,)? 8192][0] },
        >;
        static mut MEMORY: Memory = Memory::new();
        let (screen, memory): ($crate::Screen, _) = ($screen, &raw mut MEMORY);
        // SAFETY: this takes the only `Screen`, so it runs once.
        screen.into_renderer(unsafe { &mut *memory })
    }};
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

/// Prepares a PNG at build time, as an [`Image`](tinpan::Image).
#[macro_export]
macro_rules! include_image {
    ($($arguments:tt)*) => {
        $crate::__for_screen!($($arguments)*)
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
        $crate::__for_output!($kind, 8, $($arguments)*)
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
        $crate::__for_output!($kind, 16, $($arguments)*)
    };
}

/// Defines the macros that prepare sound for one output and pictures for one screen. It is given a
/// `$` to write them with.
macro_rules! machine {
    ($d:tt output $output:tt screen $screen:tt) => {
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __for_output {
            ($d kind:ident, $d($d arguments:tt)*) => {
                $crate::__macros::$d kind!($crate::tinpan, output $output, $d($d arguments)*)
            };
        }

        #[doc(hidden)]
        #[macro_export]
        macro_rules! __for_screen {
            ($d($d arguments:tt)*) => {
                $crate::__macros::image!($crate::tinpan, screen $screen, $d($d arguments)*)
            };
        }
    };
}

cfg_select! {
    feature = "gba" => { machine!($ output(mono, 18157) screen(240, 160, 256, 5)); }
    all(feature = "atari-st", feature = "atari-320x200") => {
        machine!($ output(mono, 8084) screen(320, 200, 16, 4));
    }
    all(feature = "atari-ste", feature = "atari-320x200") => {
        machine!($ output(mono, 12517) screen(320, 200, 16, 4));
    }
    feature = "atari-st" => { machine!($ output(mono, 8084) screen(160, 100, 16, 4)); }
    feature = "atari-ste" => { machine!($ output(mono, 12517) screen(160, 100, 16, 4)); }
    feature = "symbian" => { machine!($ output(stereo, 16000) screen(176, 208, 256, 5)); }
    feature = "cortex-m4" => { machine!($ output(stereo, 32000) screen(160, 128, 256, 8)); }
    feature = "dreamcast" => { machine!($ output(stereo, 44100) screen(640, 480, 256, 8)); }
    _ => { machine!($ output(stereo, 44100) screen(320, 240, 256, 8)); }
}

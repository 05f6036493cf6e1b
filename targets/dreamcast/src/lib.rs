//! Tinpan on the Dreamcast: SH-4 kernels for vertices and sound, the PowerVR, the AICA and the
//! controller. `examples/hello.rs` is a whole program.
//!
//! The `rt` feature adds start-up code, exception handlers, defmt logs and a panic handler.
#![no_std]
#![cfg_attr(tinpan_cpu = "sh4", feature(asm_experimental_arch))]

/// Inline SH-4 code. On the host, where this crate is only checked, it is a panic.
macro_rules! sh4 {
    ($template:expr $(, $input:expr)*) => {{
        #[cfg(tinpan_cpu = "sh4")]
        core::arch::asm!($template $(, in(reg) $input)*, options(nostack));
        #[cfg(not(tinpan_cpu = "sh4"))]
        $crate::needs_an_sh4(($($input,)*));
    }};
}

pub mod cache;
pub mod mixer;
pub mod platform;
pub mod vertex;
pub mod voices;

mod aica;
mod audio;
mod g2;
mod interrupts;
mod keys;
mod powervr;
mod queues;
mod registers;
#[cfg(all(feature = "rt", tinpan_cpu = "sh4"))]
mod rt;
mod screen;
mod stopwatch;
mod vblank;

pub use aica::{Aica, BLOCK_FRAMES, RATE};
pub use audio::{Audio, AudioMemory, DefaultKernel, Driven};
pub use keys::{Key, Keys};
pub use powervr::{BackdropMemory, FRAME_VERTICES, PowerVr, Stage, Texture, TextureError};
pub use queues::{Packet, StoreQueues};
pub use screen::{Bitmap, HEIGHT, Screen, WIDTH};
pub use stopwatch::Stopwatch;
pub use tinpan;
pub use vblank::VBlank;

/// A mesh in the form that this machine draws.
pub type Mesh<'a> = tinpan::Mesh<'a, f32>;

/// What most programs need.
pub mod prelude {
    pub use tinpan::fixed::{Angle, Matrix, Real, Vector};
    pub use tinpan::tracker::Repeat;
    pub use tinpan::{At, Image, Sprite, Sprites};
    pub use tinpan::{Clip, Pose, Socket};
    pub use tinpan::{
        Color, Deck, Effect, Event, Graphics, Handle, Pan, Ratio, Song, Sound, Volume,
    };
    pub use tinpan_macros::entry;

    pub use crate::{Dreamcast, Key, Mesh};
    pub use crate::{audio, graphics, include_image, include_mesh, include_song, include_sound};
}

#[doc(hidden)]
pub use tinpan_macros as __macros;

/// CPU cycles in a second.
pub const CLOCK_HZ: u32 = 200_000_000;

/// CPU cycles in a video frame, at 59.94 Hz.
pub const FRAME_CYCLES: u32 = CLOCK_HZ / 600 * 1001 / 100;

/// The machine, as `#[entry]` hands it to `main`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dreamcast {
    /// For [`audio!`].
    pub sound: Aica,
    /// The controller in port A.
    pub keys: Keys,
    /// The frame clock.
    pub vblank: VBlank,
    /// For [`graphics!`].
    pub screen: Screen,
    /// A cycle counter.
    pub stopwatch: Stopwatch,
}

impl Dreamcast {
    /// Starts the timer, the video signal and the controller's bus. `#[entry]` calls this.
    ///
    /// # Safety
    /// It is called once, and nothing else uses those, the AICA, the PowerVR or `XMTRX`.
    pub unsafe fn steal() -> Self {
        let stopwatch = Stopwatch::start();
        let sound = Aica::new();
        Self { sound, keys: Keys::start(), vblank: VBlank(()), screen: Screen::start(), stopwatch }
    }
}

#[cfg(not(tinpan_cpu = "sh4"))]
unsafe fn needs_an_sh4<T>(_inputs: T) {
    panic!("this needs an SH-4");
}

/// Prepares a song file at build time, as a [`Song`](tinpan::Song). The path starts at the folder
/// of the crate's `Cargo.toml`. With `mixer: Aica`, give recorded music `codec = yamaha`, so that
/// the sound chip decodes it.
#[macro_export]
macro_rules! include_song {
    ($files:tt $($options:tt)*) => {
        $crate::__macros::song!(
            $crate::tinpan, output(stereo, 44100, yamaha), $files, codec = tinpan $($options)*
        )
    };
}

/// Prepares a WAV file at build time, as a [`Sound`](tinpan::Sound) of 16 bits. With `bits = 4` it
/// is stored as the sound chip's ADPCM, which only `mixer: Aica` plays.
#[macro_export]
macro_rules! include_sound {
    ($($arguments:tt)*) => {
        $crate::__macros::sound!($crate::tinpan, output(stereo, 44100, yamaha), 16, $($arguments)*)
    };
}

/// Prepares an OBJ or glTF file at build time, as a [`Mesh`] in strip order of at most
/// [`FRAME_VERTICES`]. It takes the options of the manual's page on models, such as `scale = NUMBER`.
#[macro_export]
macro_rules! include_mesh {
    ($path:literal $(, $option:ident = $value:expr)* $(,)?) => {
        $crate::__macros::mesh!(
            $crate::tinpan, f32, 45_000, 45_000, $path, strip_order = true $(, $option = $value)*
        )
    };
}

/// Prepares a PNG at build time, as an [`Image`](tinpan::Image). The path starts at the folder of
/// the crate's `Cargo.toml`. Options such as `frame = (16, 16)` may follow it.
#[macro_export]
macro_rules! include_image {
    ($($arguments:tt)*) => {
        $crate::__macros::image!($crate::tinpan, screen(640, 480, 0, 8), $($arguments)*)
    };
}

//! One source for every machine. `tinpan build --target T` turns on the feature called `T`.
//!
//! ```no_run
//! use tinpan_game::prelude::*;
//!
//! static SONG: Song = include_song!("../../assets/4ch.mod");
//! static JUMP: Sound = include_sound!("../../assets/jump.wav");
//! static RING: Mesh = include_mesh!("../../assets/ring.obj");
//!
//! // With `#[entry]` on it, this is a program's `main`.
//! fn game(mut machine: Machine) -> ! {
//!     let mut audio = audio!(machine.sound, voices: 6);
//!     let mut graphics = graphics!(machine.screen, vertices: 128, triangles: 128);
//!     audio.play_song(&SONG);
//!     loop {
//!         if machine.keys.just_pressed(Key::A) {
//!             audio.play(&JUMP);
//!         }
//!         let angle = Angle((machine.frames.milliseconds() * 16) as u16);
//!         graphics.draw(&RING, &Matrix::rotation_y(angle), Color::WHITE);
//!         machine.frames.present(&mut graphics, &mut audio);
//!     }
//! }
//! ```
#![no_std]

mod frames;
mod keys;
#[cfg(feature = "meter")]
mod meter;
mod present;
#[cfg(feature = "report")]
mod report;

#[doc(hidden)]
#[cfg_attr(feature = "atari-st", path = "machines/atari_st.rs")]
#[cfg_attr(any(feature = "cortex-m0", feature = "cortex-m4"), path = "machines/cortex_m.rs")]
#[cfg_attr(feature = "dreamcast", path = "machines/dreamcast.rs")]
#[cfg_attr(any(feature = "gba", not(target_os = "none")), path = "machines/gba.rs")]
#[cfg_attr(feature = "symbian", path = "machines/symbian.rs")]
pub mod adapter;

#[cfg(not(all(feature = "atari-ste", feature = "fast-mixer")))]
pub use adapter::native::include_song;
pub use adapter::native::{include_mesh, include_sound};
pub use adapter::{Audio, Renderer, Screen, Speakers, Stage, native};
pub use frames::Frames;
pub use keys::{Key, Keys};
#[cfg(feature = "meter")]
pub use meter::Split;
pub use present::Present;
pub use tinpan;

/// Whether anyone asks what the sound costs.
#[cfg(not(any(feature = "cortex-m0", feature = "cortex-m4", feature = "dreamcast")))]
const IS_MEASURED: bool = cfg!(any(feature = "meter", feature = "report"));

/// What [`include_mesh!`] gives.
pub type Mesh = tinpan::Mesh<'static, <Renderer as tinpan::Graphics>::Scalar>;

/// The number in this machine's vectors and matrices. [`Real`](tinpan::fixed::Real) makes them.
pub type Number = tinpan::RealOf<Renderer>;

/// What most programs need.
pub mod prelude {
    pub use tinpan::chunky::{Area, Canvas};
    pub use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
    pub use tinpan::tracker::Repeat;
    pub use tinpan::{Color, Graphics, Scenery, Shading};
    pub use tinpan::{Deck, Effect, Event, Handle, LockedAudio, Pan, Ratio, Song, Sound, Volume};
    pub use tinpan_macros::entry;

    pub use crate::{Audio, Key, Machine, Mesh, Number, Renderer, Stage};
    pub use crate::{audio, graphics, include_mesh, include_song, include_sound, stage};
}

/// The machine, as `#[entry]` hands it to `main`.
#[non_exhaustive]
pub struct Machine {
    /// For [`audio!`].
    pub sound: Speakers,
    /// For [`graphics!`].
    pub screen: Screen,
    /// The buttons.
    pub keys: Keys,
    /// Ends each frame, and tells the time.
    pub frames: Frames,
}

impl Machine {
    /// What `#[entry]` calls.
    ///
    /// # Safety
    /// It is called once, by the start-up code.
    pub unsafe fn steal() -> Self {
        // SAFETY: the caller's promise.
        let machine = unsafe { adapter::steal() };
        #[cfg(feature = "report")]
        defmt::println!("@boot");
        machine
    }
}

/// Starts the sound at this machine's usual rate, and gives an [`Audio`]. Its calls are those of
/// [`LockedAudio`](tinpan::LockedAudio). A song takes a voice for each channel, and effects share
/// the rest.
#[macro_export]
macro_rules! audio {
    ($sound:expr, voices: $voices:expr $(,)?) => {
        $crate::__audio!($sound, $voices)
    };
}

/// Starts the screen and gives a [`Renderer`], with room for so many vertices and visible
/// triangles in a frame. Its calls are those of [`Graphics`](tinpan::Graphics).
#[macro_export]
macro_rules! graphics {
    ($screen:expr, vertices: $vertices:expr, triangles: $triangles:expr $(,)?) => {
        $crate::__graphics!($screen, $vertices, $triangles)
    };
}

/// As [`graphics!`], but gives a [`Stage`], which also has the calls of
/// [`Scenery`](tinpan::Scenery). Its backdrop takes a byte of RAM for each pixel.
#[macro_export]
macro_rules! stage {
    ($($arguments:tt)*) => {{
        let renderer = $crate::graphics!($($arguments)*);
        // SAFETY: that took the only `Screen`, so this runs once.
        unsafe { $crate::adapter::stage(renderer) }
    }};
}

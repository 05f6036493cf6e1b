//! Write a game once, and build it for every machine that Tinpan supports.
//!
//! `tinpan new` makes a project that depends on this crate. `tinpan build --target T` turns on the
//! feature called `T`, which picks the machine, and a plain `cargo run` plays the game on the desktop.
//!
//! A game's `main` is given the [`Machine`]. It turns `machine.sound` into an [`Audio`] with
//! [`audio!`], and `machine.screen` into a [`Renderer`] with [`graphics!`] or a [`Stage`] with
//! [`stage!`]. Then it loops: it reads the keys, draws everything, and ends the frame. The `include_`
//! macros convert songs, sounds, models and pictures for the machine while the game compiles.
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
//!     let mut graphics = graphics!(machine.screen);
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
//!
//! | For | See |
//! |---|---|
//! | Keys and the stick | [`Keys`], [`Key`] |
//! | Ending a frame, and the time | [`Frames`](tinpan_platform::Frames) |
//! | Songs and sound effects | [`LockedAudio`](tinpan::LockedAudio), [`Effect`](tinpan::Effect) |
//! | Numbers, angles and matrices | [`Number`], [`tinpan::fixed`] |
//! | Meshes, the camera and the lights | [`Graphics`](tinpan::Graphics), [`Camera`](tinpan::Camera), [`Scene`](tinpan::Scene) |
//! | Textures and animation | [`tinpan::mesh`] |
//! | Sprites, text and backdrops | [`tinpan::image`], [`Scenery`](tinpan::Scenery) |
#![no_std]

mod literals;

#[cfg(feature = "atari-st")]
pub use tinpan_atari_st as native;
#[cfg(any(feature = "cortex-m0", feature = "cortex-m4"))]
pub use tinpan_cortex_m as native;
#[cfg(not(target_os = "none"))]
pub use tinpan_desktop as native;
#[cfg(feature = "dreamcast")]
pub use tinpan_dreamcast as native;
#[cfg(feature = "gba")]
pub use tinpan_gba as native;
#[cfg(any(feature = "pico", feature = "pico2"))]
pub use tinpan_pico as native;
#[cfg(feature = "symbian")]
pub use tinpan_symbian as native;

#[doc(hidden)]
pub use literals::Literal as __Literal;
use native::platform::Native;
pub use native::platform::{include_image, include_mesh, include_song, include_sound};
pub use tinpan;
#[doc(hidden)]
pub use tinpan_platform as __platform;
use tinpan_platform::Platform;
pub use tinpan_platform::{Key, Keys, Present, Silence, Split};

/// The machine, as `#[entry]` hands it to `main`.
pub type Machine = tinpan_platform::Machine<Native>;

/// Ends each frame, and tells the time.
pub type Frames = tinpan_platform::Frames<Native>;

/// The right to make sound, for [`audio!`].
pub type Speakers = <Native as Platform>::Speakers;

/// Music and effects. [`LockedAudio`](tinpan::LockedAudio) has the calls.
pub type Audio<const VOICES: usize> = <Native as Platform>::Audio<VOICES>;

/// The right to draw, for [`graphics!`] or [`stage!`].
pub type Screen = <Native as Platform>::Screen;

/// What [`graphics!`] gives.
pub type Renderer = <Native as Platform>::Renderer;

/// What [`stage!`] gives.
pub type Stage = <Native as Platform>::Stage;

/// What [`include_mesh!`] gives.
pub type Mesh = tinpan::Mesh<'static, <Renderer as tinpan::Graphics>::Scalar>;

/// The number in this machine's vectors and matrices. [`Real`](tinpan::fixed::Real) makes them.
pub type Number = tinpan::RealOf<Renderer>;

/// What most programs need.
pub mod prelude {
    pub use tinpan::chunky::{Area, Canvas};
    pub use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
    pub use tinpan::tracker::Repeat;
    pub use tinpan::vertex::Light;
    pub use tinpan::{At, Backdrop, Color, Graphics, Image, Scenery, Shading, Sprite, Sprites};
    pub use tinpan::{Clip, Fog, Pose, Socket};
    pub use tinpan::{Deck, Effect, Event, Handle, LockedAudio, Pan, Ratio, Song, Sound, Volume};
    pub use tinpan_macros::entry;

    pub use crate::{Audio, Key, Keys, Machine, Mesh, Number, Renderer, Silence, Stage};
    pub use crate::{audio, graphics, number, stage, vector};
    pub use crate::{include_image, include_mesh, include_song, include_sound};
}

#[cfg(feature = "meter")]
#[unsafe(no_mangle)]
fn tinpan_time_sequencer(tick: &mut dyn FnMut()) {
    tinpan_platform::time_sequencer::<<Native as Platform>::Stopwatch>(tick);
}

/// Starts the sound at this machine's usual rate, and gives an [`Audio`]. Its calls are those of
/// [`LockedAudio`](tinpan::LockedAudio). A song takes a voice for each channel, and effects share
/// the rest.
#[macro_export]
macro_rules! audio {
    ($sound:expr, voices: $voices:expr $(,)?) => {{
        use $crate::__platform::SoundSetup as __Setup;
        const __VOICES: usize = $voices;
        type __Audio = $crate::Audio<__VOICES>;
        static mut __MEMORY: <__Audio as __Setup<__VOICES>>::Memory =
            <__Audio as __Setup<__VOICES>>::MEMORY;
        let (sound, memory): ($crate::Speakers, _) = ($sound, &raw mut __MEMORY);
        // SAFETY: this takes the only `Speakers`, so it runs once.
        <__Audio as __Setup<__VOICES>>::new(sound, unsafe { &mut *memory })
    }};
}

/// Starts the screen and gives a [`Renderer`], whose calls are those of
/// [`Graphics`](tinpan::Graphics). `triangles: N` may follow the screen, for room for so many visible
/// faces in a frame in place of the machine's default.
#[macro_export]
macro_rules! graphics {
    ($($arguments:tt)*) => {
        $crate::native::platform::graphics!($($arguments)*)
    };
}

/// As [`graphics!`], but gives a [`Stage`], which also has the calls of
/// [`Scenery`](tinpan::Scenery). Its backdrop takes a byte of RAM for each pixel.
#[macro_export]
macro_rules! stage {
    ($($arguments:tt)*) => {{
        let renderer = $crate::graphics!($($arguments)*);
        // SAFETY: that took the only `Screen`, so this runs once.
        unsafe { <$crate::native::platform::Native as $crate::__platform::Platform>::stage(renderer) }
    }};
}

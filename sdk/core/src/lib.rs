//! The part of Tinpan that is the same on every machine: the mixer, the song player and the software
//! renderer. It needs no `std`, no heap and no hardware.
//!
//! A game usually depends on `tinpan-game`, or on one machine's crate such as `tinpan-gba`. Those add
//! the start-up code, the drivers and the asm, and their preludes bring in the types of this crate.
//!
//! | To | Start at |
//! |---|---|
//! | Play songs and sound effects | [`Audio`], [`Effect`] and [`units`] |
//! | Calculate with numbers, angles, vectors and matrices | [`fixed`] |
//! | Draw 3D models, and aim the camera | [`Graphics`], [`Camera`] and [`Scene`] |
//! | Animate or texture a model | [`mesh`] |
//! | Draw sprites and text | [`image`] |
//! | Draw pixels yourself | [`chunky`] and [`c2p`] |
//! | Bring Tinpan to a new machine | [`mixer`], [`raster`] and [`vertex`] |
//!
//! Two words have a second meaning in sound. A *sample* is a whole recording, as it is in a tracker,
//! and a *frame* is one instant of sound: one value in mono, or two in stereo.
#![no_std]

pub mod c2p;
#[doc(hidden)]
pub mod calls;
pub mod chunky;
pub mod fixed;
pub mod image;
pub mod mesh;
pub mod mixer;
#[cfg(feature = "queue")]
pub mod queue;
pub mod raster;
pub mod recorded;
pub mod sample;
pub mod tracker;
pub mod twiddled;
pub mod units;
pub mod vertex;

mod audio;
mod graphics;
mod in_place;
mod sound;

pub use audio::{Audio, Deck, Event, LockedAudio, SecondSongError};
pub use graphics::{
    Camera, Fog, Graphics, MAX_RECTANGLES, RealOf, Scene, Scenery, Shading, Shortage, report_lost,
};
pub use image::{At, Backdrop, Image, Sprite, Sprites, Text};
pub use mesh::{Clip, Mesh, Pose, Socket};
pub use mixer::{Effect, Handle};
pub use sound::{LoopDirection, Sound, SoundData, SoundLayout};
pub use tracker::{ModError, Song};
pub use units::{Hertz, Pan, Ratio, Volume};
pub use vertex::Color;

//! The machine-independent heart of Tinpan: no `std`, no heap, no hardware.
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

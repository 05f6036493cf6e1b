//! Runs images on emulators, and brings back their log, sound, picture and profile.
//!
//! A program that uses the runners calls [`runners::serve_if_worker`] first thing in `main`.

pub mod decoder;
pub mod diagnosis;
pub mod keys;
pub mod media;
pub mod playback;
pub mod profile;
pub mod runners;
pub mod table;
pub mod transcript;

mod losses;
mod places;

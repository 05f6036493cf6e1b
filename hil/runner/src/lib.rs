//! Runs images, judges what they report, and presents the figures.
//!
//! A program that uses the runners calls [`runners::serve_if_worker`] first thing in `main`.

pub mod decoder;
pub mod demo;
pub mod media;
pub mod playback;
pub mod profile;
pub mod results;
pub mod runners;
pub mod suite;
pub mod table;
pub mod transcript;

mod judge;

//! The specification of what only the Atari has, in portable Rust: the STE's fast mixer, 2D polygons
//! and effects. The asm equals this bit for bit, and `tinpan render` plays the mixer on the host.
#![no_std]

pub mod effects;
mod paired;
mod pattern;
pub mod polygon;
pub mod polygon_stream;
pub mod sequencer;
mod side;

pub use paired::{PAIR_READS, Paired, WHOLE};
pub use pattern::Pattern;
pub use side::Side;

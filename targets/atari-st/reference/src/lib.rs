//! The specification of the Atari STE's fast mixer, in portable Rust. Its asm equals this bit for
//! bit, and `tinpan render` plays it on the host.
#![no_std]

mod paired;
mod pattern;
pub mod sequencer;
mod side;

pub use paired::{PAIR_READS, Paired, WHOLE};
pub use pattern::Pattern;
pub use side::Side;

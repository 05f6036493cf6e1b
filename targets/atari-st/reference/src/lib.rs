//! The specification of what only the Atari has, in portable Rust: 2D polygons, effects, the plain
//! ST's mixer ([`Strided`]) and the STE's fast one. The asm equals this bit for bit, and
//! `tinpan render` plays the mixers on the host.
//!
//! The fast mixer has two ways to play a voice.
//!
//! - A *pair* is up to two voices that sound on one [`Side`] alone, as a four-channel MOD's do.
//!   They are mixed at the output's rate, in blocks of 0.64 ms, each read by a fixed [`Pattern`].
//! - The [`Bus`] takes every other voice. It is mixed at 12,517 Hz, and added to the pairs.
//!
//! Frames go to a [`RingBuffer`], with a *cut* for each side: the steps of 2 dB by which the STE's
//! volume chip, the LMC1992, is to turn them down.
//!
//! ```
//! use tinpan::{Audio, Song};
//! use tinpan_atari_st_reference::{Paired, PortablePairs, RingBuffer};
//!
//! fn first_tick(song: &Song) -> Vec<[i16; 2]> {
//!     let mut audio = Audio::<_, 4>::new(PortablePairs::<16>::new(), Paired::<16>::RATE);
//!     audio.play_song(song);
//!     let mut heard = Vec::new();
//!     RingBuffer::new(&mut Box::new_uninit()).hear(&mut audio, |frame| heard.push(frame));
//!     heard
//! }
//! ```
#![no_std]

mod bus;
pub mod effects;
mod paired;
mod pattern;
pub mod polygon;
pub mod polygon_stream;
mod ring_buffer;
mod side;
mod strided;

pub use bus::{Bus, BusRoutines, Source};
pub use paired::{PAIR_READS, Paired, PortablePairs};
pub use pattern::Pattern;
pub use ring_buffer::{RingBuffer, SEGMENTS, Segment};
pub use side::{Side, WHOLE, scaled};
pub use strided::Strided;

/// Left and right, as the DMA reads them.
pub type Stereo = [i8; 2];

/// The most blocks in one kernel call: a little more than a tick at 125 beats a minute.
pub const RUN_BLOCKS: u16 = 32;

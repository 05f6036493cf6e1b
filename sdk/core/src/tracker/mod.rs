//! The song player. It turns a song into voice commands, tick by tick, and knows no mixer.
//!
//! A module is first *prepared* into a [`Song`], which a [`Player`] then plays in place. All that
//! can be settled beforehand is: the dialect, the tuning, and every jump, break and loop.

mod channel;
mod command;
mod narrow;
mod oscillator;
mod pitch;
mod player;
mod prepare;
mod row;
mod song;
mod tick;

// What `tinpan-assets` needs to prepare the other formats.
#[doc(hidden)]
pub mod adpcm;
#[doc(hidden)]
pub mod effect;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod track;

pub use command::{Command, Voices};
pub use format::MAX_CHANNELS;
pub use player::{Player, Position, Repeat, TooManyChannels};
pub use prepare::{Conventions, ModError, Timing};
pub use song::{Song, SongError};

//! The song player, for tracker modules such as MOD, XM, S3M and IT files.
//!
//! A *module* holds samples and a score. The score is a list of *orders*, each of which names a
//! *pattern*. A pattern is a table with a column for each *channel* and a *row* for each step in
//! time. A row lasts several *ticks*, and effects such as slides act on every tick.
//!
//! A module is first *prepared* into a [`Song`], usually by `include_song!`. Preparation settles
//! whose rules the file follows, its tuning, and every jump and loop, so little is left for the
//! machine to do. A [`Player`] reads the song where it lies, and on each tick sends [`Command`]s to
//! anything that implements [`Voices`]. [`Audio`](crate::Audio) connects a player to the mixer, so
//! a game needs only [`Song`], [`Repeat`] and [`Position`] from here.
//!
//! ```
//! # use tinpan::{Song, tracker::{Command, Player, Repeat, Voices}};
//! struct NoteCount(usize);
//!
//! impl<'a> Voices<'a> for NoteCount {
//!     fn command(&mut self, _channel: usize, command: Command<'a>) {
//!         self.0 += matches!(command, Command::Start { .. }) as usize;
//!     }
//! }
//!
//! fn count_notes(song: &Song) -> usize {
//!     let (mut player, mut notes) = (Player::<32>::new(), NoteCount(0));
//!     player.set_repeat(Repeat::Once);
//!     player.start(song).unwrap();
//!     while player.tick(&mut notes).is_some() {}
//!     notes.0
//! }
//! ```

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

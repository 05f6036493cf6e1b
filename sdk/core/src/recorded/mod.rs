//! Recorded music: a [`Song`](crate::Song) that is stored as 4-bit ADPCM and decoded as it plays.
//!
//! `include_song!` makes one from a WAV, Ogg, FLAC or MP3 file, and [`Audio`](crate::Audio) plays it
//! with the same calls as any song, so a game needs nothing from this module.
//!
//! ```
//! use tinpan::{Audio, Song, mixer::Kernel};
//!
//! // With `static THEME: Song = include_song!("assets/theme.ogg");`, pass `&THEME`.
//! fn skip_the_introduction<'a>(audio: &mut Audio<'a, impl Kernel, 4>, theme: &Song<'a>) {
//!     audio.play_song(theme);
//!     audio.seek_song(12); // In recorded music an order is a second.
//! }
//! ```
//!
//! Just before each piece of output is mixed, the frames that it needs are decoded to a small buffer,
//! and the song's voices are pointed at them. So the load is even, and only the decoder's state is
//! kept between pieces. The decoder is reached through function pointers in the song, so a program
//! that includes no recording does not link it.

pub mod adpcm;
mod buffer;
mod encoder;
#[doc(hidden)]
pub mod format;
mod playback;
mod slot;
mod track;
pub mod yamaha;

#[doc(hidden)]
pub use buffer::BUFFER_FRAMES;
pub use format::Codec;
pub(crate) use playback::{Driver, Mixing, Playback};
pub(crate) use slot::Slot;

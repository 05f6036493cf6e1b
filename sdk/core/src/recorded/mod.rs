//! Recorded music: a [`Song`](crate::Song) that is 4-bit ADPCM, and is decoded as it plays.
//!
//! `include_song!` makes one from a WAV, Ogg, FLAC or MP3 file, and [`Audio`](crate::Audio) plays
//! it with the same calls as any song. Just before each piece of output is mixed, the frames that
//! it needs are decoded to a small buffer and the song's voices are pointed at them. So the load is
//! the same for each piece, and nothing is kept between them but the decoder's state.
//!
//! All of this is reached through function pointers in the song, so a program that includes no
//! recording links none of it.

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

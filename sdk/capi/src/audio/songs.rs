//! Songs. Fades and mutes belong to the playing song; the other settings last. A fade takes at
//! most 65535 milliseconds.

use tinpan::SecondSongError;
use tinpan::tracker::Repeat;

use super::calls::Argument;
use super::{Audio, with};
use crate::assets::Song;
use crate::memory::Opaque;
use crate::settings::VOICES;
use crate::status::*;

/// The memory for a second song or a jingle.
pub type Deck = Opaque<tinpan::Deck<'static, VOICES>>;

/// A place in a song. Everything counts from 0.
#[repr(C)]
pub struct SongPosition {
    /// The place in the order list.
    pub order: u32,
    /// The row of that order's pattern.
    pub row: u32,
    /// The tick of that row.
    pub tick: u32,
}

export_layouts!(Deck, SongPosition);

/// Plays a song from its start, in place of any other. It takes a voice for each channel.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_play_song(audio: Option<&mut Audio>, song: Option<&Song>) -> Status {
    with(audio, |audio| audio.try_play_song(Opaque::get(song)?).map_err(|_| ERROR_VOICES))
}

/// Tells how far the song has been mixed.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_get_song_position(
    audio: Option<&mut Audio>,
    position: Option<&mut SongPosition>,
) -> Status {
    with(audio, |audio| {
        let at = audio.song_position();
        let at = SongPosition { order: at.order as u32, row: at.row as u32, tick: at.tick as u32 };
        given(position).map(|position| *position = at)
    })
}

/// Lends `audio` a deck for good. It needs no initialising, and must not move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_add_deck(audio: Option<&mut Audio>, deck: *mut Deck) -> Status {
    with(audio, |audio| {
        // SAFETY: the header's rules.
        unsafe {
            crate::memory::check(deck)?;
            // It may be the deck that is playing.
            audio.stop_second_song();
            Opaque::init(deck, || Ok(tinpan::Deck::new()));
            Opaque::get_mut(deck.as_mut()).map(|deck| audio.add_deck(deck))
        }
    })
}

/// Plays a song once on the deck, with the first turned down until it is over.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_play_jingle(audio: Option<&mut Audio>, song: Option<&Song>) -> Status {
    with(audio, |audio| audio.play_jingle(Opaque::get(song)?).map_err(refusal))
}

/// Plays a song on the deck, beside the first and at full level.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_play_second_song(
    audio: Option<&mut Audio>,
    song: Option<&Song>,
    looping: u32,
) -> Status {
    with(audio, |audio| {
        audio.play_second_song(Opaque::get(song)?, Repeat::from_c(looping)?).map_err(refusal)
    })
}

fn refusal(error: SecondSongError) -> Status {
    match error {
        SecondSongError::NoDeck => ERROR_NOT_READY,
        SecondSongError::TooManyChannels(_) => ERROR_VOICES,
    }
}

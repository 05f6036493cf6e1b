//! A song of many voices on the AICA's own channels.

use tinpan::mixer::{Kernel, Linear, Portable, Wide};
use tinpan::tracker::Repeat;
use tinpan::{Audio, Deck, Song, Volume};

use crate::machine::DREAMCAST;
use crate::recorded;

include!(concat!(env!("OUT_DIR"), "/orchestra.rs"));

/// Those of the song, of which the drums' two are not always sounding, and of the recorded music.
pub const VOICES: usize = 35;

/// The blocks that are timed: four seconds.
pub const PERIODS: u32 = 240;

/// Starts the song, and with a `deck` recorded music beside it.
///
/// # Panics
/// If they do not fit.
pub fn start<'a, K: Kernel>(
    audio: &mut Audio<'a, K, VOICES>,
    deck: Option<&'a mut Deck<'a, VOICES>>,
) {
    audio.try_play_song(&ORCHESTRA).unwrap();
    if let Some(deck) = deck {
        audio.add_deck(deck);
        audio.play_second_song(&recorded::AICA, Repeat::Loop).unwrap();
        audio.fade_second_song(Volume::percent(15), 0);
    }
}

/// How many of the song's voices are sounding.
pub fn sounding<K: Kernel>(audio: &Audio<K, VOICES>) -> u32 {
    let channels = 0..ORCHESTRA.tracker_channels();
    channels.filter(|&channel| audio.channel_volume(channel) != Volume::SILENT).count() as u32
}

/// Whether each side of `played` is, in every half second, within 1.5 dB of the portable mixer's.
/// The chip's pitches are coarser, so its voices drift out of phase with that one's.
pub fn is_as_loud<const HAS_RECORDING: bool>(played: &[i16]) -> bool {
    const BLOCKS: usize = 30;
    let mut deck = Deck::new();
    let mut audio = Audio::new(Portable::<Wide, [i16; 2], Linear>::new(), DREAMCAST.rate);
    start(&mut audio, HAS_RECORDING.then_some(&mut deck));
    let power = |frames: &[[i16; 2]], side: usize| -> i64 {
        frames.iter().map(|frame| i64::from(frame[side]).pow(2)).sum()
    };
    let mut heard = played.as_chunks().0.chunks_exact(BLOCKS * DREAMCAST.period_frames);
    (0..PERIODS as usize / BLOCKS - 1).all(|_| {
        let mut mixed = [[0; 2]; BLOCKS * DREAMCAST.period_frames];
        audio.render(&mut mixed);
        heard.next().is_some_and(|heard| {
            (0..2).all(|side| {
                let (heard, mixed) = (power(heard, side), power(&mixed, side));
                100 * heard.max(mixed) < 141 * heard.min(mixed)
            })
        })
    })
}

//! Plays a song's [command stream](tinpan::tracker::stream) in place of its rows.
//!
//! The commands are the same as the rows' until the song loops or jumps. From there on they are
//! those that it had when it first came to the place.

use tinpan::tracker::format::{CHANNEL_BITS, FULL_VOLUME, MIN_TEMPO};
use tinpan::tracker::stream::*;
use tinpan::tracker::{Command, Player, Voices};
use tinpan::{Hertz, Volume};

/// An entry and what follows it, up to the longest that one can be.
#[repr(C, align(2))]
struct Entry {
    lead: u8,
    second: u8,
    operands: [[u8; 4]; 2],
}

const _: () = assert!(size_of::<Entry>() == ENTRY_BYTES);

/// A stream's volume, from 0 to 64.
#[inline(always)]
pub fn volume(level: u8) -> Volume {
    Volume::new(u16::from(level) * (Volume::FULL.level() / u16::from(FULL_VOLUME)))
}

/// Starts the note that has these operands.
#[inline(always)]
pub fn start_note<'a, const CHANNELS: usize>(
    player: &Player<'a, CHANNELS>,
    voice: usize,
    [instrument, _, high, low]: [u8; 4],
    voices: &mut impl Voices<'a>,
) {
    if let Some(sample) = player.sample(instrument) {
        let offset = u32::from_be_bytes([0, high, low, 0]);
        voices.command(voice, Command::Start { sample, offset });
    }
}

/// Does now what the first tick after a start or a seek would begin with, to lighten that.
pub(crate) fn cue<'a, const CHANNELS: usize>(
    player: &mut Player<'a, CHANNELS>,
    voices: &mut impl Voices<'a>,
) {
    if player.has_stream() {
        player.enter_stream_run(voices);
    }
}

/// As [`Player::tick`], but from the stream if the song has one.
#[inline(always)]
pub(crate) fn tick<'a, const CHANNELS: usize>(
    player: &mut Player<'a, CHANNELS>,
    voices: &mut impl Voices<'a>,
) -> Option<u16> {
    if !player.has_stream() {
        return tick_by_rows(player, voices);
    }
    // The memo holds the operands of the last tick's end.
    let [step, tick] = (*player.cursor().memo as u16).to_be_bytes();
    if step >= NEXT_RUN || !player.is_in_run() {
        player.enter_stream_run(voices)?;
    } else {
        let cursor = player.cursor();
        (*cursor.row, *cursor.tick) = (cursor.row.wrapping_add(step), tick);
    }
    let mut rest = *player.cursor().entries;
    if !rest.as_ptr().cast::<Entry>().is_aligned() {
        rest = &[];
    }
    while let Some(bytes) = rest.first_chunk::<ENTRY_BYTES>() {
        // SAFETY: an entry is plain bytes, the first is aligned, and every one's length is even.
        let entry = unsafe { &*bytes.as_ptr().cast::<Entry>() };
        if entry.lead > CHANNEL_BITS {
            rest = &rest[play_note(player, entry, voices)..];
            continue;
        }
        let [first, value, ..] = entry.operands[0];
        rest = &rest[4..];
        if entry.second == END {
            let cursor = player.cursor();
            (*cursor.entries, *cursor.memo) = (rest, u16::from_be_bytes([first, value]).into());
            return Some(*cursor.tempo);
        }
        play_rare(player, entry, value, voices);
    }
    player.stop();
    None
}

#[inline(never)]
fn tick_by_rows<'a, const CHANNELS: usize>(
    player: &mut Player<'a, CHANNELS>,
    voices: &mut impl Voices<'a>,
) -> Option<u16> {
    player.tick(voices)
}

/// Gives the entry's length.
#[inline(always)]
fn play_note<'a, const CHANNELS: usize>(
    player: &mut Player<'a, CHANNELS>,
    &Entry { lead, second, ref operands }: &Entry,
    voices: &mut impl Voices<'a>,
) -> usize {
    let channel = usize::from(lead & CHANNEL_BITS);
    let Some(voice) = player.voice_of(channel) else { return 2 };
    let (mut length, mut pitch) = (2, &operands[0]);
    if lead & VOLUME != 0 {
        player.set_meter(channel, second);
        voices.command(voice, Command::Volume(volume(second)));
    }
    if lead & START != 0 {
        start_note(player, voice, operands[0], voices);
        (length, pitch) = (6, &operands[1]);
    }
    if lead & PITCH != 0 {
        voices.command(voice, Command::Pitch(Hertz::from_bits(u32::from_be_bytes(*pitch))));
        length += 4;
    }
    length
}

#[inline(never)]
fn play_rare<'a, const CHANNELS: usize>(
    player: &mut Player<'a, CHANNELS>,
    entry: &Entry,
    value: u8,
    voices: &mut impl Voices<'a>,
) {
    let channel = usize::from(entry.lead);
    match (entry.second, player.voice_of(channel)) {
        (TEMPO, _) => *player.cursor().tempo = value.max(MIN_TEMPO).into(),
        (MARKER, _) => voices.marker(value),
        (STOP, Some(voice)) => voices.command(voice, Command::Stop),
        (SWAP, Some(voice)) => voices.command(voice, Command::Swap(player.sample(value))),
        (PAN, _) => player.pan(channel, value, voices),
        _ => {}
    }
}

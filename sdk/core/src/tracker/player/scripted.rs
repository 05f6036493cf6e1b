//! Plays a song's [script](crate::tracker::script) in place of its rows.

use super::{Player, State};
use crate::Hertz;
use crate::tracker::form::{CHANNEL_BITS, FULL_VOLUME, MIN_TEMPO, Quirks};
use crate::tracker::script::*;
use crate::tracker::song::Tables;
use crate::tracker::{Command, Voices};

/// An entry and what follows it, up to the longest that one can be.
#[repr(C, align(2))]
struct Entry {
    lead: u8,
    second: u8,
    operands: [[u8; 4]; 2],
}

const _: () = assert!(size_of::<Entry>() == ENTRY_BYTES);

impl<'a> Tables<'a> {
    #[inline(always)]
    fn start(
        &self,
        voice: usize,
        [instrument, _, high, low]: [u8; 4],
        voices: &mut impl Voices<'a>,
    ) {
        if let Some(sample) = self.instrument(instrument).and_then(|it| it.sample(self.data)) {
            let offset = u32::from_be_bytes([0, high, low, 0]);
            voices.command(voice, Command::Start { sample, offset });
        }
    }

    /// From a run's first tick to the end of the song's data. It starts on an even address.
    fn script_of(&self, run: u16) -> Option<&'a [u8]> {
        let start =
            self.orders.as_ptr_range().end.addr().checked_sub(self.data.0.as_ptr().addr())?;
        let script = self.data.0.get(start & !1..)?;
        let place = script.as_chunks().0.get(usize::from(run))?;
        script.get(u32::from_be_bytes(*place) as usize & !1..)
    }
}

impl<'a, const CHANNELS: usize> Player<'a, CHANNELS> {
    /// For writing a script: by how many rows the next tick is further on, and its number.
    #[doc(hidden)]
    pub fn tick_ahead(&self) -> (u8, u8) {
        let clock = &self.context.clock;
        match clock.tick.saturating_add(1) {
            tick if tick < clock.speed => (0, tick),
            _ => ((clock.row_repeats == 0).into(), 0),
        }
    }

    /// For writing a script: the run that the next tick enters, if it enters one.
    #[doc(hidden)]
    pub fn run_ahead(&self) -> Option<u16> {
        let is_last_row = self.context.clock.speed == 0 || self.row >= self.last_row;
        (is_last_row && self.tick_ahead().0 != 0).then_some(self.next_run)
    }

    /// As [`Player::tick`], but from the script if the song has one. A player uses one of
    /// the two throughout a song.
    ///
    /// The commands are the same until the song loops or jumps. From there on they are those that
    /// it had when it first came to the place.
    #[inline(always)]
    pub(crate) fn tick_by_script(&mut self, voices: &mut impl Voices<'a>) -> Option<u8> {
        if !self.context.song.quirks.has(Quirks::SCRIPTED) {
            return self.tick_by_rows(voices);
        }
        // A script has no use for `busy`, so the end of the last tick is kept there.
        let [step, tick] = (self.busy as u16).to_be_bytes();
        if step >= NEXT_RUN || self.state != State::Playing {
            self.enter_script(voices)?;
        } else {
            (self.row, self.context.clock.tick) = (self.row.wrapping_add(step), tick);
        }
        let mut rest = self.rows;
        while let Some(bytes) = rest.first_chunk::<ENTRY_BYTES>() {
            // SAFETY: an entry is plain bytes, `enter_script` starts on an even address, and every
            // entry's length is even.
            let entry = unsafe { &*bytes.as_ptr().cast::<Entry>() };
            if entry.lead > CHANNEL_BITS {
                rest = &rest[self.play_note_entry(entry, voices)..];
                continue;
            }
            let [first, value, ..] = entry.operands[0];
            rest = &rest[4..];
            if entry.second == END {
                (self.rows, self.busy) = (rest, u16::from_be_bytes([first, value]).into());
                return Some(self.context.clock.tempo);
            }
            self.play_rare_entry(entry, value, voices);
        }
        self.stop();
        None
    }

    /// Does now what the first tick after a start or a seek would begin with, to lighten that.
    pub(crate) fn cue_script(&mut self, voices: &mut impl Voices<'a>) {
        if self.context.song.quirks.has(Quirks::SCRIPTED) {
            self.enter_script(voices);
        }
    }

    /// False if no script is playing.
    #[inline]
    pub(crate) fn lend_script(&self, reader: &mut Reader) -> bool {
        (reader.next, reader.tempo) = ((self.busy as u16).to_be_bytes(), self.context.clock.tempo);
        self.context.song.quirks.has(Quirks::SCRIPTED)
            && self.state == State::Playing
            && self.place(reader)
    }

    /// False if no entry is left.
    #[inline(always)]
    fn place(&self, reader: &mut Reader) -> bool {
        let entries = self.rows.as_ptr_range();
        (reader.cursor, reader.last) = (entries.start, entries.end.wrapping_sub(ENTRY_BYTES));
        (reader.row, reader.tick) = (self.row, self.context.clock.tick);
        self.rows.len() >= ENTRY_BYTES
    }

    /// Any of `volumes` that is above the full one is left out.
    #[inline]
    pub(crate) fn take_back_script(&mut self, reader: &Reader, volumes: [u16; 4]) {
        let read = reader.cursor.addr().wrapping_sub(self.rows.as_ptr().addr());
        self.rows = self.rows.get(read & !1..).unwrap_or_default();
        (self.row, self.busy) = (reader.row, u16::from_be_bytes(reader.next).into());
        (self.context.clock.tick, self.context.clock.tempo) = (reader.tick, reader.tempo);
        for (channel, volume) in self.channels.iter_mut().zip(volumes) {
            if volume <= FULL_VOLUME.into() {
                channel.sent_volume = volume as u8;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn enter_lent_run(
        &mut self,
        reader: &mut Reader,
        voices: &mut impl Voices<'a>,
    ) -> bool {
        reader.next = [0; 2];
        self.enter_script(voices).is_some() && self.place(reader)
    }

    #[inline(always)]
    pub(crate) fn start_lent_note(&self, reader: &Reader, voices: &mut impl Voices<'a>) {
        self.context.song.start(usize::from(reader.channel % 4), reader.note, voices);
    }

    #[inline(always)]
    pub(crate) fn swap_lent_sample(&self, reader: &Reader, voices: &mut impl Voices<'a>) {
        let song = &self.context.song;
        let sample = song.instrument(reader.note[1]).and_then(|it| it.sample(song.data));
        voices.command(usize::from(reader.channel % 4), Command::Swap(sample));
    }

    #[inline(never)]
    fn tick_by_rows(&mut self, voices: &mut impl Voices<'a>) -> Option<u8> {
        self.tick(voices)
    }

    #[inline(never)]
    fn enter_script(&mut self, voices: &mut impl Voices<'a>) -> Option<()> {
        let run = self.enter_run(voices)?;
        self.rows = self.context.song.script_of(run).unwrap_or_default();
        (self.context.clock.tick, self.busy) = (0, 0);
        Some(())
    }

    /// Gives the entry's length.
    #[inline(always)]
    fn play_note_entry(&mut self, entry: &Entry, voices: &mut impl Voices<'a>) -> usize {
        let &Entry { lead, second, ref operands } = entry;
        let Some(channel) = self.channels.get_mut(usize::from(lead & CHANNEL_BITS)) else {
            return 2;
        };
        let (index, song, mut length, mut pitch) =
            (channel.index.into(), &self.context.song, 2, &operands[0]);
        if lead & VOLUME != 0 {
            channel.send_volume(second, voices);
        }
        if lead & START != 0 {
            song.start(index, operands[0], voices);
            (length, pitch) = (6, &operands[1]);
        }
        if lead & PITCH != 0 {
            voices.command(index, Command::Pitch(Hertz::from_bits(u32::from_be_bytes(*pitch))));
            length += 4;
        }
        length
    }

    #[inline(never)]
    fn play_rare_entry(&mut self, entry: &Entry, value: u8, voices: &mut impl Voices<'a>) {
        match (entry.second, self.channels.get_mut(usize::from(entry.lead))) {
            (TEMPO, _) => self.context.clock.tempo = value.max(MIN_TEMPO),
            (MARKER, _) => voices.marker(value),
            (STOP, Some(channel)) => channel.send_stop(voices),
            (SWAP, Some(channel)) => {
                channel.instrument = value;
                channel.send_swap(&self.context.song, voices);
            }
            (PAN, Some(channel)) => channel.send_pan(value, voices),
            _ => {}
        }
    }
}

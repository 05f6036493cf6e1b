//! What a sequencer outside this crate needs to play a song's [command stream](crate::tracker::stream).

use super::{Player, State};
use crate::sample::Sample;
use crate::tracker::Voices;
use crate::tracker::format::Quirks;

/// The player's place in a song, which such a sequencer moves on.
pub struct Cursor<'p, 'a> {
    /// From the next entry to the end of the song's data.
    pub entries: &'p mut &'a [u8],
    /// The sequencer's own. It is 0 as a run starts.
    pub memo: &'p mut u32,
    /// The row of the pattern.
    pub row: &'p mut u8,
    /// The tick of the row.
    pub tick: &'p mut u8,
    /// In beats a minute.
    pub tempo: &'p mut u16,
}

#[doc(hidden)]
impl<'a, const CHANNELS: usize> Player<'a, CHANNELS> {
    /// By how many rows the next tick is further on, and its number.
    pub fn tick_ahead(&self) -> (u8, u8) {
        let clock = &self.context.clock;
        match clock.tick.saturating_add(1) {
            tick if tick < clock.speed => (0, tick),
            _ => ((clock.row_repeats == 0).into(), 0),
        }
    }

    /// The run that the next tick enters, if it enters one.
    pub fn run_ahead(&self) -> Option<u16> {
        let is_last_row = self.context.clock.speed == 0 || self.row >= self.last_row;
        (is_last_row && self.tick_ahead().0 != 0).then_some(self.next_run)
    }

    /// Whether the song last started has a command stream.
    #[inline(always)]
    pub fn has_stream(&self) -> bool {
        self.context.song.quirks.has(Quirks::STREAM) && !self.is_recorded()
    }

    /// False when idle, and before the first tick after a start or a seek.
    #[inline(always)]
    pub fn is_in_run(&self) -> bool {
        self.state == State::Playing
    }

    /// Moves to the start of the next run's commands. `None` if the song is over.
    #[inline(never)]
    pub fn enter_stream_run(&mut self, voices: &mut impl Voices<'a>) -> Option<()> {
        let run = self.enter_run(voices)?;
        self.rows = self.stream_of(run).unwrap_or_default();
        (self.context.clock.tick, self.busy) = (0, 0);
        Some(())
    }

    /// Its place.
    #[inline(always)]
    pub fn cursor(&mut self) -> Cursor<'_, 'a> {
        let (clock, memo) = (&mut self.context.clock, &mut self.busy);
        let (tick, tempo) = (&mut clock.tick, &mut clock.tempo);
        Cursor { entries: &mut self.rows, memo, row: &mut self.row, tick, tempo }
    }

    /// The sample of an instrument, which counts from 1.
    #[inline(always)]
    pub fn sample(&self, instrument: u8) -> Option<Sample<'a>> {
        self.context.song.mod_sample(instrument)
    }

    /// The voice that a channel's commands go to.
    #[inline(always)]
    pub fn voice_of(&self, channel: usize) -> Option<usize> {
        self.channels.get(channel).map(|channel| channel.index.into())
    }

    /// Gives a channel's meter a volume from 0 to 64.
    #[inline(always)]
    pub fn set_meter(&mut self, channel: usize, volume: u8) {
        if let Some(channel) = self.channels.get_mut(channel) {
            channel.sent_volume = volume;
        }
    }

    /// Pans a channel, from 0 at the left edge to 255 at the right.
    #[inline(always)]
    pub fn pan(&mut self, channel: usize, place: u8, voices: &mut impl Voices<'a>) {
        if let Some(channel) = self.channels.get_mut(channel) {
            channel.send_pan(place, voices);
        }
    }

    /// From a run's first tick to the end of the song's data. It starts on an even address.
    fn stream_of(&self, run: u16) -> Option<&'a [u8]> {
        let song = &self.context.song;
        let start =
            song.orders.as_ptr_range().end.addr().checked_sub(song.data.0.as_ptr().addr())?;
        let stream = song.data.0.get(start & !1..)?;
        let place = stream.as_chunks().0.get(usize::from(run))?;
        stream.get(u32::from_be_bytes(*place) as usize & !1..)
    }
}

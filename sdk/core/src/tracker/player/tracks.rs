//! The sequencer's part in a [recorded song](crate::tracker::track).

use super::Player;
use crate::tracker::format::{CHANNEL_BITS, Cell, END_OF_ROW, HAS_NOTE, MIN_TEMPO};
use crate::tracker::track::{NEVER, Track};
use crate::tracker::{Voices, effect};

impl<'a, const CHANNELS: usize> Player<'a, CHANNELS> {
    /// Reads a row, whose cells are the voices' tracks in order, timing and markers.
    #[inline(never)]
    pub(super) fn play_recorded_row(&mut self, voices: &mut impl Voices<'a>) {
        let (clock, mut channels) = (&mut self.context.clock, self.channels.iter_mut());
        while let Some::<&Cell>(&[lead, code, value, _, high]) = self.rows.first_chunk() {
            if lead == END_OF_ROW {
                self.rows = &self.rows[1..];
                return;
            }
            if lead & HAS_NOTE != 0 {
                self.rows = &self.rows[size_of::<Cell>()..];
                self.due = self.now;
                if let Some(channel) = channels.next() {
                    let place = u32::from_le_bytes([code, value, high, 0]);
                    Track::of_mut(channel).enter(place, self.now);
                }
                continue;
            }
            self.rows = &self.rows[3..];
            match code {
                effect::SPEED => clock.speed = value,
                effect::TEMPO => {
                    let tempo = u16::from_le_bytes([value, lead & CHANNEL_BITS]);
                    clock.tempo = tempo.max(MIN_TEMPO.into());
                }
                effect::ROW_DELAY => clock.row_repeats = value,
                effect::MARKER => voices.marker(value),
                _ => {}
            }
        }
    }

    /// Ends the tick `now`, after any steps that are due on it.
    #[inline(never)]
    pub(super) fn follow_tracks(&mut self, voices: &mut impl Voices<'a>) {
        let (now, mut due) = (self.now, NEVER);
        if self.due != now {
            return self.count_recorded_tick();
        }
        for channel in &mut self.channels[..usize::from(self.song_channels).min(CHANNELS)] {
            let track = Track::of_mut(channel);
            if track.due == now {
                track.follow(&self.context.song, voices);
            }
            due = due.min(track.due);
        }
        self.due = due;
        self.count_recorded_tick();
    }

    #[inline(always)]
    pub(super) fn count_recorded_tick(&mut self) {
        self.now = self.now.wrapping_add(1);
        self.busy = (self.due == self.now && self.is_recorded()).into();
    }
}

//! The sequencer's part in a [recorded song](crate::tracker::track).

use super::Player;
use crate::tracker::channel::Channel;
use crate::tracker::format::{CHANNEL_BITS, Cell, END_OF_ROW, HAS_NOTE, MIN_TEMPO};
use crate::tracker::track::{NEVER, Track};
use crate::tracker::{Voices, effect};

impl<'a, const CHANNELS: usize> Player<'a, CHANNELS> {
    /// Reads a row, whose cells are the voices' tracks in order, timing and markers.
    #[inline(never)]
    pub(super) fn play_recorded_row(&mut self, voices: &mut impl Voices<'a>) {
        let (mut rows, clock) = (self.rows, &mut self.context.clock);
        if rows.first().is_some_and(|lead| lead & HAS_NOTE != 0) {
            let channels = &mut self.channels[..usize::from(self.song_channels).min(CHANNELS)];
            rows = enter_tracks(rows, channels, self.now);
            self.due = self.now;
        }
        while let Some::<&Cell>(&[lead, code, value, ..]) = rows.first_chunk() {
            if lead == END_OF_ROW {
                rows = &rows[1..];
                break;
            }
            rows = &rows[3..];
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
        self.rows = rows;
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

/// Gives each voice the track that its cell names, and returns what follows those cells.
#[inline(never)]
fn enter_tracks<'a>(rows: &'a [u8], channels: &mut [Channel], now: u32) -> &'a [u8] {
    let Some((cells, rest)) = rows.split_at_checked(channels.len() * size_of::<Cell>()) else {
        return rows;
    };
    // Taking the cells as chunks would divide by their size.
    let mut cell = cells.as_ptr().cast::<Cell>();
    for channel in channels {
        // SAFETY: there is a cell for each channel.
        let [_, low, middle, _, high] = unsafe { &*cell };
        Track::of_mut(channel).enter(u32::from_le_bytes([*low, *middle, *high, 0]), now);
        cell = cell.wrapping_add(1);
    }
    rest
}

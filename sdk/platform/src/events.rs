//! A song's events, from when they are mixed until the game asks.

use tinpan::Event;
use tinpan::tracker::Position;

/// Rows that follow one another in a pattern, and then perhaps a marker or the end.
#[derive(Clone, Copy, Debug)]
struct Run {
    order: u16,
    first_row: u16,
    rows: u16,
    /// Where in its buffer the last of it fell.
    frame: u16,
    last: Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Last {
    Row,
    Marker(u8),
    End,
}

/// Keeps a song's events in order. Rows that follow one another share an entry, so it takes
/// [`EventQueue::ENTRIES`] patterns, jumps or markers to fill it, which is minutes of most songs.
/// Then the oldest entry makes way, and is counted as lost.
#[derive(Debug)]
pub struct EventQueue {
    oldest: usize,
    count: usize,
    lost: u32,
    runs: [Run; Self::ENTRIES],
}

impl EventQueue {
    /// Its capacity.
    pub const ENTRIES: usize = 64;

    /// An empty queue.
    pub const fn new() -> Self {
        let empty = Run { order: 0, first_row: 0, rows: 0, frame: 0, last: Last::Row };
        Self { oldest: 0, count: 0, lost: 0, runs: [empty; _] }
    }

    /// Adds an event that fell at `frame` of its buffer.
    #[inline]
    pub fn push(&mut self, event: Event, frame: usize) {
        let frame = frame as u16;
        let (order, first_row, rows, last) = match event {
            Event::Row(at) => (at.order as u16, at.row as u16, 1, Last::Row),
            Event::Marker(value) => (0, 0, 0, Last::Marker(value)),
            Event::End => (0, 0, 0, Last::End),
        };
        let newest = &mut self.runs[(self.oldest + self.count).wrapping_sub(1) % Self::ENTRIES];
        if self.count != 0
            && newest.last == Last::Row
            && (rows == 0 || (order, first_row) == (newest.order, newest.first_row + newest.rows))
        {
            (newest.rows, newest.frame, newest.last) = (newest.rows + rows, frame, last);
            return;
        }
        if self.count == Self::ENTRIES {
            let oldest = &self.runs[self.oldest % Self::ENTRIES];
            let events = u32::from(oldest.rows) + u32::from(oldest.last != Last::Row);
            self.lost = self.lost.saturating_add(events);
            self.remove_oldest();
        }
        self.runs[(self.oldest + self.count) % Self::ENTRIES] =
            Run { order, first_row, rows, frame, last };
        self.count += 1;
    }

    /// Takes the oldest event, with its frame. That is 0 for a row whose successor is waiting too.
    #[inline]
    pub fn pop(&mut self) -> Option<(Event, usize)> {
        if self.count == 0 {
            return None;
        }
        let run = &mut self.runs[self.oldest % Self::ENTRIES];
        let event = match (run.rows, run.last) {
            (0, Last::Marker(value)) => Event::Marker(value),
            (0, _) => Event::End,
            _ => {
                Event::Row(Position { order: run.order.into(), row: run.first_row.into(), tick: 0 })
            }
        };
        let frame = if run.rows > 1 { 0 } else { run.frame.into() };
        if run.rows > u16::from(run.last == Last::Row) {
            (run.first_row, run.rows) = (run.first_row + 1, run.rows - 1);
        } else {
            self.remove_oldest();
        }
        Some((event, frame))
    }

    /// The events that have made way so far.
    pub fn lost(&self) -> u32 {
        self.lost
    }

    fn remove_oldest(&mut self) {
        (self.oldest, self.count) = ((self.oldest + 1) % Self::ENTRIES, self.count - 1);
    }
}

impl Default for EventQueue {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Patterns of 64 rows with a marker in each, where row 9 is delayed and so comes twice.
    fn song(orders: usize) -> impl Iterator<Item = Event> + Clone {
        let rows = (0..orders).flat_map(|order| (0..10).chain(9..64).map(move |row| (order, row)));
        let events = rows.flat_map(|(order, row)| {
            let marker = (row == 40).then_some(Event::Marker(order as u8));
            [Event::Row(Position { order, row, tick: 0 })].into_iter().chain(marker)
        });
        events.chain([Event::End])
    }

    #[test]
    fn events_come_out_as_they_went_in_however_seldom_the_game_asks() {
        for every in [1, 2, 7, 100, 1300] {
            let (mut queue, mut expected) = (EventQueue::new(), song(50));
            for (count, event) in song(50).enumerate() {
                queue.push(event, 0);
                while (count % every == 0 || event == Event::End)
                    && let Some((event, _)) = queue.pop()
                {
                    assert_eq!(Some(event), expected.next());
                }
            }
            assert_eq!((expected.next(), queue.lost()), (None, 0));
        }
    }

    #[test]
    fn a_full_queue_keeps_the_newest_and_counts_the_rest() {
        let mut queue = EventQueue::new();
        song(50).for_each(|event| queue.push(event, 0));
        let kept = song(50).skip(queue.lost() as usize);
        assert!(queue.lost() != 0 && kept.eq(core::iter::from_fn(|| Some(queue.pop()?.0))));
    }
}

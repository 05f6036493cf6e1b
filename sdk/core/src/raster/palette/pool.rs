//! Entries that are handed out as faces need them, for more colours in fog than ramps can serve.

use core::cell::Cell;

use crate::Color;

/// A full pool starts again at most once in so many frames, since every ink is then found anew.
const LEAST_FRAMES: u8 = 32;

#[derive(Debug)]
pub struct Pool<'m> {
    first: u8,
    /// Its entries, which are 0 while it is not in use.
    pub len: u8,
    used: Cell<u8>,
    /// How many of those the surface has been given.
    shown: u8,
    has_run_out: Cell<bool>,
    frames: u8,
    /// With five bits for each channel.
    colors: &'m [Cell<u16>; 256],
}

fn channels(packed: u16) -> [u8; 3] {
    [packed >> 10, packed >> 5, packed].map(|level| level as u8 & 31)
}

impl<'m> Pool<'m> {
    pub fn new(colors: &'m mut [u16; 256]) -> Self {
        let (used, has_run_out) = (Cell::new(0), Cell::new(false));
        let colors = Cell::from_mut(colors).as_array_of_cells();
        Self { first: 0, len: 0, used, shown: 0, has_run_out, frames: 0, colors }
    }

    /// Starts again, with so many entries from `first`.
    pub fn reset(&mut self, first: u8, len: u8) {
        (self.first, self.len, self.shown, self.frames) = (first, len, 0, 0);
        (self.used, self.has_run_out) = (Cell::new(0), Cell::new(false));
    }

    /// An entry of this colour or, once all are taken, the nearest.
    pub fn index(&self, color: Color) -> u8 {
        let [red, green, blue] = color.channels().map(|level| u16::from(level >> 3));
        let (packed, used) = (red << 10 | green << 5 | blue, usize::from(self.used.get()));
        let place = match self.colors[..used].iter().position(|known| known.get() == packed) {
            Some(place) => place,
            None if used < self.len.into() => {
                self.colors[used].set(packed);
                self.used.set(used as u8 + 1);
                used
            }
            None => {
                self.has_run_out.set(true);
                let distance = |&place: &usize| -> u8 {
                    let pairs =
                        channels(self.colors[place].get()).into_iter().zip(channels(packed));
                    pairs.map(|(a, b)| a.abs_diff(b)).sum()
                };
                (0..used).min_by_key(distance).unwrap_or(0)
            }
        };
        self.first + place as u8
    }

    /// Sets the entries that this frame has taken, and tells whether it is time to start again.
    #[inline(never)]
    pub fn end_frame(&mut self, set: &mut dyn FnMut(u8, Color)) -> bool {
        for place in core::mem::replace(&mut self.shown, self.used.get())..self.shown {
            let levels = channels(self.colors[usize::from(place)].get());
            let [red, green, blue] = levels.map(|level| level << 3 | level >> 2);
            set(self.first + place, Color::rgb(red, green, blue));
        }
        self.frames = self.frames.saturating_add(1);
        self.has_run_out.get() && self.frames >= LEAST_FRAMES
    }
}

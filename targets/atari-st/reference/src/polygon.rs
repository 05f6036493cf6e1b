//! Filling a polygon whose corners are on whole pixels.
//!
//! Two sides go down from the highest corner, and each row is filled between them. A side's x has
//! 12 bits of fraction in the screen's pixels, so that its place within a word of a plane is itself
//! a word.
//!
//! ```
//! use tinpan::chunky::{Bytes, Chunky};
//! use tinpan_atari_st_reference::polygon::Outline;
//!
//! let mut memory = [0; 32];
//! let mut picture = Chunky::<Bytes>::new(&mut memory, 8, 8);
//! Outline::new(&[[0, 0], [8, 0], [0, 8]]).unwrap().fill(&mut picture, 7, 1);
//! assert_eq!((picture.pixel(3, 4), picture.pixel(4, 4)), (Some(7), Some(0)));
//! ```

use tinpan::chunky::Canvas;

/// The most corners of a polygon.
pub const MOST_CORNERS: usize = 32;

/// A polygon's corners, y before x, from the highest round to the highest again.
#[derive(Clone, Debug)]
pub struct Outline {
    corners: [[i16; 2]; MOST_CORNERS + 1],
    len: usize,
}

#[derive(Clone, Copy, Default)]
struct Side {
    x: i32,
    step: i32,
    /// The rows that are left of its edge.
    rows: i32,
    /// Where its next edge starts.
    corner: usize,
}

impl Outline {
    /// Of `corners` that are each an x and a y, if there are any.
    ///
    /// # Panics
    /// If there are more than [`MOST_CORNERS`].
    #[inline]
    pub fn new(corners: &[[i16; 2]]) -> Option<Self> {
        assert!(corners.len() <= MOST_CORNERS, "a polygon has at most 32 corners");
        let top = (0..corners.len()).min_by_key(|&index| corners[index][1])?;
        let mut outline = Self { corners: [[0; 2]; _], len: corners.len() + 1 };
        let turned = corners[top..].iter().chain(&corners[..=top]);
        outline.corners.iter_mut().zip(turned).for_each(|(own, &[x, y])| *own = [y, x]);
        Some(outline)
    }

    /// Its corners, for a machine's own [`fill`](Self::fill).
    pub fn corners(&mut self) -> &mut [[i16; 2]] {
        &mut self.corners[..self.len]
    }

    /// Fills it on a canvas whose pixels are `zoom`, 1 or 2, of the screen's wide.
    pub fn fill(mut self, canvas: &mut impl Canvas, index: u8, zoom: u16) {
        let (bits, ink) = (12 + u32::from(zoom > 1), canvas.ink(index));
        let mut sides = [0, self.len - 1].map(|corner| Side { corner, ..Side::default() });
        for y in i32::from(self.corners[0][0])..canvas.height() as i32 {
            for side in 0..2 {
                if sides[side].rows == 0 && self.follow(&mut sides, side, bits).is_none() {
                    return;
                }
            }
            let [a, b] = sides.map(|side| (side.x >> bits).max(0) as usize);
            if y >= 0 {
                canvas.fill_span(y as usize, a.min(b)..a.max(b), ink);
            }
            for side in &mut sides {
                (side.x, side.rows) = (side.x + side.step, side.rows - 1);
            }
        }
    }

    /// Sets a side to its next edge, unless that goes up or the sides have met.
    fn follow(&mut self, sides: &mut [Side; 2], side: usize, bits: u32) -> Option<()> {
        loop {
            let from = sides[side].corner;
            let to = if side == 0 { from + 1 } else { from.checked_sub(1)? };
            let [y, x] = self.corners[from].map(i32::from);
            let [next_y, next_x] = self.corners().get(to)?.map(i32::from);
            let (rows, half) = (next_y - y, 1 << bits >> 1);
            sides[side].corner = to;
            if rows < 0 || rows == 0 && sides[0].corner >= sides[1].corner {
                return None;
            } else if rows == 0 {
                continue;
            }
            // The reciprocal has 12 bits, and the step is even.
            let reciprocal = (0x1000 << rows.ilog2()) / rows;
            let step = ((next_x - x) * reciprocal) >> (rows.ilog2() + 13 - bits) << 1;
            let side = &mut sides[side];
            (side.x, side.step, side.rows) = ((x << bits) + half, step, rows);
            if i16::try_from(step).is_err() {
                // Such a shallow edge starts anew on each row.
                (side.step, side.rows) = (0, 1);
                if rows > 1 {
                    self.corners[from] = [y + 1, x + ((step + half) >> bits)].map(|it| it as i16);
                    side.corner = from;
                }
            }
            return Some(());
        }
    }
}

#[cfg(test)]
mod tests {
    use tinpan::chunky::{Bytes, Chunky};

    use super::*;

    #[test]
    fn a_fan_covers_its_rectangle_once_and_each_triangle_follows_its_edges() {
        let mut seed = 1_u32;
        let mut below = |most: i16| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 17) as i16 % most
        };
        for round in 0..12 {
            let (zoom, mut counts, mut memory) = (1 + round % 2, [0_u8; 64_000], [0; 32_000]);
            let (width, height) = (320 / zoom, 200 / zoom);
            let middle = [below(width), below(if round < 4 { 9 } else { height })];
            let rim = [[0, 0], [below(width), 0], [width, 0], [width, height], [0, height], [0, 0]];
            for (turn, &[a, b]) in rim.array_windows().enumerate() {
                let mut picture = Chunky::<Bytes>::new(&mut memory, width as u16, height as u16);
                let corners = if turn % 2 == 0 { [a, b, middle] } else { [middle, b, a] };
                Outline::new(&corners).unwrap().fill(&mut picture, 1, zoom as u16);
                for (at, count) in counts[..width as usize * height as usize].iter_mut().enumerate()
                {
                    let [x, y] = [at % width as usize, at / width as usize];
                    let is_drawn = picture.pixel(x, y) == Some(1);
                    *count += u8::from(is_drawn);
                    // How far inside the nearest edge it is, in pixels.
                    let depth = [(a, b), (b, middle), (middle, a)].map(|(from, to)| {
                        let [dx, dy] = [0, 1].map(|axis| f64::from(to[axis] - from[axis]));
                        let own = [x as f64 + 0.5 - from[0] as f64, y as f64 - from[1] as f64];
                        (dx * own[1] - dy * own[0]) / dx.abs().max(dy.abs()).max(1.0)
                    });
                    assert!(!is_drawn || depth.iter().all(|&it| it > -0.4), "{round}: {x},{y}");
                }
            }
            assert!(counts[..width as usize * height as usize].iter().all(|&count| count == 1));
        }
    }
}

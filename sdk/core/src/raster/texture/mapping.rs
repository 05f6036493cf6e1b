//! Where on its texture each pixel of a face lies.

use core::ops::Range;

use crate::mesh::Texture;
use crate::raster::DISTANCE_RECIPROCALS;
use crate::raster::arithmetic::{most, scale, size};

/// A value that changes evenly over the screen. Its sums wrap round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Slope {
    /// At the centre of the top left pixel.
    pub origin: i32,
    /// Its change from one column to the next.
    pub across: i32,
    /// Its change from one row to the next.
    pub down: i32,
}

impl Slope {
    /// At the centre of a pixel.
    #[inline(always)]
    pub fn at(&self, x: usize, y: usize) -> i32 {
        let (x, y) = (i32::from(x as u16), i32::from(y as u16));
        self.origin
            .wrapping_add(self.across.wrapping_mul(x))
            .wrapping_add(self.down.wrapping_mul(y))
    }
}

/// From pixels to the spots of a [`Texture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, u32)]
pub enum Mapping {
    /// The spot itself changes evenly. That is right to about a pixel on a small or shallow face.
    Affine(Slope),
    /// Any other face.
    Perspective(Perspective),
}

/// A mapping that divides by the distance at the ends of each *run* of 4 to 64 pixels, and steps
/// evenly between them. A run is as long as it can be while it strays by less than a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Perspective {
    /// The reciprocal of the distance, which is 2^26 to 2^27 at the nearest corner.
    pub nearness: Slope,
    /// The nearness times u, and times v.
    pub scaled: [Slope; 2],
    /// The spot from which u and v count.
    pub base: u32,
    /// A quotient of those slopes, times 2 to the power of this and 16, is in 512ths of a texel.
    pub exponent: u32,
}

impl Perspective {
    /// The least nearness, which leaves a divisor its 13 bits. A face grows, so it may pass the horizon.
    pub const LEAST_NEARNESS: i32 = 1 << 12;

    /// u and v. `shift` is what leaves 13 bits of the nearness, and is kept as it seldom changes.
    #[inline(always)]
    fn divide(&self, nearness: i32, [u, v]: [i32; 2], shift: &mut u32) -> [i32; 2] {
        let nearness = most(nearness, Self::LEAST_NEARNESS);
        let mut leading = nearness >> *shift;
        while leading >> 12 != 1 {
            *shift = if leading < 4096 { *shift - 1 } else { *shift + 1 };
            leading = nearness >> *shift;
        }
        let reciprocal = DISTANCE_RECIPROCALS[leading as usize & 4095];
        let (u, v) = (scale(reciprocal, u), scale(reciprocal, v));
        let up = (self.exponent & 15) as i32 + 5 - *shift as i32;
        if up >= 0 { [u << up, v << up] } else { [u >> -up, v >> -up] }
    }

    /// Calls `run` with the columns, the first spot and the step of each run in a span that is not
    /// empty. All but the first start on an even column.
    #[inline(always)]
    pub(super) fn runs(
        &self,
        texture: &Texture,
        (y, columns): (usize, Range<usize>),
        shift: &mut u32,
        mut run: impl FnMut(Range<usize>, u32, u32),
    ) {
        let (mut start, mut x) = (columns.start, columns.start & !1);
        let [u, v] = &self.scaled;
        let (mut nearness, mut scaled) = (self.nearness.at(x, y), [u.at(x, y), v.at(x, y)]);
        let (mut from, bend) = (self.divide(nearness, scaled, shift), size(self.nearness.across));
        while x < columns.end {
            let mut bits = 2;
            while bits < 6 && x + (1 << bits) < columns.end && bend <= nearness >> (2 * bits) {
                bits += 1;
            }
            nearness = nearness.wrapping_add(self.nearness.across << bits);
            scaled[0] = scaled[0].wrapping_add(u.across << bits);
            scaled[1] = scaled[1].wrapping_add(v.across << bits);
            let to = self.divide(nearness, scaled, shift);
            let half = 1 << (bits - 1);
            let step = texture.spot(
                to[0].wrapping_sub(from[0]).wrapping_add(half) >> bits,
                to[1].wrapping_sub(from[1]).wrapping_add(half) >> bits,
            );
            let spot = self.base.wrapping_add(texture.spot(from[0], from[1]));
            let spot = if start == x { spot } else { spot.wrapping_add(step) };
            x += 1 << bits;
            run(start..if x < columns.end { x } else { columns.end }, spot, step);
            (start, from) = (x, to);
        }
    }
}

//! Filling a quad with a texture.

use core::ops::Range;

use super::Mapping;
use crate::chunky::Canvas;
use crate::mesh::Texture;
use crate::raster::Quad;
use crate::raster::arithmetic::{least, most};
use crate::raster::quad::Side;

/// All that fills one textured face.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
pub struct Brush {
    /// The index for each value of a texel: pixel (x, y) takes it from `inks[(x ^ y) & 1]`. The two
    /// differ only in a palette of up to 16.
    pub inks: [[u8; Texture::COLORS]; 2],
    /// Its texels.
    pub texture: &'static Texture,
    /// Where they lie.
    pub mapping: Mapping,
}

impl Brush {
    /// Calls `run` for each run of pixels that `quad` covers on a picture of this size, with its
    /// row, its columns, the spot of its first pixel and the step to the next. None is empty.
    #[inline(always)]
    pub fn runs(
        &self,
        quad: &Quad,
        [width, height]: [usize; 2],
        mut run: impl FnMut(usize, Range<usize>, u32, u32),
    ) {
        let (width, mut shift) = (width.min(2048) as i32, 14);
        let columns = |left: &mut Side, right: &mut Side| {
            let (start, end) = (most(left.advance().0, 0), least(right.advance().0, width));
            (start < end).then_some(start as usize..end as usize)
        };
        quad.walk(&[0; 4], height, |rows, left, right| match &self.mapping {
            Mapping::Affine(slope) => {
                let (mut in_row, step) = (slope.at(0, rows.start) as u32, slope.across as u32);
                for y in rows {
                    if let Some(columns) = columns(left, right) {
                        let way = step.wrapping_mul((columns.start as u16).into());
                        run(y, columns, in_row.wrapping_add(way), step);
                    }
                    in_row = in_row.wrapping_add(slope.down as u32);
                }
            }
            Mapping::Perspective(own) => {
                for y in rows {
                    if let Some(columns) = columns(left, right) {
                        let run = |columns, spot, step| run(y, columns, spot, step);
                        own.runs(self.texture, (y, columns), &mut shift, run);
                    }
                }
            }
        });
    }

    /// Fills the pixels that [`Quad::fill`] would, but for the texture's holes.
    #[inline(never)]
    pub fn fill<C: Canvas>(&self, quad: &Quad, canvas: &mut C) {
        self.runs(quad, [canvas.width(), canvas.height()], |y, columns, spot, step| {
            canvas.paint_span(y, columns.clone(), self.indices::<C>(y, columns.start, spot, step));
        });
    }

    /// Gives the index of each column of a run in turn, or nothing at a hole.
    #[inline(always)]
    pub(in crate::raster) fn indices<C: Canvas>(
        &self,
        y: usize,
        start: usize,
        mut spot: u32,
        step: u32,
    ) -> impl FnMut(usize) -> Option<u8> {
        let (has_holes, mut texel) = (self.texture.has_holes(), 0);
        move |x| {
            if !C::PAIRS_TEXELS || x & 1 == 0 || x == start {
                texel = self.texture.texel(spot);
            }
            spot = spot.wrapping_add(step);
            (texel != 0 || !has_holes).then(|| self.inks[(x ^ y) & 1][usize::from(texel & 15)])
        }
    }
}

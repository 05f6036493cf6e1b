//! Filling a quad with a texture.

use core::ops::Range;

use super::Mapping;
use crate::chunky::Canvas;
use crate::mesh::Texture;
use crate::raster::Quad;
use crate::raster::arithmetic::{least, most};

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
        quad.walk(&[0; 4], height, |rows, left, right| {
            for y in rows {
                let (start, end) = (most(left.advance().0, 0), least(right.advance().0, width));
                if start >= end {
                    continue;
                }
                let columns = start as usize..end as usize;
                match &self.mapping {
                    Mapping::Affine(slope) => {
                        run(y, columns, slope.at(start as usize, y) as u32, slope.across as u32);
                    }
                    Mapping::Perspective(own) => {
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

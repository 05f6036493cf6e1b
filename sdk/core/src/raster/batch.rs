//! The faces of one frame, drawn from far to near.

use super::queue::{Buckets, Face, Paint};
use super::{Corner, Triangle};
use crate::vertex::Projected;

/// The work of [`Surface::fill_batch`](super::Surface::fill_batch): to sort a frame's faces, and
/// fill each with its place on a ramp of the palette.
#[derive(Debug)]
pub struct Batch<'a> {
    pub(super) faces: &'a mut [Face],
    pub(super) buckets: &'a mut [Buckets; 2],
    /// Every face's corners are among these.
    pub(super) points: &'a [Projected],
    pub(super) paints: &'a [Paint],
    pub(super) order: Order,
    /// Where the first ramp starts, and the entries in each.
    pub(super) first_index: u8,
    pub(super) levels: u8,
    pub(super) is_flat: bool,
}

/// How keys become the two digits of the sort.
#[derive(Clone, Copy, Debug)]
pub(super) struct Order {
    pub nearest: u32,
    pub low_shift: u32,
    pub digit_bits: u32,
}

/// A [`Batch`] of at least one face as machine words, for asm.
///
/// A face is laid out as in [`CullingWords`](super::CullingWords), but starts with its key, whose
/// lowest bit is set if it is flat. The asm may change a face's first and last field. A paint is a
/// byte of brightness, then its ramp's number.
#[derive(Debug)]
#[repr(C)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct BatchWords {
    pub faces: *mut u8,
    pub face_count: usize,
    /// Twice 256 halfwords, which are 0 before and after.
    pub buckets: *mut u16,
    /// The digits are those of `(key - nearest) >> low_shift`.
    pub nearest: usize,
    pub low_shift: usize,
    pub digit_bits: usize,
    pub points: *const Projected,
    pub paints: *const u8,
    pub first_index: usize,
    pub levels: usize,
}

impl Batch<'_> {
    /// Whether no face is shaded smoothly.
    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    /// Its vertices, and its faces.
    pub fn counts(&self) -> (usize, usize) {
        (self.points.len(), self.faces.len())
    }

    /// Gives `fill` each triangle in plain Rust, which is the specification.
    #[inline(always)]
    pub fn run(self, mut fill: impl FnMut(&Triangle)) {
        let Self { points, first_index, levels, .. } = self;
        let paints = &self.paints[..points.len()];
        let level = |brightness: u8| ((u16::from(brightness) * u16::from(levels)) >> 8) as u8;
        self.far_to_near(|face| {
            let [a, b, c] = face.corners.map(usize::from);
            let paints = [paints[a], paints[b], paints[c]];
            // A palette cannot blend two ramps, so the first corner's serves for all.
            let ramp = first_index + paints[0].ramp * levels;
            let levels = if face.is_flat() {
                // 85 / 256 is a third.
                let sum: u16 = paints.iter().map(|paint| u16::from(paint.brightness)).sum();
                [((u32::from(sum) * u32::from(85 * u16::from(levels))) >> 16) as u8; 3]
            } else {
                paints.map(|paint| level(paint.brightness))
            };
            let corner =
                |at: usize, level| Corner { x: points[at].x, y: points[at].y, index: ramp + level };
            fill(&Triangle([corner(a, levels[0]), corner(b, levels[1]), corner(c, levels[2])]));
        });
    }

    /// The same, for a machine's asm. It is valid for as long as the batch would have been.
    #[inline(always)]
    pub fn into_words(self) -> BatchWords {
        BatchWords {
            faces: self.faces.as_mut_ptr().cast(),
            face_count: self.faces.len(),
            buckets: self.buckets.as_mut_ptr().cast(),
            nearest: self.order.nearest as usize,
            low_shift: self.order.low_shift as usize,
            digit_bits: self.order.digit_bits as usize,
            points: self.points.as_ptr(),
            paints: self.paints.as_ptr().cast(),
            first_index: self.first_index.into(),
            levels: self.levels.into(),
        }
    }

    /// A radix sort of two digits through linked lists, so no face is ever moved.
    #[inline(always)]
    fn far_to_near(self, mut visit: impl FnMut(&Face)) {
        let Self { faces, buckets: [low, high], order, .. } = self;
        let mask = u8::MAX >> (8 - order.digit_bits);
        let file = |buckets: &mut Buckets, shift: u32, face: &mut Face, link| {
            let digit = ((face.key - order.nearest) >> shift) as u8 & mask;
            let next = core::mem::replace(&mut buckets[usize::from(digit)], link);
            core::mem::replace(&mut face.next, next)
        };
        for (index, face) in faces.iter_mut().enumerate() {
            file(low, order.low_shift, face, index as u16 + 1);
        }
        for bucket in &mut low[..=mask.into()] {
            let mut link = core::mem::take(bucket);
            while let Some(face) = faces.get_mut(usize::from(link).wrapping_sub(1)) {
                link = file(high, order.low_shift + order.digit_bits, face, link);
            }
        }
        for bucket in high[..=mask.into()].iter_mut().rev() {
            let mut link = core::mem::take(bucket);
            while let Some(face) = faces.get(usize::from(link).wrapping_sub(1)) {
                visit(face);
                link = face.next;
            }
        }
    }
}

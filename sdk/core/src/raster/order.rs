//! The ordering table, which puts a frame's faces in order from far to near.

use super::arithmetic::{least, most};
use super::palette::Palette;
use super::{Face, Paints, Quad, Surface};
use crate::chunky::Area;

/// For each range of depths, its farthest face, from 1. All are 0 between frames.
pub type Buckets = [u16; 256];

/// What [`sort`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Sorted {
    /// The buckets that it used.
    pub buckets: usize,
    /// The next higher layer that has a face, or [`Sorted::NO_LAYER`].
    pub next_layer: i32,
}

impl Sorted {
    /// Higher than any layer.
    pub const NO_LAYER: i32 = 128;
}

/// Links the faces of one layer into the buckets, which share out the depths that those have. Each
/// bucket is in order, and of two faces that are equally deep the earlier comes first.
#[inline(always)]
pub fn sort(faces: &mut [Face], layer: i32, buckets: &mut Buckets) -> Sorted {
    let (mut nearest, mut farthest, mut next_layer) = (0xFFFF, 0, Sorted::NO_LAYER);
    let mut index = faces.len();
    while index > 0 {
        index -= 1;
        let (own, depth) = (faces[index].layer as i32, faces[index].depth as i32);
        if own == layer {
            (nearest, farthest) = (least(nearest, depth), most(farthest, depth));
        } else if own > layer {
            next_layer = least(next_layer, own);
        }
    }
    if nearest > farthest {
        return Sorted { buckets: 0, next_layer };
    }
    let (room, mut shift) = (least(2 * faces.len() as i32, buckets.len() as i32), 0);
    while (farthest - nearest) >> shift >= room {
        shift += 1;
    }
    index = faces.len();
    while index > 0 {
        index -= 1;
        if faces[index].layer as i32 != layer {
            continue;
        }
        let (depth, link) = (faces[index].depth, index as u16 + 1);
        let bucket = &mut buckets[((farthest - depth as i32) >> shift) as usize & 255];
        let (mut before, mut after) = (usize::MAX, *bucket);
        loop {
            let other = (after as usize).wrapping_sub(1);
            if other >= faces.len() || faces[other].depth <= depth {
                break;
            }
            (before, after) = (other, faces[other].next);
        }
        faces[index].next = after;
        *if before < faces.len() { &mut faces[before].next } else { bucket } = link;
    }
    Sorted { buckets: ((farthest - nearest) >> shift) as usize + 1, next_layer }
}

/// An area that holds every pixel of the faces, but may reach past the screen's right and bottom.
#[inline(always)]
pub fn bound(faces: &[Face]) -> Area {
    let (mut left, mut top, mut right, mut bottom) = (0x7FFF, 0x7FFF, -0x7FFF, -0x7FFF);
    let mut index = 0;
    while index < faces.len() {
        let mut corner = 0;
        while corner < 4 {
            let at = faces[index].quad.0[corner];
            (left, right) = (least(left, at.x as i32), most(right, at.x as i32));
            (top, bottom) = (least(top, at.y as i32), most(bottom, at.y as i32));
            corner += 1;
        }
        index += 1;
    }
    Area {
        left: most((left - Quad::MARGIN) >> 4, 0) as u16,
        top: most((top - Quad::MARGIN) >> 4, 0) as u16,
        right: most(((right + Quad::MARGIN) >> 4) + 1, 0) as u16,
        bottom: most(((bottom + Quad::MARGIN) >> 4) + 1, 0) as u16,
    }
}

/// The faces of one layer, sorted and ready to fill.
#[derive(Debug)]
pub struct Batch<'a> {
    pub(super) faces: &'a [Face],
    pub(super) buckets: &'a mut [u16],
    pub(super) paints: Paints<'a>,
}

/// How a face is filled.
pub(super) enum Paint {
    Flat([u8; 2]),
    Smooth([u8; 4]),
}

/// [`Palette::level`] of the first and third bytes of `lights` at once.
#[inline(always)]
fn two_levels(lights: u32, levels: u8) -> u32 {
    const LANES: u32 = 0x00FF_00FF;
    let steps = (((lights & LANES) * levels as u32 + 0x0080_0080) >> 8) & LANES;
    steps - (((steps + LANES) >> 8) & 0x0001_0001)
}

impl Paint {
    #[inline(always)]
    pub fn of(face: &Face, palette: &Palette) -> Self {
        let mut light = face.lights[0];
        let word = u32::from_ne_bytes(face.lights);
        if (word ^ (word >> 8)) << 8 != 0 {
            let [first, levels] = palette.ramp(face.slot);
            if levels != 0 && face.fog == 0 {
                let (even, odd) = (two_levels(word, levels), two_levels(word >> 8, levels));
                let indices = (even | odd << 8).wrapping_add(first as u32 * 0x0101_0101);
                return Self::Smooth(indices.to_ne_bytes());
            }
            let [a, b, c, d] = face.lights;
            light = ((a as u16 + b as u16 + c as u16 + d as u16) >> 2) as u8;
        }
        Self::Flat(palette.ink(face.slot, light, face.fog))
    }
}

impl Face {
    /// Fills it, flat, smooth or textured.
    #[inline(always)]
    pub fn fill(&self, paints: &Paints, surface: &mut impl Surface) {
        if self.slot == Self::TEXTURED {
            return self.texture(paints, surface);
        }
        match Paint::of(self, paints) {
            Paint::Flat(ink) => surface.fill(&self.quad, ink),
            Paint::Smooth(indices) => surface.shade(&self.quad, indices),
        }
    }

    #[inline(never)]
    fn texture(&self, paints: &Paints, surface: &mut impl Surface) {
        if let Some(brush) = &paints.brush(self) {
            surface.texture(&self.quad, brush);
        }
    }
}

impl<'a> Batch<'a> {
    /// The palette that has its inks.
    pub fn palette(&self) -> &'a Palette<'a> {
        self.paints.palette
    }

    /// Its faces, buckets and paints, for a machine's own [`fill`](Self::fill). That must empty
    /// the buckets too.
    pub fn into_parts(self) -> (&'a [Face], &'a mut [u16], Paints<'a>) {
        (self.faces, self.buckets, self.paints)
    }

    /// Fills each face, from far to near.
    #[inline(always)]
    pub fn fill(mut self, surface: &mut impl Surface) {
        let (mut bucket, mut link) = (0, 0);
        while let Some(face) = self.next(&mut bucket, &mut link) {
            self.faces[face].fill(&self.paints, surface);
        }
    }

    /// The next face's index, for a `bucket` and `link` that start as 0. It empties the buckets.
    #[inline(always)]
    pub(super) fn next(&mut self, bucket: &mut usize, link: &mut u16) -> Option<usize> {
        while (*link as usize).wrapping_sub(1) >= self.faces.len() {
            if *bucket >= self.buckets.len() {
                return None;
            }
            (*link, self.buckets[*bucket]) = (self.buckets[*bucket], 0);
            *bucket += 1;
        }
        let index = *link as usize - 1;
        *link = self.faces[index].next;
        Some(index)
    }
}

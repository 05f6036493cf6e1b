//! The vertices and triangles of one frame.

use super::batch::{Batch, Order};
use super::culling::Found;
use crate::vertex::{Clip, Projected};

/// The most bits in each of the sort's two digits.
const DIGIT_BITS: u32 = 8;

/// For each value of a digit, the first face that has it, from 1.
pub(super) type Buckets = [u16; 1 << DIGIT_BITS];

/// How a vertex is coloured.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(2))]
pub(super) struct Paint {
    pub brightness: u8,
    pub ramp: u8,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Face {
    /// Grows with distance, but for its lowest bit, which is set if the face is flat.
    pub key: u32,
    pub corners: [u16; 3],
    /// The next in its bucket, from 1.
    pub next: u16,
}

impl Face {
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.key & 1 != 0
    }
}

/// The memory in which a [`Renderer`](super::Renderer) gathers a frame: 10 bytes for each vertex
/// of the meshes in view, 12 for each triangle that faces the viewer, and 1 KB. It starts as zeros.
#[derive(Debug)]
pub struct Workspace<const VERTICES: usize, const TRIANGLES: usize> {
    points: [Projected; VERTICES],
    paints: [Paint; VERTICES],
    faces: [Face; TRIANGLES],
    buckets: [Buckets; 2],
}

impl<const VERTICES: usize, const TRIANGLES: usize> Workspace<VERTICES, TRIANGLES> {
    /// An empty one.
    #[expect(clippy::new_without_default, reason = "it belongs in a static, not on a stack")]
    pub const fn new() -> Self {
        const { assert!(VERTICES < 65536 && TRIANGLES < 65536, "the most of either is 65535") };
        Self {
            points: [Projected { x: 0, y: 0, depth: 0, clip: Clip::NONE }; VERTICES],
            paints: [Paint { brightness: 0, ramp: 0 }; VERTICES],
            faces: [Face { key: 0, corners: [0; 3], next: 0 }; TRIANGLES],
            buckets: [[0; 1 << DIGIT_BITS]; 2],
        }
    }

    pub(super) fn split(&mut self) -> (Vertices<'_>, Faces<'_>) {
        let Self { points, paints, faces, buckets } = self;
        let faces = Faces {
            faces,
            buckets,
            count: 0,
            nearest: u32::MAX,
            farthest: 0,
            is_flat: true,
            dropped: 0,
        };
        (Vertices { points, paints, count: 0 }, faces)
    }
}

#[derive(Debug)]
pub(super) struct Vertices<'m> {
    pub points: &'m mut [Projected],
    pub paints: &'m mut [Paint],
    pub count: usize,
}

impl Vertices<'_> {
    /// Its index, if there is room.
    pub fn push(&mut self, point: Projected, paint: Paint) -> Option<u16> {
        let index = self.count;
        *self.points.get_mut(index)? = point;
        *self.paints.get_mut(index)? = paint;
        self.count += 1;
        Some(index as u16)
    }
}

#[derive(Debug)]
pub(super) struct Faces<'m> {
    faces: &'m mut [Face],
    /// All are empty between sorts.
    buckets: &'m mut [Buckets; 2],
    count: usize,
    nearest: u32,
    farthest: u32,
    is_flat: bool,
    /// Triangles for which there was no room, ever.
    pub dropped: u32,
}

impl Faces<'_> {
    /// Where the next faces go. [`Faces::keep`] then adds them.
    pub fn room(&mut self) -> &mut [Face] {
        &mut self.faces[self.count..]
    }

    /// Adds what was written to the room. `distance` takes each face's key to its distance.
    #[inline(always)]
    pub fn keep(&mut self, culled: Found, distance: impl Fn(u32) -> u32, is_flat: bool) {
        let (mut nearest, mut farthest) = (self.nearest, self.farthest);
        for face in &mut self.room()[..culled.written] {
            face.key = distance(face.key) << 1 | u32::from(is_flat);
            (nearest, farthest) = (nearest.min(face.key), farthest.max(face.key));
        }
        (self.nearest, self.farthest) = (nearest, farthest);
        self.is_flat &= is_flat;
        self.count += culled.written;
        self.dropped = self.dropped.saturating_add(culled.dropped);
    }

    pub fn push(&mut self, corners: [u16; 3], distance: u32, is_flat: bool) {
        let has_room = self.room().first_mut().map(|face| face.corners = corners).is_some();
        let culled =
            Found { written: has_room.into(), dropped: (!has_room).into(), has_cuts: false };
        self.keep(culled, |_| distance, is_flat);
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Empties the queue into a batch, unless it is empty. That tells 65536 depths apart, or 1024
    /// if not `finely`.
    #[inline(always)]
    pub fn take<'a>(
        &'a mut self,
        finely: bool,
        vertices: &'a Vertices,
        [first_index, levels]: [u8; 2],
    ) -> Option<Batch<'a>> {
        let digit_bits = if finely { DIGIT_BITS } else { 5 };
        let nearest = core::mem::replace(&mut self.nearest, u32::MAX);
        let span = core::mem::take(&mut self.farthest).saturating_sub(nearest);
        let low_shift = (32 - span.leading_zeros()).saturating_sub(2 * digit_bits);
        let batch = Batch {
            faces: &mut self.faces[..core::mem::take(&mut self.count)],
            buckets: self.buckets,
            points: &vertices.points[..vertices.count],
            paints: &vertices.paints[..vertices.count],
            order: Order { nearest, low_shift, digit_bits },
            first_index,
            levels,
            is_flat: core::mem::replace(&mut self.is_flat, true),
        };
        (!batch.faces.is_empty()).then_some(batch)
    }
}

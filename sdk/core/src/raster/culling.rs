//! From a mesh's strips to the faces that are to be drawn.

use core::marker::PhantomData;

use super::queue::Face;
use crate::mesh::Strips;
use crate::vertex::{Clip, Projected, ScreenVertex, faces_viewer};

/// The work of [`Surface::cull`](super::Surface::cull): to write a face for each triangle that
/// faces the viewer, has no corner flagged `NEAR` or `GUARD`, and is not wholly off one side.
#[derive(Debug)]
pub struct Culling<'a> {
    pub(super) points: &'a [Projected],
    pub(super) strips: Strips<'a>,
    pub(super) first_vertex: u16,
    pub(super) room: &'a mut [Face],
}

/// Proof that a [`Culling`] was done. The lifetime ties it to that one, since asm trusts its faces.
#[derive(Debug)]
pub struct Culled<'a>(pub(super) Found, PhantomData<fn(&'a ()) -> &'a ()>);

#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub written: usize,
    pub dropped: u32,
    /// Some triangle may need cutting.
    pub has_cuts: bool,
}

/// A [`Culling`] as machine words, for asm.
///
/// A face is 12 bytes: the sum of its corners' depths in 32 bits, each corner's index plus
/// `first_vertex` in 16, anticlockwise, and 16 to spare. A strip that has no room among the indices
/// ends the work, and an index that is not below `point_count` ends its strip.
#[derive(Debug)]
#[repr(C)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct CullingWords {
    pub points: *const Projected,
    pub point_count: usize,
    pub first_vertex: usize,
    /// The asm moves this past each face that it writes.
    pub out: *mut u8,
    pub out_end: *mut u8,
    /// The asm counts the faces for which there was no room.
    pub dropped: usize,
    /// The asm adds the flags of every corner that it meets.
    pub flags: usize,
    pub indices: *const u16,
    pub indices_end: *const u16,
    pub lengths: *const u16,
    pub lengths_end: *const u16,
}

const CUT: Clip = Clip(Clip::NEAR.0 | Clip::GUARD.0);

impl<'a> Culling<'a> {
    /// The vertices of the mesh.
    pub fn vertices(&self) -> usize {
        self.points.len()
    }

    /// Does it in plain Rust, which is the specification.
    #[inline(never)]
    pub fn run(self) -> Culled<'a> {
        let mut culled = Found { written: 0, dropped: 0, has_cuts: false };
        self.strips.for_each_triangle(self.points, |corners, [a, b, c]| {
            let flags = a.clip | b.clip | c.clip;
            if flags != Clip::NONE {
                culled.has_cuts |= flags.any(CUT);
                if flags.any(CUT) || a.clip & b.clip & c.clip != Clip::NONE {
                    return;
                }
            }
            if faces_viewer(a.subpixels(), b.subpixels(), c.subpixels()) {
                let Some(face) = self.room.get_mut(culled.written) else {
                    culled.dropped += 1;
                    return;
                };
                face.key = u32::from(a.depth) + u32::from(b.depth) + u32::from(c.depth);
                face.corners = corners.map(|corner| self.first_vertex + corner);
                culled.written += 1;
            }
        });
        Culled(culled, PhantomData)
    }

    /// Has a machine's `routine` do it.
    ///
    /// # Safety
    /// `routine` writes the same faces as [`Culling::run`], and nothing else.
    #[inline(always)]
    pub unsafe fn run_with(self, routine: impl FnOnce(&mut CullingWords)) -> Culled<'a> {
        let (indices, lengths) =
            (self.strips.indices.as_ptr_range(), self.strips.lengths.as_ptr_range());
        let room = self.room.as_mut_ptr_range();
        let mut words = CullingWords {
            points: self.points.as_ptr(),
            point_count: self.points.len(),
            first_vertex: self.first_vertex.into(),
            out: room.start.cast(),
            out_end: room.end.cast(),
            dropped: 0,
            flags: 0,
            indices: indices.start,
            indices_end: indices.end,
            lengths: lengths.start,
            lengths_end: lengths.end,
        };
        routine(&mut words);
        let found = Found {
            // SAFETY: the routine has moved it by whole faces within the room.
            written: unsafe { words.out.cast::<Face>().offset_from_unsigned(room.start) },
            dropped: words.dropped as u32,
            has_cuts: Clip(words.flags as u16).any(CUT),
        };
        Culled(found, PhantomData)
    }
}

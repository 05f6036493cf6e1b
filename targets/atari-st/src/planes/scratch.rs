//! What is drawn pixel by pixel: textured and smooth faces, and scaled sprites.
//!
//! Those go to a chunky picture that starts out transparent. The box round them is merged into the
//! planes when something else has to be drawn over it, so a textured scene takes one conversion, and
//! a flat one with a few textures converts only those.

use core::mem::{MaybeUninit, take};

use tinpan::chunky::{Area, Chunky};
use tinpan::raster::{Face, Pipeline, Quad};

use super::Planes;
use crate::c2p::{FullResolution, Job, Method, PairTable, TRANSPARENT, TwoTables};
use crate::graphics::M68kPasses;
use crate::graphics::chunky::Picture;

unsafe extern "C" {
    fn tinpan_st_merge_pairs(job: &Job);
    fn tinpan_st_merge_fine(job: &Job);
}

/// What starting a merge costs, as a number of pixels.
const OVERHEAD: u32 = 64;

#[derive(Debug)]
pub(super) struct Scratch<const ZOOM: u16> {
    /// Whole columns, outside which the picture is transparent.
    pending: Option<Area>,
    /// The picture and the c2p's table, from their first use on.
    memory: Option<(Picture, *mut u32)>,
    /// The pixels in the boxes round all that it took: in this frame, and in the last.
    taken: [u32; 2],
}

/// An area that holds all of the quad's pixels.
#[inline(never)]
pub(super) fn bound(quad: &Quad) -> Area {
    M68kPasses::bound(&[Face { quad: *quad, ..Face::ZERO }])
}

fn pixels(area: Area) -> u32 {
    u32::from(area.right - area.left) * u32::from(area.bottom - area.top)
}

impl<const ZOOM: u16> Scratch<ZOOM> {
    const AREA: Area = Planes::<ZOOM>::AREA;

    /// There must be only one, since they would share their memory.
    pub fn new() -> Self {
        Self { pending: None, memory: None, taken: [0; 2] }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.pending.is_none()
    }

    pub fn end_frame(&mut self) {
        self.taken[1] = take(&mut self.taken[0]);
    }

    /// The picture, for drawing within `area`.
    #[inline(never)]
    pub fn take(&mut self, page: *mut u16, area: Area) -> &mut Picture {
        let area = Planes::<ZOOM>::whole_columns(area);
        if !area.is_empty() {
            self.taken[0] = self.taken[0].saturating_add(pixels(area) + OVERHEAD);
            if !self.join(area) {
                self.merge(page);
                self.pending = Some(area);
            }
        }
        &mut self.memory.get_or_insert_with(Self::memory).0
    }

    /// The picture, if a flat quad has to be drawn there and not on the `page`.
    #[inline(always)]
    pub fn take_flat(&mut self, page: *mut u16, quad: &Quad) -> Option<&mut Picture> {
        let (pending, area) = (self.pending?, Planes::<ZOOM>::whole_columns(bound(quad)));
        if pending.intersection(area).is_empty() {
            return None;
        }
        if !self.join(area) {
            self.merge(page);
            return None;
        }
        self.memory.as_mut().map(|(picture, _)| picture)
    }

    /// Adds `area` to what is pending, unless a frame like this or the last would leave most of
    /// their common box empty.
    fn join(&mut self, area: Area) -> bool {
        let Some(pending) = &mut self.pending else { return false };
        let (joined, expected) = (pending.union(area), self.taken[0].max(self.taken[1]));
        let is_dense = pixels(joined) / 2 <= expected;
        if is_dense {
            *pending = joined;
        }
        is_dense
    }

    /// Moves what is pending to the `page`, which is one of the planes' own.
    #[inline(always)]
    pub fn merge(&mut self, page: *mut u16) {
        if !self.is_empty() {
            self.merge_pending(page);
        }
    }

    #[inline(never)]
    fn merge_pending(&mut self, page: *mut u16) {
        let (Some(area), Some((picture, table))) = (self.pending.take(), &self.memory) else {
            return;
        };
        let offset = area.top * Self::AREA.right + area.left;
        let job = Job {
            source: picture.as_ptr().wrapping_add(offset.into()),
            source_stride: Self::AREA.right,
            table: *table,
            ..Planes::<ZOOM>::job(page, area)
        };
        // SAFETY: the area is whole columns of both the picture and the page.
        unsafe { if ZOOM == 2 { tinpan_st_merge_pairs(&job) } else { tinpan_st_merge_fine(&job) } }
    }

    #[cold]
    fn memory() -> (Picture, *mut u32) {
        let Area { right: width, bottom: height, .. } = Self::AREA;
        // SAFETY: the only `Scratch` runs this once. The picture's transparent pixels are past its
        // format's range, but it is private, and only the merge looks them up.
        unsafe {
            let table: &mut MaybeUninit<PairTable> = crate::__memory!(PairTable);
            let (pixels, table) = if ZOOM == 2 {
                (crate::__memory!([u16; 8000]).as_mut_ptr().cast(), TwoTables::prepare(table))
            } else {
                let pixels = crate::__memory!([u16; 32_000]).as_mut_ptr().cast::<u16>();
                (pixels, FullResolution::prepare(table))
            };
            pixels.write_bytes(TRANSPARENT, usize::from(width / 2 * height));
            (Chunky::from_raw(pixels, width, height, width), table)
        }
    }
}

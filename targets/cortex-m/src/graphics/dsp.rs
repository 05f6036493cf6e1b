//! Calls `dsp.s`.

use core::mem::offset_of;

use tinpan::fixed::Fixed;
use tinpan::vertex::*;

use super::CortexPasses;

/// The asm's arguments, in the order of one `ldm`.
#[repr(C)]
struct Job<'a> {
    positions: *const Position,
    out: *mut Projected,
    count: usize,
    projection: &'a FixedProjection,
    reciprocals: *const i16,
}

core::arch::global_asm!(
    include_str!("dsp.s"),
    ROWS = const FixedProjection::ROWS,
    NEAR_W = const FixedProjection::NEAR,
    SIZE = const FixedProjection::SIZE,
    INDEX_BITS = const FixedProjection::INDEX_BITS,
    DEPTH_SHIFT = const FixedProjection::DEPTH_SHIFT,
    CLIP = const offset_of!(Projected, clip),
    GUARD_EDGE = const GUARD_BAND * SUBPIXELS,
    LEFT = const Clip::LEFT.0,
    RIGHT = const Clip::RIGHT.0,
    TOP = const Clip::TOP.0,
    BOTTOM = const Clip::BOTTOM.0,
    NEAR = const Clip::NEAR.0,
    GUARD = const Clip::GUARD.0,
);

unsafe extern "C" {
    fn tinpan_project_dsp(job: *mut ());
}

impl CortexPasses {
    /// [`Passes::project`], with `call` standing between it and the asm. For checks.
    ///
    /// # Safety
    /// `call` calls the routine with the argument.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn project_through(
        projection: &FixedProjection,
        positions: &[Position],
        out: &mut [Projected],
        call: impl FnOnce(crate::mixer::Entry, *mut ()),
    ) {
        let mut job = Job {
            count: positions.len().min(out.len()),
            positions: positions.as_ptr(),
            out: out.as_mut_ptr(),
            projection,
            reciprocals: FixedProjection::reciprocals().as_ptr(),
        };
        if job.count > 0 {
            call(tinpan_project_dsp, (&raw mut job).cast());
        }
    }
}

impl Passes<Fixed> for CortexPasses {
    fn project(projection: &FixedProjection, positions: &[Position], out: &mut [Projected]) {
        // SAFETY: the argument is passed on, and both slices hold its count.
        unsafe { Self::project_through(projection, positions, out, |routine, job| routine(job)) }
    }
}

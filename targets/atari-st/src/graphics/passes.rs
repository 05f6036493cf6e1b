//! The asm vertex passes.

use tinpan::vertex::*;

/// The asm's arguments, in the order of one `movem`.
#[repr(C)]
struct Job<'a> {
    count: usize,
    positions: *const Position,
    out: *mut Projected,
    reciprocals: *const i16,
    projection: &'a ShortProjection,
}

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("brightness.s"),
    include_str!("project.s"),
    rows = const ShortProjection::ROWS,
    size = const ShortProjection::SIZE,
    shift = const ShortProjection::PRODUCT_SHIFT,
    guard_edge = const (GUARD_BAND as i32 * SUBPIXELS as i32) << ShortProjection::PRODUCT_SHIFT,
    left = const Clip::LEFT.0,
    right = const Clip::RIGHT.0,
    top = const Clip::TOP.0,
    bottom = const Clip::BOTTOM.0,
    near = const Clip::NEAR.0,
    guard = const Clip::GUARD.0,
);

unsafe extern "C" {
    fn tinpan_st_project(job: *const ());
    fn tinpan_st_brightness(
        normals: *const Normal,
        out: *mut u8,
        count: usize,
        terms: &BrightnessTerms,
    );
}

/// The 68000's asm: the passes `project` and `brightness`, and the renderer's steps.
#[derive(Clone, Copy, Debug)]
pub struct M68kPasses;

impl M68kPasses {
    /// [`Passes::project`], with `call` standing between it and the asm. For checks.
    ///
    /// # Safety
    /// `call` calls the routine with the argument.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn project_through(
        projection: &ShortProjection,
        positions: &[Position],
        out: &mut [Projected],
        call: impl FnOnce(unsafe extern "C" fn(*const ()), *const ()),
    ) {
        let job = Job {
            count: positions.len().min(out.len()),
            positions: positions.as_ptr(),
            out: out.as_mut_ptr(),
            reciprocals: projection.reciprocals().as_ptr(),
            projection,
        };
        if job.count > 0 {
            call(tinpan_st_project, (&raw const job).cast());
        }
    }
}

impl Passes<Short> for M68kPasses {
    fn project(projection: &ShortProjection, positions: &[Position], out: &mut [Projected]) {
        // SAFETY: the argument is passed on. No depth is past the end of the reciprocals.
        unsafe { Self::project_through(projection, positions, out, |routine, job| routine(job)) }
    }

    fn brightness(lights: &IntegerLights, normals: &[Normal], out: &mut [u8]) {
        const MOST: usize = 1 << 16;
        for (normals, out) in normals.chunks(MOST).zip(out.chunks_mut(MOST)) {
            let (count, terms) = (normals.len().min(out.len()), lights.brightness_terms());
            // SAFETY: both slices hold `count` items, and no chunk is empty.
            unsafe { tinpan_st_brightness(normals.as_ptr(), out.as_mut_ptr(), count, terms) }
        }
    }
}

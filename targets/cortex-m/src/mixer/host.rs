//! The portable kernel in the asm's place, so that a program's audio can be tested on a host.

use tinpan::mixer::{Interpolation, Kernel, Lane, Portable, Wide};

use super::{Entry, Speakers};

pub(super) const OWN_STAGES: usize = 0;

pub(super) type Staging = Lane;

/// Fills `out`, and leaves the lanes where they are.
///
/// # Safety
/// `scratch` has room for every lane, and `out` takes no lane past its guard.
pub(super) unsafe fn mix<S: Speakers, I: Interpolation>(
    scratch: *mut Staging,
    lanes: &[Lane],
    out: &mut [S],
    _: impl FnMut(Entry, *mut ()),
) {
    // SAFETY: the caller's promises.
    unsafe {
        scratch.copy_from_nonoverlapping(lanes.as_ptr(), lanes.len());
        let copies = core::slice::from_raw_parts_mut(scratch, lanes.len());
        Portable::<Wide, S, I>::new().mix(copies, out, 0..out.len());
    }
}

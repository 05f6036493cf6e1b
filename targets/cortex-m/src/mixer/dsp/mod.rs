//! The kernels for ARMv7E-M.
//!
//! A pair of voices for SMLAD fills the registers, so its sums have to live in memory. That pays
//! in stereo and with interpolation. Mono without it has registers for eight sums, and keeps them.

mod blocks;
mod pairs;

use tinpan::mixer::{Interpolation, Lane};

use super::{Entry, Speakers};

/// One to store the sums, and one that widens or clears them.
pub(super) const OWN_STAGES: usize = 2;

/// Four arguments and the routine that takes them, in the order of one `ldm`.
#[repr(C)]
pub(super) struct Staging {
    arguments: [usize; 4],
    routine: usize,
}

impl Staging {
    /// The position is 64 bits that one UMLAL moves, with room for `low_half` under its fraction.
    #[inline(always)]
    fn voice(lane: &Lane, low_half: u16, last: u32, routine: usize) -> Self {
        let arguments = [
            usize::from(lane.fraction) << 16 | usize::from(low_half),
            lane.cursor.expose_provenance() >> lane.depth() as u8,
            lane.step as usize,
            last as usize,
        ];
        Self { arguments, routine }
    }
}

/// Fills `out`, and leaves the lanes where they are.
///
/// # Safety
/// `chain` has room for every lane and `OWN_STAGES`, and `out` takes no lane past its guard.
#[inline(always)]
pub(super) unsafe fn mix<S: Speakers, I: Interpolation>(
    chain: *mut Staging,
    lanes: &[Lane],
    out: &mut [S],
    call: impl FnMut(Entry, *mut ()),
) {
    // SAFETY: the caller's promises.
    unsafe {
        if S::CHANNELS == 1 && !I::LINEAR {
            blocks::mix(chain, lanes, out, call);
        } else {
            pairs::mix::<S, I>(chain, lanes, out, call);
        }
    }
}

//! The fast kernel: a routine for each step pattern, which cuts its samples out of whole words.

mod assembler;
mod routines;

use core::mem::MaybeUninit;
use core::ops::Range;

use tinpan::mixer::{Kernel, Lane, Nearest};
use tinpan_gba_reference::Patterned;

use super::{AsmKernel, Planes, Routine, Speakers, call};
use routines::{ROUTINES, Routines};

/// The threaded code of one speaker.
#[repr(C)]
struct Table<const VOICES: usize> {
    voices: [[u32; 5]; VOICES],
    /// Saturation, the store, and the entry for the centre's sums.
    others: [[u32; 5]; 3],
}

/// The kernel of `mixer: Fast`. It takes fewer cycles than [`Arm7`](super::Arm7) and more IWRAM,
/// and adds the noise of [`Patterned`]. A voice that is neither centred nor on one side only is
/// mixed once for each speaker, and so costs twice as much.
///
/// It has up to 63 voices, and may mix wherever that kernel may.
///
/// ```no_run
/// # use tinpan_gba::prelude::*;
/// # fn game(gba: Gba) {
/// let mut audio = audio!(gba.sound, voices: 8, rate: Hz18157, mixer: Fast);
/// # }
/// ```
///
/// It does not interpolate:
///
/// ```compile_fail
/// # use tinpan_gba::prelude::*;
/// # fn game(gba: Gba) {
/// let mut audio = audio!(gba.sound, voices: 8, rate: Hz18157, interpolation: Linear, mixer: Fast);
/// # }
/// ```
#[repr(C)]
pub struct Arm7Fast<S: Speakers, const VOICES: usize> {
    table_bytes: usize,
    routines: &'static Routines,
    right_offset: usize,
    tables: MaybeUninit<S::Each<Table<VOICES>>>,
}

impl<S: Speakers, const VOICES: usize> Arm7Fast<S, VOICES> {
    /// It keeps nothing between calls.
    pub const fn new() -> Self {
        Self {
            table_bytes: size_of::<Table<VOICES>>(),
            routines: &ROUTINES,
            right_offset: 0,
            tables: MaybeUninit::uninit(),
        }
    }
}

// SAFETY: its fields are those that `driver.s` loads, and then room for its tables.
unsafe impl<S: Speakers, const VOICES: usize> AsmKernel<S> for Arm7Fast<S, VOICES> {
    const ROUTINE: Routine = S::FAST_ROUTINE;

    #[inline(always)]
    fn set_right_offset(&mut self, bytes: usize) {
        self.right_offset = bytes;
    }
}

impl<S: Speakers, const VOICES: usize> Default for Arm7Fast<S, VOICES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Speakers, const VOICES: usize> Kernel for Arm7Fast<S, VOICES> {
    type Arithmetic = Patterned;
    type Frame = S;
    type Interpolation = Nearest;
    type Output = Planes<S>;

    /// The asm adds up the gains in 16 bits.
    const VOICES: usize = if VOICES < 63 { VOICES } else { 63 };

    #[inline(always)]
    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Planes<S>,
        frames: Range<usize>,
    ) -> bool {
        // SAFETY: the caller's promises.
        unsafe { self.mix_through(lanes, out, frames, call) }
    }
}

//! The boundary between the mixer and a machine's inner loop.

use core::ops::Range;

use super::{Arithmetic, Frame, Interpolation, Lane, Output, Portable};
use crate::{Song, Sound};

/// The most voices a mixer can have, so that the sum of their levels fits 32 bits.
pub const MAX_VOICES: usize = 64;

/// Adds up lanes. The result equals that of [`Reference`] bit for bit, unless the kernel
/// [offloads](Kernel::OFFLOADS) or names a portable version of its own.
pub trait Kernel {
    /// How it rounds.
    type Arithmetic: Arithmetic;
    /// What it computes for each instant.
    type Frame: Frame;
    /// How it reads between sample frames.
    type Interpolation: Interpolation;
    /// What it writes to; a slice of frames unless the hardware wants another layout.
    type Output: Output<Frame = Self::Frame> + ?Sized;

    /// The most voices it has room for.
    const VOICES: usize = MAX_VOICES;

    /// Whether it gives lanes to sound hardware, and marks them [`Lane::OFFLOADED`]. It advances those
    /// too, and takes the mark off one that ends.
    const OFFLOADS: bool = false;

    /// Tells a kernel that offloads that the first or the second song has started, or with `None`
    /// that it has stopped.
    #[inline(always)]
    fn load_song(&mut self, _is_second: bool, _song: Option<&Song>) {}

    /// Tells it that an effect is about to start.
    #[inline(always)]
    fn load_sound(&mut self, _sound: &Sound) {}

    /// Writes `frames` of `out`, then does [`Lane::advance`] on every moving lane. True if any
    /// of those calls was.
    ///
    /// # Safety
    /// - `lanes` is not empty, and holds at most `VOICES`.
    /// - `frames` moves no lane by more than [`REACH`](super::REACH), nor further than that past
    ///   its end. Steps and gains are within their limits.
    /// - `frames` is not empty and lies in `out`. If every buffer so far was a multiple of the
    ///   arithmetic's grid long, both of its ends are on that grid.
    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Self::Output,
        frames: Range<usize>,
    ) -> bool;
}

/// The portable kernel that specifies `K`.
pub type Reference<K> =
    Portable<<K as Kernel>::Arithmetic, <K as Kernel>::Frame, <K as Kernel>::Interpolation>;

//! The boundary between the mixer and a machine's inner loop.

use core::ops::Range;

use super::{Arithmetic, Frame, Interpolation, Lane, Output, Portable};
use crate::recorded::yamaha::Stream;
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

    /// Tells it that an effect is about to start. False if it cannot play that one. Only a kernel
    /// that offloads can play [ADPCM](Sound::adpcm).
    #[inline(always)]
    fn load_sound(&mut self, sound: &Sound) -> bool {
        !sound.is_adpcm()
    }

    /// Offers it recorded music to play from this `frame` of the output on, before each call that
    /// mixes. If it takes the stream, it offloads the `lanes`, which loop over silence, and may round
    /// their steps. They lose that mark at a jump. If it does not take it,
    /// the music is decoded for it until the next seek.
    #[inline(always)]
    fn stream(&mut self, _stream: &Stream, _lanes: &mut [Lane], _frame: usize) -> bool {
        false
    }

    /// As [`Kernel::mix`] for any number of frames, if sound hardware plays all the lanes and none
    /// would pass its end by more than [`REACH`](super::REACH). Otherwise it advances no lane, and
    /// gives `None`.
    ///
    /// # Safety
    /// As for that, but for how far `frames` moves the lanes.
    #[inline(always)]
    unsafe fn offload(
        &mut self,
        _lanes: &mut [Lane],
        _out: &mut Self::Output,
        _frames: Range<usize>,
    ) -> Option<bool> {
        None
    }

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

//! The STE's fast kernel: generated code for each pair of pitches, and the LMC1992 for volume.

mod passes;
mod ring_buffer;
mod routines;
mod tables;

use core::mem::MaybeUninit;
use core::ops::Range;

pub use ring_buffer::RingBuffer;
use ring_buffer::Stretch;
pub(crate) use ring_buffer::{OPEN, SEGMENTS, Segment};
pub use routines::code_words;
pub use tables::PairMemory;
use tables::PairTables;
use tinpan::mixer::{Kernel, Lane, Nearest};
use tinpan_atari_st_reference::Paired;

use crate::system;

unsafe extern "C" {
    fn tinpan_st_end_pass();
    fn tinpan_st_mix_amiga(
        lanes: *mut Lane,
        out: *mut i8,
        tables: *mut PairTables,
        segment: *mut Segment,
        blocks: u32,
        wrapped: u32,
    ) -> u32;
}

/// The bits of an outcome that name the sides still to be mixed.
const BOTH_SIDES: u32 = 3;

/// The kernel for blocks of `BLOCK` frames. It has to be called in supervisor mode.
pub struct Pairs<const BLOCK: usize> {
    tables: &'static mut PairTables,
}

impl<const BLOCK: usize> Pairs<BLOCK> {
    /// Writes the code and the tables, which takes about two seconds, and takes over trap 0.
    pub fn new<const WORDS: usize>(memory: &'static mut MaybeUninit<PairMemory<WORDS>>) -> Self {
        const TRAP_0: usize = 32;
        system::set_vector(TRAP_0, tinpan_st_end_pass);
        Self { tables: PairTables::new::<BLOCK, WORDS>(memory) }
    }

    pub(crate) fn tables(&mut self) -> &mut PairTables {
        self.tables
    }

    /// Mixes what `tinpan_st_mix_amiga` left, by its `outcome`. True if a lane has ended.
    ///
    /// # Safety
    /// As for [`Kernel::mix`].
    #[inline(never)]
    pub(crate) unsafe fn finish(
        &mut self,
        lanes: &mut [Lane],
        outcome: u32,
        stretch: Stretch,
        blocks: u16,
    ) -> bool {
        let (Stretch { segment, out, wrapped }, sides) = (stretch, (outcome & BOTH_SIDES) as u8);
        let (early, mut ended) = (blocks - wrapped, outcome > BOTH_SIDES);
        let start = out
            .wrapping_add(2 * BLOCK * usize::from(early))
            .wrapping_sub(RingBuffer::<BLOCK>::BYTES.into());
        for (out, blocks) in [(out, early), (start, wrapped)] {
            if sides != 0 && blocks != 0 {
                // SAFETY: the caller's promises hold for the two parts together.
                ended |= unsafe { self.mix_in_passes(lanes, sides, out, &mut *segment, blocks) };
            }
        }
        ended
    }
}

impl<const BLOCK: usize> Kernel for Pairs<BLOCK> {
    type Arithmetic = Paired<BLOCK>;
    type Frame = [i16; 2];
    type Interpolation = Nearest;
    type Output = RingBuffer<BLOCK>;

    #[inline(always)]
    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut RingBuffer<BLOCK>,
        frames: Range<usize>,
    ) -> bool {
        let count = (frames.end - frames.start) as u16;
        let Stretch { segment, out, wrapped } = out.add_stretch(frames.start as u16, count);
        let blocks = count / BLOCK as u16;
        // SAFETY: a ring's stretches are whole blocks, so the frames are too. The caller's other
        // promises are the routines' needs.
        unsafe {
            let outcome = match lanes {
                [_, _, _, _] => tinpan_st_mix_amiga(
                    lanes.as_mut_ptr(),
                    out,
                    self.tables,
                    segment,
                    blocks.into(),
                    wrapped.into(),
                ),
                _ => BOTH_SIDES,
            };
            outcome != 0 && self.finish(lanes, outcome, Stretch { segment, out, wrapped }, blocks)
        }
    }
}

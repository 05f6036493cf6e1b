//! The STE's fast kernel: generated code for each pair of pitches, and the LMC1992 for volume.
//! [`tinpan_atari_st_reference`] explains and specifies it.

mod bus;
mod routines;
mod tables;

use core::mem::MaybeUninit;
use core::ops::Range;

pub use routines::code_words;
pub use tables::PairMemory;
use tables::PairTables;
use tinpan::mixer::{Kernel, Lane, Nearest};
use tinpan_atari_st_reference::{Bus, Paired, RingBuffer};

use super::{M68000, Stereo};
use crate::system;

unsafe extern "C" {
    fn tinpan_st_end_pass();
    fn tinpan_st_mix_pairs(
        blocks: u32,
        end: *mut Lane,
        lanes: *mut Lane,
        out: *mut Stereo,
        tables: *mut PairTables,
    ) -> u32;
}

// The bits of that routine's outcome.
const HAS_ENDED: u32 = 1;
const HAS_BUS: u32 = 2;
const IS_UNWRITTEN: u32 = 4;

/// The vector by which the routines leave user mode.
pub(crate) const TRAP_0: usize = 32;

const VOICES: usize = M68000::<Stereo>::VOICES;

/// The kernel for blocks of `BLOCK` frames. It has to be called in supervisor mode.
pub struct Pairs<const BLOCK: usize> {
    tables: &'static mut PairTables,
    bus: &'static mut Bus,
    routines: bus::Asm,
}

impl<const BLOCK: usize> Pairs<BLOCK> {
    /// Writes the code and the tables, which takes about two seconds, and takes over trap 0.
    pub fn new<const WORDS: usize>(memory: &'static mut MaybeUninit<PairMemory<WORDS>>) -> Self {
        Self::take_trap();
        PairMemory::fill(memory)
    }

    /// # Safety
    /// It does not mix before [`Pairs::take_trap`].
    pub(crate) unsafe fn without_trap<const WORDS: usize>(
        memory: &'static mut MaybeUninit<PairMemory<WORDS>>,
    ) -> Self {
        PairMemory::fill(memory)
    }

    pub(crate) fn take_trap() {
        system::set_vector(TRAP_0, tinpan_st_end_pass);
    }

    /// # Safety
    /// The asm has just listed the bus's lanes, for these blocks.
    #[inline(never)]
    unsafe fn mix_bus(&mut self, out: *mut Stereo, blocks: u16, adds: bool) {
        // SAFETY: the caller's promise.
        unsafe {
            self.bus.mix::<BLOCK>(&mut self.routines, self.tables.others(), out, blocks, adds)
        }
    }
}

impl<const BLOCK: usize> Kernel for Pairs<BLOCK> {
    type Arithmetic = Paired<BLOCK>;
    type Frame = Stereo;
    type Interpolation = Nearest;
    type Output = RingBuffer<BLOCK>;

    const VOICES: usize = VOICES;

    #[inline(always)]
    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        ring: &mut RingBuffer<BLOCK>,
        frames: Range<usize>,
    ) -> bool {
        let blocks = (frames.end - frames.start) as u16 / BLOCK as u16;
        let (lanes, out) = (lanes.as_mut_ptr_range(), ring.portion().as_mut_ptr());
        // SAFETY: a ring's portions are whole blocks, so the frames are too. The caller's other
        // promises are the routines' needs.
        let outcome = unsafe {
            let out = out.add(frames.start);
            let outcome =
                tinpan_st_mix_pairs(blocks.into(), lanes.end, lanes.start, out, self.tables);
            if outcome & HAS_BUS != 0 {
                self.mix_bus(out, blocks, outcome & IS_UNWRITTEN == 0);
            }
            outcome
        };
        ring.add_segment(frames.end as u16, self.tables.cuts);
        outcome & HAS_ENDED != 0
    }
}

//! The STE's fast kernel: generated code for each pair of pitches, and the LMC1992 for volume.

mod passes;
mod routines;
mod tables;
mod tape;

use core::mem::MaybeUninit;
use core::ops::Range;

pub use routines::code_words;
pub use tables::PairMemory;
use tables::PairTables;
pub(crate) use tape::{OPEN, Run};
pub use tape::{TAPE_BLOCKS, Tape};
use tinpan::mixer::{Kernel, Lane, Nearest, Paired};

use crate::system;

unsafe extern "C" {
    fn tinpan_st_end_pass();
    fn tinpan_st_mix_amiga(
        lanes: *mut Lane,
        out: *mut i8,
        run: *mut Run,
        tables: *mut PairTables,
        blocks: u32,
    ) -> u32;
}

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
}

impl<const BLOCK: usize> Kernel for Pairs<BLOCK> {
    type Arithmetic = Paired<BLOCK>;
    type Frame = [i16; 2];
    type Interpolation = Nearest;
    type Output = Tape<BLOCK>;

    #[inline(always)]
    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Tape<BLOCK>,
        frames: Range<usize>,
    ) -> bool {
        const BOTH_SIDES: u32 = 3;
        let blocks = (frames.end - frames.start) as u16 / BLOCK as u16;
        let (run, out) = out.start_run(frames.start as u16, blocks);
        // SAFETY: a tape's stretches are whole blocks, so the frames are too. The caller's other
        // promises are the routines' needs.
        unsafe {
            let result = match lanes.len() {
                4 => tinpan_st_mix_amiga(lanes.as_mut_ptr(), out, run, self.tables, blocks.into()),
                _ => BOTH_SIDES,
            };
            match (result & BOTH_SIDES) as u8 {
                0 => result != 0,
                sides => {
                    self.mix_in_passes(lanes, sides, out, &mut *run, blocks) || result > BOTH_SIDES
                }
            }
        }
    }
}

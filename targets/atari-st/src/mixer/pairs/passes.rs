//! The fast kernel's way for any lanes: a pass for a side's pair, and one for each further lane.

use tinpan::mixer::{Lane, UNIT_STEP};
use tinpan::sample::{Depth, SILENCE_8};
use tinpan_atari_st_reference::{Paired, Side};

use super::routines::ADD_READS;
use super::{OPEN, PairTables, Pairs, Segment};

unsafe extern "C" {
    fn tinpan_st_mix_side(
        lanes: *const Lane,
        end: *const Lane,
        tables: *mut PairTables,
        out: *mut i8,
        blocks: u32,
        side: usize,
    ) -> i32;
}

impl<const BLOCK: usize> Pairs<BLOCK> {
    /// Mixes the sides whose bits are set, and advances their lanes. One side alone is that of
    /// four lanes in the Amiga's order.
    ///
    /// # Safety
    /// As for the kernel's `mix`, with `blocks` of output at `out`.
    #[inline(always)]
    pub(super) unsafe fn mix_in_passes(
        &mut self,
        lanes: &mut [Lane],
        sides: u8,
        out: *mut i8,
        segment: &mut Segment,
        blocks: u16,
    ) -> bool {
        for side in (0..2).filter(|side| sides >> side & 1 != 0) {
            let (all, out) = (lanes.as_ptr_range(), out.wrapping_add(side));
            // SAFETY: the caller's promises.
            unsafe {
                let result =
                    tinpan_st_mix_side(all.start, all.end, self.tables, out, blocks.into(), side);
                segment.commands[side] = result as u16 - (OPEN[0] - OPEN[side]);
                if result < 0 {
                    self.add_the_rest(lanes, side, out, blocks);
                }
            }
        }
        let advance =
            |ended, lane: &mut Lane| Paired::<BLOCK>::advance(lane, blocks * BLOCK as u16) | ended;
        match (sides, lanes) {
            (1, [one, _, _, other]) | (2, [_, one, other, _]) => {
                [one, other].into_iter().fold(false, advance)
            }
            (_, lanes) => lanes.iter_mut().fold(false, advance),
        }
    }

    /// Adds lanes of 16-bit frames, whose high bytes it reads, and those too steep for a routine.
    #[cold]
    #[inline(never)]
    unsafe fn add_the_rest(&self, lanes: &[Lane], side: usize, out: *mut i8, blocks: u16) {
        let side = Side::new::<BLOCK>(lanes, side);
        for lane in lanes.iter().filter(|lane| lane.is_moving() && side.table(lane) != 0) {
            let (depth, travel) = (lane.depth(), lane.step * BLOCK as u32);
            if depth == Depth::Eight && travel < ADD_READS as u32 * UNIT_STEP {
                continue;
            }
            let (table, mut out) = (self.tables.volume(side.table(lane)), out);
            let bias = if depth == Depth::Eight { 0 } else { SILENCE_8 };
            for block in 0..blocks {
                let (first, reads) = Paired::<BLOCK>::reads(lane, block.into());
                let mut place = first as u16 * BLOCK as u16;
                for _ in 0..BLOCK {
                    let offset = usize::from(place / BLOCK as u16) << depth as u8;
                    // SAFETY: the caller's promises.
                    unsafe {
                        let entry = *table.add(usize::from(*lane.cursor.add(offset) ^ bias));
                        *out = (*out).wrapping_add((entry ^ SILENCE_8).cast_signed());
                    }
                    (out, place) = (out.wrapping_add(2), place + reads as u16);
                }
            }
        }
    }
}

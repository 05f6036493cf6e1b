//! The fast mixer's kernel, in plain Rust.

use core::ops::Range;

use tinpan::Hertz;
use tinpan::mixer::{
    Arithmetic, Kernel, Lane, MAX_VOICES, Nearest, Tables, UNIT_STEP, UNITY_GAIN, advance_all,
};
use tinpan::sample::{Depth, SILENCE_8};

use crate::bus::PortableRoutines;
use crate::{Bus, Pattern, RUN_BLOCKS, RingBuffer, Side, Stereo, scaled};

/// The most sample frames that a lane of a pair reads in a block: the Amiga's highest note.
pub const PAIR_READS: u32 = 21;

/// The timing of the fast mixer, for blocks of 8, 16 or 32 frames. It rounds as [`Tables`] does on
/// the [`Bus`], and [`PortablePairs`] has the whole of it.
#[derive(Clone, Copy, Debug)]
pub struct Paired<const BLOCK: usize>;

impl<const BLOCK: usize> Paired<BLOCK> {
    /// The STE's rate at which a block lasts 0.64 ms.
    pub const RATE: Hertz = Hertz::from_clock(8_010_613, 5120 / BLOCK as u32);

    /// Steps from here up read too much for a pair.
    pub const PAIR_STEP: u32 = PAIR_READS * UNIT_STEP / BLOCK as u32;

    /// Among more lanes than this, only those of seven bits are paired. So a larger song stays on
    /// the bus, which is quicker for it, and its voices do not change their rate from note to note.
    pub const FEW_LANES: usize = 4;

    /// The side on which `lane`, one of so many, can be in a pair.
    fn side_of(lane: &Lane, lanes: usize) -> Option<usize> {
        let side = usize::from(lane.gains[1] != 0);
        let gain = lane.gains[side];
        let fits =
            gain & Lane::SEVEN_BIT_GAIN != 0 || gain <= UNITY_GAIN / 2 && lanes <= Self::FEW_LANES;
        let has_routine = lane.depth() == Depth::Eight && lane.step < Self::PAIR_STEP;
        (lane.gains[1 - side] == 0 && fits && has_routine).then_some(side)
    }

    /// The first sample frame that `lane` reads in a block, and how far on the next block starts.
    /// A block starts from the true position, so the pitch is exact.
    fn reads(lane: &Lane, block: usize) -> (usize, u32) {
        let travel = lane.step * BLOCK as u32;
        let position = u32::from(lane.fraction) + travel * block as u32;
        ((position / UNIT_STEP) as usize, (position % UNIT_STEP + travel) / UNIT_STEP)
    }
}

impl<const BLOCK: usize> Arithmetic for Paired<BLOCK> {
    const GRID: usize = BLOCK;
    const RUN: usize = RUN_BLOCKS as usize * BLOCK;
    const MARKS_SEVEN_BITS: bool = true;

    fn value(frame: i32) -> i32 {
        Tables::value(frame)
    }

    fn between(from: i32, to: i32, fraction: u16) -> i32 {
        Tables::between(from, to, fraction)
    }

    fn weigh(value: i32, gain: u16, headroom: u32) -> i32 {
        Tables::weigh(value, gain & !Lane::SEVEN_BIT_GAIN, headroom)
    }

    fn level(sum: i32, headroom: u32) -> i32 {
        Tables::level(sum, headroom)
    }
}

/// The kernel that specifies the asm.
pub struct PortablePairs<const BLOCK: usize> {
    cuts: [u16; 2],
    bus: Bus,
}

impl<const BLOCK: usize> PortablePairs<BLOCK> {
    /// As after a long silence.
    pub const fn new() -> Self {
        Self { cuts: [Side::DEEPEST; 2], bus: Bus::new() }
    }

    /// Adds `lane`, through `table`, to one side of `out`.
    ///
    /// # Safety
    /// So many frames keep the lane within its guard.
    unsafe fn add(
        lane: &Lane,
        partner: Option<&Lane>,
        table: u16,
        side: usize,
        out: &mut [Stereo],
    ) {
        for (block, frames) in out.chunks_mut(BLOCK).enumerate() {
            let (first, reads) = Paired::<BLOCK>::reads(lane, block);
            let beside = partner.map_or(0, |partner| Paired::<BLOCK>::reads(partner, block).1);
            let pattern = Pattern::<BLOCK>::new(reads).beside(Pattern::new(beside));
            for (frame, offset) in frames.iter_mut().zip(pattern.offsets()) {
                // SAFETY: a pattern is at most two frames ahead, for which the guard has room.
                let stored = unsafe { *lane.cursor.add(first + usize::from(offset)) };
                let value = (scaled(stored, table) ^ SILENCE_8).cast_signed();
                frame[side] = frame[side].wrapping_add(value);
            }
        }
    }
}

impl<const BLOCK: usize> Default for PortablePairs<BLOCK> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BLOCK: usize> Kernel for PortablePairs<BLOCK> {
    type Arithmetic = Paired<BLOCK>;
    type Frame = Stereo;
    type Interpolation = Nearest;
    type Output = RingBuffer<BLOCK>;

    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        ring: &mut RingBuffer<BLOCK>,
        frames: Range<usize>,
    ) -> bool {
        let (mut pairs, mut others, mut count) = ([[None; 2]; 2], [lanes[0]; MAX_VOICES], 0);
        for lane in lanes.iter().filter(|lane| lane.is_audible()) {
            match Paired::<BLOCK>::side_of(lane, lanes.len()).map(|side| &mut pairs[side]) {
                Some(pair @ [_, None]) => *pair = [Some(lane), pair[0]],
                _ => (others[count], count) = (*lane, count + 1),
            }
        }
        let out = &mut ring.portion()[frames.clone()];
        out.fill([0; 2]);
        for (side, pair) in pairs.into_iter().enumerate() {
            // The bus needs the whole range.
            let limit = if count == 0 { self.cuts[side] + Side::FALL } else { 0 };
            let gains = pair.map(|lane: Option<&Lane>| lane.map_or(0, |lane| lane.gains[side]));
            let Side { cut, tables } = Side::new(gains, limit);
            self.cuts[side] = cut;
            for (at, lane) in pair.into_iter().flatten().enumerate() {
                // SAFETY: the caller's promise.
                unsafe { Self::add(lane, pair[1 - at], tables[at], side, out) };
            }
        }
        if count != 0 {
            let (others, blocks) = (&mut others[..count], (out.len() / BLOCK) as u16);
            // SAFETY: the caller's promises.
            unsafe {
                self.bus.mix::<BLOCK>(
                    &mut PortableRoutines,
                    others,
                    out.as_mut_ptr(),
                    blocks,
                    true,
                );
            }
        }
        ring.add_segment(frames.end as u16, self.cuts);
        advance_all(lanes, frames.len() as u32)
    }
}

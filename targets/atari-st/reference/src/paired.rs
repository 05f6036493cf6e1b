//! The arithmetic of the STE's fast mode: fixed patterns of reads, and a volume chip behind 8 bits.

use tinpan::mixer::{Arithmetic, Frame, Lane, Packed, UNIT_STEP};
use tinpan::sample::Depth;
use tinpan::tracker::{Player, Voices};

use crate::{Pattern, Side, sequencer};

/// 8-bit sums that a volume chip turns down, mixed `BLOCK` frames at a time.
///
/// A lane's position is exact at the start of each block, so the pitch is too. Within the block
/// it reads by a [`Pattern`]. Each [`Side`] is scaled to fill its 8 bits, and the chip takes it
/// back down, so nothing clips. To leave room for that, all is half as loud as in the others.
///
/// `BLOCK` is 8, 16 or 32. Blocks count from the start of a kernel call, so buffers must be whole
/// blocks for their length to make no difference. It does not interpolate.
#[derive(Clone, Copy, Debug)]
pub struct Paired<const BLOCK: usize>;

/// The most sample frames that a lane of a pair reads in a block: the Amiga's highest note.
pub const PAIR_READS: u32 = 21;

/// The table that leaves a value as it is.
pub const WHOLE: u8 = 128;

impl<const BLOCK: usize> Paired<BLOCK> {
    /// Steps from here up read too much for a pair.
    pub const PAIR_STEP: u32 = PAIR_READS * UNIT_STEP / BLOCK as u32;

    /// Does [`Lane::advance`], and keeps the time of a lane that has just ended.
    #[inline]
    pub fn advance(lane: &mut Lane, frames: u16) -> bool {
        if lane.has_just_ended() {
            lane.fraction = lane.fraction.wrapping_add((lane.step as u16).wrapping_mul(frames));
        }
        lane.is_moving() && lane.advance(frames.into())
    }

    /// The first sample frame that `lane` reads in a block, and how far on the next block starts.
    #[inline]
    pub fn reads(lane: &Lane, block: usize) -> (usize, u32) {
        let travel = lane.step * BLOCK as u32;
        let position = u32::from(lane.fraction) + travel * block as u32;
        ((position / UNIT_STEP) as usize, (position % UNIT_STEP + travel) / UNIT_STEP)
    }

    /// Adds up the first frames of one block of one side.
    ///
    /// # Safety
    /// Those frames keep every moving lane within its guard.
    unsafe fn sum(lanes: &[Lane], side: &Side, block: usize, sums: &mut [i8]) {
        for (index, lane) in lanes.iter().enumerate().filter(|(_, lane)| lane.is_moving()) {
            let table = side.table(lane);
            if table == 0 {
                continue;
            }
            let (first, reads) = Self::reads(lane, block);
            let partner = side.partner(index).map_or(0, |at| Self::reads(&lanes[at], block).1);
            let pattern = Pattern::<BLOCK>::new(reads).beside(Pattern::new(partner));
            for (sum, offset) in sums.iter_mut().zip(pattern.offsets()) {
                // SAFETY: a pattern is at most two frames ahead, for which the guard has room.
                let frame = unsafe { lane.frame(lane.depth(), first + usize::from(offset)) };
                *sum = sum.wrapping_add(Self::weigh(Self::value(frame), table.into(), 0) as i8);
            }
        }
    }

    pub(crate) fn can_pair(lane: &Lane) -> bool {
        lane.depth() == Depth::Eight && lane.step < Self::PAIR_STEP
    }
}

impl<const BLOCK: usize> Arithmetic for Paired<BLOCK> {
    const GRID: usize = BLOCK;
    /// A tick at the usual tempo.
    const RUN: usize = 32 * BLOCK;
    const WEIGHS_LANES_TOGETHER: bool = true;

    #[inline(always)]
    fn tick_song<'a, const CHANNELS: usize>(
        player: &mut Player<'a, CHANNELS>,
        voices: &mut impl Voices<'a>,
    ) -> Option<u16> {
        sequencer::tick(player, voices)
    }

    fn cue_song<'a, const CHANNELS: usize>(
        player: &mut Player<'a, CHANNELS>,
        voices: &mut impl Voices<'a>,
    ) {
        sequencer::cue(player, voices);
    }

    unsafe fn mix_together<F: Frame>(lanes: &mut [Lane], out: &mut [F]) -> bool {
        let sides = [0, 1].map(|side| Side::new::<BLOCK>(lanes, side));
        for (block, frames) in out.chunks_mut(BLOCK).enumerate() {
            let mut sums = [[0; BLOCK]; 2];
            for (side, sums) in sides.iter().zip(&mut sums) {
                // SAFETY: the caller's promise.
                unsafe { Self::sum(lanes, side, block, &mut sums[..frames.len()]) };
            }
            for (at, frame) in frames.iter_mut().enumerate() {
                let level =
                    |side: usize| Self::level(sums[side][at].into(), sides[side].cut.into());
                *frame = F::from_levels([level(0), level(1)]);
            }
        }
        lanes.iter_mut().fold(false, |ended, lane| Self::advance(lane, out.len() as u16) | ended)
    }

    #[inline(always)]
    fn value(frame: i32) -> i32 {
        Packed::value(frame)
    }

    #[inline(always)]
    fn between(from: i32, _: i32, _: u16) -> i32 {
        from
    }

    /// `table` is from [`Side::table`].
    #[inline(always)]
    fn weigh(value: i32, table: u16, _: u32) -> i32 {
        ((value as i16 * table as i16 + 64) >> 7).into()
    }

    /// `cut` is the [`Side`]'s.
    #[inline(always)]
    fn level(sum: i32, cut: u32) -> i32 {
        (i32::from(sum as i16) * i32::from(Side::FULL[cut as usize] as i16)) >> 3
    }
}

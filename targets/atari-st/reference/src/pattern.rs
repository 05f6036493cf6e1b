//! Which sample frame a lane holds in each output frame of a block.

/// Spreads a whole number of reads over `BLOCK` frames. The first frame always has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern<const BLOCK: usize> {
    reads: u16,
    changes: u32,
}

impl<const BLOCK: usize> Pattern<BLOCK> {
    /// For a lane that moves on by `reads` sample frames in the block.
    pub fn new(reads: u32) -> Self {
        const { assert!(matches!(BLOCK, 8 | 16 | 32)) };
        let offset = |frame: u16| frame * reads as u16 / BLOCK as u16;
        let frames = (1..BLOCK as u16).filter(|&frame| offset(frame) != offset(frame - 1));
        Self { reads: reads as u16, changes: frames.fold(1, |changes, frame| changes | 1 << frame) }
    }

    /// The same in a pair. The slower lane reads a frame early or late where the faster one reads
    /// then, which saves a sum.
    #[must_use]
    pub fn beside(self, partner: Self) -> Self {
        if self.reads >= partner.reads {
            return self;
        }
        let (alone, free) = (self.changes & !partner.changes, partner.changes & !self.changes);
        let early = alone & free << 1;
        let late = alone & !early & (free & !(early >> 1)) >> 1;
        Self { changes: self.changes & !(early | late) | early >> 1 | late << 1, ..self }
    }

    /// A bit for each frame that reads, from the lowest up.
    pub fn changes(self) -> u32 {
        self.changes
    }

    /// For each frame, how far past the block's first sample frame it is. After the last comes
    /// the start of the next block.
    pub fn offsets(self) -> impl Iterator<Item = u16> {
        let (mut changes, mut offset) = (self.changes, 0);
        (0..=BLOCK as u16).map(move |frame| {
            if self.reads >= BLOCK as u16 || frame == BLOCK as u16 {
                return frame * self.reads / BLOCK as u16;
            }
            offset += changes as u16 & 1;
            changes >>= 1;
            offset - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PAIR_READS;

    fn check<const BLOCK: usize>() {
        for (reads, partner) in (0..=PAIR_READS).flat_map(|a| (0..=PAIR_READS).map(move |b| (a, b)))
        {
            let pattern = Pattern::<BLOCK>::new(reads).beside(Pattern::new(partner));
            assert_eq!(pattern.changes().count_ones(), reads.clamp(1, BLOCK as u32));
            assert_eq!(pattern.offsets().last(), Some(reads as u16));
            for (offset, frame) in pattern.offsets().zip(0u32..) {
                let even = |frame: u32| (frame * reads / BLOCK as u32) as u16;
                assert!((even(frame.saturating_sub(1))..=even(frame + 1)).contains(&offset));
            }
        }
    }

    #[test]
    fn a_partner_moves_reads_by_a_frame_at_most_and_loses_none() {
        check::<8>();
        check::<16>();
        check::<32>();
    }
}

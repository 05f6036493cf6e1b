//! How one speaker's gains are shared between the tables and the volume chip.

use tinpan::mixer::Lane;

use crate::{Paired, WHOLE};

/// The settings of one speaker for one kernel call.
///
/// With no more than two lanes, both of seven bits, the louder is added as it is stored and the
/// chip alone sets its level, to within 1 dB. Otherwise every lane has a table, and the chip makes
/// room for their sum. Past twice unity it cannot, and all lanes are turned down to fit.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// By how many steps of 2 dB the chip turns the side down.
    pub cut: u8,
    /// The lanes whose [patterns](super::Pattern::beside) go together: the first two that can.
    pair: [Option<u8>; 2],
    side: usize,
    scale: Scale,
}

#[derive(Clone, Copy, Debug)]
enum Scale {
    /// This gain is the chip's.
    Louder(u16),
    /// Gains that add up to this fill the 8 bits.
    Sum(u16),
}

impl Side {
    /// For each cut, the gain at which a sample fills the 8 bits.
    pub const FULL: [u16; 21] = [
        2048, 1627, 1292, 1026, 815, 648, 514, 409, 325, 258, 205, 163, 129, 103, 82, 65, 51, 41,
        32, 26, 20,
    ];

    /// The cut of a silent side.
    pub const DEEPEST: u8 = Self::FULL.len() as u8 - 1;

    /// The least gain that can be left to the chip.
    pub const LEAST_LOUDER: u16 = 16;

    /// Bits after the point in [`Side::reciprocal`].
    pub const RECIPROCAL_BITS: u32 = 13;

    /// For the left (0) or the right (1) of `lanes`.
    pub fn new<const BLOCK: usize>(lanes: &[Lane], side: usize) -> Self {
        let (mut count, mut sum, mut loudest, mut marks) = (0u8, 0, 0, Lane::SEVEN_BIT_GAIN);
        let mut pair = [None; 2];
        for (lane, index) in lanes.iter().zip(0..) {
            let marked = lane.gains[side & 1];
            if marked == 0 || !(lane.is_moving() || lane.has_just_ended()) {
                continue;
            }
            let gain = marked & !Lane::SEVEN_BIT_GAIN;
            sum += if gain == marked { gain } else { gain.div_ceil(2) };
            (count, loudest, marks) = (count + 1, loudest.max(gain), marks & marked);
            if pair[1].is_none() && Paired::<BLOCK>::can_pair(lane) {
                pair = [Some(index), pair[0]];
            }
        }
        if count <= 2 && marks != 0 && loudest >= Self::LEAST_LOUDER {
            return Self {
                cut: Self::nearest_cut(loudest),
                pair,
                side,
                scale: Scale::Louder(loudest),
            };
        }
        let sum = sum.max(loudest);
        let cut = Self::FULL[1..].iter().take_while(|&&full| full >= sum).count();
        Self { cut: cut as u8, pair, side, scale: Scale::Sum(sum.max(Self::FULL[cut])) }
    }

    /// The cut that comes nearest to `gain`.
    pub fn nearest_cut(gain: u16) -> u8 {
        let square = u32::from(gain) * u32::from(gain);
        let is_above = |two: &&[u16]| u32::from(two[0]) * u32::from(two[1]) > square;
        Self::FULL.windows(2).take_while(is_above).count() as u8
    }

    /// What the quieter of two gains is multiplied by to give its table.
    pub fn reciprocal(cut: u8) -> u16 {
        ((u32::from(WHOLE) << Self::RECIPROCAL_BITS) / u32::from(Self::FULL[usize::from(cut)]))
            as u16
    }

    /// What the values of a moving lane are multiplied by, in 128ths.
    pub fn table(&self, lane: &Lane) -> u8 {
        let gain = lane.gains[self.side & 1] & !Lane::SEVEN_BIT_GAIN;
        match self.scale {
            Scale::Louder(louder) if gain == louder => WHOLE,
            Scale::Louder(_) => {
                let product = u32::from(gain) * u32::from(Self::reciprocal(self.cut));
                let half = 1 << (Self::RECIPROCAL_BITS - 1);
                ((product + half) >> Self::RECIPROCAL_BITS).min(WHOLE.into()) as u8
            }
            Scale::Sum(sum) => (u32::from(gain) * i8::MAX as u32 / u32::from(sum.max(1))) as u8,
        }
    }

    pub(super) fn partner(&self, lane: usize) -> Option<usize> {
        match self.pair.map(|index| index.map(usize::from)) {
            [one, other] | [other, one] if one == Some(lane) => other,
            _ => None,
        }
    }
}

//! How the gains of one side's pair are shared between the tables and the volume chip.

use tinpan::mixer::Lane;
use tinpan::sample::SILENCE_8;

/// The table that leaves a frame as it is. Table 0 silences it.
pub const WHOLE: u16 = 64;

/// The entry of a `table` for a stored `frame`. Both have the bias of 8-bit samples.
#[inline]
pub const fn scaled(frame: u8, table: u16) -> u8 {
    let value = (frame ^ SILENCE_8).cast_signed() as i16;
    ((value * table as i16 + WHOLE as i16 / 2) >> WHOLE.ilog2()) as u8 ^ SILENCE_8
}

/// The settings of one side's pair for one kernel call.
///
/// Each lane has half of the 8 bits. If the louder has seven-bit frames it is added as it is
/// stored, and the chip alone sets its level, to within 1 dB. A lane's *level* is the gain that it
/// would have with such frames.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// By how many steps of 2 dB the chip turns the side down.
    pub cut: u16,
    /// The table of each lane.
    pub tables: [u16; 2],
}

impl Side {
    /// For each cut, the gain that the chip gives.
    pub const GAINS: [u16; 21] = [
        1024, 813, 646, 513, 408, 324, 257, 204, 162, 129, 102, 81, 65, 51, 41, 32, 26, 20, 16, 13,
        10,
    ];

    /// The chip's deepest cut.
    pub const DEEPEST: u16 = Self::GAINS.len() as u16 - 1;

    /// The most steps by which a cut deepens from one call to the next. The chip follows the DMA a
    /// few frames late, so a larger step would click. The tables make up the rest.
    pub const FALL: u16 = 3;

    /// Bits after the point in [`Side::reciprocal`].
    pub const RECIPROCAL_BITS: u32 = 13;

    /// For lanes with these `gains`, which may be 0, and a cut no deeper than `limit`.
    pub fn new(gains: [u16; 2], limit: u16) -> Self {
        let is_narrow = gains.map(|gain| gain & Lane::SEVEN_BIT_GAIN != 0);
        let levels = [0, 1].map(|at| match is_narrow[at] {
            true => gains[at] ^ Lane::SEVEN_BIT_GAIN,
            false => 2 * gains[at],
        });
        let louder = usize::from(levels[1] > levels[0]);
        let nearest = Self::nearest_cut(levels[louder]);
        let cut = nearest.min(limit).min(Self::DEEPEST);
        let mut tables = [0, 1].map(|at| {
            let product = u32::from(levels[at]) * u32::from(Self::reciprocal(cut));
            let table = (product + (1 << Self::RECIPROCAL_BITS) / 2) >> Self::RECIPROCAL_BITS;
            match is_narrow[at] {
                true => (table as u16).min(WHOLE),
                false => (table as u16 / 2).min(WHOLE / 2 - 1),
            }
        });
        if cut == nearest && is_narrow[louder] {
            tables[louder] = WHOLE;
        }
        Self { cut, tables }
    }

    /// The cut that comes nearest to `level`, or one more than the deepest if none is within 1 dB.
    pub fn nearest_cut(level: u16) -> u16 {
        const ONE_DECIBEL: u32 = 1149;
        let is_above = |gain: &&u16| u32::from(**gain) << 10 > u32::from(level) * ONE_DECIBEL;
        Self::GAINS.iter().take_while(is_above).count() as u16
    }

    /// What a level is multiplied by to give its table.
    pub const fn reciprocal(cut: u16) -> u16 {
        (((WHOLE as u32) << Self::RECIPROCAL_BITS) / Self::GAINS[cut as usize] as u32) as u16
    }
}

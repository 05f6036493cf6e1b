//! Encodes [ADPCM](super::adpcm) by trying each block with every likely header.

use super::adpcm::{BLOCK_FRAMES, Codes, MAX_LEVEL, State};
use crate::sample::Depth;

/// More damping than this predicts no better.
const MAX_DAMPING: u8 = 4;
/// At this scale one code spans the whole range.
const MAX_SCALE: u8 = 13;

/// Where in the spectrum the encoder puts its noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shaping {
    /// It is white, which gives the best SNR.
    None,
    /// It leans the way that the music does, which masks it. This suits low rates, at which the
    /// ear is keen over the whole band.
    Masked,
    /// It moves up, by 6 dB less at the bottom of the band and 3.5 dB more at the top. This suits
    /// rates whose top is hard to hear.
    High,
}

/// Encodes one channel, a block at a time.
#[derive(Clone, Debug)]
pub struct Encoder {
    depth: Depth,
    shaping: Shaping,
    history: History,
}

#[derive(Clone, Copy, Debug, Default)]
struct History {
    level: i32,
    slope: i32,
    /// What rounding added to the last frame.
    error: i32,
}

#[derive(Clone, Copy)]
struct Trial {
    cost: u64,
    header: u8,
    codes: Codes,
    history: History,
}

impl Encoder {
    /// An encoder that starts from silence, for frames that are to be decoded to `depth`.
    pub fn new(depth: Depth, shaping: Shaping) -> Self {
        Self { depth, shaping, history: History::default() }
    }

    /// The state from which the next block is decoded.
    pub fn state(&self) -> State {
        State { level: self.history.level as i16, slope: self.history.slope as i16 }
    }

    /// The header and the codes of the next block.
    pub fn block(&mut self, frames: &[i16; BLOCK_FRAMES]) -> (u8, Codes) {
        let tilt = self.tilt(frames);
        let mut best =
            Trial { cost: u64::MAX, header: 0, codes: Codes::default(), history: self.history };
        let slope_fits = i16::try_from(self.history.slope).is_ok();
        for damping in 0..=if slope_fits { MAX_DAMPING } else { 0 } {
            let scale = self.scale_for(frames, damping);
            for scale in scale.saturating_sub(1)..=(scale + 1).min(MAX_SCALE) {
                best = self.attempt(frames, scale, damping, tilt, best.cost).unwrap_or(best);
            }
        }
        self.history = best.history;
        (best.header, best.codes)
    }

    /// The part of each frame's rounding error that is added to the next frame, in 16ths.
    fn tilt(&self, frames: &[i16; BLOCK_FRAMES]) -> i32 {
        match self.shaping {
            Shaping::None => 0,
            Shaping::High => -8,
            Shaping::Masked => {
                // The likeness of neighbouring frames: 1 for bass, and -1 for the highest treble.
                let (mut product, mut power) = (0, 1);
                for pair in frames.windows(2) {
                    let (a, b) = (i32::from(pair[0] >> 4), i32::from(pair[1] >> 4));
                    (product, power) = (product + 2 * a * b, power + a * a + b * b);
                }
                6 * product / power
            }
        }
    }

    /// The least scale whose codes would span the block, if no frame had an error.
    fn scale_for(&self, frames: &[i16; BLOCK_FRAMES], damping: u8) -> u8 {
        let History { mut level, mut slope, .. } = self.history;
        let mut widest = 0;
        for frame in frames.map(i32::from) {
            widest = widest.max((frame - level).abs_diff(slope - (slope >> damping)));
            (level, slope) = (frame, frame - level);
        }
        ((u32::BITS - (widest >> 3).leading_zeros()) as u8).min(MAX_SCALE)
    }

    /// The block with this header, if it stays in range and costs less than `limit`. With no
    /// damping it always stays in range.
    fn attempt(
        &self,
        frames: &[i16; BLOCK_FRAMES],
        scale: u8,
        damping: u8,
        tilt: i32,
        limit: u64,
    ) -> Option<Trial> {
        let History { mut level, mut slope, mut error } = self.history;
        let (mut cost, mut codes, step) = (0, Codes::default(), 1 << scale);
        for (index, &frame) in frames.iter().enumerate() {
            // Division rounds towards zero, so that the error dies away in silence.
            let wanted = i32::from(frame) + error * tilt / 16;
            slope -= slope >> damping;
            let predicted = level + slope;
            let lowest = -((predicted - i32::from(i16::MIN)) >> scale);
            let highest = (i32::from(MAX_LEVEL) - predicted) >> scale;
            let code = ((wanted - predicted + step / 2) >> scale).min(highest).max(lowest);
            let code = code.clamp(-8, 7);
            slope += code << scale;
            level += slope;
            let heard = if self.depth == Depth::Eight { (level + 128) & !255 } else { level };
            // Both count: what is heard now, and how well the next frame will be predicted.
            cost +=
                u64::from(heard.abs_diff(wanted)).pow(2) + u64::from(level.abs_diff(wanted)).pow(2);
            let slope_fits = damping == 0 || i16::try_from(slope).is_ok();
            if cost >= limit || !slope_fits || !(lowest..=highest).contains(&code) {
                return None;
            }
            // What clipping loses is not fed back, or it would ring.
            error = (level - wanted).clamp(-step, step);
            codes.0[index / 2] |= (code as u8 & 15) << (4 * (index % 2));
        }
        let history = History { level, slope, error };
        Some(Trial { cost, header: scale << 4 | damping, codes, history })
    }
}

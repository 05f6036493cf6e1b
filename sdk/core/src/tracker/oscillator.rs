//! The low-frequency wave behind vibrato and tremolo.

use bytemuck::{Pod, Zeroable};

/// Half a turn of `255 * sin`, rounded down as ProTracker has it.
static HALF_SINE: [u8; 32] = [
    0, 24, 49, 74, 97, 120, 141, 161, 180, 197, 212, 224, 235, 244, 250, 253, //
    255, 253, 250, 244, 235, 224, 212, 197, 180, 161, 141, 120, 97, 74, 49, 24,
];

const SHAPE_BITS: u8 = 3;
const SINE: u8 = 0;
const RAMP: u8 = 1;
/// Set in a wave that a new note does not restart.
const FREE_RUNNING: u8 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Oscillator {
    /// 256 to a turn.
    pub phase: u8,
    pub wave: u8,
    step: u8,
    depth: u8,
}

impl Oscillator {
    pub const STILL: Self = Self { phase: 0, wave: SINE, step: 0, depth: 0 };

    /// Takes speed and depth from the nibbles that are not zero.
    #[inline]
    pub fn set(&mut self, parameter: u8) {
        if parameter >> 4 != 0 {
            self.step = parameter >> 4 << 2;
        }
        if parameter & 15 != 0 {
            self.depth = parameter & 15;
        }
    }

    #[inline]
    pub fn note_started(&mut self) {
        if self.wave & FREE_RUNNING == 0 {
            self.phase = 0;
        }
    }

    #[inline]
    pub fn advance(&mut self) {
        self.phase = self.phase.wrapping_add(self.step);
    }

    /// The wave (up to 255 either way) times the depth, shifted right by `shift`.
    ///
    /// `ramp_phase` decides which way a ramp runs: ProTracker's tremolo asks the vibrato.
    #[inline]
    pub fn value(&self, shift: u32, ramp_phase: u8) -> i32 {
        let place = (self.phase >> 2) & 31;
        let height = match self.wave & SHAPE_BITS {
            SINE => HALF_SINE[usize::from(place)],
            RAMP if ramp_phase < 128 => place << 3,
            RAMP => !(place << 3),
            _ => 255,
        };
        let size = i32::from((u16::from(height) * u16::from(self.depth)) >> shift);
        if self.phase < 128 { size } else { -size }
    }
}

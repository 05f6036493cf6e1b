//! What an instrument does to a note by itself.

use std::f64::consts::TAU;

use crate::song::wave::value_at;

/// Places are in ticks.
pub struct Envelope {
    /// Places, with values from 0 to 64. Never empty.
    pub points: Vec<(u32, u8)>,
    pub sustain: Option<u32>,
    pub repeat: Option<(u32, u32)>,
}

impl Envelope {
    /// Runs a tick, and gives its value. If it `escapes`, a loop that ends on the sustain point
    /// lasts only until the release.
    pub fn advance(&self, place: &mut u32, released: bool, escapes: bool) -> f64 {
        if let Some((start, end)) = self.repeat
            && *place == end
            && !(released && escapes && self.sustain == Some(end))
        {
            *place = start;
        }
        let value = value_at(&self.points, *place);
        *place += u32::from(released || self.sustain != Some(*place));
        value
    }
}

#[derive(Clone, Copy, Default)]
pub struct AutoVibrato {
    pub shape: u8,
    /// Ticks until it has its full depth.
    pub sweep: u8,
    pub depth: u8,
    pub speed: u8,
}

/// How far a note's automatic vibrato has got.
#[derive(Default)]
pub struct AutoVibratoState {
    phase: u8,
    /// In 256ths.
    depth: i32,
    growth: i32,
}

impl AutoVibrato {
    fn full_depth(self) -> i32 {
        i32::from(self.depth) << 8
    }

    pub fn start(self) -> AutoVibratoState {
        match self.full_depth().checked_div(self.sweep.into()) {
            Some(growth) => AutoVibratoState { phase: 0, depth: 0, growth },
            None => AutoVibratoState { phase: 0, depth: self.full_depth(), growth: 0 },
        }
    }

    /// Runs a tick, and gives what to add to the period.
    pub fn advance(self, swing: &mut AutoVibratoState, released: bool, aborts: bool) -> i32 {
        if self.depth == 0 {
            return 0;
        }
        if !released {
            swing.depth += swing.growth;
            if swing.depth >> 8 > self.depth.into() {
                (swing.depth, swing.growth) = (self.full_depth(), 0);
            }
        }
        // If it aborts, a release during the sweep leaves only one tick's growth.
        let depth =
            if released && aborts && swing.growth != 0 { swing.growth } else { swing.depth };
        swing.phase = swing.phase.wrapping_add(self.speed);
        let half = i32::from(swing.phase / 2);
        let height = match self.shape {
            1 if half < 64 => -64,
            1 => 64,
            2 => ((64 + half) & 127) - 64,
            3 => ((64 - half) & 127) - 64,
            _ => (-64.0 * (f64::from(swing.phase) * TAU / 256.0).sin()).round() as i32,
        };
        (height * depth) >> 14
    }
}

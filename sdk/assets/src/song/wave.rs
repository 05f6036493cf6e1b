//! What the trackers' effects and envelopes are built from.

use std::f64::consts::TAU;

pub const RAMP: u8 = 1;
pub const SQUARE: u8 = 2;
pub const RANDOM: u8 = 3;

/// The low-frequency wave behind vibrato, tremolo and panbrello.
#[derive(Clone, Copy, Default)]
pub struct Wave {
    /// 64 to a turn.
    pub phase: u8,
    pub speed: u8,
    pub depth: u8,
    /// The shape, plus 4 if a new note does not restart it.
    pub control: u8,
}

impl Wave {
    /// Takes speed and depth from the nibbles that are not zero.
    pub fn set(&mut self, parameter: u8) {
        remember(&mut self.speed, parameter >> 4);
        remember(&mut self.depth, parameter & 15);
    }

    pub fn restart(&mut self) {
        if self.control & 4 == 0 {
            self.phase = 0;
        }
    }

    pub fn advance(&mut self) {
        self.phase = (self.phase + self.speed) % 64;
    }

    pub fn shape(&self) -> u8 {
        self.control & 3
    }

    pub fn in_second_half(&self) -> bool {
        self.phase >= 32
    }

    /// From -1 to 1.
    pub fn sine(&self) -> f64 {
        (f64::from(self.phase) * TAU / 64.0).sin()
    }
}

/// Random numbers that are the same in every build.
#[derive(Clone, Copy, Default)]
pub struct Noise(u32);

impl Noise {
    pub fn seeded(seed: usize) -> Self {
        Self((seed as u32).wrapping_mul(0x9E37_79B9))
    }

    /// From -128 to 127.
    pub fn next_byte(&mut self) -> i32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.0.cast_signed() >> 24
    }
}

/// An envelope's points, with no tick before the last. Some editors save only a tick's low byte.
pub fn ordered_ticks(points: impl Iterator<Item = (u32, u8)>) -> Vec<(u32, u8)> {
    let ordered = points.scan(0, |last, (tick, value)| {
        let is_cut = tick < *last && tick < 256;
        *last = if is_cut { *last + (tick.wrapping_sub(*last) & 255) } else { tick.max(*last) };
        Some((*last, value))
    });
    ordered.collect()
}

/// From 0 to 1, for an envelope that has points, whose values run to 64.
pub fn value_at(points: &[(u32, u8)], tick: u32) -> f64 {
    let value = match points.iter().position(|point| point.0 > tick) {
        Some(0) => points[0].1.into(),
        None => points[points.len() - 1].1.into(),
        Some(next) => {
            let ((start, from), (end, to)) = (points[next - 1], points[next]);
            let part = f64::from(tick - start) / f64::from(end - start);
            f64::from(from) + (f64::from(to) - f64::from(from)) * part
        }
    };
    value / 64.0
}

/// An effect's memory: gives `parameter`, or if that is zero the last that was not.
pub fn remember(memory: &mut u8, parameter: u8) -> u8 {
    if parameter != 0 {
        *memory = parameter;
    }
    *memory
}

/// The volume after a retrigger that asks for change number `change`.
pub fn retriggered_volume(volume: i32, change: u8) -> i32 {
    match change {
        1..=5 => volume - (1 << (change - 1)),
        6 => volume * 11 / 16,
        7 => volume / 2,
        9..=13 => volume + (1 << (change - 9)),
        14 => volume * 3 / 2,
        15 => volume * 2,
        _ => volume,
    }
}

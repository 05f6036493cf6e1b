//! The waves that the instruments are made of.

use std::f64::consts::TAU;

use crate::module::Sample;

/// The rate of the note C-3, at which the drums play.
pub const DRUM_RATE: f64 = 16574.0;
pub const DRUM_PERIOD: u16 = 214;

pub fn sine(turns: f64) -> f64 {
    (turns * TAU).sin()
}

/// The first `count` harmonics, each as loud as `level` says of its number.
pub fn harmonics(turns: f64, count: u32, level: impl Fn(f64) -> f64) -> f64 {
    (1..=count).map(f64::from).map(|number| level(number) * sine(turns * number)).sum()
}

/// Falls from 1 to about a third in each `time_constant`.
pub fn decay(time: f64, time_constant: f64) -> f64 {
    (-time / time_constant).exp()
}

/// White noise from -1 to 1, the same each time.
pub fn noise() -> impl FnMut() -> f64 {
    let mut state = 1u32;
    move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(state.cast_signed()) / f64::from(i32::MAX)
    }
}

/// An instrument of `attack` frames and then a loop of `repeat`, scaled to fill eight bits.
/// `wave` is asked for each frame in turn.
pub fn record(
    name: &'static str,
    volume: u8,
    (attack, repeat): (usize, usize),
    wave: impl FnMut(f64) -> f64,
) -> Sample {
    let levels: Vec<f64> = (0..attack + repeat).map(|frame| frame as f64).map(wave).collect();
    let peak = levels.iter().fold(0.0, |peak: f64, level| peak.max(level.abs()));
    let mut frames: Vec<i8> = levels.iter().map(|it| (it / peak * 127.0).round() as i8).collect();
    if repeat == 0 {
        // An Amiga idles on a one-shot's first word.
        frames[..2].fill(0);
    }
    let repeat = if repeat == 0 { 0..0 } else { attack..attack + repeat };
    Sample { name, frames, volume, finetune: 0, repeat }
}

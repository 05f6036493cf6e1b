//! What fixed step patterns keep, and what they cost.

#[expect(dead_code, reason = "the core's tests use the rest")]
#[path = "../../../../sdk/core/tests/audio/support.rs"]
mod support;

use std::f64::consts::TAU;
use std::ops::Range;

use tinpan::mixer::{Arithmetic, Nearest, Packed, Portable, UNIT_STEP};
use tinpan::sample::Depth;
use tinpan::{Audio, Effect, Ratio};
use tinpan_gba_reference::Patterned;

use crate::support::*;

/// One voice at full volume, in buffers of 304 frames. It loops if `repeat` is not empty.
fn play<A: Arithmetic>(source: &[i16], repeat: Range<u32>, step: u32, buffers: usize) -> Vec<i8> {
    let mut audio = Audio::<_, 1>::new(Portable::<A, i8, Nearest>::new(), RATE);
    let effect = Effect::new().pitch(Ratio::from_bits(step));
    let effect = if repeat.is_empty() { effect } else { effect.looping() };
    audio.play_with(sound_at(Depth::Eight, source, repeat), effect);
    (0..buffers).flat_map(|_| render(&mut audio, 304)).collect()
}

fn sine(period: u32) -> Vec<i16> {
    (0..period)
        .map(|at| (32_000.0 * (TAU * f64::from(at) / f64::from(period)).sin()) as i16)
        .collect()
}

/// Each pattern's own step and those at its two edges, and steps on both sides that have none.
fn edge_steps() -> impl Iterator<Item = u32> {
    let half = Patterned::PATTERN_STEP / 2;
    (1..=2 * Patterned::PATTERNS + 2).flat_map(move |halves| [halves * half - 1, halves * half])
}

#[test]
fn every_read_is_within_a_frame_of_the_true_one_through_loops_and_ends() {
    for (frames, repeat) in [(1, 0..0), (700, 0..0), (3, 0..3), (40, 7..38), (1500, 100..1400)] {
        let source = noise(frames);
        let level = |index: usize| {
            let into_turn = index.checked_sub(repeat.start as usize);
            let into_turn = into_turn.and_then(|frames| frames.checked_rem(repeat.len()));
            let index = into_turn.map_or(index, |frames| repeat.start as usize + frames);
            source.get(index).map_or(0, |level| (level >> 8) as i8)
        };
        for step in edge_steps().chain([11 * UNIT_STEP]) {
            for (frame, got) in
                play::<Patterned>(&source, repeat.clone(), step, 12).iter().enumerate()
            {
                let index = (frame * step as usize) >> 16;
                let mut near = (index.saturating_sub(1)..=index + 1).map(level);
                assert!(near.any(|level| level == *got), "{repeat:?} at {step}, frame {frame}");
            }
        }
    }
}

#[test]
fn a_step_that_is_a_pattern_plays_as_on_the_exact_mixer() {
    let source = noise(900);
    for step in (1..=Patterned::PATTERNS).map(|pattern| pattern * Patterned::PATTERN_STEP) {
        let exact = play::<Packed>(&source, 0..900, step, 5);
        assert!(play::<Patterned>(&source, 0..900, step, 5) == exact, "{step}");
    }
}

#[test]
fn the_average_pitch_is_within_a_cent() {
    const PERIOD: u32 = 32;
    for step in edge_steps().filter(|&step| step >= UNIT_STEP / 16) {
        let out = play::<Patterned>(&sine(PERIOD), 0..PERIOD, step, 100);
        // A rise counts once the wave has been well down, so a frame read twice is not a cycle.
        let mut is_low = false;
        let rises: Vec<usize> = (0..out.len())
            .filter(|&at| {
                is_low |= out[at] < -64;
                out[at] > 0 && std::mem::take(&mut is_low)
            })
            .collect();
        let frames = (rises[rises.len() - 1] - rises[0]) as f64 / (rises.len() - 1) as f64;
        let cents = 1200.0 * (f64::from(PERIOD * UNIT_STEP) / f64::from(step) / frames).log2();
        assert!(cents.abs() < 1.0, "step {step}: {cents:.2} cents");
    }
}

/// A sine of `period` sample frames against all else in the output, in decibels, over the
/// semitones from a step of a quarter to one of 2.
fn snr<A: Arithmetic>(period: u32) -> f64 {
    let (mut signal, mut all) = (0.0, 0.0);
    for semitone in 0..36 {
        let step = f64::from(UNIT_STEP / 4) * ((f64::from(semitone) + 0.3) / 12.0).exp2();
        let out = play::<A>(&sine(period), 0..period, step as u32, 40);
        // Whole cycles, to which the sine of the best level and phase is fitted.
        let cycle = f64::from(period * UNIT_STEP) / step.trunc();
        let out = &out[..((out.len() as f64 / cycle).floor() * cycle).round() as usize];
        let mean = |weight: &dyn Fn(f64, f64) -> f64| {
            let weighed = out
                .iter()
                .enumerate()
                .map(|(at, &level)| weight(level.into(), TAU * at as f64 / cycle));
            weighed.sum::<f64>() / out.len() as f64
        };
        let amplitude = mean(&|level, phase| level * phase.sin())
            .hypot(mean(&|level, phase| level * phase.cos()));
        signal += 2.0 * amplitude * amplitude;
        all += mean(&|level, _| level * level);
    }
    10.0 * (signal / (all - signal)).log10()
}

#[test]
fn patterns_keep_their_stated_snr() {
    for (period, exact_floor, fast_floor) in [(128, 36.0, 33.0), (32, 24.0, 21.0), (8, 12.0, 9.0)] {
        let (exact, fast) = (snr::<Packed>(period), snr::<Patterned>(period));
        println!("a sine of {period} frames: {exact:.1} dB exact, {fast:.1} dB with patterns");
        assert!(exact >= exact_floor && fast >= fast_floor, "{period}: {exact:.1}, {fast:.1} dB");
    }
}

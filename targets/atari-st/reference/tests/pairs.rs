//! The STE's fast arithmetic: its pitch, its levels and its noise.

#[expect(dead_code, reason = "the core's tests use the rest")]
#[path = "../../../../sdk/core/tests/audio/support.rs"]
mod support;

use std::f64::consts::TAU;

use tinpan::mixer::{Arithmetic, Frame, Nearest, Portable, Tables};
use tinpan::sample::Depth;
use tinpan::{Audio, Hertz, Song};
use tinpan_atari_st_reference::Paired;
use tinpan_songs::module::{Cell, Module, PERIODS, Sample};

use crate::support::*;

const SOUND_CLOCK_HZ: u32 = 8_010_613;
const TOP_RATE: f64 = SOUND_CLOCK_HZ as f64 / 160.0;

/// The frames in a cycle of the sine.
const CYCLE: usize = 32;

/// A sine on each channel, by period and volume.
fn chord(notes: [(u16, u8); 4]) -> Song<'static> {
    let mut module = Module::new("Sines", 4, 1);
    let sine = (0..CYCLE).map(|at| (127.0 * (TAU * at as f64 / CYCLE as f64).sin()).round() as i8);
    module.add(Sample {
        frames: sine.collect(),
        volume: 64,
        repeat: 0..CYCLE,
        ..Sample::default()
    });
    for (channel, (period, volume)) in notes.into_iter().enumerate() {
        *module.cell(0, channel) = Cell::new(period, 1, 0xC00 + u16::from(volume));
    }
    song(&module.to_bytes())
}

fn tone_hz(period: u16) -> f64 {
    3_546_895.0 / f64::from(period) / CYCLE as f64
}

/// The first second on each side. Each frame is held as the STE holds it, up to the top rate.
fn heard<A: Arithmetic, F: Frame>(song: Song<'static>, hold: usize) -> [Vec<f64>; 2] {
    let rate = Hertz::from_clock(SOUND_CLOCK_HZ, 160 * hold as u32);
    let mut audio = Audio::<_, 4>::new(Portable::<A, F, Nearest>::new(), rate);
    audio.play_song(&song);
    let frames = render(&mut audio, 51_200 / hold);
    [0, 1]
        .map(|side| frames.iter().flat_map(|it| vec![f64::from(it.levels()[side]); hold]).collect())
}

fn fast<const BLOCK: usize>(song: Song<'static>) -> [Vec<f64>; 2] {
    heard::<Paired<BLOCK>, [i16; 2]>(in_seven_bits(song), 32 / BLOCK)
}

/// The sine of `hz` in `sound`, as the amplitudes of its cosine and its sine.
fn tone(sound: &[f64], hz: f64) -> [f64; 2] {
    let waves =
        sound.iter().zip(0..).map(|(level, at)| (level, TAU * hz * f64::from(at) / TOP_RATE));
    let sum =
        |wave: fn(f64) -> f64| waves.clone().map(|(level, angle)| level * wave(angle)).sum::<f64>();
    [sum(f64::cos), sum(f64::sin)].map(|sum| 2.0 * sum / sound.len() as f64)
}

/// The tones against all else that is heard, and against what of that is below about 3 kHz, in
/// decibels, over a few chords.
fn snr(play: fn(Song<'static>) -> [Vec<f64>; 2], volumes: [u8; 4]) -> [f64; 2] {
    let (mut signal, mut noise, mut low_noise) = (0.0, 0.0, 0.0);
    for notes in [[0, 16, 31, 19], [12, 7, 24, 28], [21, 33, 14, 26]] {
        let notes: [_; 4] = std::array::from_fn(|at| (PERIODS[notes[at]], volumes[at]));
        for (side, channels) in play(chord(notes)).iter().zip([[0, 3], [1, 2]]) {
            // In tenths of a second, within which the steps' rounding moves no phase.
            for part in side.chunks(5120) {
                let mut rest = part.to_vec();
                for channel in channels.repeat(3) {
                    let hz = tone_hz(notes[channel].0);
                    let [cosine, sine] = tone(&rest, hz);
                    for (level, at) in rest.iter_mut().zip(0..) {
                        let angle = TAU * hz * f64::from(at) / TOP_RATE;
                        *level -= cosine * angle.cos() + sine * angle.sin();
                    }
                }
                signal += part.iter().map(|level| level * level).sum::<f64>();
                noise += rest.iter().map(|level| level * level).sum::<f64>();
                let smooth = |levels: &[f64]| -> Vec<f64> {
                    levels.windows(6).map(|six| six.iter().sum::<f64>() / 6.0).collect()
                };
                low_noise += smooth(&smooth(&rest)).iter().map(|level| level * level).sum::<f64>();
            }
        }
    }
    [noise, low_noise].map(|part| 10.0 * ((signal - noise) / part).log10())
}

#[test]
fn each_of_the_ste_s_mixers_keeps_its_stated_snr() {
    type Play = fn(Song<'static>) -> [Vec<f64>; 2];
    let mixers: [(&str, Play, [[f64; 2]; 2]); 5] = [
        ("exact, 12.5 kHz", |song| heard::<Tables, [i8; 2]>(song, 4), [[21.0, 28.0], [18.0, 22.0]]),
        ("exact, 25 kHz", |song| heard::<Tables, [i8; 2]>(song, 2), [[23.0, 31.0], [19.0, 23.0]]),
        ("fast, 12.5 kHz", fast::<8>, [[20.0, 24.0]; 2]),
        ("fast, 25 kHz", fast::<16>, [[21.0, 25.0]; 2]),
        ("fast, 50 kHz", fast::<32>, [[22.0, 25.5]; 2]),
    ];
    for (name, play, floors) in mixers {
        for (volumes, floor) in [[64, 48, 56, 32], [8, 6, 7, 4]].into_iter().zip(floors) {
            let snr = snr(play, volumes);
            println!("{name} at {volumes:?}: {snr:.1?} dB");
            assert!(
                snr[0] >= floor[0] && snr[1] >= floor[1],
                "{name} at {volumes:?}: {snr:.1?} dB"
            );
        }
    }
}

#[test]
fn every_note_is_within_a_cent() {
    for period in PERIODS {
        let [left, _] = fast::<32>(chord([(period, 64), (428, 0), (428, 0), (300, 0)]));
        let rises: Vec<_> =
            (1..left.len()).filter(|&at| left[at - 1] <= 0.0 && left[at] > 0.0).collect();
        let hz = (rises.len() - 1) as f64 * TOP_RATE / (rises[rises.len() - 1] - rises[0]) as f64;
        let cents = 1200.0 * (hz / tone_hz(period)).log2();
        assert!(cents.abs() < 1.0, "period {period}: {cents:.2} cents");
    }
}

#[test]
fn every_volume_is_within_a_step_of_the_chip_whichever_is_louder() {
    for volume in 2..=64 {
        let [left, _] = fast::<8>(chord([(428, volume), (428, 0), (428, 0), (302, 24)]));
        for (period, volume) in [(428, volume), (302, 24)] {
            let [cosine, sine] = tone(&left[..25_600], tone_hz(period));
            let decibels = 20.0 * (cosine.hypot(sine) / (127.0 * f64::from(volume))).log10();
            assert!(decibels.abs() < 1.2, "volume {volume}: {decibels:.2} dB");
        }
    }
}

#[test]
fn effects_add_up_to_twice_full_scale_and_are_turned_down_beyond() {
    for extreme in [i16::MAX, i16::MIN] {
        for (effects, wanted) in [(1, 0.5), (2, 1.0), (3, 1.0), (8, 1.0)] {
            let mut audio =
                Audio::<_, 8>::new(Portable::<Paired<8>, [i16; 2], Nearest>::new(), RATE);
            let sound = sound_at(Depth::Eight, &[extreme; 100], 0..0);
            (0..effects).for_each(|_| _ = audio.play(sound));
            let share = f64::from(render(&mut audio, 8)[0][0]) / f64::from(extreme);
            assert!((share / wanted - 1.0).abs() < 0.07, "{effects} effects: {share}");
        }
    }
}

//! The STE's fast arithmetic: its pitch, its levels and its noise.

#[expect(dead_code, reason = "the core's tests use the rest")]
#[path = "../../../../sdk/core/tests/audio/support.rs"]
mod support;

use std::f64::consts::TAU;

use tinpan::mixer::{Frame, Nearest, Portable, Tables};
use tinpan::sample::Depth;
use tinpan::{Audio, Effect, Hertz, Pan, Song};
use tinpan_atari_st_reference::{Paired, PortablePairs, RingBuffer, Side};
use tinpan_songs::module::{Cell, Module, PERIODS, Sample};

use crate::support::*;

const SOUND_CLOCK_HZ: u32 = 8_010_613;
const TOP_RATE: f64 = SOUND_CLOCK_HZ as f64 / 160.0;

/// The frames in a cycle of the sine.
const CYCLE: usize = 32;

/// A sine on each channel, by period and volume.
fn chord(notes: [(u16, u8); 4]) -> Song<'static> {
    song(&sines(notes).to_bytes())
}

fn sines(notes: [(u16, u8); 4]) -> Module {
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
    module
}

fn tone_hz(period: u16) -> f64 {
    3_546_895.0 / f64::from(period) / CYCLE as f64
}

/// Each side of `frames`, with each frame held as the STE holds it, up to the top rate.
fn held(frames: &[impl Frame], hold: usize) -> [Vec<f64>; 2] {
    [0, 1]
        .map(|side| frames.iter().flat_map(|it| vec![f64::from(it.levels()[side]); hold]).collect())
}

/// The first second, from the exact mixer.
fn exact(song: Song<'static>, hold: usize) -> [Vec<f64>; 2] {
    let rate = Hertz::from_clock(SOUND_CLOCK_HZ, 160 * hold as u32);
    let mut audio = Audio::<_, 4>::new(Portable::<Tables, [i8; 2], Nearest>::new(), rate);
    audio.play_song(&song);
    held(&render(&mut audio, 51_200 / hold), hold)
}

type Fast<const BLOCK: usize> = Audio<'static, PortablePairs<BLOCK>, 8>;

fn engine<const BLOCK: usize>() -> Fast<BLOCK> {
    Audio::new(PortablePairs::new(), Paired::<BLOCK>::RATE)
}

fn hear<const BLOCK: usize>(audio: &mut Fast<BLOCK>, frames: usize) -> Vec<[i16; 2]> {
    let (mut memory, mut heard) = (Box::new_uninit(), Vec::new());
    let ring = RingBuffer::new(&mut memory);
    while heard.len() < frames {
        ring.hear(audio, |frame| heard.push(frame));
    }
    heard.truncate(frames);
    heard
}

/// The first second, from the fast mixer.
fn fast<const BLOCK: usize>(song: Song<'static>) -> [Vec<f64>; 2] {
    let mut audio = engine::<BLOCK>();
    audio.play_song(&in_seven_bits(song));
    held(&hear(&mut audio, 1600 * BLOCK), 32 / BLOCK)
}

/// The power of `sound` as ITU-R BS.468 weighs it, which is how loud a noise seems.
fn weighted_power(sound: &[f64]) -> f64 {
    let gain = |hz: f64| {
        let even = 1.0 - 1.363_894_8e-7 * hz.powi(2) + 2.043_828_3e-15 * hz.powi(4)
            - 4.737_339e-24 * hz.powi(6);
        let odd = 5.559_488e-4 * hz - 2.118_150_9e-11 * hz.powi(3) + 1.306_612_3e-19 * hz.powi(5);
        1.246_332_6e-4 * hz / even.hypot(odd)
    };
    let (length, step) = (sound.len() as f64, TOP_RATE / sound.len() as f64);
    let power = |bin: usize| {
        // Goertzel's recurrence.
        let twice_cosine = 2.0 * (TAU * bin as f64 / length).cos();
        let (a, b) = sound.iter().fold((0.0, 0.0), |(a, b), it| (it + twice_cosine * a - b, a));
        (a * a + b * b - twice_cosine * a * b) * gain(bin as f64 * step).powi(2)
    };
    (1..sound.len() / 2).map(power).sum()
}

/// The sine of `hz` in `sound`, as the amplitudes of its cosine and its sine.
fn tone(sound: &[f64], hz: f64) -> [f64; 2] {
    let waves =
        sound.iter().zip(0..).map(|(level, at)| (level, TAU * hz * f64::from(at) / TOP_RATE));
    let sum =
        |wave: fn(f64) -> f64| waves.clone().map(|(level, angle)| level * wave(angle)).sum::<f64>();
    [sum(f64::cos), sum(f64::sin)].map(|sum| 2.0 * sum / sound.len() as f64)
}

/// The tones against all else that is heard, against what of that is below about 3 kHz, and with
/// both weighted as the ear does. It is in decibels, over a few chords.
fn snr(play: fn(Song<'static>) -> [Vec<f64>; 2], volumes: [u8; 4]) -> [f64; 3] {
    let (mut signal, mut noise, mut low_noise, mut weighted) = (0.0, 0.0, 0.0, [0.0; 2]);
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
                let tones: Vec<_> = part.iter().zip(&rest).map(|(all, rest)| all - rest).collect();
                for (sum, sound) in weighted.iter_mut().zip([&tones, &rest]) {
                    let hann = |(at, level): (usize, &f64)| {
                        level * (1.0 - (TAU * at as f64 / 256.0).cos())
                    };
                    *sum += weighted_power(
                        &sound[..256].iter().enumerate().map(hann).collect::<Vec<_>>(),
                    );
                }
                let smooth = |levels: &[f64]| -> Vec<f64> {
                    levels.windows(6).map(|six| six.iter().sum::<f64>() / 6.0).collect()
                };
                low_noise += smooth(&smooth(&rest)).iter().map(|level| level * level).sum::<f64>();
            }
        }
    }
    let ratios =
        [(signal - noise) / noise, (signal - noise) / low_noise, weighted[0] / weighted[1]];
    ratios.map(|ratio: f64| 10.0 * ratio.log10())
}

#[test]
fn each_of_the_ste_s_mixers_keeps_its_stated_snr() {
    type Play = fn(Song<'static>) -> [Vec<f64>; 2];
    let mixers: [(&str, Play, [[f64; 3]; 2]); 5] = [
        ("exact, 12.5 kHz", |song| exact(song, 4), [[21.0, 28.0, 8.5], [18.0, 22.0, 5.5]]),
        ("exact, 25 kHz", |song| exact(song, 2), [[23.0, 31.0, 9.5], [19.0, 23.0, 6.0]]),
        ("fast, 12.5 kHz", fast::<8>, [[20.0, 24.0, 8.5]; 2]),
        ("fast, 25 kHz", fast::<16>, [[21.0, 25.0, 9.0]; 2]),
        ("fast, 50 kHz", fast::<32>, [[22.0, 25.5, 9.5]; 2]),
    ];
    for (name, play, floors) in mixers {
        for (volumes, floor) in [[64, 48, 56, 32], [8, 6, 7, 4]].into_iter().zip(floors) {
            let snr = snr(play, volumes);
            println!("{name} at {volumes:?}: {snr:.1?} dB");
            assert!(
                snr.iter().zip(floor).all(|(&snr, floor)| snr >= floor),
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
            let decibels = 20.0 * (cosine.hypot(sine) / (254.0 * f64::from(volume))).log10();
            assert!(decibels.abs() < 1.2, "volume {volume}: {decibels:.2} dB");
        }
    }
}

#[test]
fn effects_are_as_loud_as_recorded_and_clip_beside_a_song() {
    for level in [12_800, -12_800] {
        let sound = sound_at(Depth::Eight, &[level; 2000], 0..0);
        let left = Effect::new().pan(Pan::LEFT);
        for (effects, wanted) in [
            (&[Effect::new()][..], [1, 1]),
            (&[left], [1, 0]),
            (&[Effect::new(), left], [2, 1]),
            (&[Effect::new(), Effect::new(), left, left], [4, 2]),
        ] {
            let (mut alone, mut beside) = (engine::<16>(), engine::<16>());
            let song = in_seven_bits(chord([(428, 64), (428, 0), (300, 64), (428, 0)]));
            beside.play_song(&song);
            for &effect in effects {
                alone.play_with(sound, effect);
                beside.play_with(sound, effect);
            }
            let own = hear(&mut alone, 1)[0];
            for (heard, times) in own.into_iter().zip(wanted) {
                let wanted = (times * i32::from(level)).clamp(-0x8000, 0x7F00);
                assert!(i32::from(heard).abs_diff(wanted) <= 1024, "{effects:?}: {own:?}");
            }
            let mut music = engine::<16>();
            music.play_song(&song);
            for (both, music) in hear(&mut beside, 200).into_iter().zip(hear(&mut music, 200)) {
                assert_eq!(both, [0, 1].map(|side| music[side].saturating_add(own[side]) & !0xFF));
            }
        }
    }
}

#[test]
fn a_loud_note_that_is_cut_makes_no_step_and_the_chip_follows_slowly() {
    let mut module = sines([(856, 64), (428, 0), (428, 0), (856, 2)]);
    // On different rows the cut finds the wave at different heights.
    for row in (1..16).step_by(2) {
        *module.cell(row, 0) = Cell::new(0, 0, 0xC00);
        *module.cell(row + 1, 0) = Cell::new(856, 1, 0xC40);
    }
    let song = in_seven_bits(song(&module.to_bytes()));
    let (mut audio, mut memory) = (engine::<16>(), Box::new_uninit());
    audio.play_song(&song);
    let (ring, mut cuts) = (RingBuffer::new(&mut memory), Vec::new());
    (0..96).for_each(|_| ring.mix_segments(&mut audio, |_, [left, _]| cuts.push(left)));
    assert!(cuts.iter().any(|&cut| cut > 12), "{cuts:?}");
    assert!(cuts.windows(2).all(|two| two[1] <= two[0] + Side::FALL), "{cuts:?}");

    let mut audio = engine::<16>();
    audio.play_song(&song);
    let heard = hear(&mut audio, 48_000);
    let steepest = heard.windows(2).map(|two| two[0][0].abs_diff(two[1][0])).max();
    // The sine's stairs reach 3,328, a jump of up to 3,072 is left alone, and its peak is 16,000.
    assert!(steepest <= Some(3328 + 3072), "{steepest:?}");
}

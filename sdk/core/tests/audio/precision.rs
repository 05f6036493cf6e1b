//! The mixer against the same mix in `f64`.

use std::f64::consts::TAU;

use tinpan::mixer::{
    Arithmetic, Frame, Interpolation, Linear, Nearest, Packed, Portable, Tables, Wide,
};
use tinpan::sample::Depth;
use tinpan::{Audio, Effect, Pan, Ratio, Volume};

use crate::support::*;

/// Eight sines of 16 bits at their own pitches, pans and volumes. Gives the SNR in decibels.
fn snr<A: Arithmetic, Side, I: Interpolation>(volume: u16) -> f64
where
    [Side; 2]: Frame,
{
    const FRAMES: usize = 8000;
    let sine: Vec<i16> =
        (0..500).map(|at| (32_000.0 * (TAU * at as f64 / 125.0).sin()) as i16).collect();
    let mut audio = Audio::<_, 8>::new(Portable::<A, [Side; 2], I>::new(), RATE);
    let mut exact = vec![[0.0; 2]; FRAMES];
    for voice in 0..8 {
        let (step, place, volume) =
            (30_011 + 12_347 * voice as usize, 32 * voice - 112, volume - voice as u16);
        let effect = Effect::new().looping().volume(Volume::new(volume)).pan(Pan::new(place));
        audio.play_with(sound(&sine), effect.pitch(Ratio::from_bits(step as u32)));
        let gains = [place, -place]
            .map(|away| f64::from(volume) / 256.0 * (1.0 - f64::from(away.max(0)) / 128.0));
        for (frame, sides) in exact.iter_mut().enumerate() {
            let [from, to] =
                [0, 1].map(|next| f64::from(sine[(((frame * step) >> 16) + next) % 500]));
            let fraction = if I::LINEAR { (frame * step % 65536) as f64 / 65536.0 } else { 0.0 };
            sides[0] += gains[0] * (from + (to - from) * fraction);
            sides[1] += gains[1] * (from + (to - from) * fraction);
        }
    }
    let (mut signal, mut error) = (0.0, 0.0);
    for (got, exact) in render(&mut audio, FRAMES).into_iter().zip(exact) {
        for (got, exact) in got.levels().into_iter().zip(exact) {
            let exact = exact.clamp(-32768.0, 32767.0);
            signal += exact * exact;
            error += (f64::from(got) - exact).powi(2);
        }
    }
    10.0 * (signal / error).log10()
}

#[test]
fn each_arithmetic_keeps_its_stated_snr() {
    // Gains that add up to full scale, then gains that clip.
    for (volume, packed_floor, tables_floor) in [(35, 29.0, 23.0), (256, 22.0, 17.0)] {
        for (name, snr, floor) in [
            ("wide", snr::<Wide, i16, Nearest>(volume), 50.0),
            ("wide, linear", snr::<Wide, i16, Linear>(volume), 50.0),
            ("packed", snr::<Packed, i8, Nearest>(volume), packed_floor),
            ("packed, linear", snr::<Packed, i8, Linear>(volume), packed_floor),
            ("tables", snr::<Tables, i8, Nearest>(volume), tables_floor),
        ] {
            println!("{name} at {volume}: {snr:.1} dB");
            assert!(snr >= floor, "{name} at volume {volume}: {snr:.1} dB");
        }
    }
}

#[test]
fn a_sample_of_any_length_plays_every_frame_and_then_silence() {
    for frames in [1, 2, 643, 644, 645, 1289, 200_000] {
        let source = noise(frames);
        for depth in [Depth::Eight, Depth::Sixteen] {
            let mut audio = mono::<1>();
            let handle = audio.play(sound_at(depth, &source, 0..0));
            let mask = if depth == Depth::Eight { !0xFF } else { !0 };
            let expected = source.iter().map(|level| level & mask).chain([0; 700]);
            assert!(render(&mut audio, frames + 700).into_iter().eq(expected), "{frames}");
            assert!(!audio.is_playing(handle));
        }
    }
}

#[test]
fn loops_of_any_length_are_seamless_at_any_step() {
    for (frames, repeat) in [(2, 0..2), (5, 3..5), (40, 7..38), (3000, 100..2900)] {
        let source = noise(frames);
        for step in [1 << 12, 40_000, 1 << 16, 111_411, 8 << 16] {
            let mut audio = mono::<1>();
            let effect = Effect::new().looping().pitch(Ratio::from_bits(step as u32));
            audio.play_with(sound_at(Depth::Sixteen, &source, repeat.clone()), effect);
            let (start, length) = (repeat.start as usize, repeat.len());
            let expected = (0..20_000).map(|frame: usize| match (frame * step) >> 16 {
                index if index < start => source[index],
                index => source[start + (index - start) % length],
            });
            assert!(render(&mut audio, 20_000).into_iter().eq(expected), "{repeat:?} at {step}");
        }
    }
}

#[test]
fn an_arithmetic_cannot_read_past_the_guard() {
    struct Stray;
    impl Arithmetic for Stray {
        const GRID: usize = 1;
        fn index(_: &tinpan::mixer::Lane, _: u32, _: u32) -> u32 {
            u32::MAX
        }
        fn value(frame: i32) -> i32 {
            frame
        }
        fn between(from: i32, _: i32, _: u16) -> i32 {
            from
        }
        fn weigh(value: i32, _: u16, _: u32) -> i32 {
            value
        }
        fn level(sum: i32, _: u32) -> i32 {
            sum
        }
    }
    let (source, mut audio) =
        (noise(100), Audio::<_, 1>::new(Portable::<Stray, i16, Nearest>::new(), RATE));
    audio.play(sound(&source));
    assert_eq!(render(&mut audio, 98), source[2..]);
}

#[test]
fn output_saturates_at_both_ends_with_every_voice_at_full_volume() {
    for extreme in [i16::MAX, i16::MIN] {
        let mut wide = mono::<64>();
        let mut packed = Audio::<_, 64>::new(Portable::<Packed, i8, Nearest>::new(), RATE);
        for _ in 0..64 {
            wide.play(level(extreme));
            packed.play(level(extreme));
        }
        assert_eq!(render(&mut wide, 16), [extreme; 16]);
        assert_eq!(render(&mut packed, 16), [(extreme >> 8) as i8; 16]);
    }
}

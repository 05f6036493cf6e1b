//! Sound files as programs write them, and their preparation.

mod effects;
mod formats;
mod music;
mod yamaha;

use std::f64::consts::TAU;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tinpan::Hertz;
use tinpan::sample::Depth;
use tinpan_assets::{Frames, PreparedSound, SoundFile};
use tinpan_songs::riff_chunk as chunk;

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;

fn format_fields(tag: u16, channels: u16, rate: u32, width: u16, bits: u16) -> Vec<u8> {
    let frame = channels * width;
    let rates = [rate, rate * u32::from(frame)].map(u32::to_le_bytes).concat();
    let words = |words: [u16; 2]| words.map(u16::to_le_bytes).concat();
    [words([tag, channels]), rates, words([frame, bits])].concat()
}

fn format(tag: u16, channels: u16, rate: u32, bits: u16) -> Vec<u8> {
    chunk(b"fmt ", &format_fields(tag, channels, rate, bits / 8, bits))
}

fn extensible(tag: u16, width: u16, valid_bits: u16) -> Vec<u8> {
    let more = [22, valid_bits, 4, 0, tag, 0, 0, 0, 0, 0, 0, 0].map(u16::to_le_bytes).concat();
    chunk(b"fmt ", &[format_fields(0xFFFE, 1, 8000, width, 8 * width), more].concat())
}

fn sampler(start: u32, last: u32) -> Vec<u8> {
    directed_sampler(0, start, last)
}

fn directed_sampler(direction: u32, start: u32, last: u32) -> Vec<u8> {
    let fields = [0, 0, 0, 60, 0, 0, 0, 1, 0, 0, direction, start, last, 0, 0];
    chunk(b"smpl", &fields.map(u32::to_le_bytes).concat())
}

fn wav(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

fn sixteen_bit(file: &[u8]) -> Vec<i16> {
    let sound = SoundFile::from_bytes(file).unwrap().prepare(Depth::Sixteen);
    let Frames::Sixteen(data) = sound.data else { panic!("not 16-bit") };
    data[..sound.frames as usize].to_vec()
}

#[test]
fn every_encoding_gives_the_same_levels() {
    let floats = [0.5f32, -1.0].map(f32::to_le_bytes).concat();
    let doubles = [0.5f64, -1.0].map(f64::to_le_bytes).concat();
    let cases: [(Vec<u8>, &[u8]); 10] = [
        (format(INTEGER, 1, 8000, 8), &[0xC0, 0]),
        (format(INTEGER, 1, 8000, 16), &[0, 0x40, 0, 0x80]),
        (format(INTEGER, 1, 8000, 24), &[0, 0, 0x40, 0, 0, 0x80]),
        (format(INTEGER, 1, 8000, 32), &[0, 0, 0, 0x40, 0, 0, 0, 0x80]),
        (format(INTEGER, 2, 8000, 8), &[0xE0, 0xA0, 0, 0]),
        (format(FLOAT, 1, 8000, 32), &floats),
        (format(FLOAT, 1, 8000, 64), &doubles),
        (extensible(FLOAT, 4, 32), &floats),
        (extensible(INTEGER, 4, 24), &[0, 0, 0, 0x40, 0, 0, 0, 0x80]),
        (extensible(INTEGER, 4, 24), &[1, 0, 0x40, 0, 0, 0, 0x80, 0]),
    ];
    for (case, (format, data)) in cases.iter().enumerate() {
        assert_eq!(sixteen_bit(&wav(&[format, &chunk(b"data", data)])), [16384, -32768], "{case}");
    }
}

#[test]
fn floats_past_full_scale_saturate() {
    let data = chunk(b"data", &[3.0, -3.0, f32::NAN].map(f32::to_le_bytes).concat());
    assert_eq!(sixteen_bit(&wav(&[&format(FLOAT, 1, 8000, 32), &data])), [32767, -32768, 0]);
}

#[test]
fn chunks_come_in_any_order_and_of_odd_lengths() {
    let (format, sampler) = (format(INTEGER, 1, 11025, 8), sampler(1, 3));
    let (data, note) = (chunk(b"data", &[1, 2, 3, 4, 5]), chunk(b"note", b"odd"));
    let unpadded = &data[..data.len() - 1];
    let orders: [[&[u8]; 4]; 4] = [
        [&format, &data, &sampler, &note],
        [&note, &sampler, &format, &data],
        [&data, &note, &sampler, &format],
        [&format, unpadded, &sampler, &note],
    ];
    for chunks in orders {
        let sound = SoundFile::from_bytes(&wav(&chunks)).unwrap();
        assert_eq!((sound.rate_hz(), sound.frames(), sound.loop_range()), (11025, 5, Some(1..4)));
        let Frames::Eight(stored) = sound.prepare(sound.depth()).data else { panic!("not 8-bit") };
        assert_eq!(stored[..8], [1, 2, 3, 4, 2, 3, 4, 2]);
    }
}

#[test]
fn a_loop_is_kept_inside_the_sound() {
    let loop_of = |start, last| {
        let chunks = [format(INTEGER, 1, 8000, 8), chunk(b"data", &[0; 4]), sampler(start, last)];
        SoundFile::from_bytes(&wav(&[&chunks.concat()])).unwrap().loop_range()
    };
    assert_eq!([loop_of(1, u32::MAX), loop_of(4, 9), loop_of(3, 1)], [Some(1..4), None, None]);
}

#[test]
fn data_written_to_a_pipe_runs_to_the_end() {
    let file = wav(&[&format(INTEGER, 1, 8000, 8), b"data\xFF\xFF\xFF\xFF\x80\x80\x80\x80"]);
    assert_eq!(SoundFile::from_bytes(&file).unwrap().frames(), 4);
}

/// At half of full scale.
fn sine(rate: u32, pitch: f64, frames: usize) -> Vec<f64> {
    (0..frames).map(|frame| (TAU * pitch * frame as f64 / f64::from(rate)).sin() / 2.0).collect()
}

fn levels_wav(rate: u32, channels: &[Vec<f64>], more: &[u8]) -> Vec<u8> {
    let levels = (0..channels[0].len()).flat_map(|frame| channels.iter().map(move |it| it[frame]));
    let data: Vec<u8> = levels.flat_map(|level| (level as f32).to_le_bytes()).collect();
    wav(&[&format(FLOAT, channels.len() as u16, rate, 32), &chunk(b"data", &data), more])
}

fn tone(rate: u32, pitch: f64, more: &[u8]) -> Vec<u8> {
    levels_wav(rate, &[sine(rate, pitch, 2000)], more)
}

fn snr_db(wanted: &[f64], got: &[i16]) -> f64 {
    assert!(got.len() >= wanted.len());
    let noise = wanted.iter().zip(got).map(|(wanted, &got)| (wanted - f64::from(got)).powi(2));
    10.0 * (wanted.iter().map(|level| level * level).sum::<f64>() / noise.sum::<f64>()).log10()
}

#[test]
fn high_rates_come_down_without_aliasing() {
    let prepared = SoundFile::from_bytes(&tone(88_200, 1.0, &[])).unwrap().prepare(Depth::Eight);
    assert_eq!((prepared.rate, prepared.frames), (Hertz::new(44_100), 1000));
    let peak =
        |pitch| sixteen_bit(&tone(96_000, pitch, &[]))[100..900].iter().copied().max().unwrap();
    assert!(peak(12_000.0).abs_diff(16384) < 20, "{}", peak(12_000.0));
    assert!(peak(25_000.0) < 8, "{}", peak(25_000.0));
}

#[test]
fn a_chosen_rate_keeps_what_fits_and_removes_the_rest() {
    for (from, to, pitch, gain) in [
        (44_100, 18_157, 1000.0, 1.0),
        (44_100, 18_157, 10_000.0, 0.0),
        (8000, 18_157, 3000.0, 1.0),
    ] {
        let file = levels_wav(from, &[sine(from, pitch, from as usize / 10)], &[]);
        let peak = sixteen_bit(&file).into_iter().max().map(f64::from).unwrap();
        let sound = SoundFile::from_bytes(&file).unwrap().resampled(to).unwrap();
        let Frames::Sixteen(data) = sound.prepare(Depth::Sixteen).data else {
            panic!("not 16-bit")
        };
        assert_eq!(sound.rate_hz(), to);
        for frame in 100..sound.frames() - 1100 {
            let wanted = gain * peak * (TAU * pitch * f64::from(frame) / f64::from(to)).sin();
            let error = f64::from(data[frame as usize]) - wanted;
            assert!(error.abs() < peak / 500.0, "{pitch} Hz is off by {error} at {frame}");
        }
    }
    let refusal = SoundFile::from_bytes(&tone(8000, 1.0, &[])).unwrap().resampled(0).unwrap_err();
    assert!(refusal.to_string().contains("limits are 1000 and 48000"));
}

#[test]
fn a_short_loop_keeps_its_pitch_when_the_rate_comes_down() {
    let file = tone(96_000, 96_000.0 / 101.0, &sampler(1899, 1999));
    let prepared = SoundFile::from_bytes(&file).unwrap().prepare(Depth::Sixteen);
    assert_eq!(prepared.loop_range.len(), 50);
    assert_eq!(prepared.rate, Hertz::from_clock(96_000 * 50, 101));
    for (frame, &level) in
        sixteen_bit(&file)[prepared.loop_range.start as usize..].iter().enumerate()
    {
        let wanted = 16384.0 * (TAU * (1899.0 / 101.0 + frame as f64 / 50.0)).sin();
        assert!((f64::from(level) - wanted).abs() < 8.0, "frame {frame}: {level}, not {wanted}");
    }
}

#[test]
fn errors_name_the_cause() {
    let (plain, data) = (format(INTEGER, 1, 8000, 8), chunk(b"data", &[0; 8]));
    let cases = [
        (Vec::new(), "is empty"),
        (b"some words".to_vec(), "not a WAV"),
        (b"RIFX....WAVE".to_vec(), "big-endian"),
        (tinpan_songs::module::Module::new("", 4, 1).to_bytes(), "a MOD song"),
        (wav(&[&plain]), "no data chunk"),
        (wav(&[&data]), "no fmt chunk"),
        (wav(&[&plain, &data])[..48].to_vec(), "truncated: the data chunk"),
        (wav(&[&plain, &data, &sampler(0, 3)[..20]]), "truncated: the smpl chunk"),
        (wav(&[&plain, &chunk(b"data", &[])]), "no frames"),
        (wav(&[&format(0x31, 1, 8000, 8), &data]), "GSM"),
        (wav(&[&format(INTEGER, 0, 8000, 8), &data]), "0 x 8 bits"),
        (wav(&[&format(INTEGER, 1, 0, 8), &data]), "rate is 0 Hz"),
        (wav(&[&format(INTEGER, 1, 800_000, 8), &data]), "768000"),
    ];
    for (file, cause) in cases {
        let message = SoundFile::from_bytes(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} should say {cause:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_damaged_file_is_refused_or_prepares(
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut file =
            wav(&[&format(INTEGER, 2, 96_000, 16), &sampler(2, 8), &chunk(b"data", &[7; 40])]);
        for (at, byte) in changes {
            *at.get_mut(&mut file) = byte;
        }
        if let Ok(sound) = SoundFile::from_bytes(&file) {
            let prepared = sound.prepare(Depth::Eight);
            prop_assert!(prepared.frames > 0 && prepared.loop_range.end <= prepared.frames);
            prop_assert!(prepared.rate <= Hertz::new(48_000));
        }
    }
}

//! Songs that are prepared for a machine's output rate, and the ramps of their volumes.

use std::f64::consts::TAU;

use tinpan::mixer::{Arithmetic, Frame, Interpolation, Linear, Nearest, Packed, Portable, Wide};
use tinpan::sample::Depth;
use tinpan::tracker::Repeat;
use tinpan::{Audio, Hertz};
use tinpan_assets::{SongFile, SongOptions};
use tinpan_songs::xm::{Cell, MIDDLE_C, Xm};

use crate::fixture::*;

const RATE: u32 = 18_157;

/// One channel, with a sine of 128 frames: 65 Hz at middle C.
fn sine(cells: &[Cell]) -> Xm {
    let mut song = xm(1, cells);
    let level = |frame: i32| (30_000.0 * (TAU * f64::from(frame) / 128.0).sin()) as i16;
    let instrument = &mut song.instruments[0];
    (instrument.frames, instrument.repeat) = ((0..128).map(level).collect(), 0..128);
    (instrument.volume, instrument.sixteen_bit) = (64, true);
    song
}

fn prepared(song: &Xm, output_hz: Option<u32>) -> SongFile {
    let options = SongOptions { depth: Depth::Eight, output_hz, ..SongOptions::default() };
    SongFile::from_bytes_with(&song.to_bytes(), options).unwrap()
}

/// Two seconds.
fn played<A: Arithmetic, F: Frame, I: Interpolation>(file: &SongFile, rate: u32) -> Vec<i32> {
    let mut audio = Audio::<_, 1>::new(Portable::<A, F, I>::new(), Hertz::new(rate));
    audio.play_song(&file.song());
    let mut out = vec![F::default(); 2 * rate as usize];
    audio.render(&mut out);
    out.into_iter().map(|frame| frame.levels()[0].into()).collect()
}

#[test]
fn a_resampled_note_has_a_step_of_one_and_keeps_its_pitch_and_level_at_any_rate() {
    for note in [MIDDLE_C - 7, MIDDLE_C + 5, MIDDLE_C + 40] {
        let song = sine(&[Cell::note(note, 1)]);
        let [plain, resampled] = [None, Some(RATE)].map(|rate| prepared(&song, rate));
        let mut player = started(&resampled.song(), Repeat::Once);
        let hertz = Trace::from(&mut player, &mut Listener::default(), 1).each(|it| it.hertz)[0];
        assert!((hertz / f64::from(RATE) - 1.0).abs() * 65536.0 < Packed::UNIT_STEP_SNAP.into());
        for rate in [RATE, 10_512] {
            let [plain, resampled] = [&plain, &resampled].map(|file| {
                let out = played::<Packed, i8, Nearest>(file, rate);
                let rises = out.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
                (rises as f64, out.iter().map(|it| f64::from(it.abs())).sum::<f64>())
            });
            assert!((plain.0 - resampled.0).abs() <= 1.0 + plain.0 * 0.001, "{note} at {rate}");
            assert!((plain.1 / resampled.1 - 1.0).abs() < 0.03, "{note} at {rate}");
        }
    }
}

#[test]
fn copies_keep_to_their_budget_and_high_notes_get_smaller_samples() {
    let mut song = xm(1, &(20..84).map(|note| Cell::note(note, 1)).collect::<Vec<_>>());
    let frames = (0..100_000).map(|frame| (frame * 300) as i16).collect();
    (song.instruments[0].frames, song.instruments[0].repeat) = (frames, 0..0);
    let file = prepared(&song, Some(RATE));
    assert!(file.song().as_bytes().len() < 3 * 100_000);
    let trace =
        Trace::from(&mut started(&file.song(), Repeat::Once), &mut Listener::default(), 384);
    assert!(trace.each(|voice| voice.hertz).iter().all(|&hertz| hertz < 2.0 * f64::from(RATE)));
}

#[test]
fn changes_of_volume_do_not_click() {
    let cells: Vec<_> = (0..16).map(|row| REST.column([0x50, 0x10][row % 2])).collect();
    let mut song = sine(&[&[NOTE], &cells[..]].concat());
    let largest_step = |out: Vec<i32>| {
        let step = out.windows(2).map(|pair| (pair[0] - pair[1]).abs()).max().unwrap();
        f64::from(step) / f64::from(out.into_iter().max().unwrap())
    };
    let deep = SongFile::from_bytes(&song.to_bytes()).unwrap();
    // The sine's own steps are 0.9% of its peak at 44.1 kHz, and 5% without interpolation.
    let fine = largest_step(played::<Wide, i16, Linear>(&deep, 44_100));
    let coarse = largest_step(played::<Packed, i8, Nearest>(&prepared(&song, Some(RATE)), RATE));
    assert!(fine < 0.016 && coarse < 0.3, "{fine} and {coarse}");

    // In a quiet song, a jump that is too small to be smoothed is a larger part of the peak.
    song.instruments[0].frames.iter_mut().for_each(|frame| *frame /= 2);
    let quiet = SongFile::from_bytes(&song.to_bytes()).unwrap();
    let fine = largest_step(played::<Wide, i16, Linear>(&quiet, 44_100));
    assert!(fine < 0.016, "{fine} when it is quiet");
}

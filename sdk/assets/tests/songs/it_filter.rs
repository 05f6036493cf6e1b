//! Filters, heard through the mixer.

use std::f64::consts::TAU;

use tinpan_assets::{Omission, SongFile};

use crate::fixture::*;
use crate::it_file::*;

/// Plays a sine at the cutoff that `Z40` sets, which is 110 Hz raised by 1/4 + 64/24 octaves.
fn sine(rows: &[&str]) -> It {
    let frames = (0..32).map(|at| (8000.0 * (f64::from(at) * TAU / 32.0).sin()) as i16).collect();
    let sample = ItSample {
        frames,
        repeat: 0..32,
        flags: SIXTEEN_BIT,
        rate_hz: 32 * 831,
        ..ItSample::default()
    };
    It { samples: vec![sample], ..It::new(rows) }
}

/// The level late in each of the first four rows, in decibels above the unfiltered sine's.
fn levels(song: &It) -> [f64; 4] {
    let peaks = |song: &It| {
        let frames = rendered(&SongFile::from_bytes(&song.to_bytes()).unwrap().song());
        std::array::from_fn::<_, 4, _>(|row| peak(&frames[5292 * row + 4600..][..600]))
    };
    let plain = peaks(&sine(&["C-5 01"]))[0];
    peaks(song).map(|peak| 20.0 * (peak / plain).log10())
}

#[track_caller]
fn assert_near(heard: &[f64], wanted: &[i8]) {
    assert!(
        heard.iter().zip(wanted).all(|(heard, &wanted)| (heard - f64::from(wanted)).abs() < 1.0),
        "{heard:.1?}"
    );
}

#[test]
fn the_response_is_that_of_two_poles_and_follows_the_note() {
    assert_near(&levels(&sine(&["C-3 01 Z40", "C-5", "C-6", "C-7"])), &[0, -1, -12, -24]);
}

#[test]
fn a_sweep_is_heard_within_a_note_and_stays_when_it_is_over() {
    assert_near(&levels(&sine(&["C-5 01", "Z28", "Z10"])), &[0, -11, -24, -24]);
}

#[test]
fn resonance_raises_the_cutoff_s_level_without_clipping_the_sample() {
    let mut song = sine(&["C-5 01"]).with_instrument(&[(CUTOFF, &[0xC0, 0x80 | 80])]);
    assert_near(&levels(&song), &[14; 4]);
    song.rows[0] = "C-5 01 Z80".into();
    assert_near(&levels(&song), &[-1; 4]);
}

#[test]
fn an_envelope_scales_the_cutoff_and_a_song_can_have_its_own_macro() {
    let to_half = [0x81, 2, 0, 0, 0, 0, 32, 0, 0, 0, 10, 0];
    let song =
        sine(&["C-5 01"]).with_instrument(&[(CUTOFF, &[0x80 | 80]), (PITCH_ENVELOPE, &to_half)]);
    assert_near(&levels(&song)[1..], &[-11; 3]);
    let fixed = It { first_macro: Some("F0F000 10"), ..sine(&["C-5 01 Z7F"]) };
    assert_near(&levels(&fixed), &[-24; 4]);
}

#[test]
fn filters_keep_to_their_budget_and_say_what_that_costs() {
    let prepared = |frames: usize, cutoffs: std::ops::Range<u8>| {
        let rows: Vec<_> = cutoffs.map(|cutoff| format!("C-5 01 Z{cutoff:02X}")).collect();
        let samples =
            vec![ItSample { frames: vec![999; frames], repeat: 0..0, ..ItSample::default() }];
        let file = SongFile::from_bytes(&It { rows, samples, ..It::new(&[]) }.to_bytes()).unwrap();
        assert!(file.song().as_bytes().len() < frames + 2 * (256 << 10) + 30_000);
        file.omissions().to_vec()
    };
    assert_eq!(prepared(20_000, 0..8), []);
    assert_eq!(prepared(20_000, 0..100), [Omission::SteppedFilters(1)]);
    assert_eq!(prepared(200_000, 0..100), [Omission::Filters(1)]);
}

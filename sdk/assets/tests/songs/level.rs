//! How loud songs play.

use tinpan_assets::{Level, SongFile, SongOptions};
use tinpan_songs::xm::{Instrument, Xm};

use crate::fixture::*;
use crate::it_file::It;
use crate::s3m;

/// So many of 32 channels play a square wave of this height in the centre, at this pre-amp.
fn square(channels: usize, height: i16, preamp: u8) -> Vec<u8> {
    let mut song = Xm::new("", 32, 1);
    let frames = [[height; 32], [-height; 32]].concat();
    song.add(Instrument { frames, repeat: 0..64, volume: 64, ..Instrument::default() });
    (32 - channels..32).for_each(|channel| *song.cell(0, channel) = NOTE);
    [&song.to_bytes()[..], b"STPM.APS\x01\0", &[preamp]].concat()
}

fn peak_at(level: Level, file: &[u8]) -> f64 {
    let options = SongOptions { level, ..SongOptions::default() };
    peak(&rendered(&SongFile::from_bytes_with(file, options).unwrap().song()))
}

#[track_caller]
fn assert_near(heard: f64, wanted: f64) {
    assert!((heard / wanted - 1.0).abs() < 0.02, "{heard}, not {wanted}");
}

/// libopenmpt gives a centred voice at a pre-amp of 48 three sixteenths of full scale, and Tinpan
/// is 2 dB above that.
const CENTRED: f64 = 3.0 / 16.0 * 1.26;

#[test]
fn the_preamp_sets_the_level_and_silent_channels_do_not() {
    assert_near(peak_at(Level::Tracker, &square(1, 8192, 48)), CENTRED / 4.0);
    assert_near(peak_at(Level::Tracker, &square(3, 8192, 24)), 3.0 * CENTRED / 8.0);
    // More than a mixer's voice can give, so the sample is raised.
    assert_near(peak_at(Level::Tracker, &square(1, 8192, 240)), 5.0 * CENTRED / 4.0);
}

#[test]
fn an_s3m_s_master_volume_and_an_it_s_mixing_volume_are_heard() {
    let gain =
        |file: Vec<u8>| f64::from(SongFile::from_bytes(&file).unwrap().song().gain()) / 2048.0;
    let (s3m, it) = (s3m::file(&[0], &["40 01"]), It::new(&["C-5 01"]).to_bytes());
    assert_near(gain(patched(s3m.clone(), 51, &[0x80 | 96])), 2.0 * CENTRED);
    assert_near(gain(patched(s3m, 51, &[66])), CENTRED);
    assert_near(gain(patched(it, 0x31, &[24])), CENTRED / 2.0);
}

#[test]
fn a_song_is_turned_down_only_as_far_as_it_would_clip() {
    let file = SongFile::from_bytes(&square(20, 16384, 48)).unwrap();
    assert_near(f64::from(file.song().gain()) / 1024.0, 0.98 / (20.0 * 0.5 * 0.5));
    assert_near(peak(&rendered(&file.song())), 0.98);
}

#[test]
fn a_program_can_choose_another_level() {
    let file = square(1, 8192, 48);
    let level = |text: &str| peak_at(text.parse().unwrap(), &file);
    assert_near(level("6"), CENTRED / 2.0);
    assert_near(level("-6"), CENTRED / 8.0);
    assert_near(level("shared"), 0.5 / 4.0 / 32f64.sqrt());
    assert_near(peak_at(Level::Normalised, &square(2, 8192, 48)), 0.98);
    assert!("25".parse::<Level>().is_err());
}

#[test]
fn a_four_channel_mod_has_half_of_full_scale_for_each_channel() {
    let file = SongFile::load(tinpan_songs::assets_dir().join("4ch.mod")).unwrap();
    assert_eq!(file.song().gain(), 512);
}

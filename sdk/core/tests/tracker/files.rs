use std::ops::Range;

use tinpan::sample::{Aligned, Layout, Shape};
use tinpan::tracker::{Command, Player, Repeat, SongError};
use tinpan::{ModError, Song};
use tinpan_songs::module::Module;

use crate::fixture::*;

pub fn patched(mut file: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    file[at..][..bytes.len()].copy_from_slice(bytes);
    file
}

/// The shape and first frames of the sample that the song starts with.
pub fn first_sample(file: &[u8]) -> (Shape, [u8; 3]) {
    let (song, mut player, mut log) = (prepare(file), Player::<8>::new(), Log::default());
    player.start(&song).unwrap();
    player.tick(&mut log);
    let start = log.0.into_iter().find_map(|(_, command)| match command {
        Command::Start { sample, .. } => Some(sample),
        _ => None,
    });
    let sample = start.unwrap();
    let at = sample.address(0).addr() - song.as_bytes().as_ptr().addr();
    (*sample.shape(), *song.as_bytes()[at..].first_chunk().unwrap())
}

#[test]
fn errors_name_the_cause() {
    let good = module(4, 2, &[note(C2, SHARP, 0)]).to_bytes();
    let blank = || vec![0; 2000];
    let mut endless = module(4, 1, &[]);
    (0..4).for_each(|channel| *endless.cell(channel, channel) = effect(0xE6F));
    let cases = [
        (Vec::new(), "the file is empty"),
        (good[..500].to_vec(), "500 bytes, but a MOD's header should reach 1084"),
        (good[..2000].to_vec(), "2000 bytes, but a MOD's patterns should reach 3132"),
        (good[..4000].to_vec(), "4000 bytes, but a MOD's samples should reach"),
        (blank(), "not a MOD"),
        (b"Extended Module: short".to_vec(), "(XM)"),
        (patched(blank(), 44, b"SCRM"), "(S3M)"),
        (patched(blank(), 0, b"IMPM"), "(IT)"),
        (patched(blank(), 0, b"RIFF....WAVE"), "a WAV sound"),
        (patched(module(4, 1, &[note(C2, EMPTY, 0)]).to_bytes(), 1080, b"FLT4"), "synthesised"),
        (patched(good.clone(), 1080, b"33CH"), "33 channels; the limit is 32"),
        (patched(good.clone(), 950, &[0]), "order list is empty"),
        (endless.to_bytes(), "limit of 4096"),
    ];
    for (file, cause) in cases {
        let message = Song::prepared_size(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} should say {cause:?}");
    }
}

#[test]
fn a_title_that_looks_like_another_format_is_only_a_title() {
    let title = |text: &[u8]| prepare(&patched(Module::new("", 4, 1).to_bytes(), 0, text)).title();
    assert_eq!(title(b"IMPM"), "IMPM");
    assert_eq!(title(b" caf\xE9\x1Bnoir \0junk"), "café noir");
    assert_eq!(title(&[0xFC; 20]), "ü".repeat(20));
}

#[test]
fn a_last_sample_that_is_cut_short_plays_what_is_left() {
    let file = module(4, 1, &[note(C2, SHARP, 0)]).to_bytes();
    let shape = Layout::new(10, 0..10).shape();
    assert_eq!(first_sample(&file[..file.len() - 6]), (shape, [0x80, 0x81, 0x82]));
}

#[test]
fn loops_are_read_as_their_tracker_meant_them() {
    let cases: [(usize, Range<usize>, u32, Range<u32>); 6] = [
        (4, 1000..2000, 2000, 1000..2000),
        // ProTracker plays the whole sample before a loop from its start.
        (4, 0..2000, 4096, 0..2000),
        (6, 0..2000, 2000, 0..2000),
        // Soundtracker counts the start in bytes.
        (4, 4000..6000, 4000, 2000..4000),
        (4, 100..9000, 4096, 100..4096),
        (4, 0..4, 4096, 0..0),
    ];
    for (channels, written, first_end, heard) in cases {
        let mut module = module(channels, 1, &[note(C2, ONE_SHOT, 0)]);
        module.samples[usize::from(ONE_SHOT) - 1].repeat = written;
        assert_eq!(first_sample(&module.to_bytes()).0, Layout::new(first_end, heard).shape());
    }
}

#[test]
fn unused_samples_and_patterns_are_dropped() {
    let small = module(4, 1, &[note(C2, LOOPED, 0)]);
    let mut padded = module(4, 2, &[note(C2, LOOPED, 0)]);
    *padded.cell(64, 0) = note(C2, ONE_SHOT, 0);
    // The second pattern stays in the order list, past the song's end.
    let padded = prepare(&patched(padded.to_bytes(), 950, &[1]));
    assert_eq!(padded.as_bytes(), prepare(&small.to_bytes()).as_bytes());
    assert!(padded.as_bytes().len() < 2000);
}

#[test]
fn eight_channels_under_the_tag_for_four_are_found_by_size() {
    let mut module = module(8, 1, &[]);
    module.samples.truncate(1);
    assert_eq!(prepare(&patched(module.to_bytes(), 1080, b"M.K.")).tracker_channels(), 8);
}

#[test]
fn the_buffer_must_hold_the_prepared_size() {
    let file = module(4, 1, &[note(C2, ONE_SHOT, 0)]).to_bytes();
    let needed = Song::prepared_size(&file).unwrap();
    assert_eq!(prepare(&file).as_bytes().len(), needed);
    let refusal = Song::from_mod(&file, &mut Aligned([0; 4096])).unwrap_err();
    assert_eq!(refusal, ModError::BufferTooSmall { needed });
}

#[test]
fn prepared_bytes_are_checked() {
    let bytes = prepare(&module(4, 1, &[]).to_bytes()).as_bytes();
    let check = |bytes| Song::from_prepared(Aligned::from_bytes(bytes).unwrap()).err();
    assert_eq!(check(bytes), None);
    assert_eq!(check(&bytes[4..]), Some(SongError::NotPrepared));
    assert_eq!(check(&bytes[..8]), Some(SongError::Truncated));
    assert_eq!(check(&bytes[..bytes.len() - 4]), Some(SongError::Truncated));
    let mut newer = Aligned([0; 1024]);
    newer.0[..bytes.len()].copy_from_slice(bytes);
    newer.0[4] += 1;
    assert_eq!(Song::from_prepared(&newer).err(), Some(SongError::OtherVersion));
}

#[test]
fn a_prepared_song_must_hold_its_samples_whatever_size_it_states() {
    let file = module(4, 1, &[note(428, ONE_SHOT, 0)]).to_bytes();
    let bytes = prepare(&file).as_bytes();
    let size = bytes.len() - 4;
    let mut cut = Box::new(Aligned([0; 1 << 16]));
    cut.0[..size].copy_from_slice(&bytes[..size]);
    cut.0[8..12].copy_from_slice(&(size as u32).to_le_bytes());
    let data = Aligned::from_bytes(&cut.0[..size]).unwrap();
    assert_eq!(Song::from_prepared(data).err(), Some(SongError::Truncated));
}

#[test]
fn the_bundled_songs_keep_four_voices_busy_for_as_long_as_they_say() {
    for (name, file) in tinpan_songs::bundled().iter().filter(|(name, _)| name.ends_with(".mod")) {
        let (song, mut player, mut log) = (prepare(file), Player::<4>::new(), Log::default());
        player.set_repeat(Repeat::Once);
        player.start(&song).unwrap();
        let mut milliseconds = 0;
        while let Some(tempo) = player.tick(&mut log) {
            milliseconds += 2500 / u32::from(tempo);
            let silent = (0..4).find(|&channel| player.channel_volume(channel).level() == 0);
            assert_eq!(silent, None, "{name} at {:?}", player.position());
        }
        assert!(milliseconds == song.duration_ms() && milliseconds >= 20_000, "{name}");
        for (_, command) in log.0.iter().filter(|_| *name == "chip.mod") {
            if let Command::Start { sample, .. } | Command::Swap(Some(sample)) = command {
                assert!((1..=32).contains(&sample.shape().loop_frames));
            }
        }
    }
}

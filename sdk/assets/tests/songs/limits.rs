//! Songs at the limits of the prepared format.

use tinpan::mixer::{Nearest, Portable, Wide};
use tinpan::{Audio, Hertz, Volume};
use tinpan_assets::SongFile;
use tinpan_songs::xm::Xm;

use crate::fixture::*;

#[test]
fn a_pattern_of_512_rows_plays_at_512_beats_a_minute() {
    let file = patched(patched(xm(1, &[NOTE]).to_bytes(), 78, &[0, 2]), 341, &[0, 2]);
    let trace = Trace::of(&file, 513 * 6);
    assert!(trace.0.iter().all(|&(_, tempo, _)| tempo == 512));
    assert!(trace.rows().into_iter().eq((0..512).chain([0]).map(|row| (0, row))));
}

#[test]
fn mutes_and_meters_go_by_the_trackers_channels() {
    let mut song = Xm::new("Wide", 100, 1);
    song.instruments = xm(1, &[]).instruments;
    (36..100).for_each(|channel| *song.cell(0, channel) = NOTE);
    let file = SongFile::from_bytes(&song.to_bytes()).unwrap();
    let song = file.song();
    assert_eq!((song.channels(), song.tracker_channels()), (64, 100));

    let mut audio = Audio::<_, 64>::new(Portable::<Wide, i16, Nearest>::new(), Hertz::new(8000));
    audio.play_song(&song);
    // Before its note has a voice.
    audio.mute_channel(99, true);
    audio.render(&mut [0; 500]);
    let is_heard = |channel: &usize| audio.channel_volume(*channel) != Volume::SILENT;
    assert!((0..128).filter(is_heard).eq(36..99));

    (36..99).for_each(|channel| audio.mute_channel(channel, true));
    let mut out = [1; 500];
    audio.render(&mut out);
    assert_eq!(out[250..], [0; 250]);
}

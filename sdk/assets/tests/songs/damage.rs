//! Whatever the bytes, nothing panics, hangs or points outside the song.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use tinpan::mixer::{Linear, Portable, Wide};
use tinpan::sample::Aligned;
use tinpan::tracker::Repeat;
use tinpan::{Audio, Hertz, Song};
use tinpan_assets::SongFile;
use tinpan_songs::xm::{Cell, Envelope, Instrument, Xm};

use crate::fixture::*;
use crate::it_file::{It, ItSample, NEW_NOTE_ACTION, VOLUME_ENVELOPE, instrument};
use crate::s3m;

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Rows of two patterns, channels, and cells.
pub fn cells(channels: usize) -> impl Strategy<Value = Vec<(usize, usize, Cell)>> {
    let note = prop_oneof![Just(0), Just(49), 0..98u8];
    let effect = prop_oneof![Just((0, 0)), (0..36u8, any::<u8>()), (Just(14), any::<u8>())];
    let cell = (note, 0..3u8, prop_oneof![Just(0), any::<u8>()], effect).prop_map(
        |(note, instrument, volume, (effect, parameter))| Cell {
            note,
            instrument,
            volume,
            effect,
            parameter,
        },
    );
    prop::collection::vec((0..128usize, 0..channels, cell), 0..100)
}

fn files() -> impl Strategy<Value = Vec<u8>> {
    let tracker = prop::sample::select(&[FAST_TRACKER, "OpenMPT 1.16", "OpenMPT 1.22.07.19"][..]);
    let xms = (cells(2), any::<bool>(), tracker).prop_map(|(cells, linear, tracker)| {
        let mut song = Xm::new("", 2, 2);
        let points = vec![(0, 0), (3, 64), (9, 5)];
        let envelope = Envelope { points, sustain: Some(1), repeat: Some((0, 2)) };
        let plain = Instrument { frames: vec![9; 20], volume: 64, ..Instrument::default() };
        let (envelopes, vibrato) = ([envelope.clone(), envelope], [0, 9, 9, 9]);
        song.add(Instrument {
            sixteen_bit: true,
            repeat: 2..9,
            envelopes,
            vibrato,
            ..plain.clone()
        });
        song.add(plain);
        song.linear = linear;
        cells.into_iter().for_each(|(row, channel, cell)| *song.cell(row, channel) = cell);
        saved_by(tracker, &song)
    });
    let rows =
        prop::collection::vec("([0-9F][0-9EF] 0[0-2] )?(v[0-9A-F]{2} )?[A-Z][0-9A-F]{2}", 0..64);
    let s3ms = rows
        .prop_map(|rows| s3m::file(&[0, 254, 0], &rows.iter().map(|it| &**it).collect::<Vec<_>>()));
    let cell =
        "([A-G]-[0-9] |=== |~~~ )?(0[0-3] )?(c[0-9A-F]{2} )?([A-Z][0-9A-F]{2}|S[79][0-9A-F])";
    let its = (prop::collection::vec(cell, 0..32), any::<[u8; 2]>()).prop_map(
        |(rows, [flags, action])| {
            let mut song = It::new(&rows.iter().map(|it| &**it).collect::<Vec<_>>());
            song.samples[0] = ItSample {
                frames: vec![900; 40],
                repeat: 2..30,
                sustain: 9..35,
                flags: flags & 0xCA,
                ..ItSample::default()
            };
            song.instruments.push(instrument(&[
                (NEW_NOTE_ACTION, &[action & 3]),
                (VOLUME_ENVELOPE, &[5, 2, 0, 0, 0, 0, 64, 0, 0, 0, 20, 0]),
            ]));
            song.flags = flags & 0x3D;
            song.to_bytes()
        },
    );
    prop_oneof![xms, s3ms, its]
}

fn changes() -> impl Strategy<Value = Vec<(Index, u8)>> {
    prop::collection::vec(any::<(Index, u8)>(), 0..20)
}

fn play_a_while(song: &Song, data: &[u8]) {
    // Damage can ask for more voices than the fixture has.
    if song.channels() > 32 {
        return;
    }
    let (mut player, mut listener) = (started(song, Repeat::Loop), Listener::default());
    Trace::from(&mut player, &mut listener, 300);
    player.seek(1);
    Trace::from(&mut player, &mut listener, 300);
    let bounds = data.as_ptr_range();
    for sample in listener.samples {
        let end = sample.address(sample.shape().stored_frames());
        assert!(bounds.start <= sample.address(0) && end <= bounds.end);
    }
    let mut audio = Audio::<_, 32>::new(Portable::<Wide, i16, Linear>::new(), Hertz::new(4000));
    audio.play_song(song);
    audio.render(&mut [0; 4000]);
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_damaged_file_is_refused_or_plays(mut file in files(), changes in changes(), cut in 0..900usize) {
        for (at, byte) in changes {
            *at.get_mut(&mut file) = byte;
        }
        file.truncate(file.len() - cut.saturating_sub(600));
        if let Ok(file) = SongFile::from_bytes(&file) {
            play_a_while(&file.song(), file.song().as_bytes());
        }
    }

    #[test]
    fn a_song_plays_for_its_duration_and_safely_once_damaged(file in files(), changes in changes()) {
        let Ok(file) = SongFile::from_bytes(&file) else { return Ok(()) };
        let (mut player, mut listener) = (started(&file.song(), Repeat::Once), Listener::default());
        let tempos = std::iter::from_fn(|| player.tick(&mut listener));
        let played: f64 = tempos.map(|tempo| 2.5 / f64::from(tempo)).sum();
        prop_assert!((played - file.duration_s()).abs() < 0.001);

        let mut data = Box::new(Aligned([0; 1 << 16]));
        let length = file.song().as_bytes().len().min(data.0.len());
        data.0[..length].copy_from_slice(&file.song().as_bytes()[..length]);
        for (at, byte) in changes {
            data.0[at.index(length)] = byte;
        }
        if let Ok(song) = Song::from_prepared(&*data) {
            play_a_while(&song, &data.0);
        }
    }
}

//! Whatever the bytes, nothing panics, hangs or points outside the song.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use tinpan::Song;
use tinpan::sample::Aligned;
use tinpan::tracker::{Command, Player, Repeat};
use tinpan_songs::module::PERIODS;

use crate::fixture::*;

const BUFFER: usize = 1 << 18;

/// A MOD with random cells in its two patterns.
fn files() -> impl Strategy<Value = Vec<u8>> {
    let period = prop_oneof![Just(0), prop::sample::select(&PERIODS[..])];
    let effect = prop_oneof![0..0x1000u16, 0xE00..0xF00u16, 0xE60..0xE63u16, 0xEF0..0xF00u16];
    let cells = prop::collection::vec((0..128usize, 0..4usize, period, 0..6u8, effect), 0..120);
    let tag = prop::sample::select(&[None, None, Some(b"FLT8"), Some(b"CD61"), Some(&[0; 4])][..]);
    (4..6usize, cells, tag).prop_map(|(channels, cells, tag)| {
        let mut module = module(channels, 2, &[]);
        module.samples[usize::from(ONE_SHOT) - 1].frames.truncate(100);
        for (row, channel, period, instrument, effect) in cells {
            *module.cell(row, channel) = note(period, instrument, effect);
        }
        let file = module.to_bytes();
        match tag {
            None => file,
            Some([0, ..]) => crate::dialects::untagged(&module),
            Some(tag) => [&file[..1080], tag, &file[1084..], &[0; 2048]].concat(),
        }
    })
}

fn changes() -> impl Strategy<Value = Vec<(Index, u8)>> {
    prop::collection::vec(any::<(Index, u8)>(), 0..40)
}

fn play_a_while(song: &Song, data: &Aligned<[u8]>) {
    let (mut player, mut log) = (Player::<64>::new(), Log::default());
    player.start(song).unwrap();
    for order in 0..2 {
        player.seek(order);
        for _ in 0..500 {
            assert!(player.tick(&mut log).is_none_or(|tempo| tempo >= 32));
        }
    }
    let bounds = data.0.as_ptr_range();
    for (_, command) in log.0 {
        if let Command::Start { sample, .. } | Command::Swap(Some(sample)) = command {
            let end = sample.address(sample.shape().stored_frames());
            assert!(bounds.start <= sample.address(0) && end <= bounds.end);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_damaged_mod_is_refused_or_plays(mut file in files(), changes in changes(), cut in 0..400usize) {
        for (at, byte) in changes {
            *at.get_mut(&mut file) = byte;
        }
        file.truncate(file.len() - cut.saturating_sub(200));
        let mut buffer = Box::new(Aligned([0; BUFFER]));
        if Song::from_mod(&file, &mut *buffer).is_ok() {
            play_a_while(&Song::from_prepared(&*buffer).unwrap(), &*buffer);
        }
    }

    #[test]
    fn a_damaged_prepared_song_is_refused_or_plays(file in files(), changes in changes()) {
        let mut buffer = Box::new(Aligned([0; BUFFER]));
        let Ok(song) = Song::from_mod(&file, &mut *buffer) else { return Ok(()) };
        let tables_and_rows = song.as_bytes().len().min(2000);
        for (at, byte) in changes {
            buffer.0[at.index(tables_and_rows)] = byte;
        }
        if let Ok(song) = Song::from_prepared(&*buffer) {
            play_a_while(&song, &*buffer);
        }
    }

    #[test]
    fn a_song_plays_for_its_duration(file in files()) {
        let mut buffer = Box::new(Aligned([0; BUFFER]));
        let Ok(song) = Song::from_mod(&file, &mut *buffer) else { return Ok(()) };
        let mut player = Player::<8>::new();
        player.set_repeat(Repeat::Once);
        player.start(&song).unwrap();
        let tempos = std::iter::from_fn(|| player.tick(&mut Log::default()));
        let played: f64 = tempos.map(|tempo| 2500.0 / f64::from(tempo)).sum();
        prop_assert!((played - f64::from(song.duration_ms())).abs() < 1.0 + played * 1e-5);
    }
}

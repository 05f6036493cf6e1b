//! A MOD's command stream against its rows.

use tinpan::mixer::{Nearest, Portable, Wide};
use tinpan::sample::Aligned;
use tinpan::tracker::Repeat;
use tinpan::{Audio, Event, Hertz, Song};
use tinpan_assets::{SongBank, SongFile};
use tinpan_atari_st_reference::Paired;
use tinpan_songs::module::{Cell, Module, PERIODS, ROWS, Sample};

const RATE: Hertz = Hertz::new(8000);

type Fast<'a> = Audio<'a, Portable<Paired<8>, [i16; 2], Nearest>, 4>;

/// Seeded notes and every effect, with its tempo changes, delays, loops, jumps and swaps.
fn jumble(seed: u32) -> SongFile {
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as usize % limit
    };
    let mut module = Module::new("Jumble", 4, 3);
    for (frames, repeat) in [(40, 0..40), (700, 0..0), (2000, 1000..1500), (0, 0..0)] {
        let frames = (0..frames).map(|_| below(256) as i8).collect();
        module.add(Sample { frames, volume: 20 + below(45) as u8, repeat, ..Sample::default() });
    }
    for (row, channel) in (0..3 * ROWS).flat_map(|row| (0..4).map(move |channel| (row, channel))) {
        let effect = match below(16) {
            0xB | 0xD if below(8) != 0 => 0,
            0xF => 0xF00 + [1 + below(6), 100 + below(150)][below(2)],
            0xE if below(2) == 0 => 0xE90 + below(0x50),
            code => (code << 8) + below(256),
        };
        let period = [0, PERIODS[below(36)]][below(2)];
        *module.cell(row, channel) = Cell::new(period, below(5) as u8, effect as u16);
    }
    SongFile::from_bytes(&module.to_bytes()).unwrap()
}

/// The sound and the events of so many tenths of a second.
fn play(audio: &mut Fast, tenths: usize) -> (Vec<[i16; 2]>, Vec<(Event, usize)>) {
    let (mut out, mut events) = (vec![[0; 2]; 800 * tenths], Vec::new());
    audio.render_with(&mut out, |event, frame| events.push((event, frame)));
    (out, events)
}

fn started<'a>(song: &Song<'a>, repeat: Repeat) -> Fast<'a> {
    let mut audio = Fast::new(Portable::new(), RATE);
    audio.set_song_repeat(repeat);
    audio.play_song(song);
    audio
}

#[test]
fn a_stream_plays_what_the_rows_do() {
    for file in (0..8).map(jumble) {
        let (rows, stream) = (file.clone().with_seven_bits(), file.for_fast_mixer());
        assert!(stream.song().as_bytes().len() > rows.song().as_bytes().len());
        let tenths = rows.song().duration_ms().min(30_000) as usize / 100 + 2;
        let [from_rows, from_stream] =
            [&rows, &stream].map(|file| play(&mut started(&file.song(), Repeat::Once), tenths));
        assert_eq!(from_rows.1, from_stream.1);
        assert!(from_rows.0 == from_stream.0);
    }
}

#[test]
fn a_stream_loops_seeks_and_jumps_to_the_same_rows() {
    let file = SongFile::load(tinpan_songs::assets_dir().join("chip.mod")).unwrap();
    let [from_rows, from_stream] =
        [file.clone().with_seven_bits(), file.for_fast_mixer()].map(|file| {
            let song = file.song();
            let mut audio = started(&song, Repeat::Loop);
            assert!(audio.seek_song(song.orders() - 1));
            let looped = play(&mut audio, 100).1;
            assert!(audio.queue_song_jump(2));
            let (sound, jumped) = play(&mut audio, 100);
            assert!(sound[70_000..].iter().any(|frame| frame[0] > 1000));
            (looped, jumped)
        });
    assert_eq!(from_rows, from_stream);
}

#[test]
fn any_other_mixer_plays_the_rows_as_loud_as_with_eight_bits() {
    let file = jumble(1);
    let [plain, fast] = [file.clone(), file.for_fast_mixer()].map(|file| {
        // As `include_song!` stores it.
        let bank = SongBank::new(&[file.song()]);
        let mut data = Box::new(Aligned([0; 1 << 16]));
        data.0[..bank.bytes.len()].copy_from_slice(&bank.bytes);
        let mut audio = Audio::<_, 4>::new(Portable::<Wide, i16, Nearest>::new(), RATE);
        audio.play_song(&Song::from_prepared(&*data).unwrap());
        let mut out = vec![0; 16_000];
        audio.render(&mut out);
        out
    });
    assert!(plain.iter().any(|&level| level > 8000));
    // Each of four channels loses a bit, at a quarter of full scale.
    assert!(plain.iter().zip(fast).all(|(plain, fast)| plain.abs_diff(fast) <= 400));
}

#[test]
fn a_damaged_stream_is_safe_to_play() {
    let file = jumble(2).for_fast_mixer();
    let bytes = file.song().as_bytes();
    for seed in 1..60 {
        let mut data = Box::new(Aligned([0; 1 << 16]));
        data.0[..bytes.len()].copy_from_slice(bytes);
        for at in (16 + seed..bytes.len()).step_by(7 + seed) {
            data.0[at] = (at * seed) as u8;
        }
        play(&mut started(&Song::from_prepared(&*data).unwrap(), Repeat::Loop), 3);
    }
}

//! Impulse Tracker's effects, instruments and samples. A row is six ticks.

use tinpan::sample::Depth;
use tinpan_assets::{Omission, SongFile, SongOptions};

use crate::fixture::*;
use crate::it_file::*;
use crate::storage::first_frames;

fn play(song: &It) -> Trace {
    Trace::of(&song.to_bytes(), 6 * song.rows.len())
}

fn last_row<T: Clone>(ticks: Vec<T>) -> Vec<T> {
    ticks[ticks.len() - 6..].to_vec()
}

/// From 0 to 64, and 0 once the voice has stopped.
fn volumes(trace: &Trace) -> Vec<u16> {
    trace.each(|voice| u16::from(voice.sounding) * (voice.volume + 2) / 4)
}

/// Of all the voices that sound on the last row's last tick, quietest first.
fn last_volumes(song: &It) -> Vec<u16> {
    let voices =
        play(song).0.pop().unwrap().2.into_iter().filter(|it| it.sounding && it.volume != 0);
    let mut volumes: Vec<_> = voices.map(|voice| (voice.volume + 2) / 4).collect();
    volumes.sort_unstable();
    volumes
}

#[test]
fn pitch_effects() {
    let cases: [(u8, &[&str], [i32; 6]); 13] = [
        (0, &["D#6 01"], [960; 6]),
        (0, &["C-5 01 F02"], [0, 8, 16, 24, 32, 40]),
        (0, &["C-5 01 EF2", "EE3"], [-11; 6]),
        (0, &["C-5 01 c74"], [0, 16, 32, 48, 64, 80]),
        (0, &["C-5 01", "C#5 G06"], [0, 24, 48, 64, 64, 64]),
        (0, &["C-5 01", "D-5 cC4"], [0, 32, 64, 96, 128, 128]),
        (0, &["C-5 01 E01", "C-6 G00"], [-20, -16, -12, -8, -4, 0]),
        (COMPATIBLE_GXX, &["C-5 01 E01", "C-6 G00"], [-20; 6]),
        (0, &["C-5 01 S11", "D-5 G06"], [0, 64, 64, 128, 128, 128]),
        (0, &["C-5 01 J47"], [0, 256, 448, 0, 256, 448]),
        (0, &["C-5 01 H84"], [11, 16, 11, 0, -11, -16]),
        (0, &["C-5 01 U84"], [2, 4, 2, 0, -2, -4]),
        (OLD_EFFECTS, &["C-5 01 H84"], [0, -20, -32, -20, 0, 20]),
    ];
    for (flags, rows, wanted) in cases {
        assert_eq!(
            last_row(play(&It { flags: LINEAR | flags, ..It::new(rows) }).pitches()),
            wanted,
            "{rows:?}"
        );
    }
    let amiga = It { flags: 0, ..It::new(&["C-5 01 E02"]) };
    assert_periods(&play(&amiga).periods(), &[1712, 1720, 1728, 1736, 1744, 1752]);
}

#[test]
fn volume_effects() {
    let cases: [(&[&str], [u16; 6]); 15] = [
        (&["C-5 01 D02"], [32, 30, 28, 26, 24, 22]),
        (&["C-5 01 D3F", "D00"], [38; 6]),
        (&["C-5 01 v40 D0F"], [49, 34, 19, 4, 0, 0]),
        (&["C-5 01 D23"], [32; 6]),
        (&["C-5 01 c44", "c5F"], [35, 32, 29, 26, 23, 20]),
        (&["C-5 01 M20", "N40"], [16, 18, 20, 22, 24, 26]),
        (&["C-5 01 V40", "W08"], [16, 14, 12, 10, 8, 6]),
        (&["C-5 01 V81"], [32; 6]),
        (&["C-5 01 I21"], [32, 32, 0, 32, 32, 0]),
        (&["C-5 01 R84"], [32, 38, 40, 38, 32, 27]),
        (&["C-5 01 SC2", "v40"], [0; 6]),
        (&["C-5 01 SD2"], [0, 0, 32, 32, 32, 32]),
        (&["C-5 01 Q32"], [32, 32, 28, 28, 24, 24]),
        (&["C-5 01 v01", "01"], [32; 6]),
        (&["C-5 01", "=== v10", "~~~"], [16; 6]),
    ];
    for (rows, wanted) in cases {
        assert_eq!(last_row(volumes(&play(&It::new(rows)))), wanted, "{rows:?}");
    }
}

#[test]
fn pan_effects_and_an_instrument_s_own_pan() {
    let cases: [(&[&str], [i16; 6]); 6] = [
        (&["C-5 01 X40", "P02"], [-64, -56, -48, -40, -32, -24]),
        (&["C-5 01 c88"], [-96; 6]),
        (&["C-5 01 S80", "S91"], [0; 6]),
        (&["C-5 01 S52", "Y14", ""], [32; 6]),
        (&["C-5 01 X40", "C-5 02"], [64; 6]),
        (&["C-5 01 X40", "C-5 02", "C-5 01"], [-64; 6]),
    ];
    for (rows, wanted) in cases {
        let song = It::new(rows).with_instrument(&[]).with_instrument(&[(PAN, &[48])]);
        assert_eq!(last_row(play(&song).each(|voice| voice.pan)), wanted, "{rows:?}");
    }
}

#[test]
fn offsets_past_the_end_are_ignored_unless_effects_are_old() {
    let starts = |flags, row| {
        let samples = vec![ItSample { repeat: 300..1024, ..ItSample::default() }];
        play(&It { flags, samples, ..It::new(&[row]) }).starts()
    };
    assert_eq!(starts(0, "C-5 01 O02"), [(0, 512)]);
    assert_eq!(starts(0, "C-5 01 O09"), [(0, 0)]);
    assert_eq!(starts(OLD_EFFECTS, "C-5 01 O09"), [(0, 300)]);
}

#[test]
fn loops_jumps_and_delays() {
    let rows = |rows: &[&str]| -> Vec<_> {
        Trace::of(&It::new(rows).to_bytes(), 42).rows().into_iter().map(|it| it.1).collect()
    };
    // A second loop starts where the first ended.
    assert_eq!(rows(&["", "SB1", "S00"]), [0, 1, 0, 1, 2, 2, 3]);
    assert_eq!(rows(&["", "SB1 | C10"]), [0, 1, 0, 1, 16, 17, 18]);
    assert_eq!(rows(&["", "B00 | SB1 | C10"]), [0, 1, 0, 1, 16, 17, 18]);
    assert_eq!(rows(&["", "SB1 | B00 | C10"]), [0, 1, 16, 17, 18, 19, 20]);
    assert_eq!(rows(&["SE0 | SE2", "SE1 | SE3"]), [0, 1, 1, 2, 3, 4, 5]);
}

#[test]
fn a_song_of_512_rows_at_512_beats_a_minute() {
    let mut file = It::new(&["C-5 01"; 512]).to_bytes();
    file.extend(b"STPM..TD\x04\0\0\x02\0\0");
    assert_eq!(SongFile::from_bytes(&file).unwrap().duration_s(), 15.0);
    // In OpenMPT's modern mode a beat is a number of rows, here 8.
    file.truncate(file.len() - 10);
    file.extend(b"..MT\x01\0\x02.BPR\x01\0\x08");
    assert_eq!(SongFile::from_bytes(&file).unwrap().duration_s(), 30.72);
}

#[test]
fn envelopes_sustain_loop_carry_and_fade() {
    // Points of 64, 32, 48 and 16, two ticks apart. The second sustains; the last two can loop.
    let heard = |flags: u8, rows: &[&str]| {
        let envelope = [flags, 4, 2, 3, 1, 1, 64, 0, 0, 32, 2, 0, 48, 4, 0, 16, 6, 0];
        let song =
            It::new(rows).with_instrument(&[(VOLUME_ENVELOPE, &envelope), (FADE_OUT, &[0, 1])]);
        volumes(&play(&song))
    };
    let released = ["C-5 01 v40", "==="];
    assert_eq!(heard(5, &released), [64, 48, 32, 32, 32, 32, 32, 40, 48, 32, 16, 12]);
    assert_eq!(heard(7, &released)[6..], [24, 20, 12, 0, 0, 0]);
    assert_eq!(heard(0, &released)[5..], [64, 48, 32, 16, 0, 0, 0]);
    assert_eq!(heard(3, &["C-5 01 v40", "S77"])[5..], [32; 7]);
    assert_eq!(heard(3 | 8, &["C-5 01 v40", "C-5 01 v40"])[6..], [16, 48, 32, 16, 48, 32]);
}

#[test]
fn an_instrument_moves_pitch_and_pan_and_a_sample_vibrates() {
    let ramp = [1, 2, 0, 0, 0, 0, 0, 0, 0, 8, 4, 0];
    let trace = play(
        &It::new(&["C-5 01"]).with_instrument(&[(PITCH_ENVELOPE, &ramp), (PAN_ENVELOPE, &ramp)]),
    );
    assert_eq!(trace.pitches(), [0, 64, 128, 192, 256, 256]);
    assert_eq!(trace.each(|voice| voice.pan), [0, 8, 16, 24, 32, 32]);
    let samples = vec![ItSample { vibrato: [1, 2, 128, 2], ..ItSample::default() }];
    assert_eq!(play(&It { samples, ..It::new(&["C-5 01"]) }).pitches(), [0, 1, 1, 2, 2, 2]);
}

#[test]
fn a_key_map_chooses_the_sample_and_the_note_and_an_empty_key_does_nothing() {
    let mut song = It::new(&["C-5 01", "C#5 01", "D-5 01"])
        .with_instrument(&[(KEYBOARD + 122, &[59, 2, 62, 0])]);
    song.samples.push(ItSample { rate_hz: 2 * 8363, ..ItSample::default() });
    assert_eq!(play(&song).pitches().into_iter().step_by(6).collect::<Vec<_>>(), [0, 704, 704]);
}

#[test]
fn new_note_and_duplicate_actions() {
    let notes = ["C-5 01 v10", "D-5 01 v20", "C-5 01 v30"];
    let cases: [([u8; 3], &[&str], &[u16]); 9] = [
        ([0, 0, 0], &notes, &[48]),
        ([1, 0, 0], &notes, &[16, 32, 48]),
        ([2, 0, 0], &notes, &[4, 20, 48]),
        ([3, 0, 0], &notes, &[4, 20, 48]),
        ([1, 1, 0], &notes, &[32, 48]),
        ([1, 2, 0], &notes, &[48]),
        ([1, 3, 2], &notes, &[4, 20, 48]),
        ([0, 0, 0], &["C-5 01 v10 S74", "D-5 01 v20", "C-5 01 v30"], &[16, 48]),
        ([1, 0, 0], &["C-5 01 v10", "D-5 01 v20", "S70"], &[32]),
    ];
    for (actions, rows, wanted) in cases {
        let song = It::new(rows).with_instrument(&[(NEW_NOTE_ACTION, &actions), (FADE_OUT, &[64])]);
        assert_eq!(last_volumes(&song), wanted, "{actions:?} {rows:?}");
    }
}

#[test]
fn a_song_takes_the_voices_that_sound_at_once_and_the_quietest_make_way() {
    let in_turn = ["C-5 01", "^^^ | C-5 01", "| ^^^ |||||| C-5 01", "C-5 01 v00 ||||||| ^^^"];
    let file = SongFile::from_bytes(&It::new(&in_turn).to_bytes()).unwrap();
    assert_eq!((file.channels(), file.song().channels(), file.omissions()), (8, 1, &[][..]));

    let rows = ["C-5 01 v30", "D-5 01 v10", "E-5 01 v20", "^^^ S70"];
    let song = It::new(&rows).with_instrument(&[(NEW_NOTE_ACTION, &[1])]).to_bytes();
    assert_eq!(SongFile::from_bytes(&song).unwrap().song().channels(), 3);
    let file =
        SongFile::from_bytes_with(&song, SongOptions { voices: 2, ..SongOptions::default() })
            .unwrap();
    let mut player = started(&file.song(), tinpan::tracker::Repeat::Once);
    let voices = Trace::from(&mut player, &mut Listener::default(), 13).0[12].2;
    assert_eq!(voices[0].volume + voices[1].volume, 4 * (0x30 + 0x20));
    assert!(matches!(file.omissions(), [Omission::StolenNotes { voices: 2, .. }]));

    let endless = It::new(&["C-5 01 | C-5 01"; 40]).with_instrument(&[(NEW_NOTE_ACTION, &[1])]);
    assert_eq!(SongFile::from_bytes(&endless.to_bytes()).unwrap().song().channels(), 64);
}

#[test]
fn a_release_leaves_the_sustain_loop_from_where_it_has_got_to() {
    let samples = vec![ItSample { repeat: 0..0, sustain: 100..400, ..ItSample::default() }];
    // Six ticks play 1003 frames.
    assert_eq!(play(&It { samples, ..It::new(&["C-5 01", "==="]) }).starts(), [(0, 0), (6, 103)]);
}

#[test]
fn a_ping_pong_loop_plays_its_last_frame_once_and_a_sample_can_play_backwards() {
    let frames = |row, flags, repeat| {
        let samples = vec![ItSample {
            frames: vec![1, 2, 3, 4],
            repeat,
            flags: SIXTEEN_BIT | flags,
            ..ItSample::default()
        }];
        first_frames(&It { samples, ..It::new(&[row]) }.to_bytes(), Depth::Sixteen, 8)
    };
    assert_eq!(frames("C-5 01", PING_PONG, 1..4), [1, 2, 3, 4, 3, 2, 2, 3]);
    assert_eq!(frames("C-5 01 S9F", 0, 0..0), [4, 3, 2, 1, 0, 0, 0, 0]);
}

#[test]
fn compressed_samples_are_read_at_each_depth_and_across_blocks() {
    // Noise of every size, so that every width is met.
    let noise = |at: u32| (at.wrapping_mul(0x9E37_79B9) >> 16) as i16 >> (at / 7 % 16);
    let frames: Vec<_> = (0..33_000).map(noise).collect();
    for (flags, is_delta) in [(0, false), (0, true), (SIXTEEN_BIT, false), (SIXTEEN_BIT, true)] {
        let sample = ItSample {
            frames: frames.clone(),
            repeat: 0..0,
            flags: flags | COMPRESSED,
            is_delta,
            ..ItSample::default()
        };
        let file = It { samples: vec![sample], ..It::new(&["C-5 01"]) }.to_bytes();
        let wanted: Vec<_> =
            frames.iter().map(|it| if flags == 0 { it & !255 } else { *it }).collect();
        assert!(first_frames(&file, Depth::Sixteen, frames.len()) == wanted, "{flags} {is_delta}");
    }
}

#[test]
fn modplug_keeps_a_cut_note_for_a_later_volume() {
    let file = patched(It::new(&["C-5 01 SC2", "v40"]).to_bytes(), 0x28, &[0x17, 2, 0, 2]);
    assert_eq!(volumes(&Trace::of(&file, 7)), [32, 32, 0, 0, 0, 0, 64]);
}

#[test]
fn what_is_left_out_is_named() {
    let song = It::new(&["C-5 01 S91", "S99"]).with_instrument(&[(0x3C, &[1])]);
    let file = SongFile::from_bytes(&song.to_bytes()).unwrap();
    let named: Vec<_> = file.omissions().iter().map(ToString::to_string).collect();
    let wanted = [
        "surround plays in the centre",
        "instruments' MIDI outputs are ignored",
        "OpenMPT's own effects are ignored",
    ];
    assert_eq!(named, wanted);
}

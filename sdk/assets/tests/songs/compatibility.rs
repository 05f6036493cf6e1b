//! An XM plays by the rules of the tracker that saved it.

use tinpan_assets::SongFile;
use tinpan_songs::xm::{Cell, Instrument, KEY_OFF, MIDDLE_C, Xm};

use crate::fixture::*;

const TITLE_AT: usize = 17;
const MODPLUG: &str = "FastTracker v 2.00";
const OPENMPT: &str = "OpenMPT 1.32.01.00";

fn play(tracker: &str, cells: &[Cell]) -> Trace {
    Trace::of(&saved_by(tracker, &xm(2, cells)), 6 * cells.len())
}

/// With OpenMPT's properties for the song, behind those for the instrument and a comment.
fn with_properties(tracker: &str, song: &Xm, properties: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut file = saved_by(tracker, song);
    file.extend(b"text\x04\0\0\0STPMXTPM..RV\x04\0STPMSTPM");
    for (name, value) in properties {
        file.extend(name.iter().rev().chain(&[value.len() as u8, 0]).chain(*value));
    }
    file
}

fn counts_arpeggios_down(file: &[u8]) -> bool {
    Trace::of(file, 2).pitches()[1] == 7 * 64
}

#[test]
fn modplug_is_told_from_the_fast_tracker_that_it_claims_to_be() {
    let file = saved_by(FAST_TRACKER, &xm(1, &[NOTE.with("047")]));
    assert!(counts_arpeggios_down(&file));
    assert!(!counts_arpeggios_down(&[&file[..], b"PNAM\0\0\0\0"].concat()));
    let zero_in_title = patched(file, TITLE_AT + 19, &[0]);
    assert!(!counts_arpeggios_down(&zero_in_title));
    // ModPlug leaves the length of a sample's name at zero.
    let name_length_at = zero_in_title.len() - 1024 - 23;
    assert!(counts_arpeggios_down(&patched(zero_in_title, name_length_at, &[4])));
}

#[test]
fn openmpt_saves_its_settings() {
    let song = xm(1, &[NOTE.with("047")]);
    let counts_down = |tracker, settings: &[u8]| {
        counts_arpeggios_down(&with_properties(tracker, &song, &[(b"MSF.", settings)]))
    };
    assert!(counts_arpeggios_down(&saved_by(OPENMPT, &song)));
    assert!(counts_down(OPENMPT, &[0, 0, 0, 0, 0, 0, 8]) && !counts_down(OPENMPT, &[1]));
    assert!(counts_down("OpenMPT 1.20.00.39", &[1]) && !counts_down("OpenMPT 1.20.00.39", &[0]));
    let quiet = with_properties(OPENMPT, &song, &[(b"DGV.", &[128, 0, 0, 0])]);
    assert_eq!(Trace::of(&quiet, 1).volumes(), [16]);
}

#[test]
fn each_tracker_has_its_pan_law() {
    let song = xm(1, &[NOTE.with("800")]);
    let hard_left = |file: Vec<u8>| Trace::of(&file, 1).each(|voice| voice.volume)[0];
    for tracker in [FAST_TRACKER, OPENMPT, "MilkyTracker 1.03.00", "Fasttracker II clone"] {
        assert_eq!(hard_left(saved_by(tracker, &song)), 91, "{tracker}");
    }
    for tracker in [MODPLUG, "OpenMPT 1.22.07.15", "MilkyTracker", "Another"] {
        assert_eq!(hard_left(saved_by(tracker, &song)), 128, "{tracker}");
    }
    assert_eq!(hard_left(with_properties(OPENMPT, &song, &[(b"PMM.", &[3])])), 64);
}

#[test]
fn old_trackers_keep_all_of_a_finetune() {
    let mut song = xm(1, &[NOTE]);
    song.instruments[0].finetune = 6;
    let pitch = |tracker| Trace::of(&saved_by(tracker, &song), 1).pitches()[0];
    assert_eq!([FAST_TRACKER, OPENMPT, MODPLUG, "OpenMPT 1.20.00.39"].map(pitch), [0, 0, 3, 3]);
}

#[test]
fn modplug_pitches() {
    let up = Cell::note(MIDDLE_C + 1, 0);
    let cases: [(&[Cell], [i32; 6], [i32; 6]); 4] = [
        (&[NOTE.with("102"), REST.with("200")], [40; 6], [40, 32, 24, 16, 8, 0]),
        (&[NOTE, up.with("310"), NOTE, REST.with("300")], [0, 64, 64, 64, 64, 64], [0; 6]),
        (&[NOTE.with("E31"), up.with("302")], [0, 0, 0, 0, 0, 64], [0, 64, 64, 64, 64, 64]),
        (&[NOTE.with("047")], [0, 448, 256, 0, 448, 256], [0, 256, 448, 0, 256, 448]),
    ];
    for (cells, fast_tracker, modplug) in cases {
        let last_row = |tracker| play(tracker, cells).pitches().split_off(6 * (cells.len() - 1));
        assert_eq!([FAST_TRACKER, MODPLUG].map(last_row), [fast_tracker, modplug], "{cells:?}");
    }
}

#[test]
fn modplug_volumes() {
    let cases: [(&[Cell], [u16; 6], [u16; 6]); 5] = [
        (&[NOTE.with("301")], [0; 6], [32; 6]),
        (&[NOTE.with("K02")], [32, 32, 0, 0, 0, 0], [32; 6]),
        (&[NOTE, Cell::note(KEY_OFF, 1)], [32; 6], [0; 6]),
        (&[NOTE.with("T0F"), REST], [0; 6], [32; 6]),
        (
            &[NOTE, REST.column(0x61).with("ED3")],
            [32, 31, 30, 29, 28, 27],
            [32, 32, 32, 31, 30, 29],
        ),
    ];
    for (cells, fast_tracker, modplug) in cases {
        let last_row = |tracker| play(tracker, cells).volumes().split_off(6 * (cells.len() - 1));
        assert_eq!([FAST_TRACKER, MODPLUG].map(last_row), [fast_tracker, modplug], "{cells:?}");
    }
    assert_eq!(play(MODPLUG, &[NOTE.with("P20")]).each(|voice| voice.pan), [0, 8, 16, 24, 32, 40]);
}

#[test]
fn modplug_starts() {
    let mut song =
        xm(1, &[NOTE.with("905"), Cell::note(MIDDLE_C, 2).with("301"), REST.with("ED1")]);
    song.add(Instrument { repeat: 0..0, ..song.instruments[0].clone() });
    // The second instrument takes over where the first has got to: 256 + 1003 - 1024 frames in.
    assert_eq!(Trace::of(&saved_by(MODPLUG, &song), 18).starts(), [(0, 256), (6, 235)]);
    assert_eq!(Trace::of(&saved_by(FAST_TRACKER, &song), 18).starts(), [(13, 0)]);
}

#[test]
fn only_fast_tracker_starts_the_next_pattern_on_a_loops_row() {
    let song = xm(2, &[NOTE.with("F01"), REST.with("E60"), REST.with("E61")]);
    let next = |tracker| Trace::of(&saved_by(tracker, &song), 67).rows()[66];
    assert_eq!([FAST_TRACKER, MODPLUG].map(next), [(1, 1), (1, 0)]);
}

#[test]
fn only_modplug_adds_ticks_to_a_row() {
    let rows = |tracker| play(tracker, &[NOTE.with("X66"), REST]).rows().len();
    assert_eq!([FAST_TRACKER, MODPLUG].map(rows), [2, 1]);
}

#[test]
fn an_order_whose_pattern_is_missing_is_skipped_or_ends_the_song() {
    let seconds = |file: Vec<u8>| SongFile::from_bytes(&file).unwrap().duration_s();
    let with = |tracker, orders: &[u8]| {
        let mut song = xm(1, &[NOTE]);
        song.orders = orders.into();
        seconds(saved_by(tracker, &song))
    };
    assert_eq!([with(FAST_TRACKER, &[0, 1, 255, 0]), with(MODPLUG, &[0, 254, 0])], [15.36; 2]);
    assert_eq!([with(MODPLUG, &[0, 255, 0]), with(FAST_TRACKER, &[])], [7.68; 2]);
    assert_eq!(seconds(crate::s3m::file(&[0, 1, 0], &["40 01"])), 15.36);
}

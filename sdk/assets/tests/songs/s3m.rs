//! Scream Tracker 3's files and effects. A row is six ticks.

use crate::fixture::*;

const FLAGS_AT: usize = 38;
const VERSION_AT: usize = 40;
const IMPULSE_TRACKER: [u8; 2] = [0x14, 0x32];
pub const FIRST_SAMPLE_AT: usize = 112;

/// One channel and one pattern, with two looped samples at volume 32; the second is an octave up.
/// A row is such as `"40 01 v20 D04"`: a note and a sample, a volume, an effect, or any of them.
pub fn file(orders: &[u8], rows: &[&str]) -> Vec<u8> {
    let mut file = patched(vec![0; 96], 0, b"Test");
    file =
        patched(file, 28, &[0x1A, 16, 0, 0, orders.len() as u8, 0, 2, 0, 1, 0, 0, 0, 0x20, 0x13]);
    file = patched(file, 42, b"\x02\0SCRM\x40\x06\x7D\xB0\x10");
    file[65..96].fill(255);
    file.extend(orders.iter().chain(&[7, 0, 12, 0, 81, 0]));
    file.resize(FIRST_SAMPLE_AT, 0);
    for rate in [8363u16, 16726] {
        let mut header = patched(vec![0; 80], 13, &[0, 17, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0]);
        (header[0], header[28], header[31], header[40]) = (1, 32, 1, 1);
        file.extend(patched(header, 32, &rate.to_le_bytes()));
    }
    file.extend((0..1024).map(|frame| frame as u8).chain([0, 0]));
    for row in rows.iter().chain(std::iter::repeat(&"")).take(64) {
        let (mut lead, mut cell) = (0, Vec::new());
        let hex = |text| u8::from_str_radix(text, 16).unwrap();
        for word in row.split_whitespace() {
            let (flag, bytes) = match (word.len(), word.as_bytes()[0]) {
                (2, _) => (0x20, vec![hex(word)]),
                (_, b'v') => (0x40, vec![hex(&word[1..])]),
                (_, letter) => (0x80, vec![letter - b'@', hex(&word[1..])]),
            };
            lead |= flag;
            cell.extend(bytes);
        }
        file.extend((lead != 0).then_some(lead).into_iter().chain(cell).chain([0]));
    }
    file
}

fn play(rows: &[&str]) -> Trace {
    Trace::of(&file(&[0], rows), 6 * rows.len())
}

fn play_patched(rows: &[&str], at: usize, bytes: &[u8]) -> Trace {
    Trace::of(&patched(file(&[0], rows), at, bytes), 6 * rows.len())
}

#[test]
fn pitch_effects() {
    let cases: [(&[&str], [u16; 6]); 9] = [
        (&["47 02"], [570; 6]),
        (&["40 01 E02"], [1712, 1720, 1728, 1736, 1744, 1752]),
        (&["40 01 FF2", "FE3"], [1701; 6]),
        (&["40 01", "41 00 G08"], [1712, 1680, 1648, 1616, 1616, 1616]),
        (&["40 01 S11", "42 00 G08"], [1712, 1616, 1616, 1616, 1524, 1524]),
        (&["40 01 J47"], [1712, 1356, 1140, 1712, 1356, 1140]),
        (&["40 01 H84"], [1712, 1712, 1734, 1743, 1734, 1712]),
        (&["40 01 S32", "U84"], [1719, 1719, 1719, 1719, 1719, 1705]),
        (&["40 01 S20"], [1813; 6]),
    ];
    for (rows, last_row) in cases {
        assert_periods(&play(rows).periods()[6 * (rows.len() - 1)..], &last_row);
    }
    assert_periods(&play_patched(&["70 01"], FLAGS_AT, &[0x10]).periods(), &[452; 6]);
}

#[test]
fn volume_effects() {
    let cases: [(&[&str], [u16; 6]); 10] = [
        (&["40 01 D03"], [32, 29, 26, 23, 20, 17]),
        (&["40 01 v10 D2F", "DF5"], [13; 6]),
        (&["40 01 D0F"], [17, 2, 0, 0, 0, 0]),
        (&["40 01 K20"], [32, 34, 36, 38, 40, 42]),
        (&["40 01 I10"], [32, 32, 0, 32, 32, 0]),
        (&["40 01 R84"], [32, 32, 37, 39, 37, 32]),
        (&["40 01 Q72"], [32, 32, 16, 16, 8, 8]),
        (&["40 01 SC3"], [32, 32, 32, 0, 0, 0]),
        (&["40 01 V20", "W04"], [16, 14, 12, 10, 8, 6]),
        (&["40 01 M20", "N40"], [16, 18, 20, 22, 24, 26]),
    ];
    for (rows, last_row) in cases {
        assert_eq!(play(rows).volumes()[6 * (rows.len() - 1)..], last_row, "{rows:?}");
    }
    let fast = play_patched(&["40 01 D03"], FLAGS_AT, &[0x40]);
    assert_eq!(fast.volumes(), [29, 26, 23, 20, 17, 14]);
}

#[test]
fn a_cut_note_loses_its_volume_and_a_cut_effect_keeps_it() {
    assert_eq!(play(&["40 01", "FE 00", "40 00"]).volumes()[12], 0);
    assert_eq!(play(&["40 01 SC1", "40 00"]).volumes()[6], 32);
    assert!(!play(&["40 01 SC1", "D20"]).each(|voice| voice.sounding)[11]);
}

#[test]
fn only_a_slide_on_the_next_row_starts_from_an_arpeggio() {
    assert_periods(&play(&["40 01 JCC", "F01"]).periods()[7..8], &[852]);
    assert_periods(&play(&["40 01 JCC", "", "F01"]).periods()[13..14], &[1708]);
}

#[test]
fn other_trackers_differ() {
    let impulse = |rows| play_patched(rows, VERSION_AT, &IMPULSE_TRACKER);
    let retriggers = ["40 01", "Q04"];
    assert_eq!(play(&retriggers).starts(), [(0, 0), (10, 0)]);
    assert_eq!(impulse(&retriggers).starts(), [(0, 0), (6, 0), (10, 0)]);
    let dive = ["10 01 EDF", "EDF", "EDF", "EDF", "EDF"];
    assert_periods(&play(&dive).periods()[29..], &[32_767]);
    assert_periods(&impulse(&dive).periods()[29..], &[35_996]);
    let openmpt = play_patched(&["40 01 K2F"], VERSION_AT, &[0x31, 0x51]);
    assert_eq!((play(&["40 01 K2F"]).volumes()[0], openmpt.volumes()[0]), (32, 34));
}

#[test]
fn a_sample_that_has_run_out_starts_again_under_a_portamento() {
    const LOOP_FLAG_AT: usize = FIRST_SAMPLE_AT + 31;
    let trace = play_patched(&["40 01", "40 01 G01", "41 01 G01"], LOOP_FLAG_AT, &[0]);
    assert_eq!(trace.starts(), [(0, 0), (12, 0)]);
    assert_periods(&trace.periods()[12..14], &[1712, 1708]);
}

#[test]
fn only_scream_tracker_shares_its_effects_memory() {
    let rows = ["40 01 D01", "H02", "D00"];
    assert_eq!(play(&rows).volumes()[17], 17);
    assert_eq!(play_patched(&rows, VERSION_AT, &IMPULSE_TRACKER).volumes()[17], 22);
}

#[test]
fn notes_start_swap_and_stop() {
    let trace = play(&["40 01 SD2", "40 01 O02", "40 00", "40 01 O05", "FF 02", "FE 00"]);
    assert_eq!(trace.starts(), [(2, 0), (6, 512), (12, 512), (18, 256)]);
    assert!(trace.each(|voice| voice.swaps)[24]);
    assert_eq!(trace.each(|voice| voice.sounding)[29..31], [true, false]);
}

#[test]
fn pans() {
    let trace = play(&["40 01", "S8F", "X20", "P0F", "vA0"]);
    let pans: Vec<_> = trace.each(|voice| voice.pan).into_iter().step_by(6).collect();
    assert_eq!(pans, [-77, 128, -64, -4, 0]);
    assert_eq!(play(&["40 01 X40", "Y84"]).each(|voice| voice.pan)[6..], [24, 35, 45, 53, 58, 62]);
    assert_eq!(play_patched(&["40 01"], 51, &[0x30]).each(|voice| voice.pan), [0; 6]);
}

#[test]
fn markers_in_the_order_list_skip_and_end() {
    let file = file(&[254, 0, 254, 0, 255, 0], &["40 01 A01", "SB0", "SB1", "C00"]);
    let rows = [0, 1, 2, 1, 2, 3];
    let wanted: Vec<_> = [1, 3, 1].into_iter().flat_map(|it| rows.map(|row| (it, row))).collect();
    assert_eq!(Trace::of(&file, 18).rows(), wanted);
    let song = tinpan_assets::SongFile::from_bytes(&file).unwrap();
    assert_eq!(song.song().subsongs().collect::<Vec<_>>(), [1, 5]);
}

#[test]
fn a_row_with_a_tempo_slide_has_its_mean_tempo() {
    let trace = play(&["T64", "T14", "S62", ""]);
    assert_eq!([0, 6, 12].map(|tick| trace.0[tick].1), [100, 110, 120]);
    assert_eq!(trace.0[19].0.tick, 7);
}

#[test]
fn a_loop_keeps_its_count_across_a_break_to_the_same_order() {
    let rows = Trace::of(&file(&[0], &["C03", "SB1", "SB0", "C01"]), 6 * 7).rows();
    assert_eq!(rows, [0, 3, 1, 0, 3, 1, 2].map(|row| (0, row)));
}

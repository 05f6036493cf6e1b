//! FastTracker 2's instruments and effects. A row is six ticks.

use tinpan_songs::xm::{Cell, Envelope, KEY_OFF, MIDDLE_C, Xm};

use crate::fixture::*;

const OFF: Cell = Cell::note(KEY_OFF, 0);

fn play(cells: &[Cell]) -> Trace {
    play_changed(cells, |_| {})
}

fn play_changed(cells: &[Cell], change: impl Fn(&mut Xm)) -> Trace {
    let mut song = xm(1, cells);
    change(&mut song);
    Trace::of(&saved_by(FAST_TRACKER, &song), 6 * cells.len())
}

#[test]
fn every_note_is_in_tune_with_its_transposition_and_finetune() {
    for (transpose, finetune) in [(0, 0), (12, 64), (-7, -128)] {
        let notes: Vec<_> = (20..84).map(|note| Cell::note(note, 1)).collect();
        let trace = play_changed(&notes, |song| {
            (song.instruments[0].transpose, song.instruments[0].finetune) = (transpose, finetune);
        });
        for (note, hertz) in (20..).zip(trace.each(|voice| voice.hertz).into_iter().step_by(6)) {
            let semitones = f64::from(note - 49 + transpose) + f64::from(finetune) / 128.0;
            let cents = 1200.0 * (hertz / 8363.0).log2() - 100.0 * semitones;
            assert!(cents.abs() < 0.1, "note {note} is {cents} cents off");
        }
    }
}

#[test]
fn pitch_effects() {
    let up = |effect| Cell::note(MIDDLE_C + 1, 0).with(effect);
    let cases: [(&[Cell], &[i32]); 9] = [
        (&[NOTE.with("102"), REST.with("201"), REST.with("100")], &[20, 28, 36, 44, 52, 60]),
        (&[NOTE.with("E13"), REST.with("X21"), REST.with("E10")], &[23; 6]),
        (&[NOTE, up("305")], &[0, 20, 40, 60, 64, 64]),
        (&[NOTE, Cell::note(MIDDLE_C + 2, 0).column(0xF1)], &[0, 64, 128, 128, 128, 128]),
        (&[NOTE.with("E31"), up("303")], &[0, 0, 0, 64, 64, 64]),
        // Its ticks count down, so the second nibble comes first.
        (&[NOTE.with("047")], &[0, 448, 256, 0, 448, 256]),
        (&[NOTE.with("484")], &[0, 0, -22, -31, -22, 0]),
        (&[NOTE.column(0xA8).with("E42"), REST.column(0xB4)], &[-31, -31, -31, -31, -31, 31]),
        (&[NOTE.with("E5C")], &[32; 6]),
    ];
    for (cells, last_row) in cases {
        assert_eq!(play(cells).pitches()[6 * (cells.len() - 1)..], *last_row, "{cells:?}");
    }
    let amiga = play_changed(&[NOTE.with("210")], |song| song.linear = false);
    assert_periods(&amiga.periods(), &[1712, 1776, 1840, 1904, 1968, 2032]);
}

#[test]
fn a_long_slide_down_halts_the_note_and_then_wraps_round() {
    let trace = play(&[NOTE.with("2FF"), REST.with("200"), REST.with("200"), REST.with("200")]);
    assert_eq!((trace.volumes()[10], trace.volumes()[20]), (0, 32));
    assert_eq!(trace.pitches()[20], -956, "period 21,948");
}

#[test]
fn only_a_volume_in_the_column_holds_up_a_retrigger() {
    let starts = |column| play(&[NOTE, REST.column(column).with("R04")]).starts();
    assert_eq!([0xC8, 0x20].map(starts), [[(0, 0), (9, 0)], [(0, 0), (10, 0)]]);
}

#[test]
fn volume_effects() {
    let cases: [(&[Cell], [u16; 6]); 12] = [
        (&[NOTE.with("A03"), REST.with("600")], [17, 14, 11, 8, 5, 2]),
        (&[NOTE.column(0x79)], [32, 41, 50, 59, 64, 64]),
        (&[NOTE.column(0x20), REST.column(0x83).with("EA1")], [14; 6]),
        (&[NOTE.with("C08"), Cell::note(0, 1)], [32; 6]),
        (&[NOTE.with("EC2")], [32, 32, 0, 0, 0, 0]),
        (&[NOTE.with("K03")], [32, 32, 32, 0, 0, 0]),
        (&[NOTE, OFF], [0; 6]),
        (&[NOTE.with("G20"), REST.with("H04")], [16, 14, 12, 10, 8, 6]),
        (&[NOTE.with("784")], [32, 32, 43, 47, 43, 32]),
        (&[NOTE.with("784"), REST], [32; 6]),
        (&[NOTE.with("T10")], [32, 32, 32, 0, 32, 32]),
        (&[NOTE.with("R72")], [32, 16, 16, 8, 8, 4]),
    ];
    for (cells, last_row) in cases {
        assert_eq!(play(cells).volumes()[6 * (cells.len() - 1)..], last_row, "{cells:?}");
    }
}

#[test]
fn notes_start_late_again_and_part_way() {
    let cells = ["ED2", "E93", "902", "900", "904"].map(|effect| NOTE.with(effect));
    let trace = play(&cells);
    assert_eq!(trace.starts(), [(2, 0), (6, 0), (9, 0), (12, 512), (18, 512)]);
    assert!(!trace.each(|voice| voice.sounding)[24], "an offset past the end stops the voice");
}

#[test]
fn panning_keeps_its_power() {
    let trace = play(&[NOTE.with("800"), REST.column(0xC4), REST.with("P80"), Cell::note(0, 1)]);
    let pans = trace.each(|voice| voice.pan);
    assert_eq!([pans[0], pans[6], pans[17], pans[18]], [-128, -34, -12, 0]);
    for (volume, pan) in trace.each(|voice| (f64::from(voice.volume), f64::from(voice.pan))) {
        let power = (volume * (128.0 - pan) / 256.0).hypot(volume * (128.0 + pan) / 256.0);
        assert!((power - 90.5).abs() < 1.0, "{volume} at {pan}");
    }
}

#[test]
fn envelopes_sustain_loop_and_fade() {
    let volumes = |cells: &[Cell], sustain, repeat, fade_out| {
        let points = vec![(0, 0), (2, 64), (4, 32), (8, 0)];
        let envelope = Envelope { points, sustain, repeat };
        play_changed(cells, |song| {
            (song.instruments[0].envelopes[0], song.instruments[0].fade_out) =
                (envelope.clone(), fade_out);
        })
        .volumes()
    };
    let held = [0, 16, 32, 24, 16, 16, 16, 12, 8, 4, 0, 0];
    assert_eq!(volumes(&[NOTE, OFF], Some(2), None, 0), held);
    let faded = [0, 16, 32, 24, 32, 24, 24, 12, 8, 0, 0, 0];
    assert_eq!(volumes(&[NOTE, OFF], None, Some((1, 2)), 8192), faded);
    let escapes = [0, 16, 32, 24, 32, 24, 16, 12, 8, 4, 0, 0];
    assert_eq!(volumes(&[NOTE, OFF], Some(2), Some((1, 2)), 0), escapes);
    assert_eq!(volumes(&[NOTE.with("L04")], None, None, 0), [16, 12, 8, 4, 0, 0]);
}

#[test]
fn an_instrument_pans_and_vibrates_by_itself() {
    let trace = play_changed(&[NOTE], |song| {
        song.instruments[0].envelopes[1].points = vec![(0, 0), (2, 64)];
        song.instruments[0].vibrato = [1, 4, 8, 48];
    });
    assert_eq!(trace.each(|voice| voice.pan), [-128, 0, 128, 128, 128, 128]);
    assert_eq!(trace.pitches(), [2, 4, -6, -8, -8, 8]);
}

//! `8ch.xm`: the tune of `4ch.mod` for eight voices, with envelopes, panning and an echo.

use crate::module::Sample;
use crate::sampled::{self, CHORUS, VERSE};
use crate::score::{BAR_ROWS, Bar, Pitch, pitch};
use crate::synth::harmonics;
use crate::xm::{Cell, Envelope, Instrument, KEY_OFF, MIDDLE_C, Xm};

const DRUMS: usize = 0;
const HATS: usize = 1;
const BASS: usize = 2;
const CHORDS: usize = 3;
const PAD: usize = 4;
const HARP: usize = 5;
const LEAD: usize = 6;
const ECHO: usize = 7;

/// An octave above middle C and a little flat, the drums play at the rate of their recording.
const DRUM_NOTE: u8 = MIDDLE_C + 12;
const ECHO_ROWS: usize = 3;
const BARS: usize = 24;

pub fn song() -> Xm {
    let mut song = Xm::new("Lamplight Avenue", 8, (BARS / 4) as u8);
    let drums = [(sampled::kick(), 0), (sampled::snare(), -20), (sampled::hat(), 50)];
    let [kick, snare, hat] =
        drums.map(|(drum, pan)| song.add(Instrument { pan, finetune: -24, ..plain(drum, 32) }));
    let bass = song.add(shaped(sampled::bass(), 128, &[(0, 64), (8, 52), (30, 30)], None));
    let thirds = [81.0, 76.0].map(|third| sampled::chord("", third));
    let swell = [(0, 20), (5, 64), (20, 44), (36, 16)];
    let chords =
        thirds.clone().map(|it| song.add(Instrument { pan: -70, ..shaped(it, 64, &swell, None) }));
    let pads = thirds.map(|chord| song.add(pad(chord)));
    let harp = song.add(harp());
    let [reed, bell] = [sampled::reed(), sampled::bell()].map(|it| song.add(lead(it)));

    let parts = [(VERSE, bell), (CHORUS, reed), (VERSE, reed)];
    let bars = parts.into_iter().flat_map(|(bars, lead)| bars.map(|bar| (Bar::parse(bar), lead)));
    for (first_row, (bar, lead)) in (0..).step_by(BAR_ROWS).zip(bars) {
        let mut write = |channel, steps: &str, cell: &dyn Fn(char) -> Cell| {
            for (row, step) in (first_row..).zip(steps.chars()).filter(|(_, step)| *step != '.') {
                *song.cell(row, channel) = cell(step);
            }
        };
        write(DRUMS, "K.k.S.k.K.KsS.sr", &|step| match step {
            'K' => Cell::note(DRUM_NOTE, kick),
            'k' => Cell::note(DRUM_NOTE, kick).column(0x28),
            'S' => Cell::note(DRUM_NOTE, snare),
            's' => Cell::note(DRUM_NOTE, snare).column(0x20),
            _ => Cell::note(DRUM_NOTE, snare).column(0x24).with("RB3"),
        });
        write(HATS, "H.hhH.h.H.hhH.hh", &|step| {
            Cell::note(DRUM_NOTE, hat).column(if step == 'H' { 0 } else { 0x1C })
        });
        // Each digit is an interval above the chord's root.
        let interval = |step: char| step.to_digit(13).expect("an interval") as usize;
        let root = |lowest| bar.root_from(pitch(lowest));
        write(BASS, "0..0C0.00..07.C.", &|step| note(root("G1") + interval(step), bass));
        let third = usize::from(bar.minor);
        write(CHORDS, "0.....0.....0...", &|_| note(root("F3"), chords[third]));
        write(PAD, "0", &|_| note(root("F3"), pads[third]));
        let broken_chord = if bar.minor { "037C730C037C7373" } else { "047C740C047C7474" };
        write(HARP, broken_chord, &|step| {
            note(root("C4") + interval(step), harp).column(0xC3 + interval(step) as u8)
        });
        write_melody(&mut song, first_row, &bar, lead);
    }
    let rows = BARS * BAR_ROWS;
    for row in 0..rows {
        let cell = *song.cell(row, LEAD);
        let echo = if cell.instrument == 0 { cell } else { cell.column(0x20) };
        let echo = if cell.instrument != 0 && cell.effect == 0 { echo.with("8D8") } else { echo };
        *song.cell((row + ECHO_ROWS) % rows, ECHO) = echo;
    }
    *song.cell(0, ECHO) = note(pitch("E5"), bell).column(0x20).with("8D8");
    song.orders = vec![0, 1, 2, 3, 4, 5, 2, 3];
    song
}

/// The same for 34 voices. Each part but the drums is doubled several times, later and elsewhere.
pub fn orchestra() -> Xm {
    const CHANNELS: usize = 34;
    let (mut band, rows) = (song(), BARS * BAR_ROWS);
    let mut song = Xm::new("Lamplight Orchestra", CHANNELS as _, (BARS / 4) as u8);
    for channel in 0..CHANNELS {
        let (copy, part) = match channel.checked_sub(BASS) {
            Some(place) => (place / (8 - BASS), BASS + place % (8 - BASS)),
            None => (0, channel),
        };
        for row in 0..rows {
            let cell = *band.cell(row, part);
            let has_room = copy != 0 && cell.instrument != 0 && cell.effect == 0;
            *song.cell((row + copy) % rows, channel) =
                if has_room { cell.with(&format!("8{:02X}", 42 * copy)) } else { cell };
        }
    }
    (song.instruments, song.orders) = (band.instruments, band.orders);
    song
}

fn note(pitch: Pitch, instrument: u8) -> Cell {
    Cell::note(pitch as u8 + 1, instrument)
}

fn write_melody(song: &mut Xm, mut row: usize, bar: &Bar, lead: u8) {
    for (pitch, glides, rows) in bar.melody() {
        *song.cell(row, LEAD) =
            if glides { note(pitch, lead).with("318") } else { note(pitch, lead) };
        if rows > 2 {
            *song.cell(row + rows - 1, LEAD) = Cell::note(KEY_OFF, 0);
        }
        row += rows;
    }
}

/// In tune if one cycle of `sample` takes `cycle` frames.
fn plain(sample: Sample, cycle: usize) -> Instrument {
    Instrument {
        frames: sample.frames.iter().map(|&frame| i16::from(frame) << 8).collect(),
        repeat: sample.repeat,
        volume: sample.volume,
        transpose: 12 * (cycle.ilog2() as i8 - 5),
        ..Instrument::default()
    }
}

fn shaped(sample: Sample, cycle: usize, points: &[(u16, u16)], sustain: Option<u8>) -> Instrument {
    let volume = Envelope { points: points.to_vec(), sustain, repeat: None };
    Instrument { envelopes: [volume, Envelope::default()], ..plain(sample, cycle) }
}

fn lead(sample: Sample) -> Instrument {
    let points = [(0, 56), (2, 64), (24, 46), (34, 20)];
    Instrument {
        pan: -16,
        vibrato: [0, 20, 12, 28],
        fade_out: 600,
        ..shaped(sample, 32, &points, Some(2))
    }
}

/// It drifts between the speakers.
fn pad(chord: Sample) -> Instrument {
    let mut pad = shaped(chord, 64, &[(0, 12), (40, 48), (96, 24)], None);
    let points = vec![(0, 56), (48, 16), (96, 56)];
    pad.envelopes[1] = Envelope { points, sustain: None, repeat: Some((0, 2)) };
    Instrument { finetune: 8, ..pad }
}

/// Half a cycle of an even wave, which a ping-pong loop completes.
fn harp() -> Instrument {
    let even = |turns: f64| harmonics(turns + 0.25, 3, |number| number % 2.0 / number.powi(2));
    let frames = (0..16).map(|frame| (even((f64::from(frame) + 0.5) / 32.0) * 30_000.0) as i16);
    let plucked = shaped(Sample::default(), 32, &[(0, 64), (3, 36), (12, 10)], None);
    let frames = frames.collect();
    Instrument { frames, sixteen_bit: true, repeat: 0..16, ping_pong: true, volume: 16, ..plucked }
}

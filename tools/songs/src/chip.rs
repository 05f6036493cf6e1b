//! `chip.mod`: a chip tune in C major, in which no loop is over 32 bytes.

use crate::module::{Cell, Module, Sample};
use crate::score::{BAR_ROWS, Bar, Tuning, pitch};
use crate::synth::{DRUM_PERIOD, decay, harmonics, noise, record, sine};

const BARS: [&str; 16] = [
    "C  | G5 -  E5 G5 C6 -  B5 C6",
    "G  |~D6 -  B5 -  G5 -  -  D5",
    "Am | E5 A5 C6 A5 E6 -  D6 C6",
    "F  |~A5 -  -  -  F5 G5 A5 F5",
    "C  | G5 -  E5 G5 C6 -  D6 E6",
    "G  |~D6 -  -  B5 G5 -  A5 B5",
    "F  | C6 -  A5 F5 A5 -  G5 F5",
    "C  | E5 -  G5 - ~C6 -  -  -",
    "Am | C6 -  -  B5 A5 -  E5 A5",
    "Em |~B5 -  -  A5 G5 -  E5 G5",
    "F  | A5 -  F5 A5 C6 -  D6 C6",
    "C  | G5 -  -  -  E5 -  C5 E5",
    "Dm | F5 -  A5 - ~D6 -  C6 A5",
    "Em | G5 -  B5 - ~E6 -  D6 B5",
    "F  | C6 -  A5 C6 F6 -  E6 C6",
    "G  |~D6 -  -  -  B5 -  A5 B5",
];

const DRUMS: usize = 0;
const BASS: usize = 1;
const CHORDS: usize = 2;
const LEAD: usize = 3;

const LOW_TUNING: Tuning = Tuning(32);
const LEAD_TUNING: Tuning = Tuning(16);

pub fn song() -> Module {
    let mut song = Module::new("Pocket Sunrise", 4, 4);
    let kit = [kick(), hiss("snare", 44, 32), hiss("hat", 20, 8)].map(|drum| song.add(drum));
    let bass = song.add(bass());
    let chord = song.add(pulse("thin pulse", 22, LOW_TUNING, 0.25));
    let leads =
        [0.5, 0.375, 0.25].map(|width| song.add(pulse("lead pulse", 36, LEAD_TUNING, width)));

    for (number, bar) in BARS.map(Bar::parse).iter().enumerate() {
        let row = number * BAR_ROWS;
        write_drums(&mut song, row, kit, number % 4 == 3);
        write_bass(&mut song, row, bar, bass);
        write_arpeggios(&mut song, row, bar, chord);
        // Swapping samples narrows the pulse as a note is held.
        bar.write_melody(&mut song, (row, LEAD), LEAD_TUNING, |age, rows| match age {
            0 => Cell::new(0, leads[0], 0),
            1 if rows == 2 => Cell::new(0, leads[1], 0xA03),
            1 => Cell::new(0, leads[1], 0x481),
            2 => Cell::new(0, leads[2], 0x482),
            _ => Cell::effect(0x601),
        });
    }
    song.cell(0, BASS).effect = 0xF05;
    song.orders = vec![0, 1, 2, 3, 0, 1];
    song
}

fn write_drums(song: &mut Module, first_row: usize, [kick, snare, hat]: [u8; 3], fill: bool) {
    let beat = if fill { "K,h.S.hhK,ShS.SS" } else { "K,h.S.h.K,K,S.hh" };
    for (row, stroke) in (first_row..).zip(beat.chars()) {
        *song.cell(row, DRUMS) = match stroke {
            'K' => Cell::new(320, kick, 0x280),
            ',' => Cell::effect(0xA0F),
            'S' => Cell::new(DRUM_PERIOD, snare, 0xA04),
            'h' => Cell::new(135, hat, 0xA03),
            _ => Cell::effect(0xA01),
        };
    }
}

fn write_bass(song: &mut Module, first_row: usize, bar: &Bar, bass: u8) {
    let root = bar.root_from(pitch("C3"));
    for (row, step) in (first_row..).zip("R,O,R,ORR,O,F,O,".chars()) {
        let note = |interval, effect| Cell::new(LOW_TUNING.period(root + interval), bass, effect);
        *song.cell(row, BASS) = match step {
            'R' => note(0, 0),
            'F' => note(7, 0),
            'O' => note(12, 0xC24),
            _ => Cell::effect(0xA06),
        };
    }
}

fn write_arpeggios(song: &mut Module, first_row: usize, bar: &Bar, chord: u8) {
    let period = LOW_TUNING.period(bar.root_from(pitch("C4")));
    let triad = if bar.minor { 0x037 } else { 0x047 };
    for (row, step) in (first_row..).zip("C..,.C..,.C.,C..".chars()) {
        *song.cell(row, CHORDS) = match step {
            'C' => Cell::new(period, chord, triad),
            ',' => Cell::effect(0xC0C),
            _ => Cell::effect(triad),
        };
    }
}

/// A pulse with rounded corners and no offset, high for `width` of its cycle.
fn pulse(name: &'static str, volume: u8, Tuning(cycle): Tuning, width: f64) -> Sample {
    record(name, volume, (0, cycle), |frame| {
        let saw = |turns| harmonics(turns, cycle as u32 / 2 - 1, |it| decay(it, 8.0) / it);
        saw(frame / cycle as f64) - saw(frame / cycle as f64 - width)
    })
}

fn bass() -> Sample {
    record("bass", 56, (0, LOW_TUNING.0), |frame| {
        harmonics(frame / LOW_TUNING.0 as f64, 7, |number| number.powf(-1.6))
    })
}

fn kick() -> Sample {
    record("kick", 64, (0, 32), |frame| (2.0 * sine(frame / 32.0)).tanh())
}

/// Noise that dies down into a faint buzz of `repeat` bytes.
fn hiss(name: &'static str, volume: u8, repeat: usize) -> Sample {
    let mut noise = noise();
    record(name, volume, (2048, repeat), |frame| noise() * decay(frame, 600.0))
}

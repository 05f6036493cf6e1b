//! The example game's song and effects, in F major.

use crate::jump::{RATE, wav_of};
use crate::module::{Cell, Module};
use crate::sampled::{self, BASS_TUNING, CHORD_TUNING, LEAD_TUNING};
use crate::score::{BAR_ROWS, Bar, pitch};
use crate::synth::{decay, noise, record, sine};

const BARS: [&str; 16] = [
    "F  | A4 -  C5 F5 A5 -  G5 F5",
    "Am | E5 -  -  C5 A4 -  C5 E5",
    "A# | D5 -  F5 D5 A#4 - C5 D5",
    "C  | C5 -  -  -  G4 -  A4 A#4",
    "F  | A4 -  C5 F5 A5 -  G5 F5",
    "Dm | A5 -  F5 D5 F5 -  E5 D5",
    "C  | G5 -  E5 C5 D5 -  E5 G5",
    "F  | F5 -  -  -  -  -  C5 F5",
    "A# | A#5 - -  A5 F5 -  D5 F5",
    "F  | A5 -  -  G5 F5 -  C5 F5",
    "Gm | G5 -  A#5 G5 D5 - F5 G5",
    "Dm | A5 -  -  -  F5 -  E5 D5",
    "A# | F5 -  D5 F5 A#5 - A5 G5",
    "Am | A5 -  E5 C5 E5 -  F5 G5",
    "Gm | D5 -  G5 -  F5 -  E5 D5",
    "C  | E5 -  -  -  C5 -  A#4 G4",
];

const LEAD: usize = 0;
const CHORDS: usize = 1;
const BASS: usize = 2;

/// Each file's name and content.
pub fn files() -> [(&'static str, Vec<u8>); 5] {
    [
        ("dusk.mod", song().to_bytes()),
        ("step.wav", step()),
        ("push.wav", push()),
        ("chime.wav", bells(&["F5", "C6"], 0.07)),
        ("fanfare.wav", bells(&["C5", "F5", "A5", "C6", "A5", "C6", "F6"], 0.09)),
    ]
}

/// It has three channels, since each costs a plain ST some of its frame rate.
fn song() -> Module {
    let mut song = Module::new("Lanterns at Dusk", 3, 4);
    let [bell, bass] = [sampled::bell(), sampled::bass()].map(|it| song.add(it));
    let chords = [("major", 81.0), ("minor", 76.0)];
    let chords = chords.map(|(name, third)| song.add(sampled::chord(name, third)));
    for (first_row, bar) in (0..).step_by(BAR_ROWS).zip(BARS.map(Bar::parse)) {
        bar.write_melody(&mut song, (first_row, LEAD), LEAD_TUNING, |age, _| match age {
            0 => Cell::new(0, bell, 0),
            1 => Cell::effect(0x441),
            _ => Cell::effect(0x601),
        });
        let chord = CHORD_TUNING.period(bar.root_from(pitch("F3")));
        let chord = Cell::new(chord, chords[usize::from(bar.minor)], 0);
        let root = bar.root_from(pitch("G1"));
        let note = |interval| Cell::new(BASS_TUNING.period(root + interval), bass, 0xC28);
        for (channel, steps) in [(CHORDS, "C.,.C.,.C.,C.,C,"), (BASS, "R...,.F,R...F.,,")] {
            for (row, step) in (first_row..).zip(steps.chars()) {
                *song.cell(row, channel) = match step {
                    'C' => chord,
                    'R' => note(0),
                    'F' => note(7),
                    ',' => Cell::effect(0xA02),
                    _ => continue,
                };
            }
        }
    }
    song.cell(0, CHORDS).effect = 0xF07;
    song
}

/// So many `seconds` of `wave`, which is given the time, and which fades to nothing at the end.
fn effect(seconds: f64, mut wave: impl FnMut(f64) -> f64) -> Vec<u8> {
    let (rate, frames) = (f64::from(RATE), (seconds * f64::from(RATE)) as usize);
    let faded = |frame: f64| wave(frame / rate) * (1.0 - (frame / frames as f64).powi(4));
    wav_of(&record("", 64, (frames, 0), faded).frames)
}

/// A tin foot on turf.
fn step() -> Vec<u8> {
    let mut noise = noise();
    effect(0.07, |time| {
        (sine(170.0 * time) + 0.4 * sine(910.0 * time) + 0.3 * noise()) * decay(time, 0.016)
    })
}

/// A scrape: dull noise that judders.
fn push() -> Vec<u8> {
    let (mut noise, mut dull) = (noise(), 0.0);
    effect(0.22, |time| {
        dull += 0.15 * (noise() - dull);
        (dull + 0.15 * sine(87.0 * time)) * (1.3 + sine(31.0 * time)) * (1.0 - decay(time, 0.01))
    })
}

/// Small bells, one each `gap` seconds.
fn bells(notes: &[&str], gap: f64) -> Vec<u8> {
    effect(gap * notes.len() as f64 + 0.45, |time| {
        let ring = |(index, name): (usize, &&str)| {
            let age = (time - gap * index as f64).max(0.0);
            let turns = age * 440.0 * ((pitch(name) as f64 - pitch("A4") as f64) / 12.0).exp2();
            (sine(turns) + 0.4 * sine(2.0 * turns) * decay(age, 0.05)) * decay(age, 0.16)
        };
        notes.iter().enumerate().map(ring).sum()
    })
}

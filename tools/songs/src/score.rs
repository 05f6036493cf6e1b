//! Music as text: a bar is a chord and eight quavers of melody.

use crate::module::{Cell, Module, PERIODS};

pub const BAR_ROWS: usize = 16;

/// Semitones above C0, so that middle C is 48.
pub type Pitch = usize;

/// A bar such as `"Am | E5 - A4 ~B4 C5 - B4 A4"`, where `-` holds and `~` glides.
pub struct Bar {
    /// Semitones above C.
    pub root: usize,
    pub minor: bool,
    quavers: Vec<&'static str>,
}

impl Bar {
    pub fn parse(text: &'static str) -> Self {
        let (chord, melody) = text.split_once('|').expect("a chord, a bar line and a melody");
        let chord = chord.trim();
        let quavers: Vec<_> = melody.split_whitespace().collect();
        assert_eq!(quavers.len(), BAR_ROWS / 2, "{text}");
        Self { root: semitone(chord.trim_end_matches('m')), minor: chord.ends_with('m'), quavers }
    }

    /// The chord's root in the octave that starts at `lowest`.
    pub fn root_from(&self, lowest: Pitch) -> Pitch {
        lowest + (self.root + 12 - lowest % 12) % 12
    }

    /// Each note's pitch, whether it glides, and the rows that it lasts.
    pub fn melody(&self) -> impl Iterator<Item = (Pitch, bool, usize)> {
        self.quavers.chunk_by(|_, next| *next == "-").map(|note| {
            (pitch(note[0].trim_start_matches('~')), note[0].starts_with('~'), 2 * note.len())
        })
    }

    /// Writes the melody. `shape` gives the cell for each row of a note, from its age in rows and
    /// the rows that it lasts; the note and any glide are added to the first.
    pub fn write_melody(
        &self,
        song: &mut Module,
        (first_row, channel): (usize, usize),
        tuning: Tuning,
        shape: impl Fn(usize, usize) -> Cell,
    ) {
        const GLIDE: u16 = 0x30C;
        let mut row = first_row;
        for (pitch, glides, rows) in self.melody() {
            for age in 0..rows {
                *song.cell(row + age, channel) = shape(age, rows);
            }
            let first = song.cell(row, channel);
            first.period = tuning.period(pitch);
            if glides {
                first.effect = GLIDE;
            }
            row += rows;
        }
    }
}

/// How many frames one cycle of an instrument takes: a power of two.
#[derive(Clone, Copy)]
pub struct Tuning(pub usize);

impl Tuning {
    /// C-1 plays a cycle of 32 frames as the C below middle C.
    pub fn period(self, pitch: Pitch) -> u16 {
        PERIODS[pitch + 12 * self.0.ilog2() as usize - 12 * 8]
    }
}

/// A name such as `G#5`.
pub fn pitch(name: &str) -> Pitch {
    let (letter, octave) = name.split_at(name.len() - 1);
    semitone(letter) + 12 * octave.parse::<usize>().expect("an octave")
}

fn semitone(letter: &str) -> usize {
    let names = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
    names.iter().position(|name| *name == letter).expect("a note's name")
}

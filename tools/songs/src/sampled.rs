//! `4ch.mod`: sampled drums, bass, chords and lead, in A minor.

use crate::module::{Cell, Module, Sample};
use crate::score::{BAR_ROWS, Bar, Tuning, pitch};
use crate::synth::{DRUM_PERIOD, DRUM_RATE, decay, harmonics, noise, record, sine};

pub const VERSE: [&str; 8] = [
    "Am | E5 -  A4 B4 C5 -  B4 A4",
    "F  | C5 -  -  A4 F4 -  A4 C5",
    "C  | E5 - ~G5 -  E5 D5 C5 E5",
    "G  | D5 -  -  -  B4 -  G4 B4",
    "Am | E5 -  A4 B4 C5 -  D5 E5",
    "F  |~F5 -  -  E5 C5 -  A4 C5",
    "G  | D5 -  B4 G4 D5 -  C5 B4",
    "Am |~A4 -  -  -  -  -  C5 E5",
];

pub const CHORUS: [&str; 8] = [
    "F  |~A5 -  -  G5 F5 -  E5 F5",
    "G  |~G5 -  -  F5 D5 -  B4 D5",
    "Em | E5 -  G5 - ~B5 -  G5 E5",
    "Am | A5 -  -  -  E5 -  C5 E5",
    "Dm |~F5 -  -  E5 D5 -  A4 D5",
    "G  | B4 -  D5 - ~G5 -  F5 D5",
    "C  | E5 -  -  D5 C5 -  E5 G5",
    "E  |~G#5 - -  -  E5 -  D5 B4",
];

const DRUMS: usize = 0;
const BASS: usize = 1;
const CHORDS: usize = 2;
const LEAD: usize = 3;

pub const BASS_TUNING: Tuning = Tuning(128);
pub const CHORD_TUNING: Tuning = Tuning(64);
pub const LEAD_TUNING: Tuning = Tuning(32);

pub fn song() -> Module {
    let mut song = Module::new("Lamplight Alley", 4, 6);
    let kit = [kick(), snare(), hat()].map(|drum| song.add(drum));
    let bass = song.add(bass());
    let [major, minor] = [chord("major", 81.0), chord("minor", 76.0)].map(|it| song.add(it));
    let [reed, bell] = [reed(), bell()].map(|lead| song.add(lead));

    let parts = [(VERSE, bell), (CHORUS, reed), (VERSE, reed)];
    let bars = parts.into_iter().flat_map(|(bars, lead)| bars.map(|bar| (Bar::parse(bar), lead)));
    for (number, (bar, lead)) in bars.enumerate() {
        let row = number * BAR_ROWS;
        write_drums(&mut song, row, kit, number % 4 == 3);
        write_bass(&mut song, row, &bar, bass);
        write_chords(&mut song, row, &bar, if bar.minor { minor } else { major });
        bar.write_melody(&mut song, (row, LEAD), LEAD_TUNING, |age, rows| match age {
            0 => Cell::new(0, lead, 0),
            1 if rows == 2 => Cell::effect(0xA02),
            1 => Cell::effect(0x461),
            2 => Cell::effect(0x472),
            3..8 => Cell::effect(0x601),
            _ => Cell::effect(0x400),
        });
    }
    song.cell(0, DRUMS).effect = 0xF06;
    song.orders = vec![0, 1, 2, 3, 4, 5, 2, 3];
    song
}

fn write_drums(song: &mut Module, first_row: usize, [kick, snare, hat]: [u8; 3], fill: bool) {
    let beat = if fill { "K.h.S.hsK.KsS.rS" } else { "K.h.S.hhK.K.S.hs" };
    for (row, stroke) in (first_row..).zip(beat.chars()) {
        let (drum, effect) = match stroke {
            'K' => (kick, 0),
            'S' => (snare, 0),
            's' => (snare, 0xC12),
            'r' => (snare, 0xE93),
            'h' if row % 2 == 0 => (hat, 0),
            'h' => (hat, 0xC0C),
            _ => continue,
        };
        *song.cell(row, DRUMS) = Cell::new(DRUM_PERIOD, drum, effect);
    }
}

fn write_bass(song: &mut Module, first_row: usize, bar: &Bar, bass: u8) {
    let root = bar.root_from(pitch("G1"));
    for (row, step) in (first_row..).zip("R.,RO,R,R.,RF,O,".chars()) {
        let note = |interval, effect| Cell::new(BASS_TUNING.period(root + interval), bass, effect);
        *song.cell(row, BASS) = match step {
            'R' if row % 2 == 1 => note(0, 0xC28),
            'R' => note(0, 0),
            'F' => note(7, 0),
            // The offset skips the brightest of the pluck.
            'O' => note(12, 0x902),
            ',' => Cell::effect(0xA06),
            _ => continue,
        };
    }
}

/// Three, three and two quavers, each swelling and then falling away.
fn write_chords(song: &mut Module, first_row: usize, bar: &Bar, chord: u8) {
    let period = CHORD_TUNING.period(bar.root_from(pitch("F3")));
    for (row, step) in (first_row..).zip("C<..>>C<..>>C<>>".chars()) {
        *song.cell(row, CHORDS) = match step {
            'C' => Cell::new(period, chord, 0xA20),
            '<' => Cell::effect(0xA10),
            '>' => Cell::effect(0xA02),
            _ => continue,
        };
    }
}

/// Long enough to ring for a quaver.
const DRUM_FRAMES: (usize, usize) = (4000, 0);

pub fn kick() -> Sample {
    record("kick", 64, DRUM_FRAMES, |frame| {
        let time = frame / DRUM_RATE;
        let turns = 52.0 * time + 3.2 * (1.0 - decay(time, 0.022));
        (1.6 * sine(turns) * decay(time, 0.075)).tanh() * (1.0 - frame / 4000.0)
    })
}

pub fn snare() -> Sample {
    let mut noise = noise();
    record("snare", 50, DRUM_FRAMES, |frame| {
        let time = frame / DRUM_RATE;
        let skin = (sine(185.0 * time) + 0.5 * sine(330.0 * time)) * decay(time, 0.035);
        (skin + noise() * decay(time, 0.06)).tanh()
    })
}

pub fn hat() -> Sample {
    let (mut noise, mut last) = (noise(), 0.0);
    record("hat", 22, DRUM_FRAMES, |frame| {
        let now = noise();
        (now - std::mem::replace(&mut last, now)) * decay(frame / DRUM_RATE, 0.045)
    })
}

/// From 1 down to 0 over the attack, so that the loop after it is steady.
fn fading(frame: f64, attack: usize) -> f64 {
    (1.0 - frame / attack as f64).max(0.0).powi(2)
}

pub fn bass() -> Sample {
    const ATTACK: usize = 2048;
    record("plucked bass", 56, (ATTACK, BASS_TUNING.0), |frame| {
        let pluck = fading(frame, ATTACK);
        let level = |number: f64| decay(number - 1.0, 3.0 + 14.0 * pluck) / number;
        harmonics(frame / BASS_TUNING.0 as f64, 24, level) * (0.8 + 0.2 * pluck)
    })
}

/// The loop holds 64 cycles of the root and `third` of the third. Two octaves, a cycle apart, beat.
pub fn chord(name: &'static str, third: f64) -> Sample {
    const LOOP: usize = 64 * CHORD_TUNING.0;
    record(name, 22, (0, LOOP), |frame| {
        let notes = [(64.0, 1.0), (third, 0.9), (96.0, 0.8), (128.0, 0.25), (129.0, 0.35)];
        let voice = |(cycles, level): (f64, f64)| {
            let turns = cycles * (frame / LOOP as f64 + 0.37);
            level * harmonics(turns, 6, |number| number.powf(-1.5))
        };
        notes.into_iter().map(voice).sum()
    })
}

pub fn reed() -> Sample {
    const ATTACK: usize = 3072;
    record("reed", 42, (ATTACK, 8 * LEAD_TUNING.0), |frame| {
        let breath = fading(frame, ATTACK);
        let level = |number: f64| {
            let hollow = if number % 2.0 == 0.0 { 0.3 + 0.5 * breath } else { 1.0 };
            hollow * decay(number - 1.0, 4.0 + 6.0 * breath) / number
        };
        let swell = (1.0 - decay(frame, 90.0)) * (0.85 + 0.15 * breath);
        harmonics(frame / LEAD_TUNING.0 as f64, 8, level) * swell
    })
}

pub fn bell() -> Sample {
    const ATTACK: usize = 6144;
    record("bell", 54, (ATTACK, 8 * LEAD_TUNING.0), |frame| {
        let (turns, strike) = (frame / LEAD_TUNING.0 as f64, fading(frame, ATTACK));
        let bend = (0.08 + 0.1 * strike) * sine(turns) + 0.12 * strike.powi(3) * sine(4.0 * turns);
        sine(turns + bend) * (0.5 + 0.5 * strike)
    })
}

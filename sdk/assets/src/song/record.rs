//! Performs a tune, and writes down what each channel does.

use tinpan::tracker::track::{LOWEST_HZ, OCTAVE, OCTAVES, SWAP};

use super::error::{Limit, ModuleError};
use super::route::{Sequel, Tune, Visit};
use super::score::{Heard, MIDDLE_HZ, Performer, Score, Tick, Trigger};

/// A sample that is slower than this has as good as stopped.
const HALTED_HZ: f64 = 16.0;

/// The rate at pitch 0: the nearest to the player's own that makes every linear period exact.
pub fn lowest_hz() -> f64 {
    let steps = (MIDDLE_HZ / f64::from(LOWEST_HZ)).log2() * f64::from(OCTAVE);
    MIDDLE_HZ / (steps.round() / f64::from(OCTAVE)).exp2()
}

/// A voice, in the units of a track.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Setting {
    pub pitch: u16,
    pub gain: u8,
    pub level: u8,
    pub pan: u8,
}

impl Setting {
    fn of(heard: &Heard) -> Self {
        let pitch = (heard.rate_hz / lowest_hz()).log2() * f64::from(OCTAVE);
        // The casts saturate.
        Self {
            pitch: (pitch.round() as u16).min((OCTAVES * OCTAVE - 1) as u16),
            gain: if heard.rate_hz < HALTED_HZ { 0 } else { (heard.gain * 256.0).round() as u8 },
            level: (heard.level * 128.0).round() as u8,
            pan: (heard.pan * 256.0).round() as u8,
        }
    }

    pub fn is_silent(self) -> bool {
        self.gain == 0 || self.level == 0
    }
}

/// All that a channel does from one trigger to the next.
pub struct Note {
    /// From the start of the tune.
    pub tick: u32,
    pub ticks: u32,
    /// As a step has them.
    pub instrument: u8,
    pub offset: u16,
    /// Each setting with the tick, counted from the note's, on which it starts. Never empty.
    pub settings: Vec<(u32, Setting)>,
}

/// Each channel's notes.
pub type Take = Vec<Vec<Note>>;

pub struct Recorder<'s> {
    score: &'s Score<'s>,
    /// The score's samples that have played; the first is instrument 1.
    pub samples: Vec<usize>,
    changes: usize,
}

impl<'s> Recorder<'s> {
    pub fn new(score: &'s Score<'s>) -> Self {
        Self { score, samples: Vec::new(), changes: 0 }
    }

    /// Plays all the tune's passes, and follows the notes that then ring on into the next.
    pub fn record(
        &mut self,
        tune: &Tune,
        mut performers: Vec<impl Performer>,
    ) -> Result<Take, ModuleError> {
        let mut take: Take = performers.iter().map(|_| Vec::new()).collect();
        let (mut now, mut global_volume) = (0, 0);
        let visits = || tune.passes.iter().flatten();
        let end = visits().map(Visit::ticks).sum::<usize>() as u32;
        let sequel: &[Visit] = match tune.sequel {
            Sequel::Pass(pass) => &tune.passes[pass],
            Sequel::Order(_) => &[],
        };
        for visit in visits().chain(sequel) {
            if now >= end && take.iter().all(|notes| notes.last().is_none_or(|it| it.tick >= end)) {
                break;
            }
            if visit.resets {
                global_volume = self.score.global_volume;
            }
            let cells = self.score.row(visit.order, visit.row);
            for count in 0..visit.ticks() {
                let number = (count % usize::from(visit.speed)) as u8;
                let tick = Tick { number, speed: visit.speed, repeated: count != number.into() };
                for (channel, performer) in performers.iter_mut().enumerate() {
                    let cell = cells.get(channel).copied().unwrap_or_default();
                    performer.play(cell, tick, &mut global_volume);
                }
                for (performer, notes) in performers.iter_mut().zip(&mut take) {
                    let heard = performer.sound(global_volume, visit.tick_seconds());
                    self.note_down(&heard, now, notes)?;
                }
                now += 1;
            }
        }
        take.iter_mut().for_each(|notes| notes.retain(|note| note.tick < end));
        Ok(take)
    }

    fn note_down(
        &mut self,
        heard: &Heard,
        now: u32,
        notes: &mut Vec<Note>,
    ) -> Result<(), ModuleError> {
        if let Some(trigger) = heard.trigger {
            let (instrument, offset) = match trigger {
                Trigger::Start { sample, offset } => {
                    (self.instrument(sample)?, (offset >> 8).min(usize::from(SWAP - 1)) as u16)
                }
                Trigger::Swap(sample) => (self.instrument(sample)?, SWAP),
                Trigger::Stop => (0, 0),
            };
            if instrument != 0 || !notes.is_empty() {
                notes.push(Note { tick: now, ticks: 0, instrument, offset, settings: Vec::new() });
            }
        }
        let Some(note) = notes.last_mut() else { return Ok(()) };
        let setting = if note.instrument == 0 { Setting::default() } else { Setting::of(heard) };
        if note.settings.last().is_none_or(|(_, last)| *last != setting) {
            self.changes = Limit::CHANGES.check(self.changes + 1)?;
            note.settings.push((note.ticks, setting));
        }
        note.ticks += 1;
        Ok(())
    }

    /// 0 for a sample with no frames.
    fn instrument(&mut self, index: usize) -> Result<u8, ModuleError> {
        let sample = &self.score.samples[index];
        if let Some(fault) = sample.fault {
            return Err(fault);
        }
        if sample.end() == 0 {
            return Ok(0);
        }
        let place = self.samples.iter().position(|&other| other == index).unwrap_or_else(|| {
            self.samples.push(index);
            self.samples.len() - 1
        });
        Ok(Limit::SAMPLES.check(place + 1)? as u8)
    }
}

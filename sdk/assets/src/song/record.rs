//! Puts performed notes into the units of a track.

use std::collections::HashMap;

use tinpan::tracker::track::{LOWEST_HZ, OCTAVE, OCTAVES, SWAP};

use super::error::{Limit, ModuleError};
use super::module::{MIDDLE_HZ, Trigger, VoiceParameters};
use super::perform;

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
    fn of(voice: &VoiceParameters) -> Self {
        let pitch = (voice.rate_hz / lowest_hz()).log2() * f64::from(OCTAVE);
        // The casts saturate.
        Self {
            pitch: (pitch.round() as u16).min((OCTAVES * OCTAVE - 1) as u16),
            gain: if voice.rate_hz < HALTED_HZ { 0 } else { (voice.gain * 256.0).round() as u8 },
            level: (voice.level * 128.0).round() as u8,
            pan: (voice.pan * 256.0).round() as u8,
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
    pub channel: u8,
    pub instrument: u16,
    pub offset: u32,
    /// Each setting with the tick, counted from the note's, on which it starts. Never empty.
    pub settings: Vec<(u32, Setting)>,
}

/// Numbers the samples as they are first played.
#[derive(Default)]
pub struct Recorder {
    /// The performance's samples that have played; the first is instrument 1.
    pub samples: Vec<usize>,
    places: HashMap<usize, usize>,
}

impl Recorder {
    pub fn record(&mut self, note: &perform::Note) -> Result<Note, ModuleError> {
        let (instrument, offset) = match note.trigger {
            Trigger::Start { sample, offset } => {
                (self.instrument(sample)?, offset.min(SWAP as usize - 1) as u32)
            }
            Trigger::Swap(sample) => (self.instrument(sample)?, SWAP),
            Trigger::Stop => (0, 0),
        };
        let mut settings: Vec<_> = note
            .changes
            .iter()
            .map(|(tick, parameters)| (*tick, Setting::of(parameters)))
            .collect();
        settings.dedup_by_key(|(_, setting)| *setting);
        Ok(Note {
            tick: note.tick,
            ticks: note.ticks,
            channel: note.channel,
            instrument,
            offset,
            settings,
        })
    }

    fn instrument(&mut self, index: usize) -> Result<u16, ModuleError> {
        let place = *self.places.entry(index).or_insert_with(|| {
            self.samples.push(index);
            self.samples.len() - 1
        });
        Ok(Limit::SAMPLES.check(place + 1)? as u16)
    }
}

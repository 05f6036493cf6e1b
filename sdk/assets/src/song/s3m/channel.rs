//! How Scream Tracker 3 starts and sounds a note.

use tinpan::sample::Depth;

use super::effects::Memory;
use super::{COLUMN_PANS, COLUMN_VOLUMES, NOTE_CUT, S3m};
use crate::song::letters;
use crate::song::module::{Cell, ChannelState, FULL_VOLUME, Tick, VoiceParameters, VoiceTick};
use crate::song::playhead::Playhead;
use crate::song::wave::{Wave, remember};

/// The periods of the octave from middle C, for a sample at `MIDDLE_HZ`.
const PERIODS: [u64; 12] = [1712, 1616, 1524, 1440, 1356, 1280, 1208, 1140, 1076, 1016, 960, 907];
const MIDDLE_HZ: u64 = 8363;
/// Between loops that end by here, a swap waits for the end. A start cannot name so fine a place.
const SHORT_LOOP_END: usize = 2048;
const AMIGA_PERIODS: (i32, i32) = (4 * 113, 4 * 856);

pub struct Channel<'m> {
    pub s3m: &'m S3m<'m>,
    /// What the next note plays.
    sample: Option<usize>,
    /// What the voice was last given, unless it has been cut since.
    pub playing: Option<usize>,
    pub playhead: Playhead<'m>,
    /// Of middle C.
    pub rate_hz: u32,
    pub note: u8,
    pub period: i32,
    pub target: i32,
    /// Where notes start until the next instrument number.
    offset: usize,
    pub volume: i32,
    pub channel_volume: i32,
    /// From 0 (left) to 256 (right).
    pub pan: i32,
    pub vibrato: Wave,
    pub tremolo: Wave,
    pub panbrello: Wave,
    pub memory: Memory,
    /// The row's cell, with its parameter taken from memory if it had none.
    cell: Cell,
    pub modulation: Modulation,
}

/// What effects do to one tick alone.
#[derive(Default)]
pub struct Modulation {
    pub period: i32,
    pub volume: i32,
    pub pan: i32,
}

impl<'m> Channel<'m> {
    pub fn new(s3m: &'m S3m<'m>, pan: i32) -> Self {
        Self {
            s3m,
            sample: None,
            playing: None,
            playhead: Playhead::new(&s3m.module.samples),
            rate_hz: MIDDLE_HZ as u32,
            note: 0,
            period: 0,
            target: 0,
            offset: 0,
            volume: 0,
            channel_volume: FULL_VOLUME,
            pan,
            vibrato: Wave::default(),
            tremolo: Wave::default(),
            panbrello: Wave::default(),
            memory: Memory::default(),
            cell: Cell::default(),
            modulation: Modulation::default(),
        }
    }

    pub fn period_of(&self, note: u8) -> i32 {
        let key = note.saturating_sub(1);
        let period = MIDDLE_HZ * 16 * PERIODS[usize::from(key % 12)];
        (period / (u64::from(self.rate_hz) << (key / 12))).max(1) as i32
    }

    pub fn stop(&mut self) {
        if self.playing.take().is_some() {
            self.playhead.stop();
        }
    }

    fn start(&mut self, sample: usize, offset: usize) {
        self.playing = Some(sample);
        self.playhead.start(sample, offset);
    }

    /// Goes on in another sample, from the same place.
    fn swap(&mut self, old: usize, new: usize, is_portamento: bool) {
        let S3m { module, compatibility, .. } = self.s3m;
        let is_short_loop = |index: usize| {
            let sample = &module.samples[index];
            let is_short = !sample.loop_range().is_empty() && sample.end() <= SHORT_LOOP_END;
            is_short && sample.depth == Depth::Eight
        };
        if is_short_loop(old) && is_short_loop(new) {
            self.playing = Some(new);
            self.playhead.swap(new);
        } else {
            self.start(
                new,
                if is_portamento && compatibility.impulse_tracker {
                    0
                } else {
                    self.playhead.frame()
                },
            );
        }
    }

    fn play_note(&mut self, cell: Cell) {
        let S3m { module, sample_settings, compatibility, .. } = self.s3m;
        let is_note = !matches!(cell.note, 0 | NOTE_CUT);
        let is_portamento = matches!(cell.effect, letters::PORTAMENTO | letters::PORTAMENTO_SLIDE);
        let sounding =
            if compatibility.impulse_tracker { self.playhead.sample() } else { self.playing };
        let starts = is_note && !(is_portamento && sounding.is_some());
        let index = usize::from(cell.instrument).wrapping_sub(1);
        // An empty slot's number is ignored.
        if module.samples.get(index).is_some_and(|it| it.end() != 0 || it.fault.is_some()) {
            (self.sample, self.volume, self.offset) =
                (Some(index), sample_settings[index].volume, 0);
            match self.playhead.sample() {
                _ if starts => {}
                Some(old) if old != index && compatibility.sound_blaster => {
                    self.swap(old, index, is_portamento && is_note);
                }
                // A sample that has run out starts again, and slides from where it was.
                None if is_portamento && is_note => self.start(index, 0),
                _ => {}
            }
            if is_portamento && compatibility.scream_tracker || compatibility.sound_blaster {
                self.rate_hz = sample_settings[index].rate_hz;
            }
        }
        if cell.note == NOTE_CUT {
            self.volume = 0;
            self.stop();
        } else if starts {
            self.start_note(cell);
        } else if is_note {
            (self.note, self.target) = (cell.note, self.period_of(cell.note));
        }
        if COLUMN_VOLUMES.contains(&cell.volume) {
            self.volume = (cell.volume - COLUMN_VOLUMES.start()).into();
        } else if COLUMN_PANS.contains(&cell.volume) {
            self.pan = 4 * i32::from(cell.volume - COLUMN_PANS.start());
        }
    }

    fn start_note(&mut self, cell: Cell) {
        let Some(sample) = self.sample else { return };
        self.rate_hz = self.s3m.sample_settings[sample].rate_hz;
        (self.note, self.period) = (cell.note, self.period_of(cell.note));
        self.target = self.period;
        self.vibrato.restart();
        self.tremolo.restart();
        self.memory.arpeggio_note = None;
        if !self.s3m.compatibility.impulse_tracker {
            (self.memory.retrigger_ticks, self.memory.tremor_ticks) = (0, 0);
        }
        if cell.effect == letters::OFFSET {
            let low = remember(&mut self.memory.offset, cell.parameter);
            self.offset = usize::from(self.memory.high_offset) << 16 | usize::from(low) << 8;
        } else if !self.s3m.compatibility.scream_tracker {
            self.offset = 0;
        }
        self.start(sample, self.s3m.module.samples[sample].wrapped(self.offset));
    }
}

impl ChannelState for Channel<'_> {
    fn play(&mut self, cell: Cell, tick: Tick, global_volume: &mut i32) {
        if tick.number == 0 && !tick.repeated {
            if self.cell.effect != letters::ARPEGGIO {
                self.memory.arpeggio_note = None;
            }
            self.cell = self.recall(cell);
        }
        let is_due = match (self.cell.effect, self.cell.parameter) {
            (letters::SPECIAL, 0xD0..=0xDF) => {
                tick.number == self.cell.parameter & 15 && tick.number != 0
            }
            _ => tick.number == 0 && !tick.repeated,
        };
        if is_due {
            self.play_note(self.cell);
        }
        self.run_effect(self.cell, tick, global_volume);
    }

    fn sound(&mut self, global_volume: i32, seconds: f64) -> impl Iterator<Item = VoiceTick> {
        let compatibility = self.s3m.compatibility;
        let modulation = std::mem::take(&mut self.modulation);
        let (min, max) = if compatibility.amiga_limits {
            AMIGA_PERIODS
        } else {
            (compatibility.min_period, compatibility.max_period)
        };
        let period = (self.period + modulation.period).clamp(min, max);
        self.period = self.period.min(max);
        if compatibility.amiga_limits {
            self.period = self.period.max(min);
        }
        let volume = (self.volume + modulation.volume).clamp(0, FULL_VOLUME);
        let gain = volume * self.channel_volume * global_volume;
        let rate_hz = (MIDDLE_HZ * PERIODS[0]) as f64 / f64::from(period);
        let parameters = VoiceParameters {
            rate_hz,
            gain: f64::from(gain) / f64::from(FULL_VOLUME.pow(3)),
            level: 1.0,
            pan: f64::from((self.pan + modulation.pan).clamp(0, 256)) / 256.0,
            filter: None,
        };
        std::iter::once(self.playhead.advance(parameters, seconds))
    }
}

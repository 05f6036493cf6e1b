//! How FastTracker 2 starts, releases and sounds a note.

use std::ptr;

use super::column;
use super::compatibility::Quirk;
use super::effects::{self, Memory};
use super::envelope::AutoVibratoState;
use super::{Instrument, KEY_OFF, SampleSettings, Xm};
use crate::song::module::{Cell, ChannelState, FULL_VOLUME, Tick, VoiceParameters, VoiceTick};
use crate::song::playhead::Playhead;
use crate::song::wave::{Wave, remember};

const UNFADED: i32 = 1 << 15;
/// Transposed notes count from 1 up to this.
const TOP_NOTE: i32 = 119;

pub struct Channel<'m> {
    pub xm: &'m Xm<'m>,
    /// What the next note plays, from 1.
    instrument_number: u8,
    /// What the last note played.
    pub instrument: Option<&'m Instrument>,
    settings: SampleSettings,
    note: u8,
    /// The note that is sounding or being slid to: transposed, and counted from 0.
    pub aimed_note: i32,
    playhead: Playhead<'m>,
    pub finetune: i32,
    pub period: i32,
    /// With vibrato, arpeggio or glissando. A glissando holds until the period changes.
    pub output_period: i32,
    pub volume: i32,
    /// With tremolo or tremor. A tremor holds until the volume changes.
    pub output_volume: i32,
    pub pan: i32,
    pub vibrato: Wave,
    pub tremolo: Wave,
    pub memory: Memory,
    last_cell: Cell,
    released: bool,
    fade: i32,
    fade_out: i32,
    pub volume_position: u32,
    pub pan_position: u32,
    /// The pan envelope has reached its sustain point, which no release moves it from.
    pub pan_held: bool,
    swing: AutoVibratoState,
}

impl<'m> Channel<'m> {
    pub fn new(xm: &'m Xm<'m>) -> Self {
        Self {
            xm,
            instrument_number: 0,
            instrument: None,
            settings: SampleSettings::SILENT,
            note: 0,
            aimed_note: 0,
            playhead: Playhead::new(&xm.module.samples),
            finetune: 0,
            period: 0,
            output_period: 0,
            volume: 0,
            output_volume: 0,
            pan: SampleSettings::SILENT.pan,
            vibrato: Wave::default(),
            tremolo: Wave::default(),
            memory: Memory::default(),
            last_cell: Cell::default(),
            released: false,
            fade: 0,
            fade_out: 0,
            volume_position: 0,
            pan_position: 0,
            pan_held: false,
            swing: AutoVibratoState::default(),
        }
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.xm.compatibility.has(quirk)
    }

    pub fn set_volume(&mut self, volume: i32) {
        self.volume = volume.clamp(0, FULL_VOLUME);
        self.output_volume = self.volume;
    }

    pub fn set_period(&mut self, period: i32) {
        (self.period, self.output_period) = (period, period);
    }

    fn start_row(&mut self, cell: Cell, global_volume: &mut i32) {
        let last = std::mem::replace(&mut self.last_cell, cell);
        match (last.effect, last.parameter) {
            (effects::ARPEGGIO, 1..) | (effects::VIBRATO | effects::VIBRATO_SLIDE, _) => {
                self.output_period = self.period;
            }
            (effects::TREMOLO, _) => self.output_volume = self.volume,
            (effects::TREMOR, _) if cell.effect != effects::TREMOR && !self.has(Quirk::Tremor) => {
                self.output_volume = self.volume;
            }
            _ => {}
        }
        if last.volume >> 4 == column::VIBRATO {
            self.output_period = self.period;
        }
        remember(&mut self.instrument_number, cell.instrument);
        let had_instrument = self.instrument.is_some();
        let mut releases = cell.note == KEY_OFF;
        match (cell.effect, cell.parameter) {
            (effects::EXTENDED, 0xD1..=0xDF) => return,
            (effects::EXTENDED, 0x90) => self.play_note(cell),
            _ if cell.volume >> 4 == column::PORTAMENTO => {
                self.aim(cell, cell.volume << 4);
            }
            (effects::PORTAMENTO, speed) => self.aim(cell, speed),
            (effects::PORTAMENTO_SLIDE, _) => self.aim(cell, 0),
            (effects::RELEASE, 0) if self.has(Quirk::Release) => {
                self.release();
                releases = true;
            }
            _ if cell.note != 0 => self.play_note(cell),
            _ => {}
        }
        // As in libopenmpt, a channel's first note takes up a number from an earlier row.
        let takes_number = cell.instrument != 0 || !had_instrument && self.instrument.is_some();
        if takes_number && (!releases || self.has(Quirk::RestoresPan)) {
            let pan = self.pan;
            self.restore_levels();
            if cell.note == 0 && !self.has(Quirk::RestoresPan) {
                self.pan = pan;
            }
            if !releases {
                self.restart_instrument();
            }
        }
        self.start_effects(cell, global_volume);
    }

    /// Sets where a portamento is heading.
    fn aim(&mut self, cell: Cell, speed: u8) {
        remember(&mut self.memory.portamento, speed);
        match cell.note {
            0 => return,
            KEY_OFF => return self.release(),
            _ => {}
        }
        let (period, frame) = (self.period, self.playhead.frame());
        let is_silent = self.playhead.sample().is_none();
        let changes =
            self.chosen_instrument().map(ptr::from_ref) != self.instrument.map(ptr::from_ref);
        if is_silent && !self.has(Quirk::SilentPortamento) {
            self.play_note(cell);
        } else if changes && !self.has(Quirk::PortamentoKeepsInstrument) {
            self.play_note(cell);
            if let Some(sample) = self.playhead.sample() {
                self.playhead.start(sample, self.xm.module.samples[sample].wrapped(frame));
            }
        }
        if period != 0 {
            self.set_period(period);
        }
        let transposed = i32::from(cell.note) + self.settings.transpose;
        if (0..=TOP_NOTE + 1).contains(&transposed) {
            self.aimed_note = transposed - 1;
            self.memory.target = self.xm.scale.period(self.aimed_note, self.finetune);
            self.memory.heading = (self.memory.target - self.period).signum();
        }
    }

    fn chosen_instrument(&self) -> Option<&'m Instrument> {
        self.xm.instruments.get(usize::from(self.instrument_number).wrapping_sub(1))
    }

    /// With no note in the cell, plays the last again.
    pub fn play_note(&mut self, cell: Cell) {
        if cell.note == KEY_OFF {
            return self.release();
        }
        let Some(key) = remember(&mut self.note, cell.note).checked_sub(1) else { return };
        self.instrument = self.chosen_instrument();
        let settings = self
            .instrument
            .and_then(|it| it.sample_settings.get(usize::from(it.keyboard[usize::from(key)])));
        let settings = settings.copied().unwrap_or(SampleSettings::SILENT);
        self.settings.transpose = settings.transpose;
        let note = i32::from(self.note) + settings.transpose;
        if !(0..=TOP_NOTE).contains(&note) {
            return;
        }
        self.settings = settings;
        self.finetune = match (cell.effect, cell.parameter) {
            (effects::EXTENDED, 0x50..=0x5F) => i32::from(cell.parameter << 4) - 128,
            _ => settings.finetune,
        };
        if note != 0 {
            self.aimed_note = note - 1;
            self.set_period(self.xm.scale.period(self.aimed_note, self.finetune));
        }
        if !self.has(Quirk::KeepsTarget) {
            self.memory.target = self.period;
        }
        if !self.has(Quirk::Retrigger) {
            (self.memory.retrigger_ticks, self.memory.tremor_on, self.memory.tremor_ticks) =
                (0, false, 0);
        }
        let Some(sample) = settings.sample else { return self.playhead.stop() };
        let mut offset = 0;
        if cell.effect == effects::OFFSET {
            let low = remember(&mut self.memory.offset, cell.parameter);
            offset = usize::from(self.memory.high_offset) << 16 | usize::from(low) << 8;
        }
        let frames = &self.xm.module.samples[sample];
        if !self.has(Quirk::OffsetStops) && offset < frames.end() + frames.loop_range().len() {
            offset = frames.wrapped(offset);
        }
        self.playhead.start(sample, offset);
    }

    /// Goes back to the volume and pan of the last note's sample.
    pub fn restore_levels(&mut self) {
        self.set_volume(self.settings.volume);
        self.pan = self.settings.pan;
    }

    pub fn restart_instrument(&mut self) {
        self.vibrato.restart();
        self.tremolo.restart();
        (self.memory.retrigger_ticks, self.memory.tremor_on, self.memory.tremor_ticks) =
            (0, false, 0);
        (self.released, self.fade) = (false, UNFADED);
        (self.volume_position, self.pan_position, self.pan_held) = (0, 0, false);
        if let Some(instrument) = self.instrument {
            (self.fade_out, self.swing) = (instrument.fade_out, instrument.vibrato.start());
        }
    }

    /// Lets the envelopes go on and the note fade.
    pub fn let_go(&mut self) {
        self.released = true;
    }

    /// As [`Channel::let_go`], but a note that has no envelope is cut.
    pub fn release(&mut self) {
        let cuts = self.instrument.is_none_or(|instrument| instrument.volume.is_none());
        if cuts {
            self.set_volume(0);
        }
        let Cell { note, instrument, volume, effect, .. } = self.last_cell;
        let sets_volume = (0x10..0x60).contains(&volume) || effect == effects::VOLUME;
        let is_bare = (note, instrument) == (KEY_OFF, 0) && !sets_volume;
        if !cuts || self.has(Quirk::Release) && (!is_bare || self.has(Quirk::CutFades)) {
            self.let_go();
        }
    }
}

impl ChannelState for Channel<'_> {
    fn play(&mut self, cell: Cell, tick: Tick, global_volume: &mut i32) {
        if tick.number == 0 && !tick.repeated {
            self.start_row(cell, global_volume);
        } else {
            self.continue_effects(cell, tick, global_volume);
        }
    }

    fn sound(&mut self, global_volume: i32, seconds: f64) -> impl Iterator<Item = VoiceTick> {
        if self.released {
            self.fade = (self.fade - self.fade_out).max(0);
        }
        let mut level = f64::from(self.fade) / f64::from(UNFADED);
        let (mut pan, mut period) = (f64::from(self.pan) / 256.0, self.output_period);
        if let Some(instrument) = self.instrument {
            let escapes = self.has(Quirk::EnvelopeEscape);
            if let Some(envelope) = &instrument.volume {
                level *= envelope.advance(&mut self.volume_position, self.released, escapes);
            }
            if let Some(envelope) = &instrument.pan {
                let place = self.pan_position;
                let value = envelope.advance(
                    &mut self.pan_position,
                    self.released && !self.pan_held,
                    escapes,
                );
                self.pan_held |=
                    !self.released && self.pan_position == place && self.has(Quirk::PanHolds);
                pan += (2.0 * value - 1.0) * pan.min(1.0 - pan);
            }
            let aborts = self.has(Quirk::SweepAborts);
            period += instrument.vibrato.advance(&mut self.swing, self.released, aborts);
        }
        let [left, right] = self.xm.compatibility.mix_levels.pan_gains(pan);
        let volume = f64::from(self.output_volume * global_volume) / f64::from(FULL_VOLUME.pow(2));
        let spread = left + right;
        // What a pan envelope does to loudness belongs with the note's other envelope.
        let sweeps = self.instrument.is_some_and(|instrument| instrument.pan.is_some());
        let rate_hz = self.xm.scale.rate_hz(period);
        let parameters = VoiceParameters {
            rate_hz,
            gain: if sweeps { volume } else { volume * spread },
            level: if sweeps { level * spread } else { level },
            pan: right / spread,
            filter: None,
        };
        std::iter::once(self.playhead.advance(parameters, seconds))
    }
}

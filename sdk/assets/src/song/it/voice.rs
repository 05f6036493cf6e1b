//! One note of an IT: its sample, envelopes, fade and filter.

use std::f64::consts::TAU;

use super::compatibility::Quirk;
use super::instrument::{Action, Cursor, Instrument, UNFADED};
use super::{FORMS, FULL_GLOBAL_VOLUME, It, Pan, REVERSED, RIGHT, SUSTAINED};
use crate::song::filter::Filter;
use crate::song::module::{FULL_VOLUME, MIDDLE_HZ, VoiceParameters, VoiceTick};
use crate::song::playhead::Playhead;
use crate::song::sample::LoopMode;
use crate::song::wave::{Noise, RAMP, RANDOM, SQUARE};

/// A note's volume is kept in quarters of the tracker's steps.
pub const QUARTERS: i32 = 4;
pub const OPEN_CUTOFF: u8 = 127;
/// Linear slides count these to an octave.
const OCTAVE: f64 = 768.0;
/// A rate times its period, which the other slides move.
const PERIOD_CLOCK: f64 = MIDDLE_HZ * 1712.0;
const RATES_HZ: (f64, f64) = (1.0, 1e9);

/// What the channel's effects do to one tick alone.
#[derive(Clone, Copy, Default)]
pub struct Modulation {
    /// The rate to play in place of the note's.
    pub rate_hz: Option<f64>,
    pub volume: i32,
    pub pan: i32,
}

#[derive(Clone)]
pub struct Voice<'m> {
    it: &'m It<'m>,
    pub playhead: Playhead<'m>,
    /// The instrument's number, or in sample mode the sample's. 0 is none.
    pub number: u8,
    pub sample: Option<usize>,
    /// As the pattern has it; 0 once the note has been ended.
    pub key: u8,
    pub rate_hz: f64,
    pub volume: i32,
    /// The sample's global volume times the instrument's, from 0 to 64.
    pub global_volume: i32,
    pub channel_volume: i32,
    pub pan: Pan,
    pub volume_swing: i32,
    pub pan_swing: i32,
    pub new_note_action: Action,
    pub is_released: bool,
    /// Envelopes learn of a release a tick late.
    was_released: bool,
    pub is_fading: bool,
    pub fade: i32,
    pub cursors: [Cursor; 3],
    vibrato_phase: u8,
    /// In 256ths.
    vibrato_depth: i32,
    pub cutoff: u8,
    pub resonance: u8,
    pub is_high_pass: bool,
    pub filter: Option<Filter>,
    /// The filter has still to be set up for a note that starts on this tick.
    pub is_new: bool,
    pub noise: Noise,
}

/// From -64 to 64, with 256 steps to a turn.
pub fn wave(shape: u8, phase: u8, noise: &mut Noise) -> i32 {
    match shape {
        RAMP => 64 - (i32::from(phase) + 1) / 2,
        SQUARE => 64 * i32::from(phase < 128),
        RANDOM => noise.next_byte() / 2,
        _ => (64.0 * (f64::from(phase) * TAU / 256.0).sin()).round() as i32,
    }
}

impl<'m> Voice<'m> {
    pub fn new(it: &'m It<'m>, channel: usize) -> Self {
        Self {
            it,
            playhead: Playhead::new(&it.module.samples),
            number: 0,
            sample: None,
            key: 0,
            rate_hz: MIDDLE_HZ,
            volume: QUARTERS * FULL_VOLUME,
            global_volume: 0,
            channel_volume: it.channels[channel].volume,
            pan: it.channels[channel].pan,
            volume_swing: 0,
            pan_swing: 0,
            new_note_action: Action::Cut,
            is_released: false,
            was_released: false,
            is_fading: false,
            fade: 0,
            cursors: [Cursor::default(); 3],
            vibrato_phase: 0,
            vibrato_depth: 0,
            cutoff: OPEN_CUTOFF,
            resonance: 0,
            is_high_pass: false,
            filter: None,
            is_new: false,
            noise: Noise::seeded(channel),
        }
    }

    pub fn instrument(&self) -> Option<&'m Instrument> {
        self.it.instrument(self.number)
    }

    pub fn is_playing(&self) -> bool {
        self.playhead.sample().is_some()
    }

    pub fn set_volume(&mut self, quarters: i32) {
        self.volume = quarters.clamp(0, QUARTERS * FULL_VOLUME);
    }

    /// Plays `sample` from its first frame, in its sustain loop if it has one.
    pub fn start(&mut self, sample: usize) {
        let form =
            FORMS * sample + SUSTAINED * usize::from(self.it.samples[sample].has_sustain_loop);
        self.sample = Some(sample);
        self.playhead.start(form, 0);
        let frames = &self.it.module.samples[form];
        if frames.end() == 0 && frames.fault.is_none() {
            self.playhead.stop();
        }
    }

    pub fn restart_vibrato(&mut self) {
        (self.vibrato_phase, self.vibrato_depth) = (0, 0);
    }

    /// With `all`, even those that carry.
    pub fn restart_envelopes(&mut self, all: bool) {
        let envelopes = self.instrument().into_iter().flat_map(|it| &it.envelopes);
        for (envelope, cursor) in envelopes.zip(&mut self.cursors) {
            cursor.tick = cursor.tick.filter(|_| envelope.carries && !all);
        }
    }

    /// Takes the envelopes' switches and the filter's settings from the instrument.
    pub fn follow_instrument(&mut self) {
        (self.is_released, self.is_fading) = (false, false);
        let Some(instrument) = self.instrument() else { return };
        for (envelope, cursor) in instrument.envelopes.iter().zip(&mut self.cursors) {
            cursor.is_running = envelope.is_on;
        }
        self.take_filter_settings();
    }

    fn take_filter_settings(&mut self) {
        if let Some(instrument) = self.instrument() {
            self.cutoff = instrument.cutoff.unwrap_or(self.cutoff);
            self.resonance = instrument.resonance.unwrap_or(self.resonance);
        }
    }

    /// Sets the filter up for a note that starts on this tick.
    pub fn start_filter(&mut self) {
        self.is_new = true;
        self.take_filter_settings();
        self.filter = None;
        if self.cutoff < OPEN_CUTOFF || self.it.compatibility.has(Quirk::Filter) {
            self.set_filter(1.0);
        }
    }

    /// `envelope` scales the cutoff. Once a note is filtered it stays so.
    pub fn set_filter(&mut self, envelope: f64) {
        let compatibility = &self.it.compatibility;
        let cutoff = f64::from(self.cutoff) * envelope;
        let is_impulse = compatibility.has(Quirk::Filter);
        if is_impulse && self.resonance == 0 && cutoff >= OPEN_CUTOFF.into() {
            self.filter = self.filter.filter(|_| !self.is_new);
            return;
        }
        let octave = if compatibility.wide_filters { 20.0 } else { 24.0 };
        // The resonance runs over 24 dB.
        let damping = 10f32.powf(-f32::from(self.resonance) * 24.0 / 128.0 / 20.0);
        self.filter = Some(Filter {
            hertz: (110.0 * (0.25 + cutoff / octave).exp2()) as f32,
            damping: if is_impulse && !compatibility.wide_filters {
                damping
            } else {
                2.0 * damping
            },
            is_high_pass: self.is_high_pass,
        });
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Cut => self.cut(),
            Action::Continue => {}
            Action::Release => self.release(),
            Action::Fade => self.is_fading = true,
        }
    }

    pub fn cut(&mut self) {
        (self.is_fading, self.fade) = (true, 0);
        if self.is_playing() {
            self.playhead.stop();
        }
    }

    /// Ends the sustain loops. The note fades unless a volume envelope is there to end it.
    pub fn release(&mut self) {
        self.is_released = true;
        if let Some(instrument) = self.instrument() {
            self.is_fading |= !self.cursors[0].is_running
                || instrument.envelopes[0].repeat.is_some() && instrument.fade_out != 0;
        }
        if let Some(form) = self.playhead.sample().filter(|form| form & SUSTAINED != 0) {
            let (frame, is_backwards) = self.source_frame(form);
            let plain = form / FORMS * FORMS;
            let sample = &self.it.module.samples[plain];
            let turns =
                sample.loop_mode != LoopMode::Forward && sample.loop_range().contains(&frame);
            self.go_to(plain, sample.wrapped(frame), is_backwards && turns);
        }
    }

    /// Plays on backwards or forwards. A sample that has only just begun goes back from its end.
    pub fn set_direction(&mut self, is_backwards: bool) {
        let Some(form) = self.playhead.sample() else { return };
        let (forward, (frame, was_backwards)) = (form & !REVERSED, self.source_frame(form));
        if is_backwards != was_backwards {
            let last = self.it.module.samples[forward].end().saturating_sub(1);
            self.go_to(
                forward,
                if frame == 0 && is_backwards { last } else { frame },
                is_backwards,
            );
        }
    }

    /// Where the playhead is among the file's frames, and whether it is going backwards.
    fn source_frame(&self, form: usize) -> (usize, bool) {
        let (sample, stored) = (&self.it.module.samples[form], self.playhead.frame());
        let is_returning = stored >= sample.end() && sample.end() != 0;
        let frame = if is_returning { sample.mirrored(stored) } else { stored };
        match sample.reversed_frames {
            0 => (frame, is_returning),
            frames => (frames - 1 - frame, !is_returning),
        }
    }

    /// `forward` is a form that is not reversed.
    fn go_to(&mut self, forward: usize, frame: usize, is_backwards: bool) {
        let sample = &self.it.module.samples[forward];
        let repeat = sample.loop_range();
        if !is_backwards {
            self.playhead.start(forward, frame);
        } else if sample.loop_mode != LoopMode::Forward && !repeat.is_empty() {
            self.playhead.jump(forward, sample.mirrored(frame));
        } else {
            let from_end = sample.end().saturating_sub(frame + 1);
            let reversed = &self.it.module.samples[forward | REVERSED];
            self.playhead.start(forward | REVERSED, reversed.wrapped(from_end));
        }
    }

    /// `rate_hz` after a slide of so many fine steps. It is infinite once the period has run out.
    pub fn slid(&self, rate_hz: f64, rise: i32) -> f64 {
        if self.it.compatibility.linear_slides {
            // A large slide moves by whole coarse steps.
            let rise = if rise.abs() < 16 { rise } else { rise / 4 * 4 };
            (rate_hz * (f64::from(rise) / OCTAVE).exp2()).clamp(RATES_HZ.0, RATES_HZ.1)
        } else {
            PERIOD_CLOCK / (PERIOD_CLOCK / rate_hz - f64::from(rise)).max(0.0)
        }
    }

    /// In 768ths of an octave.
    fn auto_vibrato(&mut self) -> i32 {
        let vibrato = self.sample.map(|sample| self.it.samples[sample].vibrato);
        let Some(vibrato) = vibrato.filter(|it| it.depth != 0 && it.speed != 0) else { return 0 };
        let (sweep, sign) = match vibrato.sweep {
            sweep if self.it.compatibility.has(Quirk::Vibrato) => (sweep, 1),
            0 => (510, -1),
            sweep => (2 * sweep, -1),
        };
        self.vibrato_depth = (self.vibrato_depth + sweep).min(vibrato.depth << 8);
        let height = wave(vibrato.shape, self.vibrato_phase, &mut self.noise);
        self.vibrato_phase = self.vibrato_phase.wrapping_add(vibrato.speed);
        sign * height * (self.vibrato_depth >> 8) / 64
    }

    /// Moves the envelopes and the fade on, and gives the value of each envelope that applies.
    fn advance_envelopes(&mut self) -> [Option<f64>; 3] {
        let was_released = std::mem::replace(&mut self.was_released, self.is_released);
        let Some(instrument) = self.instrument() else { return [None; 3] };
        let mut values = [None; 3];
        for (index, envelope) in instrument.envelopes.iter().enumerate() {
            let has_ended = envelope.advance(&mut self.cursors[index], was_released);
            values[index] = envelope.value(self.cursors[index]);
            if has_ended && index == 0 {
                self.is_fading = true;
                self.fade = if values[0] == Some(0.0) { 0 } else { self.fade };
            }
        }
        if self.is_fading {
            self.fade = (self.fade - instrument.fade_out).max(0);
        }
        values
    }

    /// Plays a tick that lasts `seconds`.
    pub fn sound(&mut self, modulation: Modulation, global_volume: i32, seconds: f64) -> VoiceTick {
        if !self.is_playing() {
            self.was_released = self.is_released;
            return self.playhead.rest();
        }
        let [volume_envelope, pan_envelope, third_envelope] = self.advance_envelopes();
        let mut rise = f64::from(self.auto_vibrato());
        match third_envelope {
            Some(value) if self.instrument().is_some_and(|it| it.has_filter_envelope) => {
                self.set_filter(value)
            }
            // It spans 32 semitones.
            Some(value) => rise += (value - 0.5) * 32.0 * OCTAVE / 12.0,
            None => {}
        }
        self.is_new = false;
        if self.is_fading && self.fade == 0 {
            self.cut();
            return self.playhead.rest();
        }

        let part = |value: i32, whole: i32| f64::from(value.clamp(0, whole)) / f64::from(whole);
        let mut pan = part(self.pan.position + self.pan_swing, RIGHT);
        pan += pan_envelope.map_or(0.0, |value| (2.0 * value - 1.0) * pan.min(1.0 - pan));
        pan = (pan + f64::from(modulation.pan) / f64::from(RIGHT)).clamp(0.0, 1.0);
        let pan = if self.pan.is_surround { 0.5 } else { pan };
        let [left, right] = self.it.compatibility.mix_levels.pan_gains(pan);
        let fade = if self.is_fading { part(self.fade, UNFADED) } else { 1.0 };
        let rate_hz = modulation.rate_hz.unwrap_or(self.rate_hz) * (rise / OCTAVE).exp2();
        let parameters = VoiceParameters {
            rate_hz: rate_hz.clamp(RATES_HZ.0, RATES_HZ.1),
            gain: part(self.volume + modulation.volume, QUARTERS * FULL_VOLUME)
                * part(self.global_volume + self.volume_swing, FULL_VOLUME)
                * part(self.channel_volume, FULL_VOLUME)
                * part(global_volume, FULL_GLOBAL_VOLUME),
            level: volume_envelope.unwrap_or(1.0) * fade * (left + right),
            pan: right / (left + right),
            filter: self.filter,
        };
        self.playhead.advance(parameters, seconds)
    }
}

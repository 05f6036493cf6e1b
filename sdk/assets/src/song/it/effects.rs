//! Impulse Tracker's effects and volume column.

use tinpan::tracker::format::MIN_TEMPO;

use super::channel::Channel;
use super::compatibility::{Compatibility, Quirk};
use super::instrument::Action;
use super::macros::Message;
use super::voice::{OPEN_CUTOFF, QUARTERS, wave};
use super::{FULL_GLOBAL_VOLUME, Pan, TOP_NOTE};
pub use crate::song::letters::SPECIAL;
use crate::song::letters::*;
use crate::song::module::{Cell, FULL_VOLUME, SongEffect, Tick};
use crate::song::wave::{RANDOM, remember, retriggered_volume};

/// The speeds of the volume column's portamento.
const COLUMN_PORTAMENTOS: [u8; 10] = [0, 1, 4, 8, 16, 32, 64, 96, 128, 255];

#[derive(Clone, Copy)]
enum Column {
    None,
    Volume(i32),
    Pan(i32),
    /// A size and its sign.
    FineVolumeSlide(u8, i32),
    VolumeSlide(u8, i32),
    PitchSlide(u8, i32),
    Portamento(u8),
    Vibrato(u8),
}

impl Column {
    fn of(cell: Cell) -> Self {
        match cell.volume.wrapping_sub(1) {
            byte @ 0..=64 => Self::Volume(byte.into()),
            byte @ 65..=74 => Self::FineVolumeSlide(byte - 65, 1),
            byte @ 75..=84 => Self::FineVolumeSlide(byte - 75, -1),
            byte @ 85..=94 => Self::VolumeSlide(byte - 85, 1),
            byte @ 95..=104 => Self::VolumeSlide(byte - 95, -1),
            byte @ 105..=114 => Self::PitchSlide(4 * (byte - 105), -1),
            byte @ 115..=124 => Self::PitchSlide(4 * (byte - 115), 1),
            byte @ 128..=192 => Self::Pan(4 * i32::from(byte - 128)),
            byte @ 193..=202 => Self::Portamento(COLUMN_PORTAMENTOS[usize::from(byte - 193)]),
            byte @ 203..=212 => Self::Vibrato(byte - 203),
            _ => Self::None,
        }
    }
}

#[derive(Default)]
struct Oscillator {
    shape: u8,
    /// 256 to a turn.
    phase: u8,
    speed: u8,
    depth: u8,
}

impl Oscillator {
    /// Takes speed and depth from the nibbles that are not zero, each times its scale.
    fn set(&mut self, parameter: u8, speed_scale: u8, depth_scale: u8) {
        remember(&mut self.speed, (parameter >> 4) * speed_scale);
        remember(&mut self.depth, (parameter & 15) * depth_scale);
    }

    fn advance(&mut self) {
        self.phase = self.phase.wrapping_add(self.speed);
    }
}

/// What effects keep from row to row.
#[derive(Default)]
pub struct Memory {
    /// By effect.
    parameters: [u8; PANBRELLO as usize],
    column_slide: u8,
    high_offset: u8,
    vibrato: Oscillator,
    tremolo: Oscillator,
    panbrello: Oscillator,
    /// It holds until the next note or pan.
    pub panbrello_height: i32,
    glissando: bool,
    /// A portamento has run since the note began.
    has_slid: bool,
    retrigger_ticks: u8,
    tremor_is_on: bool,
    tremor_ticks: u8,
    active_macro: u8,
}

impl Memory {
    pub fn start_note(&mut self, compatibility: &Compatibility) {
        let starts_at_peak = !compatibility.has(Quirk::Vibrato) && !compatibility.old_effects;
        (self.vibrato.phase, self.has_slid) = (64 * u8::from(starts_at_peak), false);
        if !compatibility.has(Quirk::Retrigger) {
            (self.retrigger_ticks, self.tremor_ticks, self.tremor_is_on) = (0, 0, false);
            self.tremolo.phase = 0;
        }
    }

    fn recall(&mut self, effect: u8, parameter: u8) -> u8 {
        remember(&mut self.parameters[usize::from(effect)], parameter)
    }
}

pub fn song_effect(cell: Cell) -> Option<SongEffect> {
    let (high, low) = (cell.parameter >> 4, cell.parameter & 15);
    Some(match (cell.effect, high, low) {
        (SPEED, ..) if cell.parameter != 0 => SongEffect::Speed(cell.parameter),
        (JUMP, ..) => SongEffect::Jump(cell.parameter),
        (BREAK, ..) => SongEffect::Break(cell.parameter),
        (TEMPO, ..) if cell.parameter >= MIN_TEMPO => SongEffect::Tempo(cell.parameter.into()),
        (TEMPO, 0, _) => SongEffect::TempoSlide(-low.cast_signed()),
        (TEMPO, _, 1..) => SongEffect::TempoSlide(low.cast_signed()),
        (SPECIAL, ..) => return special_song_effect(cell.parameter),
        _ => return None,
    })
}

pub fn is_portamento(cell: Cell) -> bool {
    matches!(cell.effect, PORTAMENTO | PORTAMENTO_SLIDE)
        || matches!(Column::of(cell), Column::Portamento(_))
}

pub fn is_surround(cell: Cell) -> bool {
    (cell.effect, cell.parameter) == (SPECIAL, 0x91)
}

/// OpenMPT's reverb, cue points, extended parameters and the like.
pub fn is_extension(cell: Cell) -> bool {
    (cell.effect, cell.parameter) == (SPECIAL, 0x99)
        || (MACRO + 1..32).contains(&cell.effect) && cell.effect != SMOOTH_MACRO
        || (224..=233).contains(&cell.volume)
}

/// One tick of a slide: up by the high nibble or down by the low, and fine if the other is `F`.
fn step(parameter: u8, is_first: bool) -> i32 {
    match (i32::from(parameter >> 4), i32::from(parameter & 15), is_first) {
        (up @ 1.., 15, true) | (up, 0, false) => up,
        (15, down @ 1.., true) | (0, down, false) => -down,
        _ => 0,
    }
}

impl Channel<'_> {
    pub fn run_tick(&mut self, mut cell: Cell, tick: Tick, global_volume: &mut i32) {
        if cell.effect == SPECIAL {
            cell.parameter = self.memory.recall(SPECIAL, cell.parameter);
        }
        let delay = match (cell.effect, cell.parameter) {
            (SPECIAL, 0xD0..=0xDF) => (cell.parameter & 15).max(1),
            _ => 0,
        };
        // A row delay plays a delayed note each time round.
        let is_due = tick.number == delay && (!tick.repeated || delay != 0);
        if delay >= tick.speed {
            self.note_number(cell.instrument);
        } else if tick.number >= delay || tick.repeated {
            if is_due {
                self.read_note(cell);
            }
            self.run_column(Column::of(cell), is_due, tick.number == delay);
            self.run_effect(cell, tick, global_volume);
        }
        self.modulate(cell, tick);
        if cell.effect == MACRO && tick.number == 0 || cell.effect == SMOOTH_MACRO {
            let ticks_left = if cell.effect == MACRO { 1 } else { tick.speed - tick.number };
            self.send_macro(cell.parameter, ticks_left, *global_volume);
        }
    }

    fn run_column(&mut self, column: Column, is_due: bool, is_first: bool) {
        match column {
            Column::Volume(volume) if is_due => self.voice.set_volume(QUARTERS * volume),
            Column::Pan(pan) if is_due => self.set_pan(pan),
            Column::FineVolumeSlide(size, sign) | Column::VolumeSlide(size, sign) => {
                let size = remember(&mut self.memory.column_slide, size);
                let is_fine = matches!(column, Column::FineVolumeSlide(..));
                if !is_fine {
                    self.memory.recall(VOLUME_SLIDE, if sign > 0 { size << 4 } else { size });
                }
                if is_fine && is_due || !is_fine && !is_first {
                    self.slide_volume(sign * i32::from(size));
                }
            }
            Column::PitchSlide(size, sign) => {
                let size = self.memory.recall(SLIDE_DOWN, size);
                self.slide_pitch(if is_first { 0 } else { sign * 4 * i32::from(size) });
            }
            Column::Portamento(speed) => self.tone_portamento(speed, is_first),
            Column::Vibrato(depth) => self.memory.vibrato.set(depth, 4, 4),
            _ => {}
        }
    }

    fn run_effect(&mut self, cell: Cell, tick: Tick, global_volume: &mut i32) {
        let (parameter, is_first) = (cell.parameter, tick.number == 0);
        let mut slide = |effect| step(self.memory.recall(effect, parameter), is_first);
        match cell.effect {
            CHANNEL_SLIDE => {
                self.voice.channel_volume =
                    (self.voice.channel_volume + slide(CHANNEL_SLIDE)).clamp(0, FULL_VOLUME);
            }
            GLOBAL_SLIDE => {
                *global_volume = (*global_volume + slide(GLOBAL_SLIDE)).clamp(0, FULL_GLOBAL_VOLUME)
            }
            PAN_SLIDE => match slide(PAN_SLIDE) {
                0 => {}
                left => {
                    self.voice.pan.position = Pan::at(self.voice.pan.position - 4 * left).position;
                    self.own_pan = None;
                }
            },
            SLIDE_DOWN | SLIDE_UP => {
                let size = match (self.memory.recall(SLIDE_DOWN, parameter), is_first) {
                    (fine @ 0xF0.., true) => 4 * i32::from(fine & 15),
                    (extra_fine @ 0xE0.., true) => i32::from(extra_fine & 15),
                    (size @ ..0xE0, false) => 4 * i32::from(size),
                    _ => 0,
                };
                self.slide_pitch(if cell.effect == SLIDE_UP { size } else { -size });
            }
            PORTAMENTO => self.tone_portamento(parameter, is_first),
            PORTAMENTO_SLIDE => self.tone_portamento(0, is_first),
            VIBRATO => self.memory.vibrato.set(parameter, 4, 4),
            FINE_VIBRATO => self.memory.vibrato.set(parameter, 4, 1),
            TREMOLO => self.memory.tremolo.set(parameter, 4, 4),
            PANBRELLO => self.memory.panbrello.set(parameter, 1, 1),
            TREMOR | ARPEGGIO => _ = self.memory.recall(cell.effect, parameter),
            OFFSET if is_first && !tick.repeated => self.offset(cell),
            RETRIGGER => {
                self.count_to_retrigger(parameter, cell.note != 0 && is_first && !tick.repeated)
            }
            CHANNEL_VOLUME if is_first && parameter <= 64 => {
                self.voice.channel_volume = parameter.into()
            }
            GLOBAL_VOLUME if is_first && parameter <= 128 => *global_volume = parameter.into(),
            PAN if is_first => self.set_pan(parameter.into()),
            SPECIAL => self.run_special(parameter >> 4, parameter & 15, tick),
            _ => {}
        }
        if matches!(cell.effect, VOLUME_SLIDE | VIBRATO_SLIDE | PORTAMENTO_SLIDE) {
            match self.memory.recall(VOLUME_SLIDE, parameter) {
                // The fastest slides run on the first tick too.
                fastest @ (0x0F | 0xF0) => self.slide_volume(step(fastest, false)),
                parameter => self.slide_volume(step(parameter, is_first)),
            }
        }
    }

    fn run_special(&mut self, effect: u8, parameter: u8, tick: Tick) {
        let shape = if parameter <= RANDOM { parameter } else { 0 };
        match (effect, parameter) {
            (0xC, _) if tick.number == parameter.max(1) && !tick.repeated => {
                if self.has(Quirk::CutStops) { self.voice.cut() } else { self.voice.set_volume(0) }
            }
            _ if tick.number != 0 => {}
            (0x1, _) => self.memory.glissando = parameter != 0,
            (0x2, _) if self.voice.key != 0 => {
                self.middle_hz = FINETUNES[usize::from(parameter)].into();
                self.voice.rate_hz = self.rate_of(self.voice.key);
            }
            (0x3, _) => self.memory.vibrato.shape = shape,
            (0x4, _) => self.memory.tremolo.shape = shape,
            (0x5, _) => (self.memory.panbrello.shape, self.memory.panbrello.phase) = (shape, 0),
            (0x7, 0..=2) => {
                self.background
                    .iter_mut()
                    .flatten()
                    .for_each(|old| old.apply(Action::ending(parameter)));
            }
            (0x7, 3..=6) => self.voice.new_note_action = Action::numbered(parameter - 3),
            (0x7, 7..=0xC) => {
                self.voice.cursors[usize::from(parameter - 7) / 2].is_running =
                    parameter.is_multiple_of(2)
            }
            (0x8, _) => self.set_pan(coarse_pan(parameter)),
            (0x9, 0) => self.voice.pan.is_surround = false,
            (0x9, 1) => self.voice.pan = Pan::SURROUND,
            (0x9, 0xE | 0xF) => self.voice.set_direction(parameter == 0xF),
            (0xA, _) => self.memory.high_offset = parameter,
            (0xF, _) => self.memory.active_macro = parameter,
            _ => {}
        }
    }

    fn set_pan(&mut self, pan: i32) {
        (self.voice.pan, self.own_pan) = (Pan::at(pan), None);
        (self.voice.pan_swing, self.memory.panbrello_height) = (0, 0);
    }

    fn slide_volume(&mut self, rise: i32) {
        self.voice.set_volume(self.voice.volume + QUARTERS * rise);
    }

    /// A note that slides off the top of the Amiga's periods is cut.
    fn slide_pitch(&mut self, rise: i32) {
        match self.voice.slid(self.voice.rate_hz, rise) {
            f64::INFINITY => self.voice.cut(),
            rate_hz if rise != 0 => self.voice.rate_hz = rate_hz,
            _ => {}
        }
    }

    fn tone_portamento(&mut self, speed: u8, is_first: bool) {
        let shares = self.has(Quirk::SharedSlideMemory) && !self.it.compatibility.compatible_gxx;
        let size =
            4 * i32::from(self.memory.recall(if shares { SLIDE_DOWN } else { PORTAMENTO }, speed));
        self.memory.has_slid = true;
        let Some(target_hz) = self.target_hz else { return };
        if !is_first {
            let reach = |rise| self.voice.slid(self.voice.rate_hz, rise);
            self.voice.rate_hz = target_hz.max(reach(-size)).min(reach(size));
        }
        if self.voice.rate_hz == target_hz && self.has(Quirk::TargetIsCleared) {
            self.target_hz = None;
        }
    }

    /// An offset past the end is ignored, or with old effects goes to the end.
    fn offset(&mut self, cell: Cell) {
        let low = self.memory.recall(OFFSET, cell.parameter);
        let offset = usize::from(self.memory.high_offset) << 16 | usize::from(low) << 8;
        let has_note = (1..=TOP_NOTE).contains(&cell.note)
            && self.it.look_up(self.voice.number, cell.note).is_some();
        let Some(form) = self.voice.playhead.sample().filter(|_| has_note) else { return };
        let sample = &self.it.module.samples[form];
        match offset < sample.end() {
            true => self.voice.playhead.start(form, offset),
            false if !self.it.compatibility.old_effects => self.voice.playhead.start(form, 0),
            false if sample.stored_end() > sample.end() => {
                self.voice.playhead.jump(form, sample.end())
            }
            false => self.voice.playhead.start(form, sample.wrapped(sample.end())),
        }
    }

    fn count_to_retrigger(&mut self, parameter: u8, has_note: bool) {
        let parameter = self.memory.recall(RETRIGGER, parameter);
        let counts_down = self.has(Quirk::Retrigger);
        let is_due =
            is_retrigger_due(&mut self.memory.retrigger_ticks, parameter, counts_down, has_note);
        let can_sound = self.voice.is_playing() || !self.has(Quirk::RetriggerNeedsSound);
        let Some(sample) = self.voice.sample.filter(|_| is_due && can_sound) else { return };
        self.voice.set_volume(match parameter >> 4 {
            6 => self.voice.volume * 5 / 8,
            change @ (7 | 14 | 15) => retriggered_volume(self.voice.volume, change),
            change => self.voice.volume + QUARTERS * retriggered_volume(0, change),
        });
        match self.voice.playhead.sample() {
            Some(form) if self.held_key == 0 => self.voice.playhead.start(form, 0),
            _ => self.voice.start(sample),
        }
    }

    /// Runs the effects that leave the note's own pitch, volume and pan as they are.
    fn modulate(&mut self, cell: Cell, tick: Tick) {
        let mut rate_hz = self.voice.rate_hz;
        if self.memory.glissando && self.memory.has_slid {
            let semitones = 12.0 * (rate_hz / self.middle_hz).log2();
            rate_hz = self.middle_hz * ((semitones - 1e-6).ceil() / 12.0).exp2();
        }
        if cell.effect == ARPEGGIO {
            let notes = self.memory.recall(ARPEGGIO, 0);
            let semitones = [0, notes >> 4, notes & 15][usize::from(tick.number % 3)];
            rate_hz *= (f64::from(semitones) / 12.0).exp2();
        }
        let waves_move = tick.number != 0 || !self.it.compatibility.old_effects;
        // A vibrato in each column runs twice, at the volume column's depth.
        if let Column::Vibrato(depth) = Column::of(cell) {
            self.memory.vibrato.set(depth, 4, 4);
            rate_hz = self.vibrate(rate_hz, waves_move);
        }
        if matches!(cell.effect, VIBRATO | FINE_VIBRATO | VIBRATO_SLIDE) {
            rate_hz = self.vibrate(rate_hz, waves_move);
        }
        self.modulation.rate_hz = Some(rate_hz);
        match cell.effect {
            _ if !self.voice.is_playing() => {}
            TREMOLO => {
                let tremolo = &mut self.memory.tremolo;
                let height = wave(tremolo.shape, tremolo.phase, &mut self.voice.noise);
                self.modulation.volume = height * i32::from(tremolo.depth) / 32;
                if waves_move {
                    tremolo.advance();
                }
            }
            TREMOR => self.tremor(),
            PANBRELLO => self.advance_panbrello(),
            _ => {}
        }
        self.modulation.pan =
            self.memory.panbrello_height * i32::from(self.memory.panbrello.depth) / 8;
    }

    fn vibrate(&mut self, rate_hz: f64, moves: bool) -> f64 {
        let (is_impulse, is_old) = (self.has(Quirk::Vibrato), self.it.compatibility.old_effects);
        let vibrato = &mut self.memory.vibrato;
        let before = vibrato.phase;
        if moves {
            vibrato.advance();
        }
        let phase = if is_impulse { vibrato.phase } else { before };
        let size = wave(vibrato.shape, phase, &mut self.voice.noise) * i32::from(vibrato.depth);
        let rise = size / if is_old { 32 } else { 64 };
        self.voice.slid(rate_hz, if is_impulse && !is_old { rise } else { -rise })
    }

    fn tremor(&mut self) {
        let (times, memory) = (self.memory.recall(TREMOR, 0), &mut self.memory);
        memory.tremor_ticks = memory.tremor_ticks.checked_sub(1).unwrap_or_else(|| {
            memory.tremor_is_on = !memory.tremor_is_on;
            let ticks = if memory.tremor_is_on { times >> 4 } else { times & 15 };
            ticks.saturating_sub(u8::from(!self.it.compatibility.old_effects))
        });
        self.modulation.volume = if memory.tremor_is_on { 0 } else { -QUARTERS * FULL_VOLUME };
    }

    /// The random wave holds each value for as many ticks as its speed.
    fn advance_panbrello(&mut self) {
        let Memory { panbrello, panbrello_height: height, .. } = &mut self.memory;
        if panbrello.shape != RANDOM {
            *height = wave(panbrello.shape, panbrello.phase, &mut self.voice.noise);
            return panbrello.advance();
        }
        if panbrello.phase == 0 || panbrello.phase >= panbrello.speed {
            (panbrello.phase, *height) = (0, wave(RANDOM, 0, &mut self.voice.noise));
        }
        panbrello.phase += 1;
    }

    /// A setting moves so as to arrive after `ticks`.
    fn send_macro(&mut self, parameter: u8, ticks: u8, global_volume: i32) {
        let voice = &self.voice;
        let variable = |letter| match letter {
            b'z' => parameter,
            b'n' => self.last_key.saturating_sub(1),
            b'u' | b'v' => {
                let volume =
                    voice.volume * global_volume * voice.channel_volume * voice.global_volume;
                (volume >> 20).clamp(1, 127) as u8
            }
            b'x' | b'y' => (voice.pan.position / 2).min(127) as u8,
            b'o' => self.memory.parameters[usize::from(OFFSET)],
            b'h' => self.index as u8,
            _ => 0,
        };
        let approach = |from: u8, to: u8| {
            (f32::from(from) + (f32::from(to) - f32::from(from)) / f32::from(ticks)).round() as u8
        };
        for message in self.it.macros.messages(self.memory.active_macro, parameter, variable) {
            let voice = &mut self.voice;
            match message {
                Message::Cutoff(cutoff) => voice.cutoff = approach(voice.cutoff, cutoff),
                Message::Resonance(resonance) => {
                    voice.resonance = approach(voice.resonance, resonance)
                }
                Message::HighPass(is_high_pass) => voice.is_high_pass = is_high_pass,
                Message::Reset => {
                    (voice.cutoff, voice.resonance) = (OPEN_CUTOFF, 0);
                    continue;
                }
            }
            voice.set_filter(1.0);
        }
    }
}

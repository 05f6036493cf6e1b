//! FastTracker 2's effects.

use tinpan::tracker::format::MIN_TEMPO;

use super::KEY_OFF;
use super::channel::Channel;
use super::column;
use super::compatibility::Quirk;
use crate::song::module::{Cell, FULL_VOLUME, SongEffect, Tick};
use crate::song::wave::{RAMP, Wave, remember, retriggered_volume};

/// The effect that the tracker shows as `letter`.
const fn shown(letter: u8) -> u8 {
    letter - b'A' + 10
}

pub const ARPEGGIO: u8 = 0;
const SLIDE_UP: u8 = 1;
const SLIDE_DOWN: u8 = 2;
pub const PORTAMENTO: u8 = 3;
pub const VIBRATO: u8 = 4;
pub const PORTAMENTO_SLIDE: u8 = 5;
pub const VIBRATO_SLIDE: u8 = 6;
pub const TREMOLO: u8 = 7;
const PAN: u8 = 8;
pub const OFFSET: u8 = 9;
const VOLUME_SLIDE: u8 = shown(b'A');
const JUMP: u8 = shown(b'B');
pub const VOLUME: u8 = shown(b'C');
const BREAK: u8 = shown(b'D');
pub const EXTENDED: u8 = shown(b'E');
const SPEED: u8 = shown(b'F');
const GLOBAL_VOLUME: u8 = shown(b'G');
const GLOBAL_SLIDE: u8 = shown(b'H');
pub const RELEASE: u8 = shown(b'K');
const ENVELOPE_POSITION: u8 = shown(b'L');
const PAN_SLIDE: u8 = shown(b'P');
const RETRIGGER: u8 = shown(b'R');
pub const TREMOR: u8 = shown(b'T');
const EXTRA_FINE: u8 = shown(b'X');

/// What effects keep from row to row. In each pair, up comes before down.
#[derive(Default)]
pub struct Memory {
    slide: [u8; 2],
    fine_slide: [u8; 2],
    extra_fine_slide: [u8; 2],
    fine_volume: [u8; 2],
    volume_slide: u8,
    global_slide: u8,
    pan_slide: u8,
    pub offset: u8,
    pub high_offset: u8,
    pub portamento: u8,
    pub target: i32,
    /// The sign of the portamento's change of period.
    pub heading: i32,
    glissando: bool,
    retrigger_interval: u8,
    retrigger_change: u8,
    pub retrigger_ticks: u8,
    tremor: u8,
    pub tremor_on: bool,
    pub tremor_ticks: u8,
}

pub fn song_effect(cell: Cell) -> Option<SongEffect> {
    let (high, low) = (cell.parameter >> 4, cell.parameter & 15);
    Some(match (cell.effect, high, low) {
        (JUMP, ..) => SongEffect::Jump(cell.parameter),
        (BREAK, ..) => SongEffect::Break(10 * high + low),
        (EXTENDED, 0x6, 0) => SongEffect::LoopStart,
        (EXTENDED, 0x6, _) => SongEffect::Loop(low),
        (EXTENDED, 0xE, _) => SongEffect::RowDelay(low),
        (EXTENDED, 0x0 | 0xF, _) => SongEffect::Marker(low),
        (SPEED, ..) if cell.parameter >= MIN_TEMPO => SongEffect::Tempo(cell.parameter.into()),
        (SPEED, ..) if cell.parameter != 0 => SongEffect::Speed(cell.parameter),
        _ => return None,
    })
}

/// With ModPlug Tracker's `X6x`.
pub fn extended_song_effect(cell: Cell) -> Option<SongEffect> {
    match (cell.effect, cell.parameter) {
        (EXTRA_FINE, 0x60..=0x6F) => Some(SongEffect::TickDelay(cell.parameter & 15)),
        _ => song_effect(cell),
    }
}

/// ModPlug Tracker's panbrello, filters, surround and the like.
pub fn is_extension(cell: Cell) -> bool {
    cell.effect > EXTRA_FINE
        || cell.effect == EXTRA_FINE && matches!(cell.parameter >> 4, 0x7 | 0x9)
}

/// A slide's step: up by the high nibble, or if that is zero down by the low.
fn step(memory: &mut u8, parameter: u8) -> i32 {
    let parameter = i32::from(remember(memory, parameter));
    if parameter > 15 { parameter >> 4 } else { -parameter }
}

/// The step of a pair of effects that each have their own memory.
fn paired(memory: &mut [u8; 2], up: bool, parameter: u8) -> i32 {
    let size = i32::from(remember(&mut memory[usize::from(!up)], parameter));
    if up { size } else { -size }
}

/// Up to 255 times the depth, shifted right. A ramp runs the way that `ramp_of` says.
fn swing(wave: &Wave, ramp_of: &Wave, shift: u32) -> i32 {
    let ramp = i32::from(wave.phase % 32) * 8;
    let height = match wave.shape() {
        0 => (255.0 * wave.sine().abs()) as i32,
        RAMP if ramp_of.in_second_half() => 255 - ramp,
        RAMP => ramp,
        _ => 255,
    };
    let size = (height * i32::from(wave.depth)) >> shift;
    if wave.in_second_half() { -size } else { size }
}

impl Channel<'_> {
    /// The row's first tick.
    pub fn start_effects(&mut self, cell: Cell, global_volume: &mut i32) {
        self.start_column(cell);
        let (parameter, high, low) = (cell.parameter, cell.parameter >> 4, cell.parameter & 15);
        match (cell.effect, high) {
            // As in libopenmpt, the waves sound on this tick but do not move.
            (VIBRATO, _) => self.apply_vibrato(parameter),
            (VIBRATO_SLIDE, _) => self.apply_vibrato(0),
            (TREMOLO, _) => self.apply_tremolo(parameter),
            (PAN, _) => self.pan = parameter.into(),
            (VOLUME, _) => self.set_volume(parameter.into()),
            (GLOBAL_VOLUME, _) => *global_volume = i32::from(parameter).min(FULL_VOLUME),
            (ENVELOPE_POSITION, _) => self.set_envelope_position(parameter.into()),
            (RELEASE, _) if !self.has(Quirk::Release) => self.let_go(),
            (EXTRA_FINE, 0xA) if !self.has(Quirk::NoExtensions) => self.memory.high_offset = low,
            (RETRIGGER, _) => {
                remember(&mut self.memory.retrigger_change, high);
                remember(&mut self.memory.retrigger_interval, low);
                // A volume above zero in the column skips this tick.
                if !matches!(cell.volume, 0x11..=0x50) || !self.has(Quirk::Retrigger) {
                    self.count_to_retrigger(cell);
                }
            }
            (EXTRA_FINE, 1 | 2) => {
                let rise = paired(&mut self.memory.extra_fine_slide, high == 1, low);
                self.slide_pitch(rise);
            }
            (EXTENDED, 0x1 | 0x2) => {
                let rise = paired(&mut self.memory.fine_slide, high == 1, low);
                self.slide_pitch(4 * rise);
            }
            (EXTENDED, 0x3) => self.memory.glissando = low != 0,
            (EXTENDED, 0x4) => self.vibrato.control = low,
            (EXTENDED, 0x7) => self.tremolo.control = low,
            (EXTENDED, 0x8) => self.pan = i32::from(low) * 0x11,
            (EXTENDED, 0xA | 0xB) => {
                let rise = paired(&mut self.memory.fine_volume, high == 0xA, low);
                self.slide_volume(rise);
            }
            (EXTENDED, 0xC) if low == 0 => self.set_volume(0),
            _ => {}
        }
    }

    /// The row's other ticks, and all those of a row delay.
    pub fn continue_effects(&mut self, cell: Cell, tick: Tick, global_volume: &mut i32) {
        let (parameter, high, low) = (cell.parameter, cell.parameter >> 4, cell.parameter & 15);
        let waits = (cell.effect, high) == (EXTENDED, 0xD) && !self.has(Quirk::ColumnBeforeDelay);
        if !waits {
            self.continue_column(cell.volume);
        }
        match cell.effect {
            ARPEGGIO if parameter != 0 => self.arpeggiate(high, low, tick),
            SLIDE_UP | SLIDE_DOWN => {
                if parameter != 0 && !self.has(Quirk::SlideMemory) {
                    self.memory.slide = [parameter; 2];
                }
                let rise = paired(&mut self.memory.slide, cell.effect == SLIDE_UP, parameter);
                self.slide_pitch(4 * rise);
            }
            PORTAMENTO | PORTAMENTO_SLIDE => self.tone_portamento(),
            VIBRATO => self.vibrate(parameter),
            VIBRATO_SLIDE => self.vibrate(0),
            TREMOLO => {
                self.apply_tremolo(parameter);
                self.tremolo.advance();
            }
            GLOBAL_SLIDE => {
                let volume = *global_volume + step(&mut self.memory.global_slide, parameter);
                *global_volume = volume.clamp(0, FULL_VOLUME);
            }
            RELEASE if tick.number == parameter % 32 && self.has(Quirk::Release) => self.release(),
            PAN_SLIDE => {
                let step = step(&mut self.memory.pan_slide, parameter);
                self.slide_pan(step);
            }
            RETRIGGER => self.count_to_retrigger(cell),
            TREMOR => self.tremor(parameter),
            EXTENDED if high == 0x9 && low != 0 && tick.number.is_multiple_of(low) => {
                self.play_note(Cell::default());
                self.restart_instrument();
            }
            EXTENDED if high == 0xC && tick.number == low => self.set_volume(0),
            EXTENDED if high == 0xD && tick.number == low => {
                let plays = cell.note != 0 || self.has(Quirk::DelayRetriggers);
                if plays {
                    self.play_note(cell);
                }
                if cell.instrument != 0 {
                    self.restore_levels();
                }
                if plays || cell.instrument != 0 {
                    self.restart_instrument();
                }
                if cell.note != KEY_OFF || cell.volume >> 4 != column::PAN {
                    self.set_from_column(cell);
                }
            }
            _ => {}
        }
        if waits && tick.number >= low {
            self.continue_column(cell.volume);
        }
        if matches!(cell.effect, VOLUME_SLIDE | PORTAMENTO_SLIDE | VIBRATO_SLIDE) {
            let rise = step(&mut self.memory.volume_slide, parameter);
            self.slide_volume(rise);
        }
    }

    pub fn slide_volume(&mut self, rise: i32) {
        self.set_volume(self.volume + rise);
    }

    pub fn slide_pan(&mut self, step: i32) {
        let step = if self.has(Quirk::SlowPanSlide) { step } else { 4 * step };
        self.pan = (self.pan + step).clamp(0, 255);
    }

    fn slide_pitch(&mut self, rise: i32) {
        self.set_period(self.xm.scale.slid(self.period, rise));
    }

    pub fn tone_portamento(&mut self) {
        let Memory { target, mut heading, portamento, glissando, .. } = self.memory;
        if target != 0 && !self.has(Quirk::PortamentoHeading) {
            heading = (target - self.period).signum();
        }
        if heading == 0 {
            return;
        }
        self.set_period(self.period + heading * 4 * i32::from(portamento));
        if (self.period - target) * heading >= 0 {
            // From here on it heads for longer periods, whichever way it came.
            self.memory.heading = 1;
            self.set_period(target);
        }
        if glissando {
            self.output_period = self.xm.scale.above(self.period, self.finetune, 0);
        }
    }

    fn apply_tremolo(&mut self, parameter: u8) {
        self.tremolo.set(parameter);
        let ramp_of = if self.has(Quirk::TremoloRamp) { &self.vibrato } else { &self.tremolo };
        let swing = if self.volume == 0 { 0 } else { swing(&self.tremolo, ramp_of, 6) };
        self.output_volume = (self.volume + swing).clamp(0, FULL_VOLUME);
    }

    pub fn apply_vibrato(&mut self, parameter: u8) {
        self.vibrato.set(parameter);
        self.output_period = self.period + swing(&self.vibrato, &self.vibrato, 5);
    }

    pub fn vibrate(&mut self, parameter: u8) {
        self.apply_vibrato(parameter);
        self.vibrato.advance();
    }

    fn arpeggiate(&mut self, first: u8, second: u8, tick: Tick) {
        if !self.has(Quirk::Arpeggio) {
            self.output_period = match [0, first, second][usize::from(tick.number % 3)] {
                0 => self.period,
                up => self.xm.scale.period(self.aimed_note + i32::from(up), self.finetune),
            };
            return;
        }
        // The ticks count down, into a table of only sixteen.
        let above = |semitones| self.xm.scale.above(self.period, self.finetune, semitones);
        self.output_period = match tick.speed - tick.number {
            16 => self.period,
            left @ ..16 if left % 3 == 0 => self.period,
            left @ ..16 if left % 3 == 1 => above(first),
            _ => above(second),
        };
    }

    fn count_to_retrigger(&mut self, cell: Cell) {
        self.memory.retrigger_ticks += 1;
        if self.memory.retrigger_ticks >= self.memory.retrigger_interval {
            self.memory.retrigger_ticks = 0;
            self.set_volume(retriggered_volume(self.volume, self.memory.retrigger_change));
            self.set_from_column(cell);
            self.play_note(Cell::default());
        }
    }

    fn tremor(&mut self, parameter: u8) {
        let memory = &mut self.memory;
        let times = remember(&mut memory.tremor, parameter);
        memory.tremor_ticks = memory.tremor_ticks.checked_sub(1).unwrap_or_else(|| {
            memory.tremor_on = !memory.tremor_on;
            if memory.tremor_on { times >> 4 } else { times & 15 }
        });
        self.output_volume = if memory.tremor_on { self.volume } else { 0 };
    }

    fn set_envelope_position(&mut self, place: u32) {
        self.volume_position = place;
        let envelope = self.instrument.and_then(|instrument| instrument.volume.as_ref());
        if envelope.is_some_and(|it| it.sustain.is_some()) || !self.has(Quirk::EnvelopePosition) {
            (self.pan_position, self.pan_held) = (place, false);
        }
    }
}

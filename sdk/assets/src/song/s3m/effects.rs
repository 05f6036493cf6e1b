//! Scream Tracker 3's effects, and those that later trackers added to its files.

use tinpan::tracker::format::MIN_TEMPO;

use super::channel::Channel;
use crate::song::letters::*;
use crate::song::module::{Cell, FULL_VOLUME, SongEffect, Tick};
use crate::song::wave::{Noise, RAMP, RANDOM, SQUARE, Wave, remember, retriggered_volume};

/// What effects keep from row to row.
#[derive(Default)]
pub struct Memory {
    /// By effect; the first is the one that Scream Tracker shares.
    parameters: [u8; PANBRELLO as usize],
    portamento: u8,
    glissando: bool,
    pub offset: u8,
    pub high_offset: u8,
    pub retrigger_ticks: u8,
    pub tremor_ticks: u8,
    /// 256 to a turn.
    panbrello_phase: u8,
    /// Where an arpeggio stopped, which is where Scream Tracker starts a slide on the next row.
    pub arpeggio_note: Option<u8>,
    noise: Noise,
}

pub fn song_effect(cell: Cell) -> Option<SongEffect> {
    let (high, low) = (cell.parameter >> 4, cell.parameter & 15);
    Some(match (cell.effect, high, low) {
        (SPEED, ..) if cell.parameter != 0 => SongEffect::Speed(cell.parameter),
        (JUMP, ..) => SongEffect::Jump(cell.parameter),
        (BREAK, ..) if 10 * high + low < 64 => SongEffect::Break(10 * high + low),
        (SPECIAL, ..) => return special_song_effect(cell.parameter),
        (TEMPO, ..) if cell.parameter >= MIN_TEMPO => SongEffect::Tempo(cell.parameter.into()),
        (TEMPO, 0, _) => SongEffect::TempoSlide(-low.cast_signed()),
        (TEMPO, ..) => SongEffect::TempoSlide(low.cast_signed()),
        _ => return None,
    })
}

/// One tick of a slide that is fine if either nibble is `F`.
fn step(parameter: u8, first_tick: bool, fast: bool) -> i32 {
    match (i32::from(parameter >> 4), i32::from(parameter & 15)) {
        (0, 15) => -15,
        (15, 0) => 15,
        (up, 15) => up * i32::from(first_tick),
        (15, down) => -down * i32::from(first_tick),
        _ if first_tick && !fast => 0,
        (up, 0) => up,
        (_, down) => -down,
    }
}

/// Up to 127 either way, times the depth. The wave moves on all ticks but a row's first.
fn swing(wave: &mut Wave, first_tick: bool, noise: &mut Noise) -> i32 {
    let height = match wave.shape() {
        RAMP => 255 * i32::from(wave.in_second_half()) - 4 * i32::from(wave.phase),
        SQUARE if wave.in_second_half() => -127,
        SQUARE => 127,
        RANDOM => noise.next_byte(),
        _ => (127.0 * wave.sine()).round() as i32,
    };
    if !first_tick {
        wave.advance();
    }
    height * i32::from(wave.depth)
}

impl Channel<'_> {
    /// The cell, with the last parameter if it has none and its effect remembers one.
    pub fn recall(&mut self, cell: Cell) -> Cell {
        let shares = self.s3m.compatibility.scream_tracker;
        let memory = &mut self.memory.parameters;
        if shares && cell.effect != 0 {
            remember(&mut memory[0], cell.parameter);
        }
        let slot = match cell.effect {
            CHANNEL_SLIDE | PAN_SLIDE | GLOBAL_SLIDE => cell.effect,
            VOLUME_SLIDE | VIBRATO_SLIDE | PORTAMENTO_SLIDE if !shares => VOLUME_SLIDE,
            SLIDE_DOWN | SLIDE_UP if !shares => SLIDE_DOWN,
            TREMOR | ARPEGGIO | RETRIGGER | TREMOLO | SPECIAL if !shares => cell.effect,
            VOLUME_SLIDE..=SLIDE_UP | TREMOR..=PORTAMENTO_SLIDE | RETRIGGER..=SPECIAL => 0,
            _ => return cell,
        };
        Cell { parameter: remember(&mut memory[usize::from(slot)], cell.parameter), ..cell }
    }

    pub fn run_effect(&mut self, cell: Cell, tick: Tick, global_volume: &mut i32) {
        let (parameter, first) = (cell.parameter, tick.number == 0);
        let compatibility = self.s3m.compatibility;
        let slid =
            |volume: i32, fast| (volume + step(parameter, first, fast)).clamp(0, FULL_VOLUME);
        match cell.effect {
            SLIDE_DOWN => self.slide_period(parameter, first, 1),
            SLIDE_UP => self.slide_period(parameter, first, -1),
            PORTAMENTO => self.tone_portamento(parameter, first),
            PORTAMENTO_SLIDE => self.tone_portamento(0, first),
            VIBRATO => self.vibrate(parameter, first, 16),
            VIBRATO_SLIDE => self.vibrate(0, first, 16),
            FINE_VIBRATO => self.vibrate(parameter, first, 64),
            TREMOR => self.tremor(parameter),
            ARPEGGIO => {
                let semitones = [0, parameter >> 4, parameter & 15][usize::from(tick.number % 3)];
                if semitones != 0 || compatibility.scream_tracker {
                    self.modulation.period = self.period_of(self.note + semitones) - self.period;
                }
                self.memory.arpeggio_note =
                    compatibility.scream_tracker.then_some(self.note + semitones);
            }
            RETRIGGER => {
                self.count_to_retrigger(parameter, cell.note != 0 && first && !tick.repeated)
            }
            TREMOLO => {
                self.tremolo.set(parameter);
                let swing = swing(&mut self.tremolo, first, &mut self.memory.noise);
                self.modulation.volume = if self.volume == 0 { 0 } else { swing / 64 };
            }
            PANBRELLO => {
                self.panbrello.set(parameter);
                let Memory { panbrello_phase: phase, noise, .. } = &mut self.memory;
                self.panbrello.phase = phase.wrapping_add(16) / 4;
                *phase = phase.wrapping_add(self.panbrello.speed);
                self.modulation.pan = swing(&mut self.panbrello, true, noise) / 8;
            }
            CHANNEL_VOLUME if parameter <= 64 => self.channel_volume = parameter.into(),
            CHANNEL_SLIDE => self.channel_volume = slid(self.channel_volume, false),
            GLOBAL_VOLUME if first && parameter <= 64 => *global_volume = parameter.into(),
            GLOBAL_SLIDE => *global_volume = slid(*global_volume, false),
            PAN if parameter <= 0x80 => self.pan = 2 * i32::from(parameter),
            // Surround.
            PAN if parameter == 0xA4 => self.pan = 128,
            PAN_SLIDE => self.pan = (self.pan - 4 * step(parameter, first, false)).clamp(0, 256),
            SPECIAL => self.run_special(parameter >> 4, parameter & 15, tick.number),
            _ => {}
        }
        let combined = matches!(cell.effect, VIBRATO_SLIDE | PORTAMENTO_SLIDE);
        if cell.effect == VOLUME_SLIDE
            || combined && !(first && compatibility.plain_combined_slides)
        {
            self.volume = slid(self.volume, compatibility.fast_slides);
        }
    }

    fn run_special(&mut self, effect: u8, parameter: u8, tick: u8) {
        match effect {
            0xC if tick == parameter && tick != 0 => self.stop(),
            _ if tick != 0 => {}
            0x1 => self.memory.glissando = parameter != 0,
            0x2 => {
                self.rate_hz = FINETUNES[usize::from(parameter)];
                self.period = self.period_of(self.note);
            }
            0x3 => self.vibrato.control = parameter & 3,
            0x4 => self.tremolo.control = parameter & 3,
            0x5 => self.panbrello.control = parameter & 3,
            0x8 => self.pan = coarse_pan(parameter),
            // Surround.
            0x9 if parameter == 1 => self.pan = 128,
            0xA if !self.s3m.compatibility.scream_tracker => self.memory.high_offset = parameter,
            _ => {}
        }
    }

    fn slide_period(&mut self, parameter: u8, first_tick: bool, sign: i32) {
        if let Some(note) = self.memory.arpeggio_note.take() {
            self.period = self.period_of(note);
        }
        let size = match (parameter, first_tick) {
            (0xF0.., true) => 4 * i32::from(parameter & 15),
            (0xE0.., true) => i32::from(parameter & 15),
            (..0xE0, false) => 4 * i32::from(parameter),
            _ => 0,
        };
        self.period += sign * size;
        if self.period < 1 {
            self.period = 1;
            self.stop();
        }
    }

    fn tone_portamento(&mut self, parameter: u8, first_tick: bool) {
        let size = 4 * i32::from(remember(&mut self.memory.portamento, parameter));
        if !first_tick && self.target != 0 {
            self.period = self.target.clamp(self.period - size, self.period + size);
        }
        if self.memory.glissando {
            let sharp = (1..=120).map(|note| self.period_of(note)).find(|&it| it <= self.period);
            self.modulation.period = sharp.map_or(0, |period| period - self.period);
        }
    }

    fn vibrate(&mut self, parameter: u8, first_tick: bool, divisor: i32) {
        self.vibrato.set(parameter);
        let swing = swing(&mut self.vibrato, first_tick, &mut self.memory.noise);
        self.modulation.period = (swing << u8::from(self.s3m.compatibility.deep_vibrato)) / divisor;
    }

    fn tremor(&mut self, parameter: u8) {
        let (on, off) = ((parameter >> 4) + 1, (parameter & 15) + 1);
        let ticks = if self.memory.tremor_ticks < on + off { self.memory.tremor_ticks } else { 0 };
        self.modulation.volume = if ticks < on { 0 } else { -FULL_VOLUME };
        self.memory.tremor_ticks = ticks + 1;
    }

    fn count_to_retrigger(&mut self, parameter: u8, with_note: bool) {
        let (compatibility, ticks) = (self.s3m.compatibility, &mut self.memory.retrigger_ticks);
        let is_due = is_retrigger_due(ticks, parameter, compatibility.impulse_tracker, with_note);
        let sample =
            if compatibility.sound_blaster { self.playhead.sample() } else { self.playing };
        if let Some(sample) = sample.filter(|_| is_due) {
            self.volume = retriggered_volume(self.volume, parameter >> 4).clamp(0, FULL_VOLUME);
            self.playhead.start(sample, 0);
        }
    }
}

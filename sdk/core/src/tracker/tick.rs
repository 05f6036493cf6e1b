//! What effects do on the later ticks of a row.

use super::channel::{Channel, clamp_volume};
use super::song::Tables;
use super::{Voices, effect};

/// Periods count quarters of the unit in which effects are given.
const QUARTERS: i32 = 4;

/// Where a row has got to, and how fast it goes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Clock {
    pub tick: u8,
    /// `tick % 3`, counted because a remainder is slow.
    pub third: u8,
    /// Ticks a row.
    pub speed: u8,
    /// How many more times this row's ticks run.
    pub row_repeats: u8,
    /// Beats a minute.
    pub tempo: u16,
}

impl Clock {
    /// With no ticks left in its row.
    pub const STOPPED: Self = Self { tick: 0, third: 0, speed: 0, tempo: 0, row_repeats: 0 };
}

/// What all channels share.
#[repr(C)]
pub struct Context<'a> {
    pub clock: Clock,
    pub song: Tables<'a>,
}

impl Channel {
    /// Runs one tick of the row's effect. Tick 0 comes here only when a row delay repeats it.
    // Out of line, this has Thumb's few registers to itself. Elsewhere a call can cost 250 cycles.
    #[cfg_attr(tinpan_slow = "calls", inline(always))]
    #[cfg_attr(not(tinpan_slow = "calls"), inline(never))]
    pub(super) fn continue_effect<'a>(
        &mut self,
        context: &Context<'a>,
        voices: &mut impl Voices<'a>,
    ) {
        let (period, volume) = self.run_effect(context, voices);
        self.update(period, volume, voices);
    }

    /// Gives the period and volume to be heard.
    #[inline(always)]
    fn run_effect<'a>(
        &mut self,
        Context { clock, song }: &Context<'a>,
        voices: &mut impl Voices<'a>,
    ) -> (u16, u8) {
        match self.effect {
            effect::ARPEGGIO if clock.third == 0 => {}
            effect::ARPEGGIO => {
                let semitones =
                    if clock.third == 1 { self.parameter >> 4 } else { self.parameter & 15 };
                return (self.period_above(semitones, song), self.volume);
            }
            effect::SLIDE_UP => self.slide_period(-i32::from(self.parameter), song),
            effect::SLIDE_DOWN => self.slide_period(self.parameter.into(), song),
            effect::VOLUME_SLIDE => self.slide_volume(self.parameter),
            effect::VIBRATO | effect::VIBRATO_VOLUME_SLIDE => {
                if self.effect == effect::VIBRATO_VOLUME_SLIDE {
                    self.slide_volume(self.parameter);
                }
                let period = self.vibrato_period();
                self.vibrato.advance();
                return (period, self.volume);
            }
            effect::TREMOLO => {
                let volume = self.tremolo_volume();
                self.tremolo.advance();
                return (self.period, volume);
            }
            effect::PORTAMENTO | effect::PORTAMENTO_VOLUME_SLIDE => {
                return (self.run_portamento(song), self.volume);
            }
            _ => self.run_timed_effect(clock.tick, song, voices),
        }
        (self.period, self.volume)
    }

    /// The effects that wait for a certain tick.
    #[inline(never)]
    fn run_timed_effect<'a>(&mut self, tick: u8, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        match self.effect {
            _ if tick == 0 => self.run_once_a_row(song, voices),
            effect::NOTE_CUT if tick == self.parameter => self.volume = 0,
            effect::NOTE_DELAY | effect::CELL_DELAY if tick == self.parameter => {
                if self.effect == effect::CELL_DELAY {
                    self.select_instrument(self.pending, song);
                }
                self.start_note(song, voices);
            }
            effect::RETRIGGER => {
                self.pending = self.pending.wrapping_sub(1);
                if self.pending == 0 {
                    self.retrigger(song, voices);
                }
            }
            _ => {}
        }
    }

    /// The effects that act on tick 0, and again when a row delay repeats it.
    #[inline(never)]
    pub(super) fn run_once_a_row<'a>(&mut self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        match self.effect {
            effect::FINE_SLIDE_UP => self.slide_period(-i32::from(self.parameter), song),
            effect::FINE_SLIDE_DOWN => self.slide_period(self.parameter.into(), song),
            effect::FINE_VOLUME_SLIDE => self.slide_volume(self.parameter),
            effect::RETRIGGER if self.row_note == 0 => self.retrigger(song, voices),
            effect::RETRIGGER => self.pending = self.parameter,
            _ => {}
        }
    }

    #[inline(always)]
    fn retrigger<'a>(&mut self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        self.pending = self.parameter;
        if self.period != 0 {
            self.start_sample(song, voices);
        }
    }

    /// Gives the period to be heard.
    #[inline(never)]
    fn run_portamento(&mut self, song: &Tables) -> u16 {
        if self.effect == effect::PORTAMENTO_VOLUME_SLIDE {
            self.slide_volume(self.parameter);
        }
        let (period, target) = (i32::from(self.period), i32::from(self.target));
        if target == 0 {
            return self.period;
        }
        let step = i32::from(self.portamento_speed) * QUARTERS;
        let period = target.max(period - step).min(period + step);
        if period == target {
            self.target = 0;
        }
        self.period = period as u16;
        self.note = 0;
        if self.glissando != 0 { self.period_above(0, song) } else { self.period }
    }

    #[inline(never)]
    fn slide_period(&mut self, step: i32, song: &Tables) {
        if let Some(tuning) = self.tuning(song)
            && self.period != 0
        {
            let period = i32::from(self.period) + step * QUARTERS;
            let (min, max) = (tuning.min_period.get(), tuning.max_period.get());
            self.period = period.max(min.into()).min(max.into()) as u16;
            self.note = 0;
        }
    }

    /// The period some semitones above the channel's note.
    #[inline(always)]
    fn period_above(&mut self, semitones: u8, song: &Tables) -> u16 {
        let Some(tuning) = self.tuning(song) else { return self.period };
        if self.note == 0 {
            if self.period == 0 {
                return 0;
            }
            self.note = tuning.note(self.period);
        }
        tuning.period(usize::from(self.note) + usize::from(semitones))
    }

    #[inline(always)]
    pub(super) fn vibrato_period(&self) -> u16 {
        if self.period == 0 {
            return 0;
        }
        let swing = self.vibrato.value(7, self.vibrato.phase) * QUARTERS;
        (i32::from(self.period) + swing).max(QUARTERS) as u16
    }

    #[inline(never)]
    pub(super) fn tremolo_volume(&self) -> u8 {
        if self.volume == 0 {
            return 0;
        }
        clamp_volume(i32::from(self.volume) + self.tremolo.value(6, self.vibrato.phase))
    }
}

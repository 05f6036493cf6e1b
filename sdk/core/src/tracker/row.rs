//! What a cell does on the first tick of its row.

use super::channel::Channel;
use super::format::{Cell, HAS_EFFECT, HAS_NOTE, MIN_TEMPO, Quirks};
use super::song::Tables;
use super::tick::Context;
use super::{Voices, effect};

impl Channel {
    /// Plays a packed cell. Returns whether its effect has work on the row's later ticks.
    // Out of line, this has Thumb's few registers to itself. Elsewhere a call can cost 250 cycles.
    #[cfg_attr(tinpan_slow = "calls", inline(always))]
    #[cfg_attr(not(tinpan_slow = "calls"), inline(never))]
    pub(super) fn play_cell<'a>(
        &mut self,
        cell: &Cell,
        context: &mut Context<'a>,
        voices: &mut impl Voices<'a>,
    ) -> bool {
        if self.effect == effect::NOTE_DELAY {
            self.take_up_late_note(&context.song);
        }
        self.effect = effect::NONE;
        self.row_note = 0;
        let mut code = effect::NONE;
        if cell[0] & HAS_EFFECT != 0 {
            let at = if cell[0] & HAS_NOTE != 0 { 3 } else { 1 };
            code = cell[at];
            (self.effect, self.parameter) = (code & !effect::CONTINUES, cell[at + 1]);
        }
        if cell[0] & HAS_NOTE != 0 {
            self.row_note = cell[1];
            if self.effect >= effect::FIRST_ON_NOTE {
                self.play_note_with_effect(cell[2], &context.song, voices);
            } else {
                self.play_note(cell[2], &context.song, voices);
            }
        }
        let (period, volume) = self.start_effect(context, voices);
        self.update(period, volume, voices);
        code & effect::CONTINUES != 0
    }

    /// ProTracker takes up the pitch of a note that was delayed past its row.
    #[cold]
    #[inline(never)]
    fn take_up_late_note(&mut self, song: &Tables) {
        self.set_note(song);
    }

    #[inline(always)]
    fn play_note<'a>(&mut self, instrument: u8, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        self.select_instrument(instrument, song);
        if self.row_note != 0 {
            self.start_note(song, voices);
        } else {
            self.swap_sample(song, voices);
        }
    }

    /// For the effects that change how the note starts.
    #[inline(never)]
    fn play_note_with_effect<'a>(
        &mut self,
        instrument: u8,
        song: &Tables<'a>,
        voices: &mut impl Voices<'a>,
    ) {
        if self.effect >= effect::CELL_DELAY {
            self.pending = instrument;
            return;
        }
        self.select_instrument(instrument, song);
        let mut starts = self.row_note != 0;
        match self.effect {
            effect::TUNING => self.set_tuning(self.parameter),
            effect::OFFSET => {
                if self.parameter != 0 {
                    self.last_offset = self.parameter;
                }
                self.move_offset();
            }
            effect::NOTE_DELAY => starts = false,
            // A portamento needs a pitch to start from.
            _ if starts && self.period != 0 => {
                self.target = self.period_of(self.row_note, song);
                starts = false;
            }
            _ => {}
        }
        if starts {
            self.start_note(song, voices);
        } else if instrument != 0 {
            self.swap_sample(song, voices);
        }
        // ProTracker moves the sample's start again after the note, and it stays moved until the
        // next instrument number.
        if !song.quirks.has(Quirks::PROTRACKER) {
            self.offset = 0;
        } else if starts && self.effect == effect::OFFSET {
            self.move_offset();
        }
    }

    #[inline(always)]
    fn move_offset(&mut self) {
        self.offset = self.offset.saturating_add(self.last_offset.into());
    }

    #[inline(always)]
    pub(super) fn select_instrument(&mut self, instrument: u8, song: &Tables) {
        if let Some(settings) = song.instrument(instrument) {
            self.instrument = instrument;
            self.volume = settings.volume;
            self.offset = 0;
            self.set_tuning(settings.tuning);
        }
    }

    #[inline(always)]
    fn set_tuning(&mut self, tuning: u8) {
        if tuning != self.tuning {
            self.tuning = tuning;
            self.note = 0;
        }
    }

    #[inline(always)]
    fn set_note(&mut self, song: &Tables) {
        self.note = self.row_note;
        self.period = self.period_of(self.row_note, song);
    }

    /// Starts the row's note.
    #[inline(always)]
    pub(super) fn start_note<'a>(&mut self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        self.set_note(song);
        self.vibrato.note_started();
        self.tremolo.note_started();
        self.start_sample(song, voices);
    }

    /// Runs the effect's first tick, and gives the period and volume to be heard.
    #[inline(always)]
    fn start_effect<'a>(
        &mut self,
        Context { clock, song }: &mut Context<'a>,
        voices: &mut impl Voices<'a>,
    ) -> (u16, u8) {
        if self.effect < effect::FIRST_ON_FIRST_TICK {
            return (self.period, self.volume);
        }
        let parameter = self.parameter;
        let waves_on_first_tick = || !song.quirks.has(Quirks::PROTRACKER);
        match self.effect {
            effect::VOLUME => self.volume = parameter,
            effect::PORTAMENTO if parameter != 0 => self.portamento_speed = parameter,
            effect::VIBRATO | effect::VIBRATO_VOLUME_SLIDE => {
                if self.effect == effect::VIBRATO {
                    self.vibrato.set(parameter);
                }
                if waves_on_first_tick() {
                    return (self.vibrato_period(), self.volume);
                }
            }
            effect::TREMOLO => {
                self.tremolo.set(parameter);
                if waves_on_first_tick() {
                    return (self.period, self.tremolo_volume());
                }
            }
            effect::RETRIGGER
            | effect::FINE_SLIDE_UP
            | effect::FINE_SLIDE_DOWN
            | effect::FINE_VOLUME_SLIDE => self.run_once_a_row(song, voices),
            effect::PAN => self.update_pan(parameter, voices),
            effect::LOOP_STATE => self.change_loop_state(parameter, song, voices),
            effect::GLISSANDO => self.glissando = parameter,
            effect::VIBRATO_WAVE => self.vibrato.wave = parameter,
            effect::TREMOLO_WAVE => self.tremolo.wave = parameter,
            effect::SPEED => clock.speed = parameter,
            effect::TEMPO => clock.tempo = parameter.max(MIN_TEMPO).into(),
            effect::ROW_DELAY => clock.row_repeats = parameter,
            effect::MARKER => voices.marker(parameter),
            _ => {}
        }
        (self.period, self.volume)
    }
}

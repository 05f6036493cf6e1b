//! All that a tick changes while one four-channel song plays alone, laid out for the asm.

use tinpan::mixer::{Arithmetic, Lane};
use tinpan::tracker::format::FULL_VOLUME;
use tinpan::tracker::stream::ENTRY_BYTES;
use tinpan::tracker::{Command, Player, Position, Voices};
use tinpan::{Event, Hertz, Pan, Takeover};
use tinpan_atari_st_reference::{Paired, sequencer};

use crate::mixer::Pairs;

pub(super) type Engine<'s, const BLOCK: usize, const VOICES: usize> =
    Takeover<'s, 'static, Pairs<BLOCK>, VOICES>;

pub(super) const CHANNELS: usize = 4;

/// What the fast path keeps up to date between [`State::take`] and [`State::hand_back`].
#[repr(C)]
pub(super) struct State {
    /// The next entry of the command stream.
    pub cursor: *const u8,
    /// No entry starts after this.
    pub last: *const u8,
    /// The operands of the last tick's end. The first is made 0 once it has been acted on.
    pub next: [u8; 2],
    pub row: u8,
    pub tick: u8,
    pub tempo: u8,
    /// The channel of the note that is to be started or swapped in.
    pub channel: u8,
    /// That note's operands.
    pub note: [u8; 4],
    /// The frames of a tick that has been run but not mixed; 0 when a tick is due.
    pub frames: u16,
    /// A lane is steep or about to swap, so a tick may take more than one kernel call.
    pub needs_care: bool,
    /// The frames that the asm has mixed.
    pub mixed: usize,
    /// The length of a tick, in 16.16 frames. It is under the arithmetic's longest run.
    pub length: u32,
    /// What earlier ticks left over of the grid, likewise.
    pub carry: u32,
    /// The step for one hertz, in 2^-32.
    pub per_hertz: u32,
    /// A pitch from here up has to be left to the player.
    pub pitch_limit: Hertz,
    /// And so has a step from here up.
    pub step_limit: u32,
    /// They are of seven bits, and panned left, right, right, left.
    pub channels: [Channel; CHANNELS],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Channel {
    /// Its lane's gain at full volume.
    pub gain: u16,
    /// The last that the stream gave, from 0 to 64; more if it gave none.
    pub volume: u16,
    /// The last that the stream gave, or `NO_PITCH`.
    pub pitch: Hertz,
}

const NO_PITCH: Hertz = Hertz::from_bits(u32::MAX);

impl State {
    /// Fills this in. False unless a tick is due and the fast path can play the song.
    #[inline(always)]
    pub fn take<const BLOCK: usize, const VOICES: usize>(
        &mut self,
        mut engine: Engine<BLOCK, VOICES>,
    ) -> bool {
        if !engine.is_solo_tick_due(CHANNELS) {
            return false;
        }
        let player = engine.player_and_mixer().0;
        let cursor = player.cursor();
        (self.next, self.tempo) = ((*cursor.memo as u16).to_be_bytes(), *cursor.tempo as u8);
        if !(player.has_stream() && player.is_in_run() && self.seek(player)) {
            return false;
        }
        let (length, run) = (engine.tick_length(self.tempo.into()), Paired::<BLOCK>::RUN as u32);
        // Shorter ticks come too often to be mixed one at a time.
        if !(run - run / 8..run).contains(&length.frames) {
            return false;
        }
        (self.length, self.carry) =
            (length.frames << 16 | u32::from(length.fraction), length.carry);
        (self.frames, self.mixed, self.needs_care) = (0, 0, engine.needs_care());
        for (voice, side) in [Pan::LEFT, Pan::RIGHT, Pan::RIGHT, Pan::LEFT].into_iter().enumerate()
        {
            match engine.channel(voice) {
                Some((gain, pan)) if pan == side && gain & Lane::SEVEN_BIT_GAIN != 0 => {
                    let gain = gain ^ Lane::SEVEN_BIT_GAIN;
                    // The asm does not hold a gain to its limit.
                    if gain > tinpan::mixer::UNITY_GAIN {
                        return false;
                    }
                    self.channels[voice] = Channel { gain, volume: u16::MAX, pitch: NO_PITCH };
                }
                _ => return false,
            }
        }
        let (per_hertz, highest_pitch, step_limit) = engine.step_rules();
        (self.per_hertz, self.step_limit) = (per_hertz, step_limit);
        // Below this a pitch's sixteens of hertz fit a word.
        self.pitch_limit = highest_pitch.min(Hertz::from_bits(1 << 28));
        true
    }

    /// The engine goes on from here, which may be within a tick's entries.
    #[inline(always)]
    pub fn hand_back<const BLOCK: usize, const VOICES: usize>(
        &self,
        mut engine: Engine<BLOCK, VOICES>,
    ) {
        for (voice, channel) in self.channels.iter().enumerate() {
            let level = (channel.volume <= FULL_VOLUME.into()).then_some(channel.volume as u8);
            let pitch = Some(channel.pitch).filter(|&pitch| pitch != NO_PITCH);
            engine.note_channel(voice, level.map(sequencer::volume), pitch);
            level.inspect(|&level| engine.player_and_mixer().0.set_meter(voice, level));
        }
        let cursor = engine.player_and_mixer().0.cursor();
        let read = self.cursor.addr().wrapping_sub(cursor.entries.as_ptr().addr());
        *cursor.entries = cursor.entries.get(read & !1..).unwrap_or_default();
        (*cursor.row, *cursor.memo) = (self.row, u16::from_be_bytes(self.next).into());
        (*cursor.tick, *cursor.tempo) = (self.tick, self.tempo.into());
        engine.hand_back(self.mixed, self.frames.into(), self.carry);
    }

    /// Goes on to the song's next run. False if the song is over.
    #[inline(always)]
    pub fn enter_run<const BLOCK: usize, const VOICES: usize>(
        &mut self,
        mut engine: Engine<BLOCK, VOICES>,
    ) -> bool {
        let (player, mixer) = engine.player_and_mixer();
        self.next = [0; 2];
        player.enter_stream_run(mixer).is_some() && self.seek(player)
    }

    /// Starts the note that the asm has found.
    #[inline(never)]
    pub fn start_note<const BLOCK: usize, const VOICES: usize>(
        &self,
        mut engine: Engine<BLOCK, VOICES>,
    ) {
        let (player, mixer) = engine.player_and_mixer();
        sequencer::start_note(player, self.voice(), self.note, mixer);
    }

    /// Has the sample that the asm has found follow the one that is playing.
    #[inline(never)]
    pub fn swap_sample<const BLOCK: usize, const VOICES: usize>(
        &mut self,
        mut engine: Engine<BLOCK, VOICES>,
    ) {
        let (player, mixer) = engine.player_and_mixer();
        mixer.command(self.voice(), Command::Swap(player.sample(self.note[1])));
        self.needs_care = true;
    }

    /// The event of the row that has been reached in this `order`.
    #[inline(always)]
    pub fn row_event(&self, order: usize) -> Event {
        Event::Row(Position { order, row: self.row.into(), tick: 0 })
    }

    #[inline(always)]
    fn voice(&self) -> usize {
        usize::from(self.channel % CHANNELS as u8)
    }

    /// Goes to the player's place. False if no entry is left.
    #[inline(always)]
    fn seek<const VOICES: usize>(&mut self, player: &mut Player<VOICES>) -> bool {
        let cursor = player.cursor();
        let entries = cursor.entries.as_ptr_range();
        (self.cursor, self.last) = (entries.start, entries.end.wrapping_sub(ENTRY_BYTES));
        (self.row, self.tick) = (*cursor.row, *cursor.tick);
        cursor.entries.len() >= ENTRY_BYTES
    }
}

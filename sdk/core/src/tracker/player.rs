//! The sequencer: which row and tick come next.

mod tracks;

use core::fmt;
use core::mem::offset_of;

use super::Voices;
use super::channel::{Channel, pan_voice, stop_voice};
use super::format::{CHANNEL_BITS, Cell, END_OF_ROW, MIN_TEMPO, Quirks, Run, cell_bytes};
use super::song::{Song, Tables};
use super::tick::{Clock, Context};
use super::track::Track;
use crate::{Volume, in_place};

/// What a song does when it reaches its end, or jumps back to rows that it has played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Repeat {
    /// It plays on, from its restart position or wherever it jumps.
    #[default]
    Loop,
    /// It stops.
    Once,
}

/// A place in a song. Everything counts from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Position {
    /// The place in the order list.
    pub order: usize,
    /// The row of that order's pattern.
    pub row: usize,
    /// The tick of that row.
    pub tick: usize,
}

/// The song has more channels than the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TooManyChannels {
    /// The song's channels.
    pub needed: usize,
    /// The player's channels.
    pub available: usize,
}

impl fmt::Display for TooManyChannels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the song has {} channels, but there are {} voices", self.needed, self.available)
    }
}

impl core::error::Error for TooManyChannels {}

const NOT_QUEUED: u16 = u16::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Playing,
    /// The next tick is the first after a start or a seek.
    Cued,
    /// The same, and the voices have been reset.
    Reset,
    Idle,
}

/// Plays songs of up to `CHANNELS` channels, as [`Command`](super::Command)s to its voices.
// The bytes come first, where Thumb's short offsets reach them.
#[repr(C)]
pub struct Player<'a, const CHANNELS: usize> {
    state: State,
    repeat: Repeat,
    song_channels: u8,
    order: u8,
    row: u8,
    last_row: u8,
    /// The high byte of both.
    row_page: u8,
    /// The voice of the song's first channel.
    first_voice: u8,
    next_run: u16,
    /// The run to go to when the pattern ends, or `NOT_QUEUED`.
    queued_run: u16,
    /// For a recorded song: the coming tick, and the first with a step.
    now: u32,
    due: u32,
    /// A bit for each channel whose effect has work on this row's later ticks. For a recorded song,
    /// not 0 if a step is due on the coming tick.
    busy: u32,
    /// From the next row to the end of the song's data.
    rows: &'a [u8],
    context: Context<'a>,
    channels: [Channel; CHANNELS],
}

impl<'a, const CHANNELS: usize> Player<'a, CHANNELS> {
    /// A player with no song, set to [`Repeat::Loop`].
    pub const fn new() -> Self {
        Self {
            state: State::Idle,
            repeat: Repeat::Loop,
            song_channels: 0,
            order: 0,
            row: 0,
            last_row: 0,
            next_run: 0,
            queued_run: NOT_QUEUED,
            row_page: 0,
            first_voice: 0,
            now: 0,
            due: 0,
            busy: 0,
            rows: &[],
            context: Context { clock: Clock::STOPPED, song: Tables::EMPTY },
            channels: [Channel::SILENT; CHANNELS],
        }
    }

    /// As [`Player::new`], [in place](in_place).
    ///
    /// # Safety
    /// `place` is writable.
    #[inline]
    pub(crate) unsafe fn init(place: *mut Self) {
        // SAFETY: the caller's promise, and the channels are the last field.
        unsafe {
            in_place::copy_head(&Player::<1>::new(), place, offset_of!(Self, channels));
            in_place::fill(&raw mut (*place).channels, Channel::SILENT);
        }
    }

    /// Plays `song` from its start. The next tick stops and pans each of its channels' voices.
    /// On an error nothing changes.
    pub fn start(&mut self, song: &Song<'a>) -> Result<(), TooManyChannels> {
        if song.channels() > CHANNELS {
            return Err(TooManyChannels { needed: song.channels(), available: CHANNELS });
        }
        self.context.song = song.tables();
        self.song_channels = song.header().channels;
        self.cue(0);
        Ok(())
    }

    /// From the next start or seek on, adds `first_voice` to the channel of every command.
    pub fn set_first_voice(&mut self, first_voice: u8) {
        self.first_voice = first_voice;
    }

    /// Sends no more commands. Silencing the voices is left to their owner.
    pub fn stop(&mut self) {
        self.state = State::Idle;
        self.context.clock.speed = 0;
        self.context.clock.row_repeats = 0;
    }

    /// Whether a song has started, and has neither ended nor been stopped.
    pub fn is_playing(&self) -> bool {
        self.state != State::Idle
    }

    /// As [`Song::has_seven_bits`], of the song last started. Its voices should be twice as loud.
    pub fn has_seven_bits(&self) -> bool {
        self.context.song.quirks.has(Quirks::SEVEN_BIT)
    }

    /// As [`Song::gain`], of the song last started.
    pub fn gain(&self) -> u16 {
        self.context.song.gain
    }

    /// Sets what this song and later ones do at their end.
    pub fn set_repeat(&mut self, repeat: Repeat) {
        self.repeat = repeat;
    }

    /// What songs do at their end.
    pub fn repeat(&self) -> Repeat {
        self.repeat
    }

    /// Goes to where the song first enters `order`, with the speed and tempo that it has there.
    /// Sounding notes stop. Returns `false`, and does nothing, if no playing song has that order.
    pub fn seek(&mut self, order: usize) -> bool {
        let run = self.context.song.orders.get(order).filter(|_| self.is_playing());
        run.map(|run| self.cue(run.get())).is_some()
    }

    /// Goes to `order` when the pattern now playing ends, and lets sounding notes ring on. Returns
    /// `false`, and does nothing, if no playing song has that order.
    pub fn queue_jump(&mut self, order: usize) -> bool {
        let run = self.context.song.orders.get(order).filter(|_| self.is_playing());
        run.map(|run| self.queued_run = run.get()).is_some()
    }

    /// The tick last played or, straight after a start or a seek, the one about to play.
    pub fn position(&self) -> Position {
        Position {
            order: self.order.into(),
            row: u16::from_le_bytes([self.row, self.row_page]).into(),
            tick: self.context.clock.tick.into(),
        }
    }

    /// The volume last sent to a channel; silent if the playing song has no such channel.
    pub fn channel_volume(&self, channel: usize) -> Volume {
        match self.playing_channel(channel) {
            Some(channel) if self.is_recorded() => Track::of(channel).volume(),
            channel => channel.map_or(Volume::SILENT, Channel::heard_volume),
        }
    }

    fn playing_channel(&self, channel: usize) -> Option<&Channel> {
        self.channels
            .get(channel)
            .filter(|_| self.is_playing() && channel < self.song_channels.into())
    }

    /// The tracker's channel whose note is on the player's `channel`. They differ where a song
    /// shares fewer voices among its notes, or lets a note ring on behind the next.
    pub fn tracker_channel(&self, channel: usize) -> usize {
        let recorded = self.playing_channel(channel).filter(|_| self.is_recorded());
        recorded.map_or(channel, |channel| Track::of(channel).channel.into())
    }

    /// Runs one tick and gives its tempo in beats a minute, from 32 up: the tick lasts
    /// 2.5 / tempo seconds. Gives `None` if no song is playing, and leaves its voices sounding.
    #[cfg_attr(tinpan_slow = "calls", inline(always))]
    #[cfg_attr(not(tinpan_slow = "calls"), inline)]
    pub fn tick(&mut self, voices: &mut impl Voices<'a>) -> Option<u16> {
        let clock = &mut self.context.clock;
        if u32::from(clock.tick) + 1 < u32::from(clock.speed) {
            clock.tick += 1;
            // 0, 1, 2, 0 with no branch.
            clock.third = 0b00_10_01 >> (2 * (clock.third & 3)) & 3;
        } else if clock.row_repeats != 0 {
            clock.row_repeats -= 1;
            (clock.tick, clock.third) = (0, 0);
        } else {
            return self.next_row(voices);
        }
        if self.is_recorded() {
            self.follow_tracks(voices);
        } else {
            self.continue_effects(voices);
        }
        Some(self.context.clock.tempo)
    }

    /// Whether the next tick starts no row and sends no command.
    #[inline(always)]
    pub(crate) fn is_next_tick_idle(&self) -> bool {
        let clock = &self.context.clock;
        self.busy == 0 && u32::from(clock.tick) + 1 < u32::from(clock.speed)
    }

    /// As [`Player::tick`], for such a tick.
    #[inline(always)]
    pub(crate) fn skip_idle_tick(&mut self) -> u16 {
        self.context.clock.tick += 1;
        self.count_recorded_tick();
        self.context.clock.tempo
    }

    #[inline(always)]
    fn is_recorded(&self) -> bool {
        self.context.song.quirks.has(Quirks::RECORDED)
    }

    #[inline(always)]
    fn continue_effects(&mut self, voices: &mut impl Voices<'a>) {
        each_of(
            self.busy,
            &mut self.channels,
            #[inline(always)]
            |channel| channel.continue_effect(&self.context, voices),
        );
    }

    #[inline(never)]
    fn next_row(&mut self, voices: &mut impl Voices<'a>) -> Option<u16> {
        // A player that is cued or idle has no speed.
        if self.context.clock.speed != 0 && self.row < self.last_row {
            self.row += 1;
        } else {
            self.enter_run(voices)?;
        }
        (self.context.clock.tick, self.context.clock.third) = (0, 0);
        if self.is_recorded() {
            self.play_recorded_row(voices);
            self.follow_tracks(voices);
            return Some(self.context.clock.tempo);
        }
        let tempo_before = self.context.clock.tempo;
        self.play_row(voices);
        // ProTracker's timer takes up a new tempo one tick late.
        if self.context.song.quirks.has(Quirks::PROTRACKER) {
            return Some(tempo_before);
        }
        Some(self.context.clock.tempo)
    }

    #[inline(always)]
    fn play_row(&mut self, voices: &mut impl Voices<'a>) {
        let (mut rows, mut idle, mut busy) = (self.rows, self.busy, 0);
        while let Some::<&Cell>(cell @ &[lead, ..]) = rows.first_chunk() {
            if lead == END_OF_ROW {
                rows = &rows[1..];
                break;
            }
            rows = &rows[cell_bytes(lead)..];
            let index = lead & CHANNEL_BITS;
            idle &= !(1 << index);
            if let Some(channel) = self.channels.get_mut(usize::from(index)) {
                busy |= u32::from(channel.play_cell(cell, &mut self.context, voices)) << index;
            }
        }
        (self.rows, self.busy) = (rows, busy);
        // An empty cell matters only where it ends an effect.
        each_of(idle, &mut self.channels, |channel| {
            channel.play_cell(&const { [0; size_of::<Cell>()] }, &mut self.context, voices);
        });
    }

    #[inline(never)]
    fn enter_run(&mut self, voices: &mut impl Voices<'a>) -> Option<()> {
        if self.state == State::Idle {
            return None;
        }
        let cued = self.state != State::Playing;
        let jumps = self.queued_run != NOT_QUEUED && !cued && self.take_queued_jump();
        let run = self.context.song.runs.get(usize::from(self.next_run));
        let run = run.filter(|run| self.repeat == Repeat::Loop || run.flags & Run::REPEATS == 0);
        self.reset_voices(voices);
        let Some(run) = run else {
            self.stop();
            return None;
        };
        if cued || jumps || run.flags & Run::RESTARTS != 0 {
            self.context.clock.speed = run.speed;
            self.context.clock.tempo = run.tempo.max(MIN_TEMPO).into();
        }
        self.state = State::Playing;
        (self.order, self.row, self.last_row) = (run.order, run.first_row, run.last_row);
        self.row_page = run.flags >> Run::ROW_PAGE_SHIFT;
        self.rows = self.context.song.data.0.get(run.offset.get() as usize..).unwrap_or_default();
        self.next_run = run.next.get();
        Some(())
    }

    /// Stops each voice, and pans it to the centre, or for a MOD left, right, right, left.
    /// This is due once after a start or a seek, and doing it early lightens the first tick.
    #[inline(never)]
    pub(crate) fn reset_voices(&mut self, voices: &mut impl Voices<'a>) {
        if self.state != State::Cued {
            return;
        }
        self.state = State::Reset;
        for index in 0..self.song_channels {
            let voice = self.first_voice.wrapping_add(index);
            stop_voice(voice, voices);
            if self.is_recorded() {
                pan_voice(voice, 128, voices);
            } else if let Some(channel) = self.channels.get_mut(usize::from(index)) {
                let left = self.context.song.narrowing;
                channel.send_pan(if (index + 1) & 2 == 0 { left } else { !left }, voices);
            }
        }
    }

    /// Makes the queued run the next, unless the next is only another turn of a pattern loop.
    #[cold]
    fn take_queued_jump(&mut self) -> bool {
        let next = self.context.song.runs.get(usize::from(self.next_run));
        let breaks = Run::REPEATS | Run::RESTARTS | Run::OPENS;
        let stays = next.is_some_and(|run| run.order == self.order && run.flags & breaks == 0);
        if !stays {
            self.next_run = core::mem::replace(&mut self.queued_run, NOT_QUEUED);
        }
        !stays
    }

    #[inline(never)]
    fn cue(&mut self, run: u16) {
        self.state = State::Cued;
        self.context.clock = Clock::STOPPED;
        (self.busy, self.now) = (0, 0);
        (self.next_run, self.queued_run) = (run, NOT_QUEUED);
        if let Some(run) = self.context.song.runs.get(usize::from(run)) {
            (self.order, self.row) = (run.order, run.first_row);
            self.row_page = run.flags >> Run::ROW_PAGE_SHIFT;
        }
        let is_recorded = self.is_recorded();
        // Tracks keep to the song's channels, but a damaged MOD's cells may name any.
        let count = if is_recorded { self.song_channels.into() } else { CHANNELS };
        for (index, channel) in self.channels.iter_mut().take(count).enumerate() {
            let voice = self.first_voice.wrapping_add(index as u8);
            if is_recorded {
                *Track::of_mut(channel) = Track::new(voice, index as u8);
            } else {
                *channel = Channel::SILENT;
                channel.index = voice;
            }
        }
    }
}

impl<const CHANNELS: usize> Default for Player<'_, CHANNELS> {
    fn default() -> Self {
        Self::new()
    }
}

/// Visits the channels whose bits are set in `mask`.
#[inline(always)]
fn each_of(mut mask: u32, channels: &mut [Channel], mut visit: impl FnMut(&mut Channel)) {
    let mut channel = channels.as_mut_ptr();
    // With no bit left beyond the last channel, the loop needs no second test for its end.
    if let Some(beyond) = u32::MAX.checked_shl(channels.len() as u32) {
        mask &= !beyond;
    }
    while mask != 0 {
        if mask & 1 != 0 {
            // SAFETY: the pointer has moved as far as the mask, so is at a channel whose bit is set.
            visit(unsafe { &mut *channel });
        }
        mask >>= 1;
        channel = channel.wrapping_add(1);
    }
}

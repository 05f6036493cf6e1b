//! One song under way: its player, its time, its voices and their level.

use core::mem::{MaybeUninit, offset_of};
use core::ops::Range;

use super::ramp::VolumeRamp;
use super::tick_clock::TickClock;
use crate::mixer::{Arithmetic, Kernel, MIN_RATE, Mixer};
use crate::recorded::Slot;
use crate::tracker::format::TRACKER_CHANNELS;
use crate::tracker::{Player, TooManyChannels};
use crate::{Hertz, Song, Volume, in_place};

/// The wait for a tick when none is coming. It is on every grid.
pub(super) const NO_TICK: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transport {
    Playing,
    Paused,
    Stopped,
}

/// The memory for playing one song. An [`Audio`](crate::Audio) has one of its own, and
/// [`Audio::add_deck`](crate::Audio::add_deck) lends it another.
// In this order the most used fields are within reach of Thumb's short offsets.
#[repr(C)]
pub struct Deck<'a, const VOICES: usize> {
    pub(super) transport: Transport,
    first_voice: u8,
    channels: u8,
    /// The song stops when its fade is over.
    pub(super) fading_out: bool,
    /// A channel is muted, so each voice's gain has to follow its notes.
    has_mutes: bool,
    /// For the second deck: the last marker that nobody took.
    pub(super) marker: Option<u8>,
    /// The mixer's clock at the next tick; while paused, the frames until then.
    pub(super) due: usize,
    pub(super) fade: VolumeRamp,
    /// Down while a jingle plays over this song.
    pub(super) duck: VolumeRamp,
    /// Recorded music, which plays in place of the player.
    pub(super) recording: Slot<'a>,
    pub(super) clock: TickClock,
    pub(super) player: Player<'a, VOICES>,
    /// A bit for each of the tracker's channels.
    muted: [u8; TRACKER_CHANNELS / 8],
}

impl<'a, const VOICES: usize> Deck<'a, VOICES> {
    /// With no song.
    pub const fn new() -> Self {
        Self::at_rate(MIN_RATE)
    }

    /// As [`Deck::new`], built in `place` and not on the stack.
    pub fn new_in(place: &mut MaybeUninit<Self>) -> &mut Self {
        // SAFETY: it is borrowed, and then initialised.
        unsafe {
            Self::init(place.as_mut_ptr(), MIN_RATE);
            place.assume_init_mut()
        }
    }

    /// As [`Deck::at_rate`], [in place](in_place).
    ///
    /// # Safety
    /// `place` is writable.
    #[inline(never)]
    pub(super) unsafe fn init(place: *mut Self, rate: Hertz) {
        let small = Deck::<1>::at_rate(rate);
        // SAFETY: the caller's promise, and these are all the fields.
        unsafe {
            in_place::copy_head(&small, place, offset_of!(Self, player));
            Player::init(&raw mut (*place).player);
            (&raw mut (*place).muted).write(small.muted);
        }
    }

    pub(super) const fn at_rate(rate: Hertz) -> Self {
        Self {
            transport: Transport::Stopped,
            first_voice: 0,
            channels: 0,
            fading_out: false,
            due: 0,
            fade: VolumeRamp::FULL,
            duck: VolumeRamp::FULL,
            muted: [0; _],
            has_mutes: false,
            marker: None,
            recording: Slot::EMPTY,
            clock: TickClock::new(rate),
            player: Player::new(),
        }
    }

    pub(super) fn voices(&self) -> Range<usize> {
        usize::from(self.first_voice)..usize::from(self.first_voice) + usize::from(self.channels)
    }

    /// Plays `song` on the voices from `first_voice`, which no other song has.
    pub(super) fn start<K: Kernel>(
        &mut self,
        song: &Song<'a>,
        first_voice: usize,
        mixer: &mut Mixer<'a, K, VOICES>,
    ) -> Result<(), TooManyChannels> {
        self.stop(mixer);
        self.player.set_first_voice(first_voice as u8);
        match song.recording {
            Some(driver) => (driver.start)(song, first_voice as u8, &mut self.recording),
            None => self.player.start(song)?,
        }
        (self.first_voice, self.channels) = (first_voice as u8, song.channels() as u8);
        (self.transport, self.fade, self.fading_out) =
            (Transport::Playing, VolumeRamp::FULL, false);
        (self.muted, self.has_mutes) = ([0; _], false);
        mixer.kernel.load_song(first_voice != 0, Some(song));
        self.cue(mixer);
        Ok(())
    }

    /// Silences the song's voices, and makes a tick the next thing to happen.
    pub(super) fn cue<K: Kernel>(&mut self, mixer: &mut Mixer<'a, K, VOICES>) {
        self.due = if self.transport == Transport::Paused { 0 } else { mixer.clock() };
        self.clock.restart();
        mixer.reserve_channels(self.voices());
        if self.recording.is_some() {
            return self.cue_recording(mixer);
        }
        self.apply_level(mixer, false);
        self.player.reset_voices(mixer);
    }

    #[inline(never)]
    pub(super) fn stop<K: Kernel>(&mut self, mixer: &mut Mixer<'a, K, VOICES>) {
        if self.channels != 0 {
            mixer.kernel.load_song(self.first_voice != 0, None);
        }
        mixer.release_channels(self.voices());
        self.player.stop();
        self.recording.clear();
        (self.transport, self.channels) = (Transport::Stopped, 0);
    }

    pub(super) fn set_paused<K: Kernel>(&mut self, paused: bool, mixer: &mut Mixer<'a, K, VOICES>) {
        (self.transport, self.due) = match (self.transport, paused) {
            (Transport::Playing, true) => (Transport::Paused, self.due.wrapping_sub(mixer.clock())),
            (Transport::Paused, false) => {
                (Transport::Playing, self.due.wrapping_add(mixer.clock()))
            }
            _ => return,
        };
        self.voices().for_each(|voice| mixer.pause_channel(voice, paused));
    }

    /// Frames until the next tick.
    #[inline]
    pub(super) fn wait(&self, now: usize) -> usize {
        if self.transport == Transport::Playing { self.due.wrapping_sub(now) } else { NO_TICK }
    }

    /// Runs the tick that is due, and gives the frames until the next.
    #[cfg_attr(tinpan_slow = "calls", inline(always))]
    #[cfg_attr(not(tinpan_slow = "calls"), inline(never))]
    pub(super) fn tick<K: Kernel>(&mut self, mixer: &mut Mixer<'a, K, VOICES>) -> usize {
        let Some(bpm) = self.player.tick(mixer) else {
            return self.tick_without_player(mixer);
        };
        let frames = self.clock.next_tick(bpm, K::Arithmetic::GRID);
        self.due = self.due.wrapping_add(frames);
        if self.has_mutes {
            core::hint::cold_path();
            self.apply_level(mixer, true);
        }
        if self.fade.is_moving() | self.duck.is_moving() {
            self.advance_ramps(frames, mixer)
        } else {
            frames
        }
    }

    /// Runs the next tick, which is idle for the player, unless it would change the song's level.
    #[inline(always)]
    pub(super) fn skip_idle_tick(&mut self, grid: usize) -> bool {
        if self.transport != Transport::Playing || self.fade.is_moving() | self.duck.is_moving() {
            return false;
        }
        let bpm = self.player.skip_idle_tick();
        self.due = self.due.wrapping_add(self.clock.next_tick(bpm, grid));
        true
    }

    #[cold]
    pub(super) fn advance_ramps<K: Kernel>(
        &mut self,
        frames: usize,
        mixer: &mut Mixer<'a, K, VOICES>,
    ) -> usize {
        /// A step up to this is too small to hear, and not worth smoothing.
        const QUIET_STEP: u32 = 8;
        let before = self.fade.volume() + self.duck.volume();
        self.fade.advance(frames);
        self.duck.advance(frames);
        self.stop_if_faded_out(mixer);
        self.apply_level(
            mixer,
            before.abs_diff(self.fade.volume() + self.duck.volume()) > QUIET_STEP,
        );
        self.wait(mixer.clock())
    }

    pub(super) fn start_fade<K: Kernel>(
        &mut self,
        target: Option<Volume>,
        milliseconds: u16,
        mixer: &mut Mixer<'a, K, VOICES>,
    ) {
        self.fade.aim(target.unwrap_or(Volume::SILENT), milliseconds, mixer.rate());
        self.fading_out = target.is_none();
        self.apply_level(mixer, true);
        self.stop_if_faded_out(mixer);
    }

    fn stop_if_faded_out<K: Kernel>(&mut self, mixer: &mut Mixer<'a, K, VOICES>) {
        if self.fading_out && !self.fade.is_moving() {
            self.stop(mixer);
        }
    }

    pub(super) fn mute(&mut self, channel: usize, muted: bool) {
        if let Some(bits) = self.muted.get_mut(channel / 8) {
            *bits = *bits & !(1 << (channel % 8)) | u8::from(muted) << (channel % 8);
        }
        self.has_mutes = self.muted != [0; _];
    }

    pub(super) fn is_muted(&self, channel: usize) -> bool {
        self.muted.get(channel / 8).is_some_and(|bits| bits >> (channel % 8) & 1 != 0)
    }

    /// Brings the voices' gains in line with the volumes and mutes.
    #[inline(never)]
    pub(super) fn apply_level<K: Kernel>(&self, mixer: &mut Mixer<'a, K, VOICES>, smoothly: bool) {
        let has_seven_bits = self.player.has_seven_bits();
        let share = u32::from(self.player.gain()) << u8::from(has_seven_bits);
        let level =
            (self.fade.volume() * self.duck.volume() * u32::from(mixer.music_volume.level())) >> 8;
        if self.recording.is_some() {
            return self.apply_recording_level(level, mixer, smoothly);
        }
        let gain = ((share * level) >> 16) as u16;
        for (channel, voice) in self.voices().enumerate() {
            let is_muted = self.is_muted(self.player.tracker_channel(channel));
            mixer.set_channel_gain(
                voice,
                if is_muted { 0 } else { gain },
                has_seven_bits,
                smoothly,
            );
        }
    }
}

impl<const VOICES: usize> Default for Deck<'_, VOICES> {
    fn default() -> Self {
        Self::new()
    }
}

//! Sound effects: starting, steering and stealing them.

use core::ops::Range;

use super::source::Source;
use super::tuning::{pitched_step, recorded_step, small_pitched_step};
use super::{Kernel, Lane, MAX_VOICES, Mixer, Owner, UNITY_GAIN};
use crate::{Hertz, Pan, Ratio, Sound, Volume};

/// How to play a sound.
///
/// ```
/// # use tinpan::{Effect, Pan, Ratio};
/// const ENGINE: Effect = Effect::new().looping().pan(Pan::LEFT).pitch(Ratio::semitones(-5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Effect {
    volume: Volume,
    pan: Pan,
    pitch: Ratio,
    looping: bool,
    priority: u8,
}

impl Effect {
    /// Once, as recorded, in the centre, at priority 128.
    pub const fn new() -> Self {
        Self {
            volume: Volume::FULL,
            pan: Pan::CENTRE,
            pitch: Ratio::ONE,
            looping: false,
            priority: 128,
        }
    }

    /// At this volume.
    pub const fn volume(self, volume: Volume) -> Self {
        Self { volume, ..self }
    }

    /// At this place. Moving off centre turns the far speaker down.
    pub const fn pan(self, pan: Pan) -> Self {
        Self { pan, ..self }
    }

    /// At this multiple of the recorded pitch.
    pub const fn pitch(self, pitch: Ratio) -> Self {
        Self { pitch, ..self }
    }

    /// Repeating the sound's loop, or the whole sound if it has none.
    pub const fn looping(self) -> Self {
        Self { looping: true, ..self }
    }

    /// With this claim to a voice; 255 is the strongest.
    pub const fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }
}

impl Default for Effect {
    fn default() -> Self {
        Self::new()
    }
}

/// Names one playing of a sound. Once that is over, calls that take the handle do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Handle(pub(crate) u32);

impl Handle {
    /// The low bits name the voice that the effect started on, and the others count effects.
    const VOICE_MASK: u32 = MAX_VOICES.next_power_of_two() as u32 - 1;

    /// A song may have moved the effect since.
    const fn first_voice(self) -> usize {
        (self.0 & Self::VOICE_MASK) as usize
    }

    /// The handle as a number, for other languages.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// The handle that [`Handle::to_bits`] made this number of. Any number is safe.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// An effect that has a voice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Playing<'a> {
    pub(super) source: Source<'a>,
    handle: Handle,
    /// The step at the recorded pitch.
    step: u32,
    volume: Volume,
    pan: Pan,
    priority: u8,
}

impl<'a, K: Kernel, const VOICES: usize> Mixer<'a, K, VOICES> {
    /// Plays `sound` once, as recorded.
    pub fn play(&mut self, sound: &'a Sound<'a>) -> Handle {
        self.play_with(sound, Effect::new())
    }

    /// Plays `sound` as `effect` says.
    ///
    /// With every voice busy it takes that of the effect with the lowest priority, and of those the
    /// oldest. If all of them outrank it, or a song has all the voices, it does not play.
    pub fn play_with(&mut self, sound: &'a Sound<'a>, effect: Effect) -> Handle {
        let can_play = self.kernel.load_sound(sound) && (K::OFFLOADS || !sound.is_adpcm());
        let source = if K::OFFLOADS && sound.is_adpcm() {
            Source::Adpcm(sound)
        } else {
            Source::Body(sound)
        };
        let source = (can_play && sound.frames() != 0).then_some(source);
        self.start(source, sound.rate(), effect)
    }

    /// Gives `source`, which was recorded at `rate`, a voice if there is one to be had.
    pub(super) fn start(
        &mut self,
        source: Option<Source<'a>>,
        rate: Hertz,
        effect: Effect,
    ) -> Handle {
        self.settle();
        self.effects_started = self.effects_started.wrapping_add(Handle::VOICE_MASK + 1);
        let mut handle = Handle(self.effects_started);
        let output = self.rate;
        let Effect { volume, pan, pitch, looping, priority } = effect;
        if let Some(mut source) = source
            && let Some(voice) = self.free_voice(&(0..0)).or_else(|| self.steal_voice(priority))
            && let Some((lane, owner)) = self.voice(voice)
        {
            handle.0 |= voice as u32;
            source.start(lane, looping);
            let step = Self::snapped(recorded_step(rate, output));
            *owner = Owner::Effect(Playing { source, handle, step, volume, pan, priority });
            self.lanes_in_use = self.lanes_in_use.max(voice + 1);
            self.set_any_pitch(handle, pitch);
        }
        handle
    }

    /// Whether the effect still sounds.
    pub fn is_playing(&self, handle: Handle) -> bool {
        self.voice_of(handle).is_some()
    }

    /// Ends the effect, without a click. A stream ends by [`Mixer::close_stream`] alone.
    pub fn stop(&mut self, handle: Handle) {
        if let Some(voice) = self.voice_of(handle)
            && self.stream_of(voice).is_none()
        {
            self.cut(voice);
            self.settle();
        }
    }

    /// Ends every effect but the streams, without a click.
    pub fn stop_effects(&mut self) {
        while self.steal_voice(u8::MAX).is_some() {}
        self.settle();
    }

    /// Ends the effect with the lowest priority, and of those the oldest. False if there is none.
    pub fn stop_weakest_effect(&mut self) -> bool {
        let has_stopped = self.steal_voice(u8::MAX).is_some();
        self.settle();
        has_stopped
    }

    /// Changes the effect's volume.
    pub fn set_volume(&mut self, handle: Handle, volume: Volume) {
        self.steer_smoothly(handle, |playing| playing.volume = volume);
    }

    /// Moves the effect between the speakers.
    pub fn set_pan(&mut self, handle: Handle, pan: Pan) {
        self.steer_smoothly(handle, |playing| playing.pan = pan);
    }

    /// Sets the effect's pitch, as a multiple of the recorded one.
    // Games bend engines and sirens in every frame, so the usual case makes no call.
    #[inline]
    pub fn set_pitch(&mut self, handle: Handle, pitch: Ratio) {
        if let Some((lane, Owner::Effect(playing))) = self.voice(handle.first_voice())
            && playing.handle == handle
            && let Some(step) = small_pitched_step(playing.step, pitch)
            && step < Self::STEEP_STEP
        {
            lane.step = step;
        } else {
            self.set_any_pitch(handle, pitch);
        }
    }

    #[inline(never)]
    fn set_any_pitch(&mut self, handle: Handle, pitch: Ratio) {
        self.steer(handle, |playing, lane| lane.step = pitched_step(playing.step, pitch));
    }

    /// Makes the effect repeat, or play on to its end. Past the end of its loop it cannot go back.
    pub fn set_looping(&mut self, handle: Handle, looping: bool) {
        self.steer(handle, |playing, lane| playing.source.set_looping(lane, looping));
    }

    /// Scales every effect, playing or yet to come.
    pub fn set_effects_volume(&mut self, volume: Volume) {
        self.settle();
        self.effects_volume = volume;
        for (lane, owner) in self.lanes.iter_mut().zip(&self.owners) {
            if let Owner::Effect(playing) = owner {
                Self::change_gains(lane, Self::effect_gains(playing, volume), &mut self.declick);
            }
        }
    }

    /// Moves effects out of `voices`. If there is no room for all, the weakest end.
    pub(super) fn vacate(&mut self, voices: &Range<usize>) {
        for from in voices.clone() {
            while let Some(Owner::Effect(_)) = self.owners.get(from) {
                if let Some(to) = self.free_voice(voices) {
                    self.lanes.swap(from, to);
                    self.owners.swap(from, to);
                    self.lanes_in_use = self.lanes_in_use.max(to + 1);
                } else if self.steal_voice(u8::MAX).is_none() {
                    break;
                }
            }
        }
    }

    fn steer_smoothly(&mut self, handle: Handle, change: impl FnOnce(&mut Playing<'a>)) {
        if let Some(voice) = self.voice_of(handle)
            && let Some((lane, Owner::Effect(playing))) =
                self.lanes.get_mut(voice).zip(self.owners.get_mut(voice))
        {
            change(playing);
            let gains = Self::effect_gains(playing, self.effects_volume);
            Self::change_gains(lane, gains, &mut self.declick);
            self.settle();
        }
    }

    pub(super) fn steer(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Playing<'a>, &mut Lane),
    ) {
        let master = self.effects_volume;
        if let Some(voice) = self.voice_of(handle)
            && let Some((lane, Owner::Effect(playing))) = self.voice(voice)
        {
            change(playing, lane);
            lane.gains = Self::effect_gains(playing, master);
            self.hazards |= if lane.step >= Self::STEEP_STEP { super::STEEP } else { 0 };
            self.settle();
        }
    }

    pub(super) fn effects(&self) -> impl Iterator<Item = (usize, &Playing<'a>)> {
        let voices = self.lanes.iter().zip(&self.owners).take(self.lanes_in_use).enumerate();
        voices.filter_map(|(voice, (lane, owner))| match owner {
            Owner::Effect(playing) if !lane.is_idle() => Some((voice, playing)),
            _ => None,
        })
    }

    pub(super) fn voice_of(&self, handle: Handle) -> Option<usize> {
        let first = handle.first_voice();
        if let Some((lane, Owner::Effect(playing))) =
            self.lanes.get(first).zip(self.owners.get(first))
            && playing.handle == handle
        {
            return (!lane.is_idle()).then_some(first);
        }
        self.effects().find(|(_, playing)| playing.handle == handle).map(|(voice, _)| voice)
    }

    fn free_voice(&self, except: &Range<usize>) -> Option<usize> {
        (0..VOICES)
            .find(|voice| matches!(self.owners[*voice], Owner::Nobody) && !except.contains(voice))
    }

    /// Ends the weakest effect, unless it outranks `priority`, and gives its voice.
    fn steal_voice(&mut self, priority: u8) -> Option<usize> {
        let (voice, weakest) = self
            .effects()
            .filter(|(_, playing)| !playing.source.is_stream())
            .min_by_key(|(_, playing)| {
                let age = self.effects_started.wrapping_sub(playing.handle.0 & !Handle::VOICE_MASK);
                (playing.priority, !age)
            })?;
        (weakest.priority <= priority).then(|| {
            self.cut(voice);
            voice
        })
    }

    fn effect_gains(playing: &Playing<'_>, master: Volume) -> [u16; 2] {
        let level = u32::from(playing.volume.level()) * u32::from(master.level());
        let gain = level >> (16 - UNITY_GAIN.ilog2());
        let side = |away: i16| (gain * (128 - away.max(0)) as u32) >> 7;
        Self::gains(side(playing.pan.place()), side(-playing.pan.place()))
    }
}

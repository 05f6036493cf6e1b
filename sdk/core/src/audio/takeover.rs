//! The hook for a driver that runs a song's ticks and mixes them in its own code.

use super::Audio;
use super::deck::Transport;
use crate::mixer::{Kernel, Lane, Mixer};
use crate::tracker::Player;
use crate::{Hertz, Pan, Volume};

/// The insides of an [`Audio`], for a CPU on which the compiled way through a tick costs as much as
/// mixing a voice. While one song plays alone, a driver may read its commands, set its lanes and
/// call the kernel by itself, and then [hand back](Self::hand_back) what changed.
pub struct Takeover<'s, 'a, K, const VOICES: usize>(&'s mut Audio<'a, K, VOICES>);

/// How long a tick is, and what earlier ticks left over of the arithmetic's grid.
pub struct TickLength {
    /// Whole frames.
    pub frames: u32,
    /// 65536ths of a frame more.
    pub fraction: u16,
    /// In 16.16 frames.
    pub carry: u32,
}

impl<'a, K: Kernel, const VOICES: usize> Audio<'a, K, VOICES> {
    /// Opens it to a driver.
    ///
    /// # Safety
    /// Lanes are changed only as the song's commands and the kernel would change them. Once the
    /// driver has mixed, no other call is made until it has handed back. The frames that it hands
    /// back are on the arithmetic's grid.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn take_over(&mut self) -> Takeover<'_, 'a, K, VOICES> {
        Takeover(self)
    }
}

impl<'s, 'a, K: Kernel, const VOICES: usize> Takeover<'s, 'a, K, VOICES> {
    /// Whether a tick is due, and nothing sounds or fades but a song on the first so many `voices`.
    #[inline(always)]
    pub fn is_solo_tick_due(&mut self, voices: usize) -> bool {
        let Audio { first, second, mixer, .. } = &mut *self.0;
        first.wait(mixer.clock()) == 0
            && first.voices() == (0..voices)
            && !(first.fade.is_moving() || first.duck.is_moving())
            && second.as_ref().is_none_or(|second| second.transport == Transport::Stopped)
            && {
                mixer.settle();
                mixer.lanes_in_use() == voices
            }
    }

    /// The length of a tick at `bpm`.
    #[inline(always)]
    pub fn tick_length(&mut self, bpm: u16) -> TickLength {
        self.0.first.clock.length(bpm)
    }

    /// A channel's gain at full volume, with any [`Lane::SEVEN_BIT_GAIN`], and its pan.
    #[inline(always)]
    pub fn channel(&self, voice: usize) -> Option<(u16, Pan)> {
        self.0.mixer.channel_setting(voice)
    }

    /// The step for one hertz in 2^-32, the highest pitch, and the least step that only
    /// [`Mixer::render`] may mix.
    #[inline(always)]
    pub fn step_rules(&self) -> (u32, Hertz, u32) {
        self.0.mixer.step_rules()
    }

    /// Whether a lane is steep or about to swap, so that only [`Mixer::render`] may mix it.
    #[inline(always)]
    pub fn needs_care(&self) -> bool {
        self.0.mixer.needs_care()
    }

    /// The song's player, and the mixer that takes its commands.
    #[inline(always)]
    pub fn player_and_mixer(&mut self) -> (&mut Player<'a, VOICES>, &mut Mixer<'a, K, VOICES>) {
        (&mut self.0.first.player, &mut self.0.mixer)
    }

    /// The kernel, and the first so many `lanes`.
    #[inline(always)]
    pub fn kernel_and_lanes(self, lanes: usize) -> (&'s mut K, &'s mut [Lane]) {
        self.0.mixer.kernel_and_lanes(lanes)
    }

    /// Ends a tick. `has_ended` is what the kernel gave, if the driver called it.
    #[inline(always)]
    pub fn end_tick(&mut self, has_ended: bool) {
        if has_ended {
            self.0.mixer.follow_ends();
        }
        self.0.mixer.settle();
    }

    /// Tells the mixer of a volume or a pitch that the driver has put in a channel's lane.
    #[inline(always)]
    pub fn note_channel(&mut self, voice: usize, volume: Option<Volume>, pitch: Option<Hertz>) {
        self.0.mixer.note_channel(voice, volume, pitch);
    }

    /// The driver has `mixed` so many frames by itself, the next tick is `pending` frames away, and
    /// `carry` is as in [`TickLength`].
    #[inline(always)]
    pub fn hand_back(self, mixed: usize, pending: usize, carry: u32) {
        let Audio { first, mixer, next_tick, .. } = self.0;
        mixer.skip(mixed);
        first.clock.set_carry(carry);
        *next_tick = mixer.clock().wrapping_add(pending);
        first.due = *next_tick;
    }
}

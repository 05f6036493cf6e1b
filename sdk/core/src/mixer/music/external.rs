//! The mixer's part in a [`Takeover`](crate::Takeover).

use crate::mixer::{Kernel, Lane, Mixer, Owner};
use crate::{Hertz, Pan, Volume};

impl<K: Kernel, const VOICES: usize> Mixer<'_, K, VOICES> {
    /// A song's channel's gain at full volume, with any mark of seven bits, and its pan.
    #[inline(always)]
    pub(crate) fn channel_setting(&self, voice: usize) -> Option<(u16, Pan)> {
        let Owner::Song(channel) = self.owners.get(voice)? else { return None };
        Some((channel.gain, channel.pan))
    }

    /// Notes what a channel's lane has been given already.
    #[inline(always)]
    pub(crate) fn note_channel(
        &mut self,
        voice: usize,
        volume: Option<Volume>,
        pitch: Option<Hertz>,
    ) {
        if let Some(Owner::Song(channel)) = self.owners.get_mut(voice) {
            channel.volume = volume.unwrap_or(channel.volume);
            channel.pitch = pitch.unwrap_or(channel.pitch);
        }
    }

    /// The step for one hertz in 2^-32, the highest pitch, and the least step that needs care.
    #[inline(always)]
    pub(crate) fn step_rules(&self) -> (u32, Hertz, u32) {
        (self.tuning.per_hertz, self.tuning.ceiling, Self::STEEP_STEP)
    }

    #[inline(always)]
    pub(crate) fn needs_care(&self) -> bool {
        self.needs_care
    }

    #[inline(always)]
    pub(crate) fn lanes_in_use(&self) -> usize {
        self.lanes_in_use
    }

    #[inline(always)]
    pub(crate) fn skip(&mut self, frames: usize) {
        self.clock = self.clock.wrapping_add(frames);
    }

    #[inline(always)]
    pub(crate) fn kernel_and_lanes(&mut self, lanes: usize) -> (&mut K, &mut [Lane]) {
        (&mut self.kernel, self.lanes.first(lanes))
    }
}

//! What a driver gives up when mixing takes more time than there is.

use super::Audio;
use crate::mixer::Kernel;

impl<K: Kernel, const VOICES: usize> Audio<'_, K, VOICES> {
    /// Mutes the quietest channel that sounds, for the rest of the song. False if none sounds.
    pub fn mute_quietest_channel(&mut self) -> bool {
        let levels = self
            .first
            .voices()
            .map(|voice| self.first.player.tracker_channel(voice))
            .map(|channel| (self.channel_volume(channel).level(), channel));
        let quietest = levels.filter(|&(level, _)| level != 0).min();
        quietest.inspect(|&(_, channel)| self.mute_channel(channel, true)).is_some()
    }
}

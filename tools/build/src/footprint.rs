//! About how much RAM a machine needs to play a song.

use crate::Target;

/// Bytes for none, and for each voice.
struct Ram(usize, usize);

/// An `Audio` on any 32-bit machine.
const STATE: Ram = Ram(216, 88);
/// With its kernel's code, its staging areas and both output buffers.
const GBA_IWRAM: Ram = Ram(4616, 248);
/// With the volume tables and the ring.
const ATARI_ST: Ram = Ram(39_384, STATE.1);
const ATARI_STE: Ram = Ram(43_480, STATE.1);
/// With both output blocks.
const DREAMCAST: Ram = Ram(6512, 270);

impl Target {
    /// For the exact mixer and the player. It counts the output buffers too, except where the
    /// program chooses those.
    pub fn audio_ram_bytes(&self, voices: usize) -> usize {
        let Ram(fixed, each) = match self.name {
            "gba" => GBA_IWRAM,
            "atari-st" => ATARI_ST,
            "atari-ste" => ATARI_STE,
            "dreamcast" => DREAMCAST,
            _ => STATE,
        };
        fixed + each * voices
    }
}

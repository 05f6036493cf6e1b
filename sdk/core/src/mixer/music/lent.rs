//! The mixer's part in a [`Steady`].

use crate::mixer::{Kernel, Lane, Mixer, Owner};
use crate::{Hertz, Pan, Steady, SteadyChannel, Volume};

const UNCHANGED: SteadyChannel =
    SteadyChannel { gain: 0, volume: u16::MAX, pitch: Hertz::from_bits(u32::MAX) };

impl<K: Kernel, const VOICES: usize> Mixer<'_, K, VOICES> {
    /// False unless the lanes are just a song's four. A tick is due.
    #[inline]
    pub(crate) fn lend_channels(&mut self, steady: &mut Steady) -> bool {
        self.settle();
        if self.lanes_in_use != steady.channels.len() || VOICES < steady.channels.len() {
            return false;
        }
        let pans = [Pan::LEFT, Pan::RIGHT, Pan::RIGHT, Pan::LEFT];
        for ((lent, owner), pan) in steady.channels.iter_mut().zip(&self.owners).zip(pans) {
            match owner {
                Owner::Song(channel)
                    if channel.pan == pan && channel.gain & Self::SEVEN_BIT_MARK != 0 =>
                {
                    *lent =
                        SteadyChannel { gain: channel.gain ^ Self::SEVEN_BIT_MARK, ..UNCHANGED };
                }
                _ => return false,
            }
        }
        // Below this a pitch's sixteens of hertz fit a word.
        steady.pitch_limit = self.tuning.ceiling.min(Hertz::from_bits(1 << 28));
        (steady.per_hertz, steady.step_limit) = (self.tuning.per_hertz, Self::STEEP_STEP);
        steady.needs_care = self.needs_care;
        true
    }

    #[inline]
    pub(crate) fn needs_care(&self) -> bool {
        self.needs_care
    }

    #[inline]
    pub(crate) fn take_back_channels(&mut self, steady: &Steady) {
        self.clock = self.clock.wrapping_add(steady.mixed);
        for (lent, owner) in steady.channels.iter().zip(&mut self.owners) {
            let Owner::Song(channel) = owner else { continue };
            if lent.volume != UNCHANGED.volume {
                channel.volume = Volume::new(lent.volume.wrapping_mul(Volume::FULL.level() / 64));
            }
            if lent.pitch != UNCHANGED.pitch {
                channel.pitch = lent.pitch;
            }
        }
    }

    #[inline]
    pub(crate) fn kernel_and_channels(&mut self) -> (&mut K, &mut [Lane]) {
        (&mut self.kernel, self.lanes.first(4))
    }
}

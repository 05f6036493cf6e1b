//! Volume ramps, for mixers with time to spare. A large change of a sounding note's gains is made
//! in stairs over about 6 ms, much as FastTracker 2 makes it, and each stair is declicked.

use super::Channel;
use crate::mixer::{Arithmetic, Frame, Interpolation, Kernel, Lane, Mixer, Owner, UNITY_GAIN};

const STAIRS: u8 = 4;

/// A change up to this is no larger than a stair of a channel at a quarter of full scale.
const SMALL_CHANGE: u16 = UNITY_GAIN / 4 / STAIRS as u16;

/// How a channel's lane stands to its volume and pan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gains {
    Settled,
    /// Its note has yet to be mixed, and a ramp would blunt the attack.
    Starting,
    Ramping,
}

/// The time of all the channels' ramps.
#[derive(Debug)]
pub(in crate::mixer) struct Ramp {
    stairs_left: u8,
    /// Until the next stair.
    frames_left: u8,
}

impl Ramp {
    pub(in crate::mixer) const OVER: Self = Self { stairs_left: 0, frames_left: 0 };

    #[inline(always)]
    pub(in crate::mixer) fn is_under_way(&self) -> bool {
        self.stairs_left != 0
    }

    #[inline(always)]
    pub(super) fn start_note(&mut self, channel: &mut Channel) {
        // A ramp that the note cuts short still has to bring the gains to their targets.
        if channel.gains != Gains::Ramping {
            channel.gains = Gains::Starting;
        }
        *self = Self { stairs_left: self.stairs_left.max(1), frames_left: 0 };
    }

    /// Whether the change of `lane` to `gains` is left to the ramp.
    #[inline(always)]
    pub(super) fn takes(&mut self, lane: &Lane, channel: &mut Channel, gains: [u16; 2]) -> bool {
        let is_large = |side: usize| lane.gains[side].abs_diff(gains[side]) > SMALL_CHANGE;
        let takes =
            channel.gains != Gains::Starting && lane.is_moving() && (is_large(0) || is_large(1));
        if takes {
            channel.gains = Gains::Ramping;
            *self = Self { stairs_left: STAIRS, frames_left: 0 };
        }
        takes
    }
}

impl<K: Kernel, const VOICES: usize> Mixer<'_, K, VOICES> {
    /// A mixer that interpolates to 16 bits has the time.
    pub(in crate::mixer) const RAMPS_GAINS: bool = K::Interpolation::LINEAR
        && size_of::<K::Frame>() > K::Frame::CHANNELS
        && K::Arithmetic::GRID == 1;

    /// Takes a stair if one is due, and gives how many of the `wanted` frames come before the next.
    #[inline(never)]
    pub(in crate::mixer) fn follow_ramp(&mut self, wanted: usize) -> usize {
        if self.ramp.frames_left == 0 {
            self.take_stair();
            if !self.ramp.is_under_way() {
                return wanted;
            }
            // 1.5 ms, which at 44.1 kHz is the length of the slide from the last stair.
            self.ramp.frames_left = (self.rate.round() * 3 / 2048).min(u8::MAX.into()) as u8;
        }
        let frames = wanted.min(self.ramp.frames_left.into());
        self.ramp.frames_left -= frames as u8;
        frames
    }

    fn take_stair(&mut self) {
        let stairs = i32::from(self.ramp.stairs_left.max(1));
        self.ramp.stairs_left = stairs as u8 - 1;
        let voices = self.lanes.iter_mut().zip(&mut self.owners);
        for (lane, owner) in voices.take(self.lanes_in_use) {
            let Owner::Song(channel) = owner else { continue };
            if channel.gains == Gains::Ramping {
                let targets = Self::channel_gains(channel);
                let gains = [0, 1].map(|side| {
                    let [gain, target] = [lane.gains[side], targets[side]].map(i32::from);
                    (gain + (target - gain) / stairs) as u16
                });
                Self::change_gains(lane, gains, &mut self.declick);
            }
            if channel.gains == Gains::Starting || stairs == 1 {
                channel.gains = Gains::Settled;
            }
        }
    }
}

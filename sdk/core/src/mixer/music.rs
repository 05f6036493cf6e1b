//! The voices that a song has reserved, and how its commands reach them.

mod ramp;

use core::hint::cold_path;
use core::ops::Range;

use super::declick::{Declick, Rules, unmarked};
use super::tuning::Tuning;
use super::{Frame, Kernel, Lane, Mixer, Owner, UNITY_GAIN};
use crate::recorded::yamaha::Stream;
use crate::sample::{Depth, Sample, Shape};
use crate::tracker::{Command, Voices};
use crate::{Hertz, Pan, Ratio, Volume};
use ramp::Gains;
pub(super) use ramp::Ramp;

/// What follows when the playing sample or its loop ends.
#[derive(Clone, Copy, Debug)]
enum Next {
    Unchanged,
    Silence,
    /// The loop in the channel's `next_loop`.
    Loop(Depth),
}

/// A sample's loop, kept until the playing one ends.
#[derive(Clone, Copy, Debug)]
struct Loop {
    start: *const u8,
    frames: u32,
    unrolled_frames: u32,
}

/// A song's channel that has a voice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Channel {
    /// The gain at full volume, with any mark of seven bits.
    gain: u16,
    volume: Volume,
    pan: Pan,
    pitch: Hertz,
    /// Where the playing sample first ends; it ends again every `loop_frames`.
    first_end: *const u8,
    loop_frames: u32,
    gains: Gains,
    next: Next,
    next_loop: Loop,
}

// SAFETY: the pointers stand for the mixer's shared borrow of plain integers.
unsafe impl Send for Channel {}

impl Channel {
    const SILENT: Self = Self {
        gain: UNITY_GAIN,
        volume: Volume::SILENT,
        pan: Pan::CENTRE,
        pitch: Hertz::new(0),
        first_end: core::ptr::null(),
        loop_frames: 0,
        gains: Gains::Settled,
        next: Next::Unchanged,
        next_loop: Loop { start: core::ptr::null(), frames: 0, unrolled_frames: 0 },
    };

    #[inline]
    pub(super) fn is_swapping(&self) -> bool {
        !matches!(self.next, Next::Unchanged)
    }

    /// A swap waits for the grid, wherever a buffer ends. Until then the lane is in its guard.
    #[inline]
    pub(super) fn follow_end(&mut self, lane: &mut Lane, on_grid: bool) {
        if on_grid || !self.is_swapping() {
            self.enter_next(lane, lane.frames_past(lane.end));
        }
    }

    /// Goes on `overshoot` frames into what is next. A guard's length of loop is always stored.
    fn enter_next(&mut self, lane: &mut Lane, overshoot: u32) {
        let Next::Loop(depth) = core::mem::replace(&mut self.next, Next::Unchanged) else {
            lane.flags = Lane::IDLE;
            return;
        };
        let next = self.next_loop;
        let at = |frame: u32| next.start.wrapping_add((frame as usize) << depth as u8);
        lane.enter(depth, at(overshoot), at(next.unrolled_frames), next.unrolled_frames);
        (self.first_end, self.loop_frames) = (at(next.frames), next.frames);
    }

    #[inline]
    fn start(&mut self, lane: &mut Lane, sample: &Sample<'_>, offset: u32) {
        let shape = sample.shape();
        let offset = if offset < shape.first_end { offset } else { shape.loop_start };
        let (cursor, end) = (sample.address(offset), sample.address(shape.end()));
        lane.enter(sample.depth(), cursor, end, shape.unrolled_frames);
        lane.fraction = 0;
        if offset >= shape.end() {
            lane.flags = Lane::IDLE;
        }
        (self.first_end, self.loop_frames) = (sample.address(shape.first_end), shape.loop_frames);
        self.next = Next::Unchanged;
    }

    #[inline(never)]
    fn swap(&mut self, lane: &mut Lane, sample: Option<Sample<'_>>) {
        self.next = match sample {
            Some(sample) if sample.shape().unrolled_frames != 0 => {
                let Shape { loop_start, loop_frames: frames, unrolled_frames, .. } =
                    *sample.shape();
                self.next_loop =
                    Loop { start: sample.address(loop_start), frames, unrolled_frames };
                Next::Loop(sample.depth())
            }
            _ => Next::Silence,
        };
        if lane.is_idle() {
            lane.fraction = 0;
            return self.enter_next(lane, 0);
        }
        // The stored loop is unrolled, but the swap is due where the written one ends.
        let turn_end = match lane.frames_past(self.first_end).checked_rem(self.loop_frames) {
            Some(into_turn) if lane.cursor >= self.first_end => {
                let left = (self.loop_frames - into_turn) as usize;
                lane.cursor.wrapping_add(left << lane.depth() as u8)
            }
            _ => self.first_end,
        };
        if lane.cursor < turn_end {
            lane.end = lane.end.min(turn_end);
        }
        lane.rewind = 0;
    }
}

impl<'a, K: Kernel, const VOICES: usize> Mixer<'a, K, VOICES> {
    const DECLICK: Rules = Rules::of::<K::Frame, K::Interpolation>();

    /// A loss of gain up to this cannot make a jump that would be smoothed.
    const SMALL_GAIN: i32 = Self::DECLICK.least_jump >> (15 - UNITY_GAIN.ilog2());

    /// Scales the pitch of songs, from an eighth to eight times, and leaves their tempo.
    pub fn set_song_pitch(&mut self, pitch: Ratio) {
        self.tuning = Tuning::new(self.rate, pitch.within_eightfold());
        for (lane, owner) in self.lanes.iter_mut().zip(&self.owners) {
            if let Owner::Song(channel) = owner {
                lane.step = Self::snapped(self.tuning.step(channel.pitch));
            }
        }
        self.hazards |= super::STEEP;
    }

    /// Gives `voices` to a tracker's [`Voices`] commands, silent and at unity gain. Effects move
    /// out of the way. [`Audio`](crate::Audio) does this for its songs.
    pub fn reserve_channels(&mut self, voices: Range<usize>) {
        self.release_channels(voices.clone());
        self.vacate(&voices);
        self.lanes_in_use = self.lanes_in_use.max(voices.end);
        for voice in voices {
            if let Some((_, owner @ Owner::Nobody)) = self.voice(voice) {
                *owner = Owner::Song(Channel::SILENT);
            }
        }
        self.free_idle_lanes();
    }

    /// Takes `voices` back from a tracker, without a click.
    pub fn release_channels(&mut self, voices: Range<usize>) {
        for voice in voices {
            if let Some(Owner::Song(_)) = self.owners.get(voice) {
                self.cut(voice);
            }
        }
        self.settle();
    }

    /// Sets the gain of a channel at full volume. With `smoothly` the step does not click.
    pub(crate) fn set_channel_gain(
        &mut self,
        voice: usize,
        gain: u16,
        has_seven_bits: bool,
        smoothly: bool,
    ) {
        let mark = if has_seven_bits { Self::SEVEN_BIT_MARK } else { 0 };
        self.change_channel(voice, smoothly, |lane, channel| {
            channel.gain = gain.min(!Lane::SEVEN_BIT_GAIN) | mark;
            lane.gains = Self::channel_gains(channel);
        });
    }

    /// Sets the left and right gains of a channel that takes no commands for volume or pan.
    pub(crate) fn set_recording_gains(&mut self, voice: usize, gains: [u16; 2], smoothly: bool) {
        let [left, right] = gains.map(|gain| gain.min(UNITY_GAIN).into());
        self.change_channel(voice, smoothly, |lane, _| lane.gains = Self::gains(left, right));
    }

    /// Whether a song has `voice`.
    #[inline]
    pub(crate) fn is_reserved(&self, voice: usize) -> bool {
        matches!(self.owners.get(voice), Some(Owner::Song(_)))
    }

    /// The lanes, for recorded music to point those that it has reserved at what it decodes.
    #[inline]
    pub(crate) fn voice_lanes(&mut self) -> &mut [Lane] {
        &mut self.lanes
    }

    /// Whether sound hardware plays `stream` on `voices`, from this `frame` of the output.
    pub(crate) fn offer_stream(
        &mut self,
        stream: &Stream,
        voices: Range<usize>,
        frame: usize,
    ) -> bool {
        self.lanes.get_mut(voices).is_some_and(|lanes| self.kernel.stream(stream, lanes, frame))
    }

    /// Takes the click out of `voices` having just started.
    pub(crate) fn smooth_start(&mut self, voices: Range<usize>) {
        for lane in self.lanes.get(voices).unwrap_or_default() {
            self.declick.absorb_whole::<K::Arithmetic>(lane, -1);
        }
    }

    /// Holds a channel where it is, or lets it go on, without a click.
    pub(crate) fn pause_channel(&mut self, voice: usize, paused: bool) {
        self.change_channel(voice, true, |lane, _| {
            lane.flags = lane.flags & !Lane::PAUSED | if paused { Lane::PAUSED } else { 0 };
        });
    }

    pub(crate) fn is_voice_sounding(&self, voice: usize) -> bool {
        let is_audible =
            |lane: &Lane| if K::OFFLOADS { lane.in_software() } else { *lane }.is_audible();
        self.lanes.get(voice).is_some_and(is_audible)
    }

    pub(crate) fn take_marker(&mut self) -> Option<u8> {
        self.marker.take()
    }

    fn change_channel(
        &mut self,
        voice: usize,
        smoothly: bool,
        change: impl FnOnce(&mut Lane, &mut Channel),
    ) {
        if let Some((lane, Owner::Song(channel))) = self.voice(voice) {
            let before = *lane;
            change(lane, channel);
            if smoothly {
                let after = *lane;
                self.smooth(&before, &after);
            }
        }
    }

    /// Makes up for the note on `lane` being about to be cut.
    #[inline(always)]
    fn declick_cut(lane: &Lane, declick: &mut Declick) {
        let louder = unmarked::<K::Arithmetic>(lane.gains[0].max(lane.gains[1]));
        if lane.is_moving() && louder > Self::SMALL_GAIN {
            declick.absorb_whole::<K::Arithmetic>(lane, 1);
        }
    }

    /// Makes up for a note having started on `lane`, at this `offset` into its sample. Sound hardware
    /// has an attack of its own, so beside it only a start from within a sample is smoothed.
    #[inline(always)]
    fn declick_start(lane: &Lane, offset: u32, declick: &mut Declick) {
        if Self::DECLICK.smooths_attacks && !(K::OFFLOADS && offset == 0) {
            declick.absorb_whole::<K::Arithmetic>(lane, -1);
        }
    }

    /// Gives `lane` new gains without a click.
    #[inline(always)]
    pub(super) fn change_gains(lane: &mut Lane, gains: [u16; 2], declick: &mut Declick) {
        let is_large = |loss: i32| (loss + Self::SMALL_GAIN) as u32 > 2 * Self::SMALL_GAIN as u32;
        let plain = unmarked::<K::Arithmetic>;
        let loss = |side: usize| plain(lane.gains[side]) - plain(gains[side]);
        let (left, right) = (loss(0), loss(1));
        lane.gains = gains;
        if is_large(left) || is_large(right) {
            cold_path();
            declick.absorb(lane, left, right);
        }
    }

    /// Brings a lane's gains in line with its channel's volume and pan.
    #[cfg_attr(tinpan_slow = "calls", inline(always))]
    #[cfg_attr(not(tinpan_slow = "calls"), inline)]
    fn update_gains(
        lane: &mut Lane,
        channel: &mut Channel,
        declick: &mut Declick,
        ramp: &mut Ramp,
    ) {
        let gains = Self::channel_gains(channel);
        if K::OFFLOADS && lane.flags & Lane::OFFLOADED != 0 {
            lane.gains = gains;
        } else if !(Self::RAMPS_GAINS && ramp.takes(lane, channel, gains)) {
            Self::change_gains(lane, gains, declick);
        }
    }

    /// Does [`Mixer::update_gains`] in 16 bits, for a small change of volume on one speaker. That
    /// is most of a MOD's commands. False, with nothing done, for any other.
    #[inline(always)]
    fn slide_one_side(lane: &mut Lane, channel: &Channel) -> bool {
        let gain = match channel.pan {
            _ if Self::RAMPS_GAINS => return false,
            Pan::RIGHT if K::Frame::CHANNELS == 2 => &mut lane.gains[1],
            Pan::LEFT | Pan::RIGHT => &mut lane.gains[0],
            _ => return false,
        };
        let (mark, full) =
            (channel.gain & Self::SEVEN_BIT_MARK, channel.gain & !Self::SEVEN_BIT_MARK);
        let wanted = ((u32::from(channel.volume.level()) * u32::from(full)) >> 8) as u16;
        let new = if K::Frame::CHANNELS == 2 { wanted } else { wanted / 2 };
        let (small, loss) =
            (Self::SMALL_GAIN as u16, (*gain & !Self::SEVEN_BIT_MARK).wrapping_sub(new));
        let is_done = wanted <= UNITY_GAIN && loss.wrapping_add(small) <= 2 * small;
        if is_done {
            *gain = if new == 0 { 0 } else { new | mark };
        }
        is_done
    }

    /// Unlike an effect's, a channel's two gains have a fixed sum, as in trackers, until one
    /// of them reaches unity. In the centre they are equal.
    #[inline]
    fn channel_gains(channel: &Channel) -> [u16; 2] {
        let mark = channel.gain & Self::SEVEN_BIT_MARK;
        let gain = (u32::from(channel.volume.level()) * u32::from(channel.gain ^ mark)) >> 8;
        let (mut left, mut right) = match channel.pan {
            // The same as below, for a CPU that is slow to multiply.
            Pan::LEFT if cfg!(tinpan_slow = "multiplies") => (gain, 0),
            Pan::RIGHT if cfg!(tinpan_slow = "multiplies") => (0, gain),
            pan => {
                let place = i32::from(pan.place());
                ((gain * (128 - place) as u32) >> 8, (gain * (128 + place) as u32) >> 8)
            }
        };
        if (left | right) >> UNITY_GAIN.ilog2() != 0 {
            cold_path();
            (left, right) = (left.min(UNITY_GAIN.into()), right.min(UNITY_GAIN.into()));
        }
        let gains = Self::gains(left, right);
        // The compiler does not drop the marking by itself where there is never a mark.
        if mark == 0 { gains } else { gains.map(|gain| if gain == 0 { 0 } else { gain | mark }) }
    }
}

/// Commands for a channel without a reserved voice are ignored.
impl<'a, K: Kernel, const VOICES: usize> Voices<'a> for Mixer<'a, K, VOICES> {
    // Inlined, the caller's choice of command removes the match.
    #[inline(always)]
    fn command(&mut self, channel: usize, command: Command<'a>) {
        let (Some(lane), Some(Owner::Song(channel))) =
            (self.lanes.get_mut(channel), self.owners.get_mut(channel))
        else {
            return;
        };
        match command {
            Command::Start { sample, offset } => {
                Self::declick_cut(lane, &mut self.declick);
                channel.start(lane, &sample, offset);
                Self::declick_start(lane, offset, &mut self.declick);
                if Self::RAMPS_GAINS {
                    self.ramp.start_note(channel);
                }
            }
            Command::Swap(sample) => {
                channel.swap(lane, sample);
                self.hazards |= super::SWAPPING;
            }
            Command::Stop => {
                Self::declick_cut(lane, &mut self.declick);
                (lane.flags, channel.next) = (Lane::IDLE, Next::Unchanged);
            }
            Command::Pitch(pitch) => {
                channel.pitch = pitch;
                lane.step = Self::snapped(self.tuning.step(pitch));
                if lane.step >= Self::STEEP_STEP {
                    cold_path();
                    self.hazards |= super::STEEP;
                }
            }
            Command::Volume(volume) => {
                channel.volume = volume;
                if !(cfg!(tinpan_slow = "multiplies") && Self::slide_one_side(lane, channel)) {
                    Self::update_gains(lane, channel, &mut self.declick, &mut self.ramp);
                }
            }
            Command::Pan(pan) => {
                channel.pan = pan;
                Self::update_gains(lane, channel, &mut self.declick, &mut self.ramp);
            }
        }
    }

    // The gains are worked out once, and there is no step between them and the start to smooth.
    #[inline(always)]
    fn note(&mut self, channel: usize, sample: Sample<'a>, offset: u32, volume: Volume, pan: Pan) {
        let (Some(lane), Some(Owner::Song(channel))) =
            (self.lanes.get_mut(channel), self.owners.get_mut(channel))
        else {
            return;
        };
        (channel.volume, channel.pan, channel.gains) = (volume, pan, Gains::Settled);
        Self::declick_cut(lane, &mut self.declick);
        channel.start(lane, &sample, offset);
        lane.gains = Self::channel_gains(channel);
        Self::declick_start(lane, offset, &mut self.declick);
    }

    #[inline]
    fn marker(&mut self, value: u8) {
        self.marker = Some(value);
    }
}

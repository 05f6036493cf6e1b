//! The AICA's channels, each of which plays one note.
//!
//! A note that ends is *released*: its channel's envelope fades it out. The next note takes the
//! channel that has been free for longest, so the two overlap and nothing clicks.

use tinpan::mixer::{Lane, UNITY_GAIN};

use super::memory::{Note, TAIL};
use super::queue::Queue;
use crate::aica::{CHANNEL_BYTES, KEY_EXECUTE, KEY_ON, LOOP, RING_CHANNELS, TICKS_PER_FRAME};

const CHANNELS: usize = 64;

// A channel's registers.
const CONTROL: u16 = 0x00;
const START: u16 = 0x04;
const LOOP_START: u16 = 0x08;
const LOOP_END: u16 = 0x0C;
const PITCH: u16 = 0x18;
const PAN: u16 = 0x24;
const LEVEL: u16 = 0x28;

const UNFILTERED: u16 = 0x24;

/// More than the mixer is ever ahead of what is heard.
pub(super) const LEAD_FRAMES: u32 = 5120;

/// A released note is 78 dB down after so many frames.
const RELEASE_FRAMES: u32 = 256;

/// A change of gain is made in stairs of up to this, or else in the most that there can be.
const STAIR_GAIN: u16 = UNITY_GAIN / 32;
const MOST_STAIRS: u16 = 16;
const STAIR_FRAMES: u32 = 16;

/// For each gain, the nearest attenuation in 16ths of an octave, as the register TL has it.
static ATTENUATIONS: [u8; UNITY_GAIN as usize + 1] = {
    /// 2 to the power of -1/32.
    const HALF_STEP: f64 = 0.978_572_062_087_7;
    let (mut table, mut gain) = ([u8::MAX; _], UNITY_GAIN as usize);
    let (mut attenuation, mut boundary) = (0, UNITY_GAIN as f64 * HALF_STEP);
    while gain > 0 {
        while (gain as f64) < boundary {
            (attenuation, boundary) = (attenuation + 1, boundary * HALF_STEP * HALF_STEP);
        }
        table[gain] = attenuation;
        gain -= 1;
    }
    table
};

/// The values of [`PAN`] and [`LEVEL`]. The louder side has the level, and the pan turns the other
/// down in steps of 3 dB.
#[inline(always)]
fn pan_and_level(gains: [u16; 2]) -> [u16; 2] {
    const FULL_SEND: u16 = 15 << 8;
    const RIGHT_IS_QUIETER: u16 = 1 << 4;
    let [left, right] =
        gains.map(|gain| u16::from(ATTENUATIONS[usize::from(gain.min(UNITY_GAIN))]));
    let steps = if gains.contains(&0) { 15 } else { ((left.abs_diff(right) + 4) / 8).min(14) };
    let side = if right > left { RIGHT_IS_QUIETER } else { 0 };
    [FULL_SEND | side | steps, left.min(right) << 8 | UNFILTERED]
}

/// The value of [`PITCH`] for a step in 16.16: an octave from -8 up, and ten bits of fraction.
#[inline(always)]
fn pitch(step: u32) -> u16 {
    // A float has the same form, and the FPU finds it at once.
    let rounded = ((step.max(1 << 8).cast_signed() as f32).to_bits() + (1 << 12)) >> 13;
    let octave = (rounded >> 10).wrapping_sub(127 + 16);
    ((octave & 15) << 11 | rounded & 0x3FF) as u16
}

/// A set of channels. The SH-4 has no quick 64-bit shift.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Set([u32; 2]);

impl Set {
    pub const EMPTY: Self = Self([0; 2]);

    #[inline(always)]
    pub fn insert(&mut self, number: u8) {
        // An index would keep the set out of registers.
        let bit = 1 << (number & 31);
        if number & 32 == 0 { self.0[0] |= bit } else { self.0[1] |= bit }
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u8> {
        let half = self.0.iter().position(|&bits| bits != 0)?;
        let bits = self.0[half];
        self.0[half] = bits & (bits - 1);
        Some(32 * half as u8 + bits.trailing_zeros() as u8)
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Channel {
    step: u32,
    /// The lane's gains, and how far the stairs have come towards them.
    target: [u16; 2],
    gains: [u16; 2],
    /// What its registers hold. At first they have values that no note has.
    control: u16,
    loop_start: u16,
    pitch: u16,
    pan_and_level: [u16; 2],
    stairs_left: u8,
    /// The page of sound memory at which its note started.
    page: u16,
    /// As [`Note::sequel`].
    sequel: usize,
    /// When it was released, in frames.
    released: u32,
}

/// The channels that the ring leaves.
pub(super) struct Channels {
    /// Frames so far, wrapping.
    clock: u32,
    sounding: Set,
    ramping: Set,
    has_new_keys: bool,
    /// A ring of the free ones, from the one that was released first.
    first_free: u8,
    free_count: u8,
    free: [u8; CHANNELS],
    pub queue: Queue,
    channels: [Channel; CHANNELS],
}

#[inline(always)]
fn register(number: u8, offset: u16) -> u16 {
    u16::from(number) * CHANNEL_BYTES as u16 + offset
}

impl Channels {
    pub const fn new() -> Self {
        let (mut free, mut index) = ([0; CHANNELS], 0);
        while index < CHANNELS {
            free[index] = index as u8;
            index += 1;
        }
        let channel = Channel {
            step: 0,
            target: [0; 2],
            gains: [0; 2],
            control: 0,
            loop_start: u16::MAX,
            pitch: u16::MAX,
            pan_and_level: [0; 2],
            stairs_left: 0,
            page: 0,
            sequel: 0,
            released: 0,
        };
        Self {
            clock: LEAD_FRAMES,
            sounding: Set::EMPTY,
            ramping: Set::EMPTY,
            has_new_keys: false,
            first_free: RING_CHANNELS as u8,
            free_count: (CHANNELS - RING_CHANNELS) as u8,
            free,
            queue: Queue::new(),
            channels: [channel; _],
        }
    }

    /// Frames so far, wrapping.
    #[inline(always)]
    pub fn clock(&self) -> u32 {
        self.clock
    }

    /// Starts `note` at the pitch and gains of `lane`, and gives its channel if one is free.
    #[inline]
    pub fn start(&mut self, note: Note, lane: &Lane) -> Option<u8> {
        let number = self.free[usize::from(self.first_free) % CHANNELS];
        let channel = &mut self.channels[usize::from(number) % CHANNELS];
        if self.free_count == 0 || self.clock.wrapping_sub(channel.released) < RELEASE_FRAMES {
            return None;
        }
        (self.first_free, self.free_count) = (self.first_free.wrapping_add(1), self.free_count - 1);
        let looping = if note.loops { LOOP as u16 } else { 0 };
        let before = *channel;
        *channel = Channel {
            step: lane.step,
            target: lane.gains,
            gains: lane.gains,
            control: (note.address >> 16) as u16 | (note.format as u16) << 7 | looping,
            pitch: pitch(lane.step),
            pan_and_level: pan_and_level(lane.gains),
            stairs_left: 0,
            loop_start: note.loop_start,
            page: note.page(),
            sequel: note.sequel,
            released: 0,
        };
        for (offset, value, before) in [
            (START, note.address as u16, None),
            (LOOP_START, note.loop_start, Some(before.loop_start)),
            (LOOP_END, note.end, None),
            (PITCH, channel.pitch, Some(before.pitch)),
            (PAN, channel.pan_and_level[0], Some(before.pan_and_level[0])),
            (LEVEL, channel.pan_and_level[1], None),
            (CONTROL, channel.control | KEY_ON as u16, None),
        ] {
            if Some(value) != before {
                self.queue.push(register(number, offset), value);
            }
        }
        self.sounding.insert(number);
        self.has_new_keys = true;
        Some(number)
    }

    /// Whether `lane` has only moved on to the second copy of what the channel is playing.
    pub fn goes_on_into(&mut self, number: u8, lane: &Lane) -> bool {
        core::mem::take(&mut self.channels[usize::from(number) % CHANNELS].sequel)
            == lane.end.addr()
    }

    /// Whether its note is followed by a [`TAIL`].
    pub fn has_tail(&self, number: u8) -> bool {
        self.channels[usize::from(number) % CHANNELS].sequel == TAIL
    }

    /// Turns the loop of an effect in ADPCM on or off, if `lane` has done so.
    pub fn follow_loop(&mut self, number: u8, lane: &Lane) {
        let channel = &mut self.channels[usize::from(number) % CHANNELS];
        if (lane.rewind != 0) != (channel.control & LOOP as u16 != 0) {
            channel.control ^= LOOP as u16;
            let end = (LOOP_END, lane.end.addr().wrapping_sub(channel.sequel) as u16);
            let control = (CONTROL, channel.control | KEY_ON as u16);
            // The chip must not find the loop's end while the loop is off.
            for (offset, value) in if lane.rewind == 0 { [end, control] } else { [control, end] } {
                self.queue.push(register(number, offset), value);
            }
        }
    }

    /// Silences a channel that is about to be released.
    pub fn mute(&mut self, number: u8) {
        self.queue.push(register(number, LEVEL), 0xFF00 | UNFILTERED);
    }

    /// Keeps a channel at the pitch and gains of `lane`.
    #[inline(always)]
    pub fn follow(&mut self, number: u8, lane: &Lane) {
        let channel = &self.channels[usize::from(number) % CHANNELS];
        if channel.step != lane.step || channel.target != lane.gains {
            self.change(number, lane);
        }
    }

    #[inline(never)]
    fn change(&mut self, number: u8, lane: &Lane) {
        let channel = &mut self.channels[usize::from(number) % CHANNELS];
        if core::mem::replace(&mut channel.step, lane.step) != lane.step {
            let pitch = pitch(lane.step);
            if core::mem::replace(&mut channel.pitch, pitch) != pitch {
                self.queue.push(register(number, PITCH), pitch);
            }
        }
        if core::mem::replace(&mut channel.target, lane.gains) != lane.gains {
            let change = |side: usize| channel.gains[side].abs_diff(lane.gains[side]);
            let change = change(0).max(change(1));
            if change <= STAIR_GAIN {
                (channel.gains, channel.stairs_left) = (lane.gains, 0);
                return self.send_gains(number);
            }
            channel.stairs_left = change.div_ceil(STAIR_GAIN).min(MOST_STAIRS) as u8;
            self.take_stair(number);
        }
    }

    #[inline(never)]
    fn take_stair(&mut self, number: u8) {
        let channel = &mut self.channels[usize::from(number) % CHANNELS];
        if channel.stairs_left > 1 {
            let share = 1.0 / f32::from(channel.stairs_left);
            for (gain, target) in channel.gains.iter_mut().zip(channel.target) {
                let change = (f32::from(target) - f32::from(*gain)) * share;
                *gain = gain.wrapping_add_signed(change as i16);
            }
            channel.stairs_left -= 1;
            self.ramping.insert(number);
        } else {
            channel.gains = channel.target;
        }
        self.send_gains(number);
    }

    #[inline(always)]
    fn send_gains(&mut self, number: u8) {
        let channel = &mut self.channels[usize::from(number) % CHANNELS];
        let values = pan_and_level(channel.gains);
        let before = core::mem::replace(&mut channel.pan_and_level, values);
        for (index, offset) in [PAN, LEVEL].into_iter().enumerate() {
            if values[index] != before[index] {
                self.queue.push(register(number, offset), values[index]);
            }
        }
    }

    /// Releases the channels that were not `followed`, turns the keys, and lets `frames` go by.
    #[inline]
    pub fn finish_run(&mut self, followed: Set, frames: u32) {
        let mut dropped = core::mem::replace(&mut self.sounding, followed).without(followed);
        self.ramping = self.ramping.without(dropped);
        while let Some(number) = dropped.pop() {
            let channel = &mut self.channels[usize::from(number) % CHANNELS];
            self.queue.push(register(number, CONTROL), channel.control);
            (channel.released, self.has_new_keys) = (self.clock, true);
            self.free[usize::from(self.first_free.wrapping_add(self.free_count)) % CHANNELS] =
                number;
            self.free_count += 1;
        }
        if core::mem::take(&mut self.has_new_keys) {
            // This bit in any channel acts on all of them. The ring's first is known.
            self.queue.push(CONTROL, (KEY_EXECUTE | KEY_ON | LOOP) as u16);
        }
        if self.ramping != Set::EMPTY {
            self.ramp(frames);
        }
        self.clock = self.clock.wrapping_add(frames);
    }

    #[inline(never)]
    fn ramp(&mut self, frames: u32) {
        for _ in 0..frames / STAIR_FRAMES {
            let mut ramping = core::mem::replace(&mut self.ramping, Set::EMPTY);
            if ramping == Set::EMPTY {
                return;
            }
            self.queue.set_tick(self.queue.tick().wrapping_add(STAIR_FRAMES * TICKS_PER_FRAME));
            while let Some(number) = ramping.pop() {
                self.take_stair(number);
            }
        }
    }

    /// Whether a note that started in `pages` may yet be heard.
    pub fn uses(&self, pages: core::ops::Range<u16>) -> bool {
        (0..).zip(&self.channels).any(|(number, channel)| {
            let mut own = Set::EMPTY;
            own.insert(number);
            let is_sounding = own.without(self.sounding) == Set::EMPTY;
            pages.contains(&channel.page)
                && (is_sounding || self.clock.wrapping_sub(channel.released) < LEAD_FRAMES)
        })
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    #[test]
    fn a_pitch_is_within_a_cent_of_its_step() {
        for step in (256..=tinpan::mixer::MAX_STEP).step_by(97) {
            let value = i32::from(pitch(step));
            let octave = (value >> 11 ^ 8) - 8;
            let played = f64::from(1024 + (value & 0x7FF)) * 2f64.powi(octave + 6);
            assert!((1200.0 * (played / f64::from(step)).log2()).abs() < 0.85, "{step}");
        }
        assert_eq!([pitch(1 << 16), pitch(0)], [0, 8 << 11]);
    }

    #[test]
    fn the_louder_side_is_within_a_fifth_of_a_decibel_and_the_other_within_two() {
        for (loud, quiet) in (1..=UNITY_GAIN).flat_map(|it| [(it, it), (it, it.div_ceil(7))]) {
            let [pan, level] = pan_and_level([quiet, loud]);
            let error = |steps: u16, gain: u16| {
                (20.0 * (f64::from(gain) / 1024.0).log10() + f64::from(steps) * 0.376_29).abs()
            };
            assert!(error(level >> 8, loud) < 0.2, "{loud}");
            assert!(pan & 16 == 0 && error((level >> 8) + 8 * (pan & 15), quiet) < 2.0, "{quiet}");
        }
        assert_eq!(pan_and_level([UNITY_GAIN, 0]), [0xF1F, 0x24]);
        assert_eq!(pan_and_level([0, 0])[1] >> 8, 255);
    }
}

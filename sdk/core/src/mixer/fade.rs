//! Click-free cuts for an arithmetic that weighs lanes together, whose output cannot be added to.
//! The level that a voice had when it was cut slides to zero on a lane of its own.

use super::{FADE_LANES, Lane, UNIT_STEP, UNITY_GAIN};
use crate::Hertz;
use crate::sample::{Aligned, Depth, Layout, SILENCE_8};

const RAMP_FRAMES: usize = 128;
const STORED_FRAMES: usize = Layout::new(RAMP_FRAMES as u32, 0..0).shape().stored_frames() as usize;

/// Ramps play no faster than this, so a fade lasts at least 4 ms.
const RAMP_RATE: u32 = 32_000;

/// From the top and from the bottom of the scale to silence. Gains have no sign, hence two.
static RAMPS: [Aligned<[u8; STORED_FRAMES]>; FADE_LANES] = {
    let mut ramps = [Aligned([SILENCE_8; STORED_FRAMES]); FADE_LANES];
    let mut frame = 0;
    while frame < RAMP_FRAMES {
        ramps[0].0[frame] = u8::MAX - frame as u8;
        ramps[1].0[frame] = frame as u8;
        frame += 1;
    }
    ramps
};

/// What `lane` adds to the next output frame on each side, with full scale at `UNITY_GAIN`.
pub(super) fn levels(lane: &Lane) -> [i32; 2] {
    if !lane.is_moving() {
        return [0; 2];
    }
    // SAFETY: between kernel calls a moving lane's cursor is on a frame of its sample.
    let frame = unsafe { lane.frame(lane.depth(), 0) };
    lane.gains.map(|gain| (frame * i32::from(gain) + (1 << 14)) >> 15)
}

/// Adds `jump` to what `fades` put out now, and lets the sum slide to zero.
pub(super) fn absorb(fades: &mut [Lane; FADE_LANES], jump: [i32; 2], rate: Hertz) {
    let [above, below] = [levels(&fades[0]), levels(&fades[1])];
    let total = [0, 1].map(|side| jump[side] + above[side] + below[side]);
    let step = RAMP_RATE * UNIT_STEP / rate.round().max(RAMP_RATE);
    for ((lane, ramp), sign) in fades.iter_mut().zip(&RAMPS).zip([1, -1]) {
        let gains = total.map(|level| (sign * level).clamp(0, UNITY_GAIN.into()) as u16);
        *lane = Lane::UNUSED;
        if gains != [0; 2] {
            let frames = ramp.0.as_ptr();
            lane.enter(Depth::Eight, frames, frames.wrapping_add(RAMP_FRAMES), 0);
            (lane.step, lane.gains) = (step, gains);
        }
    }
}

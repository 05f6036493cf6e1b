//! Compares a mixer kernel with its portable arithmetic, on seeded lanes.

use tinpan::mixer::{
    Arithmetic, Frame, Kernel, Lane, MAX_STEP, Output, REACH, Reference, UNIT_STEP, UNITY_GAIN,
};
use tinpan::sample::{Aligned, GUARD};

use crate::{Guarded, Random};

/// The longest output that [`check_kernel`] takes.
pub const CHECK_FRAMES: usize = 352;

const MAX_LANES: usize = 16;

/// Frames at each end of the output that no call may write.
const MARGIN: usize = 16;

/// The bytes after which the pool repeats: a loop of either depth that is as long as a guard.
const PERIOD: usize = 2 * GUARD as usize + 2;

/// Lanes start within so many frames of the second period.
const STARTS: usize = 64;
const STRETCH_FRAMES: usize = (PERIOD / 2 + STARTS + GUARD as usize).next_multiple_of(2);

/// Noise, then the top and the bottom of the scale as 8-bit frames, and the same as 16-bit ones.
/// Each repeats after `PERIOD` bytes, so a rewind lands on the frames that the guard held.
static POOL: Aligned<[[i16; STRETCH_FRAMES]; 5]> = {
    let mut pool = [[0; _], [-1; _], [0; _], [i16::MAX; _], [i16::MIN; _]];
    let (mut random, mut frame) = (Random::new(3), 0);
    while frame < STRETCH_FRAMES {
        let noise = random.bits() as i16;
        pool[0][frame] = if frame < PERIOD / 2 { noise } else { pool[0][frame - PERIOD / 2] };
        frame += 1;
    }
    Aligned(pool)
};

/// What the lanes of one round have in common, so that each of a kernel's paths is taken.
struct Round {
    max_step: u32,
    gain: Gain,
    panning: Panning,
    /// The stretch of the pool for all lanes, as 8-bit and as 16-bit frames.
    stretches: [usize; 2],
    /// One lane in so many has 16-bit frames.
    sixteen_bit_odds: usize,
}

#[derive(Clone, Copy)]
enum Panning {
    Any,
    OneSided,
    /// All but one lane in so many, or with 1 all of them.
    Centred(usize),
}

#[derive(Clone, Copy)]
enum Gain {
    Exactly(u16),
    UpTo(u16),
}

/// Makes `rounds` calls to `kernel` and to its reference, and compares all that they may change.
///
/// `out` is at most [`CHECK_FRAMES`] long and holds zeros.
///
/// # Panics
/// At the first difference, naming the round.
pub fn check_kernel<K: Kernel>(kernel: K, out: &mut K::Output, rounds: u32) {
    let mut kernel = Guarded::new(kernel);
    let mut expected = [K::Frame::default(); CHECK_FRAMES];
    let grid = K::Arithmetic::GRID;
    let voices = K::VOICES.min(MAX_LANES);
    for seed in 0..rounds {
        let random = &mut Random::new(seed);
        let count = 1 + random.below(voices);
        let share = UNITY_GAIN / count as u16;
        let round = Round {
            max_step: random.pick(&[
                UNIT_STEP,
                2 * UNIT_STEP - 1,
                2 * UNIT_STEP - 1,
                8 * UNIT_STEP,
                MAX_STEP,
            ]),
            gain: random.pick(&[
                Gain::UpTo(share),
                Gain::UpTo(2 * share.min(UNITY_GAIN / 2)),
                Gain::UpTo(UNITY_GAIN),
                Gain::Exactly(share),
                Gain::Exactly(UNITY_GAIN),
            ]),
            panning: random.pick(&[
                Panning::Any,
                Panning::OneSided,
                Panning::Centred(1),
                Panning::Centred(3),
            ]),
            stretches: random.pick(&[[0, 0], [0, 0], [0, 0], [0, 0], [1, 3], [2, 4]]),
            sixteen_bit_odds: random.pick(&[1, 3, 1000, 1000]),
        };
        let room = out.frames() - 2 * MARGIN;
        let longest = room.min((REACH * UNIT_STEP / round.max_step) as usize);
        let length = grid * (1 + random.below(longest / grid));
        let start = MARGIN + grid * random.below((room - length) / grid + 1);

        let mut lanes: [Lane; MAX_LANES] = core::array::from_fn(|_| {
            round.lane(random, round.max_step, length as u32, K::Frame::CHANNELS)
        });
        let mut expected_lanes = lanes;
        let frames = start..start + length;
        // SAFETY: `Round::lane` and the length keep every lane within a stretch of the pool.
        let (ended, expected_ended) = unsafe {
            let reference = &mut Reference::<K>::new();
            (
                kernel.get().mix(&mut lanes[..count], out, frames.clone()),
                reference.mix(&mut expected_lanes[..count], &mut expected, frames),
            )
        };
        assert!(kernel.is_intact(), "round {seed}: wrote outside the kernel's memory");
        assert!(lanes == expected_lanes, "round {seed}: the lanes differ");
        assert!(ended == expected_ended, "round {seed}: an end was missed or made up");
        for (index, frame) in expected.iter().enumerate().take(out.frames()) {
            let (got, wanted) = (out.frame(index).map(Frame::levels), frame.levels());
            assert!(got == Some(wanted), "round {seed}, frame {index}: {got:?}, not {wanted:?}");
        }
    }
}

impl Round {
    fn lane(&self, random: &mut Random, max_step: u32, frames: u32, channels: usize) -> Lane {
        let sixteen_bit = random.below(self.sixteen_bit_odds) == 0;
        let rest = random.pick(&[0, 0, 0, 0, 0, 0, 0, 0, Lane::IDLE, Lane::PAUSED]);
        let step = match random.below(8) {
            0 => max_step,
            1 => random.pick(&[0, UNIT_STEP / 16, UNIT_STEP / 2, UNIT_STEP]),
            2 | 3 => UNIT_STEP,
            _ => UNIT_STEP / 16 + random.bits() % (max_step - UNIT_STEP / 16),
        };
        let mut gains = [0, 1].map(|_| match self.gain {
            Gain::Exactly(gain) => gain,
            Gain::UpTo(_) if random.below(8) == 0 => 0,
            Gain::UpTo(gain) => random.below(usize::from(gain) + 1) as u16,
        });
        match self.panning {
            _ if channels == 1 => gains[1] = 0,
            Panning::OneSided => gains[random.below(2)] = 0,
            Panning::Centred(odds) if odds == 1 || random.below(odds) != 0 => gains[1] = gains[0],
            _ => {}
        }
        let shift = usize::from(sixteen_bit);
        let stretch = POOL.0[self.stretches[shift]].as_ptr().cast::<u8>();
        let cursor = stretch.wrapping_add(PERIOD + (random.below(STARTS) << shift));
        // The end falls anywhere in the run, at its very last frame, or after it.
        let any_fraction = random.bits() as u16;
        let fraction = random.pick(&[0, u16::MAX, any_fraction]);
        let travel = ((u32::from(fraction) + step * frames) >> 16) as usize;
        let within = 1 + random.below(travel);
        let to_end = random.pick(&[within, travel.max(1), travel + 1, 5000]);
        Lane {
            fraction,
            flags: rest | if sixteen_bit { Lane::SIXTEEN_BIT } else { 0 },
            step,
            gains,
            cursor,
            end: cursor.wrapping_add(to_end << shift),
            rewind: random.pick(&[0, PERIOD as u32]),
        }
    }
}

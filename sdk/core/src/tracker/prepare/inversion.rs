//! `EFx`, which inverts a sample's loop byte by byte as it plays.
//!
//! Samples are read-only, so the song is followed here instead. The states that its loops pass
//! through are stored as further instruments, and each row swaps to the nearest.

use super::cells::{StandIn, decode};
use super::dialect::Dialect;
use super::error::ModError;
use super::module::{Module, SAMPLES};
use super::samples::Recording;
use super::traversal;
use crate::tracker::effect;
use crate::tracker::format::{MOD_CHANNELS, Run};

const MAX_STATES: usize = 96;
const MAX_STATE_BYTES: u32 = 128 * 1024;

/// What each speed adds to a counter on each tick. At [`DUE`] a byte is inverted.
const RATES: [u8; 16] = [0, 5, 6, 7, 8, 10, 11, 13, 16, 19, 22, 26, 32, 43, 64, 128];
const DUE: u32 = 128;

/// Which 64ths of a loop are inverted.
#[derive(Clone, Copy, Default)]
pub struct Mask(u64);

impl Mask {
    /// After so many steps from the start of an untouched loop.
    fn after(steps: u32, loop_frames: u32) -> u64 {
        let turn = (1 << (steps % loop_frames * u64::BITS / loop_frames)) - 1;
        if (steps / loop_frames).is_multiple_of(2) { turn } else { !turn }
    }

    /// The first step inverts the loop's second frame.
    pub fn inverts(self, frame: u32, loop_frames: u32) -> bool {
        let step = (frame + loop_frames - 1) % loop_frames;
        self.0 >> (step * u64::BITS / loop_frames) & 1 != 0
    }
}

/// The stored states of a song's loops.
pub struct States {
    samples: [u8; MAX_STATES],
    masks: [Mask; MAX_STATES],
    count: usize,
}

impl States {
    const NONE: Self = Self { samples: [0; _], masks: [Mask(0); _], count: 0 };

    /// Stores every state if they fit, and otherwise only those that differ enough from the rest.
    pub fn of(module: &Module, dialect: &Dialect) -> Result<Self, ModError> {
        if !dialect.inverts {
            return Ok(Self::NONE);
        }
        let mut tolerance = 0;
        loop {
            let (mut states, mut bytes, mut fits) = (Self::NONE, 0, true);
            let mut inverter = Inverter::new(module, dialect)?;
            traversal::walk(module, dialect, &mut |_, run| {
                for row in inverter.enter(&run) {
                    inverter.play_row(row, &mut |sample, mask, stored_frames| {
                        if fits && states.nearest(sample, mask).1 > tolerance {
                            bytes += stored_frames;
                            fits = bytes <= MAX_STATE_BYTES && states.add(sample, mask);
                        }
                        0
                    });
                }
            })?;
            if fits {
                return Ok(states);
            }
            tolerance += 1 + tolerance / 2;
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Each state's sample and mask.
    pub fn iter(&self) -> impl Iterator<Item = (u8, Mask)> {
        self.samples.iter().copied().zip(self.masks.iter().copied()).take(self.count)
    }

    /// The state, counting from 1, and how far off it is. State 0 is the untouched sample.
    pub fn nearest(&self, sample: u8, mask: Mask) -> (u8, u32) {
        let distances = (1..).zip(self.iter()).filter(|(_, state)| state.0 == sample);
        distances
            .map(|(number, (_, other))| (number, (other.0 ^ mask.0).count_ones()))
            .fold((0, mask.0.count_ones()), |best, next| if next.1 < best.1 { next } else { best })
    }

    fn add(&mut self, sample: u8, mask: Mask) -> bool {
        let has_room = self.count < MAX_STATES;
        if has_room {
            (self.samples[self.count], self.masks[self.count]) = (sample, mask);
            self.count += 1;
        }
        has_room
    }
}

#[derive(Clone, Copy, Default)]
struct Loop {
    frames: u32,
    stored_frames: u32,
    mask: Mask,
}

#[derive(Clone, Copy, Default)]
struct Channel {
    sample: Option<u8>,
    state: u8,
    rate: u8,
    counter: u8,
    steps: u32,
}

/// Follows `EFx` through a song.
pub struct Inverter<'t> {
    module: &'t Module<'t>,
    dialect: &'t Dialect,
    pub pattern: u8,
    speed: u8,
    loops: [Loop; SAMPLES],
    channels: [Channel; MOD_CHANNELS],
}

impl<'t> Inverter<'t> {
    pub fn new(module: &'t Module<'t>, dialect: &'t Dialect) -> Result<Self, ModError> {
        let mut loops = [Loop::default(); SAMPLES];
        for sample in dialect.samples.members() {
            if let Some(recording) = Recording::of(module, dialect, sample)? {
                let (shape, it) = (recording.layout.shape(), &mut loops[usize::from(sample)]);
                (it.frames, it.stored_frames) = (shape.loop_frames, shape.stored_frames());
            }
        }
        let channels = [Channel::default(); _];
        Ok(Self { module, dialect, pattern: 0, speed: 0, loops, channels })
    }

    /// Gives the rows to play for `run`.
    pub fn enter(&mut self, run: &Run) -> core::ops::RangeInclusive<u8> {
        (self.pattern, self.speed) = (self.module.orders[usize::from(run.order)], run.speed);
        // A walk does not say where a repeated run ends.
        let repeats = run.flags & Run::REPEATS != 0;
        run.first_row..=if repeats { super::module::ROWS - 1 } else { run.last_row }
    }

    /// Gives the state in which each channel hears this row. `choose` gives the state for a
    /// sample, its mask and its stored size.
    pub fn play_row(
        &mut self,
        row: u8,
        choose: &mut dyn FnMut(u8, Mask, u32) -> u8,
    ) -> [StandIn; MOD_CHANNELS] {
        let mut repeats = 0;
        for cell in self.module.row(self.pattern, row) {
            match decode(cell, self.dialect) {
                (effect::SPEED, speed) => self.speed = speed,
                (effect::ROW_DELAY, count) => repeats = count,
                _ => {}
            }
        }
        let later_ticks = u32::from(self.speed) * (u32::from(repeats) + 1) - 1;
        let mut stand_ins = [StandIn::default(); MOD_CHANNELS];
        let cells = self.module.row(self.pattern, row);
        for ((cell, channel), stand_in) in cells.zip(&mut self.channels).zip(&mut stand_ins) {
            let before = *channel;
            if let Some(sample) = cell.instrument.checked_sub(1) {
                (channel.sample, channel.steps) = (Some(sample), 0);
            }
            let sets_rate = cell.effect == 0xE && cell.parameter >> 4 == 0xF;
            if sets_rate {
                channel.rate = RATES[usize::from(cell.parameter & 15)];
            }
            let Some(sample) = channel.sample else { continue };
            let it = &mut self.loops[usize::from(sample)];
            // The state halfway through a row is the nearest to all of it.
            channel.invert(it, later_ticks / 2 + u32::from(sets_rate));
            channel.state = choose(sample, it.mask, it.stored_frames);
            channel.invert(it, later_ticks - later_ticks / 2);
            let changed = before.sample == channel.sample && before.state != channel.state;
            *stand_in = StandIn { sample, state: channel.state, changed };
        }
        stand_ins
    }
}

impl Channel {
    fn invert(&mut self, it: &mut Loop, ticks: u32) {
        if self.rate == 0 || it.frames == 0 {
            return;
        }
        let (rate, counter) = (u32::from(self.rate), u32::from(self.counter));
        let Some(after_first) = ticks.checked_sub((DUE - counter).div_ceil(rate)) else {
            self.counter = (counter + ticks * rate) as u8;
            return;
        };
        let ticks_a_step = DUE.div_ceil(rate);
        let steps = self.steps + 1 + after_first / ticks_a_step;
        it.mask.0 ^= Mask::after(self.steps, it.frames) ^ Mask::after(steps, it.frames);
        self.steps = steps % it.frames;
        self.counter = (after_first % ticks_a_step * rate) as u8;
    }
}

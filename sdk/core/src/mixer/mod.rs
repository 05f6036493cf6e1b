//! The mixer, which adds the sounds that are playing into one buffer of output.
//!
//! A game reaches the mixer through [`Audio`](crate::Audio), and needs only [`Effect`] and [`Handle`]
//! from here. The rest is for a program that drives its own sound hardware, and for a new machine.
//!
//! - A *voice* plays one sample at a time, with its own pitch, volume and pan. [`Mixer`] has a fixed
//!   number of voices. It hands them out to songs and effects, follows their loops, and smooths clicks.
//! - A [`Lane`] is what the inner loop needs of a voice: its position, its step and its gains. The
//!   *step* is the number of sample frames that pass for each frame of output.
//! - A [`Kernel`] is that inner loop. Each machine has one in asm, which must give the same output
//!   as [`Portable`] does with the same [`Arithmetic`] and [`Interpolation`].
//!
//! ```
//! use tinpan::mixer::{Mixer, Nearest, Portable, Wide};
//! # use tinpan::{Hertz, Sound, SoundLayout, sample::Aligned};
//! # const LAYOUT: SoundLayout = SoundLayout::new(100, 0..0);
//! # static DATA: Aligned<[i16; LAYOUT.stored_frames()]> = Aligned([1000; _]);
//! # let beep = Sound::sixteen_bit(&DATA, &LAYOUT, Hertz::new(8000)).unwrap();
//!
//! let kernel = Portable::<Wide, i16, Nearest>::new();
//! let mut mixer = Mixer::<_, 4>::new(kernel, Hertz::new(8000));
//! mixer.play(&beep); // Every frame of it is 1000.
//! mixer.play(&beep);
//! let mut out = [0; 64];
//! mixer.render(&mut out);
//! assert_eq!(out[0], 2000);
//! ```

mod arithmetic;
mod declick;
mod effects;
mod frame;
mod kernel;
mod lane;
mod music;
pub mod pcm16;
mod portable;
mod source;
mod stream;
mod tuning;

use core::hint::cold_path;
use core::mem::offset_of;
use core::ops::Range;

pub use arithmetic::{Arithmetic, Interpolation, Linear, Nearest, Packed, Tables, Wide};
pub use effects::{Effect, Handle};
pub use frame::{Frame, Output};
pub use kernel::{Kernel, MAX_VOICES, Reference};
pub use lane::{Lane, MAX_STEP, UNIT_STEP, UNITY_GAIN};
pub use portable::{Portable, advance_all};
pub use stream::stream_bytes;

use crate::sample::GUARD;
use crate::{Hertz, Ratio, Volume, in_place};
use declick::Declick;
use effects::Playing;
use music::{Channel, Ramp};
use tuning::Tuning;

/// The most sample frames that one kernel call moves a lane. The rest of the guard is for
/// interpolation and for reading whole words.
pub const REACH: u32 = GUARD - 4;

/// The lowest output rate. Lower ones are taken as this.
pub const MIN_RATE: Hertz = Hertz::new(4000);

/// The highest output rate. Higher ones are taken as this.
pub const MAX_RATE: Hertz = Hertz::new(192_000);

/// Who has a voice.
#[derive(Clone, Copy, Debug)]
enum Owner<'a> {
    Nobody,
    Effect(Playing<'a>),
    Song(Channel),
}

/// A lane's step may take it past its guard frames within one run.
const STEEP: u8 = 1;
/// A lane's sample is to be swapped at its end.
const SWAPPING: u8 = 2;

/// Mixes `VOICES` voices through the kernel `K`. [`Audio`](crate::Audio) adds a song player.
#[derive(Debug)]
// In this order the most used fields are within reach of Thumb's short offsets.
#[repr(C)]
pub struct Mixer<'a, K, const VOICES: usize> {
    /// [`STEEP`] and [`SWAPPING`], if a lane may be so. The next run then has to be worked out.
    hazards: u8,
    /// An effect has ended since the last `settle`.
    unsettled: bool,
    /// The last that a song sent and nobody took.
    marker: Option<u8>,
    ramp: Ramp,
    /// Lanes that the kernel gets; those after them are unused.
    lanes_in_use: usize,
    /// Frames rendered, wrapping.
    clock: usize,
    declick: Declick,
    tuning: Tuning,
    rate: Hertz,
    pub(crate) music_volume: Volume,
    effects_volume: Volume,
    effects_started: u32,
    lanes: [Lane; VOICES],
    owners: [Owner<'a>; VOICES],
    pub(crate) kernel: K,
}

impl<'a, K: Kernel, const VOICES: usize> Mixer<'a, K, VOICES> {
    /// Below this step no lane needs looking at to tell how long a kernel call may be.
    const STEEP_STEP: u32 = REACH * UNIT_STEP / K::Arithmetic::RUN as u32;

    /// The bit of a gain that marks seven-bit frames, if the arithmetic wants to know.
    const SEVEN_BIT_MARK: u16 =
        if K::Arithmetic::MARKS_SEVEN_BITS { Lane::SEVEN_BIT_GAIN } else { 0 };

    /// A silent mixer that puts out `rate` frames a second.
    pub const fn new(kernel: K, rate: Hertz) -> Self {
        const {
            assert!(VOICES >= 1 && VOICES <= MAX_VOICES, "a mixer has 1 to 64 voices");
            // Calls that are cut short for steep lanes still have to make headway, within the guard.
            let (grid, run) = (K::Arithmetic::GRID, K::Arithmetic::RUN);
            assert!(grid.is_power_of_two() && grid as u32 * (MAX_STEP / UNIT_STEP + 1) <= REACH);
            assert!(run >= grid && run % grid == 0 && run <= 1 << 12, "a run is whole grid steps");
            assert!(K::Arithmetic::UNIT_STEP_SNAP < 256);
            assert!(VOICES <= K::VOICES, "the kernel has room for fewer voices than the mixer");
        }
        let rate = rate.clamped(MIN_RATE, MAX_RATE);
        Self {
            hazards: 0,
            unsettled: false,
            marker: None,
            ramp: Ramp::OVER,
            lanes_in_use: 1,
            clock: 0,
            declick: Declick::NONE,
            tuning: Tuning::new(rate, Ratio::ONE),
            rate,
            music_volume: Volume::FULL,
            effects_volume: Volume::FULL,
            effects_started: 0,
            lanes: [Lane::UNUSED; VOICES],
            owners: [Owner::Nobody; VOICES],
            kernel,
        }
    }

    /// As [`Mixer::new`], [in place](in_place).
    ///
    /// # Safety
    /// `place` is writable.
    #[inline(always)]
    pub(crate) unsafe fn init(place: *mut Self, kernel: K, rate: Hertz) {
        const { assert!(VOICES >= 1 && VOICES <= MAX_VOICES && VOICES <= K::VOICES) }
        let small = Mixer::<K, 1>::new(kernel, rate);
        // SAFETY: the caller's promise, and these are all the fields.
        unsafe {
            in_place::copy_head(&small, place, offset_of!(Self, lanes));
            in_place::fill(&raw mut (*place).lanes, Lane::UNUSED);
            in_place::fill(&raw mut (*place).owners, Owner::Nobody);
            (&raw mut (*place).kernel).write(small.kernel);
        }
    }

    /// The output rate.
    pub const fn rate(&self) -> Hertz {
        self.rate
    }

    /// The kernel, for a driver whose kernel has calls of its own.
    ///
    /// # Safety
    /// It is not replaced, and none of [`Kernel`]'s calls is made on it.
    #[inline(always)]
    pub unsafe fn kernel_mut(&mut self) -> &mut K {
        &mut self.kernel
    }

    /// Frames rendered so far, wrapping.
    #[inline]
    pub(crate) const fn clock(&self) -> usize {
        self.clock
    }

    /// Fills `out` with what comes next. How the output is cut into buffers makes no difference.
    #[inline]
    pub fn render(&mut self, out: &mut K::Output) {
        self.render_range(out, 0..out.frames());
    }

    /// `frames` lies in `out`, and is cut only on the arithmetic's grid.
    #[inline(always)]
    pub(crate) fn render_range(&mut self, out: &mut K::Output, mut frames: Range<usize>) {
        while frames.start < frames.end {
            if K::OFFLOADS && self.leave_to_hardware(out, frames.clone()) {
                return;
            }
            let mut run = frames.end - frames.start;
            if run > K::Arithmetic::RUN {
                cold_path();
                run = K::Arithmetic::RUN;
            }
            if self.hazards != 0 {
                cold_path();
                run = self.careful_run(run);
            }
            if Self::RAMPS_GAINS && self.ramp.is_under_way() {
                run = self.follow_ramp(run);
            }
            self.clock = self.clock.wrapping_add(run);
            let run = frames.start..frames.start + run;
            frames.start = run.end;
            // SAFETY: lanes only ever enter checked samples, and `follow_ends` keeps cursors before
            // ends; the run is short enough for steps below `STEEP_STEP`, or was worked out.
            if unsafe {
                self.kernel.mix(first(&mut self.lanes, self.lanes_in_use), out, run.clone())
            } {
                cold_path();
                self.follow_ends();
            }
            if self.declick.is_sliding() {
                cold_path();
                self.declick.apply::<_, K::Interpolation>(out, run);
            }
        }
    }

    /// Does all of `frames` in one call, if the kernel has nothing to mix in them.
    #[inline(always)]
    fn leave_to_hardware(&mut self, out: &mut K::Output, frames: Range<usize>) -> bool {
        if self.hazards & SWAPPING != 0 || self.ramp.is_under_way() {
            return false;
        }
        let lanes = first(&mut self.lanes, self.lanes_in_use);
        // SAFETY: a kernel that offloads leaves each lane as `mix` may.
        let Some(has_ended) = (unsafe { self.kernel.offload(lanes, out, frames.clone()) }) else {
            return false;
        };
        self.clock = self.clock.wrapping_add(frames.len());
        if has_ended {
            self.follow_ends();
        }
        if self.declick.is_sliding() {
            self.declick.apply::<_, K::Interpolation>(out, frames);
        }
        true
    }

    /// The longest run, up to `wanted`, that passes no guard and no sample swap.
    #[inline(never)]
    fn careful_run(&mut self, wanted: usize) -> usize {
        /// The safe run for each whole part of a step.
        const SAFE_RUNS: [u16; 16] = {
            let (mut runs, mut whole) = ([0; 16], 0);
            while whole < runs.len() {
                runs[whole] = (REACH / (whole as u32 + 1)) as u16;
                whole += 1;
            }
            runs
        };
        let off_grid = K::Arithmetic::GRID - 1;
        let (mut run, mut hazards) = (wanted, 0);
        for (lane, owner) in self.lanes.iter().zip(&self.owners).take(self.lanes_in_use) {
            if lane.step >= Self::STEEP_STEP {
                hazards |= STEEP;
                run = run.min(usize::from(SAFE_RUNS[(lane.step >> 16) as usize & 15]) & !off_grid);
            }
            if let Owner::Song(channel) = owner
                && channel.is_swapping()
            {
                hazards |= SWAPPING;
                let lane = if K::OFFLOADS { &lane.in_software() } else { lane };
                if let Some(frames) = lane.frames_to_end(run as u32) {
                    let on_grid = self.clock.wrapping_add(frames as usize + off_grid) & !off_grid;
                    run = run.min(on_grid.wrapping_sub(self.clock));
                }
            }
        }
        self.hazards = hazards;
        run
    }

    /// Moves each lane that ran off its end on to what follows.
    #[inline(never)]
    pub(crate) fn follow_ends(&mut self) {
        let on_grid = self.clock.is_multiple_of(K::Arithmetic::GRID);
        for (lane, owner) in self.lanes.iter_mut().zip(&mut self.owners).take(self.lanes_in_use) {
            match owner {
                _ if !lane.has_ended() => {}
                Owner::Song(channel) => channel.follow_end(lane, on_grid),
                Owner::Effect(playing) => self.unsettled |= playing.source.follow_end(lane),
                Owner::Nobody => (lane.flags, self.unsettled) = (Lane::IDLE, true),
            }
        }
    }

    /// Frees the lanes of effects that are over.
    ///
    /// Gains steer an arithmetic's headroom, and an end is noticed at a time that depends on the
    /// buffers. So this waits for a call or a tick, whose time does not.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if self.unsettled {
            cold_path();
            self.free_idle_lanes();
        }
    }

    #[inline(never)]
    fn free_idle_lanes(&mut self) {
        self.unsettled = false;
        let lanes_in_use = core::mem::replace(&mut self.lanes_in_use, 1);
        let voices = self.lanes.iter_mut().zip(&mut self.owners).take(lanes_in_use);
        for (index, (lane, owner)) in voices.enumerate() {
            if !lane.is_idle() || matches!(owner, Owner::Song(_)) {
                self.lanes_in_use = index + 1;
            } else {
                (*lane, *owner) = (Lane::UNUSED, Owner::Nobody);
            }
        }
    }

    #[inline(always)]
    fn voice(&mut self, index: usize) -> Option<(&mut Lane, &mut Owner<'a>)> {
        self.lanes.get_mut(index).zip(self.owners.get_mut(index))
    }

    /// Takes `voice` from its owner without a click.
    fn cut(&mut self, voice: usize) {
        if let Some((lane, owner)) = self.voice(voice) {
            let before = core::mem::replace(lane, Lane::UNUSED);
            (*owner, self.unsettled) = (Owner::Nobody, true);
            self.smooth(&before, &Lane::UNUSED);
        }
    }

    /// Keeps a lane that was `before` and is now `after` from making the output jump.
    fn smooth(&mut self, before: &Lane, after: &Lane) {
        self.declick.absorb_whole::<K::Arithmetic>(before, 1);
        self.declick.absorb_whole::<K::Arithmetic>(after, -1);
    }

    /// `step`, or 1 if it is near enough for the arithmetic.
    #[inline(always)]
    fn snapped(step: u32) -> u32 {
        let snap = K::Arithmetic::UNIT_STEP_SNAP;
        if snap != 0 && step.wrapping_sub(UNIT_STEP - snap) <= 2 * snap { UNIT_STEP } else { step }
    }

    /// A lane's gains for these speakers. Mono is their mean.
    #[inline]
    fn gains(left: u32, right: u32) -> [u16; 2] {
        match K::Frame::CHANNELS {
            1 => [((left + right) / 2) as u16, 0],
            _ => [left as u16, right as u16],
        }
    }
}

#[inline(always)]
fn first(lanes: &mut [Lane], mut count: usize) -> &mut [Lane] {
    if count > lanes.len() {
        cold_path();
        count = lanes.len();
    }
    &mut lanes[..count]
}

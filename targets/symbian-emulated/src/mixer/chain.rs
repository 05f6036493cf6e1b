//! Writes the chain of stages that `kernel.s` runs.

use core::mem::{MaybeUninit, offset_of};

use tinpan::mixer::{Interpolation, Lane, MAX_VOICES, UNIT_STEP, UNITY_GAIN};
use tinpan::sample::{Depth, SILENCE_8};

use super::{Entry, Speakers};

/// The registers that are left for sums.
const NEAREST_SUMS: usize = if cfg!(dsp) { 8 } else { 6 };
const LINEAR_SUMS: usize = NEAREST_SUMS - 2;

/// The head, the stage that widens, and the one that stores.
const OWN_STAGES: usize = 3;

/// Voices that can follow one another without a jump.
const LONGEST_RUN: usize = 8;

const GAIN_BITS: u32 = UNITY_GAIN.ilog2();
const HALF_STEP: u32 = UNIT_STEP / 2;
const HALF_SCALE: u32 = 0x8000;

core::arch::global_asm!(
    ".set DSP, {}; .set NEAREST_SUMS, {}; .set LINEAR_SUMS, {}",
    ".set GAIN_BITS, {}; .set SILENCE_8, {}; .set LONGEST_RUN, {}",
    ".set STAGE_BYTES, {}; .set PLACE, {}; .set CURSOR, {}; .set PITCH, {}",
    include_str!("kernel.s"),
    const cfg!(dsp) as u8,
    const NEAREST_SUMS,
    const LINEAR_SUMS,
    const GAIN_BITS,
    const SILENCE_8,
    const LONGEST_RUN,
    const size_of::<Staging>(),
    const offset_of!(Staging, arguments.place),
    const offset_of!(Staging, arguments.cursor),
    const offset_of!(Staging, arguments.pitch),
);

#[derive(Clone, Copy)]
#[repr(C)]
struct Staging {
    routine: usize,
    arguments: Arguments,
}

/// What a routine finds in its registers, under the names that `kernel.s` gives them.
#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments {
    place: u32,
    cursor: *const u8,
    stride: u32,
    pitch: u32,
    #[cfg(not(dsp))]
    gains: [u32; 2],
}

#[repr(C)]
struct Routines {
    enter: Entry,
    widen: usize,
    store_narrow: usize,
    store: usize,
    by_depth: [VoiceRoutines; 2],
}

#[repr(C)]
struct VoiceRoutines {
    any_step: usize,
    /// Of `any_step`'s code.
    bytes_per_frame: usize,
    /// Of each copy that comes before `any_step`.
    copy_bytes: usize,
    unit_step: usize,
    /// From a whole frame, and from between two.
    half_step: [usize; 2],
}

unsafe extern "C" {
    safe static tinpan_mix_mono: Routines;
    safe static tinpan_mix_mono_linear: Routines;
    safe static tinpan_mix_stereo: Routines;
    safe static tinpan_mix_stereo_linear: Routines;
}

const fn block_frames<S: Speakers, I: Interpolation>() -> usize {
    (if I::LINEAR { LINEAR_SUMS } else { NEAREST_SUMS }) / S::CHANNELS
}

/// Fills `out`, and leaves the lanes where they are.
///
/// # Safety
/// There are no more lanes than a mixer can have, and `out` takes none past its guard.
#[inline(always)]
pub(super) unsafe fn mix<S: Speakers, I: Interpolation>(
    lanes: &[Lane],
    out: &mut [S],
    mut call: impl FnMut(Entry, *mut ()),
) {
    let block = block_frames::<S, I>();
    let (blocks, rest) = out.split_at_mut(out.len() - out.len() % block);
    if !blocks.is_empty() {
        // SAFETY: the caller's promises.
        unsafe { run::<S, I>(lanes, 0, 0, blocks, &mut call) };
    }
    if !rest.is_empty() {
        let (last, unused) = (&mut [S::default(); NEAREST_SUMS][..block], block - rest.len());
        // SAFETY: the caller's promises; nothing is read for the unused frames.
        unsafe { run::<S, I>(lanes, blocks.len() as u32, unused, last, &mut call) };
        rest.copy_from_slice(&last[unused..]);
    }
}

/// Mixes whole blocks, from `done` frames past where the lanes are. If the first frames of the
/// block are `unused`, there is only one.
#[inline(always)]
unsafe fn run<S: Speakers, I: Interpolation>(
    lanes: &[Lane],
    done: u32,
    unused: usize,
    out: &mut [S],
    call: &mut impl FnMut(Entry, *mut ()),
) {
    let routines = match (S::CHANNELS, I::LINEAR) {
        (1, false) => &tinpan_mix_mono,
        (1, true) => &tinpan_mix_mono_linear,
        (_, false) => &tinpan_mix_stereo,
        (_, true) => &tinpan_mix_stereo_linear,
    };
    let mut stages = [MaybeUninit::<Staging>::uninit(); MAX_VOICES + OWN_STAGES];
    let head = stages.as_mut_ptr().cast::<Staging>();
    let mut chain = Chain { next: head.wrapping_add(1), run: head, run_routine: 0, run_room: 0 };
    // SAFETY: there is room for each lane and for the kernel's own stages.
    let mut push = |(stage, copy_bytes)| unsafe { chain.push(stage, copy_bytes) };

    // Unsigned bytes are summed first, as they are, from a start that cancels their offset.
    let is_narrow = |lane: &Lane| !I::LINEAR && lane.depth() == Depth::Eight;
    let (mut narrow_gains, mut has_wide) = ([0; 2], I::LINEAR);
    if !I::LINEAR {
        for lane in lanes.iter().filter(|lane| lane.is_audible()) {
            if is_narrow(lane) {
                narrow_gains = [0, 1].map(|side| narrow_gains[side] + u32::from(lane.gains[side]));
                push(Staging::voice::<I>(routines, lane, done, unused));
            } else {
                has_wide = true;
            }
        }
    }
    let starts_narrow = narrow_gains != [0; 2] || !has_wide;
    let starts = narrow_gains.map(|gains| match starts_narrow {
        true => (HALF_SCALE << (GAIN_BITS - 8)).wrapping_sub(gains * u32::from(SILENCE_8)),
        false => HALF_SCALE << GAIN_BITS,
    });
    let out = out.as_mut_ptr_range();
    if has_wide {
        if starts_narrow {
            push((Staging::own(routines.widen, starts, out.start), None));
        }
        for lane in lanes.iter().filter(|lane| lane.is_audible() && !is_narrow(lane)) {
            push(Staging::voice::<I>(routines, lane, done, unused));
        }
    }
    let store = if has_wide { routines.store } else { routines.store_narrow };
    push((Staging::own(store, starts, out.start), None));
    // SAFETY: it is the first of `stages`.
    unsafe { head.write(Staging::own(0, starts, out.end)) };
    call(routines.enter, head.cast());
}

/// A chain that is being written.
struct Chain {
    next: *mut Staging,
    /// The first stage of the last run, the routine that each of its voices wants, and how many
    /// more can join.
    run: *mut Staging,
    run_routine: usize,
    run_room: usize,
}

impl Chain {
    /// If the routine has copies before it, each is `copy_bytes` long.
    ///
    /// # Safety
    /// `next` has room for a stage.
    #[inline(always)]
    unsafe fn push(&mut self, stage: Staging, copy_bytes: Option<usize>) {
        // SAFETY: the caller's promise; `run` was written by an earlier call if it has room.
        unsafe {
            match copy_bytes {
                Some(bytes) if stage.routine == self.run_routine && self.run_room > 0 => {
                    (*self.run).routine -= bytes;
                    self.run_room -= 1;
                    self.next.cast::<Arguments>().write(stage.arguments);
                    self.next = self.next.byte_add(size_of::<Arguments>());
                }
                _ => {
                    (self.run, self.run_routine) = (self.next, stage.routine);
                    self.run_room = LONGEST_RUN - 1;
                    self.next.write(stage);
                    self.next = self.next.add(1);
                }
            }
        }
    }
}

impl Staging {
    /// Also gives the length of its routine's copies, if it can be part of a run.
    #[inline(always)]
    fn voice<I: Interpolation>(
        routines: &Routines,
        lane: &Lane,
        done: u32,
        unused: usize,
    ) -> (Self, Option<usize>) {
        /// The bits of a fraction that move a blend off a frame or the middle of two.
        const OFF_HALVES: u32 = HALF_STEP - 4;

        let depth = lane.depth() as usize;
        let routines = &routines.by_depth[depth];
        let position = u32::from(lane.fraction) + lane.step * done;
        let is_fixed = |mask| unused == 0 && (!I::LINEAR || position & mask == 0);
        let routine = match lane.step {
            UNIT_STEP if is_fixed(OFF_HALVES | HALF_STEP) => routines.unit_step,
            HALF_STEP if is_fixed(OFF_HALVES) => {
                routines.half_step[usize::from(position & HALF_STEP != 0)]
            }
            _ => routines.any_step + unused * routines.bytes_per_frame,
        };
        let gains = lane.gains.map(u32::from);
        let arguments = Arguments {
            place: position << 16 | gains[0],
            cursor: lane.cursor.wrapping_add((position as usize >> 16) << depth),
            pitch: gains[1] << 16 | lane.step & 0xFFFF,
            stride: (lane.step >> 16) << depth,
            #[cfg(not(dsp))]
            gains,
        };
        (Self { routine, arguments }, (routine == routines.any_step).then_some(routines.copy_bytes))
    }

    #[inline(always)]
    fn own<S>(routine: usize, [left, right]: [u32; 2], out: *mut S) -> Self {
        let arguments = Arguments {
            place: left,
            cursor: out.cast(),
            pitch: right,
            stride: HALF_SCALE,
            #[cfg(not(dsp))]
            gains: [0; 2],
        };
        Self { routine, arguments }
    }
}

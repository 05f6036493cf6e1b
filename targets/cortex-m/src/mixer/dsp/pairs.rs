//! Pairs up the voices, and writes the chain that `pairs.s` runs.

use tinpan::mixer::{Interpolation, Lane, UNITY_GAIN};
use tinpan::sample::SILENCE_8;

use super::{Entry, Speakers, Staging};

// The asm has this built in.
const _: () = assert!(SILENCE_8 == 128);

/// The routines of one layout.
#[repr(C)]
struct Routines {
    run: Entry,
    store: usize,
    /// For one speaker, and for two.
    by_width: [WidthRoutines; 2],
}

#[repr(C)]
struct WidthRoutines {
    clear: usize,
    /// By depth, then for one voice and for two, then to add to the sums and to start them.
    voices: [[[usize; 2]; 2]; 2],
}

core::arch::global_asm!(
    include_str!("pairs.s"),
    STAGE_BYTES = const size_of::<Staging>(),
    GAIN_BITS = const UNITY_GAIN.ilog2(),
);

unsafe extern "C" {
    safe static tinpan_pairs_mono_linear: Routines;
    safe static tinpan_pairs_stereo: Routines;
    safe static tinpan_pairs_stereo_linear: Routines;
}

/// A set of speakers. Mono has only the left.
type Sides = usize;
const LEFT: Sides = 1;
const RIGHT: Sides = 2;
const BOTH: Sides = LEFT | RIGHT;

/// # Safety
/// As for [`super::mix`], and the layout is not mono without interpolation.
#[inline(always)]
pub(super) unsafe fn mix<S: Speakers, I: Interpolation>(
    chain: *mut Staging,
    lanes: &[Lane],
    out: &mut [S],
    mut call: impl FnMut(Entry, *mut ()),
) {
    let routines = match (S::CHANNELS, I::LINEAR) {
        (1, _) => &tinpan_pairs_mono_linear,
        (_, false) => &tinpan_pairs_stereo,
        (_, true) => &tinpan_pairs_stereo_linear,
    };
    let all_sides = if S::CHANNELS == 1 { LEFT } else { BOTH };
    let mut writer = Writer { next: chain, routines, unwritten: all_sides };
    // Voices pair up if they have the same depth and sound on the same sides.
    let mut waiting = [[None; 2]; BOTH];
    let mut unpaired = 0;
    // SAFETY: the caller's promise of room. Each lane is written once, and after a stage that
    // clears no side is unwritten.
    unsafe {
        for lane in lanes.iter().filter(|lane| lane.is_audible()) {
            let sides = match lane.gains {
                [_, right] if S::CHANNELS == 1 || right == 0 => LEFT,
                [0, _] => RIGHT,
                _ => BOTH,
            };
            let place = &mut waiting[sides - 1][lane.depth() as usize];
            if let Some(first) = place.take() {
                writer.pair(sides, first, lane);
                unpaired -= 1;
            } else {
                *place = Some(lane);
                unpaired += 1;
            }
        }
        if unpaired > 0 {
            for sides in (LEFT..all_sides + 1).rev() {
                waiting[sides - 1].iter().flatten().for_each(|lane| writer.single(sides, lane));
            }
        }
        writer.clear();
        let arguments = [out.as_mut_ptr().expose_provenance(), out.len(), 0, 0];
        writer.push(Staging { arguments, routine: routines.store });
    }
    if !out.is_empty() {
        let mut head = [chain.expose_provenance(), out.len()];
        call(routines.run, head.as_mut_ptr().cast());
    }
}

/// Its calls need room at `next` for the stages that they write.
struct Writer {
    next: *mut Staging,
    routines: &'static Routines,
    /// The sides whose sums no stage has started yet.
    unwritten: Sides,
}

impl Writer {
    #[inline(always)]
    unsafe fn push(&mut self, stage: Staging) {
        // SAFETY: the caller's promise.
        unsafe {
            self.next.write(stage);
            self.next = self.next.add(1);
        }
    }

    #[inline(always)]
    unsafe fn pair(&mut self, sides: Sides, first: &Lane, second: &Lane) {
        let [left, right] = [0, 1].map(|side| halves(first.gains[side], second.gains[side]));
        let gains = if sides == RIGHT { right } else { left };
        // SAFETY: the caller's promise.
        unsafe {
            let routine = self.routine(sides, first, true);
            self.push(Staging::voice(first, offset(sides), gains, routine));
            self.push(Staging::voice(second, 0, right, 0));
        }
    }

    #[inline(always)]
    unsafe fn single(&mut self, sides: Sides, lane: &Lane) {
        let [left, right] = lane.gains;
        let gains = if sides == RIGHT { right.into() } else { halves(left, right) };
        // SAFETY: the caller's promise.
        unsafe {
            let routine = self.routine(sides, lane, false);
            self.push(Staging::voice(lane, offset(sides), gains, routine));
        }
    }

    /// The routine for the next stage. It starts all of its sums or adds to all of them, so if
    /// only one of its sides is unwritten, that is cleared first.
    #[inline(always)]
    unsafe fn routine(&mut self, sides: Sides, lane: &Lane, is_pair: bool) -> usize {
        let starts = self.unwritten & sides == sides;
        if starts {
            self.unwritten &= !sides;
        } else if sides == BOTH {
            // SAFETY: the caller's promise.
            unsafe { self.clear() };
        }
        let voices = &self.routines.by_width[usize::from(sides == BOTH)].voices;
        voices[lane.depth() as usize][usize::from(is_pair)][usize::from(starts)]
    }

    /// Zeroes the sums that are still unwritten.
    #[inline(always)]
    unsafe fn clear(&mut self) {
        let sides = core::mem::take(&mut self.unwritten);
        if sides != 0 {
            let routine = self.routines.by_width[usize::from(sides == BOTH)].clear;
            // SAFETY: the caller's promise.
            unsafe { self.push(Staging { arguments: [offset(sides).into(), 0, 0, 0], routine }) };
        }
    }
}

/// From a frame's first sum to the first of these sides.
fn offset(sides: Sides) -> u16 {
    if sides == RIGHT { size_of::<i32>() as u16 } else { 0 }
}

fn halves(low: u16, high: u16) -> u32 {
    u32::from(high) << 16 | u32::from(low)
}

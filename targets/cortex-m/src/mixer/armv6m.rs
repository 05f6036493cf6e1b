//! Writes the chains that `armv6m.s` runs.
//!
//! Stereo is one pass for both sides, or a pass for each if that is cheaper: a voice on one side
//! only then costs no more than in mono.

use tinpan::mixer::{Interpolation, Lane, UNITY_GAIN};
use tinpan::sample::{Depth, SILENCE_8};

use super::{Entry, Speakers};

/// One to store the sums.
pub(super) const OWN_STAGES: usize = 1;

/// Sums that fit in the high registers.
const BLOCK: usize = 6;

/// From a routine back to the branch to its twin, which does one frame.
const TWIN_BYTES: usize = 2;

/// A routine and its arguments, of which it writes back the last two.
#[repr(C)]
pub(super) struct Staging {
    routine: usize,
    arguments: [usize; 5],
}

core::arch::global_asm!(
    include_str!("armv6m.s"),
    GAIN_BITS = const UNITY_GAIN.ilog2(),
    BLOCK = const BLOCK,
);

unsafe extern "C" {
    fn tinpan_run_chain(store: *mut ());
    fn tinpan_nearest_8();
    fn tinpan_nearest_16();
    fn tinpan_linear_8();
    fn tinpan_linear_16();
    fn tinpan_store_mono();
    fn tinpan_store_side();
    fn tinpan_nearest_8_both();
    fn tinpan_nearest_16_both();
    fn tinpan_linear_8_both();
    fn tinpan_linear_16_both();
    fn tinpan_store_both();
}

/// Fills `out`, and leaves the lanes where they are.
///
/// # Safety
/// `chain` has room for every lane and `OWN_STAGES`, and `out` takes no lane past its guard.
#[inline(always)]
pub(super) unsafe fn mix<S: Speakers, I: Interpolation>(
    chain: *mut Staging,
    lanes: &[Lane],
    out: &mut [S],
    mut call: impl FnMut(Entry, *mut ()),
) {
    // SAFETY: the caller's promises.
    unsafe {
        if S::CHANNELS == 2 && is_one_pass_cheaper::<I>(lanes) {
            pass::<S, I, 2>(chain, lanes, 0, out, &mut call);
        } else {
            (0..S::CHANNELS).for_each(|side| pass::<S, I, 1>(chain, lanes, side, out, &mut call));
        }
    }
}

#[inline(always)]
fn is_one_pass_cheaper<I: Interpolation>(lanes: &[Lane]) -> bool {
    // The cycles of one voice for six frames.
    let (for_one_side, for_both) = if I::LINEAR { (101, 136) } else { (49, 86) };
    let saving = |lane: &Lane| match lane.gains {
        [0, _] | [_, 0] => for_one_side - for_both,
        _ => 2 * for_one_side - for_both,
    };
    lanes.iter().filter(|lane| lane.is_audible()).map(saving).sum::<i32>() >= 0
}

/// Fills `WIDTH` sides of `out`, from `side` on.
///
/// # Safety
/// As for [`mix`].
#[inline(always)]
unsafe fn pass<S: Speakers, I: Interpolation, const WIDTH: usize>(
    chain: *mut Staging,
    lanes: &[Lane],
    side: usize,
    out: &mut [S],
    call: &mut impl FnMut(Entry, *mut ()),
) {
    let block = BLOCK / WIDTH;
    // The M0 cannot divide. This is exact for any run that a mixer asks for.
    let in_blocks = ((out.len() * 0x1_0000_usize.div_ceil(block)) >> 16) * block;
    let routine = match (S::CHANNELS, WIDTH) {
        (1, _) => tinpan_store_mono,
        (_, 1) => tinpan_store_side,
        _ => tinpan_store_both,
    } as usize;
    // SAFETY: the caller's promise of room.
    let (store, biases) = unsafe { write_voices::<I, WIDTH>(chain, lanes, side) };
    let start = out.as_mut_ptr().expose_provenance() + side * size_of::<i16>();
    let [middle, end] = [in_blocks, out.len()].map(|frames| start + frames * size_of::<S>());
    let mut run = |from, to, routine| {
        let arguments = [biases[0], chain.expose_provenance(), to, from, biases[1]];
        // SAFETY: as above.
        unsafe { store.write(Staging { routine, arguments }) };
        call(tinpan_run_chain, store.cast());
    };
    if start != middle {
        run(start, middle, routine);
    }
    if middle != end {
        let mut stage = chain;
        while stage != store {
            // SAFETY: the stages before `store` were written above.
            unsafe {
                (*stage).routine -= TWIN_BYTES;
                stage = stage.add(1);
            }
        }
        run(middle, end, routine - TWIN_BYTES);
    }
}

/// Writes a stage for each lane that is heard in the pass. Gives the place after them, and what
/// even and odd sums start from to make up for 8-bit frames being unsigned.
///
/// # Safety
/// `next` has room for every lane.
#[inline(always)]
unsafe fn write_voices<I: Interpolation, const WIDTH: usize>(
    mut next: *mut Staging,
    lanes: &[Lane],
    side: usize,
) -> (*mut Staging, [usize; 2]) {
    let (narrow, wide): (unsafe extern "C" fn(), unsafe extern "C" fn()) = match (I::LINEAR, WIDTH)
    {
        (false, 1) => (tinpan_nearest_8, tinpan_nearest_16),
        (true, 1) => (tinpan_linear_8, tinpan_linear_16),
        (false, _) => (tinpan_nearest_8_both, tinpan_nearest_16_both),
        (true, _) => (tinpan_linear_8_both, tinpan_linear_16_both),
    };
    let (mut even_gains, mut odd_gains) = (0, 0);
    for lane in lanes {
        let even = usize::from(lane.gains[side]);
        let mut odd = usize::from(lane.gains[side + WIDTH - 1]);
        if !lane.is_moving() || even | odd == 0 {
            continue;
        }
        let mut frame = lane.cursor.expose_provenance();
        let routine = if lane.depth() == Depth::Eight {
            even_gains += even;
            odd_gains += odd;
            odd <<= if !I::LINEAR && WIDTH == 1 { 8 } else { 0 };
            narrow
        } else {
            frame /= size_of::<i16>();
            wide
        } as usize;
        let place = usize::from(lane.fraction) << 16 | if WIDTH == 2 { even } else { 0 };
        let step = lane.step as usize;
        // SAFETY: the caller's promise.
        unsafe {
            next.write(Staging { routine, arguments: [odd, step << 16, step >> 16, place, frame] });
            next = next.add(1);
        }
    }
    let bias = |gains: usize| (gains * (usize::from(SILENCE_8) << 8)).wrapping_neg();
    (next, [bias(even_gains), bias(odd_gains)])
}

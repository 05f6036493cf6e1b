//! Writes the chain that `blocks.s` runs.

use tinpan::mixer::{Lane, UNIT_STEP, UNITY_GAIN};
use tinpan::sample::{Depth, SILENCE_8};

use super::{Entry, Staging};

/// Sums that fit in registers.
const BLOCK: usize = 8;

/// From a routine back to the branch to its twin, which does one frame.
const TWIN_BYTES: usize = 4;

core::arch::global_asm!(
    include_str!("blocks.s"),
    STAGE_BYTES = const size_of::<Staging>(),
    GAIN_BITS = const UNITY_GAIN.ilog2(),
    BLOCK = const BLOCK,
);

unsafe extern "C" {
    fn tinpan_blocks_run(first: *mut ());
    fn tinpan_blocks_8();
    fn tinpan_blocks_16();
    fn tinpan_blocks_widen();
    fn tinpan_blocks_store();
}

/// # Safety
/// As for [`super::mix`], and `S` is mono.
#[inline(always)]
pub(super) unsafe fn mix<S>(
    chain: *mut Staging,
    lanes: &[Lane],
    out: &mut [S],
    mut call: impl FnMut(Entry, *mut ()),
) {
    // SAFETY: the caller's promise of room.
    let store = unsafe { write_voices(chain, lanes) };
    let (blocks, rest) = out.split_at_mut(out.len() / BLOCK * BLOCK);
    let mut run = |frames: &mut [S], back: usize| {
        let span = frames.as_mut_ptr_range();
        let [start, end, first] =
            [span.start, span.end, chain.cast()].map(<*mut S>::expose_provenance);
        let routine = tinpan_blocks_store as *const () as usize - back;
        // SAFETY: as above.
        unsafe { store.write(Staging { arguments: [start, end, first, 0], routine }) };
        call(tinpan_blocks_run, chain.cast());
    };
    if !blocks.is_empty() {
        run(blocks, 0);
    }
    if !rest.is_empty() {
        // SAFETY: the stages before `store` were written above.
        let stages =
            unsafe { core::slice::from_raw_parts_mut(chain, store.offset_from_unsigned(chain)) };
        stages.iter_mut().for_each(|stage| stage.routine -= TWIN_BYTES);
        run(rest, TWIN_BYTES);
    }
}

/// Writes a stage for each audible lane, and gives the place after them.
///
/// 8-bit voices add their bytes as stored. They come first, and then one stage moves their sum to
/// the 16-bit scale and takes off the bias.
///
/// # Safety
/// `next` has room for every lane and one stage more.
#[inline(always)]
unsafe fn write_voices(mut next: *mut Staging, lanes: &[Lane]) -> *mut Staging {
    // SAFETY: the caller's promise; each lane is pushed at most once.
    let mut push = |stage| unsafe {
        next.write(stage);
        next = next.add(1);
    };
    let of = |depth| lanes.iter().filter(move |lane| lane.is_audible() && lane.depth() == depth);
    let voice = |lane: &Lane, routine: unsafe extern "C" fn()| {
        Staging::voice(lane, lane.gains[0], UNIT_STEP, routine as usize)
    };
    let mut narrow_gains = 0;
    for lane in of(Depth::Eight) {
        push(voice(lane, tinpan_blocks_8));
        narrow_gains += usize::from(lane.gains[0]);
    }
    if narrow_gains != 0 {
        let arguments = [narrow_gains * (usize::from(SILENCE_8) << 8), 0, 0, 0];
        push(Staging { arguments, routine: tinpan_blocks_widen as *const () as usize });
    }
    of(Depth::Sixteen).for_each(|lane| push(voice(lane, tinpan_blocks_16)));
    next
}

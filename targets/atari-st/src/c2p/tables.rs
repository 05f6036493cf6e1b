//! The tables. Each entry is what `movep.l` scatters: a byte of each plane, plane 0 on top.

use core::mem::MaybeUninit;

/// For pairs of pixels that are each stored as index × 4. The pair, read as a word, is an offset:
/// its left pixel picks a kilobyte, and its right one an entry of a run of 16.
pub type PairTable = [[u32; 256]; 16];

/// For any word of pixels, with the sign of the word taken into account: entry 0 is in the middle.
pub type WordTable = [[u32; 256]; 256];

/// Where the runs for undoubled pixels start in each kilobyte. Those for doubled pixels come first.
pub(super) const FINE_RUNS: usize = 64;

/// An index as the rightmost pixel of an entry.
fn planes(index: u8) -> u32 {
    u32::from_be_bytes([0, 1, 2, 3].map(|plane| index >> plane & 1))
}

/// An index as the rightmost two pixels of an entry.
pub(crate) fn doubled(index: u8) -> u32 {
    planes(index) << 1 | planes(index)
}

/// The runs for the right and the left pair of four doubled pixels, for one `left` pixel.
pub(super) fn doubled_runs(left: u8) -> [u32; 32] {
    core::array::from_fn(|at| (doubled(left) << 2 | doubled(at as u8 % 16)) << (at / 16 * 4))
}

/// The runs for the four pairs of eight undoubled pixels, from the right.
fn fine_runs(left: u8) -> [u32; 64] {
    core::array::from_fn(|at| (planes(left) << 1 | planes(at as u8 % 16)) << (at / 16 * 2))
}

pub(super) fn fill_pairs(table: &mut MaybeUninit<PairTable>) -> *mut u32 {
    let start = table.as_mut_ptr().cast::<u32>();
    for left in 0..16 {
        // SAFETY: both are within the kilobyte, of which no more is ever read.
        unsafe {
            let kilobyte = start.add(256 * usize::from(left));
            kilobyte.cast::<[u32; 32]>().write(doubled_runs(left));
            kilobyte.add(FINE_RUNS).cast::<[u32; 64]>().write(fine_runs(left));
        }
    }
    start
}

/// Gives each word the entry `bytes[its high byte] << shift | bytes[its low byte]`.
///
/// # Safety
/// `middle` is the middle of a writable [`WordTable`].
pub(super) unsafe fn fill_words(middle: *mut u32, bytes: &[u32; 256], shift: u32) {
    for high in i8::MIN..=i8::MAX {
        let left = bytes[usize::from(high.cast_unsigned())] << shift;
        for (low, right) in bytes.iter().enumerate() {
            // SAFETY: the caller's promise.
            unsafe { middle.offset(256 * isize::from(high)).add(low).write(left | right) }
        }
    }
}

pub(super) fn middle(table: &mut MaybeUninit<WordTable>) -> *mut u32 {
    table.as_mut_ptr().cast::<u32>().wrapping_add(0x8000)
}

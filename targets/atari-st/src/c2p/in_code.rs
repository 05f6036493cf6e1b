//! A picture that is the code which converts it.

use core::mem::MaybeUninit;

use tinpan::chunky::{Format, Shifted, Strided, words_for};

use super::tables::{self, PairTable};
use super::{Job, Method, Routine};

const MOVE_L_FROM_A1_TO_D0: u16 = 0x2029;
const OR_L_FROM_A2_TO_D0: u16 = 0x80aa;
const MOVEP_L_FROM_D0_TO_A6: u16 = 0x01ce;
const ADDA_W_D1_TO_A6: u16 = 0xdcc1;

unsafe extern "C" {
    fn tinpan_st_c2p_in_code_rows(job: &Job);
    fn tinpan_st_c2p_in_code_columns(job: &Job);
}

type Pixels = Strided<Shifted<4, 2>, 12, 2, 6>;

/// Pre-shifted byte pixels, each pair of which is the displacement of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct PixelsInCode;

// SAFETY: `Pixels` is sound, and `prepare` writes one row.
unsafe impl Format for PixelsInCode {
    const GROUP_PIXELS: usize = Pixels::GROUP_PIXELS;
    const GROUP_BYTES: usize = Pixels::GROUP_BYTES;
    const END_BYTES: usize = 2;

    unsafe fn prepare(row: *mut u8, groups: usize) {
        let row = row.cast::<[u16; 6]>();
        // SAFETY: the caller's promise.
        unsafe {
            for group in 0..groups {
                let place = (group / 2 * 8 + group % 2) as u16;
                let code =
                    [MOVE_L_FROM_A1_TO_D0, 0, OR_L_FROM_A2_TO_D0, 0, MOVEP_L_FROM_D0_TO_A6, place];
                row.add(group).write(code);
            }
            row.add(groups).cast::<u16>().write(ADDA_W_D1_TO_A6);
        }
    }

    #[inline(always)]
    fn ink(index: u8) -> u32 {
        Pixels::ink(index)
    }

    #[inline(always)]
    unsafe fn fill(row: *mut u8, start: usize, end: usize, ink: u32) {
        // SAFETY: the caller's promise.
        unsafe { Pixels::fill(row, start, end, ink) }
    }

    #[inline(always)]
    unsafe fn index(row: *const u8, x: usize) -> u8 {
        // SAFETY: the caller's promise.
        unsafe { Pixels::index(row, x) }
    }
}

/// The default, and the fastest: 160x100 byte pixels inside the code, so that fetching an instruction also fetches
/// its pixels.
///
/// Its cost is a picture of 47 KB, which is filled two pixels at a time instead of four, and that
/// it would go wrong on a CPU with an instruction cache, where start-up refuses to run.
#[derive(Debug)]
pub struct InCode;

// SAFETY: every picture of this format holds the code, whose pairs are within the table.
unsafe impl Method for InCode {
    type Format = PixelsInCode;
    type Table = PairTable;
    type Pixels = [u16; words_for::<PixelsInCode>(160, 100)];

    fn prepare(table: &mut MaybeUninit<PairTable>) -> *mut u32 {
        tables::fill_pairs(table)
    }

    #[inline(always)]
    fn routine(is_whole_rows: bool) -> Routine {
        if is_whole_rows { tinpan_st_c2p_in_code_rows } else { tinpan_st_c2p_in_code_columns }
    }
}

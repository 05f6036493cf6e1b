//! The methods that need nothing but a table.

use core::array;
use core::mem::MaybeUninit;

use tinpan::chunky::{Bytes, Nibbles, Shifted};

use super::tables::{self, PairTable, WordTable, doubled};
use super::{Compares, Converter, Job, Method, Routine};

unsafe extern "C" {
    fn tinpan_st_c2p_pairs_rows(job: &Job);
    fn tinpan_st_c2p_pairs_columns(job: &Job);
    fn tinpan_st_c2p_pairs_changes_1(job: &Job);
    fn tinpan_st_c2p_pairs_changes_2(job: &Job);
    fn tinpan_st_c2p_nibbles_rows(job: &Job);
    fn tinpan_st_c2p_nibbles_columns(job: &Job);
    fn tinpan_st_c2p_nibbles_changes_1(job: &Job);
    fn tinpan_st_c2p_nibbles_changes_2(job: &Job);
    fn tinpan_st_c2p_mapped_rows(job: &Job);
    fn tinpan_st_c2p_mapped_columns(job: &Job);
    fn tinpan_st_c2p_fine_columns(job: &Job);
    fn tinpan_st_c2p_fine_changes_1(job: &Job);
    fn tinpan_st_c2p_fine_changes_2(job: &Job);
}

/// 160x100 pre-shifted byte pixels, with two tables that share 16 KB.
#[derive(Debug)]
pub struct TwoTables;

// SAFETY: the format keeps every pair of pixels within the table.
unsafe impl Method for TwoTables {
    type Format = Shifted<4, 2>;
    type Table = PairTable;
    type Pixels = [u16; 8000];

    fn prepare(table: &mut MaybeUninit<PairTable>) -> *mut u32 {
        tables::fill_pairs(table)
    }

    #[inline(always)]
    fn routine(is_whole_rows: bool) -> Routine {
        if is_whole_rows { tinpan_st_c2p_pairs_rows } else { tinpan_st_c2p_pairs_columns }
    }
}

// SAFETY: as above.
unsafe impl Compares for TwoTables {
    fn comparing_routine(is_twice: bool) -> Routine {
        if is_twice { tinpan_st_c2p_pairs_changes_2 } else { tinpan_st_c2p_pairs_changes_1 }
    }
}

/// 160x100 pixels, two to a byte, so that fills are twice as fast too. It costs a table of 256 KB.
#[derive(Debug)]
pub struct NibbleTable;

// SAFETY: the table has an entry for every word.
unsafe impl Method for NibbleTable {
    type Format = Nibbles;
    type Table = WordTable;
    type Pixels = [u16; 4000];

    fn prepare(table: &mut MaybeUninit<WordTable>) -> *mut u32 {
        let pairs = array::from_fn(|pair| doubled(pair as u8 >> 4) << 2 | doubled(pair as u8));
        let middle = tables::middle(table);
        // SAFETY: it is the table's middle.
        unsafe { tables::fill_words(middle, &pairs, 4) };
        middle
    }

    #[inline(always)]
    fn routine(is_whole_rows: bool) -> Routine {
        if is_whole_rows { tinpan_st_c2p_nibbles_rows } else { tinpan_st_c2p_nibbles_columns }
    }
}

// SAFETY: as above.
unsafe impl Compares for NibbleTable {
    fn comparing_routine(is_twice: bool) -> Routine {
        if is_twice { tinpan_st_c2p_nibbles_changes_2 } else { tinpan_st_c2p_nibbles_changes_1 }
    }
}

/// 160x100 plain bytes of 256 colours, which a table of 256 KB maps to the screen's 16. Any map
/// takes the same time. At first an index shows as its low four bits.
///
/// If the picture need not keep its 256 colours, drawing through
/// [`Remapped`](tinpan::chunky::Remapped) with any other method is faster.
#[derive(Debug)]
pub struct ColourMap;

// SAFETY: the table has an entry for every word.
unsafe impl Method for ColourMap {
    type Format = Bytes;
    type Table = WordTable;
    type Pixels = [u16; 8000];

    fn prepare(table: &mut MaybeUninit<WordTable>) -> *mut u32 {
        let middle = tables::middle(table);
        // SAFETY: it is the table's middle.
        unsafe { tables::fill_words(middle, &array::from_fn(|index| doubled(index as u8)), 2) };
        middle
    }

    #[inline(always)]
    fn routine(is_whole_rows: bool) -> Routine {
        if is_whole_rows { tinpan_st_c2p_mapped_rows } else { tinpan_st_c2p_mapped_columns }
    }
}

impl Converter<'_, ColourMap> {
    /// Shows index `i` as `map[i]` from now on. It fills the table again, in about a third of a
    /// second.
    pub fn set_map(&mut self, map: &[u8; 256]) {
        // SAFETY: `prepare` gave the middle of the table that we borrow.
        unsafe { tables::fill_words(self.table, &map.map(doubled), 2) }
    }
}

/// 320x200 pre-shifted byte pixels, not doubled, with four tables that share 16 KB.
#[derive(Debug)]
pub struct FullResolution;

// SAFETY: the format keeps every pair of pixels within the table.
unsafe impl Method for FullResolution {
    type Format = Shifted<4, 2>;
    type Table = PairTable;
    type Pixels = [u16; 32_000];

    const ZOOM: u16 = 1;

    fn prepare(table: &mut MaybeUninit<PairTable>) -> *mut u32 {
        // From the third run, an 8-bit displacement reaches all four.
        tables::fill_pairs(table).wrapping_add(tables::FINE_RUNS + 32)
    }

    #[inline(always)]
    fn routine(_: bool) -> Routine {
        tinpan_st_c2p_fine_columns
    }
}

// SAFETY: as above.
unsafe impl Compares for FullResolution {
    fn comparing_routine(is_twice: bool) -> Routine {
        if is_twice { tinpan_st_c2p_fine_changes_2 } else { tinpan_st_c2p_fine_changes_1 }
    }
}

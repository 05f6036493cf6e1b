//! All that the fast kernel works out when it starts.

use core::mem::{MaybeUninit, offset_of};

use tinpan::mixer::{Lane, REACH, UNITY_GAIN};
use tinpan_atari_st_reference::{Bus, PAIR_READS, Paired, Side, WHOLE, scaled};

use super::routines::{ROW, Routines, code_words};
use super::{HAS_BUS, Pairs, VOICES, bus};
use crate::mixer::{M68000, TableMemory};

const VOLUMES: usize = WHOLE as usize + 1;

/// Room for the fast kernel's tables, 59 KB, and `WORDS` of code: see [`code_words`].
#[repr(C)]
pub struct PairMemory<const WORDS: usize> {
    tables: PairTables,
    bus: Bus,
    /// With room to start on a multiple of 256.
    volumes: [u8; 256 * (VOLUMES + 1)],
    exact: MaybeUninit<TableMemory>,
    code: [u16; WORDS],
}

/// What the asm finds from one pointer.
#[repr(C)]
pub(super) struct PairTables {
    /// Stands in for a lane that a pair lacks.
    silent_lane: Lane,
    outcome: u16,
    blocks: u16,
    block_bits: u16,
    /// How much deeper the cuts may get in this call.
    fall: u16,
    /// Those of the last call.
    pub cuts: [u16; 2],
    pair_step: u32,
    /// Entries have the bias that samples have, so the two cancel in a sum.
    volumes: *const u8,
    others_end: *const Lane,
    /// [`Side::reciprocal`] for each cut.
    reciprocals: [u16; Side::GAINS.len()],
    /// [`Side::nearest_cut`] for each level.
    nearest: [u16; UNITY_GAIN as usize + 1],
    routines: Routines,
    /// Copies of the lanes that are in no pair.
    others: [Lane; VOICES],
    /// Where a voice is scaled so that it can be read directly.
    scaled: [u8; REACH as usize + 1],
}

// SAFETY: the pointers are to the `PairMemory` that this is part of.
unsafe impl Send for PairTables {}

impl PairTables {
    /// # Safety
    /// The asm's last outcome had `HAS_BUS`.
    #[inline(always)]
    pub unsafe fn others(&mut self) -> &mut [Lane] {
        // SAFETY: the asm then set the end, within the list. A count of 16 bits divides quickly.
        unsafe {
            let bytes = self.others_end.byte_offset_from_unsigned(self.others.as_ptr()) as u16;
            self.others.get_unchecked_mut(..usize::from(bytes / size_of::<Lane>() as u16))
        }
    }
}

impl<const WORDS: usize> PairMemory<WORDS> {
    pub(super) fn fill<const BLOCK: usize>(memory: &'static mut MaybeUninit<Self>) -> Pairs<BLOCK> {
        const { assert!(WORDS >= code_words(BLOCK)) };
        // SAFETY: zeros are valid for every field. Writing a value would take that much stack.
        let Self { tables, bus, volumes, exact, code } = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        };
        let padding = volumes.as_ptr().addr().wrapping_neg() % 256;
        let volumes = &mut volumes[padding..].as_chunks_mut::<256>().0[..VOLUMES];
        for (entries, table) in volumes.iter_mut().zip(0..) {
            for (entry, frame) in entries.iter_mut().zip(0..=u8::MAX) {
                *entry = scaled(frame, table);
            }
        }
        tables.volumes = volumes.as_ptr().cast();
        (tables.silent_lane.cursor, tables.silent_lane.end) = (tables.volumes, volumes[1].as_ptr());
        (tables.block_bits, tables.pair_step) = (BLOCK.ilog2() as u16, Paired::<BLOCK>::PAIR_STEP);
        tables.cuts = [Side::DEEPEST; 2];
        tables.reciprocals = core::array::from_fn(|cut| Side::reciprocal(cut as u16));
        for (entry, level) in tables.nearest.iter_mut().zip(0..) {
            *entry = Side::nearest_cut(level);
        }
        tables.routines.write::<BLOCK>(code);
        Pairs { tables, bus, routines: bus::Asm { exact: M68000::new(exact), volumes } }
    }
}

// What the asm takes for granted.
const _: () = {
    assert!(offset_of!(Lane, fraction) == 0 && offset_of!(PairTables, silent_lane) == 0);
    assert!(offset_of!(PairTables, blocks) == offset_of!(PairTables, outcome) + 2);
    assert!(ROW > PAIR_READS as usize && HAS_BUS == 1 << 1);
};

assemble! {
    "blocks.s", "sides.s";
    FEW_LANES = Paired::<8>::FEW_LANES,
    DEEPEST = Side::DEEPEST,
    FALL = Side::FALL,
    RECIPROCAL_BITS = Side::RECIPROCAL_BITS,
    WHOLE = WHOLE,
    ROW_BITS = ROW.ilog2(),
    HAS_ENDED = super::HAS_ENDED,
    HAS_BUS = HAS_BUS,
    IS_UNWRITTEN = super::IS_UNWRITTEN,
    TABLES_OUTCOME = offset_of!(PairTables, outcome),
    TABLES_BLOCKS = offset_of!(PairTables, blocks),
    TABLES_BLOCK_BITS = offset_of!(PairTables, block_bits),
    TABLES_FALL = offset_of!(PairTables, fall),
    TABLES_CUTS = offset_of!(PairTables, cuts),
    TABLES_PAIR_STEP = offset_of!(PairTables, pair_step),
    TABLES_VOLUMES = offset_of!(PairTables, volumes),
    TABLES_OTHERS_END = offset_of!(PairTables, others_end),
    TABLES_RECIPROCALS = offset_of!(PairTables, reciprocals),
    TABLES_NEAREST = offset_of!(PairTables, nearest),
    TABLES_PAIRS = offset_of!(PairTables, routines.pairs),
    TABLES_OTHERS = offset_of!(PairTables, others),
    TABLES_SCALED = offset_of!(PairTables, scaled),
}

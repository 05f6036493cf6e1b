//! All that the fast kernel works out when it starts.

use core::mem::{MaybeUninit, offset_of};

use tinpan::mixer::{Arithmetic, Lane, REACH, UNITY_GAIN};
use tinpan::sample::SILENCE_8;
use tinpan_atari_st_reference::{PAIR_READS, Paired, Side, WHOLE};

use super::ring_buffer::{OPEN, RingBuffer};
use super::routines::{ROW, Routines, code_words};

const VOLUMES: usize = WHOLE as usize + 1;

/// Room for the fast kernel's tables, 41 KB, and `WORDS` of code: see [`code_words`].
#[repr(C)]
pub struct PairMemory<const WORDS: usize> {
    tables: PairTables,
    /// With room to start on a multiple of 256.
    volumes: [u8; 256 * (VOLUMES + 1)],
    code: [u16; WORDS],
}

/// What the asm finds from one pointer.
#[repr(C)]
pub struct PairTables {
    block_bits: u16,
    ring_bytes: u32,
    /// Stands in for a lane that is not heard.
    silent_lane: Lane,
    /// Entries have the bias that samples have, so the two cancel in a sum.
    volumes: *const u8,
    /// For the louder gain of a side, the left's command and [`Side::reciprocal`].
    louder: [[u16; 2]; UNITY_GAIN as usize + 1],
    routines: Routines,
    pair_step: u32,
    /// [`Side::FULL`], and a 0 to stop at.
    full: [u16; Side::FULL.len() + 1],
    /// Where a voice is scaled so that it can be read directly.
    scaled: [u8; REACH as usize + 1],
}

// SAFETY: the pointers are to the `PairMemory` that this is part of.
unsafe impl Send for PairTables {}

impl PairTables {
    pub(super) fn new<const BLOCK: usize, const WORDS: usize>(
        memory: &'static mut MaybeUninit<PairMemory<WORDS>>,
    ) -> &'static mut Self {
        const { assert!(WORDS >= code_words(BLOCK)) };
        // SAFETY: zeros are valid for every field. Writing a value would take that much stack.
        let PairMemory { tables, volumes, code } = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        };
        let padding = volumes.as_ptr().addr().wrapping_neg() % 256;
        let volumes = &mut volumes[padding..].as_chunks_mut::<256>().0[..VOLUMES];
        for (entries, table) in volumes.iter_mut().zip(0..) {
            for (entry, value) in entries.iter_mut().zip(-128..) {
                *entry = Paired::<BLOCK>::weigh(value, table, 0) as u8 ^ SILENCE_8;
            }
        }
        tables.volumes = volumes.as_ptr().cast();
        tables.ring_bytes = RingBuffer::<BLOCK>::BYTES.into();
        tables.pair_step = Paired::<BLOCK>::PAIR_STEP;
        tables.full[..Side::FULL.len()].copy_from_slice(&Side::FULL);
        tables.block_bits = BLOCK.ilog2() as u16;
        (tables.silent_lane.cursor, tables.silent_lane.end) = (tables.volume(0), tables.volume(1));
        for (entry, gain) in tables.louder.iter_mut().zip(0..) {
            let cut = Side::nearest_cut(gain);
            *entry = [OPEN[0] - u16::from(cut), Side::reciprocal(cut)];
        }
        tables.routines.write::<BLOCK>(code);
        tables
    }

    pub(super) fn volume(&self, table: u8) -> *const u8 {
        self.volumes.wrapping_add(256 * usize::from(table))
    }
}

const _: () = assert!(offset_of!(Lane, fraction) == 0 && ROW > PAIR_READS as usize);

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(
    ".END",
    ".equ LANE_BYTES,{bytes}",
    ".equ LANE_FLAGS,{flags}",
    ".equ LANE_STEP,{step}",
    ".equ LANE_GAINS,{gains}",
    ".equ LANE_CURSOR,{cursor}",
    ".equ LANE_END,{end}",
    ".equ LANE_REWIND,{rewind}",
    ".equ IDLE,{idle}",
    ".equ PAUSED,{paused}",
    ".equ SEVEN_BIT_GAIN,{seven_bit_gain}",
    ".equ LEAST_LOUDER,{least_louder}",
    ".equ RECIPROCAL_BITS,{reciprocal_bits}",
    ".equ PAIR_READS,{pair_reads}",
    ".equ WHOLE,{whole}",
    ".equ ROW_BITS,{row_bits}",
    ".equ LEFT_LESS_RIGHT,{left_less_right}",
    ".equ TABLES_BLOCK_BITS,{block_bits}",
    ".equ TABLES_RING_BYTES,{ring_bytes}",
    ".equ TABLES_SILENT_LANE,{silent_lane}",
    ".equ TABLES_VOLUMES,{volumes}",
    ".equ TABLES_LOUDER,{louder}",
    ".equ TABLES_PAIRS,{pairs}",
    ".equ TABLES_ADDS,{adds}",
    ".equ TABLES_PAIR_STEP,{pair_step}",
    ".equ TABLES_FULL,{full}",
    ".equ TABLES_SCALED,{scaled}",
    ".equ ADD_READS,{add_reads}",
    ".equ SIXTEEN_BIT,{sixteen_bit}",
    ".equ ENDED,{ended}",
    ".equ OPEN_LEFT,{open_left}",
    include_str!("blocks.s"),
    include_str!("passes.s"),
    include_str!("amiga.s"),
    bytes = const size_of::<Lane>(),
    flags = const offset_of!(Lane, flags),
    step = const offset_of!(Lane, step),
    gains = const offset_of!(Lane, gains),
    cursor = const offset_of!(Lane, cursor),
    end = const offset_of!(Lane, end),
    rewind = const offset_of!(Lane, rewind),
    idle = const Lane::IDLE,
    paused = const Lane::PAUSED,
    seven_bit_gain = const Lane::SEVEN_BIT_GAIN,
    least_louder = const Side::LEAST_LOUDER,
    reciprocal_bits = const Side::RECIPROCAL_BITS,
    pair_reads = const PAIR_READS,
    whole = const WHOLE,
    row_bits = const ROW.ilog2(),
    left_less_right = const OPEN[0] - OPEN[1],
    block_bits = const offset_of!(PairTables, block_bits),
    ring_bytes = const offset_of!(PairTables, ring_bytes),
    silent_lane = const offset_of!(PairTables, silent_lane),
    volumes = const offset_of!(PairTables, volumes),
    louder = const offset_of!(PairTables, louder),
    pairs = const offset_of!(PairTables, routines.pairs),
    adds = const offset_of!(PairTables, routines.adds),
    pair_step = const offset_of!(PairTables, pair_step),
    full = const offset_of!(PairTables, full),
    scaled = const offset_of!(PairTables, scaled),
    add_reads = const super::routines::ADD_READS,
    sixteen_bit = const Lane::SIXTEEN_BIT,
    ended = const Lane::ENDED,
    open_left = const OPEN[0],
);

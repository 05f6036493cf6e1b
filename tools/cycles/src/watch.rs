//! Tells the runner where the CPU is, and how deep its stack goes.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use crate::models::Instruction;

/// The part of the stack that has not been used yet. It is outside the counter's lock, since every
/// store is compared with it.
static LIMIT: AtomicU32 = AtomicU32::new(0);
static LOWEST: AtomicU32 = AtomicU32::new(0);

/// A store so near the limit is part of a frame that goes past it.
const GUARD_BYTES: u32 = 8;

/// Whether a store through any register shows that the stack is deeper than was known.
pub fn is_deeper(address: u32) -> bool {
    (LIMIT.load(Relaxed)..LOWEST.load(Relaxed)).contains(&address)
}

pub struct Watch {
    is_thumb: bool,
    sample_cycles: u64,
    next_sample: u64,
    /// Stacks of other threads.
    others: Vec<Range<u32>>,
    /// Where the last call returns to.
    link: u32,
}

impl Watch {
    /// From `CYCLES:LIMIT:TOP`, and `:START:END` for each other stack.
    pub fn new(settings: &str, is_thumb: bool) -> Option<Self> {
        let numbers: Vec<u32> =
            settings.split(':').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let (&[cycles, stack_limit, lowest], others) = numbers.split_first_chunk()?;
        let others = others.as_chunks().0.iter().map(|&[start, end]| start..end).collect();
        LIMIT.store(stack_limit, Relaxed);
        LOWEST.store(lowest, Relaxed);
        let sample_cycles = cycles.into();
        Some(Self { is_thumb, sample_cycles, next_sample: 0, others, link: 0 })
    }

    /// Whether it stores through the stack pointer.
    pub fn is_push(&self, &Instruction { bits, .. }: &Instruction) -> bool {
        let first = bits as u16;
        match self.is_thumb {
            // PUSH and STR, then the wide STMDB, STR and VPUSH.
            true => {
                matches!(first >> 8, 0xB4 | 0xB5 | 0x90..=0x97)
                    || matches!(first, 0xE92D | 0xF84D | 0xF8CD | 0xED2D)
            }
            // STMDB with write-back, and STR with a constant offset.
            false => bits & 0x0FFF_0000 == 0x092D_0000 || bits & 0x0F5F_0000 == 0x050D_0000,
        }
    }

    /// Whether it is BL.
    pub fn is_call(&self, &Instruction { bits, .. }: &Instruction) -> bool {
        match self.is_thumb {
            true => bits & 0xD000_F800 == 0xD000_F000,
            false => bits & 0x0F00_0000 == 0x0B00_0000,
        }
    }

    pub fn on_call(&mut self, address: u32) {
        self.link = address + 4;
    }

    pub fn on_block(&mut self, cycles: u64, address: u32) {
        if LOWEST.load(Relaxed) < LIMIT.load(Relaxed) {
            // QEMU gives the last picture only while the CPU runs, so it crawls instead of stopping.
            std::thread::sleep(Duration::from_millis(20));
        } else if cycles >= self.next_sample {
            self.next_sample = cycles + self.sample_cycles;
            println!("sample {cycles} {address}");
        }
    }

    /// The instruction at `address` has stored to the stack at `pointer`.
    pub fn on_store(&self, address: u32, pointer: u32) {
        let is_elsewhere = || self.others.iter().any(|other| other.contains(&pointer));
        if pointer < LOWEST.load(Relaxed) && !is_elsewhere() {
            let limit = LIMIT.load(Relaxed);
            let pointer =
                if pointer < limit + GUARD_BYTES { pointer.min(limit - 4) } else { pointer };
            LOWEST.store(pointer, Relaxed);
            println!("stack {pointer} {address} {}", self.link);
        }
    }
}

//! The ARM9's five-stage pipeline in ARM state, by the ARM9EJ-S manual's cycle counts and
//! interlocks. Every access hits the cache, and every condition but a branch's holds.

use super::{Instruction, Model, Timing};

const PC: u32 = 15;
const ALWAYS: u32 = 0xE;
const SEMIHOSTING: u32 = 0xEF12_3456;

/// The cores differ in their multipliers.
pub struct Arm9 {
    /// For `MUL` and `MLA`; the long forms take one more.
    multiply_cycles: u32,
    /// More, if it sets the flags.
    multiply_flags_cycles: u32,
}

pub const ARM926: Arm9 = Arm9 { multiply_cycles: 2, multiply_flags_cycles: 2 };

/// Its multiplier ends early on small operands, which the model cannot see.
pub const ARM9TDMI: Arm9 = Arm9 { multiply_cycles: 6, multiply_flags_cycles: 0 };

/// What the pipeline needs to know of an instruction. Sets of registers have a bit for each.
#[derive(Clone, Copy, Default)]
struct Operation {
    cycles: u32,
    reads: u32,
    /// These are read a stage later, in time for the product of the instruction before.
    accumulates: u32,
    /// The registers that are not ready when it ends, and by how many cycles.
    late: u32,
    lateness: u32,
    is_product: bool,
    branches: bool,
}

impl Model for Arm9 {
    fn block(&self, instructions: &[Instruction]) -> Vec<Timing> {
        // The cycle from which each register can be read, and can be added to a product.
        let (mut readable, mut addable, mut now) = ([0; 16], [0; 16], 0);
        let time = |(index, instruction): (usize, &Instruction)| {
            let operation = self.decode(instruction);
            let when = |ready: &[u32; 16], set| members(set).map(|it| ready[it]).max();
            let start = when(&readable, operation.reads).max(when(&addable, operation.accumulates));
            let stall = start.unwrap_or(0).saturating_sub(now);
            let is_optional = operation.branches && instruction.bits >> 28 < ALWAYS;
            let mut cycles = stall + if is_optional { 1 } else { operation.cycles };
            let mut if_taken = stall + operation.cycles - cycles;
            now += cycles;
            for register in members(operation.late) {
                readable[register] = now + operation.lateness;
                addable[register] = if operation.is_product { now } else { readable[register] };
            }
            if index + 1 == instructions.len() && (is_optional || !operation.branches) {
                // The next block is out of sight, so take it that it needs every result at once.
                let pending = readable.into_iter().max().unwrap_or(0).saturating_sub(now);
                (cycles, if_taken) = (cycles + pending, if_taken.saturating_sub(pending));
            }
            Timing {
                cycles,
                if_taken,
                is_watched: false,
                calls_host: instruction.bits == SEMIHOSTING,
            }
        };
        instructions.iter().enumerate().map(time).collect()
    }
}

fn members(set: u32) -> impl Iterator<Item = usize> {
    (0..16).filter(move |register| set >> register & 1 != 0)
}

#[derive(Clone, Copy)]
struct Word(u32);

impl Word {
    fn is(self, mask: u32, pattern: u32) -> bool {
        self.0 & mask == pattern
    }

    fn bit(self, at: u32) -> bool {
        self.0 >> at & 1 != 0
    }

    /// The set of the one register that is named from bit `at`.
    fn register(self, at: u32) -> u32 {
        1 << (self.0 >> at & 15)
    }

    fn register_if(self, is_used: bool, at: u32) -> u32 {
        if is_used { self.register(at) } else { 0 }
    }
}

impl Arm9 {
    fn decode(&self, instruction: &Instruction) -> Operation {
        let word = Word(instruction.bits);
        let plain = |cycles, reads| Operation { cycles, reads, ..Operation::default() };
        let branch = |reads| Operation { branches: true, ..plain(3, reads) };
        let factors = word.register(0) | word.register(8);
        match word.0 >> 25 & 7 {
            // Thumb is not decoded: each instruction gets a branch's time.
            _ if instruction.bytes == 2 => plain(3, 0),
            0 if word.is(0x0FFF_FFD0, 0x012F_FF10) => branch(word.register(0)),
            0 if word.is(0x0F00_00F0, 0x0000_0090) => self.multiply(word, factors),
            0 if word.is(0x0F90_0090, 0x0100_0080) => halfword_multiply(word, factors),
            // SWP
            0 if word.is(0x0F00_00F0, 0x0100_0090) => Operation {
                late: word.register(12),
                lateness: 2,
                ..plain(2, word.register(0) | word.register(16))
            },
            0 if word.is(0x90, 0x90) => halfword_or_pair(word),
            // CLZ
            0 if word.is(0x0FF0_00F0, 0x0160_0010) => plain(1, word.register(0)),
            // QADD and its kin
            0 if word.is(0x0F90_00F0, 0x0100_0050) => Operation {
                late: word.register(12),
                lateness: 1,
                ..plain(1, word.register(0) | word.register(16))
            },
            // MRS, then MSR, which is quick if it writes only the flags
            0 if word.is(0x0FB0_0000, 0x0100_0000) => plain(2, 0),
            0 | 1 if word.is(0x0DB0_0000, 0x0120_0000) => {
                plain(if word.is(0x7_0000, 0) { 1 } else { 3 }, word.register_if(!word.bit(25), 0))
            }
            0 | 1 => data_processing(word),
            2 | 3 => word_or_byte(word),
            4 => multiple(word),
            5 => branch(0),
            // Coprocessors, and SVC
            _ => plain(3, word.register(12)),
        }
    }

    fn multiply(&self, word: Word, factors: u32) -> Operation {
        let (is_long, adds) = (word.bit(23), word.bit(21));
        let flags_cycles = if word.bit(20) { self.multiply_flags_cycles } else { 0 };
        Operation {
            cycles: self.multiply_cycles + u32::from(is_long) + flags_cycles,
            reads: factors,
            accumulates: word.register_if(adds, 12) | word.register_if(adds && is_long, 16),
            late: word.register(16),
            lateness: u32::from(!word.bit(20)),
            is_product: true,
            branches: false,
        }
    }
}

fn halfword_multiply(word: Word, factors: u32) -> Operation {
    let (cycles, accumulates) = match word.0 >> 21 & 3 {
        0 => (1, word.register(12)),
        1 => (1, word.register_if(!word.bit(5), 12)),
        2 => (2, word.register(12) | word.register(16)),
        _ => (1, 0),
    };
    let late = word.register(16);
    Operation {
        cycles,
        reads: factors,
        accumulates,
        late,
        lateness: 1,
        is_product: true,
        branches: false,
    }
}

fn data_processing(word: Word) -> Operation {
    let opcode = word.0 >> 21 & 15;
    let (is_move, is_test) = (opcode & 13 == 13, opcode & 12 == 8);
    let has_register = !word.bit(25);
    let shifts_by_register = has_register && word.bit(4);
    let branches = !is_test && word.register(12) == 1 << PC;
    let is_plain_sum = (2..=6).contains(&opcode) && (!has_register || word.is(0xFF0, 0));
    Operation {
        cycles: match branches {
            true => 4 - u32::from(is_plain_sum),
            false => 1 + u32::from(shifts_by_register),
        },
        reads: word.register_if(!is_move, 16)
            | word.register_if(has_register, 0)
            | word.register_if(shifts_by_register, 8),
        branches,
        ..Operation::default()
    }
}

fn word_or_byte(word: Word) -> Operation {
    let (has_register, loads) = (word.bit(25), word.bit(20));
    let is_scaled = has_register && !word.is(0xFF0, 0);
    let branches = loads && word.register(12) == 1 << PC;
    Operation {
        cycles: 1 + u32::from(is_scaled) + if branches { 4 } else { 0 },
        reads: word.register(16) | word.register_if(has_register, 0) | word.register_if(!loads, 12),
        late: word.register_if(loads && !branches, 12),
        lateness: 1 + u32::from(word.bit(22)),
        branches,
        ..Operation::default()
    }
}

fn halfword_or_pair(word: Word) -> Operation {
    let address = word.register(16) | word.register_if(!word.bit(22), 0);
    let data = word.register(12);
    let (cycles, stored, late, lateness) = match (word.bit(20), word.0 >> 5 & 3) {
        (true, _) => (1, 0, data, 2),
        (false, 1) => (1, data, 0, 0),
        (false, 2) => (2, 0, data << 1, 1),
        (false, _) => (2, data, 0, 0),
    };
    Operation { cycles, reads: address | stored, late, lateness, ..Operation::default() }
}

fn multiple(word: Word) -> Operation {
    let (list, base) = (word.0 & 0xFFFF, word.register(16));
    let count = list.count_ones();
    let whole = Operation { cycles: count.max(2), reads: base, ..Operation::default() };
    match (word.bit(20), word.bit(PC)) {
        (false, _) => Operation { reads: base | list & list.wrapping_neg(), ..whole },
        (true, true) => Operation { cycles: count + 4, branches: true, ..whole },
        (true, false) if count > 1 => Operation { late: 1 << list.ilog2(), lateness: 1, ..whole },
        (true, false) => whole,
    }
}

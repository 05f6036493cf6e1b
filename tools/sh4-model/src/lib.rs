//! The cycles that a Dreamcast's SH-4 would take for a trace of instructions.
//!
//! It executes nothing: an emulator supplies each instruction and its [`Operand`]. The figures
//! come from the SH7750 hardware manual and from measurements of a console published in
//! `skmp/shrike4-rtl`; the case `model/published-loops` holds the model to the latter.
//!
//! ```
//! use tinpan_sh4_model::{Model, Setup};
//!
//! const FADD_FR1_FR0: u16 = 0xF010;
//! let mut model = Model::new(Setup::default());
//! model.step(0x8C01_0000, FADD_FR1_FR0, 0);
//! assert_eq!(model.step(0x8C01_0002, FADD_FR1_FR0, 0), 3);
//! ```

mod bus;
mod decode;
mod instruction;
mod memory;
mod pipeline;

pub use instruction::Operand;

use decode::{Mode, decode};
use instruction::Flow;
use memory::Memory;
use pipeline::Pipeline;

/// The control registers that change timing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// `CCR.ORA`: half of the operand cache is a scratchpad.
    pub scratchpad: bool,
    /// `QACR0` and `QACR1` point the store queues at main RAM.
    pub queues_to_ram: bool,
}

/// What the tracer has to read just before `opcode` runs.
pub fn operand_of(opcode: u16) -> Operand {
    decode(opcode, Mode::default()).operand
}

/// An SH-4 whose caches start empty, with `FPSCR` as the C calling convention has it.
pub struct Model {
    pipeline: Pipeline,
    memory: Memory,
    mode: Mode,
    /// Cycles in which the whole pipeline stood still for memory.
    frozen: u64,
    now: u64,
    /// Where the next instruction has to be, unless it is a jump's target.
    next_pc: Option<u32>,
    is_in_delay_slot: bool,
    gaps: u64,
}

impl Model {
    /// An idle CPU.
    pub fn new(setup: Setup) -> Self {
        let (pipeline, memory) = (Pipeline::new(), Memory::new(setup));
        Self {
            pipeline,
            memory,
            mode: Mode::default(),
            frozen: 0,
            now: 0,
            next_pc: None,
            is_in_delay_slot: false,
            gaps: 0,
        }
    }

    /// Takes the next instruction, and gives the cycles by which it moved the clock.
    pub fn step(&mut self, pc: u32, opcode: u16, operand: u32) -> u64 {
        let instruction = decode(opcode, self.mode);
        self.mode.follow(opcode);
        let jumps = match instruction.flow {
            Flow::Straight => false,
            Flow::If { t } => t == (operand & 1 != 0),
            Flow::Always => true,
        };
        self.gaps += u64::from(self.next_pc.is_some_and(|next| next != pc));
        let leaves = self.is_in_delay_slot || (jumps && !instruction.has_delay_slot);
        self.next_pc = (!leaves).then_some(pc.wrapping_add(2));
        self.is_in_delay_slot = jumps && instruction.has_delay_slot;

        let issued = self.pipeline.issue(&instruction, jumps);
        let mut time = self.memory.fetch(pc, jumps, issued + self.frozen);
        if let Some((access, offset)) = instruction.access {
            let base = if instruction.operand == Operand::Nothing { pc & !3 } else { operand };
            for _ in 0..instruction.accesses {
                time = self.memory.access(access, base.wrapping_add_signed(offset), time);
            }
        }
        self.frozen = time - issued;
        time - std::mem::replace(&mut self.now, time)
    }

    /// Follows a write to the control registers.
    pub fn change(&mut self, setup: Setup) {
        self.memory.setup = setup;
    }

    /// How often an instruction did not follow from the one before: an interrupt, or a trace that
    /// has lost or repeated some.
    pub fn gaps(&self) -> u64 {
        self.gaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RAM: u32 = 0x8C10_0000;
    const LOAD: u16 = 0x6042; // mov.l @r4,r0
    const ADD: u16 = 0x7101; // add #1,r1

    /// The cycles of the last of `steps`, each an opcode and its operand.
    fn last(setup: Setup, steps: &[(u16, u32)]) -> u64 {
        let mut model = Model::new(setup);
        let costs = steps.iter().map(|&(opcode, operand)| model.step(0x8C01_0000, opcode, operand));
        costs.reduce(|_, cost| cost).unwrap()
    }

    #[test]
    fn only_independent_instructions_of_different_groups_pair() {
        const FADD: u16 = 0xF010;
        const MULTIPLY: u16 = 0x0237; // mul.l r3,r2
        for (second, cycles) in [(FADD, 0), (0x7201, 1), (0x6213, 1), (MULTIPLY, 1)] {
            assert_eq!(last(Setup::default(), &[(ADD, 0), (second, 0)]), cycles, "{second:04x}");
        }
    }

    #[test]
    fn a_product_takes_four_cycles_to_reach_sts() {
        assert_eq!(last(Setup::default(), &[(0x0237, 0), (0x001A, 0)]), 4);
    }

    #[test]
    fn a_paired_move_waits_for_both_registers() {
        let (fschg, fadd_to_fr1, copy_dr0) = ((0xF3FD, 0), (0xF120, 0), (0xF40C, 0));
        assert_eq!(last(Setup::default(), &[fschg, fadd_to_fr1, copy_dr0]), 3);
        assert_eq!(last(Setup::default(), &[fadd_to_fr1, copy_dr0]), 0);
    }

    #[test]
    fn the_scratchpad_never_misses_and_halves_the_cache() {
        let halved = Setup { scratchpad: true, ..Setup::default() };
        assert!(last(halved, &[(ADD, 0), (LOAD, 0x7C00_0000)]) <= 1);
        let mut steps = vec![(LOAD, RAM), (LOAD, RAM + 4096)];
        steps.extend([(ADD, 0); 20]);
        steps.push((LOAD, RAM));
        assert!(last(Setup::default(), &steps) <= 1);
        assert!(last(halved, &steps) >= 14);
    }
}

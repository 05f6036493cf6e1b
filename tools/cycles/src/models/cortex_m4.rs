//! The Cortex-M4F on memory without wait states. No load is pipelined with its neighbour, no store
//! is buffered, no `it` is folded, and no division ends early.

use super::thumb::{Class, classify};
use super::{Access, Instruction, Model, Timing};

/// The longest refill of the pipeline.
const REFILL: u32 = 3;

pub struct CortexM4;

impl Model for CortexM4 {
    fn block(&self, instructions: &[Instruction]) -> Vec<Timing> {
        instructions.iter().map(classify).map(timing).collect()
    }

    /// An unaligned access is split into aligned ones.
    fn access(&mut self, Access { address, bytes }: Access) -> u32 {
        match (bytes, address % bytes) {
            (_, 0) => 0,
            (4, 1 | 3) => 2,
            _ => 1,
        }
    }
}

fn timing(class: Class) -> Timing {
    let cycles = match class {
        Class::Simple | Class::ConditionalBranch | Class::Sleep | Class::HostCall => 1,
        Class::Transfer { .. } | Class::SpecialRegister | Class::ChangeState => 2,
        Class::FloatMovePair => 2,
        Class::Multiple { words } => 1 + words,
        Class::LoadAndBranch { words } => 1 + words + REFILL,
        Class::Branch | Class::BranchWithLink | Class::Barrier => 1 + REFILL,
        Class::FloatMultiplyAccumulate => 3,
        Class::Divide => 12,
        Class::FloatDivide => 14,
    };
    Timing {
        cycles,
        if_taken: if class == Class::ConditionalBranch { REFILL } else { 0 },
        is_watched: class == Class::Transfer { is_byte: false },
        calls_host: class == Class::HostCall,
    }
}

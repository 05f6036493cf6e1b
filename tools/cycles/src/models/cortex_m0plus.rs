//! The Cortex-M0+ with the single-cycle multiplier, on memory without wait states.

use super::thumb::{Class, classify};
use super::{Instruction, Model, Timing};

pub struct CortexM0Plus;

impl Model for CortexM0Plus {
    fn block(&self, instructions: &[Instruction]) -> Vec<Timing> {
        instructions.iter().map(classify).map(timing).collect()
    }
}

fn timing(class: Class) -> Timing {
    let cycles = match class {
        Class::Transfer { .. } | Class::Branch | Class::Sleep => 2,
        Class::Multiple { words } => 1 + words,
        Class::LoadAndBranch { words } => 3 + words,
        Class::BranchWithLink | Class::SpecialRegister | Class::Barrier => 3,
        _ => 1,
    };
    Timing {
        cycles,
        if_taken: (class == Class::ConditionalBranch).into(),
        is_watched: false,
        calls_host: class == Class::HostCall,
    }
}

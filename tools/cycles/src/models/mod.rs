//! What each CPU takes for an instruction. A new CPU is one file here and one line in [`named`].

mod arm9;
mod cortex_m0plus;
mod cortex_m4;
mod thumb;

pub fn named(name: &str) -> Option<Box<dyn Model>> {
    match name {
        "arm926" => Some(Box::new(arm9::ARM926)),
        "arm9tdmi" => Some(Box::new(arm9::ARM9TDMI)),
        "cortex-m0plus" => Some(Box::new(cortex_m0plus::CortexM0Plus)),
        "cortex-m4" => Some(Box::new(cortex_m4::CortexM4)),
        _ => None,
    }
}

/// Where the manual gives a range, a model takes the upper figure.
pub trait Model: Send {
    /// Times each of a run of instructions, of which only the last can branch. It sees them
    /// together so that it can count interlocks.
    fn block(&self, instructions: &[Instruction]) -> Vec<Timing>;

    /// The cycles that one access by a watched instruction adds.
    fn access(&mut self, _access: Access) -> u32 {
        0
    }
}

#[derive(Clone, Copy)]
pub struct Instruction {
    pub address: u32,
    /// Sure only for a branch: near the end of a page, QEMU adds the halfword that it peeked at.
    pub bytes: u32,
    /// As stored, read as little-endian: Thumb's first halfword is the low one.
    pub bits: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Timing {
    /// Each time it runs.
    pub cycles: u32,
    /// More, if the next instruction to run is not the one after it.
    pub if_taken: u32,
    /// Its accesses go to [`Model::access`].
    pub is_watched: bool,
    /// It is the semihosting call.
    pub calls_host: bool,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub address: u32,
    pub bytes: u32,
}

//! Sorts Thumb instructions into the classes that the manuals time.

use super::Instruction;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// Whatever takes one cycle on every core.
    Simple,
    /// A load or store of one register.
    Transfer {
        is_byte: bool,
    },
    /// A load or store of a list or a pair.
    Multiple {
        words: u32,
    },
    /// A load of `pc` and so many words in all, or a table branch.
    LoadAndBranch {
        words: u32,
    },
    Branch,
    BranchWithLink,
    ConditionalBranch,
    /// `mrs` and `msr`.
    SpecialRegister,
    Barrier,
    /// `wfi` and `wfe`.
    Sleep,
    /// `cpsid` and `cpsie`.
    ChangeState,
    Divide,
    /// Between two core registers and the FPU.
    FloatMovePair,
    FloatMultiplyAccumulate,
    /// `vdiv` and `vsqrt`.
    FloatDivide,
    HostCall,
}

pub fn classify(instruction: &Instruction) -> Class {
    let (first, second) = (instruction.bits & 0xFFFF, instruction.bits >> 16);
    if first < 0xE800 { narrow(first) } else { wide(first, second) }
}

fn narrow(op: u32) -> Class {
    let list = |mask: u32| (op & mask).count_ones();
    match op {
        // `add pc, rm` and `mov pc, rm`.
        _ if op & 0xFD87 == 0x4487 => Class::Branch,
        0x4700..=0x47FF | 0xE000..=0xE7FF => Class::Branch,
        0x5400..=0x57FF | 0x5C00..=0x5DFF | 0x7000..=0x7FFF => Class::Transfer { is_byte: true },
        0x4800..=0x9FFF => Class::Transfer { is_byte: false },
        // `cbz` and `cbnz`.
        _ if op & 0xF500 == 0xB100 => Class::ConditionalBranch,
        0xB400..=0xB5FF | 0xBC00..=0xBCFF => Class::Multiple { words: list(0x1FF) },
        0xBD00..=0xBDFF => Class::LoadAndBranch { words: list(0x1FF) },
        0xB660..=0xB67F => Class::ChangeState,
        0xBEAB => Class::HostCall,
        0xBF20 | 0xBF30 => Class::Sleep,
        0xC000..=0xCFFF => Class::Multiple { words: list(0xFF) },
        0xD000..=0xDDFF => Class::ConditionalBranch,
        _ => Class::Simple,
    }
}

fn wide(first: u32, second: u32) -> Class {
    let is_load = first & 0x10 != 0;
    match first {
        0xE800..=0xE9FF if first & 0x40 == 0 => match second.count_ones() {
            words if is_load && second & 0x8000 != 0 => Class::LoadAndBranch { words },
            words => Class::Multiple { words },
        },
        0xE8D0..=0xE8DF if second & 0xE0 == 0 => Class::LoadAndBranch { words: 1 },
        // The exclusive loads and stores.
        0xE840..=0xE85F | 0xE8C0..=0xE8DF => Class::Transfer { is_byte: false },
        0xE800..=0xE9FF => Class::Multiple { words: 2 },
        0xEC00..=0xEEFF => float(first, second),
        0xF000..=0xF7FF if second & 0x8000 != 0 => control(first, second),
        0xF800..=0xF9FF => match (first >> 5) & 3 {
            2 if is_load && second >> 12 == 15 => Class::LoadAndBranch { words: 1 },
            size => Class::Transfer { is_byte: size == 0 },
        },
        0xFB90..=0xFB9F | 0xFBB0..=0xFBBF => Class::Divide,
        _ => Class::Simple,
    }
}

fn control(first: u32, second: u32) -> Class {
    match (second & 0x5000, first) {
        (0x5000, _) => Class::BranchWithLink,
        (0x1000, _) => Class::Branch,
        (_, 0xF380..=0xF39F | 0xF3E0..=0xF3FF) => Class::SpecialRegister,
        (_, 0xF3B0..=0xF3BF) => Class::Barrier,
        (_, 0xF3A0..=0xF3AF) => Class::Simple,
        _ => Class::ConditionalBranch,
    }
}

fn float(first: u32, second: u32) -> Class {
    let is_arithmetic = second & 0x10 == 0;
    match first {
        0xEC40..=0xEC5F => Class::FloatMovePair,
        // `vldr` and `vstr`, of a single or a double.
        _ if first & 0xFF20 == 0xED00 => Class::Multiple { words: 1 + ((second >> 8) & 1) },
        0xEC00..=0xEDFF => Class::Multiple { words: second & 0xFF },
        _ if !is_arithmetic => Class::Simple,
        _ => match first & 0xB0 {
            0x00 | 0x10 | 0x90 | 0xA0 => Class::FloatMultiplyAccumulate,
            0x80 => Class::FloatDivide,
            0xB0 if first & 0xF == 1 && second & 0xC0 == 0xC0 => Class::FloatDivide,
            _ => Class::Simple,
        },
    }
}

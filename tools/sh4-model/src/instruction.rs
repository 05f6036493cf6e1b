//! What the pipeline needs to know of an instruction.

/// A set of registers, one bit each.
pub(crate) type Registers = u64;

pub(crate) const R0: Registers = 1;
/// The first of 32: two banks of 16.
pub(crate) const FIRST_FLOAT: u16 = 16;
pub(crate) const T: Registers = 1 << 48;
pub(crate) const FPUL: Registers = 1 << 49;
pub(crate) const MAC: Registers = 1 << 50;
pub(crate) const PR: Registers = 1 << 51;

/// The value that goes with an instruction in a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Any.
    Nothing,
    /// This general register.
    Register(u8),
    /// This general register plus R0.
    Indexed(u8),
    /// GBR.
    Gbr,
    /// SR, for its T bit.
    Status,
}

/// The manual's issue groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// Moves and compares, which also pair with each other. Untaken branches behave alike.
    Mt,
    Ex,
    Ls,
    Fe,
    /// Pairs with nothing.
    Co,
}

/// A unit that instructions keep busy after they issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    None,
    /// SHAD and SHLD, which cannot issue two cycles after any load.
    Shifter,
    /// The FPU's first ordinary stage, which the integer multiplier shares.
    Scalar,
    /// The stage before that, held for this many cycles.
    Vector(u8),
    /// `Scalar`, then the divider for this many cycles.
    Divider(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Load,
    Store,
    /// MOVCA.L.
    Allocate,
    Prefetch,
    /// OCBWB.
    WriteBack,
    /// OCBP.
    Purge,
    /// OCBI.
    Invalidate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Straight,
    If { t: bool },
    Always,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub group: Group,
    pub issue_cycles: u8,
    pub unit: Unit,
    pub reads: Registers,
    /// Registers that are stored, and so are needed a cycle later.
    pub stores: Registers,
    /// Results and their latencies.
    pub writes: [(Registers, u8); 3],
    pub flow: Flow,
    pub has_delay_slot: bool,
    /// What it does to memory, and how far from its operand.
    pub access: Option<(Access, i32)>,
    pub accesses: u8,
    pub operand: Operand,
}

impl Instruction {
    pub fn new(group: Group, reads: Registers) -> Self {
        Self {
            group,
            issue_cycles: 1,
            unit: Unit::None,
            reads,
            stores: 0,
            writes: [(0, 0); 3],
            flow: Flow::Straight,
            has_delay_slot: false,
            access: None,
            accesses: 1,
            operand: Operand::Nothing,
        }
    }

    pub fn gives(mut self, registers: Registers, latency: u8) -> Self {
        self.writes.rotate_right(1);
        self.writes[0] = (registers, latency);
        self
    }

    pub fn takes(self, issue_cycles: u8) -> Self {
        Self { issue_cycles, ..self }
    }

    pub fn on(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub fn storing(self, stores: Registers) -> Self {
        Self { stores, ..self }
    }

    pub fn at(mut self, access: Access, operand: Operand, offset: i32) -> Self {
        self.reads |= match operand {
            Operand::Register(register) => 1 << register,
            Operand::Indexed(register) => 1 << register | R0,
            _ => 0,
        };
        Self { access: Some((access, offset)), operand, ..self }
    }

    pub fn delayed_jump(self) -> Self {
        Self { flow: Flow::Always, has_delay_slot: true, ..self }
    }
}

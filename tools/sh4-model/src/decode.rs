//! From an opcode to its group, registers and latencies. Floats are taken to be single.

use crate::instruction::Access::{self, Load, Store};
use crate::instruction::Group::{Co, Ex, Fe, Ls, Mt};
use crate::instruction::Operand::{self, Gbr, Indexed, Nothing, Register};
use crate::instruction::{FIRST_FLOAT, FPUL, Flow, Instruction, MAC, PR, R0, Registers, T, Unit};

/// The bits of `FPSCR` that change which registers an opcode names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mode {
    pairs: bool,
    other_bank: bool,
}

impl Mode {
    pub(crate) fn follow(&mut self, opcode: u16) {
        const FSCHG: u16 = 0xF3FD;
        const FRCHG: u16 = 0xFBFD;
        self.pairs ^= opcode == FSCHG;
        self.other_bank ^= opcode == FRCHG;
    }

    /// `count` registers from `first`, where 16 to 31 are the bank that is not in use.
    fn floats(self, first: u8, count: u8) -> Registers {
        ((1 << count) - 1) << (FIRST_FLOAT + u16::from(first ^ (u8::from(self.other_bank) << 4)))
    }

    /// What an FMOV means by `register`.
    fn moved(self, register: u8) -> Registers {
        match self.pairs {
            true => self.floats(register & 14 | (register & 1) << 4, 2),
            false => self.floats(register, 1),
        }
    }
}

fn load(to: Registers, from: Operand, offset: i32) -> Instruction {
    Instruction::new(Ls, 0).at(Load, from, offset).gives(to, 2)
}

fn store(from: Registers, to: Operand, offset: i32) -> Instruction {
    Instruction::new(Ls, from).at(Store, to, offset)
}

fn alu(reads: Registers, writes: Registers) -> Instruction {
    Instruction::new(Ex, reads).gives(writes, 1)
}

fn compare(reads: Registers) -> Instruction {
    Instruction::new(Mt, reads).gives(T, 1)
}

fn multiply(reads: Registers) -> Instruction {
    Instruction::new(Co, reads).takes(2).on(Unit::Scalar).gives(MAC, 4)
}

pub(crate) fn decode(opcode: u16, mode: Mode) -> Instruction {
    let [family, n, m, low] = [12, 8, 4, 0].map(|shift| (opcode >> shift) as u8 & 15);
    let (rn, rm): (Registers, Registers) = (1 << n, 1 << m);
    let (small, byte) = (i32::from(low), i32::from(opcode & 255));
    let cache = |access| Instruction::new(Ls, 0).at(access, Register(n), 0);
    let control = |reads| Instruction::new(Co, reads);
    let system = match m {
        0 | 1 => MAC,
        2 => PR,
        5 => FPUL,
        _ => 0,
    };
    match (family, m, low) {
        (0, _, 2) => control(0).takes(2).gives(rn, 2), // stc
        (0, 0 | 2, 3) => control(rn).takes(2).gives(if m == 0 { PR } else { 0 }, 3).delayed_jump(),
        (0, 8, 3) => cache(Access::Prefetch),
        (0, 9, 3) => cache(Access::Invalidate),
        (0, 10, 3) => cache(Access::Purge),
        (0, 11, 3) => cache(Access::WriteBack),
        (0, 12, 3) => cache(Access::Allocate),
        (0, _, 4..=6) => store(rm, Indexed(n), 0),
        (0, _, 7) | (2, _, 14 | 15) | (3, _, 5 | 13) => multiply(rn | rm),
        (0, 0 | 1, 8) => compare(0),           // clrt, sett
        (0, 2, 8) => control(0).gives(MAC, 3), // clrmac
        (0, 0, 9) => Instruction::new(Mt, 0),  // nop
        (0, 1, 9) => alu(0, T),                // div0u
        (0, 2, 9) => alu(T, rn),               // movt
        (0, 5, 10) => Instruction::new(Ls, FPUL).gives(rn, 3),
        (0, 2, 10) => control(PR).takes(2).gives(rn, 2),
        (0, _, 10) => control(system).gives(rn, 3), // sts
        (0, 0, 11) => control(PR).takes(2).delayed_jump(), // rts
        (0, _, 12..=14) => load(rn, Indexed(m), 0),
        // mac.l and mac.w. Both reads are charged to the first operand's line.
        (0 | 4, _, 15) => {
            Instruction { accesses: 2, ..multiply(rn).at(Load, Register(m), 0).gives(rn | rm, 2) }
        }
        (1, ..) => store(rm, Register(n), small * 4),
        (2, _, 0..=2) => store(rm, Register(n), 0),
        (2, _, 4..=6) => store(rm, Register(n), -(1 << (low - 4))).gives(rn, 1),
        (2, _, 7) => alu(rn | rm, T), // div0s
        (2, _, 8 | 12) | (3, _, 0 | 2 | 3 | 6 | 7) => compare(rn | rm),
        (2, ..) | (3, _, 8 | 12) => alu(rn | rm, rn),
        (3, ..) => alu(rn | rm | T, rn | T), // div1, and sums with carry
        (4, _, 12 | 13) => alu(rn | rm, rn).on(Unit::Shifter),
        (4, 1, 1 | 5) => compare(rn),
        (4, _, 0 | 1) | (4, 0, 4 | 5) => alu(rn, rn | T), // shifts by one, dt
        (4, _, 4 | 5) => alu(rn | T, rn | T),
        (4, _, 8 | 9) => alu(rn, rn),
        // sts.l, stc.l
        (4, _, 2 | 3) => (control(system).takes(if m == 2 || low == 3 { 2 } else { 1 }))
            .at(Store, Register(n), -4)
            .gives(rn, 1),
        // lds.l, ldc.l
        (4, _, 6 | 7) => (control(0).takes(if m == 2 || low == 7 { 2 } else { 1 }))
            .at(Load, Register(n), 0)
            .gives(rn, 1)
            .gives(system, 3),
        (4, 5, 10) => Instruction::new(Ls, rn).gives(FPUL, 1),
        (4, 6, 10) => control(rn).takes(4), // FPSCR holds up the FPU for that long
        (4, _, 10) => control(rn).takes(if m == 2 { 2 } else { 1 }).gives(system, 3),
        (4, 1, 11) => control(0).takes(23).at(Access::Purge, Register(n), 0).gives(T, 23), // tas.b
        (4, _, 11) => control(rn).takes(2).gives(if m == 0 { PR } else { 0 }, 3).delayed_jump(),
        (4, _, 14) => control(rn).takes(if m == 0 { 5 } else { 3 }), // ldc
        (5, ..) => load(rn, Register(m), small * 4),
        (6, _, 0..=2) => load(rn, Register(m), 0),
        (6, _, 3) => Instruction::new(Mt, rm).gives(rn, 0),
        (6, _, 4..=6) => load(rn, Register(m), 0).gives(rm & !rn, 1),
        (6, _, 10) => alu(rm | T, rn | T), // negc
        (6, ..) => alu(rm, rn),
        (7, ..) => alu(rn, rn),
        (8, ..) => match n {
            0 | 1 => store(R0, Register(m), small << n),
            4 | 5 => load(R0, Register(m), small << (n - 4)),
            8 => compare(R0),
            _ => Instruction {
                flow: Flow::If { t: n & 2 == 0 },
                has_delay_slot: n & 4 != 0,
                operand: Operand::Status,
                ..Instruction::new(Mt, T)
            },
        },
        (9, ..) => load(rn, Nothing, 4 + byte * 2),
        (10, ..) => Instruction::new(Mt, 0).delayed_jump(),
        (11, ..) => Instruction::new(Mt, 0).gives(PR, 2).delayed_jump(),
        (12, ..) => match n {
            0..=2 => store(R0, Gbr, byte << n),
            4..=6 => load(R0, Gbr, byte << (n - 4)),
            7 => alu(0, R0),
            8 => compare(R0),
            9..=11 => alu(R0, R0),
            _ => control(R0).takes(7),
        },
        (13, ..) => load(rn, Nothing, 4 + byte * 4),
        (14, ..) => alu(0, rn),
        (15, ..) => decode_float([n, m, low], mode),
        _ => control(0).takes(5), // rte, sleep, ldtlb, and the S bit
    }
}

fn decode_float([n, m, low]: [u8; 3], mode: Mode) -> Instruction {
    let one = |register| mode.floats(register, 1);
    let (frn, frm) = (one(n), one(m));
    let scalar = |reads| Instruction::new(Fe, reads).on(Unit::Scalar);
    let vector = |reads, cycles| Instruction::new(Fe, reads).on(Unit::Vector(cycles));
    let transfer = |reads, writes| Instruction::new(Ls, reads).gives(writes, 0);
    let save = |to, offset| store(0, to, offset).storing(mode.moved(m));
    match (low, m) {
        (0..=2, _) => scalar(frn | frm).gives(frn, 3),
        (3, _) => scalar(frn | frm).on(Unit::Divider(10)).gives(frn, 12),
        (4 | 5, _) => scalar(frn | frm).gives(T, 3),
        (6, _) => load(mode.moved(n), Indexed(m), 0),
        (7, _) => save(Indexed(n), 0),
        (8, _) => load(mode.moved(n), Register(m), 0),
        (9, _) => load(mode.moved(n), Register(m), 0).gives(1 << m, 1),
        (10, _) => save(Register(n), 0),
        (11, _) => save(Register(n), if mode.pairs { -8 } else { -4 }).gives(1 << n, 1),
        (12, _) => transfer(mode.moved(m), mode.moved(n)),
        (14, _) => scalar(one(0) | frn | frm).gives(frn, 3), // fmac
        (_, 0) => transfer(FPUL, frn),
        (_, 1) => transfer(frn, FPUL),
        (_, 2 | 10) => scalar(FPUL).gives(frn, 3),
        (_, 3 | 11) => scalar(frn).gives(FPUL, 3),
        (_, 4 | 5) => transfer(frn, frn),
        (_, 6) => scalar(frn).on(Unit::Divider(9)).gives(frn, 11),
        (_, 7) => vector(frn, 3).gives(frn, 6), // fsrra
        (_, 8 | 9) => transfer(0, frn),
        // fipr
        (_, 14) => {
            vector(mode.floats(n & 12, 4) | mode.floats((n & 3) << 2, 4), 1).gives(one(n | 3), 4)
        }
        _ if n & 1 == 0 => vector(FPUL, 4).gives(frn, 6).gives(one(n + 1), 7), // fsca
        // ftrv
        _ if n & 3 == 1 => vector(mode.floats(n & 12, 4) | mode.floats(16, 16), 4)
            .gives(mode.floats(n & 12, 2), 5)
            .gives(one(n & 12 | 2), 6)
            .gives(one(n | 3), 7),
        _ => scalar(0), // fschg, frchg
    }
}

//! Encodes, at compile time, the few ARM instructions that the pattern routines are made of.

/// A register's number.
pub(super) type Register = u32;

pub(super) const SP: Register = 13;
pub(super) const LR: Register = 14;
pub(super) const PC: Register = 15;

/// The second operand of a data instruction. Shifts are in bits, below 32.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Lsl(Register, u32),
    Lsr(Register, u32),
    Ror(Register, u32),
    /// 0xFF in this byte of the word.
    Byte(u32),
}

impl Operand {
    const fn bits(self) -> u32 {
        match self {
            // A shift of 0 to the right would encode another operation.
            Self::Lsr(register, 0) | Self::Ror(register, 0) => register,
            Self::Lsl(register, bits) => bits << 7 | register,
            Self::Lsr(register, bits) => bits << 7 | 0x20 | register,
            Self::Ror(register, bits) => bits << 7 | 0x60 | register,
            Self::Byte(byte) => 1 << 25 | ((16 - 4 * byte) % 16) << 8 | 0xFF,
        }
    }
}

/// When a branch is taken.
#[derive(Clone, Copy)]
pub(super) enum Condition {
    CarrySet = 0x2,
    Minus = 0x4,
    /// Carry set, and not zero.
    Higher = 0x8,
}

const ALWAYS: u32 = 0xE << 28;

/// Code with room for `WORDS` words. What does not fit is only counted.
pub(super) struct Assembler<const WORDS: usize> {
    pub(super) words: [u32; WORDS],
    pub(super) length: usize,
}

impl<const WORDS: usize> Assembler<WORDS> {
    pub(super) const fn new() -> Self {
        Self { words: [0; _], length: 0 }
    }

    const fn put(&mut self, word: u32) {
        if self.length < WORDS {
            self.words[self.length] = word;
        }
        self.length += 1;
    }

    const fn data(&mut self, opcode: u32, to: Register, first: Register, second: Operand) {
        self.put(ALWAYS | opcode << 20 | first << 16 | to << 12 | second.bits());
    }

    pub(super) const fn and(&mut self, to: Register, first: Register, second: Operand) {
        self.data(0x00, to, first, second);
    }

    pub(super) const fn add(&mut self, to: Register, first: Register, second: Operand) {
        self.data(0x08, to, first, second);
    }

    pub(super) const fn orr(&mut self, to: Register, first: Register, second: Operand) {
        self.data(0x18, to, first, second);
    }

    pub(super) const fn mov(&mut self, to: Register, from: Operand) {
        self.data(0x1A, to, 0, from);
    }

    pub(super) const fn movs(&mut self, to: Register, from: Operand) {
        self.data(0x1B, to, 0, from);
    }

    /// `mul to, wide, narrow`. The time depends on `narrow`.
    pub(super) const fn mul(&mut self, to: Register, wide: Register, narrow: Register) {
        assert!(to != wide, "ARMv4 leaves that undefined");
        self.put(ALWAYS | to << 16 | narrow << 8 | 0x90 | wide);
    }

    /// `mla sum, wide, narrow, sum`.
    pub(super) const fn mla(&mut self, sum: Register, wide: Register, narrow: Register) {
        self.put(ALWAYS | 1 << 21 | sum << 16 | sum << 12 | narrow << 8 | 0x90 | wide);
    }

    /// `str value, [base], #bytes`.
    pub(super) const fn str_then_add(&mut self, value: Register, base: Register, bytes: u32) {
        self.put(ALWAYS | 0x0480_0000 | base << 16 | value << 12 | bytes);
    }

    /// `ldm base, {registers}`, with `base!` if it `advances`. The registers are in rising order.
    pub(super) const fn ldm(&mut self, base: Register, advances: bool, mut registers: &[Register]) {
        let mut word = ALWAYS | 0x0890_0000 | (advances as u32) << 21 | base << 16;
        while let [register, rest @ ..] = registers {
            (word, registers) = (word | 1 << *register, rest);
        }
        self.put(word);
    }

    /// A branch forwards, which [`Assembler::land`] completes.
    pub(super) const fn branch(&mut self, condition: Condition) -> usize {
        self.put((condition as u32) << 28 | 0x0A00_0000);
        self.length - 1
    }

    /// Points `branch` at the next instruction.
    pub(super) const fn land(&mut self, branch: usize) {
        if branch < WORDS {
            self.words[branch] |= (self.length - branch - 2) as u32;
        }
    }
}

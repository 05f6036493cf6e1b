//! The routines that add one block of one voice, worked out at compile time.
//!
//! There is one for each pattern, and in it a variant for each of the four places in a word at
//! which a block can start. Nothing is generated or patched at run time.
//!
//! A routine is entered as `driver.s` says, and clobbers r8, r9, r11 and sp. It takes 18 cycles
//! with its entry, 4 for each word from ROM and 4 for each `ldm`, and 4 to 6 for every two frames.

use tinpan::mixer::Arithmetic;
use tinpan_gba_reference::Patterned;

use super::assembler::Operand::{Byte, Lsl, Lsr, Ror};
use super::assembler::{Assembler, Condition, LR, Operand, PC, Register, SP};

const POSITION: Register = 8;
const STEP: Register = 9;
const GAIN: Register = 10;
const SOURCE: Register = 11;
/// Holds 0x00FF00FF.
const MASK: Register = 12;
/// Two samples, one in each half.
const PAIR: Register = SP;

const ENTRY: [Register; 5] = [POSITION, STEP, GAIN, SOURCE, PC];

/// Where words of samples go. Only a block's last load may take the third.
const WORD_REGISTERS: [Register; 3] = [POSITION, STEP, SOURCE];

const BLOCK: u32 = Patterned::GRID as u32;
const PATTERNS: usize = Patterned::PATTERNS as usize;
const CODE_WORDS: usize = assemble::<0>().1.length;

#[repr(C)]
pub(super) struct Routines {
    /// Where each pattern's routine starts, in bytes from here.
    starts: [usize; PATTERNS],
    code: [u32; CODE_WORDS],
}

#[cfg_attr(target_arch = "arm", unsafe(link_section = ".iwram.tinpan_gba_patterns"))]
pub(super) static ROUTINES: Routines = {
    let (starts, code) = assemble();
    Routines { starts, code: code.words }
};

const fn assemble<const WORDS: usize>() -> ([usize; PATTERNS], Assembler<WORDS>) {
    let (mut starts, mut code, mut index) = ([0; PATTERNS], Assembler::new(), 0);
    while index < PATTERNS {
        starts[index] = size_of_val(&starts) + 4 * code.length;
        routine(&mut code, index as u32 + 1);
        index += 1;
    }
    (starts, code)
}

const fn routine<const WORDS: usize>(code: &mut Assembler<WORDS>, pattern: u32) {
    code.add(SOURCE, SOURCE, Lsr(POSITION, 16));
    code.add(POSITION, POSITION, Lsl(STEP, BLOCK.ilog2()));
    code.str_then_add(POSITION, LR, 4 * ENTRY.len() as u32);
    // Bit 1 of the address becomes the carry, and bit 0 the sign.
    code.movs(PAIR, Lsl(SOURCE, 31));
    let to_three = code.branch(Condition::Higher);
    let to_two = code.branch(Condition::CarrySet);
    let to_one = code.branch(Condition::Minus);
    Variant::write(code, pattern, 0);
    code.land(to_one);
    Variant::write(code, pattern, 1);
    code.land(to_two);
    Variant::write(code, pattern, 2);
    code.land(to_three);
    Variant::write(code, pattern, 3);
}

/// A variant as it is written. Bytes and words count from the word in which its block starts.
struct Variant<'a, const WORDS: usize> {
    code: &'a mut Assembler<WORDS>,
    /// The first word in registers.
    first: u32,
    /// The first word that is yet to be loaded.
    next: u32,
    /// How many words the block reads.
    words: u32,
}

impl<'a, const WORDS: usize> Variant<'a, WORDS> {
    const fn write(code: &'a mut Assembler<WORDS>, pattern: u32, alignment: u32) {
        let words = (alignment + Patterned::offset(pattern, BLOCK - 1)) / 4 + 1;
        let mut variant = Self { code, first: 0, next: 0, words };
        let (mut bytes, mut frame) = ([0; 4], 0);
        while frame < BLOCK {
            bytes[frame as usize % 4] = alignment + Patterned::offset(pattern, frame);
            if frame % 4 == 3 {
                variant.quad(frame / 4 * 2, bytes);
            }
            frame += 1;
        }
        variant.code.ldm(LR, false, &ENTRY);
    }

    /// Adds frames 0 and 2 of four to the sums in `even`, and frames 1 and 3 to the next register.
    const fn quad(&mut self, even: Register, [a, b, c, d]: [u32; 4]) {
        let odd = even + 1;
        self.fetch(a);
        if a == b && c == d {
            self.pair(a, c);
            self.add_to_both(even, d);
        } else if self.is_loaded(d) && a % 4 == 2 && b == a + 1 && c % 4 == 0 && d == c + 1 {
            // The top of one word and the bottom of the next make the four frames.
            let (low, high) = (self.fetch(a), self.fetch(c));
            self.code.mov(low, Lsr(low, 16));
            self.code.orr(low, low, Lsl(high, 16));
            self.code.and(PAIR, MASK, Lsr(low, 0));
            self.add(even);
            self.code.and(PAIR, MASK, Lsr(low, 8));
            self.add(odd);
        } else if self.is_loaded(b) && !self.is_loaded(c) {
            // A load falls between the frames of both pairs, and only one can wait in `PAIR`.
            self.single(b, 0);
            self.add(odd);
            self.pair(a, c);
            self.add(even);
            self.single(d, 2);
            self.add(odd);
        } else {
            self.pair(a, c);
            self.add(even);
            self.pair(b, d);
            self.add(odd);
        }
    }

    const fn add(&mut self, sums: Register) {
        self.code.mla(sums, PAIR, GAIN);
    }

    /// One product serves both, if a register is spare once all before byte `kept` is done with.
    const fn add_to_both(&mut self, even: Register, kept: u32) {
        let spare = if kept / 4 > self.first {
            WORD_REGISTERS[0]
        } else if self.next == self.words && self.next - self.first < 3 {
            SOURCE
        } else {
            self.add(even);
            return self.add(even + 1);
        };
        self.code.mul(spare, PAIR, GAIN);
        self.code.add(even, even, Lsl(spare, 0));
        self.code.add(even + 1, even + 1, Lsl(spare, 0));
    }

    /// Puts byte `low` in the low half of `PAIR`, and the later byte `high` in its high half.
    const fn pair(&mut self, low: u32, high: u32) {
        let (word, from, to) = (self.fetch(low), low % 4, high % 4);
        if high == low + 2 && from < 2 {
            self.code.and(PAIR, MASK, Lsr(word, 8 * from));
        } else if high == low && from % 2 == 0 {
            self.code.and(PAIR, word, Byte(from));
            self.code.orr(PAIR, PAIR, Ror(PAIR, 16));
        } else if from == 3 && to == 2 && self.is_loaded(high) {
            let other = self.fetch(high);
            self.code.and(PAIR, other, Byte(2));
            self.code.orr(PAIR, PAIR, Lsr(word, 24));
        } else {
            // The second byte is shifted to two places from the first. Its shift must bring zeros
            // over the first, so that goes to the same half of the word as the second is in.
            let place = if from / 2 == to / 2 { from } else { to & 2 };
            if place == from {
                self.code.and(PAIR, word, Byte(from));
            } else {
                self.code.mov(PAIR, shifted(word, from, place));
            }
            let other = self.fetch(high);
            self.code.orr(PAIR, PAIR, shifted(other, to, place ^ 2));
            self.code.and(PAIR, MASK, Ror(PAIR, 8 * place));
        }
    }

    /// Puts `byte` alone in `PAIR`, as its byte `place`, which is 0 or 2.
    const fn single(&mut self, byte: u32, place: u32) {
        let (word, from) = (self.fetch(byte), byte % 4);
        if from == place {
            self.code.and(PAIR, word, Byte(place));
        } else if from / 2 != place / 2 {
            self.code.and(PAIR, MASK, shifted(word, from, place));
        } else {
            self.code.and(PAIR, word, Byte(from));
            self.code.mov(PAIR, Lsr(PAIR, 8));
        }
    }

    const fn is_loaded(&self, byte: u32) -> bool {
        byte / 4 < self.next
    }

    /// The register that holds `byte`, after a load if that takes one. `ldm` ignores the low two
    /// bits of its address.
    const fn fetch(&mut self, byte: u32) -> Register {
        if !self.is_loaded(byte) {
            let left = self.words - self.next;
            let count = if left <= WORD_REGISTERS.len() as u32 { left } else { 2 };
            self.code.ldm(SOURCE, count < left, WORD_REGISTERS.split_at(count as usize).0);
            (self.first, self.next) = (self.next, self.next + count);
        }
        WORD_REGISTERS[(byte / 4 - self.first) as usize]
    }
}

/// `word`, with its byte `from` shifted to be byte `to`.
const fn shifted(word: Register, from: u32, to: u32) -> Operand {
    if from < to { Lsl(word, 8 * (to - from)) } else { Lsr(word, 8 * (from - to)) }
}

//! What differs between the two CPUs.

use std::fmt;

/// A CPU that the bridge generates C for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cpu {
    /// The Motorola 68000.
    M68000,
    /// The little-endian Hitachi SH-4, with its FPU in single precision between calls.
    Sh4,
}

/// The generated C means what the IR means only under these flags.
const EXACT_SEMANTICS: &[&str] = &[
    "-std=gnu11",
    "-ffreestanding",
    "-fno-strict-aliasing",
    "-fno-strict-overflow",
    "-fno-delete-null-pointer-checks",
    "-fno-aggressive-loop-optimizations",
    "-ffp-contract=off",
    "-fno-math-errno",
];

const CODE_QUALITY: &[&str] = &[
    "-O2",
    // LLVM has already inlined; a second round would only merge stack frames.
    "-fno-inline",
    "-fno-tree-loop-distribute-patterns",
    "-fomit-frame-pointer",
    "-ffunction-sections",
    // Line tables, which name the Rust source.
    "-g1",
];

impl Cpu {
    /// Both CPUs.
    pub const ALL: [Self; 2] = [Self::M68000, Self::Sh4];

    /// The name of the rustc target, and the value of `cfg(tinpan_cpu)`.
    pub fn name(self) -> &'static str {
        match self {
            Self::M68000 => "m68000",
            Self::Sh4 => "sh4",
        }
    }

    /// The rustc target specification, in JSON.
    ///
    /// rustc knows no SH-4, so little-endian MIPS stands in: it has integer and float `asm!`
    /// operands, and its C calling convention leaves by-value structs recognisable in the IR.
    pub fn target_spec(self) -> &'static str {
        match self {
            Self::M68000 => include_str!("../machine/m68000.json"),
            Self::Sh4 => include_str!("../machine/sh4.json"),
        }
    }

    /// The `target datalayout` of IR built with [`Self::target_spec`].
    pub fn data_layout(self) -> &'static str {
        match self {
            Self::M68000 => "E-m:e-p:32:16:32-i8:8:8-i16:16:16-i32:16:32-n8:16:32-a:0:16-S16",
            Self::Sh4 => "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64",
        }
    }

    /// The flags that gcc must be given for a [`Translation`](crate::Translation).
    pub fn gcc_flags(self) -> Vec<&'static str> {
        let machine: &[&str] = match self {
            Self::M68000 => &["-m68000", "-mstrict-align"],
            Self::Sh4 => &["-ml", "-m4-single", "-mieee"],
        };
        [machine, EXACT_SEMANTICS, CODE_QUALITY].concat()
    }

    /// Assembly for the memory and arithmetic routines that translated code calls.
    pub fn support_routines(self) -> &'static str {
        match self {
            Self::M68000 => concat!(
                include_str!("../machine/m68000_arithmetic.s"),
                include_str!("../machine/m68000_memory.s")
            ),
            Self::Sh4 => include_str!("../machine/sh4_memory.s"),
        }
    }

    pub(crate) fn is_big_endian(self) -> bool {
        self == Self::M68000
    }

    /// The alignment that any access is content with, and all that the stack has.
    pub(crate) fn word_align(self) -> u32 {
        match self {
            Self::M68000 => 2,
            Self::Sh4 => 4,
        }
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::M68000 => "68000",
            Self::Sh4 => "SH-4",
        })
    }
}

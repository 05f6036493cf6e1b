//! Why a program was refused.

use crate::{Cpu, RUSTC_VERSION};

/// A reason why a module cannot be translated.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The IR comes from a compiler other than the pinned one.
    #[error("the 68000 and SH-4 builds need rustc {RUSTC_VERSION}, but this is {found}")]
    WrongCompiler {
        /// How the compiler names itself.
        found: String,
    },
    /// The IR was not built with the CPU's target specification.
    #[error("the IR was not built for the {cpu}: its data layout is `{found}`")]
    WrongTarget {
        /// The CPU that was asked for.
        cpu: Cpu,
        /// The module's data layout.
        found: String,
    },
    /// A function or static uses something that has no exact translation.
    #[error("cannot translate `{item}`: {construct}\n  in the LLVM IR: {line}")]
    Untranslatable {
        /// The Rust path of the function or static. Inlined code is blamed on its caller.
        item: String,
        /// What it uses.
        construct: Construct,
        /// The start of the IR line that uses it.
        line: String,
    },
}

/// Something in the IR that has no exact translation.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Construct {
    /// An instruction, by its opcode.
    #[error("the instruction `{0}` is not supported")]
    Instruction(String),
    /// An `llvm.*` function.
    #[error("the intrinsic `{0}` is not supported")]
    Intrinsic(String),
    /// A type, or an attribute or calling convention in the place of one.
    #[error("the type or attribute `{0}` is not supported")]
    Type(String),
    /// A constant.
    #[error("the constant `{0}` is not supported")]
    Constant(String),
    /// An operand or clobber of `asm!`.
    #[error("the asm! operand `{0}` is not supported")]
    AsmOperand(String),
    /// An aggregate that rustc and gcc would pass differently.
    #[error(
        "a struct, union, array or 128-bit integer is passed or returned by value in an \
         `extern \"C\"` or exported function; pass a pointer"
    )]
    StructByValue,
    /// A function with a variable number of arguments.
    #[error("C-variadic functions are not supported")]
    Variadic,
    /// An interrupt handler that has arguments or a result, or that Rust calls.
    #[error("an interrupt handler takes nothing, returns nothing and is never called directly")]
    InterruptHandler,
    /// Anything else that is understood but refused.
    #[error("{0} is not supported")]
    Other(&'static str),
    /// IR that the parser does not understand.
    #[error("expected {expected}, found `{found}`")]
    Syntax {
        /// What may come here.
        expected: &'static str,
        /// What does.
        found: String,
    },
}

pub(crate) type Result<T, E = Construct> = std::result::Result<T, E>;

impl Construct {
    /// Blames this on `line` of the symbol with the link name `symbol`.
    pub(crate) fn at(self, symbol: &str, line: &str) -> Error {
        Error::Untranslatable {
            item: format!("{:#}", rustc_demangle::demangle(symbol)),
            construct: self,
            line: line.trim().chars().take(240).collect(),
        }
    }
}

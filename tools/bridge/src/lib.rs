//! Translates a whole Rust program from LLVM IR to C, so that gcc can compile it for the 68000
//! and the SH-4, for which LLVM has no dependable back end.
//!
//! Whatever cannot be translated exactly is an [`Error`]. This crate only turns text into text;
//! `tinpan-build` runs rustc before it and gcc after it.
//!
//! ```
//! use tinpan_bridge::{Cpu, Module};
//!
//! let ir = format!(
//!     r#"
//! target datalayout = "{}"
//! define i16 @double(i16 %x) {{
//!   %twice = shl i16 %x, 1
//!   ret i16 %twice
//! }}
//! !0 = !{{!"rustc version 1.95.0 (59807616e 2026-04-14)"}}
//! "#,
//!     Cpu::M68000.data_layout()
//! );
//! let program = Module::parse(&ir, Cpu::M68000)?.translate_program()?;
//! assert!(program.c.contains(r#"__asm__("double")"#));
//! # Ok::<(), tinpan_bridge::Error>(())
//! ```

mod analysis;
mod callbacks;
mod cpu;
mod emit;
mod error;
mod ir;

pub use cpu::Cpu;
pub use emit::Translation;
pub use error::{Construct, Error};
pub use ir::Module;

/// The one rustc release whose output the bridge is tested against.
pub const RUSTC_VERSION: &str = "1.95.0";

//! The Rust programs of the manual of release 9784eec, one in each file of `src/bin`.
//!
//! The text between `// From PAGE:` and `// End of the quotation.` is the manual's, and is never
//! edited. Where a page shows only a few lines, the rest of the file makes a program of them. The
//! Embassy task and the sample of `global_asm!` are left out, as they need a board's crates and an
//! asm file of the reader's.
#![no_std]

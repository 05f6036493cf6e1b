//! The C library. `tinpan lib` builds it for one machine, with that machine's crate as a feature
//! and its settings in the environment, and makes `tinpan.h` from this source.
//!
//! So the comments on what is exported are the header's. Arguments are pointers and 32-bit
//! integers only, which pass alike under every convention that these machines' compilers have.
#![no_std]
#![allow(clippy::missing_safety_doc, reason = "the header's rules for pointers hold for all")]

pub mod pack;
pub mod sources;

#[macro_use]
mod memory;

mod assets;
mod audio;
mod c2p;
mod machine;
mod settings;
mod status;
mod vertex;

#[cfg(test)]
mod tests;

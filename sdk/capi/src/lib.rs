//! The C library. `tinpan lib` builds it for one machine, with that machine's crate as a feature
//! and its settings in the environment, and makes `tinpan.h` from this source.
//!
//! So the comments on what is exported are the header's. Arguments are pointers and 32-bit
//! integers only, which pass alike under every convention that these machines' compilers have.
#![no_std]
#![allow(clippy::missing_safety_doc, reason = "the header's rules for pointers hold for all")]
#![cfg_attr(not(feature = "functions"), allow(dead_code, reason = "only packs are read"))]

pub mod pack;
#[cfg(feature = "functions")]
pub mod sources;

#[cfg(feature = "functions")]
#[macro_use]
mod memory;

#[cfg(feature = "functions")]
mod assets;
#[cfg(feature = "functions")]
mod audio;
#[cfg(feature = "functions")]
mod c2p;
#[cfg(feature = "functions")]
mod machine;
#[cfg(feature = "functions")]
mod settings;
mod status;
#[cfg(feature = "functions")]
mod vertex;

#[cfg(test)]
mod tests;

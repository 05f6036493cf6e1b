//! Maxmod's C interface for the Game Boy Advance, over Tinpan's player. Maxmod is the sound library
//! that most GBA games in C and C++ call. `tinpan lib --target gba --maxmod` builds this crate as
//! `libmm.a`, which such a game links in its place:
//!
//! ```c
//! irqSet(IRQ_VBLANK, mmVBlank);
//! mmInitDefault(soundbank_bin, 8);
//! mmStart(MOD_THEME, MM_PLAY_LOOP);
//! for (;;) { VBlankIntrWait(); mmFrame(); }
//! ```
//!
//! The *engine* holds one [`tinpan::Audio`] and Maxmod's settings. Games call it from their main loop
//! and from interrupts alike, so every change to it goes through a *queue*, and whichever call came
//! first carries out those that interrupt it. What it mixes goes to a *ring* of two video frames,
//! which DMA plays. `maxmod.h` documents each call, and `docs/maxmod.md` the whole.
#![no_std]

mod bank;
mod effects;
mod engine;
mod events;
mod kernel;
mod queue;
mod ring;
mod songs;
mod system;

#[cfg(target_arch = "arm")]
core::arch::global_asm!(include_str!("runtime.s"), include_str!("stack.s"), options(raw));

//! Tinpan on the Raspberry Pi Pico and Pico 2.
//!
//! A game reaches this crate through `tinpan-game`, with `tinpan build --target pico` or `pico2`.
//! It gets stereo sound from a PWM, a picture of 240x240 on an ST7789 display, and buttons. The
//! pins are those of Waveshare's Pico-LCD-1.3, unless the game has a [`wiring!`] of its own.
//!
//! The mixer, the renderer, the log and the timer are those of `tinpan-cortex-m`. This crate adds
//! the chip's start-up and its two drivers. It uses DMA channels 0 to 2, both DMA interrupts,
//! SysTick and PendSV, and leaves the second core asleep.
#![no_std]

#[cfg(feature = "chip")]
pub mod chip;
#[cfg(feature = "chip")]
pub mod display;
#[cfg(feature = "platform")]
pub mod platform;
#[cfg(feature = "chip")]
pub mod sound;
mod wiring;

#[cfg(feature = "rp2350")]
pub use rp235x_hal as hal;
#[cfg(feature = "rp2040")]
pub use rp2040_hal as hal;
pub use tinpan;
#[doc(hidden)]
pub use tinpan_cortex_m::__macros;
pub use wiring::{Rotation, Wiring};

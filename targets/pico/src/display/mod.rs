//! A 240x240 ST7789 display on SPI.
//!
//! The renderer draws on one of two pages of palette indices, while the other is being sent. A
//! picture takes 14.7 ms on the wire, so the display can show 67 a second.

mod bitmap;
mod pages;
mod panel;
mod transfer;

pub use bitmap::Bitmap;
pub use pages::Pages;
pub use panel::Panel;
pub use transfer::{unbooked_cycles, wait};

/// Pixels across, and down.
pub const SIDE: u16 = 240;

pub(crate) const PIXELS: usize = SIDE as usize * SIDE as usize;

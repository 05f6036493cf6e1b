//! Pointing the shifter at memory.

use core::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, Ordering::Relaxed};

use crate::registers::{HSCROLL, LINEWID, SHIFTMD, VBASEHI, VBASEMID};
use crate::{Colour, Hardware, Palette, vblank};

/// Bytes in one line of the screen.
pub(crate) const LINE_BYTES: u16 = 160;

/// Bytes in the screen.
pub(crate) const SCREEN_BYTES: usize = 200 * LINE_BYTES as usize;

/// What is shared with the vertical blank's handler. A page's number is bit 15 of its address.
#[repr(C)]
pub(crate) struct Video {
    /// The page that this frame shows.
    pub shown: AtomicU8,
    /// Whether each page needs the raster interrupt.
    pub is_rastered: [AtomicBool; 2],
    /// Whether the raster interrupt is armed.
    pub was_rastered: AtomicBool,
    /// The colours that wait for a page to be shown.
    pub colours: [AtomicU16; 16],
    /// That page's number plus 1, or 0 if there are none.
    pub colours_page: AtomicU8,
}

pub(crate) static VIDEO: Video = Video {
    shown: AtomicU8::new(0),
    is_rastered: [const { AtomicBool::new(false) }; 2],
    was_rastered: AtomicBool::new(false),
    colours: [const { AtomicU16::new(0) }; 16],
    colours_page: AtomicU8::new(0),
};

/// The right to use the display, which [`display!`](crate::display!) or
/// [`bitmap!`](crate::bitmap!) takes.
#[derive(Debug)]
pub struct Screen(pub(crate) ());

impl Screen {
    /// Shows the memory at `address`, a multiple of 256, and waits until it is on the screen.
    pub(crate) fn show(&mut self, address: usize) {
        VBASEHI.write((address >> 16) as u8);
        VBASEMID.write((address >> 8) as u8);
        // The shifter takes the address shortly before a vertical blank.
        vblank::wait();
        vblank::wait();
    }
}

/// Goes to low resolution, with every colour black to hide the desktop.
pub(crate) fn start() {
    const LOW_RESOLUTION: u8 = 0;
    wait_for_fresh_vblank();
    SHIFTMD.write(LOW_RESOLUTION);
    if Hardware::found().is_ste {
        LINEWID.write(0);
        HSCROLL.write(0);
    }
    Palette(()).set_all(&[Colour::BLACK; 16]);
}

/// Ends line doubling, and returns in a vertical blank.
pub(crate) fn stop() {
    VIDEO.colours_page.store(0, Relaxed);
    VIDEO.is_rastered.iter().for_each(|page| page.store(false, Relaxed));
    wait_for_fresh_vblank();
}

/// The first may have been pending for some time.
fn wait_for_fresh_vblank() {
    vblank::wait();
    vblank::wait();
}

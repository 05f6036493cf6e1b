//! Two planar pages that take turns on the screen.

use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{Relaxed, Release};

use crate::registers::VBASEMID;
use crate::screen::{SCREEN_BYTES, VIDEO};
use crate::{Colour, Screen, keys, vblank};

/// Both pages lie in one bank of 64 KB. A flip is then a single write, which the shifter cannot
/// catch half done, and the raster interrupt never has to borrow from the counter's top byte.
const BANK_BYTES: usize = 0x1_0000;
const PAGE_STEP: usize = BANK_BYTES / 2;

/// A span that ends at the screen's right edge may write the next column with an empty mask.
const COLUMN_BYTES: usize = 8;

/// Enough memory to hold a bank's two pages wherever it starts.
pub type PagesMemory = [u16; (BANK_BYTES + PAGE_STEP + SCREEN_BYTES + COLUMN_BYTES) / 2];

#[derive(Debug)]
pub(crate) struct Pages {
    bank: *mut u16,
    front: u8,
}

impl Pages {
    /// Clears both, and shows the first.
    pub fn new(mut screen: Screen, memory: &'static mut MaybeUninit<PagesMemory>) -> Self {
        let bank = memory.as_mut_ptr().cast::<u16>().map_addr(|at| at.next_multiple_of(BANK_BYTES));
        // SAFETY: the memory has room for this.
        unsafe { bank.write_bytes(0, (PAGE_STEP + SCREEN_BYTES + COLUMN_BYTES) / 2) };
        screen.show(bank.expose_provenance());
        Self { bank, front: 0 }
    }

    /// The page that is shown, or is about to be.
    #[inline(always)]
    pub fn front(&self) -> usize {
        usize::from(self.front & 1)
    }

    #[inline(always)]
    pub fn back(&self) -> usize {
        self.front() ^ 1
    }

    #[inline(always)]
    pub fn address(&self, page: usize) -> *mut u16 {
        self.bank.wrapping_byte_add(if page == 0 { 0 } else { PAGE_STEP })
    }

    /// Waits until the back page has left the screen.
    #[inline(always)]
    pub fn wait(&self) {
        vblank::wait_for_page(self.front);
    }

    /// Changes the palette at the moment when the back page appears.
    pub fn set_colours(&mut self, colours: &[Colour; 16]) {
        self.wait();
        VIDEO.colours.iter().zip(colours).for_each(|(slot, colour)| slot.store(colour.0, Relaxed));
        VIDEO.colours_page.store((self.front ^ 1) + 1, Release);
    }

    /// Shows the back page from the next frame on, and reads the keys.
    #[inline(always)]
    pub fn flip(&mut self, is_rastered: bool) {
        self.front ^= 1;
        VIDEO.is_rastered[self.front()].store(is_rastered, Release);
        VBASEMID.write(if self.front == 0 { 0 } else { (PAGE_STEP >> 8) as u8 });
        keys::latch();
    }
}

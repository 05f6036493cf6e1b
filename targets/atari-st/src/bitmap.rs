//! The screen as a planar bitmap.

use core::mem::MaybeUninit;

use crate::Screen;
use crate::planes::Bitplanes;
use crate::screen::{LINE_BYTES, SCREEN_BYTES};

/// The shifter of a plain ST has no register for the low byte of its address.
const ALIGNMENT: usize = 256;

/// Takes the screen and gives a [`Bitmap`](crate::Bitmap), all of colour 0.
#[macro_export]
macro_rules! bitmap {
    ($screen:expr $(,)?) => {{
        let screen: $crate::Screen = $screen;
        // SAFETY: this takes the only `Screen`, so it runs once.
        $crate::Bitmap::new(screen, unsafe { $crate::__memory!($crate::BitmapMemory) })
    }};
}

/// All the memory that a [`Bitmap`] needs.
pub type BitmapMemory = [u16; (SCREEN_BYTES + ALIGNMENT) / 2];

/// One page of 320x200 pixels that is drawn on directly, with no c2p: for text and menus.
pub type Bitmap = Bitplanes<'static, 1>;

impl Bitmap {
    /// Clears the page and shows it. [`bitmap!`](crate::bitmap!) calls this.
    pub fn new(mut screen: Screen, memory: &'static mut MaybeUninit<BitmapMemory>) -> Self {
        let page = memory.as_mut_ptr().cast::<u16>().map_addr(|at| at.next_multiple_of(ALIGNMENT));
        // SAFETY: the memory has room for a page from there, and is ours for good.
        let bitmap = unsafe {
            page.write_bytes(0, SCREEN_BYTES / 2);
            Self::from_raw(page, LINE_BYTES)
        };
        screen.show(page.expose_provenance());
        bitmap
    }
}

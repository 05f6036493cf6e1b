//! The start of each video frame.

use core::sync::atomic::{AtomicU32, Ordering};

use crate::interrupts::{self, Level};
use crate::registers::SYNCMODE;
use crate::{FRAME_CYCLES, keys, system};

/// The bit of `SYNCMODE`.
pub(crate) const FIFTY_HZ: u8 = 2;

static FRAMES: AtomicU32 = AtomicU32::new(0);

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("vblank.s"),
    has_rt = const cfg!(feature = "rt") as u8,
    frames = sym FRAMES,
    hook = sym interrupts::VBLANK_HOOK,
    video = sym crate::screen::VIDEO,
    shown = const core::mem::offset_of!(crate::screen::Video, shown),
    is_rastered = const core::mem::offset_of!(crate::screen::Video, is_rastered),
    was_rastered = const core::mem::offset_of!(crate::screen::Video, was_rastered),
    colours = const core::mem::offset_of!(crate::screen::Video, colours),
    colours_page = const core::mem::offset_of!(crate::screen::Video, colours_page),
    COLOR0 = const crate::registers::COLOR0.address(),
    raster_gap = const crate::doubling::RASTER_GAP_WORDS,
    VCOUNTMID = const crate::registers::VCOUNTMID.address(),
    LINEWID = const crate::registers::LINEWID.address(),
    TBCR = const crate::registers::TBCR.address(),
    TBDR = const crate::registers::TBDR.address(),
);

unsafe extern "C" {
    fn tinpan_st_on_vblank();
    fn tinpan_st_on_raster();
    fn tinpan_st_ignore();
    safe fn tinpan_st_sleep();
}

pub(crate) fn start() {
    const SPURIOUS: usize = 24;
    const VBL: usize = 28;
    system::set_vector(SPURIOUS, tinpan_st_ignore);
    system::set_vector(VBL, tinpan_st_on_vblank);
    // SAFETY: it is a handler, and this is part of taking over.
    unsafe { interrupts::Source::TimerB.enable(tinpan_st_on_raster) };
}

/// Sleeps until an interrupt makes `is_done` true. Interrupts are on afterwards.
#[inline(always)]
pub(crate) fn sleep_until(is_done: impl Fn() -> bool) {
    // With the vertical blank held back between the test and the sleep, none is slept through.
    while {
        interrupts::set_status(Level::VBlank as u16);
        !is_done()
    } {
        tinpan_st_sleep();
    }
    interrupts::set_status(system::RUNNING);
}

pub(crate) fn wait() {
    let before = VBlank::count();
    sleep_until(|| VBlank::count() != before);
}

#[inline(always)]
pub(crate) fn wait_for_page(page: u8) {
    let is_shown = || crate::screen::VIDEO.shown.load(Ordering::Acquire) == page;
    if !is_shown() {
        sleep_until(is_shown);
    }
}

/// Paces a program at the rate that the desktop had: 50.05 Hz, or 60.04 Hz.
#[derive(Debug)]
pub struct VBlank(pub(crate) ());

impl VBlank {
    /// Sleeps until the next vertical blank, then reads the keys.
    pub fn wait(&mut self) {
        wait();
        keys::latch();
    }

    /// Sleeps until the last picture of a [`Display`](crate::Display) is on the screen. The next
    /// can then be presented with no wait.
    pub fn wait_until_shown(&mut self) {
        wait_for_page(crate::registers::VBASEMID.read() >> 7);
    }

    /// Whether the screen runs at 50 Hz, and not at 60.
    #[inline]
    pub fn is_50_hz() -> bool {
        SYNCMODE.read() & FIFTY_HZ != 0
    }

    /// CPU cycles in a video frame.
    #[inline]
    pub fn frame_cycles() -> u32 {
        const AT_60_HZ: u32 = 263 * 508;
        if Self::is_50_hz() { FRAME_CYCLES } else { AT_60_HZ }
    }

    /// Runs the screen at 50 Hz until the program ends. An NTSC television may not show that.
    pub fn force_50_hz(&mut self) {
        wait();
        SYNCMODE.write(FIFTY_HZ);
    }

    /// The vertical blanks since start-up.
    #[inline]
    pub fn count() -> u32 {
        FRAMES.load(Ordering::Acquire)
    }
}

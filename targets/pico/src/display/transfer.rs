//! Sends a page to the display while the program goes on.
//!
//! DMA sends one strip of four rows, while its interrupt converts the next from palette indices to
//! the display's colours.

use core::mem::MaybeUninit;

use cortex_m::peripheral::NVIC;
use tinpan::chunky::Area;
use tinpan_platform::cell::SharedWord;

use super::{PIXELS, SIDE, panel};
use crate::chip::{self, dma};
use crate::hal::pac::dma::ch::ch_ctrl_trig::TREQ_SEL_A;
use crate::hal::pac::{Interrupt, interrupt};

core::arch::global_asm!(include_str!("transfer.s"));

unsafe extern "C" {
    fn tinpan_to_colors(
        indices: *const u8,
        colors: *mut Strip,
        palette: *const u16,
        end: *const u8,
    );
}

const CHANNEL: usize = 2;
const STRIP_PIXELS: usize = 4 * SIDE as usize;
const STRIPS: usize = PIXELS / STRIP_PIXELS;

type Strip = [u32; STRIP_PIXELS / 2];

#[unsafe(link_section = ".dma.strips")]
static mut COLORS: MaybeUninit<[Strip; 2]> = MaybeUninit::uninit();

/// A copy, as the renderer changes its own for the next picture.
static mut PALETTE: [u16; 256] = [0; _];

/// The address of the page that is being sent, or 0.
static PAGE: SharedWord = SharedWord::new(0);
/// The number of the strip that is converted and waits to be sent.
static READY: SharedWord = SharedWord::new(0);
/// The cycles that the interrupt has taken, and how many of them have been booked. Both wrap.
static CYCLES: SharedWord = SharedWord::new(0);
static BOOKED: SharedWord = SharedWord::new(0);

pub(super) fn set_up() {
    let request = if chip::wiring().spi() == 0 { TREQ_SEL_A::SPI0_TX } else { TREQ_SEL_A::SPI1_TX };
    let channel = dma().ch(CHANNEL);
    // SAFETY: the channel is ours, and it writes only the SPI's data register.
    unsafe {
        channel.ch_write_addr().write(|it| it.bits(panel::spi().sspdr().as_ptr() as u32));
        channel.ch_trans_count().write(|it| it.bits(STRIP_PIXELS as u32));
        channel.ch_al1_ctrl().write(|it| {
            it.data_size().size_halfword().incr_read().set_bit().treq_sel().bits(request as u8);
            // A channel that is chained to itself starts no other.
            it.chain_to().bits(CHANNEL as u8).en().set_bit()
        });
        dma().inte1().write(|it| it.bits(1 << CHANNEL));
    }
}

/// Sleeps until no page is being sent.
pub fn wait() {
    chip::sleep_until(|| PAGE.get() == 0);
}

/// Waits for the last page, and starts on this one.
///
/// # Safety
/// [`set_up`] has been called. `page` is word-aligned, and its pixels stay as they are until the
/// next call returns.
pub(super) unsafe fn send(page: *const u8, palette: &[u16; 256]) {
    wait();
    // SAFETY: the interrupt is idle, and the caller's promise.
    unsafe {
        PALETTE = *palette;
        convert(page, 0);
    }
    panel::open(Area::new(0, 0, SIDE, SIDE));
    READY.set(0);
    PAGE.set(page.expose_provenance());
    NVIC::pend(Interrupt::DMA_IRQ_1);
}

/// The cycles that the interrupt has taken since a picture was last shown. A stopwatch leaves them
/// out, so that they count neither as mixing nor as drawing.
pub fn unbooked_cycles() -> u32 {
    CYCLES.get().wrapping_sub(BOOKED.get()) as u32
}

/// Adds those cycles to whatever the program is timing now.
pub(super) fn book_cycles() {
    BOOKED.set(CYCLES.get());
}

fn colors(strip: usize) -> *mut Strip {
    (&raw mut COLORS).cast::<Strip>().wrapping_add(strip & 1)
}

/// # Safety
/// `page` is as for [`send`] and has such a strip, and the DMA is not reading that strip's colours.
#[inline(always)]
unsafe fn convert(page: *const u8, strip: usize) {
    // SAFETY: the caller's promises.
    unsafe {
        let indices = page.add(strip * STRIP_PIXELS);
        let palette = (&raw const PALETTE).cast();
        tinpan_to_colors(indices, colors(strip), palette, indices.add(STRIP_PIXELS));
    }
}

#[interrupt]
fn DMA_IRQ_1() {
    let (page, strip) = (core::ptr::with_exposed_provenance::<u8>(PAGE.get()), READY.get());
    // SAFETY: the flag and the channel are ours. Only `send` and the end of a strip raise this
    // interrupt, so the timer runs, there is a page, and the DMA has left the other strip.
    unsafe {
        dma().ints1().write(|it| it.bits(1 << CHANNEL));
        if strip == STRIPS {
            panel::light();
            return PAGE.set(0);
        }
        // First, as the SPI's queue lasts for only 256 cycles.
        let start = colors(strip).expose_provenance() as u32;
        dma().ch(CHANNEL).ch_al3_read_addr_trig().write(|it| it.bits(start));
        READY.set(strip + 1);
        if strip + 1 < STRIPS {
            let started = chip::timer().cycles();
            convert(page, strip + 1);
            let cycles = chip::timer().cycles().wrapping_sub(started);
            CYCLES.set(CYCLES.get().wrapping_add(cycles as usize));
        }
    }
}

//! Mode 4: two pages of 240x160 palette indices.

use core::mem::offset_of;

use tinpan::Color;
use tinpan::chunky::{Area, Chunky, WideWrites};
use tinpan::raster::{
    Batch, BatchWords, Culled, Culling, CullingWords, Restore, Surface, Triangle,
};

use crate::registers::{DISPCNT, VCOUNT};
use crate::{Screen, VBlank};

pub(super) const WIDTH: u16 = 240;
pub(super) const HEIGHT: u16 = 160;

const PAGES: [*mut u16; 2] = [0x0600_0000 as _, 0x0600_A000 as _];
const BG_PALETTE: *mut u16 = 0x0500_0000 as _;
const MODE_4_WITH_BG2: u16 = 0x0404;
const FRAME_SELECT: u16 = 0x0010;
const LINES: u16 = 228;
const LINE_CYCLES: u32 = 1232;

#[cfg(target_arch = "arm")]
core::arch::global_asm!(include_str!("fill.s"), include_str!("restore.s"), options(raw));

#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    include_str!("batch.s"),
    include_str!("cull.s"),
    points = const offset_of!(CullingWords, points),
    point_count = const offset_of!(CullingWords, point_count),
    first_vertex = const offset_of!(CullingWords, first_vertex),
    out = const offset_of!(CullingWords, out),
    dropped = const offset_of!(CullingWords, dropped),
    flags = const offset_of!(CullingWords, flags),
    indices = const offset_of!(CullingWords, indices),
    lengths = const offset_of!(CullingWords, lengths),
    cut = const tinpan::vertex::Clip::NEAR.0 | tinpan::vertex::Clip::GUARD.0,
);

// The asm loads runs of fields with one `ldm` each.
const WORD: usize = size_of::<usize>();
const _: () =
    assert!(offset_of!(BatchWords, points) == 6 * WORD && size_of::<BatchWords>() == 10 * WORD);
const _: () =
    assert!(offset_of!(CullingWords, dropped) == offset_of!(CullingWords, out) + 2 * WORD);
const _: () =
    assert!(offset_of!(CullingWords, lengths_end) == offset_of!(CullingWords, indices) + 3 * WORD);

unsafe extern "C" {
    fn tinpan_gba_cull(words: &mut CullingWords);
    fn tinpan_gba_fill_batch(words: &BatchWords, page: *mut u8);
    fn tinpan_gba_fill(triangle: &Triangle, page: *mut u8);
    fn tinpan_gba_clear(page: *mut u8);
    fn tinpan_gba_restore(to: *mut u8, from: *const u8, bytes: usize, rows: usize);
}

/// The screen, double buffered. Showing a picture waits for the vertical blank and reads the keys,
/// as [`VBlank::wait`] does.
#[derive(Debug)]
pub struct Pages {
    hidden: Chunky<'static, WideWrites>,
    hidden_index: usize,
    /// Colours wait here for the picture that they belong to.
    palette: [u16; 256],
    /// The entries below this include all that have changed.
    changed: usize,
    idle_lines: u16,
}

impl Screen {
    /// Shows one of two pages of 240x160 pixels in 256 colours (mode 4).
    pub fn into_pages(self) -> Pages {
        DISPCNT.write(MODE_4_WITH_BG2);
        Pages { hidden: page(1), hidden_index: 1, palette: [0; 256], changed: 0, idle_lines: 0 }
    }
}

fn page(index: usize) -> Chunky<'static, WideWrites> {
    // SAFETY: `Pages` took the only `Screen` and holds one page at a time; any byte is an index.
    unsafe { Chunky::from_raw(PAGES[index & 1], WIDTH, HEIGHT, WIDTH) }
}

impl Pages {
    /// The cycles for which the last picture waited to be shown, to within a scan line.
    pub fn idle_cycles(&self) -> u32 {
        u32::from(self.idle_lines) * LINE_CYCLES
    }

    /// The asm's target. Not the canvas's own, which a program could swap for a smaller one.
    fn hidden_page(&self) -> *mut u8 {
        PAGES[self.hidden_index & 1].cast()
    }
}

impl Surface for Pages {
    type Canvas = Chunky<'static, WideWrites>;
    const COLORS: usize = 256;

    fn canvas(&mut self) -> &mut Self::Canvas {
        &mut self.hidden
    }

    fn clear(&mut self) {
        // SAFETY: it writes one whole page.
        unsafe { tinpan_gba_clear(self.hidden_page()) }
    }

    #[inline(always)]
    fn fill(&mut self, triangle: &Triangle) {
        // SAFETY: it stays within the page, whatever the corners.
        unsafe { tinpan_gba_fill(triangle, self.hidden_page()) }
    }

    #[inline(always)]
    fn cull<'a>(&mut self, culling: Culling<'a>) -> Culled<'a> {
        // SAFETY: the asm does what is asked.
        unsafe { culling.run_with(|words| tinpan_gba_cull(words)) }
    }

    #[inline(always)]
    fn fill_batch(&mut self, batch: Batch) {
        // SAFETY: the asm keeps to the batch and the page.
        unsafe { tinpan_gba_fill_batch(&batch.into_words(), self.hidden_page()) }
    }

    fn set_color(&mut self, index: u8, color: Color) {
        let [red, green, blue] = color.channels().map(|channel| u16::from(channel >> 3));
        self.palette[usize::from(index)] = blue << 10 | green << 5 | red;
        self.changed = self.changed.max(usize::from(index) + 1);
    }

    fn show(&mut self, _: Area) {
        let line = VCOUNT.read();
        self.idle_lines = if line < HEIGHT { HEIGHT - line } else { LINES + HEIGHT - line } - 1;
        VBlank(()).wait();
        DISPCNT.write(MODE_4_WITH_BG2 | (FRAME_SELECT * self.hidden_index as u16));
        let changed = core::mem::take(&mut self.changed);
        for (index, &color) in self.palette.iter().enumerate().take(changed) {
            // SAFETY: the background palette has 256 entries, and the screen is ours.
            unsafe { BG_PALETTE.add(index).write_volatile(color) }
        }
        self.hidden_index ^= 1;
        self.hidden = page(self.hidden_index);
    }
}

impl Restore for Pages {
    const PAGES: usize = 2;

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        const ALL: Area = Area::new(0, 0, WIDTH, HEIGHT);
        assert!(
            backdrop.area() == ALL && backdrop.stride() == WIDTH,
            "it is not the screen's size"
        );
        let area = area.intersection(ALL);
        if !area.is_empty() {
            let bytes = (area.columns().end - (area.columns().start & !3)).next_multiple_of(16);
            let left = (area.columns().start & !3).min(usize::from(WIDTH) - bytes);
            let start = area.rows().start * usize::from(WIDTH) + left;
            // SAFETY: the rectangle is in both pictures.
            unsafe {
                let (to, from) = (self.hidden_page().add(start), backdrop.as_ptr().add(start));
                tinpan_gba_restore(to, from, bytes, area.rows().len());
            }
        }
    }
}

//! Showing each of 100 rows on two lines.

use crate::Hardware;
use crate::c2p::{COLUMNS, Job, tinpan_st_copy_columns};
use crate::interrupts::Source;
use crate::registers::*;
use crate::screen::LINE_BYTES;

/// Bytes from row to row under the raster interrupt: one step of the video counter's middle byte.
const RASTER_STRIDE: u16 = 256;

/// What the shifter skips after each line to make that stride.
#[cfg(target_arch = "m68k")]
pub(crate) const RASTER_GAP_WORDS: u16 = (RASTER_STRIDE - LINE_BYTES) / 2;

unsafe extern "C" {
    fn tinpan_st_copy_rows(job: &Job);
}

/// A way of doubling lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubling {
    /// The CPU copies each line. It runs anywhere, and hardly delays an interrupt.
    Movem,
    /// The blitter copies each line, holding up the CPU for 2,600 cycles at a time.
    Blitter,
    /// On the STE, an interrupt steps the video counter back after every other line. Nothing is
    /// copied, but every frame pays for 100 interrupts.
    Raster,
}

impl Doubling {
    /// The fastest that is safe on this machine at this moment.
    ///
    /// While timer A plays samples that is [`Doubling::Movem`]: the blitter would make the samples
    /// late, and the samples would make the raster late. Beside DMA sound it is
    /// [`Doubling::Blitter`], since the song player's divisions would make the raster late.
    #[inline]
    pub fn fastest() -> Self {
        const DELAY_MODES: u8 = 0x07;
        const DMA_PLAYS: u8 = 0x01;
        let is_playing_samples = Source::TimerA.is_enabled() && TACR.read() & DELAY_MODES != 0;
        match Hardware::found() {
            _ if is_playing_samples => Self::Movem,
            Hardware { is_ste: true, .. } if SND_CONTROL.read() & DMA_PLAYS == 0 => Self::Raster,
            Hardware { has_blitter: true, .. } => Self::Blitter,
            _ => Self::Movem,
        }
    }

    /// Whether this machine can do it.
    pub fn is_available(self) -> bool {
        match self {
            Self::Movem => true,
            Self::Blitter => Hardware::found().has_blitter,
            Self::Raster => Hardware::found().is_ste,
        }
    }

    /// Bytes from one row's first line to the next's.
    #[inline(always)]
    pub(crate) fn stride(self) -> u16 {
        if self == Self::Raster { RASTER_STRIDE } else { 2 * LINE_BYTES }
    }

    /// Doubles the lines that `job` has just written.
    ///
    /// # Safety
    /// It is available, and the job is for one page of 100 rows with [`Self::stride`].
    #[inline(always)]
    pub(crate) unsafe fn apply(self, job: &Job) {
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Self::Movem if job.columns == COLUMNS => tinpan_st_copy_rows(job),
                Self::Movem => tinpan_st_copy_columns(&Job {
                    source: job.screen.cast(),
                    source_stride: job.screen_stride,
                    screen: job.screen.byte_add(LINE_BYTES.into()),
                    ..*job
                }),
                Self::Blitter => blit(job),
                Self::Raster => {}
            }
        }
    }
}

/// # Safety
/// As for [`Doubling::apply`].
unsafe fn blit(job: &Job) {
    const SOURCE_ONLY: (u8, u8) = (2, 3);
    const BUSY: u8 = 0x80;
    const HOG: u8 = 0x40;
    /// Well within the 10,000 cycles in which a byte from the keyboard has to be read.
    const ROWS_AT_ONCE: u16 = 4;
    let words = 4 * job.columns;
    let to_next_row = (job.screen_stride - 2 * (words - 1)).cast_signed();
    for (word_step, row_step) in [(SRC_XINC, SRC_YINC), (DST_XINC, DST_YINC)] {
        word_step.write(2);
        row_step.write(to_next_row);
    }
    (0..3).for_each(|mask| ENDMASK1.nth(mask).write(u16::MAX));
    SRC_ADDR.write(job.screen.expose_provenance());
    DST_ADDR.write(job.screen.addr() + usize::from(LINE_BYTES));
    X_COUNT.write(words);
    HOP.write(SOURCE_ONLY.0);
    OP.write(SOURCE_ONLY.1);
    SKEW.write(0);
    let mut rows_left = job.rows;
    while rows_left > 0 {
        let rows = rows_left.min(ROWS_AT_ONCE);
        Y_COUNT.write(rows);
        BLIT_CONTROL.write(BUSY | HOG);
        while BLIT_CONTROL.read() & BUSY != 0 {}
        rows_left -= rows;
    }
    core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::SeqCst);
}

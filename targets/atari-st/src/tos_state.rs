//! What TOS had set up, kept so that it can be put back.

use core::array;

use crate::Hardware;
use crate::interrupts::{self, VECTORS};
use crate::registers::*;

/// Vectors 0 and 1 are in ROM; the MFP's are the last.
const FIRST_VECTOR: usize = 2;
const VECTOR_COUNT: usize = 0x50 - FIRST_VECTOR;

/// In the order in which they are put back. A write to a higher byte of the base clears the lowest.
const VIDEO: [Register<u8>; 4] = [VBASEHI, VBASEMID, SYNCMODE, SHIFTMD];
const STE_VIDEO: [Register<u8>; 3] = [VBASELO, LINEWID, HSCROLL];
const TIMER_COUNTS: [Register<u8>; 4] = [TADR, TBDR, TCDR, TDDR];
const MFP: [Register<u8>; 9] = [AER, VR, TACR, TBCR, TCDCR, IMRA, IMRB, IERA, IERB];

pub(crate) struct TosState {
    vectors: [usize; VECTOR_COUNT],
    palette: [u16; 16],
    video: [u8; VIDEO.len()],
    ste_video: Option<[u8; STE_VIDEO.len()]>,
    timer_periods: [u8; 4],
    mfp: [u8; MFP.len()],
    /// The fast mixer uses this register, and TOS's `Super` pushes through it.
    user_stack: usize,
}

impl TosState {
    /// Takes more than 20 ms. Interrupts are masked.
    pub(crate) fn save() -> Self {
        Self {
            vectors: array::from_fn(|index| VECTORS.nth(FIRST_VECTOR + index).read()),
            palette: array::from_fn(|index| COLOR0.nth(index).read()),
            video: VIDEO.map(Register::read),
            ste_video: Hardware::found().is_ste.then(|| STE_VIDEO.map(Register::read)),
            timer_periods: timer_periods(),
            mfp: MFP.map(Register::read),
            user_stack: interrupts::user_stack(),
        }
    }

    /// Interrupts are masked, the MFP is stopped, and the beam is in the vertical blank: a change
    /// of resolution within a line can leave the planes out of step.
    pub(crate) fn restore(&self) {
        write_each(VIDEO, self.video);
        if let Some(values) = self.ste_video {
            write_each(STE_VIDEO, values);
        }
        for (index, &colour) in self.palette.iter().enumerate() {
            COLOR0.nth(index).write(colour);
        }
        for (index, &handler) in self.vectors.iter().enumerate() {
            VECTORS.nth(FIRST_VECTOR + index).write(handler);
        }
        write_each(TIMER_COUNTS, self.timer_periods);
        write_each(MFP, self.mfp);
        // SAFETY: with the MFP stopped and the vertical blank's hook gone, no driver uses it.
        unsafe { interrupts::set_user_stack(self.user_stack) };
    }
}

/// Stops every timer, and every interrupt of the MFP.
pub(crate) fn stop_mfp() {
    write_each([IERA, IERB, TACR, TBCR, TCDCR], [0; _]);
}

fn write_each<const N: usize>(registers: [Register<u8>; N], values: [u8; N]) {
    registers.into_iter().zip(values).for_each(|(register, value)| register.write(value));
}

/// A timer's period cannot be read, only its count, so this watches for the highest. The slowest
/// timer takes 21 ms to come round, and the fastest holds each count for only 13 cycles.
fn timer_periods() -> [u8; 4] {
    const LOOKS: u32 = 4096;
    TIMER_COUNTS.map(|count| {
        // A period of 256 is written as 0, but any timer may read 0 for an instant. So the rare
        // period of 255 is taken for the common 256.
        match (0..LOOKS).map(|_| count.read()).fold(0, u8::max) {
            u8::MAX => 0,
            highest => highest,
        }
    })
}

//! The plain ST's kernel, which mixes four voices in one pass, straight into the code that plays them.

use core::mem::MaybeUninit;
use core::ops::Range;

use tinpan::mixer::{Arithmetic, Kernel, Lane, Nearest};
use tinpan_atari_st_reference::Strided;

use super::{M68000, Mono, Slots, TableMemory};

/// The size of the loops that the asm writes pitches into.
const LOOPS_BYTES: usize = 2012;

unsafe extern "C" {
    safe static tinpan_st_quad_loops: [u8; LOOPS_BYTES];
    fn tinpan_st_mix_quads(
        blocks: u32,
        end: *mut Lane,
        lanes: *mut Lane,
        out: *mut u16,
        kernel: *mut u16,
    ) -> i32;
    fn tinpan_st_fill_slots(base: u32, blocks: u32, frames: *const Mono, out: *mut u16);
}

/// The kernel of the [`Strided`] arithmetic. More than four lanes, loud ones and 16-bit ones go
/// through the exact kernel.
#[repr(C)]
pub struct Quads {
    /// [`Slots::base`], for the asm.
    base: u16,
    has_ended: u16,
    tables: &'static [u8; 256],
    loops: [u8; LOOPS_BYTES],
    exact: M68000<Mono>,
}

impl Quads {
    /// Fills in the tables, which takes about half a second.
    pub fn new(memory: &'static mut MaybeUninit<TableMemory>) -> Self {
        let exact = M68000::new(memory);
        Self { base: 0, has_ended: 0, tables: &exact.tables[0], loops: tinpan_st_quad_loops, exact }
    }

    /// # Safety
    /// As for [`Kernel::mix`], with so many blocks of slots at `out`.
    #[inline(never)]
    unsafe fn mix_exactly(&mut self, lanes: &mut [Lane], out: *mut u16, blocks: u32) -> bool {
        let mut frames = MaybeUninit::<[Mono; Strided::RUN]>::uninit();
        let frames = frames.as_mut_ptr().cast::<Mono>();
        // SAFETY: the caller's promises. The exact kernel writes each frame before it reads it.
        unsafe {
            let has_ended = self.exact.fill(lanes, frames, blocks as usize * Strided::GRID);
            tinpan_st_fill_slots(self.base.into(), blocks, frames, out);
            has_ended
        }
    }
}

impl Kernel for Quads {
    type Arithmetic = Strided;
    type Frame = Mono;
    type Interpolation = Nearest;
    type Output = Slots;

    const VOICES: usize = M68000::<Mono>::VOICES;

    #[inline(always)]
    unsafe fn mix(&mut self, lanes: &mut [Lane], slots: &mut Slots, frames: Range<usize>) -> bool {
        let blocks = ((frames.end - frames.start) / Strided::GRID) as u32;
        let (out, all) = (slots.target(frames.start as u16), lanes.as_mut_ptr_range());
        self.base = slots.base();
        // SAFETY: a portion is whole blocks, so the frames are too. The caller's other promises are
        // the routines' needs.
        unsafe {
            if lanes.len() <= Strided::LANES
                && let outcome @ 0.. = tinpan_st_mix_quads(
                    blocks,
                    all.end,
                    all.start,
                    out,
                    core::ptr::from_mut(self).cast(),
                )
            {
                return outcome != 0;
            }
            self.mix_exactly(lanes, out, blocks)
        }
    }
}

assemble! {
    "quads.s";
    LOOPS_BYTES = LOOPS_BYTES,
    HANDLER_BITS = super::slots::HANDLER_BYTES.ilog2(),
    SLOT_BYTES = Slots::SLOT_BYTES,
    QUADS_BASE = core::mem::offset_of!(Quads, base),
    QUADS_HAS_ENDED = core::mem::offset_of!(Quads, has_ended),
    QUADS_TABLES = core::mem::offset_of!(Quads, tables),
    QUADS_LOOPS = core::mem::offset_of!(Quads, loops),
}

//! The memory that recorded music is decoded to, for the time of one call of the mixer.

use core::mem::MaybeUninit;

/// The frames that all channels share. Stereo at the output's rate fits a kernel's run.
pub const BUFFER_FRAMES: usize = 832;

type Buffer<const WORDS: usize> = [MaybeUninit<u32>; WORDS];

/// Gives `work` a buffer. It is on the stack, unless the machine mixes on a stack too small for it.
#[inline(always)]
pub(super) fn with_buffer<const WORDS: usize>(
    work: impl FnOnce(&mut Buffer<WORDS>) -> usize,
) -> usize {
    #[cfg(all(feature = "small-stack", target_os = "none"))]
    if WORDS <= BUFFER_FRAMES / 4 {
        unsafe extern "C" {
            #[link_name = "tinpan_decoded"]
            static mut BUFFER: Buffer<{ BUFFER_FRAMES / 4 }>;
        }
        static mut IS_TAKEN: bool = false;
        // SAFETY: there is one core, and an interrupt that takes the buffer gives it back before
        // it returns. So whoever finds it free has it alone. It is large enough. The empty asm
        // keeps its use between the two writes.
        unsafe {
            if !(&raw const IS_TAKEN).read_volatile() {
                (&raw mut IS_TAKEN).write_volatile(true);
                core::arch::asm!("", options(nostack, preserves_flags));
                let frames = work(&mut *(&raw mut BUFFER).cast());
                core::arch::asm!("", options(nostack, preserves_flags));
                (&raw mut IS_TAKEN).write_volatile(false);
                return frames;
            }
        }
    }
    on_stack(work)
}

/// Where it is not needed, the buffer must not be in the caller's frame.
#[cfg_attr(feature = "small-stack", inline(never))]
fn on_stack<const WORDS: usize>(work: impl FnOnce(&mut Buffer<WORDS>) -> usize) -> usize {
    work(&mut [MaybeUninit::uninit(); WORDS])
}

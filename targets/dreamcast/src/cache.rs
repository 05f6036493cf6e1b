//! The operand cache: what DMA needs of it, and the scratchpad.

use core::ops::Range;

pub use tinpan::mesh::CacheAligned;

use crate::registers::CCR;

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END", include_str!("cache.s"), options(raw));

unsafe extern "C" {
    fn tinpan_sh4_set_ccr(value: u32);
}

/// The bytes in a cache line.
pub const LINE_BYTES: usize = 32;

/// Where the scratchpad starts.
pub(crate) const SCRATCHPAD: usize = 0x7C00_0000;

const CCR_ORA: u32 = 1 << 5;

fn lines<T>(value: *const CacheAligned<T>) -> impl Iterator<Item = usize> {
    let start = value.expose_provenance();
    (0..size_of::<CacheAligned<T>>() / LINE_BYTES).map(move |line| start + line * LINE_BYTES)
}

/// Starts to bring `values` into the cache (PREF).
pub fn prefetch<T>(values: &[T]) {
    let Range { start, end } = values.as_ptr_range();
    (start.addr()..end.addr()).step_by(LINE_BYTES).for_each(|line| prefetch_at(line as *const u8));
}

/// The same for the line at one address in RAM.
#[inline(always)]
pub(crate) fn prefetch_at<T>(address: *const T) {
    // SAFETY: it changes no value.
    unsafe { sh4!("pref @{0}", address.addr()) }
}

/// Brings memory up to date, before DMA reads it (OCBWB).
pub fn write_back<T>(value: &CacheAligned<T>) {
    write_back_at(value);
}

/// The same for memory that may not be initialised.
pub(crate) fn write_back_at<T>(value: *const CacheAligned<T>) {
    // SAFETY: it changes no value.
    lines(value).for_each(|line| unsafe { sh4!("ocbwb @{0}", line) });
}

/// The same, and frees the lines, for what the CPU will not read again (OCBP).
pub fn purge<T>(value: &CacheAligned<T>) {
    // SAFETY: it changes no value.
    lines(value).for_each(|line| unsafe { sh4!("ocbp @{0}", line) });
}

/// Forgets the cached copy, before DMA or the store queues write memory (OCBI).
///
/// # Safety
/// Recent writes may be lost, so any bytes must make a valid `T`.
pub unsafe fn invalidate<T>(value: &mut CacheAligned<T>) {
    // SAFETY: the type's alignment gives it its lines to itself.
    lines(value).for_each(|line| unsafe { sh4!("ocbi @{0}", line) });
}

/// Gives `value` lines of the cache without reading memory, before all of it is written (MOVCA.L).
///
/// # Safety
/// Its content is lost, so any bytes must make a valid `T`.
pub(crate) unsafe fn claim<T>(value: &mut CacheAligned<T>) {
    // SAFETY: the caller's promise.
    unsafe { claim_at(value) }
}

/// The same for memory that may not be initialised.
///
/// # Safety
/// It may be written, and its content is lost.
#[inline(always)]
pub(crate) unsafe fn claim_at<T>(value: *mut CacheAligned<T>) {
    // SAFETY: the type's alignment gives it its lines to itself.
    lines(value).for_each(|line| unsafe { sh4!("movca.l r0,@{0}", line) });
}

/// Turns 8 KB of the cache into RAM, or back. Both caches are emptied.
///
/// # Safety
/// The scratchpad's content is lost.
pub(crate) unsafe fn set_scratchpad(on: bool) {
    if on != (CCR.read() & CCR_ORA != 0) {
        let _held = crate::interrupts::hold_all();
        // SAFETY: the routine writes dirty lines back first.
        unsafe { tinpan_sh4_set_ccr(if on { CCR_ORA } else { 0 }) }
    }
}

//! Charges an `ldm` from ROM in full.
//!
//! The first word of a block is a non-sequential access, which takes 2 cycles more than the others
//! at the wait states that Tinpan sets. mGBA's `GBALoadMultiple` subtracts that difference instead
//! of adding it. The case `check/counted-loops` holds the corrected figure to the manual's.

use std::cell::Cell;
use std::ffi::{c_int, c_uint, c_void};
use std::ops::Range;

/// How the CPU loads a block: its address, registers and direction, and a count of cycles to add
/// to. It gives the address to write back.
pub(super) type LoadMultiple =
    unsafe extern "C" fn(*mut c_void, u32, c_int, c_uint, *mut c_int) -> u32;

const ROM: Range<u32> = 0x0800_0000..0x0A00_0000;
const UNCOUNTED_CYCLES: c_int = 4;

thread_local! {
    static WRAPPED: Cell<Option<LoadMultiple>> = const { Cell::new(None) };
}

/// Wraps the one CPU's `loadMultiple`.
pub(super) fn install(load: &mut LoadMultiple) {
    WRAPPED.set(Some(std::mem::replace(load, on_load)));
}

unsafe extern "C" fn on_load(
    cpu: *mut c_void,
    address: u32,
    registers: c_int,
    direction: c_uint,
    cycles: *mut c_int,
) -> u32 {
    // SAFETY: these are mGBA's arguments for its own function, and `cycles` is null or a count.
    unsafe {
        if let Some(cycles) = cycles.as_mut().filter(|_| ROM.contains(&address)) {
            *cycles += UNCOUNTED_CYCLES;
        }
        WRAPPED.get().map_or(address, |load| load(cpu, address, registers, direction, cycles))
    }
}

//! Keeps mGBA 0.10 from dropping Direct Sound samples.
//!
//! mGBA handles a timer's overflow after the instruction in which it falls. If a batch of output
//! is due by then too, `GBAAudioSampleFIFO` finds no room left in it, and the sample is never put
//! out; a console has no such fault. So for the length of that call, the batch is made to look
//! one cycle away. The CPU sees no difference.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_uint, c_void};

type Callback = unsafe extern "C" fn(*mut Timing, *mut c_void, u32);

/// The start of `struct mTiming`.
#[repr(C)]
pub(super) struct Timing {
    root: *mut Event,
    reroot: *mut Event,
    _global_cycles: u64,
    master_cycles: u32,
    relative_cycles: *const i32,
}

/// `struct mTimingEvent`.
#[repr(C)]
struct Event {
    _context: *mut c_void,
    callback: Callback,
    name: *const c_char,
    when: u32,
    _priority: c_uint,
    next: *mut Event,
}

thread_local! {
    /// mGBA's own handler for the timer, and the event that puts out a batch.
    static WRAPPED: Cell<Option<(Callback, *mut Event)>> = const { Cell::new(None) };
}

/// The low 32 bits of the cycles since reset.
///
/// # Safety
/// `timing` is that of an initialised core.
pub(super) unsafe fn now(timing: *const Timing) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { (*timing).master_cycles.wrapping_add_signed(*(*timing).relative_cycles) }
}

/// Wraps timer 0's handler, once that timer runs. Further calls do nothing.
///
/// # Safety
/// `timing` is that of the one core, which is never freed and is not running now.
pub(super) unsafe fn install(timing: *mut Timing) {
    // SAFETY: scheduled events are named parts of the core, in lists that end in null.
    unsafe {
        let find = |name: &CStr| {
            let present = |event: *mut Event| (!event.is_null()).then_some(event);
            let first = present((*timing).root).or(present((*timing).reroot));
            std::iter::successors(first, |&event| present((*event).next))
                .find(|&event| CStr::from_ptr((*event).name) == name)
        };
        if WRAPPED.get().is_none()
            && let Some((timer, batch)) = find(c"GBA Timer 0").zip(find(c"GBA Audio Sample"))
        {
            WRAPPED.set(Some(((*timer).callback, batch)));
            (*timer).callback = on_overflow;
        }
    }
}

unsafe extern "C" fn on_overflow(timing: *mut Timing, context: *mut c_void, late: u32) {
    let Some((handler, batch)) = WRAPPED.get() else { return };
    // SAFETY: these are mGBA's arguments for its own handler, and `batch` is part of the core.
    unsafe {
        let (due, now) = ((*batch).when, now(timing));
        if due.wrapping_sub(now).cast_signed() <= 0 {
            (*batch).when = now.wrapping_add(1);
        }
        handler(timing, context, late);
        (*batch).when = due;
    }
}

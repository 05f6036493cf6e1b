//! Lets any call interrupt any other.
//!
//! A call that changes the engine joins a queue. If it has interrupted no other, it then carries out
//! all that is queued, and otherwise returns and leaves that to the call that it interrupted.
//! Interrupts are masked only while one entry is written.

use core::mem::MaybeUninit;

use tinpan_platform::cell::{SharedWord, barrier};

use crate::engine::Engine;
use crate::events::Events;

/// What a call does, and its arguments. As a pointer it is linked only if the game makes the call.
type Action = fn(&mut Engine, u32, u32, u32);

/// More calls than this from interrupts, during one other call, are lost.
const LENGTH: usize = 32;

/// In `Queue::state`.
const OFF: usize = 0;
const FREE: usize = 1;
const BUSY: usize = 2;

struct Queue {
    state: SharedWord,
    /// Not 0 if `mmFrame` has been called, and has yet to mix.
    is_frame_due: SharedWord,
    /// Calls so far, wrapping.
    added: SharedWord,
    done: SharedWord,
}

static QUEUE: Queue = Queue {
    state: SharedWord::new(OFF),
    is_frame_due: SharedWord::new(0),
    added: SharedWord::new(0),
    done: SharedWord::new(0),
};

#[cfg_attr(target_os = "none", unsafe(link_section = ".sbss"))]
static mut CALLS: [MaybeUninit<(Action, [u32; 3])>; LENGTH] = [MaybeUninit::uninit(); _];

#[cfg_attr(target_os = "none", unsafe(link_section = ".sbss"))]
static mut ENGINE: MaybeUninit<Engine> = MaybeUninit::uninit();

unsafe extern "C" {
    /// It is in `stack.s`.
    safe fn tinpan_mm_on_program_stack(function: extern "C" fn());
}

/// Runs `work`, which is a few instructions, with interrupts masked.
#[inline(always)]
pub fn masked<R>(work: impl FnOnce() -> R) -> R {
    const IME: *mut u16 = core::ptr::with_exposed_provenance_mut(0x0400_0208);
    // SAFETY: it is the GBA's master switch for interrupts, and is put back as it was.
    let before = unsafe { IME.read_volatile() };
    // SAFETY: as above.
    unsafe { IME.write_volatile(0) };
    barrier();
    let result = work();
    barrier();
    // SAFETY: as above.
    unsafe { IME.write_volatile(before) };
    result
}

/// Drops the engine and all that waits for it. False, with nothing changed, if this has interrupted
/// another call.
pub fn close() -> bool {
    if QUEUE.state.get() == BUSY {
        return false;
    }
    QUEUE.state.set(OFF);
    QUEUE.done.set(QUEUE.added.get());
    QUEUE.is_frame_due.set(0);
    true
}

/// Takes calls from now on, for the engine that `build` writes.
///
/// # Safety
/// [`close`] has just succeeded, and `build` initialises its argument.
#[inline(always)]
pub unsafe fn open(build: impl FnOnce(&'static mut MaybeUninit<Engine>)) {
    let engine = &raw mut ENGINE;
    // SAFETY: while the queue is closed nothing else uses it.
    build(unsafe { &mut *engine });
    QUEUE.state.set(FREE);
}

/// The calls that wait for one that they have interrupted.
#[inline(always)]
pub fn waiting() -> usize {
    QUEUE.added.get().wrapping_sub(QUEUE.done.get())
}

/// Has `action` run on the engine with the other arguments, unless there is no engine.
#[inline(never)]
pub fn call(first: u32, second: u32, third: u32, action: Action) {
    masked(|| {
        if QUEUE.state.get() != OFF && waiting() < LENGTH {
            let added = QUEUE.added.get();
            // SAFETY: the entry is not waiting, so nothing reads it, and nothing else can write now.
            unsafe { CALLS[added % LENGTH] = MaybeUninit::new((action, [first, second, third])) };
            QUEUE.added.set(added.wrapping_add(1));
        }
    });
    tinpan_mm_on_program_stack(serve);
}

/// Has the next video frame mixed. It takes no entry, so it is never lost.
#[inline(always)]
pub fn call_frame() {
    QUEUE.is_frame_due.set(1);
    tinpan_mm_on_program_stack(serve);
}

/// An interrupt ends before what it interrupted goes on, so the state needs no atomic exchange.
extern "C" fn serve() {
    while QUEUE.state.get() == FREE && QUEUE.is_frame_due.get() | waiting() != 0 {
        QUEUE.state.set(BUSY);
        let engine = &raw mut ENGINE;
        // SAFETY: `open` has initialised it, and only the call that made the queue busy gets here.
        let engine = unsafe { (*engine).assume_init_mut() };
        while waiting() != 0 {
            let done = QUEUE.done.get();
            // SAFETY: a waiting entry has been written, and is not written again until it is done.
            let (action, [first, second, third]) = unsafe { CALLS[done % LENGTH].assume_init() };
            action(engine, first, second, third);
            QUEUE.done.set(done.wrapping_add(1));
        }
        if QUEUE.is_frame_due.get() != 0 {
            QUEUE.is_frame_due.set(0);
            engine.mix_frame();
        }
        engine.publish();
        let events: Option<Events> = engine.events.take();
        QUEUE.state.set(FREE);
        // Only now, so that the game's handler may make any call.
        if let Some(events) = &events {
            events.send();
        }
    }
}

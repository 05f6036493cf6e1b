//! The phone: QEMU's Versatile PB, with a 176x208 screen, and just enough of a kernel for an
//! active scheduler and one pre-emptive thread.
// On a host there is no start-up code to call the interrupt handlers.
#![cfg_attr(not(all(feature = "rt", arm9)), allow(dead_code))]

pub(crate) mod cpu;
pub(crate) mod host;
pub(crate) mod interrupt;
pub(crate) mod scheduler;
pub(crate) mod thread;

mod clock;
mod keys;
mod pages;
mod registers;
mod screen;
mod speaker;
mod stopwatch;

pub use clock::{VBlank, micros, sleep};
pub use host::{halt, let_sound_out};
pub use keys::{Key, Keys};
pub use pages::Pages;
pub use scheduler::{ActiveObject, Scheduler};
pub use screen::{Bitmap, HEIGHT, Screen, WIDTH};
pub use speaker::{FIFO_FRAMES, Rate, Speaker};
pub use stopwatch::Stopwatch;

/// The CPU's cycles in a second, by which loads are reckoned.
pub const CLOCK_HZ: u32 = 104_000_000;

/// Whether the CPU that is compiled for is an ARMv5TE, with DSP multiplies.
pub const HAS_DSP: bool = cfg!(dsp);

/// Video frames in a second.
pub const FRAME_HZ: u32 = 60;

/// CPU cycles in a video frame.
pub const FRAME_CYCLES: u32 = CLOCK_HZ / FRAME_HZ;

/// The machine, as `#[entry]` hands it to `main`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Phone {
    /// For [`audio!`](crate::audio!), or for a [`Stream`](crate::stream::Stream) of one's own.
    pub sound: Speaker,
    /// The keypad.
    pub keys: Keys,
    /// The frame clock.
    pub vblank: VBlank,
    /// The display.
    pub screen: Screen,
    /// The game thread's active scheduler.
    pub scheduler: Scheduler,
    /// A counter of modelled cycles.
    pub stopwatch: Stopwatch,
}

impl Phone {
    /// What `#[entry]` calls. It starts the timers and the interrupts.
    ///
    /// # Safety
    /// It is called once, in System mode, with exceptions handled as the `rt` feature does.
    pub unsafe fn steal() -> Self {
        keys::start();
        clock::start();
        interrupt::start();
        Self {
            sound: Speaker(()),
            keys: Keys(()),
            vblank: VBlank::new(),
            screen: Screen(()),
            scheduler: Scheduler::new(),
            stopwatch: Stopwatch(0),
        }
    }
}

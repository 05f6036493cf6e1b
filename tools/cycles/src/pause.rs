//! Holds an ARM9 at the start of an interrupt, while the runner presses keys. The machine's time
//! stands still meanwhile, yet QEMU counts as running and so takes input.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Where the CPU goes for an interrupt.
pub const IRQ_VECTOR: u32 = 0x18;

/// The interrupts until the next pause, or 0 for a run that has none.
static INTERRUPTS_LEFT: AtomicU64 = AtomicU64::new(0);

pub fn enable() {
    INTERRUPTS_LEFT.store(1, Relaxed);
}

pub fn is_enabled() -> bool {
    INTERRUPTS_LEFT.load(Relaxed) != 0
}

pub fn on_interrupt() {
    if INTERRUPTS_LEFT.fetch_sub(1, Relaxed) == 1 {
        println!("paused");
        let answer = std::io::stdin().lines().next().and_then(|line| line.ok()?.parse().ok());
        INTERRUPTS_LEFT.store(answer.unwrap_or(u64::MAX), Relaxed);
    }
}

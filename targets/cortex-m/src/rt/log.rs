//! defmt over RTT, or to the QEMU runner.

use cortex_m::register::primask;
use rtt_target::{ChannelMode, UpChannel, rtt_init};

use super::host;

struct Log {
    encoder: defmt::Encoder,
    channel: Option<UpChannel>,
    /// Messages under way: more than one if formatting faults or panics.
    depth: u8,
    had_interrupts: bool,
}

static mut LOG: Log =
    Log { encoder: defmt::Encoder::new(), channel: None, depth: 0, had_interrupts: false };

/// # Safety
/// Interrupts are off, and no earlier result is used again.
unsafe fn log() -> &'static mut Log {
    let log = &raw mut LOG;
    // SAFETY: the caller's promise.
    unsafe { &mut *log }
}

fn send(channel: &mut Option<UpChannel>, bytes: &[u8]) {
    if host::is_present() {
        host::LOG.write(bytes);
    } else {
        channel.get_or_insert_with(open_channel).write(bytes);
    }
}

/// The runner of a board writes 1 over this, as no report may be lost. Otherwise there may be no
/// probe, and a full channel drops the message rather than wait for ever.
#[unsafe(no_mangle)]
static TINPAN_LOG_WAITS: u8 = 0;

fn open_channel() -> UpChannel {
    let channels =
        rtt_init! { up: { 0: { size: 256, mode: ChannelMode::NoBlockSkip, name: "defmt" } } };
    let mut channel = channels.up.0;
    // SAFETY: it is a static. Volatile, because the compiler does not know of the runner.
    if unsafe { (&raw const TINPAN_LOG_WAITS).read_volatile() } != 0 {
        channel.set_mode(ChannelMode::BlockIfFull);
    }
    channel
}

#[defmt::global_logger]
struct Logger;

// SAFETY: interrupts are off from `acquire` to `release`.
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        let had_interrupts = primask::read().is_active();
        cortex_m::interrupt::disable();
        // SAFETY: they were just turned off.
        let log = unsafe { log() };
        if log.depth == 0 {
            log.had_interrupts = had_interrupts;
        }
        log.depth += 1;
        log.encoder.start_frame(|bytes| send(&mut log.channel, bytes));
    }

    unsafe fn write(bytes: &[u8]) {
        // SAFETY: defmt calls this between `acquire` and `release`.
        let log = unsafe { log() };
        log.encoder.write(bytes, |bytes| send(&mut log.channel, bytes));
    }

    unsafe fn flush() {}

    unsafe fn release() {
        // SAFETY: defmt calls this after `acquire`.
        let log = unsafe { log() };
        log.encoder.end_frame(|bytes| send(&mut log.channel, bytes));
        if host::is_present() {
            host::CONSOLE.write(b"\n");
        }
        log.depth -= 1;
        if log.depth == 0 && log.had_interrupts {
            // SAFETY: they were on before `acquire`.
            unsafe { cortex_m::interrupt::enable() };
        }
    }
}

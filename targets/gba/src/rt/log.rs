//! defmt logs, as lines of hex through mGBA's debug port. A console ignores the writes.
//!
//! No interrupt handler of ours logs, so interrupts stay on and the sound is not held up.

use crate::registers::{DEBUG_ENABLE, DEBUG_FLAGS, DEBUG_STRING};

const LINE_BYTES: usize = 240;

struct Port {
    encoder: defmt::Encoder,
    line_length: usize,
}

const IDLE: Port = Port { encoder: defmt::Encoder::new(), line_length: 0 };

static mut PORT: Port = IDLE;

/// Forgets any message that was under way.
///
/// # Safety
/// That message is never continued.
pub(super) unsafe fn reset() {
    // SAFETY: the caller's promise.
    unsafe { PORT = IDLE };
}

fn put(line_length: &mut usize, bytes: &[u8]) {
    #[cfg(feature = "serial-log")]
    super::uart::send(bytes);
    for byte in bytes {
        let digits = [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
        DEBUG_STRING.plus(*line_length).write(u16::from_le_bytes(digits));
        *line_length += 2;
        if *line_length == LINE_BYTES {
            send(line_length);
        }
    }
}

fn send(line_length: &mut usize) {
    const SEND_AS_INFO: u16 = 0x0103;
    if *line_length != 0 {
        DEBUG_STRING.plus(*line_length).write(0);
        DEBUG_FLAGS.write(SEND_AS_INFO);
        *line_length = 0;
    }
}

fn with_port(action: impl FnOnce(&mut defmt::Encoder, &mut usize)) {
    let port = &raw mut PORT;
    // SAFETY: only the main program logs, and no action logs in its turn.
    let Port { encoder, line_length } = unsafe { &mut *port };
    action(encoder, line_length);
}

#[defmt::global_logger]
struct Logger;

// SAFETY: see `with_port`. A frame begun inside another only spoils the text of both.
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        DEBUG_ENABLE.write(0xC0DE);
        with_port(|encoder, length| encoder.start_frame(|bytes| put(length, bytes)));
    }

    unsafe fn write(bytes: &[u8]) {
        with_port(|encoder, length| encoder.write(bytes, |bytes| put(length, bytes)));
    }

    unsafe fn flush() {
        with_port(|_, length| send(length));
    }

    unsafe fn release() {
        with_port(|encoder, length| {
            encoder.end_frame(|bytes| put(length, bytes));
            send(length);
        });
    }
}

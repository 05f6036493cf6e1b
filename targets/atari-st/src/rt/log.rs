//! defmt logs, as lines on Hatari's standard error: `tinpan `, then in hexadecimal the count of
//! vertical blanks, whose top bit is set at 60 Hz, and a piece of the stream. Elsewhere they are
//! dropped.
//!
//! No interrupt handler of ours logs and returns, so interrupts stay on and the sound is not held
//! up.

use core::ffi::CStr;

use crate::{VBlank, hatari};

const PREFIX: &[u8] = b"tinpan ";
const STREAM_START: usize = PREFIX.len() + 8;
const LINE_BYTES: usize = STREAM_START + 240;

/// The runner sets this in its copy of the program, which then stops in the debugger after each
/// message until the runner has seen it.
#[unsafe(no_mangle)]
static TINPAN_LOCKSTEP: u8 = 0;

struct Line {
    text: [u8; LINE_BYTES + 2],
    length: usize,
}

impl Line {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.length >= LINE_BYTES {
                self.send();
            }
            self.put_hex(self.length, byte);
            self.length += 2;
        }
    }

    #[inline(always)]
    fn put_hex(&mut self, at: usize, byte: u8) {
        const DIGITS: &[u8; 16] = b"0123456789abcdef";
        self.text[at] = DIGITS[usize::from(byte >> 4)];
        self.text[at + 1] = DIGITS[usize::from(byte & 15)];
    }

    #[inline(never)]
    fn send(&mut self) {
        if self.length != STREAM_START {
            self.text[..PREFIX.len()].copy_from_slice(PREFIX);
            let time = VBlank::count() | if VBlank::is_50_hz() { 0 } else { 1 << 31 };
            for (index, byte) in time.to_be_bytes().into_iter().enumerate() {
                self.put_hex(PREFIX.len() + 2 * index, byte);
            }
            self.text[self.length..][..2].copy_from_slice(b"\n\0");
            // SAFETY: the text is digits and letters, and now ends with a NUL.
            hatari::print(unsafe {
                CStr::from_bytes_with_nul_unchecked(&self.text[..self.length + 2])
            });
            self.length = STREAM_START;
        }
    }
}

/// Tells the runner that the program has ended. It is not in the stream, because the exit key may
/// have cut a message short.
pub(super) fn announce_exit() {
    hatari::print(c"tinpan exit\n");
    wait_for_runner();
}

fn wait_for_runner() {
    // SAFETY: it is a static. Volatile, because the compiler does not know of the runner.
    if unsafe { (&raw const TINPAN_LOCKSTEP).read_volatile() } != 0 {
        hatari::debug();
    }
}

fn with_port(action: impl FnOnce(&mut defmt::Encoder, &mut Line)) {
    static mut PORT: (defmt::Encoder, Line) =
        (defmt::Encoder::new(), Line { text: [0; _], length: STREAM_START });
    if hatari::is_present() {
        let port = &raw mut PORT;
        // SAFETY: no action logs in its turn, and a handler that logs never returns to one.
        let (encoder, line) = unsafe { &mut *port };
        action(encoder, line);
    }
}

#[defmt::global_logger]
struct Logger;

// SAFETY: see `with_port`. A frame begun inside another only spoils the text of both.
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        with_port(|encoder, line| encoder.start_frame(|bytes| line.put(bytes)));
    }

    unsafe fn write(bytes: &[u8]) {
        with_port(|encoder, line| encoder.write(bytes, |bytes| line.put(bytes)));
    }

    unsafe fn flush() {
        with_port(|_, line| line.send());
    }

    unsafe fn release() {
        with_port(|encoder, line| {
            encoder.end_frame(|bytes| line.put(bytes));
            line.send();
        });
        wait_for_runner();
    }
}

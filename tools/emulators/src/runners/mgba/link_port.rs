//! What a cartridge sends from the link port's UART, which mGBA itself throws away.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::path::Path;

use anyhow::Result;

use super::library::{Console, Store16};

const SIOCNT: u32 = 0x0400_0128;
const SIODATA8: u32 = 0x0400_012A;
const RCNT: u32 = 0x0400_0134;

thread_local! {
    static STORE: Cell<Option<Store16>> = const { Cell::new(None) };
    static SENT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

unsafe extern "C" fn on_store(cpu: *mut c_void, address: u32, value: i16, cycles: *mut c_int) {
    if address == SIODATA8 {
        SENT.with_borrow_mut(|sent| sent.push(value as u8));
    }
    if let Some(store) = STORE.get() {
        // SAFETY: it is the function that mGBA meant to call, with the same arguments.
        unsafe { store(cpu, address, value, cycles) }
    }
}

/// Stands in for a console on a serial cable: boots a cartridge in this process, which must boot
/// no other, and gives `cable` each frame's bytes until it returns false. Bytes arrive only while
/// the port is set to send at 115200 baud with 8 bits, no parity and no flow control.
pub fn gba_link_port(rom: &Path, mut cable: impl FnMut(&[u8]) -> bool) -> Result<()> {
    let mut console = Console::boot(rom)?;
    STORE.set(Some(console.hook_store16(on_store)));
    loop {
        console.run_frame();
        _ = (console.take_messages(), console.take_levels());
        let is_set_up = console.read(RCNT) & 0x8000 == 0 && console.read(SIOCNT) & 0x3687 == 0x3483;
        let sent = SENT.take();
        if !cable(if is_set_up { &sent } else { &[] }) {
            return Ok(());
        }
    }
}

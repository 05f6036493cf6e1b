//! The 100 MHz external bus and the SDRAM on it. Times are in CPU cycles.

const ROW_BYTES: u32 = 2048;

/// What goes over the bus.
#[derive(Clone, Copy)]
pub(crate) enum Transfer {
    /// A cache line, or an uncached value.
    Read,
    /// An uncached value.
    WriteOne,
    /// A cache line or a store queue.
    WriteLine,
}

/// When a transfer has the bus.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub start: u64,
    /// When the next may start. A read's first quadword arrives then.
    pub end: u64,
}

#[derive(Default)]
pub(crate) struct Bus {
    free: u64,
    /// One row is taken to be open, whatever its bank.
    row: u32,
}

pub(crate) fn is_ram(address: u32) -> bool {
    address >> 26 & 7 == 3
}

impl Bus {
    pub(crate) fn transfer(&mut self, transfer: Transfer, address: u32, time: u64) -> Slot {
        let (cycles, to_change_row) = match transfer {
            Transfer::Read => (14, 10),
            Transfer::WriteOne => (10, 6),
            Transfer::WriteLine => (12, 6),
        };
        let extra = if is_ram(address) {
            let row = (address & 0x00FF_FFFF) / ROW_BYTES;
            if std::mem::replace(&mut self.row, row) == row { 0 } else { to_change_row }
        } else {
            device_cycles(transfer, address)
        };
        let start = time.max(self.free).next_multiple_of(2);
        self.free = start + cycles + extra;
        Slot { start, end: self.free }
    }
}

/// By how much a device is slower than RAM. These are assumptions: no timings are published.
fn device_cycles(transfer: Transfer, address: u32) -> u64 {
    let is_on_g2 = (0x0060_0000..0x0400_0000).contains(&(address & 0x1FFF_FFFF));
    match transfer {
        Transfer::Read if is_on_g2 => 400,
        Transfer::Read | Transfer::WriteOne => 40,
        Transfer::WriteLine => 0,
    }
}

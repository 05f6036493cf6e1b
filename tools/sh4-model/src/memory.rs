//! The two caches and the store queues. Each call takes the cycle in which an instruction issued,
//! and gives the one in which the pipeline goes on.

use crate::Setup;
use crate::bus::{Bus, Transfer};
use crate::instruction::Access;

/// What any miss costs, and so does sending a store queue.
const MISS_CYCLES: u64 = 2;
/// From a fill's first quadword to the end of its last.
const FILL_TAIL: u64 = 8;
/// An access to an on-chip register. An assumption.
const ON_CHIP_CYCLES: u64 = 16;

#[derive(Clone, Copy, Default)]
struct Line {
    /// The physical address over 32; 0 if the line is invalid.
    number: u32,
    is_dirty: bool,
}

/// The last line that the operand cache asked for.
#[derive(Clone, Copy, Default)]
struct Fill {
    /// The quadwords arrive in turn from this address's, every other cycle.
    address: u32,
    arrives: u64,
    /// A store is waiting to be merged in, and holds up the next miss.
    merges: bool,
}

pub(crate) struct Memory {
    pub setup: Setup,
    bus: Bus,
    code: [u32; 256],
    code_filled: u64,
    data: [Line; 512],
    fill: Fill,
    queues_free: [u64; 2],
}

fn line_number(address: u32) -> u32 {
    (address & 0x1FFF_FFFF) >> 5
}

impl Memory {
    pub(crate) fn new(setup: Setup) -> Self {
        Self {
            setup,
            bus: Bus::default(),
            code: [0; _],
            code_filled: 0,
            data: [Line::default(); _],
            fill: Fill::default(),
            queues_free: [0; 2],
        }
    }

    pub(crate) fn fetch(&mut self, pc: u32, jumps: bool, mut time: u64) -> u64 {
        let number = line_number(pc);
        if std::mem::replace(&mut self.code[number as usize % 256], number) != number {
            time = self.bus.transfer(Transfer::Read, pc, time.max(self.code_filled)).end;
            self.code_filled = time + FILL_TAIL;
        }
        if jumps { time.max(self.code_filled) } else { time }
    }

    pub(crate) fn access(&mut self, access: Access, address: u32, time: u64) -> u64 {
        match address >> 24 {
            0x7C..=0x7F if self.setup.scratchpad => self.between_beats(time),
            0xA0..=0xBF => self.uncached(access, address, time),
            0xE0..=0xE3 => self.store_queue(access, address, time),
            0xE4.. => time + ON_CHIP_CYCLES,
            _ => self.cached(access, address, time),
        }
    }

    fn uncached(&mut self, access: Access, address: u32, time: u64) -> u64 {
        match access {
            Access::Load | Access::Prefetch => self.bus.transfer(Transfer::Read, address, time).end,
            _ => self.bus.transfer(Transfer::WriteOne, address, time).start + MISS_CYCLES,
        }
    }

    fn store_queue(&mut self, access: Access, address: u32, time: u64) -> u64 {
        let free = &mut self.queues_free[address as usize >> 5 & 1];
        if access != Access::Prefetch {
            return time.max(*free);
        }
        let area = if self.setup.queues_to_ram { 3 } else { 4 };
        let slot = self.bus.transfer(Transfer::WriteLine, area << 26 | address & 0x03FF_FFFF, time);
        *free = slot.end + MISS_CYCLES;
        slot.start + MISS_CYCLES
    }

    fn cached(&mut self, access: Access, address: u32, time: u64) -> u64 {
        let number = line_number(address);
        let index = number as usize & if self.setup.scratchpad { 0x17F } else { 0x1FF };
        let line = self.data[index];
        let writes = matches!(access, Access::Store | Access::Allocate);
        if line.number == number {
            let mut time = self.hit(access, address, time);
            if line.is_dirty && matches!(access, Access::WriteBack | Access::Purge) {
                time = self.bus.transfer(Transfer::WriteLine, address, time).start;
            }
            self.data[index] = match access {
                Access::Purge | Access::Invalidate => Line::default(),
                Access::WriteBack => Line { number, is_dirty: false },
                _ => Line { number, is_dirty: line.is_dirty || writes },
            };
            return time;
        }
        if matches!(access, Access::WriteBack | Access::Purge | Access::Invalidate) {
            return time + MISS_CYCLES;
        }
        self.data[index] = Line { number, is_dirty: writes };
        let mut time = time.max(if self.fill.merges { self.fill.arrives + FILL_TAIL } else { 0 });
        if access != Access::Allocate {
            let slot = self.bus.transfer(Transfer::Read, address, time);
            self.fill = Fill { address, arrives: slot.end, merges: writes };
            time = if access == Access::Load { slot.end } else { slot.start };
        }
        if line.is_dirty {
            let slot = self.bus.transfer(Transfer::WriteLine, line.number << 5, time);
            time = if access == Access::Allocate { slot.start } else { time };
        }
        if access == Access::Load { time } else { time + MISS_CYCLES }
    }

    /// A hit, which may be on the line that is still arriving.
    fn hit(&self, access: Access, address: u32, time: u64) -> u64 {
        let Fill { address: first, arrives, .. } = self.fill;
        if line_number(address) != line_number(first) {
            return self.between_beats(time);
        }
        let beat = u64::from((address >> 3).wrapping_sub(first >> 3) & 3);
        self.between_beats(match access {
            Access::Prefetch => time,
            Access::Load => time.max(arrives + 2 + 2 * beat),
            _ => time.max(arrives + FILL_TAIL),
        })
    }

    /// Each quadword of a fill takes the cache for a cycle.
    fn between_beats(&self, time: u64) -> u64 {
        let is_filling = (self.fill.arrives..self.fill.arrives + FILL_TAIL).contains(&time);
        time + u64::from(is_filling && time % 2 == 1)
    }
}

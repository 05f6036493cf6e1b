//! The two store queues, which send 32 bytes at a time past the cache.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use crate::registers::{QACR0, QACR1, physical};

const QUEUE_AREA: u32 = 0xE000_0000;
const TILE_ACCELERATOR: u32 = 0x1000_0000;
const PACKET_BYTES: usize = size_of::<Packet>();

/// What a store queue holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Packet(pub [u32; 8]);

impl Packet {
    /// The first word of a vertex.
    pub const VERTEX: u32 = 0xE000_0000;
    /// The first word of a strip's last vertex.
    pub const LAST_VERTEX: u32 = 0xF000_0000;

    /// A vertex at x, y and 1 / w, and then its colour or texture coordinates.
    #[inline(always)]
    pub fn vertex(is_last: bool, place: [f32; 3], [a, b, c, d]: [u32; 4]) -> Self {
        let [x, y, z] = place.map(f32::to_bits);
        Self([if is_last { Self::LAST_VERTEX } else { Self::VERTEX }, x, y, z, a, b, c, d])
    }
}

/// The store queues, used in turn so that one fills while the other is sent.
#[derive(Debug)]
#[repr(transparent)]
pub struct StoreQueues {
    /// Bit 5 picks the queue, and bits 5 to 25 are those of the destination.
    next: usize,
}

impl StoreQueues {
    /// Points both queues at a physical address.
    pub(crate) fn to(address: u32) -> Self {
        let area = address >> 24 & 0x1C;
        // Each write takes 17 cycles, and mostly repeats the last.
        static AREA: AtomicU32 = AtomicU32::new(u32::MAX);
        if AREA.load(Relaxed) != area {
            AREA.store(area, Relaxed);
            QACR0.write(area);
            QACR1.write(area);
        }
        Self { next: (QUEUE_AREA | address & 0x03FF_FFE0) as usize }
    }

    pub(crate) fn to_tile_accelerator() -> Self {
        Self::to(TILE_ACCELERATOR)
    }

    /// Points the queues at `memory`, to record what the tile accelerator would get.
    ///
    /// # Safety
    /// No more packets are sent than it holds, none of it is cached, and the queues are not
    /// pointed elsewhere, as a [`PowerVr`](crate::PowerVr) does, while this is in use.
    pub unsafe fn to_memory(memory: *mut Packet) -> Self {
        Self::to(physical(memory))
    }

    /// How many packets lie between `memory` and the next one's place.
    pub fn packets_since(&self, memory: *const Packet) -> usize {
        (self.next.wrapping_sub(memory.addr()) & 0x03FF_FFFF) / PACKET_BYTES
    }

    /// A number that grows by one with each packet.
    pub(crate) fn place(&self) -> usize {
        self.next / PACKET_BYTES
    }

    /// A copy for a kernel, which is to be written back.
    pub(crate) fn lend(&self) -> Self {
        Self { next: self.next }
    }

    /// Lets a kernel send packets from the next queue on. It gives the one after its last.
    #[inline(always)]
    pub(crate) fn advance(&mut self, kernel: impl FnOnce(usize) -> usize) {
        self.next = kernel(self.next);
    }

    /// Sends a packet, and moves on.
    #[inline(always)]
    pub fn send(&mut self, packet: Packet) {
        write(self.next, 0, &packet.0);
        flush(self.next);
        self.next += PACKET_BYTES;
    }

    /// Sends `count` copies of a packet. A queue keeps its content, so each is filled once.
    pub(crate) fn fill(&mut self, packet: Packet, count: usize) {
        self.preset(0, &packet.0);
        for _ in 0..count {
            flush(self.next);
            self.next += PACKET_BYTES;
        }
    }

    /// Puts `words` in both queues, from word `first` on.
    #[inline(always)]
    pub(crate) fn preset(&mut self, first: usize, words: &[u32]) {
        write(self.next, first, words);
        write(self.next ^ PACKET_BYTES, first, words);
    }

    /// Sends the last packet again, with another first word.
    pub(crate) fn repeat(&mut self, first_word: u32) {
        write(self.next - PACKET_BYTES, 0, &[first_word]);
        flush(self.next - PACKET_BYTES);
    }
}

#[inline(always)]
fn write(queue: usize, first: usize, words: &[u32]) {
    for (index, &word) in words.iter().enumerate() {
        // SAFETY: the address is in a store queue.
        unsafe { ((queue + 4 * (first + index)) as *mut u32).write_volatile(word) }
    }
}

#[inline(always)]
fn flush(queue: usize) {
    // SAFETY: whoever pointed the queues vouched for the destination.
    unsafe { sh4!("pref @{0}", queue) }
}

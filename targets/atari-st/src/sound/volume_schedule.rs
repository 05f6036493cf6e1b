//! Timer A follows the segments of a ring as they play, and gives the LMC1992 each one's volumes.

use core::sync::atomic::Ordering::{Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU16};

use tinpan_atari_st_reference::Segment;

use super::dma::{self, BLOCK_PERIODS, SOUND_CLOCK_HZ};
use crate::interrupts::Source;
use crate::mixer::RingBuffer;
use crate::registers::{TACR, TADR};

/// The LMC1992's commands that put the left and the right at 0 dB. Each one less is 2 dB less.
const OPEN: [u16; 2] = [0x554, 0x514];

/// What the handler works from.
#[repr(C)]
struct Schedule {
    segments: AtomicPtr<Segment>,
    /// Bytes from there to the segment that starts when it next comes.
    next: AtomicU16,
    /// The low half of the ring's address.
    origin: AtomicU16,
    last_byte: AtomicU16,
    /// The timer's steps while a byte plays, in 65536ths.
    steps_per_byte: AtomicU16,
}

static SCHEDULE: Schedule = Schedule {
    segments: AtomicPtr::new(core::ptr::null_mut()),
    next: AtomicU16::new(0),
    origin: AtomicU16::new(0),
    last_byte: AtomicU16::new(0),
    steps_per_byte: AtomicU16::new(0),
};

/// The slowest mode: a step is 81 microseconds, and the longest segment takes 252.
const BY_200: u8 = 7;
const STEPS_HZ: u64 = 2_457_600 / 200;

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(
    ".END",
    include_str!("volume_schedule.s"),
    schedule = sym SCHEDULE,
    BY_200 = const BY_200,
    SEGMENTS = const tinpan_atari_st_reference::SEGMENTS,
    OPEN_LEFT = const OPEN[0],
    OPEN_RIGHT = const OPEN[1],
    SEGMENT_BYTES = const size_of::<Segment>(),
    MW_DATA = const crate::registers::MW_DATA.address(),
    MW_IDLE = const dma::ELEVEN_BITS,
    MW_MASK = const crate::registers::MW_MASK.address(),
    SND_COUNT = const crate::registers::SND_COUNT.address(),
    ISRA = const crate::registers::ISRA.address(),
    TACR = const TACR.address(),
    TADR = const TADR.address(),
);

unsafe extern "C" {
    fn tinpan_st_on_segment();
}

/// Takes the timer and the chip for `ring`, which stays where it is.
pub(super) fn start<const BLOCK: usize>(ring: &RingBuffer<BLOCK>) {
    const STEPS_PER_BLOCK: u32 =
        ((STEPS_HZ << 16) * BLOCK_PERIODS as u64 / SOUND_CLOCK_HZ as u64) as u32;
    stop();
    SCHEDULE.segments.store(ring.segments().as_ptr().cast_mut(), Relaxed);
    SCHEDULE.origin.store(ring.stored().as_ptr().addr() as u16, Relaxed);
    SCHEDULE.last_byte.store(RingBuffer::<BLOCK>::BYTES - 1, Relaxed);
    SCHEDULE
        .steps_per_byte
        .store((STEPS_PER_BLOCK / u32::from(RingBuffer::<BLOCK>::BLOCK_BYTES)) as u16, Relaxed);
    // This also sets the mask that the handler's commands need.
    dma::send(&OPEN);
}

/// Gives the timer back, and leaves the chip at 0 dB.
pub(super) fn end() {
    stop();
    dma::send(&OPEN);
}

pub(super) fn stop() {
    Source::TimerA.disable();
    TACR.write(0);
}

/// Goes on from a segment that is playing now, by its distance from the first.
pub(super) fn follow(segment: u16) {
    SCHEDULE.next.store(segment, Release);
    TADR.write(1);
    // SAFETY: it is a handler, and `start` has given it a ring.
    unsafe { Source::TimerA.enable(tinpan_st_on_segment) };
    TACR.write(BY_200);
}

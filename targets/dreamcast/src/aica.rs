//! A stereo stream through a ring in the AICA's memory, with its ARM7 held in reset.
//!
//! The ring holds left and right in turn, so one DMA transfer moves both. Two channels start a
//! sample apart and play an octave up, which makes each take every other sample. The ring is
//! also the clock of [the other channels](crate::voices), so it plays even when it holds silence.

use tinpan::Hertz;

use crate::cache::{self, CacheAligned};
use crate::g2::{self, write};
use crate::registers::*;
use crate::stopwatch::{TCR_INTERRUPT, TCR_UNDERFLOW, TICK_CYCLES, ticks};

/// The output rate.
pub const RATE: Hertz = Hertz::new(RATE_HZ);
const RATE_HZ: u32 = 44_100;

/// The frames that are mixed at a time: a video frame's worth, in whole cache lines.
pub const BLOCK_FRAMES: usize = 736;

pub(crate) type Block = CacheAligned<[[i16; 2]; BLOCK_FRAMES]>;

const BLOCK: i32 = BLOCK_FRAMES as i32;
const RING_BLOCKS: i32 = 8;
const RING_FRAMES: i32 = RING_BLOCKS * BLOCK;
const RING_OFFSET: u32 = 0x1000;
pub(crate) const RING_END: u32 = RING_OFFSET + 4 * RING_FRAMES as u32;
pub(crate) const RING_CHANNELS: usize = 2;
/// Silence that a stream starts with, so that the first update mixes no more than the others.
const SILENT_BLOCKS: i32 = 2;
/// How far the timer may run ahead of the position that the AICA reports, which MAME brings up
/// to date only every 20 ms.
const POSITION_LAG: i32 = 1024;
/// With less than this left to play, a block might not arrive in time.
const LEAST_LEAD: i32 = 256;
const FRAMES_PER_TICK: u64 = ((RATE_HZ * TICK_CYCLES) as u64) * (1 << 32) / crate::CLOCK_HZ as u64;

/// Rounded down, by a frame in two blocks.
pub(crate) const TICKS_PER_FRAME: u32 = crate::CLOCK_HZ / TICK_CYCLES / RATE_HZ;
/// Once in so many updates, the timer is set back by up to as many frames as the crystals may drift.
const DRIFT_UPDATES: u8 = 64;
const MOST_DRIFT: i32 = 8;

pub(crate) const CHANNEL_BYTES: usize = 0x80;
pub(crate) const KEY_EXECUTE: u32 = 1 << 15;
pub(crate) const KEY_ON: u32 = 1 << 14;
pub(crate) const LOOP: u32 = 1 << 9;
const FULL_VOLUME: u32 = 15;

/// The timers that run: always TMU0 and TMU2, and TMU1 while it is set.
const TIMERS: u8 = 0b101;
const WATCHDOG: u8 = 0b010;

/// The AICA has the pins that switch the video encoder between RGB and composite.
pub(crate) fn set_video_cable(cable: u32) {
    write(ARMRST, cable << 8 | 1);
}

/// Starts or stops both channels at the same instant.
fn set_keys(key: u32) {
    write(AICA_CHANNELS.plus(CHANNEL_BYTES), key | LOOP);
    write(AICA_CHANNELS, key | LOOP | KEY_EXECUTE);
}

/// The sound hardware, for [`audio!`](crate::audio!).
#[derive(Debug)]
pub struct Aica {
    is_playing: bool,
    /// The frame of the ring that the next block goes to.
    next: i32,
    /// Frames that were sent and have not been played.
    lead: i32,
    /// When `lead` was true, and the part of a frame that had been played then.
    tick: u32,
    fraction: u32,
    missed_blocks: u32,
    /// The blocks before `next` that hold silence.
    silent_blocks: i32,
    /// The least by which the timer was ahead of the AICA, in so many updates.
    least_ahead: i32,
    updates: u8,
}

impl Aica {
    /// Silences whatever a loader left playing.
    pub(crate) fn new() -> Self {
        const FASTEST_ENVELOPE: u32 = 0x1F;
        /// KRS 15. Otherwise Flycast adds the pitch to a decay rate of 0, and the sound fades away.
        const NO_KEY_RATE_SCALING: u32 = 15 << 10;
        const RELEASE: u32 = NO_KEY_RATE_SCALING | FASTEST_ENVELOPE;
        /// For a voice: an attack of 0.5 ms, and a release that falls by 13 dB in each millisecond.
        const SOFT_ENVELOPE: u32 = 0x1D;
        const OCTAVE_UP: u32 = 1 << 11;
        const UNFILTERED: u32 = 0x24;
        g2::start();
        write(ARMRST, 1);
        write(MVOL, 0);
        write(MSLC, 0);
        for channel in (0..64).map(|index| AICA_CHANNELS.plus(index * CHANNEL_BYTES)) {
            // AR, then KRS and RR, the LFO, and IMXL.
            let release = NO_KEY_RATE_SCALING | SOFT_ENVELOPE;
            for (offset, value) in [(0x10, SOFT_ENVELOPE), (0x14, release), (0x1C, 0), (0x20, 0)] {
                write(channel.plus(offset), value);
            }
            write(channel, KEY_EXECUTE);
        }
        for (side, pan) in [(0, 0x1F), (1, 0x0F)] {
            let settings = [
                RING_OFFSET + 2 * side as u32, // SA
                0,                             // LSA
                2 * RING_FRAMES as u32,        // LEA
                FASTEST_ENVELOPE,              // AR
                RELEASE,                       // KRS, RR
                OCTAVE_UP,                     // OCT, FNS
                0,                             // LFO
                0,                             // IMXL, ISEL
                FULL_VOLUME << 8 | pan,        // DISDL, DIPAN
                UNFILTERED,                    // TL, LPOFF, Q
            ];
            for (index, value) in settings.into_iter().enumerate() {
                write(AICA_CHANNELS.plus(side * CHANNEL_BYTES + 4 * (1 + index)), value);
            }
        }
        Self {
            is_playing: false,
            next: 0,
            lead: 0,
            tick: 0,
            fraction: 0,
            missed_blocks: 0,
            silent_blocks: 0,
            least_ahead: MOST_DRIFT,
            updates: 0,
        }
    }

    pub(crate) fn missed_blocks(&self) -> u32 {
        self.missed_blocks
    }

    /// Stops, and puts silence at the start of the ring. `spare` is overwritten.
    pub(crate) fn rewind(&mut self, spare: &mut Block) {
        set_keys(0);
        (self.is_playing, self.next, self.lead, self.silent_blocks) = (false, 0, 0, 0);
        (0..SILENT_BLOCKS).for_each(|_| self.send_silence(spare));
        g2::wait();
    }

    /// Takes what has been played off the lead, and gives the blocks that are due. A stream that
    /// ran dry is rewound, with the help of `spare`, and one that stands is started.
    pub(crate) fn blocks_due(&mut self, spare: &mut Block) -> i32 {
        if self.is_playing {
            TSTR.write(TIMERS);
            let now = ticks();
            let played =
                u64::from(now.wrapping_sub(self.tick)) * FRAMES_PER_TICK + u64::from(self.fraction);
            (self.tick, self.fraction) = (now, played as u32);
            self.lead -= (played >> 32) as i32;
            if self.lead < LEAST_LEAD || TCR1.read() & TCR_UNDERFLOW != 0 {
                self.missed_blocks += (SILENT_BLOCKS + (BLOCK / 2 - self.lead) / BLOCK) as u32;
                self.rewind(spare);
            } else {
                self.follow_position();
            }
        }
        if !self.is_playing {
            write(MVOL, FULL_VOLUME);
            set_keys(KEY_ON);
            (self.is_playing, self.tick) = (true, ticks());
        }
        // The gap between the two limits keeps an uneven caller at one block for each call.
        let (least_after, most_before) = (BLOCK * 9 / 4, BLOCK * 11 / 4);
        let needed = (least_after - self.lead + BLOCK - 1) / BLOCK;
        needed.max((self.lead < most_before).into())
    }

    /// The TMU and the AICA have different crystals, so the AICA has the last word.
    fn follow_position(&mut self) {
        g2::wait();
        let position = (CA.read() & 0xFFFF) as i32 / 2;
        let half = RING_FRAMES / 2;
        let ahead = (self.next - self.lead - position + half).rem_euclid(RING_FRAMES) - half;
        self.lead += ahead - ahead.clamp(0, POSITION_LAG);
        self.least_ahead = self.least_ahead.min(ahead.max(0));
        self.updates += 1;
        if self.updates == DRIFT_UPDATES {
            self.lead += core::mem::replace(&mut self.least_ahead, MOST_DRIFT);
            self.updates = 0;
        }
    }

    /// When the next block will be heard, by the TMU.
    pub(crate) fn next_block_tick(&self) -> u32 {
        self.tick.wrapping_add(self.lead as u32 * TICKS_PER_FRAME)
    }

    /// Starts the DMA of a block, which must then stay as it is until the next has been sent.
    pub(crate) fn send(&mut self, block: &Block) {
        cache::write_back(block);
        g2::copy(&block.0, RING_OFFSET + 4 * self.next as u32);
        self.silent_blocks = 0;
        self.advance();
    }

    /// Has a block of silence come next, with the help of `spare` until the ring holds nothing else.
    pub(crate) fn send_silence(&mut self, spare: &mut Block) {
        let before = self.silent_blocks;
        if before == RING_BLOCKS {
            return self.advance();
        }
        spare.0.fill([0; 2]);
        self.send(spare);
        self.silent_blocks = before + 1;
    }

    fn advance(&mut self) {
        self.next = if self.next + BLOCK == RING_FRAMES { 0 } else { self.next + BLOCK };
        self.lead += BLOCK;
    }

    /// Sets TMU1 for when the lead runs out. The `rt` feature's handler then mutes the chip, so
    /// that a stalled program is silent.
    pub(crate) fn set_watchdog(&mut self) {
        let left = self.lead as u32 * TICKS_PER_FRAME;
        TCOR1.write(!0);
        TCNT1.write(left.saturating_sub(ticks().wrapping_sub(self.tick)));
        TCR1.write(TCR_INTERRUPT);
        TSTR.write(TIMERS | WATCHDOG);
    }
}

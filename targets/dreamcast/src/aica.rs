//! A stereo stream through a ring in the AICA's memory, with its ARM7 held in reset.
//!
//! The ring holds left and right in turn, so one DMA transfer moves both. Two channels start a
//! sample apart and play an octave up, which makes each take every other sample.

use tinpan::Hertz;

use crate::cache::{self, CacheAligned};
use crate::registers::*;
use crate::stopwatch::{TICK_CYCLES, ticks};

/// The output rate.
pub const RATE: Hertz = Hertz::new(RATE_HZ);
const RATE_HZ: u32 = 44_100;

/// The frames that are mixed at a time: a video frame's worth, in whole cache lines.
pub const BLOCK_FRAMES: usize = 736;

pub(crate) type Block = CacheAligned<[[i16; 2]; BLOCK_FRAMES]>;

const BLOCK: i32 = BLOCK_FRAMES as i32;
const RING_FRAMES: i32 = 8 * BLOCK;
const RING_OFFSET: u32 = 0x1000;
const SOUND_RAM: u32 = 0x0080_0000;
/// Silence that a stream starts with, so that the first update mixes no more than the others.
const SILENT_BLOCKS: i32 = 2;
/// How far the timer may run ahead of the position that the AICA reports, which MAME brings up
/// to date only every 20 ms.
const POSITION_LAG: i32 = 1024;
/// With less than this left to play, a block might not arrive in time.
const LEAST_LEAD: i32 = 256;
const FRAMES_PER_TICK: u64 = ((RATE_HZ * TICK_CYCLES) as u64) * (1 << 32) / crate::CLOCK_HZ as u64;

const CHANNEL_BYTES: usize = 0x80;
const KEY_EXECUTE: u32 = 1 << 15;
const KEY_ON: u32 = 1 << 14;
const LOOP: u32 = 1 << 9;
const FULL_VOLUME: u32 = 15;
const TCR_UNDERFLOW: u16 = 1 << 8;
const TCR_INTERRUPT: u16 = 1 << 5;

/// The G2 bus loses accesses that meet DMA or a full FIFO.
fn wait_for_g2() {
    const G2_AND_AICA_FIFOS: u32 = 0x31;
    while SB_ADST.read() & 1 != 0 || SB_FFST.read() & G2_AND_AICA_FIFOS != 0 {}
}

fn write(register: Register, value: u32) {
    wait_for_g2();
    register.write(value);
}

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
}

impl Aica {
    /// Silences whatever a loader left playing.
    pub(crate) fn new() -> Self {
        const ALL_OF_RAM: u32 = 0x4659_404F;
        const FASTEST_ENVELOPE: u32 = 0x1F;
        /// KRS 15. Otherwise Flycast adds the pitch to a decay rate of 0, and the sound fades away.
        const NO_KEY_RATE_SCALING: u32 = 15 << 10;
        const RELEASE: u32 = NO_KEY_RATE_SCALING | FASTEST_ENVELOPE;
        const OCTAVE_UP: u32 = 1 << 11;
        const UNFILTERED: u32 = 0x24;
        write_all(&[(SB_ADEN, 0), (SB_G2APRO, ALL_OF_RAM), (SB_ADDIR, 0), (SB_ADTSEL, 0)]);
        write(ARMRST, 1);
        write(MVOL, 0);
        write(MSLC, 0);
        for channel in (0..64).map(|index| AICA_CHANNELS.plus(index * CHANNEL_BYTES)) {
            write(channel.plus(0x14), RELEASE);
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
        Self { is_playing: false, next: 0, lead: 0, tick: 0, fraction: 0, missed_blocks: 0 }
    }

    pub(crate) fn missed_blocks(&self) -> u32 {
        self.missed_blocks
    }

    /// Stops, and puts silence at the start of the ring. `spare` is overwritten.
    pub(crate) fn rewind(&mut self, spare: &mut Block) {
        set_keys(0);
        (self.is_playing, self.next, self.lead) = (false, 0, 0);
        spare.0.fill([0; 2]);
        (0..SILENT_BLOCKS).for_each(|_| self.send(spare));
        wait_for_g2();
    }

    /// Takes what has been played off the lead, and gives the blocks that are due. A stream that
    /// ran dry is rewound, with the help of `spare`, and one that stands is started.
    pub(crate) fn blocks_due(&mut self, spare: &mut Block) -> i32 {
        if self.is_playing {
            TSTR.write(1);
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
        wait_for_g2();
        let position = (CA.read() & 0xFFFF) as i32 / 2;
        let half = RING_FRAMES / 2;
        let ahead = (self.next - self.lead - position + half).rem_euclid(RING_FRAMES) - half;
        self.lead += ahead - ahead.clamp(0, POSITION_LAG);
    }

    /// Starts the DMA of a block, which must then stay as it is until the next has been sent.
    pub(crate) fn send(&mut self, block: &Block) {
        const THEN_DISABLE: u32 = 1 << 31;
        cache::write_back(block);
        wait_for_g2();
        write_all(&[
            (SB_ADSTAG, SOUND_RAM + RING_OFFSET + 4 * self.next as u32),
            (SB_ADSTAR, physical(block)),
            (SB_ADLEN, size_of::<Block>() as u32 | THEN_DISABLE),
            (SB_ADEN, 1),
            (SB_ADST, 1),
        ]);
        self.next = if self.next + BLOCK == RING_FRAMES { 0 } else { self.next + BLOCK };
        self.lead += BLOCK;
    }

    /// Sets TMU1 for when the lead runs out. The `rt` feature's handler then mutes the ring, so
    /// that a stalled program is silent.
    pub(crate) fn set_watchdog(&mut self) {
        const TICKS_PER_FRAME: u32 = crate::CLOCK_HZ / TICK_CYCLES / RATE_HZ;
        let left = self.lead as u32 * TICKS_PER_FRAME;
        TCOR1.write(!0);
        TCNT1.write(left.saturating_sub(ticks().wrapping_sub(self.tick)));
        TCR1.write(TCR_INTERRUPT);
        TSTR.write(3);
    }
}

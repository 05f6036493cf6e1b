//! Recorded music, which the chip decodes from rings in sound memory.
//!
//! Each side of the music has a channel in the *long-stream* mode, whose decoder keeps its state
//! where the ring starts again. The CPU only copies codes to the ring, ahead of the channel. A start,
//! a seek and a resume each take a fresh ring, as the old one is still being heard.

use core::mem::MaybeUninit;

use tinpan::mixer::{Lane, UNIT_STEP};
use tinpan::recorded::yamaha::{Stream, Track, WORD_FRAMES};

use super::channel::{Channels, LEAD_FRAMES};
use super::memory::{Format, Note};
use super::reader::Reader;
use crate::aica::RING_END;
use crate::cache::{self, CacheAligned};
use crate::g2;

const RINGS: usize = 8;
const RING_FRAMES: u32 = 16_384;
const FIRST_ADDRESS: u32 = RING_END.next_multiple_of(1024);
/// Where the rings end in sound memory.
pub(super) const END: u32 = FIRST_ADDRESS + RINGS as u32 * RING_FRAMES / 2;

/// The frames that one DMA transfer brings.
const PIECE_FRAMES: u32 = 4096;
/// A ring that is less far ahead of the mixer gets a piece.
const LEAST_AHEAD: i32 = 512;
/// One for each side of two songs.
const PIECES: usize = 4;

type Piece = CacheAligned<[u32; (PIECE_FRAMES / WORD_FRAMES) as usize]>;

/// A step is rounded to so many bits of fraction, which the chip and its emulators all follow exactly.
/// So counting frames tells where a channel is, however long it plays.
const STEP_BITS: u32 = 10;
/// Below the first that rounding could be heard. Above the second MAME skips codes at a ring's end.
const STEPS: core::ops::RangeInclusive<u32> = UNIT_STEP / 8..=UNIT_STEP;

struct Ring {
    channel: u8,
    /// The channels' clock when `ahead` was true.
    clock: u32,
    /// Both have [`STEP_BITS`] of fraction. The second is what was written and has not been mixed.
    step: u32,
    ahead: i32,
    /// The frame of the ring that the next piece goes to.
    next: u32,
    reader: Reader,
    track: MaybeUninit<Track<'static>>,
}

impl Ring {
    /// Gives the frames that it is ahead at `clock`.
    #[inline]
    fn catch_up(&mut self, clock: u32) -> i32 {
        let played = clock.wrapping_sub(core::mem::replace(&mut self.clock, clock));
        self.ahead = self.ahead.wrapping_sub_unsigned(played.wrapping_mul(self.step));
        self.ahead >> STEP_BITS
    }

    /// Whether what it holds is right for `stream`, whose repeating may have been switched.
    #[inline]
    fn follows(&mut self, stream: &Stream, clock: u32) -> bool {
        let (ahead, left) =
            (self.catch_up(clock), stream.tracks[0].repeat.end.wrapping_sub(stream.frame));
        core::mem::replace(&mut self.reader.repeats, stream.repeats) == stream.repeats
            || !(1..=ahead.saturating_add(1)).contains(&left.cast_signed())
    }
}

pub(super) struct Streams {
    /// For each song and side, the ring that its lane was last given.
    current: [[Option<u8>; 2]; 2],
    /// A bit for each ring that has been offered its music in this update.
    playing: u8,
    rings: [Ring; RINGS],
    pieces: [Piece; PIECES],
}

impl Streams {
    pub const fn new() -> Self {
        const UNUSED: Ring = Ring {
            channel: 0,
            clock: 0,
            step: 0,
            ahead: 0,
            next: 0,
            reader: Reader::new(0, false),
            track: MaybeUninit::uninit(),
        };
        Self {
            current: [[None; 2]; 2],
            playing: 0,
            rings: [UNUSED; _],
            pieces: [CacheAligned([0; _]); _],
        }
    }

    /// Has channels play `stream` for `lanes`, or go on doing so. False if they cannot.
    pub fn offer(&mut self, stream: &Stream, lanes: &mut [Lane], channels: &mut Channels) -> bool {
        const ROUNDED_AWAY: u32 = UNIT_STEP >> STEP_BITS;
        let (clock, current) = (channels.clock(), &mut self.current[usize::from(stream.is_second)]);
        for ((lane, track), current) in lanes.iter_mut().zip(&stream.tracks).zip(current) {
            let step = (lane.step + ROUNDED_AWAY / 2) & !(ROUNDED_AWAY - 1);
            if !STEPS.contains(&step) || stream.repeats && track.bridge.is_none() {
                return false;
            }
            lane.step = step;
            let kept = current.map(|index| usize::from(index) % RINGS).filter(|&index| {
                lane.flags & Lane::OFFLOADED != 0 && self.rings[index].follows(stream, clock)
            });
            let Some(index) =
                kept.or_else(|| start(&mut self.rings, stream, track, lane, channels))
            else {
                return false;
            };
            self.rings[index % RINGS].step = lane.step / ROUNDED_AWAY;
            (*current, self.playing) = (Some(index as u8), self.playing | 1 << index);
        }
        true
    }

    /// Mutes the channels, which have run on past their codes. Each stream then starts afresh.
    #[cold]
    pub fn abandon(&mut self, channels: &mut Channels) {
        let clock = channels.clock();
        for index in self.current.as_flattened_mut().iter_mut().filter_map(Option::take) {
            let ring = &self.rings[usize::from(index) % RINGS];
            if ring.clock == clock {
                channels.mute(ring.channel);
            }
        }
    }

    /// Keeps the rings that were played in this update ahead of `clock`.
    ///
    /// # Safety
    /// Their songs are still there, and the pieces of the update before have been sent.
    #[inline]
    pub unsafe fn feed(&mut self, clock: u32) {
        let (mut playing, mut index, mut sent) = (core::mem::take(&mut self.playing), 0, 0);
        while playing != 0 {
            while playing & 1 != 0 && self.rings[index % RINGS].catch_up(clock) < LEAST_AHEAD {
                // SAFETY: the caller's promises.
                unsafe { self.send_piece(index, sent) };
                sent += 1;
            }
            (playing, index) = (playing >> 1, index + 1);
        }
    }

    /// # Safety
    /// The ring has been started, and its song is still there. So many pieces may yet have to be `sent`.
    #[inline(never)]
    unsafe fn send_piece(&mut self, index: usize, sent: usize) {
        let (ring, piece) = (&mut self.rings[index % RINGS], &mut self.pieces[sent % PIECES]);
        if sent >= PIECES {
            g2::wait();
        }
        // SAFETY: any bytes are words, and the caller's promise.
        unsafe {
            cache::claim(piece);
            ring.reader.read(ring.track.assume_init_ref(), &mut piece.0);
        }
        cache::write_back(piece);
        g2::copy_later(&piece.0, address(index) + ring.next / 2);
        ring.next = (ring.next + PIECE_FRAMES) % RING_FRAMES;
        ring.ahead = ring.ahead.wrapping_add_unsigned(PIECE_FRAMES << STEP_BITS);
    }
}

fn address(ring: usize) -> u32 {
    FIRST_ADDRESS + ring as u32 * RING_FRAMES / 2
}

/// Gives `lane` a channel and a ring that is no longer heard, if there are such.
#[cold]
fn start(
    rings: &mut [Ring; RINGS],
    stream: &Stream,
    track: &Track,
    lane: &mut Lane,
    channels: &mut Channels,
) -> Option<usize> {
    let clock = channels.clock();
    let index = rings.iter().position(|ring| clock.wrapping_sub(ring.clock) >= LEAD_FRAMES)?;
    let (format, end) = (Format::LongStream, RING_FRAMES as u16);
    let note = Note { address: address(index), format, loop_start: 0, end, loops: true, sequel: 0 };
    let channel = channels.start(note, lane)?;
    lane.flags = lane.in_software().flags | Lane::OFFLOADED | u16::from(channel) << 8;
    let mut kept = MaybeUninit::<Track<'static>>::uninit();
    // SAFETY: only the lifetime differs, and `feed` has its caller answer for that.
    unsafe { kept.as_mut_ptr().cast::<Track>().write(track.clone()) };
    let reader = Reader::new(stream.frame, stream.repeats);
    rings[index] = Ring { channel, clock, step: 0, ahead: 0, next: 0, reader, track: kept };
    Some(index)
}

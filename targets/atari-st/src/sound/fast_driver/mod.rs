//! Keeps the fast mixer's ring filled, a whole tick at a time if it can.

mod fast_path;
mod state;

use core::mem::MaybeUninit;

use tinpan::Event;

use super::{dma, sealed, volume_schedule};
use crate::mixer::{Pairs, RingBuffer, SEGMENTS, Stereo};

type Engine<const BLOCK: usize, const VOICES: usize> = tinpan::Audio<'static, Pairs<BLOCK>, VOICES>;

/// The blocks that are mixed in a vertical blank, at most, unless mixing is behind. A little more
/// than is played meanwhile, and a whole tick at the usual tempo.
const PORTION: u16 = 32;
/// Mixing keeps this many blocks ahead: enough to play while the next portion is mixed.
const LEAD: u16 = 68;
/// From so many ahead, a vertical blank mixes nothing.
const AMPLE: u16 = LEAD + 3;
/// Mixing starts so many ahead: about five thirds of a video frame, as with the exact mixer.
const FRESH: u16 = 50;

/// A ring, and how far it is mixed.
#[repr(C)]
pub struct FastDriver<const BLOCK: usize> {
    state: state::State,
    /// The asm runs the ticks, and `state` is ahead of the engine.
    is_on_fast_path: bool,
    sizes: fast_path::Sizes,
    /// The low half of the ring's address.
    origin: u16,
    /// The place on the ring of the next frame to be mixed.
    next: u16,
    /// What `tinpan_st_mix_sides` left to do of its tick.
    outcome: u16,
    /// Frames mixed so far, apart from those that `state` counts.
    mixed: usize,
    underruns: u32,
    /// Mixing cannot keep up, so it leaves the next turn to the program, which would never run.
    is_overloaded: bool,
    /// The timer may have come to a segment that was not mixed yet.
    is_lost: bool,
    ring: RingBuffer<BLOCK>,
}

impl<const BLOCK: usize> FastDriver<BLOCK> {
    const fn bytes(blocks: u16) -> u16 {
        blocks * RingBuffer::<BLOCK>::BLOCK_BYTES
    }

    #[inline(always)]
    fn playing(&self) -> u16 {
        dma::position().wrapping_sub(self.origin)
    }

    /// The bytes that play before `place`.
    #[inline(always)]
    fn ahead_of(&self, place: u16) -> u16 {
        place.wrapping_sub(self.playing()) % RingBuffer::<BLOCK>::BYTES
    }

    /// Plays so many silent segments from now, each of so many blocks, and then what is mixed next.
    #[cold]
    fn restart(&mut self, segments: u16, blocks: u16) {
        volume_schedule::stop();
        let playing = self.playing() & !(Self::bytes(1) - 1);
        self.next = playing + Self::bytes(blocks);
        let first = self.ring.add_silence(self.next);
        for _ in 1..segments {
            self.next = self.next.wrapping_add(Self::bytes(blocks));
            self.ring.add_silence(self.next);
        }
        volume_schedule::follow(first);
        self.ring.clear(playing, FRESH);
    }

    #[inline(never)]
    fn mix_by_engine<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<BLOCK, VOICES>,
        on_event: impl FnMut(Event, usize),
    ) {
        let mut ahead = self.ahead_of(self.next);
        if ahead >= Self::bytes(AMPLE) || self.is_lost {
            if ahead < Self::bytes(AMPLE + PORTION) && !self.is_lost || !self.recover() {
                return;
            }
            ahead = Self::bytes(FRESH);
        }
        let (first, mut most) = (self.next, Self::bytes(PORTION));
        let least = Self::bytes(LEAD).saturating_sub(ahead).max(2);
        if least > most {
            most = least.next_multiple_of(Self::bytes(1));
        }
        self.ring.choose_bytes(first, most);
        let frames = engine.render_to_tick(&mut self.ring, (least / 2).into(), on_event);
        self.mixed = self.mixed.wrapping_add(frames);
        self.next = first.wrapping_add(2 * frames as u16);
        self.check_in_time(first);
    }

    /// The hardware may have reached the new frames at `first` before they were all there.
    #[inline(always)]
    fn check_in_time(&mut self, first: u16) {
        if self.ahead_of(first) >= Self::bytes(AMPLE) {
            (self.underruns, self.is_overloaded, self.is_lost) = (self.underruns + 1, true, true);
        }
    }

    /// Deals with an underrun. False if this turn is the program's.
    #[cold]
    fn recover(&mut self) -> bool {
        self.underruns += u32::from(!self.is_lost);
        // The timer cannot span it in one segment.
        self.restart(2, FRESH / 2);
        self.is_lost = self.is_overloaded;
        !core::mem::take(&mut self.is_overloaded)
    }
}

impl<const BLOCK: usize> sealed::Queue<Pairs<BLOCK>, Stereo> for FastDriver<BLOCK> {
    fn start(memory: &mut MaybeUninit<Self>) -> &mut Self {
        // SAFETY: zeros are valid for every field.
        let driver = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        };
        let (address, mode) =
            (driver.ring.stored().as_ptr().expose_provenance(), BLOCK.ilog2() as u8 - 2);
        (driver.origin, driver.sizes) = (address as u16, Self::SIZES);
        dma::start(address, RingBuffer::<BLOCK>::BYTES.into(), mode);
        volume_schedule::start(&driver.ring);
        // A segment for each video frame, as in a song, while the timer's share of the CPU is measured.
        driver.restart(SEGMENTS as u16, PORTION - 1);
        driver
    }

    fn begin(&mut self) {
        self.is_lost = true;
    }

    #[inline(always)]
    fn refill<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<BLOCK, VOICES>,
        mut on_event: impl FnMut(Event, usize),
    ) {
        let is_on_fast_path = self.is_on_fast_path || !self.is_lost && self.enter_fast_path(engine);
        if !(is_on_fast_path && self.mix_on_fast_path(engine, &mut on_event)) {
            self.mix_by_engine(engine, on_event);
        }
    }

    #[inline]
    fn release<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) {
        if self.is_on_fast_path {
            self.leave_fast_path(engine);
        }
    }

    fn underruns(&self) -> u32 {
        self.underruns
    }

    fn mixed(&self) -> usize {
        self.mixed.wrapping_add(if self.is_on_fast_path { self.state.mixed } else { 0 })
    }

    fn read(&self, first: usize, frames: &mut [Stereo]) {
        let slot = usize::from(self.next / 2).wrapping_add(first.wrapping_sub(self.mixed()));
        super::ring::read(self.ring.stored(), slot % self.ring.stored().len(), frames);
    }
}

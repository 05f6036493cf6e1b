//! Keeps the fast mixer's tape filled, a whole tick at a time if it can.

mod steady;

use core::mem::MaybeUninit;

use tinpan::{Event, Steady};

use super::{cuts, dma, sealed};
use crate::mixer::{Pairs, RUNS, Stereo, Tape};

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

/// A tape, and how far it is mixed.
#[repr(C)]
pub struct Reel<const BLOCK: usize> {
    steady: Steady,
    /// The engine has lent `steady`.
    is_lent: bool,
    sizes: steady::Sizes,
    /// The low half of the tape's address.
    origin: u16,
    /// The place on the tape of the next frame to be mixed.
    next: u16,
    /// What `tinpan_st_mix_sides` left to do of a lent tick.
    outcome: u16,
    /// Frames mixed so far, apart from those in a `steady` that is lent.
    mixed: usize,
    underruns: u32,
    /// Mixing cannot keep up, so it leaves the next turn to the program, which would never run.
    is_overloaded: bool,
    /// The timer may have come to a run that was not mixed yet.
    is_lost: bool,
    tape: Tape<BLOCK>,
}

impl<const BLOCK: usize> Reel<BLOCK> {
    const fn bytes(blocks: u16) -> u16 {
        blocks * Tape::<BLOCK>::BLOCK_BYTES
    }

    #[inline(always)]
    fn playing(&self) -> u16 {
        dma::position().wrapping_sub(self.origin)
    }

    /// The bytes that play before `place`.
    #[inline(always)]
    fn ahead_of(&self, place: u16) -> u16 {
        place.wrapping_sub(self.playing()) % Tape::<BLOCK>::BYTES
    }

    /// Plays so many silent runs from now, each of so many blocks, and then what is mixed next.
    #[cold]
    fn restart(&mut self, runs: u16, blocks: u16) {
        cuts::stop();
        let playing = self.playing() & !(Self::bytes(1) - 1);
        self.next = playing + Self::bytes(blocks);
        let first = self.tape.add_silence(self.next);
        for _ in 1..runs {
            self.next = self.next.wrapping_add(Self::bytes(blocks));
            self.tape.add_silence(self.next);
        }
        cuts::follow(first);
        self.tape.clear(playing, FRESH);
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
        self.tape.choose_bytes(first, most);
        let frames = engine.render_to_tick(&mut self.tape, (least / 2).into(), on_event);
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
        // The timer cannot span it in one run.
        self.restart(2, FRESH / 2);
        self.is_lost = self.is_overloaded;
        !core::mem::take(&mut self.is_overloaded)
    }
}

impl<const BLOCK: usize> sealed::Queue<Pairs<BLOCK>, Stereo> for Reel<BLOCK> {
    fn start(memory: &mut MaybeUninit<Self>) -> &mut Self {
        // SAFETY: zeros are valid for every field.
        let reel = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        };
        let (address, mode) =
            (reel.tape.stored().as_ptr().expose_provenance(), BLOCK.ilog2() as u8 - 2);
        (reel.origin, reel.sizes) = (address as u16, Self::SIZES);
        dma::start(address, Tape::<BLOCK>::BYTES.into(), mode);
        cuts::start(&reel.tape);
        // A run for each video frame, as in a song, while the timer's share of the CPU is measured.
        reel.restart(RUNS as u16, PORTION - 1);
        reel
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
        let is_lent = self.is_lent || !self.is_lost && self.borrow(engine);
        if !(is_lent && self.mix_steadily(engine, &mut on_event)) {
            self.mix_by_engine(engine, on_event);
        }
    }

    #[inline]
    fn release<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) {
        if self.is_lent {
            self.give_back(engine);
        }
    }

    fn underruns(&self) -> u32 {
        self.underruns
    }

    fn mixed(&self) -> usize {
        self.mixed.wrapping_add(if self.is_lent { self.steady.mixed } else { 0 })
    }

    fn read(&self, first: usize, frames: &mut [Stereo]) {
        let slot = usize::from(self.next / 2).wrapping_add(first.wrapping_sub(self.mixed()));
        super::ring::read(self.tape.stored(), slot % self.tape.stored().len(), frames);
    }
}

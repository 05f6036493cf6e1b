//! The devices of the STE's fast mixer, which keep a tape filled, a whole tick at a time if they can.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tinpan::{Event, Hertz};

use super::dma::{self, SOUND_CLOCK_HZ};
use super::{Device, Hz12517, Hz25033, cuts, sealed};
use crate::mixer::{PairMemory, Pairs, RUNS, Stereo, Tape, code_words};

/// At every rate a block lasts so many periods of the sound clock: 0.64 ms.
pub(super) const BLOCK_PERIODS: u32 = 5120;

/// One of the STE's rates with the fast mixer, [`Pairs`].
#[derive(Debug)]
pub struct Fast<R>(PhantomData<R>);

/// Stereo DMA at 50,066 Hz, on an STE. Only the fast mixer keeps up with it, so it always has that.
#[derive(Debug)]
pub struct Hz50066;

macro_rules! fast_device {
    ($name:ty, block: $block:literal) => {
        impl Device for $name {
            type Speakers = Stereo;
            type Kernel = Pairs<$block>;
            type Tables = PairMemory<{ code_words($block) }>;
            const RATE: Hertz = Hertz::from_clock(SOUND_CLOCK_HZ, BLOCK_PERIODS / $block);

            fn kernel(tables: &'static mut MaybeUninit<Self::Tables>) -> Self::Kernel {
                Pairs::new(tables)
            }
        }

        impl sealed::Driver for $name {
            type Queue = Reel<$block>;
        }
    };
}

fast_device!(Fast<Hz12517>, block: 8);
fast_device!(Fast<Hz25033>, block: 16);
fast_device!(Fast<Hz50066>, block: 32);
fast_device!(Hz50066, block: 32);

/// The blocks that are mixed in a vertical blank, at most, unless mixing is behind. A little more
/// than is played meanwhile, and a whole tick at the usual tempo.
const PORTION: u16 = 32;
/// Mixing keeps this many blocks ahead: enough to play while the next portion is mixed.
const LEAD: u16 = 68;
/// From so many ahead, a vertical blank mixes nothing.
const AMPLE: u16 = LEAD + 3;
/// Mixing starts so many ahead: five thirds of a video frame, as with the exact mixer.
const FRESH: u16 = 52;

/// A tape, and how far it is mixed.
#[repr(C)]
pub struct Reel<const BLOCK: usize> {
    /// Frames mixed so far.
    mixed: usize,
    /// The place on the tape of the next.
    next: u16,
    /// The low half of the tape's address.
    origin: u16,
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
        // SAFETY: every field is plain numbers.
        let reel = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        };
        let (address, mode) =
            (reel.tape.stored().as_ptr().expose_provenance(), BLOCK.ilog2() as u8 - 2);
        reel.origin = address as u16;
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
        engine: &mut tinpan::Audio<'static, Pairs<BLOCK>, VOICES>,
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
        // The hardware may have reached the new frames before they were all there.
        if self.ahead_of(first) > ahead + Self::bytes(1) {
            (self.underruns, self.is_overloaded, self.is_lost) = (self.underruns + 1, true, true);
        }
    }

    fn underruns(&self) -> u32 {
        self.underruns
    }

    fn mixed(&self) -> usize {
        self.mixed
    }

    fn read(&self, first: usize, frames: &mut [Stereo]) {
        let slot = usize::from(self.next / 2).wrapping_add(first.wrapping_sub(self.mixed));
        super::ring::read(self.tape.stored(), slot % self.tape.stored().len(), frames);
    }
}

//! The STE's fast mode: a tape of whole ticks, whose runs timer A follows with the LMC1992.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU16};

use tinpan::{Event, Hertz};

use super::dma::{self, SOUND_CLOCK_HZ};
use super::{Device, Hz12517, Hz25033, sealed};
use crate::interrupts::{self, Level, Source};
use crate::mixer::{OPEN, PairMemory, Pairs, Run, Stereo, TAPE_BLOCKS, Tape, code_words};
use crate::registers::{TACR, TADR};
use crate::system;

/// At every rate a block lasts so many periods of the sound clock: 0.64 ms.
const BLOCK_PERIODS: u32 = 5120;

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

/// What timer A's handler works from.
#[repr(C)]
struct Cuts {
    /// The run that starts when it next comes.
    run: AtomicPtr<Run>,
    /// From bytes to 65536ths of the tape.
    shares_per_byte: AtomicU16,
    /// The timer's steps in the whole tape.
    steps: u16,
}

const TIMER_HZ: u64 = 2_457_600 / 200;
const BY_200: u8 = 7;

static CUTS: Cuts = Cuts {
    run: AtomicPtr::new(core::ptr::null_mut()),
    shares_per_byte: AtomicU16::new(0),
    steps: (TAPE_BLOCKS as u64 * BLOCK_PERIODS as u64 * TIMER_HZ / SOUND_CLOCK_HZ as u64) as u16,
};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(
    ".END",
    include_str!("cuts.s"),
    cuts = sym CUTS,
    BY_200 = const BY_200,
    MW_DATA = const crate::registers::MW_DATA.address(),
    SND_COUNT = const crate::registers::SND_COUNT.address(),
    TACR = const TACR.address(),
    TADR = const TADR.address(),
);

unsafe extern "C" {
    fn tinpan_st_on_run();
}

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
    /// Blocks mixed so far.
    mixed: usize,
    /// The block to be mixed next, not wrapped at the tape's end.
    next: u16,
    underruns: u32,
    /// Mixing cannot keep up, so it leaves the next turn to the program, which would never run.
    is_overloaded: bool,
    /// The timer may have followed a run that was not mixed yet.
    is_lost: bool,
    tape: Tape<BLOCK>,
}

impl<const BLOCK: usize> Reel<BLOCK> {
    #[inline(always)]
    fn playing(&self) -> u16 {
        dma::position().wrapping_sub(self.tape.stored().as_ptr().addr() as u16) / (2 * BLOCK as u16)
    }

    #[inline(always)]
    fn ahead_of(&self, block: u16) -> u16 {
        block.wrapping_sub(self.playing()) % TAPE_BLOCKS as u16
    }

    /// Plays silence from now, and then what is mixed next.
    #[cold]
    fn restart(&mut self) {
        let playing = self.playing();
        self.next = playing + FRESH;
        interrupts::masked(Level::All, || {
            TACR.write(0);
            // The timer cannot span it in one run.
            self.tape.start_silence(playing + FRESH / 2, FRESH / 2);
            CUTS.run.store(self.tape.start_silence(playing, FRESH / 2), Release);
            TADR.write(1);
            TACR.write(BY_200);
        });
        self.tape.clear(playing, FRESH);
    }

    /// Deals with an underrun. False if this turn is the program's.
    #[cold]
    fn recover(&mut self) -> bool {
        self.underruns += u32::from(!self.is_lost);
        self.restart();
        self.is_lost = self.is_overloaded;
        !core::mem::take(&mut self.is_overloaded)
    }
}

impl<const BLOCK: usize> sealed::Queue<Pairs<BLOCK>, Stereo> for Reel<BLOCK> {
    fn start(memory: &mut MaybeUninit<Self>) -> &mut Self {
        // SAFETY: every field is plain numbers.
        let reel = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            Tape::<BLOCK>::new(&mut *(&raw mut (*memory.as_mut_ptr()).tape).cast());
            memory.assume_init_mut()
        };
        let (stored, mode) = (reel.tape.stored(), BLOCK.ilog2() as u8 - 2);
        CUTS.shares_per_byte.store((0x1_0000 / size_of_val(stored)) as u16, Relaxed);
        dma::start(stored.as_ptr().expose_provenance(), size_of_val(stored), mode);
        dma::send(&OPEN);
        system::at_exit(|| dma::send(&OPEN));
        // SAFETY: it is a handler, and the timer stands still until it has a run to read.
        unsafe { Source::TimerA.enable(tinpan_st_on_run) };
        reel.restart();
        reel
    }

    fn begin(&mut self) {
        self.is_lost = true;
    }

    #[inline(always)]
    fn refill<const VOICES: usize>(
        &mut self,
        engine: &mut tinpan::Audio<'static, Pairs<BLOCK>, VOICES>,
        mut on_event: impl FnMut(Event, usize),
    ) {
        let mut ahead = self.ahead_of(self.next);
        if ahead >= AMPLE || self.is_lost {
            if ahead < AMPLE + PORTION && !self.is_lost || !self.recover() {
                return;
            }
            ahead = self.ahead_of(self.next);
        }
        let first = self.next;
        let mut least = LEAD.saturating_sub(ahead).max(1);
        let mut most = least.max(PORTION);
        loop {
            self.tape.choose(self.next, most);
            let frames =
                engine.render_to_tick(&mut self.tape, usize::from(least) * BLOCK, &mut on_event);
            let blocks = frames as u16 / BLOCK as u16;
            (self.mixed, self.next) =
                (self.mixed.wrapping_add(blocks.into()), self.next.wrapping_add(blocks));
            most -= blocks;
            // Only the tape's end stops it short of a tick.
            if most == 0 || blocks >= least && !self.next.is_multiple_of(TAPE_BLOCKS as u16) {
                break;
            }
            least = least.saturating_sub(blocks).max(1);
        }
        // The hardware may have reached the new blocks before they were all there.
        if self.ahead_of(first.wrapping_sub(1)) >= AMPLE {
            (self.underruns, self.is_overloaded, self.is_lost) = (self.underruns + 1, true, true);
        }
    }

    fn underruns(&self) -> u32 {
        self.underruns
    }

    fn mixed(&self) -> usize {
        self.mixed.wrapping_mul(BLOCK)
    }

    fn read(&self, first: usize, frames: &mut [Stereo]) {
        let origin = usize::from(self.next).wrapping_sub(self.mixed).wrapping_mul(BLOCK);
        super::ring::read(
            self.tape.stored(),
            origin.wrapping_add(first) % (TAPE_BLOCKS * BLOCK),
            frames,
        );
    }
}

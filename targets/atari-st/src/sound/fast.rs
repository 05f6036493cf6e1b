//! The devices of the STE's fast mixer.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tinpan::{Event, Hertz};
use tinpan_atari_st_reference::{Paired, RUN_BLOCKS};

use super::driver::Ring;
use super::{Device, Hz12517, Hz25033, dma, sealed, volume_schedule};
use crate::mixer::{PairMemory, Pairs, RingBuffer, Stereo, code_words};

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
            const RATE: Hertz = Paired::<$block>::RATE;

            fn kernel(tables: &'static mut MaybeUninit<Self::Tables>) -> Self::Kernel {
                // SAFETY: the ring takes the trap as it starts, and only it is mixed to.
                unsafe { Pairs::without_trap(tables) }
            }
        }

        impl sealed::Sealed for $name {
            type Ring = RingBuffer<$block>;
            const NEEDS_STE: bool = true;
        }
    };
}

fast_device!(Fast<Hz12517>, block: 8);
fast_device!(Fast<Hz25033>, block: 16);
fast_device!(Fast<Hz50066>, block: 32);
fast_device!(Hz50066, block: 32);

impl<const BLOCK: usize> Ring<Pairs<BLOCK>> for RingBuffer<BLOCK> {
    const FRAMES: u16 = Self::BYTES / 2;
    const PORTION: u16 = RUN_BLOCKS * BLOCK as u16;

    unsafe fn start(memory: *mut Self) {
        /// More than the video frames in which the timer's share of the CPU is measured.
        const FIRST_SEGMENTS: u16 = 16;
        // SAFETY: the caller gives the memory.
        let ring = Self::new(unsafe { &mut *memory.cast() });
        let first = ring.add_silence(RUN_BLOCKS - 1);
        (1..FIRST_SEGMENTS).for_each(|_| _ = ring.add_silence(RUN_BLOCKS - 1));
        Pairs::<BLOCK>::take_trap();
        dma::start(ring.stored(), dma::BLOCK_PERIODS / BLOCK as u32);
        volume_schedule::start(ring);
        volume_schedule::follow(first);
    }

    fn stop() {
        dma::stop();
        volume_schedule::end();
    }

    #[inline(always)]
    fn playing(&self) -> u16 {
        dma::playing(self.stored())
    }

    #[inline(always)]
    fn next(&self) -> u16 {
        self.next() / 2
    }

    fn restart(&mut self, frames: u16) {
        volume_schedule::stop();
        self.seek(2 * Ring::playing(self));
        // The timer cannot span it in one segment.
        let blocks = frames / BLOCK as u16;
        let [first, _] = [blocks / 2, blocks.div_ceil(2)].map(|blocks| self.add_silence(blocks));
        volume_schedule::follow(first);
    }

    #[inline(always)]
    fn mix<const VOICES: usize>(
        &mut self,
        engine: &mut tinpan::Audio<'static, Pairs<BLOCK>, VOICES>,
        on_event: impl FnMut(Event, usize),
    ) -> u16 {
        self.mix(engine, on_event)
    }

    fn read(&self, slot: usize, frames: &mut [Stereo]) {
        dma::read(self.stored(), slot, frames);
    }
}

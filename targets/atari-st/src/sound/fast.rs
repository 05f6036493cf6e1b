//! The devices of the STE's fast mixer.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tinpan::Hertz;

use super::dma::SOUND_CLOCK_HZ;
use super::fast_driver::FastDriver;
use super::{Device, Hz12517, Hz25033, sealed};
use crate::mixer::{PairMemory, Pairs, Stereo, code_words};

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
            type Queue = FastDriver<$block>;
        }
    };
}

fast_device!(Fast<Hz12517>, block: 8);
fast_device!(Fast<Hz25033>, block: 16);
fast_device!(Fast<Hz50066>, block: 32);
fast_device!(Hz50066, block: 32);

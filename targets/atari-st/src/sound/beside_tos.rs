//! The STE's sound for a program that leaves TOS running, as the C library's do.

use core::mem::MaybeUninit;

use tinpan::Event;

use super::driver::{Driver, Ring};
use super::{Device, Engine};
use crate::interrupts::{Source, VECTORS};
use crate::mixer::TRAP_0;
use crate::registers::{Register, VR};
use crate::{Hardware, hatari};

/// The MFP's first vector.
const MFP_VECTORS: u8 = 0x40;

/// The vectors that the fast mixer takes.
const TAKEN: [Register<usize>; 2] = [Source::TimerA.vector(), VECTORS.nth(TRAP_0)];

/// Plays an engine through the DMA. It takes no vertical blank: the program calls
/// [`DmaDriver::refill`] once in each video frame. Every call is in supervisor mode.
#[repr(C)]
pub struct DmaDriver<D: Device> {
    vectors: [usize; 2],
    driver: MaybeUninit<Driver<D>>,
}

impl<D: Device> DmaDriver<D> {
    /// Starts the hardware on silence. `None`, with nothing changed, if it is not an STE's.
    ///
    /// # Safety
    /// The CPU is in supervisor mode. Until [`DmaDriver::stop`] the memory stays where it is, and
    /// nothing else uses DMA sound or, under the fast mixer, timer A, trap 0 and the LMC1992.
    pub unsafe fn start(memory: &mut MaybeUninit<Self>) -> Option<&mut Self> {
        const { assert!(D::NEEDS_STE) };
        let this = memory.as_mut_ptr();
        // SAFETY: the caller's promises, and this writes what must be.
        unsafe {
            if !Hardware::has_dma_sound() {
                return None;
            }
            hatari::detect();
            // TOS has done this, but Hatari without a ROM has not.
            VR.write(VR.read() | MFP_VECTORS);
            (&raw mut (*this).vectors).write(TAKEN.map(Register::read));
            Driver::start(&mut (*this).driver);
            Some(&mut *this)
        }
    }

    /// Mixes in place of what has been played since the last time.
    #[inline(always)]
    pub fn refill<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<D, VOICES>,
        mut on_event: impl FnMut(Event, usize),
    ) {
        self.driver().refill(engine, &mut on_event);
    }

    /// How often the hardware ran out of sound because mixing came too late.
    pub fn underruns(&mut self) -> u32 {
        self.driver().underruns()
    }

    /// Stops the hardware, and gives back what was taken.
    ///
    /// # Safety
    /// It is not used again.
    pub unsafe fn stop(&mut self) {
        D::Ring::stop();
        if D::Ring::TAKES_VECTORS {
            TAKEN.into_iter().zip(self.vectors).for_each(|(vector, handler)| vector.write(handler));
        }
    }

    #[inline(always)]
    fn driver(&mut self) -> &mut Driver<D> {
        // SAFETY: `start` has written it.
        unsafe { self.driver.assume_init_mut() }
    }
}

//! The devices of the STE's exact mixer, whose frames the DMA plays as they are.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tinpan::{Event, Hertz};

use super::driver::Ring;
use super::{Device, dma, sealed};
use crate::mixer::{Frames, M68000, Speakers, Stereo, TableMemory};

/// Stereo DMA at 12,517 Hz, on an STE.
pub type Hz12517 = Dma<Stereo, 640>;

/// Stereo DMA at 25,033 Hz, on an STE.
pub type Hz25033 = Dma<Stereo, 320>;

/// The STE's DMA with the exact mixer, at its clock of 8,010,613 Hz over 640 or 320.
#[derive(Debug)]
pub struct Dma<S, const DIVIDER: u32>(PhantomData<S>);

impl<S: Speakers + 'static, const DIVIDER: u32> Device for Dma<S, DIVIDER> {
    type Speakers = S;
    type Kernel = M68000<S>;
    type Tables = TableMemory;
    const RATE: Hertz = Hertz::from_clock(dma::SOUND_CLOCK_HZ, DIVIDER);

    fn kernel(tables: &'static mut MaybeUninit<TableMemory>) -> M68000<S> {
        M68000::new(tables)
    }
}

impl<S: Speakers + 'static, const DIVIDER: u32> sealed::Sealed for Dma<S, DIVIDER> {
    type Ring = PlainRing<S, DIVIDER>;
    const NEEDS_STE: bool = true;
}

const FRAMES: usize = 4096;

/// The longest portion, which may spill so far past the ring's end.
const SPILL: usize = 512;

#[repr(C)]
pub struct PlainRing<S, const DIVIDER: u32> {
    next: u16,
    frames: [S; FRAMES + SPILL],
}

impl<S: Speakers + 'static, const DIVIDER: u32> Ring<M68000<S>> for PlainRing<S, DIVIDER> {
    const FRAMES: u16 = FRAMES as u16;
    const PORTION: u16 = (SPILL as u32 * 320 / DIVIDER) as u16;
    const TAKES_VECTORS: bool = false;

    unsafe fn start(memory: *mut Self) {
        const { assert!(matches!(DIVIDER, 320 | 640)) };
        // SAFETY: every field is plain numbers.
        let ring = unsafe {
            memory.write_bytes(0, 1);
            &*memory
        };
        dma::start(&ring.frames[..FRAMES], DIVIDER);
    }

    fn stop() {
        dma::stop();
    }

    #[inline(always)]
    fn playing(&self) -> u16 {
        dma::playing(&self.frames)
    }

    #[inline(always)]
    fn next(&self) -> u16 {
        self.next
    }

    fn restart(&mut self, frames: u16) {
        let first = self.playing() % Self::FRAMES;
        let (wrapped, unwrapped) = self.frames[..FRAMES].split_at_mut(first.into());
        let silenced = unwrapped.iter_mut().chain(wrapped).take(frames.into());
        silenced.for_each(|frame| *frame = S::default());
        self.next = (first + frames) % Self::FRAMES;
    }

    #[inline(always)]
    fn mix<const VOICES: usize>(
        &mut self,
        engine: &mut tinpan::Audio<'static, M68000<S>, VOICES>,
        on_event: impl FnMut(Event, usize),
    ) -> u16 {
        let portion = &mut self.frames[usize::from(self.next % Self::FRAMES)..];
        let Some(out) = Frames::new(&mut portion[..Self::PORTION.into()]) else {
            return Self::PORTION;
        };
        let frames = engine.render_tick(out, on_event) as u16;
        self.next += frames;
        if self.next >= Self::FRAMES {
            self.next -= Self::FRAMES;
            let (ring, spill) = self.frames.split_at_mut(FRAMES);
            let spilled = usize::from(self.next).min(SPILL);
            ring[..spilled].copy_from_slice(&spill[..spilled]);
        }
        frames
    }

    fn read(&self, slot: usize, frames: &mut [S]) {
        dma::read(&self.frames[..FRAMES], slot, frames);
    }
}

//! Samples through the YM2149. With its tones off, its three volumes together are a converter.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tinpan::mixer::Arithmetic;
use tinpan::{Event, Hertz};
use tinpan_atari_st_reference::Strided;

use super::driver::Ring;
use super::{Device, sealed};
use crate::interrupts::Source;
use crate::mixer::{Mono, Quads, SlotMemory, Slots, TableMemory};
use crate::registers::{Register, TACR, TADR, YM_SELECT, YM_WRITE};

static TOS_REGISTERS: AtomicU32 = AtomicU32::new(0);

const MFP_CLOCK_HZ: u32 = 2_457_600;
const TIMER_COUNT: u8 = 76;

/// The mixer's register, then the three volumes.
const REGISTERS: [u8; 4] = [7, 8, 9, 10];

/// Mono through the YM2149 at 8,084 Hz, on any ST.
#[derive(Debug)]
pub struct Hz8084;

impl Device for Hz8084 {
    type Speakers = Mono;
    type Kernel = Quads;
    type Tables = TableMemory;
    const RATE: Hertz = Hertz::from_clock(MFP_CLOCK_HZ, 4 * TIMER_COUNT as u32);

    fn kernel(tables: &'static mut MaybeUninit<TableMemory>) -> Quads {
        Quads::new(tables)
    }
}

impl sealed::Sealed for Hz8084 {
    type Ring = YmRing;
    const NEEDS_STE: bool = false;
}

#[repr(C)]
pub struct YmRing {
    slots: Slots,
    memory: MaybeUninit<SlotMemory>,
}

impl Ring<Quads> for YmRing {
    const FRAMES: u16 = Slots::FRAMES;
    const PORTION: u16 = Strided::RUN as u16;

    unsafe fn start(ring: *mut Self) {
        const TONES_AND_NOISE_OFF: u8 = 0x3F;
        const DIVIDE_BY_4: u8 = 1;
        let found = REGISTERS.map(|number| {
            YM_SELECT.write(number);
            YM_SELECT.read()
        });
        TOS_REGISTERS.store(u32::from_ne_bytes(found), Relaxed);
        // The mixer's top bits steer the floppy's and the printer's ports.
        write_registers([found[0] | TONES_AND_NOISE_OFF, 0, 0, 0]);
        TADR.write(TIMER_COUNT);
        // SAFETY: the memory stays where it is, and is used through the slots alone. Each slot is
        // a handler.
        unsafe {
            let slots = Slots::new(&mut (*ring).memory);
            let entry = core::ptr::with_exposed_provenance::<()>(slots.entry());
            (&raw mut (*ring).slots).write(slots);
            Source::TimerA.enable(core::mem::transmute::<*const (), unsafe extern "C" fn()>(entry));
        }
        TACR.write(DIVIDE_BY_4);
    }

    fn stop() {
        TACR.write(0);
        // TOS always has bits of the mixer's register set, so 0 means that it was not saved yet.
        if let found @ 1.. = TOS_REGISTERS.load(Relaxed) {
            write_registers(found.to_ne_bytes());
        }
    }

    #[inline(always)]
    fn playing(&self) -> u16 {
        /// Slots are six bytes apart.
        const SIXTH: u16 = 10_923;
        let vector = Register::<u16>::at(Source::TimerA.vector().address()).nth(1);
        let bytes = vector.read().wrapping_sub(self.slots.entry() as u16);
        ((u32::from(bytes) * u32::from(SIXTH)) >> 16) as u16
    }

    #[inline(always)]
    fn next(&self) -> u16 {
        self.slots.next()
    }

    fn restart(&mut self, frames: u16) {
        self.slots.restart(self.playing(), frames);
    }

    #[inline(always)]
    fn mix<const VOICES: usize>(
        &mut self,
        engine: &mut tinpan::Audio<'static, Quads, VOICES>,
        on_event: impl FnMut(Event, usize),
    ) -> u16 {
        self.slots.mix(engine, on_event)
    }

    fn read(&self, slot: usize, frames: &mut [Mono]) {
        frames.iter_mut().zip(slot..).for_each(|(frame, slot)| *frame = self.slots.level(slot));
    }
}

fn write_registers(values: [u8; 4]) {
    for (number, value) in REGISTERS.into_iter().zip(values) {
        YM_SELECT.write(number);
        YM_WRITE.write(value);
    }
}

//! A ring of frames as code, for a timer to play through the YM2149.
//!
//! Each of the 256 levels has a *handler*, which writes the chip's three volumes and moves the
//! timer's vector on. Each frame has a *slot*, a jump to its level's handler, and the vector points
//! at the slot that plays next. So an interrupt saves no register and looks nothing up: it takes
//! 188 cycles, with entry and exit.

use core::mem::MaybeUninit;
use core::ops::Range;

use tinpan::mixer::{Arithmetic, Frame, Kernel, Output};
use tinpan::{Audio, Event};
use tinpan_atari_st_reference::Strided;

use super::Mono;
use crate::interrupts::Source;
use crate::registers::YM_SELECT;

/// For each level as a byte, the three volumes that come nearest. `build.rs` works them out.
static VOLUMES: [[u8; 3]; 256] = include!(concat!(env!("OUT_DIR"), "/ym_volumes.rs"));

pub(super) const HANDLER_BYTES: usize = 32;

/// The handlers start on a multiple of their size, so that a level becomes an address by a shift.
/// So do the slots, whose addresses then differ in the low half alone.
const PAGE: usize = 256 * HANDLER_BYTES;

const FRAMES: usize = Slots::FRAMES as usize;
const PORTION: usize = Strided::RUN;

const JMP: u16 = 0x4EF9; // jmp address.l
const BRA: u16 = 0x6000; // bra.w
const MOVE_LONG: u16 = 0x21FC; // move.l #value,address.w
const MOVE_WORD: u16 = 0x31FC; // move.w #value,address.w
const ADD_SIX: u16 = 0x5C78; // addq.w #6,address.w
const RTE: u16 = 0x4E73;

#[derive(Clone, Copy)]
#[repr(C)]
struct Slot {
    jump: [u16; 2],
    /// The low half of the handler's address.
    target: u16,
}

#[repr(C)]
struct Code {
    handlers: [[u16; HANDLER_BYTES / 2]; 256],
    /// Those past the ring hold what spills over its end. The first of them branches to `rewind`.
    slots: [Slot; FRAMES + PORTION],
    rewind: [u16; 5],
}

/// Room for [`Slots`]: 23 KB.
#[repr(C, align(2))]
pub struct SlotMemory([u8; PAGE + size_of::<Code>()]);

/// The ring. As an [`Output`] it is the next *portion*: the longest kernel call's worth of frames.
pub struct Slots {
    code: &'static mut Code,
    /// The portion's first slot: whole blocks, and less than `FRAMES`.
    next: u16,
    base: u16,
}

impl Slots {
    /// The frames of the ring: an eighth of a second.
    pub const FRAMES: u16 = 1024;
    pub(super) const SLOT_BYTES: usize = size_of::<Slot>();

    /// Writes the code, for silence.
    pub fn new(memory: &'static mut MaybeUninit<SlotMemory>) -> Self {
        const { assert!(size_of::<Code>() <= 2 * PAGE) };
        let start = memory.as_mut_ptr().map_addr(|at| at.next_multiple_of(PAGE)).cast::<Code>();
        // SAFETY: the memory has room to start there, and zeros are valid.
        let code = unsafe {
            start.write_bytes(0, 1);
            &mut *start
        };
        let (handlers, slots) = (start.expose_provenance(), code.slots.as_ptr().addr());
        let (chip, vector) = (YM_SELECT.address() as u16, Source::TimerA.vector().address() as u16);
        for (handler, volumes) in code.handlers.iter_mut().zip(VOLUMES) {
            let (writes, ending) = handler.as_chunks_mut().0.split_at_mut(3);
            for ((write, volume), register) in writes.iter_mut().zip(volumes).zip(8..) {
                *write = [MOVE_LONG, register << 8, u16::from(volume) << 8, chip];
            }
            ending[0] = [ADD_SIX, vector + 2, RTE, 0];
        }
        code.slots.fill(Slot { jump: [JMP, (handlers >> 16) as u16], target: handlers as u16 });
        code.slots[FRAMES].jump = [BRA, (PORTION * Self::SLOT_BYTES - 2) as u16];
        let back = (size_of_val(&code.slots) + 8) as u16;
        code.rewind = [MOVE_WORD, slots as u16, vector + 2, BRA, back.wrapping_neg()];
        Self { code, next: 0, base: handlers as u16 / HANDLER_BYTES as u16 }
    }

    /// Mixes as far as the song's next tick, or a whole portion if that is less. Gives the frames.
    #[inline(always)]
    pub fn mix<K: Kernel<Output = Self>, const VOICES: usize>(
        &mut self,
        audio: &mut Audio<K, VOICES>,
        on_event: impl FnMut(Event, usize),
    ) -> u16 {
        let frames = audio.render_tick(self, on_event) as u16;
        self.next += frames;
        if self.next >= Self::FRAMES {
            self.wrap();
        }
        frames
    }

    /// The slot of the next frame to be mixed.
    #[inline(always)]
    pub fn next(&self) -> u16 {
        self.next
    }

    /// The level of a slot, counted round the ring.
    #[inline]
    pub fn level(&self, slot: usize) -> Mono {
        Self::level_of(self.code.slots[slot % FRAMES].target)
    }

    /// The address of the first slot, which is a handler for timer A.
    pub(crate) fn entry(&self) -> usize {
        self.code.slots.as_ptr().addr()
    }

    /// Silences so many `frames` from the block that holds `slot`, and goes on after them.
    pub(crate) fn restart(&mut self, slot: u16, frames: u16) {
        let (first, silence) = (slot & !(Strided::GRID as u16 - 1), self.target_of(0));
        for slot in first..first + frames {
            self.code.slots[usize::from(slot % Self::FRAMES)].target = silence;
        }
        self.next = (first + frames) % Self::FRAMES;
    }

    /// With a level in its low byte, and times the size of a handler, this is a slot's target.
    #[inline(always)]
    pub(super) fn base(&self) -> u16 {
        self.base
    }

    /// Where the target of a `frame` of the portion is.
    #[inline(always)]
    pub(super) fn target(&mut self, frame: u16) -> *mut u16 {
        let offset = (self.next + frame) * Self::SLOT_BYTES as u16 + 4;
        self.code.slots.as_mut_ptr().wrapping_byte_add(offset.into()).cast()
    }

    #[inline(always)]
    fn target_of(&self, level: Mono) -> u16 {
        (self.base | u16::from(level.cast_unsigned())) * HANDLER_BYTES as u16
    }

    #[inline(always)]
    fn level_of(target: u16) -> Mono {
        (target / HANDLER_BYTES as u16) as Mono
    }

    /// Copies what has spilled to the ring's start.
    #[inline(never)]
    fn wrap(&mut self) {
        self.next -= Self::FRAMES;
        let (ring, spill) = self.code.slots.split_at_mut(FRAMES);
        let blocks = ring.as_chunks_mut::<{ Strided::GRID }>().0.iter_mut();
        let blocks = blocks.zip(spill.as_chunks::<{ Strided::GRID }>().0);
        for (to, from) in blocks.take(usize::from(self.next) / Strided::GRID) {
            to.iter_mut().zip(from).for_each(|(to, from)| to.target = from.target);
        }
    }
}

impl Output for Slots {
    type Frame = Mono;

    #[inline(always)]
    fn frames(&self) -> usize {
        PORTION
    }

    fn frame(&self, index: usize) -> Option<Mono> {
        let slot = self.code.slots[self.next.into()..][..PORTION].get(index)?;
        Some(Self::level_of(slot.target))
    }

    #[inline(always)]
    fn add(&mut self, _: usize, frames: Range<usize>, levels: impl Iterator<Item = i32>) {
        let mut target = self.target(frames.start.min(PORTION) as u16);
        for (_, level) in (frames.start..frames.end.min(PORTION)).zip(levels) {
            // SAFETY: it is the target of a slot of the portion.
            unsafe {
                let mut frame = Self::level_of(*target);
                frame.add(0, level);
                *target = self.target_of(frame);
            }
            target = target.wrapping_byte_add(Self::SLOT_BYTES);
        }
    }
}

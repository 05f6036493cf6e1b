//! The short way through a video frame, for a plain four-channel song: see [`Steady`].

use core::mem::{offset_of, take};
use core::ptr::from_mut;

use tinpan::tracker::script;
use tinpan::{Event, Steady, SteadyChannel};

use super::{AMPLE, Engine, LEAD, Reel};
use crate::mixer::Tape;

/// What the asm has to know of the size of a block.
#[repr(C)]
pub(super) struct Sizes {
    /// The bits of a time in 16.16 frames that are less than a block.
    off_grid: u32,
    block_bits: u16,
    last_byte: u16,
    lead: u16,
    ample: u16,
}

/// Why the asm returned.
#[repr(u32)]
#[allow(dead_code, reason = "the asm makes them")]
enum Stop {
    /// The tick is mixed.
    Done,
    /// The reader has a note to start.
    Note,
    /// The reader has a sample to swap in.
    Swap,
    /// The tick has been run, but Rust has to decide how it is mixed.
    Care,
    /// The tick has been run, and opens a row.
    Row,
    /// The tick opens a run.
    Run,
    /// The tick is on the tape, but left an outcome or came late.
    Finish,
    /// The engine has to go on from here.
    Leave,
}

impl<const BLOCK: usize> Reel<BLOCK> {
    pub(super) const SIZES: Sizes = Sizes {
        off_grid: ((BLOCK as u32) << 16) - 1,
        block_bits: BLOCK.ilog2() as u16,
        last_byte: Tape::<BLOCK>::BYTES - 1,
        lead: Self::bytes(LEAD),
        ample: Self::bytes(AMPLE),
    };

    #[inline(never)]
    pub(super) fn borrow<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<BLOCK, VOICES>,
    ) -> bool {
        self.is_lent = engine.lend(&mut self.steady);
        self.is_lent
    }

    #[inline(never)]
    pub(super) fn give_back<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) {
        engine.take_back(&self.steady);
        (self.mixed, self.is_lent) = (self.mixed.wrapping_add(self.steady.mixed), false);
    }

    /// Mixes one tick. False if the engine has to do this turn after all.
    #[inline(always)]
    pub(super) fn mix_steadily<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<BLOCK, VOICES>,
        on_event: &mut impl FnMut(Event, usize),
    ) -> bool {
        let mut stop = self.mix_tick(engine);
        // Most ticks do not stop, and are spared the setting up of the loop.
        if matches!(stop, Stop::Done) {
            return true;
        }
        loop {
            match stop {
                Stop::Done => return true,
                Stop::Note => start_note(engine, &self.steady),
                Stop::Swap => swap_sample(engine, &mut self.steady),
                Stop::Care if self.mix_with_care(engine) => return true,
                Stop::Row => on_event(engine.lent_row(&self.steady), 0),
                Stop::Run if engine.enter_lent_run(&mut self.steady) => {}
                Stop::Finish => {
                    self.finish(engine);
                    return true;
                }
                Stop::Run | Stop::Care | Stop::Leave => {
                    self.give_back(engine);
                    return false;
                }
            }
            stop = self.mix_tick(engine);
        }
    }

    /// The caller saves all registers anyway, so the routine is spared that.
    #[inline(always)]
    fn mix_tick<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) -> Stop {
        // SAFETY: the routine does to the lanes what the script and the kernel would.
        let (kernel, lanes) = unsafe { engine.lent_lanes() };
        let (_lanes, _reel, _tables) =
            (lanes.as_mut_ptr(), from_mut(self), from_mut(kernel.tables()));
        #[cfg(not(target_arch = "m68k"))]
        return Stop::Leave;
        // SAFETY: the engine has lent `steady`, and the routine keeps within the script and the
        // tape. It gives a `Stop`.
        #[cfg(target_arch = "m68k")]
        unsafe {
            let stop: u32;
            core::arch::asm!(
                "jsr tinpan_st_mix_tick | also changes a4 and a5",
                inout("a0") _lanes => _, inout("a1") _reel => _, inout("a2") _tables => _, out("a3") _,
                out("d0") stop, out("d1") _, out("d2") _, out("d3") _,
                out("d4") _, out("d5") _, out("d6") _, out("d7") _,
            );
            core::mem::transmute::<u32, Stop>(stop)
        }
    }

    /// False if the tape has no room for just this tick, or needs more.
    #[inline(never)]
    fn mix_with_care<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) -> bool {
        let (first, ahead, bytes) = (self.next, self.ahead_of(self.next), 2 * self.steady.frames);
        if ahead >= Self::bytes(AMPLE) || ahead + bytes < Self::bytes(LEAD) {
            return false;
        }
        self.tape.choose_bytes(first, bytes);
        engine.render_lent_tick(&mut self.steady, &mut self.tape);
        (self.next, self.mixed) =
            (first.wrapping_add(bytes), self.mixed.wrapping_add((bytes / 2).into()));
        self.end_tick(first, engine);
        true
    }

    #[inline(never)]
    fn finish<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) {
        let frames = take(&mut self.steady.frames);
        let first = self.next.wrapping_sub(2 * frames);
        // SAFETY: this is the rest of a kernel call that is no longer than the arithmetic's run.
        let has_ended = unsafe {
            let (kernel, lanes) = engine.lent_lanes();
            let stretch = self.tape.newest_stretch(first, frames);
            kernel.finish(lanes, take(&mut self.outcome).into(), stretch, frames / BLOCK as u16)
        };
        if has_ended {
            engine.follow_lent_ends();
        }
        self.end_tick(first, engine);
    }

    #[inline(always)]
    fn end_tick<const VOICES: usize>(&mut self, first: u16, engine: &mut Engine<BLOCK, VOICES>) {
        self.check_in_time(first);
        if self.is_lost {
            self.give_back(engine);
        }
    }
}

#[inline(never)]
fn start_note<const BLOCK: usize, const VOICES: usize>(
    engine: &mut Engine<BLOCK, VOICES>,
    steady: &Steady,
) {
    engine.start_lent_note(steady);
}

#[inline(never)]
fn swap_sample<const BLOCK: usize, const VOICES: usize>(
    engine: &mut Engine<BLOCK, VOICES>,
    steady: &mut Steady,
) {
    engine.swap_lent_sample(steady);
}

// What the asm takes for granted.
const _: () = {
    assert!(size_of::<SteadyChannel>() == 8 && offset_of!(SteadyChannel, gain) == 0);
    assert!(script::VOLUME == 0x80 && script::PITCH == 0x40 && script::END == 0);
    assert!(offset_of!(Reel<8>, sizes.block_bits) + 10 == offset_of!(Reel<8>, next));
    assert!(offset_of!(Reel<8>, tape.blocks) == offset_of!(Reel<32>, tape.blocks));
};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(
    ".END",
    include_str!("steady.s"),
    REEL_CURSOR = const offset_of!(Reel<8>, steady.reader.cursor),
    REEL_LAST = const offset_of!(Reel<8>, steady.reader.last),
    REEL_NEXT = const offset_of!(Reel<8>, steady.reader.next),
    REEL_ROW = const offset_of!(Reel<8>, steady.reader.row),
    REEL_TICK = const offset_of!(Reel<8>, steady.reader.tick),
    REEL_TEMPO = const offset_of!(Reel<8>, steady.reader.tempo),
    REEL_CHANNEL = const offset_of!(Reel<8>, steady.reader.channel),
    REEL_NOTE = const offset_of!(Reel<8>, steady.reader.note),
    REEL_FRAMES = const offset_of!(Reel<8>, steady.frames),
    REEL_LENT_MIXED = const offset_of!(Reel<8>, steady.mixed),
    REEL_LENGTH = const offset_of!(Reel<8>, steady.length),
    REEL_CARRY = const offset_of!(Reel<8>, steady.carry),
    REEL_PER_HERTZ = const offset_of!(Reel<8>, steady.per_hertz),
    REEL_PITCH_LIMIT = const offset_of!(Reel<8>, steady.pitch_limit),
    REEL_STEP_LIMIT = const offset_of!(Reel<8>, steady.step_limit),
    REEL_CHANNELS = const offset_of!(Reel<8>, steady.channels),
    REEL_OFF_GRID = const offset_of!(Reel<8>, sizes.off_grid),
    REEL_BLOCK_BITS = const offset_of!(Reel<8>, sizes.block_bits),
    REEL_LAST_BYTE = const offset_of!(Reel<8>, sizes.last_byte),
    REEL_AMPLE = const offset_of!(Reel<8>, sizes.ample),
    REEL_OUTCOME = const offset_of!(Reel<8>, outcome),
    REEL_PLACE = const offset_of!(Reel<8>, next),
    TAPE_NEWEST = const offset_of!(Reel<8>, tape.newest),
    TAPE_RUNS = const offset_of!(Reel<8>, tape.runs),
    TAPE_FRAMES = const offset_of!(Reel<8>, tape.blocks),
    CHANNEL_VOLUME = const offset_of!(SteadyChannel, volume),
    CHANNEL_PITCH = const offset_of!(SteadyChannel, pitch),
    RUN_END = const offset_of!(crate::mixer::Run, end),
    RUN_BYTES = const size_of::<crate::mixer::Run>(),
    RUNS = const crate::mixer::RUNS,
    LANE_BYTES = const size_of::<tinpan::mixer::Lane>(),
    LANE_GAINS = const offset_of!(tinpan::mixer::Lane, gains),
    LANE_STEP = const offset_of!(tinpan::mixer::Lane, step),
    SEVEN_BIT_GAIN = const tinpan::mixer::Lane::SEVEN_BIT_GAIN,
    SND_COUNT = const crate::registers::SND_COUNT.address(),
    NEXT_ROW = const script::NEXT_ROW,
    SCRIPT_START = const script::START,
    SCRIPT_PITCH = const script::PITCH,
    SCRIPT_TEMPO = const script::TEMPO,
    REEL_NEEDS_CARE = const offset_of!(Reel<8>, steady.needs_care),
    SCRIPT_SWAP = const script::SWAP,
    STOP_SWAP = const Stop::Swap as u32,
    STOP_CARE = const Stop::Care as u32,
    STOP_DONE = const Stop::Done as u32,
    STOP_NOTE = const Stop::Note as u32,
    STOP_ROW = const Stop::Row as u32,
    STOP_RUN = const Stop::Run as u32,
    STOP_FINISH = const Stop::Finish as u32,
    STOP_LEAVE = const Stop::Leave as u32,
);

//! The short way through a video frame, for a plain four-channel song: see [`Steady`].

use core::mem::{offset_of, take};

use tinpan::mixer::Lane;
use tinpan::tracker::script;
use tinpan::{Event, Steady, SteadyChannel};

use super::{AMPLE, Engine, LEAD, Reel};
use crate::mixer::{PairTables, Tape};

/// What the asm has to know of the size of a block.
#[repr(C)]
pub(super) struct Sizes {
    off_grid: u16,
    block_bits: u16,
    last_byte: u16,
    lead: u16,
    ample: u16,
}

/// Why the asm returned.
#[repr(u32)]
#[cfg_attr(not(target_arch = "m68k"), expect(dead_code, reason = "the asm makes them"))]
enum Stop {
    /// The tick is mixed.
    Done,
    /// The reader has a note to start.
    Note,
    /// The tick has been run, and opens a row.
    Row,
    /// The tick opens a run.
    Run,
    /// The tick is on the tape, but left an outcome or came late.
    Finish,
    /// The engine has to go on from here.
    Leave,
}

unsafe extern "C" {
    fn tinpan_st_mix_tick(reel: *mut (), lanes: *mut Lane, tables: *mut PairTables) -> Stop;
}

impl<const BLOCK: usize> Reel<BLOCK> {
    pub(super) const SIZES: Sizes = Sizes {
        off_grid: BLOCK as u16 - 1,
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
        loop {
            // SAFETY: the engine has lent these, and the routine keeps to the script's bounds.
            let stop = unsafe {
                let (kernel, lanes) = engine.lent_lanes();
                tinpan_st_mix_tick(
                    core::ptr::from_mut(self).cast(),
                    lanes.as_mut_ptr(),
                    kernel.tables(),
                )
            };
            match stop {
                Stop::Done => return true,
                Stop::Note => start_note(engine, &self.steady),
                Stop::Row => on_event(engine.lent_row(&self.steady), 0),
                Stop::Run if engine.enter_lent_run(&mut self.steady) => {}
                Stop::Finish => {
                    self.finish(engine);
                    return true;
                }
                Stop::Run | Stop::Leave => {
                    self.give_back(engine);
                    return false;
                }
            }
        }
    }

    #[inline(never)]
    fn finish<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) {
        let frames = take(&mut self.steady.frames);
        let first = self.next.wrapping_sub(2 * frames);
        // SAFETY: this is the rest of a kernel call that is no longer than the arithmetic's run.
        let has_ended = unsafe {
            let (kernel, lanes) = engine.lent_lanes();
            let stretch = self.tape.newest_stretch(first, frames);
            kernel.finish(lanes, take(&mut self.outcome), stretch, frames / BLOCK as u16)
        };
        if has_ended {
            engine.follow_lent_ends();
        }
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

// What the asm takes for granted.
const _: () = {
    assert!(size_of::<SteadyChannel>() == 8 && offset_of!(SteadyChannel, gain) == 0);
    assert!(script::VOLUME == 0x80 && script::PITCH == 0x40 && script::END == 0);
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
    REEL_LEAD = const offset_of!(Reel<8>, sizes.lead),
    REEL_AMPLE = const offset_of!(Reel<8>, sizes.ample),
    REEL_OUTCOME = const offset_of!(Reel<8>, outcome),
    REEL_PLACE = const offset_of!(Reel<8>, next),
    REEL_ORIGIN = const offset_of!(Reel<8>, origin),
    TAPE_NEWEST = const offset_of!(Reel<8>, tape.newest),
    TAPE_RUNS = const offset_of!(Reel<8>, tape.runs),
    TAPE_FRAMES = const offset_of!(Reel<8>, tape.blocks),
    CHANNEL_VOLUME = const offset_of!(SteadyChannel, volume),
    CHANNEL_PITCH = const offset_of!(SteadyChannel, pitch),
    RUN_END = const offset_of!(crate::mixer::Run, end),
    RUN_BYTES = const size_of::<crate::mixer::Run>(),
    RUNS = const crate::mixer::RUNS,
    LANE_BYTES = const size_of::<Lane>(),
    LANE_GAINS = const offset_of!(Lane, gains),
    LANE_STEP = const offset_of!(Lane, step),
    SEVEN_BIT_GAIN = const Lane::SEVEN_BIT_GAIN,
    SND_COUNT = const crate::registers::SND_COUNT.address(),
    NEXT_ROW = const script::NEXT_ROW,
    SCRIPT_START = const script::START,
    SCRIPT_PITCH = const script::PITCH,
    SCRIPT_TEMPO = const script::TEMPO,
    STOP_DONE = const Stop::Done as u32,
    STOP_NOTE = const Stop::Note as u32,
    STOP_ROW = const Stop::Row as u32,
    STOP_RUN = const Stop::Run as u32,
    STOP_FINISH = const Stop::Finish as u32,
    STOP_LEAVE = const Stop::Leave as u32,
);

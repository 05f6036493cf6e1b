//! The short way through a video frame, for a plain four-channel song: asm runs its ticks.

use core::mem::{offset_of, take};
use core::ptr::from_mut;

use tinpan::Event;
use tinpan::tracker::stream;

use super::state::{self, CHANNELS, Channel};
use super::{AMPLE, Engine, FastDriver, LEAD};
use crate::mixer::RingBuffer;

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
    /// The stream has a note to start.
    Note,
    /// The stream has a sample to swap in.
    Swap,
    /// The tick has been run, but Rust has to decide how it is mixed.
    Care,
    /// The tick has been run, and opens a row.
    Row,
    /// The tick opens a run.
    Run,
    /// The tick is on the ring, but left an outcome or came late.
    Finish,
    /// The engine has to go on from here.
    Leave,
}

impl<const BLOCK: usize> FastDriver<BLOCK> {
    pub(super) const SIZES: Sizes = Sizes {
        off_grid: ((BLOCK as u32) << 16) - 1,
        block_bits: BLOCK.ilog2() as u16,
        last_byte: RingBuffer::<BLOCK>::BYTES - 1,
        lead: Self::bytes(LEAD),
        ample: Self::bytes(AMPLE),
    };

    #[inline(never)]
    pub(super) fn enter_fast_path<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<BLOCK, VOICES>,
    ) -> bool {
        self.is_on_fast_path = self.state.take(open(engine));
        self.is_on_fast_path
    }

    #[inline(never)]
    pub(super) fn leave_fast_path<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<BLOCK, VOICES>,
    ) {
        self.state.hand_back(open(engine));
        (self.mixed, self.is_on_fast_path) = (self.mixed.wrapping_add(self.state.mixed), false);
    }

    /// Mixes one tick. False if the engine has to do this turn after all.
    #[inline(always)]
    pub(super) fn mix_on_fast_path<const VOICES: usize>(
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
                Stop::Note => self.state.start_note(open(engine)),
                Stop::Swap => self.state.swap_sample(open(engine)),
                Stop::Care if self.mix_with_care(engine) => return true,
                Stop::Row => on_event(self.state.row_event(engine.song_position().order), 0),
                Stop::Run if self.state.enter_run(open(engine)) => {}
                Stop::Finish => {
                    self.finish(engine);
                    return true;
                }
                Stop::Run | Stop::Care | Stop::Leave => {
                    self.leave_fast_path(engine);
                    return false;
                }
            }
            stop = self.mix_tick(engine);
        }
    }

    /// The caller saves all registers anyway, so the routine is spared that.
    #[inline(always)]
    fn mix_tick<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) -> Stop {
        let (kernel, lanes) = open(engine).kernel_and_lanes(CHANNELS);
        let (_lanes, _reel, _tables) =
            (lanes.as_mut_ptr(), from_mut(self), from_mut(kernel.tables()));
        #[cfg(not(target_arch = "m68k"))]
        return Stop::Leave;
        // SAFETY: `state` is filled in, and the routine keeps within the command stream and the
        // ring. It gives a `Stop`.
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

    /// False if the ring has no room for just this tick, or needs more.
    #[inline(never)]
    fn mix_with_care<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) -> bool {
        let (first, ahead, bytes) = (self.next, self.ahead_of(self.next), 2 * self.state.frames);
        if ahead >= Self::bytes(AMPLE) || ahead + bytes < Self::bytes(LEAD) {
            return false;
        }
        self.ring.choose_bytes(first, bytes);
        let mut insides = open(engine);
        insides.player_and_mixer().1.render(&mut self.ring);
        insides.end_tick(false);
        (self.state.frames, self.state.needs_care) = (0, insides.needs_care());
        (self.next, self.mixed) =
            (first.wrapping_add(bytes), self.mixed.wrapping_add((bytes / 2).into()));
        self.end_tick(first, engine);
        true
    }

    #[inline(never)]
    fn finish<const VOICES: usize>(&mut self, engine: &mut Engine<BLOCK, VOICES>) {
        let frames = take(&mut self.state.frames);
        let first = self.next.wrapping_sub(2 * frames);
        // SAFETY: this is the rest of a kernel call that is no longer than the arithmetic's run.
        let has_ended = unsafe {
            let (kernel, lanes) = open(engine).kernel_and_lanes(CHANNELS);
            let stretch = self.ring.newest_stretch(first, frames);
            kernel.finish(lanes, take(&mut self.outcome).into(), stretch, frames / BLOCK as u16)
        };
        if has_ended {
            open(engine).end_tick(true);
        }
        self.end_tick(first, engine);
    }

    #[inline(always)]
    fn end_tick<const VOICES: usize>(&mut self, first: u16, engine: &mut Engine<BLOCK, VOICES>) {
        self.check_in_time(first);
        if self.is_lost {
            self.leave_fast_path(engine);
        }
    }
}

#[inline(always)]
fn open<const BLOCK: usize, const VOICES: usize>(
    engine: &mut Engine<BLOCK, VOICES>,
) -> state::Engine<'_, BLOCK, VOICES> {
    // SAFETY: the asm does to the lanes what the command stream and the kernel would, in whole
    // blocks. Before any other call `release` hands back.
    unsafe { engine.take_over() }
}

// What the asm takes for granted.
const _: () = {
    assert!(size_of::<Channel>() == 8 && offset_of!(Channel, gain) == 0);
    assert!(stream::VOLUME == 0x80 && stream::PITCH == 0x40 && stream::END == 0);
    assert!(offset_of!(FastDriver<8>, sizes.block_bits) + 10 == offset_of!(FastDriver<8>, next));
    assert!(offset_of!(FastDriver<8>, ring.blocks) == offset_of!(FastDriver<32>, ring.blocks));
};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(
    ".END",
    include_str!("fast_path.s"),
    STATE_CURSOR = const offset_of!(FastDriver<8>, state.cursor),
    STATE_LAST = const offset_of!(FastDriver<8>, state.last),
    STATE_NEXT = const offset_of!(FastDriver<8>, state.next),
    STATE_ROW = const offset_of!(FastDriver<8>, state.row),
    STATE_TICK = const offset_of!(FastDriver<8>, state.tick),
    STATE_TEMPO = const offset_of!(FastDriver<8>, state.tempo),
    STATE_CHANNEL = const offset_of!(FastDriver<8>, state.channel),
    STATE_NOTE = const offset_of!(FastDriver<8>, state.note),
    STATE_FRAMES = const offset_of!(FastDriver<8>, state.frames),
    STATE_MIXED = const offset_of!(FastDriver<8>, state.mixed),
    STATE_LENGTH = const offset_of!(FastDriver<8>, state.length),
    STATE_CARRY = const offset_of!(FastDriver<8>, state.carry),
    STATE_PER_HERTZ = const offset_of!(FastDriver<8>, state.per_hertz),
    STATE_PITCH_LIMIT = const offset_of!(FastDriver<8>, state.pitch_limit),
    STATE_STEP_LIMIT = const offset_of!(FastDriver<8>, state.step_limit),
    STATE_CHANNELS = const offset_of!(FastDriver<8>, state.channels),
    STATE_OFF_GRID = const offset_of!(FastDriver<8>, sizes.off_grid),
    STATE_BLOCK_BITS = const offset_of!(FastDriver<8>, sizes.block_bits),
    STATE_LAST_BYTE = const offset_of!(FastDriver<8>, sizes.last_byte),
    STATE_AMPLE = const offset_of!(FastDriver<8>, sizes.ample),
    STATE_OUTCOME = const offset_of!(FastDriver<8>, outcome),
    STATE_PLACE = const offset_of!(FastDriver<8>, next),
    RING_NEWEST = const offset_of!(FastDriver<8>, ring.newest),
    RING_SEGMENTS = const offset_of!(FastDriver<8>, ring.segments),
    RING_FRAMES = const offset_of!(FastDriver<8>, ring.blocks),
    CHANNEL_VOLUME = const offset_of!(Channel, volume),
    CHANNEL_PITCH = const offset_of!(Channel, pitch),
    SEGMENT_END = const offset_of!(crate::mixer::Segment, end),
    SEGMENT_BYTES = const size_of::<crate::mixer::Segment>(),
    SEGMENTS = const crate::mixer::SEGMENTS,
    LANE_BYTES = const size_of::<tinpan::mixer::Lane>(),
    LANE_GAINS = const offset_of!(tinpan::mixer::Lane, gains),
    LANE_STEP = const offset_of!(tinpan::mixer::Lane, step),
    SEVEN_BIT_GAIN = const tinpan::mixer::Lane::SEVEN_BIT_GAIN,
    SND_COUNT = const crate::registers::SND_COUNT.address(),
    NEXT_ROW = const stream::NEXT_ROW,
    STREAM_START = const stream::START,
    STREAM_PITCH = const stream::PITCH,
    STREAM_TEMPO = const stream::TEMPO,
    STATE_NEEDS_CARE = const offset_of!(FastDriver<8>, state.needs_care),
    STREAM_SWAP = const stream::SWAP,
    STOP_SWAP = const Stop::Swap as u32,
    STOP_CARE = const Stop::Care as u32,
    STOP_DONE = const Stop::Done as u32,
    STOP_NOTE = const Stop::Note as u32,
    STOP_ROW = const Stop::Row as u32,
    STOP_RUN = const Stop::Run as u32,
    STOP_FINISH = const Stop::Finish as u32,
    STOP_LEAVE = const Stop::Leave as u32,
);

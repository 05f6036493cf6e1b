//! The kernel that has the AICA's own channels play the voices.
//!
//! The mixer runs as ever, a block ahead of what is heard. But instead of adding up a lane, this
//! kernel gives it to a channel, and turns each later change of the lane into writes to that
//! channel's registers. A timer's interrupt makes those writes when their frame is heard.
//!
//! A lane that no channel can play is mixed by [`Sh4`] and goes through the ring, in time with the
//! rest. A note stays where it started, so none has a gap. Recorded music in Yamaha's codec is
//! decoded by the chip too.
//!
//! ```no_run
//! # use tinpan_dreamcast::prelude::*;
//! # fn game(dreamcast: Dreamcast) {
//! let mut audio = audio!(dreamcast.sound, voices: 32, mixer: Aica);
//! # }
//! ```

mod channel;
mod lead_in;
mod memory;
mod queue;
mod reader;
mod streams;

use core::ops::Range;

use channel::{Channels, Set};
use memory::{SoundMemory, TAIL};
pub(crate) use queue::cycles as timer_cycles;
use streams::Streams;
use tinpan::mixer::{Kernel, Lane, Linear, REACH, Wide};
use tinpan::recorded::yamaha::Stream;
use tinpan::{Song, Sound, SoundData};

use crate::aica::{BLOCK_FRAMES, TICKS_PER_FRAME};
use crate::audio::Driven;
use crate::mixer::Sh4;

/// A flag of a lane whose end has to be met in time, as another channel takes over there.
const HAS_TAIL: u16 = 32;

/// How a lane left the last run in which it was mixed in software or ended on a channel.
#[derive(Clone, Copy)]
struct Past {
    run: u32,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    /// In software, with this cursor, or with `None` at its end.
    Software(Option<usize>),
    /// At its end, on this channel.
    Channel(u8),
}

/// The kernel of `mixer: Aica`, for up to `VOICES` voices.
#[repr(C)]
pub struct AicaVoices<const VOICES: usize> {
    /// Calls of `mix` so far, wrapping.
    run: u32,
    /// When the block's first frame will be heard, by the TMU.
    block_tick: u32,
    /// Blocks, this one included, that may hold software lanes or the mixer's fade after them.
    loud_blocks: u8,
    /// Whether a lane is left to be mixed.
    has_software: bool,
    /// Whether a lane is that, or [has a tail](HAS_TAIL).
    needs_short_runs: bool,
    channels: Channels,
    streams: Streams,
    pasts: [Past; VOICES],
    software: Sh4<Linear, VOICES>,
    memory: SoundMemory,
}

impl<const VOICES: usize> AicaVoices<VOICES> {
    /// With nothing in sound memory.
    pub const fn new() -> Self {
        Self {
            run: 1,
            block_tick: 0,
            loud_blocks: 0,
            has_software: false,
            needs_short_runs: false,
            channels: Channels::new(),
            streams: Streams::new(),
            pasts: [Past { run: 0, place: Place::Software(None) }; _],
            software: Sh4::new(),
            memory: SoundMemory::new(),
        }
    }

    /// Dates the next writes to this frame of the block.
    #[inline(always)]
    fn go_to(&mut self, frame: usize) {
        self.channels.queue.set_tick(self.block_tick.wrapping_add(frame as u32 * TICKS_PER_FRAME));
    }

    /// Gives each lane a channel from this `frame` on, if it needs one and can have one.
    #[inline(never)]
    fn assign(&mut self, lanes: &mut [Lane], frame: usize) {
        self.go_to(frame);
        (self.has_software, self.needs_short_runs) = (false, false);
        for (index, lane) in lanes.iter_mut().enumerate() {
            let state = lane.flags & 0xFF & !Lane::SIXTEEN_BIT;
            if state != Lane::OFFLOADED && state & Lane::IDLE == 0 {
                self.assign_rare(lane, index);
            }
        }
    }

    /// The same for a lane that is not just playing on.
    #[inline(never)]
    fn assign_rare(&mut self, lane: &mut Lane, index: usize) {
        if lane.flags & (HAS_TAIL | Lane::PAUSED) == HAS_TAIL {
            self.needs_short_runs = true;
            return;
        }
        let number = if lane.flags & Lane::PAUSED != 0 {
            // It gives its channel up.
            None
        } else if lane.flags & Lane::ADPCM != 0 {
            self.adpcm_channel(lane)
        } else {
            self.find_channel(lane, index)
        };
        lane.flags = lane.in_software().flags;
        if let Some(number) = number {
            let tail =
                if lane.rewind == 0 && self.channels.has_tail(number) { HAS_TAIL } else { 0 };
            lane.flags |= Lane::OFFLOADED | tail | u16::from(number) << 8;
        }
        self.has_software |= lane.is_moving();
        self.needs_short_runs |= lane.is_moving() || lane.flags & HAS_TAIL != 0;
    }

    /// The channel of an effect in ADPCM. Until it has one, it waits at its start.
    #[inline(never)]
    fn adpcm_channel(&mut self, lane: &Lane) -> Option<u8> {
        if lane.flags & Lane::OFFLOADED != 0 {
            let number = (lane.flags >> 8) as u8;
            self.channels.follow_loop(number, lane);
            return Some(number);
        }
        self.channels.start(self.memory.note(lane)?, lane).inspect(|_| self.memory.note_start(lane))
    }

    /// Lets `frames` go by for lanes that have been assigned, as [`Kernel::mix`] does.
    ///
    /// # Safety
    /// If it `needs_short_runs`, as for that.
    #[inline(never)]
    unsafe fn run(
        &mut self,
        lanes: &mut [Lane],
        out: &mut [[i16; 2]],
        frames: Range<usize>,
    ) -> bool {
        let (length, has_software) = (frames.len() as u32, self.has_software);
        let (mut followed, mut has_ended) = (Set::EMPTY, false);
        self.run = self.run.wrapping_add(1);
        for lane in lanes.iter_mut().filter(|lane| lane.flags & Lane::OFFLOADED != 0) {
            let number = (lane.flags >> 8) as u8;
            followed.insert(number);
            self.channels.follow(number, lane);
            lane.advance(length);
            if lane.cursor >= lane.end {
                has_ended |= pull_back(lane);
            }
        }
        self.channels.finish_run(followed, length);
        if has_software {
            if core::mem::replace(&mut self.loud_blocks, 2) == 0 {
                out.iter_mut().take(frames.start).for_each(|frame| *frame = [0; 2]);
            }
            // SAFETY: the caller's promises. It leaves offloaded lanes alone, as they are not moving.
            has_ended |= unsafe { self.software.mix(lanes, out, frames) };
        } else if self.loud_blocks != 0 {
            out.get_mut(frames).unwrap_or_default().fill([0; 2]);
        }
        if has_software || has_ended {
            self.remember(lanes);
        }
        has_ended
    }

    /// Finds a channel for a lane that is not on one, unless it is to be mixed in software.
    #[inline(always)]
    fn find_channel(&mut self, lane: &Lane, index: usize) -> Option<u8> {
        let past = self.pasts.get(index).filter(|past| past.run == self.run);
        match past.map(|past| past.place) {
            Some(Place::Software(cursor)) if cursor.is_none_or(|it| it == lane.cursor.addr()) => {
                None
            }
            Some(Place::Channel(number)) if self.channels.goes_on_into(number, lane) => {
                Some(number)
            }
            _ => self.channels.start(self.memory.note(lane)?, lane),
        }
    }

    /// Gives the lanes that ended on a channel back to the mixer, and notes where the others are.
    #[inline(never)]
    fn remember(&mut self, lanes: &mut [Lane]) {
        for (lane, past) in lanes.iter_mut().zip(&mut self.pasts) {
            let has_ended = lane.cursor >= lane.end;
            if lane.is_moving() {
                let place = Place::Software((!has_ended).then_some(lane.cursor.addr()));
                *past = Past { run: self.run, place };
            } else if has_ended && lane.flags & Lane::OFFLOADED != 0 {
                *past = Past { run: self.run, place: Place::Channel((lane.flags >> 8) as u8) };
                lane.flags = lane.in_software().flags & !Lane::ADPCM;
            }
        }
    }

    /// Runs `load`, and if there is no room for all, frees what is spare and runs it again.
    fn load(&mut self, load: impl Fn(&mut SoundMemory) -> bool) -> bool {
        load(&mut self.memory) || {
            self.memory.free_spare(|pages| self.channels.uses(pages));
            load(&mut self.memory)
        }
    }
}

/// Deals with a lane that has gone further past its end than one in software could, or has ended.
/// True if it has.
#[cold]
fn pull_back(lane: &mut Lane) -> bool {
    let past = lane.cursor.addr() - lane.end.addr();
    lane.cursor = match past.checked_rem(lane.rewind as usize) {
        Some(into_loop) => lane.end.wrapping_sub(lane.rewind as usize - into_loop),
        None => lane.end.wrapping_add(past.min((REACH as usize) << lane.depth() as u8)),
    };
    lane.rewind == 0
}

impl<const VOICES: usize> Default for AicaVoices<VOICES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const VOICES: usize> Kernel for AicaVoices<VOICES> {
    type Arithmetic = Wide;
    type Frame = [i16; 2];
    type Interpolation = Linear;
    type Output = [[i16; 2]];

    const VOICES: usize = VOICES;
    const OFFLOADS: bool = true;

    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut [[i16; 2]],
        frames: Range<usize>,
    ) -> bool {
        self.assign(lanes, frames.start);
        // SAFETY: the caller's promises.
        unsafe { self.run(lanes, out, frames) }
    }

    unsafe fn offload(
        &mut self,
        lanes: &mut [Lane],
        out: &mut [[i16; 2]],
        frames: Range<usize>,
    ) -> Option<bool> {
        if self.needs_short_runs || frames.len() > BLOCK_FRAMES {
            return None;
        }
        self.assign(lanes, frames.start);
        // SAFETY: it needs no short runs.
        (!self.needs_short_runs).then(|| unsafe { self.run(lanes, out, frames) })
    }

    fn stream(&mut self, stream: &Stream, lanes: &mut [Lane], frame: usize) -> bool {
        self.go_to(frame);
        self.streams.offer(stream, lanes, &mut self.channels)
    }

    fn load_song(&mut self, is_second: bool, song: Option<&Song>) {
        let deck = 1 << u8::from(is_second);
        let Some(song) = song else { return self.memory.unload(deck) };
        // A sample that does not fit must not keep the smaller ones after it out.
        self.load(|memory| song.samples().filter(|it| !memory.load(it, 0, deck)).count() == 0);
    }

    fn load_sound(&mut self, sound: &Sound) -> bool {
        match sound.data() {
            SoundData::Adpcm(codes, repeat) => {
                self.load(|memory| memory.load_adpcm(codes, &repeat))
            }
            SoundData::Frames([body, release]) => {
                let has_no_tail = body.shape().first_end == sound.frames();
                let end = release.address(release.shape().end()).addr();
                let sequel = if has_no_tail { end } else { TAIL };
                self.load(|memory| memory.load(&body, sequel, 0) && memory.load(&release, 0, 0));
                true
            }
        }
    }
}

impl<const VOICES: usize> Driven for AicaVoices<VOICES> {
    #[inline]
    unsafe fn start_update(&mut self) {
        // SAFETY: the caller's promises.
        unsafe { self.memory.open() };
    }

    fn recover(&mut self) {
        self.channels.queue.set_tick(crate::stopwatch::ticks());
        self.streams.abandon(&mut self.channels);
    }

    #[inline]
    fn start_block(&mut self, tick: u32) {
        (self.block_tick, self.loud_blocks) = (tick, self.loud_blocks.saturating_sub(1));
    }

    #[inline]
    fn is_block_silent(&self) -> bool {
        self.loud_blocks == 0
    }

    #[inline]
    unsafe fn finish_update(&mut self) {
        // SAFETY: the caller's promises.
        unsafe { self.streams.feed(self.channels.clock()) };
        self.memory.send();
        self.channels.queue.publish();
    }
}

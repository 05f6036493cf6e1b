//! The kernel that has the AICA's own channels play the voices.
//!
//! The mixer runs as ever, a block ahead of what is heard. But instead of adding up a lane, this
//! kernel gives it to a channel, and turns each later change of the lane into writes to that
//! channel's registers. A timer's interrupt makes those writes when their frame is heard.
//!
//! A lane that no channel can play is mixed by [`Sh4`] and goes through the ring, in time with the
//! rest. A note stays where it started, so none has a gap.
//!
//! ```no_run
//! # use tinpan_dreamcast::prelude::*;
//! # fn game(dreamcast: Dreamcast) {
//! let mut audio = audio!(dreamcast.sound, voices: 32, mixer: Aica);
//! # }
//! ```

mod channel;
mod memory;
mod queue;

use core::ops::Range;

use channel::Channels;
use memory::SoundMemory;
pub(crate) use queue::cycles as timer_cycles;
use tinpan::mixer::{Kernel, Lane, Linear, Wide};
use tinpan::sample::Sample;
use tinpan::{Song, Sound};

use crate::aica::TICKS_PER_FRAME;
use crate::audio::Driven;
use crate::mixer::Sh4;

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
    channels: Channels,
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
            channels: Channels::new(),
            pasts: [Past { run: 0, place: Place::Software(None) }; _],
            software: Sh4::new(),
            memory: SoundMemory::new(),
        }
    }

    /// Finds a channel for a lane that is not on one, unless it is to be mixed in software.
    #[inline(never)]
    fn offload(&mut self, lane: &Lane, index: usize) -> Option<u8> {
        let past = self.pasts.get(index).filter(|past| past.run.wrapping_add(1) == self.run);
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
                *lane = lane.in_software();
            }
        }
    }

    fn load(&mut self, samples: &mut dyn Iterator<Item = (Sample, usize)>, decks: u8) {
        let mut has_freed = false;
        for (sample, sequel) in samples {
            if !self.memory.load(&sample, sequel, decks)
                && !core::mem::replace(&mut has_freed, true)
            {
                self.memory.free_spare(|pages| self.channels.uses(pages));
                self.memory.load(&sample, sequel, decks);
            }
        }
    }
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
        let length = frames.len() as u32;
        self.run = self.run.wrapping_add(1);
        self.channels.queue.tick =
            self.block_tick.wrapping_add(frames.start as u32 * TICKS_PER_FRAME);
        let (mut has_software, mut has_ended) = (false, false);
        for (index, lane) in lanes.iter_mut().enumerate() {
            if lane.flags & (Lane::OFFLOADED | Lane::PAUSED) != Lane::OFFLOADED {
                if !lane.is_moving() {
                    // A paused lane gives its channel up.
                    lane.flags = lane.in_software().flags;
                    continue;
                }
                let Some(number) = self.offload(lane, index) else {
                    has_software = true;
                    continue;
                };
                lane.flags |= Lane::OFFLOADED | u16::from(number) << 8;
            }
            self.channels.follow((lane.flags >> 8) as u8, lane);
            has_ended |= lane.advance(length);
        }
        self.channels.finish_run(length);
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

    fn load_song(&mut self, is_second: bool, song: Option<&Song>) {
        let deck = 1 << u8::from(is_second);
        match song {
            Some(song) => self.load(&mut song.samples().map(|sample| (sample, 0)), deck),
            None => self.memory.unload(deck),
        }
    }

    fn load_sound(&mut self, sound: &Sound) {
        let [body, release] = sound.parts();
        let has_no_tail = body.shape().first_end == sound.frames();
        let sequel = if has_no_tail { release.address(release.shape().end()).addr() } else { 0 };
        self.load(&mut [(body, sequel), (release, 0)].into_iter(), 0);
    }
}

impl<const VOICES: usize> Driven for AicaVoices<VOICES> {
    #[inline]
    unsafe fn start_update(&mut self) {
        // SAFETY: the caller's promises.
        unsafe { self.memory.stage() };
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
    fn finish_update(&mut self) {
        self.memory.send();
        self.channels.queue.publish();
    }
}

//! A voice that plays what the program feeds it.
//!
//! The lane runs through the buffer as through a one-shot sample, and all that follows the frames
//! fed so far is silence. When the end of the buffer is near, what is left moves to its start.

use super::source::Source;
use super::{Effect, Frame, Handle, Kernel, Lane, Mixer, Owner};
use crate::Hertz;
use crate::sample::{Aligned, Depth, GUARD, SILENCE_8};

/// The bytes of buffer for a stream that holds up to `frames` frames.
pub const fn stream_bytes(frames: usize, depth: Depth) -> usize {
    (frames + GUARD as usize).next_multiple_of(4) << depth as u8
}

/// A buffer that the mixer has borrowed for itself alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stream {
    start: *mut u8,
    bytes: usize,
    depth: Depth,
}

// SAFETY: the pointer stands for the mixer's unique borrow of plain bytes.
unsafe impl Send for Stream {}

impl Stream {
    pub(super) fn start(self, lane: &mut Lane) {
        lane.enter(self.depth, self.start, self.start, 0);
        Self::starve(lane);
    }

    /// Waits at the end of what was fed.
    pub(super) fn starve(lane: &mut Lane) {
        (lane.cursor, lane.fraction) = (lane.end, 0);
        lane.flags |= Lane::PAUSED;
    }

    fn capacity(self) -> usize {
        (self.bytes >> self.depth as u8).saturating_sub(GUARD as usize)
    }

    fn queued(self, lane: &Lane) -> usize {
        (lane.end.addr() - lane.cursor.addr()) >> self.depth as u8
    }

    fn silence(self) -> u8 {
        if self.depth == Depth::Eight { SILENCE_8 } else { 0 }
    }

    fn feed<F: Frame>(self, lane: &mut Lane, frames: &[F]) -> usize {
        // SAFETY: the buffer is the mixer's alone, and no kernel is running.
        let buffer = unsafe { core::slice::from_raw_parts_mut(self.start, self.bytes) };
        let (shift, count) =
            (self.depth as u8, frames.len().min(self.capacity() - self.queued(lane)));
        let [mut from, mut to] = [lane.cursor, lane.end].map(|at| at.addr() - self.start.addr());
        if (to >> shift) + count > self.capacity() {
            buffer.copy_within(from..to, 0);
            buffer[to - from..to].fill(self.silence());
            (from, to) = (0, to - from);
        }
        for (stored, frame) in buffer[to..].chunks_exact_mut(1 << shift).zip(&frames[..count]) {
            let [left, right] = frame.levels();
            match (stored, left.midpoint(right)) {
                ([byte], level) => *byte = (level >> 8) as u8 ^ SILENCE_8,
                (pair, level) => pair.copy_from_slice(&level.to_ne_bytes()),
            }
        }
        if count != 0 {
            let at = |offset: usize| self.start.wrapping_add(offset).cast_const();
            lane.enter(self.depth, at(from), at(to + (count << shift)), 0);
        }
        count
    }
}

impl<'a, K: Kernel, const VOICES: usize> Mixer<'a, K, VOICES> {
    /// Starts a voice that plays, at `rate`, what [`Mixer::feed`] puts in `buffer`, and silence when
    /// that runs out. It gets its voice as an effect does, takes the calls for volume, pan and pitch,
    /// and is never stolen. [`stream_bytes`] gives the buffer's size.
    ///
    /// ```
    /// # use tinpan::mixer::{Mixer, Nearest, Portable, Wide, stream_bytes};
    /// # use tinpan::{Effect, Hertz, sample::{Aligned, Depth}};
    /// let mut buffer = Aligned([0; stream_bytes(256, Depth::Sixteen)]);
    /// let rate = Hertz::new(8000);
    /// let mut mixer = Mixer::<_, 2>::new(Portable::<Wide, i16, Nearest>::new(), rate);
    /// let stream = mixer.open_stream(&mut buffer, Depth::Sixteen, rate, Effect::new()).unwrap();
    /// assert_eq!(mixer.feed(stream, &[100_i16, 200, 300]), 3);
    /// let mut out = [0; 5];
    /// mixer.render(&mut out);
    /// assert_eq!(out, [100, 200, 300, 0, 0]);
    /// ```
    ///
    /// # Errors
    /// The buffer comes back if no voice can be had, or it has no room for a frame.
    pub fn open_stream(
        &mut self,
        buffer: &'a mut Aligned<[u8]>,
        depth: Depth,
        rate: Hertz,
        effect: Effect,
    ) -> Result<Handle, &'a mut Aligned<[u8]>> {
        let (start, bytes) = (buffer.0.as_mut_ptr(), buffer.0.len());
        let stream = Stream { start, bytes, depth };
        // SAFETY: these are the buffer's bytes.
        unsafe { start.write_bytes(stream.silence(), bytes) };
        let source = (stream.capacity() != 0).then_some(Source::Stream(stream));
        let handle = self.start(source, rate, effect);
        if self.is_playing(handle) { Ok(handle) } else { Err(buffer) }
    }

    /// The frames that [`Mixer::feed`] would take now.
    pub fn stream_room(&self, stream: Handle) -> usize {
        let voice = self.voice_of(stream);
        let found = voice.and_then(|voice| self.stream_of(voice).zip(self.lanes.get(voice)));
        found.map_or(0, |(stream, lane)| stream.capacity() - stream.queued(lane))
    }

    /// Queues as many of `frames` as there is room for, and says how many. Stereo is mixed down.
    pub fn feed<F: Frame>(&mut self, stream: Handle, frames: &[F]) -> usize {
        let mut taken = 0;
        self.steer(stream, |playing, lane| {
            if let Source::Stream(stream) = playing.source {
                taken = stream.feed(lane, frames);
            }
        });
        taken
    }

    /// Ends a stream without a click, and gives its buffer back.
    pub fn close_stream(&mut self, stream: Handle) -> Option<&'a mut Aligned<[u8]>> {
        let voice = self.voice_of(stream)?;
        let Stream { start, bytes, .. } = self.stream_of(voice)?;
        self.cut(voice);
        self.settle();
        // SAFETY: this is the borrow that `open_stream` took, and no lane points into it any more.
        Some(unsafe { &mut *(core::ptr::slice_from_raw_parts_mut(start, bytes) as *mut _) })
    }

    /// Voices that streams hold, and songs cannot have.
    pub(crate) fn streams(&self) -> usize {
        self.effects().filter(|(_, playing)| playing.source.is_stream()).count()
    }

    pub(super) fn stream_of(&self, voice: usize) -> Option<Stream> {
        match self.owners.get(voice)? {
            Owner::Effect(playing) if let Source::Stream(stream) = playing.source => Some(stream),
            _ => None,
        }
    }
}

//! Carries frames to an interrupt that puts out one at a time, and is too brief to mix in.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use heapless::spsc::{Consumer, Producer, Queue};
use tinpan::mixer::Interpolation;

use crate::Audio;
use crate::mixer::Speakers;

/// Frames mixed at a time, on the stack. A whole number of every kernel's blocks.
const BATCH: usize = 48;

/// Holds up to `SIZE - 1` frames. `SIZE` is at least 64, and 128 or more leaves time to refill.
///
/// ```
/// # use tinpan_cortex_m::{output::FrameQueue, prelude::*};
/// # let mut audio: Audio<4> = audio(Hertz::new(16_000));
/// let mut queue = FrameQueue::<Mono, 128>::new();
/// let (mut feed, mut drain) = queue.split();
/// // In the main loop, or an interrupt of low priority:
/// feed.refill(&mut audio);
/// // In the timer's interrupt:
/// let level = drain.next_frame();
/// ```
pub struct FrameQueue<S, const SIZE: usize> {
    frames: Queue<S, SIZE>,
    underruns: AtomicU32,
}

impl<S: Speakers, const SIZE: usize> FrameQueue<S, SIZE> {
    /// An empty queue.
    pub const fn new() -> Self {
        const { assert!(SIZE >= 64, "a frame queue's size is at least 64") };
        Self { frames: Queue::new(), underruns: AtomicU32::new(0) }
    }

    /// The mixer's end and the interrupt's end.
    pub fn split(&mut self) -> (Feed<'_, S>, Drain<'_, S>) {
        let ((producer, consumer), underruns) = (self.frames.split(), &self.underruns);
        let drain = Drain { frames: consumer, underruns, last: S::default(), is_dry: true };
        (Feed { frames: producer, underruns }, drain)
    }
}

impl<S: Speakers, const SIZE: usize> Default for FrameQueue<S, SIZE> {
    fn default() -> Self {
        Self::new()
    }
}

/// The mixer's end of a [`FrameQueue`].
pub struct Feed<'q, S> {
    frames: Producer<'q, S>,
    underruns: &'q AtomicU32,
}

impl<S: Speakers> Feed<'_, S> {
    /// Mixes as many batches of 48 frames as there is room for now.
    pub fn refill<const VOICES: usize, I: Interpolation>(
        &mut self,
        audio: &mut Audio<VOICES, S, I>,
    ) {
        self.refill_to(usize::MAX, |batch| _ = audio.render(batch));
    }

    /// Has `render` fill batches while that leaves no more than `most` frames waiting.
    #[inline(always)]
    pub(crate) fn refill_to(&mut self, most: usize, mut render: impl FnMut(&mut [S])) {
        let mut room = self.frames.capacity().min(most).saturating_sub(self.frames.len());
        while let Some(left) = room.checked_sub(BATCH) {
            let mut batch = [S::default(); BATCH];
            render(&mut batch);
            batch.iter().for_each(|&frame| _ = self.frames.enqueue(frame));
            room = left;
        }
    }

    /// How often the queue has run dry.
    pub fn underruns(&self) -> u32 {
        self.underruns.load(Relaxed)
    }
}

/// The interrupt's end of a [`FrameQueue`].
pub struct Drain<'q, S> {
    frames: Consumer<'q, S>,
    underruns: &'q AtomicU32,
    last: S,
    is_dry: bool,
}

impl<S: Speakers> Drain<'_, S> {
    /// The frame to put out now. While the queue is dry the last one is held, which makes no click.
    #[inline]
    pub fn next_frame(&mut self) -> S {
        let next = self.frames.dequeue();
        if next.is_none() && !self.is_dry {
            self.underruns.store(self.underruns.load(Relaxed).wrapping_add(1), Relaxed);
        }
        (self.last, self.is_dry) = (next.unwrap_or(self.last), next.is_none());
        self.last
    }
}

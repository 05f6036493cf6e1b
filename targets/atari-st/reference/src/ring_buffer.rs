//! What the fast kernel writes: 8-bit frames, and what the volume chip is to do as they play.

use core::mem::MaybeUninit;
use core::ops::Range;

use tinpan::mixer::{Kernel, Output, UNITY_GAIN};
use tinpan::{Audio, Event};

use crate::{RUN_BLOCKS, Side, Stereo};

/// The blocks of a ring: a third of a second.
const RING_BLOCKS: usize = 512;

/// More than the blocks that are ever mixed ahead, each of which could be a segment.
pub const SEGMENTS: usize = 128;

const SEGMENT_BYTES: u16 = size_of::<Segment>() as u16;

/// Frames that play at one setting of the volume chip. Each follows the one before it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Segment {
    /// For the left and the right.
    pub cuts: [u16; 2],
    /// The place after its last frame, which may be past the ring's end.
    pub end: u16,
    /// Makes the size a power of two.
    unused: u16,
}

/// A ring of frames, and one of segments. A *place* counts bytes from the ring's start.
///
/// As an [`Output`] it is the next *portion*: [`RUN_BLOCKS`] in a row, which may spill past the
/// ring's end. The chip moves only between kernel calls, so the sound depends on where those fall.
/// [`RingBuffer::mix`] puts them at the song's ticks, whenever it is called.
#[repr(C)]
pub struct RingBuffer<const BLOCK: usize> {
    /// The place of the portion: whole blocks, and less than `BYTES`.
    next: u16,
    /// Bytes from the first segment to the newest.
    newest: u16,
    segments: [Segment; SEGMENTS],
    blocks: [[Stereo; BLOCK]; RING_BLOCKS + RUN_BLOCKS as usize],
}

impl<const BLOCK: usize> RingBuffer<BLOCK> {
    /// The size of a block.
    pub const BLOCK_BYTES: u16 = size_of::<[Stereo; BLOCK]>() as u16;
    /// The size of the ring, a power of two.
    pub const BYTES: u16 = RING_BLOCKS as u16 * Self::BLOCK_BYTES;

    /// Silent. It is made in place, being larger than a small machine's stack.
    pub fn new(memory: &mut MaybeUninit<Self>) -> &mut Self {
        // SAFETY: every field is plain numbers.
        unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        }
    }

    /// Mixes as far as the song's next tick, or a whole portion if that is less. Gives the frames.
    #[inline(always)]
    pub fn mix<K: Kernel<Output = Self>, const VOICES: usize>(
        &mut self,
        audio: &mut Audio<K, VOICES>,
        on_event: impl FnMut(Event, usize),
    ) -> u16 {
        let frames = audio.render_tick(self, on_event) as u16;
        self.next += 2 * frames;
        if self.next >= Self::BYTES {
            self.wrap();
        }
        frames
    }

    /// Does [`RingBuffer::mix`], and shows `take` the frames and the cuts of each new segment.
    #[inline(always)]
    pub fn mix_segments<K: Kernel<Output = Self>, const VOICES: usize>(
        &mut self,
        audio: &mut Audio<K, VOICES>,
        mut take: impl FnMut(&[Stereo], [u16; 2]),
    ) {
        let (mut start, mut at) = (self.next, self.newest);
        self.mix(audio, |_, _| {});
        while at != self.newest {
            at = Self::after(at);
            let Segment { cuts, end, .. } = self.segments[usize::from(at / SEGMENT_BYTES)];
            take(&self.blocks.as_flattened()[usize::from(start / 2)..usize::from(end / 2)], cuts);
            start = end;
        }
    }

    /// Does [`RingBuffer::mix`], and gives `take` each frame as it leaves the volume chip.
    pub fn hear<K: Kernel<Output = Self>, const VOICES: usize>(
        &mut self,
        audio: &mut Audio<K, VOICES>,
        mut take: impl FnMut([i16; 2]),
    ) {
        self.mix_segments(audio, |frames, cuts| {
            let gains = cuts.map(|cut| i32::from(Side::GAINS[usize::from(cut)]));
            let level =
                |value: i8, gain: i32| (i32::from(value) << 8) * gain / i32::from(UNITY_GAIN);
            for frame in frames {
                take([0, 1].map(|side| level(frame[side], gains[side]) as i16));
            }
        });
    }

    /// The place of the next frame to be mixed.
    #[inline(always)]
    pub fn next(&self) -> u16 {
        self.next
    }

    /// The whole ring, as the DMA reads it.
    pub fn stored(&self) -> &[Stereo] {
        self.blocks[..RING_BLOCKS].as_flattened()
    }

    /// The ring of segments.
    pub fn segments(&self) -> &[Segment; SEGMENTS] {
        &self.segments
    }

    /// For a kernel: the frames that it may write, at an even address.
    #[inline(always)]
    pub fn portion(&mut self) -> &mut [Stereo] {
        // SAFETY: `next` is within the ring, and a portion's length follows that.
        unsafe {
            let start = self.blocks.as_mut_ptr().byte_add(self.next.into());
            core::slice::from_raw_parts_mut(start.cast(), self.frames())
        }
    }

    /// For a kernel: the portion plays at these `cuts` up to frame `end`.
    #[inline(always)]
    pub fn add_segment(&mut self, end: u16, cuts: [u16; 2]) {
        let end = self.next.wrapping_add(end.wrapping_mul(2));
        self.newest = Self::after(self.newest);
        let segment = self.newest_segment();
        (segment.cuts, segment.end) = (cuts, end);
    }

    /// Goes to the block that holds `place`.
    pub fn seek(&mut self, place: u16) {
        self.next = (place % Self::BYTES) & !(Self::BLOCK_BYTES - 1);
    }

    /// Adds a silent segment of so many `blocks`. Gives its distance from the first, in bytes.
    pub fn add_silence(&mut self, blocks: u16) -> u16 {
        self.add_segment(blocks.wrapping_mul(BLOCK as u16), [Side::DEEPEST; 2]);
        for _ in 0..blocks {
            self.portion()[..BLOCK].fill([0; 2]);
            self.seek(self.next + Self::BLOCK_BYTES);
        }
        self.newest
    }

    /// Copies what has spilled to the ring's start.
    #[inline(never)]
    fn wrap(&mut self) {
        self.next -= Self::BYTES;
        let (ring, spill) = self.blocks.split_at_mut(RING_BLOCKS);
        let blocks = usize::from(self.next / Self::BLOCK_BYTES).min(spill.len());
        ring[..blocks].copy_from_slice(&spill[..blocks]);
    }

    #[inline(always)]
    const fn after(segment: u16) -> u16 {
        (segment + SEGMENT_BYTES) % (SEGMENTS as u16 * SEGMENT_BYTES)
    }

    #[inline(always)]
    fn newest_segment(&mut self) -> &mut Segment {
        // SAFETY: that is a whole number of segments, and fewer than there are.
        unsafe { &mut *self.segments.as_mut_ptr().byte_add(self.newest.into()) }
    }
}

/// Frames are as the DMA reads them, before the volume chip.
impl<const BLOCK: usize> Output for RingBuffer<BLOCK> {
    type Frame = Stereo;

    #[inline(always)]
    fn frames(&self) -> usize {
        usize::from(RUN_BLOCKS) * BLOCK
    }

    fn frame(&self, index: usize) -> Option<Stereo> {
        self.blocks.as_flattened()[usize::from(self.next / 2)..][..self.frames()]
            .get(index)
            .copied()
    }

    /// The frames are the newest segment's, and the levels are raised by its cut.
    #[inline(always)]
    fn add(&mut self, side: usize, frames: Range<usize>, levels: impl Iterator<Item = i32>) {
        /// What takes half a level to a stored value, in 65536ths, for each cut that leaves room.
        const RAISES: [i16; Side::GAINS.len()] = {
            let (mut raises, mut cut) = ([i16::MAX; Side::GAINS.len()], 0);
            while Side::GAINS[cut] > UNITY_GAIN / 64 {
                raises[cut] = (512 * UNITY_GAIN as u32 / Side::GAINS[cut] as u32) as i16;
                cut += 1;
            }
            raises
        };
        let cut = self.newest_segment().cuts[side & 1];
        let raise = RAISES.get(usize::from(cut)).copied().unwrap_or_default();
        let frames = self.portion().get_mut(frames).unwrap_or_default();
        for (frame, level) in frames.iter_mut().zip(levels) {
            let value = (i32::from((level >> 1) as i16) * i32::from(raise)) >> 16;
            let sum = value as i16 + i16::from(frame[side & 1]);
            frame[side & 1] = sum.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
        }
    }
}

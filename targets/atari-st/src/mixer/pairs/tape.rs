//! What the fast kernel writes: 8-bit frames, and what the volume chip is to do as they play.

use core::mem::MaybeUninit;

use tinpan::mixer::paired::Side;
use tinpan::mixer::{Arithmetic, Output, Paired};

use crate::mixer::Stereo;

/// The blocks of a [`Tape`]: a third of a second.
pub const TAPE_BLOCKS: usize = 512;

/// The LMC1992's commands that put the left and the right at 0 dB. Each one less is 2 dB less.
pub(crate) const OPEN: [u16; 2] = [0x554, 0x514];

/// Frames that play at one setting of the volume chip.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Run {
    pub(super) commands: [u16; 2],
    /// The low half of the address after its last frame.
    end: u16,
    /// Bytes from here to the run that follows.
    next: i16,
}

/// A ring of blocks. As an [`Output`] it is the stretch that was last [chosen](Tape::choose).
#[repr(C)]
pub struct Tape<const BLOCK: usize> {
    first: u16,
    frames: u16,
    /// Each is at the block where it starts. Those in between are left from earlier laps.
    runs: [Run; TAPE_BLOCKS],
    blocks: [[Stereo; BLOCK]; TAPE_BLOCKS],
}

impl<const BLOCK: usize> Tape<BLOCK> {
    /// The blocks in each run of a new tape: a video frame, as in a song, so that the timer's
    /// share of the CPU can be measured on it.
    const FIRST_RUNS: u16 = 31;

    /// Silent, with nothing chosen.
    pub fn new(memory: &mut MaybeUninit<Self>) -> &mut Self {
        // SAFETY: every field is plain numbers.
        let tape = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        };
        (0..TAPE_BLOCKS as u16).for_each(|block| _ = tape.start_silence(block, Self::FIRST_RUNS));
        tape
    }

    /// Makes the output so many blocks from `first`, or as many as there are before the ring ends.
    #[inline]
    pub fn choose(&mut self, first: u16, blocks: u16) {
        self.first = first % TAPE_BLOCKS as u16;
        self.frames = blocks.min(TAPE_BLOCKS as u16 - self.first) * BLOCK as u16;
    }

    /// The whole ring, as the DMA reads it.
    pub fn stored(&self) -> &[Stereo] {
        self.blocks.as_flattened()
    }

    /// Clears so many blocks from `first`, round the ring.
    pub(crate) fn clear(&mut self, first: u16, blocks: u16) {
        let (wrapped, unwrapped) = self.blocks.split_at_mut(usize::from(first) % TAPE_BLOCKS);
        let cleared = unwrapped.iter_mut().chain(wrapped).take(blocks.into());
        cleared.for_each(|block| *block = [[0; 2]; BLOCK]);
    }

    pub(crate) fn start_silence(&mut self, block: u16, blocks: u16) -> *mut Run {
        let run = self.link(block, blocks);
        run.commands = OPEN.map(|open| open - u16::from(Side::DEEPEST));
        run
    }

    /// Starts a run at `frame` of the output. Gives it, and where its frames go.
    #[inline(always)]
    pub(super) fn start_run(&mut self, frame: u16, blocks: u16) -> (*mut Run, *mut i8) {
        let block = self.first + frame / BLOCK as u16;
        (self.link(block, blocks), self.blocks.as_mut_ptr().wrapping_add(block.into()).cast())
    }

    #[inline(always)]
    fn link(&mut self, block: u16, blocks: u16) -> &mut Run {
        let [block, next] = [block, block + blocks].map(|block| block % TAPE_BLOCKS as u16);
        let end = (self.blocks.as_ptr().addr() as u16).wrapping_add(next * 2 * BLOCK as u16);
        let run = &mut self.runs[usize::from(block)];
        (run.end, run.next) = (end, (next as i16 - block as i16) * size_of::<Run>() as i16);
        run
    }
}

/// Frames are given as they are heard, behind the volume chip.
impl<const BLOCK: usize> Output for Tape<BLOCK> {
    type Frame = [i16; 2];

    #[inline]
    fn frames(&self) -> usize {
        self.frames.into()
    }

    fn frame(&self, index: usize) -> Option<[i16; 2]> {
        let at = usize::from(self.first) * BLOCK + index;
        let stored = self.stored().get(at).filter(|_| index < self.frames())?;
        let mut block = usize::from(self.first);
        let run = loop {
            let run = self.runs.get(block)?;
            block += usize::from(run.next.cast_unsigned()) / size_of::<Run>() % TAPE_BLOCKS;
            if block > at / BLOCK {
                break run;
            }
        };
        let cut = |side: usize| u32::from(OPEN[side] - run.commands[side]);
        Some([0, 1].map(|side| Paired::<BLOCK>::level(stored[side].into(), cut(side)) as i16))
    }
}

//! The exact mixer kernel with its volume tables, and the STE's fast one, [`Pairs`].

mod pairs;

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

pub(crate) use pairs::{OPEN, SEGMENTS, Segment};
pub use pairs::{PairMemory, Pairs, RingBuffer, code_words};
use tinpan::mixer::{Arithmetic, FADE_LANES, Frame, Kernel, Lane, MAX_VOICES, Nearest, Tables};

// The decoder of recorded music, which `tinpan` calls by name.
#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END", include_str!("adpcm.s"), options(raw));

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(
    ".END",
    ".equ LANE_BYTES,{bytes}",
    ".equ LANE_FRACTION,{fraction}",
    ".equ LANE_FLAGS,{flags}",
    ".equ LANE_STEP,{step}",
    ".equ LANE_GAINS,{gains}",
    ".equ LANE_CURSOR,{cursor}",
    ".equ LANE_END,{end}",
    ".equ LANE_REWIND,{rewind}",
    ".equ SIXTEEN_BIT,{sixteen_bit}",
    ".equ GAIN_SHIFT,{gain_shift}",
    ".equ REACH,{reach}",
    include_str!("loops.s"),
    include_str!("rare.s"),
    include_str!("driver.s"),
    bytes = const size_of::<Lane>(),
    fraction = const core::mem::offset_of!(Lane, fraction),
    flags = const core::mem::offset_of!(Lane, flags),
    step = const core::mem::offset_of!(Lane, step),
    gains = const core::mem::offset_of!(Lane, gains),
    cursor = const core::mem::offset_of!(Lane, cursor),
    end = const core::mem::offset_of!(Lane, end),
    rewind = const core::mem::offset_of!(Lane, rewind),
    sixteen_bit = const Lane::SIXTEEN_BIT,
    gain_shift = const Tables::GAIN_SHIFT,
    reach = const tinpan::mixer::REACH,
);

/// What an asm mixer is to do. It loads all five at once.
#[repr(C)]
pub struct Job {
    lanes: *mut Lane,
    lanes_end: *mut Lane,
    out: *mut i8,
    tables: *const u8,
    frames: usize,
}

/// An asm mixer. Its result is true if not zero.
pub type Routine = unsafe extern "C" fn(&Job) -> u32;

unsafe extern "C" {
    fn tinpan_st_mix_mono(job: &Job) -> u32;
    fn tinpan_st_mix_stereo(job: &Job) -> u32;
}

/// One channel.
pub type Mono = i8;

/// Left and right. Buffers of these start at an even address.
pub type Stereo = [i8; 2];

/// [`Mono`] or [`Stereo`].
pub trait Speakers: Frame + sealed::Sealed {
    /// Its mixer.
    const ROUTINE: Routine;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Mono {}
    impl Sealed for super::Stereo {}
}

impl Speakers for Mono {
    const ROUTINE: Routine = tinpan_st_mix_mono;
}

impl Speakers for Stereo {
    const ROUTINE: Routine = tinpan_st_mix_stereo;
}

const GAINS: usize = 129;
const MAX_HEADROOM: usize = (MAX_VOICES + FADE_LANES).next_power_of_two().ilog2() as usize;

/// Room for a table for each gain and each headroom, and to put them on a multiple of 256: 34 KB.
pub type TableMemory = [u8; 256 * (GAINS + MAX_HEADROOM + 1)];

/// The kernel.
#[derive(Debug)]
pub struct M68000<S> {
    tables: &'static [[u8; 256]],
    speakers: PhantomData<S>,
}

impl<S: Speakers> M68000<S> {
    /// Fills in the tables, which takes about half a second.
    pub fn new(memory: &'static mut MaybeUninit<TableMemory>) -> Self {
        // SAFETY: zeros are valid bytes. Writing a value would take that much stack.
        let memory = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        };
        let padding = memory.as_ptr().addr().wrapping_neg() % 256;
        let (tables, _) = memory[padding..].as_chunks_mut::<256>();
        let (volumes, clips) = tables.split_at_mut(GAINS);
        for (table, gain) in volumes.iter_mut().zip(0..) {
            for (entry, value) in table.iter_mut().zip(-128..) {
                *entry = Tables::weigh(value, gain << Tables::GAIN_SHIFT, 0) as u8;
            }
        }
        for (table, headroom) in clips.iter_mut().zip(1..) {
            for (sum, entry) in table.iter_mut().enumerate() {
                *entry = (Tables::level((sum as i8).into(), headroom) >> 8) as u8;
            }
        }
        Self { tables, speakers: PhantomData }
    }

    /// [`Kernel::mix`], with the call to the asm left to `call`, which tests use to watch it.
    ///
    /// # Safety
    /// As for [`Kernel::mix`], and `call` passes the job to the routine.
    #[inline(always)]
    pub unsafe fn mix_through(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Frames<S>,
        frames: Range<usize>,
        call: impl FnOnce(Routine, &Job) -> u32,
    ) -> bool {
        let Range { start: lanes, end: lanes_end } = lanes.as_mut_ptr_range();
        let out = out.0.as_mut_ptr().wrapping_add(frames.start).cast();
        let (tables, frames) = (self.tables.as_ptr().cast(), frames.end - frames.start);
        call(S::ROUTINE, &Job { lanes, lanes_end, out, tables, frames }) != 0
    }
}

impl<S: Speakers> Kernel for M68000<S> {
    type Arithmetic = Tables;
    type Frame = S;
    type Interpolation = Nearest;
    type Output = Frames<S>;

    /// The asm adds up the gains in 16 bits.
    const VOICES: usize = 63;

    #[inline(always)]
    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Frames<S>,
        frames: Range<usize>,
    ) -> bool {
        // SAFETY: the caller's promises are the routine's needs.
        unsafe { self.mix_through(lanes, out, frames, |routine, job| routine(job)) }
    }
}

/// Frames that the kernel may write a word at a time.
#[repr(transparent)]
pub struct Frames<S>([S]);

impl<S: Speakers> Frames<S> {
    /// `None` for stereo frames at an odd address.
    #[inline]
    pub fn new(frames: &mut [S]) -> Option<&mut Self> {
        let is_placed = frames.as_ptr().addr().is_multiple_of(S::CHANNELS);
        // SAFETY: the type is transparent.
        is_placed.then(|| unsafe { &mut *(core::ptr::from_mut(frames) as *mut Self) })
    }
}

impl<S: Speakers> tinpan::mixer::Output for Frames<S> {
    type Frame = S;

    #[inline]
    fn frames(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn frame(&self, index: usize) -> Option<S> {
        self.0.get(index).copied()
    }

    #[inline(always)]
    fn add(&mut self, side: usize, frames: Range<usize>, levels: impl Iterator<Item = i32>) {
        tinpan::mixer::Output::add(&mut self.0, side, frames, levels);
    }
}

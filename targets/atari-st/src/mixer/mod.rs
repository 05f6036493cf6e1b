//! The exact kernel with its volume tables, [`M68000`]; the STE's fast one, [`Pairs`]; and the plain
//! ST's, [`Quads`].

/// Assembles `files`, after giving each name its value and naming the parts of a lane.
macro_rules! assemble {
    ($($file:literal),*; $($name:ident = $value:expr,)*) => {
        assemble! {
            @ $($file),*;
            LANE_BYTES = size_of::<Lane>(),
            LANE_FRACTION = core::mem::offset_of!(Lane, fraction),
            LANE_FLAGS = core::mem::offset_of!(Lane, flags),
            LANE_STEP = core::mem::offset_of!(Lane, step),
            LANE_GAINS = core::mem::offset_of!(Lane, gains),
            LANE_CURSOR = core::mem::offset_of!(Lane, cursor),
            LANE_END = core::mem::offset_of!(Lane, end),
            LANE_REWIND = core::mem::offset_of!(Lane, rewind),
            SIXTEEN_BIT = Lane::SIXTEEN_BIT,
            UNITY_GAIN = tinpan::mixer::UNITY_GAIN,
            GAIN_SHIFT = tinpan::mixer::Tables::GAIN_SHIFT,
            $($name = $value,)*
        }
    };
    (@ $($file:literal),*; $($name:ident = $value:expr,)*) => {
        #[cfg(target_arch = "m68k")]
        core::arch::global_asm!(
            ".END",
            $(concat!(".equ ", stringify!($name), ",{}"),)*
            $(include_str!($file),)*
            $(const $value,)*
        );
    };
}

mod pairs;
mod quads;
mod slots;

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

pub(crate) use pairs::TRAP_0;
pub use pairs::{PairMemory, Pairs, code_words};
pub use quads::Quads;
pub use slots::{SlotMemory, Slots};
use tinpan::mixer::{Arithmetic, Frame, Kernel, Lane, MAX_VOICES, Nearest, Tables};
pub use tinpan_atari_st_reference::RingBuffer;

// The decoder of recorded music, which `tinpan` calls by name.
#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END", include_str!("adpcm.s"), options(raw));

assemble! {
    "loops.s", "rare.s", "driver.s";
    REACH = tinpan::mixer::REACH,
}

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
const MAX_HEADROOM: usize = MAX_VOICES.next_power_of_two().ilog2() as usize;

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

    /// [`Kernel::mix`] of so many `frames` at `out`, for either kind of speakers.
    ///
    /// # Safety
    /// As for that, and stereo frames are at an even address.
    #[inline(always)]
    unsafe fn fill<T: Speakers>(&self, lanes: &mut [Lane], out: *mut T, frames: usize) -> bool {
        let Range { start: lanes, end: lanes_end } = lanes.as_mut_ptr_range();
        let (tables, out) = (self.tables.as_ptr().cast(), out.cast());
        // SAFETY: the caller's promises are the routine's needs.
        unsafe { T::ROUTINE(&Job { lanes, lanes_end, out, tables, frames }) != 0 }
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

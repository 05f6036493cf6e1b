//! The asm mixer kernels. They run from IWRAM, and only the one in use is linked.

mod crowded;
mod fast;
mod planes;

use core::marker::PhantomData;
use core::mem::{MaybeUninit, offset_of};
use core::ops::Range;

pub use crowded::Crowded;
pub use fast::Arm7Fast;
pub use planes::{Buffer, Planes};
use tinpan::mixer::{Arithmetic, Interpolation, Kernel, Lane, MAX_STEP, Packed, UNIT_STEP};

use crate::cell::SharedWord;

// The decoder of recorded music, which `tinpan` calls by name.
#[cfg(target_arch = "arm")]
core::arch::global_asm!(include_str!("adpcm.s"), options(raw));

/// What that decodes to.
#[cfg(target_arch = "arm")]
#[unsafe(export_name = "tinpan_decoded")]
#[unsafe(link_section = ".iwram.tinpan_data.decoded")]
static mut DECODED: [u32; tinpan::recorded::BUFFER_FRAMES / 4] = [0; _];

#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    ".equ TINPAN_LANE_BYTES, {bytes}",
    ".equ TINPAN_LANE_CURSOR, {cursor}",
    ".equ TINPAN_LANE_REWIND, {rewind}",
    ".equ TINPAN_SIXTEEN_BIT, {sixteen_bit}",
    ".equ TINPAN_GAIN_SHIFT, {gain_shift}",
    ".equ TINPAN_STEREO_STEP_LIMIT, {stereo_step_limit}",
    ".equ TINPAN_PATTERN_SHIFT, {pattern_shift}",
    ".equ TINPAN_PATTERNS, {patterns}",
    include_str!("loops.s"),
    include_str!("driver.s"),
    include_str!("fast/driver.s"),
    include_str!("nested.s"),
    stereo_step_limit = const Stereo::STEP_LIMIT,
    bytes = const size_of::<Lane>(),
    cursor = const offset_of!(Lane, cursor),
    rewind = const offset_of!(Lane, rewind),
    sixteen_bit = const Lane::SIXTEEN_BIT,
    gain_shift = const Packed::GAIN_SHIFT,
    pattern_shift = const tinpan_gba_reference::Patterned::PATTERN_STEP.ilog2(),
    patterns = const tinpan_gba_reference::Patterned::PATTERNS,
);

// The asm loads these fields with one `ldm`.
const _: () = {
    assert!(offset_of!(Lane, fraction) == 0 && offset_of!(Lane, flags) == 2);
    assert!(offset_of!(Lane, step) == 4 && offset_of!(Lane, gains) == 8);
    assert!(offset_of!(Lane, end) == offset_of!(Lane, cursor) + size_of::<usize>());
};

/// An asm mixer: `(kernel, lanes, frames << 8 | lane count, out)`, true if not zero.
pub type Routine = unsafe extern "C" fn(*mut u8, *mut Lane, usize, *mut i8) -> usize;

unsafe extern "C" {
    fn tinpan_mix_mono(kernel: *mut u8, lanes: *mut Lane, job: usize, out: *mut i8) -> usize;
    fn tinpan_mix_stereo(kernel: *mut u8, lanes: *mut Lane, job: usize, out: *mut i8) -> usize;
    fn tinpan_mix_mono_linear(kernel: *mut u8, lanes: *mut Lane, job: usize, out: *mut i8)
    -> usize;
    fn tinpan_mix_stereo_linear(
        kernel: *mut u8,
        lanes: *mut Lane,
        job: usize,
        out: *mut i8,
    ) -> usize;
    fn tinpan_mix_fast_mono(kernel: *mut u8, lanes: *mut Lane, job: usize, out: *mut i8) -> usize;
    fn tinpan_mix_fast_stereo(kernel: *mut u8, lanes: *mut Lane, job: usize, out: *mut i8)
    -> usize;
    fn tinpan_mix_nested(
        kernel: *mut u8,
        lanes: *mut Lane,
        job: usize,
        out: *mut i8,
        routine: Routine,
    ) -> usize;
}

/// The arguments of a [`Routine`].
pub type Arguments = (*mut u8, *mut Lane, usize, *mut i8);

/// A kernel that is one call of a [`Routine`].
///
/// # Safety
/// It is laid out as its routine expects, and that needs no more than [`Kernel::mix`] is promised.
pub unsafe trait AsmKernel<S: Speakers>:
    Kernel<Frame = S, Output = Planes<S>> + Sized
{
    /// Its routine.
    const ROUTINE: Routine;

    /// The same. From a field it is called directly, and from a constant by way of a veneer.
    #[inline(always)]
    fn routine(&self) -> Routine {
        Self::ROUTINE
    }

    /// Tells the routine how far the right plane is from the left.
    fn set_right_offset(&mut self, bytes: usize);

    /// [`Kernel::mix`], with the call to the asm left to `call`, which tests use to watch it.
    ///
    /// # Safety
    /// As for [`Kernel::mix`], and `call` passes the arguments to the routine.
    #[inline(always)]
    unsafe fn mix_through(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Planes<S>,
        frames: Range<usize>,
        call: unsafe fn(Routine, Arguments) -> usize,
    ) -> bool {
        self.set_right_offset(out.plane_bytes());
        let routine = self.routine();
        let job = (frames.end - frames.start) << 8 | lanes.len();
        let out = out.as_mut_ptr().wrapping_add(frames.start);
        let arguments = (core::ptr::from_mut(self).cast(), lanes.as_mut_ptr(), job, out);
        // SAFETY: the caller's promises are the routine's needs, since planes are whole blocks.
        unsafe { call(routine, arguments) != 0 }
    }
}

/// Not 0 while a routine runs, so that one in an interrupt handler knows to keep its state.
#[cfg_attr(target_arch = "arm", unsafe(link_section = ".iwram.tinpan_data.is_mixing"))]
static IS_MIXING: SharedWord = SharedWord::new(0);

/// # Safety
/// The arguments meet the routine's needs.
#[inline(always)]
unsafe fn call(routine: Routine, (kernel, lanes, job, out): Arguments) -> usize {
    if IS_MIXING.get() != 0 {
        core::hint::cold_path();
        // SAFETY: the caller's promise.
        return unsafe { tinpan_mix_nested(kernel, lanes, job, out, routine) };
    }
    IS_MIXING.set(job);
    // SAFETY: the caller's promise, and no other routine is under way.
    let has_ended = unsafe { routine(kernel, lanes, job, out) };
    IS_MIXING.set(0);
    has_ended
}

/// One channel, heard on both speakers.
pub type Mono = i8;

/// Left and right.
pub type Stereo = [i8; 2];

/// [`Mono`] or [`Stereo`].
pub trait Speakers: tinpan::mixer::Frame + sealed::Sealed {
    /// The routines for nearest and linear interpolation.
    const ROUTINES: [Routine; 2];
    /// The routine of [`Arm7Fast`].
    const FAST_ROUTINE: Routine;
    /// One `T` for each speaker.
    type Each<T>;
    /// Room for one voice's samples. Mono spends on this what it saves on output buffers.
    type Stage;
    /// Lanes with a lower step are copied to the stage. The others take many times as long.
    const STEP_LIMIT: u32;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Mono {}
    impl Sealed for super::Stereo {}
}

impl Speakers for Mono {
    const ROUTINES: [Routine; 2] = [tinpan_mix_mono, tinpan_mix_mono_linear];
    const FAST_ROUTINE: Routine = tinpan_mix_fast_mono;
    type Each<T> = [T; 1];
    type Stage = [u32; 72];
    const STEP_LIMIT: u32 = MAX_STEP + 1;
}

impl Speakers for Stereo {
    const ROUTINES: [Routine; 2] = [tinpan_mix_stereo, tinpan_mix_stereo_linear];
    const FAST_ROUTINE: Routine = tinpan_mix_fast_stereo;
    type Each<T> = [T; 2];
    type Stage = [u32; 35];
    const STEP_LIMIT: u32 = 8 * UNIT_STEP;
}

/// Stage bytes that a lane may use beyond its travel: its fraction, the frame after, whole words.
const SLACK_BYTES: usize = 9;

type Entry = [u32; 5];

/// The threaded code's entries, then the samples copied from ROM.
#[repr(C)]
struct Scratch<S: Speakers, const VOICES: usize> {
    voice_entries: [Entry; VOICES],
    /// For each of the two lists, its saturation and its store.
    first_ending: [Entry; 2],
    second_ending: [Entry; 2],
    voice_stages: [S::Stage; VOICES],
    /// So that a few voices seldom need chunks.
    spare_stage: [u32; 57],
}

/// The kernel for `VOICES` voices. It is quickest in IWRAM, where statics and the stack are.
///
/// It uses the registers of FIQ mode, and no DMA. It may mix in an interrupt handler, even one that
/// has interrupted another kernel.
#[repr(C)]
pub struct Arm7<S: Speakers, I, const VOICES: usize> {
    list_bytes: usize,
    /// The most that all lanes together may travel in a chunk, in 16.16 bytes.
    capacity: usize,
    right_offset: usize,
    routine: Routine,
    scratch: MaybeUninit<Scratch<S, VOICES>>,
    interpolation: PhantomData<I>,
}

impl<S: Speakers, I: Interpolation, const VOICES: usize> Arm7<S, I, VOICES> {
    /// A kernel with nothing staged.
    pub const fn new() -> Self {
        let list_bytes = offset_of!(Scratch<S, VOICES>, second_ending);
        let capacity = const {
            let stage =
                size_of::<Scratch<S, VOICES>>() - offset_of!(Scratch<S, VOICES>, voice_stages);
            let capacity = (stage - SLACK_BYTES * VOICES) << 16;
            let steps = VOICES * S::STEP_LIMIT as usize;
            assert!(steps * Packed::GRID <= capacity, "one block always fits the stage");
            capacity
        };
        let scratch = MaybeUninit::uninit();
        Self {
            list_bytes,
            capacity,
            right_offset: 0,
            routine: Self::ROUTINE,
            scratch,
            interpolation: PhantomData,
        }
    }
}

// SAFETY: its fields are those that `driver.s` loads, and then room for its tables.
unsafe impl<S: Speakers, I: Interpolation, const VOICES: usize> AsmKernel<S>
    for Arm7<S, I, VOICES>
{
    const ROUTINE: Routine = S::ROUTINES[I::LINEAR as usize];

    #[inline(always)]
    fn routine(&self) -> Routine {
        self.routine
    }

    #[inline(always)]
    fn set_right_offset(&mut self, bytes: usize) {
        self.right_offset = bytes;
    }
}

impl<S: Speakers, I: Interpolation, const VOICES: usize> Default for Arm7<S, I, VOICES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Speakers, I: Interpolation, const VOICES: usize> Kernel for Arm7<S, I, VOICES> {
    type Arithmetic = Packed;
    type Frame = S;
    type Interpolation = I;
    type Output = Planes<S>;

    const VOICES: usize = VOICES;

    #[inline(always)]
    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Planes<S>,
        frames: Range<usize>,
    ) -> bool {
        // SAFETY: the caller's promises.
        unsafe { self.mix_through(lanes, out, frames, call) }
    }
}

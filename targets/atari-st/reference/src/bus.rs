//! The voices that are in no pair: effects, recorded music, and songs that are wide or panned.

use tinpan::mixer::{Kernel, Lane, Nearest, Portable, Tables, UNIT_STEP, UNITY_GAIN};
use tinpan::sample::{Depth, SILENCE_8};

use crate::{RUN_BLOCKS, Stereo, WHOLE, scaled};

/// The bus's frames in a block, at every rate.
const BLOCK_FRAMES: u16 = 8;
const FRAMES: usize = (RUN_BLOCKS * BLOCK_FRAMES) as usize;

/// A step this near to 1 drifts by less than a quarter of a frame in a call.
const NEAR_UNIT: u32 = UNIT_STEP / (4 * FRAMES as u32);

/// Frames at the bus's rate.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// For both sides, with this bias.
    Mono(*const u8, u8),
    /// For the left and the right, with the bias of 8-bit samples.
    Planar([*const u8; 2]),
    /// With no bias, at an even address.
    Stereo(*const Stereo),
}

/// The loops of a [`Bus`], which the STE has in asm. Lengths are whole blocks, and not 0.
pub trait BusRoutines {
    /// Fills `out` with what is at `from`, each frame [`scaled`] by `table`.
    ///
    /// # Safety
    /// So many frames are there.
    unsafe fn scale(&mut self, from: *const u8, table: u16, out: &mut [u8]);

    /// Mixes by the [`Tables`] arithmetic, in mono.
    ///
    /// # Safety
    /// As for [`Kernel::mix`].
    unsafe fn mix_mono(&mut self, lanes: &mut [Lane], out: &mut [i8]);

    /// The same in stereo.
    ///
    /// # Safety
    /// As for [`Kernel::mix`], and `out` is at an even address.
    unsafe fn mix_stereo(&mut self, lanes: &mut [Lane], out: &mut [Stereo]);

    /// Holds each frame of `source` for `BLOCK / 8` frames of `out`. If `adds`, it is added to what
    /// is there, and the sum saturates.
    ///
    /// # Safety
    /// Both have so many `blocks`, and `out` is even.
    unsafe fn merge<const BLOCK: usize>(
        &self,
        source: Source,
        out: *mut Stereo,
        blocks: u16,
        adds: bool,
    );
}

/// Mixes lanes at 12,517 Hz, as the exact mixer does, and merges them into the output.
///
/// Centred lanes are mixed once for both sides. A lone lane at the bus's own rate, as most effects
/// and recorded music are, is read in place.
#[repr(C, align(2))]
pub struct Bus {
    stereo: [Stereo; FRAMES],
    mono: [i8; FRAMES],
    planes: [[u8; FRAMES]; 2],
}

impl Bus {
    pub(crate) const fn new() -> Self {
        Self { stereo: [[0; 2]; FRAMES], mono: [0; FRAMES], planes: [[0; FRAMES]; 2] }
    }

    /// Writes so many `blocks` of `lanes` to `out`, or if `adds` adds them to it. The lanes are
    /// copies, and are left in disorder.
    ///
    /// # Safety
    /// As for [`Kernel::mix`]. There is a lane, all are audible, and `out` is even.
    #[inline(always)]
    pub unsafe fn mix<const BLOCK: usize>(
        &mut self,
        routines: &mut impl BusRoutines,
        lanes: &mut [Lane],
        out: *mut Stereo,
        blocks: u16,
        adds: bool,
    ) {
        let hold = BLOCK as u32 / u32::from(BLOCK_FRAMES);
        // SAFETY: a lane goes as far at the bus's rate as at the output's, to within a frame.
        unsafe {
            let source = match lanes {
                [lane]
                    if lane.depth() == Depth::Eight
                        && (lane.step * hold).wrapping_sub(UNIT_STEP - NEAR_UNIT)
                            < 2 * NEAR_UNIT =>
                {
                    self.read(routines, lane, blocks)
                }
                _ => self.sum(routines, lanes, hold, blocks),
            };
            routines.merge::<BLOCK>(source, out, blocks, adds);
        }
    }

    #[inline(always)]
    unsafe fn read(&mut self, routines: &mut impl BusRoutines, lane: &Lane, blocks: u16) -> Source {
        const STEP: u16 = UNITY_GAIN / WHOLE;
        let table = |side: usize| ((lane.gains[side] & !Lane::SEVEN_BIT_GAIN) + STEP / 2) / STEP;
        let mut plane = |side: usize| {
            if table(side) == WHOLE {
                return lane.cursor;
            }
            let plane = &mut self.planes[side][..frames_in(blocks)];
            // SAFETY: the caller's promise.
            unsafe { routines.scale(lane.cursor, table(side), plane) };
            plane.as_ptr()
        };
        match plane(0) {
            both if table(0) == table(1) => Source::Mono(both, SILENCE_8),
            left => Source::Planar([left, plane(1)]),
        }
    }

    #[inline(never)]
    unsafe fn sum(
        &mut self,
        routines: &mut impl BusRoutines,
        lanes: &mut [Lane],
        hold: u32,
        blocks: u16,
    ) -> Source {
        // Neither side of a lane that counts as centred is off by more than 1.4 dB.
        let mut centred = 0;
        for index in 0..lanes.len() {
            let lane = &mut lanes[index];
            let [left, right] = lane.gains.map(|gain| gain & !Lane::SEVEN_BIT_GAIN);
            (lane.step, lane.gains) = (lane.step << hold.ilog2(), [left, right]);
            if left.abs_diff(right) <= left.max(right) / 4 {
                if index != centred {
                    lanes.swap(index, centred);
                }
                centred += 1;
            }
        }
        // One beside others is not worth a pass of its own.
        let centred = if centred == 1 && lanes.len() > 1 { 0 } else { centred };
        let (centre, sides) = lanes.split_at_mut(centred);
        let (mono, stereo) =
            (&mut self.mono[..frames_in(blocks)], &mut self.stereo[..frames_in(blocks)]);
        // SAFETY: the caller's promises, and the struct is aligned.
        unsafe {
            if !centre.is_empty() {
                for lane in centre.iter_mut() {
                    lane.gains = [(lane.gains[0] + lane.gains[1]) / 2, 0];
                }
                routines.mix_mono(centre, mono);
            }
            let mono = Source::Mono(mono.as_ptr().cast(), 0);
            if sides.is_empty() {
                return mono;
            }
            routines.mix_stereo(sides, stereo);
            if !centre.is_empty() {
                routines.merge::<{ BLOCK_FRAMES as usize }>(
                    mono,
                    stereo.as_mut_ptr(),
                    blocks,
                    true,
                );
            }
        }
        Source::Stereo(stereo.as_ptr())
    }
}

#[inline(always)]
fn frames_in(blocks: u16) -> usize {
    usize::from(blocks.min(RUN_BLOCKS) * BLOCK_FRAMES)
}

pub(crate) struct PortableRoutines;

impl BusRoutines for PortableRoutines {
    unsafe fn scale(&mut self, from: *const u8, table: u16, out: &mut [u8]) {
        for (index, frame) in out.iter_mut().enumerate() {
            // SAFETY: the caller's promise.
            *frame = scaled(unsafe { *from.add(index) }, table);
        }
    }

    unsafe fn mix_mono(&mut self, lanes: &mut [Lane], out: &mut [i8]) {
        // SAFETY: the caller's promises.
        unsafe { Portable::<Tables, _, Nearest>::new().mix(lanes, out, 0..out.len()) };
    }

    unsafe fn mix_stereo(&mut self, lanes: &mut [Lane], out: &mut [Stereo]) {
        // SAFETY: the caller's promises.
        unsafe { Portable::<Tables, _, Nearest>::new().mix(lanes, out, 0..out.len()) };
    }

    unsafe fn merge<const BLOCK: usize>(
        &self,
        source: Source,
        out: *mut Stereo,
        blocks: u16,
        adds: bool,
    ) {
        for index in 0..usize::from(blocks) * BLOCK {
            let at = index * usize::from(BLOCK_FRAMES) / BLOCK;
            // SAFETY: the caller's promise.
            let (values, frame) = unsafe {
                let value = |frames: *const u8, bias: u8| (*frames.add(at) ^ bias).cast_signed();
                let values = match source {
                    Source::Mono(frames, bias) => [value(frames, bias); 2],
                    Source::Planar(planes) => planes.map(|plane| value(plane, SILENCE_8)),
                    Source::Stereo(frames) => *frames.add(at),
                };
                (values, &mut *out.add(index))
            };
            *frame =
                [0, 1].map(|side| values[side].saturating_add(if adds { frame[side] } else { 0 }));
        }
    }
}

//! Mixes more voices than an [`Arm7`] was sized for, for a program that learns their number only as
//! it runs. The kernel's memory is divided afresh for each call, so the more lanes there are, the
//! less of each is staged at a time.

use tinpan::mixer::{Arithmetic, Lane, Nearest, Packed, UNIT_STEP};

use super::{Arm7, AsmKernel, Entry, SLACK_BYTES, Scratch, Speakers, Stereo};

/// What a lane takes beside its samples, and what the lists' endings take.
const LANE_BYTES: usize = size_of::<Entry>() + SLACK_BYTES;
const ENDING_BYTES: usize = 4 * size_of::<Entry>();

unsafe extern "C" {
    fn tinpan_mix_crowded(kernel: *mut u8, lanes: *mut Lane, job: usize, out: *mut i8) -> usize;
}

/// The memory of a stereo [`Arm7`] for `VOICES` voices, which mixes more than that.
///
/// Its routine lacks the loop for two voices on a side, and so takes 600 bytes less of IWRAM.
#[repr(transparent)]
pub struct Crowded<const VOICES: usize>(Arm7<Stereo, Nearest, VOICES>);

impl<const VOICES: usize> Default for Crowded<VOICES> {
    #[inline(always)]
    fn default() -> Self {
        Self(Arm7 { routine: tinpan_mix_crowded, ..Arm7::new() })
    }
}

impl<const VOICES: usize> Crowded<VOICES> {
    const BYTES: usize = size_of::<Scratch<Stereo, VOICES>>() - ENDING_BYTES;

    /// The most lanes that [`Crowded::mix`] takes. So many fit at a mean step of 1.
    pub const MOST_LANES: usize = Self::BYTES / (LANE_BYTES + Packed::GRID);

    /// As [`Kernel::mix`](tinpan::mixer::Kernel::mix), to `frames` frames at `left` and as many that
    /// lie `right_offset` bytes further on.
    ///
    /// If more than `VOICES` lanes are so steep that not even one block of each fits, the last of them
    /// lose their gains.
    ///
    /// # Safety
    /// As for that, but with up to [`Crowded::MOST_LANES`] lanes. Both sides of the output are word
    /// aligned and writable. The call interrupts no other kernel's, and none interrupts it.
    #[inline(always)]
    pub unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        left: *mut i8,
        right_offset: usize,
        frames: usize,
    ) -> bool {
        let (kernel, count) = (&mut self.0, lanes.len());
        kernel.list_bytes = (count + 2) * size_of::<Entry>();
        kernel.capacity = (Self::BYTES - count * LANE_BYTES) << 16;
        if count > VOICES {
            silence_excess(lanes, (kernel.capacity / Packed::GRID) as u32);
        }
        kernel.set_right_offset(right_offset);
        let (routine, job) = (kernel.routine(), frames << 8 | count);
        // SAFETY: the caller's promises, and one block of every audible lane fits the stage.
        unsafe { routine(core::ptr::from_mut(kernel).cast(), lanes.as_mut_ptr(), job, left) != 0 }
    }
}

/// Leaves audible only lanes whose steps add up to no more than `room`.
#[inline(never)]
fn silence_excess(lanes: &mut [Lane], mut room: u32) {
    for lane in lanes.iter_mut().filter(|lane| lane.is_moving()) {
        // The others are resampled to the stage.
        let is_copied = lane.flags == 0 && lane.step < Stereo::STEP_LIMIT;
        match room.checked_sub(if is_copied { lane.step } else { UNIT_STEP }) {
            Some(rest) => room = rest,
            None => lane.gains = [0; 2],
        }
    }
}

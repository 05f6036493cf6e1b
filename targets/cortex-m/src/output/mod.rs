//! From the mixer to any HAL.
//!
//! | Hardware | Use |
//! |---|---|
//! | DMA to I2S, or to anything else that takes signed words | [`fill_signed`] on each free half |
//! | DMA to a DAC or to a timer's compare register | [`fill_unsigned`] on each free half |
//! | A timer interrupt for each frame | A [`FrameQueue`], and a [`Pwm`] or an [`SpiDac`] |

mod devices;
mod frames;

pub use devices::{DacWord, Pwm, SpiDac};
pub use frames::{Drain, Feed, FrameQueue};
use tinpan::mixer::Interpolation;

use crate::Audio;
use crate::mixer::Speakers;

/// Mixes into `half`, left before right in stereo. A word that is left over is set to silence.
///
/// ```
/// # use tinpan_cortex_m::{output, prelude::*};
/// # let mut audio: Audio<4, Stereo> = audio(Hertz::new(32_000));
/// # let mut dma_buffer = [[0; 512]; 2];
/// // When the DMA has moved on to the second half:
/// output::fill_signed(&mut audio, &mut dma_buffer[0]);
/// ```
pub fn fill_signed<const VOICES: usize, S: Speakers, I: Interpolation>(
    audio: &mut Audio<VOICES, S, I>,
    half: &mut [i16],
) {
    let (whole, rest) = half.split_at_mut(half.len() - half.len() % S::CHANNELS);
    audio.render(S::frames(whole));
    rest.fill(0);
}

/// As [`fill_signed`], with levels from 0 to `top`: 4095 for a 12-bit DAC, or a timer's period.
pub fn fill_unsigned<const VOICES: usize, S: Speakers, I: Interpolation>(
    audio: &mut Audio<VOICES, S, I>,
    half: &mut [u16],
    top: u16,
) {
    // SAFETY: the two types have the same layout, and any bits are valid in both.
    fill_signed(audio, unsafe { &mut *(core::ptr::from_mut(half) as *mut [i16]) });
    for word in half {
        *word = unsigned(word.cast_signed(), top);
    }
}

/// Spreads the 16-bit scale evenly over `0..=top`.
#[inline]
pub(crate) fn unsigned(level: i16, top: u16) -> u16 {
    let raised = u32::from(level.cast_unsigned() ^ 0x8000);
    ((raised * (u32::from(top) + 1)) >> 16) as u16
}

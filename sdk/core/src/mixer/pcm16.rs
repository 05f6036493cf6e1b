//! The frames of machines that put out interleaved 16-bit samples.

use super::Frame;

/// A frame for one speaker.
pub type Mono = i16;

/// A frame for left and right.
pub type Stereo = [i16; 2];

/// [`Mono`] or [`Stereo`].
pub trait Speakers: Frame + sealed::Sealed + 'static {
    /// The whole frames in interleaved `samples`.
    fn frames(samples: &mut [i16]) -> &mut [Self];
}

impl Speakers for Mono {
    #[inline]
    fn frames(samples: &mut [i16]) -> &mut [Self] {
        samples
    }
}

impl Speakers for Stereo {
    #[inline]
    fn frames(samples: &mut [i16]) -> &mut [Self] {
        samples.as_chunks_mut().0
    }
}

mod sealed {
    /// Asm relies on a frame being `CHANNELS` times an `i16`.
    pub trait Sealed {}

    impl Sealed for super::Mono {}
    impl Sealed for super::Stereo {}
}

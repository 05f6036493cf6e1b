//! A sound effect: one recording that can loop or play out, and switch while it plays.

use core::ops::Range;

use crate::Hertz;
use crate::sample::{Aligned, GUARD, Layout, Sample, Shape};

/// Which way a sound's loop is played, once the sound has reached its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum LoopDirection {
    /// From its start again.
    #[default]
    Forward = 0,
    /// Back to its start, then forwards again. Neither end is played twice.
    PingPong = 1,
    /// From its end to its start, again and again.
    Backward = 2,
}

impl LoopDirection {
    /// The direction with this number, as in a WAV file or a pack.
    pub const fn from_number(number: u32) -> Option<Self> {
        match number {
            0 => Some(Self::Forward),
            1 => Some(Self::PingPong),
            2 => Some(Self::Backward),
            _ => None,
        }
    }

    /// The frames in one turn of a loop of `frames`.
    pub const fn turn_frames(self, frames: u32) -> u32 {
        if matches!(self, Self::PingPong) && frames > 1 {
            (frames - 1).saturating_mul(2)
        } else {
            frames
        }
    }

    /// The frame of the recording that is `frame` frames into a turn, of a loop that ends at `end`.
    pub fn source(self, end: u32, turn_frames: u32, frame: u32) -> u32 {
        match self {
            Self::Forward => end - turn_frames + frame,
            Self::PingPong => end - 1 - (frame + 1).min(turn_frames - 1 - frame),
            Self::Backward => end - 1 - frame,
        }
    }
}

/// How to prepare a recording as a [`Sound`].
///
/// What follows the loop's end differs between looping and playing out, so the data has two parts:
/// the *body*, which loops, and the *release*, which starts a guard's length before the loop's end
/// and runs into silence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoundLayout {
    body: Layout,
    release: Layout,
    direction: LoopDirection,
    has_loop: bool,
}

impl SoundLayout {
    /// For a recording of `frames` frames. An empty or misplaced `source_loop` loops the whole.
    pub const fn new(frames: u32, source_loop: Range<u32>) -> Self {
        Self::with_direction(frames, source_loop, LoopDirection::Forward)
    }

    /// As [`SoundLayout::new`], for a loop that is played in any direction.
    pub const fn with_direction(
        frames: u32,
        source_loop: Range<u32>,
        direction: LoopDirection,
    ) -> Self {
        let usable = source_loop.start < source_loop.end && source_loop.end <= frames;
        let source_loop = if usable { source_loop } else { 0..frames };
        let (end, turn) =
            (source_loop.end, direction.turn_frames(source_loop.end - source_loop.start));
        // A turn that is not in the recording is numbered as if it followed the loop's end.
        let is_forward = matches!(direction, LoopDirection::Forward);
        let body =
            Layout::new(end, if is_forward { source_loop } else { end..end.saturating_add(turn) });
        let release = Layout::new(frames - release_start(&body.shape()), 0..0);
        Self { body, release, direction, has_loop: usable }
    }

    /// Frames in the prepared data.
    pub const fn stored_frames(&self) -> usize {
        self.release_offset() + self.release.shape().stored_frames() as usize
    }

    /// For each stored frame, the source frame to put there, or `None` for silence.
    pub fn sources(&self) -> impl Iterator<Item = Option<usize>> + use<> {
        let start = release_start(&self.body.shape()) as usize;
        let (shape, direction) = (self.body.shape(), self.direction);
        let body = self
            .body
            .sources()
            .map(move |at| Some(source_frame(&shape, direction, at? as u32) as usize));
        body.chain(self.release.sources().map(move |at| Some(start + at?)))
    }

    const fn release_offset(&self) -> usize {
        self.body.shape().stored_frames() as usize
    }
}

/// The frame of the recording that is stored at `index` of the body.
fn source_frame(body: &Shape, direction: LoopDirection, index: u32) -> u32 {
    let past_end = index.checked_sub(body.first_end);
    let into_turn = past_end.and_then(|frames| frames.checked_rem(body.loop_frames));
    into_turn.map_or(index, |frame| direction.source(body.first_end, body.loop_frames, frame))
}

const fn adpcm_bytes(frames: u32) -> usize {
    4 * frames.div_ceil(crate::recorded::yamaha::WORD_FRAMES) as usize
}

const fn release_start(body: &Shape) -> u32 {
    body.first_end.saturating_sub(GUARD)
}

/// A sound effect, usually from `include_sound!`.
///
/// ```
/// # use tinpan::{Hertz, Sound, SoundLayout, sample::{Aligned, SILENCE_8}};
/// const LAYOUT: SoundLayout = SoundLayout::new(4, 0..0);
/// let square = [255, 255, 0, 0];
/// let mut data = Aligned([SILENCE_8; LAYOUT.stored_frames()]);
/// for (stored, source) in data.0.iter_mut().zip(LAYOUT.sources()) {
///     *stored = source.map_or(SILENCE_8, |at| square[at]);
/// }
/// let sound = Sound::eight_bit(&data, &LAYOUT, Hertz::new(8000)).unwrap();
/// assert_eq!((sound.frames(), sound.has_loop()), (4, false));
/// ```
#[derive(Clone, Debug)]
pub struct Sound<'a> {
    pub(crate) body: Sample<'a>,
    pub(crate) release: Sample<'a>,
    rate: Hertz,
    direction: LoopDirection,
    has_loop: bool,
    /// Its parts then have shapes but no frames.
    is_adpcm: bool,
}

/// What a [`Sound`] is made of, for a kernel that copies it to sound hardware.
#[derive(Clone, Debug)]
pub enum SoundData<'a> {
    /// Its body and its release, as [`SoundLayout`] describes them.
    Frames([Sample<'a>; 2]),
    /// Its codes in whole words, and its loop.
    Adpcm(&'a [u8], Range<u32>),
}

impl<'a> Sound<'a> {
    /// The most frames of a sound in ADPCM, as the hardware counts them in 16 bits.
    pub const MAX_ADPCM_FRAMES: u32 = 65_534;

    /// A sound of so many `frames` in [Yamaha's ADPCM](crate::recorded::yamaha). Only sound hardware
    /// with that decoder plays it. `None` if `codes` is too short, or the sound too long.
    pub const fn adpcm(
        codes: &'a Aligned<[u8]>,
        frames: u32,
        source_loop: Range<u32>,
        rate: Hertz,
    ) -> Option<Self> {
        if frames > Self::MAX_ADPCM_FRAMES || codes.0.len() < adpcm_bytes(frames) {
            return None;
        }
        let SoundLayout { body, release, direction, has_loop } =
            SoundLayout::new(frames, source_loop);
        // SAFETY: the mixer gives its lane the flag `ADPCM`, and `data` gives out no part.
        let (body, release) = unsafe {
            (Sample::unreadable(codes, body.shape()), Sample::unreadable(codes, release.shape()))
        };
        Some(Self { body, release, rate, direction, has_loop, is_adpcm: true })
    }

    /// A sound over 8-bit data laid out as `layout` says. `None` if `data` is too short.
    pub const fn eight_bit(
        data: &'a Aligned<[u8]>,
        layout: &SoundLayout,
        rate: Hertz,
    ) -> Option<Self> {
        let body = Sample::eight_bit(data, 0, layout.body.shape());
        let release = Sample::eight_bit(data, layout.release_offset(), layout.release.shape());
        Self::from_parts(body, release, rate, layout)
    }

    /// As [`Sound::eight_bit`], over 16-bit data.
    pub const fn sixteen_bit(
        data: &'a Aligned<[i16]>,
        layout: &SoundLayout,
        rate: Hertz,
    ) -> Option<Self> {
        let body = Sample::sixteen_bit(data, 0, layout.body.shape());
        let release = Sample::sixteen_bit(data, layout.release_offset(), layout.release.shape());
        Self::from_parts(body, release, rate, layout)
    }

    const fn from_parts(
        body: Option<Sample<'a>>,
        release: Option<Sample<'a>>,
        rate: Hertz,
        &SoundLayout { direction, has_loop, .. }: &SoundLayout,
    ) -> Option<Self> {
        match (body, release) {
            (Some(body), Some(release)) => {
                Some(Self { body, release, rate, direction, has_loop, is_adpcm: false })
            }
            _ => None,
        }
    }

    /// The rate it was recorded at.
    pub const fn rate(&self) -> Hertz {
        self.rate
    }

    /// Whether its file marks a loop. A sound without one can still be played looping, whole.
    pub const fn has_loop(&self) -> bool {
        self.has_loop
    }

    /// Whether it is stored as [ADPCM](Sound::adpcm).
    #[inline]
    pub const fn is_adpcm(&self) -> bool {
        self.is_adpcm
    }

    /// What it is made of.
    pub const fn data(&self) -> SoundData<'a> {
        if !self.is_adpcm {
            return SoundData::Frames([self.body, self.release]);
        }
        let Shape { loop_start, first_end, .. } = *self.body.shape();
        // SAFETY: `adpcm` borrowed at least so many bytes.
        let codes = unsafe {
            core::slice::from_raw_parts(self.body.address(0), adpcm_bytes(self.frames()))
        };
        SoundData::Adpcm(codes, loop_start..first_end)
    }

    /// The recording's length.
    pub const fn frames(&self) -> u32 {
        self.release_start() + self.release.shape().first_end
    }

    /// The frame of the recording that is stored at `index` of the body.
    pub(crate) fn source_frame(&self, index: u32) -> u32 {
        source_frame(self.body.shape(), self.direction, index)
    }

    /// The frame of the recording with which the release starts.
    pub(crate) const fn release_start(&self) -> u32 {
        release_start(self.body.shape())
    }
}

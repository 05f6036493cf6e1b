//! Yamaha's 4-bit ADPCM, the codec that some sound chips decode by themselves.
//!
//! Each code has a sign in its top bit and a size in the other three. The size says how far the
//! *level* moves, in eighths of the *step*, and also how much the step grows or shrinks. Codes are
//! packed from the low bits up.
//!
//! ```
//! use tinpan::recorded::yamaha::{State, encode};
//!
//! let ramp: Vec<i16> = (0..100).map(|frame| 64 * frame).collect();
//! let end = encode(&ramp).fold(State::RESET, State::after);
//! assert!(end.level.abs_diff(ramp[99]) < 32);
//! ```

use core::ops::Range;

/// Whether this machine may have a sound chip that plays it. Others are spared its code.
pub(crate) const IS_PLAYED: bool = cfg!(any(feature = "yamaha", not(target_os = "none")));

/// The least and the greatest step.
pub const STEPS: [u16; 2] = [127, 24_576];

/// What each size multiplies the step by, in 256ths.
pub const GROWTH: [u16; 8] = [230, 230, 230, 230, 307, 409, 512, 614];

/// The bit of a code that makes the level fall.
pub const FALLS: u8 = 8;

/// The frames in a word of codes.
pub const WORD_FRAMES: u32 = 8;

/// A track stores the decoder's state once in so many frames.
pub const MARK_FRAMES: u32 = 1024;

/// The length of a [bridge](Track::bridge).
pub const BRIDGE_FRAMES: u32 = 64;

/// What the decoder carries from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    /// The last frame.
    pub level: i16,
    /// Within [`STEPS`].
    pub step: u16,
}

impl State {
    /// Where a chip starts. It cannot be told to start anywhere else.
    pub const RESET: Self = Self { level: 0, step: STEPS[0] };

    /// How far `code` moves the level.
    #[inline(always)]
    pub fn change(self, code: u8) -> i32 {
        let size = ((i32::from(self.step) * i32::from(2 * (code & 7) + 1)) >> 3).min(0x7FFF);
        if code & FALLS == 0 { size } else { -size }
    }

    /// The state after the code in the low four bits of `code`.
    #[inline(always)]
    #[must_use]
    pub fn after(self, code: u8) -> Self {
        let level = (i32::from(self.level) + self.change(code)).clamp(-0x8000, 0x7FFF);
        let step = (u32::from(self.step) * u32::from(GROWTH[usize::from(code & 7)])) >> 8;
        Self { level: level as i16, step: step.clamp(STEPS[0].into(), STEPS[1].into()) as u16 }
    }

    /// A state from which `code` leads to this one, if there is any.
    pub fn before(self, code: u8) -> Option<Self> {
        let step = (u32::from(self.step) << 8).div_ceil(GROWTH[usize::from(code & 7)].into());
        let step = step.clamp(STEPS[0].into(), STEPS[1].into()) as u16;
        let level = i32::from(self.level) - Self { step, ..self }.change(code);
        Some(Self { level: level.try_into().ok()?, step }).filter(|it| it.after(code) == self)
    }

    /// As a track stores it: the level in the low half, and in the high half the step above the least.
    pub fn to_bits(self) -> u32 {
        u32::from(self.level.cast_unsigned()) | u32::from(self.step.wrapping_sub(STEPS[0])) << 16
    }

    /// The reverse of [`State::to_bits`]. Any number gives a valid state.
    pub fn from_bits(bits: u32) -> Self {
        Self { level: bits as i16, step: ((bits >> 16) as u16).min(STEPS[1] - STEPS[0]) + STEPS[0] }
    }
}

/// The codes for `levels`, from [`State::RESET`]. Each is chosen with the next two frames in view.
pub fn encode(levels: &[i16]) -> impl Iterator<Item = u8> {
    const LOOKAHEAD: usize = 3;
    (0..levels.len()).scan(State::RESET, |state, frame| {
        let (_, code) = best_code(*state, &levels[frame..levels.len().min(frame + LOOKAHEAD)]);
        *state = state.after(code);
        Some(code)
    })
}

/// The least squared error over `levels`, and the code that it starts with.
fn best_code(state: State, levels: &[i16]) -> (u64, u8) {
    let Some((&level, rest)) = levels.split_first() else { return (0, 0) };
    let size = (4 * u32::from(level.abs_diff(state.level)) / u32::from(state.step)).min(7) as u8;
    let sign = if level < state.level { FALLS } else { 0 };
    let smaller = if size == 0 { sign ^ FALLS } else { sign | (size - 1) };
    let mut best = (u64::MAX, 0);
    for code in [sign | size, sign | (size + 1).min(7), smaller] {
        let next = state.after(code);
        let error = u64::from(next.level.abs_diff(level)).pow(2);
        if rest.is_empty() {
            return (error, code);
        } else if error < best.0 {
            best = best.min((error + best_code(next, rest).0, code));
        }
    }
    best
}

/// One channel of recorded music in this codec. Its words are little-endian.
#[derive(Clone, Debug)]
pub struct Track<'a> {
    /// At least `frames` codes.
    pub codes: &'a [u32],
    /// The state before frame 0, and before each further multiple of [`MARK_FRAMES`].
    pub marks: &'a [u32],
    /// Codes to play in place of the loop's first, when coming from the loop's end. They sound like
    /// those, and leave the decoder in the same state. A very short loop has none.
    pub bridge: Option<&'a [u32]>,
    /// Its length.
    pub frames: u32,
    /// The loop, which is not empty.
    pub repeat: Range<u32>,
}

impl Track<'_> {
    /// The state before `frame`, which takes decoding from the last mark.
    pub fn state_at(&self, frame: u32) -> State {
        let first = frame - frame % MARK_FRAMES;
        (first..frame).fold(self.mark(frame), |state, frame| {
            let word = self.codes.get((frame / WORD_FRAMES) as usize).copied().unwrap_or(0);
            state.after((u32::from_le(word) >> (frame % WORD_FRAMES * 4)) as u8)
        })
    }

    /// The last state that is stored at or before `frame`.
    #[inline]
    pub fn mark(&self, frame: u32) -> State {
        let bits = self.marks.get((frame / MARK_FRAMES) as usize);
        State::from_bits(u32::from_le(bits.copied().unwrap_or(0)))
    }

    /// The frame that is `travel` frames after `frame`. Unless it `repeats`, it stops at the end.
    #[inline]
    pub fn frame_after(&self, frame: u32, travel: u32, repeats: bool) -> u32 {
        let Range { start, end } = self.repeat;
        let turn = if repeats && frame < end { end } else { self.frames };
        match (frame + travel).checked_sub(turn) {
            None => frame + travel,
            Some(past) if repeats => start + past.checked_rem(end - start).unwrap_or(0),
            Some(_) => turn,
        }
    }
}

/// Recorded music as it is offered to [sound hardware](crate::mixer::Kernel::stream).
#[derive(Clone, Debug)]
pub struct Stream<'a> {
    /// One for each lane. In mono both are the same.
    pub tracks: [Track<'a>; 2],
    /// The frame that is to be heard next.
    pub frame: u32,
    /// Whether it goes round its loop.
    pub repeats: bool,
    /// Whether it is the second song.
    pub is_second: bool,
}

//! The codec of recorded music.
//!
//! A block is 16 frames: one header byte, and eight bytes of signed 4-bit codes, low half first.
//! The header has a *scale* in its high half and a *damping* in its low three bits. For each code:
//!
//! ```text
//! slope += (code << scale) - (slope >> damping)
//! level += slope
//! ```
//!
//! The encoder tries each choice of header, and keeps the level in range. So a decoder needs no
//! table, no multiplication and no clamp. A stream that leaves the range is noise, which may differ
//! from one decoder to the next.
//!
//! ```
//! use tinpan::recorded::adpcm::{Encoder, Shaping, State, decode_portable};
//! use tinpan::sample::Depth;
//!
//! let ramp = core::array::from_fn(|frame| 64 * frame as i16);
//! let (header, codes) = Encoder::new(Depth::Sixteen, Shaping::None).block(&ramp);
//! let mut out = [[0_i16; 16]];
//! decode_portable(&mut State::default(), &[header], &[codes], &mut out);
//! assert_eq!(out, [ramp]);
//! ```

use core::mem::MaybeUninit;

use super::Codec;
pub use super::encoder::{Encoder, Shaping};
use crate::sample::{Depth, SILENCE_8};

/// The frames in a block.
pub const BLOCK_FRAMES: usize = 16;

/// The highest level. Any higher one would not round to eight bits.
pub const MAX_LEVEL: i16 = i16::MAX - 128;

/// A block's codes. They are aligned so that decoders can load words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Codes(pub [u8; BLOCK_FRAMES / 2]);

/// What a decoder carries from one block to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct State {
    /// The last frame.
    pub level: i16,
    /// The last frame less the one before it. If that does not fit it wraps, and the encoder
    /// follows it with a damping of 0, which forgets it.
    pub slope: i16,
}

/// A frame as the mixer reads it: `u8` or `i16`.
pub trait Decoded: Copy + sealed::Sealed + 'static {
    /// What it is decoded from.
    const CODEC: Codec = Codec::Tinpan;
    /// Its depth.
    const DEPTH: Depth;
    /// No sound.
    const SILENCE: Self;
    /// The fastest decoder that the program has: the machine's own, or else the portable one.
    const DECODER: Decoder<Self>;

    /// The frame nearest to `level`.
    fn from_level(level: i16) -> Self;

    /// Its top eight bits, as an 8-bit frame.
    fn top_byte(self) -> u8;
}

/// `(state, headers, codes, out, blocks)`: decodes at least one block, and updates the state.
/// `out` is on a word boundary.
///
/// A target crate turns on this crate's feature `adpcm-8` or `adpcm-16`, and defines one of these
/// as the symbol `tinpan_decode_adpcm_8` or `tinpan_decode_adpcm_16`.
pub type Decoder<T> = unsafe extern "C" fn(&mut State, *const u8, *const Codes, *mut T, usize);

pub(super) mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for i16 {}
}

macro_rules! decoder {
    ($feature:literal, $symbol:ident, $frame:ty) => {{
        #[cfg(all(feature = $feature, target_os = "none"))]
        unsafe extern "C" {
            fn $symbol(_: &mut State, _: *const u8, _: *const Codes, _: *mut $frame, _: usize);
        }
        #[cfg(not(all(feature = $feature, target_os = "none")))]
        use portable as $symbol;
        $symbol
    }};
}

impl Decoded for u8 {
    const DEPTH: Depth = Depth::Eight;
    const SILENCE: Self = SILENCE_8;
    const DECODER: Decoder<Self> = decoder!("adpcm-8", tinpan_decode_adpcm_8, u8);

    #[inline(always)]
    fn from_level(level: i16) -> Self {
        (level.cast_unsigned().wrapping_add(0x8080) >> 8) as u8
    }

    #[inline(always)]
    fn top_byte(self) -> u8 {
        self
    }
}

impl Decoded for i16 {
    const DEPTH: Depth = Depth::Sixteen;
    const SILENCE: Self = 0;
    const DECODER: Decoder<Self> = decoder!("adpcm-16", tinpan_decode_adpcm_16, i16);

    #[inline(always)]
    fn from_level(level: i16) -> Self {
        level
    }

    #[inline(always)]
    fn top_byte(self) -> u8 {
        (self >> 8) as u8 ^ SILENCE_8
    }
}

/// Decodes as many blocks as all three slices hold, with the machine's asm if it has any and `out`
/// is on a word boundary.
#[inline]
pub fn decode<T: Decoded>(
    state: &mut State,
    headers: &[u8],
    codes: &[Codes],
    out: &mut [[T; BLOCK_FRAMES]],
) {
    let blocks = headers.len().min(codes.len()).min(out.len());
    if blocks == 0 || !out.as_ptr().cast::<u32>().is_aligned() {
        return decode_portable(state, headers, codes, out);
    }
    // SAFETY: each slice has that many blocks, and `out` is aligned.
    unsafe { T::DECODER(state, headers.as_ptr(), codes.as_ptr(), out.as_mut_ptr().cast(), blocks) }
}

/// As [`decode`], in plain Rust. It is the specification of the others.
pub fn decode_portable<T: Decoded>(
    state: &mut State,
    headers: &[u8],
    codes: &[Codes],
    out: &mut [[T; BLOCK_FRAMES]],
) {
    let blocks = headers.len().min(codes.len()).min(out.len());
    // SAFETY: each slice has that many blocks.
    unsafe {
        portable::<T>(state, headers.as_ptr(), codes.as_ptr(), out.as_mut_ptr().cast(), blocks)
    }
}

/// # Safety
/// Each pointer is to `blocks` blocks.
unsafe extern "C" fn portable<T: Decoded>(
    state: &mut State,
    headers: *const u8,
    codes: *const Codes,
    out: *mut T,
    blocks: usize,
) {
    let (mut level, mut slope) = (i32::from(state.level), i32::from(state.slope));
    for block in 0..blocks {
        // SAFETY: the caller's promise.
        let (header, codes, out) = unsafe {
            let out = out.cast::<[MaybeUninit<T>; BLOCK_FRAMES]>().add(block);
            (*headers.add(block), &*codes.add(block), &mut *out)
        };
        let (scale, damping) = (header >> 4, header & 7);
        for (&byte, pair) in codes.0.iter().zip(out.as_chunks_mut::<2>().0) {
            for (code, frame) in [(byte << 4) as i8 >> 4, byte as i8 >> 4].into_iter().zip(pair) {
                slope =
                    slope.wrapping_add((i32::from(code) << scale).wrapping_sub(slope >> damping));
                level = level.wrapping_add(slope);
                frame.write(T::from_level(level as i16));
            }
        }
    }
    *state = State { level: level as i16, slope: slope as i16 };
}

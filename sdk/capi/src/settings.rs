//! What this build of the library is like.

use tinpan::mixer::{Linear, Nearest};

use crate::machine;

/// The voices of a tinpan_audio: `tinpan lib --voices`.
#[unsafe(no_mangle)]
pub static TINPAN_VOICES: u32 = VOICES as u32;
/// 1 for mono, 2 for stereo: `tinpan lib --speakers`.
#[unsafe(no_mangle)]
pub static TINPAN_CHANNELS: u32 = CHANNELS as u32;
/// 1 if the mixer interpolates: `tinpan lib --interpolation`.
#[unsafe(no_mangle)]
pub static TINPAN_LINEAR: u32 = IS_LINEAR as u32;
/// 1 for the machine's fast mixer: `tinpan lib --fast`.
#[unsafe(no_mangle)]
pub static TINPAN_FAST: u32 = IS_FAST as u32;
/// The bits in a tinpan_sample.
#[unsafe(no_mangle)]
pub static TINPAN_SAMPLE_BITS: u32 = 8 * size_of::<machine::Sample>() as u32;
/// 1 if tinpan_real is a float, and 0 if it is 16.16 fixed point.
#[unsafe(no_mangle)]
pub static TINPAN_FLOAT: u32 = IS_FLOAT as u32;

pub(crate) const VOICES: usize = number(option_env!("TINPAN_C_VOICES"), 8);
pub(crate) const CHANNELS: usize = number(option_env!("TINPAN_C_CHANNELS"), 2);
const IS_LINEAR: bool = number(option_env!("TINPAN_C_LINEAR"), 0) != 0;
pub(crate) const IS_FAST: bool = number(option_env!("TINPAN_C_FAST"), 0) != 0;
pub(crate) const IS_FLOAT: bool = size_of::<crate::vertex::Position>() == size_of::<[f32; 4]>();

pub(crate) type Frame = <Choice<{ CHANNELS == 2 }> as Settings>::Frame;
#[allow(dead_code, reason = "not every machine has the choice")]
pub(crate) type Interpolation = <Choice<IS_LINEAR> as Settings>::Interpolation;

pub(crate) struct Choice<const IS_ON: bool>;

pub(crate) trait Settings {
    type Frame;
    type Interpolation;
}

impl Settings for Choice<false> {
    type Frame = machine::Sample;
    type Interpolation = Nearest;
}

impl Settings for Choice<true> {
    type Frame = [machine::Sample; 2];
    type Interpolation = Linear;
}

const fn number(variable: Option<&str>, default: usize) -> usize {
    let Some(text) = variable else { return default };
    match usize::from_str_radix(text, 10) {
        Ok(number) => number,
        Err(_) => panic!("a setting is not a number"),
    }
}

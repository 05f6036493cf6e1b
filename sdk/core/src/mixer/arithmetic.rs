//! The ways machines round while mixing, each named once.

use super::{Lane, UNITY_GAIN};

/// How a kernel reads between sample frames.
pub trait Interpolation {
    /// Whether it blends in the next frame.
    const LINEAR: bool;
}

/// Holds each frame until the next, as the Amiga does. The cheapest.
#[derive(Clone, Copy, Debug)]
pub struct Nearest;

impl Interpolation for Nearest {
    const LINEAR: bool = false;
}

/// Draws a straight line from each frame to the next.
#[derive(Clone, Copy, Debug)]
pub struct Linear;

impl Interpolation for Linear {
    const LINEAR: bool = true;
}

/// One way of turning samples and gains into a level.
pub trait Arithmetic {
    /// Song ticks and sample swaps fall on multiples of this many frames. A power of two.
    const GRID: usize;

    /// The most frames in one kernel call, on the grid. Lanes that would pass the
    /// [`REACH`](super::REACH) in so many make the mixer work each call's length out.
    const RUN: usize = 320;

    /// Whether a kernel call runs on through a song's ticks that change nothing. That pays where
    /// calls are about as long as ticks.
    const SKIPS_IDLE_TICKS: bool = false;

    /// A step this near to 1 is taken as 1, for kernels that are much quicker at that. The songs and
    /// sounds that were resampled for them miss it only by rounding.
    const UNIT_STEP_SNAP: u32 = 0;

    /// Whether gains carry [`Lane::SEVEN_BIT_GAIN`].
    const MARKS_SEVEN_BITS: bool = false;

    /// Bits to take off every gain so that sums cannot overflow. It looks at the gains of all the
    /// lanes, idle ones too, so the end of a sample changes nothing.
    fn headroom(_lanes: &[Lane]) -> u32 {
        0
    }

    /// Whether [`Arithmetic::index`] holds in a kernel call with these lanes. If not, each reads at
    /// its true position.
    #[inline(always)]
    fn is_indexed(_lanes: &[Lane]) -> bool {
        true
    }

    /// How far past its cursor a lane reads for output frame `frame` of a kernel call, when its
    /// true position is `position` past the cursor, in 16.16. It is held to two frames past that.
    #[inline(always)]
    fn index(_lane: &Lane, _frame: u32, position: u32) -> u32 {
        position >> 16
    }

    /// The value of a frame on a 16-bit scale.
    fn value(frame: i32) -> i32;

    /// The value `fraction` 65536ths of the way from one value to the next.
    fn between(from: i32, to: i32, fraction: u16) -> i32;

    /// What a value adds to the sum.
    fn weigh(value: i32, gain: u16, headroom: u32) -> i32;

    /// A sum on a 16-bit scale, not yet saturated.
    fn level(sum: i32, headroom: u32) -> i32;
}

/// 16-bit values and 10-bit gains in 32-bit sums.
#[derive(Clone, Copy, Debug)]
pub struct Wide;

impl Arithmetic for Wide {
    const GRID: usize = 1;

    #[inline(always)]
    fn value(frame: i32) -> i32 {
        frame
    }

    #[inline(always)]
    fn between(from: i32, to: i32, fraction: u16) -> i32 {
        from + (((to - from) * i32::from(fraction >> 2)) >> 14)
    }

    #[inline(always)]
    fn weigh(value: i32, gain: u16, _: u32) -> i32 {
        value * i32::from(gain)
    }

    #[inline(always)]
    fn level(sum: i32, _: u32) -> i32 {
        sum >> UNITY_GAIN.ilog2()
    }
}

/// 8-bit values and 8-bit gains in 16-bit sums, two to a register, as on the ARM7.
///
/// When the gains on a side add up to more than unity, all of them lose as many low bits as it
/// takes to fit, and the sum is shifted back up before it saturates.
#[derive(Clone, Copy, Debug)]
pub struct Packed;

impl Packed {
    /// Bits by which a lane's gain is finer than this arithmetic's.
    pub const GAIN_SHIFT: u32 = UNITY_GAIN.ilog2() - 8;
}

impl Arithmetic for Packed {
    const GRID: usize = 16;
    const SKIPS_IDLE_TICKS: bool = true;
    /// 1.1 cents.
    const UNIT_STEP_SNAP: u32 = 40;

    fn headroom(lanes: &[Lane]) -> u32 {
        let total = |side: usize| lanes.iter().map(|lane| u32::from(lane.gains[side])).sum::<u32>();
        total(0).max(total(1)).div_ceil(UNITY_GAIN.into()).next_power_of_two().ilog2()
    }

    #[inline(always)]
    fn value(frame: i32) -> i32 {
        frame >> 8
    }

    #[inline(always)]
    fn between(from: i32, to: i32, fraction: u16) -> i32 {
        from + (((to - from) * i32::from(fraction)) >> 16)
    }

    #[inline(always)]
    fn weigh(value: i32, gain: u16, headroom: u32) -> i32 {
        value * (i32::from(gain) >> (Self::GAIN_SHIFT + headroom))
    }

    #[inline(always)]
    fn level(sum: i32, headroom: u32) -> i32 {
        sum << headroom
    }
}

/// 8-bit values through a table for each of 128 gains, in 8-bit sums, as on the 68000.
///
/// No entry is as large as its gain, so sums cannot overflow. Gains that add up to more than unity
/// get the same headroom as in [`Packed`].
#[derive(Clone, Copy, Debug)]
pub struct Tables;

impl Tables {
    /// Bits by which a lane's gain is finer than this arithmetic's.
    pub const GAIN_SHIFT: u32 = UNITY_GAIN.ilog2() - 7;
}

impl Arithmetic for Tables {
    const GRID: usize = 1;

    fn headroom(lanes: &[Lane]) -> u32 {
        Packed::headroom(lanes)
    }

    #[inline(always)]
    fn value(frame: i32) -> i32 {
        Packed::value(frame)
    }

    #[inline(always)]
    fn between(from: i32, to: i32, fraction: u16) -> i32 {
        Packed::between(from, to, fraction)
    }

    #[inline(always)]
    fn weigh(value: i32, gain: u16, headroom: u32) -> i32 {
        let gain = (gain >> (Self::GAIN_SHIFT + headroom)) as i16;
        let limit = gain.max(1) - 1;
        ((value as i16 * gain + 64) >> 7).max(-limit).min(limit).into()
    }

    #[inline(always)]
    fn level(sum: i32, headroom: u32) -> i32 {
        (sum << headroom).clamp(-127, 127) << 8
    }
}

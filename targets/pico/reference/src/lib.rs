//! What the Pico's PWM makes of the mixer's samples. The machine's asm equals [`level`] bit for
//! bit, and `tinpan render` uses it to predict what a Pico plays.
#![no_std]

use tinpan::Hertz;

/// The clock of the CPU and of the PWM.
pub const CLOCK_HZ: u32 = 125_000_000;

/// Clock cycles in one period of the PWM, which is one frame of sound.
pub const PERIOD: u32 = 3906;

/// Frames in a second: 32,002.
pub const RATE: Hertz = Hertz::from_clock(CLOCK_HZ, PERIOD);

/// Frames in each half of the DMA's buffer, which is 16 ms.
pub const HALF_FRAMES: usize = 512;

/// The cycles of a period for which the pin is high. Silence is half of them.
pub const fn level(sample: i16) -> u16 {
    (((sample as i32 * PERIOD as i32) >> 16) + PERIOD as i32 / 2) as u16
}

/// The lowest sample that has this [`level`].
pub const fn sample(level: u16) -> i16 {
    let raised = ((level as u32) << 16).div_ceil(PERIOD);
    if raised > 0xFFFF { i16::MAX } else { (raised as i32 - 0x8000) as i16 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_is_used_and_comes_back_from_its_sample() {
        assert_eq!([i16::MIN, 0, i16::MAX].map(level), [0, 1953, 3905]);
        assert_eq!(sample(1953), 0);
        assert!((0..PERIOD as u16).all(|it| level(sample(it)) == it));
        assert!((i16::MIN..=i16::MAX).all(|it| (0..17).contains(&(it - sample(level(it))))));
    }
}

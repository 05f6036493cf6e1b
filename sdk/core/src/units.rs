//! The quantities that audio calls take: a [`Volume`], a [`Pan`] between the speakers, a [`Ratio`] by
//! which to change a pitch or a tempo, and a rate in [`Hertz`].
//!
//! All are integers inside, and their constructors are `const`. A volume or a pan that is out of range
//! is taken as the nearest that is in range.
//!
//! ```
//! use tinpan::{Effect, Pan, Ratio, Volume};
//!
//! let distant = Effect::new().volume(Volume::percent(40)).pan(Pan::LEFT).pitch(Ratio::semitones(-2));
//! ```

/// Frames per second, in 24.8 fixed point.
///
/// ```
/// # use tinpan::Hertz;
/// assert_eq!(Hertz::from_clock(16_777_216, 924).round(), 18_157);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Hertz(u32);

impl Hertz {
    /// A whole number of hertz, held at the largest that fits.
    pub const fn new(hertz: u32) -> Self {
        Self(hertz.saturating_mul(256))
    }

    /// The rate of a timer that divides `clock` hertz by `divider`.
    ///
    /// # Panics
    /// If `divider` is zero.
    pub const fn from_clock(clock: u32, divider: u32) -> Self {
        Self(((clock as u64 * 256 + divider as u64 / 2) / divider as u64) as u32)
    }

    /// From 256ths of a hertz.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// In 256ths of a hertz.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    pub(crate) const fn clamped(self, min: Self, max: Self) -> Self {
        Self(clamp(self.0, min.0, max.0))
    }

    /// The nearest whole number of hertz.
    pub const fn round(self) -> u32 {
        self.0.saturating_add(128) >> 8
    }
}

/// Loudness, linear from silence to the recorded level in 256 steps.
///
/// ```
/// # use tinpan::Volume;
/// assert_eq!(Volume::percent(50), Volume::new(128));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Volume(u16);

impl Volume {
    /// No sound at all.
    pub const SILENT: Self = Self(0);
    /// The recorded level.
    pub const FULL: Self = Self(256);

    /// From 0 to 256; more is taken as 256.
    pub const fn new(level: u16) -> Self {
        if level > 256 {
            core::hint::cold_path();
            return Self::FULL;
        }
        Self(level)
    }

    /// From 0 to 100; more is taken as 100.
    pub const fn percent(percent: u8) -> Self {
        Self::new((percent as u16 * 256 + 50) / 100)
    }

    /// From 0 to 256.
    pub const fn level(self) -> u16 {
        self.0
    }
}

/// A place between the speakers.
///
/// ```
/// # use tinpan::Pan;
/// assert_eq!(Pan::new(-500), Pan::LEFT);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Pan(i16);

impl Pan {
    /// The left speaker alone.
    pub const LEFT: Self = Self(-128);
    /// Both speakers alike.
    pub const CENTRE: Self = Self(0);
    /// The right speaker alone.
    pub const RIGHT: Self = Self(128);

    /// From -128 (left) to 128 (right); further out is taken as the edge.
    pub const fn new(place: i16) -> Self {
        match place {
            ..-128 => Self::LEFT,
            129.. => Self::RIGHT,
            _ => Self(place),
        }
    }

    /// From -128 to 128.
    pub const fn place(self) -> i16 {
        self.0
    }
}

/// A factor on pitch or tempo, in 16.16 fixed point.
///
/// ```
/// # use tinpan::Ratio;
/// assert_eq!(Ratio::semitones(12), Ratio::new(2, 1));
/// assert_eq!(Ratio::percent(150), Ratio::new(3, 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Ratio(u32);

impl Ratio {
    /// No change.
    pub const ONE: Self = Self(1 << 16);

    /// `numerator / denominator`. A denominator of zero gives the largest ratio.
    pub const fn new(numerator: u16, denominator: u16) -> Self {
        let scaled = ((numerator as u32) << 16) + denominator as u32 / 2;
        match scaled.checked_div(denominator as u32) {
            Some(bits) => Self(bits),
            None => Self(u32::MAX),
        }
    }

    /// 100 is no change.
    pub const fn percent(percent: u16) -> Self {
        Self::new(percent, 100)
    }

    /// Equal-tempered semitones up, or down if negative.
    pub const fn semitones(semitones: i8) -> Self {
        // 2^(n/12) in 2.30.
        const OCTAVE: [u32; 12] = [
            1073741824, 1137589835, 1205234447, 1276901417, 1352829926, 1433273380, 1518500250,
            1608794974, 1704458901, 1805811301, 1913190429, 2026954652,
        ];
        let halves = OCTAVE[semitones.rem_euclid(12) as usize] >> (13 - semitones.div_euclid(12));
        Self(halves.div_ceil(2))
    }

    /// Held to three octaves either way, the range of a song's pitch and tempo.
    pub(crate) const fn within_eightfold(self) -> Self {
        Self(clamp(self.0, Self::ONE.0 / 8, Self::ONE.0 * 8))
    }

    /// From 65536ths.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// In 65536ths.
    pub const fn to_bits(self) -> u32 {
        self.0
    }
}

const fn clamp(value: u32, min: u32, max: u32) -> u32 {
    if value < min {
        min
    } else if value > max {
        max
    } else {
        value
    }
}

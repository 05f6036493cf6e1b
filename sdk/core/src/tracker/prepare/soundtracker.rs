//! The oldest MODs, which have no tag, 15 samples, and effects that later changed their meaning.

use super::module::{Module, ROWS, RawCell};
use crate::tracker::format::FULL_VOLUME;

pub const SAMPLES: usize = 15;
/// In the restart byte, for 50 ticks a second.
pub const PLAIN_TEMPO: u8 = 0x78;

/// Which of the Soundtrackers wrote a song.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// `1xy` is an arpeggio and `2xy` a slide either way.
    Ultimate,
    /// `Dxy` is a volume slide.
    Early,
    /// `Dxy` is a break to the top of the next pattern.
    Late,
}

/// Whether a file with no tag has a header that Soundtracker could have written.
pub fn has_header(module: &Module, list: &[u8]) -> bool {
    const MAX_PATTERNS: u8 = 64;
    const MAX_SAMPLE_BYTES: u32 = 74_000;
    let plausible = |sample| {
        let (volume, length) =
            (module.sample_fields(sample)[3], module.sample_header(sample).length);
        volume <= FULL_VOLUME && length <= MAX_SAMPLE_BYTES
    };
    (0..SAMPLES).all(plausible)
        && (0..SAMPLES).any(|sample| module.sample_header(sample).length != 0)
        && !module.orders.is_empty()
        && list.iter().all(|&pattern| pattern < MAX_PATTERNS)
}

/// By the signs that libopenmpt goes by. `module` still reads its cells as they are stored.
pub fn version(module: &Module) -> Version {
    const ULTIMATE_SAMPLE_BYTES: u32 = 9999;
    let mut later = (0..SAMPLES).any(|it| module.sample_header(it).length > ULTIMATE_SAMPLE_BYTES);
    let (mut slides, mut chords, mut breaks, mut all_d, mut patterns) = (false, false, false, 0, 0);
    for pattern in module.patterns() {
        let mut d_count = 0;
        for cell in (0..ROWS).flat_map(|row| module.row(pattern, row)) {
            later |= cell.effect >= 0xB;
            match (cell.effect, cell.parameter) {
                (0x1, 1 | 2) => slides = true,
                (0x1, 0x37 | 0x47) => chords = true,
                (0xB, _) => breaks = true,
                (0xD, _) => d_count += 1,
                _ => {}
            }
        }
        // A pattern needs one break, whereas slides come in numbers.
        breaks |= matches!(d_count, 1 | 2);
        (all_d, patterns) = (all_d + d_count, patterns + 1);
    }
    if !later && (chords || !slides) {
        Version::Ultimate
    } else if breaks && all_d <= patterns + 32 {
        Version::Late
    } else {
        Version::Early
    }
}

/// The tempo that the restart byte sets, by loading the Amiga's timer.
pub fn tempo(byte: u8) -> u8 {
    const BEATS_A_COUNT: u32 = 709_379 * 5 / 2 / 122;
    let count = 240u32.saturating_sub(byte.into()).max(1);
    match byte {
        0 | PLAIN_TEMPO => 125,
        _ => ((BEATS_A_COUNT + count / 2) / count).try_into().unwrap_or(u8::MAX),
    }
}

impl Version {
    /// The cell as ProTracker would have it.
    pub fn translate(self, cell: RawCell) -> RawCell {
        let (parameter, high, low) = (cell.parameter, cell.parameter >> 4, cell.parameter & 15);
        let (effect, parameter) = match (self, cell.effect) {
            (Self::Ultimate, 0x0) if parameter >= 3 => (0x0, parameter),
            (Self::Ultimate, 0x1) => (0x0, parameter),
            (Self::Ultimate, 0x2) if low != 0 => (0x1, low),
            (Self::Ultimate, 0x2) => (0x2, high),
            (Self::Ultimate, _) => (0, 0),
            (_, 0xC) => (0xC, parameter & 0x7F),
            (Self::Early, 0xD) => (0xA, parameter),
            (Self::Late, 0xD) => (0xD, 0),
            (_, 0xE) if parameter > 1 => (0xA, parameter),
            (_, 0xF) => (0xF, low),
            (_, effect) => (effect, parameter),
        };
        RawCell { instrument: cell.instrument & 15, effect, parameter, ..cell }
    }
}

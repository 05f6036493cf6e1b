//! The sound and the picture that a run left in its folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tinpan_build::files;

use crate::runners::Picture;

pub(super) const SOUND_FILE: &str = "sound.wav";

/// What MAME multiplies the AICA's samples by, and how far its rounding then takes them.
const GAIN: f64 = 0.79914;
const ROUNDING: f64 = 4.0;

/// What the AICA played from the first block that was mixed, given when it was started.
pub(super) fn sound(folder: &Path, key_on: Option<usize>, has_voices: bool) -> Result<Vec<i16>> {
    const HEADER_BYTES: usize = 44;
    /// The two blocks of silence that a stream opens with.
    const SILENT_FRAMES: usize = 2 * 736;
    /// MAME makes sound 50 times a second, and dates a key-on back to the last time it did.
    const BATCH_FRAMES: usize = 882;
    const DELAY_FRAMES: usize = 1;
    let key_on = key_on.context("the image started no sound")?;
    let samples = |name, skipped: usize| {
        let file = files::read(&folder.join(name))?;
        let (samples, _) = file.get(skipped + 4 * SILENT_FRAMES..).unwrap_or_default().as_chunks();
        anyhow::Ok(samples.iter().copied().map(i16::from_le_bytes).collect())
    };
    // The script gives voices their true time, so beside them the ring is early.
    let start = key_on - if has_voices { 0 } else { key_on % BATCH_FRAMES } + DELAY_FRAMES;
    Ok(at_full_scale(samples(SOUND_FILE, HEADER_BYTES + 4 * start)?, samples("fetched.bin", 0)?))
}

/// The samples that were `heard`, without MAME's gain. For as long as they agree with those that
/// the AICA `fetched`, which an underrun ends, those give back the bits that the gain took.
fn at_full_scale(mut heard: Vec<i16>, fetched: Vec<i16>) -> Vec<i16> {
    let mut exact = fetched.into_iter();
    let mut is_in_step = true;
    for sample in &mut heard {
        let level = f64::from(*sample);
        let same = exact
            .next()
            .filter(|&it| is_in_step && (f64::from(it) * GAIN - level).abs() <= ROUNDING);
        is_in_step = same.is_some();
        *sample = same.unwrap_or((level / GAIN).round() as i16);
    }
    heard
}

pub(super) fn screen(folder: &Path) -> Result<Picture> {
    const WIDTH: usize = 640;
    /// From the end of the horizontal blank to `VO_STARTX`.
    const LEFT_BORDER: usize = 168 - 126;
    let file = files::read(&folder.join("screen.bin"))?;
    let (width, pixels) = file.as_chunks().0.split_first().context("MAME saved no picture")?;
    let rows = pixels.chunks_exact((u32::from_le_bytes(*width) as usize).max(1));
    let height = rows.len() as u32;
    let inside = rows.flat_map(|row| row.iter().skip(LEFT_BORDER).take(WIDTH));
    let rgb: Vec<_> = inside.flat_map(|&[blue, green, red, _]| [red, green, blue]).collect();
    ensure!(rgb.len() == 3 * WIDTH * height as usize, "the image set no 640-pixel video mode");
    Ok(Picture { width: WIDTH as u32, height, rgb })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_fetched_but_not_heard_stays_out_of_the_recording() {
        assert_eq!(
            at_full_scale(vec![800, -7991, 0, 800], vec![1003, -10_002, 500, 1003]),
            [1003, -10_002, 0, 1001]
        );
    }
}

//! Captured sound and pictures, as files and beside what was expected.

use std::io::{Cursor, Seek, Write};

use anyhow::Result;
use tinpan_build::SoundFormat;

use crate::runners::Picture;

/// A 16-bit WAV file.
pub fn wav(format: &SoundFormat, samples: &[i16]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    stream_wav(format, Cursor::new(&mut file), |sink| sink(samples))?;
    Ok(file)
}

/// Writes a 16-bit WAV file of the blocks that `source` gives to its argument.
pub fn stream_wav(
    format: &SoundFormat,
    file: impl Write + Seek,
    source: impl FnOnce(&mut dyn FnMut(&[i16]) -> Result<()>) -> Result<()>,
) -> Result<()> {
    let spec = hound::WavSpec {
        channels: format.channels.try_into()?,
        sample_rate: format.rate.round(),
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::new(file, spec)?;
    source(&mut |samples| {
        let mut block = writer.get_i16_writer(samples.len().try_into()?);
        samples.iter().for_each(|&sample| block.write_sample(sample));
        Ok(block.flush()?)
    })?;
    Ok(writer.finalize()?)
}

/// A PNG file.
pub fn png(picture: &Picture) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.rgb)?;
    writer.finish()?;
    Ok(file)
}

/// Checks that two sounds at 44.1 kHz in stereo have the same notes, at the same times and levels.
/// The AICA's pitches are coarser than the mixer's, so its waves drift out of phase with a render's.
pub fn check_notes(played: &[i16], rendered: &[i16]) -> Result<()> {
    let (played, rendered) = (spectra(played), spectra(rendered));
    let dot = |a: &[f64], b: &[f64]| -> f64 { a.iter().zip(b).map(|(a, b)| a * b).sum() };
    let powers = [dot(&played, &played), dot(&rendered, &rendered)];
    let likeness = dot(&played, &rendered) / (powers[0] * powers[1]).sqrt();
    let decibels = 10.0 * (powers[0] / powers[1]).log10();
    anyhow::ensure!(
        likeness > 0.99 && decibels.abs() < 0.5,
        "its spectra have a correlation of {likeness:.3} with the song's, and are {decibels:.1} dB louder"
    );
    Ok(())
}

/// The strength of each semitone from 110 Hz up, on each side, in each 23 ms.
fn spectra(sound: &[i16]) -> Vec<f64> {
    use std::f64::consts::{PI, TAU};
    const FRAMES: usize = 1024;
    let hann: Vec<_> =
        (0..FRAMES).map(|at| (PI * at as f64 / FRAMES as f64).sin().powi(2)).collect();
    // By Goertzel's algorithm.
    let strength = |frames: &[[i16; 2]], side: usize, semitone: i32| {
        let factor = 2.0 * (TAU * 110.0 / 44_100.0 * (f64::from(semitone) / 12.0).exp2()).cos();
        let step = |(last, before), (frame, weight): (&[i16; 2], &f64)| {
            (f64::from(frame[side]) * weight + factor * last - before, last)
        };
        let (last, before): (f64, f64) = frames.iter().zip(&hann).fold((0.0, 0.0), step);
        (last * last + before * before - factor * last * before).max(0.0).sqrt()
    };
    let windows = sound.as_chunks().0.chunks_exact(FRAMES);
    let places = windows.flat_map(|frames| (0..2 * 60).map(move |place| (frames, place)));
    places.map(|(frames, place)| strength(frames, place as usize % 2, place / 2)).collect()
}

/// The best correlation of two sounds within `reach` samples either way. Hatari gives sound only
/// after its models of the analogue parts, so that cannot be compared exactly.
pub fn likeness(played: &[i16], rendered: &[i16], reach: usize) -> f64 {
    let dot = |a: &[i16], b: &[i16]| -> f64 {
        a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
    };
    let scale = (dot(played, played) * dot(rendered, rendered)).sqrt();
    (0..=2 * reach).map(|lag| dot(&played[lag..], &rendered[reach..]) / scale).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_may_differ_in_phase_but_not_in_pitch_level_or_side() {
        let tone = |hertz: f64, phase: f64, gains: [f64; 2]| -> Vec<i16> {
            let wave = (0..4096).map(|at| (f64::from(at) * hertz / 7018.7 + phase).sin());
            wave.flat_map(|level| gains.map(|gain| (level * gain) as i16)).collect()
        };
        let is_alike =
            |played: Vec<i16>| check_notes(&played, &tone(880.0, 0.0, [9e3, 3e3])).is_ok();
        assert!(is_alike(tone(879.0, 2.0, [9e3, 3e3])));
        assert!(!is_alike(tone(905.0, 0.0, [9e3, 3e3])));
        assert!(!is_alike(tone(880.0, 0.0, [8e3, 2.7e3])));
        assert!(!is_alike(tone(880.0, 0.0, [3e3, 9e3])));
    }
}

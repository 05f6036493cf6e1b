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

/// The best correlation of two sounds within `reach` samples either way. Hatari gives sound only
/// after its models of the analogue parts, so that cannot be compared exactly.
pub fn likeness(played: &[i16], rendered: &[i16], reach: usize) -> f64 {
    let dot = |a: &[i16], b: &[i16]| -> f64 {
        a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
    };
    let scale = (dot(played, played) * dot(rendered, rendered)).sqrt();
    (0..=2 * reach).map(|lag| dot(&played[lag..], &rendered[reach..]) / scale).fold(0.0, f64::max)
}

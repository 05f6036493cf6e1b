//! Reads a PNG of any colour type and depth.

use png::{ColorType, DecodeOptions, Decoder, Transformations};

use super::{MAX_FILE_SIDE, Picture, PictureError};

/// Deflate packs no more than about 1032 bytes into one, and a pixel takes at least a bit.
const MOST_PIXELS_IN_A_BYTE: usize = 8 * 1032;

/// Kinds of picture that are not read, each with where its signature lies and what that is.
const OTHERS: &[(&str, usize, &[u8])] = &[
    ("a JPEG", 0, b"\xFF\xD8\xFF"),
    ("a GIF", 0, b"GIF8"),
    ("a BMP", 0, b"BM"),
    ("a WebP picture", 8, b"WEBP"),
    ("a TIFF", 0, b"II*\0"),
    ("a TIFF", 0, b"MM\0*"),
    ("a Photoshop document", 0, b"8BPS"),
    ("a GIMP document", 0, b"gimp xcf"),
    ("an Aseprite document", 4, b"\xE0\xA5"),
];

impl Picture {
    /// Reads a PNG, or the still picture of an animated one. Its values are taken as sRGB, whatever
    /// gamma or profile it names.
    pub fn decode(file: &[u8]) -> Result<Self, PictureError> {
        if !Self::is_png(file) {
            let has = |at: usize, start| file.get(at..).is_some_and(|it| it.starts_with(start));
            let other = OTHERS.iter().find(|&&(_, at, signature)| has(at, signature));
            return Err(PictureError::NotPng(other.map(|other| other.0)));
        }
        let damaged = |error: png::DecodingError| match error {
            png::DecodingError::IoError(_) => PictureError::Damaged("it is cut short".into()),
            other => PictureError::Damaged(other.to_string()),
        };
        let mut options = DecodeOptions::default();
        options.set_ignore_text_chunk(true);
        options.set_ignore_iccp_chunk(true);
        let mut decoder = Decoder::new_with_options(file, options);
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        if width.max(height) > MAX_FILE_SIDE {
            return Err(PictureError::FileTooLarge([width, height]));
        }
        if (width * height) as usize / MOST_PIXELS_IN_A_BYTE > file.len() {
            let fault = format!("{} bytes cannot hold {width}x{height} pixels", file.len());
            return Err(PictureError::Damaged(fault));
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut bytes = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        let pixel = |samples: &[u8]| match (frame.color_type, samples) {
            (ColorType::Rgba, &[red, green, blue, alpha]) => [red, green, blue, alpha],
            (ColorType::Rgb, &[red, green, blue]) => [red, green, blue, 255],
            _ => [samples[0], samples[0], samples[0], *samples.get(1).unwrap_or(&255)],
        };
        let pixels = bytes[..frame.buffer_size()].chunks(frame.color_type.samples()).map(pixel);
        Ok(Self { width: frame.width, height: frame.height, pixels: pixels.collect() })
    }
}

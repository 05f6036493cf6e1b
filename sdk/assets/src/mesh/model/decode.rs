//! Decodes a texture, which unlike other pictures is often a JPEG.

use jpeg_decoder::{Decoder, PixelFormat};

use crate::picture::{MAX_FILE_SIDE, Picture, PictureError};

/// A JPEG takes at least a bit for each block of 8 by 8 pixels.
const MOST_PIXELS_IN_A_BYTE: usize = 8 * 64;

/// Reads a PNG or a JPEG.
pub fn texture(file: &[u8]) -> Result<Picture, PictureError> {
    if !file.starts_with(b"\xFF\xD8\xFF") {
        return Picture::decode(file);
    }
    let damaged = |error: jpeg_decoder::Error| match error {
        jpeg_decoder::Error::Io(_) => PictureError::Damaged("it is cut short".into()),
        other => PictureError::Damaged(other.to_string()),
    };
    let mut decoder = Decoder::new(file);
    decoder.read_info().map_err(damaged)?;
    let info = decoder.info().ok_or(PictureError::Damaged("it has no frame".into()))?;
    let [width, height] = [info.width, info.height].map(u32::from);
    if width.max(height) > MAX_FILE_SIDE {
        return Err(PictureError::FileTooLarge([width, height]));
    }
    let count = (width * height) as usize;
    if count / MOST_PIXELS_IN_A_BYTE > file.len() {
        let fault = format!("{} bytes cannot hold {width}x{height} pixels", file.len());
        return Err(PictureError::Damaged(fault));
    }
    let pixel = |samples: &[u8]| match *samples {
        [red, green, blue] => [red, green, blue, 255],
        [cyan, magenta, yellow, black] => {
            let lit = |ink: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
            [lit(cyan), lit(magenta), lit(yellow), 255]
        }
        _ => [samples[0], samples[0], samples[0], 255],
    };
    let (bytes, size) = (decoder.decode().map_err(damaged)?, info.pixel_format.pixel_bytes());
    if info.pixel_format == PixelFormat::L16 || count == 0 || bytes.len() != count * size {
        return Err(PictureError::Damaged("it does not have 8 bits for each sample".into()));
    }
    Ok(Picture { width, height, pixels: bytes.chunks(size).map(pixel).collect() })
}

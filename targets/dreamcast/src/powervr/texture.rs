//! Textures in video memory.

use tinpan::chunky::{Bytes, Canvas, Chunky};

use super::frame::{TEXTURES, TEXTURES_END};
use crate::registers::TEXELS;

/// A picture that [`PowerVr::load_texture`](crate::PowerVr::load_texture) has put in video memory.
/// It repeats, is filtered, and is multiplied by the light.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub(super) tsp: u32,
    pub(super) control: u32,
}

/// Why a texture was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureError {
    /// A side is not a power of two from 8 to 1024, or the pixels are not whole rows.
    Size,
    /// Video memory has only this many bytes left.
    Full(usize),
}

impl core::fmt::Display for TextureError {
    fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        match self {
            Self::Size => write!(formatter, "a texture's sides are powers of two from 8 to 1024"),
            Self::Full(left) => write!(formatter, "only {left} bytes are left for textures"),
        }
    }
}

impl core::error::Error for TextureError {}

/// The least texture that holds a screen.
pub(super) const INDEXED_SIDES: [usize; 2] = [1024, 512];

/// The part of video memory that textures have taken.
pub(super) struct Textures {
    end: u32,
}

impl Textures {
    pub(super) const NONE: Self = Self { end: TEXTURES };

    pub(super) fn load(&mut self, width: usize, pixels: &[u16]) -> Result<Texture, TextureError> {
        const BILINEAR_MODULATED: u32 = 1 << 19 | 1 << 13 | 4 << 8 | 1 << 6;
        const TWIDDLED_RGB565: u32 = 1 << 27;
        let height = pixels.len() / width.max(1);
        let is_side = |side: usize| side.is_power_of_two() && (8..=1024).contains(&side);
        if !is_side(width) || !is_side(height) || width * height != pixels.len() {
            return Err(TextureError::Size);
        }
        let start = self.take(size_of_val(pixels))?;
        for (y, row) in pixels.chunks(width).enumerate() {
            for (x, &pixel) in row.iter().enumerate() {
                TEXELS.plus(start as usize + 2 * twiddle(x, y, width.min(height))).write(pixel);
            }
        }
        let tsp = BILINEAR_MODULATED | sides([width, height]);
        Ok(Texture { tsp, control: TWIDDLED_RGB565 | (start / 8) })
    }

    /// Room for [`INDEXED_SIDES`] of palette indices, which are shown as they are.
    pub(super) fn reserve_indexed(&mut self) -> Result<Texture, TextureError> {
        const OPAQUE_DECAL: u32 = 1 << 19 | 4 << 8;
        const EIGHT_BIT_PALETTE: u32 = 6 << 27;
        let start = self.take(INDEXED_SIDES[0] * INDEXED_SIDES[1])?;
        let tsp = OPAQUE_DECAL | sides(INDEXED_SIDES);
        Ok(Texture { tsp, control: EIGHT_BIT_PALETTE | (start / 8) })
    }

    fn take(&mut self, bytes: usize) -> Result<u32, TextureError> {
        let (start, left) = (self.end, (TEXTURES_END - self.end) as usize);
        if bytes > left {
            return Err(TextureError::Full(left));
        }
        self.end += bytes as u32;
        Ok(start)
    }
}

fn sides([width, height]: [usize; 2]) -> u32 {
    (width.ilog2() - 3) << 3 | (height.ilog2() - 3)
}

/// Copies a picture to the top left of a texture from [`Textures::reserve_indexed`].
pub(super) fn write_indexed(texture: &Texture, picture: &Chunky<Bytes>) {
    const ADDRESS: u32 = 0x1F_FFFF;
    let [width, height] = INDEXED_SIDES;
    let start = TEXELS.plus(8 * (texture.control & ADDRESS) as usize);
    // Video memory takes no single bytes, and a texel's neighbour in memory is the one below it.
    for x in 0..picture.width().min(width) {
        for y in (0..picture.height().min(height)).step_by(2) {
            let pair = [y, y + 1].map(|y| picture.pixel(x, y).unwrap_or(0));
            start.plus(twiddle(x, y, height)).write(u16::from_le_bytes(pair));
        }
    }
}

/// A texel's place: squares of the `shorter` side, each with the bits of y and x interleaved.
fn twiddle(x: usize, y: usize, shorter: usize) -> usize {
    let spread = |part: usize| {
        let steps = [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)];
        steps.iter().fold(part & (shorter - 1), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    ((x | y) & !(shorter - 1)) * shorter + (spread(x) << 1 | spread(y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texels_go_down_before_across_and_square_by_square() {
        let places =
            [(0, 1), (1, 0), (0, 2), (7, 7), (8, 0), (0, 17)].map(|(x, y)| twiddle(x, y, 8));
        assert_eq!(places, [1, 2, 4, 63, 64, 129]);
        assert_eq!(twiddle(1023, 1023, 1024), (1 << 20) - 1);
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        let mut textures = Textures { end: TEXTURES_END - 64 };
        for (width, count) in [(0, 0), (4, 64), (8, 65), (12, 96), (8, 8)] {
            assert_eq!(textures.load(width, &[0; 96][..count]).unwrap_err(), TextureError::Size);
        }
        assert_eq!(textures.load(8, &[0; 64]).unwrap_err(), TextureError::Full(64));
    }
}

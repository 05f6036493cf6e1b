//! The binary format of pictures and textures for 3D hardware.
//!
//! Texels are *twiddled*: the bits of their two coordinates are interleaved, so that neighbours on
//! the screen are near each other in memory. The build writes this format, and a renderer copies it
//! to video memory. It is a [`Header`], a palette of little-endian [`Color`]s, and the texels, each
//! padded to a multiple of [`PADDING`] bytes.
//!
//! ```
//! use tinpan::twiddled::{Alpha, Header, Layout};
//!
//! let header = Header { size: [300, 20], colors: 9, alpha: Alpha::Mask, layout: Layout::Tiled };
//! assert_eq!(header.tile(1, 0).size, [64, 32]);
//! assert_eq!((header.bits(), header.texels()), (4, (256 + 64) * 32));
//! ```

use crate::Color;

/// Each part of the format is a multiple of so many bytes long.
pub const PADDING: usize = 32;

/// The side of a whole tile of [`Layout::Tiled`].
pub const TILE: usize = 256;

/// The least and the greatest side that the hardware samples. Both are powers of two, as all are.
pub const SIDES: core::ops::RangeInclusive<usize> = 8..=1024;

/// The unused texels before the smallest level of [`Layout::Mipmapped`].
pub const MIPMAP_GAP: usize = 3;

/// Colours as they are stored: each is a little-endian [`Color`].
pub type Palette = [[u8; 4]];

/// How much of what lies behind shows through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alpha {
    /// Nothing. A texel of 16 bits is RGB565.
    Opaque,
    /// All or nothing. A texel of 16 bits is ARGB1555.
    Mask,
    /// Any share. A texel of 16 bits is ARGB4444.
    Blend,
}

impl Alpha {
    /// The least that holds `color`.
    pub const fn of(color: Color) -> Self {
        match color.0 >> 24 {
            255 => Self::Opaque,
            0 => Self::Mask,
            _ => Self::Blend,
        }
    }

    /// The nearest texel of 16 bits.
    pub fn texel(self, color: Color) -> u16 {
        let widths = [[0, 5, 6, 5], [1, 5, 5, 5], [4; 4]][self as usize];
        color.0.to_be_bytes().into_iter().zip(widths).fold(0, |texel, (level, bits)| {
            texel << bits | ((u16::from(level) * ((1 << bits) - 1) + 127) / 255)
        })
    }
}

/// The order of the texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A picture of any size, as rows of tiles. Those at its right and bottom edges are padded to a
    /// power of two.
    Tiled,
    /// One texture.
    Whole,
    /// A square texture at every size from 1x1 up, after the [`MIPMAP_GAP`].
    Mipmapped,
}

/// What a picture or a texture is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The texels across and down.
    pub size: [u16; 2],
    /// The entries of its palette, up to 256. With none, a texel is a colour of 16 bits.
    pub colors: u16,
    /// How transparent it is.
    pub alpha: Alpha,
    /// How it is stored.
    pub layout: Layout,
}

/// A part of a tiled picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// The texels that are stored before it.
    pub start: usize,
    /// Its sides, with their padding.
    pub size: [usize; 2],
}

impl Header {
    /// As it is stored.
    pub fn to_bytes(self) -> [u8; PADDING] {
        let [[a, b], [c, d], [e, f]] =
            [self.size[0], self.size[1], self.colors].map(u16::to_le_bytes);
        let mut bytes = [0; PADDING];
        bytes[..8].copy_from_slice(&[a, b, c, d, e, f, self.alpha as u8, self.layout as u8]);
        bytes
    }

    /// The header, the palette and the texels of `bytes`, if they are in this format.
    pub fn split(bytes: &[u8]) -> Option<(Self, &Palette, &[u8])> {
        let (&[a, b, c, d, e, f, alpha, layout, ..], rest) =
            bytes.split_first_chunk::<PADDING>()?;
        let [width, height, colors] = [[a, b], [c, d], [e, f]].map(u16::from_le_bytes);
        let alpha = *[Alpha::Opaque, Alpha::Mask, Alpha::Blend].get(usize::from(alpha))?;
        let layout = *[Layout::Tiled, Layout::Whole, Layout::Mipmapped].get(usize::from(layout))?;
        let header = Self { size: [width, height], colors, alpha, layout };
        let palette_bytes = 4 * usize::from(colors);
        let (palette, texels) = rest.split_at_checked(palette_bytes.next_multiple_of(PADDING))?;
        let is_whole = header.is_valid() && texels.len() == header.texel_bytes();
        is_whole.then(|| (header, palette[..palette_bytes].as_chunks().0, texels))
    }

    /// Whether the hardware can sample it.
    pub fn is_valid(self) -> bool {
        let is_side = |side: u16| side.is_power_of_two() && SIDES.contains(&side.into());
        let [width, height] = self.size;
        self.colors <= 256
            && match self.layout {
                Layout::Tiled => (1..1 << 26).contains(&(u32::from(width) * u32::from(height))),
                Layout::Whole => is_side(width) && is_side(height),
                Layout::Mipmapped => is_side(width) && width == height,
            }
    }

    /// The bits of a texel. Of two in a byte, the first is in the low bits.
    pub const fn bits(self) -> usize {
        match self.colors {
            0 => 16,
            1..=16 => 4,
            _ => 8,
        }
    }

    /// The texels that are stored.
    pub fn texels(self) -> usize {
        let [width, height] = self.size.map(|side| padded(side.into()));
        match self.layout {
            Layout::Mipmapped => MIPMAP_GAP + (4 * width * height - 1) / 3,
            _ => width * height,
        }
    }

    /// The bytes that they take.
    pub fn texel_bytes(self) -> usize {
        (self.texels() * self.bits()).div_ceil(8).next_multiple_of(PADDING)
    }

    /// How many tiles it has across and down.
    pub fn tiles(self) -> [usize; 2] {
        self.size.map(|side| usize::from(side).div_ceil(TILE))
    }

    /// One of its [`tiles`](Self::tiles).
    #[inline]
    pub fn tile(self, column: usize, row: usize) -> Tile {
        let (width, height) = (padded(self.size[0].into()), padded(self.size[1].into()));
        let size = [(width - column * TILE).min(TILE), (height - row * TILE).min(TILE)];
        Tile { start: TILE * (row * width + column * size[1]), size }
    }
}

/// A side, with what it has beyond whole tiles rounded up to one that the hardware samples.
#[inline]
fn padded(side: usize) -> usize {
    let (rest, mut last) = (side % TILE, *SIDES.start());
    while last < rest {
        last *= 2;
    }
    if rest == 0 { side } else { side - rest + last }
}

/// The x and y of the texel that is stored at `place`, in a texture whose sides are powers of two.
/// That is a row or a column of squares, in each of which the texels go down before across.
#[inline]
pub fn coordinates(place: usize, [width, height]: [usize; 2]) -> [usize; 2] {
    let even_bits = |bits: usize| {
        let bits = bits & 0x5555_5555;
        let bits = (bits | bits >> 1) & 0x3333_3333;
        let bits = (bits | bits >> 2) & 0x0F0F_0F0F;
        let bits = (bits | bits >> 4) & 0x00FF_00FF;
        (bits | bits >> 8) & 0xFFFF
    };
    let shorter = width.min(height);
    let within = place & (shorter * shorter - 1);
    let along = (place - within) >> shorter.trailing_zeros();
    let [x, y] = [even_bits(within >> 1), even_bits(within)];
    if width > height { [x + along, y] } else { [x, y + along] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texels_go_down_before_across_and_square_by_square() {
        let wide = [1, 2, 4, 63, 64].map(|place| coordinates(place, [32, 8]));
        assert_eq!(wide, [[0, 1], [1, 0], [0, 2], [7, 7], [8, 0]]);
        assert_eq!(coordinates(129, [8, 32]), [0, 17]);
        assert_eq!(coordinates((1 << 20) - 1, [1024; 2]), [1023; 2]);
    }

    #[test]
    fn tiles_follow_each_other_with_no_gap() {
        for size in [[1, 1], [640, 480], [8, 768], [257, 513], [1024, 1000]] {
            let header = Header { size, colors: 0, alpha: Alpha::Opaque, layout: Layout::Tiled };
            let ([columns, rows], mut end) = (header.tiles(), 0);
            for tile in (0..columns * rows).map(|it| header.tile(it % columns, it / columns)) {
                assert_eq!(tile.start, end);
                end += tile.size[0] * tile.size[1];
            }
            assert_eq!(end, header.texels());
        }
    }
}

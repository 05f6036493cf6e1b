//! Pictures and textures for the Dreamcast's PowerVR, in the format of [`tinpan::twiddled`].
//!
//! What has at most 256 colours, those of its mipmaps included, keeps them exactly in a palette.
//! Anything else gets texels of 16 bits.
//!
//! ```
//! use tinpan::twiddled::{Alpha, Header};
//! use tinpan_assets::powervr::{Usage, encode};
//!
//! let bytes = encode(2, 1, &[[255, 0, 0, 255], [0; 4]], Usage::Picture);
//! let (header, ..) = Header::split(&bytes).unwrap();
//! assert_eq!((header.bits(), header.alpha), (4, Alpha::Mask));
//! ```

use std::collections::HashMap;

use tinpan::Color;
use tinpan::twiddled::{self, Alpha, Header, Layout, MIPMAP_GAP, PADDING, SIDES, TILE};

/// Only a square has mipmaps. A texture is stretched to one if that multiplies it by at most this.
const MOST_STRETCH: usize = 4;

/// How texels are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// As sprites, pixel for pixel.
    Picture,
    /// On faces, filtered. Sides that the hardware lacks are stretched by repeating texels, so
    /// scale it to powers of two first.
    Texture,
}

/// Encodes rows of red, green, blue and straight alpha.
///
/// # Panics
/// If a side is 0 or over 8191, or `rgba` is not of that size.
pub fn encode(width: u32, height: u32, rgba: &[[u8; 4]], usage: Usage) -> Vec<u8> {
    let size = [width as usize, height as usize];
    assert!(size.iter().all(|side| (1..8192).contains(side)) && rgba.len() == size[0] * size[1]);
    let color = |&[r, g, b, a]: &[u8; 4]| match a {
        0 => Color(0),
        _ => Color(u32::from_be_bytes([a, r, g, b])),
    };
    let source = Level { size, colors: rgba.iter().map(color).collect() };
    let alpha = source.colors.iter().map(|&it| Alpha::of(it)).fold(Alpha::Opaque, Alpha::max);
    let mut header =
        Header { size: size.map(|side| side as u16), colors: 0, alpha, layout: Layout::Tiled };
    let colors = match usage {
        Usage::Picture => tiles(&source, header),
        Usage::Texture => texture(&source, &mut header),
    };
    let (palette, indices) = indexed(&colors).unwrap_or_default();
    header.colors = palette.len() as u16;
    let mut bytes = header.to_bytes().to_vec();
    bytes.extend(palette.iter().flat_map(|color| color.0.to_le_bytes()));
    bytes.resize(bytes.len().next_multiple_of(PADDING), 0);
    match header.bits() {
        4 => bytes.extend(indices.as_chunks().0.iter().map(|[first, next]| first | next << 4)),
        8 => bytes.extend(indices),
        _ => bytes.extend(colors.iter().flat_map(|&color| alpha.texel(color).to_le_bytes())),
    }
    bytes.resize(bytes.len().next_multiple_of(PADDING), 0);
    bytes
}

/// Rows of colours.
struct Level {
    size: [usize; 2],
    colors: Vec<Color>,
}

impl Level {
    fn new(size: [usize; 2], color: impl Fn(usize, usize) -> Color) -> Self {
        let colors = (0..size[0] * size[1]).map(|at| color(at % size[0], at / size[0])).collect();
        Self { size, colors }
    }

    /// Past an edge, it is the colour at that edge.
    fn at(&self, x: usize, y: usize) -> Color {
        self.colors[y.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)]
    }

    fn twiddled(&self, corner: [usize; 2], size: [usize; 2]) -> impl Iterator<Item = Color> {
        (0..size[0] * size[1]).map(move |place| {
            let [x, y] = twiddled::coordinates(place, size);
            self.at(corner[0] + x, corner[1] + y)
        })
    }

    fn halved(&self) -> Self {
        Self::new(self.size.map(|side| side.div_ceil(2)), |x, y| {
            mean([0, 1, 2, 3].map(|corner| self.at(2 * x + corner % 2, 2 * y + corner / 2)))
        })
    }

    /// Gives each transparent texel the colour of those round it. The filter mixes that colour into
    /// their edge, which black would darken.
    fn bled(&self) -> Self {
        let [width, height] = self.size;
        Self::new(self.size, |x, y| match self.at(x, y) {
            Color(..0x0100_0000) => {
                let near = std::array::from_fn::<_, 9, _>(|it| {
                    self.at((x + width + it % 3 - 1) % width, (y + height + it / 3 - 1) % height)
                });
                Color(mean(near).0 & 0xFF_FFFF)
            }
            own => own,
        })
    }
}

/// Each colour counts by its alpha.
fn mean<const N: usize>(colors: [Color; N]) -> Color {
    let cover: u32 = colors.iter().map(|color| color.0 >> 24).sum();
    let channel = |shift: u32| {
        let sum: u32 = colors.iter().map(|color| (color.0 >> shift & 255) * (color.0 >> 24)).sum();
        (sum + cover / 2).checked_div(cover).unwrap_or(0) << shift
    };
    Color(cover.div_ceil(N as u32) << 24 | channel(16) | channel(8) | channel(0))
}

fn tiles(picture: &Level, header: Header) -> Vec<Color> {
    let [columns, rows] = header.tiles();
    let tile = |number: usize| {
        let (column, row) = (number % columns, number / columns);
        picture.twiddled([column * TILE, row * TILE], header.tile(column, row).size)
    };
    (0..columns * rows).flat_map(tile).collect()
}

fn texture(source: &Level, header: &mut Header) -> Vec<Color> {
    let sides = source.size.map(|it| it.next_power_of_two().clamp(*SIDES.start(), *SIDES.end()));
    let longer = sides[0].max(sides[1]);
    let has_mipmaps = longer <= MOST_STRETCH * sides[0].min(sides[1]);
    let size = if has_mipmaps { [longer; 2] } else { sides };
    header.size = size.map(|side| side as u16);
    header.layout = if has_mipmaps { Layout::Mipmapped } else { Layout::Whole };
    let from = |at: usize, axis: usize| (2 * at + 1) * source.size[axis] / (2 * size[axis]);
    let largest = Level::new(size, |x, y| source.at(from(x, 0), from(y, 1)));
    let smaller = |level: &Level| (has_mipmaps && level.size[0] > 1).then(|| level.halved());
    let mut colors = Vec::with_capacity(header.texels());
    for level in Vec::from_iter(std::iter::successors(Some(largest), smaller)).iter_mut().rev() {
        if header.alpha == Alpha::Mask {
            for Color(color) in &mut level.colors {
                *color = if *color >> 31 == 1 { *color | Color::BLACK.0 } else { 0 };
            }
        }
        if level.size == [1, 1] {
            colors.extend([level.colors[0]; MIPMAP_GAP]);
        }
        colors.extend(level.bled().twiddled([0, 0], level.size));
    }
    colors
}

/// A palette and each colour's place in it, if there are no more than a byte can number.
fn indexed(colors: &[Color]) -> Option<(Vec<Color>, Vec<u8>)> {
    let (mut palette, mut places) = (Vec::new(), HashMap::new());
    let place = |&color: &Color| {
        let add = || {
            palette.push(color);
            palette.len() - 1
        };
        u8::try_from(*places.entry(color).or_insert_with(add)).ok()
    };
    let indices = colors.iter().map(place).collect::<Option<_>>()?;
    Some((palette, indices))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The colour or the 16 bits of the texel at `place`.
    fn texel(bytes: &[u8], place: usize) -> u32 {
        let (header, palette, texels) = Header::split(bytes).unwrap();
        match header.bits() {
            4 => {
                u32::from_le_bytes(palette[usize::from(texels[place / 2] >> (place % 2 * 4) & 15)])
            }
            8 => u32::from_le_bytes(palette[usize::from(texels[place])]),
            _ => u16::from_le_bytes([texels[2 * place], texels[2 * place + 1]]).into(),
        }
    }

    #[test]
    fn a_picture_of_few_colours_is_exact_in_every_tile() {
        for (colors, bits) in [(16, 4), (17, 8), (256, 8)] {
            let red = |x: usize, y: usize| ((x + 3 * y) % colors) as u8;
            let rgba = Vec::from_iter((0..300 * 9).map(|at| [red(at % 300, at / 300), 1, 2, 255]));
            let bytes = encode(300, 9, &rgba, Usage::Picture);
            assert_eq!(Header::split(&bytes).unwrap().0.bits(), bits);
            // The second tile starts after 16 squares of 16 by 16.
            for (place, x, y) in [(0, 0, 0), (7, 1, 3), (256 + 64, 16, 8), (4096 + 512 + 2, 289, 0)]
            {
                assert_eq!(texel(&bytes, place), Color::rgb(red(x, y), 1, 2).0);
            }
        }
    }

    #[test]
    fn many_colours_get_the_sixteen_bits_that_their_alpha_needs() {
        for (alpha, wanted) in [(255, 0xF810), (0, 0xFC10), (9, 0xFF08)] {
            let mut rgba = Vec::from_iter((0..512).map(|at| [at as u8, (at / 256) as u8, 0, 255]));
            (rgba[0], rgba[1][3]) = ([255, 0, 128, 255], alpha);
            assert_eq!(texel(&encode(32, 16, &rgba, Usage::Picture), 0), wanted);
        }
    }

    #[test]
    fn mipmaps_lie_where_the_hardware_looks_and_keep_their_colour_at_an_edge() {
        // The left quarter is transparent, and the rest has rows of red and blue.
        let color = |at: usize| [[200, 0, 0, 255], [0, 0, 100, 255]][at / 16 % 2];
        let rgba = Vec::from_iter((0..256).map(|at| if at % 16 < 4 { [0; 4] } else { color(at) }));
        let bytes = encode(16, 16, &rgba, Usage::Texture);
        let (mixed, red) = (Color::rgb(100, 0, 50).0, Color::rgb(200, 0, 0).0);
        let [one, four, sixteen] = [0x03, 0x08, 0x58];
        let seen = [one, four, four + 2, sixteen + 32].map(|place| texel(&bytes, place));
        assert_eq!(seen, [mixed, mixed & 0xFF_FFFF, mixed, red]);
    }

    #[test]
    fn a_texture_of_any_size_becomes_one_that_the_hardware_has() {
        let sizes = [[1, 1], [40, 16], [256, 8], [2000, 3]].map(|[width, height]| {
            let rgba = vec![[9; 4]; (width * height) as usize];
            let header = Header::split(&encode(width, height, &rgba, Usage::Texture)).unwrap().0;
            (header.size, header.layout == Layout::Mipmapped)
        });
        assert_eq!(sizes, [([8; 2], true), ([64; 2], true), ([256, 8], false), ([1024, 8], false)]);
    }
}

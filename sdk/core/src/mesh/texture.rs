//! Textures as the software renderer reads them, and the parts of a shape that have one.

use super::Shape;
use crate::raster::{Frame, Pipeline};
use crate::vertex::Color;

/// A texture as the software renderer stores it: up to 16 colours, with a byte for each texel. It
/// repeats in both directions. A game gets its textures [with its meshes](crate::mesh#textures), and
/// does not need this type.
///
/// A *spot* is a pair of texture coordinates packed into one word, so that one addition steps both.
/// It is u in 512ths of a texel, plus v in the same unit above u's highest bit. Both wrap round by
/// themselves.
///
/// ```
/// use tinpan::{Color, mesh::Texture};
///
/// static TEXELS: [u8; 64] = { let mut texels = [0; 64]; texels[32 + 5] = 1; texels };
/// static DOT: Texture = Texture::new(32, &TEXELS, &[Color::BLACK, Color::WHITE], false);
/// assert_eq!(DOT.texel(DOT.spot(5 * 512, 3 * 512)), 1);
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct Texture {
    texels: &'static [u8],
    colors: &'static [Color],
    mask: u32,
    v_shift: u8,
    has_holes: bool,
}

impl Texture {
    /// The most colours.
    pub const COLORS: usize = 16;
    /// The least and the most texels in a row.
    pub const WIDTHS: [usize; 2] = [32, 128];
    /// The most texels.
    pub const TEXELS: usize = 128 * 128;
    /// The bits of a spot's u and v that are fractions of a texel.
    pub const FRACTION: u32 = 9;

    /// A texture whose `texels` number its `colors`, row by row from the top. If it `has_holes`,
    /// texels of 0 are not drawn.
    ///
    /// # Panics
    /// If a side is not a power of two, a limit above is passed, or a texel has no colour.
    pub const fn new(
        width: usize,
        texels: &'static [u8],
        colors: &'static [Color],
        has_holes: bool,
    ) -> Self {
        assert!(width.is_power_of_two() && texels.len().is_power_of_two());
        assert!(width >= Self::WIDTHS[0] && width <= Self::WIDTHS[1] && width <= texels.len());
        assert!(texels.len() <= Self::TEXELS && colors.len() <= Self::COLORS);
        let mut index = 0;
        while index < texels.len() {
            assert!((texels[index] as usize) < colors.len(), "a texel has no colour");
            index += 1;
        }
        let mask = (width - 1) << Self::FRACTION | (texels.len() - width) << (2 * Self::FRACTION);
        let v_shift = (Self::FRACTION + width.ilog2()) as u8;
        Self { texels, colors, mask: mask as u32, v_shift, has_holes }
    }

    /// Texels in a row.
    #[inline(always)]
    pub const fn width(&self) -> usize {
        1 << (self.v_shift as u32 - Self::FRACTION)
    }

    /// Its texels, each of which is below 16.
    #[inline(always)]
    pub const fn texels(&self) -> &'static [u8] {
        self.texels
    }

    /// The colour of each value of a texel.
    #[inline(always)]
    pub const fn colors(&self) -> &'static [Color] {
        self.colors
    }

    /// Whether texels of 0 are transparent.
    #[inline(always)]
    pub const fn has_holes(&self) -> bool {
        self.has_holes
    }

    /// The bits of a spot that number its texel's column and row.
    #[inline(always)]
    pub const fn mask(&self) -> u32 {
        self.mask
    }

    /// The lowest bit of a spot's v.
    #[inline(always)]
    pub const fn v_shift(&self) -> u32 {
        self.v_shift as u32 & 31
    }

    /// The spot, or the step, of so many 512ths of a texel across and down.
    #[inline(always)]
    pub const fn spot(&self, u: i32, v: i32) -> u32 {
        u.wrapping_add(v << self.v_shift()) as u32
    }

    /// The texel at a spot.
    #[inline(always)]
    pub fn texel(&self, spot: u32) -> u8 {
        // The shift brings the column next to the row, and pushes its copy of the row out.
        let both = spot & self.mask;
        let index = (both | both << Self::FRACTION) >> (2 * Self::FRACTION);
        // SAFETY: `new` made a mask that leaves only a column and a row of the texels.
        unsafe { *self.texels.get_unchecked(index as usize) }
    }
}

/// The u and v of each corner of a polygon. None is larger than [`Uvs::LARGEST`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Uvs(pub [[i16; 2]; 4]);

impl Uvs {
    /// It keeps the difference between two corners within 16 bits.
    pub const LARGEST: i16 = 0x3FFF;
}

/// What a textured [`Part`](super::Part) has in place of colours and normals. The colour in each of
/// its polygons' styles is that polygon's own number in the part, less any multiple of 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexturedPart {
    /// It is read when the frame is presented, so it has to outlive the mesh.
    pub texture: &'static Texture,
    /// One for each polygon.
    pub uvs: &'static [Uvs],
    /// A step of those is 2 to this power, in 512ths of a texel.
    pub exponent: u8,
}

impl TexturedPart {
    /// The most that an exponent can be.
    pub const MOST_EXPONENT: u8 = 14;
}

/// The textures of a shape, and the code that draws them. Only a program with such a shape links it.
#[derive(Clone, Copy, Debug)]
pub struct Texturing {
    /// One for each of the shape's last parts. Its first part is never one, and may be empty.
    pub parts: &'static [TexturedPart],
    pub(crate) draw: fn(&mut Frame, &Shape, Color),
}

impl Texturing {
    /// These parts, drawn by the steps of `P`. Any pipeline gives the same picture, and the
    /// machine's own gives it soonest.
    pub const fn new<P: Pipeline>(parts: &'static [TexturedPart]) -> Self {
        Self { parts, draw: |frame, shape, tint| frame.draw_textured::<P>(shape, tint) }
    }
}

impl PartialEq for Texturing {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

//! From the corners of a face to its mapping, in products of 16 bits and with no division.

use super::{Perspective, Slope};
use crate::mesh::{Texture, TexturedPart, Uvs};
use crate::raster::arithmetic::{most, product, scale, size};
use crate::raster::{Corner, DISTANCE_RECIPROCALS, Face, Quad};

/// The bits by which the slopes of a [`Perspective`] are finer than its corners' values.
const PERSPECTIVE_BITS: i32 = 12;

/// The u and v of four corners, in 512ths of a texel.
pub(super) type FineUvs = [[i32; 2]; 4];

/// What the faces of one textured part share, for finding their affine mappings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fitting {
    /// [`TexturedPart::exponent`].
    pub exponent: u8,
    /// [`Texture::v_shift`].
    pub v_shift: u8,
    /// Whether a face's second and fourth corners are its polygon's fourth and second.
    pub is_mirrored: bool,
}

impl Fitting {
    /// A face whose size in subpixels, times the difference of its corners' depths, is at most this
    /// strays by about a pixel under an affine mapping.
    pub const SHALLOW: i32 = 3 << 16;

    #[inline(always)]
    pub(super) fn new(part: &TexturedPart, is_mirrored: bool) -> Self {
        const MOST: u8 = TexturedPart::MOST_EXPONENT;
        let exponent = if part.exponent < MOST { part.exponent } else { MOST };
        Self { exponent, v_shift: part.texture.v_shift() as u8, is_mirrored }
    }

    /// The slope of the spot over a face that has just been assembled from a polygon with these
    /// `uvs`. There is none if the face is too deep, or is a quad that no one slope fits.
    #[inline(always)]
    pub fn slope(self, face: &Face, uvs: &Uvs) -> Option<Slope> {
        let fit = Fit::new(&face.quad);
        // It is sorted by its nearest corner or by its farthest, and `next` is half way between them.
        if !fit.is_shallow(2 * size(face.depth as i32 - face.next as i32)) {
            return None;
        }
        let uvs = arranged(&uvs.0, &face.quad, self.is_mirrored);
        fit.affine(&uvs, self.exponent.into(), self.v_shift.into())
    }
}

/// What a polygon has at each corner, in the order of the corners of one of its faces.
#[inline(always)]
pub(super) fn arranged<T: Copy>(
    &[a, mut b, c, mut d]: &[T; 4],
    Quad(at): &Quad,
    is_mirrored: bool,
) -> [T; 4] {
    if is_mirrored {
        (b, d) = (d, b);
    }
    let is_third = |corner: &Corner| corner.x == at[2].x && corner.y == at[2].y;
    [a, if is_third(&at[1]) { c } else { b }, c, if is_third(&at[3]) { c } else { d }]
}

/// A quad, ready to have slopes fitted to values at its corners. Its diagonals span its mean plane,
/// and a triangle's own.
pub(super) struct Fit {
    diagonals: [[i16; 2]; 2],
    /// From a parallelogram's fourth corner to its own, unless it is a triangle.
    twist: Option<[i32; 2]>,
    /// From the centre of the top left pixel to the corners' mean, in 64ths of a pixel.
    middle: [i32; 2],
    /// 2^27 over the leading 13 bits of its area, and the bits that follow those.
    reciprocal: i16,
    exponent: i32,
}

impl Fit {
    #[inline(always)]
    pub fn new(Quad([a, b, c, d]): &Quad) -> Self {
        let first = [c.x.wrapping_sub(a.x), c.y.wrapping_sub(a.y)];
        let second = [d.x.wrapping_sub(b.x), d.y.wrapping_sub(b.y)];
        let area = product(first[1], second[0]).wrapping_sub(product(first[0], second[1]));
        let (mut area, mut exponent) = (most(area, 1) as u32, 19);
        if area >> 16 == 0 {
            (area, exponent) = (area << 16, exponent - 16);
        }
        if area >> 24 == 0 {
            (area, exponent) = (area << 8, exponent - 8);
        }
        if area >> 28 == 0 {
            (area, exponent) = (area << 4, exponent - 4);
        }
        if area >> 30 == 0 {
            (area, exponent) = (area << 2, exponent - 2);
        }
        if area >> 31 == 0 {
            (area, exponent) = (area << 1, exponent - 1);
        }
        let (even, odd) = (
            [a.x as i32 + c.x as i32, a.y as i32 + c.y as i32],
            [b.x as i32 + d.x as i32, b.y as i32 + d.y as i32],
        );
        let is_triangle = b.x == c.x && b.y == c.y || d.x == c.x && d.y == c.y;
        Self {
            diagonals: [first, second],
            twist: if is_triangle { None } else { Some([even[0] - odd[0], even[1] - odd[1]]) },
            middle: [even[0] + odd[0] - 32, even[1] + odd[1] - 32],
            reciprocal: DISTANCE_RECIPROCALS[(area >> 19) as usize & 4095],
            exponent,
        }
    }

    /// Whether an affine mapping will do, if its corners' depths differ by so much.
    #[inline(always)]
    pub fn is_shallow(&self, depths: i32) -> bool {
        let [[a, b], [c, d]] = self.diagonals;
        let extent =
            most(most(size(a as i32), size(b as i32)), most(size(c as i32), size(d as i32)));
        product(extent as i16, (depths >> 2) as i16) <= Fitting::SHALLOW / 4
    }

    /// The slope of `values` times 2^`up`, whose origin is the pixel of the quad's middle. There is
    /// none if it misses the corners by more than about a pixel and a quarter of `slack`.
    #[inline(always)]
    fn slope(&self, [a, b, c, d]: [i16; 4], up: i32, slack: i32) -> Option<Slope> {
        let ([first, second], rises) = (self.diagonals, [c.wrapping_sub(a), d.wrapping_sub(b)]);
        let across = product(rises[1], first[1]).wrapping_sub(product(rises[0], second[1]));
        let down = product(rises[0], second[0]).wrapping_sub(product(rises[1], first[0]));
        let (across, down) = (scale(self.reciprocal, across), scale(self.reciprocal, down));
        let shift = self.exponent + 7 - up;
        let (across, down) = if shift > 0 {
            (((across >> (shift - 1)) + 1) >> 1, ((down >> (shift - 1)) + 1) >> 1)
        } else {
            (across << -shift, down << -shift)
        };
        let (even, odd) = (a as i32 + c as i32, b as i32 + d as i32);
        if let Some([x, y]) = self.twist {
            let expected = (across >> 4).wrapping_mul(x).wrapping_add((down >> 4).wrapping_mul(y));
            let miss = size(((even - odd) << up).wrapping_sub(expected));
            if (miss.wrapping_sub(slack) >> 2) > size(across).wrapping_add(size(down)) {
                return None;
            }
        }
        let [x, y] = self.middle;
        let within = across.wrapping_mul(x & 63).wrapping_add(down.wrapping_mul(y & 63));
        Some(Slope { origin: ((even + odd) << up >> 2).wrapping_sub(within >> 6), across, down })
    }

    /// Moves a slope's origin from the quad's middle to the screen's corner.
    #[inline(always)]
    fn on_screen(&self, Slope { origin, across, down }: Slope) -> Slope {
        let [x, y] = self.middle;
        let way = across.wrapping_mul(x >> 6).wrapping_add(down.wrapping_mul(y >> 6));
        Slope { origin: origin.wrapping_sub(way), across, down }
    }

    /// The slope of the spot, for `uvs` in steps of 2^`exponent`. Only a triangle always has one.
    #[inline(always)]
    fn affine(&self, uvs: &[[i16; 2]; 4], exponent: i32, v_shift: u32) -> Option<Slope> {
        const TEXEL: i32 = 1 << Texture::FRACTION;
        let [a, b, c, d] = uvs;
        let u = self.slope([a[0], b[0], c[0], d[0]], exponent, TEXEL)?;
        let v = self.slope([a[1], b[1], c[1], d[1]], exponent, TEXEL)?;
        Some(self.on_screen(Slope {
            origin: u.origin.wrapping_add(v.origin << v_shift),
            across: u.across.wrapping_add(v.across << v_shift),
            down: u.down.wrapping_add(v.down << v_shift),
        }))
    }

    /// As [`affine`](Self::affine), for uvs of any size.
    pub fn fine_affine(&self, uvs: &FineUvs, texture: &Texture) -> Option<Slope> {
        let [u, v] = uvs[0];
        let (short, exponent) = narrowed(uvs.map(|[s, t]| [s.wrapping_sub(u), t.wrapping_sub(v)]));
        let slope = self.affine(&short, exponent, texture.v_shift())?;
        Some(Slope { origin: slope.origin.wrapping_add(texture.spot(u, v) as i32), ..slope })
    }

    /// The mapping for corners at these [depths](crate::raster::Point::depth). Only a triangle
    /// always has one.
    pub fn perspective(
        &self,
        uvs: &FineUvs,
        depths: &[u16; 4],
        texture: &Texture,
    ) -> Option<Perspective> {
        let mut nearest = 0;
        for corner in 1..4 {
            if depths[corner] < depths[nearest & 3] {
                nearest = corner;
            }
        }
        // Counting from the nearest corner keeps the numbers small where texels are large.
        let ([u, v], doublings) = (uvs[nearest & 3], depths[nearest & 3] >> 11);
        let (mut nearness, mut scaled) = ([0; 4], [[0; 2]; 4]);
        for corner in 0..4 {
            let (depth, [s, t]) = (depths[corner], uvs[corner]);
            let reciprocal = i32::from(DISTANCE_RECIPROCALS[usize::from(depth & 2047) * 2 + 1]);
            let own = most(reciprocal >> ((depth >> 11) - doublings), 1) as i16;
            nearness[corner] = own;
            scaled[corner] = [scale(own, s.wrapping_sub(u)), scale(own, t.wrapping_sub(v))];
        }
        let ([a, b, c, d], exponent) = narrowed(scaled);
        Some(Perspective {
            nearness: self.fine_slope(nearness)?,
            scaled: [
                self.fine_slope([a[0], b[0], c[0], d[0]])?,
                self.fine_slope([a[1], b[1], c[1], d[1]])?,
            ],
            base: texture.spot(u, v),
            exponent: exponent as u32,
        })
    }

    #[inline(never)]
    fn fine_slope(&self, values: [i16; 4]) -> Option<Slope> {
        // Depths have 11 bits of fraction, so each corner's nearness is off by up to 8.
        let slope = self.slope(values, PERSPECTIVE_BITS, 32 << PERSPECTIVE_BITS)?;
        Some(self.on_screen(slope))
    }
}

/// The values in 15 bits, and the bits that they lost.
#[inline(never)]
fn narrowed(values: FineUvs) -> ([[i16; 2]; 4], i32) {
    let (mut bits, mut exponent, mut short) = (0, 0, [[0; 2]; 4]);
    for &[u, v] in &values {
        bits |= size(u) | size(v);
    }
    while bits as u32 >> exponent >= 0x3FFF {
        exponent += 1;
    }
    for (short, &[u, v]) in short.iter_mut().zip(&values) {
        *short = [(u >> exponent) as i16, (v >> exponent) as i16];
    }
    (short, exponent)
}

//! A mesh as the software renderer reads it: convex polygons over shared positions.

use super::Texturing;
use crate::fixed::{Fixed, Vector};
use crate::vertex::{Color, Normal};

/// A mesh as polygons, in parts so small that the renderer needs no more memory for a large mesh
/// than for a small one. Each part takes the next items of the other four arrays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape<'a> {
    /// The parts.
    pub parts: &'a [Part],
    /// The places of the vertices.
    pub offsets: &'a [Offset],
    /// The normals of the vertices that smooth polygons use, which come first in their part.
    pub normals: &'a [Normal],
    /// The polygons.
    pub polygons: &'a [Polygon],
    /// Their colours.
    pub colors: &'a [Color],
    /// The point of the mesh's own space from which the offsets are measured.
    pub origin: Vector<Fixed>,
    /// A step of an offset is 2 to this power, in 65536ths of a unit. Meshes that were modelled on
    /// one grid therefore stay on it.
    pub exponent: i8,
    /// No offset is larger than this along any axis.
    pub reach: i16,
    /// Its textures, if it has any.
    pub texturing: Option<Texturing>,
}

impl Shape<'_> {
    /// No polygons, for a mesh that only 3D hardware or the vertex passes will read.
    pub const EMPTY: Self = Self {
        parts: &[],
        offsets: &[],
        normals: &[],
        polygons: &[],
        colors: &[],
        origin: Vector { x: Fixed::from_bits(0), y: Fixed::from_bits(0), z: Fixed::from_bits(0) },
        exponent: 0,
        reach: 0,
        texturing: None,
    };
}

/// How many items of each array of a [`Shape`] belong to one part, and the cube round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Shape` documents them")]
pub struct Part {
    pub offsets: u8,
    pub normals: u8,
    pub polygons: u8,
    pub colors: u8,
    /// The middle of the cube.
    pub center: Offset,
    /// Half its edge.
    pub reach: i16,
}

impl Part {
    /// The most vertices in a part.
    pub const VERTICES: usize = 60;
    /// The most colours in a part.
    pub const COLORS: usize = 32;
}

/// A vertex's x, y and z from its shape's origin, then a zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Offset(pub [i16; 4]);

impl Offset {
    /// The greatest length of an offset. It keeps every sum of the renderer within 32 bits.
    pub const LONGEST: i16 = 0x4040;

    /// The offset with these parts.
    pub const fn new(x: i16, y: i16, z: i16) -> Self {
        Self([x, y, z, 0])
    }
}

/// A convex quad or a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Polygon {
    /// Vertices of its part, anticlockwise from the front. A triangle repeats its last.
    pub corners: [u8; 4],
    /// What lights it when it has one shade, in 127ths.
    pub normal: [i8; 3],
    /// The number of its colour in the part, plus any of the flags below.
    pub style: u8,
}

impl Polygon {
    /// The bits of a style that number the colour.
    pub const COLOR: u8 = 0x1F;
    /// It is sorted by its farthest corner, so that it never covers what stands before it. Other
    /// polygons are sorted by their nearest.
    pub const WALL: u8 = 0x20;
    /// With `WALL`: it is sorted farther back still, behind what stands across its far edge.
    pub const GROUND: u8 = 0x40;
    /// Its corners have normals of their own, for Gouraud shading.
    pub const SMOOTH: u8 = 0x80;

    /// The polygon whose fields are these bytes in turn.
    pub const fn from_bytes([a, b, c, d, x, y, z, style]: [u8; 8]) -> Self {
        Self { corners: [a, b, c, d], normal: [x as i8, y as i8, z as i8], style }
    }
}

//! Meshes in the form that is drawn in place, from ROM.

pub(crate) mod animation;
mod bounds;
mod group;
mod shape;
mod strips;
mod texture;

pub use animation::{Animation, Clip, Piece, Pose, Socket, Weights};
pub use bounds::Bounds;
pub use group::{Group, Wrap};
pub use shape::{Offset, Part, Polygon, Shape};
pub use strips::Strips;
pub use texture::{Texture, TexturedPart, Texturing, Uvs};

use crate::vertex::{Color, Scalar};

/// The most vertices in a mesh, so that an index fits 16 bits.
pub const MAX_VERTICES: usize = 65535;

/// A triangle mesh, usually from a target's `include_mesh!`.
///
/// The software renderer draws its `shape`. The other fields are for 3D hardware and the vertex
/// passes: each attribute is an array of its own, so a pass reads only what it needs.
#[derive(Debug)]
pub struct Mesh<'a, S: Scalar> {
    /// Each vertex's place in the cube of `bounds`.
    pub positions: &'a [S::Position],
    /// Each vertex's normal.
    pub normals: &'a [S::Normal],
    /// Each vertex's colour, or empty.
    pub colors: &'a [Color],
    /// Each vertex's texture coordinates, from the texture's top left corner, or empty.
    pub uvs: &'a [[f32; 2]],
    /// The triangles.
    pub strips: Strips<'a>,
    /// The materials of the strips, in their order. With none, all are opaque and have no texture.
    pub groups: &'a [Group],
    /// The space it takes.
    pub bounds: Bounds,
    /// The same surface as polygons.
    pub shape: Shape<'a>,
    /// Its clips, if it has any. The fields above are the mesh at rest.
    pub animation: Option<&'a Animation<'a, S>>,
}

impl<S: Scalar> Clone for Mesh<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Scalar> Copy for Mesh<'_, S> {}

/// An array that starts on a 32-byte cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct CacheAligned<T>(pub T);

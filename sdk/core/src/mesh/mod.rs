//! 3D models, in the form that is drawn straight from ROM.
//!
//! A [`Mesh`] is a model that `include_mesh!` has converted from a glTF or OBJ file while the program
//! compiled. By default it is centred on the origin and scaled to a radius of 1; with `scale = 1` it
//! keeps the file's own coordinates. [`Graphics::draw`](crate::Graphics::draw) draws it, as many times
//! in a frame as you like.
//!
//! # Textures
//!
//! A *texture* is a picture that is wrapped over a mesh's faces, and a *texel* is one of its pixels.
//! A game does not load or bind textures. Give the model's material a PNG or JPEG in your modelling
//! program, and `include_mesh!` converts it and stores it with the mesh. The colour that `draw` is
//! given multiplies the texture, so `Color::WHITE` shows it as it was painted.
//!
//! The software renderer reduces each texture to 16 colours and at most 128x128 texels, and does not
//! draw texels that are less than half opaque. A textured face takes several times as long to fill
//! as a plain one. The option `textured = false` gives each face its mean colour instead.
//!
//! # Animation
//!
//! A [`Clip`] is one named movement from a glTF file, such as a walk. It gives the [`Pose`] for a
//! time, and [`draw_posed`](crate::Graphics::draw_posed) draws the mesh in that pose. A [`Socket`] is
//! a node, such as a hand, to which another mesh can be attached.
//!
//! ```
//! use tinpan::fixed::Matrix;
//! use tinpan::{Color, Graphics, Mesh};
//!
//! // With `static HERO: Mesh = include_mesh!("assets/hero.glb");`, pass `&HERO`.
//! fn walk<G: Graphics>(graphics: &mut G, hero: &Mesh<G::Scalar>, milliseconds: u32) {
//!     let pose = hero.clip("walk").looped(milliseconds);
//!     graphics.draw_posed(hero, pose, &Matrix::IDENTITY, Color::WHITE);
//! }
//! ```
//!
//! The other types here are the stored format, which only a renderer or a converter needs.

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

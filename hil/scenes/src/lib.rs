//! Scenes that any [`Graphics`] can draw: a machine's, or the harness's ray caster.
#![no_std]

pub mod canyon;
pub mod room;

use tinpan::fixed::{Fixed, Real, Vector};
use tinpan::{Graphics, Mesh};

/// The meshes in this crate's `assets/`, at a scale of 1, in the order of [`Model::FILES`].
pub type Meshes<'a, G> = [Mesh<'a, <G as Graphics>::Scalar>; Model::FILES.len()];

/// One of the [`Meshes`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is its file")]
pub enum Model {
    Tile,
    Tree,
    Coin,
    Rock,
    Ship,
    Body,
    Leg,
    Slab,
    Crate,
    Paving,
    Fence,
}

impl Model {
    /// The name of each one's OBJ file.
    pub const FILES: [&str; 11] =
        ["tile", "tree", "coin", "rock", "ship", "body", "leg", "slab", "crate", "paving", "fence"];
}

/// From 256ths of a unit.
fn length<R: Real>(steps: i32) -> R {
    R::from_fixed(Fixed::from_bits(steps << 8))
}

fn at<R: Real>(x: i32, y: i32, ahead: i32) -> Vector<R> {
    Vector::new(length(x), length(y), length(-ahead))
}

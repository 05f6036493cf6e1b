//! Numbers, angles, vectors and matrices, for placing things in a 3D world.
//!
//! # Fixed point
//!
//! Most of Tinpan's machines have no floating-point unit, so they calculate with [`Fixed`]. That is
//! a 32-bit integer which counts 65536ths, a format known as 16.16. It runs from -32768 to just under
//! 32768, and a result outside that range stops at the nearest end. The Dreamcast uses `f32`.
//!
//! The trait [`Real`] covers both. In `tinpan-game`, `Number` is whichever the machine uses, so a
//! game that makes its numbers with `Number::whole` and `Number::ratio` builds everywhere.
//!
//! ```
//! use tinpan::fixed::{Angle, Fixed, Real};
//!
//! let speed = Fixed::ratio(3, 2); // 1.5
//! let distance = speed * Fixed::whole(4);
//! assert_eq!(distance, Fixed::whole(6));
//! assert_eq!(distance.to_bits() >> 16, 6); // The whole part, as an integer.
//! assert_eq!(Fixed::sin(Angle::degrees(90)), Fixed::ONE);
//! ```
//!
//! Division is slow on these CPUs, and `ratio` divides. In a loop, multiply by a reciprocal that you
//! worked out before it.
//!
//! # Angles
//!
//! An [`Angle`] is a `u16` in which 65536 is a whole turn, so adding angles wraps round by itself.
//!
//! # Vectors and matrices
//!
//! A [`Vector`] is a point or a direction. Space is right-handed: x points right, y up, and z towards
//! a viewer who has not turned. A positive rotation is anticlockwise, as seen from the positive end
//! of its axis.
//!
//! A [`Matrix`] scales, turns and moves points. The matrix that places a mesh in the world is called
//! its *model matrix*. `a * b` applies `b` first, so read a product from right to left. The usual
//! order is to scale, then turn, then move:
//!
//! ```
//! use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
//!
//! let model = Matrix::translation(Vector::whole(0, 1, 0))
//!     * Matrix::rotation_y(Angle::degrees(90))
//!     * Matrix::scale(Fixed::whole(2));
//! // The nose of a model that faces +z now points along +x.
//! assert_eq!(model.point(Vector::whole(0, 0, 1)), Vector::whole(2, 1, 0));
//! ```
//!
//! [`Camera`](crate::Camera) says how to look at what you have placed.

/// Gives a type `+=` or its like, from the plain operator.
macro_rules! assign_by_operator {
    ([$($generics:tt)*] $type:ty, $assign:ident<$other:ty>::$method:ident, $operator:tt) => {
        impl<$($generics)*> $assign<$other> for $type {
            #[inline]
            fn $method(&mut self, other: $other) {
                *self = *self $operator other;
            }
        }
    };
}

mod angle;
mod matrix;
mod number;
mod product;
mod real;
mod root;
mod vector;

pub use angle::Angle;
pub use matrix::Matrix;
pub use number::Fixed;
pub use real::Real;
pub use vector::Vector;

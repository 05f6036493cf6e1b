//! Numbers, angles, vectors and matrices, in 16.16 fixed point or `f32`.
//!
//! ```
//! use tinpan::fixed::{Angle, Fixed, Matrix, Vector};
//!
//! let turn = Matrix::<Fixed>::rotation_z(Angle::degrees(90));
//! let place = Matrix::translation(Vector::whole(0, 0, -3)) * turn;
//! assert_eq!(place.point(Vector::whole(1, 0, 0)), Vector::whole(0, 1, -3));
//! ```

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

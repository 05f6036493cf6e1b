//! The steps of a vertex pipeline, for a program that writes its own renderer. A game that draws
//! with [`Graphics`](crate::Graphics) needs only [`Color`] and [`Lighting`] from here.
//!
//! A *pass* does one job, such as skinning, lighting or projection, to a whole slice of vertices.
//! [`Passes`] has a method for each. A machine overrides those that it has asm for, and the portable
//! version of each is its specification. A [`Scalar`] chooses the arithmetic, and with it the formats
//! of positions and normals: [`Short`] for 16-bit multiplies, `Fixed` for 32-bit ones, or `f32`.
//!
//! ```
//! use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
//! use tinpan::vertex::*;
//!
//! let lens = Matrix::perspective(Angle::degrees(90), Fixed::ONE);
//! let to_clip = lens * Matrix::translation(Vector::whole(0, 0, -2));
//! let projection = ShortProjection::new(&to_clip, Fixed::ratio(1, 4), Viewport::new(128, 128));
//! let mut out = [Projected::default()];
//! Portable::<Short>::project(&projection, &[Position::new(0, 0, 0)], &mut out);
//! assert_eq!((out[0].x / SUBPIXELS, out[0].y / SUBPIXELS, out[0].clip), (64, 64, Clip::NONE));
//! ```

mod clip;
mod color;
mod cull;
mod layout;
mod light;
mod passes;
mod project;
mod skin;

pub use clip::{Blend, ClipVertex, MAX_POLYGON_CORNERS, Polygon, clip_strip};
pub use color::Color;
pub use cull::{faces_viewer, facing_area, frustum_test};
pub use layout::{
    Clip, FloatNormal, FloatPosition, FloatProjected, GUARD_BAND, Normal, Position, Projected,
    SUBPIXELS, ScreenVertex, Stored, Viewport,
};
pub use light::{
    BrightnessTerms, FloatLights, Highlight, IntegerLights, Light, Lighting, Lights, MAX_LIGHTS,
};
pub use passes::{BLOCK, Passes, Portable, Scalar, Short};
pub use project::{FixedProjection, FloatProjection, Projection, ShortProjection};
pub use skin::{Bones, FloatBones, IntegerBones};

//! The software renderer: flat and Gouraud triangles, far to near, on a screen with a palette.
//!
//! A machine implements [`Surface`], and [`Renderer`] makes [`Graphics`](crate::Graphics) of it.
//!
//! ```
//! use tinpan::chunky::{Bytes, Chunky};
//! use tinpan::raster::{Corner, Triangle};
//!
//! let mut memory = [0; 32];
//! let mut picture = Chunky::<Bytes>::new(&mut memory, 8, 8);
//! let corner = |x: i16, y: i16| Corner { x: 16 * x, y: 16 * y, index: 7 };
//! Triangle([corner(0, 0), corner(8, 0), corner(0, 8)]).fill(&mut picture);
//! assert_eq!((picture.pixel(3, 3), picture.pixel(4, 4)), (Some(7), Some(0)));
//! ```

mod batch;
mod culling;
mod cut;
mod edge;
mod palette;
mod queue;
mod renderer;
mod stage;
mod surface;
mod triangle;

pub use batch::{Batch, BatchWords};
pub use culling::{Culled, Culling, CullingWords};
pub use queue::Workspace;
pub use renderer::Renderer;
pub use stage::{Restore, Stage};
pub use surface::{Offscreen, Surface};
pub use triangle::{Corner, ShadedRows, Triangle};

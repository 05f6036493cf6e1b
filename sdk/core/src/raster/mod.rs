//! The software renderer, which draws flat, Gouraud-shaded and textured polygons on a screen with a
//! palette. A game uses it through [`Graphics`](crate::Graphics); this module is for a new machine.
//!
//! `draw` only projects a mesh and queues its visible *faces*, which are triangles or quads.
//! `present` then sorts the queue with an *ordering table*, which is a list of faces for each depth,
//! and fills them from far to near.
//!
//! A machine implements [`Surface`], which is the screen, and [`Renderer`] does the rest.
//! A mesh's [`Shape`](crate::mesh::Shape) takes these steps, each a method of [`Pipeline`]:
//!
//! | Step | From | To |
//! |---|---|---|
//! | `place` | The [`View`] and the model's matrix | A [`Placement`], unless the mesh is out of view |
//! | `vertices` | The offsets and normals of one part | [`Point`]s on the screen |
//! | `assemble` | Its polygons | [`Face`]s, for those that face the viewer |
//! | `draw_polygon` | A polygon that needs clipping | More faces |
//! | `draw_textured_part` | A part with a texture | Faces, each with a [`Mapping`] |
//! | `sort`, `fill` | The frame's faces | An ordering table, and then [`Quad`]s on the surface |
//!
//! ```
//! use tinpan::chunky::{Bytes, Chunky};
//! use tinpan::raster::{Corner, Quad};
//!
//! let mut memory = [0; 32];
//! let mut picture = Chunky::<Bytes>::new(&mut memory, 8, 8);
//! let corner = |x: i16, y: i16| Corner { x: 16 * x, y: 16 * y };
//! Quad([corner(0, 0), corner(0, 8), corner(8, 0), corner(8, 0)]).fill(&mut picture, [7, 7]);
//! assert_eq!((picture.pixel(3, 3), picture.pixel(4, 4)), (Some(7), Some(0)));
//! ```

mod arithmetic;
mod backdrop;
mod billboards;
mod blit;
mod clip;
mod depth;
mod face;
mod fog;
mod frame;
mod order;
mod palette;
mod pipeline;
mod placement;
mod point;
mod quad;
mod queue;
mod record;
mod renderer;
mod sprites;
mod stage;
mod still;
mod surface;
mod texture;
mod view;
mod workspace;

pub use arithmetic::{DISTANCE_RECIPROCALS, HEIGHT_RECIPROCALS, ROOT_RECIPROCALS};
pub use blit::{Blit, Sampling};
pub use clip::{Outline, Plane};
pub use face::{Assembly, Face, GROUND_DEPTH, Progress};
pub use frame::Frame;
pub use order::{Batch, Buckets, Sorted, bound, sort};
pub use palette::{INK_PLACES, Palette};
pub use pipeline::Pipeline;
pub use placement::{LEAST_W, Placement, SCENERY_EXPONENT};
pub use point::{Point, Points};
pub use quad::{Corner, Quad};
pub use record::{Queued, Record};
pub use renderer::Renderer;
pub use stage::{Restore, Stage};
pub use surface::{Offscreen, Surface};
pub use texture::{Brush, Fitting, Mapping, Paints, Perspective, Slope};
pub use view::{Lamps, View};
pub use workspace::{Scratch, Store, Work, Workspace};

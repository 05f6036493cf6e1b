//! Textured faces.
//!
//! A textured [`Face`](super::Face) links a [`Mapping`], which says where on the texture each pixel
//! lies, and that links a *swatch*: the texture, and the palette's slot for each of its colours.
//! Both are records at the end of the queue. To fill the face, they become a [`Brush`].

mod brush;
mod fit;
mod mapping;
mod queuing;
pub(super) mod records;

pub use brush::Brush;
pub use fit::Fitting;
pub use mapping::{Mapping, Perspective, Slope};
pub use records::Paints;

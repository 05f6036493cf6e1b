//! From a mesh to the tile accelerator's vertices. A [`PowerVr`](crate::PowerVr) does this for
//! every mesh that it draws.
//!
//! Each block of vertices is painted by small passes in a scratch buffer, and then transformed,
//! divided and sent in one. The tile accelerator clamps and packs the colours of untextured
//! vertices itself.

mod clip;
mod fog;
mod kernels;
mod lit_skin;
mod material;
mod mesh;
mod passes;
mod pipeline;
mod scratch;
mod skin;

pub(crate) use fog::send_through_fog;
pub use kernels::sin_cos;
pub(crate) use material::FogRange;
pub use material::Material;
pub(crate) use mesh::{Lens, Placed};
pub use passes::Sh4Passes;
pub use pipeline::{Blocks, Pipeline};
pub(crate) use pipeline::{Job, MOST_OVERRUN};

/// The most vertices in a block.
pub const MAX_BLOCK: usize = 128;

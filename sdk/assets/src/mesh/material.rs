//! What a face looks like, beyond the colours of its corners.

pub use tinpan::mesh::Wrap;

/// What alpha means, in a face's colours and texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "models"), expect(dead_code, reason = "only textures have a mask"))]
pub enum Alpha {
    /// It is always 255.
    #[default]
    Opaque,
    /// It is 0 where the texture has holes, and 255 elsewhere.
    Mask,
    /// What is behind shows through.
    Blend,
}

/// A face's texture and how it is applied. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Material {
    /// Its place among the mesh's textures. It is multiplied by the corners' colours.
    pub texture: Option<usize>,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Texels are to be seen as squares, as in pixel art.
    pub is_nearest: bool,
    pub alpha: Alpha,
}

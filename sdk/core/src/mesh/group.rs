//! The materials of a mesh, as 3D hardware draws them.

/// What a texture shows outside the square from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The same again.
    #[default]
    Repeat,
    /// Its edge.
    Clamp,
    /// Itself, mirrored each time.
    Mirror,
}

/// The next strips of a mesh, which all have one material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Group {
    /// How many strips it has.
    pub strips: u16,
    /// How many indices those have.
    pub indices: u16,
    /// Its texture, in the format of [`twiddled`](crate::twiddled). Keep that in a `static`: a
    /// renderer knows a texture by its address.
    pub texture: Option<&'static [u8]>,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether texels are seen as squares, as in pixel art.
    pub is_nearest: bool,
    /// Whether the alpha of its vertex colours lets what is behind show through.
    pub is_translucent: bool,
}

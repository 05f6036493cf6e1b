//! The cases that only the Dreamcast has.

/// What such a case does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// Times loops whose cycles on a console are published.
    PublishedLoops,
    /// The same for routines that the model's constants did not come from.
    UnseenRoutines,
    /// Times an unlit mesh that is in the cache.
    Cached,
    /// Times 10,000 vertices from RAM.
    Streamed(Lit),
    /// The same under one light, in blocks of another kind than the default.
    Blocks {
        /// In a block.
        vertices: usize,
        /// Whether the passes work in the cache's scratchpad.
        scratchpad: bool,
    },
    /// The same with no blocks or passes.
    OneLoop,
    /// Times 10,000 vertices from RAM under one light, each of which follows two bones.
    Skinned,
    /// Times lit triangles that all cross the near plane.
    Clipped,
    /// Times as many lit meshes as a frame holds.
    FullFrame,
    /// Checks each list, kind of texture and kind of sprite on the screen.
    Materials,
    /// Compares the passes that write to memory with the portable ones.
    Passes,
    /// Times meshes of four lit triangles.
    SmallMeshes,
    /// Compares what seeded scenes send with the portable passes and clipper.
    Pipeline,
    /// Checks the frame rate, and textures on the screen.
    Picture,
    /// Calls each asm routine with known values in the registers that it has to keep.
    SavedRegisters,
    /// Reads a controller at rest.
    Controller,
}

/// The light on a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lit {
    /// None: it has one colour.
    Not,
    /// Ambient, and one light.
    Diffuse,
    /// The same with a highlight.
    Specular,
}

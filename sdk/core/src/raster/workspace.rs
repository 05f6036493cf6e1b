//! The renderer's memory.

use core::mem::MaybeUninit;

use super::order::Buckets;
use super::palette::PaletteMemory;
use super::queue::SPARE;
use super::{Assembly, Face, Outline};

/// The memory in which a [`Renderer`](super::Renderer) gathers a frame: 28 bytes for each of
/// `TRIANGLES` faces that are in view and face the viewer, and 7 KB. A quad counts as one face.
///
/// `VERTICES` has no effect, as a mesh of any size is drawn in the same memory.
#[derive(Debug)]
pub struct Workspace<const VERTICES: usize, const TRIANGLES: usize> {
    pub(super) scratch: Scratch,
    pub(super) store: Store<TRIANGLES>,
}

impl<const VERTICES: usize, const TRIANGLES: usize> Workspace<VERTICES, TRIANGLES> {
    /// An empty one.
    #[expect(clippy::new_without_default, reason = "it belongs in a static, not on a stack")]
    pub const fn new() -> Self {
        Self { scratch: Scratch::new(), store: Store::new() }
    }
}

/// The small and busy part of a [`Workspace`], for a machine with a little fast memory.
#[derive(Debug)]
pub struct Scratch {
    pub(super) assembly: Assembly,
    pub(super) outlines: [Outline; 3],
    pub(super) buckets: Buckets,
}

impl Scratch {
    /// One of zeros.
    #[expect(clippy::new_without_default, reason = "it belongs in a static, not on a stack")]
    pub const fn new() -> Self {
        Self { assembly: Assembly::ZERO, outlines: [Outline::EMPTY; _], buckets: [0; _] }
    }
}

/// The rest of a [`Workspace`]. It needs no initialising.
#[derive(Debug)]
pub struct Store<const TRIANGLES: usize> {
    palette: MaybeUninit<PaletteMemory>,
    faces: MaybeUninit<Faces<TRIANGLES>>,
}

#[repr(C)]
struct Faces<const TRIANGLES: usize>([Face; TRIANGLES], [Face; SPARE]);

impl<const TRIANGLES: usize> Store<TRIANGLES> {
    /// One that is not initialised.
    #[expect(clippy::new_without_default, reason = "it belongs in a static, not on a stack")]
    pub const fn new() -> Self {
        const { assert!(TRIANGLES <= 65000, "the most triangles in a frame is 65000") };
        Self { palette: MaybeUninit::uninit(), faces: MaybeUninit::uninit() }
    }

    pub(super) fn open(&mut self) -> (&mut PaletteMemory, &mut [Face]) {
        // SAFETY: both hold only integers, for which zeros are valid, and the two arrays of
        // `Faces` lie end to end.
        unsafe {
            self.palette.as_mut_ptr().write_bytes(0, 1);
            self.faces.as_mut_ptr().write_bytes(0, 1);
            let faces = self.faces.as_mut_ptr().cast();
            (
                self.palette.assume_init_mut(),
                core::slice::from_raw_parts_mut(faces, TRIANGLES + SPARE),
            )
        }
    }
}

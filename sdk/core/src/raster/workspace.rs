//! The renderer's memory.

use core::mem::MaybeUninit;

use super::order::Buckets;
use super::palette::PaletteMemory;
use super::queue::{Queue, SPARE};
use super::{Assembly, Face, Frame, Outline, Palette, View};
use crate::Scene;
use crate::fixed::{Fixed, Matrix};
use crate::vertex::{Lighting, Viewport};

/// The memory in which a [`Renderer`](super::Renderer) gathers a frame: 28 bytes for each of
/// `TRIANGLES` faces that are in view and face the viewer, and 15 KB. A quad counts as one face.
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
    /// It is kept here and not in the renderer, which a program's stack may hold several copies of.
    frame: MaybeUninit<Frame<'static>>,
}

// SAFETY: the frame's references are read only through the renderer that has just written them.
unsafe impl Send for Scratch {}
// SAFETY: a shared reference gives nothing.
unsafe impl Sync for Scratch {}

/// What the steps from a mesh to its faces pass to each other.
#[derive(Debug)]
pub struct Work {
    pub(super) assembly: Assembly,
    pub(super) outlines: [Outline; 3],
    pub(super) buckets: Buckets,
}

impl Work {
    /// One of zeros.
    pub const ZERO: Self =
        Self { assembly: Assembly::ZERO, outlines: [Outline::EMPTY; _], buckets: [0; _] };
}

impl Scratch {
    /// An empty one.
    #[expect(clippy::new_without_default, reason = "it belongs in a static, not on a stack")]
    pub const fn new() -> Self {
        Self { frame: MaybeUninit::uninit() }
    }

    /// An empty frame for a screen of so many `colors`.
    #[inline(never)]
    pub(super) fn open<'m>(
        &'m mut self,
        (work, palette, faces): Memory<'m>,
        viewport: Viewport,
        colors: usize,
    ) -> &'m mut Frame<'m> {
        // SAFETY: only the lifetime differs, and the place counts as empty once that ends.
        let place = unsafe { &mut *(&raw mut self.frame).cast::<MaybeUninit<Frame<'m>>>() };
        place.write(Frame {
            scratch: work,
            queue: Queue::new(faces),
            view: View::new(viewport),
            is_plain: true,
            shine: None,
            palette: Palette::new(colors, palette),
        })
    }
}

/// What a [`Store`] lends to a frame.
type Memory<'m> = (&'m mut Work, &'m mut PaletteMemory, &'m mut [Face]);

/// The scene, and what the view was last set from.
#[derive(Debug)]
pub(super) struct Setting {
    pub scene: Scene<Fixed>,
    /// The camera's matrix and its zoom.
    pub aimed: Option<(Matrix<Fixed>, Fixed)>,
    pub lit: Option<Lighting<Fixed>>,
}

/// The rest of a [`Workspace`]. It needs no initialising.
#[derive(Debug)]
pub struct Store<const TRIANGLES: usize> {
    setting: MaybeUninit<Setting>,
    work: MaybeUninit<Work>,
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
        Self {
            setting: MaybeUninit::uninit(),
            work: MaybeUninit::uninit(),
            palette: MaybeUninit::uninit(),
            faces: MaybeUninit::uninit(),
        }
    }

    pub(super) fn open(&mut self, scene: Scene<Fixed>) -> (&mut Setting, Memory<'_>) {
        let setting = self.setting.write(Setting { scene, aimed: None, lit: None });
        // SAFETY: both hold only integers and optional references, for which zeros are valid, and the two arrays of
        // `Faces` lie end to end.
        unsafe {
            self.palette.as_mut_ptr().write_bytes(0, 1);
            self.faces.as_mut_ptr().write_bytes(0, 1);
            let faces =
                core::slice::from_raw_parts_mut(self.faces.as_mut_ptr().cast(), TRIANGLES + SPARE);
            (setting, (self.work.write(Work::ZERO), self.palette.assume_init_mut(), faces))
        }
    }
}

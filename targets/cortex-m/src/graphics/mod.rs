//! Lit meshes in a frame buffer of palette indices, for any display.
//!
//! ```
//! use tinpan_cortex_m::graphics::{FrameBuffer, Renderer};
//! use tinpan_cortex_m::prelude::*;
//! use tinpan_cortex_m::tinpan::raster::Workspace;
//!
//! static RING: Mesh = include_mesh!("../../assets/ring.obj");
//!
//! let (mut pixels, mut workspace) = ([0; 64 * 64 / 2], Workspace::<128, 128>::new());
//! let mut lit = 0;
//! let screen = FrameBuffer::new(&mut pixels, 64, 64, |picture| {
//!     lit = picture.colors().filter(|&color| color != Color::BLACK).count();
//! });
//! let mut graphics = Renderer::new(screen, &mut workspace);
//! graphics.draw(&RING, &Matrix::IDENTITY, Color::WHITE);
//! graphics.present();
//! assert!(lit > 1000);
//! ```

#[cfg(kernel = "dsp")]
mod dsp;

use tinpan::Color;
use tinpan::chunky::{Area, Bytes, Canvas, Chunky};
use tinpan::fixed::Fixed;
use tinpan::mesh::{Offset, Polygon};
use tinpan::raster::{Assembly, Face, Pipeline, Progress, Restore, Surface};
use tinpan::vertex::Normal;

/// [`Graphics`](tinpan::Graphics) on a [`FrameBuffer`].
pub type Renderer<'m, F> = tinpan::raster::Renderer<'m, FrameBuffer<'m, F>, Fixed, CortexPasses>;

/// A [`Renderer`] with a backdrop.
pub type Stage<'m, F> = tinpan::raster::Stage<'m, FrameBuffer<'m, F>, Fixed, CortexPasses>;

/// The vertex passes and the renderer's steps for the CPU that is compiled for. On ARMv7E-M, the
/// projection of each is asm.
#[derive(Clone, Copy, Debug)]
pub struct CortexPasses;

#[cfg(not(kernel = "dsp"))]
impl tinpan::vertex::Passes<Fixed> for CortexPasses {}

impl Pipeline for CortexPasses {
    fn vertices(assembly: &mut Assembly, offsets: &[Offset], normals: &[Normal]) {
        tinpan_arm::vertices(assembly, offsets, normals);
    }

    #[inline(always)]
    fn assemble(assembly: &Assembly, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
        tinpan_arm::assemble(assembly, polygons, faces)
    }
}

/// A finished picture.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    /// Pixels across.
    pub width: usize,
    /// A palette index for each pixel, row by row from the top.
    pub indices: &'a [u8],
    /// The colour of each index.
    pub palette: &'a [Color; 256],
}

impl Picture<'_> {
    /// The colour of each pixel, row by row from the top.
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        self.indices.iter().map(|&index| self.palette[usize::from(index)])
    }
}

/// A picture in RAM, a byte to a pixel, that is handed to a function when it is finished.
#[derive(Debug)]
pub struct FrameBuffer<'m, F> {
    canvas: Chunky<'m, Bytes>,
    palette: [Color; 256],
    show: F,
}

impl<'m, F: FnMut(Picture)> FrameBuffer<'m, F> {
    /// `show` sends each picture to the display.
    ///
    /// # Panics
    /// If `width` is odd, or `memory` has fewer than `width * height / 2` halfwords.
    pub fn new(memory: &'m mut [u16], width: u16, height: u16, show: F) -> Self {
        assert!(width.is_multiple_of(2), "the width must be even");
        Self { canvas: Chunky::new(memory, width, height), palette: [Color::BLACK; 256], show }
    }
}

impl<'m, F: FnMut(Picture)> Surface for FrameBuffer<'m, F> {
    type Canvas = Chunky<'m, Bytes>;
    const COLORS: usize = 256;

    fn canvas(&mut self) -> &mut Self::Canvas {
        &mut self.canvas
    }

    tinpan_arm::surface_methods!();

    fn set_color(&mut self, index: u8, color: Color) {
        self.palette[usize::from(index)] = color;
    }

    fn show(&mut self, _: Area) {
        let width = usize::from(self.canvas.stride());
        // SAFETY: these are the canvas's rows, which nothing writes while we borrow it.
        let indices = unsafe {
            core::slice::from_raw_parts(self.canvas.as_ptr(), width * self.canvas.height())
        };
        (self.show)(Picture { width, indices, palette: &self.palette });
    }
}

impl<F: FnMut(Picture)> Restore for FrameBuffer<'_, F> {
    const PAGES: usize = 1;

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        self.canvas.copy_area(backdrop, area.in_steps_of(4));
    }
}

/// Prepares an OBJ file at build time, as a [`Mesh`](tinpan::Mesh) in flash. The path starts at the
/// folder of the crate's `Cargo.toml`. The mesh is fitted to a radius of 1, unless `scale = N`
/// follows the path.
#[macro_export]
macro_rules! include_mesh {
    ($($arguments:tt)*) => {
        $crate::__macros::mesh!($crate::tinpan, Fixed, 65535, 65535, pipeline = $crate::graphics::CortexPasses,
            texture_side = 64, animation_bytes = 524_288, $($arguments)*)
    };
}

/// Prepares a PNG at build time, as an [`Image`](tinpan::Image). The path starts at the folder of
/// the crate's `Cargo.toml`. Options such as `frame = (16, 16)` may follow it.
#[macro_export]
macro_rules! include_image {
    ($($arguments:tt)*) => {
        $crate::__macros::image!($crate::tinpan, screen(160, 128, 256, 8), $($arguments)*)
    };
}

//! Lit meshes in 256 colours.

mod passes;

pub use passes::{Arm9Passes, Routine};
use tinpan::fixed::Fixed;
use tinpan::mesh::{Offset, Polygon};
use tinpan::raster::{Assembly, Face, Pipeline, Progress};
use tinpan::vertex::Normal;

use crate::phone::Pages;

/// What [`graphics!`](crate::graphics!) gives.
pub type Renderer = tinpan::raster::Renderer<'static, Pages, Fixed, Arm9Passes>;

/// A [`Renderer`] with a backdrop.
pub type Stage = tinpan::raster::Stage<'static, Pages, Fixed, Arm9Passes>;

impl Pipeline for Arm9Passes {
    fn vertices(assembly: &mut Assembly, offsets: &[Offset], normals: &[Normal]) {
        tinpan_arm::vertices(assembly, offsets, normals);
    }

    #[inline(always)]
    fn assemble(assembly: &Assembly, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
        tinpan_arm::assemble(assembly, polygons, faces)
    }
}

/// The faces in a frame that [`graphics!`](crate::graphics!) has room for, unless it is told.
pub const DEFAULT_TRIANGLES: usize = 4096;

/// Gives the screen's [`Graphics`](tinpan::Graphics). `triangles: N` may follow, for room for so
/// many visible faces in a frame.
///
/// ```no_run
/// # use tinpan_symbian::prelude::*;
/// static RING: Mesh = include_mesh!("../../assets/ring.obj");
/// # fn game(phone: Phone) {
/// let mut graphics = graphics!(phone.screen);
/// graphics.draw(&RING, &Matrix::rotation_y(Angle::degrees(30)), Color::WHITE);
/// graphics.present();
/// # }
/// ```
#[macro_export]
macro_rules! graphics {
    ($screen:expr $(, vertices: $vertices:expr)? $(, triangles: $triangles:expr)? $(,)?) => {{
        type Memory = $crate::tinpan::raster::Workspace<
            { [$($vertices,)? 0][0] },
            { [$($triangles,)? $crate::graphics::DEFAULT_TRIANGLES][0] },
        >;
        static mut MEMORY: Memory = Memory::new();
        let (screen, memory): ($crate::phone::Screen, _) = ($screen, &raw mut MEMORY);
        // SAFETY: this takes the only `Screen`, so it runs once.
        $crate::graphics::Renderer::new(screen.into_pages(), unsafe { &mut *memory })
    }};
}

/// Prepares an OBJ file at build time, as a [`Mesh`](tinpan::Mesh). The path starts at the folder
/// of the crate's `Cargo.toml`. The mesh is fitted to a radius of 1, unless `scale = N` follows
/// the path.
#[macro_export]
macro_rules! include_mesh {
    ($($arguments:tt)*) => {
        $crate::__macros::mesh!($crate::tinpan, Fixed, 16384, 32768, pipeline = $crate::graphics::Arm9Passes,
            $($arguments)*)
    };
}

/// Prepares a PNG at build time, as an [`Image`](tinpan::Image). The path starts at the folder of
/// the crate's `Cargo.toml`. Options such as `frame = (16, 16)` may follow it.
#[macro_export]
macro_rules! include_image {
    ($($arguments:tt)*) => {
        $crate::__macros::image!($crate::tinpan, screen(176, 208, 256, 5), $($arguments)*)
    };
}

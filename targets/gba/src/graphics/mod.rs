//! Lit meshes in mode 4. The asm runs from IWRAM, and is linked only if it is used.

mod pages;
mod passes;

pub use pages::Pages;
pub use passes::{Arm7Passes, Routine};
use tinpan::vertex::Short;

/// What [`graphics!`](crate::graphics!) gives.
pub type Renderer = tinpan::raster::Renderer<'static, Pages, Short, Arm7Passes>;

/// A [`Renderer`] with a backdrop.
pub type Stage = tinpan::raster::Stage<'static, Pages, Short, Arm7Passes>;

/// The largest workspace that [`graphics!`](crate::graphics!) puts in IWRAM.
pub const IWRAM_WORKSPACE_BYTES: usize = 12 * 1024;

/// Puts the screen in mode 4 and gives its [`Graphics`](tinpan::Graphics), with room for so many
/// vertices and visible triangles in a frame.
///
/// That [`Workspace`](tinpan::raster::Workspace) goes in IWRAM if it is at most
/// [`IWRAM_WORKSPACE_BYTES`](crate::graphics::IWRAM_WORKSPACE_BYTES), and otherwise in EWRAM.
///
/// ```no_run
/// # use tinpan_gba::prelude::*;
/// static RING: Mesh = include_mesh!("../../assets/ring.obj");
/// # fn game(gba: Gba) {
/// let mut graphics = graphics!(gba.screen, vertices: 128, triangles: 128);
/// graphics.draw(&RING, &Matrix::rotation_y(Angle::degrees(30)), Color::WHITE);
/// graphics.present();
/// # }
/// ```
#[macro_export]
macro_rules! graphics {
    ($screen:expr, vertices: $vertices:expr, triangles: $triangles:expr $(,)?) => {{
        type Memory = $crate::tinpan::raster::Workspace<{ $vertices }, { $triangles }>;
        static mut FAST: Memory = Memory::new();
        #[cfg_attr(target_arch = "arm", unsafe(link_section = ".ewram.workspace"))]
        static mut LARGE: Memory = Memory::new();
        let screen: $crate::Screen = $screen;
        let memory = if const { size_of::<Memory>() <= $crate::graphics::IWRAM_WORKSPACE_BYTES } {
            &raw mut FAST
        } else {
            &raw mut LARGE
        };
        // SAFETY: this takes the only `Screen`, so it runs once.
        $crate::graphics::Renderer::new(screen.into_pages(), unsafe { &mut *memory })
    }};
}

/// Prepares an OBJ file at build time, as a [`Mesh`](tinpan::Mesh) in ROM. The path starts at the
/// folder of the crate's `Cargo.toml`. The mesh is fitted to a radius of 1, unless `scale = N`
/// follows the path.
#[macro_export]
macro_rules! include_mesh {
    ($($arguments:tt)*) => {
        $crate::__macros::mesh!($crate::tinpan, Short, 6144, 12288, $($arguments)*)
    };
}

//! Lit meshes in mode 4. The asm runs from IWRAM, and is linked only if it is used.

mod blit;
pub(crate) mod flip;
mod objects;
mod pages;
mod passes;
mod pipeline;
mod texture;

pub use pages::Pages;
pub use passes::{Arm7Passes, Routine};
pub use texture::link_textures;
use tinpan::vertex::Short;

/// What [`graphics!`](crate::graphics!) gives.
pub type Renderer = tinpan::raster::Renderer<'static, Pages, Short, Arm7Passes>;

/// A [`Renderer`] with a backdrop.
pub type Stage = tinpan::raster::Stage<'static, Pages, Short, Arm7Passes>;

/// The faces in a frame that [`graphics!`](crate::graphics!) has room for, unless it is told.
pub const DEFAULT_TRIANGLES: usize = 1024;

/// Puts the screen in mode 4 and gives its [`Graphics`](tinpan::Graphics). `triangles: N` may follow
/// the screen, for room for so many visible faces in a frame: each takes 28 bytes of EWRAM.
///
/// ```no_run
/// # use tinpan_gba::prelude::*;
/// static RING: Mesh = include_mesh!("../../assets/ring.obj");
/// # fn game(gba: Gba) {
/// let mut graphics = graphics!(gba.screen);
/// graphics.draw(&RING, &Matrix::rotation_y(Angle::degrees(30)), Color::WHITE);
/// graphics.present();
/// # }
/// ```
#[macro_export]
macro_rules! graphics {
    ($screen:expr $(, vertices: $vertices:expr)? $(, triangles: $triangles:expr)? $(,)?) => {{
        use $crate::tinpan::raster::{Scratch, Store};
        #[cfg_attr(target_arch = "arm", unsafe(link_section = ".iwram.tinpan_gba_scratch"))]
        static mut SCRATCH: Scratch = Scratch::new();
        #[cfg_attr(target_arch = "arm", unsafe(link_section = ".noinit.tinpan_gba_faces"))]
        static mut STORE: Store<{ [$($triangles,)? $crate::graphics::DEFAULT_TRIANGLES][0] }> =
            Store::new();
        $(let _: usize = $vertices;)?
        let (screen, scratch, store): ($crate::Screen, _, _) =
            ($screen, &raw mut SCRATCH, &raw mut STORE);
        // SAFETY: this takes the only `Screen`, so it runs once.
        let (scratch, store) = unsafe { (&mut *scratch, &mut *store) };
        $crate::graphics::Renderer::from_parts(screen.into_pages(), scratch, store)
    }};
}

/// Prepares an OBJ file at build time, as a [`Mesh`](tinpan::Mesh) in ROM. The path starts at the
/// folder of the crate's `Cargo.toml`. The mesh is fitted to a radius of 1, unless `scale = N`
/// follows the path.
#[macro_export]
macro_rules! include_mesh {
    ($($arguments:tt)*) => {
        $crate::__macros::mesh!($crate::tinpan, Short, 6144, 12288, pipeline = $crate::graphics::Arm7Passes, $($arguments)*)
    };
}

/// Prepares a PNG at build time, as an [`Image`](tinpan::Image). The path starts at the folder of
/// the crate's `Cargo.toml`. Options such as `frame = (16, 16)` may follow it.
#[macro_export]
macro_rules! include_image {
    ($($arguments:tt)*) => {
        $crate::__macros::image!($crate::tinpan, screen(240, 160, 256, 5), $($arguments)*)
    };
}

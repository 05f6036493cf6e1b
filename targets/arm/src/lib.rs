//! The inner loops of the software renderer that Arm CPUs share: all of them for the ARM9 and the
//! Cortex-M4, and [`light`] and [`assemble`] for the GBA too. Each equals its portable version, which it calls on any other CPU.
#![no_std]

use tinpan::chunky::{Bytes, Canvas, Chunky};
use tinpan::mesh::Offset;
use tinpan::raster::{Assembly, Blit, Brush, Quad};
use tinpan::vertex::Normal;

#[cfg(any(fill, iwram))]
mod assemble;
#[cfg(fill)]
mod blit;
#[cfg(fill)]
mod fill;
#[cfg(dsp)]
mod project;
#[cfg(fill)]
mod texture;

#[cfg(any(fill, iwram))]
pub use assemble::{assemble, light};

/// [`Placement::light`](tinpan::raster::Placement::light).
#[cfg(not(any(fill, iwram)))]
pub fn light(assembly: &mut Assembly, normals: &[Normal]) {
    assembly.placement.light(normals, &mut assembly.points);
}

/// [`Assembly::assemble`].
#[cfg(not(any(fill, iwram)))]
pub fn assemble(
    assembly: &Assembly,
    polygons: &[tinpan::mesh::Polygon],
    faces: &mut [tinpan::raster::Face],
) -> tinpan::raster::Progress {
    assembly.assemble(polygons, faces)
}

/// Sets every pixel to index 0.
pub fn clear(picture: &mut Chunky<Bytes>) {
    #[cfg(fill)]
    if let Some(rows) = fill::Rows::of(picture) {
        return rows.clear();
    }
    picture.fill_area(picture.area(), picture.ink(0));
}

/// [`Quad::fill`], with one index.
#[inline(always)]
pub fn fill(picture: &mut Chunky<Bytes>, quad: &Quad, index: u8) {
    #[cfg(fill)]
    if let Some(rows) = fill::Rows::of(picture) {
        return rows.fill(quad, index);
    }
    quad.fill(picture, [index; 2]);
}

/// [`Quad::shade`].
#[inline(always)]
pub fn shade(picture: &mut Chunky<Bytes>, quad: &Quad, indices: [u8; 4]) {
    #[cfg(fill)]
    if let Some(rows) = fill::Rows::of(picture) {
        return rows.shade(quad, indices);
    }
    quad.shade(picture, indices);
}

/// [`Brush::fill`], for a brush whose even and odd inks are alike.
#[inline(always)]
pub fn texture(picture: &mut Chunky<Bytes>, quad: &Quad, brush: &Brush) {
    #[cfg(fill)]
    match brush.texture.has_holes() {
        true => texture::fill::<1>(picture, quad, brush),
        false => texture::fill::<0>(picture, quad, brush),
    }
    #[cfg(not(fill))]
    brush.fill(quad, picture);
}

/// [`Blit::draw_scaled`].
#[inline(never)]
pub fn blit(picture: &mut Chunky<Bytes>, blit: &Blit, size: [u16; 2]) {
    #[cfg(fill)]
    blit::draw(picture, blit, size);
    #[cfg(not(fill))]
    blit.draw_scaled(picture, size);
}

/// [`Pipeline::vertices`](tinpan::raster::Pipeline::vertices).
#[inline(never)]
pub fn vertices(assembly: &mut Assembly, offsets: &[Offset], normals: &[Normal]) {
    #[cfg(dsp)]
    project::project(assembly, offsets);
    #[cfg(not(dsp))]
    assembly.placement.project(offsets, &mut assembly.points);
    light(assembly, normals);
}

/// The drawing methods of a [`Surface`](tinpan::raster::Surface) whose canvas is a
/// `Chunky<Bytes>`, each through this crate.
#[macro_export]
macro_rules! surface_methods {
    () => {
        fn clear(&mut self) {
            $crate::clear(self.canvas());
        }

        #[inline(always)]
        fn fill(&mut self, quad: &tinpan::raster::Quad, ink: [u8; 2]) {
            $crate::fill(self.canvas(), quad, ink[0]);
        }

        #[inline(always)]
        fn shade(&mut self, quad: &tinpan::raster::Quad, indices: [u8; 4]) {
            $crate::shade(self.canvas(), quad, indices);
        }

        #[inline(always)]
        fn texture(&mut self, quad: &tinpan::raster::Quad, brush: &tinpan::raster::Brush) {
            $crate::texture(self.canvas(), quad, brush);
        }

        fn blit(&mut self, blit: &tinpan::raster::Blit) {
            self.blit_scaled(blit, [blit.width, blit.height]);
        }

        fn blit_scaled(&mut self, blit: &tinpan::raster::Blit, size: [u16; 2]) {
            $crate::blit(self.canvas(), blit, size);
        }
    };
}

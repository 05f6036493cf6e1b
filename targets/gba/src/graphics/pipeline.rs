//! The renderer's steps as ARM code in IWRAM, where an instruction takes a third of the time.

use tinpan::Color;
use tinpan::chunky::Area;
use tinpan::fixed::{Fixed, Matrix};
use tinpan::mesh::{Offset, Polygon, Shape};
use tinpan::raster::*;
use tinpan::vertex::Normal;

use super::Arm7Passes;

/// Compiles each function for ARM state and IWRAM.
macro_rules! in_iwram {
    ($($section:literal $function:item)*) => {$(
        #[cfg_attr(target_arch = "arm", instruction_set(arm::a32))]
        #[cfg_attr(target_arch = "arm", unsafe(link_section = concat!(".iwram.tinpan_gba_", $section)))]
        #[inline(never)]
        $function
    )*};
}

impl Pipeline for Arm7Passes {
    in_iwram! {
        "draw" fn draw(frame: &mut Frame, shape: &Shape, model: &Matrix<Fixed>, color: Color) {
            frame.draw::<Self>(shape, model, color);
        }

        "place" fn place(own: &mut Placement, view: &View, model: &Matrix<Fixed>, shape: &Shape) -> bool {
            own.place(view, model, shape)
        }

        "vertices" fn vertices(assembly: &mut Assembly, offsets: &[Offset], normals: &[Normal]) {
            assembly.placement.project(offsets, &mut assembly.points);
            assembly.placement.light(normals, &mut assembly.points);
        }

        "assemble" fn assemble(assembly: &Assembly, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
            assembly.assemble(polygons, faces)
        }

        "polygon" fn draw_polygon(frame: &mut Frame, polygon: &Polygon, offsets: &[Offset]) {
            frame.draw_polygon::<Self>(polygon, offsets);
        }

        "clip" fn clip(outline: &Outline, plane: &Plane, inside: &mut Outline) -> bool {
            outline.clip(plane, inside)
        }

        "bound" fn bound(faces: &[Face]) -> Area {
            bound(faces)
        }

        "sort" fn sort(faces: &mut [Face], layer: i32, buckets: &mut Buckets) -> Sorted {
            sort(faces, layer, buckets)
        }

        "batch" fn fill(batch: Batch, surface: &mut impl Surface) {
            batch.fill(surface);
        }
    }
}

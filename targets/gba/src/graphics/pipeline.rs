//! The renderer's steps in IWRAM, where an instruction takes a third of the time: the busiest as
//! asm, and others as the portable code compiled for ARM state.

use core::mem::offset_of;

use tinpan::Color;
use tinpan::chunky::Area;
use tinpan::fixed::{Fixed, Matrix};
use tinpan::mesh::{Offset, Polygon, Shape};
use tinpan::raster::*;
use tinpan::vertex::Normal;

use super::Arm7Passes;

#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    include_str!("place.s"),
    include_str!("vertices.s"),
    include_str!("assemble.s"),
    VIEW_RESIDUE = const offset_of!(View, residue),
    VIEW_RESIDUE_BITS = const offset_of!(View, residue_bits),
    VIEW_NEAR = const offset_of!(View, near),
    VIEW_FAR = const offset_of!(View, far),
    VIEW_EXPONENT = const offset_of!(View, exponent),
    VIEW_LAMPS = const offset_of!(View, lamps),
    VIEW_ROWS = const offset_of!(View, rows),
    VIEW_HALF = const offset_of!(View, half),
    VIEW_IS_MIRRORED = const offset_of!(View, is_mirrored),
    NEAR = const offset_of!(Placement, near),
    SHIFT = const offset_of!(Placement, shift),
    DEPTH_BIAS = const offset_of!(Placement, depth_bias),
    LAMPS = const offset_of!(Placement, lamps),
    AMBIENT = const offset_of!(Placement, lamps.ambient),
    LAMP_COUNT = const offset_of!(Placement, lamps.count),
    ROWS = const offset_of!(Placement, rows),
    HALF = const offset_of!(Placement, half),
    IS_MIRRORED = const offset_of!(Placement, is_mirrored),
    STYLE = const offset_of!(Placement, style),
    FOG_DEPTH = const offset_of!(Assembly, fog_depth),
    FOG_SPAN = const offset_of!(Assembly, fog_span),
    SMOOTH = const offset_of!(Assembly, smooth),
    LAYER = const offset_of!(Assembly, layer),
    SLOTS = const offset_of!(Assembly, slots),
    POINTS = const offset_of!(Assembly, points),
    FACE_BYTES = const size_of::<Face>(),
    LEFT = const Point::LEFT,
    RIGHT = const Point::RIGHT,
    ABOVE = const Point::ABOVE,
    BELOW = const Point::BELOW,
    NEAR_FLAG = const Point::NEAR,
    CLIP = const Point::CLIP,
    COLOR = const Polygon::COLOR,
    WALL = const Polygon::WALL,
    GROUND = const Polygon::GROUND,
    GROUND_DEPTH = const GROUND_DEPTH,
    LEAST_W = const LEAST_W,
    SCENERY_EXPONENT = const SCENERY_EXPONENT,
    DISTANCE_RECIPROCALS = sym DISTANCE_RECIPROCALS,
    ROOT_RECIPROCALS = sym ROOT_RECIPROCALS,
);

// The asm moves these as whole words.
const _: () = {
    assert!(offset_of!(View, anchor) == 0 && offset_of!(Assembly, placement.origin) == 0);
    assert!(size_of::<Lamps>() == 20 && offset_of!(Lamps, count) == 19);
    assert!(offset_of!(Point, light) == 4 && offset_of!(Point, depth) == 6);
    assert!(offset_of!(Face, slot) == 20 && offset_of!(Face, layer) == 22);
    assert!(offset_of!(Face, depth) == 24 && size_of::<Face>() == 28);
};

unsafe extern "C" {
    fn tinpan_gba_place(
        own: &mut Placement,
        view: *const u8,
        model: &Matrix<Fixed>,
        shape: u32,
    ) -> bool;
    fn tinpan_gba_project_part(assembly: &mut Assembly, offsets: *const Offset, count: usize);
    fn tinpan_gba_light_part(assembly: &mut Assembly, normals: *const Normal, count: usize);
    fn tinpan_gba_assemble(
        assembly: &Assembly,
        polygons: *const Polygon,
        end: *const Polygon,
        room: &mut [*mut Face; 2],
    ) -> *const Polygon;
}

/// For another size of screen than the one whose edges are in the asm's instructions.
#[cold]
#[inline(never)]
fn project(assembly: &mut Assembly, offsets: &[Offset]) {
    assembly.placement.project(offsets, &mut assembly.points);
}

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
    #[inline(always)]
    fn place(own: &mut Placement, view: &View, model: &Matrix<Fixed>, shape: &Shape) -> bool {
        let shape = (shape.reach as u32) << 16 | shape.exponent as u8 as u32;
        // SAFETY: it writes only the placement, whatever the numbers.
        unsafe { tinpan_gba_place(own, (&raw const *view).cast(), model, shape) }
    }

    #[inline(always)]
    fn vertices(assembly: &mut Assembly, offsets: &[Offset], normals: &[Normal]) {
        let Placement { half: [across, down], near, .. } = assembly.placement;
        if across == 240 * 8
            && down == 160 * 8
            && near >= LEAST_W
            && offsets.len().wrapping_sub(1) < 64
        {
            // SAFETY: there is a point for each offset, and each divisor has its 13 bits.
            unsafe { tinpan_gba_project_part(assembly, offsets.as_ptr(), offsets.len()) }
        } else {
            project(assembly, offsets);
        }
        if normals.len().wrapping_sub(1) < 64 {
            // SAFETY: there is a point for each normal.
            unsafe { tinpan_gba_light_part(assembly, normals.as_ptr(), normals.len()) }
        }
    }

    #[inline(always)]
    fn assemble(assembly: &Assembly, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
        let (first, face) = (polygons.as_ptr(), faces.as_mut_ptr());
        // An empty slice may have an address too low to count two faces back from.
        let start = if faces.is_empty() { (&raw const *assembly).cast_mut().cast() } else { face };
        // SAFETY: it keeps to the polygons and the room, and masks each index.
        unsafe {
            let mut room = [start, start.add(faces.len())];
            let last = tinpan_gba_assemble(assembly, first, first.add(polygons.len()), &mut room);
            Progress {
                polygons: last.offset_from_unsigned(first),
                faces: room[0].offset_from_unsigned(start),
            }
        }
    }

    in_iwram! {
        "draw" fn draw(frame: &mut Frame, shape: &Shape, model: &Matrix<Fixed>, color: Color) {
            frame.draw::<Self>(shape, model, color);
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

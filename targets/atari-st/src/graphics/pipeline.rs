//! The renderer's steps in asm.

use tinpan::chunky::Area;
use tinpan::fixed::{Fixed, Matrix};
use tinpan::mesh::{Offset, Polygon, Shape};
use tinpan::raster::*;
use tinpan::vertex::Normal;

use super::M68kPasses;

#[cfg(target_arch = "m68k")]
use {
    super::batch::BatchJob,
    crate::c2p::{Method, TwoTables},
    core::mem::offset_of,
};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("common.s"),
    include_str!("place.s"),
    include_str!("vertices.s"),
    include_str!("assemble.s"),
    include_str!("clip.s"),
    include_str!("order.s"),
    include_str!("fill.s"),
    include_str!("shade.s"),
    include_str!("spans.s"),
    include_str!("polygon.s"),
    include_str!("batch.s"),
    towards = const offset_of!(Lamps, towards),
    ambient = const offset_of!(Lamps, ambient),
    lamp_count = const offset_of!(Lamps, count),
    anchor = const offset_of!(View, anchor),
    residue = const offset_of!(View, residue),
    residue_bits = const offset_of!(View, residue_bits),
    view_near = const offset_of!(View, near),
    view_far = const offset_of!(View, far),
    view_exponent = const offset_of!(View, exponent),
    view_lamps = const offset_of!(View, lamps),
    view_rows = const offset_of!(View, rows),
    view_half = const offset_of!(View, half),
    view_is_mirrored = const offset_of!(View, is_mirrored),
    origin = const offset_of!(Placement, origin),
    near = const offset_of!(Placement, near),
    shift = const offset_of!(Placement, shift),
    depth_bias = const offset_of!(Placement, depth_bias),
    lamps = const offset_of!(Placement, lamps),
    rows = const offset_of!(Placement, rows),
    half = const offset_of!(Placement, half),
    is_mirrored = const offset_of!(Placement, is_mirrored),
    style = const offset_of!(Placement, style),
    least_w = const LEAST_W,
    scenery_exponent = const SCENERY_EXPONENT,
    placement = const offset_of!(Assembly, placement),
    fog_depth = const offset_of!(Assembly, fog_depth),
    fog_span = const offset_of!(Assembly, fog_span),
    smooth = const offset_of!(Assembly, smooth),
    assembly_layer = const offset_of!(Assembly, layer),
    slots = const offset_of!(Assembly, slots),
    points = const offset_of!(Assembly, points),
    light = const offset_of!(Point, light),
    flags = const offset_of!(Point, flags),
    point_depth = const offset_of!(Point, depth),
    left = const Point::LEFT,
    right = const Point::RIGHT,
    above = const Point::ABOVE,
    below = const Point::BELOW,
    too_near = const Point::NEAR,
    clip = const Point::CLIP,
    color_bits = const Polygon::COLOR,
    wall = const Polygon::WALL,
    wall_bit = const Polygon::WALL.ilog2(),
    ground_bit = const Polygon::GROUND.ilog2(),
    ground_depth = const GROUND_DEPTH,
    most_corners = const size_of::<Outline>() / 16,
    face = const size_of::<Face>(),
    quad = const offset_of!(Face, quad),
    lights = const offset_of!(Face, lights),
    slot = const offset_of!(Face, slot),
    fog = const offset_of!(Face, fog),
    layer = const offset_of!(Face, layer),
    depth = const offset_of!(Face, depth),
    next = const offset_of!(Face, next),
    no_layer = const Sorted::NO_LAYER,
    margin = const Quad::MARGIN,
    job_faces = const offset_of!(BatchJob, faces),
    job_face_count = const offset_of!(BatchJob, face_count),
    job_buckets = const offset_of!(BatchJob, buckets),
    job_bucket_count = const offset_of!(BatchJob, bucket_count),
    job_ramps = const offset_of!(BatchJob, ramps),
    job_inks = const offset_of!(BatchJob, inks),
    job_pixels = const offset_of!(BatchJob, pixels),
    job_other = const offset_of!(BatchJob, other),
    job_slots = const offset_of!(BatchJob, slots),
    job_flat = const offset_of!(BatchJob, flat),
    unknown_ink = const Palette::UNKNOWN_INK,
    width = const TwoTables::AREA.right,
    height = const TwoTables::AREA.bottom,
    pixel_shift = const 2,
    ink_places = sym INK_PLACES,
    distance_reciprocals = sym DISTANCE_RECIPROCALS,
    height_reciprocals = sym HEIGHT_RECIPROCALS,
    root_reciprocals = sym ROOT_RECIPROCALS,
);

// The asm writes a point's and a face's fields in turn.
const _: () = {
    use core::mem::offset_of;
    assert!(offset_of!(Point, light) == 4 && offset_of!(Point, depth) == 6);
    assert!(
        offset_of!(Face, slot) == 20 && offset_of!(Face, next) == 26 && size_of::<Face>() == 28
    );
    assert!(size_of::<Lamps>() == 20 && size_of::<Offset>() == 8 && size_of::<Normal>() == 4);
};

#[expect(improper_ctypes, reason = "the asm is told where the fields are")]
unsafe extern "C" {
    safe fn tinpan_st_place(
        placement: &mut Placement,
        view: &View,
        model: &Matrix<Fixed>,
        size: &[i16; 2],
    ) -> u32;
    fn tinpan_st_vertices(_: &Placement, _: &mut Points, offsets: *const Offset, count: usize);
    safe fn tinpan_st_transform(_: &Placement, _: &Offset, corner: &mut [i32; 4]);
    safe fn tinpan_st_divide(_: &Placement, corner: &[i32; 4], _: &mut Point) -> u32;
    fn tinpan_st_light(_: &Lamps, _: &mut Points, normals: *const Normal, count: usize);
    fn tinpan_st_assemble(
        assembly: &Assembly,
        polygons: *const Polygon,
        count: usize,
        faces: *mut Face,
        room: usize,
    ) -> u32;
    safe fn tinpan_st_clip(outline: &Outline, plane: &Plane, inside: &mut Outline) -> u32;
    fn tinpan_st_sort(faces: *mut Face, count: usize, buckets: &mut Buckets, layer: i32) -> u32;
    fn tinpan_st_bound(faces: *const Face, count: usize, out: &mut [i16; 4]);
}

/// The most faces or polygons that the asm counts.
const MOST: usize = 0x7FFF;

impl Pipeline for M68kPasses {
    #[inline(always)]
    fn place(placement: &mut Placement, view: &View, model: &Matrix<Fixed>, shape: &Shape) -> bool {
        tinpan_st_place(placement, view, model, &[shape.exponent.into(), shape.reach]) != 0
    }

    #[inline(always)]
    fn vertices(assembly: &mut Assembly, offsets: &[Offset], normals: &[Normal]) {
        let Assembly { placement, points, .. } = assembly;
        let most = points.len();
        // SAFETY: each count is at least 1, and within both of its arrays.
        unsafe {
            if !offsets.is_empty() {
                tinpan_st_vertices(placement, points, offsets.as_ptr(), offsets.len().min(most));
            }
            if !normals.is_empty() {
                tinpan_st_light(
                    &placement.lamps,
                    points,
                    normals.as_ptr(),
                    normals.len().min(most),
                );
            }
        }
    }

    #[inline(always)]
    fn assemble(assembly: &Assembly, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
        if polygons.is_empty() {
            return Progress::default();
        }
        let (count, room) = (polygons.len().min(MOST), faces.len().min(MOST));
        // SAFETY: both counts are within their slices.
        let counts = unsafe {
            tinpan_st_assemble(assembly, polygons.as_ptr(), count, faces.as_mut_ptr(), room)
        };
        Progress { polygons: (counts >> 16) as usize, faces: usize::from(counts as u16) }
    }

    #[inline(always)]
    fn transform(placement: &Placement, offset: &Offset, corner: &mut [i32; 4]) {
        tinpan_st_transform(placement, offset, corner);
    }

    #[inline(always)]
    fn divide(placement: &Placement, corner: &[i32; 4], point: &mut Point) {
        if tinpan_st_divide(placement, corner, point) == 0 {
            *point = placement.divide_clipped(corner);
        }
    }

    #[inline(always)]
    fn clip(outline: &Outline, plane: &Plane, inside: &mut Outline) -> bool {
        tinpan_st_clip(outline, plane, inside) != 0
    }

    /// Where that holds the whole screen, this may be another area that does.
    fn bound(faces: &[Face]) -> Area {
        if !(1..=MOST).contains(&faces.len()) {
            return bound(faces);
        }
        let mut ends = [0; 4];
        // SAFETY: the count is the slice's.
        unsafe { tinpan_st_bound(faces.as_ptr(), faces.len(), &mut ends) };
        let pixel = |end: usize, by: i32| ((i32::from(ends[end]) + by) >> 4).max(0) as u16;
        let (before, after) = (-Quad::MARGIN, Quad::MARGIN + 16);
        let (left, top) = (pixel(0, before), pixel(1, before));
        Area { left, top, right: pixel(2, after), bottom: pixel(3, after) }
    }

    fn sort(faces: &mut [Face], layer: i32, buckets: &mut Buckets) -> Sorted {
        if !(1..=MOST).contains(&faces.len()) || i8::try_from(layer).is_err() {
            return sort(faces, layer, buckets);
        }
        // SAFETY: the count is the slice's, and the asm follows no link that is past it.
        let both = unsafe { tinpan_st_sort(faces.as_mut_ptr(), faces.len(), buckets, layer) };
        Sorted { buckets: usize::from(both as u16), next_layer: both as i32 >> 16 }
    }

    #[inline(always)]
    fn fill(batch: Batch, surface: &mut impl Surface) {
        surface.fill_batch(batch);
    }
}

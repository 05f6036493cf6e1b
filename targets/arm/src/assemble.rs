//! Calls `assemble.s`.

use core::mem::offset_of;

use tinpan::mesh::Polygon;
use tinpan::raster::{Assembly, Face, GROUND_DEPTH, Placement, Point, Progress};
use tinpan::vertex::Normal;

const fn from_points(offset: usize) -> isize {
    offset as isize - offset_of!(Assembly, points) as isize
}

core::arch::global_asm!(
    include_str!("assemble.s"),
    DSP = const cfg!(dsp) as u8,
    IWRAM = const cfg!(iwram) as u8,
    THUMB = const cfg!(thumb) as u8,
    LAMPS = const from_points(offset_of!(Placement, lamps)),
    AMBIENT = const from_points(offset_of!(Placement, lamps.ambient)),
    LAMP_COUNT = const from_points(offset_of!(Placement, lamps.count)),
    IS_MIRRORED = const from_points(offset_of!(Placement, is_mirrored)),
    STYLE = const from_points(offset_of!(Placement, style)),
    FOG_DEPTH = const from_points(offset_of!(Assembly, fog_depth)),
    FOG_SPAN = const from_points(offset_of!(Assembly, fog_span)),
    SMOOTH = const from_points(offset_of!(Assembly, smooth)),
    LAYER = const from_points(offset_of!(Assembly, layer)),
    SLOTS = const from_points(offset_of!(Assembly, slots)),
    POINTS = const offset_of!(Assembly, points),
    FACE_BYTES = const size_of::<Face>(),
    LEFT = const Point::LEFT,
    CLIP = const Point::CLIP,
    COLOR = const Polygon::COLOR,
    WALL = const Polygon::WALL,
    GROUND = const Polygon::GROUND,
    GROUND_DEPTH = const GROUND_DEPTH,
);

// The asm moves these as whole words.
const _: () = {
    assert!(offset_of!(Assembly, placement) == 0);
    assert!(offset_of!(Placement, lamps.ambient) == 42 && offset_of!(Placement, lamps.count) == 43);
    assert!(offset_of!(Point, light) == 4 && offset_of!(Point, depth) == 6);
    assert!(offset_of!(Face, slot) == 20 && offset_of!(Face, layer) == 22);
    assert!(offset_of!(Face, depth) == 24 && size_of::<Face>() == 28);
};

unsafe extern "C" {
    fn tinpan_light_part(assembly: &mut Assembly, normals: *const Normal, count: usize);
    fn tinpan_assemble(
        assembly: &Assembly,
        polygons: *const Polygon,
        end: *const Polygon,
        faces: *mut Face,
        room_end: *mut Face,
    ) -> u64;
}

/// [`Placement::light`].
#[inline(always)]
pub fn light(assembly: &mut Assembly, normals: &[Normal]) {
    if !normals.is_empty() {
        let count = if normals.len() < 64 { normals.len() } else { 64 };
        // SAFETY: there is a point for each of these normals.
        unsafe { tinpan_light_part(assembly, normals.as_ptr(), count) }
    }
}

/// [`Assembly::assemble`].
#[inline(always)]
pub fn assemble(assembly: &Assembly, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
    let (polygons, room) = (polygons.as_ptr_range(), faces.as_mut_ptr_range());
    // SAFETY: it masks each index, and keeps to the polygons and the room, as its results do.
    unsafe {
        let next = tinpan_assemble(assembly, polygons.start, polygons.end, room.start, room.end);
        let polygon = polygons.start.with_addr((next >> 32) as usize);
        Progress {
            polygons: polygon.offset_from_unsigned(polygons.start),
            faces: room.start.with_addr(next as usize).offset_from_unsigned(room.start),
        }
    }
}

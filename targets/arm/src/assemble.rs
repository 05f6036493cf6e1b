//! Calls `assemble.s`.

use core::mem::offset_of;

use tinpan::mesh::Polygon;
use tinpan::raster::{Assembly, Face, GROUND_DEPTH, Placement, Point, Progress};
use tinpan::vertex::Normal;

core::arch::global_asm!(
    include_str!("assemble.s"),
    DSP = const cfg!(dsp) as u8,
    IWRAM = const cfg!(iwram) as u8,
    THUMB = const cfg!(thumb) as u8,
    LAMPS = const offset_of!(Placement, lamps),
    AMBIENT = const offset_of!(Placement, lamps.ambient),
    LAMP_COUNT = const offset_of!(Placement, lamps.count),
    IS_MIRRORED = const offset_of!(Placement, is_mirrored),
    STYLE = const offset_of!(Placement, style),
    FOG_DEPTH = const offset_of!(Assembly, fog_depth),
    FOG_SPAN = const offset_of!(Assembly, fog_span),
    SMOOTH = const offset_of!(Assembly, smooth),
    LAYER = const offset_of!(Assembly, layer),
    SLOTS = const offset_of!(Assembly, slots),
    POINTS = const offset_of!(Assembly, points),
    FACE_BYTES = const size_of::<Face>(),
    CLIP = const Point::CLIP,
    COLOR = const Polygon::COLOR,
    WALL = const Polygon::WALL,
    GROUND = const Polygon::GROUND,
    GROUND_DEPTH = const GROUND_DEPTH,
);

// The asm moves these as whole words.
const _: () = {
    assert!(offset_of!(Assembly, placement) == 0);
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
        room: &mut [*mut Face; 2],
    ) -> *const Polygon;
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
    let (first, face) = (polygons.as_ptr(), faces.as_mut_ptr());
    // An empty slice may have an address too low to count two faces back from.
    let start = if faces.is_empty() { (&raw const *assembly).cast_mut().cast() } else { face };
    // SAFETY: it keeps to the polygons and the room, and masks each index.
    unsafe {
        let mut room = [start, start.add(faces.len())];
        let last = tinpan_assemble(assembly, first, first.add(polygons.len()), &mut room);
        Progress {
            polygons: last.offset_from_unsigned(first),
            faces: room[0].offset_from_unsigned(start),
        }
    }
}

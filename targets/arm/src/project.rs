//! Calls `project.s`.

use core::mem::offset_of;

use tinpan::mesh::Offset;
use tinpan::raster::{Assembly, DISTANCE_RECIPROCALS, LEAST_W, Placement, Point};

core::arch::global_asm!(
    include_str!("project.s"),
    THUMB = const cfg!(thumb) as u8,
    NEAR = const offset_of!(Placement, near),
    DEPTH_BIAS = const offset_of!(Placement, depth_bias),
    ROWS = const offset_of!(Placement, rows),
    HALF = const offset_of!(Placement, half),
    LEFT = const Point::LEFT,
    RIGHT = const Point::RIGHT,
    ABOVE = const Point::ABOVE,
    BELOW = const Point::BELOW,
    RECIPROCALS = sym DISTANCE_RECIPROCALS,
);

// The asm moves these as whole words.
const _: () = {
    assert!(offset_of!(Placement, origin) == 0 && offset_of!(Placement, rows) % 4 == 0);
    assert!(offset_of!(Placement, half) == offset_of!(Placement, rows) + 18);
    assert!(offset_of!(Point, light) == 4 && offset_of!(Point, depth) == 6);
};

unsafe extern "C" {
    fn tinpan_project_part(
        placement: &Placement,
        offsets: *const Offset,
        end: *const Offset,
        points: *mut Point,
    ) -> *const Offset;
}

#[inline(always)]
pub fn project(Assembly { placement, points, .. }: &mut Assembly, offsets: &[Offset]) {
    let (count, mut done) = (offsets.len().min(points.len()), 0);
    while done < count {
        if placement.near >= LEAST_W {
            let rest = offsets[done..count].as_ptr_range();
            // SAFETY: there is a point for each offset, and each divisor has its 13 bits.
            done += unsafe {
                tinpan_project_part(placement, rest.start, rest.end, points[done..].as_mut_ptr())
                    .offset_from_unsigned(rest.start)
            };
        }
        if done < count {
            points[done] = placement.point(&offsets[done]);
            done += 1;
        }
    }
}

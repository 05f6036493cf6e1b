//! From polygons to the faces that are to be drawn.

use super::arithmetic::{least, most, product};
use super::{Corner, Placement, Point, Points, Quad};
use crate::mesh::{Part, Polygon};

/// The most by which ground is sorted behind its farthest corner: half a doubling of the distance.
pub const GROUND_DEPTH: i32 = 1024;

/// A polygon that waits to be drawn. It needs nothing else of its mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Face {
    /// Its outline.
    pub quad: Quad,
    /// The brightness of each corner. A textured face has only the first, and links its mapping.
    pub lights: [u8; 4],
    /// Its colour, as the palette numbers it, or [`Face::TEXTURED`].
    pub slot: u8,
    /// The eighths by which it has faded.
    pub fog: u8,
    /// Its layer.
    pub layer: i8,
    /// Unused, and zero.
    pub spare: u8,
    /// What it is sorted by: a [`Point::depth`].
    pub depth: u16,
    /// The next face in its bucket of the ordering table, from 1. Until the faces are sorted, it is
    /// the depth half way between the nearest corner and the farthest.
    pub next: u16,
}

impl Face {
    /// The slot of a face with a texture. No colour's is above 63.
    pub const TEXTURED: u8 = 0xFF;

    /// A face of zeros.
    pub const ZERO: Self = Self {
        quad: Quad([Corner { x: 0, y: 0 }; 4]),
        lights: [0; 4],
        slot: 0,
        fog: 0,
        layer: 0,
        spare: 0,
        depth: 0,
        next: 0,
    };
}

/// One part of a mesh on its way to the screen.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Assembly {
    /// The mesh's matrix and lights.
    pub placement: Placement,
    /// A polygon goes the general way if its farthest corner is deeper than this,
    pub fog_depth: i32,
    /// and also more than this deeper than its nearest.
    pub fog_span: i32,
    /// [`Polygon::SMOOTH`] if polygons may be smooth, or else 0.
    pub smooth: u8,
    /// The faces' layer.
    pub layer: i8,
    /// The palette's number for each of the part's colours.
    pub slots: [u8; Part::COLORS],
    /// The part's vertices.
    pub points: Points,
}

/// How far [`Assembly::assemble`] got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Progress {
    /// The polygons that it dealt with.
    pub polygons: usize,
    /// The faces that it wrote.
    pub faces: usize,
}

impl Assembly {
    pub(super) const ZERO: Self = Self {
        placement: Placement::ZERO,
        fog_depth: 0,
        fog_span: 0,
        smooth: 0,
        layer: 0,
        slots: [0; _],
        points: [Point::ZERO; _],
    };

    /// Writes a face for each polygon that faces the viewer and is not wholly off one side. A quad
    /// that is not convex on the screen gives one for each of its triangles that does.
    ///
    /// It stops before a polygon that has to go the general way: one with a corner to clip, one that
    /// is too deep for one shade of fog, or one for which there is no room for two faces.
    #[inline(always)]
    pub fn assemble(&self, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
        let (mut done, mut written) = (0, 0);
        while done < polygons.len() {
            let polygon = &polygons[done];
            done += 1;
            let [a, mut b, c, mut d] = polygon.corners;
            if self.placement.is_mirrored {
                (b, d) = (d, b);
            }
            let (a, b) = (&self.points[a as usize & 63], &self.points[b as usize & 63]);
            let (c, d) = (&self.points[c as usize & 63], &self.points[d as usize & 63]);
            let flags = a.flags | b.flags | c.flags | d.flags;
            if flags != 0 {
                if a.flags & b.flags & c.flags & d.flags & !Point::CLIP != 0 {
                    continue;
                }
                if flags & Point::CLIP != 0 {
                    return Progress { polygons: done - 1, faces: written };
                }
            }
            let (to_b, to_c, to_d) = (from(a, b), from(a, c), from(a, d));
            let (first, second) = (area(to_b, to_c), area(to_c, to_d));
            if first <= 0 && second <= 0 {
                continue;
            }
            let depths = [a.depth as i32, b.depth as i32, c.depth as i32, d.depth as i32];
            let nearest = least(least(depths[0], depths[1]), least(depths[2], depths[3]));
            let farthest = most(most(depths[0], depths[1]), most(depths[2], depths[3]));
            let is_too_deep = farthest > self.fog_depth && farthest - nearest > self.fog_span;
            if is_too_deep || written + 1 >= faces.len() {
                return Progress { polygons: done - 1, faces: written };
            }
            let style = polygon.style | self.placement.style;
            let mut depth = if style & Polygon::WALL != 0 { farthest } else { nearest };
            if style & Polygon::GROUND != 0 {
                depth += least(farthest - nearest, GROUND_DEPTH);
            }
            let lights = if style & self.smooth != 0 {
                [a.light, b.light, c.light, d.light]
            } else {
                [self.placement.lamps.brightness(polygon.normal); 4]
            };
            let face = &mut faces[written];
            *face = Face {
                quad: Quad([a.at, b.at, c.at, d.at]),
                lights,
                slot: self.slots[(style & Polygon::COLOR) as usize],
                layer: self.layer,
                depth: depth as u16,
                next: ((nearest + farthest) >> 1) as u16,
                ..Face::ZERO
            };
            written += 1;
            if second <= 0 {
                (face.quad.0[3], face.lights[3]) = (c.at, lights[2]);
            } else if first <= 0 {
                (face.quad.0[1], face.lights[1]) = (c.at, lights[2]);
            } else if area(to_b, to_d) as u32 > first as u32 + second as u32 {
                let mut other = *face;
                (face.quad.0[3], face.lights[3]) = (c.at, lights[2]);
                (other.quad.0[1], other.lights[1]) = (c.at, lights[2]);
                faces[written] = other;
                written += 1;
            }
        }
        Progress { polygons: done, faces: written }
    }
}

#[inline(always)]
fn from(start: &Point, end: &Point) -> [i16; 2] {
    [end.at.x.wrapping_sub(start.at.x), end.at.y.wrapping_sub(start.at.y)]
}

/// Twice the area between two sides of a triangle: positive if it runs anticlockwise on the screen.
#[inline(always)]
fn area(first: [i16; 2], second: [i16; 2]) -> i32 {
    product(first[1], second[0]).wrapping_sub(product(first[0], second[1]))
}

//! A frame that is being gathered: the way from a mesh to the queue of faces.

use super::arithmetic::{least, most, shifted};
use super::fog::BANDS;
use super::palette::Palette;
use super::queue::Queue;
use super::*;
use crate::fixed::{Fixed, Matrix};
use crate::mesh::{Offset, Part, Polygon, Shape};
use crate::vertex::{Color, IntegerLights, Lights, Normal};

/// What a [`Pipeline`] draws into.
#[derive(Debug)]
pub struct Frame<'m> {
    pub(super) scratch: &'m mut Scratch,
    pub(super) queue: Queue<'m>,
    pub(super) view: View,
    /// The lights for this mesh, if it has highlights.
    pub(super) shine: Option<IntegerLights>,
    pub(super) palette: Palette<'m>,
}

/// Takes the first `count` items off `rest`, or all if it has fewer.
#[inline(always)]
fn take<'a, T>(rest: &mut &'a [T], count: u8) -> &'a [T] {
    let count = if (count as usize) < rest.len() { count as usize } else { rest.len() };
    let taken = &rest[..count];
    *rest = &rest[count..];
    taken
}

impl Frame<'_> {
    /// Tells the assembly what the view now asks of every mesh.
    pub(super) fn follow_view(&mut self, has_highlights: bool) {
        let assembly = &mut self.scratch.assembly;
        (assembly.smooth, assembly.layer) = (self.view.smooth, self.view.layer);
        (assembly.fog_depth, assembly.fog_span) = match &self.view.fog {
            // These need the general way for every polygon.
            _ if has_highlights || !self.queue.corner_depths.is_empty() => (-1, -1),
            Some(bands) => (bands.depths[0].into(), bands.span()),
            None => (i32::MAX, 0),
        };
    }

    /// Queues the faces of a shape whose origin `model` places.
    #[inline(always)]
    pub fn draw<P: Pipeline>(&mut self, shape: &Shape, model: &Matrix<Fixed>, tint: Color) {
        if !P::place(&mut self.scratch.assembly.placement, &self.view, model, shape) {
            return;
        }
        let Shape { parts, mut offsets, mut normals, mut polygons, mut colors, .. } = *shape;
        let mut index = 0;
        while index < parts.len() {
            let part = &parts[index];
            index += 1;
            let (offsets, normals) =
                (take(&mut offsets, part.offsets), take(&mut normals, part.normals));
            let (polygons, colors) =
                (take(&mut polygons, part.polygons), take(&mut colors, part.colors));
            let is_valid = offsets.len() <= Part::VERTICES
                && normals.len() <= offsets.len()
                && colors.len() <= Part::COLORS;
            let may_be_hidden = parts.len() > 1 && self.scratch.assembly.placement.style != 0;
            if !is_valid || may_be_hidden && !self.sees(part) {
                continue;
            }
            let mut number = 0;
            while number < colors.len() {
                let own = colors[number];
                let color = if tint.0 == Color::WHITE.0 { own } else { tinted(own, tint) };
                self.scratch.assembly.slots[number] = self.palette.slot(color);
                number += 1;
            }
            let lit = if self.view.smooth == 0 { &[] } else { normals };
            P::vertices(&mut self.scratch.assembly, offsets, lit);
            self.queue_part::<P>(polygons, offsets, normals);
        }
    }

    #[inline(always)]
    fn queue_part<P: Pipeline>(
        &mut self,
        mut rest: &[Polygon],
        offsets: &[Offset],
        normals: &[Normal],
    ) {
        if let Some(lights) = &self.shine {
            add_highlights(lights, normals, &mut self.scratch.assembly.points);
        }
        loop {
            let room = self.queue.room();
            let Progress { polygons, mut faces } = P::assemble(&self.scratch.assembly, rest, room);
            if let Some(bands) = &self.view.fog {
                faces = bands.fade(&mut room[..faces]);
            }
            self.queue.count += faces;
            if polygons >= rest.len() {
                return;
            }
            P::draw_polygon(self, &rest[polygons], offsets);
            rest = &rest[polygons + 1..];
        }
    }

    #[inline(never)]
    fn sees(&self, part: &Part) -> bool {
        let placement = &self.scratch.assembly.placement;
        let far = shifted(self.view.far, placement.shift);
        placement.sees(placement.transform(&part.center), part.reach, far)
    }

    /// The general way for one polygon: it is clipped, cut into bands of fog, and queued even if
    /// a farther face has to make room for it.
    #[inline(always)]
    pub fn draw_polygon<P: Pipeline>(&mut self, polygon: &Polygon, offsets: &[Offset]) {
        let Scratch { assembly, outlines: [a, b, c], .. } = &mut *self.scratch;
        let (mut outline, mut other, mut farther) = (a, b, c);
        let flat = match &self.shine {
            Some(lights) => shine(lights, polygon.normal),
            None => assembly.placement.lamps.brightness(polygon.normal),
        };
        let (mut index, mut flags) = (0, 0);
        outline.count = if polygon.corners[2] == polygon.corners[3] { 3 } else { 4 };
        while index < outline.count && index < 4 {
            let vertex = polygon.corners[index] as usize & 63;
            if vertex >= offsets.len() {
                return;
            }
            let point = &assembly.points[vertex];
            let light = if polygon.style & assembly.smooth != 0 { point.light } else { flat };
            let [x, y, w] = assembly.placement.transform(&offsets[vertex]);
            outline.corners[index] = [x, y, w, ((light as i32) << 8) + 128];
            (index, flags) = (index + 1, flags | point.flags);
        }
        index = if flags & Point::CLIP != 0 { 0 } else { 5 };
        while index < 5 {
            let Placement { half, near, .. } = assembly.placement;
            let plane = if index < 4 { Plane::side(index, half) } else { Plane::beyond(near) };
            if P::clip(outline, &plane, other) {
                if other.count < 3 {
                    return;
                }
                (outline, other) = (other, outline);
            }
            index += 1;
        }
        let saved = (assembly.fog_depth, assembly.smooth);
        (assembly.fog_depth, assembly.smooth) = (i32::MAX, Polygon::SMOOTH);
        let mut band = 0;
        loop {
            let mut has_more = false;
            if let Some(bands) = &self.view.fog {
                let end;
                (band, end) = first_band(outline, &bands.ends, band, assembly.placement.shift);
                if band >= BANDS {
                    break;
                }
                has_more = P::clip(outline, &Plane::before(end), other);
                if has_more {
                    has_more = P::clip(outline, &Plane::beyond(end), farther);
                    (outline, other) = (other, outline);
                }
            }
            queue_outline::<P>(outline, polygon.style, band as u8, assembly, &mut self.queue);
            if !has_more {
                break;
            }
            (outline, farther, band) = (farther, outline, band + 1);
        }
        (assembly.fog_depth, assembly.smooth) = saved;
    }
}

/// The first band from `band` on that ends past the outline's nearest corner, and that end.
#[inline(never)]
fn first_band(outline: &Outline, ends: &[i32; BANDS], band: usize, shift: i32) -> (usize, i32) {
    let corners = outline.corners.iter().take(outline.count);
    let nearest = corners.fold(i32::MAX, |nearest, corner| least(nearest, corner[2]));
    let ends = ends.iter().map(|&end| shifted(end, shift)).enumerate();
    ends.skip(band).find(|&(_, end)| end > nearest).unwrap_or((BANDS, 0))
}

/// Queues an outline as a fan of quads, through the four points that no part uses.
#[inline(always)]
fn queue_outline<P: Pipeline>(
    outline: &Outline,
    style: u8,
    fog: u8,
    assembly: &mut Assembly,
    queue: &mut Queue,
) {
    const FIRST: usize = Part::VERTICES;
    let (mut shift, mut index, mut place) = (15, 0, FIRST);
    while index < outline.count && index < outline.corners.len() {
        let [x, y, w, light] = outline.corners[index];
        let point = assembly.placement.divide([x, y, most(w, LEAST_W)], 0, &mut shift);
        assembly.points[place & 63] = Point { light: (light >> 8) as u8, ..point };
        index += 1;
        if place == FIRST + 3 || index == outline.count && place == FIRST + 2 {
            let corners = [FIRST as u8, FIRST as u8 + 1, FIRST as u8 + 2, place as u8];
            let polygon = [Polygon { corners, normal: [0; 3], style: style | Polygon::SMOOTH }];
            let is_plain = queue.corner_depths.is_empty();
            let room = queue.room();
            if room.len() >= 2 && is_plain {
                let faces = P::assemble(assembly, &polygon, room).faces;
                (room[0].fog, room[1].fog) = (fog, fog);
                queue.count += faces;
            } else {
                push::<P>(&polygon, fog, assembly, queue);
            }
            (assembly.points[FIRST + 1], place) = (assembly.points[FIRST + 3], FIRST + 1);
        }
        place += 1;
    }
}

/// Queues a polygon where room is short, or where a depth buffer needs its corners' depths.
#[inline(never)]
fn push<P: Pipeline>(polygon: &[Polygon; 1], fog: u8, assembly: &Assembly, queue: &mut Queue) {
    let mut faces = [Face::ZERO; 2];
    let count = P::assemble(assembly, polygon, &mut faces).faces;
    let points = polygon[0].corners.map(|corner| &assembly.points[usize::from(corner) & 63]);
    for face in faces.iter().take(count) {
        let depth = |at| points.iter().find(|point| point.at == at).map_or(0, |point| point.depth);
        queue.push(&Face { fog, ..*face }, face.quad.0.map(depth));
    }
}

#[inline(never)]
fn tinted(own: Color, tint: Color) -> Color {
    if own == Color::WHITE { tint } else { own.tinted(tint) }
}

/// Brightness with highlights.
#[inline(never)]
fn shine(lights: &IntegerLights, [x, y, z]: [i8; 3]) -> u8 {
    let normal = Normal::new(x, y, z);
    IntegerLights::pack(lights.specular(normal, lights.diffuse(normal))).brightness()
}

#[inline(never)]
fn add_highlights(lights: &IntegerLights, normals: &[Normal], points: &mut Points) {
    for (point, &Normal([x, y, z, _])) in points.iter_mut().zip(normals) {
        point.light = shine(lights, [x, y, z]);
    }
}

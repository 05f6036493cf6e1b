//! A frame that is being gathered: the way from a mesh to the queue of faces.

use super::arithmetic::{least, shifted};
use super::fog::BANDS;
use super::palette::Palette;
use super::queue::Queue;
use super::workspace::Work;
use super::*;
use crate::fixed::{Fixed, Matrix};
use crate::mesh::{Offset, Part, Polygon, Shape};
use crate::vertex::{Color, IntegerLights, Lights, Normal};

/// What a [`Pipeline`] draws into.
#[derive(Debug)]
pub struct Frame<'m> {
    pub(super) scratch: &'m mut Work,
    pub(super) queue: Queue<'m>,
    pub(super) view: View,
    /// The scene has neither fog nor highlights.
    pub(super) is_plain: bool,
    /// The lights for this mesh, if it has highlights.
    pub(super) shine: Option<IntegerLights>,
    pub(super) palette: Palette<'m>,
}

/// Takes the first `count` items off `rest`, or all if it has fewer.
fn take<'a, T>(rest: &mut &'a [T], count: u8) -> &'a [T] {
    let taken;
    (taken, *rest) = rest.split_at(rest.len().min(count.into()));
    taken
}

impl Frame<'_> {
    /// Tells the assembly what the view now asks of every mesh.
    pub(super) fn follow_view(&mut self, has_highlights: bool) {
        self.is_plain = self.view.fog.is_none() && !has_highlights;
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
        if shape.parts.len() == 1 {
            P::draw_part(self, shape, tint);
        } else {
            self.draw_parts::<P>(shape, tint);
        }
    }

    #[inline(never)]
    fn draw_parts<P: Pipeline>(&mut self, shape: &Shape, tint: Color) {
        match &shape.texturing {
            Some(texturing) => (texturing.draw)(self, shape, tint),
            None => self.each_part(shape, |frame, _, part| P::draw_part(frame, part, tint)),
        }
    }

    /// Calls `draw` with the number of each part that may be in view, and the part as a shape.
    #[inline(always)]
    pub(super) fn each_part(
        &mut self,
        shape: &Shape,
        mut draw: impl FnMut(&mut Self, usize, &Shape),
    ) {
        let Shape { mut offsets, mut normals, mut polygons, mut colors, .. } = *shape;
        let mut own = Shape { texturing: None, ..*shape };
        for (number, part) in shape.parts.iter().enumerate() {
            own.offsets = take(&mut offsets, part.offsets);
            own.normals = take(&mut normals, part.normals);
            own.polygons = take(&mut polygons, part.polygons);
            own.colors = take(&mut colors, part.colors);
            // Only scenery is likely to have whole parts out of view.
            if self.scratch.assembly.placement.style == 0 || self.sees(part) {
                draw(self, number, &own);
            }
        }
    }

    #[inline(never)]
    fn sees(&self, part: &Part) -> bool {
        let placement = &self.scratch.assembly.placement;
        let far = shifted(self.view.far, placement.shift);
        placement.sees(placement.transform(&part.center), part.reach, far)
    }

    /// Queues the faces of a shape that is all one part, once it has been placed.
    #[inline(always)]
    pub fn draw_part<P: Pipeline>(&mut self, part: &Shape, tint: Color) {
        let (assembly, colors) = (&mut self.scratch.assembly, part.colors);
        let mut number = 0;
        while number < colors.len() {
            let own = colors[number];
            let color = if tint.0 == Color::WHITE.0 { own } else { tinted(own, tint) };
            assembly.slots[number % Part::COLORS] = self.palette.slot(color);
            number += 1;
        }
        P::vertices(assembly, part.offsets, if assembly.smooth == 0 { &[] } else { part.normals });
        let mut done = 0;
        if self.is_plain {
            let progress = P::assemble(assembly, part.polygons, self.queue.room());
            (self.queue.count, done) = (self.queue.count + progress.faces, progress.polygons);
            if done >= part.polygons.len() {
                return;
            }
        }
        self.finish_part::<P>(part, done);
    }

    /// Queues the polygons after the first `done`, where some need more than assembling.
    #[inline(never)]
    fn finish_part<P: Pipeline>(&mut self, part: &Shape, mut done: usize) {
        if let Some(lights) = &self.shine {
            add_highlights(lights, part.normals, &mut self.scratch.assembly.points);
        }
        // In a plain scene, assembling has just stopped at this one.
        let mut is_stopped = self.is_plain;
        while let Some(rest @ [polygon, ..]) = part.polygons.get(done..) {
            if is_stopped {
                P::draw_polygon(self, polygon, part.offsets);
                done += 1;
            } else {
                let room = self.queue.room();
                let mut progress = P::assemble(&self.scratch.assembly, rest, room);
                if let Some(bands) = &self.view.fog {
                    progress.faces = bands.fade(&mut room[..progress.faces]);
                }
                self.queue.count += progress.faces;
                done += progress.polygons;
            }
            is_stopped = !is_stopped;
        }
    }

    /// The general way for one polygon: it is clipped, cut into bands of fog, and queued even if
    /// a farther face has to make room for it.
    #[inline(always)]
    pub fn draw_polygon<P: Pipeline>(&mut self, polygon: &Polygon, offsets: &[Offset]) {
        let Work { assembly, outlines, .. } = &mut *self.scratch;
        let (outline, flat) = (&mut outlines[0], flat_light(&self.shine, assembly, polygon));
        let (mut index, mut flags) = (0, 0);
        outline.count = if polygon.corners[2] == polygon.corners[3] { 3 } else { 4 };
        while index < outline.count && index < 4 {
            let vertex = polygon.corners[index] as usize & 63;
            if vertex >= offsets.len() {
                return;
            }
            let point = &assembly.points[vertex];
            let light = if polygon.style & assembly.smooth != 0 { point.light } else { flat };
            outline.corners[index][3] = ((light as i32) << 8) + 128;
            P::transform(&assembly.placement, &offsets[vertex], &mut outline.corners[index]);
            (index, flags) = (index + 1, flags | point.flags);
        }
        cut::<P, _>(outlines, flags, &self.view, assembly, |outline, fog, assembly| {
            queue_outline::<P>(outline, polygon.style, fog, assembly, &mut self.queue);
        });
    }
}

/// The brightness of a polygon that has one shade.
#[inline(always)]
pub(super) fn flat_light(
    lights: &Option<IntegerLights>,
    assembly: &Assembly,
    polygon: &Polygon,
) -> u8 {
    match lights {
        Some(lights) => shine(lights, polygon.normal),
        None => assembly.placement.lamps.brightness(polygon.normal),
    }
}

/// An outline, and whatever else is clipped along with it.
pub(super) trait Cuttable {
    fn outline(&self) -> &Outline;

    /// As [`Outline::clip`].
    fn clip<P: Pipeline>(&self, plane: &Plane, inside: &mut Self) -> bool;
}

impl Cuttable for Outline {
    #[inline(always)]
    fn outline(&self) -> &Outline {
        self
    }

    #[inline(always)]
    fn clip<P: Pipeline>(&self, plane: &Plane, inside: &mut Self) -> bool {
        P::clip(self, plane, inside)
    }
}

/// Clips the first of three outlines, whose corners have these `flags`, and calls `queue` with its
/// piece in each band of fog. Meanwhile the assembly takes any polygon, with its corners' lights.
#[inline(always)]
pub(super) fn cut<P: Pipeline, C: Cuttable>(
    [a, b, c]: &mut [C; 3],
    flags: u8,
    view: &View,
    assembly: &mut Assembly,
    mut queue: impl FnMut(&C, u8, &mut Assembly),
) {
    let (mut piece, mut other, mut farther) = (a, b, c);
    if flags & Point::CLIP != 0 {
        let near = Plane::beyond(assembly.placement.near);
        for index in 0..5 {
            if piece.clip::<P>(view.sides.get(index).unwrap_or(&near), other) {
                if other.outline().count < 3 {
                    return;
                }
                (piece, other) = (other, piece);
            }
        }
    }
    let saved = (assembly.fog_depth, assembly.smooth);
    (assembly.fog_depth, assembly.smooth) = (i32::MAX, Polygon::SMOOTH);
    let mut band = 0;
    loop {
        let mut has_more = false;
        if let Some(bands) = &view.fog {
            let end;
            (band, end) = first_band(piece.outline(), &bands.ends, band, assembly.placement.shift);
            if band >= BANDS {
                break;
            }
            has_more = piece.clip::<P>(&Plane::before(end), other);
            if has_more {
                has_more = piece.clip::<P>(&Plane::beyond(end), farther);
                (piece, other) = (other, piece);
            }
        }
        queue(piece, band as u8, assembly);
        if !has_more {
            break;
        }
        (piece, farther, band) = (farther, piece, band + 1);
    }
    (assembly.fog_depth, assembly.smooth) = saved;
}

/// The first band from `band` on that ends past the outline's nearest corner, and that end.
#[inline(never)]
fn first_band(outline: &Outline, ends: &[i32; BANDS], band: usize, shift: i32) -> (usize, i32) {
    let corners = outline.corners.iter().take(outline.count);
    let nearest = corners.fold(i32::MAX, |nearest, corner| least(nearest, corner[2]));
    let ends = ends.iter().map(|&end| shifted(end, shift)).enumerate();
    ends.skip(band).find(|&(_, end)| end > nearest).unwrap_or((BANDS, 0))
}

/// Calls `quad` for each quad of a fan over an outline, as a polygon of the four points that no part
/// uses and as the numbers of its corners.
#[inline(always)]
pub(super) fn each_quad<P: Pipeline>(
    outline: &Outline,
    style: u8,
    assembly: &mut Assembly,
    mut quad: impl FnMut(&[Polygon; 1], [usize; 4], &Assembly),
) {
    const FIRST: usize = Part::VERTICES;
    let Some((corners, _)) = outline.corners.split_at_checked(outline.count) else { return };
    let mut place = FIRST;
    for (index, corner) in corners.iter().enumerate() {
        let point = &mut assembly.points[place & 63];
        P::divide(&assembly.placement, corner, point);
        point.light = (corner[3] >> 8) as u8;
        if place == FIRST + 3 || index + 1 == corners.len() && place == FIRST + 2 {
            let corners = [FIRST as u8, FIRST as u8 + 1, FIRST as u8 + 2, place as u8];
            let polygon = Polygon { corners, normal: [0; 3], style: style | Polygon::SMOOTH };
            let second = index - (place - FIRST - 1);
            quad(&[polygon], [0, second, second + 1, index], assembly);
            (assembly.points[FIRST + 1], place) = (assembly.points[FIRST + 3], FIRST + 1);
        }
        place += 1;
    }
}

#[inline(never)]
fn queue_outline<P: Pipeline>(
    outline: &Outline,
    style: u8,
    fog: u8,
    assembly: &mut Assembly,
    queue: &mut Queue,
) {
    each_quad::<P>(outline, style, assembly, |polygon, _, assembly| {
        queue_quad::<P>(polygon, fog, assembly, queue);
    });
}

#[inline(never)]
fn queue_quad<P: Pipeline>(
    polygon: &[Polygon; 1],
    fog: u8,
    assembly: &Assembly,
    queue: &mut Queue,
) {
    let has_depths = !queue.corner_depths.is_empty();
    match queue.room().first_chunk_mut::<2>() {
        Some(room) if !has_depths => {
            let faces = P::assemble(assembly, polygon, room).faces;
            (room[0].fog, room[1].fog) = (fog, fog);
            queue.count += faces;
        }
        _ => push::<P>(polygon, fog, assembly, queue),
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
pub(super) fn tinted(own: Color, tint: Color) -> Color {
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

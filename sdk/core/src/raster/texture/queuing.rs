//! From a textured part to faces and their mappings.

use super::fit::{FineUvs, Fit, arranged};
use super::records::{self, Swatch};
use crate::mesh::{Offset, Part, Polygon, Shape, Texture, TexturedPart, Uvs};
use crate::raster::arithmetic::{least, most};
use crate::raster::frame::{Cuttable, cut, each_quad, flat_light, tinted};
use crate::raster::queue::Queue;
use crate::raster::workspace::Work;
use crate::raster::*;
use crate::vertex::Color;

/// The polygons that a style can number.
const GROUP: usize = Part::COLORS;

/// The faces that are assembled at a time.
const BATCH: usize = 17;

/// The memory of the outlines, which is fast and needs no clearing. A textured polygon has its own.
#[inline(always)]
fn as_faces(outlines: &mut [Outline; 3]) -> &mut [Face; BATCH] {
    const { assert!(size_of::<[Face; BATCH]>() <= size_of::<[Outline; 3]>()) };
    // SAFETY: both are integers with no padding, and aligned for words. Each of the outlines is
    // given its count before it is next read.
    unsafe { &mut *outlines.as_mut_ptr().cast() }
}

/// A texture, and the link of its swatch.
#[derive(Clone, Copy)]
struct Cloth {
    texture: &'static Texture,
    swatch: u16,
}

impl Frame<'_> {
    /// Queues the faces of a shape with textures, once it has been placed.
    pub(crate) fn draw_textured<P: Pipeline>(&mut self, shape: &Shape, tint: Color) {
        let textured = shape.texturing.map_or(&[][..], |texturing| texturing.parts);
        let plain = shape.parts.len().saturating_sub(textured.len());
        self.each_part(shape, |frame, number, part| match number.checked_sub(plain) {
            Some(number) => P::draw_textured_part(frame, part, &textured[number], tint),
            None if part.polygons.is_empty() => {}
            None => P::draw_part(frame, part, tint),
        });
    }

    /// As [`draw_part`](Self::draw_part), for a part with a texture.
    #[inline(always)]
    pub fn draw_textured_part<P: Pipeline>(
        &mut self,
        part: &Shape,
        own: &TexturedPart,
        tint: Color,
    ) {
        let Some(cloth) = self.cloth(own.texture, tint) else { return };
        let fitting = Fitting::new(own, self.scratch.assembly.placement.is_mirrored);
        P::vertices(&mut self.scratch.assembly, part.offsets, &[]);
        let count =
            if own.uvs.len() < part.polygons.len() { own.uvs.len() } else { part.polygons.len() };
        let mut done = 0;
        while done < count {
            let Work { assembly, outlines, .. } = &mut *self.scratch;
            let (group, faces) = (done & !(GROUP - 1), as_faces(outlines));
            let end = if group + GROUP < count { group + GROUP } else { count };
            let progress = P::assemble(assembly, &part.polygons[done..end], faces);
            let mut kept = progress.faces;
            if let Some(bands) = &self.view.fog {
                kept = bands.fade(&mut faces[..kept]);
            }
            let mut index = 0;
            while index < kept && index < faces.len() {
                let number = group + faces[index].slot as usize;
                if number < count {
                    let (polygon, uvs) = (&part.polygons[number], &own.uvs[number]);
                    queue_face::<P>(
                        &mut faces[index],
                        polygon,
                        (uvs, fitting),
                        cloth,
                        assembly,
                        &mut self.queue,
                    );
                }
                index += 1;
            }
            done += progress.polygons;
            if done < end && progress.faces + 1 < BATCH {
                let uvs = fine(&own.uvs[done], fitting.exponent);
                self.draw_textured_polygon::<P>(&part.polygons[done], part.offsets, &uvs, cloth);
                done += 1;
            }
        }
    }

    /// Finds or makes the swatch of a texture, and has each face's slot number its polygon.
    #[inline(never)]
    fn cloth(&mut self, texture: &'static Texture, tint: Color) -> Option<Cloth> {
        self.scratch.assembly.slots = const {
            let (mut numbers, mut number) = ([0; GROUP], 0);
            while number < GROUP {
                numbers[number] = number as u8;
                number += 1;
            }
            numbers
        };
        if let Some(swatch) = Swatch::newest(self.queue.records(), texture, tint) {
            return Some(Cloth { texture, swatch });
        }
        let mut slots = [0; Texture::COLORS];
        for (slot, &own) in slots.iter_mut().zip(texture.colors()) {
            *slot = self.palette.slot(if tint == Color::WHITE { own } else { tinted(own, tint) });
        }
        let swatch = self.queue.push_linked(&Swatch::record(texture, tint, slots), 0)?;
        Some(Cloth { texture, swatch })
    }

    /// As [`draw_polygon`](Self::draw_polygon), for a polygon with a texture.
    #[inline(never)]
    fn draw_textured_polygon<P: Pipeline>(
        &mut self,
        polygon: &Polygon,
        offsets: &[Offset],
        uvs: &FineUvs,
        cloth: Cloth,
    ) {
        let Self { scratch, queue, view, shine, .. } = self;
        let assembly = &mut scratch.assembly;
        let light = flat_light(shine, assembly, polygon);
        let mut outlines = [Outlines([Outline::EMPTY; 2]); 3];
        let [Outlines([u, v]), ..] = &mut outlines;
        u.count = if polygon.corners[2] == polygon.corners[3] { 3 } else { 4 };
        v.count = u.count;
        let mut flags = 0;
        for (index, &vertex) in polygon.corners.iter().enumerate().take(u.count) {
            let Some(offset) = offsets.get(usize::from(vertex & 63)) else { return };
            P::transform(&assembly.placement, offset, &mut u.corners[index]);
            v.corners[index] = u.corners[index];
            [u.corners[index][3], v.corners[index][3]] = uvs[index];
            flags |= assembly.points[usize::from(vertex & 63)].flags;
        }
        cut::<P, _>(&mut outlines, flags, view, assembly, |Outlines([u, v]), fog, assembly| {
            each_quad::<P>(u, polygon.style, assembly, |quad, corners, assembly| {
                let mut faces = [Face::ZERO; 2];
                let count = P::assemble(assembly, quad, &mut faces).faces;
                let uvs = corners.map(|corner| [u.corners[corner][3], v.corners[corner][3]]);
                for face in faces.iter_mut().take(count) {
                    (face.lights, face.fog) = ([light; 4], fog);
                    queue_slowly(face, &quad[0], &uvs, cloth, assembly, queue);
                }
            });
        });
    }
}

/// One polygon twice over, with u and then v in place of its brightness.
#[derive(Clone, Copy)]
struct Outlines([Outline; 2]);

impl Cuttable for Outlines {
    #[inline(always)]
    fn outline(&self) -> &Outline {
        &self.0[0]
    }

    #[inline(always)]
    fn clip<P: Pipeline>(&self, plane: &Plane, Self([u, v]): &mut Self) -> bool {
        P::clip(&self.0[0], plane, u) && P::clip(&self.0[1], plane, v)
    }
}

#[inline(never)]
fn fine(uvs: &Uvs, exponent: u8) -> FineUvs {
    let mut fine = [[0; 2]; 4];
    for (fine, &[u, v]) in fine.iter_mut().zip(&uvs.0) {
        *fine = [i32::from(u) << exponent, i32::from(v) << exponent];
    }
    fine
}

/// Queues a face of `polygon`, quickly if it is small or shallow and there is room.
#[inline(always)]
fn queue_face<P: Pipeline>(
    face: &mut Face,
    polygon: &Polygon,
    (uvs, fitting): (&Uvs, Fitting),
    cloth: Cloth,
    assembly: &Assembly,
    queue: &mut Queue,
) {
    // A quad that does not fit is tried as two triangles. This is the second's last corner.
    let mut waiting = None;
    loop {
        if let Some(slope) = P::fit(fitting, face, uvs)
            && let Some((place, record, link)) = queue.pair()
        {
            face.copy_linked(link, place);
            records::set_affine(record, slope, cloth.swatch);
            let Some(last) = waiting.take() else { return };
            (face.quad.0[1], face.quad.0[3]) = (face.quad.0[2], last);
            continue;
        }
        let [_, b, c, d] = face.quad.0;
        if b.x == c.x && b.y == c.y || d.x == c.x && d.y == c.y {
            face.quad.0[3] = waiting.unwrap_or(d);
            return queue_slowly(
                face,
                polygon,
                &fine(uvs, fitting.exponent),
                cloth,
                assembly,
                queue,
            );
        }
        (waiting, face.quad.0[3]) = (Some(d), c);
    }
}

/// Queues any face of `polygon`. A quad that no one mapping fits becomes two triangles.
#[inline(never)]
fn queue_slowly(
    face: &Face,
    polygon: &Polygon,
    uvs: &FineUvs,
    cloth: Cloth,
    assembly: &Assembly,
    queue: &mut Queue,
) {
    let mut depths = [0; 4];
    for (depth, &corner) in depths.iter_mut().zip(&polygon.corners) {
        *depth = assembly.points[usize::from(corner & 63)].depth;
    }
    let mut queue_if_it_fits = |mut face: Face| {
        let is_mirrored = assembly.placement.is_mirrored;
        let (uvs, depths) =
            (arranged(uvs, &face.quad, is_mirrored), arranged(&depths, &face.quad, is_mirrored));
        let [a, b, c, d] = depths.map(i32::from);
        let fit = Fit::new(&face.quad);
        let link = if fit.is_shallow(most(most(a, b), most(c, d)) - least(least(a, b), least(c, d)))
        {
            let mut record = Face::ZERO;
            records::set_affine(&mut record, fit.fine_affine(&uvs, cloth.texture)?, cloth.swatch);
            queue.push_linked(&record, face.depth)
        } else {
            let own = fit.perspective(&uvs, &depths, cloth.texture)?;
            queue.push_linked(&records::scaled(&own), face.depth).and_then(|scaled| {
                let record = records::perspective(&own, cloth.swatch, scaled);
                queue.push_linked(&record, face.depth).or_else(|| {
                    queue.release(scaled);
                    None
                })
            })
        };
        if let Some(link) = link {
            face.link(link);
            queue.push(&face, depths);
        }
        Some(())
    };
    let ([a, b, c, d], mut piece) = (face.quad.0, *face);
    for (number, corners) in [[a, b, c, d], [a, b, c, c], [a, c, c, d]].into_iter().enumerate() {
        piece.quad.0 = corners;
        if queue_if_it_fits(piece).is_some() && number == 0 {
            break;
        }
    }
}

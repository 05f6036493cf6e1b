//! The boundary between the renderer and a machine's inner loops.

use super::order::{self, Buckets};
use super::*;
use crate::chunky::Area;
use crate::fixed::{Fixed, Matrix};
use crate::image::Sprite;
use crate::mesh::{Offset, Polygon, Shape, TexturedPart, Uvs};
use crate::vertex::{Color, Normal, Portable, Scalar};

/// The steps from a mesh to its pixels. A machine overrides a step with asm, or with a call of the
/// same portable function from faster memory. The result must equal the default's bit for bit.
pub trait Pipeline: Sized {
    /// Memory for the steps that is faster than the [`Store`], if the machine has some left. It is
    /// asked for at the first mesh, so a program that draws none does not link it.
    #[inline(always)]
    fn take_fast_work() -> Option<&'static mut Work> {
        None
    }

    /// [`Frame::draw`], which calls the next ten.
    #[inline(never)]
    fn draw(frame: &mut Frame, shape: &Shape, model: &Matrix<Fixed>, color: Color) {
        frame.draw::<Self>(shape, model, color);
    }

    /// [`Placement::place`].
    #[inline(never)]
    fn place(placement: &mut Placement, view: &View, model: &Matrix<Fixed>, shape: &Shape) -> bool {
        placement.place(view, model, shape)
    }

    /// [`Frame::draw_part`].
    #[inline(never)]
    fn draw_part(frame: &mut Frame, part: &Shape, color: Color) {
        frame.draw_part::<Self>(part, color);
    }

    /// [`Frame::draw_textured_part`].
    #[inline(never)]
    fn draw_textured_part(frame: &mut Frame, part: &Shape, own: &TexturedPart, color: Color) {
        frame.draw_textured_part::<Self>(part, own, color);
    }

    /// [`Placement::project`], and then [`Placement::light`]. Offsets and normals past the 64th are
    /// left out.
    #[inline(never)]
    fn vertices(assembly: &mut Assembly, offsets: &[Offset], normals: &[Normal]) {
        assembly.placement.project(offsets, &mut assembly.points);
        assembly.placement.light(normals, &mut assembly.points);
    }

    /// [`Assembly::assemble`].
    #[inline(never)]
    fn assemble(assembly: &Assembly, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
        assembly.assemble(polygons, faces)
    }

    /// [`Fitting::slope`].
    #[inline(always)]
    fn fit(fitting: Fitting, face: &Face, uvs: &Uvs) -> Option<Slope> {
        fitting.slope(face, uvs)
    }

    /// [`Frame::draw_polygon`].
    #[inline(never)]
    fn draw_polygon(frame: &mut Frame, polygon: &Polygon, offsets: &[Offset]) {
        frame.draw_polygon::<Self>(polygon, offsets);
    }

    /// [`Placement::transform`], into a corner's first three words.
    #[inline(never)]
    fn transform(placement: &Placement, offset: &Offset, corner: &mut [i32; 4]) {
        [corner[0], corner[1], corner[2]] = placement.transform(offset);
    }

    /// [`Placement::divide_clipped`].
    #[inline(always)]
    fn divide(placement: &Placement, corner: &[i32; 4], point: &mut Point) {
        *point = placement.divide_clipped(corner);
    }

    /// [`Outline::clip`].
    #[inline(never)]
    fn clip(outline: &Outline, plane: &Plane, inside: &mut Outline) -> bool {
        outline.clip(plane, inside)
    }

    /// [`Frame::push_plain_sprite`].
    #[inline(never)]
    fn push_sprite(frame: &mut Frame, sprite: &Sprite, corner: Corner) -> bool {
        frame.push_plain_sprite(sprite, corner)
    }

    /// [`bound`].
    #[inline(never)]
    fn bound(faces: &[Face]) -> Area {
        order::bound(faces)
    }

    /// [`sort`].
    #[inline(never)]
    fn sort(faces: &mut [Face], layer: i32, buckets: &mut Buckets) -> Sorted {
        order::sort(faces, layer, buckets)
    }

    /// [`Batch::fill`].
    #[inline(never)]
    fn fill(batch: Batch, surface: &mut impl Surface) {
        batch.fill(surface);
    }
}

impl<S: Scalar> Pipeline for Portable<S> {}

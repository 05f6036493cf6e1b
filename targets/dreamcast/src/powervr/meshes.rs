//! From a call that draws a mesh to polygons in the frame's lists.

use core::ops::Range;

use tinpan::fixed::Matrix;
use tinpan::mesh::{Strips, Weights};
use tinpan::twiddled::{Alpha, Layout};
use tinpan::vertex::FloatProjection;
use tinpan::{Color, Shading};

use super::list::{FLOAT_COLORS, GOURAUD, List, OFFSET_COLORS};
use super::room::{FOGGY_TEXTURED_BYTES, PLAIN_BYTES, TEXTURED_BYTES};
use super::{PowerVr, Texture};
use crate::vertex::{Job, Material, send_through_fog};
use crate::{Mesh, StoreQueues};

/// Beside the bits of a header: the mesh spans so much fog that its triangles have to be split.
const DEEP: u32 = 1 << 8;

/// Strips that are one polygon, and all that says how they look.
#[derive(Clone, Copy)]
pub(super) struct Drawing<'a> {
    pub mesh: &'a Mesh<'a>,
    /// None, unless it is a skin.
    pub weights: &'a [Weights],
    pub model: &'a Matrix<f32>,
    pub color: Color,
    pub texture: Option<&'a Texture>,
}

impl PowerVr {
    /// As [`Graphics::draw`](tinpan::Graphics::draw), for a mesh that was included with
    /// `uvs = true`. `texture` takes the place of its own materials.
    #[inline(never)]
    pub fn draw_textured(
        &mut self,
        mesh: &Mesh,
        model: &Matrix<f32>,
        color: Color,
        texture: &Texture,
    ) {
        if let Some(is_mirrored) = self.place(mesh, model) {
            let drawing = Drawing { mesh, weights: &[], model, color, texture: Some(texture) };
            self.add_any(&drawing, List::Opaque, is_mirrored);
        }
    }

    /// As [`Graphics::draw`](tinpan::Graphics::draw), with the matrices and lights worked out
    /// beforehand and no test of whether the mesh is in view. It has no fog, layer, mirror or
    /// texture.
    #[inline(never)]
    #[cfg_attr(tinpan_cpu = "sh4", unsafe(link_section = ".text.tinpan_mesh_prepared"))]
    pub fn draw_prepared(
        &mut self,
        mesh: &Mesh,
        projection: &FloatProjection,
        material: &Material,
    ) {
        if let Some(mut queues) = self.open_plain(mesh.strips.indices.len()) {
            self.pipeline.send(&mut queues, projection, mesh, material);
        }
    }

    /// Opens a polygon with float colours, for a program's own loop to send `vertices` to.
    /// `None` if the frame has no room for them.
    ///
    /// # Safety
    /// No more are sent, and every strip is ended before the next call here.
    pub unsafe fn raw_strips(&mut self, vertices: usize) -> Option<StoreQueues> {
        self.open_plain(vertices)
    }

    /// As [`Graphics::draw_skinned`](tinpan::Graphics::draw_skinned) with a `skin` that may be
    /// empty, but the vertices go to `queues`, without a header. If there are any, it tells whether
    /// the mesh is mirrored. For checks.
    #[doc(hidden)]
    pub fn record(
        &mut self,
        queues: &mut StoreQueues,
        (mesh, texture): (&Mesh, Option<&Texture>),
        (weights, bones): (&[Weights], &[Matrix<f32>]),
        model: &Matrix<f32>,
        color: Color,
    ) -> Option<bool> {
        let is_mirrored = self.place(mesh, model)?;
        self.pipeline.pose(bones, &mesh.bounds);
        let drawing = Drawing { mesh, weights, model, color, texture };
        let form = self.begin(&drawing)?;
        self.send(queues, &drawing, List::Opaque, form);
        Some(is_mirrored)
    }

    /// If any of the mesh may be in view, tells whether it is mirrored.
    #[inline(always)]
    pub(super) fn place(&mut self, mesh: &Mesh, model: &Matrix<f32>) -> Option<bool> {
        if self.is_outdated {
            self.follow_scene();
        }
        let is_mirrored = self.view.lens.place(&mesh.bounds, model, &mut self.placed)?;
        Some(is_mirrored != self.view.is_mirrored)
    }

    /// Adds a polygon for each group of a mesh that has been placed.
    #[inline(never)]
    pub(super) fn add_groups(&mut self, whole: &Drawing, is_mirrored: bool) {
        if whole.mesh.groups.is_empty() {
            return self.add_any(whole, List::Opaque, is_mirrored);
        }
        // As in software, the alpha of the call's colour means nothing.
        let color = Color(whole.color.0 | Color::BLACK.0);
        let (mut strips, mut indices) = (0..0, 0..0);
        for group in whole.mesh.groups {
            strips = strips.end..strips.end + usize::from(group.strips);
            indices = indices.end..indices.end + usize::from(group.indices);
            let entry = group.texture.and_then(|bytes| self.texture(bytes));
            let entry = entry.filter(|entry| entry.header.layout != Layout::Tiled);
            let alpha = match entry {
                _ if group.is_translucent => Alpha::Blend,
                Some(entry) => entry.header.alpha,
                None => Alpha::Opaque,
            };
            let texture = entry.map(|entry| entry.applied(group));
            let (mesh, weights) = part(whole, &strips, &indices);
            let drawing =
                Drawing { mesh: &mesh, weights, color, texture: texture.as_ref(), ..*whole };
            self.add_any(&drawing, List::of(alpha), is_mirrored);
        }
    }

    #[inline(never)]
    fn add_any(&mut self, drawing: &Drawing, list: List, is_mirrored: bool) {
        self.add(drawing, list, is_mirrored);
    }

    /// Adds a polygon of a mesh that has been placed.
    #[inline(always)]
    pub(super) fn add(&mut self, drawing: &Drawing, list: List, is_mirrored: bool) {
        let strips = &drawing.mesh.strips;
        if list != List::Opaque && self.lists.room(list) <= strips.indices.len() {
            return self.room.lose_waiting(strips.triangle_count());
        }
        if let Some(form) = self.begin(drawing) {
            let header = list.polygon(form & !DEEP, is_mirrored, drawing.texture);
            // SAFETY: there is room for each index, and `send` keeps to what there is for more.
            let mut queues = unsafe { self.lists.open(list, header) };
            self.send(&mut queues, drawing, list, form);
            self.lists.close(list, queues);
        }
    }

    /// Takes room for a polygon. If there is some, readies the material and gives its form.
    #[inline(always)]
    fn begin(&mut self, drawing: &Drawing) -> Option<u32> {
        /// Fog is blended between the vertices of a mesh that spans less than this share of it.
        const SHALLOW: f32 = 0.25;
        let (strips, is_textured) = (&drawing.mesh.strips, drawing.texture.is_some());
        let [nearest, farthest] = self.placed.depths();
        let fog = self.view.fog.as_ref().filter(|fog| farthest > fog.start);
        let mut form = self.shading() | if is_textured { 0 } else { FLOAT_COLORS };
        if let Some(fog) = fog {
            // A skin's faces are small, and only the passes can pose it.
            let is_deep =
                farthest - nearest > SHALLOW * (fog.end - fog.start) && drawing.weights.is_empty();
            form |= if is_deep { DEEP | GOURAUD } else { 0 };
            form |= if is_textured { OFFSET_COLORS } else { 0 };
        }
        let bytes = strips.indices.len() * vertex_bytes(form);
        if !self.room.take(bytes, nearest * self.view.to_world_units) {
            self.room.lose_mesh(strips.triangle_count());
            return None;
        }
        self.material.change(drawing.color, is_textured, fog);
        Some(form)
    }

    #[inline(always)]
    fn send(&mut self, queues: &mut StoreQueues, drawing: &Drawing, list: List, form: u32) {
        let is_simple = self.placed.depths()[0] > self.view.near && drawing.weights.is_empty();
        if !(is_simple && self.placed.send(queues, drawing.mesh, &self.material)) {
            let Drawing { mesh, weights, model, .. } = *drawing;
            self.send_in_passes(queues, (mesh, weights), model, list, form);
        }
    }

    #[inline(never)]
    fn send_in_passes(
        &mut self,
        queues: &mut StoreQueues,
        (mesh, weights): (&Mesh, &[Weights]),
        model: &Matrix<f32>,
        list: List,
        form: u32,
    ) {
        if self.material.has_one_light() {
            self.material.turn_first(self.placed.first_light());
        } else {
            self.material.turn(model);
        }
        let projection = &self.placed.projection(self.view.near);
        let job = &Job { projection, mesh, material: &self.material, weights };
        let (taken, first) = (mesh.strips.indices.len(), queues.place());
        // No vertex takes more than 64 bytes. The list has had the header.
        let room = (taken + self.room.left() / 64).min(self.lists.room(list) - 1);
        let (lost, unsent) = if form & DEEP == 0 {
            let lost = self.pipeline.send_job(queues, job, room);
            (lost, lost)
        } else {
            let lost = send_through_fog(queues, job, self.scene.shading == Shading::Flat, room);
            (lost, 3 * lost)
        };
        let wanted = queues.place() - first + unsent;
        if wanted > taken || lost > 0 {
            self.room.overrun(wanted.saturating_sub(taken) * vertex_bytes(form));
            self.room.lose(lost);
        }
    }

    fn shading(&self) -> u32 {
        if self.scene.shading == Shading::Gouraud { GOURAUD } else { 0 }
    }

    /// Opens a polygon with float colours, if there is room.
    #[inline(always)]
    fn open_plain(&mut self, vertices: usize) -> Option<StoreQueues> {
        if !self.room.take(vertices.saturating_mul(PLAIN_BYTES), 0.0) {
            self.room.lose_mesh(vertices.saturating_sub(2));
            return None;
        }
        let header = List::Opaque.polygon(FLOAT_COLORS | self.shading(), false, None);
        // SAFETY: the opaque list takes any number.
        Some(unsafe { self.lists.open(List::Opaque, header) })
    }
}

#[inline(always)]
fn vertex_bytes(form: u32) -> usize {
    match form {
        _ if form & FLOAT_COLORS != 0 => PLAIN_BYTES,
        _ if form & OFFSET_COLORS == 0 => TEXTURED_BYTES,
        _ => FOGGY_TEXTURED_BYTES,
    }
}

/// Some of a mesh's `strips`, which have these `indices`, and the weights that go with them.
fn part<'a>(
    &Drawing { mesh, weights, .. }: &Drawing<'a>,
    strips: &Range<usize>,
    indices: &Range<usize>,
) -> (Mesh<'a>, &'a [Weights]) {
    fn own<'a, T>(all: &'a [T], range: &Range<usize>) -> &'a [T] {
        all.get(range.clone()).unwrap_or_default()
    }
    let Strips { lengths, in_order, .. } = mesh.strips;
    let strips = Strips {
        indices: own(mesh.strips.indices, indices),
        lengths: own(lengths, strips),
        in_order,
    };
    if !in_order {
        return (Mesh { strips, ..*mesh }, weights);
    }
    let (positions, normals) = (own(mesh.positions, indices), own(mesh.normals, indices));
    let (colors, uvs) = (own(mesh.colors, indices), own(mesh.uvs, indices));
    (Mesh { positions, normals, colors, uvs, strips, ..*mesh }, own(weights, indices))
}

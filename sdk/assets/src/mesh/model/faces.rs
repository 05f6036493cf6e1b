//! Settles the faces that the software renderer draws of a model, once for all its poses.

use std::collections::HashMap;

use super::order;
use super::rig::{Binding, Clip, Rig};
use super::transform::scaled;
use super::views::VIEWS;
use crate::mesh::geometry::{Point, difference, length, middle, span};
use crate::mesh::shape::{quads, sorting};
use crate::mesh::{MeshFile, Vertex};

/// About the steps of a shape's offsets in half the edge of its cube.
const STEPS: f64 = 8192.0;

impl MeshFile {
    /// Makes quads, and gives each face its sorting rule for the mesh at rest.
    pub(super) fn settle_faces(&mut self) {
        self.join_faces(None);
        let radius = self.radius;
        order::improve(&mut self.polygons, |_, it| scaled(it.position, 1.0 / radius), None);
    }

    /// The same, for a mesh that is seen in `clips`. Faces that are cut add to the `rig`.
    pub(super) fn settle_moving_faces(&mut self, rig: &mut Rig, clips: &[usize]) {
        self.join_faces(Some(rig));
        if self.polygons.len() > order::MOST_FACES {
            return;
        }
        let clip = |view: usize| clips.get(view % clips.len().max(1)).map(|&it| &rig.clips[it]);
        let places: Vec<_> = (0..VIEWS).map(|view| places(rig, clip(view), view)).collect();
        order::improve(&mut self.polygons, |view, it| places[view][it.binding as usize], Some(rig));
    }

    /// Joins triangles that move together, and gives each face the rule that its shape suggests.
    fn join_faces(&mut self, rig: Option<&Rig>) {
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |vertex: &Vertex| {
            let binding = rig.map(|rig| &rig.bindings[vertex.binding as usize]);
            let key = (
                vertex.position.map(|part| (part + 0.0).to_bits()),
                vertex.normal.map(|part| (part * 127.0).round() as i8),
                (vertex.material, vertex.face_color, vertex.is_back),
                self.material(vertex).texture.map(|_| vertex.uv.map(f32::to_bits)),
                binding.map(Binding::motion),
            );
            *numbers.entry(key).or_insert_with(|| {
                vertices.push(*vertex);
                vertices.len() - 1
            })
        };
        let numbered = |polygon: &Vec<Vertex>| (polygon.iter().map(&mut number).collect(), ());
        let polygons: Vec<_> = self.polygons.iter().map(numbered).collect();
        let faces = quads::build(polygons.into_iter(), |it| vertices[it].position);
        self.polygons.clear();
        // A back must not hide from its front that they are a floor.
        for is_back in [false, true] {
            let side = faces.iter().map(|it| &it.0).filter(|it| vertices[it[0]].is_back == is_back);
            let in_steps = |&corner: &usize| scaled(vertices[corner].position, STEPS);
            let styles = sorting::styles(side.clone().map(|it| it.iter().map(in_steps).collect()));
            for (face, style) in side.zip(styles) {
                let corner = |&corner: &usize| Vertex { style: Some(style), ..vertices[corner] };
                self.polygons.push(face.iter().map(corner).collect());
            }
        }
    }
}

/// Where each binding is at some time in `clip` that differs for each `view`, fitted to the sphere
/// of radius 1.
fn places(rig: &Rig, clip: Option<&Clip>, view: usize) -> Vec<Point> {
    let share = (view as f64 * std::f64::consts::SQRT_2).fract();
    let posture = clip.map_or_else(|| rig.at_rest(), |clip| rig.during(clip, clip.seconds * share));
    let points: Vec<_> = rig.bindings.iter().map(rig.poser(&posture)).map(|it| it.0).collect();
    let center = middle(span(points.iter().copied()));
    let radius = points.iter().map(|&it| length(difference(it, center))).fold(0.0, f64::max);
    points.into_iter().map(|point| scaled(difference(point, center), 1.0 / radius)).collect()
}

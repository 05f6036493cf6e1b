//! Gives the faces of double-sided materials their backs.
//!
//! Blender marks every material as double-sided unless told otherwise, and a back costs as much as
//! a front. So a connected surface gets backs only if they can be seen: it has an open edge, and is
//! not closed off by the rest of the model as a stud on a brick is.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use super::scatter;
use super::transform::scaled;
use crate::mesh::Vertex;
use crate::mesh::geometry::{Point, cross, difference, dot, length, normal, span, sum};

/// The most faces of one surface that rays leave from, and the rays from each.
const FACES: usize = 12;
const RAYS: usize = 8;

/// A surface's back is seen if at least one in so many rays gets away.
const RAREST: usize = 16;

/// The most tests of a ray against a triangle. Past that, an open surface just gets its backs.
const MOST_TESTS: usize = 4_000_000;

type Triangle = [Point; 3];

/// Adds a reversed copy of each of the `triangles` that is `two_sided` and needs one.
pub fn add(triangles: &mut Vec<Vec<Vertex>>, two_sided: &[bool]) {
    if !two_sided.contains(&true) {
        return;
    }
    let points: Vec<Triangle> =
        triangles.iter().map(|it| [0, 1, 2].map(|corner| it[corner].position)).collect();
    let mut tests_left = MOST_TESTS;
    for mut surface in open_surfaces(&points) {
        surface.retain(|&face| two_sided[face]);
        let tests = surface.len().min(FACES) * RAYS * points.len();
        let is_affordable = tests <= tests_left;
        tests_left -= if is_affordable { tests } else { 0 };
        if surface.is_empty() || is_affordable && !is_back_seen(&surface, &points) {
            continue;
        }
        for face in surface {
            let back =
                |&it: &Vertex| Vertex { normal: scaled(it.normal, -1.0), is_back: true, ..it };
            let [a, b, c] = [0, 1, 2].map(|corner| back(&triangles[face][corner]));
            triangles.push(vec![a, c, b]);
        }
    }
}

/// The faces of each connected surface that has an edge with a face on one side only.
fn open_surfaces(triangles: &[Triangle]) -> Vec<Vec<usize>> {
    // By coordinates, since a file repeats the vertices along each crease and seam.
    let key = |point: Point| point.map(|part| (part + 0.0).to_bits());
    let edges = |face: usize| {
        [0, 1, 2].map(|at| (key(triangles[face][at]), key(triangles[face][(at + 1) % 3])))
    };
    let all: HashSet<_> = (0..triangles.len()).flat_map(edges).collect();
    let mut round: HashMap<_, Vec<usize>> = HashMap::new();
    for face in 0..triangles.len() {
        edges(face).iter().for_each(|edge| round.entry(edge.0).or_default().push(face));
    }
    let (mut surfaces, mut is_taken) = (Vec::new(), vec![false; triangles.len()]);
    for first in 0..triangles.len() {
        let (mut surface, mut waiting, mut is_open) = (Vec::new(), vec![first], false);
        while let Some(face) = waiting.pop() {
            if std::mem::replace(&mut is_taken[face], true) {
                continue;
            }
            surface.push(face);
            for (from, to) in edges(face) {
                is_open |= !all.contains(&(to, from));
                waiting.extend(round.remove(&from).unwrap_or_default());
            }
        }
        surface.sort_unstable();
        surfaces.extend(is_open.then_some(surface));
    }
    surfaces
}

/// Whether rays from behind `surface` reach the open air, or a front across a room.
fn is_back_seen(surface: &[usize], triangles: &[Triangle]) -> bool {
    let (low, high) = span(surface.iter().flat_map(|&face| triangles[face]));
    let size = length(difference(high, low));
    let faces = surface.len().min(FACES);
    let gets_away = |&ray: &usize| {
        let face = surface[ray / RAYS * surface.len() / faces];
        let start = scaled(triangles[face].into_iter().fold([0.0; 3], sum), 1.0 / 3.0);
        let front = normal(&triangles[face]);
        // The directions are spread evenly over a sphere, and those in front are mirrored.
        let [up, round] = scatter(ray);
        let (height, (sin, cos)) = (2.0 * up - 1.0, (round * TAU).sin_cos());
        let radius = (1.0 - height * height).sqrt();
        let any = [radius * cos, height, radius * sin];
        let behind = difference(any, scaled(front, dot(any, front).max(0.0) * 2.0 + 0.5));
        let behind = scaled(behind, 1.0 / length(behind));
        // It starts just in front, so that it meets a face that this one lies on.
        let start = sum(start, scaled(front, size * 1e-6));
        let others = triangles.iter().enumerate().filter(|(other, _)| *other != face);
        let hits = others.filter_map(|(_, triangle)| hit(start, behind, triangle));
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).is_none_or(|(far, is_front)| is_front && far > size)
    };
    (0..faces * RAYS).filter(gets_away).nth(faces * RAYS / RAREST).is_some()
}

/// How far along a ray a triangle is, and whether the ray meets its front.
fn hit(start: Point, direction: Point, &[a, b, c]: &Triangle) -> Option<(f64, bool)> {
    let (first, second, offset) = (difference(b, a), difference(c, a), difference(start, a));
    let across = cross(direction, second);
    let volume = dot(first, across);
    let u = dot(offset, across) / volume;
    if !(0.0..=1.0).contains(&u) {
        return None;
    }
    let up = cross(offset, first);
    let (v, far) = (dot(direction, up) / volume, dot(second, up) / volume);
    (v >= 0.0 && u + v <= 1.0 && far > 0.0).then_some((far, volume > 0.0))
}

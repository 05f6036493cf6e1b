//! From what an OBJ file and its materials say to a mesh.

use std::path::Path;

use tinpan::Color;

use super::geometry::{self, difference, span};
use super::materials::{Materials, color};
use super::obj::{self, Obj};
use super::{MeshFile, ObjError, ObjFault, Vertex, cube, normals};
use crate::{Cause, Foreign};

/// Material libraries are looked for from the folder of `path`.
pub fn load(bytes: &[u8], path: Option<&Path>) -> Result<MeshFile, Cause> {
    let refusal = |error| Foreign::of(bytes).map_or(Cause::Obj(error), Cause::Foreign);
    let mut obj = obj::parse(bytes).map_err(refusal)?;
    let materials = Materials::load(&obj, path)?;
    // All else works near 1, whatever the file's scale.
    let (center, half_edge) = cube(span(corners(&obj).map(|it| obj.positions[it.position])));
    for position in &mut obj.positions {
        *position = difference(*position, center).map(|part| part / half_edge);
    }
    let polygons = if half_edge.is_normal() { polygons(&obj, &materials) } else { Vec::new() };
    if polygons.is_empty() {
        return Err(Cause::Obj(ObjError { line: None, fault: ObjFault::NoSize }));
    }
    let Materials { used, surfaces, textures, sources, warnings } = materials;
    Ok(MeshFile {
        vertices: obj.positions.len(),
        has_uvs: corners(&obj).any(|corner| corner.uv.is_some()),
        materials: used.len(),
        surfaces,
        textures,
        sources,
        warnings,
        ..MeshFile::new(polygons, center, half_edge)
    })
}

fn corners(obj: &Obj) -> impl Iterator<Item = &obj::Corner> {
    obj.faces.iter().flat_map(|face| &face.corners)
}

fn polygons(obj: &Obj, materials: &Materials) -> Vec<Vec<Vertex>> {
    let in_bytes = obj.colors.iter().flatten().flatten().any(|&channel| channel >= 2.0);
    // Paint comes before materials, but some exporters give white to a mesh that has none.
    let is_painted = obj.colors.iter().flatten().any(|&it| color(it, in_bytes) != Color::WHITE);
    let mut polygons = Vec::with_capacity(obj.faces.len());
    for (face, normals) in obj.faces.iter().zip(normals::corner_normals(obj)) {
        let polygon: Vec<_> = face.corners.iter().map(|it| obj.positions[it.position]).collect();
        let paint = face.material.map(|place| materials.used[place]).unwrap_or_default();
        let has_uvs = face.corners.iter().all(|corner| corner.uv.is_some());
        let material = if has_uvs { paint.surface } else { 0 };
        let vertex = |place: usize| {
            let corner = face.corners[place];
            let [u, v] = paint.mapping.apply(corner.uv.map_or([0.0; 2], |uv| obj.uvs[uv]));
            let painted = obj.colors[corner.position].map(|it| color(it, in_bytes));
            let color = painted.filter(|_| is_painted).or(paint.color).unwrap_or(Color::WHITE);
            let uv = [u, 1.0 - v].map(|part| part.clamp(-1e6, 1e6) as f32);
            Vertex { material, ..Vertex::new(polygon[place], normals[place], color, uv) }
        };
        if geometry::is_flat_and_convex(&polygon) {
            polygons.push((0..polygon.len()).map(vertex).collect());
            continue;
        }
        for triangle in geometry::triangulate(&polygon) {
            let [a, b, c] = triangle.map(|place| face.corners[place].position);
            if a != b && b != c && c != a {
                polygons.push(triangle.map(vertex).into());
            }
        }
    }
    polygons
}

//! Meshes: OBJ files, and their way to the form that is drawn.

mod error;
mod geometry;
mod groups;
mod material;
mod materials;
mod normals;
mod obj;
mod prepared;
mod shape;
mod source;
mod strips;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use error::{MeshError, MeshLimit, ObjError, ObjFault};
use geometry::{Point, difference, length};
pub use groups::PreparedGroup;
use material::{Material, Texels};
use materials::Materials;
pub use materials::MeshWarning;
pub(crate) use obj::is_obj;
pub use prepared::{MeshOptions, PreparedMesh, StoredMesh};
pub use shape::PreparedShape;
pub use source::MeshScalar;
use tinpan::Color;

use crate::{Cause, Error, Format, file};

/// The most triangles in a file.
pub const MAX_TRIANGLES: usize = 131_070;

/// The most corners in one face.
pub const MAX_CORNERS: usize = 256;

/// One corner of a polygon.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    /// In the cube from -1 to 1.
    position: Point,
    normal: Point,
    color: Color,
    /// From the texture's top left corner.
    uv: [f32; 2],
    /// Its place in [`MeshFile::surfaces`], which is the same for all corners of a polygon.
    material: u32,
    /// Corners that differ in this move apart in some pose, so they are never one vertex.
    binding: u32,
}

/// A mesh as it was read.
#[derive(Clone, Debug)]
pub struct MeshFile {
    /// Each is flat and convex. Faces that were not have been cut into triangles.
    polygons: Vec<Vec<Vertex>>,
    /// The materials of the polygons. The first is the default.
    surfaces: Vec<Material>,
    textures: Vec<Arc<Texels>>,
    materials: Materials,
    vertices: usize,
    has_colors: bool,
    has_uvs: bool,
    /// The middle of its cube and half the cube's edge, in the file's units.
    center: Point,
    half_edge: f64,
    /// The distance of its farthest vertex from the middle, in half edges.
    radius: f64,
}

impl MeshFile {
    /// Reads a Wavefront OBJ file, and the material libraries that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        file::load(path.as_ref(), |bytes| Self::parse(bytes, Some(path.as_ref())))
    }

    /// As [`MeshFile::load`], from memory, where every material library is missing.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Cause> {
        Self::parse(bytes, None)
    }

    pub(crate) fn parse(bytes: &[u8], path: Option<&Path>) -> Result<Self, Cause> {
        let mut obj = obj::parse(bytes).map_err(Cause::Obj)?;
        let materials = Materials::load(&obj, path);
        // All else works near 1, whatever the file's scale.
        let (center, half_edge) = cube(&obj);
        for position in &mut obj.positions {
            *position = difference(*position, center).map(|part| part / half_edge);
        }
        let polygons = if half_edge.is_normal() { polygons(&obj, &materials) } else { Vec::new() };
        if polygons.is_empty() {
            return Err(Cause::Obj(ObjError { line: None, fault: ObjFault::NoSize }));
        }
        Ok(Self {
            radius: polygons.iter().flatten().map(|it| length(it.position)).fold(0.0, f64::max),
            vertices: obj.positions.len(),
            has_colors: polygons.iter().flatten().any(|vertex| vertex.color != Color::WHITE),
            polygons,
            surfaces: vec![Material::default()],
            textures: Vec::new(),
            materials,
            has_uvs: corners(&obj).any(|corner| corner.uv.is_some()),
            center,
            half_edge,
        })
    }

    /// What kind of file it was.
    pub fn format(&self) -> Format {
        Format::Obj
    }

    /// The vertices that the file lists.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// Its triangles, but for those that name one vertex twice.
    pub fn triangles(&self) -> usize {
        self.polygons.iter().map(|polygon| polygon.len() - 2).sum()
    }

    /// How many materials its faces have.
    pub fn materials(&self) -> usize {
        self.materials.used.len()
    }

    /// The material libraries that were read with it.
    pub fn libraries(&self) -> &[PathBuf] {
        &self.materials.libraries
    }

    /// What kept its faces from having their colours.
    pub fn warnings(&self) -> &[MeshWarning] {
        &self.materials.warnings
    }

    /// The file's `content` and its materials as two texts that load alike in any folder, where
    /// the second is saved as `library`.
    pub fn relocated(&self, content: &[u8], library: &str) -> [String; 2] {
        [obj::with_library(content, library), self.materials.library()]
    }

    /// Its polygons cut into triangles.
    fn triangulated(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.polygons.iter().flat_map(|polygon| {
            let points: Vec<_> = polygon.iter().map(|vertex| vertex.position).collect();
            geometry::triangulate(&points).into_iter().map(|it| it.map(|place| polygon[place]))
        })
    }
}

fn corners(obj: &obj::Obj) -> impl Iterator<Item = &obj::Corner> {
    obj.faces.iter().flat_map(|face| &face.corners)
}

/// The middle and half the edge of the cube round all faces.
fn cube(obj: &obj::Obj) -> (Point, f64) {
    let halves = [0, 1, 2].map(|axis| {
        let parts = corners(obj).map(|corner| obj.positions[corner.position][axis] / 2.0);
        parts.fold((f64::MAX, f64::MIN), |(low, high), part| (low.min(part), high.max(part)))
    });
    let half_edge = halves.iter().map(|(low, high)| high - low).fold(0.0, f64::max);
    (halves.map(|(low, high)| low + high), half_edge)
}

/// Colours run to 1 in most files, and are `in_bytes` in those of some scanners.
fn color(channels: Point, in_bytes: bool) -> Color {
    let [r, g, b] = channels.map(|it| (it * if in_bytes { 1.0 } else { 255.0 }).round() as u8);
    Color::rgb(r, g, b)
}

fn polygons(obj: &obj::Obj, materials: &Materials) -> Vec<Vec<Vertex>> {
    let in_bytes = obj.colors.iter().flatten().flatten().any(|&channel| channel >= 2.0);
    // Paint comes before materials, but some exporters give white to a mesh that has none.
    let is_painted = obj.colors.iter().flatten().any(|&it| color(it, in_bytes) != Color::WHITE);
    let mut polygons = Vec::with_capacity(obj.faces.len());
    for (face, normals) in obj.faces.iter().zip(normals::corner_normals(obj)) {
        let polygon: Vec<_> = face.corners.iter().map(|it| obj.positions[it.position]).collect();
        let material = face.material.and_then(|place| materials.used[place].1);
        let vertex = |place: usize| {
            let corner = face.corners[place];
            let [u, v] = corner.uv.map_or([0.0; 2], |uv| obj.uvs[uv]);
            let painted = obj.colors[corner.position].map(|it| color(it, in_bytes));
            Vertex {
                position: polygon[place],
                normal: normals[place],
                color: painted.filter(|_| is_painted).or(material).unwrap_or(Color::WHITE),
                uv: [u, 1.0 - v].map(|part| part.clamp(-1e6, 1e6) as f32),
                material: 0,
                binding: 0,
            }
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

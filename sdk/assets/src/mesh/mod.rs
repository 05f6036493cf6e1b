//! Meshes: OBJ and glTF files, and their way to the form that is drawn.

mod error;
mod geometry;
#[cfg(feature = "models")]
mod gltf;
mod groups;
mod material;
mod materials;
#[cfg(feature = "models")]
mod model;
mod normals;
mod obj;
mod obj_faces;
mod prepared;
mod request;
mod shape;
mod side_file;
mod source;
mod strips;
mod texture_map;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use error::{MeshError, MeshLimit, ObjError, ObjFault};
use geometry::{Point, length};
pub use groups::PreparedGroup;
use material::Material;
pub use materials::MeshWarning;
#[cfg(feature = "models")]
pub use model::{PreparedModel, PreparedPiece};
pub use prepared::{MeshOptions, PreparedMesh, StoredMesh};
pub use request::{ClipOptions, MeshRequest};
pub use shape::{PreparedShape, PreparedTexture, PreparedTexturedPart};
pub use source::MeshScalar;
use tinpan::Color;

use crate::{Cause, Error, Format, Picture, file};

/// The most triangles in a file.
pub const MAX_TRIANGLES: usize = 131_070;

/// The most corners in one face.
pub const MAX_CORNERS: usize = 256;

/// How a binary glTF file starts.
const GLB_MAGIC: &[u8] = b"glTF";

/// One corner of a polygon.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    /// In the cube from -1 to 1.
    position: Point,
    normal: Point,
    color: Color,
    /// The colour of a polygon that starts with it, where a polygon has only one.
    face_color: Color,
    /// From the texture's top left corner.
    uv: [f32; 2],
    /// Its place in [`MeshFile::surfaces`], which is the same for all corners of a polygon.
    material: u32,
    /// Corners that differ in this move apart in some pose, so they are never one vertex.
    binding: u32,
    /// Its polygon is a reversed copy of another, whose material is double-sided.
    is_back: bool,
    /// How its polygon is sorted, if it has been settled as one face of the software renderer.
    style: Option<u8>,
}

impl Vertex {
    fn new(position: Point, normal: Point, color: Color, uv: [f32; 2]) -> Self {
        let (material, binding, is_back, style) = (0, 0, false, None);
        Self { position, normal, color, face_color: color, uv, material, binding, is_back, style }
    }
}

/// A mesh as it was read.
#[derive(Clone, Debug)]
pub struct MeshFile {
    format: Format,
    /// Each is flat and convex. Faces that were not have been cut into triangles.
    polygons: Vec<Vec<Vertex>>,
    /// The materials of the polygons. The first is the default.
    surfaces: Vec<Material>,
    textures: Vec<Arc<Picture>>,
    /// Those as the software renderer takes them, once the file has been simplified.
    cloths: shape::Cloths,
    /// What moves a glTF file's vertices. The polygons are at rest.
    #[cfg(feature = "models")]
    rig: Option<Arc<model::rig::Rig>>,
    materials: usize,
    vertices: usize,
    sources: Vec<PathBuf>,
    warnings: Vec<MeshWarning>,
    has_colors: bool,
    has_uvs: bool,
    /// The middle of its cube and half the cube's edge, in the file's units.
    center: Point,
    half_edge: f64,
    /// The distance of its farthest vertex from the middle, in half edges.
    radius: f64,
}

/// Whether `bytes` start as GLB does, or as JSON.
pub(crate) fn is_gltf(bytes: &[u8]) -> bool {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(256)]);
    let members = start.trim_start().strip_prefix('{').map(str::trim_start);
    // A MOD starts with its title, which may be any text.
    let is_json = members.is_some_and(|it| it.starts_with(['"', '}']) && !it.contains('\0'));
    is_json || bytes.starts_with(GLB_MAGIC) && bytes.get(4).is_none_or(|version| *version < b' ')
}

/// Whether `bytes` are in any format of mesh.
pub(crate) fn is_mesh(bytes: &[u8]) -> bool {
    is_gltf(bytes) || obj::is_obj(bytes)
}

impl MeshFile {
    /// Reads an OBJ, glTF or GLB file, whose content and not its name says which, and the files
    /// that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        file::load(path.as_ref(), |bytes| Self::parse(bytes, Some(path.as_ref())))
    }

    /// As [`MeshFile::load`], from memory, where every file that it names is missing.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Cause> {
        Self::parse(bytes, None)
    }

    pub(crate) fn parse(bytes: &[u8], path: Option<&Path>) -> Result<Self, Cause> {
        if !is_gltf(bytes) {
            return obj_faces::load(bytes, path);
        }
        cfg_select! {
            feature = "models" => { gltf::load(bytes, path).map_err(Cause::Gltf) }
            _ => { Err(Cause::NeedsDecoder) }
        }
    }

    /// A plain mesh of `polygons`, which have been brought from this cube to that from -1 to 1.
    fn new(polygons: Vec<Vec<Vertex>>, center: Point, half_edge: f64) -> Self {
        Self {
            format: Format::Obj,
            radius: polygons.iter().flatten().map(|it| length(it.position)).fold(0.0, f64::max),
            has_colors: polygons.iter().flatten().any(|vertex| vertex.color != Color::WHITE),
            polygons,
            surfaces: vec![Material::default()],
            textures: Vec::new(),
            cloths: shape::Cloths::default(),
            #[cfg(feature = "models")]
            rig: None,
            materials: 0,
            vertices: 0,
            sources: Vec::new(),
            warnings: Vec::new(),
            has_uvs: false,
            center,
            half_edge,
        }
    }

    /// What kind of file it was.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The vertices that the file lists.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// Its triangles, but for those that name one vertex twice.
    pub fn triangles(&self) -> usize {
        self.polygons.iter().filter(|it| !it[0].is_back).map(|polygon| polygon.len() - 2).sum()
    }

    /// How many materials its faces have.
    pub fn materials(&self) -> usize {
        self.materials
    }

    /// The width and height of each texture that its faces have.
    pub fn textures(&self) -> impl Iterator<Item = [u32; 2]> {
        self.textures.iter().map(|texture| [texture.width, texture.height])
    }

    /// Whether its file says what colour it is.
    pub fn is_painted(&self) -> bool {
        self.has_colors
            || !self.textures.is_empty()
            || self.format != Format::Obj && self.materials > 0
    }

    /// The other files that were read with it, and where those that are missing were expected.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// What kept its faces from having their colours or textures.
    pub fn warnings(&self) -> &[MeshWarning] {
        &self.warnings
    }

    /// Its polygons cut into triangles.
    fn triangulated(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.polygons.iter().flat_map(|polygon| {
            let points: Vec<_> = polygon.iter().map(|vertex| vertex.position).collect();
            geometry::triangulate(&points).into_iter().map(|it| it.map(|place| polygon[place]))
        })
    }
}

/// The middle and half the edge of the cube round a box with these corners.
fn cube((low, high): (Point, Point)) -> (Point, f64) {
    let halves = [0, 1, 2].map(|axis| high[axis] / 2.0 - low[axis] / 2.0);
    (geometry::middle((low, high)), halves.into_iter().fold(0.0, f64::max))
}

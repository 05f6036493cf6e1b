//! What only textured and animated meshes need. The macros are compiled without it.

pub mod backs;
mod color_map;
pub mod decode;
mod faces;
mod order;
mod pieces;
mod prepared;
pub mod rig;
mod sampling;
mod swatches;
pub mod transform;
mod views;

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

pub use prepared::{PreparedModel, PreparedPiece};

use super::geometry::{Point, difference, length};
use super::material::Alpha;
use super::shape::Cloths;
use super::{MeshError, MeshFile, MeshOptions, PreparedMesh, Vertex, cube};
use crate::picture::Picture;

/// The most texels in all the textures of a file.
const MAX_TEXELS: usize = 1 << 27;

/// The corners at the ends of a polygon's longest edge. The two halves of a rectangle share that
/// edge, so what is taken from it is the same for both, and they can still be drawn as one quad.
pub fn longest_edge(polygon: &[Vertex]) -> [usize; 2] {
    if polygon.len() > 3 {
        return [0, polygon.len() / 2];
    }
    let size = |[a, b]: &[usize; 2]| length(difference(polygon[*a].position, polygon[*b].position));
    let edges = [[0, 1], [1, 2], [2, 0]];
    edges.into_iter().max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or_default()
}

/// One of a series of points that fill the unit square evenly. Its steps are irrational, so it never
/// keeps time with a pattern.
fn scatter(index: usize) -> [f64; 2] {
    [0.754_877_666, 0.569_840_291].map(|step| (index as f64 * step).fract())
}

/// The textures of a file, each decoded once for each key `K`.
pub struct Textures<K> {
    pictures: Vec<Arc<Picture>>,
    known: HashMap<K, (usize, Alpha)>,
    texels: usize,
}

impl<K> Default for Textures<K> {
    fn default() -> Self {
        Self { pictures: Vec::new(), known: HashMap::new(), texels: 0 }
    }
}

impl<K: Eq + Hash> Textures<K> {
    /// The place of a texture whose material asks for `alpha`, and the cheapest mode that draws it
    /// rightly. A mask keeps the texels whose alpha is at least `cutoff`.
    pub fn add(
        &mut self,
        key: K,
        alpha: Alpha,
        cutoff: u8,
        decode: impl FnOnce() -> Result<Picture, String>,
    ) -> Result<(usize, Alpha), String> {
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let mut picture = decode()?;
        self.texels += picture.pixels.len();
        if self.texels > MAX_TEXELS {
            let own = self.texels;
            return Err(format!("its textures have {own} texels, and the limit is {MAX_TEXELS}"));
        }
        let mut needed = Alpha::Opaque;
        for [.., opacity] in &mut picture.pixels {
            *opacity = match alpha {
                Alpha::Mask if *opacity < cutoff => 0,
                Alpha::Mask | Alpha::Opaque => 255,
                Alpha::Blend => *opacity,
            };
            needed = match *opacity {
                1..=254 => Alpha::Blend,
                0 if needed == Alpha::Opaque => Alpha::Mask,
                _ => needed,
            };
        }
        self.pictures.push(Arc::new(picture));
        Ok(*self.known.entry(key).or_insert((self.pictures.len() - 1, needed)))
    }

    pub fn into_pictures(self) -> Vec<Arc<Picture>> {
        self.pictures
    }
}

impl MeshFile {
    /// A plain mesh of `polygons` in any units, which lie in the box with these `corners`.
    pub(super) fn within(mut polygons: Vec<Vec<Vertex>>, corners: (Point, Point)) -> Self {
        let (center, half_edge) = cube(corners);
        for vertex in polygons.iter_mut().flatten() {
            vertex.position = difference(vertex.position, center).map(|part| part / half_edge);
        }
        Self::new(polygons, center, half_edge)
    }

    /// Whether it has any of what this module is for.
    pub(super) fn is_model(&self) -> bool {
        self.rig.is_some() || !self.textures.is_empty()
    }

    /// This with only the textures, colours and backs that are worth drawing.
    pub(super) fn simplified(&self, options: &MeshOptions) -> Self {
        let mut file = self.clone();
        file.polygons.retain(|polygon| options.double_sided || !polygon[0].is_back);
        // A program that asks for the coordinates has a texture of its own for them.
        if !options.uvs {
            file.flatten(options.textured);
            file.crop_textures();
        }
        file.merge_face_colors();
        file
    }

    /// The mesh at rest, for a file that has been simplified. Only software `needs_shape`.
    pub(super) fn prepare_at_rest(
        &mut self,
        options: &MeshOptions,
        needs_shape: bool,
    ) -> Result<PreparedMesh, MeshError> {
        let mut still = self.clone();
        still.polygons.iter_mut().flatten().for_each(|vertex| vertex.binding = 0);
        let mut mesh = still.prepare_strips(options)?;
        if needs_shape {
            if options.textured {
                self.cloths = Cloths::new(self, options.texture_side);
                still.cloths = self.cloths.clone();
            }
            still.settle_faces();
            mesh.shape = still.prepare_shape(options)?.shape;
        }
        Ok(mesh)
    }

    /// The name of each of its clips, and the seconds that it lasts.
    pub fn clips(&self) -> impl Iterator<Item = (&str, f64)> {
        self.rig.iter().flat_map(|rig| &rig.clips).map(|clip| (clip.name.as_str(), clip.seconds))
    }
}

//! The materials of a mesh for 3D hardware: a group of strips for each.

use std::collections::BTreeMap;
use std::sync::Arc;

use tinpan::mesh::Group;

use super::material::{Alpha, Material};
use super::{MeshFile, Vertex, strips};
use crate::Picture;
use crate::powervr::{self, Usage};

/// The longest side of a texture, and the texels of all a mesh's textures together. With their
/// mipmaps those take about 1 MB at most.
const LONGEST_SIDE: usize = 512;
const MOST_TEXELS: usize = 6 * 256 * 256;

/// A [`Group`] that owns its texture.
#[derive(Clone, Debug, PartialEq)]
pub struct PreparedGroup {
    /// All but the texture.
    pub group: Group,
    texture: Option<Arc<Picture>>,
    longest_side: usize,
}

impl PreparedGroup {
    /// Its texture, scaled to the budget and encoded.
    pub fn texture(&self) -> Option<Vec<u8>> {
        let own = self.texture.as_ref()?;
        let fitted = |side: u32| side.next_power_of_two().min(self.longest_side as u32);
        let (width, height) = (fitted(own.width), fitted(own.height));
        Some(powervr::encode(width, height, &own.resized(width, height).pixels, Usage::Texture))
    }

    /// A number that groups with the same texture share.
    pub(super) fn texture_key(&self) -> Option<usize> {
        self.texture.as_ref().map(|texture| Arc::as_ptr(texture).addr())
    }
}

impl MeshFile {
    /// The material of a corner, without what makes no difference to a face that has no texture.
    pub(super) fn material(&self, vertex: &Vertex) -> Material {
        match self.surfaces[vertex.material as usize] {
            Material { texture: None, alpha: Alpha::Blend, .. } => {
                Material { alpha: Alpha::Blend, ..Material::default() }
            }
            Material { texture: None, .. } => Material::default(),
            textured => textured,
        }
    }

    /// The strips of each material in turn, and their groups. A plain mesh needs none.
    pub(super) fn grouped(
        &self,
        vertices: &[Vertex],
        triangles: &[[usize; 3]],
    ) -> (Vec<Vec<usize>>, Vec<PreparedGroup>) {
        let mut by_material = BTreeMap::<_, (Material, Vec<_>)>::new();
        for &triangle in triangles {
            let material = self.material(&vertices[triangle[0]]);
            let Material { texture, wrap, is_nearest, alpha } = material;
            let key = (texture, wrap.map(|it| it as u8), is_nearest, alpha as u8);
            by_material.entry(key).or_insert((material, Vec::new())).1.push(triangle);
        }
        let is_plain = by_material.values().all(|(material, _)| *material == Material::default());
        let (mut all, mut groups, longest_side) = (Vec::new(), Vec::new(), self.longest_side());
        for (Material { texture, wrap, is_nearest, alpha }, triangles) in by_material.into_values()
        {
            let strips = strips::build(&triangles);
            // A mesh for which these wrap round is refused as too big.
            let group = Group {
                strips: strips.len() as u16,
                indices: strips.iter().map(Vec::len).sum::<usize>() as u16,
                texture: None,
                wrap,
                is_nearest,
                is_translucent: alpha == Alpha::Blend,
            };
            let texture = texture.map(|place| Arc::clone(&self.textures[place]));
            groups.extend((!is_plain).then_some(PreparedGroup { group, texture, longest_side }));
            all.extend(strips);
        }
        (all, groups)
    }

    /// The greatest limit on a side with which all textures fit the budget.
    fn longest_side(&self) -> usize {
        let texels = |most: usize| -> usize {
            let side =
                |it: &Picture| (it.width.max(it.height) as usize).next_power_of_two().min(most);
            self.textures.iter().map(|texture| side(texture).pow(2)).sum()
        };
        let mut sides = std::iter::successors(Some(LONGEST_SIDE), |side| Some(side / 2));
        sides.find(|&side| side <= 8 || texels(side) <= MOST_TEXELS).unwrap_or(LONGEST_SIDE)
    }
}

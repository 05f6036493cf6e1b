//! A glTF file's materials, and their textures.

use std::array::from_fn;
use std::collections::HashMap;

use gltf_json::Index;
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::validation::Checked::Valid;
use tinpan::Color;

use super::data::Data;
use super::{Outcome, get};
use crate::mesh::Vertex;
use crate::mesh::material::{Alpha, Material, Wrap};
use crate::mesh::model::{Textures, decode};

/// How a material paints a primitive's vertices.
#[derive(Clone, Copy)]
pub struct Paint {
    /// Its places in [`Surfaces::materials`]: for a face whose corners are opaque, and for any other.
    /// Exporters often ask for blending that nothing needs, and it is the dearest to draw.
    materials: [u32; 2],
    pub is_two_sided: bool,
    /// Which set of texture coordinates it takes, if it has a texture.
    pub uv_set: Option<u32>,
    /// The rows that give u and v from the file's u, v and 1.
    uv_rows: [[f64; 3]; 2],
    /// In linear light, as is `glow`.
    factor: [f64; 4],
    glow: [f64; 3],
    is_blended: bool,
}

impl Paint {
    const PLAIN: Self = Self {
        materials: [0; 2],
        is_two_sided: false,
        uv_set: None,
        uv_rows: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
        factor: [1.0; 4],
        glow: [0.0; 3],
        is_blended: false,
    };

    /// The material of a face with these corners.
    pub fn material(&self, corners: &[Vertex]) -> u32 {
        self.materials[usize::from(corners.iter().any(|corner| corner.color.0 >> 24 != 255))]
    }

    pub fn uv(&self, [u, v]: [f64; 2]) -> [f32; 2] {
        let parts = self.uv_rows.map(|[a, b, offset]| a * u + b * v + offset);
        parts.map(|part| if part.is_nan() { 0.0 } else { part.clamp(-1e6, 1e6) as f32 })
    }

    /// The colour on a screen of a vertex whose own is `linear`.
    pub fn color(&self, linear: [f64; 4]) -> Color {
        let [red, green, blue] = from_fn(|at| srgb(linear[at] * self.factor[at] + self.glow[at]));
        let alpha = if self.is_blended { linear[3] * self.factor[3] } else { 1.0 };
        Color(u32::from_be_bytes([alpha, red, green, blue].map(|it| (it * 255.0).round() as u8)))
    }
}

fn srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The materials that faces have. Nothing is read of the others.
pub struct Surfaces {
    pub materials: Vec<Material>,
    pub textures: Textures<(usize, Alpha, u8)>,
    paints: HashMap<usize, Paint>,
}

impl Surfaces {
    pub fn new() -> Self {
        let materials = vec![Material::default()];
        Self { materials, textures: Textures::default(), paints: HashMap::new() }
    }

    /// How many of the file's materials have been asked for.
    pub fn count(&self) -> usize {
        self.paints.len()
    }

    pub fn paint(
        &mut self,
        data: &mut Data,
        index: Option<Index<gltf_json::Material>>,
    ) -> Outcome<Paint> {
        let Some(index) = index else { return Ok(Paint::PLAIN) };
        if let Some(paint) = self.paints.get(&index.value()) {
            return Ok(*paint);
        }
        let json = get(data.root, index, "material")?;
        let (factor, texture, glow) = diffuse(json);
        let alpha = match json.alpha_mode {
            Valid(AlphaMode::Mask) => Alpha::Mask,
            Valid(AlphaMode::Blend) => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let mut paint = Paint {
            is_two_sided: json.double_sided,
            factor: factor.map(f64::from),
            glow: glow.map(f64::from),
            is_blended: alpha == Alpha::Blend,
            ..Paint::PLAIN
        };
        let mut material = Material::default();
        if let Some(info) = texture {
            let cutoff = json.alpha_cutoff.unwrap_or_default().0 / factor[3];
            material = self.textured(data, info, alpha, (cutoff * 255.0).ceil() as u8)?;
            paint.uv_set = Some(info.tex_coord);
        }
        if let Some(own) = texture.and_then(|it| it.extensions.as_ref()?.texture_transform.as_ref())
        {
            let ([across, down], [u, v]) =
                (own.scale.0.map(f64::from), own.offset.0.map(f64::from));
            // Anticlockwise, as the texture is seen, where v runs down.
            let (sin, cos) = f64::from(own.rotation.0).sin_cos();
            paint.uv_rows = [[cos * across, sin * down, u], [-sin * across, cos * down, v]];
            paint.uv_set = own.tex_coord.or(paint.uv_set);
        }
        paint.materials = [material, Material { alpha: Alpha::Blend, ..material }].map(|own| {
            if own == Material::default() {
                return 0;
            }
            self.materials.push(own);
            self.materials.len() as u32 - 1
        });
        self.paints.insert(index.value(), paint);
        Ok(paint)
    }

    fn textured(
        &mut self,
        data: &mut Data,
        info: &Info,
        alpha: Alpha,
        cutoff: u8,
    ) -> Outcome<Material> {
        let json = get(data.root, info.index, "texture")?;
        let image = data.root.get(json.source).ok_or_else(|| {
            format!("texture {} has no PNG or JPEG image: export it as one of those", info.index)
        })?;
        let key = (json.source.value(), alpha, if alpha == Alpha::Mask { cutoff } else { 0 });
        let (texture, alpha) = self.textures.add(key, alpha, cutoff, || {
            let file = image.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
            let name = file.or(image.name.as_deref()).map_or(json.source.to_string(), Into::into);
            let bytes = match (&image.uri, image.buffer_view) {
                (_, Some(view)) => data.view(view)?,
                (Some(uri), None) => data.fetch(uri, "texture")?,
                (None, None) => return Err(format!("the texture {name:?} has no bytes")),
            };
            decode::texture(bytes.as_slice())
                .map_err(|cause| format!("the texture {name:?}: {cause}"))
        })?;
        let sampler = json.sampler.map(|it| get(data.root, it, "sampler").cloned()).transpose()?;
        let sampler = sampler.unwrap_or_default();
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let is_nearest = matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest)));
        Ok(Material { texture: Some(texture), wrap, is_nearest, alpha })
    }
}

/// The factor and texture that give a material its colour, and the light that it adds to those.
fn diffuse(json: &gltf_json::Material) -> ([f32; 4], Option<&Info>, [f32; 3]) {
    let base = &json.pbr_metallic_roughness;
    let older = json.extensions.as_ref().and_then(|it| it.pbr_specular_glossiness.as_ref());
    let (factor, texture) = match older {
        Some(older) => (older.diffuse_factor.0, older.diffuse_texture.as_ref()),
        None => (base.base_color_factor.0, base.base_color_texture.as_ref()),
    };
    let glow @ [red, green, blue] = json.emissive_factor.0;
    match (texture, &json.emissive_texture) {
        (None, None) => (factor, None, glow),
        // This is how Blender saves an emission shader.
        (_, Some(own)) if factor[..3] == [0.0; 3] => {
            ([red, green, blue, factor[3]], Some(own), [0.0; 3])
        }
        _ => (factor, texture, [0.0; 3]),
    }
}

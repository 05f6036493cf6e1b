//! A prepared mesh as Rust source, in which `__tinpan` is the core crate and `__Pipeline` draws its
//! textures.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use tinpan::fixed::Fixed;
use tinpan::mesh::Group;
use tinpan::vertex::Short;

use super::{
    PreparedGroup, PreparedMesh, PreparedShape, PreparedTexture, PreparedTexturedPart, StoredMesh,
};

/// The arithmetic of a machine's meshes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MeshScalar {
    /// `f32`, which only 3D hardware takes.
    Float,
    /// [`Fixed`].
    #[default]
    Fixed,
    /// [`Short`].
    Short,
}

impl MeshScalar {
    pub(super) fn path(self) -> &'static str {
        match self {
            Self::Float => "f32",
            Self::Fixed => "Fixed",
            Self::Short => "Short",
        }
    }
}

/// The statics that a mesh's expression refers to. Equal ones are written once.
pub struct Source {
    scalar: MeshScalar,
    items: String,
    /// The number of each static, by its type and value.
    names: HashMap<String, usize>,
    /// The expression for each texture of 3D hardware that has been encoded.
    textures: HashMap<Option<usize>, String>,
    /// The static of each texture of the software renderer.
    software_textures: HashMap<Arc<PreparedTexture>, String>,
}

impl Source {
    pub fn new(scalar: MeshScalar) -> Self {
        let (names, textures, software_textures) = Default::default();
        Self { scalar, items: String::new(), names, textures, software_textures }
    }

    /// The statics, and then `mesh` with the expression `animation`.
    pub fn finish(mut self, mesh: &PreparedMesh, animation: &str) -> String {
        let mesh = self.mesh(mesh, animation);
        format!(
            "#[allow(unused_imports)]
            use __tinpan::{{fixed::{{Fixed, Matrix, Vector}}, mesh::*}};
            #[allow(unused_imports)]
            use __tinpan::vertex::{{Color, FloatNormal, FloatPosition, Normal, Position, Short}};
            {}
            #[allow(clippy::all)]
            let mesh = {mesh};
            mesh",
            self.items
        )
    }

    /// The name of a static that holds one piece of an animation.
    #[cfg(feature = "models")]
    pub fn mesh_item(&mut self, mesh: &PreparedMesh) -> String {
        let value = self.mesh(mesh, "None");
        self.item(&format!("Mesh<'static, {}>", self.scalar.path()), &value)
    }

    fn mesh(&mut self, mesh: &PreparedMesh, animation: &str) -> String {
        let (positions, normals, shape) = if self.scalar == MeshScalar::Float {
            let padded = |points: &[[f32; 3]], last: f32| -> Vec<_> {
                points.iter().map(|&[x, y, z]| [x, y, z, last].map(f32::to_le_bytes)).collect()
            };
            (
                self.cache_aligned("FloatPosition", &padded(&mesh.positions, 1.0)),
                self.cache_aligned("FloatNormal", &padded(&mesh.normals, 0.0)),
                "Shape::EMPTY".into(),
            )
        } else {
            // Both fixed-point scalars store the same.
            let stored = StoredMesh::<Short>::new(mesh.clone());
            let stored = stored.mesh();
            let positions = stored.positions.iter().map(|position| {
                let [x, y, z] = position.parts();
                [x, y, z, 0].map(i16::to_le_bytes)
            });
            (
                self.slice("Position", positions),
                self.slice("Normal", stored.normals.iter().map(|it| it.0.map(i8::to_le_bytes))),
                self.shape(&mesh.shape),
            )
        };
        let colors = self.slice("Color", mesh.colors.iter().map(|it| [it.0.to_le_bytes()]));
        let uvs = self.slice("[f32; 2]", mesh.uvs.iter().map(|it| it.map(f32::to_le_bytes)));
        let [indices, lengths] = [&mesh.indices, &mesh.lengths]
            .map(|numbers| self.slice("u16", numbers.iter().map(|it| [it.to_le_bytes()])));
        let groups = self.groups(&mesh.groups);
        let (scalar, in_order) = (self.scalar.path(), mesh.in_order);
        let center = vector(mesh.bounds.center.parts());
        let [half_edge, radius] = [mesh.bounds.half_edge, mesh.bounds.radius].map(fixed);
        format!(
            "Mesh::<{scalar}> {{
                positions: {positions},
                normals: {normals},
                colors: {colors},
                uvs: {uvs},
                strips: Strips {{ indices: {indices}, lengths: {lengths}, in_order: {in_order} }},
                groups: {groups},
                bounds: Bounds {{ center: {center}, half_edge: {half_edge}, radius: {radius} }},
                shape: {shape},
                animation: {animation},
            }}"
        )
    }

    fn groups(&mut self, groups: &[PreparedGroup]) -> String {
        if groups.is_empty() || self.scalar != MeshScalar::Float {
            return "&[]".into();
        }
        let mut all = String::new();
        for prepared in groups {
            let key = prepared.texture_key();
            if !self.textures.contains_key(&key) {
                let texture = prepared.texture().map_or("None".into(), |bytes| {
                    let kind = format!("CacheAligned<[u8; {}]>", bytes.len());
                    let value = format!("CacheAligned(*b\"{}\")", bytes.escape_ascii());
                    format!("Some(&{}.0)", self.item(&kind, &value))
                });
                self.textures.insert(key, texture);
            }
            let Group { strips, indices, wrap: [across, down], is_nearest, is_translucent, .. } =
                prepared.group;
            _ = write!(
                all,
                "Group {{
                    strips: {strips},
                    indices: {indices},
                    texture: {},
                    wrap: [Wrap::{across:?}, Wrap::{down:?}],
                    is_nearest: {is_nearest},
                    is_translucent: {is_translucent},
                }},",
                self.textures[&key]
            );
        }
        format!("&{}", self.item(&format!("[Group; {}]", groups.len()), &format!("[{all}]")))
    }

    fn shape(&mut self, shape: &PreparedShape) -> String {
        let PreparedShape {
            parts,
            offsets,
            normals,
            polygons,
            colors,
            origin,
            exponent,
            reach,
            textured,
        } = shape;
        let parts = self.item(&format!("[Part; {}]", parts.len()), &format!("{parts:?}"));
        let offsets = self.slice("Offset", offsets.iter().map(|it| it.0.map(i16::to_le_bytes)));
        let normals = self.slice("Normal", normals.iter().map(|it| it.0.map(i8::to_le_bytes)));
        let polygons = polygons.iter().map(|polygon| {
            let ([a, b, c, d], [x, y, z]) =
                (polygon.corners, polygon.normal.map(i8::cast_unsigned));
            [a, b, c, d, x, y, z, polygon.style].map(u8::to_le_bytes)
        });
        let polygons = self.slice("Polygon", polygons);
        let colors = self.slice("Color", colors.iter().map(|it| [it.0.to_le_bytes()]));
        let (origin, texturing) = (vector(*origin), self.texturing(textured));
        format!(
            "Shape {{
                parts: &{parts},
                offsets: {offsets},
                normals: {normals},
                polygons: {polygons},
                colors: {colors},
                origin: {origin},
                exponent: {exponent},
                reach: {reach},
                texturing: {texturing},
            }}"
        )
    }

    fn texturing(&mut self, parts: &[PreparedTexturedPart]) -> String {
        let mut list = String::new();
        for PreparedTexturedPart { texture, uvs, exponent } in parts {
            let texture = self.software_texture(texture);
            let uvs = uvs.iter().map(|uvs| {
                std::array::from_fn::<_, 8, _>(|part| uvs.as_flattened()[part].to_le_bytes())
            });
            let uvs = self.slice("Uvs", uvs);
            _ = write!(
                list,
                "TexturedPart {{ texture: &{texture}, uvs: {uvs}, exponent: {exponent} }},"
            );
        }
        if parts.is_empty() {
            return "None".into();
        }
        let parts = self.item(&format!("[TexturedPart; {}]", parts.len()), &format!("[{list}]"));
        format!("Some(Texturing::new::<__Pipeline>(&{parts}))")
    }

    fn software_texture(&mut self, texture: &Arc<PreparedTexture>) -> String {
        if let Some(name) = self.software_textures.get(texture) {
            return name.clone();
        }
        let PreparedTexture { width, texels, colors, has_holes } = &**texture;
        // A literal, unlike a static, is merged with its equals in the other meshes of a kit.
        let texels = format!("b\"{}\"", texels.escape_ascii());
        let colors = self.slice("Color", colors.iter().map(|it| [it.0.to_le_bytes()]));
        let value = format!("Texture::new({width}, {texels}, {colors}, {has_holes})");
        let name = self.item("Texture", &value);
        self.software_textures.insert(Arc::clone(texture), name.clone());
        name
    }

    /// The name of a static of this type and value.
    pub fn item(&mut self, kind: &str, value: &str) -> String {
        let next = self.names.len();
        let number = self.names.entry(format!("{kind} = {value}")).or_insert_with_key(|item| {
            _ = writeln!(self.items, "#[allow(clippy::all)] static DATA_{next}: {item};");
            next
        });
        format!("DATA_{number}")
    }

    /// A slice of `element`s, each of which is laid out as `N` little-endian numbers of `BYTES`.
    pub fn slice<const N: usize, const BYTES: usize>(
        &mut self,
        element: &str,
        elements: impl Iterator<Item = [[u8; BYTES]; N]>,
    ) -> String {
        let elements: Vec<_> = elements.collect();
        if elements.is_empty() {
            return "&[]".into();
        }
        let kind = format!("[{element}; {}]", elements.len());
        format!("&{}", self.item(&kind, &transmuted(elements.as_flattened())))
    }

    /// As [`slice`](Self::slice), starting on a cache line.
    fn cache_aligned(&mut self, element: &str, elements: &[[[u8; 4]; 4]]) -> String {
        let kind = format!("CacheAligned<[{element}; {}]>", elements.len());
        let value = format!("CacheAligned({})", transmuted(elements.as_flattened()));
        format!("&{}.0", self.item(&kind, &value))
    }
}

/// A value made from the bytes of `numbers`, since thousands of calls or numbers in one expression
/// take the compiler minutes. That is sound for types that are plain numbers with a fixed layout,
/// and the compiler checks the size.
fn transmuted<const BYTES: usize>(numbers: &[[u8; BYTES]]) -> String {
    let little = numbers.as_flattened().escape_ascii();
    let bytes = if BYTES == 1 {
        format!("let bytes = *b\"{little}\";")
    } else {
        let big = Vec::from_iter(numbers.iter().flat_map(|it| it.iter().rev().copied()));
        format!(
            "#[cfg(target_endian = \"little\")] let bytes = *b\"{little}\";
            #[cfg(target_endian = \"big\")] let bytes = *b\"{}\";",
            big.escape_ascii()
        )
    };
    format!("{{ {bytes} unsafe {{ ::core::mem::transmute(bytes) }} }}")
}

fn fixed(value: Fixed) -> String {
    format!("Fixed::from_bits({})", value.to_bits())
}

fn vector(parts: [Fixed; 3]) -> String {
    let [x, y, z] = parts.map(fixed);
    format!("Vector {{ x: {x}, y: {y}, z: {z} }}")
}

//! Textured meshes, put together from plain ones so that no build of the cases needs a PNG decoder.

use tinpan::Mesh;
use tinpan::mesh::{Offset, Part, Polygon, Shape, Texture, TexturedPart, Texturing, Uvs};
use tinpan::raster::Pipeline;
use tinpan::vertex::Short;

/// The most parts, and the most polygons.
const PARTS: usize = 8;
const POLYGONS: usize = 288;

/// A shape's parts and polygons as they are with a texture, and the uvs of those.
pub struct Wrapping {
    parts: [Part; PARTS + 1],
    polygons: [Polygon; POLYGONS],
    uvs: [Uvs; POLYGONS],
}

impl Wrapping {
    /// Each polygon gets a square of its own, whose `side` is in 32nds of a texel.
    pub const fn new(shape: &Shape, side: i16) -> Self {
        let center = Offset::new(0, 0, 0);
        let empty = Part { offsets: 0, normals: 0, polygons: 0, colors: 0, center, reach: 0 };
        let mut own = Self {
            parts: [empty; _],
            polygons: [Polygon::from_bytes([0; 8]); _],
            uvs: [Uvs([[0; 2]; 4]); _],
        };
        let (mut part, mut index) = (0, 0);
        while part < shape.parts.len() {
            own.parts[part + 1] = Part { normals: 0, colors: 0, ..shape.parts[part] };
            let mut number = 0;
            while number < shape.parts[part].polygons {
                let polygon = shape.polygons[index];
                let sorting = polygon.style & (Polygon::WALL | Polygon::GROUND);
                own.polygons[index] =
                    Polygon { style: sorting | (number & Polygon::COLOR), ..polygon };
                let (u, v) = ((index % 6) as i16 * side, (index / 6 % 6) as i16 * side);
                let last = if polygon.corners[2] == polygon.corners[3] { u + side } else { u };
                own.uvs[index] =
                    Uvs([[u, v], [u + side, v], [u + side, v + side], [last, v + side]]);
                (number, index) = (number + 1, index + 1);
            }
            part += 1;
        }
        own
    }

    /// What each of its parts has, with this texture.
    pub const fn with(&'static self, texture: &'static Texture) -> [TexturedPart; PARTS] {
        let mut parts = [TexturedPart { texture, uvs: &[], exponent: 4 }; _];
        let (mut part, mut rest) = (0, self.uvs.as_slice());
        while part < PARTS {
            let (own, others) = rest.split_at(self.parts[part + 1].polygons as usize);
            (parts[part].uvs, rest) = (own, others);
            part += 1;
        }
        parts
    }
}

/// A plain mesh with a [`Wrapping`] and its textured parts.
pub struct Wrapped {
    pub plain: &'static Mesh<'static, Short>,
    pub wrapping: &'static Wrapping,
    pub textured: &'static [TexturedPart],
}

impl Wrapped {
    /// The mesh as the `include_mesh!` of the target with this pipeline would give it.
    pub fn mesh<P: Pipeline>(&self) -> Mesh<'static, Short> {
        let count = self.plain.shape.parts.len();
        let shape = Shape {
            parts: &self.wrapping.parts[..=count],
            polygons: &self.wrapping.polygons,
            texturing: Some(Texturing::new::<P>(&self.textured[..count])),
            ..self.plain.shape
        };
        Mesh { shape, ..*self.plain }
    }
}

/// A [`Wrapped`] of a mesh, a texture and the side of each polygon's square.
macro_rules! wrapped {
    ($mesh:expr, $texture:expr, $side:expr) => {{
        use $crate::wrapped::{Wrapped, Wrapping};
        static WRAPPING: Wrapping = Wrapping::new(&$mesh.shape, $side);
        Wrapped { plain: &$mesh, wrapping: &WRAPPING, textured: &WRAPPING.with(&$texture) }
    }};
}
pub(crate) use wrapped;

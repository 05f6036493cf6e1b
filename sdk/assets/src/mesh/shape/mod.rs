//! From a file's polygons to the [`Shape`] that the software renderer draws.

mod borders;
mod parts;
pub(super) mod quads;
pub(super) mod sorting;
#[cfg_attr(not(feature = "models"), expect(dead_code, reason = "no file has a texture"))]
mod textures;

use std::sync::Arc;

pub(super) use textures::Cloths;
pub use textures::{PreparedTexture, PreparedTexturedPart};
use tinpan::Color;
use tinpan::fixed::{Fixed, Vector};
use tinpan::mesh::{Offset, Part, Polygon, Shape, Texturing};
use tinpan::vertex::{Normal, Portable, Short};

use super::geometry::{self, Point, difference, length, sum};
use super::{MeshFile, Vertex};

/// The arrays of a [`Shape`].
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "`Shape` documents them")]
pub struct PreparedShape {
    pub parts: Vec<Part>,
    pub offsets: Vec<Offset>,
    pub normals: Vec<Normal>,
    pub polygons: Vec<Polygon>,
    pub colors: Vec<Color>,
    pub origin: [Fixed; 3],
    pub exponent: i8,
    pub reach: i16,
    /// One for each of the last parts.
    pub textured: Vec<PreparedTexturedPart>,
}

/// A place in steps from the shape's origin.
type Place = [i16; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Corner {
    place: Place,
    normal: [i8; 3],
    /// In 512ths of a texel, or zeros on a face with no texture.
    uv: [i64; 2],
}

/// A triangle or a quad.
#[derive(Clone, Debug)]
struct Face {
    corners: Vec<Corner>,
    color: Color,
    /// It takes the place of the colour.
    texture: Option<Arc<PreparedTexture>>,
}

impl Face {
    fn points(&self) -> Vec<Point> {
        self.corners.iter().map(|corner| corner.place.map(f64::from)).collect()
    }

    /// The unit normal of its plane.
    fn front(&self) -> Point {
        geometry::normal(&self.points())
    }

    fn is_curved(&self) -> bool {
        self.corners.iter().any(|corner| corner.normal != self.corners[0].normal)
    }

    /// A texture is lit by the face.
    fn is_smooth(&self) -> bool {
        self.texture.is_none() && self.is_curved()
    }

    /// What lights it when it has one shade.
    fn normal(&self) -> [i8; 3] {
        if !self.is_curved() {
            return self.corners[0].normal;
        }
        let total = self.corners.iter().map(|it| it.normal.map(f64::from)).fold([0.0; 3], sum);
        in_127ths(geometry::unit(total).unwrap_or_else(|| self.front()))
    }
}

fn in_127ths(normal: Point) -> [i8; 3] {
    normal.map(|part| (part * 127.0).round() as i8)
}

impl PreparedShape {
    /// For a file whose cube is to have this middle and half edge.
    pub(super) fn new(file: &MeshFile, center: Point, half_edge: f64) -> Self {
        let polygons = &file.polygons;
        let in_bits =
            |point: Point| sum(point.map(|it| it * half_edge), center).map(|it| it * 65536.0);
        let reach_from = |origin: Point| {
            let points = polygons.iter().flatten().map(|vertex| in_bits(vertex.position));
            points.map(|point| length(difference(point, origin))).fold(0.0, f64::max)
        };
        let exponent_for = |reach: f64| {
            (reach / f64::from(Offset::LONGEST - 2 * borders::MOST_MOVED)).log2().ceil()
        };
        // The mesh's own origin saves the renderer a product, if it costs little precision.
        let middle = in_bits([0.0; 3]);
        let grid = exponent_for(reach_from(middle)).max(0.0).exp2() * 16.0;
        let is_near = reach_from([0.0; 3]) <= 2.5 * reach_from(middle);
        let origin = middle.map(|part| if is_near { 0.0 } else { (part / grid).round() * grid });
        // A piece that a clip shrinks to a point has no reach.
        let exponent = exponent_for(reach_from(origin)).max(-16.0);
        let corner = |vertex: &Vertex| Corner {
            place: difference(in_bits(vertex.position), origin)
                .map(|part| (part / exponent.exp2()).round() as i16),
            normal: in_127ths(vertex.normal),
            uv: file.cloths.uv(vertex),
        };
        let painted = |polygon: &Vec<Vertex>| {
            let texture = file.cloths.texture(polygon);
            let color = if texture.is_some() { Color::WHITE } else { polygon[0].face_color };
            (polygon.iter().map(corner).collect(), (color, texture))
        };
        let settled: Option<Vec<_>> = polygons.iter().map(|polygon| polygon[0].style).collect();
        let faces = match settled {
            Some(_) => polygons.iter().map(painted).collect(),
            None => {
                quads::build(polygons.iter().map(painted), |it: Corner| it.place.map(f64::from))
            }
        };
        let face = |(corners, (color, texture))| Face { corners, color, texture };
        let mut faces: Vec<_> = faces.into_iter().map(face).collect();
        let styles = settled.unwrap_or_else(|| sorting::styles(faces.iter().map(Face::points)));
        // Backs come last, and must not close the open borders of their fronts.
        let backs = polygons.iter().filter(|polygon| polygon[0].is_back).count();
        let first_back = faces.len() - backs;
        let (fronts, backs) = faces.split_at_mut(first_back);
        [fronts, backs].into_iter().for_each(borders::stretch);
        let places = faces.iter().flat_map(|face| &face.corners).flat_map(|corner| corner.place);
        let mut shape = Self {
            origin: origin.map(|part| Fixed::from_bits(part as i32)),
            exponent: exponent as i8,
            reach: places.map(i16::abs).max().unwrap_or(0),
            ..Self::default()
        };
        parts::add(&mut shape, &faces, &styles);
        shape
    }

    /// What its arrays take, but for its textures.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.parts[..])
            + size_of_val(&self.offsets[..])
            + size_of_val(&self.normals[..])
            + size_of_val(&self.polygons[..])
            + size_of_val(&self.colors[..])
            + self.textured.iter().map(|part| size_of_val(&part.uvs[..])).sum::<usize>()
    }

    /// The shape, to draw. The memory of its textures is taken once and never freed.
    pub fn shape(&self) -> Shape<'_> {
        let Self { parts, offsets, normals, polygons, colors, origin, exponent, reach, textured } =
            self;
        let (origin, exponent, reach) = (Vector::from(*origin), *exponent, *reach);
        let texturing = (!textured.is_empty())
            .then(|| Texturing::new::<Portable<Short>>(textures::lasting(textured)));
        Shape { parts, offsets, normals, polygons, colors, origin, exponent, reach, texturing }
    }
}

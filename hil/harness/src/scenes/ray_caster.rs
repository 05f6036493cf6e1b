//! [`Graphics`] by ray casting in `f64`. It has no clipper, fill rule, sort or palette to get wrong.

use std::array::from_fn;
use std::rc::Rc;

use tinpan::fixed::{Matrix, Vector};
use tinpan::vertex::Stored;
use tinpan::{Color, Graphics, Mesh, Scene};
use tinpan_assets::picture::Picture;

type Point = [f64; 3];

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Point, b: Point) -> Point {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

fn unit(a: Point) -> Point {
    a.map(|part| part / dot(a, a).sqrt())
}

fn point(vector: Vector<f32>) -> Point {
    vector.parts().map(f64::from)
}

/// Where `matrix` takes a point if `weight` is 1, or a direction if it is 0.
fn apply(matrix: &Matrix<f32>, to: Point, weight: f64) -> Point {
    matrix.rows.map(|row| row.map(f64::from)).map(|[x, y, z, at]| dot([x, y, z], to) + at * weight)
}

fn is_left_handed(matrix: &Matrix<f32>) -> bool {
    let [a, b, c] = matrix.rows.map(|[x, y, z, _]| [x, y, z].map(f64::from));
    dot(a, cross(b, c)) < 0.0
}

fn channels(color: Color) -> Point {
    color.channels().map(f64::from)
}

struct Triangle {
    /// Through the eye and each edge, in clip space. A ray inside is behind all three.
    planes: [Point; 3],
    /// Of the triangle with the eye, times -6.
    volume: f64,
    /// Its least and greatest y on the screen, if it is all ahead of the eye.
    heights: [f64; 2],
    /// Each corner's, under its light.
    colors: [Point; 3],
    /// What multiplies those, and each corner's u and v on it.
    texture: Option<(Rc<Picture>, [[f64; 2]; 3])>,
    layer: i8,
    near: f64,
    fog: Option<[f64; 2]>,
}

impl Triangle {
    /// Its colour where its corners have these shares, unless its texture has a hole there.
    fn color(&self, shares: Point) -> Option<Point> {
        let lit = from_fn(|channel| dot(shares, self.colors.map(|color| color[channel])));
        let Some((picture, uvs)) = &self.texture else { return Some(lit) };
        let [x, y] = [(0, picture.width), (1, picture.height)].map(|(axis, side)| {
            let place = dot(shares, uvs.map(|uv| uv[axis])) * f64::from(side);
            (place.floor() as i64).rem_euclid(side.into()) as usize
        });
        let texel = picture.pixels[y * picture.width as usize + x];
        (texel[3] >= 128)
            .then(|| from_fn(|channel| lit[channel] * f64::from(texel[channel]) / 255.0))
    }
}

/// What a ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The face's lit colour, from 0 to 255.
    pub own: Point,
    /// The same through the fog.
    pub seen: Point,
}

/// Keeps the triangles that are drawn, for rays to be cast at.
pub struct RayCaster {
    scene: Scene<f32>,
    has_back_faces: bool,
    /// Whether light is blended between a triangle's corners. It starts as false.
    pub is_smooth: bool,
    triangles: Vec<Triangle>,
    /// By the address of a mesh's positions.
    textures: Vec<(usize, Rc<Picture>)>,
}

impl RayCaster {
    /// For a screen of this `aspect`. If it `has_back_faces`, triangles are seen from both sides.
    pub fn new(aspect: f32, has_back_faces: bool) -> Self {
        let (triangles, textures) = Default::default();
        Self { scene: Scene::new(aspect), has_back_faces, is_smooth: false, triangles, textures }
    }

    /// Gives a mesh that has uvs a texture, which repeats and is not filtered.
    pub fn wrap(&mut self, mesh: &Mesh<f32>, texture: Picture) {
        self.textures.push((mesh.positions.as_ptr().addr(), Rc::new(texture)));
    }

    /// The colour where nothing is.
    pub fn background(&self) -> Point {
        channels(self.scene.background)
    }

    /// What is at the centre of each pixel, row by row from the top.
    pub fn picture(&self, width: usize, height: usize) -> Vec<Vec<Option<Hit>>> {
        let place = |pixel: usize, side: usize| (2 * pixel + 1) as f64 / side as f64 - 1.0;
        let row = |y| self.row(-place(y, height), (0..width).map(|x| place(x, width)));
        (0..height).map(row).collect()
    }

    /// What is at each of `xs` on the line `y`. The screen runs from -1 to 1, rightwards and up.
    fn row(&self, y: f64, xs: impl Iterator<Item = f64>) -> Vec<Option<Hit>> {
        let reaches =
            |triangle: &&Triangle| (triangle.heights[0]..=triangle.heights[1]).contains(&y);
        let triangles = Vec::from_iter(self.triangles.iter().filter(reaches));
        xs.map(|x| self.cast(&triangles, [x, y, 1.0])).collect()
    }

    fn cast(&self, triangles: &[&Triangle], ray: Point) -> Option<Hit> {
        let mut first: Option<((i16, f64), &Triangle, Point)> = None;
        for triangle in triangles {
            let [a, b, c] = triangle.planes;
            if dot(a, ray) <= 0.0 && dot(b, ray) <= 0.0 && dot(c, ray) <= 0.0 {
                let weights = triangle.planes.map(|plane| dot(plane, ray));
                let sum = dot(weights, [1.0; 3]);
                let distance = triangle.volume / sum;
                let end = triangle.fog.map_or(f64::MAX, |[_, end]| end);
                let rank = (-i16::from(triangle.layer), distance);
                if (triangle.near..end).contains(&distance)
                    && first.is_none_or(|it| rank < it.0)
                    && let Some(color) = triangle.color(weights.map(|weight| weight / sum))
                {
                    first = Some((rank, triangle, color));
                }
            }
        }
        let ((_, distance), &Triangle { fog, .. }, own) = first?;
        let fog = fog.map_or(0.0, |[start, end]| ((distance - start) / (end - start)).max(0.0));
        Some(Hit { own, seen: from_fn(|i| own[i] + (self.background()[i] - own[i]) * fog) })
    }
}

impl Graphics for RayCaster {
    type Scalar = f32;

    fn scene(&mut self) -> &mut Scene<f32> {
        &mut self.scene
    }

    fn draw(&mut self, mesh: &Mesh<f32>, model: &Matrix<f32>, tint: Color) {
        let Scene { camera, lighting, fog, layer, .. } = &self.scene;
        let center = mesh.bounds.center.parts().map(|part| part.to_f64());
        let in_world = |index: u16| {
            let stored = point(mesh.positions[usize::from(index)].load());
            let half = mesh.bounds.half_edge.to_f64();
            apply(model, from_fn(|i| center[i] + (2.0 * stored[i] - 1.0) * half), 1.0)
        };
        let texture = self.textures.iter().find(|(at, _)| *at == mesh.positions.as_ptr().addr());
        for [a, b, c] in mesh.strips.triangles() {
            let own = mesh.colors.get(usize::from(c)).copied().unwrap_or(Color::WHITE);
            let color = channels(own.tinted(tint));
            let mut corners = if is_left_handed(model) { [b, a, c] } else { [a, b, c] };
            let [a, b, c] = corners.map(in_world);
            let front = cross(from_fn(|i| b[i] - a[i]), from_fn(|i| c[i] - a[i]));
            let lit = |index: u16| {
                let own = apply(model, point(mesh.normals[usize::from(index)].load()), 0.0);
                let normal = unit(if self.is_smooth { own } else { front });
                let mut light = channels(lighting.ambient);
                for lamp in lighting.lights.iter().flatten() {
                    let share = dot(normal, unit(point(lamp.towards))).max(0.0);
                    light = from_fn(|i| light[i] + channels(lamp.color)[i] * share);
                }
                from_fn(|i| (color[i] * light[i] / 255.0).min(255.0))
            };
            let [mut a, mut b, c] = [a, b, c].map(|corner| apply(camera.to_clip(), corner, 1.0));
            // Clip space looks down +z, and so has the other hand.
            let is_front = dot(a, cross(b, c)) > 0.0;
            if is_front {
                (a, b) = (b, a);
                corners.swap(0, 1);
            }
            let uvs = || corners.map(|index| mesh.uvs[usize::from(index)].map(f64::from));
            let heights = [a, b, c].map(|[_, y, w]| y / w);
            let is_ahead = a[2] > 0.0 && b[2] > 0.0 && c[2] > 0.0;
            let ends = [f64::min, f64::max].map(|end| end(end(heights[0], heights[1]), heights[2]));
            if is_front || self.has_back_faces {
                self.triangles.push(Triangle {
                    planes: [cross(b, c), cross(c, a), cross(a, b)],
                    volume: dot(a, cross(b, c)),
                    heights: if is_ahead { ends } else { [-1.0, 1.0] },
                    colors: corners.map(lit),
                    texture: texture.map(|(_, picture)| (Rc::clone(picture), uvs())),
                    layer: *layer,
                    near: camera.near.into(),
                    fog: fog.map(|fog| [fog.start, fog.end].map(f64::from)),
                });
            }
        }
    }

    fn present(&mut self) {}
}

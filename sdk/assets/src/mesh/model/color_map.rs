//! Takes textures off the faces that do not need them.
//!
//! Many kits use a texture only as a *colour map*: each face lies within one swatch or one smooth
//! gradient of it. Such a *plain* face looks the same with the colours of its corners, and is drawn
//! several times faster.

use std::array::from_fn;
use std::sync::Arc;

use tinpan::Color;

use super::swatches::{Swatches, distance};
use super::{longest_edge, scatter};
use crate::mesh::geometry::{area, length, span};
use crate::mesh::material::{Alpha, Material, Wrap};
use crate::mesh::{MeshFile, Vertex};
use crate::picture::Picture;

/// The most, and the most in the mean, that a plain face's texels stray from its corners' blend.
const MOST_STRAY: f64 = 14.0;
const MEAN_STRAY: f64 = 5.0;

/// The most that a plain face's corners differ. Software draws it in one colour.
const MOST_GRADIENT: u8 = 96;

/// The share of a texture's surface that must be plain. A mix of plain and textured faces would
/// otherwise look patchy, as they are shaded in different ways.
const LEAST_PLAIN: f64 = 0.75;

/// The most texels that are looked at in a mesh, and in one triangle.
const MOST_SAMPLES: usize = 4_000_000;
const MOST_SAMPLES_EACH: usize = 1024;

/// The texels whose mean stands for a face that has detail.
const MEAN_SAMPLES: usize = 64;

/// A texture with more colours than this has gradients, which are cut into steps of this size.
const MOST_EXACT: usize = 256;
const STEP: u8 = 18;

/// Faces with more colours than this have the most alike merged.
const MOST_FACE_COLORS: usize = 32;

/// A place on a texture, in texels.
type Place = [f64; 2];

struct Sampler<'a> {
    picture: &'a Picture,
    wrap: [Wrap; 2],
}

impl Sampler<'_> {
    fn color(&self, place: Place) -> Color {
        let sides = [self.picture.width, self.picture.height].map(i64::from);
        let [x, y] = from_fn(|axis| {
            let (texel, side) = (place[axis].floor() as i64, sides[axis]);
            match self.wrap[axis] {
                Wrap::Repeat => texel.rem_euclid(side),
                Wrap::Clamp => texel.clamp(0, side - 1),
                Wrap::Mirror => texel.rem_euclid(2 * side).min((!texel).rem_euclid(2 * side)),
            }
        });
        packed(self.picture.pixels[(y * sides[0] + x) as usize])
    }

    fn place(&self, vertex: &Vertex) -> Place {
        let sides = [self.picture.width, self.picture.height].map(f64::from);
        from_fn(|axis| f64::from(vertex.uv[axis]) * sides[axis])
    }

    /// The one colour of a plain face.
    fn middle(&self, polygon: &[Vertex]) -> Color {
        let (ends, places) = (longest_edge(polygon), self.places(polygon));
        let exact = self.color(mean(&ends.map(|corner| self.place(&polygon[corner]))));
        let within = self.color(mean(&ends.map(|corner| places[corner])));
        if distance(exact, within) <= STEP { exact } else { within }
    }

    /// The mean of the texels that are not holes, in the rectangle round any face.
    fn mean(&self, polygon: &[Vertex]) -> Color {
        let corners = polygon.iter().map(|it| self.place(it)).map(|[u, v]| [u, v, 0.0]);
        let (low, high) = span(corners);
        let texel =
            |shares: Place| self.color(from_fn(|at| low[at] + (high[at] - low[at]) * shares[at]));
        let texels = (1..=MEAN_SAMPLES).map(scatter).map(texel).filter(|it| it.0 >> 24 != 0);
        let texels: Vec<_> = texels.map(|texel| texel.0.to_be_bytes().map(usize::from)).collect();
        let mean = |at: usize| texels.iter().map(|it| it[at]).sum::<usize>() / texels.len().max(1);
        Color(u32::from_be_bytes(from_fn(|at| mean(at) as u8)))
    }

    /// A polygon's corners, each drawn in a little so that it is not on the border of a swatch.
    fn places(&self, polygon: &[Vertex]) -> Vec<Place> {
        let places: Vec<_> = polygon.iter().map(|vertex| self.place(vertex)).collect();
        let middle = mean(&places);
        let drawn_in = |&place: &Place| {
            let share = (0.25 / apart(place, middle)).min(0.5);
            from_fn(|axis| place[axis] + (middle[axis] - place[axis]) * share)
        };
        places.iter().map(drawn_in).collect()
    }

    fn is_plain(&self, polygon: &[Vertex], most_samples: usize) -> bool {
        let places = self.places(polygon);
        let is_plain = |&[b, c]: &[Place; 2]| self.is_blend([places[0], b, c], most_samples);
        places[1..].array_windows().all(is_plain)
    }

    /// Whether the texels in a triangle are a blend of those at its corners.
    fn is_blend(&self, corners: [Place; 3], most_samples: usize) -> bool {
        let colors = corners.map(|place| self.color(place));
        if (0..3).any(|at| distance(colors[at], colors[(at + 1) % 3]) > MOST_GRADIENT) {
            return false;
        }
        let reach = apart(corners[0], corners[1]) + apart(corners[0], corners[2]);
        let (samples, mut total) = ((reach * reach + 4.0).min(most_samples as f64) as usize, 0.0);
        let channels = colors.map(|color| color.0.to_be_bytes().map(f64::from));
        for sample in 1..=samples {
            let [u, v] = scatter(sample);
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            let blend = |a: f64, b: f64, c: f64| a + (b - a) * u + (c - a) * v;
            let [a, b, c] = corners;
            let texel = self.color([blend(a[0], b[0], c[0]), blend(a[1], b[1], c[1])]);
            let ([a, b, c], texel) = (&channels, texel.0.to_be_bytes());
            let stray = |at: usize| (f64::from(texel[at]) - blend(a[at], b[at], c[at])).abs();
            let stray = stray(0).max(stray(1)).max(stray(2)).max(stray(3));
            if stray > MOST_STRAY {
                return false;
            }
            total += stray;
        }
        total <= MEAN_STRAY * samples as f64
    }
}

fn packed([red, green, blue, alpha]: [u8; 4]) -> Color {
    Color(u32::from_be_bytes([alpha, red, green, blue]))
}

fn apart(a: Place, b: Place) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn mean(places: &[Place]) -> Place {
    from_fn(|axis| places.iter().map(|place| place[axis]).sum::<f64>() / places.len() as f64)
}

/// The colours for the faces that `picture` paints. They depend on the picture alone, so all the
/// meshes of a kit have the same few. A photograph has too many, and gets none.
fn swatches(picture: &Picture) -> Swatches {
    // An odd step does not keep to the same columns.
    let texels = picture.pixels.iter().step_by((picture.pixels.len() >> 16) | 1);
    let all = Swatches::new(texels.copied().map(packed));
    if all.count() <= MOST_EXACT { all } else { all.thinned(STEP, MOST_EXACT).unwrap_or_default() }
}

impl MeshFile {
    fn sampler(&self, polygon: &[Vertex]) -> Option<(usize, Sampler<'_>)> {
        let Material { texture, wrap, .. } = self.surfaces[polygon[0].material as usize];
        texture.map(|texture| (texture, Sampler { picture: &self.textures[texture], wrap }))
    }

    /// Whether each polygon is to lose its texture.
    fn plain_polygons(&self) -> Vec<bool> {
        let most_samples = (MOST_SAMPLES / self.triangles().max(1)).min(MOST_SAMPLES_EACH);
        let mut areas = vec![[0.0; 2]; self.textures.len()];
        let mut judge = |polygon: &Vec<Vertex>| {
            let (texture, sampler) = self.sampler(polygon)?;
            let is_plain = sampler.is_plain(polygon, most_samples);
            for [b, c] in polygon[1..].array_windows() {
                let area = length(area(polygon[0].position, b.position, c.position));
                areas[texture][usize::from(is_plain)] += area;
            }
            is_plain.then_some(texture)
        };
        let plain: Vec<_> = self.polygons.iter().map(&mut judge).collect();
        let is_map = |[detailed, plain]: [f64; 2]| plain >= LEAST_PLAIN * (plain + detailed);
        plain.into_iter().map(|texture| texture.is_some_and(|it| is_map(areas[it]))).collect()
    }

    /// Gives plain faces colours in place of their texture, or all faces unless it `keeps_details`.
    pub(super) fn flatten(&mut self, keeps_details: bool) {
        let plain = self.plain_polygons();
        let mut known: Vec<_> = self.textures.iter().map(|_| None).collect();
        let translucent = self.surfaces.len() as u32;
        self.surfaces.push(Material { alpha: Alpha::Blend, ..Material::default() });
        let mut polygons = std::mem::take(&mut self.polygons);
        for (polygon, is_plain) in polygons.iter_mut().zip(plain) {
            let Some((texture, sampler)) = self.sampler(polygon) else { continue };
            if keeps_details && !is_plain {
                continue;
            }
            let places = sampler.places(polygon);
            let own = if is_plain { sampler.middle(polygon) } else { sampler.mean(polygon) };
            let swatches = &mut known[texture];
            let swatch =
                swatches.get_or_insert_with(|| self::swatches(sampler.picture)).nearest(own);
            let flat = if distance(swatch, own) <= STEP { swatch } else { own };
            for (vertex, place) in polygon.iter_mut().zip(places) {
                let color = if is_plain { sampler.color(place) } else { own };
                vertex.color = color.tinted(vertex.color);
                vertex.face_color = flat.tinted(vertex.face_color);
            }
            let is_opaque = polygon.iter().all(|vertex| vertex.color.0 >> 24 == 255);
            polygon.iter_mut().for_each(|it| it.material = if is_opaque { 0 } else { translucent });
        }
        let is_seen = |polygon: &Vec<Vertex>| polygon.iter().any(|it| it.color.0 >> 24 != 0);
        if polygons.iter().any(is_seen) {
            polygons.retain(is_seen);
        }
        self.has_colors = polygons.iter().flatten().any(|vertex| vertex.color != Color::WHITE);
        self.polygons = polygons;
    }

    pub(super) fn merge_face_colors(&mut self) {
        let all = Swatches::new(self.polygons.iter().map(|polygon| polygon[0].face_color));
        if all.count() <= MOST_FACE_COLORS {
            return;
        }
        let mut radii = (12..=u8::MAX).step_by(4);
        let Some(few) = radii.find_map(|it| all.thinned(it, MOST_FACE_COLORS)) else { return };
        for polygon in &mut self.polygons {
            let color = few.nearest(polygon[0].face_color);
            polygon.iter_mut().for_each(|vertex| vertex.face_color = color);
        }
    }

    /// Drops the textures that no face has, and cuts each of the others down to the part that faces
    /// have, so that the machine's budget of texels is spent on that.
    pub(super) fn crop_textures(&mut self) {
        let mut spans: Vec<Option<[[f32; 2]; 2]>> = vec![None; self.textures.len()];
        for vertex in self.polygons.iter().flatten() {
            let Some(texture) = self.surfaces[vertex.material as usize].texture else { continue };
            let span = spans[texture].get_or_insert(vertex.uv.map(|part| [part; 2]));
            *span = from_fn(|at| [span[at][0].min(vertex.uv[at]), span[at][1].max(vertex.uv[at])]);
        }
        let (mut kept, mut crops) = (Vec::new(), Vec::new());
        for (picture, span) in self.textures.iter().zip(spans) {
            crops.push(span.map(|span| {
                let sides = [picture.width, picture.height];
                let [across, down] = from_fn(|axis| Crop::new(span[axis], sides[axis]));
                kept.push(match [across.length, down.length] == sides {
                    true => Arc::clone(picture),
                    false => {
                        picture.cropped(across.start, down.start, across.length, down.length).into()
                    }
                });
                (kept.len() - 1, [across, down])
            }));
        }
        for vertex in self.polygons.iter_mut().flatten() {
            let texture = self.surfaces[vertex.material as usize].texture;
            if let Some((_, crop)) = texture.and_then(|texture| crops[texture]) {
                vertex.uv = from_fn(|axis| crop[axis].coordinate(vertex.uv[axis]));
            }
        }
        for material in &mut self.surfaces {
            let crop = material.texture.and_then(|texture| crops[texture]);
            material.texture = crop.map(|(texture, _)| texture);
            for (wrap, crop) in material.wrap.iter_mut().zip(crop.iter().flat_map(|it| it.1)) {
                *wrap = if crop.length < crop.side { Wrap::Clamp } else { *wrap };
            }
        }
        self.textures = kept;
    }
}

/// The texels that are kept along one side of a texture.
#[derive(Clone, Copy)]
struct Crop {
    start: u32,
    length: u32,
    side: u32,
}

impl Crop {
    /// Its length is a power of two, so that pixel art needs no resampling.
    fn new([low, high]: [f32; 2], side: u32) -> Self {
        let (first, end) = ((low * side as f32) as u32, (high * side as f32).ceil() as u32);
        if low < 0.0 || high > 1.0 || (end - first).next_power_of_two() > side / 2 {
            return Self { start: 0, length: side, side };
        }
        let length = (end - first).next_power_of_two();
        let start = first.saturating_sub((length - (end - first)) / 2).min(side - length);
        Self { start, length, side }
    }

    fn coordinate(self, whole: f32) -> f32 {
        (whole * self.side as f32 - self.start as f32) / self.length as f32
    }
}

//! Lights made ready for the kernels, and the passes that paint a block of vertices.

use tinpan::fixed::{Matrix, Real, Vector};
use tinpan::vertex::{
    Color, FloatLights, FloatNormal, FloatProjection, Lighting, Lights, MAX_LIGHTS, Stored,
};

use super::kernels::{self, Lamp, Paints, Prefetch, Specular};
use crate::Mesh;

/// For each number of squarings, the cosine that comes out below 1/1024.
const LEAST_COSINES: [f32; 7] = [0.0009, 0.031, 0.176, 0.42, 0.648, 0.805, 0.897];

/// Alpha, red, green and blue with 1 for full, as the tile accelerator takes colours.
type Shade = [f32; 4];

#[inline(always)]
fn shares(color: Color) -> Shade {
    let share = |shift: u32| (color.0 >> shift & 255) as i32 as f32 * (1.0 / 255.0);
    [share(24), share(16), share(8), share(0)]
}

#[inline(always)]
fn tint(a: Shade, b: Shade) -> Shade {
    [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]]
}

#[inline(always)]
fn add(shade: Shade, light: Shade, share: f32) -> Shade {
    let sum = |channel: usize| shade[channel] + light[channel] * share;
    [sum(0), sum(1), sum(2), sum(3)]
}

/// Fog, in the units of a projection's w.
#[derive(Clone, Copy)]
pub(crate) struct FogRange {
    pub start: f32,
    pub end: f32,
    /// Its growth with each unit.
    density: f32,
    color: Shade,
}

impl FogRange {
    pub fn new(start: f32, end: f32, color: Color) -> Self {
        let start = if start < end { start } else { end };
        let density = if start < end { 1.0 / (end - start) } else { 0.0 };
        Self { start, end, density, color: shares(color) }
    }

    #[inline(always)]
    fn thickness(&self, w: f32) -> f32 {
        let share = (w - self.start) * self.density;
        if share > 1.0 {
            1.0
        } else if share > 0.0 {
            share
        } else {
            0.0
        }
    }
}

/// A light of the scene.
#[derive(Clone, Copy, Default)]
struct Source {
    /// In the world's space, at length 1.
    towards: Vector<f32>,
    /// Half way from there to the viewer.
    halfway: Vector<f32>,
    half_color: Shade,
}

/// The light on one mesh, and its colour.
pub struct Material {
    /// The first has the ambient too, even if it is dark.
    lamps: [Lamp; MAX_LIGHTS],
    count: usize,
    color: Color,
    has_highlights: bool,
    is_textured: bool,
    fog: Option<FogRange>,
    ambient: Shade,
    sources: [Source; MAX_LIGHTS],
    speculars: [Specular; MAX_LIGHTS],
}

impl Material {
    /// For a mesh of this `color` that `model` places, seen from the direction `viewer`.
    pub fn new(
        lighting: &Lighting<f32>,
        model: &Matrix<f32>,
        viewer: Vector<f32>,
        color: Color,
    ) -> Self {
        let mut material = Self {
            lamps: [Lamp::default(); _],
            count: 0,
            color,
            has_highlights: lighting.highlight.is_some(),
            is_textured: false,
            fog: None,
            ambient: shares(Color(lighting.ambient.0 | Color::BLACK.0)),
            sources: [Source::default(); _],
            speculars: [Specular::default(); _],
        };
        for (index, light) in lighting.lights.iter().flatten().enumerate() {
            let (towards, color) = (light.towards.normalized(), Color(light.color.0 & 0xFF_FFFF));
            let source = &mut material.sources[index];
            (source.towards, source.half_color) = (towards, tint(shares(color), [0.5; 4]));
            if let Some(highlight) = lighting.highlight {
                let squarings = highlight.tightness.min(6);
                let strength = u16::from(highlight.strength) + u16::from(highlight.strength >> 7);
                source.halfway = (towards + viewer.normalized()).normalized();
                material.speculars[index] = Specular {
                    squarings: squarings.into(),
                    least_cosine: LEAST_COSINES[usize::from(squarings)],
                    color: shares(Color(0).towards(color, strength)),
                    ..Specular::default()
                };
            }
            material.count += 1;
        }
        material.set_color(color);
        material.turn(model);
        material
    }

    /// Makes it that of another mesh under the same lights. A textured vertex's paint is u, v and
    /// packed colours, in place of four floats.
    #[inline(always)]
    pub(crate) fn change(&mut self, color: Color, is_textured: bool, fog: Option<&FogRange>) {
        if color != self.color {
            self.set_color(color);
        }
        self.is_textured = is_textured;
        match fog {
            Some(fog) => self.fog = Some(*fog),
            None => self.fog = None,
        }
    }

    /// The direction of the first light in the world, or zero.
    pub(crate) fn first_light(&self) -> Vector<f32> {
        self.sources[0].towards
    }

    /// The first lamp, if nothing else paints a vertex.
    #[inline(always)]
    pub(super) fn only_lamp(&self) -> Option<&Lamp> {
        (!self.needs_finishing()).then_some(&self.lamps[0])
    }

    #[inline(never)]
    fn set_color(&mut self, color: Color) {
        let own = shares(color);
        (self.color, self.lamps[0].ambient) = (color, tint(self.ambient, own));
        for (lamp, source) in self.lamps.iter_mut().zip(&self.sources).take(self.count) {
            lamp.half_color = tint(source.half_color, own);
            lamp.half_red = lamp.half_color[1];
        }
    }

    /// Brings the lights into the space of a mesh that `model` places. Only the directions of its
    /// axes count, so a stretched box is lit as it is in software.
    pub(crate) fn turn(&mut self, model: &Matrix<f32>) {
        if self.count == 0 {
            return;
        }
        let [a, b, c] = &model.rows;
        let axis = |axis: usize| Vector::new(a[axis], b[axis], c[axis]).normalized();
        let [x, y, z] = [axis(0), axis(1), axis(2)];
        let turned = |direction| [x.dot(direction), y.dot(direction), z.dot(direction)];
        for (index, source) in self.sources.iter().enumerate().take(self.count) {
            let [x, y, z] = turned(source.towards);
            self.lamps[index].towards = [x, y, z];
            if self.has_highlights {
                let [a, b, c] = turned(source.halfway);
                self.speculars[index].halfway = [a, b, c, 0.0];
                self.speculars[index].towards = [x, y, z, 0.0];
            }
        }
    }

    pub(super) fn fog(&self) -> Option<&FogRange> {
        self.fog.as_ref()
    }

    /// The colour of every vertex, if neither light, fog nor texture tells them apart.
    pub(super) fn plain(&self) -> Option<Shade> {
        (self.count == 0 && !self.needs_finishing()).then_some(self.lamps[0].ambient)
    }

    /// The first pass over a block.
    #[inline(always)]
    pub(super) fn start_painting(
        &self,
        normals: &[FloatNormal],
        prefetch: Prefetch,
        out: &mut Paints,
    ) {
        kernels::light_first(&self.lamps[0], normals, prefetch, out);
    }

    /// Whether there are more passes, even for a mesh without colours.
    pub(super) fn needs_finishing(&self) -> bool {
        self.count > 1
            || self.has_highlights && self.count > 0
            || self.is_textured
            || self.fog.is_some()
    }

    /// The other passes, over the vertices of a mesh that is one `block`.
    #[inline(never)]
    pub(super) fn finish_painting(
        &self,
        block: &Mesh,
        projection: &FloatProjection,
        out: &mut Paints,
    ) {
        for lamp in self.lamps.iter().take(self.count).skip(1) {
            kernels::light_more(lamp, block.normals, out);
        }
        // The vertices of a face or a material come together.
        let (mut known, mut own) = (Color::WHITE, [1.0; 4]);
        for (shade, &color) in out.0.iter_mut().zip(block.colors) {
            if color != known {
                (known, own) = (color, shares(color));
            }
            *shade = tint(*shade, own);
        }
        for specular in self.speculars.iter().take(if self.has_highlights { self.count } else { 0 })
        {
            kernels::highlight(specular, block.normals, out);
        }
        if self.is_textured || self.fog.is_some() {
            let [a, b, c, offset] = projection.columns.map(|column| column[2]);
            for (index, (shade, position)) in out.0.iter_mut().zip(block.positions).enumerate() {
                let uv = block.uvs.get(index).copied().unwrap_or_default();
                let w = f32::dot([a, b, c], position.load().parts(), offset);
                let words = self.words(*shade, uv, w);
                // SAFETY: the two have the same layout, and only asm reads these bits as floats.
                unsafe { core::ptr::from_mut(shade).cast::<[u32; 4]>().write(words) }
            }
        }
    }

    /// One vertex's shade, without the kernels.
    pub(super) fn shade(&self, normal: FloatNormal, color: Option<Color>) -> Shade {
        let facing = |x: f32, y: f32, z: f32| {
            let cosine = normal.load().dot(Vector::new(x, y, z));
            if cosine > 0.0 { cosine } else { 0.0 }
        };
        let mut shade = self.lamps[0].ambient;
        for &Lamp { towards: [x, y, z], half_color, .. } in self.lamps.iter().take(self.count) {
            shade = add(shade, half_color, 2.0 * facing(x, y, z));
        }
        shade = color.map_or(shade, |color| tint(shade, shares(color)));
        for specular in self.speculars.iter().take(if self.has_highlights { self.count } else { 0 })
        {
            let ([x, y, z, _], [a, b, c, _]) = (specular.towards, specular.halfway);
            if facing(x, y, z) > 0.0 {
                let power = (0..specular.squarings).fold(facing(a, b, c), |power, _| power * power);
                shade = add(shade, specular.color, power);
            }
        }
        shade
    }

    /// The second half of a vertex at the distance `w`.
    #[inline(always)]
    pub(super) fn words(&self, mut shade: Shade, [u, v]: [f32; 2], w: f32) -> [u32; 4] {
        let pack = |shade: Shade| FloatLights::pack(tint(shade, [255.0; 4])).0;
        let mut veil = [0.0; 4];
        if let Some(fog) = &self.fog {
            let (thickness, clear) = (fog.thickness(w), 1.0 - fog.thickness(w));
            let dimmed = |share: f32| if share < 1.0 { share * clear } else { clear };
            shade = [shade[0], dimmed(shade[1]), dimmed(shade[2]), dimmed(shade[3])];
            veil = tint(fog.color, [0.0, thickness, thickness, thickness]);
        }
        if self.is_textured {
            // The last is the offset colour, which is added once the texture has been lit.
            let offset = if self.fog.is_some() { pack(veil) } else { 0 };
            [u.to_bits(), v.to_bits(), pack(shade), offset]
        } else {
            let [a, r, g, b] = add(shade, veil, 1.0);
            [a.to_bits(), r.to_bits(), g.to_bits(), b.to_bits()]
        }
    }
}

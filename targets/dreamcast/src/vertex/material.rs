//! Lights made ready for the kernels, and the passes that paint a block of vertices.

use tinpan::fixed::{Matrix, Real, Vector};
use tinpan::vertex::{
    Color, FloatLights, FloatNormal, FloatProjection, Lighting, Lights, MAX_LIGHTS, Stored,
};

use super::kernels::{Ceiling, Lamp, Prefetch, Shade, Shades, Specular};
use super::pipeline::Block;

/// For each number of squarings, the cosine that comes out below 1/1024.
const LEAST_COSINES: [f32; 7] = [0.0009, 0.031, 0.176, 0.42, 0.648, 0.805, 0.897];

/// With 1 for full, as the tile accelerator takes colours.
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
    /// Whether the lights can add up to more than white. They stop there, as in software, so a face
    /// is never brighter than its own colour.
    is_overlit: bool,
    /// Whether the first lamp does all, given the cosine at which it stops.
    has_one_lamp: bool,
    most_cosine: f32,
    fog: Option<FogRange>,
    own: Ceiling,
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
            has_highlights: false,
            is_textured: false,
            is_overlit: false,
            has_one_lamp: false,
            most_cosine: 2.0,
            fog: None,
            own: Ceiling::default(),
            ambient: [0.0; 4],
            sources: [Source::default(); _],
            speculars: [Specular::default(); _],
        };
        material.relight(lighting, viewer);
        material.turn(model);
        material
    }

    /// Puts it under other lights, which then have to be turned.
    #[inline(never)]
    pub(crate) fn relight(&mut self, lighting: &Lighting<f32>, viewer: Vector<f32>) {
        (self.count, self.has_highlights, self.most_cosine) =
            (0, lighting.highlight.is_some(), 2.0);
        self.ambient = shares(Color(lighting.ambient.0 | Color::BLACK.0));
        (self.lamps[0], self.sources[0]) = Default::default();
        for (index, light) in lighting.lights.iter().flatten().enumerate() {
            let (towards, color) = (light.towards.normalized(), Color(light.color.0 & 0xFF_FFFF));
            let source = &mut self.sources[index];
            (source.towards, source.half_color) = (towards, tint(shares(color), [0.5; 4]));
            if let Some(highlight) = lighting.highlight {
                let squarings = highlight.tightness.min(6);
                let strength = u16::from(highlight.strength) + u16::from(highlight.strength >> 7);
                source.halfway = (towards + viewer.normalized()).normalized();
                self.speculars[index] = Specular {
                    squarings: squarings.into(),
                    least_cosine: LEAST_COSINES[usize::from(squarings)],
                    color: shares(Color(0).towards(color, strength)),
                    ..Specular::default()
                };
            }
            self.count += 1;
        }
        self.find_limit(lighting);
        self.set_color(self.color);
    }

    fn find_limit(&mut self, lighting: &Lighting<f32>) {
        let (mut sum, mut is_grey) = ([0; 3], true);
        let lights = lighting.lights.iter().flatten().map(|light| light.color);
        for [red, green, blue] in lights.chain([lighting.ambient]).map(Color::channels) {
            sum = [sum[0] + u32::from(red), sum[1] + u32::from(green), sum[2] + u32::from(blue)];
            is_grey &= red == green && green == blue;
        }
        self.is_overlit = (sum[0] | sum[1] | sum[2]) > 255;
        self.has_one_lamp = self.has_one_light() && (is_grey || !self.is_overlit);
        if self.is_overlit && self.has_one_lamp {
            self.most_cosine = (1.0 - self.ambient[1]) / (2.0 * self.sources[0].half_color[1]);
        }
    }

    /// Whether the first light's direction is all that it needs of a mesh's matrix.
    #[inline(always)]
    pub(crate) fn has_one_light(&self) -> bool {
        self.count == 0 || self.count == 1 && !self.has_highlights
    }

    #[inline(always)]
    pub(super) fn is_overlit(&self) -> bool {
        self.is_overlit
    }

    /// The cosine past which [`only_lamp`](Self::only_lamp) adds no more light.
    #[inline(always)]
    pub(super) fn most_cosine(&self) -> f32 {
        self.most_cosine
    }

    #[inline(always)]
    pub(super) fn is_textured(&self) -> bool {
        self.is_textured
    }

    /// [`turn`](Self::turn), for one light whose direction in the mesh's space is known.
    #[inline(always)]
    pub(crate) fn turn_first(&mut self, towards: [f32; 3]) {
        self.lamps[0].towards = towards;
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
        (self.has_one_lamp && !self.is_textured && self.fog.is_none()).then_some(&self.lamps[0])
    }

    #[inline(never)]
    fn set_color(&mut self, color: Color) {
        let own = shares(color);
        self.own = Ceiling(own);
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
        out: &mut Shades,
    ) {
        out.light_first(&self.lamps[0], normals, prefetch);
    }

    /// Whether there are more passes, even for a mesh without colours.
    #[inline(always)]
    pub(super) fn needs_finishing(&self) -> bool {
        self.is_overlit || self.only_lamp().is_none()
    }

    /// The other passes.
    #[inline(never)]
    pub(super) fn finish_painting(
        &self,
        block: &Block,
        projection: &FloatProjection,
        out: &mut Shades,
    ) {
        for lamp in self.lamps.iter().take(self.count).skip(1) {
            out.light_more(lamp, block.normals);
        }
        if self.is_overlit {
            out.limit(&self.own);
        }
        out.tint(block.colors);
        for specular in self.speculars.iter().take(if self.has_highlights { self.count } else { 0 })
        {
            out.highlight(specular, block.normals);
        }
        if self.fog.is_some() || self.is_textured && block.uvs.len() < block.positions.len() {
            self.finish_in_fog(block, projection, out.as_mut());
        } else if self.is_textured {
            out.pack_textured(block.uvs);
        }
    }

    #[inline(never)]
    fn finish_in_fog(&self, block: &Block, projection: &FloatProjection, out: &mut [Shade]) {
        let [a, b, c, offset] = projection.columns.map(|column| column[2]);
        for (index, (shade, position)) in out.iter_mut().zip(block.positions).enumerate() {
            let uv = block.uvs.get(index).copied().unwrap_or_default();
            let w = f32::dot([a, b, c], position.load().parts(), offset);
            let words = self.words(*shade, uv, w);
            // SAFETY: the two have the same layout, and only asm reads these bits as floats.
            unsafe { core::ptr::from_mut(shade).cast::<[u32; 4]>().write(words) }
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
        if self.is_overlit {
            let least =
                |it: usize| if shade[it] < self.own.0[it] { shade[it] } else { self.own.0[it] };
            shade = [shade[0], least(1), least(2), least(3)];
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

//! Lighting in floats.

use super::{Lighting, Lights, MAX_LIGHTS};
use crate::fixed::{Matrix, Vector};
use crate::vertex::{Color, FloatNormal, Stored};

/// Lights in `f32`. Colours are alpha, red, green and blue, where 255 is full; unused lights are 0.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct FloatLights {
    /// The unit direction of each light.
    pub towards: [FloatNormal; MAX_LIGHTS],
    /// The colour of each light, with no alpha.
    pub colors: [[f32; 4]; MAX_LIGHTS],
    /// The ambient colour, opaque. After `colors`, it completes a 4x4 matrix.
    pub ambient: [f32; 4],
    /// The unit direction half way between each light and the viewer.
    pub halfway: [FloatNormal; MAX_LIGHTS],
    /// The colour of each light's highlight, with no alpha.
    pub mirrored: [[f32; 4]; MAX_LIGHTS],
    /// How many lights are on.
    pub count: u32,
    /// How many times a highlight's cosine is squared.
    pub tightness: u32,
}

fn channels(alpha: f32, color: Color) -> [f32; 4] {
    let [red, green, blue] = color.channels().map(f32::from);
    [alpha, red, green, blue]
}

fn facing(normal: FloatNormal, direction: FloatNormal) -> f32 {
    let cosine = normal.load().dot(direction.load());
    if cosine > 0.0 { cosine } else { 0.0 }
}

fn add(shade: [f32; 4], color: [f32; 4], share: f32) -> [f32; 4] {
    core::array::from_fn(|channel| shade[channel] + color[channel] * share)
}

impl FloatLights {
    /// How bright a shade looks, clamped.
    #[inline]
    pub fn level([_, red, green, blue]: [f32; 4]) -> u8 {
        ((red * 5.0 + green * 9.0 + blue * 2.0) * (1.0 / 16.0)) as u8
    }
}

impl Lights<f32> for FloatLights {
    type Normal = FloatNormal;
    type Shade = [f32; 4];

    fn new(lighting: &Lighting<f32>, model: &Matrix<f32>, viewer: Vector<f32>) -> Self {
        let mut lights = Self {
            ambient: channels(255.0, lighting.ambient),
            tightness: lighting.tightness().into(),
            ..Self::default()
        };
        for (index, light) in lighting.local(model, viewer).enumerate() {
            lights.towards[index] = FloatNormal::store(light.towards);
            lights.halfway[index] = FloatNormal::store(light.halfway);
            lights.colors[index] = channels(0.0, light.color);
            lights.mirrored[index] = channels(0.0, light.mirrored);
            lights.count += 1;
        }
        lights
    }

    fn diffuse(&self, normal: FloatNormal) -> [f32; 4] {
        let lights = self.towards.iter().zip(self.colors).take(self.count as usize);
        lights.fold(self.ambient, |sum, (&towards, color)| add(sum, color, facing(normal, towards)))
    }

    fn brightness(&self, normal: FloatNormal) -> u8 {
        Self::level(self.diffuse(normal))
    }

    fn specular(&self, normal: FloatNormal, shade: [f32; 4]) -> [f32; 4] {
        let lights = (0..MAX_LIGHTS).take(self.count as usize);
        lights.filter(|&i| facing(normal, self.towards[i]) > 0.0).fold(shade, |sum, i| {
            let cosine = facing(normal, self.halfway[i]);
            add(sum, self.mirrored[i], (0..self.tightness).fold(cosine, |power, _| power * power))
        })
    }

    fn tint(shade: [f32; 4], color: Color) -> [f32; 4] {
        let color = color.0.to_be_bytes();
        core::array::from_fn(|channel| shade[channel] * f32::from(color[channel]) / 255.0)
    }

    fn pack(shade: [f32; 4]) -> Color {
        Color(u32::from_be_bytes(shade.map(|channel| channel as u8)))
    }
}

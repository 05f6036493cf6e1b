//! The camera, fog and layer of a scene, worked out only when it may have changed.

use tinpan::Scene;
use tinpan::fixed::{Matrix, Real, Vector};

use crate::vertex::{FogRange, Lens};
use crate::{HEIGHT, WIDTH};

/// The least near plane, which keeps 1 / w in range.
const LEAST_NEAR: f32 = 1.0 / 65536.0;

/// Layers scale depths by at most 2 to this power either way, so that their squares stay in range.
const MOST_LAYER_BITS: i32 = 42;

/// The layers that have been drawn in. The depth buffer has a range for each, in their order.
#[derive(Default)]
pub(super) struct Layers {
    /// A bit for each layer above 0, and for each below.
    above: u128,
    below: u128,
    /// The least and the greatest 1 / w of any mesh in them.
    pub depths: [f32; 2],
}

impl Layers {
    /// What distances from `near` to `far` are multiplied by in `layer`.
    fn scale(&mut self, layer: i8, near: f32, far: f32) -> f32 {
        let mut bits = 0;
        if layer != 0 {
            let (seen, place) = match layer {
                1.. => (&mut self.above, layer as u32 - 1),
                _ => (&mut self.below, !layer as u32),
            };
            *seen |= 1 << place;
            let rank = (*seen << (127 - place)).count_ones() as i32;
            // The power of two just above the ratio, or less if so many layers need it.
            let step = ((far / near).to_bits() >> 23 & 255) as i32 - 126;
            let step = step.min(MOST_LAYER_BITS / seen.count_ones() as i32).max(1);
            bits = (rank * step).min(MOST_LAYER_BITS) * -i32::from(layer.signum());
        }
        let scale = f32::from_bits(((127 + bits) as u32) << 23);
        let [least, most] = &mut self.depths;
        if bits > 0 && (*least == 0.0 || 1.0 / (far * scale) < *least) {
            *least = 1.0 / (far * scale);
        }
        if 1.0 / (near * scale) > *most {
            *most = 1.0 / (near * scale);
        }
        scale
    }
}

pub(super) struct View {
    pub lens: Lens,
    pub near: f32,
    pub fog: Option<FogRange>,
    /// Undoes the layer's scale.
    pub to_world_units: f32,
    /// Whether the camera sees the world in a mirror.
    pub is_mirrored: bool,
}

impl View {
    /// `light` is the direction of the first, at length 1.
    #[inline(always)]
    pub fn new(scene: &Scene<f32>, light: Vector<f32>, layers: &mut Layers) -> Self {
        let camera = &scene.camera;
        let near = if camera.near > LEAST_NEAR { camera.near } else { LEAST_NEAR };
        let scale = layers.scale(scene.layer, near, camera.far);
        let (right, down) = (scale * (WIDTH / 2) as f32, scale * (HEIGHT / 2) as f32);
        let rows = [[right, 0.0, right, 0.0], [0.0, -down, down, 0.0], [0.0, 0.0, scale, 0.0]];
        let far = scene.fog.map(|fog| fog.end).filter(|&end| end < camera.far);
        let planes = [scale * near, scale * far.unwrap_or(camera.far)];
        Self {
            lens: Lens::new(&(Matrix { rows } * *camera.to_clip()), light, planes),
            near: planes[0],
            fog: scene
                .fog
                .map(|fog| FogRange::new(scale * fog.start, scale * fog.end, scene.background)),
            to_world_units: 1.0 / scale,
            // Clip space looks down its own +z, so a plain camera turns the hand.
            is_mirrored: !is_left_handed(camera.to_clip()),
        }
    }
}

fn is_left_handed(matrix: &Matrix<f32>) -> bool {
    let row = |index: usize| [matrix.rows[index][0], matrix.rows[index][1], matrix.rows[index][2]];
    f32::dot(row(0), f32::cross(row(1), row(2)), 0.0) < 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_view_that_mirrors_is_mirrored() {
        let mut scene = Scene::new(1.0);
        for (stretch, wanted) in [([1, 1], false), ([1, -1], true), ([-1, -1], false)] {
            scene.camera.set_view(Matrix::stretch(Vector::whole(stretch[0], stretch[1], 1)));
            assert_eq!(View::new(&scene, Vector::UP, &mut Layers::default()).is_mirrored, wanted);
        }
    }

    #[test]
    fn all_of_a_higher_layer_is_nearer() {
        let (mut layers, numbers) = (Layers::default(), [-128, -3, 0, 1, 20, 127]);
        let mut frame = || numbers.map(|layer| layers.scale(layer, 0.125, 1000.0));
        frame();
        assert!(frame().array_windows().all(|[lower, higher]| higher * 1000.0 < lower * 0.125));
    }
}

//! The portable passes, for their speed and as the reference.

use tinpan::mesh::Weights;
use tinpan::vertex::*;
use tinpan_dreamcast::{Packet, StoreQueues};

use crate::Shot;

pub fn lights(shot: &Shot) -> FloatLights {
    FloatLights::new(&shot.scene.lighting, &shot.model, shot.scene.camera.backwards())
}

/// The bones of a skin, in each pair of which a vertex can follow.
pub fn pairs(shot: &Shot) -> [[FloatBones; 3]; 3] {
    let bones = shot.bones.map(|bone| shot.mesh.bounds.bone(&bone, &shot.mesh.bounds));
    bones.map(|first| bones.map(|second| FloatBones::new([first, second])))
}

/// One vertex's position and its colour, where 255 is full.
pub fn vertex(
    shot: &Shot,
    (lights, pairs): (&FloatLights, &[[FloatBones; 3]; 3]),
    vertex: usize,
) -> (FloatPosition, [f32; 4]) {
    let (mut position, mut normal) = (shot.mesh.positions[vertex], shot.mesh.normals[vertex]);
    if let Some(&Weights { bones: [a, b], second, .. }) = shot.weights.get(vertex) {
        let pair = &pairs[usize::from(a)][usize::from(b)];
        (position, normal) = (pair.position(position, second), pair.normal(normal, second));
        // Bones that scale make the SH-4 restore the length of every normal.
        if shot.bones[0].rows[0][0] < 0.9 {
            normal = Stored::store(normal.load().normalized());
        }
    }
    let light = lights.diffuse(normal).map(|level| level.min(255.0));
    let colors = shot.mesh.colors.get(vertex).into_iter().chain([&shot.color]);
    (position, lights.specular(normal, colors.fold(light, |lit, &by| FloatLights::tint(lit, by))))
}

/// Sends a mesh in strip order that needs no clipping. The light is scaled once, as the SH-4's is.
pub fn send(queues: &mut StoreQueues, shot: &Shot) {
    let (projection, mut lights, mesh) = (shot.projection(), lights(shot), &shot.mesh);
    for light in lights.colors.iter_mut().chain([&mut lights.ambient]) {
        *light = FloatLights::tint(*light, shot.color).map(|level| level / 255.0);
    }
    lights.mirrored = lights.mirrored.map(|light| light.map(|level| level / 255.0));
    let (mut shades, mut places) = ([lights.ambient; BLOCK], [FloatProjected::default(); BLOCK]);
    let (mut lengths, mut left) = (mesh.strips.lengths.iter(), 0);
    for (positions, normals) in mesh.positions.chunks(BLOCK).zip(mesh.normals.chunks(BLOCK)) {
        if lights.count > 0 {
            Portable::<f32>::diffuse(&lights, normals, &mut shades);
        }
        if shot.scene.lighting.highlight.is_some() {
            Portable::<f32>::specular(&lights, normals, &mut shades);
        }
        Portable::<f32>::project(&projection, positions, &mut places);
        for (place, shade) in places.iter().zip(&shades).take(positions.len()) {
            left = if left == 0 { lengths.next().map_or(0, |length| length - 1) } else { left - 1 };
            let place = [place.x, place.y, place.inverse_w];
            queues.send(Packet::vertex(left == 0, place, shade.map(f32::to_bits)));
        }
    }
}

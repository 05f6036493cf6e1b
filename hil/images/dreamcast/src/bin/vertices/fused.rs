//! The other way to light and send a mesh, to compare blocks with: all of it in one loop.

use tinpan::vertex::{FloatLights, FloatNormal, FloatPosition, Lights, Stored};
use tinpan_dreamcast::StoreQueues;
use tinpan_dreamcast::cache::CacheAligned;

use crate::ring::STRIP;
use crate::{Shot, portable};

core::arch::global_asm!(".END", include_str!("fused.s"), options(raw));

#[repr(C)]
struct Work<'a> {
    columns: [[f32; 4]; 4],
    /// The light's direction, and half its colour.
    lamp: [f32; 6],
    ambient: [f32; 4],
    queues: &'a mut StoreQueues,
    strip: usize,
}

unsafe extern "C" {
    fn fused_send(
        positions: *const FloatPosition,
        normals: *const FloatNormal,
        count: usize,
        work: &CacheAligned<Work>,
    );
}

/// For the ring under one light, with no clipping and no test for it.
pub fn send(queues: &mut StoreQueues, shot: &Shot) {
    let lights = portable::lights(shot);
    let scaled = |light| FloatLights::tint(light, shot.color).map(|level| level / 255.0);
    let ([x, y, z], [_, r, g, b]) = (lights.towards[0].load().parts(), scaled(lights.colors[0]));
    let work = CacheAligned(Work {
        columns: shot.projection().columns.map(|[x, y, w, _]| [0.0, x, y, w]),
        lamp: [x, y, z, r / 2.0, g / 2.0, b / 2.0],
        ambient: scaled(lights.ambient),
        queues,
        strip: STRIP,
    });
    let (positions, normals) = (shot.mesh.positions, shot.mesh.normals);
    // SAFETY: both arrays are as long, and hold whole strips.
    unsafe { fused_send(positions.as_ptr(), normals.as_ptr(), positions.len(), &work) }
}

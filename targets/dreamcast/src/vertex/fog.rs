//! Meshes that are too deep for fog to be blended between their own vertices.
//!
//! Fog is linear only from its start to its end, so triangles are split at the one and clipped at
//! the other. The PowerVR's own fog goes by the depth that layers rescale, and MAME has none.

use tinpan::fixed::Real;
use tinpan::vertex::{ClipVertex, Polygon, Stored};

use super::pipeline::Job;
use crate::{Packet, StoreQueues};

/// The most packets for one triangle: a clear part and a foggy one, and the end of a strip.
const TRIANGLE_PACKETS: usize = 11;

/// Sends the mesh in no more packets than there is `room` for, to a polygon that is Gouraud shaded
/// even if the mesh `is_flat`. Gives the triangles that were left out.
#[inline(never)]
pub fn send_through_fog(queues: &mut StoreQueues, job: &Job, is_flat: bool, room: usize) -> usize {
    let (Job { projection, mesh, material, .. }, first) = (*job, queues.place());
    let Some(fog) = material.fog() else { return 0 };
    let near = projection.near;
    let planes = [near, if fog.start > near { fog.start } else { near }, fog.end];
    // Too near, clear, foggy or too far.
    let zone = |it: &Vertex| planes.iter().filter(|&&plane| it.position.z >= plane).count();
    let (mut start, mut lost) = (0, 0);
    for strip in mesh.strips.iter() {
        let (mut a, mut b, mut is_open) = (vertex(job, start), vertex(job, start + 1), false);
        for index in 2..strip.len() {
            let c = vertex(job, start + index);
            let zones = [zone(&a), zone(&b), zone(&c)];
            let is_in_one = zones[0] == zones[1] && zones[1] == zones[2];
            let is_seen = !is_in_one || matches!(zones[0], 1 | 2);
            let has_room = queues.place() - first + TRIANGLE_PACKETS < room;
            let is_even = a.attributes.0 == c.attributes.0 && b.attributes.0 == c.attributes.0;
            if is_seen && has_room && is_in_one && (is_even || !is_flat) {
                if !core::mem::replace(&mut is_open, true) {
                    // A strip starts on an anticlockwise triangle, if need be one with no area.
                    for corner in [&a, &a, &b].into_iter().skip(1 - index % 2) {
                        send(queues, job, corner, false);
                    }
                }
                send(queues, job, &c, index + 1 == strip.len());
            } else {
                if core::mem::take(&mut is_open) {
                    queues.repeat(Packet::LAST_VERTEX);
                }
                let mut triangle = if index % 2 == 0 { [a, b, c] } else { [b, a, c] };
                if is_flat {
                    triangle.iter_mut().for_each(|corner| corner.attributes.0 = c.attributes.0);
                }
                if is_seen && has_room {
                    send_split(queues, job, triangle, planes);
                }
                lost += usize::from(is_seen && !has_room);
            }
            (a, b) = (b, c);
        }
        start += strip.len();
    }
    lost
}

/// Sends the parts of a triangle that lie between each two of the `planes`.
fn send_split(queues: &mut StoreQueues, job: &Job, triangle: [Vertex; 3], planes: [f32; 3]) {
    for &[from, to] in planes.array_windows().filter(|[from, to]| from < to) {
        let mut polygon = Polygon::new(triangle);
        polygon.clip_near(from);
        polygon.clip(|corner| to - corner.position.z);
        for (index, corner) in polygon.strip().enumerate() {
            send(queues, job, corner, index + 1 == polygon.corners().len());
        }
    }
}

/// A vertex before the division, with its shade and texture coordinates.
type Vertex = ClipVertex<f32, ([f32; 4], [f32; 2])>;

/// The vertex at an `index` of the strips.
fn vertex(&Job { projection, mesh, material, .. }: &Job, index: usize) -> Vertex {
    let named = mesh.strips.indices.get(index).map_or(usize::MAX, |&vertex| vertex.into());
    let vertex = if mesh.strips.in_order { index } else { named };
    let position = mesh.positions.get(vertex).copied().unwrap_or_default().load().parts();
    let [a, b, c, offset] = &projection.columns;
    let position = [0, 1, 2].map(|i| f32::dot([a[i], b[i], c[i]], position, offset[i])).into();
    let normal = mesh.normals.get(vertex).copied().unwrap_or_default();
    let shade = material.shade(normal, mesh.colors.get(vertex).copied());
    let uv = mesh.uvs.get(vertex).copied().unwrap_or_default();
    ClipVertex { position, attributes: (shade, uv) }
}

#[inline(never)]
fn send(queues: &mut StoreQueues, job: &Job, vertex: &Vertex, is_last: bool) {
    let ClipVertex { position, attributes: (shade, uv) } = *vertex;
    let inverse_w = 1.0 / position.z;
    let place = [position.x * inverse_w, position.y * inverse_w, inverse_w];
    queues.send(Packet::vertex(is_last, place, job.material.words(shade, uv, position.z)));
}

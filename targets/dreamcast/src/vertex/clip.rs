//! Strips that cross the near plane, which go through the portable passes and clipper.

use core::ops::Range;

use tinpan::fixed::{Real, Vector};
use tinpan::vertex::{ClipVertex, FloatProjection, Stored, clip_strip};

use super::pipeline::Job;
use crate::{Mesh, Packet, StoreQueues};

/// Takes over where the kernel stopped, `left` vertices before the end of `strip` and at the start
/// of the indices `rest`. Sends the rest of that strip, and those after it that start too near.
/// Gives the strip and the index at which the kernel can go on.
#[inline(never)]
pub(super) fn send_cut_strips(
    queues: &mut StoreQueues,
    job: &Job,
    mut strip: usize,
    left: usize,
    rest: Range<usize>,
) -> (usize, usize) {
    let length = |strip: usize| job.mesh.strips.lengths.get(strip).map_or(0, |&it| usize::from(it));
    let begun = length(strip).wrapping_sub(left);
    close_strip(queues, begun);
    let start = rest.start - begun;
    // It goes on from a triangle that runs as its first does.
    let (mut from, mut to) = (start + (begun.saturating_sub(2) & !1), start + length(strip));
    loop {
        to = to.clamp(rest.start, rest.end);
        send_clipped(queues, job, from..to);
        strip += 1;
        let is_clear = place(job.projection, job.mesh, to).z > job.projection.near;
        if is_clear || to == rest.end || strip >= job.mesh.strips.lengths.len() {
            return (strip, to);
        }
        (from, to) = (to, to + length(strip));
    }
}

/// Ends a strip of which `sent` vertices have gone, with triangles that have no area.
fn close_strip(queues: &mut StoreQueues, sent: usize) {
    if sent == 1 {
        queues.repeat(Packet::VERTEX);
    }
    if sent > 0 {
        queues.repeat(Packet::LAST_VERTEX);
    }
}

fn vertex_at(mesh: &Mesh, index: usize) -> usize {
    mesh.strips.indices.get(index).map_or(usize::MAX, |&vertex| vertex.into())
}

/// x times w, y times w, and w.
fn place(projection: &FloatProjection, mesh: &Mesh, index: usize) -> Vector<f32> {
    let position = mesh.positions.get(vertex_at(mesh, index)).copied().unwrap_or_default();
    let [a, b, c, offset] = &projection.columns;
    [0, 1, 2].map(|i| f32::dot([a[i], b[i], c[i]], position.load().parts(), offset[i])).into()
}

fn send_clipped(queues: &mut StoreQueues, job: &Job, strip: Range<usize>) {
    let Job { projection, mesh, .. } = *job;
    if strip.clone().any(|index| place(projection, mesh, index).z >= projection.near) {
        clip_strip(strip.map(|index| vertex(job, index)), projection.near, |vertex, is_last| {
            send(queues, job, vertex, is_last);
        });
    }
}

/// A vertex before the division, with its shade and texture coordinates.
pub(super) type Vertex = ClipVertex<f32, ([f32; 4], [f32; 2])>;

/// The vertex at an `index` of the strips.
pub(super) fn vertex(&Job { projection, mesh, material }: &Job, index: usize) -> Vertex {
    let vertex = vertex_at(mesh, index);
    let normal = mesh.normals.get(vertex).copied().unwrap_or_default();
    let shade = material.shade(normal, mesh.colors.get(vertex).copied());
    let uv = mesh.uvs.get(vertex).copied().unwrap_or_default();
    ClipVertex { position: place(projection, mesh, index), attributes: (shade, uv) }
}

#[inline(never)]
pub(super) fn send(queues: &mut StoreQueues, job: &Job, vertex: &Vertex, is_last: bool) {
    let ClipVertex { position, attributes: (shade, uv) } = *vertex;
    let inverse_w = 1.0 / position.z;
    let place = [position.x * inverse_w, position.y * inverse_w, inverse_w];
    queues.send(Packet::vertex(is_last, place, job.material.words(shade, uv, position.z)));
}

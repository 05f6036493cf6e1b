//! Points the store queues at memory, and compares what arrives with the portable passes.

use tinpan::vertex::{ClipVertex, FloatProjection, Stored, clip_strip};
use tinpan_dreamcast::cache::{self, CacheAligned};
use tinpan_dreamcast::prelude::*;
use tinpan_dreamcast::vertex::{Blocks, Pipeline};
use tinpan_dreamcast::{Packet, StoreQueues};

use crate::ring::MOST_VERTICES;
use crate::{Shot, portable};

/// Of a level out of 255: a highlight may be left out below a quarter.
const COLOR_TOLERANCE: f32 = 1.0;

/// x, y, 1 / w, the colour from 0 to 1, u and v.
type Vertex = [f32; 9];

/// Runs the pipeline on `shot` and compares. True if the near plane cut it.
pub fn check(shot: &Shot, blocks: Blocks) -> bool {
    // SAFETY: the cases draw nothing after this without `set_blocks`.
    let mut pipeline = unsafe { Pipeline::new(blocks) };
    compare(shot, |queues| pipeline.send(queues, &shot.projection(), &shot.mesh, &shot.material()))
}

/// `send` has to give the reference's triangles, in their order and with their winding. Where the
/// near plane cuts, it may send one twice and may end a strip early.
pub fn compare(shot: &Shot, send: impl FnOnce(&mut StoreQueues)) -> bool {
    static mut SENT: CacheAligned<[Packet; MOST_VERTICES + 1]> = CacheAligned([Packet([0; 8]); _]);
    // SAFETY: only this function has the array. The meshes that are cut are small enough for it.
    let sent = unsafe {
        let memory = &raw mut SENT;
        cache::invalidate(&mut *memory);
        let mut queues = StoreQueues::to_memory(memory.cast());
        send(&mut queues);
        &(&*memory).0[..queues.packets_since(memory.cast())]
    };
    assert!(sent.last().is_none_or(|last| last.0[0] == Packet::LAST_VERTEX), "a strip is open");
    let mut strip = Strip::default();
    let mut triangles = sent.iter().filter_map(|&Packet([first, rest @ ..])| {
        assert!([Packet::VERTEX, Packet::LAST_VERTEX].contains(&first), "{first:#x} was sent");
        let [x, y, z, a, r, g, b] = rest.map(f32::from_bits);
        let mut vertex = [x, y, z, a, r, g, b, 0.0, 0.0];
        if shot.texture.is_some() {
            let (u, v) = (a, r);
            let [a, r, g, b] = rest[5].to_be_bytes().map(|level| (f32::from(level) + 0.5) / 255.0);
            vertex = [x, y, z, a, r, g, b, u, v];
            assert_eq!(rest[6], 0, "the offset colour");
        }
        strip.add(vertex, first == Packet::LAST_VERTEX)
    });

    let (projection, lights) = (shot.projection(), portable::lights(shot));
    let pairs = portable::pairs(shot);
    // A packed colour is cut to a whole level, and again where it is clipped.
    let levels = COLOR_TOLERANCE + if shot.texture.is_some() { 1.0 } else { 0.0 };
    let is_near = |got, wanted| is_near(got, wanted, levels);
    let (mut expected, mut previous, mut is_cut) = (Strip::default(), None, false);
    for indices in shot.mesh.strips.iter() {
        let vertices = indices.iter().map(|&index| {
            let (position, shade) = portable::vertex(shot, (&lights, &pairs), index.into());
            let position = position.load().parts();
            let [a, b, c, offset] = &projection.columns;
            let position = [0, 1, 2].map(|i| f32::dot([a[i], b[i], c[i]], position, offset[i]));
            is_cut |= position[2] < projection.near;
            let attributes = match shot.texture {
                Some(_) => (shade.map(|level| level.min(255.0)), shot.mesh.uvs[usize::from(index)]),
                None => (shade, [0.0; 2]),
            };
            ClipVertex { position: position.into(), attributes }
        });
        clip_strip(vertices, projection.near, |vertex, is_last| {
            let ([x, y, w], (shade, [u, v])) = (vertex.position.parts(), vertex.attributes);
            let [a, r, g, b] = shade.map(|level| level / 255.0);
            if let Some(wanted) = expected.add([x / w, y / w, 1.0 / w, a, r, g, b, u, v], is_last) {
                let mut got = triangles.next();
                if !is_near(got, Some(wanted)) && is_near(got, previous) {
                    got = triangles.next();
                }
                assert!(
                    is_near(got, Some(wanted)),
                    "sent {:?}, not {:?}",
                    whole(got),
                    whole(Some(wanted))
                );
                previous = got;
            }
        });
    }
    assert!(triangles.all(|extra| is_near(Some(extra), previous)), "too many triangles");
    is_cut
}

/// In 256ths, since printing floats would double the image.
fn whole(triangle: Option<[Vertex; 3]>) -> Option<[[i32; 9]; 3]> {
    triangle.map(|corners| corners.map(|parts| parts.map(|part| (part * 256.0) as i32)))
}

fn is_near(got: Option<[Vertex; 3]>, wanted: Option<[Vertex; 3]>, levels: f32) -> bool {
    got.zip(wanted).is_some_and(|(got, wanted)| {
        got.iter().zip(wanted).all(|(got, wanted)| {
            // Far off the screen, and next to the eye, places are less exact in proportion.
            let size = wanted[0].abs().max(wanted[1].abs()) / 640.0;
            let pixels = FloatProjection::TOLERANCE * size.max(1.0);
            let limit = |part| match part {
                0 | 1 => pixels,
                2 => wanted[2] * 1e-5,
                3..7 => levels / 255.0,
                _ => 1.0 / 1024.0,
            };
            (0..9).all(|part| (got[part] - wanted[part]).abs() <= limit(part))
        })
    })
}

/// Makes triangles of a strip's vertices, as the tile accelerator does.
#[derive(Default)]
struct Strip {
    before: [Vertex; 2],
    count: usize,
}

impl Strip {
    /// The triangle that `c` completes, unless two of its corners are the same.
    fn add(&mut self, c: Vertex, is_last: bool) -> Option<[Vertex; 3]> {
        let ([a, b], count) = (self.before, self.count);
        (self.before, self.count) = ([b, c], if is_last { 0 } else { count + 1 });
        let is_same = |p: Vertex, q: Vertex| (0..2).all(|i| (p[i] - q[i]).abs() < 0.05);
        let has_area = !(is_same(a, b) || is_same(b, c) || is_same(a, c));
        (count >= 2 && has_area).then_some(if count % 2 == 0 { [a, b, c] } else { [b, a, c] })
    }
}

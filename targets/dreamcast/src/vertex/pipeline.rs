//! Taking a mesh through the passes, a block at a time.

use core::ops::Range;

use tinpan::vertex::{FloatPosition, FloatProjection};

use super::clip::send_cut_strips;
use super::kernels::{self, Cursor, Prefetch};
use super::scratch::{Scratch, gather};
use super::{MAX_BLOCK, Material};
use crate::{Mesh, StoreQueues, cache};

/// How vertices are batched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    /// The most vertices in a block, up to [`MAX_BLOCK`].
    pub vertices: usize,
    /// Whether the passes work in the cache's scratchpad, which leaves the whole program half
    /// of its operand cache.
    pub scratchpad: bool,
}

impl Blocks {
    /// The fastest of the cases `vertex/blocks/*`.
    pub const FASTEST: Self = Self { vertices: 128, scratchpad: false };
}

/// A mesh and how it is to look.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub projection: &'a FloatProjection,
    pub mesh: &'a Mesh<'a>,
    pub material: &'a Material,
}

/// The SH-4's vertex passes, and their scratch memory.
#[derive(Debug)]
pub struct Pipeline {
    block: usize,
    scratch: Scratch,
}

impl Pipeline {
    /// Sets the cache up for `blocks`.
    ///
    /// # Safety
    /// No other `Pipeline` is used after this, nor is a [`PowerVr`](crate::PowerVr) made before it.
    pub unsafe fn new(blocks: Blocks) -> Self {
        // SAFETY: the caller's promise.
        let scratch = unsafe { Scratch::new(blocks.scratchpad) };
        Self { block: blocks.vertices.clamp(1, MAX_BLOCK), scratch }
    }

    /// Sends the mesh's strips, cut by the near plane: fewer than 7 packets for each index.
    /// A mesh whose arrays or strips do not fit together is sent as far as they do.
    pub fn send(
        &mut self,
        queues: &mut StoreQueues,
        projection: &FloatProjection,
        mesh: &Mesh,
        material: &Material,
    ) {
        let lengths = mesh.strips.lengths;
        let covered = lengths.iter().map(|&length| usize::from(length)).sum();
        let mut total = mesh.strips.indices.len().min(covered);
        if mesh.strips.in_order {
            total = total.min(mesh.positions.len()).min(mesh.normals.len());
        }
        let (mut strip, mut done) = (0, 0);
        while done < total {
            let Some((&length, rest)) = lengths.get(strip..).and_then(<[_]>::split_first) else {
                return;
            };
            let mut cursor = Cursor {
                queues: queues.lend(),
                next_length: rest.as_ptr(),
                left_in_strip: length.into(),
            };
            let job = Job { projection, mesh, material };
            done += match (mesh.strips.in_order, material.plain()) {
                (false, _) => self.send_gathered(&mut cursor, &job, done..total),
                (true, Some(color)) if mesh.colors.is_empty() => {
                    cursor.queues.preset(4, &color.map(f32::to_bits));
                    // SAFETY: it is not empty, and `total` is within the strips.
                    unsafe {
                        kernels::submit(&mesh.positions[done..total], None, projection, &mut cursor)
                    }
                }
                (true, _) => self.send_painted(&mut cursor, &job, done..total),
            };
            *queues = cursor.queues;
            strip = (cursor.next_length.addr() - lengths.as_ptr().addr()) / size_of::<u16>() - 1;
            if strip < lengths.len() {
                (strip, done) =
                    send_cut_strips(queues, &job, strip, cursor.left_in_strip, done..total);
            }
        }
    }

    /// Sends a part of the mesh's arrays, and gives how many vertices went before one needed
    /// clipping.
    #[inline(never)]
    fn send_painted(&mut self, cursor: &mut Cursor, job: &Job, range: Range<usize>) -> usize {
        let Job { projection, mesh, material } = *job;
        let (positions, normals) = (part(mesh.positions, &range), part(mesh.normals, &range));
        // A somewhat shorter block is worth it, if the first pass can then do all the fetching.
        let room =
            self.scratch.room_for_both(positions.as_ptr().addr(), normals.as_ptr().addr()) & !3;
        let holds_both = room >= self.block.min(MAX_BLOCK / 2);
        let block = if holds_both { self.block.min(room) } else { self.block };
        let bytes = block * size_of::<FloatPosition>();
        let needs_finishing = material.needs_finishing() || !mesh.colors.is_empty();
        let mut done = 0;
        for (positions, normals) in positions.chunks(block).zip(normals.chunks(block)) {
            let paints =
                self.scratch.beside(positions.as_ptr().addr(), normals.as_ptr().addr(), bytes);
            if holds_both && done == 0 {
                cache::prefetch(normals);
            }
            let prefetch =
                if holds_both { Prefetch::Both(positions.as_ptr()) } else { Prefetch::Normals };
            material.start_painting(normals, prefetch, paints);
            if needs_finishing {
                let block = range.start + done..range.start + done + positions.len();
                let (colors, uvs) = (part(mesh.colors, &block), part(mesh.uvs, &block));
                let block = Mesh { positions, normals, colors, uvs, ..*mesh };
                material.finish_painting(&block, projection, paints);
            }
            // SAFETY: a chunk is not empty and fits the paints, and the range is within the strips.
            let sent = unsafe { kernels::submit(positions, Some(paints), projection, cursor) };
            done += sent;
            if sent < positions.len() {
                break;
            }
        }
        done
    }

    /// The same for a part of the mesh's indices.
    #[inline(never)]
    fn send_gathered(&mut self, cursor: &mut Cursor, job: &Job, range: Range<usize>) -> usize {
        let mut done = 0;
        for indices in part(job.mesh.strips.indices, &range).chunks(self.block) {
            // SAFETY: the only `Pipeline` has finished with the block before.
            let mesh = &unsafe { gather(job.mesh, indices) };
            let sent = self.send_painted(cursor, &Job { mesh, ..*job }, 0..indices.len());
            done += sent;
            if sent < indices.len() {
                break;
            }
        }
        done
    }
}

#[inline(always)]
fn part<'a, T>(all: &'a [T], block: &Range<usize>) -> &'a [T] {
    all.get(block.clone()).unwrap_or_default()
}

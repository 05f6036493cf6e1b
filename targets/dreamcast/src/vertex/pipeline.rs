//! Taking a mesh through the passes, a block at a time.

use core::ops::Range;

use tinpan::fixed::Matrix;
use tinpan::mesh::{Bounds, Weights};
use tinpan::vertex::{Color, FloatNormal, FloatPosition, FloatProjection};

use super::clip::Sender;
use super::kernels::{Prefetch, Shades};
use super::scratch::{Scratch, gather};
use super::skin::{POSED_BLOCK, Skinner};
use super::{MAX_BLOCK, Material};
use crate::{Mesh, StoreQueues, cache};

/// The most packets by which clipping can make a mesh exceed its room: six for each vertex of one
/// block.
pub(crate) const MOST_OVERRUN: usize = 6 * MAX_BLOCK;

/// How vertices are batched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    /// The most vertices in a block, from 3 to [`MAX_BLOCK`].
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
pub(crate) struct Job<'a> {
    pub projection: &'a FloatProjection,
    pub mesh: &'a Mesh<'a>,
    pub material: &'a Material,
    /// For the bones that the pipeline was last posed with. A rigid mesh has none.
    pub weights: &'a [Weights],
}

/// The attributes of some vertices. The last three may be empty.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub positions: &'a [FloatPosition],
    pub normals: &'a [FloatNormal],
    pub colors: &'a [Color],
    pub uvs: &'a [[f32; 2]],
    pub weights: &'a [Weights],
}

impl Block<'_> {
    #[inline(always)]
    fn part(&self, range: Range<usize>) -> Self {
        Self {
            positions: part(self.positions, &range),
            normals: part(self.normals, &range),
            colors: part(self.colors, &range),
            uvs: part(self.uvs, &range),
            weights: part(self.weights, &range),
        }
    }

    #[inline(always)]
    fn only_geometry(self) -> Self {
        Self { colors: &[], uvs: &[], weights: &[], ..self }
    }
}

/// The SH-4's vertex passes, and their scratch memory.
#[derive(Debug)]
pub struct Pipeline {
    block: usize,
    scratch: Scratch,
    skinner: Skinner,
}

impl Pipeline {
    /// Sets the cache up for `blocks`.
    ///
    /// # Safety
    /// No other `Pipeline` is used after this, nor is a [`PowerVr`](crate::PowerVr) made before it.
    pub unsafe fn new(blocks: Blocks) -> Self {
        // SAFETY: the caller's promise.
        let (scratch, skinner) = unsafe { (Scratch::new(blocks.scratchpad), Skinner::new()) };
        Self { block: blocks.vertices.clamp(3, MAX_BLOCK), scratch, skinner }
    }

    /// Sends the mesh's strips, cut by the near plane: fewer than 7 packets for each index.
    /// A mesh whose arrays or strips do not fit together is sent as far as they do.
    #[inline(always)]
    pub fn send(
        &mut self,
        queues: &mut StoreQueues,
        projection: &FloatProjection,
        mesh: &Mesh,
        material: &Material,
    ) {
        self.send_job(queues, &Job { projection, mesh, material, weights: &[] }, usize::MAX / 2);
    }

    /// Sets the bones for jobs with weights, whose mesh has these `bounds`.
    pub(crate) fn pose(&mut self, bones: &[Matrix<f32>], bounds: &Bounds) {
        self.skinner.pose(bones, bounds);
    }

    /// As [`send`](Self::send), in at most [`MOST_OVERRUN`] packets more than there is `room` for,
    /// which is at least one for each index. Gives how many indices that left out.
    #[inline(never)]
    #[cfg_attr(tinpan_cpu = "sh4", unsafe(link_section = ".text.tinpan_mesh_job"))]
    pub(crate) fn send_job(&mut self, queues: &mut StoreQueues, job: &Job, room: usize) -> usize {
        let Job { mesh, material, weights, .. } = *job;
        let mut total = mesh.strips.indices.len().min(sum(mesh.strips.lengths));
        if mesh.strips.in_order {
            total = total.min(mesh.positions.len()).min(mesh.normals.len());
        }
        let (mut sender, mut done) = (Sender::new(queues, mesh.strips.lengths, room), 0);
        let is_simple = mesh.strips.in_order && mesh.colors.is_empty() && total > 0;
        if !weights.is_empty() {
            if let Some(bones) = self.skinner.rigid_bones().filter(|_| is_simple) {
                // SAFETY: `total` is within the strips and the arrays.
                done = unsafe { sender.send_skin(job, bones, total) };
            }
        } else if let Some(color) = material.plain().filter(|_| is_simple) {
            // SAFETY: `total` is within the strips.
            done = unsafe { sender.send_plain(job, &mesh.positions[..total], color) };
        }
        if done < total {
            done = match mesh.strips.in_order && weights.is_empty() {
                true => self.send_blocks::<true>(&mut sender, job, done..total),
                false => self.send_blocks::<false>(&mut sender, job, done..total),
            };
        }
        *queues = sender.finish();
        total - done
    }

    /// Sends a range of indices that are within the strips, and gives the one that it reached. The
    /// usual mesh is read `IN_PLACE`, with no gathering or posing, and so has a loop with few variables.
    #[inline(never)]
    #[cfg_attr(tinpan_cpu = "sh4", unsafe(link_section = ".text.tinpan_mesh_blocks"))]
    fn send_blocks<const IN_PLACE: bool>(
        &mut self,
        sender: &mut Sender,
        job: &Job,
        range: Range<usize>,
    ) -> usize {
        let Job { projection, mesh, material, weights } = *job;
        let Mesh { positions, normals, colors, uvs, .. } = *mesh;
        let all = Block { positions, normals, colors, uvs, weights };
        // A somewhat shorter block is worth it, if the first pass can then do all the fetching.
        let room =
            self.scratch.room_for_both(positions.as_ptr().addr(), normals.as_ptr().addr()) & !3;
        let holds_both = IN_PLACE && room >= self.block.min(MAX_BLOCK / 2);
        let most = match (IN_PLACE || weights.is_empty(), holds_both) {
            (false, _) => self.block.min(POSED_BLOCK),
            (true, true) => self.block.min(room),
            (true, false) => self.block,
        };
        let needs_finishing = material.needs_finishing() || !colors.is_empty();
        let mut done = range.start;
        if holds_both {
            cache::prefetch(part(normals, &(done..range.end.min(done + most))));
        }
        while done < range.end {
            let history = sender.history();
            let indices = done - history..range.end.min(done - history + most);
            let mut block = match mesh.strips.in_order {
                _ if IN_PLACE => all.part(indices.clone()).only_geometry(),
                true => all.part(indices.clone()),
                // SAFETY: the only `Pipeline` has finished with the block before.
                false => unsafe { gather(&all, part(mesh.strips.indices, &indices)) },
            };
            let (paints, prefetch);
            if block.weights.is_empty() {
                let (positions, normals) = (block.positions.as_ptr(), block.normals.as_ptr());
                let bytes = most * size_of::<FloatPosition>();
                paints = self.scratch.beside(positions.addr(), normals.addr(), bytes);
                prefetch = if holds_both { Prefetch::Both(positions) } else { Prefetch::Normals };
            } else {
                prefetch = Prefetch::Next(block.normals.as_ptr_range().end);
                (block.positions, block.normals, paints) =
                    self.skinner.skin(&block, done == range.start);
            }
            let shades = &mut Shades::of(paints, indices.len());
            material.start_painting(block.normals, prefetch, shades);
            if needs_finishing {
                let block = if IN_PLACE { all.part(indices.clone()) } else { block };
                material.finish_painting(&block, projection, shades);
            }
            let (paints, after) = (shades.as_mut().as_ptr(), range.end - indices.end);
            // SAFETY: a block is longer than its history and fits the paints.
            match unsafe { sender.send(job, block.positions, paints, [history, after]) } {
                Some(reached) => done = indices.start + reached,
                None => break,
            }
        }
        done
    }
}

/// Unrolled, which the compiler does not do by itself.
#[inline(always)]
fn sum(lengths: &[u16]) -> usize {
    let plain = |lengths: &[u16]| lengths.iter().map(|&length| usize::from(length)).sum::<usize>();
    let (eights, rest) = lengths.as_chunks::<8>();
    eights.iter().map(|eight| plain(eight)).sum::<usize>() + plain(rest)
}

#[inline(always)]
fn part<'a, T>(all: &'a [T], block: &Range<usize>) -> &'a [T] {
    all.get(block.clone()).unwrap_or_default()
}

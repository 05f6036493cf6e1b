//! Sending painted blocks, whose strips the near plane may cut.
//!
//! The fast kernel sends vertices until one is too near. The clipper then takes the triangles one
//! by one, until it finds a whole one and hands the strip back.

use tinpan::vertex::FloatPosition;

use super::kernels::{self, Cursor, Shade};
use super::lit_skin;
use super::pipeline::Job;
use super::skin::Bone;
use crate::{Packet, StoreQueues};

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END",
    include_str!("clip.s"),
    cursor = const core::mem::offset_of!(Cutting, cursor),
    is_odd = const core::mem::offset_of!(Cutting, is_odd),
    is_packed = const core::mem::offset_of!(Cutting, is_packed),
    inverse_near = const core::mem::offset_of!(Cutting, inverse_near),
);

#[repr(C)]
struct Cutting<'a> {
    cursor: &'a mut Cursor,
    /// Whether the first vertex has an odd number in its strip.
    is_odd: usize,
    /// Whether the last two words of a paint are packed colours.
    is_packed: usize,
    inverse_near: f32,
}

unsafe extern "C" {
    fn tinpan_sh4_cut(
        positions: *const FloatPosition,
        count: usize,
        cutting: &mut Cutting,
        paints: *const Shade,
    ) -> usize;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// All of this strip's last triangle is past the near plane.
    Clear,
    /// The next vertex is not, and the strip has yet to be ended.
    Stopped,
    /// No strip is open.
    Cutting,
}

/// How far a mesh has been sent.
pub(super) struct Sender<'a> {
    cursor: Cursor,
    state: State,
    lengths: &'a [u16],
    /// The place in the queues by which the mesh has to end.
    last_place: usize,
}

impl<'a> Sender<'a> {
    /// At the start of strips of these `lengths`, which have `room` for so many packets.
    #[inline(always)]
    pub fn new(queues: &StoreQueues, lengths: &'a [u16], room: usize) -> Self {
        let cursor = Cursor {
            queues: queues.lend(),
            next_length: lengths.as_ptr().wrapping_add(1),
            left_in_strip: lengths.first().map_or(0, |&length| length.into()),
        };
        Self { cursor, state: State::Clear, lengths, last_place: queues.place() + room }
    }

    /// How many vertices of the present strip have been passed.
    #[inline(always)]
    fn begun(&self) -> usize {
        let passed = self.cursor.next_length.addr() - self.lengths.as_ptr().addr();
        let length = self.lengths.get(passed / size_of::<u16>() - 1);
        length.map_or(0, |&length| usize::from(length).wrapping_sub(self.cursor.left_in_strip))
    }

    /// How many of the vertices that have been passed the next block has to start with.
    #[inline(always)]
    pub fn history(&self) -> usize {
        if self.state == State::Clear { 0 } else { self.begun().min(2) }
    }

    /// Sends the first vertices of a mesh in one `color`, and gives how many were not too near.
    ///
    /// # Safety
    /// There are some, and the strips cover them.
    #[inline(always)]
    pub unsafe fn send_plain(&mut self, job: &Job, all: &[FloatPosition], color: Shade) -> usize {
        self.cursor.queues.preset(4, &color.map(f32::to_bits));
        kernels::load_matrix(job.projection);
        // SAFETY: the caller's promise.
        let sent = unsafe { kernels::submit(all, None, &mut self.cursor) };
        if sent < all.len() {
            self.state = State::Stopped;
        }
        sent
    }

    /// Sends as many of a skin's first `count` vertices as one loop can, and gives their number.
    ///
    /// # Safety
    /// As for [`lit_skin::send`].
    #[inline(always)]
    pub unsafe fn send_skin(&mut self, job: &Job, bones: &[Bone], count: usize) -> usize {
        let lamp = job.material.only_lamp().filter(|_| !job.material.is_overlit());
        // SAFETY: the caller's promises.
        lamp.map_or(0, |lamp| unsafe { lit_skin::send(&mut self.cursor, job, lamp, bones, count) })
    }

    /// Sends a block from the vertex `at` on, and gives the one that it has reached. `None` if there
    /// is no room for it and for so many vertices `after` it.
    ///
    /// # Safety
    /// `at` is the [`history`](Self::history), and is in the block. The strips cover the block, and
    /// it has as many `paints`, from the start of some `Paints`.
    #[inline(always)]
    pub unsafe fn send(
        &mut self,
        job: &Job,
        block: &[FloatPosition],
        paints: *const Shade,
        [mut at, after]: [usize; 2],
    ) -> Option<usize> {
        kernels::load_matrix(job.projection);
        // SAFETY: the caller's promises.
        unsafe {
            while at < block.len() {
                if self.state == State::Clear {
                    at += kernels::submit(&block[at..], Some(paints.add(at)), &mut self.cursor);
                    if at == block.len() {
                        break;
                    }
                    self.state = State::Stopped;
                }
                if self.history() > at {
                    break;
                }
                at = self.cut(job, block, paints, [at, after])?;
            }
        }
        Some(at)
    }

    /// # Safety
    /// As for [`send`](Self::send), but the history only has to be in the block.
    #[inline(never)]
    unsafe fn cut(
        &mut self,
        job: &Job,
        block: &[FloatPosition],
        paints: *const Shade,
        [at, after]: [usize; 2],
    ) -> Option<usize> {
        let (begun, history) = (self.begun(), self.history());
        if core::mem::replace(&mut self.state, State::Cutting) == State::Stopped && begun > 0 {
            // The last vertex goes again to end the strip, with triangles that have no area.
            for left_in_strip in (1..=3 - history).rev() {
                let queues = self.cursor.queues.lend();
                let mut end = Cursor { queues, left_in_strip, ..self.cursor };
                // SAFETY: the caller's promises.
                unsafe { kernels::submit(&block[at - 1..at], Some(paints.add(at - 1)), &mut end) };
                self.cursor.queues = end.queues;
            }
        }
        if self.cursor.queues.place() + block.len() - at + after > self.last_place {
            return None;
        }
        self.cursor.left_in_strip = self.cursor.left_in_strip.wrapping_add(history);
        let (first, mut cutting) = (
            at - history,
            Cutting {
                cursor: &mut self.cursor,
                is_odd: (begun - history) & 1,
                is_packed: job.material.is_textured().into(),
                inverse_near: 1.0 / job.projection.near,
            },
        );
        let rest = &block[first..];
        // SAFETY: the caller's promises.
        let left =
            unsafe { tinpan_sh4_cut(rest.as_ptr(), rest.len(), &mut cutting, paints.add(first)) };
        if left > 0 {
            self.state = State::Clear;
        }
        Some(block.len() - left)
    }

    /// Gives the queues back.
    #[inline(always)]
    pub fn finish(mut self) -> StoreQueues {
        // Only strips that are longer than their mesh are still open.
        if self.state == State::Clear && self.begun() > 0 {
            self.cursor.queues.repeat(Packet::LAST_VERTEX);
        }
        self.cursor.queues
    }
}

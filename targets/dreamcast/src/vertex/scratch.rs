//! Where the passes work.
//!
//! The cache is direct-mapped, so a mesh that streams through it would evict any fixed buffer on
//! every lap, at the price of a write-back and a fill for each line. The paints move instead: they
//! have a place for each eighth of the cache, and keep clear of the mesh and the stack.

use core::mem::MaybeUninit;

use tinpan::mesh::Weights;
use tinpan::vertex::{Color, FloatNormal, FloatPosition};

use super::MAX_BLOCK;
use super::kernels::Paints;
use super::pipeline::Block;
use crate::cache;

const PLACES: usize = 8;
const PLACE_BYTES: usize = size_of::<Paints>();
pub(super) const CACHE_BYTES: usize = PLACES * PLACE_BYTES;
const PREFETCHED_BYTES: usize = 128;

#[repr(C, align(16384))]
struct Places([Paints; PLACES]);

const _: () = assert!(size_of::<Places>() == align_of::<Places>());

static mut PLACES_IN_RAM: MaybeUninit<Places> = MaybeUninit::zeroed();

/// The buffer for one block's paints.
#[derive(Debug)]
pub(super) enum Scratch {
    Scratchpad,
    Ram { place: usize },
}

impl Scratch {
    /// # Safety
    /// No other `Scratch` is used after this.
    pub(super) unsafe fn new(scratchpad: bool) -> Self {
        // SAFETY: nothing else has the scratchpad.
        unsafe { cache::set_scratchpad(scratchpad) };
        if scratchpad { Self::Scratchpad } else { Self::Ram { place: 0 } }
    }

    /// A buffer that a block of `bytes` from `positions` will not evict, nor two from `normals`.
    /// Its content is lost from call to call.
    #[inline(always)]
    pub(super) fn beside(&mut self, positions: usize, normals: usize, bytes: usize) -> &mut Paints {
        let address = match self {
            Self::Scratchpad => cache::SCRATCHPAD as *mut Paints,
            Self::Ram { place } => {
                if !is_free(*place, positions, normals, bytes) {
                    *place = leave(*place, positions, normals, bytes);
                }
                paints_at(*place)
            }
        };
        // SAFETY: this is the only `Scratch`, and any bytes are floats.
        unsafe { &mut *address }
    }

    /// The most vertices whose positions can wait in the cache beside twice as many normals.
    pub(super) fn room_for_both(&self, positions: usize, normals: usize) -> usize {
        // Beside the scratchpad, addresses 4 KB apart share a line.
        let lap = if matches!(self, Self::Scratchpad) { CACHE_BYTES / 4 } else { CACHE_BYTES };
        let after_normals = positions.wrapping_sub(normals) & (lap - 1);
        let bytes =
            (after_normals / 2).min(lap - after_normals).saturating_sub(PREFETCHED_BYTES / 2);
        bytes / size_of::<FloatPosition>()
    }
}

fn paints_at(place: usize) -> *mut Paints {
    (&raw mut PLACES_IN_RAM).cast::<Paints>().wrapping_add(place)
}

/// Whether a place shares no line of the cache with `bytes` from `start`, or with what is
/// prefetched after them.
#[inline(always)]
fn is_clear(place: usize, start: usize, bytes: usize) -> bool {
    let last = (place + 1) * PLACE_BYTES - 1;
    last.wrapping_sub(start) % CACHE_BYTES >= PLACE_BYTES + bytes + PREFETCHED_BYTES
}

#[inline(always)]
fn is_free(place: usize, positions: usize, normals: usize, bytes: usize) -> bool {
    is_clear(place, positions, bytes) && is_clear(place, normals, 2 * bytes)
}

/// The next place to use. Just behind a stream, it is left alone for longest.
#[inline(never)]
fn leave(place: usize, positions: usize, normals: usize, bytes: usize) -> usize {
    let stack = (&raw const place).addr();
    let mut behind = (1..PLACES).map(|steps| (place + PLACES - steps) % PLACES);
    let is_good =
        |&other: &usize| is_free(other, positions, normals, bytes) && is_clear(other, stack, 0);
    let Some(next) = behind.find(is_good) else { return place };
    // SAFETY: any bytes are floats. Thrown away, the old paints need no write-back.
    unsafe { cache::invalidate(&mut *paints_at(place)) };
    next
}

/// In one piece of under 8 KB, so that its parts cannot evict each other.
struct Gathered {
    positions: [FloatPosition; MAX_BLOCK],
    normals: [FloatNormal; MAX_BLOCK],
    colors: [Color; MAX_BLOCK],
    uvs: [[f32; 2]; MAX_BLOCK],
    weights: [Weights; MAX_BLOCK],
}

static mut GATHERED: MaybeUninit<Gathered> = MaybeUninit::zeroed();

/// Up to a block of the vertices of a mesh that is not in strip order, put in that order.
///
/// # Safety
/// What the call before gave is no longer in use.
#[inline(never)]
pub(super) unsafe fn gather<'a>(all: &Block<'a>, indices: &[u16]) -> Block<'a> {
    fn pick<'a, T: Copy + Default>(all: &[T], indices: &[u16], out: &'a mut [T]) -> &'a [T] {
        for (out, &index) in out.iter_mut().zip(indices) {
            *out = all.get(usize::from(index)).copied().unwrap_or_default();
        }
        &out[..indices.len()]
    }
    let unless_empty = |length: usize| if length == 0 { &[] } else { indices };
    // SAFETY: the caller's promise.
    let out = unsafe { (&raw mut GATHERED).cast::<Gathered>().as_mut_unchecked() };
    Block {
        positions: pick(all.positions, indices, &mut out.positions),
        normals: pick(all.normals, indices, &mut out.normals),
        colors: pick(all.colors, unless_empty(all.colors.len()), &mut out.colors),
        uvs: pick(all.uvs, unless_empty(all.uvs.len()), &mut out.uvs),
        weights: pick(all.weights, unless_empty(all.weights.len()), &mut out.weights),
    }
}

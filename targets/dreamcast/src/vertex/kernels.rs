//! The asm passes, behind types that hold them to their alignment and lengths.
//!
//! They read a little past the ends of their slices, which on this machine cannot fault, and
//! throw away what comes of it.

use tinpan::fixed::Angle;
use tinpan::vertex::{FloatNormal, FloatPosition, FloatProjection};

use super::MAX_BLOCK;
use crate::StoreQueues;
use crate::cache::CacheAligned;

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END", include_str!("submit.s"), include_str!("light.s"), options(raw));

const _: () = assert!(core::mem::offset_of!(FloatProjection, near) == 64);

/// The second half of each vertex in a block: alpha, red, green and blue from 0 to 1, or u, v, a
/// packed colour and 0.
pub(super) type Paints = CacheAligned<[[f32; 4]; MAX_BLOCK]>;

/// One light's diffuse part.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Lamp {
    pub towards: [f32; 3],
    pub half_red: f32,
    pub ambient: [f32; 4],
    pub half_color: [f32; 4],
}

/// One light's highlight.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Specular {
    pub halfway: [f32; 4],
    pub squarings: u32,
    /// Below this cosine the highlight is too faint to see.
    pub least_cosine: f32,
    pub towards: [f32; 4],
    pub color: [f32; 4],
}

/// How far a mesh has been sent.
#[repr(C)]
pub(super) struct Cursor {
    pub queues: StoreQueues,
    pub next_length: *const u16,
    pub left_in_strip: usize,
}

unsafe extern "C" {
    safe fn tinpan_sh4_load_matrix(projection: &FloatProjection);
    safe fn tinpan_sh4_sin_cos(angle: u32, out: &mut [f32; 2]);
    fn tinpan_sh4_submit_plain(positions: *const FloatPosition, count: usize, cursor: &mut Cursor);
    fn tinpan_sh4_submit_painted(
        positions: *const FloatPosition,
        count: usize,
        cursor: &mut Cursor,
        paints: &Paints,
    );
    fn tinpan_sh4_light_first(
        normals: *const FloatNormal,
        out: *mut [f32; 4],
        pairs: usize,
        lamp: &Lamp,
        ahead: *const u8,
        stride: usize,
    );
    fn tinpan_sh4_light_more(
        normals: *const FloatNormal,
        out: &mut Paints,
        count: usize,
        lamp: &Lamp,
    );
    fn tinpan_sh4_highlight(
        normals: *const FloatNormal,
        out: &mut Paints,
        count: usize,
        specular: &Specular,
    );
}

/// The sine and cosine of `angle` by FSCA, within 2<sup>-21</sup>.
pub fn sin_cos(angle: Angle) -> [f32; 2] {
    let mut out = [0.0; 2];
    tinpan_sh4_sin_cos(angle.0.into(), &mut out);
    out
}

/// Sends vertices up to the first that needs clipping, and gives their number. Without `paints`
/// the queues keep the colour that they have.
///
/// # Safety
/// `positions` is not empty, nor longer than any `paints`. The cursor's strips cover it.
#[inline(always)]
pub(super) unsafe fn submit(
    positions: &[FloatPosition],
    paints: Option<&Paints>,
    projection: &FloatProjection,
    cursor: &mut Cursor,
) -> usize {
    tinpan_sh4_load_matrix(projection);
    let (start, count, first) = (positions.as_ptr(), positions.len(), cursor.queues.place());
    // SAFETY: the caller's promises.
    unsafe {
        match paints {
            Some(paints) => tinpan_sh4_submit_painted(start, count, cursor, paints),
            None => tinpan_sh4_submit_plain(start, count, cursor),
        }
    }
    cursor.queues.place() - first
}

/// What to bring into the cache during the first light's pass, when the bus has time.
#[derive(Clone, Copy)]
pub(super) enum Prefetch {
    /// The normals, a little ahead.
    Normals,
    /// These positions, and then the next block's normals. One after the other, each stays in
    /// its row of the SDRAM. The block's own normals are there already.
    Both(*const FloatPosition),
}

/// Sets a block to the ambient and one lamp's light.
#[inline(always)]
pub(super) fn light_first(
    lamp: &Lamp,
    normals: &[FloatNormal],
    prefetch: Prefetch,
    out: &mut Paints,
) {
    const VERTEX_BYTES: usize = size_of::<FloatNormal>();
    const VERTICES_AHEAD: usize = 8;
    let (start, pairs) = (normals.as_ptr(), normals.len().min(MAX_BLOCK).div_ceil(2));
    let out = out.0.as_mut_ptr();
    let run = |first: usize, pairs, ahead: *const u8, stride| {
        let (normals, out) = (start.wrapping_add(2 * first), out.wrapping_add(2 * first));
        // SAFETY: `out` has room for whole pairs, and each starts a cache line.
        unsafe { tinpan_sh4_light_first(normals, out, pairs, lamp, ahead, stride) }
    };
    match prefetch {
        Prefetch::Both(positions) if pairs > 1 => {
            let next = start.wrapping_add(normals.len());
            run(0, pairs / 2, positions.cast(), 2 * VERTEX_BYTES);
            run(pairs / 2, pairs - pairs / 2, next.cast(), 2 * VERTEX_BYTES);
        }
        _ if pairs > 0 => run(0, pairs, start.wrapping_add(VERTICES_AHEAD).cast(), VERTEX_BYTES),
        _ => {}
    }
}

/// Adds a lamp's light to a block.
#[inline(always)]
pub(super) fn light_more(lamp: &Lamp, normals: &[FloatNormal], out: &mut Paints) {
    if !normals.is_empty() {
        // SAFETY: `out` has room.
        unsafe { tinpan_sh4_light_more(normals.as_ptr(), out, normals.len().min(MAX_BLOCK), lamp) }
    }
}

/// Adds a highlight to a block.
#[inline(always)]
pub(super) fn highlight(specular: &Specular, normals: &[FloatNormal], out: &mut Paints) {
    if !normals.is_empty() {
        // SAFETY: `out` has room.
        unsafe {
            tinpan_sh4_highlight(normals.as_ptr(), out, normals.len().min(MAX_BLOCK), specular)
        }
    }
}

//! The asm passes, behind types that hold them to their alignment and lengths.
//!
//! They read a little past the ends of their slices, which on this machine cannot fault, and
//! throw away what comes of it.

use tinpan::fixed::Angle;
use tinpan::vertex::{Color, FloatNormal, FloatPosition, FloatProjection};

use super::MAX_BLOCK;
use crate::StoreQueues;
use crate::cache::CacheAligned;

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(
    ".END",
    include_str!("submit.s"),
    include_str!("light.s"),
    include_str!("color.s"),
    options(raw)
);

const _: () = assert!(core::mem::offset_of!(FloatProjection, near) == 64);

/// The second half of each vertex in a block: alpha, red, green and blue from 0 to 1, or u, v, a
/// packed colour and 0.
pub(super) type Paints = CacheAligned<[[f32; 4]; MAX_BLOCK]>;

/// Alpha, red, green and blue.
pub(super) type Shade = [f32; 4];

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
        paints: *const Shade,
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
        out: *mut Shade,
        count: usize,
        lamp: &Lamp,
    );
    fn tinpan_sh4_highlight(
        normals: *const FloatNormal,
        out: *mut Shade,
        count: usize,
        specular: &Specular,
    );
    fn tinpan_sh4_tint(colors: *const Color, shades: *mut Shade, count: usize);
    fn tinpan_sh4_limit(ceiling: *const Shade, shades: *mut Shade, count: usize);
    fn tinpan_sh4_pack(shades: *const Shade, out: *mut Color, count: usize);
    fn tinpan_sh4_pack_textured(
        shades: *const Shade,
        out: *mut Shade,
        count: usize,
        uvs: *const [f32; 2],
    );
}

/// The sine and cosine of `angle` by FSCA, within 2<sup>-21</sup>.
pub fn sin_cos(angle: Angle) -> [f32; 2] {
    let mut out = [0.0; 2];
    tinpan_sh4_sin_cos(angle.0.into(), &mut out);
    out
}

/// Sets XMTRX for [`submit`] and the clipper. The passes that paint change it.
#[inline(always)]
pub(super) fn load_matrix(projection: &FloatProjection) {
    tinpan_sh4_load_matrix(projection);
}

/// Sends vertices up to the first that needs clipping, and gives their number. Without `paints`
/// the queues keep the colour that they have.
///
/// # Safety
/// `positions` is not empty, and the cursor's strips cover it. Any `paints` are as many, and are
/// part of some [`Paints`].
#[inline(always)]
pub(super) unsafe fn submit(
    positions: &[FloatPosition],
    paints: Option<*const Shade>,
    cursor: &mut Cursor,
) -> usize {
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

/// Shades that start on a line of the cache, and have those lines to themselves.
pub(super) struct Shades<'a> {
    start: *mut Shade,
    count: usize,
    memory: core::marker::PhantomData<&'a mut [Shade]>,
}

/// What to bring into the cache during the first light's pass, when the bus has time.
#[derive(Clone, Copy)]
pub(super) enum Prefetch {
    /// The normals, a little ahead.
    Normals,
    /// These positions, and then the next block's normals. One after the other, each stays in
    /// its row of the SDRAM. The block's own normals are there already.
    Both(*const FloatPosition),
    /// These normals, of another block.
    Next(*const FloatNormal),
}

impl<'a> Shades<'a> {
    /// The first `count` of `paints`.
    #[inline(always)]
    pub fn of(paints: &'a mut Paints, count: usize) -> Self {
        let (start, count) = (paints.0.as_mut_ptr(), count.min(MAX_BLOCK));
        Self { start, count, memory: core::marker::PhantomData }
    }

    /// As many of the first `count` of `shades` as fill whole lines from their start. That is none
    /// unless they start on a line.
    pub fn within(shades: &'a mut [Shade], count: usize) -> Self {
        let is_aligned = shades.as_ptr().addr().is_multiple_of(align_of::<Paints>());
        let count = if is_aligned { count.min(shades.len() & !1) } else { 0 };
        Self { start: shades.as_mut_ptr(), count, memory: core::marker::PhantomData }
    }

    #[inline(always)]
    pub fn as_mut(&mut self) -> &mut [Shade] {
        // SAFETY: they are borrowed for longer.
        unsafe { core::slice::from_raw_parts_mut(self.start, self.count) }
    }

    /// Calls a kernel with the shades and how many of them it is to do, if that is any.
    #[inline(always)]
    fn run(&mut self, most: usize, kernel: impl FnOnce(*mut Shade, usize)) {
        if self.count.min(most) > 0 {
            kernel(self.start, self.count.min(most));
        }
    }

    /// Sets them to the ambient and one lamp's light.
    #[inline(always)]
    pub fn light_first(&mut self, lamp: &Lamp, normals: &[FloatNormal], prefetch: Prefetch) {
        const VERTEX_BYTES: usize = size_of::<FloatNormal>();
        const VERTICES_AHEAD: usize = 8;
        let (start, pairs) = (normals.as_ptr(), normals.len().min(self.count).div_ceil(2));
        let run = |first: usize, pairs, ahead: *const u8, stride| {
            let (normals, out) =
                (start.wrapping_add(2 * first), self.start.wrapping_add(2 * first));
            // SAFETY: `out` has room for whole pairs, and each starts a cache line.
            unsafe { tinpan_sh4_light_first(normals, out, pairs, lamp, ahead, stride) }
        };
        match prefetch {
            _ if pairs == 0 => {}
            Prefetch::Both(positions) if pairs > 1 => {
                let next = start.wrapping_add(normals.len());
                run(0, pairs / 2, positions.cast(), 2 * VERTEX_BYTES);
                run(pairs / 2, pairs - pairs / 2, next.cast(), 2 * VERTEX_BYTES);
            }
            Prefetch::Next(next) => run(0, pairs, next.cast(), VERTEX_BYTES),
            _ => run(0, pairs, start.wrapping_add(VERTICES_AHEAD).cast(), VERTEX_BYTES),
        }
    }

    /// Adds a lamp's light.
    #[inline(always)]
    pub fn light_more(&mut self, lamp: &Lamp, normals: &[FloatNormal]) {
        // SAFETY: both are so long, and aligned.
        self.run(normals.len(), |out, count| unsafe {
            tinpan_sh4_light_more(normals.as_ptr(), out, count, lamp);
        });
    }

    /// Adds a highlight.
    #[inline(always)]
    pub fn highlight(&mut self, specular: &Specular, normals: &[FloatNormal]) {
        // SAFETY: both are so long, and aligned.
        self.run(normals.len(), |out, count| unsafe {
            tinpan_sh4_highlight(normals.as_ptr(), out, count, specular);
        });
    }

    /// Lowers each red, green and blue to that of `ceiling`.
    #[inline(always)]
    pub fn limit(&mut self, ceiling: &Ceiling) {
        // SAFETY: both are aligned.
        self.run(usize::MAX, |out, count| unsafe { tinpan_sh4_limit(&ceiling.0, out, count) });
    }

    /// Multiplies each by its colour.
    #[inline(always)]
    pub fn tint(&mut self, colors: &[Color]) {
        // SAFETY: both are so long, and aligned.
        self.run(colors.len(), |out, count| unsafe {
            tinpan_sh4_tint(colors.as_ptr(), out, count);
        });
    }

    /// Replaces each, in which 1 is full, by the paint of a textured vertex.
    #[inline(always)]
    pub fn pack_textured(&mut self, uvs: &[[f32; 2]]) {
        // SAFETY: both are so long.
        self.run(uvs.len(), |out, count| unsafe {
            tinpan_sh4_pack_textured(out, out, count, uvs.as_ptr());
        });
    }
}

/// The brightest that a shade may be.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Ceiling(pub Shade);

/// Clamps and packs shades in which 255 is full.
pub(super) fn pack(shades: &[Shade], out: &mut [Color]) {
    let count = shades.len().min(out.len());
    if count > 0 {
        // SAFETY: both are so long.
        unsafe { tinpan_sh4_pack(shades.as_ptr(), out.as_mut_ptr(), count) }
    }
}

//! Skinning: each vertex of a block follows a blend of two bones.
//!
//! The posed vertices go to a window of scratch memory. Like the paints of other meshes, it moves
//! round the cache to keep clear of the arrays that stream through it.

use core::mem::{MaybeUninit, offset_of};

use tinpan::fixed::{Matrix, Real};
use tinpan::mesh::{Bounds, Weights};
use tinpan::vertex::{FloatNormal, FloatPosition};

use super::kernels::Paints;
use super::pipeline::Block;
use super::scratch::CACHE_BYTES;
use crate::cache::{self, CacheAligned};

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END",
    include_str!("skin.s"),
    positions = const offset_of!(Skinning, positions),
    normals = const offset_of!(Skinning, normals),
    weights = const offset_of!(Skinning, weights),
    count = const offset_of!(Skinning, count),
    bones = const offset_of!(Skinning, bones),
    posed_positions = const offset_of!(Skinning, posed_positions),
    posed_normals = const offset_of!(Skinning, posed_normals),
);

/// The most vertices in a block of a skin. Two such blocks and the window fit the cache.
pub(super) const POSED_BLOCK: usize = 80;

/// The window moves in steps of a 32nd of the cache, and the part of it that is used takes eight.
const STEP_BYTES: usize = CACHE_BYTES / 32;
const _: () = assert!(offset_of!(Window, paints) + 16 * POSED_BLOCK <= 8 * STEP_BYTES);

/// The columns of a matrix from a mesh's cube to the same cube.
pub(super) type Bone = [[f32; 4]; 4];

#[repr(C)]
struct Skinning {
    positions: *const FloatPosition,
    normals: *const FloatNormal,
    weights: *const Weights,
    count: usize,
    bones: *const Bone,
    posed_positions: *mut FloatPosition,
    posed_normals: *mut FloatNormal,
}

unsafe extern "C" {
    fn tinpan_sh4_skin(job: &Skinning);
    fn tinpan_sh4_normalize(normals: *mut FloatNormal, count: usize);
}

#[repr(C)]
struct Posed {
    positions: [FloatPosition; POSED_BLOCK],
    normals: [FloatNormal; POSED_BLOCK],
}

#[repr(C)]
struct Window {
    posed: CacheAligned<Posed>,
    paints: Paints,
}

#[repr(C, align(16384))]
struct Memory {
    windows: [u8; CACHE_BYTES + size_of::<Window>()],
    /// One for each number that a vertex can name.
    bones: CacheAligned<[Bone; 256]>,
}

static mut MEMORY: MaybeUninit<Memory> = MaybeUninit::zeroed();

fn memory() -> *mut Memory {
    (&raw mut MEMORY).cast()
}

#[derive(Debug)]
pub(super) struct Skinner {
    /// Where the window starts.
    step: u32,
    /// Whether a bone changes the length of normals.
    is_scaled: bool,
    bone_count: usize,
}

impl Skinner {
    /// # Safety
    /// No other `Skinner` is used after this.
    pub unsafe fn new() -> Self {
        Self { step: 0, is_scaled: false, bone_count: 0 }
    }

    /// Takes `bones` in the coordinates of a mesh that has these `bounds` in every pose.
    #[inline(never)]
    pub fn pose(&mut self, bones: &[Matrix<f32>], bounds: &Bounds) {
        let half = f32::from_fixed(bounds.half_edge);
        let [x, y, z] = bounds.center.parts();
        let corner =
            [f32::from_fixed(x) - half, f32::from_fixed(y) - half, f32::from_fixed(z) - half];
        let per_edge = 0.5 / half;
        self.is_scaled = false;
        // SAFETY: this is the only `Skinner`.
        let table = unsafe { &mut (*memory()).bones.0 };
        self.bone_count = bones.len().min(table.len());
        for (out, Matrix { rows: [a, b, c] }) in table.iter_mut().zip(bones) {
            let mut offset = |&[x, y, z, offset]: &[f32; 4], own: f32| {
                self.is_scaled |= !(0.98..1.02).contains(&(x * x + y * y + z * z));
                f32::dot([x, y, z], corner, offset - own) * per_edge
            };
            let last = [offset(a, corner[0]), offset(b, corner[1]), offset(c, corner[2]), 1.0];
            let column = |index: usize| [a[index], b[index], c[index], 0.0];
            *out = [column(0), column(1), column(2), last];
        }
    }

    /// The bones of the last pose, unless one of them changes the length of normals.
    #[inline(always)]
    pub fn rigid_bones(&self) -> Option<&[Bone]> {
        // SAFETY: this is the only `Skinner`.
        let table = unsafe { &(*memory()).bones.0 };
        table.get(..self.bone_count).filter(|_| !self.is_scaled)
    }

    /// The posed positions and normals of up to [`POSED_BLOCK`] vertices, and room for their paints.
    /// Unless the block `is_first`, the call before has prefetched it.
    #[inline(always)]
    pub fn skin(
        &mut self,
        block: &Block,
        is_first: bool,
    ) -> (&[FloatPosition], &[FloatNormal], &mut Paints) {
        let Block { positions, normals, weights, .. } = *block;
        let count = positions.len().min(normals.len()).min(weights.len()).min(POSED_BLOCK);
        let taken =
            [steps_of(positions.as_ptr()) | steps_of(normals.as_ptr()), steps_of(weights.as_ptr())];
        if is_first {
            cache::prefetch(positions);
            cache::prefetch(normals);
        }
        if is_first || clear_of(taken[0] | taken[1]) >> self.step & 1 == 0 {
            self.move_window(taken, is_first);
        }
        // SAFETY: this is the only `Skinner`, and any bytes are floats.
        let Window { posed: CacheAligned(posed), paints } = unsafe { &mut *self.window() };
        let job = Skinning {
            positions: positions.as_ptr(),
            normals: normals.as_ptr(),
            weights: weights.as_ptr(),
            count,
            bones: memory().wrapping_byte_add(offset_of!(Memory, bones)).cast(),
            posed_positions: posed.positions.as_mut_ptr(),
            posed_normals: posed.normals.as_mut_ptr(),
        };
        if count > 0 {
            // SAFETY: each array holds so many, and there is a bone for every number.
            unsafe {
                tinpan_sh4_skin(&job);
                if self.is_scaled {
                    tinpan_sh4_normalize(job.posed_normals, count);
                }
            }
        }
        (&posed.positions[..count], &posed.normals[..count], paints)
    }

    fn window(&self) -> *mut Window {
        memory().wrapping_byte_add(self.step as usize * STEP_BYTES).cast()
    }

    /// Goes to the end of the widest gap, just behind a stream, where it is left alone for longest.
    #[inline(never)]
    fn move_window(&mut self, [vertices, weights]: [u32; 2], is_first: bool) {
        let mut free = clear_of(vertices | weights);
        if free == 0 {
            free = clear_of(vertices);
            if !is_first && free >> self.step & 1 != 0 {
                return;
            }
        }
        while free & free.rotate_left(1) != 0 {
            free &= free.rotate_left(1);
        }
        // SAFETY: any bytes are floats. Thrown away, the old ones need no write-back.
        unsafe {
            if !is_first {
                let Window { posed, paints } = &mut *self.window();
                cache::invalidate(posed);
                cache::invalidate(
                    &mut *(&raw mut *paints).cast::<CacheAligned<[[f32; 4]; POSED_BLOCK]>>(),
                );
            }
            self.step = free.trailing_zeros() % 32;
            cache::claim(&mut (*self.window()).posed);
        }
    }
}

/// A bit for each step of the cache that two blocks from `start` may take.
#[inline(always)]
fn steps_of<T>(start: *const T) -> u32 {
    let steps = const { (2 * POSED_BLOCK * size_of::<T>()).div_ceil(STEP_BYTES) + 1 };
    ((1_u32 << steps) - 1).rotate_left((start.addr() / STEP_BYTES % 32) as u32)
}

/// A bit for each step at which a window would share none of those that are `taken`.
#[inline(always)]
fn clear_of(taken: u32) -> u32 {
    let taken = taken | taken.rotate_right(1);
    let taken = taken | taken.rotate_right(2);
    !(taken | taken.rotate_right(4))
}

//! One loop that sends a skin of one colour under one light.
//!
//! The projection and the light are brought into each bone's own space first. No posed vertex is
//! then ever stored, so the loop needs no scratch memory.

use core::mem::MaybeUninit;

use tinpan::fixed::Real;
use tinpan::mesh::Weights;
use tinpan::vertex::{FloatNormal, FloatPosition, FloatProjection};

use super::kernels::{Cursor, Lamp};
use super::pipeline::Job;
use super::skin::Bone;

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END",
    include_str!("lit_skin.s"),
    bones = const core::mem::offset_of!(Sending, bones),
    positions = const core::mem::offset_of!(Sending, positions),
    normals = const core::mem::offset_of!(Sending, normals),
    weights = const core::mem::offset_of!(Sending, weights),
    towards = const core::mem::offset_of!(SeenBone, towards),
    w_row = const core::mem::offset_of!(SeenBone, rows) + size_of::<[[f32; 4]; 2]>(),
);

/// With fewer vertices for each bone, the loop does not repay the work on the bones.
const LEAST_VERTICES_PER_BONE: usize = 8;

/// The projection and the light, for the vertices of one bone. The asm reads them in this order.
#[repr(C, align(128))]
struct SeenBone {
    /// To 0, x and y in pixels times w, and w.
    columns: [[f32; 4]; 4],
    towards: [f32; 4],
    /// The same x, y and w.
    rows: [[f32; 4]; 3],
}

/// One for each number that a vertex can name.
static mut SEEN_BONES: MaybeUninit<[SeenBone; 256]> = MaybeUninit::zeroed();

/// The asm reads the floats in this order, in pairs.
#[repr(C, align(8))]
struct Sending {
    per_level: [f32; 2],
    ambient: [f32; 4],
    half_color: [f32; 3],
    least_w: f32,
    bones: *const SeenBone,
    positions: *const FloatPosition,
    normals: *const FloatNormal,
    weights: *const Weights,
}

unsafe extern "C" {
    fn tinpan_sh4_send_skin(job: &Sending, count: usize, cursor: &mut Cursor);
}

impl SeenBone {
    #[inline(always)]
    fn set(&mut self, bone: &Bone, projection: &FloatProjection, towards: [f32; 3]) {
        let [a, b, c, offset] = &projection.columns;
        for (index, &[x, y, z, one]) in bone.iter().enumerate() {
            for row in 0..3 {
                let part = f32::dot([a[row], b[row], c[row]], [x, y, z], offset[row] * one);
                (self.rows[row][index], self.columns[index][row + 1]) = (part, part);
            }
            self.towards[index] = f32::dot(towards, [x, y, z], 0.0);
        }
    }
}

/// Sends up to `count` of a skin's first vertices, and gives how many. It leaves those from the
/// first that comes close to the near plane, and all if the passes over blocks are faster.
///
/// # Safety
/// The mesh has `count` positions and normals, and the cursor's strips cover them. Only the one
/// `Pipeline` calls this.
#[inline(never)]
pub(super) unsafe fn send(
    cursor: &mut Cursor,
    job: &Job,
    lamp: &Lamp,
    bones: &[Bone],
    count: usize,
) -> usize {
    if count <= LEAST_VERTICES_PER_BONE * bones.len() || job.weights.len() < count {
        return 0;
    }
    // SAFETY: the caller's promise, and any bytes are floats.
    let seen = unsafe { (&raw mut SEEN_BONES).cast::<[SeenBone; 256]>().as_mut_unchecked() };
    for (seen, bone) in seen.iter_mut().zip(bones) {
        seen.set(bone, job.projection, lamp.towards);
    }
    let [_, half_color @ ..] = lamp.half_color;
    let sending = Sending {
        per_level: [1.0 / 255.0; 2],
        ambient: lamp.ambient,
        half_color,
        // The clipper rounds differently, and has to agree that what was sent is past the plane.
        least_w: 1.125 * job.projection.near,
        bones: seen.as_ptr(),
        positions: job.mesh.positions.as_ptr(),
        normals: job.mesh.normals.as_ptr(),
        weights: job.weights.as_ptr(),
    };
    let first = cursor.queues.place();
    // SAFETY: each array holds so many, which is some, and there is a bone for every number.
    unsafe { tinpan_sh4_send_skin(&sending, count, cursor) };
    cursor.queues.place() - first
}

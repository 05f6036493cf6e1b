//! The asm that places a mesh, and that sends a small or coloured one in a single loop.

use tinpan::fixed::{Matrix, Vector};
use tinpan::mesh::Bounds;
use tinpan::vertex::{Color, FloatNormal, FloatPosition, FloatProjection};

use super::Material;
use super::kernels::Lamp;
use crate::{HEIGHT, Mesh, StoreQueues, WIDTH};

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END",
    include_str!("mesh.s"),
    center = const core::mem::offset_of!(Bounds, center),
    half_edge = const core::mem::offset_of!(Bounds, half_edge),
    towards = const core::mem::offset_of!(Placed, towards),
    depths = const core::mem::offset_of!(Placed, twice_depths),
);

/// Past so many vertices, the passes over blocks are faster for a mesh of one colour.
const SMALL_MESH: usize = 96;

/// What placing needs of a scene, in the order in which the asm reads it.
#[repr(C, align(8))]
pub struct Lens {
    /// From the world to 0, x and y in pixels times w, and w.
    columns: [[f32; 4]; 4],
    /// Towards the first light.
    towards: [f32; 3],
    constants: [f32; 2],
    twice_planes: [f32; 2],
    size: [f32; 2],
}

/// A mesh's matrix and light, for the positions and normals that it stores.
#[derive(Default)]
#[repr(C, align(8))]
pub struct Placed {
    columns: [[f32; 4]; 4],
    towards: [f32; 4],
    twice_depths: [f32; 2],
}

#[repr(C, align(8))]
struct Sending {
    positions: *const FloatPosition,
    normals: *const FloatNormal,
    colors: *const Color,
    color_stride: usize,
    lengths: *const u16,
    strips: usize,
    vertices: usize,
    /// The colour that the lamp is right for.
    color: Color,
    ambient: core::mem::MaybeUninit<[f32; 4]>,
    /// Twice over: the cosine at which the light is full.
    most_cosine: [f32; 2],
}

#[expect(improper_ctypes, reason = "the asm is told where the fields are")]
unsafe extern "C" {
    safe fn tinpan_sh4_place(
        lens: &Lens,
        model: &Matrix<f32>,
        bounds: &Bounds,
        out: &mut Placed,
    ) -> u32;
    fn tinpan_sh4_send_lit(job: &mut Sending, placed: &Placed, lamp: &Lamp, queue: usize) -> usize;
}

impl Lens {
    /// `to_screen` gives x and y in pixels times w, and w, which is to be between the `planes`.
    #[inline(always)]
    pub fn new(to_screen: &Matrix<f32>, light: Vector<f32>, planes: [f32; 2]) -> Self {
        let [x, y, w] = &to_screen.rows;
        Self {
            columns: core::array::from_fn(|column| [0.0, x[column], y[column], w[column]]),
            towards: light.parts(),
            constants: [1e-15, 1.0 / 65536.0],
            twice_planes: [2.0 * planes[0], 2.0 * planes[1]],
            size: [WIDTH as f32, HEIGHT as f32],
        }
    }

    /// Sets `out` for a mesh that `model` places. If any of it may be in view, tells whether the
    /// matrix mirrors.
    #[inline(always)]
    pub fn place(&self, bounds: &Bounds, model: &Matrix<f32>, out: &mut Placed) -> Option<bool> {
        let outcome = tinpan_sh4_place(self, model, bounds, out);
        (outcome != 0).then_some(outcome == 2)
    }
}

impl Placed {
    /// The least and the greatest w in the mesh's cube.
    #[inline(always)]
    pub fn depths(&self) -> [f32; 2] {
        [0.5 * self.twice_depths[0], 0.5 * self.twice_depths[1]]
    }

    /// The direction of the first light in the mesh's space.
    pub fn first_light(&self) -> [f32; 3] {
        [self.towards[0], self.towards[1], self.towards[2]]
    }

    /// The same matrix for the passes over blocks.
    pub fn projection(&self, near: f32) -> FloatProjection {
        let mut columns = self.columns.map(|[_, x, y, w]| [x, y, w, w]);
        columns[3][3] -= near;
        FloatProjection { columns, near, size: [WIDTH as f32, HEIGHT as f32] }
    }

    /// Sends a mesh that is wholly past the near plane, if one loop is the fastest way for it, and
    /// tells whether it did. The `material` need not be turned to it.
    #[inline(always)]
    pub fn send(&self, queues: &mut StoreQueues, mesh: &Mesh, material: &Material) -> bool {
        let vertices = mesh.strips.indices.len();
        let has_colors = mesh.colors.len() >= vertices;
        let is_suited = mesh.strips.in_order
            && !mesh.strips.lengths.is_empty()
            && vertices <= mesh.positions.len().min(mesh.normals.len())
            && (has_colors
                || mesh.colors.is_empty() && (vertices <= SMALL_MESH || material.is_overlit()));
        let Some(lamp) = material.only_lamp().filter(|_| is_suited) else { return false };
        let mut job = Sending {
            positions: mesh.positions.as_ptr(),
            normals: mesh.normals.as_ptr(),
            colors: if has_colors { mesh.colors.as_ptr() } else { &Color::WHITE },
            color_stride: if has_colors { size_of::<Color>() } else { 0 },
            lengths: mesh.strips.lengths.as_ptr(),
            strips: mesh.strips.lengths.len(),
            vertices,
            color: Color::WHITE,
            ambient: core::mem::MaybeUninit::uninit(),
            most_cosine: [material.most_cosine(); 2],
        };
        // SAFETY: each array holds so many vertices, and there is a strip. It sends no more.
        queues.advance(|queue| unsafe { tinpan_sh4_send_lit(&mut job, self, lamp, queue) });
        true
    }
}

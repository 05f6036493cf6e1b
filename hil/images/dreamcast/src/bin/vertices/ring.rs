//! The benchmarks' mesh: a ring, as strips of 50 vertices that each go once round its tube.

use tinpan::fixed::Fixed;
use tinpan::mesh::{Bounds, Strips, Weights};
use tinpan::vertex::{FloatNormal, FloatPosition};
use tinpan_cases::Random;
use tinpan_dreamcast::cache::CacheAligned;
use tinpan_dreamcast::prelude::*;
use tinpan_dreamcast::vertex::sin_cos;

pub const STRIP: usize = 50;
pub const MOST_VERTICES: usize = 10_000;

/// Aligned so that the cached case's positions keep clear of the stack, at the top of the cache.
#[repr(C, align(16384))]
struct Arrays {
    positions: CacheAligned<[FloatPosition; MOST_VERTICES]>,
    normals: CacheAligned<[FloatNormal; MOST_VERTICES]>,
    colors: [Color; MOST_VERTICES],
    indices: [u16; MOST_VERTICES],
    lengths: [u16; MOST_VERTICES],
    uvs: [[f32; 2]; MOST_VERTICES],
    weights: [Weights; MOST_VERTICES],
}

/// Each call overwrites what the one before gave, which the cases no longer use by then.
fn arrays() -> &'static mut Arrays {
    static mut ARRAYS: core::mem::MaybeUninit<Arrays> = core::mem::MaybeUninit::zeroed();
    // SAFETY: zeros are valid for every field.
    unsafe { (&raw mut ARRAYS).cast::<Arrays>().as_mut_unchecked() }
}

pub fn build(strips: usize) -> Mesh<'static> {
    const TUBE: f32 = 0.15;
    let Arrays { positions, normals, indices, lengths, .. } = arrays();
    let count = strips * STRIP;
    let turn = |step: usize, steps: usize| Angle((step * 65536 / steps) as u16);
    for (index, number) in indices.iter_mut().enumerate().take(count) {
        let (strip, place) = (index / STRIP, index % STRIP);
        let angle = turn(strip + place % 2, strips);
        let ([y, x], [z, out]) = (sin_cos(angle), sin_cos(turn(place / 2, STRIP / 2 - 1)));
        assert!((y - f32::sin(angle)).abs() + (x - f32::cos(angle)).abs() < 2e-6, "FSCA");
        let reach = 0.5 - TUBE + TUBE * out;
        positions.0[index] = FloatPosition::new(0.5 + reach * x, 0.5 + reach * y, 0.5 + TUBE * z);
        normals.0[index] = FloatNormal::new(out * x, out * y, z);
        *number = index as u16;
    }
    lengths.fill(STRIP as u16);
    Mesh {
        positions: &positions.0[..count],
        normals: &normals.0[..count],
        colors: &[],
        uvs: &[],
        strips: Strips { indices: &indices[..count], lengths: &lengths[..strips], in_order: true },
        bounds: Bounds { center: Vector::ZERO, half_edge: Fixed::ONE, radius: Fixed::ONE },
        shape: tinpan::mesh::Shape::EMPTY,
        groups: &[],
        animation: None,
    }
}

/// The same vertices in strips of any length, perhaps shuffled and perhaps with colours.
pub fn vary(mesh: Mesh<'static>, random: &mut Random) -> Mesh<'static> {
    let Arrays { colors, indices, lengths, uvs, .. } = arrays();
    let (in_order, longest) = (random.below(3) != 0, random.pick(&[1, 3, 12, 140]));
    let (mut count, mut strips) = (0, 0);
    loop {
        let length = 3 + random.below(longest);
        if count + length > mesh.positions.len() {
            break;
        }
        lengths[strips] = length as u16;
        (count, strips) = (count + length, strips + 1);
    }
    for index in 0..mesh.positions.len() {
        indices[index] = if in_order { index } else { random.below(mesh.positions.len()) } as u16;
        colors[index] = Color(random.bits() | 0xFF00_0000);
        uvs[index] = [index as f32 / 64.0, (index % 7) as f32 / 7.0];
    }
    Mesh {
        uvs: &uvs[..mesh.positions.len()],
        colors: &colors[..random.pick(&[0, 0, mesh.positions.len()])],
        strips: Strips { indices: &indices[..count], lengths: &lengths[..strips], in_order },
        ..mesh
    }
}

/// The same strips as ribbons, of which every triangle reaches both sides of the cube's middle z.
pub fn across(mesh: Mesh<'static>, random: &mut Random) -> Mesh<'static> {
    let (positions, mut sides) = (&mut arrays().positions.0[..mesh.positions.len()], [0.0; 2]);
    for (index, position) in positions.iter_mut().enumerate() {
        let side = if sides[0] == sides[1] { -sides[1] } else { random.pick(&[-1.0, 1.0]) };
        sides = [sides[1], if index == 0 { 1.0 } else { side }];
        let [x, y] = [index % STRIP, index / STRIP + index % 2].map(|it| it as f32 / STRIP as f32);
        *position = FloatPosition::new(x, y, 0.5 + 0.25 * sides[1]);
    }
    Mesh { positions, ..mesh }
}

/// Weights for every vertex that a ring can have.
pub fn weights(mut of: impl FnMut(usize) -> Weights) -> &'static [Weights] {
    let weights = &mut arrays().weights;
    weights.iter_mut().enumerate().for_each(|(vertex, weights)| *weights = of(vertex));
    weights
}

/// A copy of a tetrahedron at the start of the cache. Where the linker puts a mesh, it may or may not
/// share lines with the stack, at the top.
pub fn clear_of_stack(mesh: &Mesh<'static>) -> Mesh<'static> {
    #[repr(C, align(16384))]
    struct Small([FloatPosition; 12], [FloatNormal; 12], [u16; 4]);
    static mut SMALL: core::mem::MaybeUninit<Small> = core::mem::MaybeUninit::zeroed();
    // SAFETY: zeros are valid for every field, and a case calls this once.
    let Small(positions, normals, lengths) =
        unsafe { (&raw mut SMALL).cast::<Small>().as_mut_unchecked() };
    positions.copy_from_slice(mesh.positions);
    normals.copy_from_slice(mesh.normals);
    lengths.copy_from_slice(mesh.strips.lengths);
    Mesh { positions, normals, strips: Strips { lengths, ..mesh.strips }, ..*mesh }
}

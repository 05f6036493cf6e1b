//! The core's vertex passes on the vector unit, for a pipeline that writes to memory.

use core::mem::MaybeUninit;

use tinpan::vertex::*;

use super::kernels::{self, Lamp, Prefetch, Shade, Shades, Specular};
use crate::cache::CacheAligned;

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END",
    include_str!("project.s"),
    left = const Clip::LEFT.0,
    right = const Clip::RIGHT.0,
    top = const Clip::TOP.0,
    bottom = const Clip::BOTTOM.0,
    near = const Clip::NEAR.0,
    guard = const Clip::GUARD.0,
    guard_band = const (GUARD_BAND as f32).to_bits(),
);

type Saved = MaybeUninit<CacheAligned<[f32; 16]>>;

unsafe extern "C" {
    fn tinpan_sh4_keep_matrix(to: *mut f32);
    fn tinpan_sh4_restore_matrix(from: *const f32);
    fn tinpan_sh4_project(
        projection: &FloatProjection,
        positions: *const FloatPosition,
        out: *mut FloatProjected,
        count: usize,
    );
}

/// [`Passes`] in SH-4 asm, which the C library uses. Each leaves `XMTRX` as it found it.
///
/// Results are within the bounds of `f32`: 1/64 pixel, and 1 of 255. Shades have to start on a line
/// of the cache, as in a [`CacheAligned`] array, or else they are done in portable code.
#[derive(Clone, Copy, Debug)]
pub struct Sh4Passes;

#[inline(always)]
fn keeping_matrix(pass: impl FnOnce()) {
    let mut saved = Saved::uninit();
    // SAFETY: it is large enough and aligned, and the first call fills it.
    unsafe {
        tinpan_sh4_keep_matrix(saved.as_mut_ptr().cast());
        pass();
        tinpan_sh4_restore_matrix(saved.as_ptr().cast());
    }
}

/// Runs `pass` on as many of `count` shades as the kernels take, and gives their number.
#[inline(always)]
fn in_asm(shades: &mut [Shade], count: usize, pass: impl FnOnce(&mut Shades)) -> usize {
    let mut shades = Shades::within(shades, count);
    pass(&mut shades);
    shades.as_mut().len()
}

fn lamp(lights: &FloatLights, index: usize) -> Lamp {
    let [_, red, green, blue] = lights.colors[index];
    let half_color = [0.0, 0.5 * red, 0.5 * green, 0.5 * blue];
    let towards = lights.towards[index].load().parts();
    Lamp { towards, half_red: half_color[1], ambient: lights.ambient, half_color }
}

fn lit(lights: &FloatLights) -> core::ops::Range<usize> {
    0..MAX_LIGHTS.min(lights.count as usize)
}

impl Passes<f32> for Sh4Passes {
    fn diffuse(lights: &FloatLights, normals: &[FloatNormal], out: &mut [Shade]) {
        let done = in_asm(out, normals.len(), |out| {
            let unlit = Lamp { ambient: lights.ambient, ..Lamp::default() };
            let first = if lights.count == 0 { unlit } else { lamp(lights, 0) };
            keeping_matrix(|| out.light_first(&first, normals, Prefetch::Normals));
            lit(lights).skip(1).for_each(|index| out.light_more(&lamp(lights, index), normals));
        });
        Portable::<f32>::diffuse(lights, &normals[done..], &mut out[done..]);
    }

    fn brightness(lights: &FloatLights, normals: &[FloatNormal], out: &mut [u8]) {
        let mut shades = CacheAligned([Shade::default(); BLOCK]);
        for (normals, out) in normals.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
            Self::diffuse(lights, normals, &mut shades.0);
            for (out, &shade) in out.iter_mut().zip(&shades.0[..normals.len()]) {
                *out = FloatLights::level(shade);
            }
        }
    }

    fn tint(colors: &[Color], shades: &mut [Shade]) {
        let done = in_asm(shades, colors.len(), |shades| shades.tint(colors));
        Portable::<f32>::tint(&colors[done..], &mut shades[done..]);
    }

    fn specular(lights: &FloatLights, normals: &[FloatNormal], shades: &mut [Shade]) {
        let done = in_asm(shades, normals.len(), |shades| {
            for index in lit(lights).filter(|&index| lights.mirrored[index] != [0.0; 4]) {
                let padded = |direction: FloatNormal| {
                    let [x, y, z] = direction.load().parts();
                    [x, y, z, 0.0]
                };
                let specular = Specular {
                    halfway: padded(lights.halfway[index]),
                    squarings: lights.tightness,
                    least_cosine: 0.0,
                    towards: padded(lights.towards[index]),
                    color: lights.mirrored[index],
                };
                shades.highlight(&specular, normals);
            }
        });
        Portable::<f32>::specular(lights, &normals[done..], &mut shades[done..]);
    }

    fn pack(shades: &[Shade], out: &mut [Color]) {
        kernels::pack(shades, out);
    }

    fn project(
        projection: &FloatProjection,
        positions: &[FloatPosition],
        out: &mut [FloatProjected],
    ) {
        let count = positions.len().min(out.len());
        if count > 0 {
            // SAFETY: both are so long, and their types align them.
            keeping_matrix(|| unsafe {
                tinpan_sh4_project(projection, positions.as_ptr(), out.as_mut_ptr(), count);
            });
        }
    }
}

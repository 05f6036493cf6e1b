//! The passes of the C library, against the portable ones.

use tinpan::fixed::{Angle, Matrix, Vector};
use tinpan::vertex::*;
use tinpan_cases::Random;
use tinpan_cases::dreamcast::Lit;
use tinpan_dreamcast::Stopwatch;
use tinpan_dreamcast::cache::CacheAligned;
use tinpan_dreamcast::vertex::Sh4Passes;

use crate::{Shot, portable, ring};

const MOST: usize = 100;

unsafe extern "C" {
    fn tinpan_sh4_keep_matrix(to: *mut f32);
    fn tinpan_sh4_restore_matrix(from: *const f32);
}

/// What all the passes make of some vertices. What lies past their count stays as it starts.
struct Output {
    places: [FloatProjected; MOST],
    levels: [u8; MOST],
    colors: [Color; MOST],
}

#[inline(never)]
fn run<P: Passes<f32>>(
    shot: &Shot,
    prepared: &(FloatProjection, FloatLights),
    count: usize,
) -> Output {
    let ((projection, lights), mesh) = (prepared, &shot.mesh);
    let mut out =
        Output { places: [FloatProjected::default(); _], levels: [7; _], colors: [Color(7); _] };
    let CacheAligned(shades) = &mut CacheAligned([[0.0; 4]; MOST]);
    P::project(projection, &mesh.positions[..count], &mut out.places);
    P::brightness(lights, &mesh.normals[..count], &mut out.levels);
    P::diffuse(lights, &mesh.normals[..count], shades);
    P::tint(mesh.colors, &mut shades[..count]);
    P::specular(lights, &mesh.normals[..count], shades);
    P::pack(&shades[..count], &mut out.colors);
    out
}

#[inline(never)]
pub fn check(stopwatch: &mut Stopwatch) {
    let (ring, mut seen) = (Shot::new(4, Lit::Specular), Clip::NONE);
    let matrix = CacheAligned(core::array::from_fn::<_, 16, _>(|cell| cell as f32));
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let mut shot = Shot { mesh: ring::vary(ring.mesh, random), ..ring };
        for light in &mut shot.scene.lighting.lights {
            let towards = Vector::from([0; 3].map(|_| random.below(9) as f32 - 4.5));
            *light = Some(Light { towards, color: Color(random.bits()) })
                .filter(|_| random.below(3) > 0);
        }
        let [x, y, z] = [2.0, 2.0, 3.5].map(|most| most * random.below(100) as f32 / 100.0);
        shot.model =
            Matrix::rotation_y(Angle(random.bits() as u16)).moved(Vector::new(x - 1.0, y - 1.0, z));
        let (prepared, count) =
            ((shot.projection(), portable::lights(&shot)), random.below(MOST + 1));
        let mut after = CacheAligned([0.0; 16]);
        // SAFETY: both arrays hold a matrix, and are aligned.
        let got = unsafe {
            tinpan_sh4_restore_matrix(matrix.0.as_ptr());
            let got = run::<Sh4Passes>(&shot, &prepared, count);
            tinpan_sh4_keep_matrix(after.0.as_mut_ptr());
            got
        };
        assert!(after.0 == matrix.0, "XMTRX has changed");
        let wanted = run::<Portable<f32>>(&shot, &prepared, count);
        for vertex in 0..MOST {
            let [a, b] = [got.places[vertex], wanted.places[vertex]];
            let pixels = FloatProjection::TOLERANCE * (b.x.abs().max(b.y.abs()) / 640.0).max(1.0);
            let is_placed = (a.x - b.x).abs().max((a.y - b.y).abs()) <= pixels
                && (a.inverse_w - b.inverse_w).abs() <= b.inverse_w * 1e-5
                && a.clip == b.clip;
            let [a, b] = [&got, &wanted].map(|it| it.colors[vertex].0.to_be_bytes());
            let is_lit = a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 1)
                && got.levels[vertex].abs_diff(wanted.levels[vertex]) <= 1;
            assert!(is_placed && is_lit, "round {seed}, vertex {vertex}: {is_placed}, {is_lit}");
            seen = seen | wanted.places[vertex].clip;
        }
    }
    assert_eq!(seen.0, 63, "the flags that were seen");

    let prepared = (ring.projection(), portable::lights(&ring));
    let mut time = |run: fn(&Shot, &(FloatProjection, FloatLights), usize) -> Output| {
        let run = |_: &mut ()| _ = core::hint::black_box(run(&ring, &prepared, MOST));
        stopwatch.time_after(&mut (), run, run)
    };
    let [cycles, portable] = [time(run::<Sh4Passes>), time(run::<Portable<f32>>)];
    defmt::println!(
        "@result cycles={=u32} items={=usize} portable_cycles={=u32}",
        cycles,
        MOST,
        portable
    );
}

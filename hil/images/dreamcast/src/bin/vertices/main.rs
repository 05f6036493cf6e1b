//! The vertex benchmarks, and the checks of what reaches the tile accelerator and the screen.
#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod fused;
mod picture;
mod portable;
mod record;
mod ring;

use tinpan::vertex::{FloatProjection, Highlight, Light, Lighting, Projection, Viewport};
use tinpan::{Scene, fixed::Fixed};
use tinpan_cases::dreamcast::{Check, Lit};
use tinpan_cases::{Job, Random};
use tinpan_dreamcast::prelude::*;
use tinpan_dreamcast::vertex::{Blocks, Material};
use tinpan_dreamcast::{HEIGHT, PowerVr, Stopwatch, StoreQueues, WIDTH};
use tinpan_hil_dreamcast::{finish, job};

const STREAMED_STRIPS: usize = 200;
/// Their positions take half of the cache.
const CACHED_STRIPS: usize = 10;

/// A mesh, and all that says how it looks.
#[derive(Clone, Copy)]
struct Shot {
    mesh: Mesh<'static>,
    scene: Scene<f32>,
    model: Matrix<f32>,
    color: Color,
}

impl Shot {
    fn new(strips: usize, lit: Lit) -> Self {
        let mut scene = Scene::new(WIDTH as f32 / HEIGHT as f32);
        match lit {
            Lit::Not => scene.lighting.lights = [None; _],
            Lit::Diffuse => {}
            Lit::Specular => {
                scene.lighting.highlight = Some(Highlight { strength: 200, tightness: 4 })
            }
        }
        let model = Matrix::rotation_x(Angle::degrees(50));
        Self { mesh: ring::build(strips), scene, model, color: Color::rgb(255, 186, 84) }
    }

    fn projection(&self) -> FloatProjection {
        let camera = &self.scene.camera;
        let to_clip = self.mesh.bounds.for_positions(&(*camera.to_clip() * self.model));
        FloatProjection::new(&to_clip, camera.near, Viewport::new(WIDTH, HEIGHT))
    }

    fn material(&self) -> Material {
        Material::new(&self.scene.lighting, &self.model, self.scene.camera.backwards(), self.color)
    }
}

#[entry]
fn main(dreamcast: Dreamcast) -> ! {
    let Dreamcast { screen, vblank, mut stopwatch, .. } = dreamcast;
    let mut graphics = graphics!(screen);
    let (graphics, stopwatch) = (&mut graphics, &mut stopwatch);
    let Job::Dreamcast(check) = job() else { panic!("the case is not in this image") };
    match check {
        Check::Cached => cached(graphics, stopwatch),
        Check::Streamed(lit) => {
            let shot = Shot::new(STREAMED_STRIPS, lit);
            streamed(graphics, stopwatch, &shot, Blocks::FASTEST);
            report_portable(graphics, stopwatch, &shot, false);
        }
        Check::Blocks { vertices, scratchpad } => {
            let shot = Shot::new(STREAMED_STRIPS, Lit::Diffuse);
            streamed(graphics, stopwatch, &shot, Blocks { vertices, scratchpad });
        }
        Check::OneLoop => {
            let shot = Shot::new(STREAMED_STRIPS, Lit::Diffuse);
            report(&shot, time_own_loop(graphics, stopwatch, &shot, false, fused::send));
            record::compare(&shot, |queues| fused::send(queues, &shot));
        }
        Check::SmallMeshes => small_meshes(graphics, stopwatch),
        Check::Pipeline => check_pipeline(graphics),
        Check::Picture => picture::check(graphics, stopwatch),
        _ => panic!("the case is not in this image"),
    }
    finish(vblank)
}

fn report(shot: &Shot, cycles: u32) {
    defmt::println!("@result cycles={=u32} items={=usize}", cycles, shot.mesh.positions.len());
}

/// The projection is made beforehand, as it is in `vertex/project` on the other machines.
fn cached(graphics: &mut PowerVr, stopwatch: &mut Stopwatch) {
    let shot = Shot::new(CACHED_STRIPS, Lit::Not);
    let (projection, material) = (shot.projection(), shot.material());
    let draw = |graphics: &mut PowerVr| graphics.draw_prepared(&shot.mesh, &projection, &material);
    let draw: &dyn Fn(&mut PowerVr) = core::hint::black_box(&draw);
    report(&shot, stopwatch.time_after(graphics, draw, draw));
    report_portable(graphics, stopwatch, &shot, true);
    record::check(&shot, Blocks::FASTEST);
}

/// All of `draw`, with empty caches.
fn streamed(graphics: &mut PowerVr, stopwatch: &mut Stopwatch, shot: &Shot, blocks: Blocks) {
    record::check(shot, blocks);
    graphics.set_blocks(blocks);
    *graphics.scene() = shot.scene;
    let draw = |graphics: &mut PowerVr| graphics.draw(&shot.mesh, &shot.model, shot.color);
    report(shot, stopwatch.time_after(graphics, |_| {}, draw));
    assert_eq!(graphics.dropped_meshes(), 0);
}

/// All of `draw` for each of a frame's meshes, which are all turned differently. The frame before
/// has left its code in the cache.
fn small_meshes(graphics: &mut PowerVr, stopwatch: &mut Stopwatch) {
    static TETRAHEDRON: Mesh = include_mesh!("../../cases/tetrahedron.obj");
    let models: [_; 32] = core::array::from_fn(|index| {
        let place = Vector::whole(index as i16 % 8 - 4, index as i16 / 8 - 2, -9);
        let angle = Angle(2003) * (index as u32 + 1);
        (Matrix::rotation_x(angle * 3) * Matrix::rotation_y(angle)).moved(place)
    });
    let (scene, color) = (*graphics.scene(), Color::rgb(255, 186, 84));
    let draw = |graphics: &mut PowerVr| {
        models.iter().for_each(|model| graphics.draw(&TETRAHEDRON, model, color));
    };
    let draw: &dyn Fn(&mut PowerVr) = core::hint::black_box(&draw);
    let cycles = stopwatch.time_after(graphics, draw, draw);
    defmt::println!("@result cycles={=u32} items={=usize}", cycles, models.len());
    picture::check_solids(graphics, draw, &models);
    for model in models {
        check_draw(graphics, &Shot { mesh: TETRAHEDRON, scene, model, color }, false);
    }
}

/// Compares what all of `draw` sends with the portable passes.
fn check_draw(graphics: &mut PowerVr, shot: &Shot, is_mirrored: bool) {
    *graphics.scene() = shot.scene;
    record::compare(shot, |queues| {
        assert_eq!(graphics.record(queues, &shot.mesh, &shot.model, shot.color), Some(is_mirrored));
    });
}

fn report_portable(graphics: &mut PowerVr, stopwatch: &mut Stopwatch, shot: &Shot, is_warm: bool) {
    let cycles = time_own_loop(graphics, stopwatch, shot, is_warm, portable::send);
    defmt::println!("@result portable_cycles={=u32}", cycles);
}

fn time_own_loop(
    graphics: &mut PowerVr,
    stopwatch: &mut Stopwatch,
    shot: &Shot,
    is_warm: bool,
    send: fn(&mut StoreQueues, &Shot),
) -> u32 {
    // SAFETY: the loop sends each vertex at most twice, and ends its strips.
    let mut queues = unsafe { graphics.raw_strips(2 * shot.mesh.positions.len()) }.expect("room");
    let warm = |queues: &mut StoreQueues| {
        if is_warm {
            send(queues, shot)
        }
    };
    stopwatch.time_after(&mut queues, warm, |queues| send(queues, shot))
}

/// Seeded scenes, most of them cut by the near plane, in every kind of strip, light and block.
fn check_pipeline(graphics: &mut PowerVr) {
    const ROUNDS: u32 = 150;
    let (ring, mut cut) = (Shot::new(6, Lit::Diffuse), 0);
    for seed in 0..ROUNDS {
        let random = &mut Random::new(seed);
        let mut shot = Shot { mesh: ring::vary(ring.mesh, random), ..ring };
        let mut color = || Color(random.bits() | 0xFF00_0000);
        let colors = [color(), color(), color()];
        let (ambient, tint) = (Color::BLACK.towards(color(), 64), color());
        let mut part = || f32::from_fixed(Fixed::from_bits(random.below(2 << 16) as i32)) - 1.0;
        let lights =
            colors.map(|color| Some(Light { towards: Vector::new(part(), part(), part()), color }));
        let offset = Vector::new(part(), part(), 2.9 + part() / 2.0);
        let highlight =
            Highlight { strength: random.bits() as u8, tightness: random.below(8) as u8 };
        shot.scene.lighting = Lighting {
            ambient,
            lights: lights.map(|light| light.filter(|_| random.below(2) == 0)),
            highlight: random.pick(&[None, Some(highlight)]),
        };
        shot.color = tint;
        shot.model = Matrix::rotation_y(Angle(random.bits() as u16)).moved(offset);
        let blocks =
            Blocks { vertices: random.pick(&[1, 2, 7, 32, 128]), scratchpad: seed % 16 == 0 };
        defmt::debug!("round {=u32}", seed);
        cut += u32::from(record::check(&shot, blocks));
        if seed % 4 == 0 {
            // The same from afar, stretched and perhaps mirrored, and mostly under one light.
            let side = random.pick(&[-1.5, 0.75]);
            let stretch = Matrix::stretch(Vector::new(side, side, side));
            shot.model = (shot.model * stretch).moved(Vector::whole(0, 0, -6));
            if seed % 16 != 0 {
                shot.scene.lighting.lights[1..].fill(None);
                shot.scene.lighting.highlight = None;
            }
            graphics.set_blocks(blocks);
            check_draw(graphics, &shot, side < 0.0);
        }
    }
    assert!((ROUNDS / 3..ROUNDS).contains(&cut), "the near plane cut {cut} scenes");
}

//! The vertex benchmarks, and the checks of what reaches the tile accelerator and the screen.
#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod fused;
mod materials;
mod passes;
mod picture;
mod portable;
mod record;
mod ring;

use tinpan::mesh::Weights;
use tinpan::vertex::{FloatProjection, Highlight, Light, Lighting, Projection, Viewport};
use tinpan::{Scene, fixed::Fixed};
use tinpan_cases::dreamcast::{Check, Lit};
use tinpan_cases::{Job, Random};
use tinpan_dreamcast::prelude::*;
use tinpan_dreamcast::vertex::{Blocks, Material};
use tinpan_dreamcast::{FRAME_CYCLES, FRAME_VERTICES, HEIGHT, WIDTH};
use tinpan_dreamcast::{PowerVr, Stopwatch, StoreQueues, Texture};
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
    texture: Option<Texture>,
    /// None, unless it is a skin.
    weights: &'static [Weights],
    bones: [Matrix<f32>; 3],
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
        Self::plain(ring::build(strips), scene, model, Color::rgb(255, 186, 84))
    }

    fn plain(mesh: Mesh<'static>, scene: Scene<f32>, model: Matrix<f32>, color: Color) -> Self {
        let bones = [Matrix::IDENTITY; _];
        Self { mesh, scene, model, color, texture: None, weights: &[], bones }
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
    let Job::Dreamcast(check) = job() else { panic!("the case is not in this image") };
    if check == Check::Materials {
        materials::check(graphics);
        finish(vblank)
    }
    let (graphics, stopwatch) = (&mut graphics, &mut stopwatch);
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
        Check::Skinned => skinned(graphics, stopwatch),
        Check::Clipped => clipped(graphics, stopwatch),
        Check::FullFrame => full_frame(graphics, stopwatch),
        Check::Passes => passes::check(stopwatch),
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

/// All of `draw_skinned`, with empty caches. The weights rise and fall round the ring.
#[inline(never)]
fn skinned(graphics: &mut PowerVr, stopwatch: &mut Stopwatch) {
    let mut shot = Shot::new(STREAMED_STRIPS, Lit::Diffuse);
    shot.bones[0] = Matrix::rotation_z(Angle::degrees(5));
    shot.bones[1] = Matrix::rotation_x(Angle::degrees(20)).moved(Vector::new(0.0, 0.0, 0.1));
    shot.weights = ring::weights(|vertex| {
        let second = 1 + (vertex / ring::STRIP + vertex % 2).abs_diff(STREAMED_STRIPS / 2) * 5 / 2;
        Weights { bones: [0, 1], second: second as u8, spare: 0 }
    });
    check_draw(graphics, &shot, false);
    let Shot { mesh, weights, bones, model, color, .. } = &shot;
    let draw = |graphics: &mut PowerVr| graphics.draw_skinned(mesh, weights, bones, model, *color);
    report(&shot, stopwatch.time_after(graphics, |_| {}, draw));
    assert_eq!(graphics.shortage(), None);
}

/// All of `draw`, with empty caches.
#[inline(never)]
fn clipped(graphics: &mut PowerVr, stopwatch: &mut Stopwatch) {
    let mut shot = Shot::new(40, Lit::Diffuse);
    shot.mesh = ring::across(shot.mesh, &mut Random::new(1));
    shot.model = Matrix::translation(Vector::new(0.0, 0.0, 3.0 - shot.scene.camera.near));
    check_draw(graphics, &shot, false);
    let draw = |graphics: &mut PowerVr| graphics.draw(&shot.mesh, &shot.model, shot.color);
    let (cycles, triangles) =
        (stopwatch.time_after(graphics, |_| {}, draw), shot.mesh.strips.triangle_count());
    defmt::println!("@result cycles={=u32} items={=usize}", cycles, triangles);
    assert_eq!(graphics.dropped_meshes(), 0);
}

/// All of `draw` for as many knots as a frame holds, each turned differently.
#[inline(never)]
fn full_frame(graphics: &mut PowerVr, stopwatch: &mut Stopwatch) {
    static KNOT: Mesh = include_mesh!("../../../assets/knot.obj");
    let (count, color) = (FRAME_VERTICES / KNOT.strips.indices.len(), Color::rgb(255, 186, 84));
    let model = |index: usize| {
        let place = Vector::whole(index as i16 % 14 * 2 - 13, index as i16 / 14 * 2 - 8, -25);
        Matrix::rotation_y(Angle(2003) * index as u32).moved(place)
    };
    let draw = |graphics: &mut PowerVr| {
        (0..count).for_each(|index| graphics.draw(&KNOT, &model(index), color));
    };
    let cycles = stopwatch.time_after(graphics, |_| {}, draw);
    let triangles = count * KNOT.strips.triangle_count();
    defmt::println!("@result cycles={=u32} items={=usize}", cycles, triangles);
    let sustained = triangles as u64 * u64::from(FRAME_CYCLES) / u64::from(cycles);
    defmt::info!("{=usize} triangles; the CPU sustains {=u64} at 60 Hz", triangles, sustained);
    // Only a frame that all of them went to has no room for another.
    assert_eq!(graphics.dropped_meshes(), 0);
    graphics.draw(&KNOT, &model(0), color);
    assert_eq!(graphics.dropped_meshes(), 1);
    for index in [0, count - 1] {
        let shot = Shot::plain(KNOT, *graphics.scene(), model(index), color);
        graphics.present();
        check_draw(graphics, &shot, false);
    }
}

/// All of `draw` for each of a frame's meshes, which are all turned differently. The frame before
/// has left its code in the cache.
#[inline(never)]
fn small_meshes(graphics: &mut PowerVr, stopwatch: &mut Stopwatch) {
    static TETRAHEDRON: Mesh = include_mesh!("../../cases/tetrahedron.obj");
    let mesh = ring::clear_of_stack(&TETRAHEDRON);
    let models: [_; 32] = core::array::from_fn(|index| {
        let place = Vector::whole(index as i16 % 8 - 4, index as i16 / 8 - 2, -9);
        let angle = Angle(2003) * (index as u32 + 1);
        (Matrix::rotation_x(angle * 3) * Matrix::rotation_y(angle)).moved(place)
    });
    let (scene, color) = (*graphics.scene(), Color::rgb(255, 186, 84));
    let draw = |graphics: &mut PowerVr| {
        models.iter().for_each(|model| graphics.draw(&mesh, model, color));
    };
    let draw: &dyn Fn(&mut PowerVr) = core::hint::black_box(&draw);
    let cycles = stopwatch.time_after(graphics, draw, draw);
    defmt::println!("@result cycles={=u32} items={=usize}", cycles, models.len());
    picture::check_solids(graphics, draw, &models);
    for model in models {
        check_draw(graphics, &Shot::plain(mesh, scene, model, color), false);
    }
}

/// Compares what all of `draw` sends with the portable passes.
fn check_draw(graphics: &mut PowerVr, shot: &Shot, is_mirrored: bool) {
    *graphics.scene() = shot.scene;
    record::compare(shot, |queues| {
        let (mesh, skin) = ((&shot.mesh, shot.texture.as_ref()), (shot.weights, &shot.bones[..]));
        assert_eq!(graphics.record(queues, mesh, skin, &shot.model, shot.color), Some(is_mirrored));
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
#[inline(never)]
fn check_pipeline(graphics: &mut PowerVr) {
    const ROUNDS: u32 = 150;
    let (ring, mut cut) = (Shot::new(6, Lit::Diffuse), 0);
    let texture = graphics.load_texture(8, &[0; 64]).expect("room");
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
            Blocks { vertices: random.pick(&[3, 4, 7, 32, 128]), scratchpad: seed % 16 == 0 };
        defmt::debug!("round {=u32}", seed);
        cut += u32::from(record::check(&shot, blocks));
        if seed % 4 == 1 {
            // The same as a skin, with a texture, or both.
            shot.texture = Some(texture).filter(|_| seed % 12 != 1);
            if seed % 12 != 5 {
                let size = random.pick(&[1.0, 1.0, 0.75]);
                let stretch = Matrix::stretch(Vector::new(size, size, size));
                shot.bones = [0.0, 0.1, -0.2].map(|shift| {
                    let turn = Matrix::rotation_x(Angle(random.below(9000) as u16));
                    (turn * stretch).moved(Vector::new(shift, 0.0, shift))
                });
                let (mut bones, run) = ([0; 2], random.pick(&[1, 4, 100]));
                shot.weights = ring::weights(|_| {
                    if random.below(run) == 0 {
                        bones = [random.below(3) as u8, random.below(3) as u8];
                    }
                    Weights { bones, second: random.bits() as u8, spare: 0 }
                });
            }
            graphics.set_blocks(blocks);
            check_draw(graphics, &shot, false);
            if seed % 12 == 1 {
                // A skin of one colour under one light has a loop of its own.
                (shot.mesh.colors, shot.scene.lighting) = (&[], Lighting::default());
                check_draw(graphics, &shot, false);
                shot.model = shot.model.moved(Vector::whole(0, 0, -3));
                check_draw(graphics, &shot, false);
            }
        }
        if seed % 4 == 0 {
            // The same from afar, stretched and perhaps mirrored, and mostly under one light.
            let side = random.pick(&[-1.5, 0.75]);
            let stretch = Matrix::stretch(Vector::new(side, side, side));
            shot.model = (shot.model * stretch).moved(Vector::whole(0, 0, -6));
            if seed % 16 != 0 {
                shot.scene.lighting.lights[1..].fill(None);
                shot.scene.lighting.highlight = None;
            }
            if seed % 8 == 4 {
                // Grey light that adds up to more than white.
                shot.scene.lighting = Lighting { ambient: Color::grey(140), ..Lighting::default() };
            }
            graphics.set_blocks(blocks);
            check_draw(graphics, &shot, side < 0.0);
        }
    }
    assert!((ROUNDS / 3..ROUNDS).contains(&cut), "the near plane cut {cut} scenes");
}

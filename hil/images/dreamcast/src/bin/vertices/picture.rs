//! Draws at the full frame rate, and reads the picture back.

use tinpan::mesh::Strips;
use tinpan::vertex::{FloatNormal, FloatPosition};
use tinpan_cases::dreamcast::Lit;
use tinpan_dreamcast::prelude::*;
use tinpan_dreamcast::{FRAME_CYCLES, FRAME_VERTICES, PowerVr, Stopwatch, WIDTH};

use crate::Shot;

const RED: u16 = 0xF800;
const GREEN: u16 = 0x07E0;
const BLUE: u16 = 0x001F;
const WHITE: u16 = 0xFFFF;

/// What is being shown at a point.
pub fn pixel(x: usize, y: usize) -> u16 {
    const FB_R_SOF1: *const usize = 0xA05F_8050_usize as _;
    const VRAM: usize = 0xA500_0000;
    // SAFETY: both are the machine's, and reading changes nothing.
    unsafe { ((VRAM + FB_R_SOF1.read_volatile()) as *const u16).add(y * WIDTH + x).read_volatile() }
}

/// Whether two colours differ by no more than dithering does.
pub fn is_like(a: u16, b: u16) -> bool {
    [(11, 31), (6, 31), (0, 31)]
        .iter()
        .all(|(at, mask)| (a >> at & mask).abs_diff(b >> at & mask) <= 1)
}

#[inline(never)]
pub fn check(graphics: &mut PowerVr, stopwatch: &mut Stopwatch) {
    let shot = Shot::new(105, Lit::Diffuse);
    frame_rate(graphics, stopwatch, &shot);
    texture(graphics, &shot);
    let fitting = FRAME_VERTICES / shot.mesh.positions.len();
    (0..=fitting).for_each(|_| graphics.draw(&shot.mesh, &shot.model, shot.color));
    assert_eq!(graphics.dropped_meshes(), 1);
}

/// Checks that `draw` covers the screen where each of the `models` has its origin.
pub fn check_solids(graphics: &mut PowerVr, draw: &dyn Fn(&mut PowerVr), models: &[Matrix<f32>]) {
    for _ in 0..3 {
        draw(graphics);
        graphics.present();
    }
    for model in models {
        let at = graphics.scene().camera.to_clip().point(model.point(Vector::ZERO));
        let (x, y) = (320.0 + 320.0 * at.x / at.z, 240.0 - 240.0 * at.y / at.z);
        assert!(pixel(x as usize, y as usize) != 0 && pixel(9, 9) == 0, "a mesh is missing");
    }
}

/// Over 5,000 lit triangles in every frame.
fn frame_rate(graphics: &mut PowerVr, stopwatch: &mut Stopwatch, shot: &Shot) {
    const FRAMES: u32 = 12;
    assert!(shot.mesh.strips.triangle_count() >= 5000);
    graphics.present();
    let (start, mut busy, mut peak) = (stopwatch.now(), 0, 0);
    for _ in 0..FRAMES {
        let cycles = stopwatch.time(|| graphics.draw(&shot.mesh, &shot.model, shot.color));
        (busy, peak) = (busy + cycles, peak.max(cycles));
        graphics.present();
    }
    let frames = (stopwatch.now().wrapping_sub(start) + FRAME_CYCLES / 2) / FRAME_CYCLES;
    assert_eq!(frames, FRAMES, "video frames");
    assert!(pixel(320, 240) == 0 && pixel(180, 240) != 0, "the ring is not on the screen");
    defmt::println!(
        "@result busy={=u32} peak={=u32} periods={=u32} period_cycles={=u32}",
        busy,
        peak,
        FRAMES,
        FRAME_CYCLES
    );
}

/// A square with a colour in each quarter of an oblong texture, on a background.
fn texture(graphics: &mut PowerVr, shot: &Shot) {
    let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let square = Mesh {
        positions: &uvs.map(|[u, v]| FloatPosition::new(u, 1.0 - v, 0.5)),
        normals: &[FloatNormal::new(0.0, 0.0, 1.0); 4],
        uvs: &uvs,
        strips: Strips { indices: &[0, 1, 2, 3], lengths: &[4], in_order: true },
        ..shot.mesh
    };
    let quarters = [[RED, GREEN], [BLUE, WHITE]];
    let pixels: [u16; 32 * 16] = core::array::from_fn(|at| quarters[at / 32 / 8][at % 32 / 16]);
    graphics.load_texture(8, &[0; 64]).expect("room");
    let texture = graphics.load_texture(32, &pixels).expect("room");
    let scene = graphics.scene();
    (scene.lighting.ambient, scene.background) = (Color::WHITE, Color::rgb(0, 0, 255));
    // The light makes this brighter than full, so it has to be clamped.
    for frame in 0..3 {
        graphics.draw_textured(&square, &Matrix::IDENTITY, Color::WHITE, &texture);
        graphics.present();
        let seen =
            [(220, 140), (420, 140), (220, 340), (420, 340), (9, 9)].map(|(x, y)| pixel(x, y));
        let is_right =
            seen.iter().zip([RED, GREEN, BLUE, WHITE, BLUE]).all(|(&a, b)| is_like(a, b));
        assert!(is_right == (frame > 0), "frame {frame} shows {seen:04x?}");
    }
}

//! Models that were made for a depth buffer, drawn without one.

use tinpan::chunky::{Bytes, Chunky};
use tinpan::fixed::{Angle, Matrix};
use tinpan::raster::{Offscreen, Renderer, Workspace};
use tinpan::vertex::Short;
use tinpan::{Color, Graphics, Mesh, Pose};
use tinpan_assets::{ClipOptions, MeshScalar};

use super::*;

const SIDE: usize = 96;

/// The share of its pixels, from all round, that differ from those with a depth buffer.
fn share_wrong(mesh: &Mesh<Short>, pose: impl Fn(u32) -> Pose) -> f64 {
    let picture = |view: u32, has_depth_buffer| {
        let canvas =
            Chunky::<Bytes>::new(vec![0; SIDE * SIDE / 2].leak(), SIDE as u16, SIDE as u16);
        let mut workspace = Workspace::<0, 256>::new();
        let mut graphics =
            Renderer::<_, Short>::new(Offscreen::<_, 256>::new(canvas), &mut workspace);
        if has_depth_buffer {
            let memory = vec![0; graphics.depth_buffer_len()].leak();
            graphics.set_depth_buffer(memory);
        }
        let [tilt, turn] = [10 + view % 3 * 20, 13 + 41 * view].map(|it| Angle::degrees(it as i32));
        let model = Matrix::rotation_x(tilt) * Matrix::rotation_y(turn);
        graphics.draw_posed(mesh, pose(view), &model, Color::WHITE);
        graphics.present();
        let canvas = &graphics.surface().canvas;
        Vec::from_iter((0..SIDE * SIDE).map(|it| canvas.pixel(it % SIDE, it / SIDE).unwrap()))
    };
    let pixels = (0..9).flat_map(|view| picture(view, false).into_iter().zip(picture(view, true)));
    let covered: Vec<_> = pixels.filter(|(_, right)| *right != 0).collect();
    covered.iter().filter(|(own, right)| own != right).count() as f64 / covered.len() as f64
}

fn model(file: &[u8]) -> Mesh<'static, Short> {
    let clips = ClipOptions { rate_hz: Some(8), ..ClipOptions::default() };
    let file = MeshFile::from_bytes(file).unwrap();
    file.prepare_model(&MeshOptions::default(), &clips, MeshScalar::Short).unwrap().leak()
}

#[test]
fn bricks_stand_out_of_their_mortar_and_studs_out_of_their_bricks() {
    // The middle and half the size of each box.
    let mut boxes = vec![([0.0; 3], [0.9; 3])];
    for [x, y] in [[-0.52, -0.52], [0.52, -0.52], [-0.52, 0.52], [0.52, 0.52]] {
        boxes.extend([([x, y, 0.0], [0.48, 0.48, 1.0]), ([2.0 * x, y, 0.5], [0.1; 3])]);
    }
    let (mut corners, mut obj) = (Vec::new(), String::new());
    for (middle, half) in boxes {
        for side in
            [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]]
        {
            let part =
                |corner: usize, at: usize| middle[at] + half[at] * [-1.0, 1.0][corner >> at & 1];
            corners.extend([0, 1, 2, 0, 2, 3].map(|it| [0, 1, 2].map(|at| part(side[it], at))));
        }
    }
    for triangle in corners.chunks(3) {
        triangle.iter().for_each(|[x, y, z]| obj += &format!("v {x} {y} {z}\n"));
        obj += "f -3 -2 -1\n";
    }
    let mut file = square();
    *primitive(&mut file) = json!({"attributes": {"POSITION": file.floats(&corners)}});
    let [settled, plain] =
        [file.glb(), obj.into()].map(|it| share_wrong(&model(&it), |_| Pose::REST));
    assert!(settled < 0.03 && plain > 1.5 * settled, "{settled} against {plain}");
}

#[test]
fn the_limbs_of_the_robot_pass_its_body_on_the_right_side() {
    let robot = model(&tinpan_meshes::robot());
    let wrong = share_wrong(&robot, |view| robot.clip("walk").looped(100 * view));
    assert!(wrong < 0.03, "{wrong}");
}

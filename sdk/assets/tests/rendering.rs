//! Prepared meshes through the software renderer.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tinpan::chunky::{Area, Bytes, Chunky};
use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
use tinpan::raster::{Offscreen, Renderer, Surface, Workspace};
use tinpan::vertex::{Highlight, Short};
use tinpan::{Color, Fog, Graphics, Shortage};
use tinpan_assets::{MeshFile, MeshOptions, StoredMesh};

const SIDE: usize = 128;
const MIDDLE: usize = SIDE * SIDE / 2 + SIDE / 2;
const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

fn mesh(text: &str) -> StoredMesh<Short> {
    let options = MeshOptions { scale: Some(1.0), ..MeshOptions::default() };
    StoredMesh::new(MeshFile::from_bytes(text.as_bytes()).unwrap().prepare(&options).unwrap())
}

/// From -1 to 1.
fn cube() -> StoredMesh<Short> {
    mesh(
        "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1
        f 5 6 8 7\nf 2 1 3 4\nf 6 2 4 8\nf 1 5 7 3\nf 7 8 4 3\nf 1 2 6 5",
    )
}

/// A square that faces up from the height `y`, as `steps` by `steps` quads.
fn tile(half: f64, y: f64, steps: usize) -> StoredMesh<Short> {
    let (mut text, place) = (String::new(), |step| half * (2.0 * step as f64 / steps as f64 - 1.0));
    for index in 0..(steps + 1) * (steps + 1) {
        writeln!(text, "v {} {y} {}", place(index % (steps + 1)), place(index / (steps + 1)))
            .unwrap();
    }
    for first in (0..steps * steps).map(|index| 1 + index + index / steps) {
        writeln!(text, "f {first} {} {} {}", first + steps + 1, first + steps + 2, first + 1)
            .unwrap();
    }
    mesh(&text)
}

fn vector(parts: [f64; 3]) -> Vector<Fixed> {
    parts.map(Fixed::new).into()
}

fn at(z: f64, size: f64) -> Matrix<Fixed> {
    Matrix::scale(Fixed::new(size)).moved(vector([0.0, 0.0, z]))
}

/// Checks that nothing is drawn outside the area that the renderer reports.
struct Screen(Offscreen<Chunky<'static, Bytes>, 256>);

impl Surface for Screen {
    type Canvas = Chunky<'static, Bytes>;
    const COLORS: usize = 256;
    const TRACKS_AREA: bool = true;

    fn canvas(&mut self) -> &mut Self::Canvas {
        self.0.canvas()
    }

    fn set_color(&mut self, index: u8, color: Color) {
        self.0.set_color(index, color);
    }

    fn show(&mut self, drawn: Area) {
        for (x, y) in (0..SIDE * SIDE).map(|pixel| (pixel % SIDE, pixel / SIDE)) {
            let is_inside = drawn.columns().contains(&x) && drawn.rows().contains(&y);
            assert!(is_inside || self.0.canvas.pixel(x, y) == Some(0), "{x}, {y} of {drawn:?}");
        }
    }
}

/// The colours of the picture that `draw` gathers, by default under full ambient light.
fn picture(draw: impl FnOnce(&mut Renderer<Screen, Short>)) -> Vec<Color> {
    let canvas = Chunky::new(vec![0; SIDE * SIDE / 2].leak(), SIDE as u16, SIDE as u16);
    let mut workspace = Workspace::<0, 512>::new();
    let mut graphics = Renderer::new(Screen(Offscreen::new(canvas)), &mut workspace);
    graphics.scene().lighting.ambient = Color::WHITE;
    draw(&mut graphics);
    graphics.present();
    let Offscreen { canvas, palette } = &graphics.surface().0;
    let index = |pixel| canvas.pixel(pixel % SIDE, pixel / SIDE).unwrap();
    (0..SIDE * SIDE).map(|pixel| palette[usize::from(index(pixel))]).collect()
}

fn count(colors: &[Color], wanted: Color) -> usize {
    colors.iter().filter(|&&color| color == wanted).count()
}

fn with_depth_buffer(graphics: &mut Renderer<Screen, Short>) {
    let memory = vec![0; graphics.depth_buffer_len()].leak();
    graphics.set_depth_buffer(memory);
}

fn turned([pitch, yaw]: [u16; 2]) -> Matrix<Fixed> {
    Matrix::rotation_x(Angle(pitch)) * Matrix::rotation_y(Angle(yaw))
}

proptest! {
    #![proptest_config(Config {
        cases: 120,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Its walls are six meshes that share few corners. They pass behind the eye and far off the
    /// screen, so this is the clipper's test too.
    #[test]
    fn a_room_has_no_cracks_anywhere_in_the_world(
        turns in any::<[[u16; 2]; 2]>(),
        eye in [-0.7..0.7, -0.7..0.7, -0.7..0.7],
        half in prop::sample::select(vec![1.0, 3.3, 30.0, 400.0]),
        away in prop::sample::select(vec![0.0, 7.7, 9000.1]),
    ) {
        let colors = picture(|graphics| {
            let room = turned(turns[0]).moved(vector([away, -away, away]));
            let eye = room.point(vector(eye.map(|it| it * half)));
            graphics.scene().camera.far = Fixed::MAX;
            graphics.scene().camera.set_view(turned(turns[1]) * Matrix::translation(-eye));
            let quarter = |count: u16| Angle(count << 14);
            let sides = (0..4).map(|it| Matrix::rotation_x(quarter(it)));
            for (steps, side) in (1..).zip(sides.chain([1, 3].map(|it| Matrix::rotation_z(quarter(it))))) {
                graphics.draw(&tile(half, -half, steps).mesh(), &(room * side), RED);
            }
        });
        prop_assert_eq!(count(&colors, RED), SIDE * SIDE);
    }

    #[test]
    fn large_tiles_have_no_cracks_just_under_the_eye(
        turn in any::<[u16; 2]>(),
        half in 5.0..90.0_f64,
        height in 0.2..2.0_f64,
    ) {
        let colors = picture(|graphics| {
            let floor = Matrix::rotation_y(Angle(turn[0]));
            let view = turned([12_000, turn[1]]) * Matrix::translation(vector([0.0, -height, 0.0]));
            graphics.scene().camera.set_view(view);
            for (steps, [x, z]) in (1..).zip([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]) {
                let model = floor * Matrix::translation(vector([x * half, 0.0, z * half - height / 2.0]));
                graphics.draw(&tile(half, 0.0, steps).mesh(), &model, RED);
            }
        });
        prop_assert_eq!(count(&colors, RED), SIDE * SIDE);
    }

    #[test]
    fn a_cube_cannot_be_seen_from_within(turn in any::<[u16; 2]>(), size in 4.0..300.0) {
        let colors = picture(|graphics| {
            graphics.draw(&cube().mesh(), &(turned(turn) * at(0.0, size)), RED);
        });
        prop_assert_eq!(count(&colors, RED), 0);
    }

    #[test]
    fn floors_and_walls_do_not_cover_what_stands_on_or_before_them(
        yaw in any::<u16>(),
        place in [-3.0..3.0, -3.0..3.0],
        height in 1.0..6.0,
    ) {
        let rock = mesh("v -.5 0 -.5\nv .5 0 -.5\nv .5 0 .5\nv -.5 0 .5\nv 0 1 0\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5");
        let [alone, among] = [false, true].map(|has_room| picture(|graphics| {
            let eye = Matrix::rotation_y(Angle(yaw)).point(vector([0.0, height, 3.9]));
            let place = vector([place[0], 0.0, place[1]]);
            graphics.scene().camera.look_at(eye, place);
            graphics.draw(&rock.mesh(), &Matrix::translation(place), RED);
            graphics.draw(&cube().mesh(), &at(0.0, 0.3).moved(place - vector([0.0, -0.3, 0.0])), RED);
            for side in (0..4).filter(|_| has_room).map(|it| Matrix::rotation_y(Angle(it << 14))) {
                let floor = side * Matrix::translation(vector([2.0, 0.0, 2.0]));
                graphics.draw(&tile(2.0, 0.0, 1).mesh(), &floor, GREEN);
                graphics.draw(&tile(4.0, -4.0, 1).mesh(), &(side * turned([1 << 14, 0])), BLUE);
            }
        }));
        // Only a seam that ends very near the eye is sorted in front of a face.
        prop_assert!(count(&among, RED) == count(&alone, RED) || height < 2.0);
    }

    #[test]
    fn no_matrix_panics_or_draws_what_is_behind_the_eye(
        rows in any::<[[(i32, u8); 4]; 7]>(),
    ) {
        let rows = rows.map(|row| row.map(|(bits, shift)| Fixed::from_bits(bits >> (shift % 32))));
        let [a, b, c, d, e, f, [near, start, end, _]] = rows;
        let colors = picture(|graphics| {
            graphics.scene().camera.near = near;
            graphics.draw(&cube().mesh(), &at(4.5, 1.0), GREEN);
            graphics.draw(&cube().mesh(), &Matrix { rows: [a, b, c] }, RED);
            graphics.scene().camera.set_view(Matrix { rows: [d, e, f] });
            graphics.draw(&cube().mesh(), &Matrix { rows: [a, b, c] }, RED);
            graphics.scene().fog = Some(Fog { start, end });
            graphics.draw(&cube().mesh(), &Matrix::IDENTITY, RED);
        });
        prop_assert_eq!(count(&colors, GREEN), 0);
    }
}

#[test]
fn nearer_meshes_hide_farther_ones_in_whatever_order_they_come() {
    let cubes = [(at(1.0, 0.1), RED), (at(0.0, 0.5), GREEN), (at(-200.0, 60.0), BLUE)];
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2]] {
        let colors = picture(|graphics| {
            order
                .map(|i| cubes[i])
                .iter()
                .for_each(|it| graphics.draw(&cube().mesh(), &it.0, it.1));
            assert_eq!(graphics.queued(), 3);
        });
        assert_eq!([0, 20, 50].map(|right| colors[MIDDLE + right]), [RED, GREEN, BLUE]);
    }
}

#[test]
fn a_higher_layer_is_in_front_however_far_away() {
    for has_depth_buffer in [false, true] {
        let colors = picture(|graphics| {
            if has_depth_buffer {
                with_depth_buffer(graphics);
            }
            let cubes = [(at(-50.0, 2.0), RED), (at(1.0, 0.5), BLUE), (at(0.0, 0.5), GREEN)];
            for (layer, (model, color)) in [100, -128, 0].into_iter().zip(cubes) {
                graphics.scene().layer = layer;
                graphics.draw(&cube().mesh(), &model, color);
            }
        });
        assert_eq!([0, 20, 45].map(|right| colors[MIDDLE + right]), [RED, GREEN, BLUE]);
    }
}

#[test]
fn a_depth_buffer_divides_faces_that_pass_through_each_other() {
    let colors = picture(|graphics| {
        with_depth_buffer(graphics);
        for (degrees, color) in [(40, RED), (-40, GREEN)] {
            let model = Matrix::rotation_y(Angle::degrees(degrees)) * turned([1 << 14, 0]);
            graphics.draw(&tile(9.0, 0.0, 1).mesh(), &model, color);
        }
    });
    for (pixel, color) in colors.into_iter().enumerate() {
        assert_eq!(color, if pixel % SIDE < SIDE / 2 { RED } else { GREEN }, "at {pixel}");
    }
}

#[test]
fn a_mirrored_model_or_view_shows_the_outside_under_the_same_light() {
    let mirror = Matrix::stretch(vector([-1.0, 1.0, 1.0]));
    let [plain, by_model, by_view] = [0, 1, 2].map(|way| {
        picture(|graphics| {
            let scene = graphics.scene();
            scene.lighting.ambient = Color::grey(40);
            scene.lighting.lights[0].as_mut().unwrap().towards = vector([0.0, 1.0, 2.0]);
            scene.camera.look_at(vector([0.0, 3.0, 4.0]), Vector::ZERO);
            if way == 2 {
                scene.camera.set_view(*scene.camera.view() * mirror);
            }
            let model = if way == 1 { mirror } else { Matrix::IDENTITY };
            graphics.draw(&cube().mesh(), &model, RED);
        })
    });
    assert!(plain[MIDDLE] != Color::BLACK && by_model == plain && by_view == plain);
}

#[test]
fn light_does_not_depend_on_how_a_mesh_is_scaled() {
    let shade = |by: [f64; 3], highlight| {
        picture(|graphics| {
            graphics.scene().lighting.ambient = Color::BLACK;
            graphics.scene().lighting.highlight = highlight;
            graphics.draw(&cube().mesh(), &Matrix::stretch(vector(by)), RED);
        })[MIDDLE]
            .channels()[0]
    };
    // The default light of 207 lies towards (-2, 3, 4).
    for by in [[1.0; 3], [0.05; 3], [9.0, 0.1, 0.01], [0.2, 0.3, 1.7]] {
        assert!(shade(by, None).abs_diff(154) <= 4, "{} for {by:?}", shade(by, None));
    }
    assert!(shade([1.0; 3], Some(Highlight { strength: 255, tightness: 3 })) > 200);
}

#[test]
fn fog_thickens_along_one_face_and_hides_what_is_past_its_end() {
    for steps in [1, 20] {
        let colors = picture(|graphics| {
            graphics.scene().background = BLUE;
            graphics.scene().fog = Some(Fog { start: Fixed::whole(4), end: Fixed::whole(20) });
            graphics.draw(&tile(30.0, -1.0, steps).mesh(), &Matrix::IDENTITY, RED);
            graphics.draw(&cube().mesh(), &at(-19.0, 1.0), GREEN);
        });
        for row in 0..SIDE {
            let distance = 154.5 / (row as f64 - 63.5).max(0.01);
            let wanted = 255.0 * (1.0 - (distance - 4.0) / 16.0).clamp(0.0, 1.0);
            let [red, green, _] = colors[row * SIDE + SIDE / 2].channels();
            assert!((f64::from(red) - wanted).abs() < 64.0 && green == 0, "{red} in row {row}");
            assert!(distance < 23.0 || red == 0);
        }
    }
}

#[test]
fn a_mesh_far_from_its_own_origin_is_drawn_in_place() {
    let [near, far] = [0.0, 3000.0].map(|y| {
        picture(|graphics| {
            let model = turned([1 << 14, 0]).moved(vector([0.0, 0.0, -y]));
            graphics.draw(&tile(0.5, y, 9).mesh(), &model, RED);
        })
    });
    assert!(count(&near, RED) == 52 * 52 && far == near);
}

#[test]
fn a_full_workspace_drops_the_farthest_faces_and_names_the_room_that_would_do() {
    let wall = turned([1 << 14, 0]);
    for order in [[0, 1], [1, 0]] {
        let colors = picture(|graphics| {
            for (z, color) in order.map(|index| [(-1.0, GREEN), (0.0, RED)][index]) {
                graphics.draw(&tile(1.0, z, 24).mesh(), &wall, color);
            }
            graphics.present();
            let Offscreen { canvas, palette } = &graphics.surface().0;
            assert!((20..108).all(|it| palette[usize::from(canvas.pixel(it, it).unwrap())] == RED));
            assert_eq!(graphics.shortage(), Some(Shortage { dropped: 576, triangles: 1088 }));
            graphics.draw(&cube().mesh(), &at(-5.0, 0.5), BLUE);
        });
        assert!(colors[MIDDLE] == BLUE && count(&colors, RED) == 0);
    }
}

#[test]
fn colours_reserved_in_the_middle_of_a_frame_leave_its_meshes_theirs() {
    let colors = picture(|graphics| {
        graphics.draw(&cube().mesh(), &at(1.0, 0.1), RED);
        graphics.draw(&cube().mesh(), &at(0.0, 0.5), GREEN);
        graphics.reserve_colors(&[BLUE; 100]);
    });
    assert_eq!([colors[MIDDLE], colors[MIDDLE + 20]], [RED, GREEN]);
}

#[test]
fn triangles_become_quads_and_faces_share_their_positions() {
    let square = mesh("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4");
    for (mesh, counts) in [(square, (4, 1)), (cube(), (8, 6))] {
        let shape = mesh.mesh().shape;
        assert_eq!((shape.offsets.len(), shape.polygons.len()), counts);
    }
    let terrain = tile(1.0, 0.0, 40);
    assert!(terrain.mesh().shape.offsets.len() < 41 * 41 * 3 / 2);
}

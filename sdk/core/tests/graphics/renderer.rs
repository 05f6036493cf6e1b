use std::sync::LazyLock;

use proptest::prelude::*;
use tinpan::chunky::{Area, Bytes, Canvas, Chunky};
use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
use tinpan::mesh::{Bounds, Strips};
use tinpan::raster::{Offscreen, Renderer, Surface, Workspace};
use tinpan::vertex::*;
use tinpan::{Graphics, Mesh};

use crate::numbers::any_fixed;
use crate::{seeded, vector};

const SIDE: usize = 64;
const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

trait Integer:
    Scalar<Real = Fixed, Position = Position, Normal = Normal, Projected = Projected>
{
}
impl Integer for Fixed {}
impl Integer for Short {}

/// A cube from -1 to 1 as one strip, seen from outside or from within.
fn cube<S: Integer>(from_within: bool) -> Mesh<'static, S> {
    static CORNERS: LazyLock<[Position; 8]> = LazyLock::new(|| {
        let part = |corner: usize, axis: usize| (corner >> axis & 1) as i16 * 32767;
        std::array::from_fn(|corner| {
            Position::new(part(corner, 0), part(corner, 1), part(corner, 2))
        })
    });
    const INDICES: &[u16] = &[6, 6, 7, 4, 5, 1, 7, 3, 6, 2, 4, 0, 1, 2, 3];
    let (indices, lengths) = if from_within { (&INDICES[1..], &[14]) } else { (INDICES, &[15]) };
    Mesh {
        positions: &*CORNERS,
        normals: &const { [Normal::new(0, 0, 127); 8] },
        colors: &[],
        uvs: &[],
        strips: Strips { indices, lengths, in_order: false },
        bounds: Bounds { center: Vector::ZERO, half_edge: Fixed::ONE, radius: Fixed::whole(2) },
    }
}

/// Checks that nothing is drawn outside the area that the renderer reports.
struct Screen<'a>(Offscreen<Chunky<'a, Bytes>, 16>);

impl<'a> Surface for Screen<'a> {
    type Canvas = Chunky<'a, Bytes>;
    const COLORS: usize = 16;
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

/// The colours of the picture that `draw` presents under full ambient light.
fn picture<S: Integer>(draw: impl FnOnce(&mut Renderer<Screen, S>)) -> Vec<Color> {
    let (mut memory, mut workspace) = ([0; SIDE * SIDE / 2], Workspace::<128, 64>::new());
    let screen = Screen(Offscreen::new(Chunky::new(&mut memory, SIDE as u16, SIDE as u16)));
    let mut graphics = Renderer::new(screen, &mut workspace);
    graphics.scene().lighting.ambient = Color::WHITE;
    draw(&mut graphics);
    let Offscreen { canvas, palette } = &graphics.surface().0;
    let index = |pixel| canvas.pixel(pixel % SIDE, pixel / SIDE).unwrap();
    (0..SIDE * SIDE).map(|pixel| palette[usize::from(index(pixel))]).collect()
}

const MIDDLE: usize = SIDE * SIDE / 2 + SIDE / 2;

fn at(z: f64, size: f64) -> Matrix<Fixed> {
    Matrix::scale(Fixed::new(size)).moved(vector([0.0, 0.0, z]))
}

fn room<S: Integer>(turn: [u16; 2], eye: [f64; 3], size: f64) {
    for from_within in [true, false] {
        let colors = picture::<S>(|graphics| {
            let turn = Matrix::rotation_x(Angle(turn[0])) * Matrix::rotation_y(Angle(turn[1]));
            graphics
                .scene()
                .camera
                .set_view(turn * Matrix::translation(vector(eye.map(|it| it * size))));
            graphics.draw(&cube(from_within), &at(0.0, size), RED);
            graphics.present();
            assert_eq!(graphics.dropped(), 0);
        });
        let wanted = if from_within { RED } else { Color::BLACK };
        assert_eq!(colors.iter().position(|&color| color != wanted), None);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Walls pass behind the eye and far off the screen, so this is the clipper's test too.
    #[test]
    fn a_room_has_no_cracks_and_its_outside_cannot_be_seen_from_within(
        turn in any::<[u16; 2]>(),
        eye in [-0.8..0.8, -0.8..0.8, -0.8..0.8],
        size in prop::sample::select(vec![1.0, 30.0, 400.0]),
    ) {
        room::<Short>(turn, eye, size);
        room::<Fixed>(turn, eye, size);
    }

    #[test]
    fn no_matrix_panics_or_draws_what_is_behind_the_eye(
        rows in prop::array::uniform3(prop::array::uniform4(any_fixed())),
        near in any_fixed(),
    ) {
        let colors = picture::<Short>(|graphics| {
            graphics.scene().camera.near = near;
            graphics.draw(&cube(true), &Matrix { rows }, RED);
            graphics.draw(&cube(true), &at(4.0, 1.0), GREEN);
            graphics.present();
        });
        assert!(!colors.contains(&GREEN));
    }
}

#[test]
fn nearer_meshes_hide_farther_ones_in_whatever_order_they_come() {
    let cubes = [(at(1.0, 0.1), RED), (at(0.0, 0.5), GREEN), (at(-200.0, 60.0), BLUE)];
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2]] {
        let colors = picture::<Short>(|graphics| {
            order.map(|i| cubes[i]).iter().for_each(|it| graphics.draw(&cube(false), &it.0, it.1));
            assert_eq!(graphics.queued(), 6);
            graphics.present();
        });
        assert_eq!([0, 10, 25].map(|right| colors[MIDDLE + right]), [RED, GREEN, BLUE]);
    }
}

#[test]
fn a_full_workspace_drops_triangles_and_the_next_frame_is_whole() {
    let colors = picture::<Fixed>(|graphics| {
        (0..20).for_each(|_| graphics.draw(&cube(false), &at(0.0, 0.5), GREEN));
        assert_eq!(graphics.dropped(), 4 * 13);
        graphics.present();
        graphics.draw(&cube(false), &at(-5.0, 0.5), RED);
        graphics.present();
    });
    assert!(colors[MIDDLE] == RED && !colors.contains(&GREEN));
}

#[test]
fn colours_past_the_palettes_room_take_the_most_alike_and_reserved_ones_stay() {
    let colors = picture::<Fixed>(|graphics| {
        graphics.reserve_colors(&[Color::WHITE; 5]);
        graphics.scene().background = BLUE;
        graphics.draw(&cube(false), &at(-9.0, 1.0), GREEN);
        graphics.draw(&cube(false), &at(-5.0, 1.0), RED);
        let tinted = Mesh { colors: &[Color::rgb(20, 200, 20); 8], ..cube(false) };
        graphics.draw(&tinted, &at(0.0, 0.1), Color::WHITE);
        let dot = Area::new(1, 0, 1, 1);
        graphics.present_with(
            |_| Area::EMPTY,
            |canvas| {
                canvas.fill_area(dot, canvas.ink(5));
                dot
            },
        );
    });
    assert_eq!([0, 1, MIDDLE, MIDDLE + 8].map(|at| colors[at]), [BLUE, Color::WHITE, GREEN, RED]);
}

#[test]
fn colours_reserved_in_the_middle_of_a_frame_leave_its_meshes_theirs() {
    // Fourteen leave one entry, which the first colour keeps.
    for (reserved, wanted) in [(0, [RED, GREEN]), (5, [RED, GREEN]), (14, [RED, RED])] {
        let colors = picture::<Fixed>(|graphics| {
            graphics.draw(&cube(false), &at(1.0, 0.1), RED);
            graphics.draw(&cube(false), &at(0.0, 0.5), GREEN);
            graphics.reserve_colors(&vec![BLUE; reserved]);
            graphics.present();
        });
        assert_eq!([colors[MIDDLE], colors[MIDDLE + 10]], wanted, "with {reserved}");
    }
}

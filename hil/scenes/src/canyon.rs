//! A flight down a canyon: 23 small meshes, about 175 triangles and 11 colours.

use tinpan::fixed::{Angle, Fixed, Matrix, Real};
use tinpan::{Color, Graphics, Shading};

use crate::{Meshes, Model, at};

/// The flight stops here, so that the last picture is the same at any frame rate.
pub const MILLISECONDS: u32 = 1800;

/// In 256ths of a unit, as are all lengths here.
const TILE_LENGTH: i32 = 4096;
const SPACING: i32 = 512;

/// From -256 to 256.
fn wave(steps: u32) -> i32 {
    Fixed::sin(Angle(steps as u16)).to_bits() >> 8
}

/// Sets up the sky, the light and the lens.
pub fn start<G: Graphics>(graphics: &mut G) {
    let scene = graphics.scene();
    scene.background = Color::rgb(102, 170, 255);
    scene.shading = Shading::Flat;
    scene.lighting.ambient = Color::grey(110);
    scene.camera.set_field(Angle::degrees(60));
}

/// Draws the flight as it is after so many milliseconds.
pub fn draw<G: Graphics>(graphics: &mut G, meshes: &Meshes<G>, milliseconds: u32) {
    let now = milliseconds.min(MILLISECONDS);
    let (x, z) = (2 * wave(now * 12), 2 * now as i32 + 1024);
    graphics.scene().camera.look_at(at(x * 3 / 4, 480, z - 1000), at(x, 200, z + 1000));
    let mut draw = |model: Model, matrix: Matrix<_>| {
        graphics.draw(&meshes[model as usize], &matrix, Color::WHITE);
    };
    for tile in 0..3 {
        let start = ((z - 1000) & -TILE_LENGTH) + tile * TILE_LENGTH;
        draw(Model::Tile, Matrix::translation(at(0, 0, start)));
    }
    let spin = Matrix::rotation_y(Angle((now * 40) as u16));
    for place in z / SPACING..z / SPACING + 16 {
        let (ahead, scatter) = (place * SPACING, i32::from(place as u16 * 181 % 512));
        match place & 7 {
            0 | 4 => draw(Model::Tree, Matrix::translation(at(1000 + scatter, 0, ahead))),
            2 => draw(Model::Tree, Matrix::translation(at(-1000 - scatter, 0, ahead))),
            3 | 6 => draw(Model::Rock, Matrix::translation(at(2 * scatter - 512, 0, ahead))),
            _ => draw(Model::Coin, spin.moved(at(2 * scatter - 512, 150, ahead))),
        }
    }
    let bank = Matrix::rotation_z(Angle((-12 * wave(now * 12 + 0x4000)) as u16));
    draw(Model::Ship, bank.moved(at(x, 100, z)));
    draw(Model::Body, Matrix::translation(at(-600, 0, z + 700)));
    for side in [-1, 1] {
        let swing = Matrix::rotation_x(Angle((25 * side * wave(now * 90)) as u16));
        draw(Model::Leg, swing.moved(at(-600 + 45 * side, 205, z + 700)));
    }
}

#![no_std]
#![no_main]

// From docs/graphics.md:
use tinpan_gba::prelude::*;

static KNOT: Mesh = include_mesh!("assets/knot.obj");

#[entry]
fn main(gba: Gba) -> ! {
    let mut graphics = graphics!(gba.screen, vertices: 400, triangles: 400);
    let mut angle = Angle(0);
    loop {
        graphics.draw(&KNOT, &Matrix::rotation_y(angle), Color::rgb(255, 160, 40));
        graphics.present();
        angle += Angle::degrees(2);
    }
}
// End of the quotation.

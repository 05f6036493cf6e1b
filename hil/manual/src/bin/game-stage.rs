#![no_std]
#![no_main]

use tinpan_game::prelude::*;

static SONG: Song = include_song!("assets/title.mod");
static RING: Mesh = include_mesh!("assets/ring.obj");

const SKY: Color = Color::rgb(0, 109, 255);
const RED: Color = Color::rgb(255, 0, 0);

#[entry]
fn main(mut machine: Machine) -> ! {
    let mut audio = audio!(machine.sound, voices: 4);
    audio.play_song(&SONG);
    let health = 30;
    // From docs/graphics.md:
    let mut stage = stage!(machine.screen, vertices: 256, triangles: 256);
    stage.set_colors(&[SKY, RED]);
    stage.paint_backdrop(|sky| sky.fill_area(Area::new(0, 0, 640, 40), sky.ink(1)));
    loop {
        stage.draw(&RING, &Matrix::IDENTITY, Color::WHITE);
        stage.draw_rectangle(Area::new(2, 2, health, 4), 2);
        machine.frames.present(&mut stage, &mut audio);
    }
    // End of the quotation.
}

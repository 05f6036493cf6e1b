#![no_std]
#![no_main]

use tinpan_game::prelude::*;

static SONG: Song = include_song!("assets/title.mod");
static JUMP: Sound = include_sound!("assets/jump.wav");
static RING: Mesh = include_mesh!("assets/ring.obj");

// From docs/getting-started.md:
#[entry]
fn main(mut machine: Machine) -> ! {
    let mut audio = audio!(machine.sound, voices: 6);
    let mut graphics = graphics!(machine.screen, vertices: 256, triangles: 256);
    audio.play_song(&SONG);
    loop {
        if machine.keys.just_pressed(Key::A) {
            audio.play(&JUMP);
        }
        graphics.draw(&RING, &Matrix::IDENTITY, Color::WHITE);
        machine.frames.present(&mut graphics, &mut audio);
    }
}
// End of the quotation.

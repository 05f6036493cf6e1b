// From README.md:
#![no_std]
#![no_main]

use tinpan_gba::prelude::*;

static SONG: Song = include_song!("assets/title.mod");
static JUMP: Sound = include_sound!("assets/jump.wav");

#[entry]
fn main(mut gba: Gba) -> ! {
    let mut audio = audio!(gba.sound, voices: 8, rate: Hz18157);
    audio.play_song(&SONG);
    loop {
        if gba.keys.just_pressed(Key::A) {
            audio.play(&JUMP);
        }
        gba.vblank.wait();
        audio.update();
    }
}
// End of the quotation.

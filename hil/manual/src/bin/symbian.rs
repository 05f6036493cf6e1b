#![no_std]
#![no_main]

// From docs/symbian.md:
use tinpan_symbian::prelude::*;

static SONG: Song = include_song!("assets/title.mod");
static JUMP: Sound = include_sound!("assets/jump.wav");

#[entry]
fn main(mut phone: Phone) -> ! {
    let mut audio = audio!(phone.sound, voices: 8);
    audio.play_song(&SONG);
    loop {
        phone.vblank.wait();
        if phone.keys.just_pressed(Key::Select) {
            audio.play(&JUMP);
        }
    }
}
// End of the quotation.

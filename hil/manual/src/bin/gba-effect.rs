#![no_std]
#![no_main]

use tinpan_gba::prelude::*;

static SONG: Song = include_song!("assets/title.mod");
static ENGINE: Sound = include_sound!("assets/jump.wav");

#[entry]
fn main(mut gba: Gba) -> ! {
    let speed = 20;
    // From docs/audio.md:
    let mut audio = audio!(gba.sound, voices: 8, rate: Hz18157);
    audio.play_song(&SONG);
    let engine = audio.play_with(&ENGINE, Effect::new().looping().priority(200));
    loop {
        gba.vblank.wait();
        audio.set_pitch(engine, Ratio::percent(100 + speed));
        audio.update();
    }
    // End of the quotation.
}

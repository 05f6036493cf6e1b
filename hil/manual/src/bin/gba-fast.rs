#![no_std]
#![no_main]

use tinpan_gba::prelude::*;

static SONG: Song = include_song!("assets/title.mod");

#[entry]
fn main(mut gba: Gba) -> ! {
    // From docs/gba.md:
    let mut audio = audio!(gba.sound, voices: 8, rate: Hz18157, mixer: Fast);
    // End of the quotation.
    audio.play_song(&SONG);
    loop {
        gba.vblank.wait();
        audio.update();
        if audio.song_position().row == 2 {
            defmt::println!("@done");
        }
    }
}

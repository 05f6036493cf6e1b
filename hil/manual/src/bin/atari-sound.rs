#![no_std]
#![no_main]

use tinpan_atari_st::prelude::*;

static SONG: Song = include_song!("assets/title.mod");

#[entry]
fn main(mut atari: Atari) -> ! {
    let mut display = display!(atari.screen);
    let picture = display.picture();
    // From docs/c2p.md:
    let ink = picture.ink(5);
    picture.fill_spans(10, [20..21, 19..22, 18..23], ink);
    // End of the quotation.
    display.present();

    // From docs/atari-st.md:
    let mut audio = audio!(atari.sound, voices: 6, rate: Hz12517);
    audio.play_song(&SONG);
    // End of the quotation.
    loop {
        atari.vblank.wait();
        if audio.song_position().row >= 2 {
            defmt::println!("@done");
        }
    }
}

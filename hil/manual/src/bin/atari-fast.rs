#![no_std]
#![no_main]

use tinpan_atari_st::prelude::*;

#[entry]
fn main(mut atari: Atari) -> ! {
    // From docs/atari-st.md:
    static SONG: Song = include_song!("song.mod", mixer = Fast);
    let mut audio = audio!(atari.sound, voices: 6, rate: Hz25033, mixer: Fast);
    // End of the quotation.
    audio.play_song(&SONG);
    loop {
        atari.vblank.wait();
        if audio.song_position().row >= 2 {
            defmt::println!("@done");
        }
    }
}

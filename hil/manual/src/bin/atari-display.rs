#![no_std]
#![no_main]

// From docs/atari-st.md:
use tinpan_atari_st::prelude::*;

#[entry]
fn main(mut atari: Atari) -> ! {
    let mut display = display!(atari.screen);
    atari.palette.set(1, Colour::rgb(15, 8, 0));
    loop {
        let picture = display.picture();
        let index = atari.keys.is_held(Key::Space).into();
        picture.fill_area(Area::new(10, 10, 30, 20), picture.ink(index));
        display.present();
    }
}
// End of the quotation.

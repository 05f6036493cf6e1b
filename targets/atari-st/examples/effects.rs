//! A rotozoomer and a tunnel, which take turns. Escape returns to the desktop.
#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use tinpan_atari_st::VBlank;
use tinpan_atari_st::effects::{Rotozoom, Texture, TextureMemory, Warp, WarpMemory, tunnel};
use tinpan_atari_st::prelude::*;

#[entry]
fn main(atari: Atari) -> ! {
    static mut TEXTURE: MaybeUninit<TextureMemory> = MaybeUninit::uninit();
    static mut TUNNEL: MaybeUninit<WarpMemory> = MaybeUninit::uninit();
    let mut planes = planes!(atari.screen, atari.palette);
    for index in 0..16 {
        planes.set_colour(index, Colour::rgb(index, index * index / 15, 4 + index / 4));
    }
    let texture = Texture::new(TEXTURE, |u, v| (u ^ v) / 4);
    let tunnel = Warp::new(TUNNEL, tunnel);
    loop {
        let time = VBlank::count() as u16;
        if time & 256 == 0 {
            let wave = Fixed::sin(Angle(time.wrapping_mul(300)));
            let (angle, texels) =
                (Angle(time.wrapping_mul(150)), Fixed::ONE + wave * Fixed::ratio(3, 4));
            planes.rotozoom(&texture, &Rotozoom::new([32, 32], angle, texels));
        } else {
            planes.warp(&texture, &tunnel, [(time / 4) as u8, time as u8]);
        }
        planes.present();
    }
}

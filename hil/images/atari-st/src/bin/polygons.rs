//! The stream of polygons, which may take most of the RAM.
#![no_std]
#![no_main]

use tinpan_atari_st::planes::PolygonStream;
use tinpan_atari_st::prelude::*;
use tinpan_cases::graphics::Timed;
use tinpan_cases::image;
use tinpan_cases::planes::{STREAM, is_hashed};
use tinpan_hil_atari_st::finish;
use tinpan_hil_atari_st::planes::{add_shown, report, unwaited};

#[entry]
fn main(atari: Atari) -> ! {
    let Atari { screen, palette, mut vblank, mut stopwatch, .. } = atari;
    image::only_case("polygons/stream");
    let mut planes = planes!(screen, palette, 320 x 200);
    // This fills the filler's table, which a program does once.
    planes.fill_polygon(&[[0, 0]], 0);
    let (mut stream, mut timed) = (PolygonStream::new(STREAM), Timed::default());
    loop {
        let mut has_frame = false;
        let cycles = unwaited(&mut vblank, &mut stopwatch, &mut || {
            has_frame = matches!(planes.draw_frame(&mut stream), Ok(true));
            planes.present();
        });
        if !has_frame {
            report(&timed);
            finish(vblank)
        }
        if is_hashed(timed.items) {
            add_shown(&mut planes, &mut timed.hash);
        }
        (timed.cycles, timed.items) = (timed.cycles + cycles, timed.items + 1);
    }
}

//! The vertex passes and the renderer.
#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use tinpan::chunky::{Chunky, Shifted};
use tinpan::raster::{Offscreen, Scratch};
use tinpan::vertex::{Portable, Short, Viewport};
use tinpan_atari_st::graphics::{M68kPasses, Pictures};
use tinpan_atari_st::prelude::*;
use tinpan_cases::graphics::*;
use tinpan_cases::scene_check::{SceneWorkspace, check_scenes};
use tinpan_cases::{Job, image};
use tinpan_hil_atari_st::{chosen_case, finish, tinpan_watch};

#[entry]
fn main(mut atari: Atari) -> ! {
    static mut SCRATCH: Scratch = Scratch::new();
    static mut STORE: PictureStore = PictureStore::new();
    static mut REFERENCE: [u16; 80 * 100] = [0; _];
    static mut BACKDROP: [MaybeUninit<u32>; 40 * 100] = [MaybeUninit::uninit(); _];
    static mut SCENES: [SceneWorkspace; 2] = [const { SceneWorkspace::new() }; _];
    let viewport = Viewport::new(160, 100);
    let pictures = &mut Pictures::new(display!(atari.screen, TwoTables), atari.palette);
    let time: Time = &mut |work| atari.stopwatch.time(work);
    match chosen_case().job {
        Job::Graphics(Drawing::Project) => image::report_timed(
            &time_project::<Short, M68kPasses>(viewport, time),
            Some(&time_project::<Short, Portable<_>>(viewport, time)),
        ),
        Job::Graphics(Drawing::Picture(picture, shading)) => {
            let timed =
                time_picture::<M68kPasses, _>((picture, shading), pictures, (SCRATCH, STORE), time);
            image::report_timed(&timed, None);
        }
        Job::Graphics(Drawing::Check) => {
            // SAFETY: `tinpan_watch` passes the argument on.
            check_project::<Short>(viewport, 200, |projection, positions, out| unsafe {
                M68kPasses::project_through(projection, positions, out, |routine, job| {
                    assert!(tinpan_watch(routine as _, job) == 0, "a register was not kept");
                });
            });
            check_brightness::<Short, M68kPasses>(68);
            let mut reference = Chunky::<Shifted<4, 0>>::new(REFERENCE, 160, 100);
            check_fill(pictures, &mut reference, 10);
            let reference = Offscreen::<_, 16>::new(reference);
            check_scenes::<M68kPasses, _, _>(pictures, reference, BACKDROP, SCENES, 12);
        }
        _ => panic!("the case is not in this image"),
    }
    finish(atari.vblank)
}

//! The vertex passes and the renderer.
#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use tinpan::chunky::{Chunky, WideWrites};
use tinpan::raster::{Offscreen, Scratch};
use tinpan::vertex::{Portable, Short, Viewport};
use tinpan_cases::graphics::*;
use tinpan_cases::scene_check::{SceneWorkspace, check_scenes};
use tinpan_cases::watch::watched_call;
use tinpan_cases::{Job, image};
use tinpan_gba::graphics::{Arm7Passes, Pages};
use tinpan_gba::prelude::*;

#[entry]
fn main(mut gba: Gba) -> ! {
    // These are where `graphics!` puts them.
    static mut SCRATCH: Scratch = Scratch::new();
    #[unsafe(link_section = ".noinit.faces")]
    static mut STORE: PictureStore = PictureStore::new();
    let (viewport, mut pages) = (Viewport::new(240, 160), gba.screen.into_pages());
    let time: Time = &mut |work| gba.stopwatch.time(work);
    match image::chosen_case("gba").job {
        Job::Graphics(Drawing::Project) => {
            let own = time_project::<Short, Arm7Passes>(viewport, time);
            image::report_timed(&own, Some(&time_project::<Short, Portable<_>>(viewport, time)));
        }
        Job::Graphics(Drawing::Picture(picture, shading)) => {
            let timed = time_picture::<Arm7Passes, _>(
                (picture, shading),
                &mut pages,
                (SCRATCH, STORE),
                time,
            );
            image::report_timed(&timed, None);
        }
        Job::Graphics(Drawing::Sprites(work)) => {
            let screen = (&mut pages, &mut tinpan_hil_gba::objects::Objects::default());
            image::report_timed(&work.run::<Arm7Passes, _>(screen, (SCRATCH, STORE), time), None);
        }
        Job::Graphics(Drawing::Check) => check(viewport, &mut pages),
        _ => panic!("the case is not in this image"),
    }
    tinpan_hil_gba::finish(gba.vblank)
}

fn check(viewport: Viewport, pages: &mut Pages) {
    #[unsafe(link_section = ".ewram.reference")]
    static mut REFERENCE: [u16; 120 * 160] = [0; _];
    #[unsafe(link_section = ".noinit.backdrop")]
    static mut BACKDROP: [MaybeUninit<u32>; 60 * 160] = [MaybeUninit::uninit(); _];
    #[unsafe(link_section = ".ewram.scenes")]
    static mut SCENES: [SceneWorkspace; 2] = [const { SceneWorkspace::new() }; _];
    // SAFETY: `watched_call` passes the arguments on.
    check_project::<Short>(viewport, 600, |projection, positions, out| unsafe {
        Arm7Passes::project_through(projection, positions, out, |routine, (a, b, c, d)| {
            watched_call(routine as _, [a as usize, b as usize, c, d as usize]);
        });
    });
    check_brightness::<Short, Arm7Passes>(200);
    // SAFETY: this runs once.
    let (memory, backdrop, scenes) = unsafe {
        (
            (&raw mut REFERENCE).as_mut_unchecked(),
            (&raw mut BACKDROP).as_mut_unchecked(),
            (&raw mut SCENES).as_mut_unchecked(),
        )
    };
    let mut reference = Chunky::<WideWrites>::new(memory, 240, 160);
    tinpan_gba::graphics::link_textures();
    check_fill(pages, &mut reference, 30);
    let reference = Offscreen::<_, 256>::new(reference);
    check_scenes::<Arm7Passes, _, _>(pages, reference, backdrop, scenes, 40);
}

//! The vertex passes and the renderer.

use core::mem::MaybeUninit;

use tinpan::chunky::{Bytes, Chunky};
use tinpan::fixed::Fixed;
use tinpan::raster::{Offscreen, Scratch};
use tinpan::vertex::{Portable, Viewport};
use tinpan_cases::graphics::*;
use tinpan_cases::image;
use tinpan_cases::scene_check::{SceneWorkspace, check_scenes};
use tinpan_cases::sprites::CanvasOnly;
use tinpan_cases::watch::watched_call;
use tinpan_symbian::Phone;
use tinpan_symbian::graphics::Arm9Passes;
use tinpan_symbian::phone::{HEIGHT, WIDTH};

#[inline(never)]
pub fn run(mut phone: Phone, drawing: Drawing) {
    let viewport = Viewport::new(WIDTH, HEIGHT);
    let time: Time = &mut |work| phone.stopwatch.time_alone(work);
    match drawing {
        Drawing::Project => image::report_timed(
            &time_project::<Fixed, Arm9Passes>(viewport, time),
            Some(&time_project::<Fixed, Portable<_>>(viewport, time)),
        ),
        Drawing::Picture(picture, shading) => {
            let pages = &mut phone.screen.into_pages();
            let workspace = (&mut Scratch::new(), &mut PictureStore::new());
            let timed = time_picture::<Arm9Passes, _>((picture, shading), pages, workspace, time);
            image::report_timed(&timed, None);
        }
        Drawing::Sprites(work) => {
            let screen = (&mut phone.screen.into_pages(), &mut CanvasOnly);
            let workspace = (&mut Scratch::new(), &mut PictureStore::new());
            image::report_timed(&work.run::<Arm9Passes, _>(screen, workspace, time), None);
        }
        Drawing::Check => {
            // SAFETY: `watched_call` passes the arguments on.
            check_project::<Fixed>(viewport, 1000, |projection, positions, out| unsafe {
                Arm9Passes::project_through(projection, positions, out, |routine, arguments| {
                    watched_call(routine as _, arguments);
                });
            });
            let memory = &mut [0; WIDTH * HEIGHT / 2];
            let mut reference = Chunky::<Bytes>::new(memory, WIDTH as u16, HEIGHT as u16);
            static mut BACKDROP: [MaybeUninit<u32>; WIDTH * HEIGHT / 4] =
                [MaybeUninit::uninit(); _];
            // SAFETY: this took the only `Phone`, so it runs once.
            let backdrop = unsafe { (&raw mut BACKDROP).as_mut_unchecked() };
            let pages = &mut phone.screen.into_pages();
            check_fill(pages, &mut reference, 30);
            let reference = Offscreen::<_, 256>::new(reference);
            let scenes = &mut [SceneWorkspace::new(), SceneWorkspace::new()];
            check_scenes::<Arm9Passes, _, _>(pages, reference, backdrop, scenes, 24);
        }
    }
}

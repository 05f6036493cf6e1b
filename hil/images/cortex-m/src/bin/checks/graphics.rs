//! The vertex passes and the renderer.

use core::mem::MaybeUninit;

use tinpan::chunky::{Bytes, Chunky};
use tinpan::fixed::Fixed;
use tinpan::raster::{Offscreen, Scratch};
use tinpan::vertex::{Portable, Viewport};
use tinpan_cases::graphics::*;
use tinpan_cases::image;
use tinpan_cases::scene_check::{SceneWorkspace, check_scenes};
use tinpan_cases::sprites::{CanvasOnly, SpriteWork};
use tinpan_cortex_m::graphics::{CortexPasses, FrameBuffer};
use tinpan_cortex_m::rt::Timer;

use crate::watch::watched_call;

#[inline(never)]
pub fn run(drawing: Drawing) {
    let (viewport, timer) = (Viewport::new(160, 128), Timer::start(1 << 24));
    let time: Time = &mut |work| timer.time(work);
    match drawing {
        Drawing::Project => image::report_timed(
            &time_project::<Fixed, CortexPasses>(viewport, time),
            Some(&time_project::<Fixed, Portable<_>>(viewport, time)),
        ),
        Drawing::Picture(picture, shading) => {
            image::report_timed(&draw((picture, shading), time), None);
        }
        Drawing::Sprites(work) => image::report_timed(&draw_sprites(work, time), None),
        Drawing::Check => {
            // SAFETY: `watched_call` passes the argument on.
            check_project::<Fixed>(viewport, 1000, |projection, positions, out| unsafe {
                CortexPasses::project_through(projection, positions, out, |routine, job| {
                    watched_call(routine, job)
                });
            });
            check_drawing();
        }
    }
}

/// Apart from the checks, as the stack has no room for both.
#[inline(never)]
fn draw(picture: (Picture, tinpan::Shading), time: Time) -> Timed {
    let mut pixels = [0; 80 * 128];
    let screen = &mut FrameBuffer::new(&mut pixels, 160, 128, |_| ());
    let workspace = (&mut Scratch::new(), &mut PictureStore::new());
    time_picture::<CortexPasses, _>(picture, screen, workspace, time)
}

#[inline(never)]
fn draw_sprites(work: SpriteWork, time: Time) -> Timed {
    let mut pixels = [0; 80 * 128];
    let screen = (&mut FrameBuffer::new(&mut pixels, 160, 128, |_| ()), &mut CanvasOnly);
    work.run::<CortexPasses, _>(screen, (&mut Scratch::new(), &mut PictureStore::new()), time)
}

/// On a small screen, so that two fit the stack.
#[inline(never)]
fn check_drawing() {
    let (mut own, mut reference) = ([0; 48 * 64], [0; 48 * 64]);
    let backdrop = &mut [MaybeUninit::uninit(); 24 * 64];
    let screen = &mut FrameBuffer::new(&mut own, 96, 64, |_| ());
    check_fill(screen, &mut Chunky::<Bytes>::new(&mut reference, 96, 64), 100);
    let reference = Offscreen::<_, 256>::new(Chunky::<Bytes>::new(&mut reference, 96, 64));
    let scenes = &mut [SceneWorkspace::new(), SceneWorkspace::new()];
    check_scenes::<CortexPasses, _, _>(screen, reference, backdrop, scenes, 40);
}

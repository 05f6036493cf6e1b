//! Meshes, sprites and polygons on the planes.
#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use tinpan::raster::Scratch;
use tinpan_atari_st::graphics::M68kPasses;
use tinpan_atari_st::planes::{PagesMemory, Planes};
use tinpan_atari_st::prelude::*;
use tinpan_cases::Job;
use tinpan_cases::graphics::{Drawing, PictureStore, Time};
use tinpan_cases::planes::{PlanesJob, shapes, stage, time_ring};
use tinpan_cases::sprites::CanvasOnly;
use tinpan_hil_atari_st::planes::{add_shown, report, unwaited};
use tinpan_hil_atari_st::{chosen_case, finish};

#[entry]
fn main(atari: Atari) -> ! {
    static mut SCRATCH: Scratch = Scratch::new();
    static mut STORE: PictureStore = PictureStore::new();
    static mut BACKDROP: [MaybeUninit<u32>; 40 * 100] = [MaybeUninit::uninit(); _];
    static mut PAGES: MaybeUninit<PagesMemory> = MaybeUninit::uninit();
    let Atari { screen, palette, mut vblank, mut stopwatch, .. } = atari;
    let time: Time = &mut |work| unwaited(&mut vblank, &mut stopwatch, work);
    let (job, workspace) = (chosen_case().job, (SCRATCH, STORE));
    let timed = if let Job::Planes(job @ (PlanesJob::Ring | PlanesJob::Shapes { zoom: 1 })) = job {
        let planes = Planes::<1>::new(screen, palette, PAGES);
        match job {
            PlanesJob::Ring => time_ring::<M68kPasses, _>(planes, add_shown, workspace, time),
            _ => shapes(planes, add_shown, Planes::fill_polygon),
        }
    } else {
        let mut planes = Planes::<2>::new(screen, palette, PAGES);
        match job {
            Job::Planes(PlanesJob::Stage) => {
                stage::<M68kPasses, _>(planes, add_shown, workspace, BACKDROP)
            }
            Job::Planes(PlanesJob::Shapes { .. }) => {
                shapes(planes, add_shown, Planes::fill_polygon)
            }
            Job::Graphics(Drawing::Sprites(work)) => {
                work.run::<M68kPasses, _>((&mut planes, &mut CanvasOnly), workspace, time)
            }
            _ => panic!("the case is not in this image"),
        }
    };
    report(&timed);
    finish(vblank)
}

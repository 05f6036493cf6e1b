//! The cases for recorded music, which has IWRAM code that the other images must not pay for.
#![no_std]
#![no_main]

use tinpan_cases::{Case, Job, recorded};
use tinpan_gba::prelude::*;
use tinpan_hil_gba::{benchmark, chosen_case, finish};

#[entry]
fn main(mut gba: Gba) -> ! {
    let case = chosen_case();
    if let Job::Recorded(layout) = case.job {
        let case = Case { job: Job::Audio(layout, recorded::looping(&recorded::GBA)), ..*case };
        benchmark(gba, &case, |sound| audio!(sound, voices: 4, rate: Hz18157, speakers: Mono));
    }
    recorded::report_decode::<u8>(&mut |work| gba.stopwatch.time(work));
    finish(gba.vblank)
}

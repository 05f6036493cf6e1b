//! Benchmarks and the check for the fast stereo kernel.
#![no_std]
#![no_main]

use tinpan_cases::Job;
use tinpan_gba::mixer::Stereo;
use tinpan_gba::prelude::*;
use tinpan_hil_gba::{benchmark, check, chosen_case, finish};

#[entry]
fn main(gba: Gba) -> ! {
    let case = chosen_case();
    if let Job::Kernel(_) = case.job {
        check::fast::<Stereo>();
        finish(gba.vblank)
    }
    benchmark(
        gba,
        case,
        |sound| audio!(sound, voices: 8, rate: Hz18157, speakers: Stereo, mixer: Fast),
    )
}

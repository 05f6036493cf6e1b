//! The benchmarks that play songs and effects.
#![no_std]
#![no_main]

use tinpan_cases::{Job, Layout, recorded};
use tinpan_cortex_m::prelude::*;
use tinpan_hil_cortex_m::audio::{benchmark, start};
use tinpan_hil_cortex_m::{MACHINE, finish, job};

#[tinpan_cortex_m::rt::entry]
fn main() -> ! {
    let timer = &start();
    match job() {
        Job::Audio(Layout::MonoLinear, work) => benchmark::<Mono, Linear, false>(timer, work),
        Job::Audio(Layout::Stereo, work) => benchmark::<Stereo, Nearest, false>(timer, work),
        Job::Recorded(_) => {
            let is_m0 = const { MACHINE.rate.round() == 16_000 };
            let song = if is_m0 { &recorded::AT_16_KHZ } else { &recorded::CORTEX_M4 };
            benchmark::<Stereo, Nearest, false>(timer, recorded::looping(song));
        }
        Job::Decode => recorded::report_decode::<i16>(&mut |work| timer.time(work)),
        _ => panic!("the case is not in this image"),
    }
    finish()
}

//! The benchmarks that mix noise.
#![no_std]
#![no_main]

use tinpan_cases::{Job, Layout};
use tinpan_cortex_m::prelude::*;
use tinpan_hil_cortex_m::audio::{benchmark, start};
use tinpan_hil_cortex_m::{finish, job};

#[tinpan_cortex_m::rt::entry]
fn main() -> ! {
    let timer = &start();
    match job() {
        Job::Audio(Layout::Mono, work) => benchmark::<Mono, Nearest, true>(timer, work),
        Job::Audio(Layout::Stereo, work) => benchmark::<Stereo, Nearest, true>(timer, work),
        _ => panic!("the case is not in this image"),
    }
    finish()
}

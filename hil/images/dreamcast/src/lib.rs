//! What the Dreamcast's images share.
#![cfg(feature = "image")]
#![no_std]

use tinpan_cases::{Job, image};
use tinpan_dreamcast::VBlank;

/// What the runner chose.
pub fn job() -> Job {
    image::chosen_case("dreamcast").job
}

/// Ends a case.
pub fn finish(mut vblank: VBlank) -> ! {
    image::report_done();
    loop {
        vblank.wait();
    }
}

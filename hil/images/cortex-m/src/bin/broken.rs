//! Goes wrong on purpose, to prove that the runner notices.
#![no_std]
#![no_main]

use tinpan_cases::{Fault, Hash, Job, image};
use tinpan_cortex_m::rt::entry;
use tinpan_hil_cortex_m::{finish, job};

#[entry]
fn main() -> ! {
    match job() {
        Job::Broken(Fault::Hang) => loop {
            core::hint::black_box([0_u32; 8]);
        },
        // SAFETY: it is not; that is the point.
        Job::Broken(Fault::Crash) => unsafe { core::arch::asm!("udf #1") },
        Job::Broken(Fault::Checksum) => image::report_hash(Hash(1)),
        _ => panic!("broken on purpose"),
    }
    finish()
}

//! The check of the player's commands. Its three songs fill half of a micro:bit.
#![no_std]
#![no_main]

use tinpan_cases::{Job, command_hash, image};
use tinpan_hil_cortex_m::{finish, job};

#[tinpan_cortex_m::rt::entry]
fn main() -> ! {
    assert!(matches!(job(), Job::Commands), "the case is not in this image");
    image::report_hash(command_hash());
    finish()
}

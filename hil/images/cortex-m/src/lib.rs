//! What the Cortex-M images share.
#![cfg(feature = "image")]
#![no_std]

pub mod audio;
pub mod board;

use tinpan_cases::machine::{CORTEX_M0, CORTEX_M4};
use tinpan_cases::{Job, Machine, image};

/// Of the two targets, only the M4 has hardware floats.
pub const IS_M4: bool = cfg!(target_abi = "eabihf");

/// The settings of the target that is compiled for.
pub const MACHINE: Machine = if IS_M4 { CORTEX_M4 } else { CORTEX_M0 };

/// What the runner chose.
pub fn job() -> Job {
    image::chosen_case(if IS_M4 { "cortex-m4" } else { "cortex-m0" }).job
}

/// Ends a case.
pub fn finish() -> ! {
    image::report_done();
    tinpan_cortex_m::rt::halt()
}

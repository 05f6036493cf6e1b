//! Benchmarks for the stereo kernel with linear interpolation.
#![no_std]
#![no_main]

use tinpan_gba::prelude::*;

#[entry]
fn main(gba: Gba) -> ! {
    tinpan_hil_gba::benchmark(
        gba,
        tinpan_hil_gba::chosen_case(),
        |sound| audio!(sound, voices: 8, rate: Hz18157, interpolation: Linear),
    )
}

//! Benchmarks for the default kernel: songs, more voices and other rates included.
#![no_std]
#![no_main]

use tinpan_cases::{Job, Workload};
use tinpan_gba::Rate;
use tinpan_gba::prelude::*;
use tinpan_hil_gba::{benchmark, chosen_case};

#[entry]
fn main(gba: Gba) -> ! {
    let case = chosen_case();
    match (case.machine.map(|machine| machine.period_frames), case.job) {
        (None, Job::Audio(_, Workload::Mix { voices: 9.., .. })) => {
            benchmark(gba, case, |sound| audio!(sound, voices: 16, rate: Hz18157))
        }
        (None, _) => benchmark(gba, case, |sound| audio!(sound, voices: 8, rate: Hz18157)),
        (Some(frames), _) if frames == Rate::Hz10512.frames() => {
            benchmark(gba, case, |sound| audio!(sound, voices: 8, rate: Hz10512))
        }
        (Some(_), _) => benchmark(gba, case, |sound| audio!(sound, voices: 8, rate: Hz31536)),
    }
}

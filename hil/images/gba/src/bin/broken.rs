//! Goes wrong on purpose, to prove that the runner notices.
#![no_std]
#![no_main]

use core::ops::Range;

use tinpan::mixer::{Kernel, Lane, Nearest, Packed};
use tinpan_cases::{Fault, Hash, Job, command_hash, image};
use tinpan_gba::mixer::{Arm7, Mono, Planes};
use tinpan_gba::prelude::*;
use tinpan_gba::{Audio, AudioMemory, Rate};

/// The mono kernel, about 2% slower, to prove that the gate notices.
struct Slowed(Arm7<Mono, Nearest, 8>);

impl Kernel for Slowed {
    type Arithmetic = Packed;
    type Frame = Mono;
    type Interpolation = Nearest;
    type Output = Planes<Mono>;

    const VOICES: usize = 8;

    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Planes<Mono>,
        frames: Range<usize>,
    ) -> bool {
        (0..50).for_each(|turn| _ = core::hint::black_box(turn));
        // SAFETY: the caller's promises.
        unsafe { self.0.mix(lanes, out, frames) }
    }
}

#[entry]
fn main(gba: Gba) -> ! {
    static mut SLOWED: AudioMemory<Slowed, 8, { Rate::Hz18157.frames() }> =
        AudioMemory::new(Slowed(Arm7::new()), Rate::Hz18157);

    let case = tinpan_hil_gba::chosen_case();
    match case.job {
        Job::Audio(..) => tinpan_hil_gba::benchmark(gba, case, |sound| Audio::new(sound, SLOWED)),
        Job::Broken(Fault::Hang) => loop {
            core::hint::spin_loop();
        },
        // SAFETY: it is not; that is the point.
        Job::Broken(Fault::Crash) => unsafe { core::arch::asm!("udf #1") },
        Job::Broken(Fault::Checksum) => image::report_hash(Hash(command_hash().0 ^ 1)),
        _ => panic!("broken on purpose"),
    }
    tinpan_hil_gba::finish(gba.vblank)
}

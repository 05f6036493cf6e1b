//! The cases that check and do not time, and those of graphics.
#![no_std]
#![no_main]

#[cfg(target_abi = "eabihf")]
mod graphics;
mod loops;
mod watch;

use tinpan::mixer::Interpolation;
use tinpan_cases::{CHECK_FRAMES, Job, Layout, check_kernel};
use tinpan_cortex_m::mixer::{CortexM, Speakers};
use tinpan_cortex_m::prelude::*;
use tinpan_cortex_m::rt::{Stream, Timer, entry};
use tinpan_hil_cortex_m::{MACHINE, finish, job};
use watch::Watched;

#[entry]
fn main() -> ! {
    match job() {
        Job::Kernel(Layout::Mono) => check::<Mono, Nearest>(),
        Job::Kernel(Layout::MonoLinear) => check::<Mono, Linear>(),
        Job::Kernel(Layout::Stereo) => check::<Stereo, Nearest>(),
        Job::Kernel(Layout::StereoLinear) => check::<Stereo, Linear>(),
        Job::MissedFrames => miss_halves(&Timer::start(MACHINE.period_cycles)),
        Job::CountedLoops => loops::check(&Timer::start(MACHINE.period_cycles)),
        #[cfg(target_abi = "eabihf")]
        Job::Graphics(drawing) => graphics::run(drawing),
        _ => panic!("the case is not in this image"),
    }
    finish()
}

/// With one voice every stage is often in use, so a write past them would show.
fn check<S: Speakers, I: Interpolation>() {
    check_voices::<S, I, 1>(200);
    check_voices::<S, I, 16>(500);
}

#[inline(never)]
fn check_voices<S: Speakers, I: Interpolation, const VOICES: usize>(rounds: u32) {
    let kernel = Watched(CortexM::<S, I, VOICES>::new());
    check_kernel(kernel, &mut [S::default(); CHECK_FRAMES][..], rounds);
}

/// Fills that are on time, one that comes late, and one that lasts too long.
fn miss_halves(timer: &Timer) {
    let dawdle = |ticks| (0..ticks).for_each(|_| timer.sleep_during(timer.ticks()));
    let mut stream = Stream::<Mono, 16>::new(timer);
    let start = timer.timer_cycles();
    (0..10).for_each(|_| _ = stream.fill(|_| ()));
    assert_eq!(stream.underruns(), 0);
    assert_eq!((timer.timer_cycles() - start).div_ceil(timer.period_cycles()), 10);
    dawdle(4);
    stream.fill(|_| ());
    assert_eq!(stream.underruns(), 3);
    stream.fill(|_| dawdle(1));
    stream.fill(|_| ());
    assert_eq!(stream.underruns(), 4);
}

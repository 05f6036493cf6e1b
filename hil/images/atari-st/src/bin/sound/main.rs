//! The cases for the mixer and the sound drivers.
#![no_std]
#![no_main]

mod kernel;
mod song;

use core::mem::MaybeUninit;

use tinpan::mixer::Reference;
use tinpan_atari_st::Stopwatch;
use tinpan_atari_st::mixer::{Frames, M68000, Mono, Speakers, Stereo};
use tinpan_atari_st::prelude::*;
use tinpan_atari_st::sound::{Hz8084, Hz12517, Hz25033};
use tinpan_cases::machine::{ATARI_ST, ATARI_STE};
use tinpan_cases::{Job, Layout, Machine, MemoryFixture, Workload, image, measure, recorded};
use tinpan_hil_atari_st::song::{Even, VOICES};
use tinpan_hil_atari_st::{Arena, chosen_case, finish};

/// The songs leave no room for the arena that the other images use.
fn allocate<T>() -> &'static mut MaybeUninit<T> {
    static ARENA: Arena<75_000> = Arena::empty();
    ARENA.allocate()
}

#[entry]
fn main(mut atari: Atari) -> ! {
    let case = chosen_case();
    match case.job {
        Job::Kernel(Layout::Mono) => {
            kernel::check::<Mono>();
            kernel::check_quads();
        }
        Job::Kernel(Layout::Stereo) => kernel::check::<Stereo>(),
        Job::Audio(layout, workload @ Workload::Song(tune)) => match (layout, &case.machine) {
            (Layout::Mono, _) => song::on_the_ym(atari, workload, tune.song()),
            (_, None) => song::exact::<Hz12517>(atari, &ATARI_STE, workload, tune.song()),
            (_, Some(machine)) => song::exact::<Hz25033>(atari, machine, workload, tune.song()),
        },
        Job::Audio(Layout::Mono, workload) => {
            to_memory::<Mono>(&mut atari.stopwatch, &ATARI_ST, workload)
        }
        Job::Audio(Layout::Stereo, workload) => {
            to_memory::<Stereo>(&mut atari.stopwatch, &ATARI_STE, workload)
        }
        Job::Recorded(_) => {
            song::on_the_ym(atari, recorded::looping(&recorded::ATARI_ST), &recorded::ATARI_ST)
        }
        Job::Decode => recorded::report_decode::<u8>(&mut |work| atari.stopwatch.time(work)),
        Job::MissedFrames => song::hold_off_mixing(atari),
        Job::LoadMeter if atari.hardware.is_ste => song::check_load::<Hz12517>(atari),
        Job::LoadMeter => song::check_load::<Hz8084>(atari),
        _ => panic!("the case is not in this image"),
    }
    finish(atari.vblank)
}

/// Eight voices at these steps take more than the machine has, so no hardware plays them.
// Inlined for a constant `machine`, only the 8-bit noise is linked.
#[inline(always)]
fn to_memory<S: Speakers>(stopwatch: &mut Stopwatch, machine: &Machine, workload: Workload) {
    let mut memory = Even([S::default(); 256]);
    let buffer = &mut memory.0[..machine.period_frames];
    let mut time = |work: &mut dyn FnMut()| stopwatch.time(work);
    let audio = tinpan::Audio::<_, VOICES>::new(M68000::<S>::new(allocate()), machine.rate);
    let mut fixture =
        MemoryFixture { audio, buffer: Frames::new(buffer).unwrap(), time: &mut time };
    let own = measure(&mut fixture, machine, workload);
    image::report(machine, workload, &own, 0);
    if workload.steady_voices().is_some() {
        let audio = tinpan::Audio::<_, VOICES>::new(Reference::<M68000<S>>::new(), machine.rate);
        image::report_portable(
            &measure(&mut MemoryFixture { audio, buffer, time }, machine, workload),
            &own,
        );
    }
}

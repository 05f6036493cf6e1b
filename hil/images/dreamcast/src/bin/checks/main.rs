//! The cases that check and do not time, and those that go wrong on purpose.
#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod published;
mod registers;

use tinpan::mixer::{Interpolation, Linear, MAX_VOICES, Nearest};
use tinpan_cases::dreamcast::Check;
use tinpan_cases::{CHECK_FRAMES, Fault, Hash, Job, Layout, check_kernel, command_hash, image};
use tinpan_dreamcast::mixer::Sh4;
use tinpan_dreamcast::prelude::*;
use tinpan_dreamcast::{Keys, VBlank};
use tinpan_hil_dreamcast::{finish, job};

#[entry]
fn main(mut dreamcast: Dreamcast) -> ! {
    match job() {
        Job::Kernel(Layout::Stereo) => check::<Nearest>(),
        Job::Kernel(Layout::StereoLinear) => check::<Linear>(),
        Job::Commands => image::report_hash(command_hash()),
        Job::Dreamcast(Check::PublishedLoops) => published::check(&mut dreamcast.stopwatch),
        Job::Dreamcast(Check::UnseenRoutines) => {
            published::measure_unseen(&mut dreamcast.stopwatch)
        }
        Job::Dreamcast(Check::SavedRegisters) => {
            registers::check();
            envelopes();
        }
        Job::Dreamcast(Check::Controller) => controller(&dreamcast.keys, &mut dreamcast.vblank),
        Job::Broken(Fault::Hang) => loop {
            core::hint::spin_loop();
        },
        // MAME runs undefined instructions as NOP, so this takes another way to the same handler.
        // SAFETY: it is not; that is the point.
        Job::Broken(Fault::Crash) => unsafe { core::arch::asm!("trapa #1") },
        Job::Broken(Fault::Checksum) => image::report_hash(Hash(command_hash().0 ^ 1)),
        Job::Broken(Fault::Panic) => panic!("broken on purpose"),
        _ => panic!("the case is not in this image"),
    }
    finish(dreamcast.vblank)
}

/// With one voice the table is often full, so a write past it would show.
fn check<I: Interpolation>() {
    check_kernel(Sh4::<I, 1>::new(), &mut [[0; 2]; CHECK_FRAMES][..], 200);
    check_kernel(Sh4::<I, MAX_VOICES>::new(), &mut [[0; 2]; CHECK_FRAMES][..], 500);
}

/// Flycast fades a channel out unless its key-rate scaling is off, which MAME does not show.
fn envelopes() {
    for channel in 0..64_usize {
        // SAFETY: it is one of the AICA's registers, and reading it changes nothing.
        let release = unsafe { ((0xA070_0014 + 0x80 * channel) as *const u32).read_volatile() };
        assert!(release >> 10 & 15 == 15, "channel {channel} has key-rate scaling");
    }
}

/// A controller that nobody touches.
fn controller(keys: &Keys, vblank: &mut VBlank) {
    (0..4).for_each(|_| vblank.wait());
    assert!(keys.is_connected(), "no controller answers");
    assert!(![Key::A, Key::Start, Key::X, Key::L].into_iter().any(|key| keys.is_held(key)));
    assert!(keys.stick().iter().all(|axis| axis.unsigned_abs() < 16), "{:?}", keys.stick());
}

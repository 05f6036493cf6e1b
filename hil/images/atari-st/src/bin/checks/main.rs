//! Checks of the machine's side of the SDK, and the cases that are broken on purpose.
#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod desktop;

use tinpan_atari_st::prelude::*;
use tinpan_atari_st::{FRAME_CYCLES, Instant, hatari};
use tinpan_cases::{Fault, Hash, Job, command_hash, image};
use tinpan_hil_atari_st::{chosen_case, finish};

#[entry]
fn main(mut atari: Atari) -> ! {
    match chosen_case().job {
        Job::Commands => image::report_hash(command_hash()),
        Job::CountedLoops => check_stopwatch(&mut atari),
        Job::Keys => check_keys(atari),
        Job::Desktop => desktop::check(atari.screen),
        Job::Broken(Fault::Hang) => loop {
            core::hint::spin_loop();
        },
        // SAFETY: it is not; that is the point.
        Job::Broken(Fault::Crash) => unsafe { core::arch::asm!("illegal") },
        Job::Broken(Fault::Checksum) => image::report_hash(Hash(command_hash().0 ^ 1)),
        _ => panic!("broken on purpose"),
    }
    finish(atari.vblank)
}

/// The stopwatch runs from the MFP's crystal, and the frames from the CPU's.
fn check_stopwatch(atari: &mut Atari) {
    atari.vblank.wait();
    let start = Instant::now();
    for frames in 1..=100 {
        atari.vblank.wait();
        let cycles = Instant::now().cycles_since(start);
        // The stopwatch's own interrupt may come first, and make the reading start again.
        assert!(cycles.abs_diff(frames * FRAME_CYCLES) < 400, "{frames} frames took {cycles}");
    }
    for _ in 0..3000 {
        let cycles = atari.stopwatch.time(|| ());
        assert!((100..1200).contains(&cycles), "nothing took {cycles}");
    }
    let background = atari.stopwatch.background_cycles();
    assert!((250..500).contains(&background), "interrupts take {background} in a frame");
}

/// It ends only by way of the exit key.
fn check_keys(mut atari: Atari) -> ! {
    let mut states_after = |command| {
        hatari::command(command);
        // Time for the key to arrive, in which the keys are not read.
        atari.stopwatch.background_cycles();
        [(); 3].map(|()| {
            atari.vblank.wait();
            assert!(!atari.keys.is_held(Key::Left));
            let keys = &atari.keys;
            [
                keys.just_pressed(Key::Space),
                keys.is_held(Key::Space),
                keys.just_released(Key::Space),
            ]
        })
    };
    let (pressed, held) = ([true, true, false], [false, true, false]);
    let (released, up) = ([false, false, true], [false; 3]);
    assert!(states_after(c"hatari-event keydown 57") == [pressed, held, held]);
    assert!(states_after(c"hatari-event keyup 57") == [released, up, up]);
    assert!(states_after(c"hatari-event keypress 57") == [pressed, released, up]);

    atari.keys.set_exit_key(None);
    hatari::command(c"hatari-event keypress 01");
    while !atari.keys.just_pressed(Key::Escape) {
        atari.vblank.wait();
    }
    atari.keys.set_exit_key(Some(Key::F10));
    hatari::command(c"hatari-event keypress 68");
    loop {
        core::hint::spin_loop();
    }
}

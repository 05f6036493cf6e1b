//! The cases that check and do not time the asm, and the portable kernel's benchmark.
#![no_std]
#![no_main]

mod loops;

use tinpan::mixer::{Linear, Nearest};
use tinpan_cases::machine::GBA;
use tinpan_cases::{Job, Layout, Tune, command_hash, image};
use tinpan_gba::mixer::{Arm7, Mono, Stereo};
use tinpan_gba::prelude::*;
use tinpan_gba::{DirectSound, VBlank};
use tinpan_hil_gba::check;

#[entry]
fn main(mut gba: Gba) -> ! {
    match image::chosen_case("gba").job {
        Job::Kernel(Layout::Mono) => check::exact::<Mono, Nearest>(),
        Job::Kernel(Layout::MonoLinear) => check::exact::<Mono, Linear>(),
        Job::Kernel(Layout::Stereo) => check::exact::<Stereo, Nearest>(),
        Job::Kernel(Layout::StereoLinear) => check::exact::<Stereo, Linear>(),
        Job::Commands => image::report_hash(command_hash()),
        Job::CountedLoops => loops::check(&mut gba.stopwatch),
        Job::MissedFrames => miss_frames(gba.sound, &mut gba.vblank),
        Job::Audio(Layout::Mono, workload) => {
            type Kernel = Arm7<Mono, Nearest, 8>;
            let portable =
                tinpan_hil_gba::measure_portable::<Kernel, 8>(&mut gba.stopwatch, &GBA, workload);
            image::report(&GBA, workload, &portable, 0);
        }
        _ => panic!("the case is not in this image"),
    }
    tinpan_hil_gba::finish(gba.vblank)
}

/// Half a second of song, half a second without an update, and half a second more.
fn miss_frames(sound: DirectSound, vblank: &mut VBlank) {
    const STRETCH: u32 = 30;
    let mut audio = audio!(sound, voices: 4, rate: Hz18157);
    audio.play_song(Tune::Chip.song());
    for frame in 0..3 * STRETCH {
        vblank.wait();
        if frame / STRETCH != 1 {
            audio.update();
            audio.update();
        }
        if frame == 0 {
            image::report_first_buffer(&GBA);
        }
    }
    assert_eq!(audio.underruns(), STRETCH);
}

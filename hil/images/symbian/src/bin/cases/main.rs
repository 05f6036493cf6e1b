//! Every case. The phone has the memory for one image to hold them all.
#![no_std]
#![no_main]

mod benchmark;
mod drawing;
mod game;
mod kernel;
mod loops;

use tinpan::mixer::{Linear, Nearest};
use tinpan_cases::{Fault, Game, Hash, Job, Layout, command_hash, image, recorded};
use tinpan_symbian::mixer::{Mono, Stereo};
use tinpan_symbian::phone;
use tinpan_symbian::prelude::*;

/// Calls a function with the speakers and the interpolation of a layout.
macro_rules! for_layout {
    ($layout:expr, $module:ident::$function:ident $arguments:tt) => {
        match $layout {
            Layout::Mono => $module::$function::<Mono, Nearest> $arguments,
            Layout::MonoLinear => $module::$function::<Mono, Linear> $arguments,
            Layout::Stereo => $module::$function::<Stereo, Nearest> $arguments,
            Layout::StereoLinear => $module::$function::<Stereo, Linear> $arguments,
        }
    };
}

#[entry]
fn main(mut phone: Phone) -> ! {
    match image::chosen_case(if phone::HAS_DSP { "symbian" } else { "symbian-v4t" }).job {
        Job::Audio(layout, workload) => for_layout!(layout, benchmark::run(phone, workload)),
        Job::Recorded(layout) => {
            for_layout!(layout, benchmark::run(phone, recorded::looping(&recorded::AT_16_KHZ)));
        }
        Job::Decode => recorded::report_decode::<i16>(&mut |work| phone.stopwatch.time_alone(work)),
        Job::Kernel(layout) => for_layout!(layout, kernel::check()),
        Job::Graphics(drawing) => drawing::run(phone, drawing),
        Job::Commands => image::report_hash(command_hash()),
        Job::CountedLoops => loops::check(&mut phone.stopwatch),
        Job::Stream(Game::Busy { has_thread }) => game::busy(phone, has_thread),
        Job::Stream(Game::OtherSettings) => game::other_settings(phone),
        Job::Stream(Game::Delay) => game::delay(phone),
        Job::Stream(Game::Transport) => game::transport(phone),
        Job::Broken(Fault::Hang) => loop {
            game::work_for(1000);
        },
        // SAFETY: it is not; that is the point.
        Job::Broken(Fault::Crash) => unsafe { core::arch::asm!("udf #1") },
        Job::Broken(Fault::Checksum) => image::report_hash(Hash(command_hash().0 ^ 1)),
        Job::Broken(Fault::Panic) => panic!("broken on purpose"),
        _ => panic!("the case is not in this image"),
    }
    image::report_done();
    phone::halt()
}

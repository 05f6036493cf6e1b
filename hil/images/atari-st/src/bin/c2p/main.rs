//! The c2p's benchmarks and checks.
#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod benchmark;
mod deltas;
mod effects;
mod kernel;
mod raster;

use tinpan_atari_st::c2p::*;
use tinpan_atari_st::planes::Planes;
use tinpan_atari_st::prelude::*;
use tinpan_cases::Job;
use tinpan_cases::screen::{self, ScreenJob};
use tinpan_hil_atari_st::{allocate, chosen_case, finish};

/// Calls a generic function with the type that a case names.
macro_rules! with_method {
    ($method:expr, $module:ident::$function:ident $arguments:tt) => {
        match $method {
            screen::Method::TwoTables => $module::$function::<TwoTables> $arguments,
            screen::Method::LowTables => $module::$function::<LowTables> $arguments,
            screen::Method::InCode => $module::$function::<InCode> $arguments,
            screen::Method::NibbleTable => $module::$function::<NibbleTable> $arguments,
            screen::Method::ColourMap => $module::$function::<ColourMap> $arguments,
            screen::Method::FullResolution => $module::$function::<FullResolution> $arguments,
        }
    };
}

#[entry]
fn main(atari: Atari) -> ! {
    let Atari { screen, sound, mut palette, mut vblank, mut stopwatch, .. } = atari;
    let job = match chosen_case().job {
        Job::Screen(job) => job,
        Job::Planes(job) => {
            effects::time(
                Planes::new(screen, palette, allocate()),
                job,
                &mut vblank,
                &mut stopwatch,
            );
            finish(vblank)
        }
        _ => panic!("this image only draws"),
    };
    for index in 0..16 {
        let [red, green, blue] = screen::levels(index);
        palette.set(index, Colour::rgb(red, green, blue));
    }
    let mut clock = benchmark::Clock { vblank: &mut vblank, stopwatch: &mut stopwatch };
    match job {
        ScreenJob::Whole(method, doubling) => {
            with_method!(method, benchmark::whole(screen, &mut clock, job, doubling));
        }
        ScreenJob::Delta(delta) => benchmark::delta(screen, &mut clock, delta),
        ScreenJob::BreakEven(delta) => benchmark::break_even(screen, &mut clock, delta),
        ScreenJob::Kernel(method) => with_method!(method, kernel::check()),
        ScreenJob::Deltas => deltas::check(screen),
        ScreenJob::Raster => raster::check(screen, sound, &mut clock),
    }
    finish(vblank)
}

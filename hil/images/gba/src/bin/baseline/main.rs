//! Benchmarks the conventional mixer: one voice at a time into a buffer, two samples per MLA.
#![no_std]
#![no_main]

use core::ops::Range;

use tinpan::mixer::{Kernel, Lane, Nearest, Packed, advance_all};
use tinpan_gba::mixer::{Mono, Planes};
use tinpan_gba::prelude::*;
use tinpan_gba::{Audio, AudioMemory, Rate};

core::arch::global_asm!(include_str!("conventional.s"), options(raw));

unsafe extern "C" {
    fn conventional_add(sums: *mut u32, frames: usize, voice: &[usize; 4]);
    fn conventional_finish(sums: *mut u32, frames: usize, out: *mut i8, bias: u32);
}

const RATE: Rate = Rate::Hz18157;

/// Like its models it takes only 8-bit samples whose gains cannot clip.
struct Conventional {
    sums: [u32; RATE.frames() / 2],
}

impl Kernel for Conventional {
    type Arithmetic = Packed;
    type Frame = Mono;
    type Interpolation = Nearest;
    type Output = Planes<Mono>;

    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut Planes<Mono>,
        frames: Range<usize>,
    ) -> bool {
        let (sums, mut gains) = (self.sums.as_mut_ptr(), 0);
        for lane in lanes.iter().filter(|lane| lane.is_audible()) {
            let gain = u32::from(lane.gains[0] >> Packed::GAIN_SHIFT);
            let voice =
                [lane.cursor as usize, lane.fraction.into(), lane.step as usize, gain as usize];
            // SAFETY: the caller keeps the lane in its guard, and `out` is as long as the sums.
            unsafe { conventional_add(sums, frames.len(), &voice) };
            gains += gain;
        }
        let bias = (0x8080 - 0x80 * gains) * 0x1_0001;
        // SAFETY: `frames` lies in `out`, on its grid.
        unsafe {
            conventional_finish(sums, frames.len(), out.as_mut_ptr().add(frames.start), bias)
        };
        advance_all(lanes, frames.len() as u32)
    }
}

#[entry]
fn main(gba: Gba) -> ! {
    static mut MEMORY: AudioMemory<Conventional, 8, { RATE.frames() }> =
        AudioMemory::new(Conventional { sums: [0; _] }, RATE);
    tinpan_hil_gba::benchmark(gba, tinpan_hil_gba::chosen_case(), |sound| Audio::new(sound, MEMORY))
}

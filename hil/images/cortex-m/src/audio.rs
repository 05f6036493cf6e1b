//! The benchmarks, paced by the timer.

use tinpan::mixer::{Interpolation, Reference};
use tinpan_cases::{Fixture, Measurement, MemoryFixture, Workload, image, measure};
use tinpan_cortex_m::mixer::{CortexM, Speakers};
use tinpan_cortex_m::prelude::*;
use tinpan_cortex_m::rt::{INTERRUPT_CYCLES, Stream, Timer};

use crate::{MACHINE, board};

const VOICES: usize = Workload::EFFECT_VOICES;
const FRAMES: usize = MACHINE.period_frames;

struct Paced<'t, S, I> {
    audio: Audio<VOICES, S, I>,
    stream: Stream<'t, S, FRAMES>,
    timer: &'t Timer,
}

impl<S: Speakers, I: Interpolation> Fixture<VOICES> for Paced<'_, S, I> {
    type Kernel = CortexM<S, I, VOICES>;

    fn audio(&mut self) -> &mut Audio<VOICES, S, I> {
        &mut self.audio
    }

    fn time(&mut self, mut calls: impl FnMut(&mut Audio<VOICES, S, I>)) -> u32 {
        self.timer.time(&mut || calls(&mut self.audio))
    }

    fn period(&mut self) -> (u32, &[S]) {
        self.stream.fill(|half| _ = self.audio.render(half))
    }
}

/// Starts the timer for a benchmark.
pub fn start() -> Timer {
    let timer = Timer::start(board::machine().period_cycles);
    board::mark_a_second(&timer);
    timer
}

/// Runs `workload`, which is a mix of noise if and only if `IS_MIX`. An image that has only one
/// kind links only the noise or only the songs: both together leave a micro:bit no room.
#[inline(never)]
pub fn benchmark<S: Speakers, I: Interpolation, const IS_MIX: bool>(
    timer: &Timer,
    workload: Workload,
) {
    let portable = measure_portable::<S, I, IS_MIX>(timer, workload);
    let mut fixture =
        Paced::<S, I> { audio: audio(MACHINE.rate), stream: Stream::new(timer), timer };
    let measurement = measure_kind::<IS_MIX>(&mut fixture, workload);
    image::report(&board::machine(), workload, &measurement, INTERRUPT_CYCLES);
    image::report_portable(&portable, &measurement);
    image::report_underruns(fixture.stream.underruns());
}

#[inline(never)]
fn measure_portable<S: Speakers, I: Interpolation, const IS_MIX: bool>(
    timer: &Timer,
    workload: Workload,
) -> Measurement {
    let kernel = Reference::<CortexM<S, I, VOICES>>::new();
    let mut fixture = MemoryFixture {
        audio: tinpan::Audio::<_, VOICES>::new(kernel, MACHINE.rate),
        buffer: &mut [S::default(); FRAMES][..],
        time: |work: &mut dyn FnMut()| timer.time(work),
    };
    measure_kind::<IS_MIX>(&mut fixture, workload)
}

#[inline(always)]
fn measure_kind<const IS_MIX: bool>(
    fixture: &mut impl Fixture<VOICES>,
    workload: Workload,
) -> Measurement {
    let is_linked = match workload {
        Workload::Mix { .. } => IS_MIX,
        Workload::Song(_) | Workload::Recorded(_) | Workload::Effects => !IS_MIX,
        _ => false,
    };
    assert!(is_linked, "the case is not in this image");
    measure(fixture, &MACHINE, workload)
}

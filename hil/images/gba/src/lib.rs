//! What the GBA's images share.
#![cfg(feature = "image")]
#![no_std]

pub mod check;
mod nested;
pub mod objects;

use tinpan::mixer::{Kernel, Reference};
use tinpan_cases::machine::{GBA, gba_at};
use tinpan_cases::{
    Case, Fixture, Job, Machine, Measurement, MemoryFixture, Workload, image, measure,
};
use tinpan_gba::mixer::{Planes, Speakers};
use tinpan_gba::{Audio, AudioMemory, DirectSound, Gba, Rate, Stopwatch, VBlank};

/// The IWRAM that eight voices may take at up to 18157 Hz, code and data together.
const IWRAM_BUDGET: usize = 6 * 1024 + 512;

/// The same with the fast mixer.
const FAST_IWRAM_BUDGET: usize = 12 * 1024;

/// The audio as a game runs it, with the hardware playing.
struct Console<'m, K: Kernel + 'static, const VOICES: usize, const FRAMES: usize> {
    audio: Audio<K, VOICES, FRAMES>,
    vblank: &'m mut VBlank,
    stopwatch: &'m mut Stopwatch,
}

impl<S, K, const VOICES: usize, const FRAMES: usize> Fixture<VOICES>
    for Console<'_, K, VOICES, FRAMES>
where
    S: Speakers,
    K: Kernel<Frame = S, Output = Planes<S>>,
{
    type Kernel = K;

    fn audio(&mut self) -> &mut tinpan::Audio<'static, K, VOICES> {
        &mut self.audio
    }

    fn time(&mut self, mut calls: impl FnMut(&mut tinpan::Audio<'static, K, VOICES>)) -> u32 {
        self.stopwatch.time(|| calls(&mut self.audio))
    }

    fn period(&mut self) -> (u32, &Planes<S>) {
        self.vblank.wait();
        (self.stopwatch.time(|| self.audio.update()), self.audio.last_mixed())
    }
}

/// Plays `workload` through the portable kernel that specifies `K`, as Thumb code from ROM.
pub fn measure_portable<K: Kernel, const VOICES: usize>(
    stopwatch: &mut Stopwatch,
    machine: &Machine,
    workload: Workload,
) -> Measurement {
    let mut fixture = MemoryFixture {
        audio: tinpan::Audio::<_, VOICES>::new(Reference::<K>::new(), machine.rate),
        buffer: &mut [K::Frame::default(); Rate::Hz31536.frames()][..machine.period_frames],
        time: |work: &mut dyn FnMut()| stopwatch.time(work),
    };
    measure(&mut fixture, machine, workload)
}

/// Runs an audio case on what `start` gives, and on the portable kernel.
pub fn benchmark<S, K, const VOICES: usize, const FRAMES: usize>(
    gba: Gba,
    case: &Case,
    start: impl FnOnce(DirectSound) -> Audio<K, VOICES, FRAMES>,
) -> !
where
    S: Speakers,
    K: Kernel<Frame = S, Output = Planes<S>> + 'static,
{
    let Gba { sound, mut vblank, mut stopwatch, .. } = gba;
    let Job::Audio(_, workload) = case.job else {
        panic!("this image only plays audio");
    };
    let machine = const { gba_at(FRAMES) };
    // The portable form of the fast mixer is slower than that of the exact one, so a speed-up over
    // it would flatter. The host still checks the output.
    let portable =
        (!case.is_fast).then(|| measure_portable::<K, VOICES>(&mut stopwatch, &machine, workload));

    let audio = start(sound);
    let background = stopwatch.background_cycles();
    let mut console = Console { audio, vblank: &mut vblank, stopwatch: &mut stopwatch };
    let measurement = measure(&mut console, &machine, workload);
    let underruns = console.audio.underruns();
    image::report(&machine, workload, &measurement, background);
    if let Some(portable) = portable {
        image::report_portable(&portable, &measurement);
    }
    image::report_underruns(underruns);

    let (code, data) = (iwram_code_bytes(), size_of::<AudioMemory<K, VOICES, FRAMES>>());
    image::report_sizes(code, data);
    let budget = if case.is_fast { FAST_IWRAM_BUDGET } else { IWRAM_BUDGET };
    assert!(
        VOICES > 8 || FRAMES > GBA.period_frames || code + data <= budget,
        "{code} + {data} bytes of IWRAM"
    );
    finish(vblank)
}

/// The case that the runner chose.
pub fn chosen_case() -> &'static Case {
    image::chosen_case("gba")
}

/// Ends a case.
pub fn finish(mut vblank: VBlank) -> ! {
    image::report_done();
    loop {
        vblank.wait();
    }
}

fn iwram_code_bytes() -> usize {
    unsafe extern "C" {
        static __iwram_code_start: u8;
        static __iwram_code_end: u8;
    }
    (&raw const __iwram_code_end).addr() - (&raw const __iwram_code_start).addr()
}

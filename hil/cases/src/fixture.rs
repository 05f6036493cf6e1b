//! Playing a workload on a machine, and counting what it takes.

use tinpan::Audio;
use tinpan::mixer::Kernel;

use crate::workload::Performance;
use crate::{Hash, Machine, Workload};

/// A machine's audio, a period at a time: a video frame, or a buffer where there is no video.
pub trait Fixture<const VOICES: usize> {
    /// The kernel under test.
    type Kernel: Kernel;

    /// Where the workload is started.
    fn audio(&mut self) -> &mut Audio<'static, Self::Kernel, VOICES>;

    /// Makes `calls` between two periods, and gives the cycles that took.
    fn time(&mut self, calls: impl FnMut(&mut Audio<'static, Self::Kernel, VOICES>)) -> u32;

    /// Mixes the next period as a program would. Gives the cycles that took, and the output.
    fn period(&mut self) -> (u32, &<Self::Kernel as Kernel>::Output);
}

/// A fixture that mixes to memory, with no sound hardware.
pub struct MemoryFixture<'b, K: Kernel, T, const VOICES: usize> {
    /// What mixes.
    pub audio: Audio<'static, K, VOICES>,
    /// One period long.
    pub buffer: &'b mut K::Output,
    /// Runs its argument and gives the cycles it took.
    pub time: T,
}

impl<K: Kernel, T, const VOICES: usize> Fixture<VOICES> for MemoryFixture<'_, K, T, VOICES>
where
    T: FnMut(&mut dyn FnMut()) -> u32,
{
    type Kernel = K;

    fn audio(&mut self) -> &mut Audio<'static, K, VOICES> {
        &mut self.audio
    }

    fn time(&mut self, mut calls: impl FnMut(&mut Audio<'static, K, VOICES>)) -> u32 {
        (self.time)(&mut || calls(&mut self.audio))
    }

    fn period(&mut self) -> (u32, &K::Output) {
        let cycles = (self.time)(&mut || _ = self.audio.render(self.buffer));
        (cycles, self.buffer)
    }
}

/// What a workload took, and what came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measurement {
    /// Of all the output.
    pub hash: Hash,
    /// In all periods.
    pub cycles: u32,
    /// In the dearest period.
    pub peak: u32,
    /// How many were mixed.
    pub periods: u32,
}

/// Plays `workload` to its end.
// Inlined for a constant `machine`, only the noise of one depth is linked.
#[inline(always)]
pub fn measure<const VOICES: usize>(
    fixture: &mut impl Fixture<VOICES>,
    machine: &Machine,
    workload: Workload,
) -> Measurement {
    let periods = machine.periods(workload);
    let mut measurement = Measurement { periods, ..Measurement::default() };
    let mut performance = Performance::start(workload, machine.depth, fixture.audio());
    for _ in 0..periods {
        let plan = performance.plan(machine.rate);
        let calls = plan.map_or(0, |plan| fixture.time(|audio| performance.act(&plan, audio)));
        let (mixing, out) = fixture.period();
        let cycles = calls + mixing;
        measurement.cycles += cycles;
        measurement.peak = measurement.peak.max(cycles);
        measurement.hash.add_output(out);
    }
    measurement
}

//! Answers the image's stopwatch from the timing model.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use tinpan_sh4_model::{Model, Operand, Setup, operand_of};

use crate::profile::Profile;

/// A signal of `Stopwatch` in the Dreamcast's crate.
const START_EXACT: u32 = 1;

/// Tracing is slow, so a stretch is traced less often for each so many of MAME's cycles in it.
const LONG_STRETCH: u64 = 250_000;

/// The hexadecimal digits of an instruction's address, opcode and operand.
const STEP_DIGITS: usize = 20;
const CACHED_WINDOW: u32 = 0x8000_0000;

/// For each opcode, which register the tracer has to read: see `watch.lua`.
pub(super) fn operand_table() -> Vec<u8> {
    let code = |opcode| match operand_of(opcode) {
        Operand::Nothing => 0,
        Operand::Register(number) => 1 + number,
        Operand::Indexed(number) => 33 + number,
        Operand::Gbr => 17,
        Operand::Status => 18,
    };
    (0..=u16::MAX).map(code).collect()
}

/// A place in the program that starts the stopwatch.
#[derive(Default)]
struct Site {
    calls: u64,
    /// The model's cycles for each of MAME's, when it last followed this place.
    ratio: f64,
    /// MAME's cycles then.
    counted: u64,
    /// A call since was much longer, so that ratio may not speak for this place's work.
    is_stale: bool,
}

/// A count that is under way. An interrupt may start another within it.
struct Stretch {
    site: u32,
    /// `None` unless it is traced.
    model: Option<Model>,
    cycles: u64,
    /// The traced instructions since the count last started.
    steps: Vec<(u32, u64)>,
    /// The breaks in its trace that interrupts and inner counts explain.
    breaks: u64,
    /// What the counts within it took, by MAME and by the model.
    inner_counted: u64,
    inner_cycles: u64,
}

pub(super) struct Timing {
    trace_every: u64,
    sites: HashMap<u32, Site>,
    setup: Setup,
    /// The innermost is the last.
    stretches: Vec<Stretch>,
    pub profile: Option<Profile>,
}

impl Timing {
    pub(super) fn new(trace_every: u64, profiles: bool) -> Self {
        Self {
            trace_every,
            sites: HashMap::new(),
            setup: Setup::default(),
            stretches: Vec::new(),
            profile: profiles.then(Profile::default),
        }
    }

    /// Whether to trace the stretch that starts.
    pub(super) fn start(&mut self, site: u32, signal: u32) -> bool {
        let Site { calls, counted, is_stale, .. } = self.sites.entry(site).or_default();
        let every = self.trace_every * (1 + *counted / LONG_STRETCH);
        // A first call is seldom like the others.
        let is_due = *calls == 0 || *calls % every == 1 || *is_stale;
        let traces = is_due || signal == START_EXACT;
        *calls += 1;
        self.stretches.push(Stretch {
            site,
            model: traces.then(|| Model::new(self.setup)),
            cycles: 0,
            steps: Vec::new(),
            breaks: 0,
            inner_counted: 0,
            inner_cycles: 0,
        });
        traces
    }

    /// Whether the innermost stretch is traced.
    pub(super) fn is_tracing(&self) -> bool {
        self.stretches.last().is_some_and(|stretch| stretch.model.is_some())
    }

    pub(super) fn set_ccr(&mut self, value: u32) {
        const ORA: u32 = 1 << 5;
        self.setup.scratchpad = value & ORA != 0;
    }

    pub(super) fn set_qacr(&mut self, value: u32) {
        const RAM_AREA: u32 = 3;
        self.setup.queues_to_ram = value >> 2 & 7 == RAM_AREA;
        for model in self.stretches.iter_mut().filter_map(|stretch| stretch.model.as_mut()) {
            model.change(self.setup);
        }
    }

    pub(super) fn restart(&mut self) {
        if let Some(stretch) = self.stretches.last_mut() {
            (stretch.cycles, stretch.inner_counted, stretch.inner_cycles) = (0, 0, 0);
            stretch.steps.clear();
        }
    }

    pub(super) fn follow(&mut self, digits: &str) -> Result<()> {
        const RTE: u16 = 0x002B;
        let Some(Stretch { model: Some(model), cycles: total, steps, breaks, .. }) =
            self.stretches.last_mut()
        else {
            bail!("MAME sent a trace that was not asked for");
        };
        for start in (0..digits.len()).step_by(STEP_DIGITS) {
            let step =
                digits.get(start..start + STEP_DIGITS).context("MAME's trace is cut short")?;
            let step = u128::from_str_radix(step, 16)?;
            let (pc, opcode) = ((step >> 48) as u32 | CACHED_WINDOW, (step >> 32) as u16);
            let cycles = model.step(pc, opcode, step as u32);
            *total += cycles;
            *breaks += if opcode == RTE { 2 } else { 0 };
            if self.profile.is_some() {
                steps.push((pc, cycles));
            }
        }
        // An interrupt may not have returned yet.
        ensure!(model.gaps() <= *breaks + 2, "MAME's trace has gaps");
        Ok(())
    }

    /// The cycles of the innermost stretch, for which MAME `counted` its own.
    pub(super) fn stop(&mut self, counted: u64) -> u64 {
        let Some(stretch) = self.stretches.pop() else { return counted };
        let cycles = stretch.inner_cycles
            + self.own_cycles(&stretch, counted.saturating_sub(stretch.inner_counted));
        if let Some(outer) = self.stretches.last_mut() {
            outer.inner_counted += counted;
            outer.inner_cycles += cycles;
            outer.breaks += 1;
        }
        cycles
    }

    fn own_cycles(&mut self, stretch: &Stretch, counted: u64) -> u64 {
        let site = self.sites.entry(stretch.site).or_default();
        if stretch.model.is_none() {
            site.is_stale = counted > 2 * site.counted;
            return (counted as f64 * site.ratio).ceil() as u64;
        }
        // A call that had little to do is nearly all cache misses, and says nothing of the others.
        if counted >= site.counted / 4 {
            let ratio = stretch.cycles as f64 / counted.max(1) as f64;
            *site = Site { ratio, counted, is_stale: false, ..*site };
        }
        if let Some(profile) = &mut self.profile {
            stretch.steps.iter().for_each(|&(pc, cycles)| profile.add(pc, cycles));
        }
        stretch.cycles
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two dependent FDIVs, after a fetch that misses: 36 cycles.
    const TRACE: &str = "0c010000f013000000000c010002f01300000000";

    #[test]
    fn a_trace_that_repeats_itself_is_refused() {
        let mut timing = Timing::new(4, false);
        timing.start(7, START_EXACT);
        assert!(timing.follow(&TRACE.repeat(4)).is_err());
    }

    #[test]
    fn a_count_includes_those_that_an_interrupt_makes_within_it() {
        let mut timing = Timing::new(4, false);
        timing.start(7, START_EXACT);
        timing.follow(TRACE).unwrap();
        timing.start(8, START_EXACT);
        timing.follow(TRACE).unwrap();
        assert_eq!((timing.stop(10), timing.is_tracing()), (36, true));
        assert_eq!((timing.stop(25), timing.is_tracing()), (72, false));
    }

    #[test]
    fn calls_that_are_not_traced_scale_by_the_last_that_was() {
        let mut timing = Timing::new(4, false);
        let mut call = |counted| {
            let traces = timing.start(7, 2);
            traces.then(|| timing.follow(TRACE).unwrap());
            (traces, timing.stop(counted))
        };
        let calls = [9, 12, 10, 30, 30, 30, 15].map(&mut call);
        let (traced, scaled) = ((true, 36), |cycles| (false, cycles));
        assert_eq!(calls, [traced, traced, scaled(30), scaled(90), traced, traced, scaled(18)]);
    }
}

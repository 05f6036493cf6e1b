//! Holds the timing model to loops that were timed on a console.
//!
//! The figures are those published by skmp in `skmp/shrike4-rtl`: `model/timing` for the FPU and
//! `tools/hw/caches-sq` for memory. The loops are written here from what each one measures.

mod fpu;
mod memory;
mod unseen;

use tinpan_dreamcast::Stopwatch;

/// The most by which the model may be out, in hundredths of a percent.
const TOLERANCE: u32 = 500;

/// Makes a routine of SH-4 code, with the C calling convention.
macro_rules! routine {
    ($($code:expr),+) => {{
        #[unsafe(naked)]
        unsafe extern "C" fn routine(_r4: usize, _r5: usize, _r6: usize, _r7: usize) {
            core::arch::naked_asm!(".END", $($code),+)
        }
        routine as $crate::published::Routine
    }};
}
use routine;

type Routine = unsafe extern "C" fn(usize, usize, usize, usize);

/// A routine and its arguments.
#[derive(Clone, Copy)]
struct Call(Routine, [usize; 4]);

impl Call {
    #[inline(always)]
    fn run(self) {
        let Self(routine, [a, b, c, d]) = self;
        // SAFETY: every loop stays in free RAM, and changes only the registers that C lets it.
        unsafe { routine(a, b, c, d) }
    }
}

/// The cycles of `timed` and the stopwatch, after `prepare` and a wait for the bus to fall quiet.
#[inline(never)]
fn time(stopwatch: &mut Stopwatch, prepare: &dyn Fn(), timed: Call) -> u32 {
    const SETTLE: Call = Call(routine!("1: dt r4; bf 1b; rts; nop"), [50; 4]);
    let before = |_: &mut ()| {
        prepare();
        SETTLE.run();
    };
    stopwatch.time_after(&mut (), before, |_| timed.run())
}

/// The cycles that `long` takes more than `short`. The call and the stopwatch cost both the same.
fn difference(stopwatch: &mut Stopwatch, long: Call, short: Call) -> u32 {
    time(stopwatch, &|| {}, long) - time(stopwatch, &|| {}, short)
}

#[derive(Default)]
struct Errors {
    loops: u32,
    worst: u32,
}

impl Errors {
    fn add(&mut self, name: &str, counted: u32, published: u32) {
        let error = (counted.abs_diff(published) * 10_000).div_ceil(published);
        defmt::info!("{=str}: {=u32} for {=u32}, {=u32}/10000", name, counted, published, error);
        (self.loops, self.worst) = (self.loops + 1, self.worst.max(error));
    }

    fn report(&self) {
        let Self { loops, worst } = *self;
        defmt::println!("@result error={=u32} error_scale=10000 loops={=u32}", worst, loops);
    }
}

/// # Panics
/// If any loop is out by more than 5%.
pub fn check(stopwatch: &mut Stopwatch) {
    let mut errors = Errors::default();
    fpu::time_all(stopwatch, &mut errors);
    memory::time_all(stopwatch, &mut errors);
    errors.report();
    assert!(errors.worst <= TOLERANCE, "the model is out by {}/10000", errors.worst);
}

/// Measures the model's error on routines that its constants did not come from.
pub fn measure_unseen(stopwatch: &mut Stopwatch) {
    let mut errors = Errors::default();
    unseen::time_all(stopwatch, &mut errors);
    errors.report();
}

//! Holds the timing model to loops whose cycles were added up from the manuals' tables.

use tinpan_cortex_m::rt::{self, Timer};
use tinpan_hil_cortex_m::IS_M4;

core::arch::global_asm!(include_str!("loops.s"), IS_M4 = const IS_M4 as u8);

type Loop = unsafe extern "C" fn(turns: u32, scratch: &mut [u32; 8]);

unsafe extern "C" {
    fn loop_empty(turns: u32, scratch: &mut [u32; 8]);
    fn loop_arithmetic(turns: u32, scratch: &mut [u32; 8]);
    fn loop_memory(turns: u32, scratch: &mut [u32; 8]);
    fn loop_calls(turns: u32, scratch: &mut [u32; 8]);
}

#[cfg(target_abi = "eabihf")]
unsafe extern "C" {
    fn loop_dsp(turns: u32, scratch: &mut [u32; 8]);
    fn loop_unaligned(turns: u32, scratch: &mut [u32; 8]);
    fn loop_float(turns: u32, scratch: &mut [u32; 8]);
}

/// The cycles of one turn, from the margins of `loops.s`.
#[cfg(not(target_abi = "eabihf"))]
const LOOPS: [(&str, Loop, u32); 4] = [
    ("empty", loop_empty, 3),
    ("arithmetic", loop_arithmetic, 3 + 5),
    ("memory", loop_memory, 3 + 21),
    ("calls", loop_calls, 3 + 20),
];

#[cfg(target_abi = "eabihf")]
const LOOPS: [(&str, Loop, u32); 7] = [
    ("empty", loop_empty, 5),
    ("arithmetic", loop_arithmetic, 5 + 5),
    ("memory", loop_memory, 5 + 21),
    ("calls", loop_calls, 5 + 28),
    ("dsp", loop_dsp, 5 + 25),
    ("unaligned", loop_unaligned, 5 + 12),
    ("float", loop_float, 5 + 44),
];

/// # Panics
/// If the model's count differs. A chip's own counter only has to be near: its flash may add wait
/// states, and an M4 often beats the upper figures.
pub fn check(timer: &Timer) {
    const TURNS: u32 = 100;
    for (name, routine, cycles) in LOOPS {
        timer.sleep_during(timer.ticks());
        // SAFETY: each loop touches only its scratch words and the registers that C lets it.
        let time = |turns| timer.time(&mut || unsafe { routine(turns, &mut [0; 8]) });
        let (counted, expected) = (time(2 * TURNS) - time(TURNS), TURNS * cycles);
        let is_near = (expected / 4..expected * 32).contains(&counted);
        let is_right = if rt::is_modelled() { counted == expected } else { is_near };
        assert!(is_right, "{TURNS} turns of the {name} loop took {counted} cycles, not {expected}");
    }
}

//! Holds the timing model to loops whose cycles were added up from the manual's tables.

use tinpan_symbian::phone::{HAS_DSP, Stopwatch};

core::arch::global_asm!(include_str!("loops.s"), DSP = const HAS_DSP as u8);

type Loop = unsafe extern "C" fn(turns: u32, scratch: &mut [u32; 8]);

unsafe extern "C" {
    fn loop_empty(turns: u32, scratch: &mut [u32; 8]);
    fn loop_arithmetic(turns: u32, scratch: &mut [u32; 8]);
    fn loop_loads(turns: u32, scratch: &mut [u32; 8]);
    fn loop_multiple(turns: u32, scratch: &mut [u32; 8]);
    fn loop_calls(turns: u32, scratch: &mut [u32; 8]);
    fn loop_multiplies(turns: u32, scratch: &mut [u32; 8]);
    fn loop_dsp(turns: u32, scratch: &mut [u32; 8]);
}

/// The figures are those of one turn, from the margins of `loops.s`.
pub fn check(stopwatch: &mut Stopwatch) {
    const TURNS: u32 = 100;
    let mut check = |name: &str, routine: Loop, cycles: u32| {
        // SAFETY: each loop touches only its scratch words and the registers that C lets it.
        let mut time = |turns| stopwatch.time_alone(|| unsafe { routine(turns, &mut [0; 8]) });
        // Where one of QEMU's timers falls due, it cuts a run of instructions in two.
        let mut least = |turns| (0..5).map(|_| time(turns)).min().unwrap_or_default();
        let (counted, expected) = (least(2 * TURNS) - least(TURNS), TURNS * (4 + cycles));
        assert!(counted == expected, "the {name} loop took {counted} cycles, not {expected}");
    };
    check("empty", loop_empty, 0);
    check("arithmetic", loop_arithmetic, 11);
    check("loads", loop_loads, 20);
    check("multiple", loop_multiple, 17);
    check("calls", loop_calls, 32);
    check("multiplies", loop_multiplies, if HAS_DSP { 16 } else { 30 });
    if HAS_DSP {
        check("DSP", loop_dsp, 16);
    }
}

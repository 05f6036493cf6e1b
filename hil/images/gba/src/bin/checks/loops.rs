//! Loads whose cycles are known, to check the runner's correction of mGBA.

use tinpan_gba::Stopwatch;

core::arch::global_asm!(include_str!("loops.s"), options(raw));

unsafe extern "C" {
    fn load_three_words(from: &[u32; 3], turns: u32);
}

static IN_ROM: [u32; 3] = [1, 2, 3];

pub fn check(stopwatch: &mut Stopwatch) {
    const TURNS: u32 = 1000;
    // The loop takes 4 cycles and `ldm` 2. A word takes 1 from IWRAM. From ROM the first takes 6,
    // and each after it 4.
    for (from, cycles) in [(&core::hint::black_box([0; 3]), 9), (&IN_ROM, 20)] {
        // SAFETY: it only reads the three words.
        let mut time = |turns| stopwatch.time(|| unsafe { load_three_words(from, turns) });
        let counted = time(2 * TURNS) - time(TURNS);
        assert_eq!((counted + TURNS / 2) / TURNS, cycles);
    }
}

//! What the cases that draw on the planes share.

use tinpan_atari_st::planes::Planes;
use tinpan_atari_st::{Stopwatch, VBlank};
use tinpan_cases::graphics::Timed;
use tinpan_cases::{Hash, image, screen};

/// Takes in every line of the last picture presented.
pub fn add_shown<const ZOOM: u16>(planes: &mut Planes<ZOOM>, hash: &mut Hash) {
    (0..200).for_each(|y| screen::hash_words(hash, &planes.line(y)));
}

/// Times `work` once the last picture is on the screen, so that it has no cause to sleep.
pub fn unwaited(vblank: &mut VBlank, stopwatch: &mut Stopwatch, work: &mut dyn FnMut()) -> u32 {
    vblank.wait_until_shown();
    stopwatch.time(work)
}

/// Reports a benchmark, or only the hash of a check.
pub fn report(timed: &Timed) {
    if timed.items == 0 { image::report_hash(timed.hash) } else { image::report_timed(timed, None) }
}

//! Codes that bring the chip's ADPCM decoder to any state.
//!
//! A channel always starts from [`State::RESET`], and an error in its state never dies away. So
//! music that starts anywhere but at its beginning needs a *lead-in*. That slides evenly to about
//! the right level at the least step, and its last few codes raise the step. It needs no muting, as
//! the slide is what keeps the start from clicking.

use tinpan::recorded::yamaha::{FALLS, State};

/// Enough to slide to full scale, and then to reach any step.
pub(super) const FRAMES: usize = 384;

/// One code in each byte.
pub(super) fn to(target: State) -> [u8; FRAMES] {
    let (mut codes, mut count, mut state) = ([0; FRAMES], FRAMES, target);
    // Backwards, each time to the least step, and towards silence.
    while state.step != State::RESET.step && count > 0 {
        let sign = if state.level < 0 { FALLS } else { 0 };
        let ways = [7, 6, 5, 4, 0].map(|size| Some((state.before(sign | size)?, sign | size)));
        let Some(way) = ways.into_iter().flatten().min_by_key(|way| way.0.step) else { break };
        count -= 1;
        (state, codes[count]) = way;
    }
    slide(&mut codes[..count], state.level.into());
    codes
}

/// Fills `codes` with a slide from silence to `level`, which ends at the least step.
fn slide(mut codes: &mut [u8], mut level: i32) {
    /// At the least step, the sizes up to 3 keep it, and move the level by 15 and so many 32s.
    const LEAST: i32 = 15;
    const UNIT: i32 = 32;
    /// All those moves are odd. These three come to an even one, and return to the least step.
    const EVEN: [u8; 3] = [4, FALLS, FALLS];
    if (level + codes.len() as i32) & 1 != 0 {
        let Some((first, rest)) = codes.split_first_chunk_mut() else { return };
        (*first, codes) = (EVEN, rest);
        level -= i32::from(EVEN.into_iter().fold(State::RESET, State::after).level);
    }
    let (sign, distance, count) =
        (if level < 0 { FALLS } else { 0 }, level.abs(), codes.len() as i32);
    // Each code that goes backwards takes 30 off. Enough of them leave a whole number of units.
    let excess = LEAST * count - distance;
    let fewest = (excess.max(0) + 2 * LEAST - 1) / (2 * LEAST);
    let backwards = fewest + ((-excess / 2 - fewest) & 15);
    let (units, forwards) = ((2 * LEAST * backwards - excess) / UNIT, count - backwards);
    // Both are spread evenly, as in Bresenham's lines. A backward code comes early in its share,
    // or a slide to full scale would clip before its last one.
    let (mut turn, mut owed) = (count - 1, 0);
    for code in codes {
        turn += backwards;
        if turn >= count {
            (*code, turn) = (sign ^ FALLS, turn - count);
        } else {
            (*code, owed) = (sign, owed + units);
            while owed >= forwards {
                (*code, owed) = (*code + 1, owed - forwards);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::collections::BTreeSet;
    use std::vec;

    use super::*;

    #[test]
    fn every_step_and_every_level_is_reached_exactly() {
        // A few steps follow from no codes at all, so no track has them.
        let (mut steps, mut untried) = (BTreeSet::new(), vec![State::RESET]);
        while let Some(state) = untried.pop() {
            untried.extend((0..8).map(|code| state.after(code)).filter(|it| steps.insert(it.step)));
        }
        assert!(steps.len() > 24_000);
        let steps = steps.into_iter().map(|step| (step.wrapping_mul(40_503) as i16, step));
        let levels = (i16::MIN..=i16::MAX).step_by(7).chain(-200..200).chain(32_700..=i16::MAX);
        for (level, step) in steps.chain(levels.flat_map(|it| [(it, 127), (it, 130)])) {
            let target = State { level, step };
            assert_eq!(to(target).into_iter().fold(State::RESET, State::after), target);
        }
    }

    #[test]
    fn quiet_music_has_a_quiet_lead_in() {
        let mut state = State::RESET;
        for code in to(State { level: -300, step: 200 }) {
            state = state.after(code);
            assert!(state.level.abs() < 600, "{state:?}");
        }
    }
}

//! Reads one channel of recorded music as the unbroken run of codes that the chip needs.

use tinpan::recorded::yamaha::{BRIDGE_FRAMES, FALLS, Track, WORD_FRAMES};

use super::lead_in;

/// Where in a track the next codes come from.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    frame: u32,
    pub repeats: bool,
    needs_lead_in: bool,
    /// It has turned at the loop's end, so the bridge takes the place of the loop's first codes.
    has_turned: bool,
}

impl Reader {
    /// For a channel that starts at `frame`. Unless that is 0, a lead-in takes the place of the first
    /// few frames, so that the music keeps its time.
    pub const fn new(frame: u32, repeats: bool) -> Self {
        Self { frame, repeats, needs_lead_in: frame != 0, has_turned: false }
    }

    /// Fills `out`, which is longer than a lead-in. After the track's end, the codes hold the level.
    pub fn read(&mut self, track: &Track, out: &mut [u32]) {
        let (total, mut done) = (out.len() as u32 * WORD_FRAMES, 0);
        if core::mem::take(&mut self.needs_lead_in) {
            done = self.lead_in(track, out);
        }
        let (start, end) = (track.repeat.start, track.repeat.end);
        while done < total {
            let turns = self.repeats && self.frame < end;
            let (codes, first, last) = match track.bridge {
                Some(bridge) if self.has_turned && self.frame < start + BRIDGE_FRAMES => {
                    (bridge, start, start + BRIDGE_FRAMES)
                }
                _ => (track.codes, 0, if turns { end } else { track.frames }),
            };
            let count = last.saturating_sub(self.frame).min(total - done);
            if count == 0 {
                return (done..total).for_each(|at| put(out, at, (at & 1) * u32::from(FALLS)));
            }
            copy(codes, self.frame - first, out, done, count);
            (self.frame, done) = (self.frame + count, done + count);
            if turns && self.frame == end {
                (self.frame, self.has_turned) = (start, true);
            }
        }
    }

    #[cold]
    fn lead_in(&mut self, track: &Track, out: &mut [u32]) -> u32 {
        self.frame = track.frame_after(self.frame, lead_in::FRAMES as u32, self.repeats);
        let codes = lead_in::to(track.state_at(self.frame));
        (0..).zip(codes).for_each(|(at, code)| put(out, at, code.into()));
        lead_in::FRAMES as u32
    }
}

/// Writes the code of frame `at`, and keeps those before it.
#[inline]
fn put(out: &mut [u32], at: u32, code: u32) {
    let shift = at % WORD_FRAMES * 4;
    if let Some(word) = out.get_mut((at / WORD_FRAMES) as usize) {
        *word = *word & ((1 << shift) - 1) | code << shift;
    }
}

/// Copies `count` codes between any two frames, in whole words where it can.
fn copy(codes: &[u32], from: u32, out: &mut [u32], to: u32, count: u32) {
    let code = |at: u32| {
        let word = codes.get((at / WORD_FRAMES) as usize).copied().unwrap_or(0);
        word >> (at % WORD_FRAMES * 4) & 15
    };
    let head = (to.wrapping_neg() % WORD_FRAMES).min(count);
    (0..head).for_each(|frame| put(out, to + frame, code(from + frame)));
    let source = codes.get(((from + head) / WORD_FRAMES) as usize..).unwrap_or_default();
    let target = out.get_mut(((to + head) / WORD_FRAMES) as usize..).unwrap_or_default();
    let (shift, mut done) = ((from + head) % WORD_FRAMES * 4, head);
    if let Some((&first, rest)) = source.split_first() {
        let words = (((count - head) / WORD_FRAMES) as usize).min(rest.len()).min(target.len());
        let mut low = first >> shift;
        for (word, &next) in target[..words].iter_mut().zip(rest) {
            (*word, low) = (low | next << 1 << (31 - shift), next >> shift);
        }
        done += words as u32 * WORD_FRAMES;
    }
    (done..count).for_each(|frame| put(out, to + frame, code(from + frame)));
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use tinpan::recorded::yamaha::State;

    use super::*;

    fn unpacked(words: &[u32]) -> Vec<u8> {
        words.iter().flat_map(|word| (0..8).map(move |at| (word >> (4 * at) & 15) as u8)).collect()
    }

    fn read(track: &Track, frame: u32, repeats: bool) -> Vec<u8> {
        let (mut reader, mut out) = (Reader::new(frame, repeats), [!0; 500]);
        out.chunks_mut(50).for_each(|piece| reader.read(track, piece));
        unpacked(&out)
    }

    fn noise(words: u32, seed: u32) -> Vec<u32> {
        (seed..seed + words)
            .map(|it| it.wrapping_pow(3).wrapping_mul(0x9E37_79B1) & !0x0444_4440)
            .collect()
    }

    #[test]
    fn each_turn_of_the_loop_opens_with_the_bridge_wherever_the_loop_lies() {
        let (codes, bridge) = (noise(125, 1), noise(8, 999));
        for (start, end) in [(0, 997), (0, 992), (3, 67), (101, 614), (8, 200)] {
            let (bridge, repeat) = (Some(&bridge[..]), start as u32..end as u32);
            let track = Track { codes: &codes, marks: &[0], bridge, frames: 997, repeat };
            let all = unpacked(&codes);
            let turn = [&unpacked(bridge.unwrap()), &all[start + 64..end]].concat();
            let wanted = all[..end].iter().chain(turn.iter().cycle()).take(4000);
            assert!(read(&track, 0, true).iter().eq(wanted), "{start}..{end}");

            let once = read(&track, 0, false);
            assert_eq!(once[..997], all[..997]);
            assert!(once[997..].chunks_exact(2).all(|pair| pair == [FALLS, 0]));
        }
    }

    #[test]
    fn a_start_in_the_middle_joins_the_music_in_time_and_in_its_state() {
        let codes = noise(125, 1);
        let track = Track { codes: &codes, marks: &[0], bridge: None, frames: 997, repeat: 0..997 };
        let state = |codes: &[u8]| codes.iter().copied().fold(State::RESET, State::after);
        for frame in [1, 77, 600] {
            let (heard, all, joint) =
                (read(&track, frame as u32, false), unpacked(&codes), frame + 384);
            assert_eq!(state(&heard[..384]), state(&all[..joint]));
            assert_eq!(heard[384..997 - frame], all[joint..997]);
        }
    }
}

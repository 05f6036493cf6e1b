//! `EFx`, against a loop that is inverted in place.

use tinpan::tracker::{Command, Player};
use tinpan_songs::module::Module;

use crate::fixture::*;

/// The first channel's loop on each row, as signed frames.
fn loops(module: &Module, rows: usize) -> Vec<Vec<i8>> {
    let (song, mut player, mut playing) = (prepare(&module.to_bytes()), Player::<8>::new(), vec![]);
    player.start(&song).unwrap();
    let row = |_| {
        let mut log = Log::default();
        (0..6).for_each(|_| _ = player.tick(&mut log));
        for command in log.0 {
            if let (0, Command::Start { sample, .. } | Command::Swap(Some(sample))) = command {
                let at = sample.address(0).addr() - song.as_bytes().as_ptr().addr();
                let frames = &song.as_bytes()[at..][..sample.shape().loop_frames as usize];
                playing = frames.iter().map(|frame| (frame ^ 0x80).cast_signed()).collect();
            }
        }
        playing.clone()
    };
    (0..rows).map(row).collect()
}

#[test]
fn each_row_hears_the_loop_as_it_is_in_that_row_s_middle() {
    for (channels, speed, rate) in [(4, 0xF, 128), (6, 0xD, 43), (4, 0x6, 11)] {
        let mut module = module(channels, 1, &[note(C2, LOOPED, 0xEF0 | speed)]);
        *module.cell(9, 0) = note(C3, LOOPED, 0x401);
        *module.cell(40, 0) = effect(0xEF0);
        let (mut frames, mut counter, mut at) = ((0..32).collect::<Vec<i8>>(), 0, 0);
        for (row, heard) in loops(&module, 48).into_iter().enumerate() {
            at = if row == 9 { 0 } else { at };
            for tick in usize::from(row != 0)..6 {
                counter += if row < 40 { rate } else { 0 };
                if counter >= 128 {
                    (counter, at) = (0, (at + 1) % 32);
                    frames[at] = !frames[at];
                }
                assert!(tick != 2 || heard == frames, "EF{speed:X}, row {row}: {heard:?}");
            }
        }
    }
}

#[test]
fn states_are_merged_to_fit_their_bound() {
    let mut module = module(4, 8, &[note(C2, ONE_SHOT, 0xEFF)]);
    module.samples[usize::from(ONE_SHOT) - 1].repeat = 0..4096;
    let heard = loops(&module, 512);
    let inverted = (0..).zip(&heard[511]).filter(|&(at, &frame)| frame != at as i8).count();
    assert!(inverted.abs_diff(512 * 5) <= 128, "{inverted}");
    assert!(prepare(&module.to_bytes()).as_bytes().len() < 140 * 1024);
}

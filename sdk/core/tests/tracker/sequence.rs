use tinpan::Volume;
use tinpan::tracker::{Player, Position, Repeat, TooManyChannels};
use tinpan_songs::module::Module;

use crate::fixture::*;

/// Effects by order, row and channel.
fn song(patterns: u8, effects: &[(usize, usize, usize, u16)]) -> Module {
    let mut module = module(4, patterns, &[]);
    for &(order, row, channel, code) in effects {
        *module.cell(64 * order + row, channel) = effect(code);
    }
    module
}

fn once(module: &Module) -> Vec<(usize, usize)> {
    rows(&mut started(module, Repeat::Once), 1000)
}

fn looping(module: &Module, limit: usize) -> Vec<(usize, usize)> {
    rows(&mut started(module, Repeat::Loop), limit)
}

#[test]
fn speed_acts_at_once_and_zero_is_ignored() {
    let mut player = started(&song(1, &[(0, 0, 0, 0xF02), (0, 1, 0, 0xF00)]), Repeat::Loop);
    let places = [(); 5].map(|()| {
        player.tick(&mut Log::default());
        (player.position().row, player.position().tick)
    });
    assert_eq!(places, [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)]);
}

#[test]
fn tempo_is_a_tick_late_only_in_protracker() {
    assert_eq!(play(&[effect(0xF20)]).tempos[..2], [125, 32]);
    assert_eq!(play_pc(&[effect(0xF20)]).tempos[..2], [32, 32]);
}

#[test]
fn a_slow_tempo_that_makes_a_song_endless_is_a_long_row() {
    let duration = |patterns| {
        prepare(&song(patterns, &[(0, 0, 0, 0xF20), (0, 1, 0, 0xF06)]).to_bytes()).duration_ms()
    };
    assert_eq!(duration(20), (20 * 64 * 6 + 32 - 6) * 20);
    assert_eq!(duration(1), 29_942);
}

#[test]
fn a_break_takes_its_row_in_decimal() {
    let module = song(3, &[(0, 1, 0, 0xD62), (1, 63, 0, 0xD64), (2, 0, 0, 0xD00)]);
    assert_eq!(once(&module), [(0, 0), (0, 1), (1, 62), (1, 63), (2, 0)]);
}

#[test]
fn a_jump_forgets_a_break_to_its_left_but_not_to_its_right() {
    assert_eq!(once(&song(3, &[(0, 0, 0, 0xD05), (0, 0, 1, 0xB02)]))[1], (2, 0));
    assert_eq!(once(&song(3, &[(0, 0, 1, 0xD05), (0, 0, 0, 0xB02)]))[1], (2, 5));
}

#[test]
fn a_break_with_a_row_delay_skips_its_target() {
    assert_eq!(
        once(&song(2, &[(0, 0, 0, 0xEE1), (0, 0, 1, 0xD00)]))[..3],
        [(0, 0), (0, 0), (1, 1)]
    );
}

#[test]
fn pattern_loops_nest_and_run_again_when_the_song_repeats() {
    let loops = [(0, 1, 0, 0xE60), (0, 1, 1, 0xE60), (0, 2, 0, 0xE62)];
    let module = song(1, &[&loops[..], &[(0, 3, 1, 0xE61), (0, 4, 0, 0xB00)]].concat());
    let pass = [0, 1, 2, 1, 2, 1, 2, 3, 1, 2, 1, 2, 1, 2, 3, 4].map(|row| (0, row));
    assert_eq!(once(&module), pass);
    assert_eq!(looping(&module, 48), [pass; 3].concat());
}

#[test]
fn an_endless_pattern_loop_ends_a_song_played_once() {
    let module = song(1, &[(0, 1, 0, 0xE61), (0, 3, 0, 0xE61)]);
    assert_eq!(once(&module), [0, 1, 0, 1, 2, 3, 0, 1].map(|row| (0, row)));
    assert_eq!(looping(&module, 16)[8..], [2, 3, 0, 1, 2, 3, 0, 1].map(|row| (0, row)));
}

#[test]
fn a_loop_runs_out_before_a_break_or_jump_on_its_row() {
    for exit in [0xD00, 0xB01] {
        let module = song(2, &[(0, 1, 0, 0xE61), (0, 1, 1, exit)]);
        assert_eq!(once(&module)[..5], [(0, 0), (0, 1), (0, 0), (0, 1), (1, 0)]);
    }
}

#[test]
fn a_loop_left_unfinished_does_not_hide_the_end() {
    let module = song(2, &[(0, 0, 0, 0xE63), (0, 0, 1, 0xD00), (1, 0, 0, 0xB01)]);
    assert!(once(&module).len() < 8);
}

#[test]
fn a_song_repeats_from_its_restart_position() {
    let mut module = song(2, &[]);
    for (restart, order) in [(1, 1), (0x7F, 0)] {
        module.restart = restart;
        assert_eq!((once(&module).len(), looping(&module, 129)[128]), (128, (order, 0)));
    }
}

#[test]
fn a_song_that_starts_over_has_its_first_speed_and_tempo() {
    let trace = trace(&song(1, &[(0, 63, 0, 0xF01), (0, 62, 0, 0xF50)]), 63 * 6 + 2);
    assert_eq!(trace.tempos[63 * 6..], [0x50, 125]);
}

#[test]
fn a_jump_back_into_a_pattern_ends_or_repeats() {
    let module = song(1, &[(0, 3, 0, 0xB00), (0, 3, 1, 0xD02)]);
    assert_eq!(once(&module).len(), 4);
    assert_eq!(looping(&module, 9), [0, 1, 2, 3, 2, 3, 2, 3, 2].map(|row| (0, row)));
}

#[test]
fn the_end_leaves_the_voices_for_their_owner_to_fade() {
    let mut player = started(&module(4, 1, &[note(C2, LOOPED, 0xD00)]), Repeat::Once);
    for _ in 0..6 {
        assert_eq!(player.tick(&mut Log::default()), Some(125));
    }
    let mut log = Log::default();
    assert_eq!([player.tick(&mut log), player.tick(&mut log)], [None; 2]);
    assert_eq!(log.0, []);
    assert_eq!((player.is_playing(), player.channel_volume(0)), (false, Volume::SILENT));
}

#[test]
fn stop_is_immediate_even_in_a_delayed_row() {
    let mut player = started(&song(1, &[(0, 0, 0, 0xEE5)]), Repeat::Loop);
    player.tick(&mut Log::default());
    player.stop();
    assert_eq!((player.tick(&mut Log::default()), player.seek(0)), (None, false));
}

#[test]
fn a_seek_has_the_speed_and_tempo_of_that_place_and_sends_all_afresh() {
    let mut module = song(3, &[(0, 9, 1, 0xF01), (1, 9, 1, 0xF90)]);
    [0, 128].into_iter().for_each(|row| *module.cell(row, 0) = note(C2, LOOPED, 0));
    let (mut player, mut at_start, mut log) =
        (started(&module, Repeat::Loop), Log::default(), Log::default());
    player.tick(&mut at_start);
    assert!(!player.seek(3) && player.seek(2));
    assert_eq!(player.position(), Position { order: 2, row: 0, tick: 0 });
    assert_eq!(player.tick(&mut log), Some(0x90));
    assert_eq!(log.0, at_start.0);
    player.tick(&mut log);
    assert_eq!(player.position(), Position { order: 2, row: 1, tick: 0 });
}

#[test]
fn a_seek_finds_a_tune_that_the_first_never_reaches() {
    let mut player = started(&song(2, &[(0, 0, 0, 0xB00), (1, 1, 0, 0xB01)]), Repeat::Loop);
    player.seek(1);
    assert_eq!(rows(&mut player, 4), [(1, 0), (1, 1), (1, 0), (1, 1)]);
}

#[test]
fn songs_have_from_1_to_32_channels() {
    for channels in 1..=32 {
        let mut module = module(channels, 1, &[]);
        *module.cell(0, channels - 1) = note(C2, LOOPED, 0xA01);
        let mut player = started(&module, Repeat::Loop);
        rows(&mut player, 2);
        assert_eq!(player.channel_volume(channels - 1), Volume::new(4 * 59));
    }
    let mut wide = module(8, 1, &[]);
    *wide.cell(0, 5) = effect(0xC20);
    let refusal = Player::<4>::new().start(&prepare(&wide.to_bytes()));
    assert_eq!(refusal, Err(TooManyChannels { needed: 6, available: 4 }));
}

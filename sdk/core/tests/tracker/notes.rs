use tinpan::tracker::{Command, Repeat};

use crate::fixture::Event::{Start, Stop, Swap};
use crate::fixture::*;

#[test]
fn only_changes_are_sent() {
    let cells = [note(C2, LOOPED, 0), note(0, LOOPED, 0xC40), effect(0xA10), note(C2, 0, 0)];
    let (mut player, mut log) = (started(&module(4, 1, &cells), Repeat::Loop), Log::default());
    player.tick(&mut Log::default());
    for _ in 1..24 {
        player.tick(&mut log);
    }
    assert!(matches!(log.0[..], [(0, Command::Start { .. })]), "{:?}", log.0);
}

#[test]
fn an_empty_instrument_stops_the_voice() {
    let trace = play(&[note(C2, LOOPED, 0), note(C2, EMPTY, 0)]);
    assert_eq!(trace.events, [(0, Start(LOOPED, 0)), (6, Stop)]);
}

#[test]
fn protracker_swaps_samples_on_a_lone_instrument_or_a_portamento() {
    let cells = [note(C2, LOOPED, 0), note(0, QUIET, 0), note(C3, SHARP, 0x301), note(0, EMPTY, 0)];
    let trace = play(&cells);
    assert_eq!(trace.events[1..], [(6, Swap(QUIET)), (12, Swap(SHARP)), (18, Swap(EMPTY))]);
    assert_eq!((trace.volumes[6], trace.periods[12]), (20, C2));
}

#[test]
fn other_trackers_keep_the_sample_until_the_next_note() {
    let trace = play_pc(&[note(C2, LOOPED, 0), note(0, QUIET, 0), note(C2, 0, 0)]);
    assert_eq!(trace.events, [(0, Start(LOOPED, 0)), (12, Start(QUIET, 0))]);
    assert_eq!(trace.volumes[6], 20);
}

#[test]
fn a_run_of_lone_instruments_is_meant_as_swaps_in_any_tracker() {
    let [a, b] = [QUIET, LOOPED].map(|instrument| note(0, instrument, 0));
    assert_eq!(play_pc(&[note(C2, LOOPED, 0), a, b, a, b]).events[1], (6, Swap(QUIET)));
}

#[test]
fn an_instrument_before_any_note_plays_nothing() {
    assert_eq!(play(&[note(0, LOOPED, 0), note(C2, 0, 0)]).events, [(6, Start(LOOPED, 0))]);
}

#[test]
fn offsets_are_remembered_and_stack_only_in_protracker() {
    let cells = [
        note(C2, ONE_SHOT, 0x902),
        note(C2, 0, 0),
        note(C2, ONE_SHOT, 0x900),
        note(C2, ONE_SHOT, 0),
    ];
    let starts =
        |offsets: [u32; 4]| [0, 1, 2, 3].map(|row| (6 * row, Start(ONE_SHOT, offsets[row])));
    assert_eq!(play(&cells).events, starts([512, 1024, 512, 0]));
    assert_eq!(play_pc(&cells).events, starts([512, 0, 512, 0]));
}

#[test]
fn retrigger_counts_from_the_start_of_each_row() {
    let trace = play(&[note(C2, ONE_SHOT, 0xE92), effect(0xE94), effect(0xE90)]);
    assert_eq!(trace.events, [0, 2, 4, 6, 10].map(|tick| (tick, Start(ONE_SHOT, 0))));
}

#[test]
fn a_delayed_note_takes_its_volume_at_once() {
    let trace = play(&[note(C2, LOOPED, 0), note(C3, QUIET, 0xED2)]);
    assert_eq!(trace.events[1..], [(6, Swap(QUIET)), (8, Start(QUIET, 0))]);
    assert_eq!((trace.volumes[6], &trace.periods[6..9]), (20, &[C2, C2, C3][..]));
}

#[test]
fn other_trackers_delay_the_instrument_with_the_note() {
    let trace = play_pc(&[note(C2, QUIET, 0), note(C3, LOOPED, 0xED2)]);
    assert_eq!(trace.events[1..], [(8, Start(LOOPED, 0))]);
    assert_eq!(trace.volumes[6..9], [20, 20, 64]);
}

#[test]
fn a_note_delayed_past_its_row_only_bends_the_next_in_protracker() {
    let cells = [note(C2, LOOPED, 0), note(C3, 0, 0xED6), effect(0)];
    let trace = play(&cells);
    assert_eq!((trace.events.len(), trace.periods[11], trace.periods[12]), (1, C2, C3));
    assert_eq!(play_pc(&cells).periods[12], C2);
}

#[test]
fn a_row_delay_repeats_effects_but_not_the_note() {
    let delayed = |cell| {
        let mut module = module(4, 1, &[cell]);
        *module.cell(0, 3) = effect(0xEE1);
        trace(&module, 13)
    };
    let trace = delayed(note(C2, QUIET, 0xEA2));
    assert_eq!(trace.events, [(0, Start(QUIET, 0))]);
    assert_eq!(trace.volumes, [&[22; 6][..], &[24; 7]].concat());
    assert_eq!(delayed(note(C2, QUIET, 0x101)).periods[12], C2 - 11);
    assert_eq!(delayed(note(C2, QUIET, 0xED1)).events, [1, 7].map(|tick| (tick, Start(QUIET, 0))));
}

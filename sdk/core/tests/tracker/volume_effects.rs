use tinpan::Pan;
use tinpan::tracker::{Command, Repeat};

use crate::fixture::*;

#[test]
fn an_instrument_number_resets_the_volume_and_a_bare_note_does_not() {
    let trace = play(&[note(C2, QUIET, 0xC7F), note(C3, 0, 0), note(0, QUIET, 0), effect(0xC05)]);
    assert_eq!(trace.volumes, [[64; 6], [64; 6], [20; 6], [5; 6]].concat());
}

#[test]
fn volume_slides_stop_at_both_ends_and_prefer_up() {
    let trace = play(&[note(C2, QUIET, 0xA06), effect(0xAF1), effect(0xA00)]);
    assert_eq!(trace.volumes, [[20, 14, 8, 2, 0, 0], [0, 15, 30, 45, 60, 64], [64; 6]].concat());
}

#[test]
fn fine_volume_slides_act_once() {
    let trace = play(&[note(C2, QUIET, 0xEA3), effect(0xEB5)]);
    assert_eq!(trace.volumes, [[23; 6], [18; 6]].concat());
}

#[test]
fn tremolo_swings_round_the_volume_and_then_lets_go() {
    let cells = [note(C2, QUIET, 0x788), effect(0x700), effect(0)];
    assert_eq!(play(&cells).volumes[..13], [20, 20, 42, 51, 42, 20, 20, 0, 0, 0, 20, 42, 20]);
    assert_eq!(play_pc(&cells).volumes[6], 0);
}

#[test]
fn tremolo_has_ramp_and_square_waves() {
    let wave = |wave| play(&[effect(wave), note(C2, QUIET, 0x782)]).volumes.split_off(7);
    assert_eq!(wave(0xE71), [20, 22, 24, 26, 20]);
    assert_eq!(wave(0xE72), [27, 27, 27, 27, 13]);
}

#[test]
fn a_note_is_cut_on_its_tick() {
    let cut = |effect| play(&[note(C2, LOOPED, effect)]).volumes;
    assert_eq!([cut(0xEC0), cut(0xEC2), cut(0xEC6)], [[0; 6], [64, 64, 0, 0, 0, 0], [64; 6]]);
}

#[test]
fn channels_start_left_right_right_left() {
    let mut log = Log::default();
    let mut module = module(6, 1, &[]);
    *module.cell(1, 5) = effect(0xC20);
    started(&module, Repeat::Loop).tick(&mut log);
    log.0.retain(|(_, command)| *command != Command::Stop);
    let pans = [Pan::LEFT, Pan::RIGHT, Pan::RIGHT, Pan::LEFT, Pan::LEFT, Pan::RIGHT];
    assert_eq!(log.0, pans.map(Command::Pan).into_iter().enumerate().collect::<Vec<_>>());
}

fn pans(effects: [u16; 3]) -> [i16; 3] {
    let trace = play(&effects.map(effect));
    [0, 6, 12].map(|tick| trace.pans[tick])
}

#[test]
fn pans_have_four_seven_or_eight_bits() {
    assert_eq!(pans([0xE8F, 0xE80, 0xE85]), [128, -128, -43]);
    assert_eq!(pans([0x880, 0x820, 0x8A4]), [128, -64, 0]);
    assert_eq!(pans([0x8FF, 0x820, 0x880]), [128, -96, 0]);
}

#[test]
fn small_pans_are_sync_marks_in_protracker_songs() {
    assert_eq!(pans([0x801, 0x82F, 0xE82]), [-128; 3]);
    assert_eq!(play_pc(&[effect(0x810)]).pans[0], -112);
}

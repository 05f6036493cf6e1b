use crate::fixture::*;

#[test]
fn arpeggio_cycles_and_then_lets_go() {
    let trace = play(&[note(C2, LOOPED, 0x047), effect(0)]);
    assert_eq!(trace.periods[..7], [428, 339, 285, 428, 339, 285, 428]);
}

#[test]
fn arpeggio_after_a_slide_starts_from_the_next_note_up() {
    let trace = play(&[note(C2, LOOPED, 0x102), effect(0x001)]);
    assert_eq!(trace.periods[6..9], [418, 404, 381]);
}

#[test]
fn protracker_arpeggio_wraps_past_the_top_note() {
    let cells = [note(113, LOOPED, 0x012)];
    assert!(matches!(play(&cells).periods[..3], [113, 16_000..=16_384, 856]));
    assert_eq!(play_pc(&cells).periods[..3], [113, 107, 101]);
}

#[test]
fn slides_skip_the_first_tick_and_have_no_memory() {
    let trace = play(&[note(C2, LOOPED, 0x103), effect(0x100), effect(0x201)]);
    assert_eq!(trace.periods[..6], [428, 425, 422, 419, 416, 413]);
    assert_eq!(trace.periods[6..], [413, 413, 413, 413, 413, 413, 413, 414, 415, 416, 417, 418]);
}

#[test]
fn slides_stop_at_the_trackers_limits() {
    let cells = [note(C2, LOOPED, 0x1FF), effect(0x2FF)];
    let ends = |trace: Trace| (trace.periods[5], trace.periods[11]);
    assert_eq!(ends(play(&cells)), (113, 856));
    assert_eq!(ends(play_pc(&cells)), (14, 14 + 5 * 255));
}

#[test]
fn fine_slides_act_once() {
    let trace = play(&[note(C2, LOOPED, 0xE13), effect(0xE25)]);
    assert_eq!(trace.periods, [[425; 6], [430; 6]].concat());
}

#[test]
fn portamento_remembers_its_speed_and_stops_on_the_note() {
    let trace = play(&[note(C2, LOOPED, 0), note(381, 0, 0x306), effect(0x300)]);
    assert_eq!(trace.periods[6..], [428, 422, 416, 410, 404, 398, 398, 392, 386, 381, 381, 381]);
    assert_eq!(trace.events, [(0, Event::Start(LOOPED, 0))]);
}

#[test]
fn a_portamento_target_outlives_a_new_note_but_not_its_arrival() {
    let start = note(C2, LOOPED, 0);
    let trace = play(&[start, note(C3, 0, 0x301), start, effect(0x3FF), start, effect(0x300)]);
    assert_eq!((trace.periods[23], trace.periods[35]), (C3, C2));
}

#[test]
fn portamento_with_nothing_playing_starts_the_note() {
    let trace = play(&[note(C3, LOOPED, 0x301)]);
    assert_eq!((trace.periods[5], trace.events[0]), (C3, (0, Event::Start(LOOPED, 0))));
}

#[test]
fn portamento_goes_on_under_a_volume_slide() {
    let trace = play(&[note(C3, LOOPED, 0), note(C2, 0, 0x302), effect(0x504)]);
    assert_eq!(trace.periods[12..], [224, 226, 228, 230, 232, 234]);
    assert_eq!(trace.volumes[12..], [64, 60, 56, 52, 48, 44]);
}

#[test]
fn glissando_rounds_a_portamento_to_semitones() {
    let trace = play(&[note(C2, LOOPED, 0xE31), note(C3, 0, 0x30A)]);
    assert_eq!(trace.periods[7..], [404, 404, 381, 381, 360]);
}

#[test]
fn vibrato_rests_on_the_first_tick_only_in_protracker() {
    let cells = [note(C2, LOOPED, 0x488), effect(0x400), effect(0)];
    let (first, second) = ([428, 428, 439, 443, 439, 428], [417, 413, 417, 428, 439]);
    assert_eq!(play(&cells).periods[..13], [&first[..], &[428], &second, &[428]].concat());
    assert_eq!(play_pc(&cells).periods[..13], [&first[..], &[417], &second, &[428]].concat());
}

#[test]
fn vibrato_keeps_the_half_of_its_setting_that_is_zero() {
    let trace = play(&[note(C2, LOOPED, 0x488), note(C2, 0, 0x404)]);
    assert_eq!(trace.periods[7..], [428, 433, 435, 433, 428]);
}

#[test]
fn vibrato_goes_on_under_a_volume_slide() {
    let trace = play(&[note(C2, QUIET, 0x488), effect(0x620)]);
    assert_eq!(trace.periods[7..], [417, 413, 417, 428, 439]);
    assert_eq!(trace.volumes[6..], [20, 22, 24, 26, 28, 30]);
}

#[test]
fn vibrato_has_ramp_and_square_waves() {
    let wave = |wave| play(&[effect(wave), note(C2, LOOPED, 0x488)]).periods.split_off(7);
    assert_eq!(wave(0xE41), [428, 432, 436, 440, 413]);
    assert_eq!(wave(0xE42), [443, 443, 443, 443, 413]);
}

#[test]
fn a_note_restarts_vibrato_unless_the_wave_runs_free() {
    let wobble = note(C2, LOOPED, 0x488);
    let second_note = |wave| play(&[effect(wave), wobble, wobble]).periods[13];
    assert_eq!((second_note(0xE40), second_note(0xE44)), (428, 417));
}

#[test]
fn finetune_comes_from_the_sample_or_the_effect() {
    let trace =
        play(&[note(C2, SHARP, 0), note(C2, SHARP, 0xE58), note(C3, 0, 0), note(C2, LOOPED, 0)]);
    assert_eq!([0, 6, 12, 18].map(|tick| trace.periods[tick]), [416, 453, 227, 428]);
}

#[test]
fn notes_beyond_the_amigas_range_play() {
    let trace = play(&[note(1712, LOOPED, 0), note(57, LOOPED, 0)]);
    assert_eq!((trace.periods[0], trace.periods[6]), (1712, 56));
}

#[test]
fn effects_with_no_note_make_no_pitch() {
    let trace = play(&[0x047, 0x110, 0x210, 0x310, 0x488, 0xE12, 0xE91].map(effect));
    assert_eq!((trace.periods, trace.events), (vec![0; 42], vec![]));
}

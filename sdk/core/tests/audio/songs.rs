//! A song's transport, its events, and a second song.

use tinpan::tracker::{Position, Repeat, TooManyChannels};
use tinpan::{Audio, Deck, Event, Ratio, SecondSongError, Volume};
use tinpan_songs::module::{Cell, Sample};

use crate::support::*;

type Stereo = Audio<'static, Exact<[i16; 2]>, 8>;

const PATTERN: usize = 64 * ROW;

fn steady(patterns: u8) -> Stereo {
    let mut audio = stereo();
    audio.play_song(&song(&steady_module(4, patterns).to_bytes()));
    audio
}

fn events(audio: &mut Stereo, frames: usize) -> Vec<(usize, Event)> {
    let mut events = Vec::new();
    audio.render_with(&mut vec![[0; 2]; frames], |event, frame| events.push((frame, event)));
    events
}

fn row(order: usize, row: usize) -> Event {
    Event::Row(Position { order, row, tick: 0 })
}

fn last(audio: &mut Stereo, frames: usize) -> [i16; 2] {
    render(audio, frames).pop().unwrap()
}

/// One pattern with a steady level on the right.
fn right_hand_song() -> tinpan::Song<'static> {
    let mut module = steady_module(2, 1);
    *module.cell(0, 1) = std::mem::take(module.cell(0, 0));
    song(&module.to_bytes())
}

#[test]
fn a_song_loops_or_ends_on_the_very_frame() {
    let mut audio = steady(1);
    assert_eq!(events(&mut audio, PATTERN + 1).pop(), Some((PATTERN, row(0, 0))));
    let mut audio = steady(1);
    audio.set_song_repeat(Repeat::Once);
    assert_eq!(audio.render(&mut vec![[0; 2]; 2 * PATTERN]), PATTERN);
    assert!(!audio.is_song_playing());
}

#[test]
fn tempo_is_exact_at_any_bpm_and_scale() {
    for (bpm, (times, per)) in [(125, (1, 1)), (33, (1, 1)), (137, (3, 2)), (255, (1, 4))] {
        let mut module = steady_module(6, 4);
        *module.cell(0, 1) = Cell::effect(0xF00 | bpm);
        let mut audio = stereo::<8>();
        audio.set_song_repeat(Repeat::Once);
        audio.set_song_tempo(Ratio::new(times, per));
        audio.play_song(&song(&module.to_bytes()));
        let exact = 4.0 * 64.0 * 6.0 * 2.5 * 8000.0 * f64::from(per) / f64::from(bpm * times);
        let frames = audio.render(&mut vec![[0; 2]; 1_000_000]);
        assert!((frames as f64 - exact).abs() <= 1.0, "{bpm} BPM: {frames}, not {exact}");
    }
}

#[test]
fn a_note_has_the_pal_pitch_times_the_scale() {
    let mut module = steady_module(4, 1);
    let square = [[100; 16], [-100; 16]].concat();
    module.samples[0] = Sample { frames: square, ..module.samples[0].clone() };
    for semitones in [0, 7, -12] {
        let mut audio = stereo::<8>();
        audio.play_song(&song(&module.to_bytes()));
        render(&mut audio, 100);
        audio.set_song_pitch(Ratio::semitones(semitones));
        let out = render(&mut audio, 7 * 8000);
        let edges = out.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64;
        let exact = 7.0 * 3_546_895.0 / 428.0 / 16.0 * 2_f64.powf(f64::from(semitones) / 12.0);
        assert!((edges - exact).abs() <= 1.0, "{edges} edges, not {exact}");
    }
}

#[test]
fn a_pause_loses_nothing() {
    let (mut paused, mut straight) = (stereo::<8>(), stereo::<8>());
    for audio in [&mut paused, &mut straight] {
        audio.play_song(&bundled("chip.mod"));
        render(audio, 5555);
    }
    paused.pause_song();
    assert_eq!(last(&mut paused, 7777), [0, 0]);
    assert_eq!(paused.channel_volume(0), Volume::SILENT);
    paused.resume_song();
    assert_eq!(render(&mut paused, 9000)[200..], render(&mut straight, 9000)[200..]);
}

#[test]
fn a_seek_is_at_once_and_a_queued_jump_waits_for_the_pattern() {
    let mut audio = steady(4);
    render(&mut audio, 1234);
    assert!(!audio.seek_song(4) && !audio.queue_song_jump(4));
    assert!(audio.queue_song_jump(2));
    assert_eq!(events(&mut audio, PATTERN).iter().nth_back(1), Some(&(PATTERN - 1234, row(2, 0))));
    assert_eq!(last(&mut audio, 1), [STEADY, 0], "the note rings on");
    assert!(audio.seek_song(1));
    assert_eq!(events(&mut audio, ROW + 1), [(0, row(1, 0)), (ROW, row(1, 1))]);
    assert_eq!(audio.song_position(), Position { order: 1, row: 1, tick: 0 });
}

#[test]
fn a_queued_jump_lets_a_pattern_loop_finish_and_leaves_a_one_pattern_song() {
    let mut module = steady_module(4, 2);
    *module.cell(1, 1) = Cell::effect(0xE61);
    *module.cell(2, 1) = Cell::effect(0xB00);
    let mut audio = stereo();
    audio.play_song(&song(&module.to_bytes()));
    for _ in 0..2 {
        audio.seek_song(0);
        audio.queue_song_jump(1);
        let rows: Vec<_> =
            events(&mut audio, 6 * ROW).into_iter().map(|(_, event)| event).collect();
        assert_eq!(rows, [row(0, 0), row(0, 1), row(0, 0), row(0, 1), row(0, 2), row(1, 0)]);
    }
}

#[test]
fn markers_come_with_their_row() {
    let mut module = steady_module(4, 1);
    *module.cell(1, 2) = Cell::effect(0xE07);
    let mut audio = stereo();
    audio.play_song(&song(&module.to_bytes()));
    let expected =
        [(0, row(0, 0)), (ROW, row(0, 1)), (ROW, Event::Marker(7)), (2 * ROW, row(0, 2))];
    assert_eq!(events(&mut audio, 3 * ROW), expected);
}

#[test]
fn a_fade_takes_its_time_and_a_fade_out_ends_the_song() {
    let mut audio = steady(1);
    audio.fade_song(Volume::SILENT, 0);
    audio.fade_song(Volume::FULL, 2000);
    assert!(last(&mut audio, 8000)[0].abs_diff(STEADY / 2) < 100);
    assert_eq!(last(&mut audio, 8000), [STEADY, 0]);
    audio.fade_out_song(1000);
    assert_eq!(events(&mut audio, 9000).pop(), Some((8000 - TICK, Event::End)));
    audio.play_song(&song(&steady_module(4, 1).to_bytes()));
    assert_eq!(last(&mut audio, 300), [STEADY, 0]);
    audio.fade_out_song(0);
    assert_eq!(events(&mut audio, TICK), [(20, Event::End)]);
}

#[test]
fn two_songs_sound_as_the_sum_of_each_alone() {
    let (first, second) = (bundled("4ch.mod"), bundled("chip.mod"));
    let mut alone = [first, second].map(|song| {
        let mut audio = stereo::<8>();
        audio.set_music_volume(Volume::percent(50));
        audio.play_song(&song);
        audio
    });
    let mut both = stereo::<8>();
    both.set_music_volume(Volume::percent(50));
    both.add_deck(Box::leak(Box::default()));
    both.play_song(&first);
    render(&mut both, 777);
    render(&mut alone[0], 777);
    both.play_second_song(&second, Repeat::Loop).unwrap();
    let [first, second] = alone.each_mut().map(|audio| render(audio, 40_000));
    let frames = render(&mut both, 40_000).into_iter().zip(first).zip(second).enumerate();
    // Just after either song's tick, the steps of both are smoothed as one.
    for (_, ((both, first), second)) in frames.filter(|(frame, _)| frame % TICK >= 96) {
        assert!((0..2).all(|side| both[side].abs_diff(first[side] + second[side]) <= 1));
    }
}

#[test]
fn a_jingle_ducks_the_song_until_it_is_over() {
    let mut audio = steady(2);
    audio.add_deck(Box::leak(Box::default()));
    audio.play_jingle(&right_hand_song()).unwrap();
    assert_eq!(last(&mut audio, 2000), [STEADY / 4, STEADY]);
    assert_eq!(last(&mut audio, PATTERN + 2000), [STEADY, 0]);
    assert!(!audio.is_second_song_playing());

    audio.play_jingle(&right_hand_song()).unwrap();
    render(&mut audio, 2000);
    audio.stop_second_song();
    assert_eq!(last(&mut audio, 4000), [STEADY, 0]);

    audio.play_jingle(&right_hand_song()).unwrap();
    render(&mut audio, 2000);
    audio.stop_second_song();
    audio.play_song(&song(&steady_module(4, 1).to_bytes()));
    assert_eq!(last(&mut audio, 200), [STEADY, 0], "a new song starts at full volume");
}

#[test]
fn a_song_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut audio = steady(1);
    let [six, ten] = [6, 10].map(|channels| {
        let mut module = steady_module(channels, 1);
        *module.cell(0, channels - 1) = *module.cell(0, 0);
        song(&module.to_bytes())
    });
    assert_eq!(audio.try_play_song(&ten), Err(TooManyChannels { needed: 10, available: 8 }));
    assert_eq!(audio.play_jingle(&six), Err(SecondSongError::NoDeck));
    audio.add_deck(Box::leak(Box::new(Deck::new())));
    let too_many = TooManyChannels { needed: 6, available: 4 };
    assert_eq!(audio.play_jingle(&six), Err(SecondSongError::TooManyChannels(too_many)));
    assert_eq!(last(&mut audio, 2000), [STEADY, 0]);
}

#[test]
fn a_second_song_pauses_alone_and_makes_way_for_a_first_that_needs_its_voices() {
    let mut audio = steady(2);
    audio.add_deck(Deck::new_in(Box::leak(Box::new_uninit())));
    audio.play_second_song_from(&right_hand_song(), Repeat::Loop, 0).unwrap();
    assert_eq!((last(&mut audio, 200), audio.sounding_channels()), ([STEADY, STEADY], 2));
    audio.set_second_song_paused(true);
    assert_eq!((last(&mut audio, 200), audio.sounding_channels()), ([STEADY, 0], 1));
    audio.set_second_song_paused(false);
    assert_eq!(last(&mut audio, 200), [STEADY, STEADY]);

    let mut wider = steady_module(6, 1);
    *wider.cell(0, 4) = *wider.cell(0, 0);
    audio.play_song(&song(&wider.to_bytes()));
    assert!(!audio.is_second_song_playing());
}

#[test]
fn a_skip_reaches_its_row_or_stops_where_the_pattern_does() {
    let mut module = steady_module(4, 1);
    *module.cell(20, 1) = Cell::effect(0xB00);
    let mut audio = steady(1);
    audio.play_song(&song(&module.to_bytes()));
    audio.skip_to_row(10);
    assert_eq!(audio.song_position(), Position { order: 0, row: 10, tick: 0 });
    assert_eq!(last(&mut audio, 100), [STEADY, 0]);
    audio.skip_to_row(30);
    assert_eq!(audio.song_position().row, 0);
}

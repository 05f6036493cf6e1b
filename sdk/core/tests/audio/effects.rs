//! Handles, stealing, volumes and streams.

use tinpan::mixer::stream_bytes;
use tinpan::sample::Depth;
use tinpan::{Effect, Pan, Ratio, Volume};

use crate::support::*;

const FADED: usize = 200;

#[test]
fn a_silent_voice_still_advances() {
    let (source, mut audio) = (noise(1000), mono::<1>());
    let handle = audio.play_with(sound(&source), Effect::new().volume(Volume::SILENT));
    assert_eq!(render(&mut audio, 500), [0; 500]);
    audio.set_volume(handle, Volume::FULL);
    assert_eq!(render(&mut audio, 500)[FADED..], source[500 + FADED..]);
}

#[test]
fn a_handle_steers_pan_volume_and_pitch() {
    let mut audio = stereo::<1>();
    let ramp: Vec<i16> = (0..1000).map(|frame| 1000 + 8 * frame).collect();
    let handle = audio.play(sound(&ramp));
    assert_eq!(render(&mut audio, 1), [[1000, 1000]]);
    audio.set_pan(handle, Pan::new(64));
    assert_eq!(render(&mut audio, 101)[100], [904, 1808]);
    audio.set_pan(handle, Pan::LEFT);
    audio.set_volume(handle, Volume::percent(50));
    audio.set_pitch(handle, Ratio::semitones(12));
    assert_eq!(render(&mut audio, 102)[100..], [[1708, 0], [1716, 0]]);
}

#[test]
fn looping_can_be_turned_off_and_on_at_any_point() {
    for (frames, repeat) in [(30, 10..20), (4000, 1000..3000)] {
        let source = noise(frames);
        let (start, end) = (repeat.start as usize, repeat.end as usize);
        let looped = || source[..start].iter().chain(source[start..end].iter().cycle()).copied();
        let sound = sound_at(Depth::Sixteen, &source, repeat);
        for switch in [0, 5, end - 1, end, 2500, 7777] {
            let mut audio = mono::<1>();
            let handle = audio.play_with(sound, Effect::new().looping());
            render(&mut audio, switch);
            audio.set_looping(handle, false);
            let index =
                if switch < end { switch } else { start + (switch - start) % (end - start) };
            assert_eq!(render(&mut audio, frames - index + 1), [&source[index..], &[0]].concat());

            let handle = audio.play(sound);
            let mut out = render(&mut audio, switch.min(end - 1));
            audio.set_looping(handle, true);
            out.extend(render(&mut audio, 9000));
            assert!(out.iter().copied().eq(looped().take(out.len())), "on at {switch}");
        }
    }
}

#[test]
fn a_stale_handle_does_nothing() {
    let mut audio = mono::<1>();
    let finished = audio.play(sound(&[1; 10]));
    render(&mut audio, 10);
    let stolen = audio.play(level(0));
    audio.play(level(700));
    for stale in [finished, stolen] {
        assert!(!audio.is_playing(stale));
        audio.set_volume(stale, Volume::SILENT);
        audio.set_pan(stale, Pan::LEFT);
        audio.set_pitch(stale, Ratio::new(8, 1));
        audio.set_looping(stale, true);
        audio.stop(stale);
    }
    assert_eq!(render(&mut audio, 8001), [vec![700; 8000], vec![0]].concat());
}

#[test]
fn the_lowest_priority_then_the_oldest_is_stolen() {
    let mut audio = mono::<3>();
    let mut handles = Vec::new();
    for (priority, playing) in [
        (9, &[0][..]),
        (5, &[0, 1]),
        (5, &[0, 1, 2]),
        (5, &[0, 2, 3]),
        (4, &[0, 2, 3]),
        (200, &[0, 3, 5]),
        (9, &[0, 5, 6]),
        (9, &[5, 6, 7]),
    ] {
        handles.push(audio.play_with(level(1), Effect::new().priority(priority)));
        let alive: Vec<_> =
            (0..handles.len()).filter(|&at| audio.is_playing(handles[at])).collect();
        assert_eq!(alive, playing);
    }
}

#[test]
fn a_song_keeps_its_voices_and_effects_make_way_for_it() {
    let mut audio = stereo::<5>();
    let on_the_right = Effect::new().pan(Pan::RIGHT);
    let strong = audio.play_with(level(300), on_the_right.priority(200));
    let weak = audio.play_with(level(50), on_the_right);
    audio.play_song(&song(&steady_module(4, 1).to_bytes()));
    assert!(audio.is_playing(strong) && !audio.is_playing(weak));
    assert_eq!(render(&mut audio, FADED).pop(), Some([STEADY, 300]));
    for _ in 0..10 {
        audio.play_with(level(20), on_the_right.priority(255));
    }
    assert_eq!(render(&mut audio, FADED).pop(), Some([STEADY, 20]));

    audio.stop_song();
    let handles = [(); 5].map(|()| audio.play_with(level(1), Effect::new().priority(255)));
    assert!(handles.into_iter().all(|handle| audio.is_playing(handle)));
}

#[test]
fn a_handle_follows_an_effect_that_made_way_for_a_song() {
    let mut audio = stereo::<5>();
    let ramp: Vec<i16> = (0..100).map(|frame| 8 * frame).collect();
    let handle = audio.play_with(sound(&ramp), Effect::new().pan(Pan::RIGHT));
    audio.play_song(&song(&steady_module(4, 1).to_bytes()));
    audio.set_pitch(handle, Ratio::new(3, 1));
    let right: Vec<_> = render(&mut audio, 3).iter().map(|frame| frame[1]).collect();
    assert_eq!(right, [0, 24, 48]);
    audio.stop(handle);
    assert!(!audio.is_playing(handle));
}

#[test]
fn music_and_effects_have_their_own_volumes() {
    let mut audio = stereo::<5>();
    audio.play_song(&song(&steady_module(4, 1).to_bytes()));
    audio.play_with(level(4000), Effect::new().pan(Pan::RIGHT));
    audio.set_music_volume(Volume::percent(50));
    assert_eq!(render(&mut audio, FADED).pop(), Some([STEADY / 2, 4000]));
    audio.set_effects_volume(Volume::percent(25));
    assert_eq!(render(&mut audio, FADED).pop(), Some([STEADY / 2, 1000]));
}

#[test]
fn a_stream_plays_all_that_it_is_fed_and_silence_when_starved() {
    let source: Vec<i16> = noise(5000).iter().map(|level| level & !0xFF).collect();
    for depth in [Depth::Eight, Depth::Sixteen] {
        let mut audio = mono::<1>();
        let buffer = aligned(&vec![0x55; stream_bytes(300, depth)]);
        let stream = audio.open_stream(buffer, depth, RATE, Effect::new()).ok().unwrap();
        assert_eq!(render(&mut audio, 10), [0; 10]);
        let (mut fed, mut out) = (0, Vec::new());
        while fed < source.len() {
            let room = audio.stream_room(stream);
            let taken = audio.feed(stream, &source[fed..]);
            assert_eq!(taken, room.min(source.len() - fed));
            fed += taken;
            out.extend(render(&mut audio, 1 + fed % 250));
        }
        out.extend(render(&mut audio, 6000 - out.len()));
        assert_eq!(out, [&source[..], &[0; 1000]].concat());
        audio.feed(stream, &[64_i8]);
        assert_eq!(render(&mut audio, 2), [64 << 8, 0]);
    }
}

#[test]
fn a_stream_keeps_its_voice_until_it_is_closed() {
    let (mut audio, song) = (mono::<4>(), song(&steady_module(4, 1).to_bytes()));
    let too_small = aligned(&[0; 8]);
    assert!(audio.open_stream(too_small, Depth::Eight, RATE, Effect::new()).is_err());
    let buffer = aligned(&[0; stream_bytes(64, Depth::Eight)]);
    let stream = audio.open_stream(buffer, Depth::Eight, RATE, Effect::new()).ok().unwrap();
    for _ in 0..8 {
        audio.play_with(level(1), Effect::new().priority(255));
    }
    audio.stop(stream);
    audio.stop_effects();
    assert_eq!(audio.try_play_song(&song).unwrap_err().available, 3);
    assert_eq!(audio.close_stream(stream).unwrap().0.len(), stream_bytes(64, Depth::Eight));
    assert!(audio.close_stream(stream).is_none());
    assert_eq!(audio.try_play_song(&song), Ok(()));
}

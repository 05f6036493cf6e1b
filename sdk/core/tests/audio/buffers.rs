//! Whatever is asked of the mixer, the output does not depend on how it is cut into buffers.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tinpan::mixer::{Arithmetic, Frame, Linear, Packed, Portable, Wide, stream_bytes};
use tinpan::sample::Depth;
use tinpan::tracker::Repeat;
use tinpan::{Audio, Effect, Pan, Ratio, Song, Sound, Volume};
use tinpan_gba_reference::Patterned;
use tinpan_songs::module::{Cell, Module, Sample};

use crate::support::*;

static SOUNDS: LazyLock<[&Sound; 4]> = LazyLock::new(|| {
    [
        (Depth::Eight, 2, 0..0),
        (Depth::Sixteen, 90, 7..10),
        (Depth::Eight, 700, 0..0),
        (Depth::Sixteen, 0, 0..0),
    ]
    .map(|(depth, frames, repeat)| sound_at(depth, &noise(frames), repeat))
});

/// Swaps between tiny loops and a one-shot on every row, at high and low pitches.
static SONG: LazyLock<Song> = LazyLock::new(|| {
    let mut module = Module::new("Swaps", 4, 1);
    for (frames, repeat) in [(8, 4..8), (40, 0..40), (300, 0..0), (900, 100..900)] {
        let frames = noise(frames).into_iter().map(|level| (level >> 8) as i8).collect();
        module.add(Sample { frames, volume: 64, repeat, ..Sample::default() });
    }
    for (row, channel) in (0..64).flat_map(|row| (0..4).map(move |channel| (row, channel))) {
        let period = if row % 8 == 0 { [113, 214, 428, 856][channel] } else { 0 };
        *module.cell(row, channel) = Cell::new(period, 1 + ((row + channel) % 4) as u8, 0xF01);
    }
    in_seven_bits(song(&module.to_bytes()))
});

/// A call, a number for it, and the frames to render afterwards.
type Step = (u8, u32, usize);

fn perform<A: Arithmetic, F: Frame>(steps: &[Step], buffer: usize) -> Vec<F> {
    let mut audio = Audio::<_, 10>::new(Portable::<A, F, Linear>::new(), RATE);
    audio.add_deck(Box::leak(Box::default()));
    let stream_buffer = aligned(&[0; stream_bytes(200, Depth::Eight)]);
    let stream = audio.open_stream(stream_buffer, Depth::Eight, RATE, Effect::new()).ok().unwrap();
    let (mut handles, mut out) = (vec![stream], Vec::new());
    for &(call, number, frames) in steps {
        let handle = handles[number as usize % handles.len()];
        let (volume, pitch) =
            (Volume::new(number as u16 % 300), Ratio::from_bits(number >> (number % 20)));
        match call {
            0 => audio.play_song(&SONG),
            1 => _ = audio.play_jingle(&SONG),
            2 => _ = audio.play_second_song(&SONG, Repeat::Loop),
            3 => audio.pause_song(),
            4 => audio.resume_song(),
            5 => _ = audio.seek_song(0),
            6 => audio.set_song_pitch(pitch),
            7 => audio.set_song_tempo(pitch),
            8 => audio.fade_song(volume, number as u16 % 200),
            9 => audio.fade_out_song(number as u16 % 200),
            10 => audio.mute_channel(number as usize % 40, number & 64 == 0),
            11 => audio.stop(handle),
            12 => audio.set_pitch(handle, pitch),
            13 => audio.set_looping(handle, number & 64 == 0),
            14 => audio.set_volume(handle, volume),
            15 => _ = audio.feed(stream, &noise(number as usize % 300)),
            _ => {
                let effect =
                    Effect::new().volume(volume).pitch(pitch).pan(Pan::new(number as i8 as i16));
                let effect = if call % 2 == 0 { effect } else { effect.looping() };
                handles.push(audio.play_with(SOUNDS[(number >> 8) as usize % 4], effect));
            }
        }
        for start in (0..frames).step_by(buffer) {
            out.extend(render(&mut audio, buffer.min(frames - start)));
        }
    }
    out
}

#[test]
fn stopping_on_a_tick_makes_no_difference() {
    let [mut elastic, mut plain] = [(); 2].map(|()| stereo::<4>());
    for audio in [&mut elastic, &mut plain] {
        audio.play_song(&SONG);
    }
    let mut out = Vec::<[i16; 2]>::new();
    for length in [TICK / 3, TICK - 1, TICK, 3 * TICK].repeat(25) {
        let mut buffer = vec![[0; 2]; length];
        let written = elastic.render_tick(&mut buffer, |_, _| {});
        assert_eq!(written, length.min(TICK - out.len() % TICK));
        out.extend(&buffer[..written]);
    }
    assert!(out == render(&mut plain, out.len()));
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn buffers_make_no_difference(
        steps in prop::collection::vec((0..22_u8, any::<u32>(), 0..700_usize), 1..40),
        buffer in prop_oneof![Just(1_usize), Just(16), 2..400_usize],
    ) {
        prop_assert!(perform::<Wide, i16>(&steps, buffer) == perform::<Wide, i16>(&steps, 1000));
        prop_assert!(perform::<Packed, [i8; 2]>(&steps, buffer) == perform::<Packed, [i8; 2]>(&steps, 1000));

        let whole_blocks = |frames: usize| frames.next_multiple_of(Patterned::GRID);
        let steps: Vec<_> = steps.iter().map(|&(call, number, frames)| (call, number, whole_blocks(frames))).collect();
        prop_assert!(perform::<Patterned, i8>(&steps, whole_blocks(buffer)) == perform::<Patterned, i8>(&steps, 1008));
    }
}

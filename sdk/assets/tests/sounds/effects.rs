//! Sounds as effects: their default rate, and loops in each direction.

use tinpan::mixer::{Mixer, Nearest, Portable, Wide};
use tinpan::sample::Aligned;
use tinpan::{Effect, Sound};

use super::*;

fn frames(sound: &PreparedSound) -> &[i16] {
    let Frames::Sixteen(data) = &sound.data else { panic!("not 16-bit") };
    data
}

#[test]
fn what_the_output_cannot_carry_is_removed_and_a_lower_rate_is_kept() {
    let prepared = |rate, pitch| {
        let file =
            SoundFile::from_bytes(&levels_wav(rate, &[sine(rate, pitch, 4410)], &[])).unwrap();
        let sound = file.prepare_for(Depth::Sixteen, 18_157).unwrap();
        assert_eq!(file.stored_frames(18_157), frames(&sound).len());
        (sound.rate.round(), frames(&sound).iter().map(|it| it.unsigned_abs()).max().unwrap())
    };
    assert!(matches!(prepared(44_100, 15_000.0), (18_157, ..16)));
    assert!(matches!(prepared(44_100, 3000.0), (18_157, 16_300..16_400)));
    assert!(matches!(prepared(8000, 1000.0), (8000, 16_384)));
}

#[test]
fn a_resampled_sound_that_repeats_whole_has_no_seam() {
    for length in [441, 4410, 8820] {
        let file = levels_wav(44_100, &[sine(44_100, 700.0, length)], &[]);
        let sound =
            SoundFile::from_bytes(&file).unwrap().prepare_for(Depth::Sixteen, 18_157).unwrap();
        let twice = 2.0 * (TAU * 700.0 / f64::from(sound.rate.round())).cos();
        for three in frames(&sound)[..sound.frames as usize + 600].windows(3) {
            let error = twice * f64::from(three[1]) - f64::from(three[0]) - f64::from(three[2]);
            assert!(error.abs() < 12.0, "{length}: {error}");
        }
    }
}

/// Plays a ramp whose frame `n` is `n`, and stops its looping after so many frames.
fn played(direction: u32, range: Range<u32>, looping: usize, total: usize) -> Vec<i16> {
    let ramp = (0..2000).map(|frame| f64::from(frame) / 32768.0).collect();
    let file = levels_wav(8000, &[ramp], &directed_sampler(direction, range.start, range.end - 1));
    let prepared = SoundFile::from_bytes(&file).unwrap().prepare(Depth::Sixteen);
    let mut data = Aligned([0; 8000]);
    data.0[..frames(&prepared).len()].copy_from_slice(frames(&prepared));
    let sound = Sound::sixteen_bit(&data, &prepared.layout(), prepared.rate).unwrap();
    let mut mixer = Mixer::<_, 1>::new(Portable::<Wide, i16, Nearest>::new(), prepared.rate);
    let handle = mixer.play_with(&sound, Effect::new().looping());
    let mut out = vec![0; total];
    for piece in out[..looping].chunks_mut(100) {
        mixer.set_looping(handle, true);
        mixer.render(piece);
    }
    mixer.set_looping(handle, false);
    mixer.render(&mut out[looping..]);
    out
}

#[test]
fn loops_play_in_their_direction_and_then_play_out_from_where_they_are() {
    for (start, end) in [(10, 14), (100, 1500), (1990, 2000)] {
        let ping_pong = (start..end - 1).rev().chain(start + 1..end).collect::<Vec<i16>>();
        let turns = [(start..end).collect(), ping_pong, (start..end).rev().collect()];
        for (direction, turn) in turns.iter().enumerate() {
            let looped: Vec<_> = (0..end).chain(turn.iter().copied().cycle()).take(7000).collect();
            for looping in [0, 2001, 2002, 6503] {
                let wanted =
                    looped[..looping].iter().copied().chain(looped[looping]..2000).chain([0]);
                let wanted: Vec<_> = wanted.collect();
                let out = played(direction as u32, start as u32..end as u32, looping, wanted.len());
                assert!(out == wanted, "direction {direction}, loop {start}..{end}, for {looping}");
            }
        }
    }
}

#[test]
fn a_short_ping_pong_loop_keeps_its_pitch_when_the_rate_comes_down() {
    // Half a cosine, which is a whole one there and back.
    let half = (0..=50).map(|frame| (TAU * f64::from(frame) / 100.0).cos() / 2.0).collect();
    let file = SoundFile::from_bytes(&levels_wav(44_100, &[half], &directed_sampler(1, 0, 50)));
    let sound = file.unwrap().prepare_for(Depth::Sixteen, 18_157).unwrap();
    let rate = f64::from(sound.rate.to_bits()) / 256.0;
    let wanted: Vec<_> =
        (0..600).map(|at| 16384.0 * (TAU * 441.0 * f64::from(at) / rate).cos()).collect();
    assert!(rate < 18_157.0 && snr_db(&wanted, frames(&sound)) > 55.0);
}

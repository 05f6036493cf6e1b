//! Sounds in the ADPCM of the Dreamcast's sound chip.

use std::ops::Range;

use tinpan::mixer::{Kernel, Lane, Nearest, Portable, Wide};
use tinpan::recorded::Codec;
use tinpan::recorded::yamaha::{State, Stream};
use tinpan::sample::Aligned;
use tinpan::{Audio, Song, Sound};
use tinpan_assets::MusicOptions;

use super::music::{Mono, RATE, decoded, playing, render, scaled, song_with, tune};
use super::*;

const OPTIONS: MusicOptions = MusicOptions { rate_hz: None, is_stereo: true, codec: Codec::Yamaha };

pub fn song(channels: &[Vec<f64>], more: &[u8]) -> Song<'static> {
    song_with(&levels_wav(RATE, channels, more), Depth::Sixteen, OPTIONS)
}

/// Stands in for sound hardware: it takes each stream that `takes` wants, and plays none.
struct Chip<F>(F);

impl<F: FnMut(&Stream) -> bool> Kernel for Chip<F> {
    type Arithmetic = Wide;
    type Frame = i16;
    type Interpolation = Nearest;
    type Output = [i16];

    fn stream(&mut self, stream: &Stream, _: &mut [Lane], _: usize) -> bool {
        (self.0)(stream)
    }

    unsafe fn mix(&mut self, lanes: &mut [Lane], out: &mut [i16], frames: Range<usize>) -> bool {
        // SAFETY: the caller's promises.
        unsafe { Portable::<Wide, i16, Nearest>::new().mix(lanes, out, frames) }
    }
}

fn decode(state: &mut State, bytes: &[u8]) -> Vec<i16> {
    let level = |code| {
        *state = state.after(code);
        state.level
    };
    bytes.iter().flat_map(|&byte| [byte, byte >> 4]).map(level).collect()
}

/// `docs/dreamcast.md` has this floor.
#[test]
fn it_has_the_stated_snr_and_size() {
    let levels = tune(44_100, 44_100);
    let file = levels_wav(44_100, std::slice::from_ref(&levels), &[]);
    let song = song_with(&file, Depth::Sixteen, OPTIONS);
    let mut audio = Mono::new(Portable::new(), Hertz::new(44_100));
    audio.play_song(&song);
    let snr = snr_db(&scaled(&levels), &render(&mut audio, levels.len()));
    let cost = SoundFile::from_bytes(&file).unwrap().music_cost(Depth::Sixteen, OPTIONS).unwrap();
    assert!(snr > 44.0 && (snr - cost.snr_db.unwrap()).abs() < 0.1, "{snr} dB, {cost:?}");
    assert_eq!(cost.bytes, song.as_bytes().len());
    assert!(cost.bytes < levels.len() * 51 / 100);
}

#[test]
fn a_bridge_sounds_like_the_loops_start_and_ends_in_its_state() {
    for levels in [tune(44_100, 3000), tune(32_000, 3000)] {
        for (start, end) in [(0, 3000), (1001, 2345), (2900, 2964)] {
            let song = song(std::slice::from_ref(&levels), &sampler(start, end - 1));
            let mut snr = 0.0;
            let chip = Chip(|stream: &Stream| {
                let track = &stream.tracks[0];
                let mut state = track.state_at(end);
                let heard = decode(&mut state, bytemuck::cast_slice(track.bridge.unwrap()));
                assert_eq!(state, track.state_at(start + 64));
                // The level jumps at the turn, and takes a few frames to follow.
                snr = snr_db(&scaled(&levels[start as usize..][8..64]), &heard[8..]);
                true
            });
            let mut audio = Audio::<_, 1>::new(chip, Hertz::new(RATE));
            audio.play_song(&song);
            audio.render(&mut [0; 16]);
            assert!(snr > 20.0, "{start}..{end}: {snr} dB");
        }
    }
}

#[test]
fn in_software_it_loops_and_seeks_to_the_frame() {
    for (start, end) in [(0, 9000), (1001, 8345), (8007, 8010)] {
        let song = song(&[tune(44_100, 9000)], &sampler(start as u32, end as u32 - 1));
        let (once, mut audio) = (decoded(&song, 9000), playing(&song));
        let wanted = || once[..end].iter().chain(once[start..end].iter().cycle());
        assert!(render(&mut audio, 20_000).iter().eq(wanted().take(20_000)), "{start}..{end}");
        assert!(audio.seek_song(1));
        assert!(render(&mut audio, 2000)[200..].iter().eq(wanted().skip(8200).take(1800)));
    }
}

#[test]
fn the_decoder_takes_over_where_the_hardware_was() {
    let song = song(&[tune(44_100, 3000)], &sampler(101, 2499));
    let (wanted, mut offers) = (render(&mut playing(&song), 7 * 777), 0);
    let chip = Chip(|_: &Stream| {
        offers += 1;
        offers <= 5
    });
    let (mut audio, mut out) = (Audio::<_, 1>::new(chip, Hertz::new(RATE)), vec![0; 7 * 777]);
    audio.play_song(&song);
    out.chunks_mut(777).for_each(|piece| _ = audio.render(piece));
    assert!(out[..5 * 777].iter().all(|&level| level == 0));
    assert!(out[5 * 777].abs() < 600);
    assert_eq!(out[5 * 777 + 100..], wanted[5 * 777 + 100..]);
    assert_eq!(offers, 6);
}

#[test]
fn an_effect_is_encoded_if_the_chip_can_play_it_and_no_software_mixer_starts_it() {
    let prepared = |levels: Vec<f64>, more: &[u8]| {
        SoundFile::from_bytes(&levels_wav(RATE, &[levels], more)).unwrap().prepare(Depth::Sixteen)
    };
    let levels = sine(RATE, 200.0, 2001);
    let codes = prepared(levels.clone(), &sampler(10, 900)).to_adpcm().unwrap();
    assert!(snr_db(&scaled(&levels), &decode(&mut { State::RESET }, &codes)[..2001]) > 28.0);
    assert!(prepared(levels, &directed_sampler(1, 10, 900)).to_adpcm().is_err());
    assert!(prepared(vec![0.0; 65_535], &[]).to_adpcm().is_err());

    let codes = Aligned([0x77; 52]);
    assert!(Sound::adpcm(&codes, 105, 0..0, Hertz::new(RATE)).is_none());
    let sound = Sound::adpcm(&codes, 104, 0..0, Hertz::new(RATE)).unwrap();
    let mut audio = Audio::<_, 1>::new(Portable::<Wide, i16, Nearest>::new(), Hertz::new(RATE));
    let handle = audio.play(&sound);
    assert!(!audio.is_playing(handle) && sound.frames() == 104);
}

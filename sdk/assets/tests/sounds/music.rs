//! Sounds as recorded music, from the file to the mixer's output.

use tinpan::mixer::{Arithmetic, Frame, Interpolation, Linear, Nearest, Packed, Portable, Wide};
use tinpan::recorded::adpcm::{self, Encoder, Shaping, State};
use tinpan::sample::Aligned;
use tinpan::tracker::Repeat;
use tinpan::{Audio, Deck, Event, Ratio, Song, Sound, SoundLayout, Volume};
use tinpan_assets::{MusicOptions, SongBank, SongFile, SongOptions};

use super::*;

pub const RATE: u32 = 8000;

pub type Mono = Audio<'static, Portable<Wide, i16, Nearest>, 4>;

/// Two notes and their overtones over a little noise, at about a third of full scale.
pub fn tune(rate: u32, frames: usize) -> Vec<f64> {
    let level = |frame: usize| {
        let overtone = |n: f64| {
            let phase = TAU * n * frame as f64 / f64::from(rate);
            ((110.0 * phase).sin() + (277.0 * phase).sin()) / n.powf(1.5)
        };
        let noise = f64::from((frame as u32).wrapping_pow(3).wrapping_mul(0x9E37_79B1) as i32);
        (1..12).map(|n| overtone(n.into())).sum::<f64>() / 4.0 + noise / 2_f64.powi(40)
    };
    (0..frames).map(level).collect()
}

pub fn song_with(file: &[u8], depth: Depth, music: MusicOptions) -> Song<'static> {
    let file = SongFile::from_bytes_with(file, SongOptions { depth, music, ..Default::default() });
    Box::leak(Box::new(file.unwrap())).song()
}

fn song(channels: &[Vec<f64>], more: &[u8]) -> Song<'static> {
    song_with(&levels_wav(RATE, channels, more), Depth::Sixteen, MusicOptions::default())
}

pub fn playing(song: &Song<'static>) -> Mono {
    let mut audio = Audio::new(Portable::new(), Hertz::new(RATE));
    audio.play_song(song);
    audio
}

pub fn render(audio: &mut Mono, frames: usize) -> Vec<i16> {
    let mut out = vec![0; frames];
    audio.render(&mut out);
    out
}

/// All of a song, played once.
pub fn decoded(song: &Song<'static>, frames: usize) -> Vec<i16> {
    let mut audio = playing(song);
    audio.set_song_repeat(Repeat::Once);
    render(&mut audio, frames)
}

pub fn scaled(levels: &[f64]) -> Vec<f64> {
    levels.iter().map(|level| level * 32768.0).collect()
}

/// `docs/recorded-music.md` has these floors.
#[test]
fn it_plays_at_its_own_level_with_the_stated_snr_and_size() {
    let machines =
        [(8084, Depth::Eight, 29.0), (18_157, Depth::Eight, 35.0), (44_100, Depth::Sixteen, 44.0)];
    for (rate, depth, floor) in machines {
        let (levels, music) = (tune(rate, rate as usize), MusicOptions::default());
        let file = levels_wav(rate, std::slice::from_ref(&levels), &[]);
        let song = song_with(&file, depth, music);
        let mut audio = Mono::new(Portable::new(), Hertz::new(rate));
        audio.play_song(&song);
        let snr = snr_db(&scaled(&levels), &render(&mut audio, levels.len()));
        let cost = SoundFile::from_bytes(&file).unwrap().music_cost(depth, music).unwrap();
        assert!(snr > floor && (snr - cost.snr_db.unwrap()).abs() < 0.1, "{snr} dB, {cost:?}");
        assert_eq!(cost.bytes, song.as_bytes().len());
        assert!(cost.bytes < levels.len() * 9 / 16 + 140);
    }
}

#[test]
fn full_scale_edges_do_not_wrap_and_silence_is_silent() {
    let square = (0..4000).map(|frame| if frame / 37 % 2 == 0 { 1.0 } else { -1.0 });
    let treble = (0..4000).map(|frame| (f64::from(frame) * 2.9).sin());
    let levels: Vec<_> = square.chain(treble).chain([0.0; 1000]).collect();
    let out = decoded(&song(std::slice::from_ref(&levels), &[]), levels.len());
    let worst = scaled(&levels)
        .iter()
        .zip(&out)
        .map(|(a, &b)| (a - f64::from(b)).abs())
        .fold(0.0, f64::max);
    assert!(worst < 12_000.0, "{worst}");
    assert_eq!(out[8100..], [0; 900]);
}

#[test]
fn noise_is_shaped() {
    let levels: Vec<i16> = scaled(&tune(44_100, 16_000)).iter().map(|&it| it as i16).collect();
    // The likeness of neighbouring errors: above 0 if they are mostly low, and below if high.
    let lean = |shaping| {
        let mut encoder = Encoder::new(Depth::Sixteen, shaping);
        let (headers, codes): (Vec<_>, Vec<_>) =
            levels.as_chunks().0.iter().map(|it| encoder.block(it)).unzip();
        let mut out = vec![[0_i16; 16]; headers.len()];
        adpcm::decode(&mut State::default(), &headers, &codes, &mut out);
        let errors: Vec<_> =
            out.as_flattened().iter().zip(&levels).map(|(a, b)| f64::from(a - b)).collect();
        errors.windows(2).map(|it| it[0] * it[1]).sum::<f64>()
            / errors.iter().map(|it| it * it).sum::<f64>()
    };
    let leans = [Shaping::High, Shaping::None, Shaping::Masked].map(lean);
    assert!(leans[0] < -0.25 && leans[1].abs() < 0.15 && leans[2] > 0.2, "{leans:?}");
}

#[test]
fn it_loops_to_the_frame_wherever_the_loop_lies() {
    for (start, end) in [(0, 3000), (0, 2992), (16, 1024), (1001, 2345), (7, 10), (2999, 3000)] {
        let song = song(&[tune(RATE, 3000)], &sampler(start as u32, end as u32 - 1));
        let once = decoded(&song, 3000);
        let wanted: Vec<_> = once[..end]
            .iter()
            .chain(once[start..end].iter().cycle())
            .take(10_000)
            .copied()
            .collect();
        assert!(render(&mut playing(&song), wanted.len()) == wanted, "{start}..{end}");
    }
}

#[test]
fn a_ping_pong_loop_is_stored_unfolded() {
    let levels = tune(RATE, 1000);
    let song = song(std::slice::from_ref(&levels), &directed_sampler(1, 100, 899));
    let frames = (0..900).chain((100..899).rev().chain(101..900).cycle()).take(6000);
    let wanted: Vec<_> = frames.map(|frame| levels[frame] * 32768.0).collect();
    assert!(snr_db(&wanted, &render(&mut playing(&song), 6000)) > 28.0);
}

#[test]
fn stereo_keeps_its_sides_unless_mono_is_asked_for() {
    let sides = [tune(RATE, 2000), sine(RATE, 300.0, 2000)];
    let mut audio = Audio::<_, 2>::new(Portable::<Wide, [i16; 2], Linear>::new(), Hertz::new(RATE));
    audio.play_song(&song(&sides, &[]));
    let mut out = [[0; 2]; 2000];
    audio.render(&mut out);
    for (side, levels) in sides.iter().enumerate() {
        assert!(snr_db(&scaled(levels), &out.map(|frame| frame[side])) > 28.0);
    }
    let mono = MusicOptions { is_stereo: false, ..Default::default() };
    assert_eq!(song_with(&levels_wav(RATE, &sides, &[]), Depth::Sixteen, mono).channels(), 1);
    assert_eq!(song(&[sides[0].clone(), sides[0].clone()], &[]).channels(), 1);
}

#[test]
fn played_once_it_ends_on_its_last_frame_and_says_so() {
    let mut audio = playing(&song(&[tune(RATE, 1234)], &sampler(10, 500)));
    audio.set_song_repeat(Repeat::Once);
    let (mut out, mut events) = ([0; 2000], Vec::new());
    assert_eq!(audio.render_with(&mut out, |event, frame| events.push((event, frame))), 1234);
    assert_eq!(events, [(Event::End, 1234)]);
    assert!(!audio.is_song_playing() && out[1500..] == [0; 500]);
}

#[test]
fn it_pauses_seeks_and_fades_without_a_click() {
    let song = song(&[sine(RATE, 51.3, 3 * RATE as usize + 100)], &[]);
    let (once, mut audio) = (decoded(&song, 24_100), playing(&song));
    let mut out = render(&mut audio, 1000);
    audio.pause_song();
    out.extend(render(&mut audio, 500));
    audio.resume_song();
    out.extend(render(&mut audio, 1000));
    assert!(out[1300..1500] == [0; 200] && out[1800..] == once[1300..2000]);

    assert!(audio.seek_song(2) && !audio.seek_song(4) && song.orders() == 4);
    out.extend(render(&mut audio, 4000));
    assert!(out[3000..] == once[16_500..20_000]);
    assert_eq!((audio.song_position().order, audio.song_position().row), (2, 50));

    audio.fade_song(Volume::percent(50), 200);
    out.extend(render(&mut audio, 3000));
    assert!(out[8500..].iter().max().unwrap().abs_diff(8192) < 100);
    audio.fade_out_song(100);
    out.extend(render(&mut audio, 1200));
    assert!(!audio.is_song_playing() && out.ends_with(&[0; 100]));
    let steepest = out.windows(2).map(|pair| pair[0].abs_diff(pair[1])).max().unwrap();
    assert!(steepest < 1100, "{steepest}");
}

#[test]
fn effects_and_jingles_play_over_it() {
    const LAYOUT: SoundLayout = SoundLayout::new(500, 0..0);
    static DATA: Aligned<[i16; LAYOUT.stored_frames()]> = Aligned([1000; _]);
    static STEADY: Sound = Sound::sixteen_bit(&DATA, &LAYOUT, Hertz::new(RATE)).unwrap();
    let (music, jingle) = (song(&[tune(RATE, 20_000)], &[]), song(&[sine(RATE, 200.0, 4000)], &[]));
    let (once, fanfare, mut audio) =
        (decoded(&music, 20_000), decoded(&jingle, 4000), playing(&music));
    audio.play(&STEADY);
    assert!(render(&mut audio, 400).iter().zip(&once).all(|(out, music)| out - music == 1000));
    audio.stop_effects();

    audio.add_deck(Box::leak(Box::new(Deck::new())));
    audio.play_jingle(&jingle).unwrap();
    let out = render(&mut audio, 12_000);
    assert!((2000..4000).all(|at| out[at].abs_diff(fanfare[at] + once[400 + at] / 4) <= 1));
    assert!(!audio.is_second_song_playing() && out[9000..] == once[9400..12_400]);
}

fn cut_up<A: Arithmetic, F: Frame + PartialEq, I: Interpolation>(depth: Depth) {
    let sides = [tune(RATE, 2500), sine(RATE, 300.0, 2500)];
    let song =
        song_with(&levels_wav(RATE, &sides, &sampler(333, 2110)), depth, MusicOptions::default());
    for pitch in [Ratio::ONE, Ratio::new(1, 8), Ratio::semitones(5), Ratio::new(8, 1)] {
        let [whole, pieces @ ..] = [1 << 13, 16, 304, 1008].map(|size| {
            let mut audio = Audio::<_, 4>::new(Portable::<A, F, I>::new(), Hertz::new(RATE));
            audio.add_deck(Box::leak(Box::new(Deck::new())));
            audio.set_song_pitch(pitch);
            audio.play_song(&song);
            audio.play_jingle(&song).unwrap();
            let mut out = vec![F::default(); 1 << 13];
            out.chunks_mut(size).for_each(|piece| _ = audio.render(piece));
            out
        });
        assert!(pieces.iter().all(|out| *out == whole), "{depth:?} at {pitch:?}");
    }
}

#[test]
fn how_the_output_is_cut_into_buffers_makes_no_difference() {
    cut_up::<Wide, [i16; 2], Linear>(Depth::Sixteen);
    cut_up::<Packed, [i8; 2], Nearest>(Depth::Eight);
}

#[test]
fn it_follows_the_songs_pitch() {
    let song = song(&[tune(RATE, 2000)], &[]);
    let (once, mut audio) = (decoded(&song, 2000), playing(&song));
    audio.set_song_pitch(Ratio::new(2, 1));
    assert!(render(&mut audio, 900).iter().eq(once[..1800].iter().step_by(2)));
}

#[test]
fn it_shares_a_bank_with_a_module() {
    let module = SongFile::load(tinpan_songs::assets_dir().join("chip.mod")).unwrap();
    let music = song(&[tune(RATE, 1000)], &[]);
    let bank = SongBank::new(&[module.song(), music]);
    let stored = stored_song(&bank.bytes[bank.starts[1]..]).unwrap();
    assert_eq!(decoded(&stored, 1000), decoded(&music, 1000));
}

fn stored_song(bytes: &[u8]) -> Option<Song<'static>> {
    let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    Song::from_prepared(Aligned::from_bytes(bytemuck::cast_slice(words.leak()))?).ok()
}

#[test]
fn damage_to_any_field_is_safe_to_play() {
    let sides = [tune(RATE, 300), sine(RATE, 300.0, 300)];
    play_damaged(&song(&sides, &[]));
    play_damaged(&super::yamaha::song(&sides, &[]));
}

fn play_damaged(song: &Song) {
    let mut heard = 0;
    for (at, byte) in (4..170).flat_map(|at| [0, 1, 0x7F, 0xFF].map(|byte| (at, byte))) {
        let mut bytes = song.as_bytes().to_vec();
        bytes[at] = byte;
        let Some(song) = stored_song(&bytes) else { continue };
        let mut audio = playing(&song);
        heard += usize::from(render(&mut audio, 700) != [0; 700]);
        audio.seek_song(song.orders().saturating_sub(1));
        audio.set_song_repeat(Repeat::Once);
        render(&mut audio, 700);
        assert!(audio.song_position().row < 100);
    }
    assert!(heard > 400, "{heard}");
}

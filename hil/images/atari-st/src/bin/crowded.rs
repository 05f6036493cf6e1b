//! The fast mixer at 50 kHz in a game's company: a song of 300 KB, effects and c2p, all in 1 MB.
#![no_std]
#![no_main]

use tinpan::sample::Aligned;
use tinpan_atari_st::VBlank;
use tinpan_atari_st::prelude::*;
use tinpan_atari_st::sound::{Audio, Hz50066};
use tinpan_cases::image;
use tinpan_hil_atari_st::{chosen_case, finish};

const PREPARED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/large.song"));
static DATA: Aligned<[u8; PREPARED.len()]> = Aligned(*PREPARED.first_chunk().unwrap());
static SONG: Song = Song::included(&DATA, 0);
static JUMP: Sound = include_sound!("../../../assets/jump.wav");

const _: () = assert!(PREPARED.len() >= 300 * 1024);

type Speakers = Audio<Hz50066, 6>;

#[entry]
fn main(mut atari: Atari) -> ! {
    const PICTURES: u32 = 30;
    chosen_case();
    let mut audio = audio!(atari.sound, voices: 6, rate: Hz50066);
    let mut display = display!(atari.screen);
    atari.palette.set(1, Colour::rgb(15, 8, 0));
    assert!(!is_heard(&mut audio, &mut atari.vblank), "something plays already");
    audio.play(&JUMP);
    assert!(is_heard(&mut audio, &mut atari.vblank), "an effect alone is not heard");

    audio.play_song(&SONG);
    let (start, mut effect) = (VBlank::count(), None);
    for number in 0..PICTURES {
        if number % 10 == 0 {
            assert!(effect.is_none_or(|last| !audio.is_playing(last)), "an effect did not end");
            let handle = *effect.insert(audio.play(&JUMP));
            assert!(audio.is_playing(handle), "an effect got no voice");
        }
        let picture = display.picture();
        picture.fill_area(Area::new(0, 0, 160, 100), picture.ink((number % 2) as u8));
        display.present();
    }
    let microseconds = (VBlank::count() - start) * 19_979;
    defmt::println!("@result pictures={=u32} microseconds={=u32}", PICTURES, microseconds);
    image::report_underruns(audio.underruns());
    assert!(audio.underruns() == 0 && audio.song_position().row > 10, "the song did not keep up");

    // A call that spans a vertical blank loses no sound, and one that spans four is an underrun.
    for (blanks, underruns) in [(1, 0), (4, 1), (1, 1)] {
        atari.vblank.wait();
        audio.lock(|_| (0..blanks).for_each(|_| atari.vblank.wait()));
        assert!(is_heard(&mut audio, &mut atari.vblank), "the song did not go on");
        assert_eq!(audio.underruns(), underruns);
    }
    // More than the CPU can mix must leave the program time to take it back.
    let steep = Effect::new().looping().pan(Pan::new(64)).pitch(Ratio::new(6, 1));
    (0..2).for_each(|_| _ = audio.play_with(&JUMP, steep));
    audio.set_song_tempo(Ratio::new(8, 1));
    (0..5).for_each(|_| atari.vblank.wait());
    audio.stop_effects();
    audio.set_song_tempo(Ratio::ONE);
    (0..10).for_each(|_| atari.vblank.wait());
    let underruns = audio.underruns();
    assert!(underruns > 1, "the mixer was not overloaded");
    assert!(is_heard(&mut audio, &mut atari.vblank) && audio.underruns() == underruns);
    finish(atari.vblank)
}

/// Whether both speakers get sound in the next few video frames.
fn is_heard(audio: &mut Speakers, vblank: &mut VBlank) -> bool {
    (0..4).for_each(|_| vblank.wait());
    let mut frames = [[0; 2]; 500];
    let first = audio.frames_mixed() - frames.len();
    audio.read_mixed(first, &mut frames);
    (0..2).all(|side| frames.iter().any(|frame| frame[side] != 0))
}

//! What the macros store is what the files hold.

use tinpan::mixer::{Linear, Portable, Wide};
use tinpan::{Audio, Song, Sound};
use tinpan_assets::SongFile;

#[test]
fn an_included_song_equals_one_prepared_at_run_time() {
    static SONG: Song = tinpan_macros::song!(tinpan, "../../assets/chip.mod");
    let loaded = SongFile::load(tinpan_songs::assets_dir().join("chip.mod")).unwrap();
    assert!(SONG.as_bytes() == loaded.song().as_bytes());
}

#[test]
fn a_sound_plays_alike_at_either_depth() {
    static NARROW: Sound = tinpan_macros::sound!(tinpan, 8, "../../assets/jump.wav");
    static WIDE: Sound = tinpan_macros::sound!(tinpan, 8, "../../assets/jump.wav", bits = 16);
    let [narrow, wide] = [&NARROW, &WIDE].map(|sound| {
        let mut audio = Audio::<_, 1>::new(Portable::<Wide, [i16; 2], Linear>::new(), sound.rate());
        audio.play(sound);
        let mut out = vec![[0; 2]; 4000];
        audio.render(&mut out);
        out
    });
    assert!(narrow.iter().any(|frame| frame[0] > 8000));
    assert!(narrow == wide);
}

#[test]
fn options_reach_the_preparation() {
    static DEEP: tinpan::Song = tinpan_macros::song!(tinpan, "../../assets/8ch.xm");
    static BANK: [tinpan::Song; 2] = tinpan_macros::song!(
        tinpan,
        8,
        ["../../assets/8ch.xm", "../../assets/4ch.mod",],
        timing = cia
    );
    static SHALLOW: tinpan::Song = tinpan_macros::song!(tinpan, "../../assets/8ch.xm", bits = 8);
    static SLOW: tinpan::Sound =
        tinpan_macros::sound!(tinpan, 8, "../../assets/jump.wav", rate = 8_000);
    static QUIET: tinpan::Song = tinpan_macros::song!(tinpan, "../../assets/4ch.mod", level = -6);
    assert_eq!((BANK[1].gain(), QUIET.gain()), (512, 256));
    assert!(SHALLOW.as_bytes().len() < DEEP.as_bytes().len());
    assert_eq!(BANK.map(|song| song.title()), ["Lamplight Avenue", "Lamplight Alley"]);
    assert_eq!((SLOW.rate().round(), SLOW.frames()), (8000, 2000));
}

#[test]
fn a_sound_comes_down_to_the_outputs_rate_and_can_be_a_song() {
    use tinpan_macros::{song, sound};
    static SOUNDS: [Sound; 3] = [
        sound!(tinpan, output(mono, 8084), 8, "../../assets/jump.wav"),
        sound!(tinpan, output(mono, 18157), 8, "../../assets/jump.wav"),
        sound!(tinpan, output(mono, 8084), 8, "../../assets/jump.wav", rate = 16_000),
    ];
    assert_eq!(SOUNDS.each_ref().map(|sound| sound.rate().round()), [8084, 16_000, 16_000]);

    static SONGS: [tinpan::Song; 2] = song!(
        tinpan,
        output(mono, 8084),
        Fast,
        ["../../assets/chip.mod", "../assets/tests/sounds/files/adpcm_ms.wav"]
    );
    static STEREO: tinpan::Song = song!(
        tinpan,
        output(mono, 8084),
        "../assets/tests/sounds/files/adpcm_ms.wav",
        channels = 2
    );
    let facts = [SONGS[0], SONGS[1], STEREO].map(|song| (song.is_recorded(), song.channels()));
    assert_eq!(facts, [(false, 4), (true, 1), (true, 2)]);
}

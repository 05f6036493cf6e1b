#![no_std]
#![no_main]

use tinpan::sample::{Aligned, Depth};
use tinpan::{Hertz, mixer::stream_bytes};
use tinpan_gba::prelude::*;

// From docs/assets.md:
static SONG: Song = include_song!("assets/title.mod");
static JUMP: Sound = include_sound!("assets/jump.wav");
static VOICE: Sound = include_sound!("assets/voice.wav", bits = 16);
static LEVELS: [Song; 2] = include_song!(["assets/cave.xm", "assets/boss.s3m"]);
// End of the quotation.

static FANFARE: Song = include_song!("assets/boss.s3m");

// From docs/audio.md:
#[entry]
fn main(gba: Gba) -> ! {
    static mut DECK: Deck<8> = Deck::new();
    static mut BUFFER: Aligned<[u8; stream_bytes(1024, Depth::Eight)]> = Aligned([0; _]);
    let mut audio = audio!(gba.sound, voices: 8, rate: Hz18157);
    audio.add_deck(DECK);
    audio.play_song(&SONG);
    _ = audio.play_jingle(&FANFARE);
    // End of the quotation.
    audio.play(&JUMP);
    audio.play(&VOICE);
    assert_eq!(LEVELS[0].channels(), 8);

    audio.stop_second_song();
    let mut fed = 0;
    let mut speak = |#[expect(non_snake_case)] BUFFER| {
        let decoded = [40_i8; 64];
        // From docs/audio.md:
        let Ok(speech) = audio.open_stream(BUFFER, Depth::Eight, Hertz::new(8000), Effect::new()) else { return };
        let taken = audio.feed(speech, &decoded[..]); // at most audio.stream_room(speech)
        // End of the quotation.
        fed = taken;
    };
    speak(BUFFER);
    assert_eq!(fed, 64);

    let (mut vblank, mut flashes) = (gba.vblank, 0);
    while flashes < 2 {
        vblank.wait();
        let (mut flash, start_scene) = (|| flashes += 1, |_| {});
        // From docs/audio.md:
        audio.update_with(|event, _frame| match event {
            Event::Row(position) if position.row % 4 == 0 => flash(),
            Event::Marker(value) => start_scene(value),
            _ => {}
        });
        // End of the quotation.
    }
    defmt::println!("@done");
    loop {
        vblank.wait();
    }
}

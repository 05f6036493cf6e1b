//! Repaints its backdrop for seconds within one frame, and tells of the keys and rows that it gets.
//! If it `STARVES`, it instead starts more effects than the machine can mix.
#![no_std]
#![no_main]

use tinpan_game::prelude::*;

static SONG: Song = include_song!("assets/song.mod");
static ENGINE: Sound = include_sound!("assets/jump.wav", bits = 16);

const STARVES: bool = false;
const VOICES: usize = if STARVES { 48 } else { 4 };
const SLOW_FRAME_ROWS: usize = 18;

#[entry]
fn main(mut machine: Machine) -> ! {
    let mut stage = stage!(machine.screen, vertices: 8, triangles: 8);
    let mut audio = audio!(machine.sound, voices: VOICES);
    audio.play_song(&SONG);
    let mut rows = 0;
    for frame in 0_u32.. {
        if STARVES && frame < 11 {
            for _ in 0..4 {
                audio.play_with(&ENGINE, Effect::new().looping().pitch(Ratio::semitones(46)));
            }
        }
        if STARVES && frame == 40 {
            let channels = (0..4).filter(|&it| audio.channel_volume(it) != Volume::SILENT).count();
            defmt::info!("the game goes on, and so does the song: {}", channels != 0);
        }
        while !STARVES && frame == 2 && audio.song_position().row < SLOW_FRAME_ROWS {
            stage.paint_backdrop(|it| it.fill_area(Area::new(0, 0, 8, 8), it.ink(1)));
        }
        machine.frames.wait_with(&mut audio, |event| {
            if let Event::Row(position) = event {
                assert_eq!(position.row, rows % 64, "a row was lost");
                rows += 1;
            }
        });
        if !STARVES && frame == 2 {
            defmt::info!("the slow frame had its rows: {}", rows > SLOW_FRAME_ROWS);
        }
        for key in Key::ALL.into_iter().filter(|&key| machine.keys.just_pressed(key)) {
            defmt::info!("frame {} has key {} and stick {}", frame, key as u8, machine.keys.stick());
        }
    }
    unreachable!()
}

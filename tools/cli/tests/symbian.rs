//! What the emulated phone's speaker plays beside a game, as QEMU records it.

#[expect(dead_code, reason = "the only command here is `render`")]
mod common;

use common::Sandbox;
use tinpan::Hertz;
use tinpan::mixer::{Nearest, Wide};
use tinpan_assets::SongFile;
use tinpan_build::elf::Elf;
use tinpan_build::{Build, Image, Programs, SoundFormat, Target, files, setup};
use tinpan_emulators::runners::{self, Capture, Job};

fn played(sandbox: &Sandbox, case: &str) -> Vec<i16> {
    let target = Target::named("symbian").unwrap();
    setup::headless(target).unwrap();
    let build = Build::in_workspace(target, target.hil_package, Programs::Binaries, &["image"]);
    let elf = files::read(&build.run(&sandbox.path("built")).unwrap()[0].elf).unwrap();
    let elf = Elf::parse(&elf).unwrap().with_static("TINPAN_CASE", case.as_bytes()).unwrap();
    let job = Job {
        image: Image::write(target, &elf, &sandbox.path("chosen"), "game").unwrap(),
        limit_seconds: 20.0,
        stop_seconds: None,
        capture: Capture { sound: true, ..Capture::default() },
        presses: Vec::new(),
    };
    let run = runners::for_target(target).unwrap().run(&job).unwrap();
    run.transcript.ending.check().unwrap();
    run.captured.sound.unwrap()
}

/// Three seconds of the case's stereo sound, and what `tinpan render` gives for its song.
fn played_and_rendered(case: &str) -> [Vec<[i16; 2]>; 2] {
    let sandbox = Sandbox::new();
    sandbox.succeeds("render 4ch.mod --target symbian --seconds 3 -o rendered.wav");
    let sounds = [played(&sandbox, case), sandbox.wav("rendered.wav").2];
    sounds.map(|samples| samples.as_chunks().0[..48_000].to_vec())
}

/// The runs of at least 10 ms of silence.
fn gaps(frames: &[[i16; 2]]) -> usize {
    frames.split(|&frame| frame != [0; 2]).filter(|silence| silence.len() >= 160).count()
}

#[test]
#[ignore = "needs QEMU; `cargo xtask test` runs it"]
fn with_the_thread_a_busy_game_sounds_as_render_predicts() {
    let [played, rendered] = played_and_rendered("stream/thread/busy-game");
    assert_eq!(played.iter().zip(&rendered).position(|(a, b)| a != b), None);
    assert_eq!(gaps(&played), 0);
}

#[test]
#[ignore = "needs QEMU; `cargo xtask test` runs it"]
fn as_an_active_object_it_has_gaps_until_the_buffer_has_grown() {
    let [played, rendered] = played_and_rendered("stream/active-object/busy-game");
    let (early, late) = played.split_at(24_000);
    assert!(gaps(early) >= 2 && gaps(late) == 0, "{} gaps, then {}", gaps(early), gaps(late));
    let sound = |frames: Vec<[i16; 2]>| frames.into_iter().filter(|&frame| frame != [0; 2]);
    assert!(sound(played).zip(sound(rendered)).all(|(a, b)| a == b), "sound was lost or repeated");
}

#[test]
#[ignore = "needs QEMU; `cargo xtask test` runs it"]
fn another_rate_in_mono_is_played_and_recorded_exactly() {
    let sandbox = Sandbox::new();
    let file = SongFile::load(sandbox.path("4ch.mod")).unwrap();
    let format = SoundFormat::new::<Wide, i16, Nearest>(Hertz::new(44_100));
    let rendered = format.render(&file.song(), Some(1.0)).unwrap();
    assert!(played(&sandbox, "stream/thread/44khz-mono")[..rendered.len()] == rendered);
}

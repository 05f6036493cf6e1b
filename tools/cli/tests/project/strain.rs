//! A game whose frame is very slow, and one whose sound is too much for the machine.

use std::fs;

use tinpan_build::Target;

use crate::user::User;

fn with_program(name: &str) -> User {
    let user = User::of_the_checkout().with_project(name);
    fs::write(user.path("src/main.rs"), include_str!("programs/strained.rs")).unwrap();
    user
}

#[test]
#[ignore = "needs the emulators; `cargo xtask pre-release` runs it"]
fn a_frame_of_two_seconds_loses_no_sound_no_row_and_no_tap() {
    let user = with_program("slow");
    for name in ["gba", "atari-ste", "dreamcast", "symbian", "cortex-m4"] {
        let has_keys = name != "cortex-m4";
        let taps = " --press L@0.5 --press L@0.9 --press Left@1.2 --press L@1.5";
        let log =
            user.plays_for(Target::named(name).unwrap(), 2.5, if has_keys { taps } else { "" }).1;
        assert!(log.contains("the slow frame had its rows: true"), "{name}: {log}");
        let keys: Vec<_> = log.lines().filter_map(|it| it.strip_prefix("INFO frame ")).collect();
        let expected = [
            "2 has key 5 and stick [-127, 0]",
            "2 has key 8 and stick [-127, 0]",
            "3 has key 8 and stick [0, 0]",
            "4 has key 8 and stick [0, 0]",
        ];
        assert_eq!(keys, if has_keys { &expected[..] } else { &[] }, "{name}");
    }
}

#[test]
#[ignore = "needs the emulators; `cargo xtask pre-release` runs it"]
fn an_overloaded_mixer_drops_effects_and_the_game_goes_on() {
    let user = with_program("starved");
    user.edit("STARVES: bool = false", "STARVES: bool = true");
    for name in ["gba", "atari-st", "cortex-m0"] {
        let (success, _, log) = user.run(&format!("run --target {name} --headless --seconds 6"));
        assert!(log.contains("the game goes on, and so does the song: true"), "{name}: {log}");
        assert!(!success && log.contains("the mixer dropped"), "{name}: {log}");
    }
}

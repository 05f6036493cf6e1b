//! `tinpan new`, `build` and `run`, as a user meets them.

mod board;
mod desktop;
mod faults;
mod installed;
mod ordinary;
mod pico;
mod strain;
mod tutorial;
mod user;

use std::fs;

use tinpan_build::TARGETS;
use user::User;

#[test]
fn a_folder_with_files_is_left_alone() {
    let user = User::of_the_checkout();
    fs::write(user.path(".notes"), "mine").unwrap();
    assert!(user.fails("new . --target gba").contains("not empty"));
    assert!(user.fails("new .notes --target gba").contains(".notes"));
    assert!(user.fails("new game --target gba --git no-url").contains("`no-url`"));
    assert!(user.fails("build").contains("tinpan new"));
    assert_eq!(fs::read_dir(user.path("")).unwrap().count(), 1);
    assert_eq!(fs::read(user.path(".notes")).unwrap(), b"mine");
}

#[test]
#[ignore = "needs the emulators; `cargo xtask test` runs it"]
fn one_project_plays_and_draws_on_every_machine() {
    let user = User::of_the_checkout().with_project("every");
    TARGETS.iter().for_each(|target| user.plays_and_draws(target));
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn edits_are_built_and_a_panic_is_shown() {
    let user = User::of_the_checkout().with_project("edits");
    let image = || {
        let report = user.succeeds("build").0;
        assert!(report.contains("\nROM ") && report.contains("\nRAM "), "{report}");
        fs::read(report.lines().next().unwrap().trim_start_matches("image  ")).unwrap()
    };
    let before = image();
    user.replace_asset("ring.obj", "knot.obj");
    assert!(image().len() > before.len());

    // Several video frames go to each picture, and the sound does not suffer.
    user.edit(
        "graphics.draw(",
        "(0..3).for_each(|_| graphics.draw(&RING, &model, Color::WHITE)); graphics.draw(",
    );
    let figures = user.plays(tinpan_build::Target::named("gba").unwrap(), "");
    assert!(figures["fps"].as_f64().unwrap() < 31.0, "{figures}");

    user.edit("let angle", "assert!(machine.frames.milliseconds() < 500, \"too late\"); let angle");
    let errors = user.fails("run --headless");
    assert!(errors.contains("panic: src/main.rs:") && errors.contains("too late"), "{errors}");
}

#[test]
#[ignore = "needs QEMU; `cargo xtask test` runs it"]
fn a_board_is_flashed_and_its_log_is_shown() {
    let user = User::of_the_checkout().with_project("board");
    let log = user.succeeds("run --board qemu-microbit --seconds 3").1;
    assert!(log.contains("Press A for a sound"), "{log}");
    assert!(log.contains("the game has no display, sound output or keys"), "{log}");
}

//! What the Atari's screen shows, and what does not fit its RAM.

use std::process::Command;

use tinpan::c2p::{Layout, Planar};
use tinpan_build::{Image, Target};
use tinpan_cases::{CASES, Job, screen};
use tinpan_emulators::runners::{self, Capture};
use tinpan_emulators::transcript::Ending;

fn hil(folder: &std::path::Path) -> Command {
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.args(["hil", "--out"]).arg(folder);
    xtask
}

/// The screen that a case must end with. Hatari shows a level of 15 as 255.
fn expected_rgb(name: &str) -> Vec<u8> {
    let case = CASES.iter().find(|case| case.name == name).unwrap();
    let Job::Screen(job) = case.job else { panic!("{name} does not draw") };
    let mut words = job.last_screen().unwrap();
    let page = Planar::new(&mut words, Layout::interleaved(320, 200, 4));
    let indices = (0..320 * 200).map(|at| page.pixel(at % 320, at / 320).unwrap());
    indices.flat_map(screen::levels).map(|level| 17 * level).collect()
}

#[test]
#[ignore = "needs Hatari; `cargo xtask test` runs it"]
fn the_screenshot_is_the_expected_picture_in_each_way_of_doubling() {
    let folder = tempfile::tempdir().unwrap();
    // The STE's `c2p/byte` and `c2p/delta` are doubled by the raster.
    for (target, names) in [
        ("atari-st", &["c2p/byte", "c2p/320x200"][..]),
        ("atari-ste", &["c2p/byte", "c2p/byte/blitter", "c2p/byte/movem", "c2p/delta"]),
    ] {
        let cases = names.iter().flat_map(|name| ["--case", name]);
        assert!(
            hil(folder.path()).args(["--target", target]).args(cases).status().unwrap().success()
        );
        let runner = runners::for_target(Target::named(target).unwrap()).unwrap();
        for name in names {
            let stem = folder.path().join(target).join("cases").join(name.replace('/', "_"));
            let [file, elf] = ["prg", "elf"].map(|extension| stem.with_extension(extension));
            let job = runners::Job {
                image: Image { name: name.to_string(), file, elf },
                limit_seconds: 60.0,
                stop_seconds: None,
                capture: Capture { screen: true, ..Capture::default() },
                presses: Vec::new(),
            };
            let run = runner.run(&job).unwrap();
            assert_eq!(run.transcript.ending, Ending::Done);
            let picture = run.captured.screen.unwrap();
            assert_eq!((picture.width, picture.height), (320, 200));
            let wrong = picture.rgb.iter().zip(expected_rgb(name)).position(|(&a, b)| a != b);
            assert_eq!(wrong.map(|at| (at / 3 % 320, at / 3 / 320)), None, "{target} {name}");
        }
    }
}

#[test]
#[ignore = "needs the 68000's compiler; `cargo xtask test` runs it"]
fn an_image_too_big_for_the_machine_is_refused_with_both_sizes() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["--target", "atari-st", "--case", "c2p/byte", "--ram", "512"];
    let output = hil(folder.path()).args(arguments).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success());
    assert!(errors.contains("the program needs ") && errors.contains("has 393216"), "{errors}");
    assert!(errors.contains("SCREENS"), "the largest item is not named: {errors}");
    assert!(!folder.path().join("atari-st/c2p.PRG").exists());
}

//! `cargo xtask hil` fails when it should, and says why.

mod common;

use std::process::Command;

use common::hil;

#[test]
fn a_glob_that_matches_nothing_is_an_error() {
    let (succeeded, errors, results) = hil(&["--case", "mix/*", "--case", "broken/*"]);
    assert!(!succeeded && results.is_empty());
    assert!(errors.contains("no case matches `broken/*`"), "{errors}");
}

#[test]
#[ignore = "needs the emulators; `cargo xtask test` runs it"]
fn each_broken_image_fails_with_its_own_cause() {
    let (succeeded, errors, results) = hil(&["--broken"]);
    assert!(!succeeded);
    for cause in ["hang", "crash", "panic", "checksum"] {
        let name = format!("broken/{cause}");
        let runs: Vec<_> = results.iter().filter(|result| result["case"] == name).collect();
        assert!(!runs.is_empty(), "{name} did not run: {errors}");
        for result in runs {
            assert_eq!(result["status"], "fail", "{result}");
            let reason = result["reason"].as_str().unwrap();
            assert!(reason.starts_with(&format!("{cause}: ")), "{result}");
            assert!(errors.contains(reason), "{errors}");
            assert!(cause != "panic" || reason.contains(".rs:"), "no location in {reason}");
            let is_backstop = reason.contains("real time") || reason.contains("emulator died");
            assert!(!is_backstop, "{result}");
        }
    }
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn figures_repeat_exactly_even_under_the_profiler() {
    let case = ["--target", "gba", "--case", "mix/mono/8v/step1.0"];
    let (succeeded, errors, plain) = hil(&case);
    assert!(succeeded, "{errors}");
    assert!(plain[0]["cycles_per_item"].as_f64().unwrap() > 1.0);
    assert_eq!(hil(&[&case[..], &["--profile"]].concat()).2, plain);
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn the_gate_names_a_kernel_that_was_slowed_on_purpose() {
    let (succeeded, errors, mut results) = hil(&["--broken", "--case", "broken/slow"]);
    assert!(succeeded, "{errors}");
    results[0]["case"] = "mix/mono/8v/step1.0".into();
    let file = tempfile::NamedTempFile::new().unwrap();
    let results = serde_json::json!({"schema": 1, "commit": "", "results": results});
    serde_json::to_writer(&file, &results).unwrap();
    let gate =
        Command::new(env!("CARGO_BIN_EXE_xtask")).arg("gate").arg(file.path()).output().unwrap();
    let errors = String::from_utf8(gate.stderr).unwrap();
    assert!(!gate.status.success());
    assert!(errors.contains("gba mix/mono/8v/step1.0: cycles_per_item is"), "{errors}");
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn the_demo_keeps_its_sound_and_tempo_under_an_effect_in_every_frame() {
    let mut xtask = std::process::Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = xtask.args(["soak", "--target", "gba", "--minutes", "2"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.stdout.starts_with(b"gba: 0 underruns"), "{output:?}");
}

#[test]
#[ignore = "needs QEMU; `cargo xtask test` runs it"]
fn a_program_that_is_loaded_into_ram_counts_towards_it() {
    let (succeeded, errors, results) = hil(&["--target", "symbian", "--case", "demo"]);
    assert!(succeeded, "{errors}");
    let [rom, ram] =
        ["rom_bytes", "ram_bytes"].map(|key| results[0]["showcase"][key].as_u64().unwrap());
    let screen_and_backdrop = 176 * 208 * (4 + 1);
    assert!(ram >= rom + screen_and_backdrop, "{ram} bytes of RAM, with {rom} stored");
}

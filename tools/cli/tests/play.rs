//! `tinpan play` on each machine's emulator.

#[expect(dead_code, reason = "no command here is meant to fail")]
mod common;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use common::Sandbox;
use tinpan_build::{Image, TARGETS};
use tinpan_emulators::media::{check_notes, likeness};
use tinpan_emulators::runners::hatari;

/// Plays and renders with the same arguments, compares the two, and returns the figures.
fn play_as_rendered(sandbox: &Sandbox, shared: &str, more: &str) -> serde_json::Value {
    let figures = sandbox.json(&format!("play {shared} --headless --json --wav played.wav{more}"));
    sandbox.succeeds(&format!("render {shared} -o rendered.wav"));
    let (rate, channels, played) = sandbox.wav("played.wav");
    let (rendered_rate, rendered_channels, rendered) = sandbox.wav("rendered.wav");
    assert_eq!((rate, channels), (rendered_rate, rendered_channels), "{shared}");
    assert_eq!(figures["rate_hz"], rate, "{shared}");
    assert!(rendered.iter().any(|&sample| sample > 4096), "{shared}: nothing to hear");
    assert_eq!(played.len(), rendered.len(), "{shared}");
    if shared.contains("atari") {
        // The plain ST mixes in portions longer than a video frame, so its start is known to 10 ms.
        let milliseconds = if channels == 1 { 10 } else { 1 };
        let reach = milliseconds * rate as usize / 1000 * usize::from(channels);
        let likeness = likeness(&played, &rendered, reach);
        assert!(likeness > 0.9, "{shared}: the correlation is {likeness}");
    } else if shared.contains("dreamcast") {
        check_notes(&played, &rendered).unwrap();
    } else {
        assert_eq!(played.iter().zip(&rendered).position(|(a, b)| a != b), None, "{shared}");
    }
    figures
}

#[test]
#[ignore = "needs the emulators; `cargo xtask pre-release` runs it"]
fn each_machine_plays_what_render_predicts() {
    let sandbox = Sandbox::new();
    fs::rename(sandbox.path("4ch.mod"), sandbox.path("é \"$x\".MOD")).unwrap();
    for target in TARGETS {
        let shared = format!("é~\"$x\".MOD --target {} --seconds 3", target.name);
        let figures = play_as_rendered(&sandbox, &shared, "");
        assert!(Path::new(figures["image"].as_str().unwrap()).is_file());
        assert_eq!(figures["underruns"], 0);
        let [mean, peak] = ["load_mean_pct", "load_peak_pct"].map(|key| figures[key].as_f64());
        assert!(Some(0.0) < mean && mean <= peak && peak < Some(100.0), "{figures}");
    }
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn the_gba_plays_an_ogg_as_render_predicts() {
    let sandbox = Sandbox::new();
    let ogg = tinpan_build::files::sdk_root().join("sdk/assets/tests/sounds/files/tones.ogg");
    fs::copy(ogg, sandbox.path("tones.ogg")).unwrap();
    assert_eq!(play_as_rendered(&sandbox, "tones.ogg --target gba", "")["underruns"], 0);
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn the_gba_plays_what_render_predicts_of_its_fast_mixer() {
    let sandbox = Sandbox::new();
    play_as_rendered(&sandbox, "4ch.mod --target gba --fast --seconds 3", "");
    sandbox.succeeds("render 4ch.mod --target gba --seconds 3 -o exact.wav");
    assert!(sandbox.wav("exact.wav") != sandbox.wav("played.wav"));
}

#[test]
#[ignore = "needs Hatari; `cargo xtask test` runs it"]
fn the_ste_plays_what_render_predicts_of_its_fast_mixer() {
    let sandbox = Sandbox::new();
    let figures = play_as_rendered(&sandbox, "4ch.mod --target atari-ste --fast --seconds 3", "");
    assert_eq!((&figures["rate_hz"], &figures["underruns"]), (&50_066.into(), &0.into()));
    // Were the volume chip left alone, it would be twice as loud at least.
    let power = |name| sandbox.wav(name).2.iter().map(|&it| f64::from(it).powi(2)).sum::<f64>();
    let decibels = 10.0 * (power("played.wav") / power("rendered.wav")).log10();
    assert!(decibels.abs() < 0.5, "{decibels} dB");

    let file = PathBuf::from(figures["image"].as_str().unwrap());
    let image = Image { name: "4ch".into(), elf: file.with_extension("elf"), file };
    let printed_on = |options: &str| {
        let (folder, options) = (tempfile::tempdir().unwrap(), Vec::from_iter(options.split(' ')));
        let output =
            hatari::command(&image, folder.path(), 4.0, &options).unwrap().output().unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    };
    // At a Mega STE's speed, the second of two commands can come while the first is being sent.
    let trace = printed_on("--machine ste --cpuclock 16 --trace dmasound");
    let [left, right] =
        ["left", "right"].map(|side| trace.matches(&format!("new {side} volume")).count());
    assert!(left > 50 && left.abs_diff(right) <= 1, "{left} and {right} volumes");
    // TOS cuts a message off at 40 columns unless `ESC v` comes first.
    let console = printed_on("--machine st");
    assert!(
        console.split_once("\x1bv").is_some_and(|it| it.1.contains("needs an STE")),
        "{console}"
    );
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn the_gba_plays_a_song_to_its_end_and_shows_it() {
    let sandbox = Sandbox::new();
    let figures = play_as_rendered(&sandbox, "chip.mod --target gba", " --screenshot end.png");
    assert_eq!(figures["clock"], "emulated");
    let file = File::open(sandbox.path("end.png")).unwrap();
    let mut png = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(png.info().size(), (240, 160));
    let mut rgb = vec![0; png.output_buffer_size()];
    png.next_frame(&mut rgb).unwrap();
    assert!(rgb.chunks(3).any(|pixel| pixel != &rgb[..3]), "the screen is blank");
}

//! The commands that need no emulator.

mod common;

use std::fs;

use common::Sandbox;

#[test]
fn info_goes_by_content_and_not_by_name() {
    let sandbox = Sandbox::new();
    fs::rename(sandbox.path("4ch.mod"), sandbox.path("SONG.WAV")).unwrap();
    let song = sandbox.json("info SONG.WAV --json");
    assert_eq!((&song["format"], &song["channels"]), (&"mod".into(), &4.into()));
    let sound = sandbox.json("info jump.wav --json");
    let (rate_hz, _, samples) = sandbox.wav("jump.wav");
    assert_eq!((&sound["rate_hz"], &sound["frames"]), (&rate_hz.into(), &samples.len().into()));
    assert_eq!(sound.get("loop"), Some(&serde_json::Value::Null));
    assert!(sandbox.succeeds("info chip.mod").contains("channels        4\n"));
}

#[test]
fn a_render_lasts_as_long_as_the_song_or_as_asked() {
    let sandbox = Sandbox::new();
    let duration = sandbox.json("info chip.mod --json")["duration_s"].as_f64().unwrap();
    sandbox.succeeds("render chip.mod -o whole.wav --rate 8000 --seconds 9999");
    let (rate, channels, whole) = sandbox.wav("whole.wav");
    assert_eq!((rate, channels), (8000, 2));
    assert!((whole.len() as f64 / 16_000.0 - duration).abs() < 0.002);
    sandbox.succeeds("render chip.mod -o part.wav --rate 8000 --seconds 1.5");
    assert_eq!(sandbox.wav("part.wav").2, whole[..24_000]);
}

#[test]
fn a_render_is_linear_at_44100_hz_unless_told_otherwise() {
    let sandbox = Sandbox::new();
    let render = |options: &str| {
        sandbox.succeeds(&format!("render 4ch.mod --seconds 1 -o out.wav{options}"));
        sandbox.wav("out.wav")
    };
    assert!(render("") == render(" --rate 44100 --interpolation linear"));
    assert!(render("") != render(" --interpolation nearest"));
    let (rate, channels, samples) = render(" --target gba");
    assert_eq!((rate, channels, samples.len()), (18157, 2, 2 * 18157));
    assert!(samples.iter().all(|sample| sample % 256 == 0), "8-bit samples");
    assert!(samples.iter().any(|&sample| sample > 4096), "audible");
}

#[test]
fn a_bad_song_is_named_and_nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    let song = fs::read(sandbox.path("4ch.mod")).unwrap();
    fs::write(sandbox.path("cut.mod"), &song[..1500]).unwrap();
    fs::write(sandbox.path("empty.mod"), "").unwrap();
    fs::write(sandbox.path("old.wav"), "old").unwrap();
    for name in ["cut.mod", "empty.mod", "absent.mod"] {
        for command in ["render -o old.wav", "play --target gba --headless --wav old.wav"] {
            let error = sandbox.fails(&format!("{command} {name}"));
            assert!(error.starts_with(&format!("error: {name}: ")), "{error}");
        }
    }
    assert_eq!(fs::read(sandbox.path("old.wav")).unwrap(), b"old");
}

#[test]
fn bad_options_are_refused_with_their_cause() {
    let sandbox = Sandbox::new();
    for (words, cause) in [
        ("render 4ch.mod -o ./4ch.mod", "it is the input"),
        ("render 4ch.mod -o absent/out.wav", "its folder does not exist"),
        ("render 4ch.mod -o .", "it is a folder"),
        ("render 4ch.mod -o out.wav --rate 1", "4000"),
        ("render 4ch.mod -o out.wav --seconds 0", "more than 0"),
        ("render 4ch.mod -o out.wav --seconds NaN", "more than 0"),
        ("render 4ch.mod -o out.wav --target gba --rate 8000", "cannot be used with"),
        ("play 4ch.mod --target n64", "the targets are gba"),
        ("play 4ch.mod --target gba --headless --screenshot 4ch.mod", "it is the input"),
        ("play 4ch.mod --target gba --headless --wav out.wav --screenshot out.wav", "both"),
    ] {
        let error = sandbox.fails(words);
        assert!(error.contains(cause), "{words}: {error}");
    }
    assert!(!sandbox.path("out.wav").exists());
}

#[test]
fn info_says_what_each_target_needs() {
    let sandbox = Sandbox::new();
    let info = sandbox.json("info 8ch.xm --json");
    assert_eq!((&info["format"], &info["subsongs"]), (&"xm".into(), &[0].as_slice().into()));
    assert_eq!((&info["voices"], &info["left_out"]), (&8.into(), &serde_json::json!([])));
    let need = |target: &str, key: &str| info["targets"][target][key].as_u64().unwrap();
    assert_eq!((need("gba", "voices"), need("cortex-m4", "voices")), (8, 8));
    assert!(need("atari-ste", "rom_bytes") < need("cortex-m4", "rom_bytes"));
    assert!(need("atari-ste", "rom_bytes") < need("gba", "rom_bytes"), "resampled notes count");
    assert!(need("gba", "ram_bytes") > need("cortex-m4", "ram_bytes"));
    assert!(need("atari-st", "ram_bytes") > 32 * 1024, "its volume tables count");
}

#[test]
fn render_starts_at_an_order() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("render 8ch.xm -o end.wav --rate 8000 --order 7");
    assert_eq!(sandbox.json("info end.wav --json")["frames"], 64 * 6 * 160);
}

#[test]
fn a_compressed_sound_is_described_rendered_and_packed_as_music() {
    let sandbox = Sandbox::new();
    let fixtures = tinpan_build::files::sdk_root().join("sdk/assets/tests/sounds/files");
    fs::copy(fixtures.join("tones.flac"), sandbox.path("tones")).unwrap();
    let info = sandbox.json("info tones --json");
    assert_eq!((&info["format"], &info["frames"]), (&"flac".into(), &2205.into()));

    sandbox.succeeds("render tones -o out.wav");
    let (_, _, samples) = sandbox.wav("out.wav");
    assert_eq!(samples.len(), 2 * 4410);
    // The file's loop is not seamless, so the frames next to its ends are left out.
    for (index, &sample) in samples.iter().enumerate().take(4000).skip(600) {
        let turns = [440.0, 660.0][index % 2] * (index / 2) as f64 / 44_100.0;
        let wanted = 16384.0 * (std::f64::consts::TAU * turns).sin();
        assert!((f64::from(sample) - wanted).abs() < 100.0, "{index}: {sample}, not {wanted}");
    }

    for (target, voices) in [("gba", 1), ("atari-st", 1), ("dreamcast", 2)] {
        let need = &info["targets"][target];
        assert!(need["music"]["voices"] == voices && need["music"]["snr_db"].as_f64() > Some(25.0));
        for (option, need) in [("", need), (" --music", &need["music"])] {
            sandbox.succeeds(&format!("pack tones --target {target} -o pack{option}"));
            let data_bytes = fs::metadata(sandbox.path("pack")).unwrap().len() - 64;
            // A pack is for the software mixer, and the codec of the Dreamcast's chip is smaller.
            if target == "dreamcast" && !option.is_empty() {
                assert!(need["rom_bytes"].as_u64().is_some_and(|bytes| bytes < data_bytes));
                continue;
            }
            assert_eq!(need["rom_bytes"], data_bytes, "{target}{option}");
        }
    }
    assert!(info["targets"]["atari-st"]["rom_bytes"].as_u64() < Some(3000));
}

//! The heap, atomics, features and keys, by one program that is built once for each machine.

use std::fs;

use tinpan_build::Target;

use crate::user::User;

/// One for each start-up code, and the keys that it has beside the seven that all have.
const MACHINES: [(&str, Option<&str>); 6] = [
    ("gba", Some("Select L R")),
    ("atari-ste", Some("Select L R X Y")),
    ("dreamcast", Some("L R X Y")),
    ("symbian", Some("Select L R X Y")),
    ("cortex-m0", None),
    ("desktop", Some("Select L R X Y")),
];

/// By then the program's frames are slow.
const FIRST_PRESS_SECONDS: f64 = 0.8;

#[test]
#[ignore = "needs the emulators; `cargo xtask pre-release` runs it"]
fn ordinary_rust_runs_and_no_tap_is_lost_on_every_machine() {
    let user = User::of_the_checkout().with_project("ordinary");
    fs::write(user.path("src/main.rs"), include_str!("programs/ordinary.rs")).unwrap();
    let crates = "critical-section = '1'\nheapless = '0.9'\nportable-atomic = '1'";
    let more = format!("[features]\nchosen = []\n\n[dependencies]\n{crates}");
    fs::write(user.path("Cargo.toml"), user.text("Cargo.toml").replace("[dependencies]", &more))
        .unwrap();

    for (name, own_keys) in MACHINES {
        // A is tapped three times within one frame.
        let keys =
            own_keys.map_or(String::new(), |own| format!("A A A B Start Up Down Left Right {own}"));
        let mut keys: Vec<_> = keys.split_whitespace().collect();
        let press = |(key, place)| {
            format!(" --press {key}@{}", FIRST_PRESS_SECONDS + 0.09 * f64::from(place))
        };
        let presses: String = keys.iter().zip(0_u8..).map(press).collect();
        let command = format!("run --target {name} --headless --features chosen{presses}");
        let is_desktop = Target::named(name).unwrap().is_desktop();
        let log = if is_desktop { user.succeeds(&command).1 } else { user.fails(&command) };

        for line in ["heap: 2470 and 7", "atomics: 42 4294967296 3", "feature: true"] {
            assert!(log.contains(line), "{name}: {log}");
        }
        let mut seen = Vec::new();
        for line in log.lines().filter_map(|line| line.strip_prefix("INFO pressed ")) {
            let (key, length) = line.split_once(" in a frame of ").unwrap();
            let milliseconds: u32 = length.trim_end_matches(" ms").parse().unwrap();
            assert!(is_desktop || milliseconds > 150, "{name}: {log}");
            seen.push(key);
        }
        seen.sort_unstable();
        keys.sort_unstable();
        assert_eq!(seen, keys, "{name}: {log}");

        if !is_desktop {
            let ending =
                ["INFO filled ", "no free block of 1000 bytes", "the heap is out of memory"];
            assert!(ending.iter().all(|words| log.contains(words)), "{name}: {log}");
        }
    }

    assert!(user.fails("run --target cortex-m0 -F chosen --press A@1").contains("no keys"));
    assert!(user.fails("run --press A@3 --seconds 2").contains("over before A@3"));
    assert!(user.fails("build --features absent").contains("absent"));
}

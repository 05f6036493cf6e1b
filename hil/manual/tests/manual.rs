//! Builds the released manual's programs, and runs each on its machine.
//!
//! Like an ignored test, it runs only with `--ignored` or `--include-ignored`. Other arguments
//! name the targets to try.

use anyhow::{Context, Result, bail, ensure};
use tinpan_build::{Build, Image, Programs, Target, files, setup};
use tinpan_emulators::runners::{self, Capture, Job, Runner};
use tinpan_emulators::transcript::Ending;

/// Each target, and the features that hold its programs.
const MACHINES: [(&str, &[&str]); 4] = [
    ("gba", &["gba", "game"]),
    ("atari-ste", &["atari-st"]),
    ("symbian", &["symbian"]),
    ("cortex-m4", &["cortex-m"]),
];

/// Those that loop for ever, as the manual has them. The others check their work and end.
const ENDLESS: [&str; 7] = [
    "gba-readme",
    "gba-effect",
    "gba-graphics",
    "game-start",
    "game-stage",
    "atari-display",
    "symbian",
];

/// Those whose picture is looked at.
const DRAWING: [&str; 3] = ["gba-graphics", "game-start", "game-stage"];

/// How long an endless program is watched, and the most that another may take.
const WATCH_SECONDS: f64 = 2.0;
const LIMIT_SECONDS: f64 = 10.0;

fn main() -> Result<()> {
    runners::serve_if_worker();
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if !arguments.iter().any(|it| it == "--ignored" || it == "--include-ignored") {
        eprintln!("The manual's programs need the emulators; `cargo xtask test` runs them");
        return Ok(());
    }
    let names: Vec<_> = arguments.iter().filter(|it| !it.starts_with('-')).collect();
    for (name, features) in MACHINES {
        if !names.is_empty() && !names.iter().any(|it| *it == name) {
            continue;
        }
        let target = Target::named(name)?;
        setup::headless(target)?;
        let build =
            Build::in_workspace(target, env!("CARGO_PKG_NAME"), Programs::Binaries, features);
        let images = build.run(&files::sdk_root().join("target/images/manual"))?;
        ensure!(!images.is_empty(), "no program was built for {name}");
        let runner = runners::for_target(target)?;
        for image in images {
            run(&*runner, &image).with_context(|| format!("the manual's {}", image.name))?;
            println!("test the manual's {} ... ok", image.name);
        }
    }
    Ok(())
}

fn run(runner: &dyn Runner, image: &Image) -> Result<()> {
    let is_endless = ENDLESS.contains(&&*image.name);
    let capture = Capture { screen: DRAWING.contains(&&*image.name), ..Capture::default() };
    let job = Job {
        image: image.clone(),
        limit_seconds: if is_endless { WATCH_SECONDS } else { LIMIT_SECONDS },
        stop_seconds: None,
        capture,
        presses: Vec::new(),
    };
    let run = runner.run(&job)?;
    match (&run.transcript.ending, is_endless) {
        (Ending::Hang(_), true) | (Ending::Done, false) => {}
        (ending, _) => bail!("it ended with {ending:?}"),
    }
    if capture.screen {
        let rgb = run.captured.screen.context("it left no picture")?.rgb;
        let lit = rgb.chunks(3).filter(|pixel| pixel[0] > 40).count();
        let percent = 100 * lit / (rgb.len() / 3);
        ensure!((2..60).contains(&percent), "its mesh covers {percent}% of the picture");
    }
    Ok(())
}

//! `cargo xtask soak`.

use anyhow::{Context, Result, ensure};
use clap::Args;
use tinpan_build::{Target, files, progress, setup};
use tinpan_emulators::runners;
use tinpan_hil::demo::{self, Demo};

/// A tick of a song at its usual tempo.
const MOST_DRIFT_MS: f64 = 20.0;

#[derive(Args)]
pub struct Options {
    /// This machine; may be repeated
    #[arg(
        long = "target", value_name = "TARGET", value_parser = Target::machine,
        default_values = ["gba", "atari-ste"]
    )]
    targets: Vec<&'static Target>,
    /// The machine's minutes
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    minutes: u16,
}

pub fn run(options: &Options) -> Result<()> {
    Target::chosen_or_all(&options.targets).into_iter().try_for_each(|target| {
        soak(target, options.minutes).with_context(|| format!("the demo fails on {}", target.name))
    })
}

fn soak(target: &Target, minutes: u16) -> Result<()> {
    setup::headless(target)?;
    let runner = runners::for_target(target)?;
    let folder = files::sdk_root().join("target/soak").join(target.name);
    let demo = Demo::new(target, &*runner, demo::image(target, &folder)?)?;
    let what = format!("Running {minutes} minutes of the demo on {}", target.name);
    let (figures, drift_ms) = progress::step(&what, || demo.endure(60.0 * f64::from(minutes)))?;
    let underruns = figures.underruns.unwrap_or_default();
    println!(
        "{}: {underruns} underruns, {drift_ms:.1} ms of drift, {:.1} fps, sound {:.1}% ({})",
        target.name,
        figures.fps.unwrap_or_default(),
        figures.load_mean_pct.unwrap_or_default(),
        runner.clock()
    );
    ensure!(underruns == 0, "the sound ran out {underruns} times");
    ensure!(drift_ms.abs() <= MOST_DRIFT_MS, "the song drifted by {drift_ms:.1} ms");
    Ok(())
}

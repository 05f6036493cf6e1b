//! `cargo xtask fuzz`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;
use tinpan_assets::SongFile;
use tinpan_build::{executables, files, process, progress};

use crate::checks::cargo;

/// Each target of `fuzz/src/lib.rs`, and the bundled files that it starts from.
const TARGETS: [(&str, &[&str]); 6] = [
    ("song", &["chip.mod", "8ch.xm"]),
    ("sound", &["jump.wav"]),
    ("mesh", &["ring.obj"]),
    ("model", &["robot.glb"]),
    ("prepared", &["chip.mod", "8ch.xm"]),
    ("pack", &["chip.mod", "jump.wav", "ring.obj"]),
];

/// Coverage for libFuzzer, the address sanitiser, and a panic on overflow.
const RUSTFLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Zsanitizer=address -Cdebug-assertions";

#[derive(Args)]
pub struct Options {
    /// Only these parsers
    #[arg(value_parser = TARGETS.map(|target| target.0))]
    parsers: Vec<String>,
    /// How long each one runs
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// A folder of more files to start from, which is only read; may be repeated
    #[arg(long = "corpus", value_name = "DIR")]
    corpora: Vec<PathBuf>,
}

pub fn run(Options { parsers, seconds, corpora }: &Options) -> Result<()> {
    let folder = files::sdk_root().join("target/fuzz");
    let mut build = cargo("build --release --package=tinpan-fuzz --features=libfuzzer");
    build.args(["--target=host-tuple", "--message-format=json-render-diagnostics"]);
    build.arg("--target-dir").arg(&folder).env("RUSTFLAGS", RUSTFLAGS).env("RUSTC_BOOTSTRAP", "1");
    let messages = progress::step("Building the fuzzer", || process::output(&mut build))?;
    let program = executables(&messages).pop().context("cargo built no program")?;
    for (name, seeds) in TARGETS {
        if !parsers.is_empty() && !parsers.iter().any(|parser| parser == name) {
            continue;
        }
        let corpus = folder.join("corpus").join(name);
        files::create_folder(&corpus)?;
        seeds.iter().try_for_each(|seed| add_seed(name, seed, &corpus))?;
        let mut fuzz = Command::new(&program);
        fuzz.env("TINPAN_FUZZ", name).arg(&corpus).args(corpora);
        fuzz.args(["-timeout=30", "-verbosity=0", "-print_final_stats=1"]);
        fuzz.arg(format!("-max_total_time={seconds}"));
        fuzz.arg(format!("-artifact_prefix={}/{name}-", folder.display()));
        progress::step(&format!("Fuzzing {name}"), || process::run(&mut fuzz))?;
    }
    Ok(())
}

fn add_seed(parser: &str, name: &str, corpus: &Path) -> Result<()> {
    let (asset, seed) = (files::sdk_root().join("assets").join(name), corpus.join(name));
    match parser {
        "prepared" => files::write(&seed, SongFile::load(asset)?.song().as_bytes()),
        "pack" => {
            let mut pack = cargo("run --quiet --package=tinpan-cli -- pack --target=gba");
            process::run(pack.arg(asset).arg("-o").arg(seed))
        }
        _ => files::write(&seed, files::read(&asset)?),
    }
}

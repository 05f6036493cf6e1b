//! Has a [`Job`] done, and keeps the result of a long one for the next build.
//!
//! A short sound or mesh that needs no decoder is prepared here. Others go to the `tinpan` command, which is
//! optimised and has the decoders. Without that command they are still prepared here if they can be,
//! and otherwise a program like it is built once, in the project's `target` folder.

use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tinpan_assets::Cause;
use tinpan_assets::job::{CRATE_FOLDER, Job, PROGRAM_VARIABLE, Prepared, REFUSED};

/// A file of up to this size takes no noticeable time.
const SHORT_BYTES: usize = 4 << 10;

type Outcome = Result<Prepared, String>;

/// The result of `job` on `file`, which was read from `path`, or why there is none.
pub fn prepare(job: &Job, path: &str, file: &[u8]) -> Outcome {
    let here = || match (!job.needs_decoder(file)).then(|| job.run(file, Path::new(path)))? {
        Err(Cause::NeedsDecoder) => None,
        outcome => Some(outcome.map_err(|cause| cause.to_string())),
    };
    // A module is played through, however short its file is.
    let is_quick = file.len() <= SHORT_BYTES && !matches!(job, Job::Module(_));
    if let Some(outcome) = is_quick.then(here).flatten() {
        return outcome;
    }
    // Each use of a path has one entry, which starts with the hash of the content that it is for.
    let folder = work_folder();
    let entry = folder.join(format!("{:016x}", hash((path, job.words(), CRATE_FOLDER))));
    let content = |result: &Prepared| {
        let read = |path: &PathBuf| hash(tinpan_assets::read_file(path).ok());
        hash((file, result.sources.iter().map(read).collect::<Vec<_>>())).to_le_bytes()
    };
    if let Some((known, kept)) = fs::read(&entry).unwrap_or_default().split_first_chunk()
        && let Some(result) = Prepared::from_bytes(kept)
        && content(&result) == *known
    {
        return Ok(result);
    }
    let run = |program: &Path| delegate(program, job, path, file);
    let mut programs = std::env::var_os(PROGRAM_VARIABLE).into_iter().chain(["tinpan".into()]);
    let result = match programs.find_map(|program| run(Path::new(&program))).or_else(here) {
        Some(outcome) => outcome?,
        None => run(&build_program(&folder)?).ok_or("the decoder failed on it")??,
    };
    // A file that is missing may come under another name.
    if !result.sources.iter().all(|path| path.is_file()) {
        return Ok(result);
    }
    // A result that cannot be kept only costs time.
    let aside = entry.with_extension(std::process::id().to_string());
    _ = fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&aside, [&content(&result)[..], &result.to_bytes()].concat()))
        .and_then(|()| fs::rename(&aside, &entry));
    Ok(result)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Beside the host's compiled crates, which all machines share and `cargo clean` finds. Cargo names
/// that folder last. An editor names none.
fn work_folder() -> PathBuf {
    let folder =
        |argument: OsString| Some(argument.to_str()?.strip_prefix("dependency=")?.to_owned());
    let output = std::env::args_os().filter_map(folder).next_back();
    let own =
        || Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("target");
    let folder = output.map_or_else(own, PathBuf::from).join("tinpan-prepared");
    std::path::absolute(&folder).unwrap_or(folder)
}

/// Nothing if `program` is absent, or is of another version.
fn delegate(program: &Path, job: &Job, path: &str, file: &[u8]) -> Option<Outcome> {
    let mut command = Command::new(program);
    command.arg("prepare").args(job.words()).arg(path);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().ok()?;
    // It reads all before it writes. If it stops early, its status says so.
    _ = child.stdin.take()?.write_all(file);
    let output = child.wait_with_output().ok()?;
    match output.status.code()? {
        0 => Prepared::from_bytes(&output.stdout).map(Ok),
        code if code == REFUSED.into() => Some(Err(String::from_utf8_lossy(&output.stderr).into())),
        _ => None,
    }
}

fn build_program(folder: &Path) -> Result<PathBuf, String> {
    const MAIN: &str = "fn main() -> std::process::ExitCode {
        tinpan_assets::job::serve(&std::env::args().skip(2).collect::<Vec<_>>())
    }";
    let quoted = CRATE_FOLDER.replace('\\', "\\\\").replace('"', "\\\"");
    let manifest = format!(
        "[package]\nname = \"preparer\"\nedition = \"2024\"\n\
         [dependencies]\ntinpan-assets.path = \"{quoted}\"\n\
         [profile.release]\nopt-level = 1\n[workspace]\n"
    );
    let folder = folder.join(format!("preparer-{:016x}", hash(CRATE_FOLDER)));
    let build = || {
        if !folder.join("Cargo.toml").exists() {
            fs::create_dir_all(folder.join("src"))?;
            fs::write(folder.join("src/main.rs"), MAIN)?;
            // A checkout has the versions that the SDK was tested with.
            _ = fs::copy(
                Path::new(CRATE_FOLDER).join("../../Cargo.lock"),
                folder.join("Cargo.lock"),
            );
            fs::write(folder.join("Cargo.toml"), manifest)?;
        }
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        // The settings of the build under way are for another machine, or another tool.
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            let is_own = |part: &&str| text.contains(part);
            if ["RUSTFLAGS", "WRAPPER", "MAKEFLAGS", "CARGO_PROFILE", "CARGO_BUILD"]
                .iter()
                .any(is_own)
            {
                cargo.env_remove(name);
            }
        }
        cargo.args([
            "build",
            "--release",
            "--quiet",
            "--target",
            "host-tuple",
            "--target-dir",
            "target",
        ]);
        cargo.current_dir(&folder).stdin(Stdio::null()).output()
    };
    let log =
        build().map_or_else(|it| it.to_string(), |it| String::from_utf8_lossy(&it.stderr).into());
    let name = format!("release/preparer{}", std::env::consts::EXE_SUFFIX);
    let built = folder.join("target").read_dir().into_iter().flatten().flatten();
    built.map(|entry| entry.path().join(&name)).find(|program| program.is_file()).ok_or_else(|| {
        format!("decoding it needs the `tinpan` command, and a stand-in could not be built: {log}")
    })
}

//! The route for CPUs that LLVM cannot compile for: crate, LLVM IR, C, gcc, ELF.
//!
//! Cargo builds the program as usual, except that rustc also prints each crate's IR and that its
//! "linker" only writes its arguments into the program's file. The real link is made from those.

mod link;
mod tools;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
pub(crate) use link::{check_callbacks, may_pass_odd_structs, objects};
pub use tinpan_bridge::Cpu;
use tinpan_bridge::RUSTC_VERSION;
pub use tools::{assemble, compile_c};

use crate::{files, process, progress};

const RUSTFLAGS: &[&str] = &[
    "--emit=llvm-ir",
    "-Zfewer-names=yes",
    // These names need no quoting in assembly.
    "-Csymbol-mangling-version=v0",
    "-Cno-vectorize-loops",
    "-Cno-vectorize-slp",
];

const RECORDING_LINKER: &str = r#"#!/bin/sh
for argument; do [ "$previous" = -o ] && output=$argument; previous=$argument; done
printf '%s\n' "$@" >"$output"
"#;

/// The CPU that a target's `triple` names, if it is one of the bridge's.
pub(crate) fn cpu_of(triple: &str) -> Option<Cpu> {
    Cpu::ALL.into_iter().find(|cpu| cpu.name() == triple)
}

/// Makes a cargo command build for `cpu`, with the target's own `rustflags` too.
pub(crate) fn configure(
    cargo: &mut Command,
    cpu: Cpu,
    rustflags: &[&str],
    work_folder: &Path,
) -> Result<()> {
    let found = process::output(process::rust_tool("rustc").arg("--version"))?.trim().to_owned();
    ensure!(
        found.split(' ').nth(1) == Some(RUSTC_VERSION),
        tinpan_bridge::Error::WrongCompiler { found }
    );

    let folder = work_folder.join("bridge");
    let (spec, linker) = (folder.join(format!("{}.json", cpu.name())), folder.join("record-link"));
    files::create_folder(&folder)?;
    files::update(&spec, cpu.target_spec())?;
    files::update(&linker, RECORDING_LINKER)?;
    #[cfg(unix)]
    std::fs::set_permissions(&linker, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;

    let own =
        [format!("-Clinker={}", linker.display()), format!("--cfg=tinpan_cpu=\"{}\"", cpu.name())];
    let flags = RUSTFLAGS.iter().chain(rustflags).chain(slow_operations(cpu)).copied();
    let flags = flags.chain(own.iter().map(String::as_str));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.collect::<Vec<_>>().join("\x1f"));
    cargo.arg("-Zjson-target-spec").arg("--target").arg(spec);
    Ok(())
}

/// What portable code should avoid on this CPU.
fn slow_operations(cpu: Cpu) -> &'static [&'static str] {
    match cpu {
        Cpu::M68000 => &["--cfg=tinpan_slow=\"calls\"", "--cfg=tinpan_slow=\"multiplies\""],
        Cpu::Sh4 => &[],
    }
}

/// Turns the programs that cargo reported into ELF files, several at a time.
pub(crate) fn link(cpu: Cpu, programs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let link = |program: &PathBuf| {
        let name = program.file_name().unwrap_or_default().display();
        progress::remind(&format!("Compiling {name} with gcc"), || link::program(cpu, program))
            .with_context(|| format!("cannot build {name} for the {cpu}"))
    };
    let jobs = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let shares = programs.chunks(programs.len().div_ceil(jobs).max(1));
        let workers: Vec<_> = shares
            .map(|share| scope.spawn(|| share.iter().map(link).collect::<Vec<_>>()))
            .collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("the bridge panicked")).collect()
    })
}

//! Builds each machine's C example as a user would, runs it, and compares it with the host.
//!
//! Like an ignored test, it runs only with `--ignored` or `--include-ignored`. Other arguments
//! name the targets to try.

#[expect(dead_code, reason = "only commands that succeed are run here")]
#[path = "../common/mod.rs"]
mod common;
mod expected;
mod machines;
mod maxmod;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use common::Sandbox;
use machines::{MACHINES, Machine, compare_sound, run_on_gba};
use tinpan_assets::SongFile;
use tinpan_build::library::binutil;
use tinpan_build::{Build, Image, Programs, Target, files, process, setup};

const ASSETS: [(&str, &str); 3] = [
    ("music", "4ch.mod"),
    ("bank", "chip.mod jump.wav recording --header bank.h"),
    ("ring", "ring.obj"),
];

fn main() -> Result<()> {
    tinpan_emulators::runners::serve_if_worker();
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if !arguments.iter().any(|it| it == "--ignored" || it == "--include-ignored") {
        eprintln!("The C examples need the emulators; `cargo xtask test` runs them");
        return Ok(());
    }
    let names: Vec<_> = arguments.iter().filter(|it| !it.starts_with('-')).collect();
    let is_chosen = |name: &str| names.is_empty() || names.iter().any(|it| *it == name);
    for machine in MACHINES.iter().filter(|machine| is_chosen(machine.target)) {
        let name = format!("{} for {}{}", machine.main, machine.target, machine.options);
        c_example(machine).context(name.clone())?;
        println!("test {name} ... ok");
    }
    if is_chosen("maxmod") {
        maxmod::check()?;
        println!("test the library in Maxmod's place ... ok");
    }
    if is_chosen("own-start-up") {
        rust_with_its_own_start_up()?;
        println!("test the GBA's mixer without rt ... ok");
    }
    Ok(())
}

fn asset(name: &str) -> PathBuf {
    files::sdk_root().join("assets").join(name)
}

fn c_example(machine: &Machine) -> Result<()> {
    let (target, sandbox) = (Target::named(machine.target)?, Sandbox::new());
    setup::headless(target)?;
    sandbox.succeeds(&format!("lib --target {} -o é~lib{}", target.name, machine.options));
    let [header, archive] =
        ["tinpan.h", "libtinpan.a"].map(|name| sandbox.path("é lib").join(name));
    ensure!(check_exports(target, &header, &archive)?.contains("tinpan_render"));

    let shared = files::sdk_root().join("examples/c");
    let own = shared.join(machine.folder);
    let mut sources = vec![own.join(machine.main), shared.join("demo.c")];
    fs::copy(asset("ring.obj"), sandbox.path("ring.obj"))?;
    sandbox.succeeds(&format!("pack jump.wav --music --target {} -o recording", target.name));
    for (name, file) in ASSETS {
        let options = format!("--target {} --c-array {name}_pack -o {name}.c", target.name);
        let is_paired = target.name == "atari-ste" && machine.options.contains("--fast");
        let bits = if is_paired && name == "music" { " --bits 7" } else { "" };
        sandbox.succeeds(&format!("pack {file} {options}{bits}"));
        sources.push(sandbox.path(&format!("{name}.c")));
    }
    let mut assembly = vec![own.join("start.s")];
    for (source, number) in sources.iter().zip(0..) {
        assembly.push(sandbox.path(&format!("{number}.s")));
        let mut gcc = setup::c_compiler(target)?;
        gcc.args("-std=c99 -pedantic -Wall -Wextra -Werror -O2 -ffreestanding -S".split(' '));
        gcc.args(machine.gcc.split(' '));
        for folder in [&own, &shared, &sandbox.path("é lib"), &sandbox.path("")] {
            gcc.arg("-I").arg(folder);
        }
        process::run(gcc.arg(source).arg("-o").args(assembly.last()))?;
    }
    let mut ld = binutil(target, "ld");
    for (source, number) in assembly.iter().zip(0..) {
        let (mut gas, object) = (binutil(target, "as"), sandbox.path(&format!("{number}.o")));
        process::run(gas.args(machine.gas.split(' ')).arg(source).arg("-o").arg(&object))?;
        ld.arg(object);
    }
    let elf = sandbox.path("linked");
    ld.args(["--gc-sections", "--emit-relocs", "-T"]).arg(own.join("link.ld"));
    process::run(ld.arg(sandbox.path("é lib/libtinpan.a")).arg("-o").arg(&elf))?;
    let image = Image::write(target, &files::read(&elf)?, &sandbox.path("image"), "demo")?;
    (machine.check)(&image, target)
}

/// The library shows the functions that its header declares, and nothing else. It needs nothing.
/// Gives their names.
fn check_exports(target: &Target, header: &Path, archive: &Path) -> Result<BTreeSet<String>> {
    // Any 32-bit gcc can list what it understood, and show that the header is C++ too.
    let list = header.with_file_name("declared");
    let mut gcc = setup::c_compiler(Target::named("gba")?)?;
    gcc.args(["-ffreestanding", "-fsyntax-only", "-aux-info"]).arg(&list).arg(header);
    process::run(&mut gcc)?;
    let mut cxx = Command::new(gcc.get_program());
    process::run(cxx.args(["-ffreestanding", "-fsyntax-only", "-xc++", "-std=c++98"]).arg(header))?;
    let list = fs::read_to_string(list)?;
    let declared =
        list.lines().filter_map(|line| line.split_once(" (")?.0.rsplit([' ', '*']).next());
    let declared: BTreeSet<_> = declared.collect();

    let mut nm = binutil(target, "nm");
    let list = process::output(nm.args(["-gP"]).arg(archive))?;
    let symbols = list.lines().skip(1).filter_map(|line| line.split(' ').next());
    let global: BTreeSet<_> = symbols.map(|name| name.trim_start_matches('_')).collect();
    let odd: Vec<_> = declared.symmetric_difference(&global).collect();
    ensure!(odd.is_empty(), "they disagree on {odd:?}");
    Ok(global.into_iter().map(String::from).collect())
}

fn rust_with_its_own_start_up() -> Result<()> {
    let (gba, folder) = (Target::named("gba")?, tempfile::tempdir()?);
    setup::headless(gba)?;
    let build = Build::in_workspace(gba, "tinpan-gba-own-start-up", Programs::Binaries, &["image"]);
    let (_, heard) = run_on_gba(&build.run(folder.path())?[0], Some(2.0))?;
    let expected = gba.sound.render(&SongFile::load(asset("4ch.mod"))?.song(), Some(2.0))?;
    compare_sound(&heard, &expected)
}

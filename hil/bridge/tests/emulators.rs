//! Builds the programs over the bridge and runs them in Hatari and MAME.

use std::path::{Path, PathBuf};

use tinpan_build::bridge::{self, Cpu};
use tinpan_build::{Build, Image, ImageFormat, Programs, TARGETS, Target, files, prg, setup};
use tinpan_emulators::runners::{hatari, mame};
use tinpan_emulators::transcript::{Ending, Transcript};
use tinpan_hil_bridge::{Probe, probes, report};

const PACKAGE: &str = "tinpan-hil-bridge";
const PLATFORM_SOURCE: &str = include_str!("../src/bin/platform/main.rs");

fn folder(cpu: Cpu) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bridge").join(cpu.name());
    files::create_folder(&folder).unwrap();
    folder
}

/// A row for the table of targets, with the tools set up and `partner.c` linked in.
fn target(cpu: Cpu) -> Target {
    let (format, headless_tools): (_, &[_]) = match cpu {
        Cpu::M68000 => (prg::FORMAT, &[hatari::TOOL]),
        Cpu::Sh4 => {
            (ImageFormat { extension: "img", from_elf: |elf, _| Ok(elf.into()) }, &[mame::TOOL])
        }
    };
    let partner = folder(cpu).join("partner.o");
    let rustflags =
        [format!("-Clink-arg=-T{}.ld", cpu.name()), format!("-Clink-arg={}", partner.display())];
    let target = Target {
        name: cpu.name(),
        triple: cpu.name(),
        rustflags: Vec::from(rustflags.map(|flag| &*flag.leak())).leak(),
        format,
        build_tools: &[],
        headless_tools,
        ..TARGETS[0]
    };
    setup::headless(&target).unwrap();
    let code =
        bridge::compile_c(cpu, include_str!("../src/bin/platform/partner.c"), &partner).unwrap();
    bridge::assemble(cpu, &[&code], &partner).unwrap();
    target
}

/// Its flags leave it nothing to share with other builds, so it need not wait for their lock.
fn build<'a>(target: &'a Target, programs: Programs<'a>, features: &'a [&'a str]) -> Build<'a> {
    let work_folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bridge/cross");
    Build { work_folder, ..Build::in_workspace(target, PACKAGE, programs, features) }
}

fn boot(cpu: Cpu, image: &Image) -> Transcript {
    match cpu {
        Cpu::M68000 => hatari::boot(image, 120.0, &[]),
        Cpu::Sh4 => mame::boot(image, 10.0),
    }
    .unwrap()
}

fn compare_with_host(transcript: &Transcript, probes: &[Probe]) {
    let mut host = String::new();
    report(probes, &mut host).unwrap();
    let differing: Vec<_> =
        host.lines().filter(|line| !transcript.lines.iter().any(|l| l == line)).collect();
    assert!(differing.is_empty(), "the host gives {differing:#?}, but the machine {transcript:#?}");
    assert_eq!(transcript.ending, Ending::Done);
}

fn check_platform(transcript: &Transcript) {
    let line =
        PLATFORM_SOURCE.lines().position(|line| line.ends_with("// The last line.")).unwrap() + 1;
    let place = format!("hil/bridge/src/bin/platform/main.rs:{line}");
    let panic = format!("{place}: index out of bounds: the len is 3 but the index is 3");
    assert_eq!(transcript.ending, Ending::Panic(panic), "{transcript:#?}");
    let logs = [
        r#"say "0x12345678" \ from Rust 1.5 é"#,
        "ERROR Voice { period: 428, volume: Some(-3) } [1, 2, 3]",
    ];
    assert!(transcript.logs().collect::<Vec<_>>().ends_with(&logs), "{transcript:#?}");
}

/// The interrupt handler counts in an atomic, which must not be moved a byte at a time.
fn check_statics_are_read_whole(assembly: &str) {
    let handler = assembly.split_once(".text.interrupt").unwrap().1.split_once("rte").unwrap().0;
    assert!(!handler.contains("move.b") && !handler.contains("mov.b"), "{handler}");
}

fn check(cpu: Cpu) {
    let target = target(cpu);
    let build = build(&target, Programs::Binaries, &["image"]);
    let images = build.run(&folder(cpu)).unwrap();
    let image = |name| images.iter().find(|image| image.name == name).unwrap();
    check_platform(&boot(cpu, image("platform")));
    compare_with_host(&boot(cpu, image("language")), probes::language::ALL);
    compare_with_host(&boot(cpu, image("generated")), probes::generated::ALL);
    compare_with_host(&boot(cpu, image("crates")), probes::crates::ALL);

    let output = build.work_folder.join(cpu.name()).join("release/platform.bridge/program.s");
    check_statics_are_read_whole(&std::fs::read_to_string(&output).unwrap());
    let compiled = || output.metadata().unwrap().modified().unwrap();
    let first = compiled();
    build.run(&folder(cpu)).unwrap();
    assert_eq!(compiled(), first, "gcc ran again for an unchanged program");
    build.clippy().unwrap();

    let c = std::fs::read_to_string(output.with_extension("c")).unwrap();
    let call = 1 + PLATFORM_SOURCE.lines().position(|line| line.contains("c_scalars(-3")).unwrap();
    let names_the_call =
        |line: &str| line.starts_with(&format!("#line {call} ")) && line.ends_with("main.rs\"");
    assert!(c.lines().any(names_the_call));

    if cpu == Cpu::Sh4 {
        let (programs, features) = (Programs::Named(&["platform"]), ["image", "odd-struct"]);
        let odd = self::build(&target, programs, &features).run(&folder(cpu));
        let error = format!("{:#}", odd.unwrap_err());
        assert!(error.contains("::odd`") && error.contains("pass a pointer"), "{error}");
    }
}

#[test]
#[ignore = "needs m68k-elf-gcc and Hatari"]
fn the_68000_agrees_with_the_host() {
    check(Cpu::M68000);
}

#[test]
#[ignore = "needs sh-elf-gcc and MAME"]
fn the_sh4_agrees_with_the_host() {
    check(Cpu::Sh4);
}

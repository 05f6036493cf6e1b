//! The C compilers behind the bridge.
//!
//! Debian's `m68k-linux-gnu-gcc` emits word accesses at odd addresses and its `sh4-linux-gnu-gcc`
//! drops compares, so neither is ever used.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tinpan_bridge::Cpu;

use super::apt::{self, Evidence, Tool};
use super::cache::cached;
use crate::{files, process, progress};

const M68K_FOLDER: &str = "m68k-elf-gcc";
const SH_FOLDER: &str = "sh-elf-gcc";
const GCC_SOURCE: &str = "gcc-12-source";

/// At `-Og` the compiler takes little longer to build than at `-O0`, and runs three times as fast.
const SETTINGS: [&str; 3] = ["MAKEINFO=true", "CFLAGS=-Og", "CXXFLAGS=-Og"];

const fn program(apt: &'static str, name: &'static str) -> Tool {
    Tool { apt, evidence: Evidence::Program(name) }
}

const fn library(apt: &'static str, name: &'static str) -> Tool {
    Tool { apt, evidence: Evidence::Linkable(name) }
}

const TO_BUILD_GCC: &[Tool] = &[
    program("g++", "g++"),
    program("make", "make"),
    program("patch", "patch"),
    program("xz-utils", "xz"),
    library("libgmp-dev", "libgmp.so"),
    library("libmpfr-dev", "libmpfr.so"),
    library("libmpc-dev", "libmpc.so"),
];

/// Provides gcc and binutils for `cpu`.
pub(super) fn provide(cpu: Cpu) -> Result<()> {
    match cpu {
        Cpu::M68000 => {
            apt::provide(&[program("binutils-m68k-linux-gnu", "m68k-linux-gnu-as")])?;
            cached(M68K_FOLDER, build_m68k).context("cannot build m68k-elf-gcc")
        }
        Cpu::Sh4 => {
            apt::provide(&[program("binutils-sh-elf", "sh-elf-as")])?;
            let release = fs::read_to_string("/etc/debian_version").unwrap_or_default();
            if release.starts_with("12.") && process::find("sh-elf-gcc").is_none() {
                cached(SH_FOLDER, unpack_sh).context("cannot install sh-elf-gcc")
            } else {
                apt::provide(&[program("gcc-sh-elf", "sh-elf-gcc")])
            }
        }
    }
}

pub(super) fn is_unbuilt(cpu: Cpu) -> bool {
    cpu == Cpu::M68000 && !files::cache().is_ok_and(|cache| cache.join(M68K_FOLDER).is_dir())
}

/// Starts the gcc that [`provide`] has put in place.
pub(crate) fn command(cpu: Cpu) -> Result<Command> {
    if cpu == Cpu::M68000 {
        let folder = files::cache()?.join(M68K_FOLDER);
        let mut gcc = Command::new(folder.join("xgcc"));
        gcc.arg("-B").arg(folder);
        return Ok(gcc);
    }
    if let Some(gcc) = process::find("sh-elf-gcc") {
        return Ok(Command::new(gcc));
    }
    // Debian 13's gcc, and each program that it starts, runs on Debian 13's C library.
    let folder = files::cache()?.join(SH_FOLDER);
    let libraries = folder.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    let loader = file_in(&libraries, |name| name.starts_with("ld-linux"))?;
    let mut gcc = Command::new(&loader);
    gcc.arg("--library-path").arg(&libraries).arg(folder.join("usr/bin/sh-elf-gcc"));
    gcc.arg("-wrapper").arg(format!("{},--library-path,{}", loader.display(), libraries.display()));
    Ok(gcc)
}

fn build_m68k(work: &Path) -> Result<PathBuf> {
    apt::provide(TO_BUILD_GCC)?;
    eprintln!("Building m68k-elf-gcc from {GCC_SOURCE} into {}.", files::cache()?.display());
    eprintln!("This is done once, and takes about nine minutes of CPU time.");
    progress::step(&format!("Downloading {GCC_SOURCE}"), || apt::download(GCC_SOURCE, work))?;
    let [source, build, result] = ["source", "build", "result"].map(|name| work.join(name));
    [&source, &build, &result].into_iter().try_for_each(|folder| files::create_folder(folder))?;
    let log = work.join("log");
    let step =
        |what: &str, command: &mut Command| logged(&format!("m68k-elf-gcc: {what}"), command, &log);

    unpack_packages(work, work)?;
    let package = work.join("usr/src/gcc-12");
    let archive = file_in(&package, |name| name.starts_with("gcc-") && name.ends_with(".tar.xz"))?;
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(&archive).arg("--strip-components=1").current_dir(&source);
    let unused =
        "gcc/testsuite gcc/ada gcc/po libgfortran libgo libphobos libsanitizer libstdc++-v3";
    step("unpacking", tar.args(unused.split(' ').map(|folder| format!("--exclude=*/{folder}"))))?;
    if archive.to_string_lossy().ends_with("-dfsg.tar.xz") {
        // Debian strips the manuals, which the makefiles would otherwise want.
        let patch = package.join("debian/patches/gcc-gfdl-build.diff");
        step(
            "patching",
            Command::new("patch").args(["-p2", "-i"]).arg(patch).current_dir(&source),
        )?;
    }

    let mut configure = Command::new("../source/configure");
    configure.args(["--target=m68k-elf", "--with-cpu=68000", "--enable-languages=c"]);
    for tool in ["as", "ld"] {
        let path =
            process::find(&format!("m68k-linux-gnu-{tool}")).context("binutils are missing")?;
        configure.arg(format!("--with-{tool}={}", path.display()));
    }
    configure.args(["headers", "isl", "zstd"].map(|name| format!("--without-{name}")));
    let features = ["multilib", "nls", "lto", "plugin", "gcov", "analyzer", "fixincludes"];
    configure.args(features.map(|name| format!("--disable-{name}")));
    configure.args(SETTINGS);
    step("configuring", configure.current_dir(&build))?;

    let make = |targets: &str| {
        // Other machines build and run meanwhile, and their figures should not wait for this.
        let mut make = Command::new("nice");
        make.args(["-n", "5", "make"]);
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        make.arg(format!("-j{jobs}")).args(SETTINGS).args(targets.split(' ')).current_dir(&build);
        make
    };
    let libraries = "configure-gcc all-libiberty all-libcpp all-libdecnumber all-libbacktrace \
                     all-zlib all-libcody all-build-libiberty all-build-libcpp";
    step("compiling its libraries", &mut make(libraries))?;
    step("compiling", &mut make("-C gcc cc1 xgcc"))?;
    for name in ["cc1", "xgcc"] {
        let mut strip = Command::new("strip");
        process::run(strip.arg(build.join("gcc").join(name)).arg("-o").arg(result.join(name)))?;
    }
    Ok(result)
}

/// Debian 12 has no gcc-sh-elf. Debian 13's is unpacked with its libraries, from the mirror that
/// the system uses and with a private package list, so the system is left as it is.
fn unpack_sh(work: &Path) -> Result<PathBuf> {
    let mut mirrors = Command::new("apt-get");
    mirrors.args([
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI)",
        "Release: bookworm",
    ]);
    let mirrors = process::output(&mut mirrors)?;
    let mirror = mirrors
        .lines()
        .find(|uri| uri.ends_with("/debian/"))
        .context("apt has no Debian mirror")?;
    let keyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
    files::write(
        &work.join("sources.list"),
        format!("deb [signed-by={keyring}] {mirror} trixie main\n"),
    )?;
    files::create_folder(&work.join("lists/partial"))?;
    let apt_get = |what: &str, arguments: &str| {
        let mut apt = Command::new("apt-get");
        let folders =
            [("Etc::sourcelist", "sources.list"), ("State::lists", "lists"), ("Cache", "")];
        apt.args(folders.map(|(key, name)| format!("-oDir::{key}={}", work.join(name).display())));
        apt.arg("-oDir::Etc::sourceparts=-").args(arguments.split(' ')).current_dir(work);
        logged(what, &mut apt, &work.join("log"))
    };
    apt_get("Reading Debian 13's package list", "update")?;
    apt_get(
        &format!("Installing Debian 13's gcc-sh-elf into {}", files::cache()?.display()),
        "download gcc-sh-elf libc6 libgmp10 libisl23 libmpc3 libmpfr6 libzstd1 zlib1g",
    )?;
    let result = work.join("result");
    unpack_packages(work, &result)?;
    Ok(result)
}

fn unpack_packages(from: &Path, into: &Path) -> Result<()> {
    files_in(from, |name| name.ends_with(".deb"))?.iter().try_for_each(|package| {
        process::run(Command::new("dpkg-deb").arg("-x").arg(package).arg(into))
    })
}

/// Runs a talkative command with its output in `log`, which is kept if it fails.
fn logged(what: &str, command: &mut Command, log: &Path) -> Result<()> {
    let file = File::create(log).with_context(|| format!("cannot create {}", log.display()))?;
    command.stdout(file.try_clone()?).stderr(file);
    let status = progress::step(what, || command.status());
    let status =
        status.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(status.success(), "{what} failed ({status}); its output is in {}", log.display());
    Ok(())
}

fn files_in(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let wanted = entries.flatten().filter(|entry| is_wanted(&entry.file_name().to_string_lossy()));
    Ok(wanted.map(|entry| entry.path()).collect())
}

fn file_in(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<PathBuf> {
    files_in(folder, is_wanted)?
        .pop()
        .with_context(|| format!("{} is incomplete", folder.display()))
}

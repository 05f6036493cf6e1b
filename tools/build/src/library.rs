//! From `tinpan-capi` to `libtinpan.a`, and from `tinpan-maxmod` to `libmm.a`. Each is one object
//! that needs nothing, and shows only its C functions.
//!
//! Its own `memcpy`, division and so on are local, so they neither replace nor clash with those of
//! the program's C library.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::read::elf::ElfFile32;
use object::{Endian, Endianness, Object, ObjectSection, ObjectSymbol};

use crate::bridge::{self, Cpu};
use crate::source::{Source, tools_folder, write_crate};
use crate::{Build, Programs, Target, executables, files, process, progress, setup};

const PACKAGE: &str = "library";

/// It follows a `use` of the crate. No call panics, whatever numbers it is given.
const PANIC_HANDLER: &str = "
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
";

/// A crate to make a library of.
struct Recipe<'a> {
    /// The folder for its build.
    name: &'a str,
    package: &'a str,
    /// In the SDK.
    folder: &'a str,
    features: &'a [&'a str],
    /// Any one of its functions, which draws its object out of an archive.
    function: &'a str,
    configure: &'a dyn Fn(&mut Command),
}

/// What is fixed when the library is compiled.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The mixer's voices.
    pub voices: usize,
    /// 1 or 2.
    pub channels: usize,
    /// Whether the mixer interpolates.
    pub is_linear: bool,
    /// Whether it is the machine's fast mixer.
    pub is_fast: bool,
}

/// Which of the crate's exported symbols matter.
#[derive(Clone, Copy, Debug)]
pub struct Exports {
    /// Is true of the functions that C may call.
    pub is_function: fn(&str) -> bool,
    /// Is true of the statics to read.
    pub is_fact: fn(&str) -> bool,
}

/// A library for one machine.
#[derive(Debug)]
pub struct Library {
    /// The content of `libtinpan.a`.
    pub archive: Vec<u8>,
    /// Its functions, which have no words, and the statics that were read.
    pub symbols: BTreeMap<String, Vec<u32>>,
}

/// Starts one of the binutils for `target`, such as `ld`.
pub fn binutil(target: &Target, name: &str) -> Command {
    let cpu = bridge::cpu_of(target.triple);
    let prefix = match cpu {
        Some(Cpu::M68000) => "m68k-linux-gnu",
        Some(Cpu::Sh4) => "sh-elf",
        None => "arm-none-eabi",
    };
    let mut command = Command::new(format!("{prefix}-{name}"));
    if name == "ld" {
        command.args(["-z", "noexecstack"]);
        command.args(if cpu == Some(Cpu::Sh4) { &["-EL", "-mshlelf"][..] } else { &[] });
    }
    command
}

/// Builds the library, and first sets up the tools for that.
pub fn build(target: &Target, settings: Settings, exports: Exports) -> Result<Library> {
    let cpu = bridge::cpu_of(target.triple);
    ensure!(cpu != Some(Cpu::M68000) || !settings.is_linear, "its mixer does not interpolate");
    ensure!(cpu != Some(Cpu::Sh4) || settings.channels == 2, "its mixer is only stereo");
    target.with_mixer(settings.is_fast)?;
    let is_fast_ste = cpu == Some(Cpu::M68000) && settings.is_fast;
    ensure!(!is_fast_ste || settings.channels == 2, "its fast mixer is only stereo");
    ensure!(!(settings.is_fast && settings.is_linear), "its fast mixer does not interpolate");
    let Settings { voices, channels, is_linear, is_fast } = settings;
    let choices = [("LINEAR", is_linear.into()), ("FAST", is_fast.into())];
    let configure = |cargo: &mut Command| {
        for (key, value) in [("VOICES", voices), ("CHANNELS", channels)].into_iter().chain(choices)
        {
            cargo.env(format!("TINPAN_C_{key}"), value.to_string());
        }
    };
    let recipe = Recipe {
        name: target.name,
        package: "tinpan-capi",
        folder: "sdk/capi",
        features: &[target.package],
        function: "tinpan_render",
        configure: &configure,
    };
    make(target, &recipe, exports)
}

/// Builds the content of `libmm.a` for the GBA, and first sets up the tools for that.
pub fn build_maxmod(gba: &Target) -> Result<Vec<u8>> {
    // The player is generic, so it is compiled with these. They are small rather than unrolled.
    let configure = |cargo: &mut Command| {
        for package in [PACKAGE, "tinpan-maxmod", "tinpan-capi"] {
            cargo.arg(format!("--config=profile.release.package.{package}.opt-level='s'"));
        }
    };
    let recipe = Recipe {
        name: "maxmod",
        package: "tinpan-maxmod",
        folder: "sdk/maxmod",
        features: &[],
        function: "mmFrame",
        configure: &configure,
    };
    let exports = Exports { is_function: |name| name.starts_with("mm"), is_fact: |_| false };
    Ok(make(gba, &recipe, exports)?.archive)
}

fn make(target: &Target, recipe: &Recipe, exports: Exports) -> Result<Library> {
    setup::library(target)?;

    let root = tools_folder()?;
    let folder = root.join("library").join(recipe.name);
    // Every machine's archive is made in a folder of its CPU, which some share.
    let _lock = files::lock_folder(&root.join("library"))?;
    let dependency = Source::own().dependency(recipe.package, recipe.folder, recipe.features);
    write_crate(&folder, PACKAGE, &dependency)?;
    // The bridge translates whole programs, and takes every export for an entry point.
    let (file, programs) = match bridge::cpu_of(target.triple) {
        Some(_) => ("src/main.rs", Programs::Binaries),
        None => ("src/lib.rs", Programs::Library),
    };
    let name = recipe.package.replace('-', "_");
    let source = format!("#![no_std]\n#![no_main]\n\nuse {name} as _;\n{PANIC_HANDLER}");
    files::update(&folder.join(file), source)?;
    let build = Build {
        target,
        manifest: folder.join("Cargo.toml"),
        package: PACKAGE,
        programs,
        features: &[],
        work_folder: root.join("cross"),
    };
    let what = format!("Building the library for {}", target.name);
    progress::step(&what, || seal(target, &compile(&build, recipe)?, recipe.function, exports))
}

/// Objects and archives that hold the crate and all that it needs.
fn compile(build: &Build, recipe: &Recipe) -> Result<Vec<PathBuf>> {
    let mut cargo = build.cargo("rustc")?;
    (recipe.configure)(&mut cargo);
    let triple = build.target.triple;
    let Some(cpu) = bridge::cpu_of(triple) else {
        process::run(cargo.args(["--crate-type", "staticlib"]))?;
        return Ok(vec![build.work_folder.join(triple).join(format!("release/lib{PACKAGE}.a"))]);
    };
    let messages = process::output(cargo.arg("--message-format=json-render-diagnostics"))?;
    bridge::objects(cpu, executables(&messages).first().context("cargo built no program")?)
}

fn seal(target: &Target, inputs: &[PathBuf], function: &str, exports: Exports) -> Result<Library> {
    let folder = tempfile::tempdir()?;
    let [whole, used, object, archive] =
        ["whole.o", "used.o", "tinpan.o", "libtinpan.a"].map(|name| folder.path().join(name));
    let join = |roots: &[&String], inputs: &[PathBuf], output: &Path, options: &[&str]| {
        let mut ld = binutil(target, "ld");
        ld.args(["-r", "-d", "--strip-debug"]).args(options);
        ld.args(roots.iter().flat_map(|name| ["-u", name]));
        process::run(ld.args(inputs).arg("-o").arg(output))
    };
    join(&[&function.into()], inputs, &whole, &[])?;
    let symbols = read_exports(&files::read(&whole)?, exports)?;
    let functions: Vec<_> = symbols.keys().filter(|name| (exports.is_function)(name)).collect();
    join(&functions, &[whole], &used, &["--gc-sections"])?;

    // C on the SH-4 looks for a name with an underscore, which the bridge also defines.
    let prefix = if bridge::cpu_of(target.triple) == Some(Cpu::Sh4) { "_" } else { "" };
    let mut objcopy = binutil(target, "objcopy");
    for name in functions {
        objcopy.arg(format!("--keep-global-symbol={prefix}{name}"));
    }
    let bytes = files::read(&used)?;
    let elf = Elf::parse(&*bytes)?;
    // Some of devkitARM's linker scripts put only this very name in IWRAM.
    for name in elf.sections().filter_map(|section| section.name().ok()) {
        objcopy
            .args(name.starts_with(".iwram.").then(|| format!("--rename-section={name}=.iwram")));
    }
    // Unwinding tables would call for the C library's unwinder, and the note about the stack would
    // make the linker warn of each object that has none.
    let unwanted = [".ARM.ex*", ".rel.ARM.ex*", ".eh_frame", ".llvm*", ".note.GNU-stack"];
    objcopy.args(unwanted.map(|name| format!("-R{name}")));
    objcopy.args(undefined(&elf).iter().map(|name| format!("--strip-symbol={name}")));
    process::run(objcopy.arg(&used).arg(&object))?;

    let sealed = files::read(&object)?;
    let needed = undefined(&Elf::parse(&*sealed)?);
    ensure!(needed.is_empty(), "the library calls for {}, which it lacks", needed.join(", "));
    process::run(binutil(target, "ar").args([
        OsStr::new("rcsD"),
        archive.as_ref(),
        object.as_ref(),
    ]))?;
    Ok(Library { archive: files::read(&archive)?, symbols })
}

type Elf<'a> = ElfFile32<'a, Endianness>;

fn undefined<'a>(elf: &Elf<'a>) -> Vec<&'a str> {
    let symbols = elf.symbols().filter(|symbol| symbol.is_undefined());
    symbols.filter_map(|symbol| symbol.name().ok()).filter(|name| !name.is_empty()).collect()
}

fn read_exports(object: &[u8], exports: Exports) -> Result<BTreeMap<String, Vec<u32>>> {
    let (elf, mut found) = (Elf::parse(object)?, BTreeMap::new());
    for symbol in elf.symbols().filter(|symbol| symbol.is_global()) {
        let (name, Some(section)) = (symbol.name()?, symbol.section_index()) else { continue };
        if (exports.is_function)(name) {
            found.insert(name.to_owned(), Vec::new());
        } else if (exports.is_fact)(name) {
            let section = elf.section_by_index(section)?;
            // A static of zeros may be in a section that has no content.
            let zeros = vec![0; symbol.size() as usize];
            let bytes = section.data_range(symbol.address(), symbol.size())?.unwrap_or(&zeros);
            let words = bytes.as_chunks().0.iter().map(|&word| elf.endian().read_u32_bytes(word));
            found.insert(name.to_owned(), words.collect());
        }
    }
    Ok(found)
}

//! gcc and binutils, with the flags for each CPU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tinpan_bridge::Cpu;

use crate::{files, process, setup};

/// Compiles C to assembly in `stem.s`, unless that was made from the same text and flags.
pub fn compile_c(cpu: Cpu, c: &str, stem: &Path) -> Result<PathBuf> {
    let [source, partial, assembly] =
        ["c", "partial", "s"].map(|extension| stem.with_extension(extension));
    let mut gcc = setup::gcc(cpu)?;
    gcc.args(cpu.gcc_flags());
    let text = format!("// {gcc:?}\n{c}");
    if assembly.is_file() {
        if fs::read(&source).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(assembly);
        }
        fs::remove_file(&assembly)
            .with_context(|| format!("cannot remove {}", assembly.display()))?;
    }
    files::write(&source, text)?;
    process::run(gcc.arg("-S").arg(&source).arg("-o").arg(&partial))?;
    fs::rename(partial, &assembly)
        .with_context(|| format!("cannot create {}", assembly.display()))?;
    Ok(assembly)
}

/// Assembles what [`compile_c`] made, with any other `sources`, into one object.
pub fn assemble(cpu: Cpu, sources: &[&Path], object: &Path) -> Result<()> {
    process::run(assembler(cpu).args(sources).arg("-o").arg(object))
}

/// Assembles text that a person wrote, in which 68000 registers need no `%`.
pub(super) fn assemble_text(cpu: Cpu, text: &str, stem: &Path) -> Result<PathBuf> {
    let [source, object] = ["s", "o"].map(|extension| stem.with_extension(extension));
    files::update(&source, text)?;
    let mut assembler = assembler(cpu);
    assembler.args((cpu == Cpu::M68000).then_some("--register-prefix-optional"));
    process::run(assembler.arg(source).arg("-o").arg(&object))?;
    Ok(object)
}

fn assembler(cpu: Cpu) -> Command {
    match cpu {
        Cpu::M68000 => with("m68k-linux-gnu-as", &["-m68000"]),
        Cpu::Sh4 => with("sh-elf-as", &["-little", "--isa=sh4"]),
    }
}

pub(super) fn linker(cpu: Cpu) -> Result<Command> {
    let mut linker = match cpu {
        // A TOS program is relocated when it is loaded.
        Cpu::M68000 => with("m68k-linux-gnu-ld", &["--emit-relocs", "-z", "noexecstack"]),
        Cpu::Sh4 => with("sh-elf-ld", &["-EL", "-mshlelf"]),
    };
    // Older versions have neither this warning nor the option.
    const QUIET: &str = "--no-warn-rwx-segments";
    let options = process::output(Command::new(linker.get_program()).arg("--help"))?;
    linker.arg("--gc-sections").args(options.contains(QUIET).then_some(QUIET));
    Ok(linker)
}

/// gcc's own routines, which only the SH-4's compiler comes with.
pub(super) fn libgcc(cpu: Cpu) -> Result<Option<String>> {
    let path =
        || process::output(setup::gcc(cpu)?.args(cpu.gcc_flags()).arg("-print-libgcc-file-name"));
    (cpu == Cpu::Sh4).then(|| Ok(path()?.trim_end().to_owned())).transpose()
}

fn with(program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

//! From one program's IR to its ELF.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use object::{Object, ObjectSymbol};
use tinpan_bridge::{Cpu, Module, Translation};

use super::tools;
use crate::{files, process};

/// What rustc asked its linker to do.
#[derive(Debug, PartialEq)]
struct Request {
    program_ir: PathBuf,
    /// `compiler_builtins` takes no part in link-time optimisation, so its IR is separate.
    builtins_ir: PathBuf,
    /// Scripts, search paths and whatever else the crates and the target added.
    arguments: Vec<String>,
}

impl Request {
    fn parse(record: &str) -> Result<Self> {
        let (mut program_ir, mut builtins_ir, mut arguments) = (None, None, Vec::new());
        let mut lines = record.lines();
        while let Some(line) = lines.next() {
            let path = Path::new(line);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if line == "-o" {
                program_ir = lines.next().map(|output| PathBuf::from(format!("{output}.ll")));
            } else if name.starts_with("libcompiler_builtins-") {
                builtins_ir = Some(path.with_file_name(&name["lib".len()..]).with_extension("ll"));
            } else if ![".rcgu.o", "/symbols.o", ".rlib"].iter().any(|end| line.ends_with(end))
                && !line.starts_with("--strip-")
            {
                arguments.push(line.to_owned());
            }
        }
        Ok(Self {
            program_ir: program_ir.context("rustc named no output")?,
            builtins_ir: builtins_ir.context("rustc did not link compiler_builtins")?,
            arguments,
        })
    }

    /// The objects among the arguments.
    fn foreign(&self) -> Vec<PathBuf> {
        self.arguments.iter().filter(|it| it.ends_with(".o")).map(PathBuf::from).collect()
    }
}

/// A program's objects, in a folder that is ours until this drops.
struct Compiled {
    request: Request,
    folder: PathBuf,
    objects: Vec<PathBuf>,
    /// The objects among the request's arguments.
    foreign: Vec<PathBuf>,
    /// What none of them defines.
    undefined: BTreeSet<String>,
    _lock: File,
}

/// Compiles the program whose link request is in the file `record`, in a folder beside it.
fn compile(cpu: Cpu, record: &Path) -> Result<Compiled> {
    let request = Request::parse(&read_text(record)?)?;
    let folder = record.with_extension("bridge");
    files::create_folder(&folder)?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;

    let program = Module::parse(&read_text(&request.program_ir)?, cpu)?.translate_program()?;
    let mut objects = vec![
        tools::assemble_text(cpu, &program.global_asm, &folder.join("global-asm"))?,
        object(cpu, &program, &folder.join("program"))?,
        tools::assemble_text(cpu, cpu.support_routines(), &folder.join("support"))?,
    ];
    let foreign = request.foreign();
    let builtins_ir = read_text(&request.builtins_ir)?;
    let builtins = Module::parse(&builtins_ir, cpu)?;
    // What gcc makes of one routine may call for another.
    let undefined = loop {
        let undefined = undefined_symbols(objects.iter().chain(&foreign))?;
        let wanted: Vec<_> =
            undefined.iter().map(String::as_str).filter(|name| builtins.exports(name)).collect();
        if wanted.is_empty() {
            break undefined;
        }
        let stem = folder.join(format!("builtins-{}", objects.len()));
        objects.push(object(cpu, &builtins.translate_exports(&wanted)?, &stem)?);
    };
    Ok(Compiled { request, folder, objects, foreign, undefined, _lock: lock })
}

/// Whether the program of `record` links C, and may trade structs with it that only a build with
/// full debug information can tell from harmless ones.
pub(crate) fn may_pass_odd_structs(cpu: Cpu, record: &Path) -> Result<bool> {
    let request = Request::parse(&read_text(record)?)?;
    Ok(!request.foreign().is_empty()
        && Module::parse(&read_text(&request.program_ir)?, cpu)?.may_pass_odd_structs())
}

/// Refuses those structs. `record` is from such a build.
pub(crate) fn check_callbacks(cpu: Cpu, record: &Path) -> Result<()> {
    let request = Request::parse(&read_text(record)?)?;
    Ok(Module::parse(&read_text(&request.program_ir)?, cpu)?.check_callbacks()?)
}

/// The files that hold all that the program of `record` exports, for a link of the caller's.
pub(crate) fn objects(cpu: Cpu, record: &Path) -> Result<Vec<PathBuf>> {
    let mut objects = compile(cpu, record)?.objects;
    objects.extend(tools::libgcc(cpu)?.map(PathBuf::from));
    Ok(objects)
}

/// Builds the program whose link request is in the file `record`.
pub(super) fn program(cpu: Cpu, record: &Path) -> Result<PathBuf> {
    let Compiled { request, folder, objects, foreign, undefined, _lock } = compile(cpu, record)?;
    let mut linker = tools::linker(cpu)?;
    linker.args(&objects).args(&request.arguments).args(tools::libgcc(cpu)?);
    if cpu == Cpu::Sh4 {
        // There gcc puts an underscore before each of C's names.
        let in_c = symbols(&foreign)?.defined;
        let from_c = undefined.iter().filter(|name| in_c.contains(&format!("_{name}")));
        linker.args(from_c.map(|name| format!("--defsym={name}=_{name}")));
    }
    let elf = folder.join(record.file_name().unwrap_or_default()).with_extension("elf");
    process::run(linker.arg("-o").arg(&elf))?;
    Ok(elf)
}

fn object(cpu: Cpu, translation: &Translation, stem: &Path) -> Result<PathBuf> {
    let code = tools::compile_c(cpu, &translation.c, stem)?;
    let [data, object] = ["data.s", "o"].map(|extension| stem.with_extension(extension));
    files::update(&data, &translation.data)?;
    tools::assemble(cpu, &[&data, &code], &object)?;
    Ok(object)
}

#[derive(Default)]
struct Symbols {
    defined: BTreeSet<String>,
    referenced: BTreeSet<String>,
}

fn symbols<'a>(objects: impl IntoIterator<Item = &'a PathBuf>) -> Result<Symbols> {
    let mut symbols = Symbols::default();
    for path in objects {
        let bytes = files::read(path)?;
        let file = object::read::elf::ElfFile32::<object::Endianness>::parse(&*bytes)
            .with_context(|| format!("{} is not a 32-bit ELF object", path.display()))?;
        for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
            let set =
                if symbol.is_undefined() { &mut symbols.referenced } else { &mut symbols.defined };
            set.insert(symbol.name()?.to_owned());
        }
    }
    Ok(symbols)
}

fn undefined_symbols<'a>(
    objects: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<BTreeSet<String>> {
    symbols(objects).map(|symbols| &symbols.referenced - &symbols.defined)
}

fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rustcs_own_inputs_are_replaced_and_all_else_is_passed_on() {
        let record = "/tmp/rustc1/symbols.o\n/d/game-12.game.0.rcgu.o\n/d/libcompiler_builtins-34.rlib\n\
                      -L\n/my out\n-o\n/d/game-12\n--strip-debug\n-Tgame.ld\n/my out/c.o\n";
        let expected = Request {
            program_ir: "/d/game-12.ll".into(),
            builtins_ir: "/d/compiler_builtins-34.ll".into(),
            arguments: ["-L", "/my out", "-Tgame.ld", "/my out/c.o"].map(String::from).into(),
        };
        assert_eq!(Request::parse(record).unwrap(), expected);
    }
}

//! From addresses in an image to functions and source lines.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, RunTimeEndian};
use tinpan_build::elf::Elf;

/// One image's symbols and line tables.
pub(crate) struct Places<'a> {
    symbols: Vec<(u32, &'a str)>,
    code: Vec<std::ops::Range<u64>>,
    lines: Option<Context<EndianSlice<'a, RunTimeEndian>>>,
}

/// Where an instruction came from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub function: String,
    line: Option<(PathBuf, u32)>,
    pub owner: Owner,
}

/// Whose code it is, starting with the one that tells a game's author most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Game,
    Library,
    Rust,
}

impl<'a> Places<'a> {
    pub(crate) fn of(elf: &Elf<'a>) -> Self {
        let endian =
            if elf.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
        let dwarf = Dwarf::load(|id| {
            Ok::<_, addr2line::gimli::Error>(EndianSlice::new(elf.section_bytes(id.name()), endian))
        });
        let code = elf.sections();
        Self { symbols: elf.code_symbols(), code, lines: dwarf.and_then(Context::from_dwarf).ok() }
    }

    /// `None` outside the image. Of functions that were inlined into one another, it takes
    /// the innermost of the game's own.
    pub(crate) fn at(&self, address: u32) -> Option<Place> {
        self.code.iter().find(|section| section.contains(&address.into()))?;
        let symbol = self.symbols.iter().rfind(|symbol| symbol.0 <= address)?.1;
        let function = plain(symbol);
        let mut chain = Vec::new();
        let lookup = self.lines.as_ref().map(|lines| lines.find_frames(address.into()));
        if let Some(Ok(mut frames)) = lookup.map(|lookup| lookup.skip_all_loads()) {
            while let Ok(Some(frame)) = frames.next() {
                let name = frame.function.and_then(|it| Some(plain(&it.raw_name().ok()?)));
                chain.push((name, frame.location.and_then(|it| Some((it.file?, it.line)))));
            }
        }
        // The symbol has the whole path, which the line tables leave out.
        if let Some(outermost) = chain.last_mut() {
            outermost.0 = None;
        }
        let places = chain.into_iter().filter_map(|(name, location)| {
            let (file, line) = location?;
            Some(Place {
                function: name.unwrap_or_else(|| function.clone()),
                line: line.filter(|&line| line != 0).map(|line| (file.into(), line)),
                owner: owner(Path::new(file)),
            })
        });
        let best = places.min_by_key(|place| place.owner);
        Some(best.unwrap_or(Place { function, line: None, owner: Owner::Library }))
    }
}

fn plain(symbol: &str) -> String {
    let path = format!("{:#}", rustc_demangle::demangle(symbol));
    // `#[entry]` gives the game's `main` these names.
    if path.ends_with("tinpan_main") || path.ends_with("__tinpan_entry") {
        "main".into()
    } else {
        path
    }
}

fn owner(file: &Path) -> Owner {
    let has = |folder: &str| file.components().any(|it| it == Component::Normal(folder.as_ref()));
    let is_in_sdk = |folder| file.starts_with(tinpan_build::files::sdk_root().join(folder));
    if has("library") && ["core", "alloc", "compiler-builtins"].into_iter().any(has) {
        Owner::Rust
    } else if has("registry") || has("checkouts") || is_in_sdk("sdk") || is_in_sdk("targets") {
        Owner::Library
    } else {
        Owner::Game
    }
}

impl Place {
    pub(crate) fn has_line(&self) -> bool {
        self.line.is_some()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.function)?;
        let Some((file, line)) = self.line.as_ref().filter(|_| self.owner != Owner::Rust) else {
            return Ok(());
        };
        let here = std::env::current_dir().unwrap_or_default();
        write!(formatter, " ({}:{line})", file.strip_prefix(here).unwrap_or(file).display())
    }
}

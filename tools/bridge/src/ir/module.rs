//! The index of a module.

use super::lex::{split_token, tokens, unquote_text};
use super::{Symbol, SymbolKind};
use crate::{Cpu, Error, RUSTC_VERSION};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// LLVM reads a `global_asm!` with its own assembler, and would reject it, unless it starts with
/// this line. In lower case it would be a directive of the stand-in for the SH-4.
const HIDE_FROM_LLVM: &str = ".END";

/// An LLVM module, as `rustc --emit=llvm-ir` prints it.
pub struct Module<'a> {
    pub(crate) cpu: Cpu,
    pub(crate) symbols: BTreeMap<&'a str, Symbol<'a>>,
    pub(crate) named_types: HashMap<&'a str, &'a str>,
    pub(crate) attribute_groups: HashMap<&'a str, &'a str>,
    /// By number, as in `!7`.
    pub(crate) metadata: HashMap<&'a str, &'a str>,
    /// `#[used]` statics, which the linker must keep.
    pub(crate) retained: BTreeSet<&'a str>,
    /// Symbols that `global_asm!` may refer to.
    pub(crate) named_in_asm: BTreeSet<&'a str>,
    pub(crate) global_asm: String,
}

impl<'a> Module<'a> {
    /// Indexes `text`, which the pinned rustc must have built with `cpu`'s target specification.
    pub fn parse(text: &'a str, cpu: Cpu) -> Result<Self, Error> {
        let mut module = Self {
            cpu,
            symbols: BTreeMap::new(),
            named_types: HashMap::new(),
            attribute_groups: HashMap::new(),
            metadata: HashMap::new(),
            retained: BTreeSet::new(),
            named_in_asm: BTreeSet::new(),
            global_asm: String::new(),
        };
        let (mut layout, mut compiler, mut rest) = ("", "an unknown compiler", text);
        while !rest.is_empty() {
            let line;
            (line, rest) = rest.split_once('\n').unwrap_or((rest, ""));
            let (first, tail) = split_token(line);
            let after_equals = split_token(tail).1;
            match first {
                "define" | "declare" => {
                    let mut body = "";
                    if first == "define" {
                        (body, rest) = rest.split_once("\n}").unwrap_or((rest, ""));
                    }
                    let name = globals_in(tail).next().unwrap_or_default();
                    module.add(Symbol { name, kind: SymbolKind::Function, header: tail, body });
                }
                "@llvm.used" => module.retained.extend(globals_in(tail)),
                "@llvm.compiler.used" => module.named_in_asm.extend(globals_in(tail)),
                name if name.starts_with('@') => {
                    let keyword =
                        tokens(tail).find(|t| ["alias", "global", "constant"].contains(t));
                    let is_alias = keyword == Some("alias");
                    let kind = if is_alias { SymbolKind::Alias } else { SymbolKind::Variable };
                    module.add(Symbol { name: &name[1..], kind, header: after_equals, body: "" });
                }
                name if name.starts_with('%') => {
                    module.named_types.insert(name, split_token(after_equals).1);
                }
                "attributes" => {
                    _ = module.attribute_groups.insert(split_token(tail).0, after_equals)
                }
                "module" => {
                    let assembly = unquote_text(after_equals.trim());
                    if assembly.trim() != HIDE_FROM_LLVM {
                        module.global_asm += &(assembly + "\n");
                    }
                }
                "target" if split_token(tail).0 == "datalayout" => {
                    layout = line.split('"').nth(1).unwrap_or_default();
                }
                _ if after_equals.starts_with(" !{!\"rustc version ") => {
                    compiler = line.split('"').nth(1).unwrap_or_default();
                }
                number if number.starts_with('!') => {
                    _ = module.metadata.insert(number, after_equals)
                }
                _ => {}
            }
        }
        if compiler.split(' ').nth(2) != Some(RUSTC_VERSION) {
            return Err(Error::WrongCompiler { found: compiler.into() });
        }
        if layout != cpu.data_layout() {
            return Err(Error::WrongTarget { cpu, found: layout.into() });
        }
        Ok(module)
    }

    /// Whether the module defines `name` for other modules to link to.
    pub fn exports(&self, name: &str) -> bool {
        self.symbols.get(name).is_some_and(|symbol| symbol.is_defined() && !symbol.is_local())
    }

    fn add(&mut self, symbol: Symbol<'a>) {
        self.symbols.insert(symbol.name, symbol);
    }
}

fn globals_in(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter_map(|token| token.strip_prefix('@'))
}

//! Writes C for functions and assembly for data, starting from the symbols that must exist.

mod abi;
mod asm;
mod call;
mod data;
mod expression;
mod float;
mod function;
mod int;
mod intrinsic;
mod m68000;
mod memory;
mod names;

use crate::error::Result;
use crate::ir::{Module, Symbol, SymbolKind};
use crate::{Cpu, Error};
use std::collections::{BTreeSet, HashMap};

/// A translated module.
#[derive(Debug)]
pub struct Translation {
    /// The functions, to be compiled with [`Cpu::gcc_flags`].
    pub c: String,
    /// The statics and the exported names. It shares local labels with gcc's output for
    /// [`Self::c`], so the two must go through one run of the assembler.
    pub data: String,
    /// The text of every `global_asm!`, to be assembled on its own.
    pub global_asm: String,
}

impl<'a> Module<'a> {
    /// Translates everything that is exported, `#[used]` or named in `global_asm!`, and all that
    /// it reaches.
    pub fn translate_program(&self) -> Result<Translation, Error> {
        let is_root = |symbol: &&Symbol| {
            symbol.is_defined() && !symbol.is_local()
                || self.retained.contains(symbol.name)
                || self.named_in_asm.contains(symbol.name)
        };
        let translation = Emitter::new(self).run(self.symbols.values().filter(is_root))?;
        Ok(Translation { global_asm: self.global_asm.clone(), ..translation })
    }

    /// Translates only those of `names` that the module exports, as a linker would pick them out
    /// of a library.
    pub fn translate_exports(&self, names: &[&str]) -> Result<Translation, Error> {
        let exported = names.iter().filter(|name| self.exports(name));
        Emitter::new(self).run(exported.map(|name| &self.symbols[name]))
    }
}

struct Emitter<'m, 'a> {
    module: &'m Module<'a>,
    cpu: Cpu,
    /// Numbers each symbol that has been referred to.
    ids: HashMap<&'a str, usize>,
    pending: Vec<Symbol<'a>>,
    /// Numbers the values of the function being translated.
    locals: HashMap<&'a str, usize>,
    /// The C types and adapters that exist so far.
    generated: BTreeSet<String>,
    types: String,
    declarations: String,
    definitions: String,
    data: String,
}

impl<'m, 'a> Emitter<'m, 'a> {
    fn new(module: &'m Module<'a>) -> Self {
        Self {
            module,
            cpu: module.cpu,
            ids: HashMap::new(),
            pending: Vec::new(),
            locals: HashMap::new(),
            generated: BTreeSet::new(),
            types: String::new(),
            declarations: String::new(),
            definitions: String::new(),
            data: String::new(),
        }
    }

    fn run(mut self, roots: impl Iterator<Item = &'m Symbol<'a>>) -> Result<Translation, Error> {
        for root in roots {
            self.export(root).map_err(|why| why.at(&root.link_name(), root.header))?;
        }
        while let Some(symbol) = self.pending.pop() {
            match symbol.kind {
                SymbolKind::Function => self.function(&symbol)?,
                _ => self
                    .variable(&symbol)
                    .map_err(|why| why.at(&symbol.link_name(), symbol.header))?,
            }
        }
        let machine = match self.cpu {
            Cpu::M68000 => include_str!("../../machine/m68000.h"),
            Cpu::Sh4 => include_str!("../../machine/sh4.h"),
        };
        let c = [
            include_str!("../../machine/types.h"),
            machine,
            include_str!("../../machine/bits.h"),
            include_str!("../../machine/wide.h"),
            &self.types,
            &self.declarations,
            &self.definitions,
        ];
        Ok(Translation { c: c.concat(), data: self.data, global_asm: String::new() })
    }
}
